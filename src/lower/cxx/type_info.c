/* The std::type_info objects (Itanium ABI, section 2.9). The library defines those of the
 * fundamental types and of pointers to them, and that of a dynamic class lies with its vtable. Any
 * other is emitted wherever it is used: the vtable of its kind, its name, and then its bases or its
 * pointee. */
#include "lower/cxx.h"
#include "lower/ptrauth.h"
#include "lower/symbol.h"

#include <string.h>

static const char *fundamental_code(const Type *type) {
    static const char *const codes[] = {[TYPE_VOID] = "v",
                                        [TYPE_BOOL] = "b",
                                        [TYPE_CHAR] = "c",
                                        [TYPE_SCHAR] = "a",
                                        [TYPE_UCHAR] = "h",
                                        [TYPE_SHORT] = "s",
                                        [TYPE_USHORT] = "t",
                                        [TYPE_INT] = "i",
                                        [TYPE_UINT] = "j",
                                        [TYPE_LONG] = "l",
                                        [TYPE_ULONG] = "m",
                                        [TYPE_LONG_LONG] = "x",
                                        [TYPE_ULONG_LONG] = "y",
                                        [TYPE_FLOAT] = "f",
                                        [TYPE_DOUBLE] = "d",
                                        [TYPE_LONG_DOUBLE] = "e",
                                        [TYPE_SELECTOR] = "13objc_selector"};
    return type->is_nullptr ? "Dn" : type->kind < COUNT(codes) ? codes[type->kind] : NULL;
}

static const char *mangle_object(ModuleLowering *ml, const ObjectType *object) {
    if (object->protocol_count)
        refuse(ml, NO_LOC, "the C++ type information for an object with protocols");
    const char *name = object->interface           ? object->interface->name
                       : object->base == OBJECT_ID ? "objc_object"
                                                   : "objc_class";
    return arena_printf(ml->arena, "%zu%s", strlen(name), name);
}

static bool is_plain_pointer(const Type *type) {
    return type->kind == TYPE_OBJECT_POINTER || (type->kind == TYPE_POINTER && !type->is_nullptr);
}

static const char *mangle_type(ModuleLowering *ml, const Type *type) {
    if (fundamental_code(type))
        return fundamental_code(type);
    if (is_plain_pointer(type) && !type->pointee->qualifiers.is_volatile &&
        !type->pointee->qualifiers.ownership)
        return arena_printf(ml->arena, "P%s%s", type->pointee->qualifiers.is_const ? "K" : "",
                            mangle_type(ml, type->pointee));
    if (type->kind == TYPE_OBJECT)
        return mangle_object(ml, &type->object);
    if (type->kind == TYPE_ENUM && type->enumeration->mangled_name &&
        !type->enumeration->is_internal && ml->options->visibility == VISIBILITY_DEFAULT)
        return type->enumeration->mangled_name;
    if (type->kind != TYPE_RECORD || !type->record->is_complete)
        refuse(ml, NO_LOC, "the C++ type information for this type");
    return cxx_class_name(ml, type->record);
}

static IrValue external_symbol(ModuleLowering *ml, const char *name, const IrType *type,
                               bool is_constant) {
    IrValue symbol = ir_find_symbol(ml->ir, name);
    if (!symbol.ref) {
        symbol = ir_add_global(ml->ir, name, type);
        LLVMSetGlobalConstant(symbol.ref, is_constant);
        symbol_settle_locality(ml, symbol.ref);
    }
    return symbol;
}

static IrValue vtable_of_kind(ModuleLowering *ml, const char *kind) {
    Ir *ir = ml->ir;
    const char *name = arena_printf(ml->arena, "_ZTVN10__cxxabiv1%zu%sE", strlen(kind), kind);
    LLVMValueRef index = ir_const_int(ir->intptr, 2).ref;
    return (IrValue){LLVMConstInBoundsGEP2(
                         ir->ptr->llvm,
                         external_symbol(ml, name, ir_array(ir, ir->ptr, 0), false).ref, &index, 1),
                     ir->ptr};
}

void cxx_place_class_data(ModuleLowering *ml, LLVMValueRef symbol, LLVMLinkage linkage,
                          DeclaredVisibility visibility) {
    LLVMSetLinkage(symbol, linkage);
    if (linkage != LLVMInternalLinkage && linkage != LLVMAvailableExternallyLinkage)
        LLVMSetVisibility(symbol,
                          symbol_visibility(ml, &(Attributes){.visibility = visibility}, true));
    if ((linkage == LLVMLinkOnceODRLinkage || linkage == LLVMWeakODRLinkage) &&
        !target_is_darwin(&ml->options->target))
        ir_set_own_comdat(ml->ir, symbol);
    symbol_settle_locality(ml, symbol);
}

typedef struct {
    LLVMLinkage linkage;
    DeclaredVisibility visibility;
    bool is_compared_by_name; /* as Apple's arm64 does with what each user has, by a bit of the name
                               */
} Placement;

/* A type is only as visible as those that it is made from. */
static void restrict_placement(ModuleLowering *ml, const Type *type, Placement *placement) {
    while (type_is_pointer(type) && type->pointee)
        type = type->pointee;
    DeclaredVisibility visibility = DECLARED_VISIBILITY_DEFAULT;
    if (type->kind == TYPE_FUNCTION) {
        restrict_placement(ml, type->function.result, placement);
        for (size_t i = 0; i < type->function.param_count; i++)
            restrict_placement(ml, type->function.params[i].type, placement);
    } else if (type->kind == TYPE_OBJECT && type->object.interface) {
        visibility = type->object.interface->attributes.visibility;
    } else if (type->kind == TYPE_RECORD) {
        visibility = type->record->cxx->visibility;
        if (type->record->cxx->is_internal)
            placement->linkage = LLVMInternalLinkage;
    } else if (!fundamental_code(type) && type->kind != TYPE_OBJECT) {
        mangle_type(ml, type); /* which refuses what may not be visible to all */
    }
    if (symbol_visibility(ml, &(Attributes){.visibility = visibility}, true) !=
        LLVMDefaultVisibility)
        placement->visibility = visibility;
}

static Placement placement_of(ModuleLowering *ml, const Type *type) {
    Placement placement = {.linkage = LLVMLinkOnceODRLinkage,
                           .visibility = DECLARED_VISIBILITY_DEFAULT};
    restrict_placement(ml, type, &placement);
    if (type->kind == TYPE_RECORD && type->record->cxx->is_dynamic && !ml->options->without_rtti &&
        !target_is_mingw(&ml->options->target))
        placement.linkage = cxx_vtable_linkage(type->record);
    placement.is_compared_by_name =
        target_is_darwin(&ml->options->target) && ml->options->target.arch == ARCH_ARM64 &&
        ml->options->target.pointer_size == 8 &&
        (placement.linkage == LLVMLinkOnceODRLinkage || placement.linkage == LLVMWeakODRLinkage) &&
        symbol_visibility(ml, &(Attributes){.visibility = placement.visibility}, true) ==
            LLVMDefaultVisibility;
    if (placement.is_compared_by_name && placement.linkage == LLVMLinkOnceODRLinkage)
        placement.visibility = DECLARED_VISIBILITY_HIDDEN;
    return placement;
}

static IrValue define(ModuleLowering *ml, const char *name, IrValue value, unsigned alignment,
                      Placement placement) {
    IrValue global = ir_add_global(ml->ir, name, value.type);
    LLVMSetInitializer(global.ref, value.ref);
    LLVMSetGlobalConstant(global.ref, true);
    LLVMSetAlignment(global.ref, alignment);
    cxx_place_class_data(ml, global.ref, placement.linkage, placement.visibility);
    return global;
}

static IrValue name_field(ModuleLowering *ml, const char *mangled, Placement placement) {
    Ir *ir = ml->ir;
    IrValue name = define(ml, arena_printf(ml->arena, "_ZTS%s", mangled),
                          ir_const_bytes(ir, mangled, strlen(mangled) + 1), 1, placement);
    if (placement.is_compared_by_name)
        name.ref = LLVMConstIntToPtr(LLVMConstAdd(LLVMConstPtrToInt(name.ref, ir->i64->llvm),
                                                  ir_const_int(ir->i64, INT64_MIN).ref),
                                     ir->ptr->llvm);
    return name;
}

static size_t count_bases(const Type *type) {
    size_t count = 0;
    while (type->kind == TYPE_RECORD && count < type->record->fields.count &&
           type->record->fields.items[count]->is_base)
        count++;
    return count;
}

/* The type that the object refers to, if that is all it holds after its name; else NULL. */
static const Type *sole_base(ModuleLowering *ml, const Type *type) {
    if (type->kind == TYPE_OBJECT && type->object.interface && type->object.interface->superclass)
        return type_instance_of(ml->unit->types, type->object.interface->superclass)->pointee;
    const FieldDecl *base = count_bases(type) == 1 ? type->record->fields.items[0] : NULL;
    const ClassInfo *info = base ? base->type->record->cxx : NULL;
    return base && base->is_public_base &&
                   (info->is_empty || info->is_dynamic == type->record->cxx->is_dynamic)
               ? base->type
               : NULL;
}

static bool repeats_a_base(Arena *arena, const Type *type, Map *seen) {
    bool repeats = map_get_pointer(seen, type->record);
    map_put_pointer(arena, seen, type->record, seen);
    for (size_t i = 0; i < count_bases(type); i++)
        repeats |= repeats_a_base(arena, type->record->fields.items[i]->type, seen);
    return repeats;
}

static void add_bases(ModuleLowering *ml, const Type *type, IrValueVec *fields) {
    enum { IS_PUBLIC = 2, OFFSET_SHIFT = 8 };
    Ir *ir = ml->ir;
    vec_push(ml->arena, fields, ir_const_int(ir->i32, repeats_a_base(ml->arena, type, &(Map){0})));
    vec_push(ml->arena, fields, ir_const_int(ir->i32, (int64_t)count_bases(type)));
    for (size_t i = 0; i < count_bases(type); i++) {
        const FieldDecl *base = type->record->fields.items[i];
        vec_push(ml->arena, fields, cxx_type_info(ml, base->type->unqualified));
        vec_push(ml->arena, fields,
                 ir_const_int(ir->intptr, (int64_t)(base->offset / 8 << OFFSET_SHIFT) |
                                              (base->is_public_base ? IS_PUBLIC : 0)));
    }
}

static IrValue define_type_info(ModuleLowering *ml, const char *name, IrValueVec fields,
                                Placement placement) {
    fields.items[0] = ptrauth_constant(ml, POINTER_TO_VTABLE, fields.items[0]);
    return define(ml, name, ir_const_literal_struct(ml->ir, fields.items, fields.count, false),
                  ml->options->target.pointer_size, placement);
}

IrValue cxx_type_info(ModuleLowering *ml, const Type *type) {
    Ir *ir = ml->ir;
    cxx_require_abi(ml);
    const char *mangled = mangle_type(ml, type), *name = arena_printf(ml->arena, "_ZTI%s", mangled);
    bool is_pointer = is_plain_pointer(type);
    Placement placement = placement_of(ml, type);
    if (ir_find_symbol(ir, name).ref)
        return ir_find_symbol(ir, name);
    if (fundamental_code(is_pointer ? type->pointee : type) ||
        placement.linkage == LLVMAvailableExternallyLinkage) {
        IrValue symbol = external_symbol(ml, name, ir->ptr, true);
        if (type->kind == TYPE_RECORD)
            LLVMSetVisibility(symbol.ref, symbol_visibility(ml, &type->record->attributes, false));
        return symbol;
    }
    const Type *next = is_pointer ? type->pointee : sole_base(ml, type);
    IrValueVec fields = {0};
    vec_push(ml->arena, &fields,
             vtable_of_kind(ml, is_pointer                ? "__pointer_type_info"
                                : type->kind == TYPE_ENUM ? "__enum_type_info"
                                : next                    ? "__si_class_type_info"
                                : count_bases(type)       ? "__vmi_class_type_info"
                                                          : "__class_type_info"));
    vec_push(ml->arena, &fields, name_field(ml, mangled, placement));
    if (is_pointer)
        vec_push(ml->arena, &fields, ir_const_int(ir->i32, next->qualifiers.is_const));
    if (next)
        vec_push(ml->arena, &fields, cxx_type_info(ml, next->unqualified));
    else if (count_bases(type))
        add_bases(ml, type, &fields);
    return define_type_info(ml, name, fields, placement);
}

/* To the ABI a block is a fundamental type, though no library defines it. */
static IrValue type_info_of_code(ModuleLowering *ml, const Type *type, const char *mangled) {
    const char *name = arena_printf(ml->arena, "_ZTI%s", mangled);
    if (ir_find_symbol(ml->ir, name).ref)
        return ir_find_symbol(ml->ir, name);
    Placement placement = placement_of(ml, type);
    IrValueVec fields = {0};
    vec_push(ml->arena, &fields,
             vtable_of_kind(ml, type->kind == TYPE_POINTER    ? "__pointer_type_info"
                                : type->kind == TYPE_FUNCTION ? "__function_type_info"
                                                              : "__fundamental_type_info"));
    vec_push(ml->arena, &fields, name_field(ml, mangled, placement));
    if (type->kind == TYPE_POINTER) {
        vec_push(ml->arena, &fields, ir_const_int(ml->ir->i32, 0));
        vec_push(ml->arena, &fields, type_info_of_code(ml, type->pointee, mangled + strlen("P")));
    }
    return define_type_info(ml, name, fields, placement);
}

IrValue cxx_static_type_info(ModuleLowering *ml, const Expr *expr) {
    const Type *type = expr->type_info.type->unqualified;
    cxx_require_abi(ml);
    return expr->type_info.code_name ? type_info_of_code(ml, type, expr->type_info.code_name)
                                     : cxx_type_info(ml, type);
}
