#include "canvas.h"
#include "string_builder.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_COLUMNS = 100, DEFAULT_ROWS = 50, PNG_SIDE = 1024 };

static int32_t get_max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

/// A character is twice as tall as it is wide. In colour it holds two square pixels. In ASCII it is
/// one pixel, which covers twice as many rows as columns if the grid is downscaled.
static canvas_scale get_terminal_scale(const gw_map_def *grid, maps_terminal terminal)
{
    int32_t columns = terminal.columns > 0 ? terminal.columns : DEFAULT_COLUMNS;
    int32_t rows = terminal.rows > 0 ? terminal.rows : DEFAULT_ROWS;
    int32_t cells = get_max(divide_rounding_up(grid->width, columns),
                            divide_rounding_up(grid->height, 2 * rows));
    bool is_square = terminal.colour || (cells == 1 && grid->height <= rows);
    return (canvas_scale){.zoom = 1, .cells_x = cells, .cells_y = is_square ? cells : 2 * cells};
}

static void print_ascii(const canvas *target, FILE *stream)
{
    const uint8_t *next = target->pixels;
    for (int32_t y = 0; y < target->height; y++) {
        for (int32_t x = 0; x < target->width; x++)
            (void)fputc(palette[*next++].symbol, stream);
        (void)fputc('\n', stream);
    }
}

static void print_half_blocks(const canvas *target, FILE *stream)
{
    for (ptrdiff_t y = 0; y < target->height; y += 2) {
        const uint8_t *top = target->pixels + y * target->width;
        const uint8_t *bottom = y + 1 < target->height ? top + target->width : nullptr;
        for (int32_t x = 0; x < target->width; x++) {
            if (x == 0 || top[x] != top[x - 1])
                (void)fprintf(stream, "\x1B[38;5;%dm", palette[top[x]].terminal_colour);
            if (bottom && (x == 0 || bottom[x] != bottom[x - 1]))
                (void)fprintf(stream, "\x1B[48;5;%dm", palette[bottom[x]].terminal_colour);
            (void)fputs("▀", stream);
        }
        (void)fputs("\x1B[0m\n", stream);
    }
}

bool maps_picture_print(const maps_picture *picture, maps_terminal terminal, FILE *stream)
{
    canvas_scale scale = get_terminal_scale(picture->grid, terminal);
    canvas target = canvas_render(picture, scale);
    if (!target.pixels)
        return false;
    (terminal.colour ? print_half_blocks : print_ascii)(&target, stream);
    if (scale.cells_y > 1)
        (void)fprintf(stream, "(each %s is %d x %d cells; %s)\n",
                      terminal.colour ? "pixel" : "character", scale.cells_x, scale.cells_y,
                      terminal.colour ? "grey is partly wall" : "+ is partly wall, % mostly");
    free(target.pixels);
    return true;
}

static bool fail_to_save(const char *path, const char *cause, maps_error *error)
{
    string_builder message = {};
    string_append(&message, "%.400s: cannot write the file: %s", path, cause);
    string_copy_sanitized(&message, error->text, sizeof error->text);
    return false;
}

bool maps_picture_save(const maps_picture *picture, const char *path, maps_error *error)
{
    int32_t side = get_max(picture->grid->width, picture->grid->height);
    canvas_scale scale = {get_max(1, PNG_SIDE / side), 1, 1,
                          .line_radius = get_max(1, side / PNG_SIDE)};
    canvas target = canvas_render(picture, scale);
    *error = (maps_error){.out_of_memory = !target.pixels};
    if (!target.pixels)
        return fail_to_save(path, strerror(ENOMEM), error);

    uint8_t colour_map[PALETTE_SIZE][3];
    for (size_t i = 0; i < PALETTE_SIZE; i++)
        memcpy(colour_map[i], palette[i].rgb, sizeof colour_map[i]);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (uint32_t)target.width,
                       .height = (uint32_t)target.height,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .colormap_entries = PALETTE_SIZE};
    // libpng's own png_image_write_to_file removes the path on failure, even if it is a device.
    FILE *file = fopen(path, "wbe");
    bool succeeded =
        file && png_image_write_to_stdio(&image, file, 0, target.pixels, 0, colour_map);
    succeeded = file && fclose(file) == 0 && succeeded;
    const char *cause = strerror(errno);
    free(target.pixels);
    return succeeded || fail_to_save(path, cause, error);
}
