#include "lower/data.h"
#include "lower/runtime/gnu/gnu.h"

#include <string.h>

const char *gnu_method_symbol(ModuleLowering *ml, const MethodDecl *method) {
    objc_refuse_if_lacking(ml,
                           method_is_direct(method) && ml->edition->objfw_ignores_direct &&
                               ml->options->runtime.kind == OBJC_RUNTIME_OBJFW,
                           "a direct method for ObjFW");
    bool names_category = method->category_name && !method_is_direct(method);
    char *symbol = arena_printf(ml->arena, "_%c_%s_%s_%s", method->is_instance ? 'i' : 'c',
                                method->interface->name,
                                names_category ? method->category_name : "", method->selector);
    for (char *colon = strchr(symbol, ':'); colon; colon = strchr(colon, ':'))
        *colon = '_';
    return symbol;
}

IrValue gnu_c_string(ModuleLowering *ml, const char *string) {
    return data_named_string(ml, string, strlen(string), "").pointer;
}

IrValue gnu_shared_string(ModuleLowering *ml, const char *name, const char *string) {
    IrValue variable = ir_find_symbol(ml->ir, name);
    if (variable.ref)
        return variable;
    variable = gnu_define(ml, name, ir_const_bytes(ml->ir, string, strlen(string) + 1));
    LLVMSetLinkage(variable.ref, LLVMLinkOnceODRLinkage);
    LLVMSetGlobalConstant(variable.ref, true);
    ir_set_own_comdat(ml->ir, variable.ref);
    return variable;
}

IrValue gnu_long(ModuleLowering *ml, int64_t value) {
    return ir_const_int(ir_integer(ml->ir, 8 * ml->options->target.long_size), value);
}

IrValue gnu_record(ModuleLowering *ml, const IrValue *fields, size_t count) {
    return ir_const_literal_struct(ml->ir, fields, count, false);
}

IrValue gnu_add_record(ModuleLowering *ml, const char *name, const IrValue *fields, size_t count) {
    return variable_add(ml, name, gnu_record(ml, fields, count), LLVMInternalLinkage, NULL);
}

IrValue gnu_define(ModuleLowering *ml, const char *name, IrValue initializer) {
    IrValue declaration = ir_find_symbol(ml->ir, name);
    if (declaration.ref && ir_symbol_contents(ml->ir, declaration.ref) == initializer.type) {
        LLVMSetInitializer(declaration.ref, initializer.ref);
        return declaration;
    }
    IrValue definition = ir_add_global(ml->ir, name, initializer.type);
    LLVMSetInitializer(definition.ref, initializer.ref);
    if (declaration.ref) {
        LLVMReplaceAllUsesWith(declaration.ref, definition.ref);
        LLVMDeleteGlobal(declaration.ref);
        ir_set_name(definition.ref, name);
    }
    return definition;
}

IrValue gnu_exception_type(ModuleLowering *ml, const Type *caught) {
    return gnu_c_string(ml, caught->object.interface ? caught->object.interface->name : "@id");
}

IrValue gnu_layout_string(ModuleLowering *ml, const char *bytes, size_t length) {
    (void)bytes, (void)length;
    return ir_const_null(ml->ir->ptr);
}
