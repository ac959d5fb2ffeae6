/// Assertions of the library's own invariants. Invalid input returns a status instead.
#pragma once

#include <assert.h>

/// Aborts if `condition` is false. With NDEBUG it is compiled but not evaluated.
#ifdef NDEBUG
#define GW_ASSERT(condition) ((void)sizeof !(condition))
#else
#define GW_ASSERT(condition) assert(condition)
#endif
