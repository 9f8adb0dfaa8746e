/* __builtin_object_size, where the source alone decides it. */
#include "tree/evaluate/evaluator.h"

/* The array at the end of a struct of unknown origin may be longer than it is declared. */
static bool may_extend_past_record(const Expr *member) {
    const FieldDecl *field = member->member.field;
    if (!field->parent->is_union && field->index + 1 != field->parent->fields.count)
        return false;
    const Expr *base = member->member.base;
    return member->member.is_arrow || base->kind != EXPR_MEMBER || may_extend_past_record(base);
}

/* The room from a pointer to the end of a field, whatever object the field is in. */
static bool size_within_field(Evaluator *ev, const Expr *pointer, bool is_upper_bound,
                              uint64_t *size) {
    const Expr *place = NULL;
    __int128 index = 0;
    if (expr_is_cast(pointer, CAST_ARRAY_DECAY))
        place = pointer->cast.operand;
    else if (pointer->kind == EXPR_UNARY && pointer->unary.op == UNARY_ADDRESS)
        place = pointer->unary.operand;
    if (place && place->kind == EXPR_SUBSCRIPT &&
        expr_is_cast(place->subscript.base, CAST_ARRAY_DECAY) &&
        fold_integer(ev, place->subscript.index, &index)) {
        index *= place->type->size;
        place = place->subscript.base->cast.operand;
    }
    if (!place || place->kind != EXPR_MEMBER || !place->type->size ||
        (is_upper_bound && type_is_array(place->type) && may_extend_past_record(place)))
        return false;
    *size = index < 0 || index > place->type->size ? 0 : place->type->size - (uint64_t)index;
    return true;
}

bool fold_size_of_object(Evaluator *ev, const Expr *pointer, unsigned type, uint64_t *size) {
    while (expr_is_cast(pointer, CAST_BITCAST) || expr_is_cast(pointer, CAST_NO_OP))
        pointer = pointer->cast.operand;
    bool wants_part = type & 1;
    ConstantAddress address;
    if (!fold_pointer(ev, pointer, &address))
        return wants_part && size_within_field(ev, pointer, type == 1, size);
    int64_t end = (int64_t)base_size(address.base);
    bool is_measurable =
        end && (!base_is_c_string(address.base) || (wants_part && !address.is_reinterpreted));
    if (!is_measurable || (type == 3 && address.is_reinterpreted))
        return false;
    if (wants_part && address.part_end && !address.is_reinterpreted)
        end = address.part_end;
    *size = address.offset < 0 || address.offset > end ? 0 : (uint64_t)(end - address.offset);
    return true;
}
