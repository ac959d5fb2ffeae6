/// The requests about the server itself.
#include "handlers/columns.h"
#include "handlers/commands.h"
#include "handlers/entries.h"
#include "request/wire.h"

#include <stdlib.h>

constexpr size_t DEFAULT_SCENE_COUNT = 10;
constexpr size_t MAX_COUNTER_NAME_BYTES = 96;

static uint64_t get_uptime_ms(const request_context *self)
{
    return (clock_now_ns() - self->service->started_ns) / NS_PER_MS;
}

status_code handle_hello(request_context *self)
{
    const char *token = self->request->hello->token;
    if (!service_accepts_token(self->service, wire_string_has_no_nul(token) ? token : ""))
        return request_fail(self, STATUS(UNAUTHENTICATED),
                            *token ? "the token is wrong" : "this server needs a token");
    Gridwalk__V1__Welcome *reply = self->reply;
    reply->version = GRIDWALK_VERSION;
    reply->boot_id = self->service->boot_id;
    reply->uptime_ms = get_uptime_ms(self);
    reply->n_limits = SETTING_LIMIT_COUNT;
    reply->limits =
        request_new_messages(self, &gridwalk__v1__named_value__descriptor, reply->n_limits);
    if (!reply->limits)
        return GW_OUT_OF_MEMORY;
    for (unsigned i = 0; i < SETTING_LIMIT_COUNT; i++) {
        reply->limits[i]->name = (char *)setting_get_name(SETTING_FIRST_LIMIT + i);
        reply->limits[i]->value = service_get_setting(self->service, SETTING_FIRST_LIMIT + i);
    }
    self->authenticated = true;
    return GW_OK;
}

status_code handle_get_health(request_context *self)
{
    Gridwalk__V1__Health *reply = self->reply;
    reply->boot_id = self->service->boot_id;
    reply->ready = service_is_alive(self->service) && !self->service->draining;
    reply->uptime_ms = get_uptime_ms(self);
    return GW_OK;
}

/// Appends the counter as "family" or "family.label", unless it is zero.
static status_code add_counter(request_context *self, const counter_family *family, unsigned index,
                               const counters *totals, dynamic_array *list)
{
    const char *label = family->label ? family->get_label(index) : "";
    uint64_t value = counter_family_read(family, totals, index);
    if (!label || !value)
        return GW_OK;
    char name[MAX_COUNTER_NAME_BYTES];
    snprintf(name, sizeof name, "%s%s%s", family->name, *label ? "." : "", label);
    Gridwalk__V1__NamedValue *value_message =
        request_new_message(self, &gridwalk__v1__named_value__descriptor);
    if (!value_message)
        return GW_OUT_OF_MEMORY;
    value_message->name = request_copy_string(self, name);
    value_message->value = value;
    return value_message->name
               ? dynamic_array_append(self, list, (void *)&value_message, sizeof(void *))
               : GW_OUT_OF_MEMORY;
}

static status_code list_counters(request_context *self, const counters *totals,
                                 Gridwalk__V1__Stats *reply)
{
    dynamic_array list = {};
    status_code status = GW_OK;
    for (size_t i = 0; i < counter_family_count; i++)
        for (unsigned k = 0; k < counter_families[i].size && status == GW_OK; k++)
            status = add_counter(self, &counter_families[i], k, totals, &list);
    SET_COLUMN(reply, counters, list.values, list.size_bytes / sizeof(void *));
    return status;
}

static int compare_busy_time(const void *left, const void *right)
{
    uint64_t a = (*(Gridwalk__V1__SceneInfo *const *)left)->busy_us;
    uint64_t b = (*(Gridwalk__V1__SceneInfo *const *)right)->busy_us;
    return (a < b) - (a > b);
}

static status_code list_costliest(request_context *self, Gridwalk__V1__Stats *reply)
{
    dynamic_array scenes = {};
    status_code status = describe_entries(self, ENTRY_SCENE, &scenes);
    size_t count = scenes.size_bytes / sizeof(void *), max_count = self->request->get_stats->scenes;
    if (!max_count)
        max_count = DEFAULT_SCENE_COUNT;
    if (count)
        qsort(scenes.values, count, sizeof(void *), compare_busy_time);
    SET_COLUMN(reply, costliest, scenes.values, count < max_count ? count : max_count);
    return status;
}

status_code handle_get_stats(request_context *self)
{
    Gridwalk__V1__Stats *reply = self->reply;
    status_code status = list_costliest(self, reply);
    if (status != GW_OK)
        return status;
    service *server_state = self->service;
    stats_snapshot totals;
    service_collect_stats(server_state, &totals);
    reply->uptime_ms = get_uptime_ms(self);
    reply->cpu_us = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID) / NS_PER_US;
    reply->threads = (uint32_t)service_get_setting(server_state, SETTING_THREADS);
    reply->connections = (uint32_t)server_state->connection_count;
    reply->maps = (uint32_t)server_state->registry.counts[ENTRY_MAP];
    reply->scenes = (uint32_t)server_state->registry.counts[ENTRY_SCENE];
    reply->agents = totals.agents;
    reply->memory_bytes = memory_get_used_bytes(&server_state->memory);
    return list_counters(self, &totals.counters, reply);
}
