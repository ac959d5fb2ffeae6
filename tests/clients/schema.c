/// The schema's enum values equal the core's, so the server passes them through unchanged.
#include "../core/support/test.h"

#include <gridwalk/order_schema.h>
#include <gridwalk/reply.h>
#include <gridwalk/wire_settings.h>

#define WIRE(type, name) GRIDWALK__V1__##type##__##type##_##name

static void test_schema_has_every_core_status(void **state)
{
#define ASSERT_SAME(name, number, message) assert_string_equal(gw_get_status_name(number), #name);
    GW_STATUS_LIST(ASSERT_SAME)
#undef ASSERT_SAME
}

static void test_schema_has_no_other_status_below_64(void **state)
{
    for (int status = 1; status < WIRE(STATUS, MALFORMED); status++)
        assert_string_equal(gw_get_status_name(status), gw_status_name((gw_status)status));
}

static void test_enum_values_match_core(void **state)
{
#define ASSERT_SAME(type, core, name) assert_int_equal(WIRE(type, name), GW_##core##_##name)
    ASSERT_SAME(DIAGONALS, DIAGONALS, STRICT);
    ASSERT_SAME(DIAGONALS, DIAGONALS, NONE);
    ASSERT_SAME(DIAGONALS, DIAGONALS, ONE_SIDE);
    ASSERT_SAME(DIAGONALS, DIAGONALS, ALWAYS);
    ASSERT_SAME(SHAPE, SHAPE, DEFAULT);
    ASSERT_SAME(SHAPE, SHAPE, CORNERS);
    ASSERT_SAME(SHAPE, SHAPE, CELLS);
    ASSERT_SAME(SHAPE, SHAPE, SMOOTH);
    ASSERT_SAME(PATH_FLAG, PATH, SNAPPED);
    ASSERT_SAME(PATH_FLAG, PATH, CUT);
#define ASSERT_SAME_ORDER(NAME, ...) ASSERT_SAME(ORDER_TYPE, ORDER, NAME);
    GW_ORDER_TYPES(ASSERT_SAME_ORDER)
    ASSERT_SAME(EVENT_TYPE, EVENT, ARRIVED);
    ASSERT_SAME(EVENT_TYPE, EVENT, LEFT_RANGE);
    ASSERT_SAME(EVENT_TYPE, EVENT, REROUTED);
    ASSERT_SAME(EVENT_TYPE, EVENT, BLOCKED);
    ASSERT_SAME(EVENT_TYPE, EVENT, TARGET_GONE);
    ASSERT_SAME(EVENT_TYPE, EVENT, ENTERED_VIEW);
    ASSERT_SAME(EVENT_TYPE, EVENT, LEFT_VIEW);
    ASSERT_SAME(EVENT_TYPE, EVENT, TOOK_LINK);
    ASSERT_SAME(AGENT_STATE, ACTIVITY, IDLE);
    ASSERT_SAME(AGENT_STATE, ACTIVITY, MOVING);
    ASSERT_SAME(AGENT_STATE, ACTIVITY, IN_RANGE);
    ASSERT_SAME(AGENT_STATE, ACTIVITY, WAITING_TO_PLAN);
    ASSERT_SAME(AGENT_STATE, ACTIVITY, WAITING_FOR_OTHERS);
    ASSERT_SAME(AGENT_STATE, ACTIVITY, BLOCKED);
#undef ASSERT_SAME
}

static void test_frame_is_big_endian_length_and_message(void **state)
{
    Gridwalk__V1__Request request = GRIDWALK__V1__REQUEST__INIT;
    request.id = 7;
    request.name = "ab";
    const uint8_t expected[] = {0, 0, 0, 6, 0x08, 7, 0x12, 2, 'a', 'b'};
    uint8_t frame[sizeof expected + 1] = {};
    assert_int_equal(gw_frame_size(&request.base), sizeof expected);
    assert_int_equal(gw_frame_pack(&request.base, frame), sizeof expected);
    assert_memory_equal(frame, expected, sizeof expected);
    for (size_t available = 0; available <= sizeof frame; available++)
        assert_int_equal(gw_frame_complete(frame, available),
                         available < sizeof expected ? 0 : sizeof expected);
    assert_int_equal(gw_frame_length((uint8_t[]){0xFE, 2, 3, 4}), 0xFE020304);
}

static void test_map_settings_round_trip(void **state)
{
    gw_map_settings sent = {0.1,  -0.5, 7,      100, .costs = {[3] = 1.5F, [255] = 1000},
                            true, 6,    0x8000, 10};
    gw_wire_settings wire;
    gw_map_settings received;
    assert_status(gw_settings_from_wire(gw_settings_to_wire(&sent, &wire), &received), GW_OK);
    assert_true(received.cell_size == 0.1 && received.origin_x == -0.5 && received.origin_y == 7);
    assert_true(received.max_range == 100 && received.index_off);
    assert_true(received.index_walkers == 6 && received.index_flyers == 0x8000);
    assert_int_equal(received.index_diagonals, 10);
    assert_memory_equal(received.costs, sent.costs, sizeof received.costs);

    wire.costs[3].terrain = GW_TERRAIN_COUNT;
    assert_status(gw_settings_from_wire(&wire.message, &received), GW_BAD_TERRAIN);
    wire.message.index_flyers = 1 << GW_MAX_MOVER_SIZE;
    assert_status(gw_settings_from_wire(&wire.message, &received), GW_BAD_MOVER_SIZE);
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_schema_has_every_core_status),
        cmocka_unit_test(test_schema_has_no_other_status_below_64),
        cmocka_unit_test(test_enum_values_match_core),
        cmocka_unit_test(test_frame_is_big_endian_length_and_message),
        cmocka_unit_test(test_map_settings_round_trip),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
