/* LLVM's verifier. It crashes on an ARC intrinsic in dead code of a function that may have
 * funclets, as it looks up which funclet the block is in; so it is not shown those callees. */
#include "ir/cfg.h"
#include "ir/instruction.h"
#include "ir/module.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <string.h>

typedef struct {
    LLVMValueRef call, callee;
} DetachedCall;

typedef VEC(DetachedCall) DetachedCallVec;

static void set_callee(LLVMValueRef call, LLVMValueRef callee) {
    LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, callee);
}

static void detach_dead_intrinsics(Arena *arena, LLVMValueRef function, DetachedCallVec *detached) {
    Cfg live = cfg_of_function(arena, function, (CfgView){0});
    for (LLVMValueRef call = first_instruction(function); call; call = next_instruction(call)) {
        LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMGetCalledValue(call) : NULL;
        if (callee && string_starts_with(value_name(callee), "llvm.objc.") &&
            cfg_node_of(&live, LLVMGetInstructionParent(call)) == NO_NODE) {
            vec_push(arena, detached, (DetachedCall){call, callee});
            set_callee(call, LLVMGetPoison(LLVMTypeOf(callee)));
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
    return function ? arena_printf(arena, "%s\nin function '%s'", objection, value_name(function))
                    : objection;
}

static DetachedCallVec detach_calls(Arena *arena, LLVMModuleRef module) {
    DetachedCallVec detached = {0};
    bool may_have_funclets = strstr(LLVMGetTarget(module), "windows");
    for (LLVMValueRef function = LLVMGetFirstFunction(module); may_have_funclets && function;
         function = LLVMGetNextFunction(function))
        if (LLVMHasPersonalityFn(function))
            detach_dead_intrinsics(arena, function, &detached);
    return detached;
}

static void restore_calls(const DetachedCallVec *detached) {
    for (size_t i = 0; i < detached->count; i++)
        set_callee(detached->items[i].call, detached->items[i].callee);
}

const char *module_verify(Arena *arena, const IrModule *module) {
    DetachedCallVec detached = detach_calls(arena, module->ref);
    const char *objection = find_objection(arena, module->ref);
    restore_calls(&detached);
    return objection;
}

LLVMValueRef module_invalid_function(Arena *arena, const IrModule *module) {
    DetachedCallVec detached = detach_calls(arena, module->ref);
    LLVMValueRef function = find_invalid_function(module->ref);
    restore_calls(&detached);
    return function;
}

bool module_passes_plain_verifier(Arena *arena, const IrModule *module) {
    DetachedCallVec detached = detach_calls(arena, module->ref);
    restore_calls(&detached);
    return !detached.count && !find_objection(arena, module->ref);
}
