/// Unpacks the paths through a piece ahead of time. Along a winding corridor, a query then copies
/// waypoints instead of splitting a shortcut at every turn.
#include "index/separator/build.h"
#include "index/separator/unpack.h"

bool gw_should_store_paths(uint32_t cell_count, uint32_t boundary_size)
{
    constexpr uint32_t MAX_CELL_COUNT = 1024;
    constexpr uint32_t MIN_CELLS_PER_PATH = 16;
    return cell_count <= MAX_CELL_COUNT && boundary_size >= 2 &&
           boundary_size * (boundary_size - 1) * MIN_CELLS_PER_PATH <= cell_count;
}

/// Appends the waypoints of `unpacker`, except the first, to the tree's.
static gw_status store_waypoints(gw_tree_builder *builder, const gw_unpacker *unpacker,
                                 gw_stored_path *path)
{
    gw_separator_tree *tree = builder->tree;
    path->first_waypoint = builder->stored_waypoint_count;
    path->waypoint_count = unpacker->waypoint_count - 1;
    size_t bytes = path->waypoint_count * sizeof *tree->stored_waypoints;
    if (bytes > builder->budget->bytes)
        return GW_LIMIT;
    builder->budget->bytes -= bytes;
    builder->stored_waypoint_count += path->waypoint_count;
    if (!gw_buffer_reserve(&builder->stored_waypoints, builder->allocator,
                           builder->stored_waypoint_count * sizeof *tree->stored_waypoints))
        return GW_OUT_OF_MEMORY;
    tree->stored_waypoints = builder->stored_waypoints.data;
    for (uint32_t i = 0; i < path->waypoint_count; i++)
        tree->stored_waypoints[path->first_waypoint + i] = gw_pack_cell(unpacker->waypoints[i + 1]);
    return GW_OK;
}

static gw_status store_path(gw_tree_builder *builder, gw_cell start, gw_shortcut shortcut,
                            gw_stored_path *path)
{
    gw_unpacker unpacker;
    gw_unpacker_init(&unpacker, builder->search, builder->tree);
    if (!gw_unpacker_start_path(&unpacker, 0, start) || !gw_unpacker_push(&unpacker, shortcut))
        return GW_OUT_OF_MEMORY;
    gw_status status = gw_unpacker_run(&unpacker);
    path->distance = shortcut.distance;
    return status == GW_OK ? store_waypoints(builder, &unpacker, path) : status;
}

gw_status gw_store_paths(gw_tree_builder *builder, uint32_t node_index,
                         const gw_tree_distance *boundary_table)
{
    const gw_tree_node *node = &builder->tree->nodes[node_index];
    const gw_packed_cell *cells =
        (gw_packed_cell *)builder->boundary_cells.data + node->first_boundary;
    gw_stored_path *paths = &builder->tree->stored_paths[node->first_stored_path];
    gw_status status = GW_OK;
    for (uint16_t from = 0; from < node->boundary_size; from++) {
        for (uint16_t to = 0; to < node->boundary_size && status == GW_OK; to++) {
            size_t index = (size_t)from * node->boundary_size + to;
            gw_shortcut shortcut = {node_index, from, to, cells[to], boundary_table[index]};
            if (from != to)
                status = store_path(builder, gw_unpack_cell(cells[from]), shortcut, &paths[index]);
        }
    }
    return status;
}
