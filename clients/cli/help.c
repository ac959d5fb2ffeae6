#include "help.h"

#include "tools.h"

#include <gridwalk/maps/read.h>

#include <string.h>

static const char introduction[] =
    "Queries a Gridwalk server about barriers, paths and moving agents.\n"
    "\n"
    "Usage: gridwalk [FLAG]... COMMAND [name=value]...\n"
    "       gridwalk [FLAG]...      one command a line, from standard input\n"
    "       gridwalk help COMMAND   its options\n"
    "\n"
    "Flags:\n"
    "  --server HOST:PORT   default " GW_DEFAULT_ADDRESS ", or $GRIDWALK_SERVER\n"
    "  --json               one JSON object a line for each command, errors too\n"
    "  --token-file FILE    or $GRIDWALK_TOKEN_FILE, or the token itself in $GRIDWALK_TOKEN\n"
    "  --timeout SECONDS    the longest wait for a silent server; default 30\n"
    "  --tls                or $GRIDWALK_TLS=1; each of the next four implies it\n"
    "  --tls-ca FILE        the trusted certificates, or $GRIDWALK_TLS_CA; default: the system's\n"
    "  --tls-cert FILE      a client certificate, or $GRIDWALK_TLS_CERT\n"
    "  --tls-key FILE       its private key, or $GRIDWALK_TLS_KEY\n"
    "  --tls-server-name NAME  the name to verify, or $GRIDWALK_TLS_SERVER_NAME; default: HOST\n"
    "  --version\n"
    "\n"
    "X and Y are in world units, COLUMN and ROW in cells. A query's SCENE may be a map.\n";

static const char examples[] = "\n"
                               "Start a server with `gridwalk-server`, and then try:\n"
                               "  gridwalk maps\n"
                               "  gridwalk draw tanks path 48 48 400 400\n"
                               "  gridwalk scene game tanks\n"
                               "  gridwalk place game 1 48 48 speed=64\n"
                               "  gridwalk move game 1 400 400\n"
                               "  gridwalk tick game 1000\n";

static void print_summary(const gw_syntax *syntax)
{
    constexpr int SUMMARY_COLUMN = 44;
    int column = printf("  %s %s", syntax->name, syntax->operands);
    printf("%*s%s\n", SUMMARY_COLUMN - column, "", syntax->summary);
}

static void print_overview()
{
    printf("%s\nCommands:\n", introduction);
    gw_syntax syntax;
    for (size_t i = 0; gw_command_get_syntax(i, &syntax); i++)
        print_summary(&syntax);
    for (size_t i = 0; get_tool(i); i++)
        print_summary(&get_tool(i)->syntax);
    fputs(examples, stdout);
}

static void print_map_settings()
{
    constexpr int DESCRIPTION_COLUMN = 30;
    puts("\nThe settings for reading a FILE:");
    for (size_t i = 0; maps_get_setting(i); i++) {
        const maps_setting *setting = maps_get_setting(i);
        int column = printf("  %s=%s ", setting->name, setting->example);
        printf("%*s%s\n", column < DESCRIPTION_COLUMN ? DESCRIPTION_COLUMN - column : 0, "",
               setting->meaning);
    }
}

bool print_help(const char *name, gw_parse_error *error)
{
    if (!name) {
        print_overview();
        return true;
    }
    gw_syntax syntax;
    for (size_t i = 0; gw_command_get_syntax(i, &syntax); i++) {
        if (strcmp(name, syntax.name) == 0) {
            gw_syntax_print(&syntax, gw_command_parameters, stdout);
            return true;
        }
    }
    const cli_tool *tool = find_tool(name);
    if (!tool)
        return gw_set_parse_error(error, "unknown command \"%.80s\"; `gridwalk --help` lists them",
                                  name);
    gw_syntax_print(&tool->syntax, tool->parameters, stdout);
    fputs(tool->notes, stdout);
    if (tool->reads_map_files)
        print_map_settings();
    return true;
}
