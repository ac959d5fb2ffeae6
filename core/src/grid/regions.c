#include "grid/regions.h"

enum { MAX_RUNS = GW_TILE_CELLS / 2 };

// Union-find, in which a set's root is its lowest member.

static uint32_t find_root(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static void union_sets(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = find_root(parents, a);
    b = find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

/// Replaces each parent by the number of its set, and returns how many sets there are.
static uint32_t number_sets(uint32_t *parents, uint32_t count)
{
    uint32_t set_count = 0;
    for (uint32_t i = 0; i < count; i++)
        parents[i] = parents[i] == i ? set_count++ : parents[parents[i]];
    return set_count;
}

// Within a tile

static uint32_t get_run_starts(uint32_t cells)
{
    return cells & ~(cells << 1);
}

static uint32_t get_lowest_run(uint32_t cells)
{
    return cells & ~(cells + (cells & -cells));
}

typedef struct tile_runs {
    uint32_t cells[MAX_RUNS], components[MAX_RUNS];
    uint16_t first[GW_TILE];
    uint32_t count;
} tile_runs;

static void join_runs(tile_runs *runs, const uint32_t rows[GW_TILE], gw_connectivity connectivity)
{
    runs->count = 0;
    for (int y = 0; y < GW_TILE; y++) {
        runs->first[y] = (uint16_t)runs->count;
        for (uint32_t remaining = rows[y]; remaining; runs->count++) {
            uint32_t run = get_lowest_run(remaining);
            uint32_t adjacent = connectivity == GW_CONNECTIVITY_8 ? run | run << 1 | run >> 1 : run;
            remaining ^= run;
            runs->cells[runs->count] = run;
            runs->components[runs->count] = runs->count;
            for (uint32_t above = y ? runs->first[y - 1] : 0; above < runs->first[y]; above++)
                if (runs->cells[above] & adjacent)
                    union_sets(runs->components, above, runs->count);
        }
    }
}

static bool label_tile(gw_region_tile *tile, const gw_allocator *allocator,
                       const uint32_t rows[GW_TILE], gw_connectivity connectivity)
{
    tile_runs runs;
    join_runs(&runs, rows, connectivity);
    *tile = (gw_region_tile){.component_count = (uint16_t)number_sets(runs.components, runs.count)};
    if (tile->component_count <= 1)
        return true;
    gw_tile_components *components =
        gw_allocate(allocator, sizeof *components + runs.count * sizeof(uint16_t));
    if (!components)
        return false;
    for (int y = 0; y < GW_TILE; y++) {
        components->run_starts[y] = get_run_starts(rows[y]);
        components->first_run[y] = runs.first[y];
    }
    for (uint32_t run = 0; run < runs.count; run++)
        components->component_of_run[run] = (uint16_t)runs.components[run];
    tile->components = components;
    tile->owned = true;
    return true;
}

// Across tiles

/// Joins the 32 cells from `x` in row `y` to those of the row before, `offset` columns along.
static void join_border(gw_regions *regions, const gw_bitgrid *grid, int plane_index,
                        gw_cell origin, int offset)
{
    const gw_plane *plane = &grid->planes[plane_index];
    uint64_t both = gw_plane_get_window(plane, origin.x, origin.y) &
                    gw_plane_get_window(plane, origin.x + offset, origin.y - 1);
    for (uint32_t starts = get_run_starts((uint32_t)both); starts; starts &= starts - 1) {
        int32_t x = origin.x + __builtin_ctz(starts);
        gw_cell cell = plane_index == GW_BY_ROWS ? (gw_cell){x, origin.y} : (gw_cell){origin.y, x};
        gw_cell previous = plane_index == GW_BY_ROWS ? (gw_cell){x + offset, origin.y - 1}
                                                     : (gw_cell){origin.y - 1, x + offset};
        union_sets(regions->region_of_component, gw_get_component(regions, cell),
                   gw_get_component(regions, previous));
    }
}

static bool join_tiles(gw_regions *regions, const gw_allocator *allocator, const gw_bitgrid *grid)
{
    uint32_t components = 0;
    for (int32_t tile = 0; tile < grid->tiles_x * grid->tiles_y; tile++) {
        regions->tiles[tile].first_component = components;
        components += regions->tiles[tile].component_count;
    }
    regions->region_of_component = gw_allocate(allocator, components * sizeof(uint32_t));
    if (!regions->region_of_component)
        return false;
    for (uint32_t component = 0; component < components; component++)
        regions->region_of_component[component] = component;

    int max_offset = regions->connectivity == GW_CONNECTIVITY_8;
    for (int plane_index = 0; plane_index < 2; plane_index++)
        for (int32_t x = 0; x < grid->planes[plane_index].strip_count * GW_TILE; x += GW_TILE)
            for (int32_t y = GW_TILE; y < grid->planes[plane_index].row_count; y += GW_TILE)
                for (int offset = -max_offset; offset <= max_offset; offset++)
                    join_border(regions, grid, plane_index, (gw_cell){x, y}, offset);
    regions->count = number_sets(regions->region_of_component, components);
    return true;
}

static bool needs_labels(const gw_region_source *source, int32_t tile)
{
    return !source || source->tile_flags[tile] & source->flag;
}

gw_regions *gw_regions_create(const gw_allocator *allocator, const gw_bitgrid *grid,
                              gw_connectivity connectivity, const gw_region_source *source)
{
    int32_t tiles = grid->tiles_x * grid->tiles_y;
    gw_regions *regions =
        gw_allocate_zeroed(allocator, sizeof *regions + (size_t)tiles * sizeof(gw_region_tile));
    if (!regions)
        return nullptr;
    *regions = (gw_regions){
        .connectivity = connectivity, .tiles_x = grid->tiles_x, .tiles_y = grid->tiles_y};

    bool succeeded = true;
    for (int32_t tile = 0; tile < tiles && succeeded; tile++) {
        if (needs_labels(source, tile)) {
            uint32_t rows[GW_TILE];
            gw_bitgrid_read_tile(grid, gw_get_tile_origin(tile, grid->tiles_x), rows);
            succeeded = label_tile(&regions->tiles[tile], allocator, rows, connectivity);
        } else {
            regions->tiles[tile] = source->regions->tiles[tile];
            regions->tiles[tile].owned = false;
        }
    }
    if (succeeded && join_tiles(regions, allocator, grid))
        return regions;
    gw_regions_destroy(regions, allocator);
    return nullptr;
}

int64_t gw_get_regions_work(const gw_bitgrid *grid, const gw_region_source *source)
{
    int64_t work = gw_get_regions_min_work(grid);
    for (int32_t tile = 0; tile < grid->tiles_x * grid->tiles_y; tile++)
        work += needs_labels(source, tile) ? GW_WORK_LABEL_TILE : 0;
    return work;
}

void gw_regions_take_shared_tiles(gw_regions *destination, gw_regions *source)
{
    for (int32_t tile = 0; tile < destination->tiles_x * destination->tiles_y; tile++) {
        if (source->tiles[tile].owned &&
            source->tiles[tile].components == destination->tiles[tile].components) {
            source->tiles[tile].owned = false;
            destination->tiles[tile].owned = true;
        }
    }
}

void gw_regions_destroy(gw_regions *regions, const gw_allocator *allocator)
{
    if (!regions)
        return;
    for (int32_t tile = 0; tile < regions->tiles_x * regions->tiles_y; tile++)
        if (regions->tiles[tile].owned)
            gw_free(allocator, regions->tiles[tile].components);
    gw_free(allocator, regions->region_of_component);
    gw_free(allocator, regions);
}

bool gw_region_intersects_tile(const gw_regions *regions, gw_region_set set, int32_t tile)
{
    const gw_region_tile *labels = &regions->tiles[tile];
    for (uint32_t component = 0; component < labels->component_count; component++)
        if (gw_region_set_contains(
                set, regions->region_of_component[labels->first_component + component]))
            return true;
    return false;
}

void gw_region_filter_tile(const gw_regions *regions, gw_region_set set, int32_t tile,
                           uint32_t rows[GW_TILE])
{
    const gw_region_tile *labels = &regions->tiles[tile];
    const uint32_t *region_of_component = regions->region_of_component + labels->first_component;
    uint32_t run = 0;
    for (int y = 0; y < GW_TILE; y++) {
        for (uint32_t remaining = rows[y]; remaining; remaining ^= get_lowest_run(remaining), run++)
            if (!gw_region_set_contains(
                    set, region_of_component[labels->components
                                                 ? labels->components->component_of_run[run]
                                                 : 0]))
                rows[y] ^= get_lowest_run(remaining);
    }
}
