/// What each request does, through a real socket.
#include "support/fixture.h"

#include <gridwalk/gridwalk.h>

#include <math.h>

static void test_queries_work_on_map_and_scene(void **state)
{
    test_client *client = &start_server(state, "")->client;
    assert_command(client, "OK", "scene copy room");
    for (const char *const *name = (const char *const[]){"room", "copy", nullptr}; *name; name++) {
        assert_command(client, "BLOCKED", "barrier %s 0.5 0.5 8.5 0.5", *name);
        assert_command(client, "CLEAR", "barrier %s 0.5 3.5 8.5 3.5", *name);
        assert_command(client, "BLOCKED", "barrier %s 5.5 1.5 8.5 1.5", *name);
        assert_command(client, "CLEAR", "barrier %s 5.5 1.5 8.5 1.5 flies=true", *name);
        assert_command(client, "OUT_OF_RANGE", "barrier %s 0.5 3.5 8.5 3.5 max_range=3", *name);
        assert_contains(send_command(client, "path %s 3.5 0.5 5.5 0.5", *name), "\"length\":8");
        assert_command(client, "UNREACHABLE", "path %s 1 1 6 4 size=2", *name);
        assert_contains(send_command(client, "ray %s 0.5 0.5 8.5 0.5", *name), "\"cell\":[4,0]");
        assert_command(client, "TOO_FAR", "check %s 1 0.5 0.5 3.5 0.5", *name);
        assert_contains(send_command(client, "points %s 2.5 2.5 3 1", *name), "[[2.5,2.5]]");
        assert_contains(send_command(client, "read %s 3 1 5 1", *name), "\".#..~\"");
        assert_command(client, "BAD_AREA", "read %s 3 1 0 0", *name);
        assert_contains(send_command(client, "describe %s", *name), "\"name\":\"room\"");
    }
}

static void test_unknown_name_is_an_error_except_for_removal(void **state)
{
    test_client *client = &start_server(state, "")->client;
    assert_command(client, "NO_SUCH_NAME", "barrier nowhere 0 0 1 1");
    assert_command(client, "NO_SUCH_NAME", "tick nowhere 50");
    assert_command(client, "NO_SUCH_NAME", "scene copy nowhere");
    assert_command(client, "OK", "drop nowhere");
    assert_command(client, "OK", "unload nowhere");
}

static void test_map_and_scene_never_replace_each_other(void **state)
{
    fixture *test = start_server(state, "");
    test_client *client = &test->client;
    assert_command(client, "OK", "scene copy room");
    assert_command(client, "NAME_TAKEN", "scene room room epoch=9");
    assert_command(client, "NO_SUCH_NAME", "scene second copy");
    assert_command(client, "NAME_TAKEN", "unload copy");
    assert_command(client, "READ_ONLY", "drop room");
    assert_command(client, "READ_ONLY", "block room 1 0 0 1 1");
    assert_command(client, "READ_ONLY", "agents room");
    append_open_map(&test->requests, "copy", 4);
    assert_error(send_requests(test, client), STATUS(NAME_TAKEN), "");
}

static void test_name_must_be_printable(void **state)
{
    fixture *test = start_server(state, "");
    char too_long[200] = {};
    const char *names[] = {"",       "a\nb",     "\xc2\x9b",
                           "\u2028", "\xff\xfe", memset(too_long, 'x', 129)};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        append_open_map(&test->requests, names[i], 4);
        assert_error(send_requests(test, &test->client), STATUS(BAD_NAME), "");
    }
    // C would read this name as "room".
    append_command(&test->requests, "unload room_x");
    *(char *)memchr(test->requests.bytes, '_', test->requests.size) = '\0';
    assert_error(send_requests(test, &test->client), STATUS(BAD_NAME), "");
    assert_command(&test->client, "OK", "scene 地牢 room");
    assert_string_equal(test->client.last->scene->name, "地牢");
}

static void test_epoch_distinguishes_retry_restart_and_stale_run(void **state)
{
    test_client *client = &start_server(state, "")->client;
    assert_command(client, "OK", "scene copy room epoch=5");
    assert_command(client, "OK", "block copy 1 4 3 1 1 epoch=5");
    assert_command(client, "OK", "scene copy room epoch=5");
    assert_command(client, "BLOCKED", "barrier copy 0.5 3.5 8.5 3.5");
    assert_command(client, "NAME_TAKEN", "scene copy room");
    assert_command(client, "NAME_TAKEN", "scene copy elsewhere epoch=5");
    assert_command(client, "NO_SUCH_NAME", "tick copy 50 epoch=6");

    assert_command(client, "OK", "scene copy room epoch=6");
    assert_command(client, "STALE_EPOCH", "scene copy room epoch=5");
    assert_command(client, "STALE_EPOCH", "block copy 1 4 3 1 1 epoch=5");
    assert_command(client, "STALE_EPOCH", "tick copy 50 epoch=5");
    assert_command(client, "STALE_EPOCH", "keep copy epoch=5");
    assert_command(client, "STALE_EPOCH", "drop copy epoch=5");
    assert_command(client, "CLEAR", "barrier copy 0.5 3.5 8.5 3.5");
    assert_command(client, "OK", "tick copy 50");
}

static void test_scene_keeps_its_map_after_reload(void **state)
{
    fixture *test = start_server(state, "");
    test_client *client = &test->client;
    assert_command(client, "OK", "scene copy room");
    unsigned long long hash = client->last->scene->map_hash;
    append_open_map(&test->requests, "room", 9);
    assert_int_not_equal(send_requests(test, client)->map->hash, hash);
    assert_command(client, "CLEAR", "barrier room 0.5 0.5 8.5 0.5");
    assert_command(client, "HASH_MISMATCH", "scene second room hash=%llx", hash);
    assert_command(client, "OK", "unload room");
    assert_command(client, "BLOCKED", "barrier copy 0.5 0.5 8.5 0.5");
}

static void test_map_file_is_read_with_its_settings(void **state)
{
    fixture *test = start_server(state, "");
    test_client *client = &test->client;
    append_map_file(&test->requests, "yard", "cell_size");
    assert_int_equal(send_requests(test, client)->map->width, 3);
    append_map_file(&test->requests, "yard", "cell_sise");
    assert_error(send_requests(test, client), STATUS(BAD_MAP), "");
    assert_contains(client->last->error->message, "cell_sise");
    assert_command(client, "BLOCKED", "barrier yard 16 16 80 16");
}

static void test_repeated_tick_is_idempotent(void **state)
{
    test_client *client = &start_server(state, "")->client;
    assert_command(client, "OK", "scene copy room");
    assert_command(client, "OK", "place copy 1 0.5 3.5 speed=2");
    assert_command(client, "FOUND", "move copy 1 8.5 3.5");
    for (int sent = 0; sent < 2; sent++)
        assert_contains(send_command(client, "tick copy 1000 number=1"), "\"x\":2.5");
    assert_command(client, "BAD_TICK_NUMBER", "tick copy 500 number=1");
    assert_command(client, "BAD_TICK_NUMBER", "tick copy 1000 number=3");
    assert_int_equal(client->last->error->expected_tick, 2);
    assert_contains(send_command(client, "tick copy 5000 number=2"), "ARRIVED");
}

static void test_inconsistent_columns_reject_whole_tick(void **state)
{
    test_client *client = &start_server(state, "")->client;
    assert_command(client, "OK", "scene copy room");
    Gridwalk__V1__OrderGroup valid_group = GRIDWALK__V1__ORDER_GROUP__INIT;
    valid_group.type = GRIDWALK__V1__ORDER_TYPE__ORDER_TYPE_PLACE;
    valid_group.ids = (uint32_t[]){1};
    valid_group.n_ids = 1;
    valid_group.points = (float[]){0.5f, 0.5f};
    valid_group.n_points = 2;
    Gridwalk__V1__OrderGroup invalid_group = valid_group,
                             *groups[] = {&valid_group, &invalid_group};
    Gridwalk__V1__Tick tick = GRIDWALK__V1__TICK__INIT;
    tick.orders = groups;
    tick.n_orders = 2;
    const request *message = REQUEST("copy", TICK, tick, &tick);
    invalid_group.n_points = 1;
    assert_error(client_call(client, message), STATUS(BAD_REQUEST), "");
    invalid_group = valid_group;
    invalid_group.type = GRIDWALK__V1__ORDER_TYPE__ORDER_TYPE_STOP;
    assert_error(client_call(client, message), STATUS(BAD_REQUEST), "");
    invalid_group.type = GRIDWALK__V1__ORDER_TYPE__ORDER_TYPE_UNSPECIFIED;
    assert_error(client_call(client, message), STATUS(BAD_ENUM), "");
    assert_contains(send_command(client, "agents copy"), "\"agents\":[]");
}

static void test_invalid_item_fails_alone_and_invalid_option_fails_batch(void **state)
{
    test_client *client = &start_server(state, "")->client;
    Gridwalk__V1__CheckBarriers query = GRIDWALK__V1__CHECK_BARRIERS__INIT;
    query.segments = (float[]){NAN, 0, 1, 1, 0, 0, 1, 1};
    query.n_segments = 8;
    const request *message = REQUEST("room", CHECK_BARRIERS, check_barriers, &query);
    assert_memory_equal(client_call(client, message)->barriers->statuses.data,
                        ((uint8_t[]){GW_NOT_FINITE, GW_CLEAR}), 2);
    Gridwalk__V1__Mover mover = GRIDWALK__V1__MOVER__INIT;
    memset(&mover.diagonals, 1, sizeof mover.diagonals);
    query.mover = &mover;
    assert_error(client_call(client, message), STATUS(BAD_ENUM), "");
    query.n_segments = 7;
    assert_error(client_call(client, message), STATUS(BAD_REQUEST), "");
}

static void test_points_without_count_are_rejected(void **state)
{
    test_client *client = &start_server(state, "")->client;
    Gridwalk__V1__PickPoints query = GRIDWALK__V1__PICK_POINTS__INIT;
    query.centres = (float[]){2.5f, 2.5f};
    query.n_centres = 2;
    query.radius = 3;
    const request *message = REQUEST("room", PICK_POINTS, pick_points, &query);
    assert_error(client_call(client, message), STATUS(BAD_REQUEST), "");
    query.count = 1;
    assert_int_equal(client_call(client, message)->points->counts[0], 1);
}

static void test_long_path_batch_equals_single_queries(void **state)
{
    enum { COUNT = 500 };
    fixture *test = start_server(state, "--loop-work-us 60");
    assert_command(&test->client, "OK", "scene copy room");
    assert_command(&test->client, "OK", "link copy 7 3.5 0.5 5.5 0.5 cost=1");
    gw_segment ends[COUNT];
    for (int i = 0; i < COUNT; i++)
        ends[i] = (gw_segment){{(float)(i % 9), (float)(i % 5)}, {(float)(i % 7), (float)(i % 4)}};
    Gridwalk__V1__FindPaths query = GRIDWALK__V1__FIND_PATHS__INIT;
    const request *message = REQUEST("copy", FIND_PATHS, find_paths, &query);
    query.segments = (float *)ends;
    query.n_segments = 4 * (size_t)COUNT;
    const Gridwalk__V1__Paths *all = client_call(&test->client, message)->paths;
    test_client *single = connect_other(test);
    assert_int_equal(all->statuses.len, COUNT);
    size_t number_count = 0, link_count = 0;
    for (size_t i = 0; i < COUNT; i++) {
        query.segments = (float *)&ends[i];
        query.n_segments = 4;
        const Gridwalk__V1__Paths *one = client_call(single, message)->paths;
        assert_int_equal(all->statuses.data[i], one->statuses.data[0]);
        assert_int_equal(all->counts[i], one->counts[0]);
        assert_true(all->lengths[i] == one->lengths[0] && all->costs[i] == one->costs[0]);
        assert_memory_equal(all->points + number_count, one->points, one->n_points * sizeof(float));
        number_count += one->n_points;
        assert_int_equal(all->link_counts[i], one->n_link_ids);
        for (size_t k = 0; k < one->n_link_ids; k++)
            assert_int_equal(all->link_indexes[link_count++], one->link_indexes[k]);
    }
    assert_int_equal(all->n_points, number_count);
    assert_true(link_count > 0 && all->n_link_ids == link_count);
}

static void test_only_scene_with_idle_time_expires(void **state)
{
    test_client *client = &start_server(state, "")->client;
    assert_command(client, "OK", "scene forever room");
    assert_command(client, "OK", "scene lasting room idle_ms=3600000");
    assert_command(client, "OK", "scene brief room idle_ms=50");
    // Listing it does not restart its idle time.
    WAIT_UNTIL(strstr(send_command(client, "agents brief"), "NO_SUCH_NAME"));
    wait_for_counter(client, "expired_scenes", 1);
    assert_command(client, "NO_SUCH_NAME", "keep brief");
    assert_command(client, "OK", "keep lasting");
    assert_command(client, "OK", "keep forever");
}

static void test_listings_are_complete_and_sorted(void **state)
{
    enum { COUNT = 300 };
    test_client *client = &start_server(state, "")->client;
    for (int i = COUNT; i-- > 0;)
        assert_command(client, "OK", "scene s%03d room epoch=%d", i, i + 1);
    for (int i = 0; i < 100; i++)
        assert_command(client, "OK", "place s007 1 0.5 0.5");
    assert_command(client, "OK", "scenes");
    const Gridwalk__V1__SceneList *list = client->last->scenes;
    assert_int_equal(list->n_scenes, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(list->scenes[i]->epoch, i + 1);
        assert_int_equal(list->scenes[i]->agents, i == 7);
    }
    assert_command(client, "OK", "maps");
    assert_int_equal(client->last->maps->n_maps, 1);
    assert_command(client, "OK", "stats top=2");
    assert_int_equal(client->last->stats->agents, 1);
    assert_int_equal(client->last->stats->n_costliest, 2);
    assert_string_equal(client->last->stats->costliest[0]->name, "s007");
}

static void test_find_takes_a_shape_for_each_centre(void **state)
{
    test_client *client = &start_server(state, "")->client;
    assert_command(client, "OK", "scene copy room");
    assert_command(client, "OK", "place copy 1 2.5 3.5 groups=1");
    assert_command(client, "OK", "place copy 2 0.5 3.5 groups=2");
    Gridwalk__V1__FindAgents query = GRIDWALK__V1__FIND_AGENTS__INIT;
    query.centres = (float[]){1.6F, 3.5F, 1.6F, 3.5F, 1.6F, 3.5F, 1.6F, 3.5F};
    query.n_centres = 8;
    query.radii = (float[]){2, NAN, 2, 2};
    query.half_angles = (float[]){0, 0, 1, 0};
    query.groups = (uint32_t[]){0, 0, 0, 2};
    query.n_radii = query.n_half_angles = query.n_groups = 4;
    const request *message = REQUEST("copy", FIND_AGENTS, find_agents, &query);
    const Gridwalk__V1__FoundAgents *found = client_call(client, message)->found_agents;
    assert_memory_equal(found->statuses.data, ((uint8_t[]){GW_OK, GW_NOT_FINITE, GW_OK, GW_OK}), 4);
    assert_memory_equal(found->counts, ((uint32_t[]){2, 0, 1, 1}), 4 * sizeof(uint32_t));
    assert_memory_equal(found->ids, ((uint32_t[]){1, 2, 1, 2}), 4 * sizeof(uint32_t));
    query.n_groups = 3;
    assert_error(client_call(client, message), STATUS(BAD_REQUEST), "");
    assert_contains(client->last->error->message, "groups has 3 entries");
}

static void test_view_bitmaps_are_concatenated_without_padding(void **state)
{
    test_client *client = &start_server(state, "")->client;
    Gridwalk__V1__ComputeViews query = GRIDWALK__V1__COMPUTE_VIEWS__INIT;
    query.centres = (float[]){0.5F, 0.5F, -1, 0, 8.5F, 4.5F};
    query.n_centres = 6;
    query.radii = (float[]){1, 1, 1};
    query.n_radii = 3;
    const Gridwalk__V1__Views *views =
        client_call(client, REQUEST("room", COMPUTE_VIEWS, compute_views, &query))->views;
    assert_memory_equal(views->statuses.data, ((uint8_t[]){GW_OK, GW_OFF_MAP, GW_OK}), 3);
    const int32_t expected_windows[] = {0, 0, 2, 2, 0, 0, 0, 0, 7, 3, 2, 2};
    assert_memory_equal(views->windows, expected_windows, sizeof expected_windows);
    assert_int_equal(views->bits.len, 4);
    assert_memory_equal(views->bits.data, ((uint8_t[]){0b11, 0b01, 0b10, 0b11}), 4);
}

static void test_edit_scene_puts_links_up_to_max_links(void **state)
{
    test_client *client = &start_server(state, "--max-links 1")->client;
    assert_command(client, "OK", "scene copy room");
    assert_command(client, "OK", "link copy 9 1 1 2 2 cost=1");
    Gridwalk__V1__Link link = GRIDWALK__V1__LINK__INIT;
    link.from_x = link.from_y = link.to_y = link.cost = 0.5F;
    link.to_x = 8.5F;
    Gridwalk__V1__Link second_link = link;
    second_link.id = 1;
    Gridwalk__V1__EditScene edit = GRIDWALK__V1__EDIT_SCENE__INIT;
    edit.remove_links = (uint32_t[]){9};
    edit.n_remove_links = 1;
    edit.put_links = (Gridwalk__V1__Link *[]){&link, &second_link};
    edit.n_put_links = 2;
    const response *reply = client_call(client, REQUEST("copy", EDIT_SCENE, edit_scene, &edit));
    assert_memory_equal(reply->statuses->statuses.data,
                        ((uint8_t[]){GW_OK, GW_OK, GW_TOO_MANY_LINKS}), 3);
    assert_int_equal(get_counter(client, "refusals.max_links"), 1);
    assert_contains(send_command(client, "path copy 0.5 0.5 8.5 0.5"),
                    "\"links\":[{\"id\":0,\"index\":0}]");
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(test_queries_work_on_map_and_scene),
        SERVER_TEST(test_unknown_name_is_an_error_except_for_removal),
        SERVER_TEST(test_map_and_scene_never_replace_each_other),
        SERVER_TEST(test_name_must_be_printable),
        SERVER_TEST(test_epoch_distinguishes_retry_restart_and_stale_run),
        SERVER_TEST(test_scene_keeps_its_map_after_reload),
        SERVER_TEST(test_map_file_is_read_with_its_settings),
        SERVER_TEST(test_repeated_tick_is_idempotent),
        SERVER_TEST(test_inconsistent_columns_reject_whole_tick),
        SERVER_TEST(test_invalid_item_fails_alone_and_invalid_option_fails_batch),
        SERVER_TEST(test_points_without_count_are_rejected),
        SERVER_TEST(test_long_path_batch_equals_single_queries),
        SERVER_TEST(test_only_scene_with_idle_time_expires),
        SERVER_TEST(test_listings_are_complete_and_sorted),
        SERVER_TEST(test_find_takes_a_shape_for_each_centre),
        SERVER_TEST(test_view_bitmaps_are_concatenated_without_padding),
        SERVER_TEST(test_edit_scene_puts_links_up_to_max_links),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
