/* The std::type_info objects by which exceptions are thrown and caught (Itanium ABI, section 2.9).
 * The library defines those of the fundamental types and of pointers to them. Any other is emitted
 * wherever it is used: the vtable of its kind, its name, and then a base or a pointee. */
#include "lower/cxx.h"
#include "lower/ptrauth.h"
#include "lower/symbol.h"

#include <string.h>

static const char *fundamental_code(const Type *type) {
    static const char *const codes[TYPE_SELECTOR] = {
        [TYPE_VOID] = "v",       [TYPE_BOOL] = "b",  [TYPE_CHAR] = "c",   [TYPE_SCHAR] = "a",
        [TYPE_UCHAR] = "h",      [TYPE_SHORT] = "s", [TYPE_USHORT] = "t", [TYPE_INT] = "i",
        [TYPE_UINT] = "j",       [TYPE_LONG] = "l",  [TYPE_ULONG] = "m",  [TYPE_LONG_LONG] = "x",
        [TYPE_ULONG_LONG] = "y", [TYPE_FLOAT] = "f", [TYPE_DOUBLE] = "d", [TYPE_LONG_DOUBLE] = "e"};
    return type->kind < COUNT(codes) ? codes[type->kind] : NULL;
}

static const char *mangle_type(ModuleLowering *ml, const Type *type) {
    if (fundamental_code(type))
        return fundamental_code(type);
    if (type->kind == TYPE_POINTER && !type->pointee->qualifiers.is_volatile &&
        !type_is_pointer(type->pointee))
        return arena_printf(ml->arena, "P%s%s", type->pointee->qualifiers.is_const ? "K" : "",
                            mangle_type(ml, type->pointee));
    const RecordDecl *record = type->kind == TYPE_RECORD ? type->record : NULL;
    if (!record || !record->is_complete || !record->cxx->mangled_name || record->cxx->is_internal ||
        record->attributes.visibility)
        refuse(ml, NO_LOC, "the C++ type information for this type");
    return record->cxx->mangled_name;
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

/* Apple's arm64 hides such objects, and compares their names, as the name's top bit asks. */
static bool is_compared_by_name(const ModuleLowering *ml) {
    const Target *target = &ml->options->target;
    return target_is_darwin(target) && target->arch == ARCH_ARM64 && target->pointer_size == 8;
}

static IrValue define_shared(ModuleLowering *ml, const char *name, IrValue value,
                             unsigned alignment) {
    IrValue global = ir_add_global(ml->ir, name, value.type);
    LLVMSetInitializer(global.ref, value.ref);
    LLVMSetGlobalConstant(global.ref, true);
    LLVMSetLinkage(global.ref, LLVMLinkOnceODRLinkage);
    LLVMSetAlignment(global.ref, alignment);
    if (is_compared_by_name(ml))
        LLVMSetVisibility(global.ref, LLVMHiddenVisibility);
    if (!target_is_darwin(&ml->options->target))
        ir_set_own_comdat(ml->ir, global.ref);
    symbol_settle_locality(ml, global.ref);
    return global;
}

static IrValue name_field(ModuleLowering *ml, const char *mangled) {
    Ir *ir = ml->ir;
    IrValue text = {LLVMConstStringInContext2(ir->context, mangled, strlen(mangled), false),
                    ir_array(ir, ir->i8, strlen(mangled) + 1)};
    IrValue name = define_shared(ml, arena_printf(ml->arena, "_ZTS%s", mangled), text, 1);
    if (is_compared_by_name(ml))
        name.ref = LLVMConstIntToPtr(LLVMConstAdd(LLVMConstPtrToInt(name.ref, ir->i64->llvm),
                                                  ir_const_int(ir->i64, INT64_MIN).ref),
                                     ir->ptr->llvm);
    return name;
}

/* NULL if it has none. */
static const Type *sole_base(ModuleLowering *ml, const Type *type) {
    const FieldVec *fields = &type->record->fields;
    if (!fields->count || !fields->items[0]->is_base)
        return NULL;
    if (!fields->items[0]->is_public_base || (fields->count > 1 && fields->items[1]->is_base))
        refuse(ml, NO_LOC, "the C++ type information for a class with private or several bases");
    return fields->items[0]->type;
}

IrValue cxx_type_info(ModuleLowering *ml, const Type *type) {
    Ir *ir = ml->ir;
    const char *mangled = mangle_type(ml, type), *name = arena_printf(ml->arena, "_ZTI%s", mangled);
    bool is_pointer = type_is_pointer(type);
    if (fundamental_code(is_pointer ? type->pointee : type) || ir_find_symbol(ir, name).ref)
        return external_symbol(ml, name, ir->ptr, true);
    if (ml->options->visibility != VISIBILITY_DEFAULT)
        refuse(ml, NO_LOC, "C++ type information under -fvisibility");
    const Type *next = is_pointer ? type->pointee : sole_base(ml, type);
    IrValueVec fields = {0};
    vec_push(ml->arena, &fields,
             vtable_of_kind(ml, is_pointer ? "__pointer_type_info"
                                : next     ? "__si_class_type_info"
                                           : "__class_type_info"));
    vec_push(ml->arena, &fields, name_field(ml, mangled));
    if (is_pointer)
        vec_push(ml->arena, &fields, ir_const_int(ir->i32, next->qualifiers.is_const));
    if (next)
        vec_push(ml->arena, &fields, cxx_type_info(ml, next->unqualified));
    fields.items[0] = ptrauth_constant(ml, POINTER_TO_VTABLE, fields.items[0]);
    return define_shared(ml, name, ir_const_literal_struct(ir, fields.items, fields.count, false),
                         ml->options->target.pointer_size);
}
