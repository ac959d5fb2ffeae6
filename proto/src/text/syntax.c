#include "values.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct string_view {
    const char *start;
    size_t length;
} string_view;

/// Returns the name at `*cursor` and advances the cursor. The length is 0 after the last name.
static string_view read_name(const char **cursor)
{
    static const char punctuation[] = " [].";
    const char *start = *cursor + strspn(*cursor, punctuation);
    size_t length = strcspn(start, punctuation);
    *cursor = start + length;
    return (string_view){start, length};
}

static bool contains_name(const char *names, string_view expected)
{
    for (string_view name = read_name(&names); name.length; name = read_name(&names))
        if (name.length == expected.length && memcmp(name.start, expected.start, name.length) == 0)
            return true;
    return false;
}

static const gw_parameter *find_parameter(const gw_syntax *syntax, const gw_parameter *parameter,
                                          string_view name)
{
    string_view command = {syntax->name, strlen(syntax->name)};
    for (;; parameter++) {
        assert(parameter->names);
        if (contains_name(parameter->names, name) &&
            (!parameter->commands || contains_name(parameter->commands, command)))
            return parameter;
    }
}

typedef struct parser {
    const gw_syntax *syntax;
    const gw_parameter *parameters;
    const char *remaining_operands;
    gw_value_setter *set_value;
    void *destination;
    gw_parse_error *error;
} parser;

static bool parse_value(parser *self, string_view name, char *text)
{
    const gw_parameter *parameter = find_parameter(self->syntax, self->parameters, name);
    size_t count = gw_value_get_count(parameter->kind, text);
    size_t size = count * gw_value_get_size(parameter->kind);
    void *values = malloc(size);
    bool succeeded = false;
    if (values && !gw_value_parse(parameter, text, values))
        gw_set_parse_error(self->error, "%s: %.*s must be %s, not \"%.80s\"", self->syntax->name,
                           (int)name.length, name.start, gw_value_describe_expected(parameter),
                           text);
    else if (!values || !self->set_value(self->destination, parameter, values, count, size))
        gw_set_parse_error(self->error, "out of memory");
    else
        succeeded = true;
    free(values);
    return succeeded;
}

static bool needs_operand(const parser *self)
{
    const char *operands = self->remaining_operands;
    return operands[0] && !strchr("[]", operands[strspn(operands, " ")]);
}

static bool reject_operand_count(const parser *self, const char *quantity)
{
    const gw_syntax *syntax = self->syntax;
    return gw_set_parse_error(self->error, "too %s operands: the syntax is `%s%s%s`", quantity,
                              syntax->name, *syntax->operands ? " " : "", syntax->operands);
}

static bool parse_operand(parser *self, char *token)
{
    if (strcmp(self->remaining_operands, "]...") == 0)
        self->remaining_operands = strchr(self->syntax->operands, '[');
    string_view name = read_name(&self->remaining_operands);
    return name.length ? parse_value(self, name, token) : reject_operand_count(self, "many");
}

static bool parse_option(parser *self, string_view name, gw_tokens tokens, size_t index)
{
    const gw_syntax *syntax = self->syntax;
    if (!contains_name(syntax->options, name))
        return gw_set_parse_error(self->error, "%s has no option \"%.*s\"; it takes: %s",
                                  syntax->name, (int)(name.length < 80 ? name.length : 80),
                                  name.start, *syntax->options ? syntax->options : "none");
    for (size_t i = index + 1; i < tokens.count; i++)
        if (strncmp(tokens.items[i], name.start, name.length + 1) == 0)
            return gw_set_parse_error(self->error, "%s: %.*s is given twice", syntax->name,
                                      (int)name.length, name.start);
    return parse_value(self, name, tokens.items[index] + name.length + 1);
}

bool gw_set_struct_member(void *destination, const gw_parameter *parameter, const void *values,
                          size_t, size_t size)
{
    memcpy((char *)destination + parameter->offset, values, size);
    return true;
}

bool gw_syntax_parse(const gw_syntax *syntax, const gw_parameter *parameters, gw_tokens tokens,
                     gw_value_setter *set_value, void *destination, gw_parse_error *error)
{
    parser self = {syntax, parameters, syntax->operands, set_value, destination, error};
    for (size_t index = 0; index < tokens.count; index++) {
        char *token = tokens.items[index];
        string_view name = {token, strcspn(token, "=")};
        // A scene's name may contain an equals sign too.
        bool is_option =
            token[name.length] && (!needs_operand(&self) || contains_name(syntax->options, name));
        if (!(is_option ? parse_option(&self, name, tokens, index) : parse_operand(&self, token)))
            return false;
    }
    return !needs_operand(&self) || reject_operand_count(&self, "few");
}

void gw_syntax_print(const gw_syntax *syntax, const gw_parameter *parameters, FILE *out)
{
    constexpr int DESCRIPTION_COLUMN = 30;
    const char *options = syntax->options;
    fprintf(out, "gridwalk %s%s%s%s\n  %s\n", syntax->name, *syntax->operands ? " " : "",
            syntax->operands, *options ? " [name=value]..." : "", syntax->summary);
    if (*options)
        fputc('\n', out);
    for (string_view name = read_name(&options); name.length; name = read_name(&options)) {
        const gw_parameter *option = find_parameter(syntax, parameters, name);
        int column = fprintf(out, "  %.*s=%s", (int)name.length, name.start, option->value_syntax);
        if (column >= DESCRIPTION_COLUMN) {
            fputc('\n', out);
            column = 0;
        }
        fprintf(out, "%*s%s\n", DESCRIPTION_COLUMN - column, "", option->description);
    }
}
