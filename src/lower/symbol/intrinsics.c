/* LLVM gives an intrinsic its attributes, and another release's LLVM gives it others. */
#include "lower/symbol/table.h"
#include "support/text.h"

#include <string.h>

static void remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name) {
    LLVMRemoveEnumAttributeAtIndex(function, index,
                                   LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

/* As a string, because LLVM-C cannot read a range back for the writer. The verifier allows no
 * string beside immarg, so the one string stands for both. */
static void bound_immediate(ModuleLowering *ml, LLVMValueRef function, unsigned index,
                            const char *range) {
    remove_attribute(function, index, "immarg");
    ir_add_attribute(function, index, ir_string_attribute(ml->ir, "immarg range", range));
}

static void restate(ModuleLowering *ml, LLVMValueRef intrinsic, const char *name) {
    const Edition *edition = ml->edition;
    if (edition->lacks_nocreateundeforpoison)
        remove_attribute(intrinsic, IR_FUNCTION_ATTRIBUTES, "nocreateundeforpoison");
    if (string_starts_with(name, "mem") && edition->block_moves_are_nosync)
        ir_add_function_attribute(ml->ir, intrinsic, "nosync");
    if (string_starts_with(name, "prefetch") && edition->bounds_prefetch_arguments) {
        bound_immediate(ml, intrinsic, 2, "i32 0, 2");
        bound_immediate(ml, intrinsic, 3, "i32 0, 4");
        bound_immediate(ml, intrinsic, 4, "i32 0, 2");
    }
    if (string_starts_with(name, "memcpy") && edition->block_moves_take_alignment) {
        remove_attribute(intrinsic, 1, "noalias");
        remove_attribute(intrinsic, 2, "noalias");
    }
}

void symbol_restate_intrinsics(ModuleLowering *ml) {
    for (LLVMValueRef function = LLVMGetFirstFunction(ml->ir->module); function;
         function = LLVMGetNextFunction(function))
        if (LLVMGetIntrinsicID(function))
            restate(ml, function, value_name(function) + strlen("llvm."));
}
