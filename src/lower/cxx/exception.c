/* The exceptions of C++. */
#include "lower/cxx.h"
#include "lower/runtime_call.h"
#include "lower/signature.h"
#include "lower/symbol.h"

static IrCallee begin_catch_function(ModuleLowering *ml) {
    Ir *ir = ml->ir;
    return runtime_function(ml, "__cxa_begin_catch",
                            ir_function_type(ir, ir->ptr, IR_TYPES(ir->ptr), false));
}

/* It catches the exception first, so that a terminate handler can look at it. */
IrCallee cxx_terminate_function(ModuleLowering *ml) {
    static const char name[] = "__clang_call_terminate";
    cxx_require_abi(ml);
    Ir *ir = ml->ir;
    const Type *parameter = type_void_pointer(ml->unit->types);
    const Signature *signature =
        signature_get(ml, &(SignatureRequest){.result = type_builtin(ml->unit->types, TYPE_VOID),
                                              .parameters = &parameter,
                                              .count = 1});
    IrValue existing = ir_find_symbol(ir, name);
    if (existing.ref)
        return (IrCallee){existing, signature_ir_type(signature)};
    IrCallee code = symbol_add_function(
        ml, &(GeneratedFunction){
                .name = name, .signature = signature, .linkage = LLVMLinkOnceODRLinkage});
    static const char *const attributes[] = {"noinline", "noreturn", "nounwind"};
    for (size_t i = 0; i < COUNT(attributes); i++)
        ir_add_function_attribute(ir, code.pointer.ref, attributes[i]);
    if (!target_is_darwin(&ml->options->target))
        ir_set_own_comdat(ir, code.pointer.ref);
    IrBuilder *b = ir_builder_open(ir, code);
    ir_set_name(LLVMBasicBlockAsValue(b->block), "");
    IrValue call = ir_call(b, begin_catch_function(ml), IR_VALUES(ir_parameter(code, 0)), "");
    ir_add_function_attribute(ir, call.ref, "nounwind");
    call = ir_call(b,
                   runtime_function(ml, "_ZSt9terminatev",
                                    ir_function_type(ir, ir->void_type, NULL, 0, false)),
                   NULL, 0, "");
    ir_add_function_attribute(ir, call.ref, "noreturn");
    ir_add_function_attribute(ir, call.ref, "nounwind");
    ir_unreachable(b);
    ir_builder_close(b);
    return code;
}
