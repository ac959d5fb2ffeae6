/// Parses the tokens of a command, `OPERAND... name=value...`, as a table of parameters describes.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct gw_parse_error {
    char message[512];
} gw_parse_error;

/// Formats `error->message` and returns false.
[[gnu::format(printf, 2, 3)]] bool gw_set_parse_error(gw_parse_error *error, const char *format,
                                                      ...);

typedef struct gw_tokens {
    char **items;
    size_t count;
} gw_tokens;

/// Splits `line` in place at white space outside quotes. A token that starts with '#' ends the
/// line. The caller frees `tokens->items`, also after a failure.
[[nodiscard]] bool gw_tokens_split(char *line, gw_tokens *tokens, gw_parse_error *error);

/// The syntax of a value, and the C type that stores it.
typedef enum gw_value_kind {
    GW_VALUE_TEXT,         ///< `char *`, which points into the token.
    GW_VALUE_FLAG,         ///< `int`: true or false.
    GW_VALUE_CHOICE,       ///< `int`: the index of one of the choices in `value_syntax`.
    GW_VALUE_BYTE,         ///< `uint32_t`, at most 255.
    GW_VALUE_UINT32,       ///< `uint32_t`.
    GW_VALUE_COUNT,        ///< `uint32_t`, at least 1.
    GW_VALUE_MASK,         ///< `uint32_t`, in decimal or, after 0x, in hexadecimal.
    GW_VALUE_INT32,        ///< `int32_t`.
    GW_VALUE_UINT64,       ///< `uint64_t`.
    GW_VALUE_HASH,         ///< `uint64_t`, in hexadecimal.
    GW_VALUE_FLOAT,        ///< `float`, finite.
    GW_VALUE_POSITIVE,     ///< `float`, above 0.
    GW_VALUE_MILLISECONDS, ///< `uint32_t`, stored as microseconds.
    GW_VALUE_VECTOR,       ///< Two of `float`: x,y.
    GW_VALUE_CELLS,        ///< An even number of `int32_t`: x,y,x,y...
} gw_value_kind;

/// An operand or an option. A table of them ends with a row whose `names` is null, and the first
/// row that matches applies.
typedef struct gw_parameter {
    const char *names; ///< Separated by spaces. Operands are in upper case.
    gw_value_kind kind;
    /// For a protobuf destination: paths such as "options.mover.size", separated by spaces. The
    /// first that the message has receives the value.
    const char *field_paths;
    /// For the help of an option: its value, such as "N" or "wall|low", and a phrase.
    const char *value_syntax, *description;
    const char *commands; ///< If set, the row applies only to these commands.
    size_t offset;        ///< For a struct destination: the offset of its member.
} gw_parameter;

typedef struct gw_syntax {
    const char *name;
    /// Such as "SCENE X Y [X Y]...". A last group in brackets is optional, and with dots repeats.
    const char *operands;
    char options[256]; ///< Their names, separated by spaces.
    const char *summary;
} gw_syntax;

/// Stores `count` parsed values of `parameter`, which occupy `size` bytes. False if out of memory.
typedef bool gw_value_setter(void *destination, const gw_parameter *parameter, const void *values,
                             size_t count, size_t size);

/// Copies the values to `parameter->offset` of the struct `destination`.
gw_value_setter gw_set_struct_member;

/// Parses `tokens`, which follow the command's name, and calls `set_value` for each.
[[nodiscard]] bool gw_syntax_parse(const gw_syntax *syntax, const gw_parameter *parameters,
                                   gw_tokens tokens, gw_value_setter *set_value, void *destination,
                                   gw_parse_error *error);

/// Prints the usage, the summary and a line for each option.
void gw_syntax_print(const gw_syntax *syntax, const gw_parameter *parameters, FILE *out);
