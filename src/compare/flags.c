/* A flag is idle if each load of it can only see stores of one constant. That is found by going
 * back from the load, along every path, to the nearest store. */
#include "compare/flags.h"

#include "ir/cfg.h"
#include "ir/instruction.h"

/* Between a test and the stores that reach it. This keeps the search linear in the function. */
enum { MOST_INSTRUCTIONS = 4000 };

/* Works backwards from one load. */
typedef struct {
    Arena *arena;
    const Cfg *cfg;
    LLVMValueRef slot;
    LLVMValueRef value;        /* that every store so far has given it */
    VEC(LLVMValueRef) pending; /* instructions to go back from */
    Map seen;                  /* of those */
    size_t steps;
} Search;

static bool add_predecessors(Search *search, LLVMBasicBlockRef block) {
    unsigned node = cfg_node_of(search->cfg, block);
    const CfgNode *nodes = search->cfg->nodes.items;
    for (size_t i = 0; node != NO_NODE && i < nodes[node].predecessors.count; i++) {
        LLVMValueRef jump =
            LLVMGetBasicBlockTerminator(nodes[nodes[node].predecessors.items[i]].block);
        if (++search->steps > MOST_INSTRUCTIONS)
            return false;
        if (!map_get_pointer(&search->seen, jump))
            vec_push(search->arena, &search->pending, jump);
        map_put_pointer(search->arena, &search->seen, jump, jump);
    }
    return node != 0;
}

/* Returns false if the flag may be unset there, or hold another value. */
static bool go_back_from(Search *search, LLVMValueRef instruction) {
    for (LLVMValueRef at = instruction; at; at = LLVMGetPreviousInstruction(at)) {
        if (++search->steps > MOST_INSTRUCTIONS)
            return false;
        if (LLVMIsAStoreInst(at) && LLVMGetOperand(at, 1) == search->slot) {
            search->value = search->value ? search->value : LLVMGetOperand(at, 0);
            return search->value == LLVMGetOperand(at, 0);
        }
    }
    return add_predecessors(search, LLVMGetInstructionParent(instruction));
}

/* The constant that the load always gives, or NULL. */
static LLVMValueRef loaded_constant(const Cfg *cfg, LLVMValueRef load) {
    Search search = {arena_create(), cfg, .slot = LLVMGetOperand(load, 0)};
    bool is_known = go_back_from(&search, load);
    for (size_t i = 0; is_known && i < search.pending.count; i++)
        is_known = go_back_from(&search, search.pending.items[i]);
    arena_destroy(search.arena);
    return is_known ? LLVMIsAConstantInt(search.value) : NULL;
}

/* The branch that is the only use of a load, or NULL. */
static LLVMValueRef test_of(LLVMValueRef load) {
    LLVMUseRef use = LLVMIsALoadInst(load) ? LLVMGetFirstUse(load) : NULL;
    return use && !LLVMGetNextUse(use) ? LLVMIsABranchInst(LLVMGetUser(use)) : NULL;
}

static bool is_idle_flag(const Cfg *cfg, LLVMValueRef slot) {
    if (!LLVMIsAAllocaInst(slot) || !ir_type_is_truth(LLVMGetAllocatedType(slot)))
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) ? !LLVMIsAConstantInt(LLVMGetOperand(user, 0))
                                   : !test_of(user) || !loaded_constant(cfg, user))
            return false;
    }
    return true;
}

IdleFlags idle_flags_find(Arena *arena, LLVMValueRef function) {
    IdleFlags flags = {0};
    Cfg cfg = cfg_of_function(arena, function, (CfgView){0});
    for (LLVMValueRef slot = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)); slot;
         slot = LLVMGetNextInstruction(slot)) {
        if (!is_idle_flag(&cfg, slot))
            continue;
        map_put_pointer(arena, &flags.slots, slot, slot);
        for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef load = LLVMGetUser(use), test = test_of(load);
            if (test)
                map_put_pointer(
                    arena, &flags.targets, test,
                    LLVMGetSuccessor(test, LLVMIsNull(loaded_constant(&cfg, load)) ? 1 : 0));
        }
    }
    return flags;
}
