#include "agents/query/disc_filter.h"

void gw_filter_runs_portable(const gw_agent_columns *source, const gw_spatial_run *runs,
                             size_t run_count, const gw_disc_query *query, gw_slot_list *list)
{
    // Local copies cannot alias the stores. The loop has no branch on the data.
    const gw_agent_columns columns = *source;
    const gw_disc_query disc = *query;
    gw_slot_list result = *list;
    for (size_t run_index = 0; run_index < run_count; run_index++) {
        gw_spatial_run run = runs[run_index];
        for (uint32_t i = run.first; i < run.end; i++) {
            bool touches =
                gw_touches_disc(disc, (gw_point){columns.x[i], columns.y[i]}, columns.radii[i]);
            bool has_group = !disc.groups | ((columns.groups[i] & disc.groups) != 0);
            result.slots[result.count] = columns.slots[i];
            result.count += touches & has_group & (columns.slots[i] != disc.excluded_slot);
            result.unfiltered_count += touches;
        }
        result.work += gw_get_run_work(run);
    }
    *list = result;
}
