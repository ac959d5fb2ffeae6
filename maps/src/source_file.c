#include "source_file.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static source_file *add_source(parse_context *context, const char *label, size_t size,
                               const char *location)
{
    if (size > MAPS_MAX_FILE_BYTES - context->source_bytes)
        context_fail(context, location, "the map%s larger than the limit of %d MiB",
                     location ? " and the files that it names are" : " is",
                     MAPS_MAX_FILE_BYTES >> 20);
    context->source_bytes += size;
    source_file *source = context_allocate(context, 1, sizeof *source);
    *source = (source_file){.label = label, .size = size, .next = context->sources};
    source->bytes = context_resize(context, nullptr, size + 1);
    source->bytes[size] = '\0';
    context->sources = source;
    return source;
}

[[noreturn]] static void fail_to_open(parse_context *context, const char *path,
                                      const char *location, const char *cause)
{
    context_fail(context, location, "cannot read %s: %s", location ? path : "the file", cause);
}

/// Returns the cause of a failure, or null. It must not call context_fail, which would leak the
/// file descriptor.
static const char *read_contents(source_file *source)
{
    int descriptor = open(source->label, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return strerror(errno);
    size_t total_bytes = 0;
    ssize_t read_bytes = 0;
    // Reading one extra byte, in place of the terminator, detects a file that has grown.
    while (total_bytes <= source->size &&
           (read_bytes =
                read(descriptor, source->bytes + total_bytes, source->size + 1 - total_bytes)) > 0)
        total_bytes += (size_t)read_bytes;
    const char *cause = read_bytes < 0 ? strerror(errno) : nullptr;
    close(descriptor);
    return cause || total_bytes == source->size ? cause : "it changed while it was being read";
}

source_file *source_open(parse_context *context, const char *path, const char *location)
{
    struct stat status;
    if (stat(path, &status) != 0)
        fail_to_open(context, path, location, strerror(errno));
    if (!S_ISREG(status.st_mode))
        fail_to_open(context, path, location,
                     S_ISDIR(status.st_mode) ? "it is a directory" : "not a regular file");
    source_file *source = add_source(context, path, (size_t)status.st_size, location);
    const char *cause = read_contents(source);
    if (cause)
        fail_to_open(context, path, location, cause);
    return source;
}

source_file *source_open_reference(parse_context *context, const char *path, const char *location)
{
    if (!context->opens_files)
        context_fail(context, location,
                     "this needs the file \"%s\", and a map sent as bytes opens no file: embed it, "
                     "or send the map with gridwalk upload",
                     path);
    source_file *source = source_open(context, path, location);
    source_decode_text(context, source);
    return source;
}

bool source_can_open(const parse_context *context, const char *path)
{
    return context->opens_files && access(path, R_OK) == 0;
}

bool source_has_nul(const source_file *source)
{
    return strlen(source->bytes) < source->size;
}

source_file *source_copy(parse_context *context, const void *bytes, size_t size)
{
    source_file *source = add_source(context, context->label, size, nullptr);
    if (size)
        memcpy(source->bytes, bytes, size);
    return source;
}

static void transcode_utf16(parse_context *context, source_file *source)
{
    size_t capacity = source->size / 2 * 3;
    char *text = context_resize(context, nullptr, capacity + 1);
    char *input = source->bytes, *output = text;
    size_t input_bytes = source->size;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        context_fail(context, nullptr, "cannot decode UTF-16: %s", strerror(errno));
    iconv(converter, &input, &input_bytes, &output, &capacity);
    iconv_close(converter);
    if (input_bytes)
        context_fail(context, source->bytes,
                     "the file has a UTF-16 byte-order mark but is not valid UTF-16");
    *output = '\0';
    context_free(context, source->bytes);
    source->bytes = text;
    source->size = (size_t)(output - text);
    source->is_transcoded = true;
}

void source_decode_text(parse_context *context, source_file *source)
{
    if (strncmp(source->bytes, "\xFF\xFE", 2) == 0 || strncmp(source->bytes, "\xFE\xFF", 2) == 0)
        transcode_utf16(context, source);
    while (strncmp(source->bytes, "\xEF\xBB\xBF", 3) == 0) {
        source->bytes += 3;
        source->size -= 3;
    }
    size_t text_bytes = strlen(source->bytes);
    if (text_bytes < source->size)
        context_fail(context, source->bytes + text_bytes,
                     "this is binary data in no supported format: save a spreadsheet as CSV and an "
                     "image as PNG, or add width= and height= if it has one byte per cell");
}

char *resolve_relative_path(parse_context *context, const char *base_file,
                            const char *relative_path)
{
    const char *slash = strrchr(base_file, '/');
    int directory_bytes = slash && relative_path[0] != '/' ? (int)(slash + 1 - base_file) : 0;
    char *path =
        context_format_string(context, "%.*s%s", directory_bytes, base_file, relative_path);
    for (char *c = path + directory_bytes; *c; c++) {
        if (*c == '\\') // As written on Windows.
            *c = '/';
    }
    return path;
}
