/// The log: one line for each event on standard error, as text or JSON. Thread-safe, and does not
/// block once `log_writer_start` has been called.
#pragma once

#include <stdint.h>

typedef enum log_level { LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR } log_level;

typedef struct log_field {
    const char *name;
    const char *text; ///< Null for a number.
    uint64_t number;
} log_field;

/// Call before any other thread starts.
void log_configure(log_level min_level, bool as_json);

/// `fields` ends with one whose name is null. Values are escaped, so none can add a line or field.
void log_write(log_level level, const char *event, const log_field *fields);

/// LOG(LOG_INFO, "map_loaded", LOG_TEXT("name", name), LOG_NUMBER("width", width))
#define LOG(level, event, ...) log_write(level, event, (const log_field[]){__VA_ARGS__, {}})
#define LOG_TEXT(name, text) ((log_field){name, text, 0})
#define LOG_NUMBER(name, number) ((log_field){name, nullptr, (uint64_t)(number)})
