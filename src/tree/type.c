/* Making types. Each is built from a description and looked up by the bytes of its key. */
#include "tree/type.h"

#include "tree/objc.h"

#include <string.h>

struct TypeTable {
    Arena *arena;
    Target target;
    Map interned;
    Text key; /* scratch */
    const Type *builtins[TYPE_SELECTOR + 1];
};

TypeTable *type_table_create(Arena *arena, const Target *target) {
    return ARENA_BOX(arena, TypeTable, .arena = arena, .target = *target, .key = text_new(arena));
}

static void key_add(Text *key, uint64_t word) {
    text_append_bytes(key, (const char *)&word, sizeof word);
}

static void key_add_function(Text *key, const FunctionType *function) {
    key_add(key, (uintptr_t)function->result);
    key_add(key, function->has_prototype | function->is_variadic << 1 |
                     function->returns_retained << 2 | function->is_noreturn << 3);
    for (size_t i = 0; i < function->param_count; i++) {
        key_add(key, (uintptr_t)function->params[i].type);
        key_add(key, function->params[i].is_consumed | function->params[i].is_noescape << 1);
    }
}

static unsigned decoration_bits(const Type *type) {
    Qualifiers q = type->qualifiers;
    Sugar s = type->sugar;
    return q.is_const | q.is_volatile << 1 | q.is_restrict << 2 | q.ownership << 3 |
           s.may_alias << 6 | s.is_nsobject << 7 | s.is_objc_bool << 8 | s.is_long_typedef << 9 |
           s.is_typedef << 10 | s.is_inert_unretained << 11;
}

static void make_key(Text *key, const Type *type) {
    text_truncate(key, 0);
    key_add(key, type->kind | type->is_ext_vector << 8 | decoration_bits(type) << 9 |
                     (uint64_t)type->sugar.align << 32);
    key_add(key, (uintptr_t)type->element);
    key_add(key,
            type->kind == TYPE_POINTER ? type->reference | type->is_nullptr << 2 : type->count);
    switch (type->kind) {
    case TYPE_VARIABLE_ARRAY: key_add(key, (uintptr_t)type->bound); break;
    case TYPE_MEMBER_POINTER:
    case TYPE_RECORD: key_add(key, (uintptr_t)type->record); break;
    case TYPE_ENUM: key_add(key, (uintptr_t)type->enumeration); break;
    case TYPE_FUNCTION: key_add_function(key, &type->function); break;
    case TYPE_UNSUPPORTED: text_append(key, type->unsupported); break;
    case TYPE_OBJECT:
        key_add(key, type->object.base);
        key_add(key, (uintptr_t)type->object.interface);
        for (size_t i = 0; i < type->object.protocol_count; i++)
            key_add(key, (uintptr_t)type->object.protocols[i]);
        break;
    default: break;
    }
}

static const Type *intern(TypeTable *types, Type description);

static const Type *without_sugar(TypeTable *types, const Type *type) {
    return type_qualified(types, type->unqualified, type->qualifiers);
}

static const Type *make_unqualified(TypeTable *types, const Type *type) {
    Type bare = *type;
    bare.qualifiers = (Qualifiers){0};
    bare.sugar = (Sugar){0};
    if (type_is_array(type))
        bare.element = type->element->unqualified;
    else if (type->element)
        bare.element = without_sugar(types, type->element);
    if (type->kind == TYPE_FUNCTION) {
        size_t count = type->function.param_count;
        ParamType *params = ARENA_ARRAY(types->arena, ParamType, count);
        for (size_t i = 0; i < count; i++) {
            params[i] = type->function.params[i];
            params[i].type = params[i].type->unqualified;
        }
        bare.function.params = params;
        bare.function.result = without_sugar(types, type->function.result);
    }
    return intern(types, bare);
}

static uint64_t round_up_to_power_of_two(uint64_t value) {
    uint64_t power = 1;
    while (power < value)
        power *= 2;
    return power;
}

static uint64_t builtin_size(const Target *target, TypeKind kind) {
    static const uint8_t sizes[TYPE_SELECTOR + 1] = {
        [TYPE_BOOL] = 1,      [TYPE_CHAR] = 1,       [TYPE_SCHAR] = 1,   [TYPE_UCHAR] = 1,
        [TYPE_SHORT] = 2,     [TYPE_USHORT] = 2,     [TYPE_INT] = 4,     [TYPE_UINT] = 4,
        [TYPE_LONG_LONG] = 8, [TYPE_ULONG_LONG] = 8, [TYPE_INT128] = 16, [TYPE_UINT128] = 16,
        [TYPE_HALF] = 2,      [TYPE_FLOAT16] = 2,    [TYPE_FLOAT] = 4,   [TYPE_DOUBLE] = 8,
    };
    switch (kind) {
    case TYPE_LONG:
    case TYPE_ULONG: return target->long_size;
    case TYPE_LONG_DOUBLE: return target->long_double_size;
    case TYPE_SELECTOR: return target->pointer_size;
    default: return sizes[kind];
    }
}

static void lay_out_builtin(const Target *target, Type *type) {
    TypeKind kind = type->kind;
    type->size = builtin_size(target, kind);
    type->align = type->size ? type->size : 1;
    if (kind == TYPE_LONG_LONG || kind == TYPE_ULONG_LONG || kind == TYPE_DOUBLE)
        type->align = target->int64_align;
    if (kind == TYPE_LONG_DOUBLE)
        type->align = target->long_double_align;
    type->is_signed = kind == TYPE_SCHAR || kind == TYPE_SHORT || kind == TYPE_INT ||
                      kind == TYPE_LONG || kind == TYPE_LONG_LONG || kind == TYPE_INT128 ||
                      (kind == TYPE_CHAR && target->char_is_signed);
}

/* Small atomic types are padded to a size that the machine can access at once. */
static void lay_out_atomic(const Target *target, Type *type) {
    type->size = type->element->size;
    if (type->size <= 2 * (uint64_t)target->pointer_size)
        type->align = type->size = round_up_to_power_of_two(type->size);
}

static void lay_out(const Target *target, Type *type) {
    const Type *element = type->element;
    type->size = 0;
    type->align = element ? element->align : 1;
    switch (type->kind) {
    case TYPE_POINTER:
    case TYPE_BLOCK_POINTER:
    case TYPE_OBJECT_POINTER: type->align = type->size = target->pointer_size; break;
    case TYPE_ENUM:
        type->size = element->size;
        type->is_signed = element->is_signed;
        break;
    case TYPE_ARRAY: type->size = element->size * type->count; break;
    case TYPE_COMPLEX: type->size = element->size * 2; break;
    case TYPE_ATOMIC: lay_out_atomic(target, type); break;
    case TYPE_VECTOR:
        type->align = type->size = round_up_to_power_of_two(element->size * type->count);
        if (target->max_vector_align && type->align > target->max_vector_align)
            type->align = target->max_vector_align;
        break;
    case TYPE_RECORD:
        type->size = type->record->size;
        type->align = type->record->align ? type->record->align : 1;
        break;
    case TYPE_FUNCTION: type->align = 4; break;
    case TYPE_MEMBER_POINTER:
        type->align = target->pointer_size;
        type->size = (uint64_t)target->pointer_size * (type_is_method_pointer(type) ? 2 : 1);
        break;
    default:
        if (type->kind <= TYPE_SELECTOR)
            lay_out_builtin(target, type);
    }
    if (type->sugar.align)
        type->align = type->sugar.align;
}

static const Type *intern(TypeTable *types, Type description) {
    Arena *arena = types->arena;
    make_key(&types->key, &description);
    Type *type = map_get_bytes(&types->interned, types->key.data, types->key.length);
    if (type)
        return type;

    type = arena_copy(arena, &description, sizeof description);
    map_put_bytes(arena, &types->interned, types->key.data, types->key.length, type);
    if (type->kind == TYPE_FUNCTION && type->function.param_count)
        type->function.params = arena_copy(arena, type->function.params,
                                           type->function.param_count * sizeof(ParamType));
    if (type->kind == TYPE_OBJECT && type->object.protocol_count)
        type->object.protocols = arena_copy(arena, type->object.protocols,
                                            type->object.protocol_count * sizeof(ProtocolDecl *));
    lay_out(&types->target, type);
    type->unqualified = make_unqualified(types, type);
    return type;
}

const Type *type_builtin(TypeTable *types, TypeKind kind) {
    if (!types->builtins[kind])
        types->builtins[kind] = intern(types, (Type){.kind = kind});
    return types->builtins[kind];
}

static const Type *type_object_pointer_to(TypeTable *types, const Type *object) {
    return intern(types,
                  (Type){.kind = TYPE_OBJECT_POINTER, .pointee = object, .object = object->object});
}

const Type *type_id(TypeTable *types) {
    return type_object_pointer_to(types, type_object(types, (ObjectType){.base = OBJECT_ID}));
}

const Type *type_class(TypeTable *types) {
    return type_object_pointer_to(types, type_object(types, (ObjectType){.base = OBJECT_CLASS}));
}

const Type *type_sel(TypeTable *types) {
    return type_pointer_to(types, type_builtin(types, TYPE_SELECTOR));
}

const Type *type_void_pointer(TypeTable *types) {
    return type_pointer_to(types, type_builtin(types, TYPE_VOID));
}

const Type *type_size_t(TypeTable *types) {
    const Target *target = &types->target;
    if (target->long_size < target->pointer_size)
        return type_builtin(types, TYPE_ULONG_LONG);
    bool is_long = target->pointer_size == 8 || target_is_darwin(target);
    return type_builtin(types, is_long ? TYPE_ULONG : TYPE_UINT);
}

const Type *type_ptrdiff_t(TypeTable *types) {
    const Target *target = &types->target;
    if (target->long_size < target->pointer_size)
        return type_builtin(types, TYPE_LONG_LONG);
    bool is_long =
        target->pointer_size == 8 || target->arch == ARCH_ARMV7K || target->arch == ARCH_ARM64;
    return type_builtin(types, is_long ? TYPE_LONG : TYPE_INT);
}

const Type *type_pointer_to(TypeTable *types, const Type *pointee) {
    if (pointee->kind == TYPE_OBJECT)
        return type_object_pointer_to(types, pointee);
    return intern(types, (Type){.kind = TYPE_POINTER, .pointee = pointee});
}

const Type *type_reference_to(TypeTable *types, const Type *referent, Reference kind) {
    return intern(types, (Type){.kind = TYPE_POINTER, .reference = kind, .pointee = referent});
}

const Type *type_nullptr(TypeTable *types) {
    return intern(types, (Type){.kind = TYPE_POINTER,
                                .is_nullptr = true,
                                .pointee = type_builtin(types, TYPE_VOID)});
}

const Type *type_member_pointer_to(TypeTable *types, const Type *member, RecordDecl *record) {
    return intern(types, (Type){.kind = TYPE_MEMBER_POINTER, .pointee = member, .record = record});
}

const Type *type_block_pointer_to(TypeTable *types, const Type *function) {
    return intern(types, (Type){.kind = TYPE_BLOCK_POINTER, .pointee = function});
}

const Type *type_object(TypeTable *types, ObjectType object) {
    return intern(types, (Type){.kind = TYPE_OBJECT, .object = object});
}

const Type *type_instance_of(TypeTable *types, ClassDecl *interface) {
    ObjectType object = {.base = OBJECT_INTERFACE, .interface = interface};
    return type_object_pointer_to(types, type_object(types, object));
}

static const Type *array_like(TypeTable *types, Type array, const Type *element) {
    array.element = element;
    array.qualifiers = element->qualifiers;
    return intern(types, array);
}

const Type *type_array_of(TypeTable *types, const Type *element, uint64_t count) {
    return array_like(types, (Type){.kind = TYPE_ARRAY, .count = count}, element);
}

const Type *type_incomplete_array_of(TypeTable *types, const Type *element) {
    return array_like(types, (Type){.kind = TYPE_INCOMPLETE_ARRAY}, element);
}

const Type *type_variable_array_of(TypeTable *types, const Type *element, Expr *bound) {
    return array_like(types, (Type){.kind = TYPE_VARIABLE_ARRAY, .bound = bound}, element);
}

const Type *type_vector_of(TypeTable *types, const Type *element, uint64_t count, bool is_ext) {
    Type vector = {.kind = TYPE_VECTOR, .element = element, .count = count};
    vector.is_ext_vector = is_ext;
    return intern(types, vector);
}

const Type *type_complex_of(TypeTable *types, const Type *element) {
    return intern(types, (Type){.kind = TYPE_COMPLEX, .element = element});
}

const Type *type_atomic_of(TypeTable *types, const Type *value) {
    return intern(types, (Type){.kind = TYPE_ATOMIC, .element = value});
}

const Type *type_function(TypeTable *types, FunctionType function) {
    return intern(types, (Type){.kind = TYPE_FUNCTION, .function = function});
}

const Type *type_record(TypeTable *types, RecordDecl *record) {
    return intern(types, (Type){.kind = TYPE_RECORD, .record = record});
}

const Type *type_enum(TypeTable *types, EnumDecl *enumeration) {
    const Type *integer = enumeration->integer_type->unqualified;
    return intern(types, (Type){.kind = TYPE_ENUM, .element = integer, .enumeration = enumeration});
}

const Type *type_unsupported(TypeTable *types, const char *spelling) {
    const char *copy = arena_strdup(types->arena, spelling);
    return intern(types, (Type){.kind = TYPE_UNSUPPORTED, .unsupported = copy});
}

const Type *type_qualified(TypeTable *types, const Type *type, Qualifiers qualifiers) {
    Type changed = *type;
    changed.qualifiers = qualifiers;
    if (decoration_bits(&changed) == decoration_bits(type))
        return type;
    if (type_is_array(type))
        changed.element = type_qualified(types, type->element, qualifiers);
    return intern(types, changed);
}

const Type *type_with_ownership(TypeTable *types, const Type *type, Ownership ownership) {
    Qualifiers qualifiers = type->qualifiers;
    qualifiers.ownership = ownership;
    return type_qualified(types, type, qualifiers);
}

const Type *type_with_sugar(TypeTable *types, const Type *type, Sugar sugar) {
    Type changed = *type;
    changed.sugar = sugar;
    if (decoration_bits(&changed) == decoration_bits(type) && sugar.align == type->sugar.align)
        return type;
    return intern(types, changed);
}

const Type *type_without_qualifiers(TypeTable *types, const Type *type) {
    return type_qualified(types, type, (Qualifiers){0});
}

const Type *type_decayed(TypeTable *types, const Type *type) {
    if (type_is_array(type))
        return type_pointer_to(types, type->element);
    return type->kind == TYPE_FUNCTION ? type_pointer_to(types, type) : type;
}

unsigned type_preferred_align(const TypeTable *types, const Type *type) {
    const Type *base = type;
    for (; type_is_array(base) && !base->sugar.align; base = base->element) {
    }
    if (base->sugar.align || types->target.int64_align == 8)
        return type->align;
    if (base->kind == TYPE_COMPLEX || base->kind == TYPE_ENUM)
        base = base->element;
    bool is_wide =
        base->kind == TYPE_DOUBLE || base->kind == TYPE_LONG_LONG || base->kind == TYPE_ULONG_LONG;
    return is_wide ? 8 : type->align;
}
