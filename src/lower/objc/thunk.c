/* -fobjc-direct-precondition-thunk takes the preconditions out of a direct method. A caller that
 * cannot be sure of them calls a thunk of its own module, which sees to them and then passes its
 * arguments on, untouched, in a tail call. */
#include "lower/abi/attributes.h"
#include "lower/function.h"
#include "lower/local.h"
#include "lower/objc/direct.h"
#include "lower/objc/method.h"
#include "lower/symbol.h"

bool direct_methods_have_thunks(const ModuleLowering *ml) {
    return ml->options->direct_precondition_thunks && ml->edition->has_direct_thunks &&
           objc_runtime_is_apple(ml->options->runtime);
}

static void forward(Lowering *lw, IrValue method) {
    IrCallee thunk = lw->b->function;
    IrValue *arguments = ARENA_ARRAY(lw->arena, IrValue, thunk.type->count);
    for (unsigned i = 0; i < thunk.type->count; i++)
        arguments[i] = ir_parameter(thunk, i);
    IrValue result =
        ir_call(lw->b, (IrCallee){method, thunk.type}, arguments, thunk.type->count, "");
    LLVMSetTailCallKind(result.ref, LLVMTailCallKindMustTail);
    attributes_apply(lw->module, result.ref, lw->signature, NULL);
    attributes_apply_cxx(lw->module, result.ref, lw->signature, NULL);
    ir_ret(lw->b, result.type->kind == IR_VOID ? NO_VALUE : result);
    ir_enter_block(lw->b, ir_new_block(lw->b, "dummy_ret_block"));
}

static Lowering *thunk_begin(ModuleLowering *ml, const MethodDecl *method, const char *name) {
    MethodDecl *thunk = arena_copy(ml->arena, method, sizeof *method);
    thunk->body = NULL;
    thunk->attributes = (Attributes){0};
    thunk->self = (VarDecl *)function_helper_parameter(ml, type_id(ml->unit->types), "self");
    const VarDecl **parameters = ARENA_ARRAY(ml->arena, const VarDecl *, method->params.count + 1);
    for (size_t i = 0; i <= method->params.count; i++)
        parameters[i] = i ? method->params.items[i - 1] : thunk->self;
    const Signature *signature = signature_of_method(ml, method);
    IrCallee code = symbol_add_function(
        ml,
        &(GeneratedFunction){name, signature, .linkage = LLVMLinkOnceODRLinkage, .method = thunk});
    LLVMSetUnnamedAddress(code.pointer.ref, LLVMGlobalUnnamedAddr);
    return function_begin(ml, &(FunctionStart){.code = code,
                                               .signature = signature,
                                               .result_type = method->result,
                                               .parameters = parameters,
                                               .parameter_count = method->params.count + 1,
                                               .method = thunk,
                                               .is_thunk = true});
}

IrValue direct_thunk(ModuleLowering *ml, const MethodDecl *method) {
    IrValue target = method_direct_function(ml, method);
    const char *name = arena_printf(ml->arena, "%s_thunk", value_name(target.ref));
    if (!ir_find_symbol(ml->ir, name).ref) {
        Lowering *lw = thunk_begin(ml, method, name);
        direct_check_preconditions(lw);
        forward(lw, target);
        function_end(lw, NO_LOC);
    }
    return ir_find_symbol(ml->ir, name);
}
