#include "process.h"

#include "testing.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 64 };

static void execute_server(const process *self, char *argument_line, int log)
{
    char *arguments[MAX_ARGUMENTS] = {self->program ? self->program : SERVER_PROGRAM},
         **next = arguments + 1, *remainder = nullptr;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(log, STDERR_FILENO);
    unsetenv("GRIDWALK_TOKEN");
    setenv("GRIDWALK_LISTEN", "127.0.0.1:0", true);
    setenv("GRIDWALK_THREADS", "2", true);
    setenv("GRIDWALK_GRACE_MS", "0", true);
    for (char *argument = strtok_r(argument_line, " ", &remainder); argument;
         argument = strtok_r(nullptr, " ", &remainder)) {
        if (strncmp(argument, "GRIDWALK_", strlen("GRIDWALK_")) == 0)
            putenv(argument);
        else
            *next++ = argument;
    }
    for (int descriptor = 0; self->closes_standard_descriptors && descriptor <= STDERR_FILENO;
         descriptor++)
        close(descriptor);
    execv(arguments[0], arguments);
    _exit(EXIT_FAILURE);
}

void process_launch(process *self, const char *argument_line)
{
    char copy[1024];
    snprintf(copy, sizeof copy, "%s", argument_line);
    int pipe_ends[2];
    assert_int_equal(pipe2(pipe_ends, O_CLOEXEC), 0);
    *self = (process){self->program, self->closes_standard_descriptors, .id = fork()};
    if (self->id == 0)
        execute_server(self, copy, pipe_ends[1]);
    assert_true(self->id > 0);
    close(pipe_ends[1]);
    self->log = fdopen(pipe_ends[0], "r");
    assert_non_null(self->log);
    setvbuf(self->log, nullptr, _IONBF, 0);
}

/// Returns false at the end of the log.
static bool read_log_line(process *self)
{
    // The stream is unbuffered, so that `poll` sees all unread lines.
    if (poll(&(struct pollfd){fileno(self->log), POLLIN, 0}, 1, TEST_TIMEOUT_SECONDS * 1000) == 0)
        fail_msg("the server neither logged nor exited after: %s", self->line);
    return fgets(self->line, sizeof self->line, self->log) != nullptr;
}

static int parse_port(const char *line, const char *key)
{
    const char *found = strstr(line, key);
    const char *host = found ? strpbrk(found, "0123456789") : nullptr;
    return host ? (int)strtol(strchr(host, ':') + 1, nullptr, 10) : 0;
}

bool process_wait_for_log(process *self, const char *text)
{
    while (read_log_line(self)) {
        if (!self->http_port)
            self->http_port = parse_port(self->line, "://");
        if (strstr(self->line, text))
            return true;
    }
    return false;
}

void process_start(process *self, const char *argument_line)
{
    process_launch(self, argument_line);
    if (!process_wait_for_log(self, "listening"))
        fail_msg("the server did not start: %s", self->line);
    self->port = parse_port(self->line, "address");
}

int process_wait(process *self)
{
    // Prints the remaining lines that are not log events, such as a sanitizer's report.
    while (read_log_line(self))
        if (!strstr(self->line, "Z ") && !strstr(self->line, "\"time\""))
            fputs(self->line, stderr);
    fclose(self->log);
    int status = 0;
    waitpid(self->id, &status, 0);
    self->id = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void process_stop(process *self)
{
    if (!self->id)
        return;
    kill(self->id, SIGTERM);
    assert_int_equal(process_wait(self), 0);
}
