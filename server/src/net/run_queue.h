/// Orders the connections of one event loop that are ready for a turn.
///
/// Connections are classed by their average turn. The classes share the loop's time equally
/// (start-time fair queuing), and each is FIFO. So a light request waits for one heavy turn however
/// many are queued, and light ones cannot starve the heavy. A connection may not exceed its average
/// by much while others wait, which bounds the delay from many that turn heavy at once.
#pragma once

#include "base/task.h"

#include <stdint.h>

/// The bounds of the classes double from this. The last class has none.
constexpr uint64_t FIRST_CLASS_BOUND_NS = 16000;
constexpr size_t COST_CLASS_COUNT = 7;

typedef struct run_queue_item {
    task task;
    uint64_t average_turn_ns;
} run_queue_item;

typedef struct cost_class {
    task_queue items;
    uint64_t used_ns; ///< The class's virtual time.
    int64_t burst_ns; ///< By how much its recent turns exceeded twice their averages.
} cost_class;

/// Empty when zeroed.
typedef struct run_queue {
    cost_class classes[COST_CLASS_COUNT];
    uint64_t virtual_ns; ///< The `used_ns` at which the last turn started.
    size_t count;
} run_queue;

typedef struct run_queue_turn {
    run_queue_item *item;
    cost_class *queue_class;
    uint64_t time_limit_ns; ///< UINT64_MAX if no other item waits.
} run_queue_turn;

void run_queue_push(run_queue *self, run_queue_item *item);

/// `self` must not be empty.
[[nodiscard]] run_queue_turn run_queue_pop(run_queue *self);

/// Accounts for a turn that took `elapsed_ns`. `demand_ns` is the time that it would have taken if
/// no request had been moved to a thread pool, as far as that is known.
void run_queue_charge(run_queue_turn turn, uint64_t elapsed_ns, uint64_t demand_ns);
