/// The fuzzer and the allocation-failure tests cover what the request sequence covers.
#include "support/fixture.h"
#include "support/request_sequence.h"

static void assert_no_item_failed(ProtobufCBinaryData statuses, size_t step)
{
    for (size_t i = 0; i < statuses.len; i++)
        if (gw_status_is_error(statuses.data[i]))
            fail_msg("item %zu of step %zu has status %d", i, step, statuses.data[i]);
}

static void every_step_succeeds_and_every_kind_of_request_occurs(void **state)
{
    fixture *test = start_server(state, "");
    for (size_t step = 0; append_sequence_step(&test->requests, step); step++) {
        const response *reply = send_requests(test, &test->client);
        if (reply->body_case == GRIDWALK__V1__RESPONSE__BODY_ERROR)
            fail_msg("step %zu: %s", step, reply->error->message);
        if (reply->body_case == GRIDWALK__V1__RESPONSE__BODY_TICK)
            assert_no_item_failed(reply->tick->statuses, step);
        if (reply->body_case == GRIDWALK__V1__RESPONSE__BODY_STATUSES)
            assert_no_item_failed(reply->statuses->statuses, step);
    }
    for (unsigned kind = 1; kind < REQUEST_KIND_COUNT; kind++) {
        if (!request_kind_get_name(kind))
            continue;
        char name[64];
        snprintf(name, sizeof name, "requests.%s", request_kind_get_name(kind));
        if (get_counter(&test->client, name) == 0)
            fail_msg("the sequence has none of %s", name);
    }
}

static bool has_order_type(int type)
{
    bool is_found = false;
    request_buffer buffer = {};
    for (size_t step = 0; !is_found && append_sequence_step(&buffer, step); step++) {
        request *message = gridwalk__v1__request__unpack(nullptr, gw_frame_length(buffer.bytes),
                                                         buffer.bytes + GW_FRAME_HEADER_BYTES);
        bool is_tick = message->body_case == GRIDWALK__V1__REQUEST__BODY_TICK;
        for (size_t i = 0; is_tick && i < message->tick->n_orders; i++)
            is_found = is_found || (int)message->tick->orders[i]->type == type;
        gridwalk__v1__request__free_unpacked(message, nullptr);
        buffer.size = 0;
    }
    free(buffer.bytes);
    return is_found;
}

static void every_type_of_order_occurs(void **state)
{
    const ProtobufCEnumDescriptor *types = &gridwalk__v1__order_type__descriptor;
    for (unsigned i = 1; i < types->n_values; i++)
        if (!has_order_type(types->values[i].value))
            fail_msg("the sequence has no %s", types->values[i].name);
}

int main()
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(every_step_succeeds_and_every_kind_of_request_occurs),
        cmocka_unit_test(every_type_of_order_occurs),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
