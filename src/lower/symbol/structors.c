/* Functions with the constructor and destructor attributes. */
#include "lower/function.h"
#include "lower/ptrauth.h"
#include "lower/runtime_call.h"
#include "lower/symbol/table.h"

#include <limits.h>

static void emit_list(ModuleLowering *ml, const char *name, const StructorVec *list) {
    if (!list->count)
        return;
    Ir *ir = ml->ir;
    IrValue *entries = ARENA_ARRAY(ml->arena, IrValue, list->count);
    for (size_t i = 0; i < list->count; i++)
        entries[i] = ir_const_literal_struct(
            ir,
            IR_VALUES(ir_const_int(ir->i32, list->items[i].priority), list->items[i].function,
                      list->items[i].key.ref ? list->items[i].key : ir_const_null(ir->ptr)),
            false);
    IrValue array = ir_const_array(ir, entries[0].type, entries, list->count);
    LLVMValueRef global = ir_add_global(ir, name, array.type).ref;
    LLVMSetInitializer(global, array.ref);
    LLVMSetLinkage(global, LLVMAppendingLinkage);
}

static void call_atexit(Lowering *lw, IrValue function) {
    Ir *ir = lw->ir;
    IrCallee at_exit = runtime_function(lw->module, "atexit",
                                        ir_function_type(ir, ir->i32, IR_TYPES(ir->ptr), false));
    ir_add_function_attribute(ir, at_exit.pointer.ref, "nounwind");
    runtime_call_nounwind(
        lw, at_exit, IR_VALUES(ptrauth_constant(lw->module, POINTER_TO_FUNCTION, function)), "");
}

/* What atexit calls takes no argument. */
static IrValue add_destructor_stub(ModuleLowering *ml, IrValue destructor, IrValue object,
                                   const char *owner) {
    Lowering *lw = symbol_begin_initializer(ml, arena_printf(ml->arena, "__dtor_%s", owner));
    IrValue stub = lw->b->function.pointer;
    ir_call(lw->b, (IrCallee){destructor, ir_symbol_contents(ml->ir, destructor.ref)}, &object, 1,
            "");
    function_end(lw, ml->loc);
    return stub;
}

void symbol_register_at_exit(Lowering *lw, IrValue destructor, IrValue object, const char *owner) {
    Ir *ir = lw->ir;
    if (lw->options->without_cxa_atexit) {
        call_atexit(lw, owner ? add_destructor_stub(lw->module, destructor, object, owner)
                              : destructor);
        return;
    }
    const IrType *type = ir_function_type(ir, ir->i32, IR_TYPES(ir->ptr, ir->ptr, ir->ptr), false);
    IrCallee at_exit = runtime_function(lw->module, "__cxa_atexit", type);
    ir_add_function_attribute(ir, at_exit.pointer.ref, "nounwind");
    IrValue image = ir_find_symbol(ir, "__dso_handle");
    if (!image.ref)
        image = ir_add_global(ir, "__dso_handle", ir->i8);
    LLVMSetVisibility(image.ref, LLVMHiddenVisibility);
    destructor = ptrauth_constant(lw->module, POINTER_TO_FUNCTION, destructor);
    runtime_call_nounwind(lw, at_exit, IR_VALUES(destructor, object, image), "");
}

Lowering *symbol_begin_startup_function(ModuleLowering *ml, const char *name,
                                        const VarDecl *parameter) {
    const Type *result = type_builtin(ml->unit->types, TYPE_VOID);
    const Signature *signature = signature_get(
        ml, &(SignatureRequest){.result = result,
                                .parameters = parameter ? (const Type **)&parameter->type : NULL,
                                .count = parameter != NULL});
    IrCallee code = symbol_add_function(
        ml,
        &(GeneratedFunction){.name = name, .signature = signature, .linkage = LLVMInternalLinkage});
    if (target_is_darwin(&ml->options->target))
        LLVMSetSection(code.pointer.ref, "__TEXT,__StaticInit,regular,pure_instructions");
    else if (ml->options->target.os == OS_LINUX)
        LLVMSetSection(code.pointer.ref, ".text.startup");
    return function_begin(ml, &(FunctionStart){.code = code,
                                               .signature = signature,
                                               .result_type = result,
                                               .parameters = &parameter,
                                               .parameter_count = parameter != NULL});
}

Lowering *symbol_begin_initializer(ModuleLowering *ml, const char *name) {
    return symbol_begin_startup_function(ml, name, NULL);
}

void symbol_run_before_main(ModuleLowering *ml, IrValue function, IrValue key) {
    vec_push(ml->arena, &symbols_of(ml)->constructors, (Structor){function, UINT16_MAX, key});
}

/* Makes the constructor that registers the destructors of one priority. */
static void emit_registration(ModuleLowering *ml, unsigned priority) {
    struct Symbols *symbols = symbols_of(ml);
    Lowering *lw =
        symbol_begin_initializer(ml, arena_printf(ml->arena, "__GLOBAL_init_%u", priority));
    for (size_t i = 0; i < symbols->destructors.count; i++)
        if (symbols->destructors.items[i].priority == priority)
            symbol_register_at_exit(lw, symbols->destructors.items[i].function,
                                    ir_const_null(ml->ir->ptr), NULL);
    vec_push(ml->arena, &symbols->constructors,
             (Structor){lw->b->function.pointer, .priority = priority});
    function_end(lw, ml->loc);
}

/* UINT_MAX when there is none. */
static unsigned lowest_priority_from(const StructorVec *list, unsigned floor) {
    unsigned lowest = UINT_MAX;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].priority >= floor && list->items[i].priority < lowest)
            lowest = list->items[i].priority;
    return lowest;
}

void symbol_emit_structors(ModuleLowering *ml) {
    struct Symbols *symbols = symbols_of(ml);
    StructorVec *destructors = &symbols->destructors;
    if (ml->options->global_dtors_with_atexit) {
        for (unsigned priority = lowest_priority_from(destructors, 0); priority != UINT_MAX;
             priority = lowest_priority_from(destructors, priority + 1))
            emit_registration(ml, priority);
        destructors->count = 0;
    }
    emit_list(ml, "llvm.global_ctors", &symbols->constructors);
    emit_list(ml, "llvm.global_dtors", destructors);
}
