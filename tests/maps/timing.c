/// maps_timing [SIDE [FORMAT]]: writes one noisy grid in each format, and times reading it back.
/// Fails if a format gives another grid. Noise is the worst case for branches and for compression.
/// maps_timing --write DIRECTORY SIDE: only writes the files, each named after its format.
#include <gridwalk/maps/read.h>
#include <nettle/base64.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

typedef struct square_grid {
    size_t side, count;
    uint8_t *cells;
} square_grid;

typedef struct file_format {
    const char *name;
    void (*write)(FILE *out, const square_grid *grid, const struct file_format *file_format);
    const char *head, *tail; ///< '@' stands for the side.
    const char *wall, *floor, *separator, *row_break;
    const char *compression;
    size_t max_side; ///< Where MAPS_MAX_NODES allows less than GW_MAX_SIDE.
} file_format;

static void *allocate_zeroed(size_t bytes)
{
    void *block = calloc(bytes, 1);
    if (!block)
        abort();
    return block;
}

static void write_cells(FILE *out, const square_grid *grid, const file_format *format)
{
    for (size_t i = 0; i < grid->count; i++) {
        if (i)
            fputs_unlocked(i % grid->side ? format->separator : format->row_break, out);
        fputs_unlocked(grid->cells[i] ? format->floor : format->wall, out);
    }
}

static void write_base64(FILE *out, const square_grid *grid, const file_format *format)
{
    size_t size = 4 * grid->count;
    uint8_t *ids = allocate_zeroed(size), *compressed = allocate_zeroed(2 * size + 64);
    for (size_t i = 0; i < grid->count; i++)
        ids[4 * i] = !grid->cells[i];
    uLongf compressed_size = 2 * size + 64;
    if (!format->compression)
        memcpy(compressed, ids, compressed_size = size);
    else if (strcmp(format->compression, "zstd") == 0)
        compressed_size = ZSTD_compress(compressed, compressed_size, ids, size, 1);
    else
        compress2(compressed, &compressed_size, ids, size, 1);
    char *text = allocate_zeroed(BASE64_ENCODE_RAW_LENGTH(compressed_size) + 1);
    base64_encode_raw(text, compressed_size, compressed);
    fputs(text, out);
    free(text);
    free(compressed);
    free(ids);
}

static void write_png(FILE *out, const square_grid *grid, const file_format *)
{
    png_image image = {.version = PNG_IMAGE_VERSION, .format = PNG_FORMAT_RGB};
    image.width = image.height = (uint32_t)grid->side;
    uint8_t *pixels = allocate_zeroed(3 * grid->count);
    for (size_t i = 0; i < grid->count; i++)
        memset(pixels + 3 * i, grid->cells[i] ? 255 : 0, 3);
    png_image_write_to_stdio(&image, out, 0, pixels, 0, nullptr);
    free(pixels);
}

#define TMX(data)                                                                                  \
    "<map orientation='orthogonal' width='@' height='@'>"                                          \
    "<layer name='collision' width='@' height='@'><data " data ">",                                \
        "</data></layer></map>"
#define TMJ                                                                                        \
    "{\"type\":\"map\",\"orientation\":\"orthogonal\",\"width\":@,\"height\":@,\"layers\":[{"      \
    "\"type\":\"tilelayer\",\"name\":\"collision\",\"width\":@,\"height\":@,"
#define CELLS(w, format, s, r) .wall = (w), .floor = (format), .separator = (s), .row_break = (r)

static const file_format formats[] = {
    {"digits", write_cells, "", "\n", CELLS("0", "1", "", "\n")},
    {"csv", write_cells, "", "\n", CELLS("0", "1", ",", "\n")},
    {"quoted_csv", write_cells, "", "\n", CELLS("\"0\"", "\"1\"", ";", "\r\n")},
    {"literal", write_cells, "[[", "]]", CELLS("0", "1", ", ", "],\n[")},
    {"moving_ai", write_cells, "type octile\nheight @\nwidth @\nmap\n", "",
     CELLS("@", ".", "", "\n")},
    {"png", write_png, "", .tail = ""},
    {"tmx_base64", write_base64, TMX("encoding='base64'"), .compression = nullptr},
    {"tmx_zlib", write_base64, TMX("encoding='base64' compression='zlib'"), .compression = "zlib"},
    {"tmx_zstd", write_base64, TMX("encoding='base64' compression='zstd'"), .compression = "zstd"},
    {"tmj_base64", write_base64, TMJ "\"encoding\":\"base64\",\"data\":\"", .tail = "\"}]}"},
    {"tmx_csv", write_cells, TMX("encoding='csv'"), CELLS("1", "0", ",", ",\n")},
    {"tmx_elements", write_cells, TMX(""), CELLS("<tile gid='1'/>", "<tile/>", "\n", "\n"),
     .max_side = 2048},
    {"tmj_array", write_cells, TMJ "\"data\":[", "]}]}", CELLS("1", "0", ", ", ",\n")},
    {"ldtk", write_cells,
     "{\"layerInstances\":[{\"__type\":\"IntGrid\",\"__cWid\":@,\"__cHei\":@,\"intGridCsv\":[",
     "]}]}", CELLS("1", "0", ",", ",\n")},
    {"road_data", write_cells, "{\"type\":1,\"roadDataArr\":[[", "]]}",
     CELLS("1", "0", ",", "],[")},
};

static square_grid generate_noise(const file_format *format, size_t side)
{
    side = format->max_side && side > format->max_side ? format->max_side : side;
    square_grid grid = {side, side * side, allocate_zeroed(side * side)};
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < grid.count; i++)
        grid.cells[i] = erand48(seed) < 0.75 ? GW_FLOOR : GW_WALL;
    return grid;
}

static FILE *check_opened(FILE *file, const char *path)
{
    if (!file) {
        perror(path);
        exit(1);
    }
    return file;
}

/// Closes the file, and returns its size.
static long write_file(FILE *out, const square_grid *grid, const file_format *format)
{
    for (const char *c = format->head; *c; c++) {
        if (*c == '@')
            fprintf(out, "%zu", grid->side);
        else
            fputc(*c, out);
    }
    format->write(out, grid, format);
    fputs(format->tail, out);
    long size = ftell(out);
    fclose(out);
    return size;
}

static double get_seconds()
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool time_format(const file_format *format, size_t side)
{
    square_grid grid = generate_noise(format, side);
    char path[] = "/tmp/gridwalk-timing-XXXXXX";
    long size = write_file(check_opened(fdopen(mkstemp(path), "w"), path), &grid, format);
    maps_grid result;
    maps_error error;
    double start = get_seconds();
    bool succeeded = maps_read_file(path, nullptr, &result, &error);
    double seconds = get_seconds() - start;
    unlink(path);
    bool is_equal = succeeded && (size_t)result.def.width == grid.side &&
                    result.def.height == result.def.width &&
                    memcmp(result.def.cells, grid.cells, grid.count) == 0;
    if (is_equal)
        printf("%-13s %5zu %8.1f %8.3f\n", format->name, grid.side, (double)size / 1e6, seconds);
    else
        printf("%-13s %s\n", format->name, succeeded ? "gave another grid" : error.text);
    maps_grid_free(&result);
    free(grid.cells);
    return is_equal;
}

static void write_formats(const char *directory, size_t side)
{
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", directory, formats[i].name);
        square_grid grid = generate_noise(&formats[i], side);
        write_file(check_opened(fopen(path, "w"), path), &grid, &formats[i]);
        free(grid.cells);
    }
}

int main(int argc, char **argv)
{
    bool writes = argc == 4 && strcmp(argv[1], "--write") == 0;
    size_t side = argc > 1 ? strtoul(argv[writes ? 3 : 1], nullptr, 10) : 4096;
    if ((argc > 3 && !writes) || side < 1 || side > GW_MAX_SIDE) {
        fputs("usage: maps_timing [SIDE [FORMAT]] | --write DIRECTORY SIDE\n", stderr);
        return 2;
    }
    if (writes) {
        write_formats(argv[2], side);
        return 0;
    }
    printf("%-13s %5s %8s %8s\n", "format", "side", "MB", "seconds");
    size_t timed_count = 0, correct_count = 0;
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (argc < 3 || strcmp(argv[2], formats[i].name) == 0) {
            timed_count++;
            correct_count += time_format(&formats[i], side);
        }
    }
    return timed_count && correct_count == timed_count ? 0 : 1;
}
