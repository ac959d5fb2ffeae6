#include "base/search.h"

#include "base/assert.h"

#include <string.h>

static gw_vectors choose_simd_level([[maybe_unused]] gw_vectors max_level)
{
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                __builtin_cpu_supports("bmi2");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512cd");
    if (avx512 && (max_level == GW_VECTORS_BEST || max_level == GW_VECTORS_AVX512))
        return GW_VECTORS_AVX512;
    if (avx2 && max_level != GW_VECTORS_PORTABLE)
        return GW_VECTORS_AVX2;
#endif
    return GW_VECTORS_PORTABLE;
}

gw_status gw_search_create(const gw_search_def *def, gw_search **search)
{
    *search = nullptr;
    if ((unsigned)def->vectors > GW_VECTORS_AVX512)
        return GW_BAD_ENUM;
    gw_allocator allocator = gw_resolve_allocator(def->allocator);
    gw_search *new_search = *search = gw_allocate(&allocator, sizeof *new_search);
    if (!new_search)
        return GW_OUT_OF_MEMORY;
    gw_vectors vectors = choose_simd_level(def->vectors);
    *new_search = (gw_search){.allocator = allocator,
                              .vectors = vectors,
                              .max_points = def->max_points ? def->max_points : SIZE_MAX,
                              .arena = {.source = &new_search->allocator}};
    gw_search_set_budget(new_search, (gw_budget){});
    return GW_OK;
}

void gw_search_trim(gw_search *search)
{
    for (size_t slot = 0; slot < GW_SCRATCH_SLOTS; slot++)
        gw_buffer_free(&search->scratch[slot].buffer, &search->allocator);
    gw_arena_free(&search->arena);
}

void gw_search_destroy(gw_search *search)
{
    if (!search)
        return;
    gw_allocator allocator = search->allocator;
    gw_search_trim(search);
    gw_free(&allocator, search);
}

void gw_search_set_budget(gw_search *search, gw_budget budget)
{
    search->budget = budget;
    search->work_left = budget.work ? budget.work : INT64_MAX;
}

bool gw_search_renew_budget(gw_search *search)
{
    const gw_budget *budget = &search->budget;
    bool renewed = budget->renew && budget->renew(budget->context);
    search->work_left = renewed ? budget->work : -1;
    return renewed;
}

gw_vectors gw_search_vectors(const gw_search *search)
{
    return search->vectors;
}

gw_scratch *gw_scratch_probe(gw_search *search, const gw_scratch_key *key)
{
    size_t slot = gw_scratch_hash(key);
    for (size_t probe_count = 0; search->scratch[slot].key && search->scratch[slot].key != key;
         probe_count++) {
        GW_ASSERT(probe_count < GW_SCRATCH_SLOTS);
        slot = (slot + 1) % GW_SCRATCH_SLOTS;
    }
    search->scratch[slot].key = key;
    return &search->scratch[slot];
}

void *gw_scratch_grow(gw_search *search, const gw_scratch_key *key, size_t bytes)
{
    return gw_buffer_reserve(&gw_scratch_get(search, key)->buffer, &search->allocator, bytes);
}

void *gw_scratch_grow_zeroed(gw_search *search, const gw_scratch_key *key, size_t bytes)
{
    gw_buffer *buffer = &gw_scratch_get(search, key)->buffer;
    size_t old_bytes = buffer->bytes;
    char *data = gw_buffer_reserve(buffer, &search->allocator, bytes);
    if (data)
        memset(data + old_bytes, 0, buffer->bytes - old_bytes);
    return data;
}
