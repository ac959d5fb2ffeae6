#include "net/run_queue.h"

#include "base/work_costs.h"

#include <assert.h>

void run_queue_push(run_queue *self, run_queue_item *item)
{
    size_t index = 0;
    while (index < COST_CLASS_COUNT - 1 && item->average_turn_ns > FIRST_CLASS_BOUND_NS << index)
        index++;
    cost_class *queue_class = &self->classes[index];
    // An idle class accumulates no credit.
    if (!queue_class->items.first)
        queue_class->used_ns = MAX(queue_class->used_ns, self->virtual_ns);
    task_queue_push(&queue_class->items, &item->task);
    self->count++;
}

run_queue_turn run_queue_pop(run_queue *self)
{
    cost_class *next = nullptr;
    for (cost_class *queue_class = self->classes; queue_class < self->classes + COST_CLASS_COUNT;
         queue_class++)
        if (queue_class->items.first && (!next || queue_class->used_ns < next->used_ns))
            next = queue_class;
    assert(next);
    self->virtual_ns = next->used_ns;
    run_queue_item *item = CONTAINER_OF(task_queue_pop(&next->items), run_queue_item, task);
    uint64_t limit_ns =
        2 * item->average_turn_ns + (uint64_t)(MAX_BURST_CREDIT_NS - next->burst_ns);
    return (run_queue_turn){item, next,
                            --self->count ? MAX(limit_ns, MIN_TIME_LIMIT_NS) : UINT64_MAX};
}

void run_queue_charge(run_queue_turn turn, uint64_t elapsed_ns, uint64_t demand_ns)
{
    uint64_t average_ns = turn.item->average_turn_ns;
    int64_t burst_ns = turn.queue_class->burst_ns + (int64_t)elapsed_ns - 2 * (int64_t)average_ns;
    turn.queue_class->burst_ns = MIN(MAX(burst_ns, 0), MAX_BURST_CREDIT_NS);
    // Samples are capped, since the kernel may have preempted the thread during a light turn.
    uint64_t max_sample_ns = 4 * average_ns + FIRST_CLASS_BOUND_NS;
    turn.queue_class->used_ns += MIN(elapsed_ns, max_sample_ns);
    turn.item->average_turn_ns = (3 * average_ns + MIN(demand_ns, max_sample_ns)) / 4;
}
