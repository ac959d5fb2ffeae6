/// Partial labels, and the shortest paths that they do not cover yet.
#pragma once

#include "index/subgoal/build.h"

/// A subgoal in a tree of shortest paths.
typedef struct gw_path_tree_node {
    uint32_t subgoal, distance;
    uint32_t parent; ///< An index in the same tree, before this one. The root's is itself.
} gw_path_tree_node;

typedef struct gw_label_entry {
    uint32_t hub, distance;
} gw_label_entry;

typedef struct gw_label {
    gw_buffer entries;
    uint32_t count;
} gw_label;

typedef struct gw_label_builder {
    const gw_subgoal_builder *builder;
    const gw_subgoal_graph *graph;
    gw_label *labels; ///< By subgoal. Hubs are numbered in the order that they were chosen.
    uint32_t hub_count;
    int64_t work;

    gw_path_tree_node *tree; ///< The one last built.
    uint32_t tree_size;
    // For building it.
    gw_path_tree_node *reached; ///< By subgoal.
    uint32_t *touched, *from_root;
    uint64_t *heap;
} gw_label_builder;

gw_status gw_label_builder_init(gw_label_builder *self, const gw_subgoal_builder *builder,
                                const gw_subgoal_graph *graph);
void gw_label_builder_destroy(gw_label_builder *self);

/// Builds the tree of the subgoals whose distance from `root` the labels so far do not give.
gw_status gw_build_pruned_tree(gw_label_builder *self, uint32_t root);

/// Counts `subgoal` as the next hub, once its tree is in the labels.
void gw_count_hub(gw_label_builder *self, uint32_t subgoal);

/// Writes into `order` some subgoals that are not hubs yet and that the most uncovered paths go
/// through, best first, and into `count` how many.
gw_status gw_choose_hubs(gw_label_builder *self, const bool *is_hub, uint32_t *order,
                         uint32_t *count);
