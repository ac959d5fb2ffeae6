/// The text form of the protocol, which the command line and the HTTP port share: tokens become a
/// Request, and its Response becomes a JSON object. docs/cli.md lists the commands and the keys.
#pragma once

#include <gridwalk/frame.h>
#include <gridwalk/reply.h>
#include <gridwalk/syntax.h>

typedef struct gw_command gw_command;

/// Parses tokens such as `path town 1 1 9 9 shape=smooth`, and keeps no pointer to them.
/// Returns null, and sets `error`, if they are invalid or an allocation fails.
[[nodiscard]] gw_command *gw_command_parse(gw_tokens tokens, gw_parse_error *error);

/// Accepts null.
void gw_command_free(gw_command *command);

/// The command owns the request and all that it points to. The caller may set its id.
Gridwalk__V1__Request *gw_command_get_request(gw_command *command);

/// Converts the `response` to `command` into a reply. Returns null if an allocation fails.
[[nodiscard]] json_t *gw_command_create_reply(const gw_command *command,
                                              const Gridwalk__V1__Response *response);

/// Estimates the peak memory to unpack a response of `response_bytes`, convert it and dump it.
size_t gw_command_estimate_reply_bytes(const gw_command *command, size_t response_bytes);

/// Writes the syntax of a command, in the order of the help text. Returns false past the last.
[[nodiscard]] bool gw_command_get_syntax(size_t index, gw_syntax *syntax);

/// The operands and options of all commands.
extern const gw_parameter gw_command_parameters[];
