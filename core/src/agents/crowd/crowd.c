/// The storage of a crowd.
#include "agents/crowd/crowd.h"

#include "agents/crowd/solver.h"

constexpr uint32_t MIN_CAPACITY = 16;

static void lay_out_broad_phase(gw_broad_phase *broad_phase, gw_layout *layout, uint32_t capacity)
{
    size_t padded = (size_t)capacity + GW_SPATIAL_PADDING;
    gw_spatial_grid_lay_out(&broad_phase->grid, layout, capacity);
    GW_LAY_OUT(layout, broad_phase->x, padded);
    GW_LAY_OUT(layout, broad_phase->y, padded);
    GW_LAY_OUT(layout, broad_phase->velocity_x, padded);
    GW_LAY_OUT(layout, broad_phase->velocity_y, padded);
    GW_LAY_OUT(layout, broad_phase->radii, padded);
    GW_LAY_OUT(layout, broad_phase->extents, padded);
    GW_LAY_OUT(layout, broad_phase->reaches, padded);
    GW_LAY_OUT(layout, broad_phase->groups, padded);
    GW_LAY_OUT(layout, broad_phase->collides, padded);
}

static size_t get_max_contact_count(size_t body_count)
{
    size_t pair_count = body_count * body_count / 2;
    size_t limit = body_count * GW_CONTACTS_PER_PARTICLE + GW_SPARE_CONTACTS + GW_PAIR_GROUP_SIZE;
    return pair_count < limit ? pair_count : limit;
}

/// Assigns the arrays within `crowd->block`, and returns their total size in bytes.
static size_t lay_out_crowd(gw_crowd *crowd)
{
    gw_layout layout = {.block = crowd->block};
    uint32_t capacity = crowd->capacity;
    gw_solver solver = {};
    GW_LAY_OUT(&layout, crowd->solver, 1);
    GW_LAY_OUT(&layout, crowd->bodies, capacity);
    GW_LAY_OUT(&layout, crowd->rows, crowd->slot_capacity);
    GW_LAY_OUT(&layout, crowd->vacated, capacity);
    GW_LAY_OUT(&layout, crowd->outcomes, capacity);
    GW_LAY_OUT(&layout, solver.rows, capacity);
    GW_LAY_OUT(&layout, solver.is_selected, capacity);
    GW_LAY_OUT(&layout, solver.points, capacity);
    GW_LAY_OUT(&layout, solver.reaches, capacity);
    GW_LAY_OUT(&layout, solver.indexes, capacity);
    GW_LAY_OUT(&layout, solver.particles, (size_t)capacity + GW_SPATIAL_PADDING);
    lay_out_broad_phase(&solver.broad_phase, &layout, capacity);
    GW_LAY_OUT(&layout, solver.contacts, get_max_contact_count(capacity));
    GW_LAY_OUT(&layout, solver.active_contacts, get_max_contact_count(capacity) + 1);
    if (crowd->solver)
        *crowd->solver = solver;
    return layout.bytes;
}

static uint32_t grow_capacity(uint32_t capacity, uint32_t required)
{
    if (required <= capacity)
        return capacity;
    uint32_t grown = capacity + capacity / 2 + MIN_CAPACITY;
    return grown > required ? grown : required;
}

bool gw_crowd_reserve(gw_crowd *crowd, const gw_allocator *allocator, uint32_t body_count,
                      uint32_t slot_count)
{
    if (body_count <= crowd->capacity && slot_count <= crowd->slot_capacity)
        return true;
    uint32_t slot_capacity = grow_capacity(crowd->slot_capacity, slot_count);
    if (!gw_spatial_index_reserve(&crowd->sleepers, allocator, slot_capacity))
        return false;
    gw_crowd grown = *crowd;
    grown.capacity = grow_capacity(crowd->capacity, body_count);
    grown.slot_capacity = slot_capacity;
    grown.block = nullptr;
    if (!(grown.block = gw_allocate(allocator, lay_out_crowd(&grown))))
        return false;
    lay_out_crowd(&grown);
    memset(grown.solver->is_selected, 0, grown.capacity * sizeof *grown.solver->is_selected);
    for (uint32_t slot = 0; slot < slot_capacity; slot++)
        grown.rows[slot] = slot < crowd->slot_capacity ? crowd->rows[slot] : GW_NO_INDEX;
    if (crowd->block) {
        memcpy(grown.bodies, crowd->bodies, crowd->count * sizeof *crowd->bodies);
        memcpy(grown.vacated, crowd->vacated, crowd->vacated_count * sizeof *crowd->vacated);
    }
    gw_free(allocator, crowd->block);
    *crowd = grown;
    return true;
}

void gw_crowd_free(gw_crowd *crowd, const gw_allocator *allocator)
{
    gw_spatial_index_free(&crowd->sleepers, allocator);
    gw_free(allocator, crowd->block);
    *crowd = (gw_crowd){};
}

static void swap_rows(gw_crowd *crowd, uint32_t first, uint32_t second)
{
    gw_crowd_body body = crowd->bodies[first];
    crowd->bodies[first] = crowd->bodies[second];
    crowd->bodies[second] = body;
    crowd->rows[crowd->bodies[first].slot] = first;
    crowd->rows[body.slot] = second;
}

/// Returns the disc within which `body` can matter to another, whatever the step's duration.
static gw_spatial_entry get_spatial_entry(const gw_crowd_body *body)
{
    return (gw_spatial_entry){gw_round_position(body->position),
                              body->radius * (1 + GW_MIN_TRAVEL_IN_RADII), body->groups, body->id};
}

/// A follower in range leaves room for any other that waits around its target.
static gw_spatial_entry get_vacated_disc(const gw_crowd_body *body)
{
    gw_spatial_entry disc = get_spatial_entry(body);
    if (body->is_holding) {
        disc.radius += gw_get_norm(gw_subtract(body->goal, disc.position));
        disc.position = body->goal;
    }
    return disc;
}

void gw_crowd_add(gw_crowd *crowd, const gw_crowd_body *body, bool is_awake)
{
    crowd->rows[body->slot] = crowd->count;
    crowd->bodies[crowd->count++] = *body;
    crowd->layer_counts[gw_get_body_layer(body)]++;
    if (is_awake)
        gw_crowd_wake(crowd, body->slot);
    else
        gw_spatial_index_put(&crowd->sleepers, body->slot, get_spatial_entry(body));
}

void gw_crowd_remove(gw_crowd *crowd, uint32_t slot)
{
    const gw_crowd_body *body = gw_crowd_wake(crowd, slot);
    // Nothing waits for a body that no step has seen. That also bounds the list by the capacity.
    if (!body->is_unstepped)
        crowd->vacated[crowd->vacated_count++] = get_vacated_disc(body);
    crowd->layer_counts[gw_get_body_layer(body)]--;
    swap_rows(crowd, crowd->rows[slot], --crowd->awake_count);
    swap_rows(crowd, crowd->awake_count, --crowd->count);
    crowd->rows[slot] = GW_NO_INDEX;
}

gw_crowd_body *gw_crowd_wake(gw_crowd *crowd, uint32_t slot)
{
    if (crowd->rows[slot] >= crowd->awake_count) {
        gw_spatial_index_remove(&crowd->sleepers, slot);
        swap_rows(crowd, crowd->rows[slot], crowd->awake_count++);
    }
    return &crowd->bodies[crowd->rows[slot]];
}

void gw_crowd_put_to_sleep(gw_crowd *crowd, uint32_t slot)
{
    swap_rows(crowd, crowd->rows[slot], --crowd->awake_count);
    gw_spatial_index_put(&crowd->sleepers, slot,
                         get_spatial_entry(&crowd->bodies[crowd->awake_count]));
}
