/// maps.ini: one section per map, with its file and its settings.
#include "load_list.h"
#include "setting_syntax.h"
#include "settings.h"
#include "source_file.h"

#include <ctype.h>
#include <ini.h>
#include <pthread.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_NAME_BYTES = 48, ///< inih silently truncates a section name to 49 bytes.
    LINE_BUFFER_BYTES = MAX_SETTING_BYTES + 256,
};

typedef struct manifest_parser {
    parse_context *context;
    load_list *list;
    const source_file *source;
    const char *line, *line_end; ///< The line that inih is parsing.
    map_source *map;             ///< The current section.
    read_settings settings;      ///< Parsed here only to report an error with its line number.
} manifest_parser;

/// Debian's inih takes its options in global variables.
static void configure_inih()
{
    ini_max_line = LINE_BUFFER_BYTES;
    ini_allow_multiline = false;
    ini_allow_inline_comments = false; // It would find them inside quotes.
    ini_stop_on_first_error = true;
}

static void end_section(manifest_parser *parser)
{
    if (parser->map && !parser->map->path)
        context_fail(parser->context, parser->map->location,
                     "this section needs file=, the path of its map");
}

static void begin_section(manifest_parser *parser)
{
    end_section(parser);
    parser->map = load_list_append(parser->context, parser->list);
    parser->map->location = parser->line;
    parser->settings = (read_settings){};
}

/// The line source of inih. A line that exceeds `capacity` is truncated, which is harmless in a
/// comment and rejected in a setting.
static char *read_line(char *buffer, int capacity, void *argument)
{
    manifest_parser *parser = argument;
    parser->line = parser->line_end + strspn(parser->line_end, " \t\r\n\v\f");
    if (!*parser->line)
        return nullptr;
    size_t length = strcspn(parser->line, "\r\n");
    size_t max_length = (size_t)capacity - sizeof "\r\n";
    parser->line_end = parser->line + length;
    *stpncpy(buffer, parser->line, length < max_length ? length : max_length) = '\0';
    if (*buffer == '[') // inih has no callback for a section, and so would hide an empty one.
        begin_section(parser);
    return buffer;
}

static void set_map_name(manifest_parser *parser, const char *section)
{
    map_source *map = parser->map;
    map->name = setting_unquote(context_format_string(parser->context, "%s", section));
    if (!*map->name || strlen(section) > MAX_NAME_BYTES)
        context_fail(parser->context, map->location, "a section name must have from 1 to %d bytes",
                     MAX_NAME_BYTES);
}

/// Returns true if `text`, which follows a blank, is a comment. '#' is also the usual wall of a
/// drawing, so it starts a comment only after a complete value and before a word.
static bool is_comment(const char *text, bool value_is_complete)
{
    if (*text == ';')
        return true;
    if (*text != '#' || !value_is_complete || !isblank((unsigned char)text[1]))
        return false;
    for (text++; *text; text++) {
        if (!strchr(" \t,", text[0]) && !strchr(" \t,", text[1]))
            return true;
    }
    return false;
}

static void remove_comment(char *value)
{
    char *closing_quote = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : nullptr;
    char *cursor = closing_quote ? closing_quote : value;
    for (char last = ','; *cursor; cursor++) {
        if (cursor > value && isblank((unsigned char)cursor[-1]) && is_comment(cursor, last != ','))
            break;
        if (!isblank((unsigned char)*cursor))
            last = *cursor;
    }
    *cursor = '\0';
}

static void set_map_file(manifest_parser *parser, const char *file)
{
    map_source *map = parser->map;
    if (map->path || !*file)
        context_fail(parser->context, parser->line, "file is %s",
                     map->path ? "set twice" : "empty");
    map->path = resolve_relative_path(parser->context, parser->source->label, file);
}

static void add_map_setting(manifest_parser *parser, const char *name, const char *value)
{
    parse_context *context = parser->context;
    map_source *map = parser->map;
    const char *setting = context_format_string(context, "%s=%s", name, value);
    read_settings_add(context, &parser->settings, setting, parser->line);
    map->settings = context_grow_array(context, map->settings, &map->setting_capacity,
                                       map->setting_count + 1, sizeof setting);
    map->settings[map->setting_count++] = setting;
}

static int on_setting(void *argument, const char *section, const char *name, const char *text)
{
    manifest_parser *parser = argument;
    parse_context *context = parser->context;
    if (!parser->map)
        context_fail(context, parser->line, "a setting must follow the [name] of its map");
    if (parser->line_end - parser->line > LINE_BUFFER_BYTES - (ptrdiff_t)sizeof "\r\n")
        context_fail(context, parser->line, "the line is longer than the limit of %d bytes",
                     MAX_SETTING_BYTES);
    if (!parser->map->name)
        set_map_name(parser, section);
    char *value = context_format_string(context, "%s", text);
    remove_comment(value);
    if (strcasecmp(name, "file") == 0)
        set_map_file(parser, setting_unquote(value));
    else
        add_map_setting(parser, name, value);
    return true;
}

void load_list_add_manifest(parse_context *context, load_list *list, source_file *manifest)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure_inih);
    source_decode_text(context, manifest);
    manifest_parser parser = {context, list, manifest, .line_end = manifest->bytes};
    if (ini_parse_stream(read_line, &parser, on_setting, &parser) != 0)
        context_fail(context, parser.line, "expected [name] or setting=value");
    if (!parser.map)
        context_fail(context, nullptr,
                     "the file lists no map: each needs a [name] line and a file= line");
    end_section(&parser);
}
