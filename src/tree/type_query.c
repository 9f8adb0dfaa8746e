#include "tree/decl.h"

EvaluationKind type_evaluation_kind(const Type *type) {
    if (type->kind == TYPE_ATOMIC)
        type = type->element;
    if (type->kind == TYPE_COMPLEX)
        return EVALUATION_COMPLEX;
    bool in_memory = type_is_array(type) || type->kind == TYPE_RECORD || type->kind == TYPE_OBJECT;
    return in_memory ? EVALUATION_AGGREGATE : EVALUATION_SCALAR;
}

bool type_is_void(const Type *type) {
    return type->kind == TYPE_VOID;
}

bool type_is_bool(const Type *type) {
    return (type->kind == TYPE_ENUM ? type->element : type)->kind == TYPE_BOOL;
}

bool type_is_integer(const Type *type) {
    return (type->kind >= TYPE_BOOL && type->kind <= TYPE_UINT128) || type->kind == TYPE_ENUM;
}

bool type_is_signed(const Type *type) {
    return (type->kind == TYPE_VECTOR ? type->element : type)->is_signed;
}

bool type_is_floating(const Type *type) {
    return type->kind >= TYPE_HALF && type->kind <= TYPE_LONG_DOUBLE;
}

bool type_is_pointer(const Type *type) {
    return type->kind == TYPE_POINTER || type->kind == TYPE_BLOCK_POINTER ||
           type->kind == TYPE_OBJECT_POINTER;
}

bool type_is_scalar(const Type *type) {
    return type_is_integer(type) || type_is_floating(type) || type->kind == TYPE_COMPLEX ||
           type_is_pointer(type);
}

bool type_is_aggregate(const Type *type) {
    return type_evaluation_kind(type) == EVALUATION_AGGREGATE;
}

bool type_is_array(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_INCOMPLETE_ARRAY ||
           type->kind == TYPE_VARIABLE_ARRAY;
}

bool type_is_union(const Type *type) {
    return type->kind == TYPE_RECORD && type->record->is_union;
}

bool type_is_complete(const Type *type) {
    switch (type->kind) {
    case TYPE_VOID:
    case TYPE_INCOMPLETE_ARRAY: return false;
    case TYPE_RECORD: return type->record->is_complete;
    default: return true;
    }
}

bool type_is_variable_size(const Type *type) {
    return type->kind == TYPE_VARIABLE_ARRAY ||
           (type_is_array(type) && type_is_variable_size(type->element));
}

bool type_is_variably_modified(const Type *type) {
    if (type->kind == TYPE_FUNCTION)
        return type_is_variably_modified(type->function.result);
    return type->kind == TYPE_VARIABLE_ARRAY ||
           (type->element && type_is_variably_modified(type->element));
}

bool type_is_promotable(const Type *type) {
    if (type->kind == TYPE_ENUM)
        type = type->element;
    return type->kind >= TYPE_BOOL && type->kind < TYPE_INT;
}

bool type_is_retainable(const Type *type) {
    return type->kind == TYPE_OBJECT_POINTER || type->kind == TYPE_BLOCK_POINTER ||
           type->sugar.is_nsobject;
}

bool type_is_id(const Type *type) {
    return type->kind == TYPE_OBJECT_POINTER && type->object.base == OBJECT_ID &&
           !type->object.protocol_count;
}

bool type_is_class(const Type *type) {
    return type->kind == TYPE_OBJECT_POINTER && type->object.base == OBJECT_CLASS;
}

bool type_is_sel(const Type *type) {
    return type->kind == TYPE_POINTER && type->pointee->kind == TYPE_SELECTOR;
}

bool type_is_method_pointer(const Type *type) {
    return type->kind == TYPE_MEMBER_POINTER && type->pointee->kind == TYPE_FUNCTION;
}

const Type *type_base_element(const Type *type) {
    while (type_is_array(type))
        type = type->element;
    return type;
}

const FunctionType *type_callee(const Type *type) {
    if (type_is_pointer(type) || type->kind == TYPE_MEMBER_POINTER)
        type = type->pointee;
    return type->kind == TYPE_FUNCTION ? &type->function : NULL;
}

bool type_is_owning_struct(const Type *type) {
    return type->kind == TYPE_RECORD && !type->record->cxx && type_is_nontrivial(type);
}

bool type_is_cxx_class(const Type *type) {
    return type->kind == TYPE_RECORD && type->record->cxx && !type->record->cxx->is_c_like;
}

bool type_is_consumed_record(const Type *type) {
    return type->kind == TYPE_RECORD && type_is_nontrivial(type) &&
           (!type->record->cxx || type->record->cxx->is_trivial_for_calls);
}

bool type_is_nontrivial(const Type *type) {
    type = type_base_element(type);
    if (type->kind == TYPE_RECORD)
        return type->record->is_nontrivial;
    Ownership ownership = type->qualifiers.ownership;
    return ownership == OWNERSHIP_STRONG || ownership == OWNERSHIP_WEAK;
}

bool type_holds_owners(const Type *type) {
    type = type_base_element(type);
    if (type->kind != TYPE_RECORD || !type_is_nontrivial(type))
        return type_is_nontrivial(type);
    for (size_t i = 0; i < type->record->fields.count; i++)
        if (type_holds_owners(type->record->fields.items[i]->type))
            return true;
    return false;
}

bool type_needs_cxx_copy(const Type *type) {
    return type->reference ||
           (type_is_cxx_class(type) &&
            (!type->record->cxx->is_pod || !type->record->cxx->is_trivially_copyable));
}

/* A record may be reached in exponentially many ways. */
static bool holds_unretained(Arena *arena, const Type *type, Map *seen) {
    type = type_base_element(type);
    if (type->kind != TYPE_RECORD)
        return type_holds_unretained(type);
    if (map_get_pointer(seen, type->record))
        return false;
    map_put_pointer(arena, seen, type->record, type);
    for (size_t i = 0; i < type->record->fields.count; i++)
        if (holds_unretained(arena, type->record->fields.items[i]->type, seen))
            return true;
    return false;
}

bool type_holds_unretained(const Type *type) {
    type = type_base_element(type);
    if (type->kind == TYPE_RECORD) {
        Arena *arena = arena_create();
        bool holds = holds_unretained(arena, type, &(Map){0});
        arena_destroy(arena);
        return holds;
    }
    return type->qualifiers.ownership == OWNERSHIP_UNRETAINED && !type_is_class(type);
}
