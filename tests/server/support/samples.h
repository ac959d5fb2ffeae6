/// Requests that no text command produces. Each function appends one.
#pragma once

#include "test_client.h"

/// A square of floor, with no index.
void append_open_map(request_buffer *self, const char *name, int side);

/// The text grid "1,0,1" over "1,1,2", with one setting whose value is 32.
void append_map_file(request_buffer *self, const char *name, const char *key);

/// `count` barrier checks, all clear on ROOM_MAP.
void append_barrier_checks(request_buffer *self, const char *name, size_t count);

/// A tick of no duration that places agents `first` up to `first + count` at one position.
void append_agent_placement(request_buffer *self, const char *name, uint32_t first, size_t count);

/// A square in which one corridor winds from corner to corner, with no index. `side` is odd.
void append_maze(request_buffer *self, const char *name, int side);

/// `count` paths from end to end of such a maze, each a separate search, truncated to one point.
void append_slow_paths(request_buffer *self, const char *name, int side, size_t count);

typedef enum endless_kind { ENDLESS_QUERY, ENDLESS_TICK } endless_kind;

/// A request that endless_server runs until it is cancelled.
void append_endless_request(request_buffer *self, endless_kind kind, const char *name,
                            uint32_t deadline_ms);
