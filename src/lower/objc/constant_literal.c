/* Numbers, arrays and dictionaries that are laid out at compile time, as instances of Foundation's
 * constant classes. Equal numbers of one type are one object. Collections are never shared. */
#include "lower/data.h"
#include "lower/objc.h"
#include "lower/objc/module.h"
#include "lower/ptrauth.h"
#include "lower/runtime/apple/apple.h"
#include "lower/symbol.h"
#include "lower/types.h"
#include "tree/encoding.h"
#include "tree/evaluate.h"

#include <string.h>

enum { KEYS_ARE_SORTED = 1 };

typedef struct {
    const char *class_name, *type_name, *symbol, *section;
} ConstantClass;

static const ConstantClass integers = {"NSConstantIntegerNumber", "NSConstantIntegerNumber",
                                       "_unnamed_nsconstantintegernumber_", "__objc_intobj"};
static const ConstantClass floats = {"NSConstantFloatNumber", "NSConstantFloatNumber",
                                     "_unnamed_nsconstantfloatnumber_", "__objc_floatobj"};
static const ConstantClass doubles = {"NSConstantDoubleNumber", "NSConstantDoubleNumber",
                                      "_unnamed_nsconstantdoublenumber_", "__objc_doubleobj"};
static const ConstantClass arrays = {"NSConstantArray", "NSArray", "_unnamed_nsarray_",
                                     "__objc_arrayobj"};
static const ConstantClass dictionaries = {"NSConstantDictionary", "NSDictionary",
                                           "_unnamed_nsdictionary_", "__objc_dictobj"};

static const char *section_named(ModuleLowering *ml, const char *name) {
    return arena_printf(ml->arena, "__DATA,%s,regular,no_dead_strip", name);
}

static IrValue isa_of(ModuleLowering *ml, const ConstantClass *kind) {
    return apple_class_symbol(ml, &(ClassDecl){.runtime_name = kind->class_name}, SIDE_INSTANCE);
}

/* The first field is the isa. */
static IrValue add_object(ModuleLowering *ml, const ConstantClass *kind, const IrValue *fields,
                          size_t count) {
    Ir *ir = ml->ir;
    Map *types = &objc_module(ml)->constant_class_types;
    IrType *type = map_get_pointer(types, kind);
    if (!type) {
        const IrType **members = ARENA_ARRAY(ml->arena, const IrType *, count);
        for (size_t i = 0; i < count; i++)
            members[i] = fields[i].type;
        type = ir_named_struct(ir, arena_printf(ml->arena, "struct.__builtin_%s", kind->type_name));
        ir_set_body(ir, type, members, count, false);
        map_put_pointer(ml->arena, types, kind, type);
    }
    IrValue object = ir_add_global_with_attribute(ir, kind->symbol, type, "objc_arc_inert");
    LLVMSetInitializer(object.ref, ir_const_struct(ir, type, fields, count).ref);
    ptrauth_sign_field(ml, POINTER_TO_CLASS, object, 0);
    LLVMSetLinkage(object.ref, LLVMPrivateLinkage);
    LLVMSetGlobalConstant(object.ref, true);
    LLVMSetAlignment(object.ref, ml->options->target.pointer_size);
    LLVMSetSection(object.ref, section_named(ml, kind->section));
    return object;
}

/* One that Foundation defines. */
static IrValue singleton(ModuleLowering *ml, const char *name) {
    IrValue object = ir_find_symbol(ml->ir, name);
    if (object.ref)
        return object;
    object = ir_add_global_with_attribute(ml->ir, name, ml->ir->ptr, "objc_arc_inert");
    LLVMSetInitializer(object.ref, NULL);
    symbol_settle_locality(ml, object.ref);
    return object;
}

static IrValue add_number(ModuleLowering *ml, const Type *type, IrValue value) {
    if (type_is_floating(type)) {
        const ConstantClass *kind = type->kind == TYPE_FLOAT ? &floats : &doubles;
        return add_object(ml, kind, IR_VALUES(isa_of(ml, kind), value));
    }
    IrValue isa = isa_of(ml, &integers);
    IrValue encoding = data_c_string(ml, encoding_of_type(encoding_site(ml), type)).pointer;
    return add_object(ml, &integers, IR_VALUES(isa, encoding, value));
}

static IrValue constant_number(ModuleLowering *ml, const Expr *boxed) {
    const Expr *operand = boxed->literal.elements.items[0];
    const Type *type = operand->type->unqualified;
    Constant number = {0};
    expr_evaluate(operand, (Folding){.mode = FOLD_DEFINED}, &number);
    if (boxed->literal.is_boolean)
        return singleton(ml, number.number.integer ? "__kCFBooleanTrue" : "__kCFBooleanFalse");
    IrValue value = type_is_floating(type)
                        ? ir_const_real(lower_type(ml, type), (double)number.number.real)
                        : ir_const_int(ml->ir->i64, (int64_t)number.number.integer);
    uintptr_t key[] = {type->kind, (uintptr_t)value.ref};
    Map *numbers = &objc_module(ml)->constant_numbers;
    if (!map_get_bytes(numbers, key, sizeof key)) {
        IrValue object = add_number(ml, type, value);
        map_put_bytes(ml->arena, numbers, key, sizeof key,
                      arena_copy(ml->arena, &object, sizeof object));
    }
    return *(const IrValue *)map_get_bytes(numbers, key, sizeof key);
}

static IrValue add_storage(ModuleLowering *ml, const IrValue *objects, size_t count) {
    IrValue storage = variable_add(ml, "_unnamed_array_storage",
                                   ir_const_array(ml->ir, ml->ir->ptr, objects, count),
                                   LLVMInternalLinkage, section_named(ml, "__objc_arraydata"));
    LLVMSetGlobalConstant(storage.ref, true);
    LLVMSetUnnamedAddress(storage.ref, LLVMGlobalUnnamedAddr);
    return storage;
}

static bool key_precedes(const Expr *key, const Expr *other) {
    const StringValue *a = &expr_skip_casts(key)->string, *b = &expr_skip_casts(other)->string;
    int order = memcmp(a->bytes, b->bytes, a->length < b->length ? a->length : b->length);
    return order ? order < 0 : a->length < b->length;
}

/* Keys are in the order of their UTF-8, and equal ones in that of the source. */
static IrValue add_dictionary(ModuleLowering *ml, const ExprVec *elements, const IrValue *objects) {
    size_t count = elements->count / 2;
    IrValue *keys = ARENA_ARRAY(ml->arena, IrValue, count);
    IrValue *values = ARENA_ARRAY(ml->arena, IrValue, count);
    for (size_t i = 0; i < count; i++) {
        const Expr *key = elements->items[2 * i];
        size_t rank = 0;
        for (size_t j = 0; j < count; j++)
            rank += j < i ? !key_precedes(key, elements->items[2 * j])
                          : key_precedes(elements->items[2 * j], key);
        keys[rank] = objects[2 * i];
        values[rank] = objects[(2 * i) + 1];
    }
    IrValue isa = isa_of(ml, &dictionaries);
    IrValue key_storage = add_storage(ml, keys, count);
    IrValue value_storage = add_storage(ml, values, count);
    return add_object(ml, &dictionaries,
                      IR_VALUES(isa, ir_const_int(ml->ir->intptr, KEYS_ARE_SORTED),
                                ir_const_int(ml->ir->intptr, (int64_t)count), key_storage,
                                value_storage));
}

static IrValue constant_collection(ModuleLowering *ml, const Expr *collection) {
    const ExprVec *elements = &collection->literal.elements;
    bool has_keys = collection->kind == EXPR_DICTIONARY_LITERAL;
    if (!elements->count)
        return singleton(ml, has_keys ? "__NSDictionary0__struct" : "__NSArray0__struct");
    IrValue *objects = ARENA_ARRAY(ml->arena, IrValue, elements->count);
    for (size_t i = 0; i < elements->count; i++)
        objects[i] = objc_constant_object(ml, expr_skip_casts(elements->items[i]));
    if (has_keys)
        return add_dictionary(ml, elements, objects);
    IrValue isa = isa_of(ml, &arrays);
    IrValue storage = add_storage(ml, objects, elements->count);
    return add_object(
        ml, &arrays,
        IR_VALUES(isa, ir_const_int(ml->ir->intptr, (int64_t)elements->count), storage));
}

IrValue objc_constant_object(ModuleLowering *ml, const Expr *literal) {
    if (literal->kind == EXPR_OBJC_STRING ||
        (literal->kind == EXPR_BOXED && type_is_pointer(literal->literal.elements.items[0]->type)))
        return objc_constant_string(ml, literal);
    if (!objc_runtime_is_apple(ml->options->runtime))
        refuse(ml, literal->loc, "a constant literal for a runtime that has none");
    return literal->kind == EXPR_BOXED ? constant_number(ml, literal)
                                       : constant_collection(ml, literal);
}
