#include "dispatch.h"

#include "help.h"
#include "tools.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr size_t READ_BYTES = 64 << 10;
constexpr size_t MAX_LINE_BYTES = 64 << 20;

static bool start_command(cli_session *session, gw_tokens tokens, cli_error *error)
{
    const char *name = tokens.items[0];
    if (strcmp(name, "help") == 0) {
        session_drain(session);
        return print_help(tokens.count > 1 ? tokens.items[1] : nullptr, &error->detail);
    }
    const cli_tool *tool = find_tool(name);
    if (tool) {
        session_drain(session);
        fflush(stdout); // A tool may run for a long time.
        return tool->run(session, (gw_tokens){tokens.items + 1, tokens.count - 1}, error);
    }
    gw_command *command = gw_command_parse(tokens, &error->detail);
    if (command)
        session_send(session, command);
    return command;
}

void dispatch_tokens(cli_session *session, gw_tokens tokens)
{
    cli_error error = {.status = "BAD_REQUEST"};
    if (!start_command(session, tokens, &error))
        session_print_error(session, &error);
}

static void dispatch_line(cli_session *session, char *line, size_t length)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    cli_error error = {"BAD_REQUEST", {"a line contains a NUL byte: commands must be UTF-8 text"}};
    bool is_text = strlen(line) == length;
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    gw_tokens tokens = {};
    if (!is_text || !gw_tokens_split(line, &tokens, &error.detail))
        session_print_error(session, &error);
    else if (tokens.count > 0)
        dispatch_tokens(session, tokens);
    free(tokens.items);
}

/// Runs the complete lines of `text`, of which only the last `new_size` bytes can have a newline.
/// Moves the remainder to the start of `text`, and returns its size.
static size_t dispatch_lines(cli_session *session, char *text, size_t size, size_t new_size)
{
    char *line = text;
    char *text_end = text + size;
    for (char *newline = memchr(text_end - new_size, '\n', new_size); newline;
         newline = memchr(line, '\n', (size_t)(text_end - line))) {
        *newline = '\0';
        dispatch_line(session, line, (size_t)(newline - line));
        line = newline + 1;
    }
    if (line != text)
        memmove(text, line, (size_t)(text_end - line));
    return (size_t)(text_end - line);
}

static bool read_lines(cli_session *session, char *buffer, cli_error *error)
{
    bool is_interactive = isatty(STDIN_FILENO);
    for (size_t size = 0; size < MAX_LINE_BYTES;) {
        session_drain(session);
        fflush(stdout);
        if (is_interactive)
            fputs("gridwalk> ", stderr);
        ssize_t new_size = read(STDIN_FILENO, buffer + size, READ_BYTES);
        if (new_size < 0)
            return SET_ERROR(error, "BAD_REQUEST", "cannot read standard input: %s",
                             strerror(errno));
        if (new_size == 0) {
            buffer[size] = '\0';
            dispatch_line(session, buffer, size);
            return true;
        }
        size = dispatch_lines(session, buffer, size + (size_t)new_size, (size_t)new_size);
    }
    return SET_ERROR(error, "BAD_REQUEST", "a line is longer than %zu MiB", MAX_LINE_BYTES >> 20);
}

void dispatch_input(cli_session *session)
{
    cli_error error;
    char *buffer = malloc(MAX_LINE_BYTES + READ_BYTES); // Untouched pages use no memory.
    if (!(buffer ? read_lines(session, buffer, &error) : set_memory_error(&error)))
        session_print_error(session, &error);
    free(buffer);
}
