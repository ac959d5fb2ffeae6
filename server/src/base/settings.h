/// The server's settings. One list yields the flags, the variables, the help and the limits' names.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/// Constant, name, value type, default and description. A null default is computed, or unset.
// clang-format off
#define OPTION_LIST(X)                                                                             \
    X(LISTEN, "listen", address, GW_DEFAULT_ADDRESS, "protocol address; port 0 picks a free one") \
    X(HTTP, "http", address, nullptr, "address of the viewer, probes and metrics (default off)")  \
    X(TOKEN_FILE, "token_file", file, nullptr, "holds the token that clients must present")           \
    X(NO_AUTH, "no_auth", switch, "0", "serve beyond loopback with no token")                      \
    X(TLS_SERVER_CERT, "tls_server_cert", file, nullptr, "PEM certificate chain; enables TLS")     \
    X(TLS_SERVER_KEY, "tls_server_key", file, nullptr, "PEM private key of that certificate")      \
    X(TLS_CLIENT_CA, "tls_client_ca", file, nullptr, "require client certificates that it signed") \
    X(NETWORK_ENCRYPTED, "network_encrypted", switch, "0", "allow a token beyond loopback without TLS") \
    X(THREADS, "threads", count, nullptr, "event loops (default one per CPU)")                        \
    X(LOOP_WORK_US, "loop_work_us", count, "1000", "work after which a request leaves its loop")   \
    X(GRACE_MS, "grace_ms", delay, "25000", "maximum drain time after SIGTERM")                      \
    X(LOG_FORMAT, "log_format", format, "text", "format of log lines")                            \
    X(LOG_LEVEL, "log_level", level, "info", "minimum level to log")

/// The same for limits, each of which has a rejection counter.
#define LIMIT_LIST(X)                                                                              \
    X(MAX_CONNECTIONS, "max_connections", count, "16384", "open at once")                          \
    X(MAX_AUTH_BYTES, "max_auth_bytes", bytes, "4K", "that may come before the token")             \
    X(AUTH_TIMEOUT_MS, "auth_timeout_ms", count, "2000", "to present the token")                   \
    X(TLS_TIMEOUT_MS, "tls_timeout_ms", count, "10000", "to complete the TLS handshake") \
    X(MAX_FRAME_BYTES, "max_frame_bytes", bytes, "80M", "in a request")                            \
    X(FRAME_TIMEOUT_MS, "frame_timeout_ms", count, "30000", "to finish a begun frame")             \
    X(MAX_DECODE_RATIO, "max_decode_ratio", count, "32", "memory to decode each byte of a frame")  \
    X(MAX_BATCH_ITEMS, "max_batch_items", count, "4000000", "queries, orders or edits at once")    \
    X(MAX_REPLY_BYTES, "max_reply_bytes", bytes, "80M", "in the reply to a query")                 \
    X(MAX_OUTPUT_BYTES, "max_output_bytes", bytes, "16M", "unread replies that pause a client")    \
    X(WRITE_TIMEOUT_MS, "write_timeout_ms", count, "30000", "for a client to read some of them")   \
    X(HALF_CLOSE_MS, "half_close_ms", count, "5000", "for one request once its client has closed") \
    X(QUERY_DEADLINE_MS, "query_deadline_ms", delay, "3000", "for a query that sets none; 0 is unlimited") \
    X(MAX_MAPS, "max_maps", count, "10000", "loaded at once")                                      \
    X(MAX_SCENES, "max_scenes", count, "100000", "alive at once")                                  \
    X(MAX_AGENTS, "max_agents", count, "2000000", "in a scene")                                    \
    X(MAX_OBSTACLES, "max_obstacles", count, "100000", "in a scene")                               \
    X(MAX_LINKS, "max_links", count, "4096", "in a scene")                                         \
    X(MAX_IN_VIEW, "max_in_view", count, "1024", "agents that one watcher sees, the nearest")      \
    X(MAX_MEMORY, "max_memory", memory, nullptr, "in all (default 80% of the container's)")           \
    X(MAX_SCENE_MEMORY, "max_scene_memory", memory, nullptr, "for a scene (default a quarter of all)")\
    X(MAX_HTTP_CONNECTIONS, "max_http_connections", count, "128", "half of them from one address") \
    X(MAX_HTTP_BODY_BYTES, "max_http_body_bytes", bytes, "64K", "in a command sent over HTTP")
// clang-format on

typedef enum setting {
    SETTING_NONE,
#define SETTING_VALUE(id, name, type, default_value, description) SETTING_##id,
    OPTION_LIST(SETTING_VALUE) LIMIT_LIST(SETTING_VALUE)
#undef SETTING_VALUE
        SETTING_COUNT,
    SETTING_FIRST_LIMIT = SETTING_MAX_CONNECTIONS,
    SETTING_LIMIT_COUNT = SETTING_COUNT - SETTING_FIRST_LIMIT,
} setting;

enum { MAX_TOKEN_BYTES = 1024 };

typedef struct settings {
    const char *text[SETTING_COUNT]; ///< As given; null if it has no value.
    uint64_t number[SETTING_COUNT];  ///< Its value, or the index of its choice.
    char token[MAX_TOKEN_BYTES + 1]; ///< Empty if there is none.
    const char *const *maps;
    size_t map_count;
} settings;

typedef enum settings_action {
    SETTINGS_SERVE,
    SETTINGS_SHOW_HELP,
    SETTINGS_SHOW_VERSION,
    SETTINGS_INVALID, ///< The cause has been printed to standard error.
} settings_action;

/// Takes each value from its flag, or else its GRIDWALK_* variable, or else its default.
[[nodiscard]] settings_action settings_parse(int argc, char **argv, settings *parsed);

void settings_print_help(FILE *out);

/// Returns a name such as "max_scenes".
const char *setting_get_name(setting id);
