/// Commands become the expected request or a clear error, and responses become the expected reply.
#include "../core/support/test.h"

#include <gridwalk/text.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static gw_parse_error error;
static gw_command *command;

static int free_command(void **state)
{
    gw_command_free(command);
    command = nullptr;
    return 0;
}

/// Returns null if `text` is invalid. The result is valid until the next call.
static Gridwalk__V1__Request *parse_request(const char *text)
{
    free_command(nullptr);
    char *line = strdup(text);
    gw_tokens tokens;
    if (gw_tokens_split(line, &tokens, &error))
        command = gw_command_parse(tokens, &error);
    free(tokens.items);
    free(line);
    return command ? gw_command_get_request(command) : nullptr;
}

static void assert_reply(const Gridwalk__V1__Response *response, const char *expected)
{
    json_t *reply = gw_command_create_reply(command, response);
    char *text = json_dumps(reply, GW_REPLY_JSON_FLAGS);
    assert_string_equal(text, expected);
    free(text);
    json_decref(reply);
}

static void test_options_may_precede_operands(void **state)
{
    const Gridwalk__V1__Request *request =
        parse_request("path shape=Smooth town -1.5 2 size=3 1e2 4 avoid=1,2;-3,4 flies=yes\r\n");
    const Gridwalk__V1__FindPaths *paths = request->find_paths;
    assert_string_equal(request->name, "town");
    assert_int_equal(paths->n_segments, 4);
    assert_memory_equal(paths->segments, ((float[]){-1.5F, 2, 100, 4}), 4 * sizeof(float));
    assert_int_equal(paths->options->shape, GW_SHAPE_SMOOTH);
    assert_true(paths->options->mover->size == 3 && paths->options->mover->flies == 1);
    assert_int_equal(paths->options->n_avoid, 4);
    assert_memory_equal(paths->options->avoid, ((int32_t[]){1, 2, -3, 4}), 4 * sizeof(int32_t));
}

static void test_names_may_contain_spaces_and_equals_signs(void **state)
{
    assert_string_equal(parse_request("drop \"Bob's cave\" # a comment")->name, "Bob's cave");
    assert_string_equal(parse_request("drop party=7 epoch=2")->name, "party=7");
    assert_string_equal(parse_request("drop room#2")->name, "room#2");
}

static void test_place_sends_only_given_options(void **state)
{
    const Gridwalk__V1__OrderGroup *order = parse_request("place s 1 2 3")->tick->orders[0];
    assert_true(order->n_speeds == 0 && !order->options);
    order = parse_request("place s 1 2 3 speed=0 flies=false")->tick->orders[0];
    assert_true(order->n_speeds == 1 && order->options);
}

static void test_push_duration_is_not_tick_duration(void **state)
{
    const Gridwalk__V1__Tick *tick = parse_request("push s 1 2 3 16.667")->tick;
    assert_int_equal(tick->duration_us, 0);
    assert_int_equal(tick->orders[0]->durations_us[0], 16667);
}

static void test_seed_of_zero_requests_random_points(void **state)
{
    assert_false(parse_request("points m 1 1 5 3")->pick_points->random);
    assert_true(parse_request("points m 1 1 5 3 seed=0")->pick_points->random);
}

static void test_invalid_commands_report_cause(void **state)
{
    static const char *const cases[][2] = {
        {"", "unknown command"},
        {"pathh m 1 1 2 2", "unknown command \"pathh\""},
        {"path m 1 1 2", "too few operands: the syntax is `path SCENE X1 Y1 X2 Y2`"},
        {"path m 1 1 2 2 3", "too many operands"},
        {"check m 5 1 1 2", "too few operands"},
        {"read m 1 1", "too few operands"},
        {"read m 1 1 1 1 1", "too many operands"},
        {"path m 1,5 1 2 2", "X1 must be a finite number, not \"1,5\""},
        {"path m 1 nan 2 2", "Y1 must be a finite number"},
        {"path m 1 1 1e39 2", "X2 must be a finite number"},
        {"path m 1 1 2 2 shpae=cells", "no option \"shpae\"; it takes: size flies"},
        {"path m 1 1 2 2 shape=round", "default|corners|cells|smooth"},
        {"path m 1 1 2 2 size=2 size=3", "size is given twice"},
        {"path m 1 1 2 2 size=0", "size must be an integer from 1"},
        {"path m 1 1 2 2 max_cost=0", "max_cost must be a number above 0"},
        {"path m 1 1 2 2 avoid=1,2,3", "pairs of integers"},
        {"path m 1 1 2 2 avoid=1.5,2", "pairs of integers"},
        {"path m 1 1 2 2 flies=", "true or false"},
        {"stop s -1", "ID must be an integer"},
        {"stop s 4294967296", "ID must be an integer"},
        {"set s 0 0 1 1 256", "from 0 to 255"},
        {"block s 1 0 0 1 1 cover=", "cover must be"},
        {"block s 1 0 0 1 1 cells=2,2", "not both"},
        {"link s 1 0 0 1 1", "the option cost= is required"},
        {"place s 1 0 0 groups=0xg", "groups must be a 32-bit mask"},
        {"move s 1 0 0 leash=3", "move has no option \"leash\""},
        {"follow s 1 2 offset=1", "offset must be two numbers"},
        {"tick s -5", "MILLISECONDS must be"},
        {"drop \"cave", "a quote is not closed"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (parse_request(cases[i][0]) || !strstr(error.message, cases[i][1]))
            fail_msg("`%s` gave: %s", cases[i][0], command ? "a request" : error.message);
}

static void test_every_option_has_help(void **state)
{
    gw_syntax syntax;
    for (size_t i = 0; gw_command_get_syntax(i, &syntax); i++) {
        char *text = nullptr;
        size_t size = 0;
        FILE *out = open_memstream(&text, &size);
        gw_syntax_print(&syntax, gw_command_parameters, out);
        fclose(out);
        assert_non_null(strstr(text, syntax.summary));
        assert_null(strstr(text, "(null)"));
        free(text);
    }
}

static void test_printed_float_round_trips(void **state)
{
    test_rng generator = {1};
    for (int i = 0; i < 100000; i++) {
        float value =
            ldexpf((float)random_below(&generator, 1 << 24), random_below(&generator, 80) - 60);
        json_t *number = gw_json_from_float(value);
        char text[64] = "";
        json_dumpb(number, text, sizeof text - 1, GW_REPLY_JSON_FLAGS | JSON_ENCODE_ANY);
        json_decref(number);
        assert_true(strtof(text, nullptr) == value);
    }
}

static void test_reply_has_short_numbers_and_rejects_malformed_response(void **state)
{
    parse_request("path m 1 1 2 2");
    Gridwalk__V1__Paths paths = GRIDWALK__V1__PATHS__INIT;
    paths.statuses = (ProtobufCBinaryData){1, (uint8_t[]){GW_FOUND}};
    paths.flags = (ProtobufCBinaryData){1, (uint8_t[]){GW_PATH_CUT}};
    paths.n_counts = paths.n_lengths = paths.n_costs = 1;
    paths.counts = (uint32_t[]){1};
    paths.lengths = paths.costs = (float[]){0.1F};
    paths.n_points = 2;
    paths.points = (float[]){1.5F, -2.7F};
    Gridwalk__V1__Response response = GRIDWALK__V1__RESPONSE__INIT;
    response.body_case = GRIDWALK__V1__RESPONSE__BODY_PATHS;
    response.paths = &paths;
    response.draining = true;
    assert_reply(&response, "{\"status\":\"FOUND\",\"length\":0.1,\"cost\":0.1,"
                            "\"points\":[[1.5,-2.7]],\"cut\":true,\"draining\":true}");

    response.draining = false;
    paths.statuses.data[0] = GW_NOT_FINITE;
    assert_reply(&response,
                 "{\"status\":\"NOT_FINITE\",\"error\":\"a number is NaN or infinite\"}");
    paths.n_costs = 0;
    assert_reply(&response, "{\"status\":\"MALFORMED\","
                            "\"error\":\"the server's response does not match the request\"}");
}

static void test_control_characters_are_not_printed(void **state)
{
    json_t *reply = gw_reply_create_error("BAD_NAME", "\x1B[2J \xFF");
    char text[64] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    gw_reply_print(reply, out);
    fclose(out);
    json_decref(reply);
    assert_string_equal(text, "BAD_NAME: ?[2J ?\n");
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_options_may_precede_operands),
        cmocka_unit_test(test_names_may_contain_spaces_and_equals_signs),
        cmocka_unit_test(test_place_sends_only_given_options),
        cmocka_unit_test(test_push_duration_is_not_tick_duration),
        cmocka_unit_test(test_seed_of_zero_requests_random_points),
        cmocka_unit_test(test_invalid_commands_report_cause),
        cmocka_unit_test(test_every_option_has_help),
        cmocka_unit_test(test_printed_float_round_trips),
        cmocka_unit_test(test_reply_has_short_numbers_and_rejects_malformed_response),
        cmocka_unit_test(test_control_characters_are_not_printed),
    };
    return cmocka_run_group_tests(tests, nullptr, free_command);
}
