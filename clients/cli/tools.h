/// Tools are the commands that are more than one request: they use files, draw, or generate load.
#pragma once

#include "session.h"

typedef struct cli_tool {
    gw_syntax syntax;
    /// Prints its own reply and returns true, or sets `error`, whose status starts as BAD_REQUEST.
    /// `arguments` follow the tool's name, and no command is in flight.
    bool (*run)(cli_session *session, gw_tokens arguments, cli_error *error);
    const gw_parameter *parameters; ///< The options that `syntax` names, if any.
    const char *notes;              ///< The end of its help.
    bool reads_map_files;           ///< Its help lists the settings of map files.
} cli_tool;

extern const cli_tool draw_tool, inspect_tool, upload_tool, save_tool, restore_tool, load_tool;

/// Returns the tools in the order of the help text, and null past the last.
const cli_tool *get_tool(size_t index);

/// Returns null if no tool has `name`.
const cli_tool *find_tool(const char *name);

/// Sets the error for missing operands, and returns false.
bool reject_operands(const cli_tool *tool, cli_error *error);
