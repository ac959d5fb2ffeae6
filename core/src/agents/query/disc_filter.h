/// The inner loop of a search for agents: the exact test of each candidate against a disc.
#pragma once

#include "agents/query/agent_index.h"

/// A filter reads and writes up to this many elements at a time, and so past the end of a run.
constexpr uint32_t GW_FILTER_LANES = 8;

typedef struct gw_agent_columns {
    const float *x, *y, *radii;
    const uint32_t *groups, *slots;
} gw_agent_columns;

/// Appends to `list` the agents of `runs` that `query` accepts, and adds to its other counts.
typedef void gw_disc_filter(const gw_agent_columns *columns, const gw_spatial_run *runs,
                            size_t run_count, const gw_disc_query *query, gw_slot_list *list);

gw_disc_filter gw_filter_runs_portable, gw_filter_runs_avx2;

static inline gw_disc_filter *gw_select_disc_filter([[maybe_unused]] gw_vectors vectors)
{
#ifdef __x86_64__
    if (vectors != GW_VECTORS_PORTABLE)
        return gw_filter_runs_avx2;
#endif
    return gw_filter_runs_portable;
}

static inline int64_t gw_get_run_work(gw_spatial_run run)
{
    return GW_WORK_INDEX_ROW + (int64_t)(run.end - run.first) * GW_WORK_TEST_AGENT;
}
