#include "request/counters.h"

#include <gridwalk/frame.h>

#include <string.h>

void counters_merge(counters *total, const counters *part)
{
    counter *sums = (counter *)total;
    const counter *amounts = (const counter *)part;
    for (size_t i = 0; i < sizeof(counters) / sizeof(counter); i++)
        counter_add(&sums[i], atomic_load_explicit(&amounts[i], memory_order_relaxed));
}

const char *close_reason_get_name(close_reason reason)
{
#define NAME(id, name) name,
    static const char *const names[] = {CLOSE_REASON_LIST(NAME)};
    return names[reason];
}

const char *request_kind_get_name(unsigned kind)
{
    if (kind == 0)
        return "unknown";
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&gridwalk__v1__request__descriptor, kind);
    return field && field->type == PROTOBUF_C_TYPE_MESSAGE ? field->name : nullptr;
}

static const char *get_close_label(unsigned reason)
{
    return close_reason_get_name(reason);
}

static const char *get_error_label(unsigned code)
{
    const ProtobufCEnumValue *value =
        protobuf_c_enum_descriptor_get_value(&gridwalk__v1__status__descriptor, (int)code);
    return value && gw_status_is_error(code) ? value->name + strlen("STATUS_") : nullptr;
}

static const char *get_limit_label(unsigned id)
{
    return id >= SETTING_FIRST_LIMIT ? setting_get_name(id) : nullptr;
}

static const char *get_pool_label(unsigned executor)
{
    static const char *const names[EXECUTOR_COUNT] = {nullptr, "short", "long", "map"};
    return names[executor];
}

#define COUNTER_OFFSET(member) .offset = offsetof(counters, member)

const counter_family counter_families[] = {
    {"requests", "Requests answered.", "request", REQUEST_KIND_COUNT, request_kind_get_name,
     COUNTER_OFFSET(latencies), .width = LATENCY_BUCKET_COUNT},
    {"errors", "Requests that failed as a whole.", "code", STATUS_CODE_COUNT, get_error_label,
     COUNTER_OFFSET(errors)},
    {"refusals", "Times that a limit was reached.", "limit", SETTING_COUNT, get_limit_label,
     COUNTER_OFFSET(rejections)},
    {"lane_requests", "Requests that finished in a thread pool.", "lane", EXECUTOR_COUNT,
     get_pool_label, COUNTER_OFFSET(finished_on)},
    {"scene_waits", "Requests that had to wait for a busy scene.", .size = 1,
     COUNTER_OFFSET(scene_waits)},
    {"abandoned_requests", "Requests cancelled because their client disconnected.", .size = 1,
     COUNTER_OFFSET(abandoned)},
    {"expired_scenes", "Scenes dropped after their idle time.", .size = 1,
     COUNTER_OFFSET(expired_scenes)},
    {"reclaims", "Times that derived layers were freed because max_memory was reached.", .size = 1,
     COUNTER_OFFSET(reclaims)},
    {"connections_accepted", "Connections accepted.", .size = 1, COUNTER_OFFSET(accepted)},
    {"connections_closed", "Connections closed.", "reason", CLOSE_REASON_COUNT, get_close_label,
     COUNTER_OFFSET(closes)},
    {"dropped_log_lines", "Log lines dropped because standard error was full.", .size = 1,
     COUNTER_OFFSET(dropped_log_lines)},
    {"received_bytes", "Bytes read from clients.", .size = 1, COUNTER_OFFSET(received_bytes)},
    {"sent_bytes", "Bytes written to clients.", .size = 1, COUNTER_OFFSET(sent_bytes)},
};

const size_t counter_family_count = COUNT_OF(counter_families);

uint64_t counter_family_read(const counter_family *family, const counters *set, unsigned index)
{
    const counter *members = (const counter *)((const char *)set + family->offset);
    unsigned width = family->width ? family->width : 1;
    uint64_t sum = 0;
    for (unsigned i = 0; i < width; i++)
        sum += members[index * width + i];
    return sum;
}
