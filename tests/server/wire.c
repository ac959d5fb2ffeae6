/// The codec's fast paths and its scanner, against protobuf-c.
#include "request/wire.h"

#include "base/memory.h"
#include "support/testing.h"

enum { ROUND_COUNT = 20000, MAX_BYTES = 2048 };

static uint64_t generate_varint(unsigned *seed)
{
    uint64_t bits = (uint64_t)rand_r(seed) << 33 ^ (uint64_t)rand_r(seed);
    return rand_r(seed) % 4 ? bits >> rand_r(seed) % 64 : 0;
}

static size_t generate_message(unsigned *seed, uint8_t *bytes)
{
    float numbers[64];
    for (size_t i = 0; i < 64; i++)
        numbers[i] = (float)rand_r(seed);
    Gridwalk__V1__CheckBarriers query = GRIDWALK__V1__CHECK_BARRIERS__INIT;
    query.segments = numbers;
    query.n_segments = (size_t)rand_r(seed) % 64;
    query.max_range = (float)(rand_r(seed) % 8 == 0);
    Gridwalk__V1__Request request = GRIDWALK__V1__REQUEST__INIT;
    request.id = generate_varint(seed);
    request.epoch = generate_varint(seed);
    request.name = &"dungeon"[rand_r(seed) % 8];
    request.body_case = GRIDWALK__V1__REQUEST__BODY_CHECK_BARRIERS;
    request.check_barriers = &query;
    size_t size = gridwalk__v1__request__pack(&request, bytes);
    if (rand_r(seed) % 2)
        bytes[(size_t)rand_r(seed) % 32 % size] = (uint8_t)rand_r(seed);
    return rand_r(seed) % 8 ? size : (size_t)rand_r(seed) % size;
}

static void valid_and_corrupt_requests_decode_as_in_protobuf_c(void **state)
{
    memory_quota heap = {};
    gw_allocator allocator = memory_make_allocator(&heap);
    unsigned seed = 1;
    for (int round = 0; round < ROUND_COUNT; round++) {
        uint8_t bytes[MAX_BYTES], actual_bytes[MAX_BYTES], expected_bytes[MAX_BYTES];
        size_t size = generate_message(&seed, bytes);
        gw_arena arena = {.source = &allocator};
        wire_request decoded = wire_decode(bytes, size, &arena, 32);
        Gridwalk__V1__Request *expected = gridwalk__v1__request__unpack(nullptr, size, bytes);
        if (decoded.result != WIRE_DUPLICATE_FIELD)
            assert_int_equal(decoded.result, expected ? WIRE_DECODED : WIRE_MALFORMED);
        if (decoded.request) {
            size = gridwalk__v1__request__pack(expected, expected_bytes);
            assert_int_equal(gridwalk__v1__request__pack(decoded.request, actual_bytes), size);
            assert_memory_equal(actual_bytes, expected_bytes, size);
        }
        gridwalk__v1__request__free_unpacked(expected, nullptr);
        gw_arena_free(&arena);
    }
}

static void replies_encode_as_in_protobuf_c(void **state)
{
    unsigned seed = 2;
    uint8_t column[300] = {1, 2, 3};
    for (int round = 0; round < ROUND_COUNT; round++) {
        Gridwalk__V1__Statuses statuses = GRIDWALK__V1__STATUSES__INIT;
        Gridwalk__V1__Health health = GRIDWALK__V1__HEALTH__INIT;
        statuses.statuses = (ProtobufCBinaryData){(size_t)rand_r(&seed) % sizeof column, column};
        health.uptime_ms = generate_varint(&seed);
        Gridwalk__V1__Response expected = GRIDWALK__V1__RESPONSE__INIT;
        expected.id = generate_varint(&seed);
        expected.draining = rand_r(&seed) % 2;
        expected.body_case = GRIDWALK__V1__RESPONSE__BODY_BARRIERS;
        expected.barriers = &statuses;
        if (round % 2) {
            expected.body_case = GRIDWALK__V1__RESPONSE__BODY_HEALTH;
            expected.health = &health;
        }
        wire_reply reply = {expected.id, expected.draining, expected.body_case,
                            round % 2 ? &health.base : &statuses.base, 0};
        uint8_t actual_bytes[MAX_BYTES], expected_bytes[MAX_BYTES];
        size_t size = gw_frame_pack(&expected.base, expected_bytes);
        assert_true(wire_measure(&reply) >= size);
        assert_int_equal(wire_encode(&reply, actual_bytes), size);
        assert_memory_equal(actual_bytes, expected_bytes, size);
    }
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_and_corrupt_requests_decode_as_in_protobuf_c),
        cmocka_unit_test(replies_encode_as_in_protobuf_c),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
