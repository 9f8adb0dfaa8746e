#include "explain/region.h"

#include <llvm-c/Core.h>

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

typedef struct {
    Arena *arena;
    Regions regions;
    Region *root;        /* has no block, and leads to every entry */
    RegionVec postorder; /* without the root */
} Finder;

/* Returns the block's region if that is new, or NULL. */
static Region *add_edge(Finder *finder, Region *from, LLVMBasicBlockRef block) {
    Region *known = map_get_pointer(&finder->regions.by_block, block);
    Region *to = known ? known : ARENA_BOX(finder->arena, Region, .block = block);
    map_put_pointer(finder->arena, &finder->regions.by_block, block, to);
    vec_push(finder->arena, &from->successors, to);
    vec_push(finder->arena, &to->predecessors, from);
    return known ? NULL : to;
}

static void search_from(Finder *finder, LLVMBasicBlockRef entry) {
    RegionVec path = {0};
    vec_push(finder->arena, &path, add_edge(finder, finder->root, entry));
    while (path.count) {
        Region *region = vec_last(&path);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(region->block);
        unsigned done = (unsigned)region->successors.count;
        if (done == LLVMGetNumSuccessors(terminator)) {
            vec_push(finder->arena, &finder->postorder, path.items[--path.count]);
            continue;
        }
        Region *next = add_edge(finder, region, LLVMGetSuccessor(terminator, done));
        if (next)
            vec_push(finder->arena, &path, next);
    }
}

/* Shortcuts have the lengths of a skew-binary numbering, so a walk outwards is logarithmic. */
static void set_parent(Region *region, Region *parent) {
    Region *far = parent->shortcut;
    region->parent = parent;
    region->depth = parent->depth + 1;
    region->shortcut =
        parent->depth - far->depth == far->depth - far->shortcut->depth ? far->shortcut : parent;
}

static Region *common_dominator(Region *a, Region *b) {
    while (a != b) {
        Region **later = a->rank > b->rank ? &a : &b;
        size_t goal = a->rank > b->rank ? b->rank : a->rank;
        *later = (*later)->shortcut->rank >= goal ? (*later)->shortcut : (*later)->parent;
    }
    return a;
}

/* The iteration of Cooper, Harvey and Kennedy. */
static void find_parents(const Finder *finder) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = finder->postorder.count; i--;) {
            Region *region = finder->postorder.items[i], *parent = NULL;
            for (size_t j = 0; j < region->predecessors.count; j++) {
                Region *from = region->predecessors.items[j];
                if (from->shortcut)
                    parent = parent ? common_dominator(parent, from) : from;
            }
            has_changed |= parent != region->parent;
            set_parent(region, parent ? parent : finder->root);
        }
    }
}

static void number_block(Finder *finder, Region *region) {
    Regions *regions = &finder->regions;
    region->start = regions->instructions.count;
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(region->block); instruction;
         instruction = LLVMGetNextInstruction(instruction))
        vec_push(finder->arena, &regions->instructions, (PlacedInstruction){instruction, region});
    region->block_end = region->end = regions->instructions.count;
    for (size_t i = 0; i < region->successors.count; i++)
        vec_push(finder->arena, &region->successors.items[i]->entrances, region->block_end - 1);
}

static void number_instructions(Finder *finder) {
    RegionVec pending = finder->root->children;
    while (pending.count) {
        Region *region = pending.items[--pending.count];
        number_block(finder, region);
        for (size_t i = 0; i < region->children.count; i++)
            vec_push(finder->arena, &pending, region->children.items[i]);
    }
    for (size_t i = 0; i < finder->postorder.count; i++) {
        const Region *region = finder->postorder.items[i];
        if (region->parent->end < region->end)
            region->parent->end = region->end;
    }
}

static void add_as_exit(Arena *arena, Region *target) {
    for (size_t i = 0; i < target->predecessors.count; i++)
        for (Region *left = target->predecessors.items[i];
             left != target->parent && !(left->exits.count && vec_last(&left->exits) == target);
             left = left->parent)
            vec_push(arena, &left->exits, target);
}

Regions regions_find(Arena *arena, LLVMValueRef function) {
    Finder finder = {arena, .root = ARENA_NEW(arena, Region)};
    finder.root->shortcut = finder.root;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        if (!map_get_pointer(&finder.regions.by_block, block))
            search_from(&finder, block);
    for (size_t i = 0; i < finder.postorder.count; i++)
        finder.postorder.items[i]->rank = finder.postorder.count - i;
    find_parents(&finder);
    for (size_t i = 0; i < finder.postorder.count; i++) {
        Region *region = finder.postorder.items[i];
        vec_push(arena, &region->parent->children, region);
        add_as_exit(arena, region);
    }
    number_instructions(&finder);
    return finder.regions;
}

const Region *regions_around(const Regions *regions, size_t first, size_t last) {
    const Region *region = regions->instructions.items[first].region;
    while (region->end <= last)
        region = region->shortcut->end <= last ? region->shortcut : region->parent;
    return region;
}

bool region_leaves_around(const Region *outer, const Region *inner, const Region *exit) {
    return !inner || positions_next(&exit->entrances, outer->start) < inner->start ||
           positions_next(&exit->entrances, inner->end) < outer->end;
}
