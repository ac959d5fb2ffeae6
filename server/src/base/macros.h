#pragma once

#include <stddef.h>
#include <sys/param.h> // MIN and MAX

/// Returns the struct of `type` whose `member` is at `pointer`.
#define CONTAINER_OF(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer) - (ptrdiff_t)offsetof(type, member)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
