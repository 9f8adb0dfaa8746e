/* The symbols of methods, blocks and helpers. */
#include "lower/abi/attributes.h"
#include "lower/symbol/table.h"

static IrCallee find_or_add(ModuleLowering *ml, const char *name, const IrType *type) {
    IrValue existing = ir_find_symbol(ml->ir, name);
    if (existing.ref && LLVMIsDeclaration(existing.ref) &&
        LLVMGlobalGetValueType(existing.ref) == type->llvm && !linkage_is_local(existing.ref))
        return (IrCallee){existing, type};
    return ir_add_function(ml->ir, name, type);
}

IrCallee symbol_add_function(ModuleLowering *ml, const GeneratedFunction *function) {
    const BlockDecl *block = function->block;
    const Attributes *declared = block              ? &block->attributes
                                 : function->method ? &function->method->attributes
                                                    : function->declared;
    if (declared && declared->unsupported)
        refuse(ml, ml->loc, "the attribute '%s'", declared->unsupported);
    IrCallee code = find_or_add(ml, function->name, signature_ir_type(function->signature));
    LLVMValueRef symbol = code.pointer.ref;
    LLVMSetLinkage(symbol, function->linkage);
    if (function->linkage == LLVMLinkOnceODRLinkage)
        LLVMSetVisibility(symbol, LLVMHiddenVisibility);
    symbol_describe(ml, symbol, function->signature, declared);
    attributes_apply_cxx(ml, symbol, function->signature, NULL);
    symbol_describe_definition(ml, symbol, declared, false);
    if (block && !block->is_noescape && !ml->options->escaping_block_tail_calls)
        symbol_forbid_tail_calls(ml, symbol);
    if (declared)
        symbol_keep_if_asked(ml, symbol, declared);
    return code;
}
