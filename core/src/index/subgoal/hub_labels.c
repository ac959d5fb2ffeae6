/// Makes each subgoal a hub in turn, of the subgoals that need it.
#include "index/subgoal/pruned_dijkstra.h"

/// The hops of all hubs so far. They are in the order that their entries were added.
typedef struct hop_table {
    gw_buffer next_hops;
    gw_buffer owners; ///< The subgoal of each.
    uint32_t count;
} hop_table;

static gw_status add_hub(gw_label_builder *self, hop_table *table, uint32_t subgoal)
{
    const gw_allocator *allocator = self->builder->allocator;
    gw_status status = gw_build_pruned_tree(self, subgoal);
    size_t count = (size_t)table->count + self->tree_size;
    if (status == GW_LIMIT || count > GW_SUBGOAL_MAX_LABEL_ENTRIES)
        return GW_LIMIT;
    gw_next_hop *next_hops =
        gw_buffer_reserve(&table->next_hops, allocator, count * sizeof *next_hops);
    uint16_t *owners = gw_buffer_reserve(&table->owners, allocator, count * sizeof *owners);
    if (!next_hops || !owners)
        return GW_OUT_OF_MEMORY;

    for (uint32_t i = 0; i < self->tree_size; i++) {
        const gw_path_tree_node *node = &self->tree[i];
        gw_label *label = &self->labels[node->subgoal];
        gw_label_entry *entries =
            gw_buffer_reserve(&label->entries, allocator, (label->count + 1) * sizeof *entries);
        if (!entries)
            return GW_OUT_OF_MEMORY;
        entries[label->count++] = (gw_label_entry){self->hub_count, node->distance};
        owners[table->count + i] = (uint16_t)node->subgoal;
        next_hops[table->count + i] =
            (gw_next_hop){gw_pack_cell(gw_get_subgoal_cell(self->builder->index, node->subgoal)),
                          i ? table->count + node->parent : GW_HOP_END + self->hub_count};
    }
    table->count = (uint32_t)count;
    gw_count_hub(self, subgoal);
    return GW_OK;
}

static gw_status add_hubs(gw_label_builder *self, hop_table *table)
{
    uint32_t subgoal_count = self->graph->count;
    bool *is_hub = gw_allocate_zeroed(&self->builder->scratch, subgoal_count);
    uint32_t *order = gw_allocate(&self->builder->scratch, subgoal_count * sizeof *order);
    gw_status status = is_hub && order ? GW_OK : GW_OUT_OF_MEMORY;
    while (status == GW_OK && self->hub_count < subgoal_count) {
        uint32_t count = 0;
        status = gw_choose_hubs(self, is_hub, order, &count);
        for (uint32_t i = 0; i < count && status == GW_OK; i++) {
            is_hub[order[i]] = true;
            status = add_hub(self, table, order[i]);
        }
    }
    return status;
}

/// The sides, as bits 0 and 1, that need the entry which starts with `hop`.
static uint32_t get_hop_sides(const gw_subgoal_index *index, const hop_table *table, uint32_t hop)
{
    const uint16_t *owners = table->owners.data;
    uint32_t next = index->next_hops[hop].next;
    return gw_get_sides_toward(
        index, owners[hop], gw_unpack_cell(index->next_hops[next < GW_HOP_END ? next : hop].cell));
}

/// Gives each directed subgoal its blocks, all padding, and sets `sizes` to how many entries it
/// has.
static gw_status allocate_blocks(const gw_subgoal_builder *builder, const hop_table *table,
                                 uint32_t *sizes)
{
    gw_subgoal_index *index = builder->index;
    const uint16_t *owners = table->owners.data;
    for (uint32_t hop = 0; hop < table->count; hop++)
        for (uint32_t sides = get_hop_sides(index, table, hop); sides; sides &= sides - 1)
            sizes[owners[hop] * 2 + __builtin_ctz(sides)]++;
    uint32_t blocks = 0;
    for (uint32_t directed = 0; directed < index->subgoal_count * 2; directed++) {
        uint32_t block_count = (sizes[directed] + GW_BLOCK_ENTRIES - 1) / GW_BLOCK_ENTRIES;
        index->max_block_count =
            block_count > index->max_block_count ? block_count : index->max_block_count;
        index->directed_subgoals[directed + 1].first_block = blocks += block_count;
    }
    index->blocks = gw_allocate(builder->allocator, blocks * sizeof *index->blocks);
    if (!index->blocks)
        return GW_OUT_OF_MEMORY;
    for (gw_label_block *block = index->blocks; block < index->blocks + blocks; block++) {
        for (uint32_t i = 0; i < GW_BLOCK_ENTRIES; i++) {
            block->entries[i] = (uint64_t)GW_NO_DISTANCE / 2 << GW_HOP_BITS;
            block->hubs[i] = (uint16_t)(index->subgoal_count + i);
        }
    }
    return GW_OK;
}

static gw_status store_labels(gw_label_builder *self, hop_table *table)
{
    const gw_subgoal_builder *builder = self->builder;
    gw_subgoal_index *index = builder->index;
    index->next_hops =
        gw_shrink(builder->allocator, table->next_hops.data, table->count * sizeof(gw_next_hop));
    table->next_hops = (gw_buffer){};
    uint32_t *sizes =
        gw_allocate_zeroed(&builder->scratch, sizeof *sizes * 2 * index->subgoal_count);
    gw_status status = sizes ? allocate_blocks(builder, table, sizes) : GW_OUT_OF_MEMORY;

    const uint16_t *owners = table->owners.data;
    for (uint32_t hop = table->count; status == GW_OK && hop--;) {
        gw_label *label = &self->labels[owners[hop]];
        gw_label_entry entry = ((const gw_label_entry *)label->entries.data)[--label->count];
        for (uint32_t sides = get_hop_sides(index, table, hop); sides; sides &= sides - 1) {
            uint32_t directed = owners[hop] * 2U + (uint32_t)__builtin_ctz(sides);
            uint32_t entry_index = --sizes[directed];
            gw_label_block *block = &index->blocks[index->directed_subgoals[directed].first_block +
                                                   entry_index / GW_BLOCK_ENTRIES];
            block->entries[entry_index % GW_BLOCK_ENTRIES] =
                (uint64_t)entry.distance << GW_HOP_BITS | hop;
            block->hubs[entry_index % GW_BLOCK_ENTRIES] = (uint16_t)entry.hub;
        }
    }
    return status;
}

gw_status gw_label_subgoals(const gw_subgoal_builder *builder, const gw_subgoal_graph *graph)
{
    gw_label_builder label_builder;
    hop_table table = {};
    gw_status status = gw_label_builder_init(&label_builder, builder, graph);
    if (status == GW_OK)
        status = add_hubs(&label_builder, &table);
    if (status == GW_OK)
        status = store_labels(&label_builder, &table);
    gw_buffer_free(&table.next_hops, builder->allocator);
    gw_buffer_free(&table.owners, builder->allocator);
    gw_label_builder_destroy(&label_builder);
    return status;
}
