#include <gridwalk/json.h>
#include <gridwalk/printable.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static json_t *release_on_error(int error, json_t *value)
{
    if (!error)
        return value;
    json_decref(value);
    return nullptr;
}

json_t *gw_json_append(json_t *array, json_t *item)
{
    return release_on_error(json_array_append_new(array, item), array);
}

json_t *gw_json_set(json_t *object, const char *key, json_t *value)
{
    return release_on_error(json_object_set_new(object, key, value), object);
}

json_t *gw_json_set_number(json_t *object, const char *key, uint64_t value)
{
    bool fits = value <= INT64_MAX;
    return gw_json_set(object, key,
                       fits ? json_integer((json_int_t)value) : json_real((double)value));
}

json_t *gw_json_merge(json_t *object, json_t *source)
{
    return release_on_error(json_object_update_new(object, source), object);
}

json_t *gw_json_from_text(const char *text)
{
    char *copy = strdup(text);
    if (!copy)
        return nullptr;
    for (char *cursor = copy; *cursor;) {
        gw_character character = gw_decode_character(cursor);
        if (!character.is_valid)
            *cursor = '?';
        cursor += character.byte_count;
    }
    json_t *string = json_string_nocheck(copy);
    free(copy);
    return string;
}

json_t *gw_json_from_float(float value)
{
    if (!isfinite(value))
        return json_null();
    double scale = 1;
    for (int decimals = 0; decimals < 15; decimals++) {
        double rounded = rint(value * scale) / scale;
        if ((float)rounded == value)
            return json_real(rounded);
        scale *= 10;
    }
    return json_real(value);
}

json_t *gw_json_from_hash(uint64_t value)
{
    return json_sprintf("%016" PRIx64, value);
}

json_t *gw_json_from_point(const float *xy)
{
    json_t *point = gw_json_append(json_array(), gw_json_from_float(xy[0]));
    return gw_json_append(point, gw_json_from_float(xy[1]));
}

json_t *gw_json_from_cell(const int32_t *xy)
{
    return json_pack("[ii]", xy[0], xy[1]);
}
