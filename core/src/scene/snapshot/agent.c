#include "agents/active_order.h"
#include "scene/snapshot/sections.h"

static void code_settings(gw_codec *codec, gw_agent_state *agent)
{
    GW_CODE_ENUM(codec, agent->mover.size, GW_MAX_MOVER_SIZE);
    GW_CODE_FLAG(codec, agent->mover.flies);
    GW_CODE_ENUM(codec, agent->mover.diagonals, GW_DIAGONALS_ALWAYS);
    GW_CODE(codec, agent->speed);
    GW_CODE(codec, agent->body.radius);
    GW_CODE(codec, agent->body.mass);
    GW_CODE_FLAG(codec, agent->body.fixed);
    GW_CODE(codec, agent->body.groups);
    GW_CODE(codec, agent->body.collides);
    GW_CODE(codec, agent->watcher.view);
    GW_CODE(codec, agent->watcher.view_groups);
    GW_CODE_FLAG(codec, agent->watcher.view_sight);
}

static void code_motion(gw_codec *codec, gw_agent_state *agent)
{
    GW_CODE(codec, agent->position);
    GW_CODE(codec, agent->heading);
    GW_CODE(codec, agent->rounding_error);
    GW_CODE(codec, agent->segment_remaining);
    GW_CODE(codec, agent->resumed_at_us);
    GW_CODE_FLAG(codec, agent->push.active);
    if (agent->push.active) {
        GW_CODE(codec, agent->push.from);
        GW_CODE(codec, agent->push.to);
        GW_CODE(codec, agent->push.duration_us);
    }
}

static void code_path(gw_codec *codec, gw_agent_store *store, gw_agent_state *agent)
{
    gw_agent_path *path = &agent->path;
    uint32_t count = gw_code_count(codec, path->count, sizeof(gw_point));
    uint32_t link_count = gw_code_count(codec, path->link_count, sizeof(gw_agent_link));
    uint32_t next = gw_get_next_index(store, agent);
    size_t size = count * sizeof(gw_point) + link_count * sizeof(gw_agent_link);
    GW_CODE(codec, next);
    if (gw_is_reading(codec)) {
        if (size && !gw_codec_require_memory(
                        codec, gw_buffer_reserve(&path->buffer, store->allocator, size)))
            return;
        path->count = count;
        path->link_count = link_count;
        path->next = next;
    }
    GW_CODE(codec, path->stop);
    GW_CODE(codec, path->next_link);
    GW_CODE(codec, path->loop_start);
    GW_CODE(codec, path->max_speed);
    GW_CODE(codec, path->cost);
    GW_CODE(codec, path->outcome);
    GW_CODE_FLAG(codec, path->changed);
    if (size)
        gw_code_bytes(codec, path->buffer.data, size);
}

static void code_tracking(gw_codec *codec, gw_tracking *tracking)
{
    GW_CODE(codec, tracking->target_generation);
    GW_CODE(codec, tracking->target_slot);
    GW_CODE(codec, tracking->target_id);
    GW_CODE(codec, tracking->seen_version);
    GW_CODE(codec, tracking->seen_position);
    GW_CODE(codec, tracking->seen_target);
    GW_CODE(codec, tracking->planned_target);
    GW_CODE(codec, tracking->goal);
    GW_CODE(codec, tracking->leash_origin);
    GW_CODE(codec, tracking->leash);
    GW_CODE(codec, tracking->min_range);
    GW_CODE_FLAG(codec, tracking->through_walls);
    GW_CODE_FLAG(codec, tracking->is_rendezvous);
    GW_CODE_ENUM(codec, tracking->stage, GW_STAGE_COUNT - 1);
}

static void code_path_options(gw_codec *codec, gw_path_options *options)
{
    GW_CODE_ENUM(codec, options->shape, GW_SHAPE_SMOOTH);
    GW_CODE_FLAG(codec, options->partial);
    GW_CODE_FLAG(codec, options->need_sight);
    GW_CODE(codec, options->stop_range);
    GW_CODE(codec, options->snap);
    GW_CODE(codec, options->max_cost);
    GW_CODE(codec, options->max_points);
}

static void code_list(gw_codec *codec, gw_agent_store *store, gw_shared_list **list,
                      gw_shared_list **last_list)
{
    enum { ABSENT, SAME_AS_LAST, FOLLOWS };
    uint8_t form = gw_code_byte(codec,
                                !*list                ? ABSENT
                                : *list == *last_list ? SAME_AS_LAST
                                                      : FOLLOWS,
                                FOLLOWS);
    if (form == FOLLOWS) {
        uint32_t count = gw_code_count(codec, *list ? (*list)->count : 0, sizeof(uint64_t));
        if (*list) {
            gw_code_bytes(codec, (*list)->items, count * sizeof(uint64_t));
        } else if (gw_is_reading(codec) && gw_codec_require(codec, count)) {
            *list = gw_share_list(store, codec->bytes + codec->offset, count);
            codec->offset += count * sizeof(uint64_t);
            gw_codec_require_memory(codec, *list);
        }
        *last_list = *list;
    } else if (form == SAME_AS_LAST && gw_is_reading(codec)) {
        *list = *last_list;
        gw_codec_require(codec, *list);
        if (*list)
            (*list)->ref_count++;
    }
}

static void code_order(gw_codec *codec, gw_agent_store *store, gw_agent_state *agent,
                       gw_shared_list **last_list)
{
    gw_active_order *order = &agent->order;
    GW_CODE_ENUM(codec, order->type, GW_ORDER_STEER);
    GW_CODE(codec, order->tag);
    GW_CODE(codec, order->blocked_reason);
    if (order->type == GW_ORDER_NONE)
        return;
    GW_CODE(codec, order->point);
    GW_CODE_FLAG(codec, order->in_range);
    GW_CODE_FLAG(codec, order->loop);
    GW_CODE_FLAG(codec, order->is_truncated);
    code_path_options(codec, &order->options);
    code_list(codec, store, &order->list, last_list);
    if (gw_has_target(agent))
        code_tracking(codec, &order->tracking);
    if (!gw_is_reading(codec))
        return;
    order->options.mover = agent->mover;
    if (order->list && !order->loop) {
        order->options.avoid = (const gw_cell *)order->list->items;
        order->options.avoid_count = order->list->count;
    }
}

static void code_visible_ids(gw_codec *codec, gw_agent_store *store, gw_watcher_state *watcher)
{
    uint32_t count = gw_code_count(codec, watcher->visible_count, sizeof(uint32_t));
    size_t size = count * sizeof(uint32_t);
    if (gw_is_reading(codec) && count &&
        gw_codec_require_memory(codec,
                                gw_buffer_reserve(&watcher->visible_ids, store->allocator, size)))
        watcher->visible_count = count;
    if (watcher->visible_count)
        gw_code_bytes(codec, watcher->visible_ids.data, size);
}

GW_INLINE void code_agent(gw_codec *codec, gw_agent_store *store, gw_agent_state *agent,
                          gw_shared_list **last_list)
{
    GW_CODE(codec, agent->id);
    GW_CODE(codec, agent->generation);
    GW_CODE_ENUM(codec, agent->replan_reason, GW_REPLAN_REPAIR);
    GW_CODE_FLAG(codec, agent->validation_pending);
    code_settings(codec, agent);
    code_motion(codec, agent);
    code_path(codec, store, agent);
    code_order(codec, store, agent, last_list);
    code_visible_ids(codec, store, &agent->watcher_state);
}

/// A local codec with a constant mode stays in registers, and loses its tests of the mode.
GW_INLINE void code_agent_in_mode(gw_codec *codec, gw_codec_mode mode, gw_agent_store *store,
                                  gw_agent_state *agent, gw_shared_list **last_list)
{
    gw_codec local = *codec;
    local.mode = mode;
    code_agent(&local, store, agent, last_list);
    *codec = local;
}

[[gnu::flatten]] void gw_code_agent(gw_codec *codec, gw_agent_store *store, gw_agent_state *agent,
                                    gw_shared_list **last_list)
{
    if (codec->mode == GW_CODEC_MEASURE)
        code_agent_in_mode(codec, GW_CODEC_MEASURE, store, agent, last_list);
    else if (codec->mode == GW_CODEC_WRITE)
        code_agent_in_mode(codec, GW_CODEC_WRITE, store, agent, last_list);
    else
        code_agent_in_mode(codec, GW_CODEC_READ, store, agent, last_list);
}
