/* The names and linkage of the variables in GNUstep's ABI. */
#include "lower/symbol.h"
#include "lower/objc.h"
#include "lower/runtime/gnustep/gnustep.h"
#include "tree/encoding.h"

#include <string.h>

static const char *replaced(Arena *arena, const char *string, char old, char replacement) {
    char *copy = arena_strdup(arena, string);
    for (char *found = strchr(copy, old); found; found = strchr(found, old))
        *found = replacement;
    return copy;
}

/* In a symbol, '@' means a version to ELF's tools, and '=' an alias to Windows'. */
static const char *encoding_in_symbol(ModuleLowering *ml, const char *encoding) {
    return gnustep_is_coff(ml) ? replaced(ml->arena, encoding, '=', '\2')
                               : replaced(ml->arena, encoding, '@', '\1');
}

const char *gnustep_symbol_name(ModuleLowering *ml, const char *prefix, const char *subject) {
    return arena_printf(ml->arena, "%s%s%s", gnustep_is_coff(ml) ? "$_" : "._", prefix, subject);
}

IrValue gnustep_add_shared(ModuleLowering *ml, const char *name, IrValue initializer,
                           const char *section) {
    IrValue variable = variable_add(ml, name, initializer, LLVMLinkOnceODRLinkage, section);
    LLVMSetVisibility(variable.ref, LLVMHiddenVisibility);
    ir_set_own_comdat(ml->ir, variable.ref);
    return variable;
}

void gnustep_set_dll_storage(ModuleLowering *ml, IrValue symbol, const ClassDecl *interface) {
    bool is_declaration = LLVMIsDeclaration(symbol.ref);
    if (gnustep_is_coff(ml) &&
        attribute_has(&interface->attributes, is_declaration ? ATTR_DLLIMPORT : ATTR_DLLEXPORT))
        LLVMSetDLLStorageClass(symbol.ref, is_declaration ? LLVMDLLImportStorageClass
                                                          : LLVMDLLExportStorageClass);
}

/* --- Selectors --- */

static IrValue shared_string(ModuleLowering *ml, const char *name, const char *string) {
    IrValue variable = gnu_shared_string(ml, name, string);
    LLVMSetVisibility(variable.ref, LLVMHiddenVisibility);
    return variable;
}

IrValue gnustep_type_string(ModuleLowering *ml, const char *encoding) {
    return shared_string(
        ml, arena_printf(ml->arena, ".objc_sel_types_%s", encoding_in_symbol(ml, encoding)),
        encoding);
}

IrValue gnustep_selector_symbol(ModuleLowering *ml, const char *selector,
                                const MethodDecl *method) {
    const char *encoding =
        method ? encoding_of_method(encoding_site(ml), method, ENCODING_PLAIN) : "";
    const char *name =
        arena_printf(ml->arena, ".objc_selector_%s_%s", selector, encoding_in_symbol(ml, encoding));
    IrValue variable = ir_find_symbol(ml->ir, name);
    if (variable.ref)
        return variable;
    IrValue spelling =
        shared_string(ml, arena_printf(ml->arena, ".objc_sel_name_%s", selector), selector);
    IrValue types = method ? gnustep_type_string(ml, encoding) : ir_const_null(ml->ir->ptr);
    return gnustep_add_shared(ml, name,
                              ir_const_literal_struct(ml->ir, IR_VALUES(spelling, types), false),
                              gnustep_section(ml, SECTION_SELECTORS));
}

/* --- Classes and ivars --- */

static IrValue class_variable(ModuleLowering *ml, const char *prefix, const ClassDecl *interface) {
    const char *name = gnustep_symbol_name(ml, prefix, interface->name);
    IrValue variable = ir_find_symbol(ml->ir, name);
    if (!variable.ref) {
        variable = ir_add_global(ml->ir, name, ml->ir->ptr);
        gnustep_set_dll_storage(ml, variable, interface);
    }
    return variable;
}

IrValue gnustep_class_reference(ModuleLowering *ml, const ClassDecl *interface) {
    return class_variable(ml, "OBJC_REF_CLASS_", interface);
}

IrValue gnustep_class_address(ModuleLowering *ml, const ClassDecl *interface) {
    IrValue address = class_variable(ml, "OBJC_CLASS_", interface);
    return gnustep_is_coff(ml) ? ir_const_null(ml->ir->ptr) : address;
}

void gnustep_settle_class_address(ModuleLowering *ml, IrValue variable, unsigned field,
                                  const ClassDecl *interface) {
    if (gnustep_is_coff(ml))
        vec_push(ml->arena, &gnustep(ml)->late_addresses,
                 (LateAddress){variable, field,
                               gnustep_symbol_name(ml, "OBJC_CLASS_", interface->name)});
}

/* The name includes the type, so that code which disagrees about it does not link. */
IrValue gnustep_ivar_offset_symbol(ModuleLowering *ml, const IvarDecl *ivar) {
    const char *encoding = encoding_of_ivar_type(encoding_site(ml), ivar, ENCODING_PLAIN);
    const char *name = arena_printf(ml->arena, "__objc_ivar_offset_%s.%s.%s", ivar->interface->name,
                                    ivar->name, encoding_in_symbol(ml, encoding));
    IrValue variable = ir_find_symbol(ml->ir, name);
    if (variable.ref)
        return variable;
    variable = ir_add_global(ml->ir, name, ml->ir->i32);
    if (ivar->access != ACCESS_PRIVATE && ivar->access != ACCESS_PACKAGE) {
        gnustep_set_dll_storage(ml, variable, ivar->interface);
        symbol_settle_locality(ml, variable.ref);
    }
    return variable;
}
