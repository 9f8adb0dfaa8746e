/* Dominators are found by the iteration of Cooper, Harvey and Kennedy: a node's immediate dominator
 * is the common dominator of its predecessors, taken in reverse postorder until nothing changes.
 * Generated code has dominator trees that are thousands deep, so each node also has a shortcut up
 * the tree. Their lengths follow a skew-binary numbering, which makes a walk upwards logarithmic.
 */
#include "ir/cfg.h"

#include <llvm-c/Core.h>

LLVMBasicBlockRef block_successor(LLVMBasicBlockRef block, unsigned edge) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    return last && edge < LLVMGetNumSuccessors(last) ? LLVMGetSuccessor(last, edge) : NULL;
}

static LLVMBasicBlockRef successor(const CfgView *view, LLVMBasicBlockRef block, unsigned edge) {
    return view->successor ? view->successor(view->context, block, edge)
                           : block_successor(block, edge);
}

typedef struct {
    LLVMBasicBlockRef block;
    unsigned edges_left;
} Visit;

typedef VEC(LLVMBasicBlockRef) BlockVec;

/* The last edge is followed first, which puts the first edge's target first in the end. */
static void search(Arena *arena, const CfgView *view, LLVMBasicBlockRef next, Map *seen,
                   BlockVec *postorder) {
    VEC(Visit) path = {0};
    do {
        if (next && !map_get_pointer(seen, next)) {
            map_put_pointer(arena, seen, next, next);
            vec_push(arena, &path, (Visit){next, 0});
            while (successor(view, next, vec_last(&path).edges_left))
                vec_last(&path).edges_left++;
        }
        Visit *top = &vec_last(&path);
        next = top->edges_left ? successor(view, top->block, --top->edges_left) : NULL;
        if (!next)
            vec_push(arena, postorder, path.items[--path.count].block);
    } while (path.count);
}

Cfg cfg_of_function(Arena *arena, LLVMValueRef function, CfgView view) {
    Cfg cfg = {0};
    BlockVec entries = {0}, postorder = {0};
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = view.keeps_unreachable ? LLVMGetNextBasicBlock(block) : NULL)
        if (!map_get_pointer(&cfg.numbers, block)) {
            vec_push(arena, &entries, block);
            search(arena, &view, block, &cfg.numbers, &postorder);
        }
    if (view.keeps_unreachable)
        vec_push(arena, &cfg.nodes, (CfgNode){0});
    for (size_t i = postorder.count; i--;) {
        vec_push(arena, &cfg.nodes, (CfgNode){.block = postorder.items[i]});
        map_put_pointer(arena, &cfg.numbers, postorder.items[i], (void *)cfg.nodes.count);
    }
    for (size_t i = 0; view.keeps_unreachable && i < entries.count; i++)
        cfg_add_edge(arena, &cfg, 0, cfg_node_of(&cfg, entries.items[i]));
    for (unsigned from = view.keeps_unreachable; from < cfg.nodes.count; from++) {
        LLVMBasicBlockRef to;
        for (unsigned edge = 0; (to = successor(&view, cfg.nodes.items[from].block, edge)); edge++)
            cfg_add_edge(arena, &cfg, from, cfg_node_of(&cfg, to));
    }
    return cfg;
}

unsigned cfg_node_of(const Cfg *cfg, LLVMBasicBlockRef block) {
    return (unsigned)(uintptr_t)map_get_pointer(&cfg->numbers, block) - 1;
}

void cfg_add_edge(Arena *arena, Cfg *cfg, unsigned from, unsigned to) {
    vec_push(arena, &cfg->nodes.items[from].successors, to);
    vec_push(arena, &cfg->nodes.items[to].predecessors, from);
}

unsigned cfg_common_dominator(const Cfg *cfg, unsigned a, unsigned b) {
    while (a != b && a != NO_NODE) {
        unsigned earlier = a < b ? a : b;
        const CfgNode *later = &cfg->nodes.items[a < b ? b : a];
        a = earlier;
        b = later->shortcut >= earlier ? later->shortcut : later->dominator;
    }
    return b;
}

static void set_dominator(CfgNode *nodes, unsigned node, unsigned dominator) {
    const CfgNode *parent = &nodes[dominator], *far = &nodes[parent->shortcut];
    bool doubles = parent->depth - far->depth == far->depth - nodes[far->shortcut].depth;
    nodes[node].dominator = dominator;
    nodes[node].depth = parent->depth + 1;
    nodes[node].shortcut = doubles ? far->shortcut : dominator;
}

void cfg_find_dominators(Cfg *cfg) {
    CfgNode *nodes = cfg->nodes.items;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (unsigned i = 1; i < cfg->nodes.count; i++) {
            unsigned found = NO_NODE;
            for (size_t j = 0; j < nodes[i].predecessors.count; j++) {
                unsigned from = nodes[i].predecessors.items[j];
                if (!from || nodes[from].depth)
                    found = cfg_common_dominator(cfg, found, from);
            }
            has_changed |= found != nodes[i].dominator || !nodes[i].depth;
            set_dominator(nodes, i, found);
        }
    }
}
