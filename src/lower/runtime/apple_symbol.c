/* The names, sections and linkage of the variables in Apple's ABI. */
#include "lower/runtime/apple.h"
#include "lower/symbol.h"

#include <llvm-c/Comdat.h>
#include <string.h>

static bool is_mach_o(const ModuleLowering *ml) {
    return target_is_darwin(&ml->options->target);
}

IrValue apple_recall(const Map *map, const char *name) {
    const IrValue *known = map_get(map, name);
    return known ? *known : NO_VALUE;
}

IrValue apple_remember(ModuleLowering *ml, Map *map, const char *name, IrValue value) {
    map_put(ml->arena, map, name, arena_copy(ml->arena, &value, sizeof value));
    return value;
}

const char *apple_section(ModuleLowering *ml, const char *name, const char *mach_o_attributes) {
    if (is_mach_o(ml))
        return arena_printf(ml->arena, "__DATA,%s,%s", name, mach_o_attributes);
    if (ml->options->target.object_format == OBJECT_COFF)
        refuse(ml, NO_LOC, "Apple's runtime on Windows");
    return name + strlen("__");
}

const char *apple_metadata_name(ModuleLowering *ml, const char *prefix, const char *subject) {
    return arena_printf(ml->arena, "%s%s%s", ml->edition->assembler_local_metadata ? "\01l" : "",
                        prefix, subject);
}

IrValue apple_add_variable(ModuleLowering *ml, const char *name, IrValue initializer,
                           LLVMLinkage linkage, const char *section) {
    IrValue variable = ir_add_global(ml->ir, name, initializer.type);
    LLVMSetInitializer(variable.ref, initializer.ref);
    LLVMSetLinkage(variable.ref, linkage);
    LLVMSetAlignment(variable.ref, ml->options->target.pointer_size);
    if (section)
        LLVMSetSection(variable.ref, section);
    return variable;
}

LLVMLinkage apple_metadata_linkage(const ModuleLowering *ml) {
    return is_mach_o(ml) && !ml->edition->assembler_local_metadata ? LLVMInternalLinkage
                                                                   : LLVMPrivateLinkage;
}

IrValue apple_add_metadata(ModuleLowering *ml, const char *name, IrValue initializer) {
    return apple_add_variable(ml, name, initializer, apple_metadata_linkage(ml),
                              is_mach_o(ml) ? "__DATA, __objc_const" : NULL);
}

void apple_coalesce(ModuleLowering *ml, IrValue variable) {
    LLVMSetLinkage(variable.ref, LLVMWeakAnyLinkage);
    LLVMSetVisibility(variable.ref, LLVMHiddenVisibility);
    if (!is_mach_o(ml))
        LLVMSetComdat(variable.ref,
                      LLVMGetOrInsertComdat(ml->ir->module, ir_name_of(variable.ref)));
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
    [STRING_METHOD_NAME] = {"OBJC_METH_VAR_NAME_", "__TEXT,__objc_methname,cstring_literals"},
    [STRING_METHOD_TYPE] = {"OBJC_METH_VAR_TYPE_", "__TEXT,__objc_methtype,cstring_literals"},
    [STRING_PROPERTY] = {"OBJC_PROP_NAME_ATTR_", "__TEXT,__objc_methname,cstring_literals"},
};

static IrValue add_characters(ModuleLowering *ml, const char *symbol, const char *bytes,
                              size_t length) {
    Text terminated = text_new(ml->arena);
    text_append_bytes(&terminated, bytes, length);
    IrValue characters = ir_const_bytes(ml->ir, terminated.data, length + 1);
    IrValue variable = apple_add_variable(ml, symbol, characters, LLVMPrivateLinkage, NULL);
    LLVMSetGlobalConstant(variable.ref, true);
    LLVMSetUnnamedAddress(variable.ref, LLVMGlobalUnnamedAddr);
    LLVMSetAlignment(variable.ref, 1);
    return ir_const_cast(variable, ml->ir->ptr);
}

static IrValue add_string(ModuleLowering *ml, StringKind kind, const char *bytes, size_t length) {
    IrValue string = add_characters(ml, string_kinds[kind].symbol, bytes, length);
    if (kind == STRING_PROPERTY && ml->edition->old_property_strings)
        LLVMSetSection(string.ref, "__TEXT,__cstring,cstring_literals");
    else if (is_mach_o(ml))
        LLVMSetSection(string.ref, string_kinds[kind].section);
    symbol_mark_compiler_used(ml, string.ref);
    return string;
}

IrValue apple_string(ModuleLowering *ml, StringKind kind, const char *string) {
    Map *strings = &apple(ml)->strings[kind];
    IrValue known = apple_recall(strings, string);
    if (known.ref)
        return known;
    return apple_remember(ml, strings, string, add_string(ml, kind, string, strlen(string)));
}

IrValue apple_layout_string(ModuleLowering *ml, const char *bytes, size_t length) {
    return add_string(ml, STRING_CLASS_NAME, bytes, length);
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
    IrValue object = apple_add_variable(ml, "_unnamed_nsstring_", fields, LLVMPrivateLinkage,
                                        "__DATA,__objc_stringobj,regular,no_dead_strip");
    LLVMSetGlobalConstant(object.ref, true);
    return object;
}

IrValue apple_string_object(ModuleLowering *ml, const StringValue *string) {
    Map *objects = &apple(ml)->string_objects;
    const IrValue *known = map_get_bytes(objects, string->bytes, string->length);
    if (known)
        return *known;
    IrValue object = add_string_object(ml, string);
    map_put_bytes(ml->arena, objects, string->bytes, string->length,
                  arena_copy(ml->arena, &object, sizeof object));
    return object;
}

/* --- Classes and ivars --- */

LLVMVisibility apple_class_visibility(const ModuleLowering *ml, const ClassDecl *interface) {
    DeclaredVisibility declared = interface->attributes.visibility;
    Visibility usual = declared ? VISIBILITY_DEFAULT : ml->options->visibility;
    if (declared == DECLARED_VISIBILITY_HIDDEN || usual == VISIBILITY_HIDDEN)
        return LLVMHiddenVisibility;
    return declared == DECLARED_VISIBILITY_PROTECTED || usual == VISIBILITY_PROTECTED
               ? LLVMProtectedVisibility
               : LLVMDefaultVisibility;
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

bool apple_layout_is_fixed(ModuleLowering *ml, const ClassDecl *interface) {
    if (ml->edition->loads_every_ivar_offset)
        return false;
    /* The runtime's own root class will never hold more than its isa. */
    for (; interface && !string_equal(interface->name, "NSObject");
         interface = interface->superclass)
        if (!objc_implementation_is_known(ml, interface))
            return false;
    return true;
}
