package gridwalk;

import com.google.protobuf.ByteString;
import gridwalk.v1.Views;
import java.util.ArrayList;
import java.util.List;

/** One item of {@code Views}: a rectangle of cells, and a bit for each. */
public record FieldOfView(int x, int y, int width, int height, ByteString bits) {
    /** Splits {@code views} into its items, without copying their bits. */
    public static List<FieldOfView> split(Views views) {
        List<FieldOfView> items = new ArrayList<>();
        int offset = 0;
        for (int i = 0; i < views.getWindowsCount(); i += 4) {
            int width = views.getWindows(i + 2);
            int height = views.getWindows(i + 3);
            int end = offset + getRowBytes(width) * height;
            items.add(new FieldOfView(views.getWindows(i), views.getWindows(i + 1), width, height,
                                      views.getBits().substring(offset, end)));
            offset = end;
        }
        return items;
    }

    /** Takes the coordinates of a cell in the map. */
    public boolean isVisible(int cellX, int cellY) {
        int column = cellX - x;
        int row = cellY - y;
        return column >= 0 && column < width && row >= 0 && row < height
            && (bits.byteAt(row * getRowBytes(width) + column / 8) >> column % 8 & 1) != 0;
    }

    private static int getRowBytes(int width) {
        return (width + 7) / 8;
    }
}
