/* What the ARC level keeps, and what it looks through. */
#ifndef COMPARE_RELEVANCE_H
#define COMPARE_RELEVANCE_H

#include "ir/address.h"
#include "support/vec.h"

/* The value itself, behind casts and the ARC calls that hand their argument back. */
LLVMValueRef underlying_value(LLVMValueRef value);

bool value_holds_pointers(LLVMValueRef value);

/* However the steps are divided, an address is its base, its variable steps and one offset. */
typedef struct {
    LLVMValueRef base;
    VEC(GepStep) steps; /* the last comes first */
    int64_t offset;
} AddressParts;

AddressParts address_take_apart(Arena *arena, LLVMTargetDataRef layout, LLVMValueRef pointer);

/* Whether a load of pointers gets a line of its own. Others are described where they are used. */
bool is_ordered_load(LLVMModuleRef module, LLVMValueRef load);

/* Whether it is known by its contents, as other modules cannot name it. */
bool is_private_data(LLVMValueRef global);

/* Whether it gives the same whenever it is done, as for an ivar's offset. */
bool is_timeless_load(LLVMValueRef load);

/* The name that a function of libm shares with its other precisions and its intrinsic, or NULL. */
const char *mathematical_name(const char *function);

/* A call that may write numbers through a pointer, and need not be reported. */
bool is_quiet_write(LLVMValueRef call);

/* Every call does, but those of mathematics and of intrinsics that move no pointers. */
bool is_reported_call(LLVMValueRef instruction);

/* Pointers carry ownership, and constants steer cleanups and the Blocks runtime. */
bool is_reported_store(LLVMValueRef store);

#endif
