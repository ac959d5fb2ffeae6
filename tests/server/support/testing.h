/// cmocka, the headers that must precede it, and further assertions.
#pragma once

#include "base/clock.h"
#include "base/macros.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/// Any wait that lasts this long fails the test.
constexpr int TEST_TIMEOUT_SECONDS = 60;

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *haystack = (text);                                                             \
        if (!strstr(haystack, part))                                                               \
            fail_msg("%s is not in: %s", part, haystack);                                          \
    } while (0)

/// Evaluates `condition` until it is true, and fails the test after TEST_TIMEOUT_SECONDS.
#define WAIT_UNTIL(condition)                                                                      \
    do {                                                                                           \
        uint64_t deadline_ns = clock_now_ns() + (uint64_t)TEST_TIMEOUT_SECONDS * NS_PER_SECOND;    \
        while (!(condition))                                                                       \
            if (clock_now_ns() > deadline_ns)                                                      \
                fail_msg("timed out waiting until %s", #condition);                                \
    } while (0)
