/* The ARC level's account of one function, as it is being written. */
#ifndef COMPARE_SKELETON_H
#define COMPARE_SKELETON_H

#include "compare/flags.h"
#include "compare/outline.h"
#include "flow/constant.h"

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    Outline *outline;
    IdleFlags idle_flags;
    Text key, shown; /* the line so far */
    Serials values, slots, data, labels;
    VEC(LLVMValueRef) undefined; /* data that was referred to, and is yet to be spelled out */
} Skeleton;

Skeleton skeleton_new(ModuleOutline *outline, LLVMModuleRef module, const char *name,
                      bool is_function);
void skeleton_say(Skeleton *skeleton, const char *format, ...) PRINTF_LIKE(2, 3);
void skeleton_end_line(Skeleton *skeleton);

/* Says what a value is: an earlier result, a variable, a constant, or an address or a test
 * made of them. Arithmetic on numbers is just "_". */
void skeleton_describe(Skeleton *skeleton, LLVMValueRef value);

#endif
