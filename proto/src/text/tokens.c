#include <gridwalk/syntax.h>

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char white_space[] = " \t\r\n";

bool gw_set_parse_error(gw_parse_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

/// Terminates the token that starts at `token` and removes its quotes. Returns the remaining text,
/// or null if a quote is not closed.
static char *terminate_token(char *token)
{
    char *source = token;
    char *destination = token;
    char quote = 0;
    for (; *source && (quote || !strchr(white_space, *source)); source++) {
        if (*source == quote)
            quote = 0;
        else if (!quote && (*source == '"' || *source == '\''))
            quote = *source;
        else
            *destination++ = *source;
    }
    char *remainder = *source ? source + 1 : source;
    *destination = '\0';
    return quote ? nullptr : remainder;
}

bool gw_tokens_split(char *line, gw_tokens *tokens, gw_parse_error *error)
{
    // Each token but the last occupies at least one character and one separator.
    *tokens = (gw_tokens){.items = malloc((strlen(line) / 2 + 1) * sizeof(char *))};
    if (!tokens->items)
        return gw_set_parse_error(error, "out of memory");
    for (line += strspn(line, white_space); *line && *line != '#';
         line += strspn(line, white_space)) {
        tokens->items[tokens->count++] = line;
        line = terminate_token(line);
        if (!line)
            return gw_set_parse_error(error, "a quote is not closed");
    }
    return true;
}
