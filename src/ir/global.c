#include "ir/global.h"

#include <llvm-c/Comdat.h>
#include <string.h>

static IrValue note_symbol(Ir *ir, LLVMValueRef symbol, const IrType *contents) {
    /* It may have the address of one that was deleted. */
    if (map_get_pointer(&ir->dso_locals, symbol))
        map_put_pointer(ir->arena, &ir->dso_locals, symbol, NULL);
    if (map_get_pointer(&ir->global_attributes, symbol))
        map_put_pointer(ir->arena, &ir->global_attributes, symbol, NULL);
    IrValue value = {symbol, ir_pointer_to(ir, contents)};
    ir_note(ir, value, contents, NULL, 0);
    return value;
}

IrValue ir_add_global(Ir *ir, const char *name, const IrType *type) {
    return note_symbol(ir, LLVMAddGlobal(ir->module, type->llvm, name), type);
}

IrCallee ir_add_function(Ir *ir, const char *name, const IrType *type) {
    return (IrCallee){note_symbol(ir, LLVMAddFunction(ir->module, name, type->llvm), type), type};
}

const IrType *ir_symbol_contents(Ir *ir, LLVMValueRef symbol) {
    const IrTypeNote *note = ir_find_note(ir, symbol);
    return note ? note->subject : ir_type_from_llvm(ir, LLVMGlobalGetValueType(symbol));
}

IrValue ir_find_symbol(Ir *ir, const char *name) {
    LLVMValueRef symbol = LLVMGetNamedFunction(ir->module, name);
    if (!symbol)
        symbol = LLVMGetNamedGlobal(ir->module, name);
    if (!symbol)
        return NO_VALUE;
    return (IrValue){symbol, ir->typed_pointers ? ir_pointer_to(ir, ir_symbol_contents(ir, symbol))
                                                : ir->ptr};
}

IrValue ir_parameter(IrCallee function, unsigned index) {
    return (IrValue){LLVMGetParam(function.pointer.ref, index), function.type->members[index]};
}

IrCallee ir_intrinsic(Ir *ir, const char *name, const IrType *const *overloads, size_t count) {
    LLVMTypeRef *types = count ? ARENA_ARRAY(ir->arena, LLVMTypeRef, count) : NULL;
    for (size_t i = 0; i < count; i++)
        types[i] = overloads[i]->llvm;
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        ir->module, LLVMLookupIntrinsicID(name, strlen(name)), types, count);
    const IrType *type = ir_symbol_contents(ir, function);
    return (IrCallee){note_symbol(ir, function, type), type};
}

IrCallee ir_inline_assembly(Ir *ir, const IrType *type, const char *text, const char *constraints,
                            bool has_effects) {
    LLVMValueRef code =
        LLVMGetInlineAsm(type->llvm, text, strlen(text), constraints, strlen(constraints),
                         has_effects, false, LLVMInlineAsmDialectATT, false);
    return (IrCallee){{code, ir_pointer_to(ir, type)}, type};
}

/* Local linkage implies dso_local, and LLVM leaves it set when the linkage changes back. */
void ir_set_dso_local(Ir *ir, LLVMValueRef symbol) {
    map_put_pointer(ir->arena, &ir->dso_locals, symbol, symbol);
    LLVMLinkage linkage = LLVMGetLinkage(symbol);
    LLVMVisibility visibility = LLVMGetVisibility(symbol);
    LLVMSetLinkage(symbol, LLVMInternalLinkage);
    LLVMSetLinkage(symbol, linkage);
    LLVMSetVisibility(symbol, visibility);
}

bool ir_is_dso_local(const Ir *ir, LLVMValueRef symbol) {
    return map_get_pointer(&ir->dso_locals, symbol) &&
           !(LLVMIsAFunction(symbol) && LLVMGetIntrinsicID(symbol));
}

void ir_set_comdat(Ir *ir, LLVMValueRef symbol, const char *name) {
    LLVMComdatRef comdat = LLVMGetOrInsertComdat(ir->module, name);
    LLVMSetComdat(symbol, comdat);
    map_put_pointer(ir->arena, &ir->comdat_names, comdat, arena_strdup(ir->arena, name));
}

void ir_set_own_comdat(Ir *ir, LLVMValueRef symbol) {
    ir_set_comdat(ir, symbol, value_name(symbol));
}

void ir_set_name(LLVMValueRef value, const char *name) {
    LLVMSetValueName2(value, name, strlen(name));
}
