/// PNG masks. Each pixel is a cell, whose value is its brightness or alpha, from 0 to 255.
#include "formats.h"

#include <png.h>
#include <string.h>

static const default_rule brightness_rule = {
    "light pixels are floor", UNLISTED_WALL, 1, {{128, 255, GW_FLOOR}}};

static const default_rule alpha_rule = {
    "transparent pixels are floor", UNLISTED_WALL, 1, {{0, 127, GW_FLOOR}}};

typedef struct png_stream {
    const char *cursor, *end;
} png_stream;

static void on_error(png_structp png, const char *cause)
{
    context_fail(png_get_error_ptr(png), nullptr, "bad PNG: %s", cause);
}

static void on_warning(png_structp, const char *)
{
}

static void *on_alloc(png_structp png, size_t bytes)
{
    return context_resize(png_get_mem_ptr(png), nullptr, bytes);
}

static void on_free(png_structp png, void *block)
{
    context_free(png_get_mem_ptr(png), block);
}

static void on_read(png_structp png, unsigned char *bytes, size_t size)
{
    png_stream *input = png_get_io_ptr(png);
    if (size > (size_t)(input->end - input->cursor))
        png_error(png, "the file is truncated");
    memcpy(bytes, input->cursor, size);
    input->cursor += size;
}

bool is_png(const map_input *input)
{
    return input->source->size >= 8 &&
           !png_sig_cmp((const unsigned char *)input->source->bytes, 0, 8);
}

/// Stores each pixel in its cell as four bytes: red, green, blue and alpha.
static void decode_pixels(parse_context *context, const source_file *source, raw_grid *grid)
{
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, context, on_error, on_warning,
                                               context, on_alloc, on_free);
    png_infop info = png_create_info_struct(png);
    png_stream input = {source->bytes, source->bytes + source->size};
    png_set_read_fn(png, &input, on_read);
    // Text chunks and colour profiles are unused, and can decompress to any size.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png, info);

    context->format_unconfirmed = true; // An image that exceeds the size limit may be artwork.
    raw_grid_create(context, grid, nullptr, png_get_image_width(png, info),
                    png_get_image_height(png, info));
    context->format_unconfirmed = false;
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--) {
        for (ptrdiff_t y = 0; y < grid->height; y++)
            png_read_row(png, (unsigned char *)(grid->values + y * grid->width), nullptr);
    }
    png_destroy_read_struct(&png, &info, nullptr);
}

void read_png(parse_context *context, const map_input *input, raw_grid *grid)
{
    decode_pixels(context, input->source, grid);
    const read_settings *settings = input->settings;
    bool by_alpha = settings->mask == MASK_ALPHA;
    size_t count = (size_t)grid->width * (size_t)grid->height, transparent_count = 0,
           shaded_count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *pixel = (const uint8_t *)&grid->values[i];
        int red = pixel[0], green = pixel[1], blue = pixel[2], alpha = pixel[3];
        transparent_count += alpha != 255;
        shaded_count += (red + green + blue) % (3 * 255) != 0;
        // Rec. 601 weights, which sum to 256 so that a grey keeps its level.
        grid->values[i] = by_alpha ? alpha : (77 * red + 150 * green + 29 * blue) >> 8;
    }
    if (!settings->mask && (transparent_count || (shaded_count && !settings->value_lists.length))) {
        context->format_unconfirmed = true;
        context_fail(context, nullptr,
                     "this is not a black-and-white mask (%zu pixels are grey or coloured, %zu are "
                     "transparent): add mask=brightness if light is floor, or mask=alpha if "
                     "transparent is",
                     shaded_count, transparent_count);
    }
    grid->rule = by_alpha ? &alpha_rule : &brightness_rule;
    string_append(&grid->selection, "by %s", by_alpha ? "alpha" : "brightness");
}
