#include "agents/order_fields.h"

#include "base/numbers.h"
#include "path/path.h"

uint32_t gw_get_used_fields(const gw_order *order)
{
    const gw_order_schema *schema = gw_get_order_schema(order->type);
    if (!schema)
        return 0;
    uint32_t absent = order->options ? 0 : GW_FIELD_MOVER | GW_FIELD_OPTIONS;
#define ABSENT_KEEPS(NAME, member) absent |= order->has_##member ? 0 : GW_FIELD_##NAME;
#define ABSENT_DEFAULTS(NAME, member)
#define ABSENT(NAME, member, column, kind, presence) ABSENT_##presence(NAME, member)
    if (schema->optional_fields & GW_PLACE_FIELDS) {
        GW_ORDER_FIELDS(ABSENT)
    }
    return schema->required_fields | (schema->optional_fields & ~absent);
}

/// Removes the lowest of the fields that are stored by value from `*fields`, and returns it.
/// Returns null if there is none.
static const gw_order_field *pop_field(uint32_t *fields)
{
    if (!(*fields & (GW_FIELD_POINTS - 1)))
        return nullptr;
    size_t index = (size_t)__builtin_ctz(*fields);
    *fields &= *fields - 1;
    return gw_get_order_field(index);
}

// Validation

static gw_status check_value(gw_field_kind kind, const void *value)
{
    switch (kind) {
    case GW_KIND_NUMBER:
        return isfinite(*(const float *)value) ? GW_OK : GW_NOT_FINITE;
    case GW_KIND_AMOUNT:
        return gw_check_non_negative(*(const float *)value);
    case GW_KIND_DURATION:
        return *(const uint32_t *)value <= GW_MAX_DURATION_US ? GW_OK : GW_BAD_DURATION;
    case GW_KIND_POINT:
        return gw_point_is_finite(*(const gw_point *)value) ? GW_OK : GW_NOT_FINITE;
    default:
        return GW_OK;
    }
}

gw_status gw_check_order_fields(const gw_order *order, uint32_t fields)
{
    for (const gw_order_field *field; (field = pop_field(&fields));) {
        gw_status status = check_value(field->kind, (const char *)order + field->offset);
        if (status != GW_OK)
            return status;
    }
    for (uint32_t i = 0; fields & GW_FIELD_POINTS && i < order->point_count; i++)
        if (!gw_point_is_finite(order->points[i]))
            return GW_NOT_FINITE;
    if (fields & GW_FIELD_AREA && !order->area)
        return GW_BAD_AREA;
    return fields & GW_FIELD_OPTIONS ? gw_check_path_options(order->options) : GW_OK;
}

// Hashing

static uint64_t mix_pair(uint64_t hash, uint32_t first, uint32_t second)
{
    return gw_hash_mix(hash, (uint64_t)first << 32 | second);
}

/// For points and cells, which have eight bytes each.
static uint64_t mix_list(uint64_t hash, const void *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t item;
        memcpy(&item, (const char *)items + i * sizeof item, sizeof item);
        hash = gw_hash_mix(hash, item);
    }
    return gw_hash_mix(hash, count);
}

static uint64_t get_value_bits(const gw_order *order, const gw_order_field *field)
{
    const char *value = (const char *)order + field->offset;
    uint32_t words[2] = {};
    if (field->kind == GW_KIND_FLAG)
        words[0] = *(const bool *)value;
    else if (field->kind == GW_KIND_POINT)
        memcpy(words, value, sizeof words);
    else
        memcpy(words, value, sizeof *words);
    return (uint64_t)words[1] << 32 | words[0];
}

static uint64_t hash_options(const gw_path_options *options)
{
    uint64_t hash = mix_pair(0, options->shape, options->max_points);
    hash = mix_pair(hash, options->partial, options->need_sight);
    hash = gw_hash_mix(hash, gw_double_bits(options->stop_range));
    hash = gw_hash_mix(hash, gw_double_bits(options->snap));
    hash = gw_hash_mix(hash, gw_double_bits(options->max_cost));
    return mix_list(hash, options->avoid, options->avoid_count);
}

static uint64_t mix_area(uint64_t hash, const gw_area *area)
{
    return area->cell_count ? mix_list(hash, area->cells, area->cell_count)
                            : mix_list(~hash, &area->rect, 2);
}

/// Covers all but the path options.
static uint64_t hash_order(const gw_order *order, uint32_t fields)
{
    uint64_t hash = mix_pair(mix_pair(0, order->type, fields), order->id, order->tag);
    for (const gw_order_field *field; (field = pop_field(&fields));)
        hash = gw_hash_mix(hash, get_value_bits(order, field));
    if (fields & GW_FIELD_POINTS)
        hash = mix_list(hash, order->points, order->point_count);
    if (fields & GW_FIELD_MOVER) {
        gw_mover mover = order->options->mover;
        hash = gw_hash_mix(mix_pair(hash, mover.size, mover.diagonals), mover.flies);
    }
    if (fields & GW_FIELD_AREA && order->area)
        hash = mix_area(gw_hash_mix(hash, order->terrain), order->area);
    return hash;
}

uint64_t gw_hash_tick(const gw_tick *tick)
{
    uint64_t hash = mix_pair(tick->order_count, tick->duration_us, tick->routes);
    const gw_path_options *options = nullptr; // A whole group may share one long `avoid`.
    uint64_t options_hash = 0;
    for (size_t i = 0; i < tick->order_count; i++) {
        const gw_order *order = &tick->orders[i];
        uint32_t fields = gw_get_used_fields(order);
        hash = gw_hash_mix(hash, hash_order(order, fields));
        if (!(fields & GW_FIELD_OPTIONS))
            continue;
        if (order->options != options)
            options_hash = hash_options(options = order->options);
        hash = gw_hash_mix(hash, options_hash);
    }
    return hash;
}
