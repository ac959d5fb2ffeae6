/// The value types and limits that the rest of the API uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Installed headers also compile as C17 and C++17, so only these macros use attribute syntax.
// GW_NODISCARD marks a result that reports failure, and follows GW_API.
#if defined(__cplusplus)
#define GW_API extern "C" [[gnu::visibility("default")]]
#define GW_NODISCARD [[nodiscard]]
#elif __STDC_VERSION__ >= 202311L
#define GW_API [[gnu::visibility("default")]]
#define GW_NODISCARD [[nodiscard]]
#else
#define GW_API
#define GW_NODISCARD
#endif

#define GW_MAX_SIDE 8192         ///< Cells along a map's side.
#define GW_MAX_MOVER_SIZE 16     ///< Cells along a mover's side.
#define GW_MIN_TERRAIN_COST 0.1F ///< As a multiple of the cost of GW_FLOOR.
#define GW_MAX_LINK_COST 1000000 ///< In cells.
#define GW_MAX_TERRAIN_COST 1000 ///< As a multiple of the cost of GW_FLOOR.

/// A cell's byte. Bytes from GW_FIRST_COSTLY up are floors with a cost from the map's table.
enum { GW_WALL = 0, GW_FLOOR = 1, GW_LOW = 2, GW_FIRST_COSTLY = 3, GW_TERRAIN_COUNT = 256 };

/// A position or a vector, in world units.
typedef struct gw_point {
    float x, y;
} gw_point;

typedef struct gw_segment {
    gw_point from, to;
} gw_segment;

/// A column and a row of the grid.
typedef struct gw_cell {
    int32_t x, y;
} gw_cell;

/// A block of cells, by its lowest column and row.
typedef struct gw_rect {
    int32_t x, y, width, height;
} gw_rect;

/// What stops a step or a segment that passes exactly through a corner.
typedef enum gw_diagonals {
    GW_DIAGONALS_STRICT,   ///< Either cell beside the corner.
    GW_DIAGONALS_NONE,     ///< As strict, and paths take no diagonal steps.
    GW_DIAGONALS_ONE_SIDE, ///< Both cells beside the corner.
    GW_DIAGONALS_ALWAYS,   ///< Nothing.
} gw_diagonals;

/// An agent profile. All zeros is a walker of one cell that cuts no corners.
typedef struct gw_mover {
    uint32_t size; ///< The side of its square footprint, in cells. Default 1.
    bool flies;    ///< Crosses low terrain, as sight and arrows do.
    gw_diagonals diagonals;
} gw_mover;

/// Where an object's memory comes from. All zeros is the C library.
typedef struct gw_allocator {
    /// As `realloc`, but zero `bytes` frees `block`. A null result fails the call in progress
    /// with GW_OUT_OF_MEMORY, and leaves nothing half applied.
    void *(*resize)(void *context, void *block, size_t bytes);
    void *context;
} gw_allocator;

typedef struct gw_map gw_map;
typedef struct gw_scene gw_scene;
typedef struct gw_search gw_search;
