package gridwalk;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import gridwalk.v1.Area;
import gridwalk.v1.OrderGroup;
import gridwalk.v1.OrderType;
import gridwalk.v1.PathOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * An {@link OrderGroup} under construction. Columns are indexed by field number and held in their
 * wire format, so that one code path serves every column of the schema.
 */
final class ColumnGroup {
    private static final int COLUMN_COUNT = OrderGroup.getDescriptor().getFields().stream()
        .mapToInt(FieldDescriptor::getNumber).max().orElseThrow() + 1;
    private static final int INITIAL_CAPACITY = 64;

    /** Null if the group is empty. */
    OrderType type;
    /** Null if the group has none. */
    PathOptions options;
    int terrain;
    final List<Area> areas = new ArrayList<>();

    private final ByteBuffer[] columns = new ByteBuffer[COLUMN_COUNT];
    /** Has bit N set if the column with field number N is in use. */
    private long columnMask;

    /** Empties a column, and returns it with capacity for {@code size} bytes. */
    ByteBuffer resetColumn(int fieldNumber, int size) {
        columnMask &= ~(1L << fieldNumber);
        return reserve(fieldNumber, size);
    }

    boolean canAppend(ColumnGroup other) {
        return type == other.type && columnMask == other.columnMask && terrain == other.terrain
            && Objects.equals(options, other.options);
    }

    /** Requires this group to be empty, or {@link #canAppend}. */
    void append(ColumnGroup other) {
        type = other.type;
        options = other.options;
        terrain = other.terrain;
        if (!other.areas.isEmpty()) {
            areas.addAll(other.areas);
        }
        for (long mask = other.columnMask; mask != 0; mask &= mask - 1) {
            int number = Long.numberOfTrailingZeros(mask);
            ByteBuffer source = other.columns[number];
            reserve(number, source.position()).put(source.array(), 0, source.position());
        }
    }

    void clear() {
        type = null;
        options = null;
        terrain = 0;
        areas.clear();
        columnMask = 0;
    }

    OrderGroup build() {
        OrderGroup.Builder group =
            OrderGroup.newBuilder().setType(type).setTerrain(terrain).addAllAreas(areas);
        if (options != null) {
            group.setOptions(options);
        }
        try {
            return group.mergeFrom(encodeColumns()).build();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private ByteString encodeColumns() throws IOException {
        ByteString.Output bytes = ByteString.newOutput();
        CodedOutputStream output = CodedOutputStream.newInstance(bytes, INITIAL_CAPACITY);
        for (long mask = columnMask; mask != 0; mask &= mask - 1) {
            int number = Long.numberOfTrailingZeros(mask);
            output.writeByteArray(number, columns[number].array(), 0, columns[number].position());
        }
        output.flush();
        return bytes.toByteString();
    }

    private ByteBuffer reserve(int fieldNumber, int size) {
        ByteBuffer column = columns[fieldNumber];
        int usedBytes = (columnMask >>> fieldNumber & 1) == 0 ? 0 : column.position();
        if (column == null || column.capacity() < usedBytes + size) {
            int capacity = Math.max(2 * (usedBytes + size), INITIAL_CAPACITY);
            byte[] bytes =
                column == null ? new byte[capacity] : Arrays.copyOf(column.array(), capacity);
            column = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
            columns[fieldNumber] = column;
        }
        columnMask |= 1L << fieldNumber;
        return column.position(usedBytes);
    }
}
