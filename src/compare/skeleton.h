/* The ARC level's account of one function, as it is being written. */
#ifndef COMPARE_SKELETON_H
#define COMPARE_SKELETON_H

#include "compare/flags.h"
#include "compare/outline.h"
#include "compare/slice.h"
#include "ir/contents.h"

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    const Slice *slice;
    Outline *outline;
    IdleFlags idle_flags;
    Text key, shown; /* the line so far */
    Serials values, slots, data, terms, labels;
    VEC(LLVMValueRef)
    undefined; /* data and terms that were referred to, and are yet to be spelled out */
} Skeleton;

Skeleton skeleton_new(ModuleOutline *outline, LLVMModuleRef module, const Slice *slice,
                      const char *name, bool is_function);
void skeleton_say(Skeleton *skeleton, const char *format, ...) PRINTF_LIKE(2, 3);
void skeleton_end_line(Skeleton *skeleton);

/* Whether a load gets a line of its own, which shows when it is done. */
bool skeleton_orders_load(const Skeleton *skeleton, LLVMValueRef load);

/* Says what a value is: an earlier result, a variable, a constant, or a term made of them.
 * Arithmetic outside the slice is just "_". */
void skeleton_describe(Skeleton *skeleton, LLVMValueRef value);

#endif
