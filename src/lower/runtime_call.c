#include "lower/runtime_call.h"

#include "lower/symbol.h"
#include "lower/unwind.h"

IrCallee runtime_function(ModuleLowering *ml, const char *name, const IrType *type) {
    IrValue existing = ir_find_symbol(ml->ir, name);
    if (existing.ref)
        return (IrCallee){existing, type};
    IrCallee function = ir_add_function(ml->ir, name, type);
    symbol_settle_locality(ml, function.pointer.ref);
    return function;
}

/* Of the intrinsics, only ARC's become calls, and so must name their funclet. */
static bool is_real_call(IrCallee callee) {
    const char *name = value_name(callee.pointer.ref);
    return !string_starts_with(name, "llvm.") || (string_starts_with(name, "llvm.objc.") &&
                                                  !string_starts_with(name, "llvm.objc.clang."));
}

IrValue runtime_call(Lowering *lw, IrCallee callee, const IrValue *arguments, size_t count,
                     const char *name) {
    IrCallSite site = {.funclet = is_real_call(callee) ? unwind_current_funclet(lw) : NULL};
    return ir_call_at(lw->b, site, callee, arguments, count, name);
}

IrValue runtime_call_nounwind(Lowering *lw, IrCallee callee, const IrValue *arguments, size_t count,
                              const char *name) {
    IrValue call = runtime_call(lw, callee, arguments, count, name);
    ir_add_function_attribute(lw->ir, call.ref, "nounwind");
    return call;
}

IrValue runtime_call_or_invoke(Lowering *lw, IrCallee callee, const IrValue *arguments,
                               size_t count, const char *name) {
    IrCallSite site = {.unwind = unwind_destination(lw), .funclet = unwind_current_funclet(lw)};
    if (site.unwind)
        site.normal = ir_new_block(lw->b, "invoke.cont");
    IrValue call = ir_call_at(lw->b, site, callee, arguments, count, name);
    if (site.unwind)
        ir_enter_block(lw->b, site.normal);
    runtime_mark_arc_exceptions(lw, call.ref);
    return call;
}

void runtime_mark_arc_exceptions(Lowering *lw, LLVMValueRef call) {
    if (lw->options->arc && is_optimizing(lw->module) && !lw->options->arc_exceptions)
        ir_set_metadata(lw->ir, call, "clang.arc.no_objc_arc_exceptions", NULL);
}
