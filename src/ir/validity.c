/* LLVM's verifier. It crashes on an ARC intrinsic in dead code of a function that may have
 * funclets, as it looks up which funclet the block is in; so it is not shown those callees. */
#include "ir/global.h"
#include "ir/module.h"
#include "support/map.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <string.h>

typedef struct {
    LLVMValueRef call, callee;
} HiddenCall;

typedef VEC(HiddenCall) HiddenCallVec;

static Map find_live_blocks(Arena *arena, LLVMValueRef function) {
    Map live = {0};
    VEC(LLVMBasicBlockRef) pending = {0};
    vec_push(arena, &pending, LLVMGetEntryBasicBlock(function));
    while (pending.count) {
        LLVMBasicBlockRef block = pending.items[--pending.count];
        if (map_get_pointer(&live, block))
            continue;
        map_put_pointer(arena, &live, block, block);
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; last && i < LLVMGetNumSuccessors(last); i++)
            vec_push(arena, &pending, LLVMGetSuccessor(last, i));
    }
    return live;
}

static void set_callee(LLVMValueRef call, LLVMValueRef callee) {
    LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, callee);
}

static void hide_dead_intrinsics(Arena *arena, LLVMValueRef function, HiddenCallVec *hidden) {
    Map live = find_live_blocks(arena, function);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        if (map_get_pointer(&live, block))
            continue;
        for (LLVMValueRef call = LLVMGetFirstInstruction(block); call;
             call = LLVMGetNextInstruction(call)) {
            LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMGetCalledValue(call) : NULL;
            if (callee && string_starts_with(ir_name_of(callee), "llvm.objc.")) {
                vec_push(arena, hidden, (HiddenCall){call, callee});
                set_callee(call, LLVMGetPoison(LLVMTypeOf(callee)));
            }
        }
    }
}

static LLVMValueRef find_invalid_function(LLVMModuleRef module) {
    LLVMValueRef function = LLVMGetFirstFunction(module);
    while (function &&
           (LLVMIsDeclaration(function) || !LLVMVerifyFunction(function, LLVMReturnStatusAction)))
        function = LLVMGetNextFunction(function);
    return function;
}

static const char *find_objection(Arena *arena, LLVMModuleRef module) {
    char *message = NULL;
    bool invalid = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
    const char *objection = llvm_take_message(arena, message);
    if (!invalid)
        return NULL;
    LLVMValueRef function = find_invalid_function(module);
    return function ? arena_printf(arena, "%s\nin function '%s'", objection, ir_name_of(function))
                    : objection;
}

static HiddenCallVec hide_calls(Arena *arena, LLVMModuleRef module) {
    HiddenCallVec hidden = {0};
    bool may_have_funclets = strstr(LLVMGetTarget(module), "windows");
    for (LLVMValueRef function = LLVMGetFirstFunction(module); may_have_funclets && function;
         function = LLVMGetNextFunction(function))
        if (LLVMHasPersonalityFn(function))
            hide_dead_intrinsics(arena, function, &hidden);
    return hidden;
}

static void restore_calls(const HiddenCallVec *hidden) {
    for (size_t i = 0; i < hidden->count; i++)
        set_callee(hidden->items[i].call, hidden->items[i].callee);
}

const char *module_verify(Arena *arena, const IrModule *module) {
    HiddenCallVec hidden = hide_calls(arena, module->ref);
    const char *objection = find_objection(arena, module->ref);
    restore_calls(&hidden);
    return objection;
}

LLVMValueRef module_invalid_function(Arena *arena, const IrModule *module) {
    HiddenCallVec hidden = hide_calls(arena, module->ref);
    LLVMValueRef function = find_invalid_function(module->ref);
    restore_calls(&hidden);
    return function;
}

bool module_passes_plain_verifier(Arena *arena, const IrModule *module) {
    HiddenCallVec hidden = hide_calls(arena, module->ref);
    restore_calls(&hidden);
    return !hidden.count && !find_objection(arena, module->ref);
}
