/* Control-flow graphs and their dominators. The nodes are numbered in reverse postorder from the
 * entry, 0, so an edge that does not lead to a higher number closes a loop, and a dominator comes
 * before what it dominates. The function need not be valid. Nothing here fails. */
#ifndef IR_CFG_H
#define IR_CFG_H

#include "support/map.h"
#include "support/vec.h"

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

#define NO_NODE UINT32_MAX

typedef VEC(unsigned) IndexVec;

typedef struct {
    LLVMBasicBlockRef block;
    IndexVec successors, predecessors; /* one for each edge, successors in the terminator's order */
    unsigned dominator, shortcut, depth; /* the immediate one; one further up; how many there are */
} CfgNode;

typedef struct {
    VEC(CfgNode) nodes;
    Map numbers;
} Cfg;

typedef struct {
    /* Where a block's edges go, until it answers NULL. Unset, they are its terminator's. */
    LLVMBasicBlockRef (*successor)(const void *context, LLVMBasicBlockRef block, unsigned edge);
    const void *context;
    /* Node 0 then has no block, and leads to the entry and to each block that nothing reaches. */
    bool keeps_unreachable;
} CfgView;

LLVMBasicBlockRef block_successor(LLVMBasicBlockRef block, unsigned edge);

Cfg cfg_of_function(Arena *arena, LLVMValueRef function, CfgView view);
/* NO_NODE if the block is not reached. */
unsigned cfg_node_of(const Cfg *cfg, LLVMBasicBlockRef block);
/* For a graph of something else, whose nodes the caller has added in reverse postorder. */
void cfg_add_edge(Arena *arena, Cfg *cfg, unsigned from, unsigned to);

void cfg_find_dominators(Cfg *cfg);
/* The nearest node that dominates both. `a` may be NO_NODE, which gives `b`. */
unsigned cfg_common_dominator(const Cfg *cfg, unsigned a, unsigned b);

#endif
