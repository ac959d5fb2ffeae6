/// Moving a scene: its snapshot in RESTORE groups, and its own map.
#include "support/fixture.h"

#include <gridwalk/gridwalk.h>

static const char *const setup_commands[] = {
    "scene old room",
    "set old 4 0 1 1 2",
    "link old 3 0.5 4.5 8.5 0.5 cost=1",
    "place old 1 0.5 0.5 speed=3 radius=0.4 view=3",
    "place old 2 8.6 4.5 radius=0.4",
    "follow old 1 2 stop_range=1 tag=7",
    "place old 3 4.5 0.5 flies=true",
    "move old 3 8.5 0.5",
    "place old 4 0.5 4.5",
    "walk old 4 2.5 4.5 2.5 2.5 loop=true",
    "push old 4 1 0 1000",
    "tick old 100 number=1",
    "place old 5 1.5 1.5",
    "block old 9 1 1 1 1",
};

/// Creates the scenes "old", which is busy, and "new", which is empty.
static fixture *start_with_scenes(void **state, const char *arguments)
{
    fixture *test = start_server(state, arguments);
    for (size_t i = 0; i < sizeof setup_commands / sizeof *setup_commands; i++)
        assert_null(strstr(send_command(&test->client, "%s", setup_commands[i]), "error"));
    assert_command(&test->client, "OK", "scene new room");
    return test;
}

/// The result is valid until the next reply on `test->other`.
static const Gridwalk__V1__SceneContents *fetch_snapshot(fixture *test, char *name)
{
    Gridwalk__V1__ReadScene query = GRIDWALK__V1__READ_SCENE__INIT;
    query.rebuild = true;
    const response *reply =
        client_call(connect_other(test), REQUEST(name, READ_SCENE, read_scene, &query));
    assert_int_equal(reply->body_case, GRIDWALK__V1__RESPONSE__BODY_CONTENTS);
    return reply->contents;
}

static const response *send_part(fixture *test, Gridwalk__V1__OrderGroup *group, uint64_t number)
{
    Gridwalk__V1__Tick tick = GRIDWALK__V1__TICK__INIT;
    tick.number = number;
    tick.orders = &group;
    tick.n_orders = 1;
    return client_call(&test->client, REQUEST("new", TICK, tick, &tick));
}

static void assert_part_status(const response *reply, gw_status expected)
{
    assert_int_equal(reply->body_case, GRIDWALK__V1__RESPONSE__BODY_TICK);
    assert_int_equal(reply->tick->statuses.len, 1);
    assert_string_equal(gw_status_name(reply->tick->statuses.data[0]), gw_status_name(expected));
}

static void assert_same_ticks(fixture *test, size_t next_tick)
{
    for (size_t i = 0; i < 60; i++)
        assert_string_equal(
            send_command(&test->client, "tick new 50 routes=true number=%zu", next_tick + i),
            send_command(&test->other, "tick old 50 routes=true number=%zu", 2 + i));
    assert_string_equal(send_command(&test->client, "agents new routes=true"),
                        send_command(&test->other, "agents old routes=true"));
    assert_string_equal(send_command(&test->client, "obstacles new"),
                        send_command(&test->other, "obstacles old"));
}

static void test_numbered_parts_keep_destination_numbering_and_may_repeat(void **state)
{
    fixture *test = start_with_scenes(state, "--max-reply-bytes 1K --max-frame-bytes 400");
    const Gridwalk__V1__SceneContents *contents = fetch_snapshot(test, "old");
    size_t part_count = contents->n_rebuild;
    assert_true(part_count > 2);
    for (size_t i = 0; i < part_count; i++) {
        assert_part_status(send_part(test, contents->rebuild[i], i + 1), GW_OK);
        assert_part_status(send_part(test, contents->rebuild[i], i + 1), GW_OK);
        assert_error(send_part(test, contents->rebuild[(i + 1) % part_count], i + 1),
                     STATUS(BAD_TICK_NUMBER), "");
    }
    assert_same_ticks(test, part_count + 1);
}

static void test_unnumbered_restore_takes_snapshot_numbering(void **state)
{
    fixture *test = start_with_scenes(state, "");
    assert_part_status(send_part(test, fetch_snapshot(test, "old")->rebuild[0], 0), GW_OK);
    assert_same_ticks(test, 2);
}

static void test_damaged_or_misordered_parts_leave_scene_unchanged(void **state)
{
    fixture *test = start_with_scenes(state, "--max-frame-bytes 400");
    assert_command(&test->client, "OK", "place new 77 0.5 0.5");
    const Gridwalk__V1__SceneContents *contents = fetch_snapshot(test, "old");
    assert_part_status(send_part(test, contents->rebuild[0], 0), GW_OK);
    assert_part_status(send_part(test, contents->rebuild[2], 0), GW_BAD_SNAPSHOT);
    contents->rebuild[1]->snapshot->data.data[0] ^= 1;
    for (size_t i = 0; i < contents->n_rebuild; i++)
        assert_part_status(send_part(test, contents->rebuild[i], 0),
                           i + 1 < contents->n_rebuild ? GW_OK : GW_BAD_SNAPSHOT);
    // A declared size allocates nothing by itself.
    contents->rebuild[0]->snapshot->total_bytes = UINT64_MAX;
    assert_part_status(send_part(test, contents->rebuild[0], 0), GW_OK);
    assert_contains(send_command(&test->client, "agents new"), "\"id\":77");
    assert_int_equal(test->client.last->contents->agents->n_ids, 1);
}

static void test_restore_tick_has_no_other_order_and_no_duration(void **state)
{
    fixture *test = start_with_scenes(state, "");
    Gridwalk__V1__OrderGroup stop = GRIDWALK__V1__ORDER_GROUP__INIT;
    stop.type = GRIDWALK__V1__ORDER_TYPE__ORDER_TYPE_STOP;
    Gridwalk__V1__OrderGroup *groups[] = {&stop, fetch_snapshot(test, "old")->rebuild[0], &stop};
    Gridwalk__V1__Tick tick = GRIDWALK__V1__TICK__INIT;
    const request *message = REQUEST("new", TICK, tick, &tick);
    tick.n_orders = 2;
    for (tick.orders = groups; tick.orders < groups + 2; tick.orders++)
        assert_error(client_call(&test->client, message), STATUS(BAD_REQUEST), "");
    tick.orders = groups + 1;
    tick.n_orders = 1;
    tick.duration_us = 1;
    assert_error(client_call(&test->client, message), STATUS(BAD_REQUEST), "");
}

static void test_scene_is_created_from_grid_without_changing_map_name(void **state)
{
    fixture *test = start_with_scenes(state, "");
    test_client *client = &test->client;
    Gridwalk__V1__CreateScene create = GRIDWALK__V1__CREATE_SCENE__INIT;
    create.map = "room";
    create.map_hash = client->last->scene->map_hash;
    append_open_map(&test->requests, "room", 9);
    send_requests(test, client);
    Gridwalk__V1__Empty empty = GRIDWALK__V1__EMPTY__INIT;
    create.grid =
        client_call(connect_other(test), REQUEST("old", READ_MAP, read_map, &empty))->grid;
    assert_command(client, "OK", "drop old");
    assert_command(client, "OK", "drop new");

    const request *message = REQUEST("new", CREATE_SCENE, create_scene, &create);
    create.grid->compressed_cells.len--;
    assert_error(client_call(client, message), STATUS(BAD_MAP), "");
    create.grid->compressed_cells.len++;
    create.map_hash++;
    assert_error(client_call(client, message), STATUS(HASH_MISMATCH), "");
    create.map_hash--;
    assert_string_equal(client_call(client, message)->scene->map, "room");
    assert_contains(send_command(client, "read new 0 0 9 1"), "\"....#....\"");
    assert_contains(send_command(client, "read room 0 0 9 1"), "\".........\"");

    // A second scene shares the first one's map, so its grid is not even decoded.
    create.grid->compressed_cells.len = 1;
    assert_int_equal(
        client_call(client, REQUEST("third", CREATE_SCENE, create_scene, &create))->body_case,
        GRIDWALK__V1__RESPONSE__BODY_SCENE);
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(test_numbered_parts_keep_destination_numbering_and_may_repeat),
        SERVER_TEST(test_unnumbered_restore_takes_snapshot_numbering),
        SERVER_TEST(test_damaged_or_misordered_parts_leave_scene_unchanged),
        SERVER_TEST(test_restore_tick_has_no_other_order_and_no_duration),
        SERVER_TEST(test_scene_is_created_from_grid_without_changing_map_name),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
