#include "terrain/map.h"
#include "grid/cost.h"
#include "terrain/map_indexes.h"

/// A float has 24 bits, and positions need GW_FRACTION_BITS of them, and one to round with.
static bool is_representable(double origin, int32_t cells, double cell_size)
{
    const double max_cells_from_zero = 32000;
    double farthest = fmax(fabs(origin), fabs(origin + cells * cell_size));
    return farthest <= max_cells_from_zero * cell_size;
}

static gw_status check_info(const gw_map_info *info)
{
    const gw_map_settings *settings = &info->settings;
    if (info->width < 1 || info->width > GW_MAX_SIDE || info->height < 1 ||
        info->height > GW_MAX_SIDE)
        return GW_BAD_MAP_SIZE;
    if (!isfinite(settings->cell_size) || !isfinite(settings->origin_x) ||
        !isfinite(settings->origin_y))
        return GW_NOT_FINITE;
    if (settings->cell_size < 1e-20 || settings->cell_size > 1e20 ||
        !is_representable(settings->origin_x, info->width, settings->cell_size) ||
        !is_representable(settings->origin_y, info->height, settings->cell_size))
        return GW_BAD_SCALE;
    for (int byte = 0; byte < GW_TERRAIN_COUNT; byte++) {
        float cost = settings->costs[byte];
        if (cost != 0 && !(byte >= GW_FIRST_COSTLY && cost >= GW_MIN_TERRAIN_COST &&
                           cost <= GW_MAX_TERRAIN_COST))
            return GW_BAD_TERRAIN_COST;
    }
    return gw_check_non_negative(settings->max_range);
}

static gw_grid_transform make_transform(const gw_map_info *info)
{
    int exponent;
    double cell_size = info->settings.cell_size;
    return (gw_grid_transform){.cell_size = cell_size,
                               .origin_x = info->settings.origin_x,
                               .origin_y = info->settings.origin_y,
                               .cells_per_unit =
                                   frexp(cell_size, &exponent) == 0.5 ? 1 / cell_size : 0,
                               .width = info->width,
                               .height = info->height};
}

/// Returns `cost * GW_COST_SCALE`, as an integer if it is one up to the rounding of a float.
static double scale_cost(float cost)
{
    double scaled = (double)cost * GW_COST_SCALE;
    return (float)(round(scaled) / GW_COST_SCALE) == cost ? round(scaled) : scaled;
}

/// Gives each distinct cost in the table one class. Class 0 has the cost of floor.
static void assign_cost_classes(gw_map *map)
{
    const float *costs = map->info.settings.costs;
    map->step_costs[0][0] = GW_STRAIGHT_COST;
    map->step_costs[0][1] = GW_DIAGONAL_COST;
    map->min_cost_scale = GW_COST_SCALE;
    for (int byte = GW_FIRST_COSTLY; byte < GW_TERRAIN_COUNT; byte++) {
        if (costs[byte] == 0 || costs[byte] == 1)
            continue;
        uint8_t cost_class = 1;
        for (int other = GW_FIRST_COSTLY; other < GW_TERRAIN_COUNT; other++)
            if (costs[other] != 0 && costs[other] < costs[byte])
                cost_class++;
        double scale = scale_cost(costs[byte]);
        map->has_costs = true;
        map->min_cost_scale = gw_min_cost(map->min_cost_scale, (gw_cost)scale);
        map->cost_class_of_byte[byte] = cost_class;
        map->step_costs[cost_class][0] = (gw_cost)(scale * GW_STRAIGHT_LENGTH);
        map->step_costs[cost_class][1] = (gw_cost)(scale * GW_DIAGONAL_LENGTH);
        if (costs[byte] < 1 && cost_class > map->last_cheap_class)
            map->last_cheap_class = cost_class;
    }
}

static bool is_valid_terrain(const gw_map *map, const gw_terrain_tile *terrain)
{
    for (int offset = 0; terrain->is_weighted && offset < GW_TILE_CELLS; offset++)
        if (!gw_map_has_terrain_type(map, terrain->bytes[offset]))
            return false;
    return true;
}

static void copy_tile(gw_map *map, int32_t tile, const uint8_t *cells)
{
    gw_terrain_tile *terrain = memset(&map->terrain[tile], 0, sizeof *terrain);
    gw_cell origin = gw_get_tile_origin(tile, map->tiles_x);
    size_t width = (size_t)gw_min(GW_TILE, map->info.width - origin.x);
    for (int32_t y = 0; y < gw_min(GW_TILE, map->info.height - origin.y); y++) {
        memcpy(&terrain->bytes[(size_t)y * GW_TILE],
               &cells[(origin.y + y) * map->info.width + origin.x], width);
        gw_terrain_tile_derive_row(terrain, y);
        map->has_low |= terrain->walkable[y] != terrain->flyable[y];
        map->info.walkable += (uint64_t)__builtin_popcount(terrain->walkable[y]);
    }
}

static gw_status copy_cells(gw_map *map, const uint8_t *cells)
{
    int32_t tile_count = map->tiles_x * map->tiles_y;
    map->terrain = gw_allocate(&map->allocator, (size_t)tile_count * sizeof *map->terrain);
    if (!map->terrain)
        return GW_OUT_OF_MEMORY;
    for (int32_t tile = 0; tile < tile_count; tile++) {
        copy_tile(map, tile, cells);
        if (!is_valid_terrain(map, &map->terrain[tile]))
            return GW_BAD_TERRAIN;
    }
    return GW_OK;
}

static uint64_t hash_map(const gw_map *map)
{
    const gw_map_settings *settings = &map->info.settings;
    const double numbers[] = {map->info.width,    map->info.height,   settings->cell_size,
                              settings->origin_x, settings->origin_y, settings->max_range};
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        hash = gw_hash_mix(hash, gw_double_bits(numbers[i] + 0.0)); // Adding turns -0 into 0.
    for (int byte = 0; byte < GW_TERRAIN_COUNT; byte++)
        hash = gw_hash_mix(hash, gw_double_bits(settings->costs[byte] + 0.0));
    for (int32_t tile = 0; tile < map->tiles_x * map->tiles_y; tile++) {
        for (size_t offset = 0; offset < GW_TILE_CELLS; offset += sizeof(uint64_t)) {
            uint64_t bytes;
            memcpy(&bytes, &map->terrain[tile].bytes[offset], sizeof bytes);
            hash = gw_hash_mix(hash, bytes);
        }
    }
    return hash;
}

gw_status gw_map_build(const gw_map_def *def, size_t bytes, gw_map **map)
{
    *map = nullptr;
    gw_map_info info = {.width = def->width, .height = def->height, .settings = def->settings};
    if (info.settings.cell_size == 0)
        info.settings.cell_size = 1;
    gw_status status = check_info(&info);
    if (status != GW_OK)
        return status;

    gw_allocator allocator = gw_resolve_allocator(def->allocator);
    gw_map *new_map = gw_allocate_zeroed(&allocator, bytes);
    if (!new_map)
        return GW_OUT_OF_MEMORY;
    *new_map = (gw_map){.info = info,
                        .transform = make_transform(&info),
                        .allocator = allocator,
                        .ref_count = 1,
                        .tiles_x = gw_count_tiles(info.width),
                        .tiles_y = gw_count_tiles(info.height)};
    assign_cost_classes(new_map);
    status = copy_cells(new_map, def->cells);
    if (status == GW_OK)
        status = gw_map_build_indexes(new_map);
    if (status != GW_OK) {
        gw_map_release(new_map);
        return status;
    }
    for (int i = 0; i < GW_LAYER_COUNT; i++)
        if (new_map->layers[i])
            atomic_load(&new_map->layers[i])->is_permanent = true;
    new_map->info.hash = hash_map(new_map);
    *map = new_map;
    return GW_OK;
}

gw_map *gw_map_retain(gw_map *map)
{
    atomic_fetch_add_explicit(&map->ref_count, 1, memory_order_relaxed);
    return map;
}

void gw_map_release(gw_map *map)
{
    if (!map || atomic_fetch_sub_explicit(&map->ref_count, 1, memory_order_acq_rel) > 1)
        return;
    gw_allocator allocator = map->allocator;
    for (int i = 0; i < GW_LAYER_COUNT; i++)
        gw_layer_destroy(map->layers[i]);
    gw_free(&allocator, map->landmarks);
    gw_free(&allocator, map->terrain);
    gw_free(&allocator, map);
}

const gw_map_info *gw_map_describe(const gw_map *map)
{
    return &map->info;
}
