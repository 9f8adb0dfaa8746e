#include "compare/flags.h"

#include "support/vec.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

/* Between a test and the stores that reach it. This keeps the search linear in the function. */
enum { MOST_INSTRUCTIONS = 4000 };

/* Works backwards from one load. */
typedef struct {
    Arena *arena;
    LLVMValueRef slot;
    LLVMValueRef value;        /* that every store so far has given it */
    VEC(LLVMValueRef) pending; /* instructions to go back from */
    Map seen;                  /* of those */
    size_t steps;
} Search;

static bool add_predecessors(Search *search, LLVMBasicBlockRef block) {
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef jump = LLVMGetUser(use);
        if (!LLVMIsATerminatorInst(jump) || ++search->steps > MOST_INSTRUCTIONS)
            return false;
        if (!map_get_pointer(&search->seen, jump))
            vec_push(search->arena, &search->pending, jump);
        map_put_pointer(search->arena, &search->seen, jump, jump);
    }
    return block != LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block));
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
static LLVMValueRef loaded_constant(LLVMValueRef load) {
    Search search = {arena_create(), .slot = LLVMGetOperand(load, 0)};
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

static bool is_idle_flag(LLVMValueRef slot) {
    if (!LLVMIsAAllocaInst(slot) ||
        LLVMGetAllocatedType(slot) != LLVMInt1TypeInContext(LLVMGetTypeContext(LLVMTypeOf(slot))))
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) ? !LLVMIsAConstantInt(LLVMGetOperand(user, 0))
                                   : !test_of(user) || !loaded_constant(user))
            return false;
    }
    return true;
}

IdleFlags idle_flags_find(Arena *arena, LLVMValueRef function) {
    IdleFlags flags = {0};
    for (LLVMValueRef slot = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)); slot;
         slot = LLVMGetNextInstruction(slot)) {
        if (!is_idle_flag(slot))
            continue;
        map_put_pointer(arena, &flags.slots, slot, slot);
        for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef load = LLVMGetUser(use), test = test_of(load);
            if (test)
                map_put_pointer(arena, &flags.targets, test,
                                LLVMGetSuccessor(test, LLVMIsNull(loaded_constant(load)) ? 1 : 0));
        }
    }
    return flags;
}
