#include "handler.h"

#include "request/context.h"

// The linker's --wrap option puts the wrappers in the table of commands.
handler handle_real_query __asm__("__real_handle_check_barriers");
handler handle_wrapped_query __asm__("__wrap_handle_check_barriers");
handler handle_real_tick __asm__("__real_handle_tick");
handler handle_wrapped_tick __asm__("__wrap_handle_tick");

static status_code run_until_over_budget(request_context *self)
{
    self->progress = self;
    gw_segment segment = {{0.5f, 0.5f}, {3.5f, 2.5f}};
    gw_status status = GW_OK;
    for (uint8_t result; status == GW_OK;)
        status = gw_barrier_check_many(self->thread->search, self->entry->scene, &segment, 1,
                                       &(gw_barrier_options){}, &result);
    return status;
}

status_code handle_wrapped_query(request_context *self)
{
    return self->request->id == ENDLESS_REQUEST_ID ? run_until_over_budget(self)
                                                   : handle_real_query(self);
}

status_code handle_wrapped_tick(request_context *self)
{
    if (self->request->id != ENDLESS_REQUEST_ID)
        return handle_real_tick(self);
    self->must_finish = true; // As for a real tick that has started.
    return run_until_over_budget(self);
}
