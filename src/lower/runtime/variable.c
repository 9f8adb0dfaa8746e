#include "lower/runtime/variable.h"
#include "lower/symbol.h"

IrValue value_recall(const Map *map, const char *name) {
    const IrValue *known = map_get(map, name);
    return known ? *known : NO_VALUE;
}

IrValue value_remember(ModuleLowering *ml, Map *map, const char *name, IrValue value) {
    map_put(ml->arena, map, name, arena_copy(ml->arena, &value, sizeof value));
    return value;
}

IrValue variable_add(ModuleLowering *ml, const char *name, IrValue initializer, LLVMLinkage linkage,
                     const char *section) {
    IrValue variable = ir_add_global(ml->ir, name, initializer.type);
    LLVMSetInitializer(variable.ref, initializer.ref);
    LLVMSetLinkage(variable.ref, linkage);
    LLVMSetAlignment(variable.ref, ml->options->target.pointer_size);
    if (section)
        LLVMSetSection(variable.ref, section);
    return variable;
}

IrValue variable_load(Lowering *lw, IrValue variable, const char *name) {
    const IrType *contents = ir_symbol_contents(lw->ir, variable.ref);
    return ir_load(lw->b, (Address){variable, contents, lw->options->target.pointer_size}, name);
}

LLVMVisibility class_visibility(const ModuleLowering *ml, const ClassDecl *interface) {
    return symbol_visibility(ml, &interface->attributes, true);
}

bool ivar_is_hidden(const ModuleLowering *ml, const IvarDecl *ivar) {
    return ivar->access == ACCESS_PRIVATE || ivar->access == ACCESS_PACKAGE ||
           class_visibility(ml, ivar->interface) == LLVMHiddenVisibility;
}
