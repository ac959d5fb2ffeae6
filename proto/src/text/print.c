/// Formats any reply for a terminal, by the types of its values.
#include <gridwalk/printable.h>
#include <gridwalk/reply.h>

#include <string.h>

constexpr size_t MAX_COLUMNS = 32;

/// Returns the width of `text`, and prints it if `out` is set. Control characters become '?'.
static int print_text(const char *text, FILE *out)
{
    int width = 0;
    while (*text) {
        gw_character character = gw_decode_character(text);
        bool is_printable = character.is_valid && !character.is_control;
        width += is_printable ? character.column_count : 1;
        if (out)
            fwrite(is_printable ? text : "?", 1, is_printable ? character.byte_count : 1, out);
        text += character.byte_count;
    }
    return width;
}

/// As `print_text`. A point is "x,y", and the points of a list are separated by spaces.
static int print_value(const json_t *value, FILE *out)
{
    char number[32] = "-";
    if (json_is_string(value))
        return print_text(json_string_value(value), out);
    if (json_is_boolean(value))
        return print_text(json_is_true(value) ? "yes" : "no", out);
    if (json_is_integer(value))
        snprintf(number, sizeof number, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        snprintf(number, sizeof number, "%.15g", json_real_value(value));
    if (!json_is_array(value))
        return print_text(number, out);
    int width = 0;
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *item = json_array_get(value, i);
        width += print_text(i == 0 ? "" : json_is_array(item) ? " " : ",", out);
        width += print_value(item, out);
    }
    return width;
}

typedef struct table_layout {
    const char *keys[MAX_COLUMNS];
    int widths[MAX_COLUMNS];
    size_t column_count;
} table_layout;

static void widen_column(table_layout *layout, const char *key, int width)
{
    size_t column = 0;
    while (column < layout->column_count && strcmp(layout->keys[column], key) != 0)
        column++;
    if (column == MAX_COLUMNS)
        return;
    if (column == layout->column_count) {
        layout->keys[layout->column_count++] = key;
        layout->widths[column] = print_text(key, nullptr);
    }
    if (width > layout->widths[column])
        layout->widths[column] = width;
}

/// Prints the header if `row` is null.
static void print_row(const table_layout *layout, const json_t *row, FILE *out)
{
    int padding = 0;
    for (size_t column = 0; column < layout->column_count; column++) {
        const char *key = layout->keys[column];
        fprintf(out, "%*s", padding + 2, "");
        int width = row ? print_value(json_object_get(row, key), out) : print_text(key, out);
        padding = layout->widths[column] - width;
    }
    fputc('\n', out);
}

static void print_table(const json_t *rows, FILE *out)
{
    table_layout layout = {};
    const char *key = nullptr;
    json_t *value = nullptr;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_object_foreach(row, key, value)
        {
            widen_column(&layout, key, print_value(value, nullptr));
        }
    }
    print_row(&layout, nullptr, out);
    for (size_t i = 0; i < json_array_size(rows); i++)
        print_row(&layout, json_array_get(rows, i), out);
}

static void print_members(json_t *object, FILE *out)
{
    int max_width = 0;
    const char *key = nullptr;
    json_t *value = nullptr;
    json_object_foreach(object, key, value)
    {
        int width = print_text(key, nullptr);
        max_width = width > max_width ? width : max_width;
    }
    json_object_foreach(object, key, value)
    {
        fputs("  ", out);
        fprintf(out, "%*s", max_width + 2 - print_text(key, out), "");
        print_value(value, out);
        fputc('\n', out);
    }
}

/// Returns true if `value` needs lines of its own. Scalars and lists of numbers do not.
static bool is_block(const json_t *value)
{
    return json_is_object(value) ||
           (json_is_array(value) && !json_is_number(json_array_get(value, 0)));
}

static void print_block(const char *key, json_t *value, FILE *out)
{
    if (strcmp(key, "rows") == 0) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            print_value(json_array_get(value, i), out);
            fputc('\n', out);
        }
    } else if (json_array_size(value) + json_object_size(value) == 0) {
        fprintf(out, "%s: none\n", key);
    } else if (json_is_object(value)) {
        fprintf(out, "%s:\n", key);
        print_members(value, out);
    } else if (json_is_object(json_array_get(value, 0))) {
        fprintf(out, "%s:\n", key);
        print_table(value, out);
    } else {
        fprintf(out, "%s: ", key);
        print_value(value, out);
        fputc('\n', out);
    }
}

static void print_inline(const char *key, const json_t *value, FILE *out)
{
    if (strcmp(key, "error") == 0)
        fputs(": ", out);
    else if (strcmp(key, "status") != 0)
        fprintf(out, "  %s=", key);
    print_value(value, out);
}

void gw_reply_print(json_t *reply, FILE *out)
{
    const char *key = nullptr;
    json_t *value = nullptr;
    json_object_foreach(reply, key, value)
    {
        if (!is_block(value))
            print_inline(key, value, out);
    }
    fputc('\n', out);
    json_object_foreach(reply, key, value)
    {
        if (is_block(value))
            print_block(key, value, out);
    }
}
