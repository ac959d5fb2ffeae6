/// The crowd: what each body remembers, in the crowd's order, which later steps depend on.
#include "agents/bodies.h"
#include "scene/snapshot/sections.h"

static void code_command(gw_codec *codec, gw_crowd_body *body)
{
    GW_CODE_ENUM(codec, body->mode, GW_BODY_PINNED);
    GW_CODE_ENUM(codec, body->stop, GW_STOP_NEARBY);
    GW_CODE_FLAG(codec, body->is_holding);
    GW_CODE_FLAG(codec, body->is_last_segment);
    GW_CODE_FLAG(codec, body->is_arriving);
    GW_CODE_FLAG(codec, body->is_near_waypoint);
    GW_CODE_FLAG(codec, body->is_stale);
    GW_CODE(codec, body->speed);
    GW_CODE(codec, body->direction);
    GW_CODE(codec, body->preferred_speed);
    GW_CODE(codec, body->stop_distance);
    GW_CODE(codec, body->waypoint);
    GW_CODE(codec, body->goal);
    GW_CODE(codec, body->target_slot);
}

static void code_motion(gw_codec *codec, gw_crowd_body *body)
{
    GW_CODE(codec, body->position);
    GW_CODE(codec, body->avoidance);
    GW_CODE(codec, body->steering);
    GW_CODE(codec, body->facing);
    GW_CODE(codec, body->stall_origin);
    GW_CODE(codec, body->stall_time);
    GW_CODE(codec, body->ticket);
    GW_CODE(codec, body->rest_distance);
    GW_CODE_FLAG(codec, body->is_deflected);
    GW_CODE_FLAG(codec, body->is_waypoint_covered);
    GW_CODE_FLAG(codec, body->is_unstepped);
}

static void code_detour(gw_codec *codec, gw_crowd_body *body)
{
    GW_CODE(codec, body->detour_goal);
    GW_CODE(codec, body->detour_length);
    GW_CODE(codec, body->detour_side);
    GW_CODE_FLAG(codec, body->has_reversed);
    GW_CODE_FLAG(codec, body->has_given_up);
    GW_CODE_ENUM(codec, body->wait, GW_WAIT_STALLED);
    GW_CODE(codec, body->wait_origin);
    GW_CODE(codec, body->release_time);
    GW_CODE(codec, body->queue_depth);
    GW_CODE(codec, body->first_queue_depth);
}

static void code_body(gw_codec *codec, gw_crowd_body *body)
{
    code_command(codec, body);
    code_motion(codec, body);
    code_detour(codec, body);
}

static void read_body(gw_codec *codec, gw_agent_store *store, bool is_awake)
{
    uint32_t slot = 0;
    GW_CODE(codec, slot);
    if (!gw_codec_require(codec, slot < store->slot_count && store->agents[slot].generation &&
                                     store->agents[slot].body.radius > 0 &&
                                     !gw_crowd_find_body(&store->crowd, slot)))
        return;
    gw_crowd_body body = gw_describe_body(store, &store->agents[slot]);
    code_body(codec, &body);
    if (gw_codec_require(codec, gw_is_body_consistent(store, &body, is_awake)))
        gw_crowd_add(&store->crowd, &body, is_awake);
}

void gw_code_bodies(gw_codec *codec, gw_agent_store *store)
{
    gw_crowd *crowd = &store->crowd;
    uint32_t count = gw_code_count(codec, crowd->count, sizeof(gw_position));
    uint32_t awake_count = gw_code_count(codec, crowd->awake_count, 0);
    GW_CODE(codec, crowd->last_ticket);
    GW_CODE(codec, crowd->time_to_scan);
    gw_codec_require(codec, fabsf(crowd->time_to_scan) <= 1);
    if (!gw_is_reading(codec)) {
        for (uint32_t row = 0; row < count; row++) {
            GW_CODE(codec, crowd->bodies[row].slot);
            code_body(codec, &crowd->bodies[row]);
        }
        return;
    }
    if (!gw_codec_require(codec, awake_count <= count && count <= store->active.count) || !count ||
        !gw_codec_require_memory(
            codec, gw_crowd_reserve(crowd, store->allocator, count, store->slot_count)))
        return;
    for (uint32_t row = 0; row < count && codec->status == GW_OK; row++)
        read_body(codec, store, row < awake_count);
}
