/// Runs the request sequence repeatedly, failing a different allocation each time.
#include "support/embedded.h"
#include "support/request_sequence.h"
#include "support/samples.h"
#include "support/testing.h"

#include <sys/socket.h>

typedef struct faulty_heap {
    atomic_long countdown; ///< The allocation that takes it to zero fails.
    atomic_long block_count;
} faulty_heap;

static void *resize(void *context, void *block, size_t bytes)
{
    faulty_heap *heap = context;
    if (bytes == 0) {
        heap->block_count--;
        free(block);
        return nullptr;
    }
    if (--heap->countdown == 0)
        return nullptr;
    heap->block_count += !block;
    return realloc(block, bytes);
}

static bool has_out_of_memory_item(ProtobufCBinaryData statuses)
{
    return statuses.len && memchr(statuses.data, GW_OUT_OF_MEMORY, statuses.len);
}

static bool is_out_of_memory(const response *reply)
{
    switch (reply->body_case) {
    case GRIDWALK__V1__RESPONSE__BODY_ERROR:
        assert_error(reply, STATUS(OUT_OF_MEMORY), "");
        return true;
    case GRIDWALK__V1__RESPONSE__BODY_TICK:
        return has_out_of_memory_item(reply->tick->statuses);
    case GRIDWALK__V1__RESPONSE__BODY_STATUSES:
        return has_out_of_memory_item(reply->statuses->statuses);
    default:
        return false;
    }
}

/// Reconnects and retries after a failure, as a client does.
static const response *call_with_retry(server *target, test_client *client,
                                       request_buffer *requests)
{
    send(client->socket, requests->bytes, requests->size, MSG_NOSIGNAL);
    if (!client_try_receive(client) || is_out_of_memory(client->last)) {
        client_close(client);
        client->socket = embedded_connect(target);
        client_write(client, requests->bytes, requests->size);
        assert_false(is_out_of_memory(client_receive(client)));
    }
    free(requests->bytes);
    *requests = (request_buffer){};
    return client->last;
}

/// Records the replies that show the scene's state and are deterministic.
static void record_reply(const response *reply, request_buffer *transcript)
{
    if ((reply->body_case >= GRIDWALK__V1__RESPONSE__BODY_BARRIERS &&
         reply->body_case <= GRIDWALK__V1__RESPONSE__BODY_REGION) ||
        reply->body_case == GRIDWALK__V1__RESPONSE__BODY_FOUND_AGENTS ||
        reply->body_case == GRIDWALK__V1__RESPONSE__BODY_VIEWS ||
        reply->body_case == GRIDWALK__V1__RESPONSE__BODY_GRID)
        append_message(transcript, reply);
}

/// Returns whether allocation number `failing_allocation_index` was reached.
static bool run_sequence(char **flags, long failing_allocation_index, request_buffer *transcript)
{
    faulty_heap heap = {.countdown = failing_allocation_index};
    server *target = malloc(sizeof *target);
    if (!embedded_start(target, flags, (gw_allocator){resize, &heap})) {
        assert_int_equal(heap.block_count, 0);
        assert_true(embedded_start(target, flags, (gw_allocator){resize, &heap}));
    }
    test_client client = {.socket = embedded_connect(target)};
    request_buffer requests = {};
    for (size_t step = 0; append_sequence_step(&requests, step); step++)
        record_reply(call_with_retry(target, &client, &requests), transcript);
    append_barrier_checks(&requests, "f", 9000); // A long frame.
    record_reply(call_with_retry(target, &client, &requests), transcript);
    client_close(&client);
    server_stop(target);
    assert_int_equal(heap.block_count, 0);
    assert_int_equal(memory_get_used_bytes(&target->service.memory), 0);
    free(target);
    return heap.countdown <= 0;
}

static void fail_each_allocation(char **flags)
{
    request_buffer expected = {};
    run_sequence(flags, 0, &expected);
    long failing_allocation_index = 1;
    for (bool reached = true; reached; failing_allocation_index++) {
        request_buffer transcript = {};
        reached = run_sequence(flags, failing_allocation_index, &transcript);
        assert_int_equal(transcript.size, expected.size);
        assert_memory_equal(transcript.bytes, expected.bytes, expected.size);
        free(transcript.bytes);
    }
    assert_true(failing_allocation_index > 50);
    free(expected.bytes);
}

static void a_failed_allocation_on_a_loop_changes_no_reply(void **state)
{
    fail_each_allocation((char *[]){"test", "--threads=1", nullptr});
}

static void a_failed_allocation_in_a_pool_changes_no_reply(void **state)
{
    fail_each_allocation((char *[]){"test", "--threads=1", "--loop-work-us=1", nullptr});
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_allocation_on_a_loop_changes_no_reply),
        cmocka_unit_test(a_failed_allocation_in_a_pool_changes_no_reply),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
