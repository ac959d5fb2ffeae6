#include "base/settings.h"

#include "base/host.h"

#include <gridwalk/frame.h>

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SETTING_NAME_BYTES = 48, MAX_THREADS = 256, HELP_FLAG = 'h', VERSION_FLAG = 'V' };

typedef struct value_type {
    const char *placeholder; ///< Null for a switch.
    const char *expected;    ///< For the error message. Null if any text is valid.
    const char *choices[5];
    uint64_t min, max;
    bool has_unit_suffix; ///< May end in K, M or G.
} value_type;

static const value_type address_type = {.placeholder = "HOST:PORT"};
static const value_type file_type = {.placeholder = "FILE"};
static const value_type switch_type = {nullptr, "0 or 1", .choices = {"0", "1"}};
static const value_type format_type = {"text|json", "text or json", .choices = {"text", "json"}};
static const value_type level_type = {"LEVEL", "debug, info, warning or error",
                                      .choices = {"debug", "info", "warning", "error"}};
static const value_type count_type = {"N", "an integer from 1 to 2147483647", .min = 1,
                                      .max = INT32_MAX};
static const value_type delay_type = {"N", "an integer from 0 to 2147483647", .max = INT32_MAX};
static const value_type bytes_type = {"SIZE", "a size from 64 to 1G, such as 4096, 64K or 80M",
                                      .min = 64, .max = 1 << 30, .has_unit_suffix = true};
static const value_type memory_type = {"SIZE", "a size of 64K or more, such as 512M or 4G",
                                       .min = 64 << 10, .max = UINT64_C(1) << 50,
                                       .has_unit_suffix = true};

static const struct row {
    const char *name;
    const value_type *type;
    const char *default_value, *description;
} rows[SETTING_COUNT] = {
#define ROW(id, name, type, default_value, description)                                            \
    [SETTING_##id] = {name, &type##_type, default_value, description},
    OPTION_LIST(ROW) LIMIT_LIST(ROW)};

const char *setting_get_name(setting id)
{
    return rows[id].name;
}

typedef struct setting_names {
    char flag[MAX_SETTING_NAME_BYTES], variable[MAX_SETTING_NAME_BYTES];
} setting_names;

static setting_names get_names(setting id)
{
    setting_names names = {.variable = "GRIDWALK_"};
    char *variable = names.variable + strlen(names.variable);
    const char *name = rows[id].name;
    for (size_t i = 0; name[i]; i++) {
        names.flag[i] = (char)(name[i] == '_' ? '-' : name[i]);
        variable[i] = (char)toupper(name[i]);
    }
    return names;
}

static bool parse_number(const value_type *type, const char *text, uint64_t *number)
{
    static const char units[] = "KMG";
    if (!isdigit((unsigned char)*text))
        return false;
    char *end;
    uint64_t digits = strtoull(text, &end, 10);
    const char *unit =
        type->has_unit_suffix && *end ? strchr(units, toupper((unsigned char)*end)) : nullptr;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    *number = digits << shift;
    return end[unit ? 1 : 0] == '\0' && digits <= type->max >> shift && *number >= type->min;
}

static bool parse_value(const value_type *type, const char *text, uint64_t *number)
{
    if (type->max)
        return parse_number(type, text, number);
    for (*number = 0; type->choices[*number]; ++*number)
        if (strcmp(text, type->choices[*number]) == 0)
            return true;
    return !type->expected;
}

static bool resolve_setting(setting id, settings *parsed)
{
    const struct row *row = &rows[id];
    setting_names names = get_names(id);
    const char *variable = getenv(names.variable);
    const char *text = parsed->text[id];
    if (!text)
        text = variable && *variable ? variable : row->default_value;
    parsed->text[id] = text;
    if (!text || parse_value(row->type, text, &parsed->number[id]))
        return true;
    fprintf(stderr, "gridwalk-server: --%s (%s) must be %s, not \"%s\"\n", names.flag,
            names.variable, row->type->expected, text);
    return false;
}

static settings_action read_flags(int argc, char **argv, settings *parsed)
{
    setting_names names[SETTING_COUNT];
    struct option flags[SETTING_COUNT + 2] = {
        [SETTING_NONE] = {"help", no_argument, nullptr, HELP_FLAG},
        [SETTING_COUNT] = {"version", no_argument, nullptr, VERSION_FLAG},
    };
    for (setting i = SETTING_NONE + 1; i < SETTING_COUNT; i++) {
        names[i] = get_names(i);
        int argument = rows[i].type->placeholder ? required_argument : no_argument;
        flags[i] = (struct option){names[i].flag, argument, nullptr, (int)i};
    }
    optind = 0;
    for (int flag; (flag = getopt_long(argc, argv, "h", flags, nullptr)) != -1;) {
        if (flag == HELP_FLAG)
            return SETTINGS_SHOW_HELP;
        if (flag == VERSION_FLAG)
            return SETTINGS_SHOW_VERSION;
        if (flag >= SETTING_COUNT) {
            fprintf(stderr, "gridwalk-server: --help lists the flags\n");
            return SETTINGS_INVALID;
        }
        parsed->text[flag] = optarg ? optarg : "1";
    }
    parsed->maps = (const char *const *)argv + optind;
    parsed->map_count = (size_t)(argc - optind);
    return SETTINGS_SERVE;
}

/// Trims white space, since editors and `echo` end a file with a newline.
static bool store_token(const char *text, size_t size, const char *source, settings *parsed)
{
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): isspace's table has a row for each byte.
    for (; size > 0 && isspace((unsigned char)*text); size--)
        text++;
    while (size > 0 && isspace((unsigned char)text[size - 1]))
        size--;
    bool is_valid = size > 0 && size <= MAX_TOKEN_BYTES;
    for (size_t i = 0; is_valid && i < size; i++)
        is_valid = !iscntrl((unsigned char)text[i]);
    if (is_valid)
        memcpy(parsed->token, text, size);
    else
        fprintf(stderr, "gridwalk-server: the token in %s must be one line of 1 to %d bytes\n",
                source, MAX_TOKEN_BYTES);
    return is_valid;
}

static bool read_token(settings *parsed)
{
    const char *path = parsed->text[SETTING_TOKEN_FILE];
    if (!path) {
        const char *token = getenv("GRIDWALK_TOKEN");
        return !token || !*token || store_token(token, strlen(token), "GRIDWALK_TOKEN", parsed);
    }
    FILE *file = fopen(path, "rb");
    if (!file) {
        fprintf(stderr, "gridwalk-server: cannot read the token file %s: %s\n", path,
                strerror(errno));
        return false;
    }
    char text[2 * MAX_TOKEN_BYTES];
    size_t size = fread(text, 1, sizeof text, file);
    fclose(file);
    return store_token(text, size, path, parsed);
}

static bool check_tls_files(const settings *parsed)
{
    const char *const *text = parsed->text;
    if ((text[SETTING_TLS_SERVER_CERT] && text[SETTING_TLS_SERVER_KEY]) ||
        !(text[SETTING_TLS_SERVER_CERT] || text[SETTING_TLS_SERVER_KEY] ||
          text[SETTING_TLS_CLIENT_CA]))
        return true;
    fputs("gridwalk-server: TLS needs both --tls-server-cert and --tls-server-key\n", stderr);
    return false;
}

static void apply_host_defaults(uint64_t *number)
{
    if (!number[SETTING_THREADS])
        number[SETTING_THREADS] = host_get_cpu_count();
    if (number[SETTING_THREADS] > MAX_THREADS)
        number[SETTING_THREADS] = MAX_THREADS;
    // The remainder covers stacks, socket buffers and the C library's free lists.
    if (!number[SETTING_MAX_MEMORY])
        number[SETTING_MAX_MEMORY] = host_get_memory_bytes() / 5 * 4;
    if (!number[SETTING_MAX_SCENE_MEMORY])
        number[SETTING_MAX_SCENE_MEMORY] = number[SETTING_MAX_MEMORY] / 4;
}

settings_action settings_parse(int argc, char **argv, settings *parsed)
{
    *parsed = (settings){};
    settings_action action = read_flags(argc, argv, parsed);
    if (action != SETTINGS_SERVE)
        return action;
    for (setting i = SETTING_NONE + 1; i < SETTING_COUNT; i++)
        if (!resolve_setting(i, parsed))
            return SETTINGS_INVALID;
    apply_host_defaults(parsed->number);
    return check_tls_files(parsed) && read_token(parsed) ? SETTINGS_SERVE : SETTINGS_INVALID;
}

void settings_print_help(FILE *out)
{
    fputs("Usage: gridwalk-server [FLAG]... [MAP | DIRECTORY | maps.ini]...\n\n"
          "Answers barrier checks, shortest paths and movement ticks over TCP. With no map named,\n"
          "it serves the bundled ones. SIGHUP reloads maps and certificates; SIGTERM drains.\n\n"
          "Each flag is also a variable: --max-scenes is GRIDWALK_MAX_SCENES. The token may be\n"
          "given in GRIDWALK_TOKEN. A size may end in K, M or G.\n\n",
          out);
    for (setting i = SETTING_NONE + 1; i < SETTING_COUNT; i++) {
        const struct row *row = &rows[i];
        const char *placeholder = row->type->placeholder;
        if (i == SETTING_FIRST_LIMIT)
            fputs("\nLimits:\n", out);
        int width = fprintf(out, "  --%s %s", get_names(i).flag, placeholder ? placeholder : "");
        fprintf(out, "%*s%s", 30 - width, "", row->description);
        if (row->default_value && placeholder)
            fprintf(out, " (default %s)", row->default_value);
        fputc('\n', out);
    }
}
