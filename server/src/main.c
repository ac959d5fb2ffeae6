#include "base/host.h"
#include "base/log.h"
#include "base/log_writer.h"
#include "net/server.h"
#include "process/supervisor.h"

#include <signal.h>
#include <stdlib.h>

constexpr int EXIT_USAGE = 2;
/// How long the process waits at exit for a reader of its log.
constexpr unsigned LOG_FLUSH_TIMEOUT_MS = 1000;

/// Out of descriptors, the server could neither send a client an error nor read a map.
static bool fit_connections_to_descriptors(settings *config)
{
    uint64_t *number = config->number;
    uint64_t reserved = 32 + SERVER_MAX_REJECTED_CONNECTIONS + 8 * number[SETTING_THREADS];
    if (config->text[SETTING_HTTP])
        reserved +=
            (config->text[SETTING_TLS_SERVER_CERT] ? 4 : 2) * number[SETTING_MAX_HTTP_CONNECTIONS];
    uint64_t descriptors = host_raise_descriptor_limit();
    if (descriptors <= reserved) {
        LOG(LOG_ERROR, "cannot_start", LOG_TEXT("cause", "the limit on open files is too low"),
            LOG_NUMBER("limit", descriptors), LOG_NUMBER("needed", reserved + 1));
        return false;
    }
    if (number[SETTING_MAX_CONNECTIONS] > descriptors - reserved) {
        number[SETTING_MAX_CONNECTIONS] = descriptors - reserved;
        LOG(LOG_WARNING, "limit_lowered", LOG_NUMBER("max_connections", descriptors - reserved),
            LOG_NUMBER("open_files", descriptors));
    }
    return true;
}

int main(int argc, char **argv)
{
    if (!host_open_standard_descriptors())
        return EXIT_FAILURE;
    settings config;
    switch (settings_parse(argc, argv, &config)) {
    case SETTINGS_SHOW_HELP:
        settings_print_help(stdout);
        return EXIT_SUCCESS;
    case SETTINGS_SHOW_VERSION:
        puts("gridwalk-server " GRIDWALK_VERSION);
        return EXIT_SUCCESS;
    case SETTINGS_INVALID:
        return EXIT_USAGE;
    case SETTINGS_SERVE:
        break;
    }
    log_configure((log_level)config.number[SETTING_LOG_LEVEL], config.number[SETTING_LOG_FORMAT]);
    signal(SIGPIPE, SIG_IGN);
    if (!log_writer_start()) {
        LOG(LOG_ERROR, "cannot_start", LOG_TEXT("cause", "cannot create the log thread"));
        return EXIT_FAILURE;
    }
    int status = fit_connections_to_descriptors(&config) ? supervisor_run(&config) : EXIT_FAILURE;
    log_writer_flush(LOG_FLUSH_TIMEOUT_MS);
    return status;
}
