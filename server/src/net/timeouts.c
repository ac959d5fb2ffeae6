#include "net/timeouts.h"

#include "net/output.h"

/// How long a rejected client has to read the error. Closing with unread input would reset it.
constexpr uint64_t LINGER_MS = 1000;

typedef struct deadline {
    uint64_t time_ms;
    setting limit; ///< SETTING_NONE for the linger.
} deadline;

static deadline get_earliest_deadline(const connection *self)
{
    if (self->output_ended)
        return (deadline){self->timeouts.write_ms + LINGER_MS, SETTING_NONE};
    const deadline starts[] = {
        {self->timeouts.handshake_ms, SETTING_TLS_TIMEOUT_MS},
        {self->timeouts.auth_ms, SETTING_AUTH_TIMEOUT_MS},
        {self->timeouts.frame_ms, SETTING_FRAME_TIMEOUT_MS},
        {self->timeouts.write_ms, SETTING_WRITE_TIMEOUT_MS},
        {self->timeouts.half_close_ms, SETTING_HALF_CLOSE_MS},
    };
    deadline earliest = {.time_ms = UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        uint64_t time_ms = starts[i].time_ms + connection_get_limit(self, starts[i].limit);
        if (starts[i].time_ms && time_ms < earliest.time_ms)
            earliest = (deadline){time_ms, starts[i].limit};
    }
    return earliest;
}

static void on_timeout(uv_timer_t *timer)
{
    connection *self = timer->data;
    setting limit = get_earliest_deadline(self).limit;
    bool can_reply = self->state == CONNECTION_READING;
    self->loop->context.thread.now_ns = clock_now_ns();
    if (can_reply && limit == SETTING_AUTH_TIMEOUT_MS) {
        connection_reject(self, STATUS(UNAUTHENTICATED), limit, "no token was presented in time");
    } else if (can_reply && limit == SETTING_FRAME_TIMEOUT_MS) {
        connection_reject(self, STATUS(OVER_LIMIT), limit, "the frame was not completed in time");
    } else {
        if (limit)
            counter_add(&connection_get_counters(self)->rejections[limit], 1);
        connection_close(self, CLOSE_LIMIT);
    }
    connection_flush_and_rearm(self, false);
}

static void set_running(uint64_t *start_ms, bool is_running, uint64_t now_ms)
{
    if (!is_running)
        *start_ms = 0;
    else if (!*start_ms)
        *start_ms = now_ms;
}

void timeouts_update(connection *self)
{
    uint64_t now_ms = uv_now(&self->loop->uv);
    timeout_starts *starts = &self->timeouts;
    bool is_established = transport_is_established(&self->transport);
    set_running(&starts->handshake_ms, !is_established, now_ms);
    set_running(&starts->auth_ms,
                is_established && !self->is_authenticated && self->state < CONNECTION_ENDING,
                now_ms);
    set_running(&starts->frame_ms, self->state == CONNECTION_READING && self->input, now_ms);
    set_running(&starts->write_ms, output_can_send(self) || self->output_ended, now_ms);
    // TCP does not distinguish a client that has closed from one that has only finished sending.
    set_running(&starts->half_close_ms, self->state == CONNECTION_WAITING && self->is_half_closed,
                now_ms);
    uint64_t time_ms = get_earliest_deadline(self).time_ms;
    if (time_ms == UINT64_MAX)
        uv_timer_stop(&self->timer);
    else
        uv_timer_start(&self->timer, on_timeout, time_ms > now_ms ? time_ms - now_ms : 0, 0);
}
