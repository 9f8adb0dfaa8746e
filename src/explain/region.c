#include "explain/region.h"

#include <llvm-c/Core.h>
#include <sys/param.h>

static size_t count_before(const Positions *positions, size_t position) {
    size_t low = 0, high = positions->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (positions->items[middle] < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t positions_next(const Positions *positions, size_t from) {
    size_t index = count_before(positions, from);
    return index < positions->count ? positions->items[index] : NO_POSITION;
}

size_t positions_previous(const Positions *positions, size_t end) {
    size_t count = count_before(positions, end);
    return count ? positions->items[count - 1] : NO_POSITION;
}

static void number_block(Arena *arena, Regions *regions, Region *region) {
    region->start = regions->instructions.count;
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(region->node->block); instruction;
         instruction = LLVMGetNextInstruction(instruction))
        vec_push(arena, &regions->instructions, (PlacedInstruction){instruction, region});
    region->block_end = region->end = regions->instructions.count;
    for (size_t i = 0; i < region->node->successors.count; i++)
        vec_push(arena, &regions->all[region->node->successors.items[i]].entrances,
                 region->block_end - 1);
}

static void add_as_exit(Arena *arena, Region *all, const Region *target) {
    for (size_t i = 0; i < target->node->predecessors.count; i++)
        for (Region *left = &all[target->node->predecessors.items[i]];
             left != &all[target->node->dominator] &&
             !(left->exits.count && vec_last(&left->exits) == target);
             left = &all[left->node->dominator])
            vec_push(arena, &left->exits, target);
}

/* The lengths follow a skew-binary numbering, so any part of a chain takes logarithmically many. */
static void add_leap(Region *region) {
    const Region *next = region->exits.count == 1 ? region->exits.items[0] : NULL;
    if (!next || next <= region)
        return;
    region->leap.to = next;
    region->leap.start = region->start;
    region->leap.end = region->end;
    region->leap.length = 1;
    if (!next->leap.to || next->leap.length != next->leap.to->leap.length)
        return;
    for (int i = 0; i < 2; i++, next = next->leap.to) {
        region->leap.to = next->leap.to;
        region->leap.start = MIN(region->leap.start, next->leap.start);
        region->leap.end = MAX(region->leap.end, next->leap.end);
        region->leap.length += next->leap.length;
    }
}

Regions regions_find(Arena *arena, LLVMValueRef function) {
    Regions regions = {.cfg =
                           cfg_of_function(arena, function, (CfgView){.keeps_unreachable = true})};
    cfg_find_dominators(&regions.cfg);
    unsigned count = regions.cfg.nodes.count;
    Region *all = regions.all = ARENA_ARRAY(arena, Region, count);
    IndexVec *children = ARENA_ARRAY(arena, IndexVec, count);
    for (unsigned i = 0; i < count; i++)
        all[i].node = &regions.cfg.nodes.items[i];
    for (unsigned i = count; --i;) {
        vec_push(arena, &children[all[i].node->dominator], i);
        add_as_exit(arena, all, &all[i]);
    }
    /* Down the dominator tree, depth first. */
    for (IndexVec pending = children[0]; pending.count;) {
        unsigned next = pending.items[--pending.count];
        number_block(arena, &regions, &all[next]);
        for (size_t i = 0; i < children[next].count; i++)
            vec_push(arena, &pending, children[next].items[i]);
    }
    for (unsigned i = count; --i;)
        if (all[all[i].node->dominator].end < all[i].end)
            all[all[i].node->dominator].end = all[i].end;
    for (unsigned i = count; --i;)
        add_leap(&all[i]);
    return regions;
}

const Region *regions_around(const Regions *regions, size_t first, size_t last) {
    const PlacedInstruction *placed = regions->instructions.items;
    return &regions->all[cfg_common_dominator(&regions->cfg, placed[first].region - regions->all,
                                              placed[last].region - regions->all)];
}

bool region_leaves_around(const Region *outer, const Region *inner, const Region *exit) {
    return !inner || positions_next(&exit->entrances, outer->start) < inner->start ||
           positions_next(&exit->entrances, inner->end) < outer->end;
}
