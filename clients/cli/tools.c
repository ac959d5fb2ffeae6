#include "tools.h"

#include <string.h>

const cli_tool *get_tool(size_t index)
{
    static const cli_tool *const tools[] = {
        &draw_tool, &inspect_tool, &upload_tool, &save_tool, &restore_tool, &load_tool, nullptr,
    };
    return tools[index];
}

const cli_tool *find_tool(const char *name)
{
    size_t index = 0;
    while (get_tool(index) && strcmp(name, get_tool(index)->syntax.name) != 0)
        index++;
    return get_tool(index);
}

bool reject_operands(const cli_tool *tool, cli_error *error)
{
    return SET_ERROR(error, "BAD_REQUEST", "too few operands: the syntax is `%s %s`",
                     tool->syntax.name, tool->syntax.operands);
}
