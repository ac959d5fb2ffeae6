#include "base/loop_task_queue.h"

#include <sys/eventfd.h>
#include <unistd.h>

static void run_tasks(uv_poll_t *poll, int, int)
{
    loop_task_queue *self = CONTAINER_OF(poll, loop_task_queue, poll);
    eventfd_read(self->wakeup_fd, &(eventfd_t){});
    pthread_mutex_lock(&self->mutex);
    task_queue tasks = self->tasks;
    self->tasks = (task_queue){};
    pthread_mutex_unlock(&self->mutex);
    for (task *item; (item = task_queue_pop(&tasks));)
        item->run(item, self->thread);
}

bool loop_task_queue_init(loop_task_queue *self, uv_loop_t *loop, thread_context *thread)
{
    *self = (loop_task_queue){.wakeup_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                              .mutex = PTHREAD_MUTEX_INITIALIZER,
                              .thread = thread};
    if (self->wakeup_fd < 0)
        return false;
    if (uv_poll_init(loop, &self->poll, self->wakeup_fd) != 0) {
        loop_task_queue_destroy(self);
        return false;
    }
    uv_poll_start(&self->poll, UV_READABLE, run_tasks);
    return true;
}

void loop_task_queue_close(loop_task_queue *self)
{
    uv_close((uv_handle_t *)&self->poll, nullptr);
}

void loop_task_queue_destroy(loop_task_queue *self)
{
    close(self->wakeup_fd);
}

void loop_task_queue_post(loop_task_queue *self, task *item)
{
    pthread_mutex_lock(&self->mutex);
    bool was_empty = !self->tasks.first;
    task_queue_push(&self->tasks, item);
    pthread_mutex_unlock(&self->mutex);
    if (was_empty)
        eventfd_write(self->wakeup_fd, 1);
}
