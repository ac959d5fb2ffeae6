/// The ray is cut into sections, and each is covered by one search of a disc. So a long ray reads
/// only the agents near it, and none beyond its first hit.
#include "agents/query/body_ray.h"

#include "agents/query/nearest_agents.h"

constexpr double MIN_SECTION_CELLS = 8;

typedef struct projectile {
    gw_segment ray;
    double direction_x, direction_y;
    double radius;
    double max_distance;
    gw_mover_view view;
} projectile;

gw_point gw_get_point_on_ray(gw_segment ray, double distance)
{
    double fraction = distance / gw_distance(ray.from, ray.to);
    return (gw_point){(float)(ray.from.x + ((double)ray.to.x - ray.from.x) * fraction),
                      (float)(ray.from.y + ((double)ray.to.y - ray.from.y) * fraction)};
}

/// Whether no wall separates `body` from the projectile when that has come `distance`.
static bool is_exposed(const projectile *self, const gw_spatial_entry *body, double distance)
{
    gw_segment gap = {gw_get_point_on_ray(self->ray, distance), body->position};
    double gap_length = gw_distance(gap.from, gap.to) - body->radius;
    if (self->radius == 0 || gap_length <= 0)
        return true;
    // Either end is at most rounding away from the map, which `gw_locate_point` clamps.
    gw_fixed from;
    gw_fixed to;
    gw_locate_point(&self->view.transform, gap.from, &from);
    gw_locate_point(&self->view.transform, gw_get_point_on_ray(gap, gap_length), &to);
    return gw_view_has_sight(&self->view, from, to);
}

/// How far the projectile travels until it hits `body`. Infinite if it misses.
static double get_hit_distance(const projectile *self, const gw_spatial_entry *body)
{
    double dx = (double)body->position.x - self->ray.from.x;
    double dy = (double)body->position.y - self->ray.from.y;
    double closest_approach = dx * self->direction_x + dy * self->direction_y;
    double offset = dy * self->direction_x - dx * self->direction_y;
    double radius_sum = self->radius + body->radius;
    double squared_half_chord = radius_sum * radius_sum - offset * offset;
    if (body->radius == 0 || closest_approach <= 0 || squared_half_chord < 0)
        return INFINITY;
    double distance = fmax(closest_approach - sqrt(squared_half_chord), 0);
    if (distance > self->max_distance)
        return INFINITY;
    // A corner may cover the body at the first contact, and not where the two are nearest.
    bool is_hit = is_exposed(self, body, distance) || (closest_approach < self->max_distance &&
                                                       is_exposed(self, body, closest_approach));
    return is_hit ? distance : INFINITY;
}

/// Updates `hit` and `min_distance` with the bodies in `list`. Equal distances go by id.
static void test_bodies(const projectile *self, const gw_agent_store *store,
                        const gw_slot_list *list, double *min_distance, gw_hit *hit)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const gw_spatial_entry *body = &store->index.spatial.entries[list->slots[i]];
        double distance = get_hit_distance(self, body);
        if (distance < *min_distance ||
            (hit->has_agent && distance == *min_distance && body->id < hit->agent)) {
            *min_distance = distance;
            hit->has_agent = true;
            hit->agent = body->id;
        }
    }
}

gw_status gw_find_first_body(gw_search *search, gw_scene *scene, gw_agent_store *store,
                             gw_segment ray, const gw_ray_options *options, gw_hit *hit)
{
    double length = gw_distance(ray.from, ray.to);
    if (length == 0)
        return GW_OK;
    projectile self = {.ray = ray,
                       .direction_x = ((double)ray.to.x - ray.from.x) / length,
                       .direction_y = ((double)ray.to.y - ray.from.y) / length,
                       .radius = options->radius,
                       .max_distance = hit->distance};
    double cell_size = store->transform.cell_size;
    double section_length = fmax(MIN_SECTION_CELLS * cell_size, 2 * self.radius);
    gw_status status = gw_init_sight_view(&self.view, search, scene, options->mover.diagonals);
    if (status == GW_OK)
        status = gw_prepare_agent_index(search, store, section_length / 2);
    double min_distance = INFINITY;
    for (int32_t i = 0;
         status == GW_OK && i * section_length <= fmin(min_distance, self.max_distance); i++) {
        double start = i * section_length;
        double half_length = fmin(section_length, self.max_distance - start) / 2;
        // The margin covers the rounding of the centre.
        gw_disc_query query = {gw_get_point_on_ray(ray, start + half_length),
                               half_length + self.radius + cell_size / 16, options->groups,
                               GW_NO_INDEX};
        gw_slot_list list;
        if (!gw_collect_agents(search, &store->index, query, &list))
            return GW_OUT_OF_MEMORY;
        int64_t body_work = GW_WORK_RAY_BODY + (int64_t)fmin(self.radius / cell_size, GW_MAX_SIDE);
        if (!gw_consume_budget(search, list.work + list.count * body_work))
            return GW_OVER_BUDGET;
        test_bodies(&self, store, &list, &min_distance, hit);
    }
    if (hit->has_agent)
        hit->distance = (float)min_distance;
    return status;
}
