/// Finds the sleeping bodies that a step or a removal can affect.
#include "agents/crowd/solver.h"

/// Up to this many sleeping bodies for each awake one, taking them all is cheaper than searching.
constexpr uint32_t MAX_UNSEARCHED_SLEEPERS = 2;
/// A search that has this many hits for each body of the crowd is in a pile, and takes them all.
constexpr int64_t MAX_HITS_PER_BODY = 16;
constexpr float SLEEPER_ROW_HEIGHT = 2;

/// Appends to `rows` the unselected sleeping bodies that touch `disc`. Returns the number of hits,
/// selected or not, which does not depend on the layout of the index.
static int64_t select_sleepers_in_disc(gw_crowd *crowd, gw_point centre, float radius)
{
    gw_solver *solver = crowd->solver;
    int64_t hit_count = 0;
    for (int i = 0; i < GW_SPATIAL_LAYER_COUNT; i++) {
        const gw_spatial_layer *layer = &crowd->sleepers.layers[i];
        float range = radius + layer->max_radius + 1.0F / GW_FRACTIONS;
        gw_spatial_window window =
            gw_spatial_get_window(&layer->grid, (gw_point){centre.x - range, centre.y - range},
                                  (gw_point){centre.x + range, centre.y + range});
        for (int32_t grid_row = window.first_row; grid_row <= window.last_row; grid_row++) {
            gw_spatial_run run = gw_spatial_get_run(&layer->grid, window, grid_row);
            solver->work += GW_WORK_SCAN_SLEEPER * (run.end - run.first + 1);
            for (uint32_t entry = run.first; entry < run.end; entry++) {
                gw_vector offset = {layer->x[entry] - centre.x, layer->y[entry] - centre.y};
                float distance = radius + layer->radii[entry];
                if (gw_dot(offset, offset) >= distance * distance)
                    continue;
                hit_count++;
                uint32_t row = crowd->rows[layer->slots[entry]];
                if (!solver->is_selected[row])
                    solver->rows[solver->count++] = row;
                solver->is_selected[row] = true;
            }
        }
    }
    return hit_count;
}

static int compare_rows(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first;
    uint32_t b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

/// Removes the layout of the index from the order of the entries from `first` on.
static void sort_rows(gw_solver *solver, uint32_t first)
{
    qsort(solver->rows + first, solver->count - first, sizeof *solver->rows, compare_rows);
}

static void clear_selection(gw_solver *solver, uint32_t first)
{
    for (uint32_t i = first; i < solver->count; i++)
        solver->is_selected[solver->rows[i]] = false;
}

static void select_rows(gw_solver *solver, uint32_t first_row, uint32_t end_row)
{
    solver->count = 0;
    for (uint32_t row = first_row; row < end_row; row++)
        solver->rows[solver->count++] = row;
    solver->movable_count = solver->count;
}

/// Appends the sleeping neighbors of the entries from `first` on. Returns false in a pile.
static bool select_ring(gw_crowd *crowd, uint32_t first)
{
    gw_solver *solver = crowd->solver;
    uint32_t end = solver->count;
    int64_t hit_count = 0;
    for (uint32_t i = first; i < end; i++) {
        const gw_crowd_body *body = &crowd->bodies[solver->rows[i]];
        hit_count += select_sleepers_in_disc(crowd, gw_round_position(body->position),
                                             gw_get_reach(body, solver->duration));
        if (hit_count > MAX_HITS_PER_BODY * crowd->count)
            return false;
    }
    sort_rows(solver, end);
    return true;
}

void gw_select_bodies(gw_crowd *crowd)
{
    gw_solver *solver = crowd->solver;
    if (crowd->count - crowd->awake_count >
        (uint64_t)crowd->awake_count * MAX_UNSEARCHED_SLEEPERS) {
        gw_spatial_index_update(&crowd->sleepers, SLEEPER_ROW_HEIGHT);
        select_rows(solver, 0, crowd->awake_count);
        bool succeeded = select_ring(crowd, 0);
        solver->movable_count = solver->count;
        succeeded = succeeded && select_ring(crowd, crowd->awake_count);
        clear_selection(solver, crowd->awake_count);
        if (succeeded)
            return;
    }
    select_rows(solver, 0, crowd->count);
}

int64_t gw_crowd_wake_waiters(gw_crowd *crowd)
{
    if (!crowd->vacated_count)
        return 0;
    gw_solver *solver = crowd->solver;
    gw_spatial_index_update(&crowd->sleepers, SLEEPER_ROW_HEIGHT);
    solver->count = 0;
    solver->work = 0;
    int64_t hits_left = MAX_HITS_PER_BODY * crowd->count;
    for (uint32_t i = 0; i < crowd->vacated_count && hits_left >= 0; i++)
        hits_left -=
            select_sleepers_in_disc(crowd, crowd->vacated[i].position, crowd->vacated[i].radius);
    crowd->vacated_count = 0;
    clear_selection(solver, 0);
    if (hits_left < 0)
        select_rows(solver, crowd->awake_count, crowd->count);
    else
        sort_rows(solver, 0);
    // Waking swaps a body with a lower row, so the higher rows stay valid.
    for (uint32_t i = 0; i < solver->count; i++)
        if (crowd->bodies[solver->rows[i]].wait != GW_WAIT_NONE) {
            gw_crowd_body *body = gw_crowd_wake(crowd, crowd->bodies[solver->rows[i]].slot);
            gw_reset_detour(body);
            body->is_stale = true;
        }
    return solver->work;
}
