/* Classes, metaclasses and categories. */
#include "lower/runtime/objfw/objfw.h"
#include "lower/symbol.h"
#include "tree/encoding.h"

/* A class and a metaclass have one layout. The fields not named here are the runtime's. */
enum {
    CLASS_ISA = 0,
    CLASS_SUPERCLASS = 1, /* its name, until the runtime links the two */
    CLASS_NAME = 2,
    CLASS_VERSION = 3,
    CLASS_INFO = 4,
    CLASS_INSTANCE_SIZE = 5,
    CLASS_IVARS = 6,
    CLASS_METHODS = 7,
    CLASS_PROTOCOLS = 11,
    CLASS_ABI_VERSION = 13,
    CLASS_IVAR_OFFSETS = 14,
    CLASS_PROPERTIES = 15,
    CLASS_STRONG_IVARS = 16,
    CLASS_WEAK_IVARS = 17,
    CLASS_FIELD_COUNT = 18,
};

enum { INFO_IS_CLASS = 0x1, INFO_IS_META = 0x2, INFO_HAS_NEW_ABI = 0x10 };

static IrValue *blank_class(ModuleLowering *ml, unsigned kind) {
    IrValue *fields = ARENA_ARRAY(ml->arena, IrValue, CLASS_FIELD_COUNT);
    for (size_t i = 0; i < CLASS_FIELD_COUNT; i++)
        fields[i] = ir_const_null(ml->ir->ptr);
    fields[CLASS_VERSION] = fields[CLASS_INSTANCE_SIZE] = gnu_long(ml, 0);
    fields[CLASS_INFO] = gnu_long(ml, kind | INFO_HAS_NEW_ABI);
    fields[CLASS_ABI_VERSION] = gnu_long(ml, 1);
    fields[CLASS_STRONG_IVARS] = fields[CLASS_WEAK_IVARS] = ir_const_null(ml->ir->intptr);
    return fields;
}

/* --- Ivars --- */

/* Until the runtime adds the superclass's size, an offset counts from the end of that. */
static IrValue relative_offset(ModuleLowering *ml, const IvarDecl *ivar) {
    return ir_const_int(ml->ir->i32,
                        (int64_t)(ivar->offset / 8) - (int64_t)ivar->interface->inherited_size);
}

static IrValue define_exported(ModuleLowering *ml, const char *name, IrValue contents) {
    IrValue variable = gnu_define(ml, name, contents);
    LLVMSetLinkage(variable.ref, LLVMExternalLinkage);
    return variable;
}

/* A bit for each ivar: in the word itself, above a tag, or in a variable that it points to. */
static IrValue ivar_bitmap(ModuleLowering *ml, const IvarVec *ivars, Ownership ownership) {
    Ir *ir = ml->ir;
    size_t count = (ivars->count + 31) / 32;
    uint32_t *words = ARENA_ARRAY(ml->arena, uint32_t, count + 2);
    for (size_t i = 0; i < ivars->count; i++)
        if (ivars->items[i]->type->qualifiers.ownership == ownership)
            words[i / 32] |= 1U << i % 32;
    if (ivars->count < ir->intptr->count)
        return ir_const_int(ir->intptr, (int64_t)(((uint64_t)words[1] << 32 | words[0]) << 1 | 1));
    IrValue *items = ARENA_ARRAY(ml->arena, IrValue, count);
    for (size_t i = 0; i < count; i++)
        items[i] = ir_const_int(ir->i32, words[i]);
    IrValue bitmap = gnu_add_record(ml, "",
                                    IR_VALUES(ir_const_int(ir->i32, (int64_t)count),
                                              ir_const_array(ir, ir->i32, items, count)));
    LLVMSetAlignment(bitmap.ref, 4);
    return (IrValue){LLVMConstPtrToInt(bitmap.ref, ir->intptr->llvm), ir->intptr};
}

/* Fills in the fields that are about offsets and ownership, and returns the list's entries. */
static IrValueVec describe_ivars(ModuleLowering *ml, const IvarVec *ivars, IrValue *fields) {
    IrValueVec entries = {0}, offsets = {0};
    for (size_t i = 0; i < ivars->count; i++) {
        const IvarDecl *ivar = ivars->items[i];
        IrValue name = gnu_c_string(ml, ivar->name);
        IrValue type = gnu_c_string(ml, encoding_of_ivar(encoding_site(ml), ivar));
        IrValue offset = relative_offset(ml, ivar);
        vec_push(ml->arena, &entries, gnu_record(ml, IR_VALUES(name, type, offset)));
        vec_push(ml->arena, &offsets,
                 define_exported(ml, objfw_offset_value_name(ml, ivar), offset));
    }
    fields[CLASS_STRONG_IVARS] = ivar_bitmap(ml, ivars, OWNERSHIP_STRONG);
    fields[CLASS_WEAK_IVARS] = ivar_bitmap(ml, ivars, OWNERSHIP_WEAK);
    fields[CLASS_IVAR_OFFSETS] = variable_add(
        ml, ".ivar.offsets", ir_const_array(ml->ir, ml->ir->ptr, offsets.items, offsets.count),
        LLVMInternalLinkage, NULL);
    return entries;
}

static IrValue ivar_list(ModuleLowering *ml, const IvarVec *ivars, const IrValueVec *entries) {
    enum { LIST_ENTRIES = 1, ENTRY_OFFSET = 2 };
    Ir *ir = ml->ir;
    if (!ivars->count)
        return ir_const_null(ir->ptr);
    IrValue list = gnu_add_record(
        ml, ".objc_ivar_list",
        IR_VALUES(ir_const_int(ir->i32, (int64_t)ivars->count),
                  ir_const_array(ir, entries->items[0].type, entries->items, entries->count)));
    for (size_t i = 0; i < ivars->count; i++) {
        LLVMValueRef indices[] = {gnu_long(ml, 0).ref, ir_const_int(ir->i32, LIST_ENTRIES).ref,
                                  ir_const_int(ir->i32, (int64_t)i).ref,
                                  ir_const_int(ir->i32, ENTRY_OFFSET).ref};
        LLVMValueRef offset =
            LLVMConstGEP2(LLVMGlobalGetValueType(list.ref), list.ref, indices, COUNT(indices));
        define_exported(ml, objfw_offset_pointer_name(ml, ivars->items[i]),
                        (IrValue){offset, ir->ptr});
    }
    return list;
}

/* --- Classes --- */

static IrValue property_list(ModuleLowering *ml, const ImplDecl *impl, Side side) {
    PropertyVec properties = implemented_properties(ml->arena, impl, side);
    return objfw_property_list(ml, &properties, impl);
}

/* Code that came before has declared it with another type, or has used a placeholder. */
static IrValue define_class_object(ModuleLowering *ml, const ClassDecl *interface, Side side,
                                   IrValue *fields) {
    fields[CLASS_NAME] = objfw_named_string(ml, interface->name, ".class_name");
    if (side == SIDE_CLASS)
        fields[CLASS_INSTANCE_SIZE] = gnu_long(
            ml, (int64_t)ir_size_of(ml->ir, gnu_record(ml, fields, CLASS_FIELD_COUNT).type));
    IrValue object = gnu_define(ml,
                                arena_printf(ml->arena, "_OBJC_%sCLASS_%s",
                                             side == SIDE_CLASS ? "META" : "", interface->name),
                                gnu_record(ml, fields, CLASS_FIELD_COUNT));
    LLVMSetAlignment(object.ref, ml->options->target.pointer_size);
    LLVMSetVisibility(object.ref, class_visibility(ml, interface));
    if (attribute_has(&interface->attributes, ATTR_DLLEXPORT))
        LLVMSetDLLStorageClass(object.ref, LLVMDLLExportStorageClass);
    symbol_settle_locality(ml, object.ref);
    IrValue *placeholder = &objfw(ml)->own_class[side];
    if (placeholder->ref)
        objfw_replace_placeholder(*placeholder, object);
    *placeholder = NO_VALUE;
    return object;
}

void objfw_define_class(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods) {
    const ClassDecl *interface = impl->interface;
    IrValue *fields = blank_class(ml, INFO_IS_CLASS), *meta = blank_class(ml, INFO_IS_META);
    if (interface->superclass)
        objfw_require_class(ml, interface->superclass);
    gnu_define(ml, arena_printf(ml->arena, "__objc_class_name_%s", interface->name),
               gnu_long(ml, 0));
    /* A negative size is that of the class's own ivars. */
    fields[CLASS_INSTANCE_SIZE] =
        gnu_long(ml, (int64_t)interface->inherited_size - (int64_t)interface->size);
    IrValueVec ivars = describe_ivars(ml, &interface->ivars, fields);
    fields[CLASS_PROPERTIES] = property_list(ml, impl, SIDE_INSTANCE);
    if (interface->superclass)
        fields[CLASS_SUPERCLASS] =
            objfw_named_string(ml, interface->superclass->name, ".super_class_name");
    fields[CLASS_METHODS] = objfw_method_list(ml, methods, SIDE_INSTANCE);
    meta[CLASS_METHODS] = objfw_method_list(ml, methods, SIDE_CLASS);
    fields[CLASS_IVARS] = ivar_list(ml, &interface->ivars, &ivars);
    meta[CLASS_PROPERTIES] = property_list(ml, impl, SIDE_CLASS);
    fields[CLASS_ISA] = define_class_object(ml, interface, SIDE_CLASS, meta);
    ProtocolVec protocols = published_protocols(ml->arena, &interface->members.protocols);
    fields[CLASS_PROTOCOLS] = objfw_protocol_list(ml, &protocols);
    vec_push(ml->arena, &objfw(ml)->classes,
             define_class_object(ml, interface, SIDE_INSTANCE, fields));
}

void objfw_define_category(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods) {
    enum { FIELD_COUNT = 5 };
    ProtocolVec protocols = {0};
    if (impl->category)
        protocols = published_protocols(ml->arena, &impl->category->members.protocols);
    IrValue fields[FIELD_COUNT];
    IrValue *field = fields;
    *field++ = gnu_c_string(ml, impl->category_name);
    *field++ = gnu_c_string(ml, impl->interface->name);
    *field++ = objfw_method_list(ml, methods, SIDE_INSTANCE);
    *field++ = objfw_method_list(ml, methods, SIDE_CLASS);
    *field = objfw_protocol_list(ml, &protocols);
    const char *name =
        arena_printf(ml->arena, ".objc_category_%s%s", impl->interface->name, impl->category_name);
    vec_push(ml->arena, &objfw(ml)->categories, gnu_add_record(ml, name, fields, FIELD_COUNT));
}
