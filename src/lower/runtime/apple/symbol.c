/* The names, sections and linkage of the variables in Apple's ABI. */
#include "lower/symbol.h"
#include "lower/objc/direct.h"
#include "lower/objc/string.h"
#include "lower/ptrauth.h"
#include "lower/runtime/apple/apple.h"

#include <string.h>

static bool is_mach_o(const ModuleLowering *ml) {
    return target_is_darwin(&ml->options->target);
}

const char *apple_section(ModuleLowering *ml, const char *name, const char *mach_o_attributes) {
    if (is_mach_o(ml))
        return arena_printf(ml->arena, "__DATA,%s,%s", name, mach_o_attributes);

    return name + strlen("__");
}

const char *apple_metadata_name(ModuleLowering *ml, const char *prefix, const char *subject) {
    return arena_printf(ml->arena, "%s%s%s", ml->edition->assembler_local_metadata ? "\01l" : "",
                        prefix, subject);
}

LLVMLinkage apple_metadata_linkage(const ModuleLowering *ml) {
    return is_mach_o(ml) && !ml->edition->assembler_local_metadata ? LLVMInternalLinkage
                                                                   : LLVMPrivateLinkage;
}

IrValue apple_add_metadata(ModuleLowering *ml, const char *name, IrValue initializer) {
    return variable_add(ml, name, initializer, apple_metadata_linkage(ml),
                        is_mach_o(ml) ? "__DATA, __objc_const" : NULL);
}

void apple_coalesce(ModuleLowering *ml, IrValue variable) {
    LLVMSetLinkage(variable.ref, LLVMWeakAnyLinkage);
    LLVMSetVisibility(variable.ref, LLVMHiddenVisibility);
    if (!is_mach_o(ml))
        ir_set_own_comdat(ml->ir, variable.ref);
    if (ml->edition->assembler_local_metadata)
        symbol_mark_compiler_used(ml, variable.ref);
    else
        symbol_mark_used(ml, variable.ref);
}

/* --- Strings --- */

static const struct {
    const char *symbol, *section;
} string_kinds[STRING_KIND_COUNT] = {
    [STRING_CLASS_NAME] = {"OBJC_CLASS_NAME_", "__TEXT,__objc_classname,cstring_literals"},
    [STRING_LAYOUT] = {"OBJC_LAYOUT_BITMAP_", "__TEXT,__cstring,cstring_literals"},
    [STRING_METHOD_NAME] = {"OBJC_METH_VAR_NAME_", "__TEXT,__objc_methname,cstring_literals"},
    [STRING_METHOD_TYPE] = {"OBJC_METH_VAR_TYPE_", "__TEXT,__objc_methtype,cstring_literals"},
    [STRING_PROPERTY] = {"OBJC_PROP_NAME_ATTR_", "__TEXT,__objc_methname,cstring_literals"},
};

static IrValue add_characters(ModuleLowering *ml, const char *symbol, const char *bytes,
                              size_t length) {
    Text terminated = text_new(ml->arena);
    text_append_bytes(&terminated, bytes, length);
    IrValue characters = ir_const_bytes(ml->ir, terminated.data, length + 1);
    IrValue variable = variable_add(ml, symbol, characters, LLVMPrivateLinkage, NULL);
    LLVMSetGlobalConstant(variable.ref, true);
    LLVMSetUnnamedAddress(variable.ref, LLVMGlobalUnnamedAddr);
    LLVMSetAlignment(variable.ref, 1);
    return ir_const_cast(variable, ml->ir->ptr);
}

static IrValue add_string(ModuleLowering *ml, StringKind kind, const char *bytes, size_t length) {
    IrValue string = add_characters(ml, string_kinds[kind].symbol, bytes, length);
    if (kind == STRING_PROPERTY && ml->edition->property_strings_in_cstring)
        LLVMSetSection(string.ref, "__TEXT,__cstring,cstring_literals");
    else if (is_mach_o(ml))
        LLVMSetSection(string.ref, string_kinds[kind].section);
    symbol_mark_compiler_used(ml, string.ref);
    return string;
}

IrValue apple_string(ModuleLowering *ml, StringKind kind, const char *string) {
    Map *strings = &apple(ml)->strings[kind];
    IrValue known = value_recall(strings, string);
    if (known.ref)
        return known;
    return value_remember(ml, strings, string, add_string(ml, kind, string, strlen(string)));
}

IrValue apple_layout_string(ModuleLowering *ml, const char *bytes, size_t length) {
    StringKind kind = ml->edition->names_layout_strings ? STRING_LAYOUT : STRING_CLASS_NAME;
    return add_string(ml, kind, bytes, length);
}

static IrValue add_string_object(ModuleLowering *ml, const StringValue *string) {
    const char *class_name = ml->options->constant_string_class;
    ClassDecl string_class = {.runtime_name = class_name ? class_name : "NSConstantString"};
    const IrType *type = apple(ml)->types.string_object;
    IrValue isa = apple_class_symbol(ml, &string_class, SIDE_INSTANCE);
    IrValue characters = add_characters(ml, ".str", string->bytes, string->length);
    LLVMSetGlobalConstant(characters.ref, !ml->options->writable_strings);
    IrValue fields = ir_const_struct(ml->ir, type,
                                     IR_VALUES(ir_const_cast(isa, type->members[0]), characters,
                                               ir_const_int(ml->ir->i32, (int64_t)string->length)));
    IrValue object = variable_add(ml, "_unnamed_nsstring_", fields, LLVMPrivateLinkage,
                                  "__DATA,__objc_stringobj,regular,no_dead_strip");
    ptrauth_sign_field(ml, POINTER_TO_CLASS, object, 0);
    LLVMSetGlobalConstant(object.ref, true);
    return object;
}

IrValue apple_string_object(ModuleLowering *ml, const StringValue *string) {
    return string_value_cached(ml, &apple(ml)->string_objects, string, add_string_object);
}

/* --- Methods, classes and ivars --- */

const char *apple_method_symbol(ModuleLowering *ml, const MethodDecl *method) {
    MethodDecl named = *method;
    /* A direct method's callers need not know which category has it. */
    if (method_is_direct(method)) {
        objc_refuse_if_lacking(ml, ml->edition->lacks_direct_methods, "a direct method");
        named.category_name = NULL;
        if (direct_methods_have_thunks(ml))
            return arena_printf(ml->arena, "%sD", method_full_name(ml->arena, &named));
    }
    return arena_printf(ml->arena, "\01%s", method_full_name(ml->arena, &named));
}

IrValue apple_class_symbol(ModuleLowering *ml, const ClassDecl *interface, Side side) {
    const char *name = arena_printf(ml->arena, "OBJC_%sCLASS_$_%s",
                                    side == SIDE_CLASS ? "META" : "", interface->runtime_name);
    bool is_new = !ir_find_symbol(ml->ir, name).ref;
    IrValue symbol = objc_external_variable(ml, name, apple(ml)->types.class_object);
    if (is_new && attribute_has(&interface->attributes, ATTR_WEAK_IMPORT))
        LLVMSetLinkage(symbol.ref, LLVMExternalWeakLinkage);
    return symbol;
}

IrValue apple_ivar_offset_symbol(ModuleLowering *ml, const IvarDecl *ivar) {
    const char *name =
        arena_printf(ml->arena, "OBJC_IVAR_$_%s.%s", ivar->interface->runtime_name, ivar->name);
    return objc_external_variable(ml, name, apple(ml)->types.ivar_offset);
}

uint64_t apple_instance_start(const ClassDecl *interface) {
    return interface->ivars.count ? interface->ivars.items[0]->offset / 8 : interface->data_size;
}

bool apple_layout_is_fixed(ModuleLowering *ml, const ClassDecl *interface) {
    if (ml->edition->loads_every_ivar_offset)
        return false;
    /* The runtime's own root class will never hold more than its isa. */
    for (; interface && !string_equal(interface->name, "NSObject");
         interface = interface->superclass)
        if (!objc_implementation_is_known(ml, interface))
            return false;
    return interface || !ml->edition->fixes_layout_only_under_nsobject;
}
