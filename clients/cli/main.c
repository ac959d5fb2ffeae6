#include "dispatch.h"
#include "help.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

constexpr int MAX_TOKEN_FILE_BYTES = 4096;
constexpr int MAX_TIMEOUT_SECONDS = 24 * 60 * 60;

typedef struct flag_values {
    const char *token_file, *timeout;
    bool help, version;
} flag_values;

/// A switch, which sets `is_set`, or a flag that takes a `value`.
typedef struct flag_definition {
    const char *name;
    const char *variable; ///< The environment variable that gives its default, or null.
    const char **value;
    bool *is_set;
} flag_definition;

/// Returns null if the variable is unset or empty.
static const char *get_variable(const char *name)
{
    const char *value = name ? getenv(name) : nullptr;
    return value && *value ? value : nullptr;
}

static bool apply_variable(const flag_definition *flag, gw_parse_error *error)
{
    static const gw_parameter parameters[] = {{"VALUE", .kind = GW_VALUE_FLAG}, {}};
    const char *text = get_variable(flag->variable);
    if (text && flag->value)
        *flag->value = text;
    if (!text || flag->value)
        return true;
    int is_set = 0;
    gw_syntax syntax = {flag->variable, .operands = "VALUE"};
    bool is_valid = gw_syntax_parse(&syntax, parameters, (gw_tokens){(char *[]){(char *)text}, 1},
                                    gw_set_struct_member, &is_set, error);
    *flag->is_set = is_set;
    return is_valid;
}

/// Parses the flag at `*cursor` and its value, and advances the cursor past them.
static bool parse_flag(char ***cursor, const flag_definition *flags, gw_parse_error *error)
{
    const char *argument = *(*cursor)++;
    size_t length = strcspn(argument, "=");
    for (const flag_definition *flag = flags; flag->name; flag++) {
        if (flag->is_set && strcmp(argument, flag->name) == 0) {
            *flag->is_set = true;
            return true;
        }
        if (flag->value && strncmp(argument, flag->name, length) == 0 && !flag->name[length]) {
            if (!argument[length] && !**cursor)
                return gw_set_parse_error(error, "%s needs a value", argument);
            *flag->value = argument[length] ? argument + length + 1 : *(*cursor)++;
            return true;
        }
    }
    return gw_set_parse_error(error,
                              "unknown flag %.*s (`gridwalk --help` lists them); a command's "
                              "options are written name=value",
                              (int)length, argument);
}

/// Removes the flags from `argv`, at any position, and leaves the command's tokens at its start.
/// getopt would take a negative coordinate for a flag.
static bool parse_flags(char **argv, cli_session *session, flag_values *values, gw_tokens *tokens,
                        gw_parse_error *error)
{
    gw_client_def *server = &session->server;
    const flag_definition flags[] = {
        {"--server", "GRIDWALK_SERVER", .value = &server->address},
        {"--token-file", "GRIDWALK_TOKEN_FILE", .value = &values->token_file},
        {"--timeout", .value = &values->timeout},
        {"--tls", "GRIDWALK_TLS", .is_set = &server->tls},
        {"--tls-ca", "GRIDWALK_TLS_CA", .value = &server->ca_file},
        {"--tls-cert", "GRIDWALK_TLS_CERT", .value = &server->cert_file},
        {"--tls-key", "GRIDWALK_TLS_KEY", .value = &server->key_file},
        {"--tls-server-name", "GRIDWALK_TLS_SERVER_NAME", .value = &server->server_name},
        {"--json", .is_set = &session->prints_json},
        {"--help", .is_set = &values->help},
        {"-h", .is_set = &values->help},
        {"--version", .is_set = &values->version},
        {},
    };
    for (const flag_definition *flag = flags; flag->name; flag++)
        if (!apply_variable(flag, error))
            return false;
    *tokens = (gw_tokens){.items = argv};
    for (char **cursor = argv + 1; *cursor;) {
        if (strncmp(*cursor, "--", 2) != 0 && strcmp(*cursor, "-h") != 0)
            tokens->items[tokens->count++] = *cursor++;
        else if (!parse_flag(&cursor, flags, error))
            return false;
    }
    return true;
}

static bool parse_timeout(const char *text, gw_client_def *server, gw_parse_error *error)
{
    char *end = nullptr;
    double seconds = strtod(text, &end);
    if (*end || !(seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS))
        return gw_set_parse_error(error,
                                  "--timeout must be above 0 and at most %d seconds, not \"%.80s\"",
                                  MAX_TIMEOUT_SECONDS, text);
    server->timeout_ms = (uint32_t)ceil(seconds * 1000);
    return true;
}

static bool read_token_file(const char *path, gw_client_def *server, gw_parse_error *error)
{
    static char token[MAX_TOKEN_FILE_BYTES + 1];
    FILE *file = fopen(path, "r");
    if (!file)
        return gw_set_parse_error(error, "cannot read the token in %s: %s", path, strerror(errno));
    size_t size = fread(token, 1, MAX_TOKEN_FILE_BYTES, file);
    fclose(file);
    while (size > 0 && isspace((unsigned char)token[size - 1]))
        token[--size] = '\0';
    server->token = token + strspn(token, " \t\r\n");
    return size > 0 || gw_set_parse_error(error, "%s contains no token", path);
}

static bool run_arguments(cli_session *session, char **argv, gw_parse_error *error)
{
    flag_values flags = {.timeout = "30"};
    gw_tokens tokens = {};
    session->server.token = get_variable("GRIDWALK_TOKEN");
    if (!parse_flags(argv, session, &flags, &tokens, error) ||
        !parse_timeout(flags.timeout, &session->server, error))
        return false;
    if (flags.version)
        puts("gridwalk " GRIDWALK_VERSION);
    else if (flags.help)
        return print_help(tokens.count ? tokens.items[0] : nullptr, error);
    else if (flags.token_file && !read_token_file(flags.token_file, &session->server, error))
        return false;
    else if (tokens.count)
        dispatch_tokens(session, tokens);
    else
        dispatch_input(session);
    return true;
}

int main(int argc, char **argv)
{
    cli_session session = {};
    cli_error error = {.status = "BAD_REQUEST"};
    if (argc < 1 || !run_arguments(&session, argv, &error.detail))
        session_print_error(&session, &error);
    session_drain(&session);
    gw_client_destroy(session.client);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("gridwalk: cannot write the output\n", stderr);
        return EXIT_FAILURE;
    }
    return session.has_failed_command ? EXIT_FAILURE : EXIT_SUCCESS;
}
