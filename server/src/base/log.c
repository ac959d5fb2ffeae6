#include "base/log.h"

#include "base/clock.h"
#include "base/log_writer.h"

#include <gridwalk/printable.h>
#include <gridwalk/reply.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const level_names[] = {"debug", "info", "warning", "error"};

// Process-wide, as standard error is.
static log_level configured_level = LOG_INFO;
static bool writes_json;

void log_configure(log_level min_level, bool as_json)
{
    configured_level = min_level;
    writes_json = as_json;
}

static json_t *make_json_value(const log_field *field)
{
    return field->text ? gw_json_from_text(field->text) : json_integer((json_int_t)field->number);
}

/// JSON itself escapes only the control characters of ASCII.
static size_t get_escape_flags(const log_field *field)
{
    return field->text && gw_text_has_control(field->text) ? JSON_ENSURE_ASCII : 0;
}

static bool is_bare_word(const char *text)
{
    for (const char *c = text; *c; c++)
        if ((unsigned char)*c <= ' ' || (unsigned char)*c > '~' || strchr("\"=\\", *c))
            return false;
    return *text != '\0';
}

static void print_text(FILE *line, const log_field *fields)
{
    for (const log_field *field = fields; field->name; field++) {
        fprintf(line, " %s=", field->name);
        if (field->text && is_bare_word(field->text)) {
            fputs(field->text, line);
        } else {
            json_t *value = make_json_value(field);
            json_dumpf(value, line, JSON_ENCODE_ANY | get_escape_flags(field));
            json_decref(value);
        }
    }
}

static void print_json(FILE *line, json_t *object, const log_field *fields)
{
    size_t flags = JSON_COMPACT;
    for (const log_field *field = fields; field->name; field++) {
        json_object_set_new(object, field->name, make_json_value(field));
        flags |= get_escape_flags(field);
    }
    json_dumpf(object, line, flags);
    json_decref(object);
}

static void format_time(char *text, size_t capacity)
{
    uint64_t now_ms = clock_read_ns(CLOCK_REALTIME) / NS_PER_MS;
    time_t seconds = (time_t)(now_ms / 1000);
    struct tm parts;
    size_t used = strftime(text, capacity, "%FT%T", gmtime_r(&seconds, &parts));
    snprintf(text + used, capacity - used, ".%03uZ", (unsigned)(now_ms % 1000));
}

void log_write(log_level level, const char *event, const log_field *fields)
{
    if (level < configured_level)
        return;
    char *text = nullptr, timestamp[32];
    size_t size = 0;
    FILE *line = open_memstream(&text, &size);
    if (!line)
        return;
    format_time(timestamp, sizeof timestamp);
    const char *name = level_names[level];
    if (writes_json) {
        print_json(line, json_pack("{ssssss}", "time", timestamp, "level", name, "event", event),
                   fields);
    } else {
        fprintf(line, "%s %s %s", timestamp, name, event);
        print_text(line, fields);
    }
    fputc('\n', line);
    if (fclose(line) == 0)
        log_writer_append(text, size);
    free(text);
}
