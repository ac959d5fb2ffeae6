/// A real gridwalk-server, on a free loopback port.
#pragma once

#include <stdio.h>
#include <sys/types.h>

typedef struct process {
    char *program; ///< Default: gridwalk-server.
    bool closes_standard_descriptors;

    pid_t id; ///< Zero once it has exited.
    FILE *log;
    char line[2048]; ///< The last line that was read from the log.
    int port, http_port;
} process;

/// `argument_line` is split at spaces, and GRIDWALK_NAME=value in it sets a variable. The defaults
/// are two event loops, no grace time and a free port.
void process_launch(process *self, const char *argument_line);

/// Launches it, and waits until it listens.
void process_start(process *self, const char *argument_line);

/// Reads the log up to a line that contains `text`. Returns false if the log ends first.
bool process_wait_for_log(process *self, const char *text);

/// Waits for it to end, and returns its exit status.
int process_wait(process *self);

/// Stops it if it runs, and fails the test unless it exits with 0, which it does not after a
/// sanitizer finding.
void process_stop(process *self);
