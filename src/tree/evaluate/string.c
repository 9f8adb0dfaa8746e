/* Calls to the string and memory functions that fold. */
#include "tree/evaluate/evaluator.h"

/* The characters, narrow or wide, that a pointer argument points to. */
typedef struct {
    ConstantAddress place;
    const Type *type;
} Characters;

static bool open_characters(Evaluator *ev, const Expr *pointer, Characters *characters) {
    bool is_memory = type_is_pointer(pointer->type) && type_is_void(pointer->type->pointee);
    while (is_memory && pointer->kind == EXPR_CAST &&
           type_is_pointer(pointer->cast.operand->type) && type_is_void(pointer->type->pointee))
        pointer = pointer->cast.operand;
    const Type *type = type_is_pointer(pointer->type) ? pointer->type->pointee : NULL;
    characters->type = type;
    return type && type_is_integer(type) && (!is_memory || type->size == 1) &&
           fold_pointer(ev, pointer, &characters->place);
}

/* Narrow characters compare as unsigned. */
static __int128 as_character(const Characters *characters, __int128 value) {
    return characters->type->size == 1 ? (unsigned char)value : value;
}

static bool next_character(Evaluator *ev, Characters *characters, __int128 *character) {
    Constant value;
    if (!fold_read_at(ev, characters->place, characters->type, &value))
        return false;
    characters->place.offset += (int64_t)characters->type->size;
    *character = as_character(characters, value.number.integer);
    return true;
}

bool fold_string_length(Evaluator *ev, const Expr *call, int unused, Constant *out) {
    (void)unused;
    Characters string;
    __int128 character = 0;
    if (!open_characters(ev, argument(call, 0), &string))
        return false;
    /* A literal is measured however the pointer to it was converted. */
    if (string.place.base && string.place.base->kind == EXPR_STRING)
        string.place.is_reinterpreted = false;
    for (uint64_t length = 0; next_character(ev, &string, &character); length++)
        if (!character)
            return yield_integer(call->type, length, out);
    return false;
}

static bool fold_limit(Evaluator *ev, const Expr *call, int manner, __int128 *limit) {
    *limit = UINT64_MAX;
    return !(manner & IS_COUNTED) || fold_integer(ev, argument(call, 2), limit);
}

bool fold_string_comparison(Evaluator *ev, const Expr *call, int manner, Constant *out) {
    Characters left, right;
    __int128 limit = 0;
    if (!open_characters(ev, argument(call, 0), &left) ||
        !open_characters(ev, argument(call, 1), &right) || !fold_limit(ev, call, manner, &limit))
        return false;
    for (__int128 a = 0, b = 0; limit; limit--) {
        if (!next_character(ev, &left, &a) || !next_character(ev, &right, &b))
            return false;
        if (a != b)
            return yield_integer(call->type, a < b ? -1 : 1, out);
        if (!a && manner & STOPS_AT_NUL)
            break;
    }
    return yield_integer(call->type, 0, out);
}

bool fold_string_search(Evaluator *ev, const Expr *call, int manner, Constant *out) {
    Characters string;
    __int128 wanted = 0, limit = 0;
    if (!open_characters(ev, argument(call, 0), &string) ||
        !fold_integer(ev, argument(call, 1), &wanted) || !fold_limit(ev, call, manner, &limit))
        return false;
    for (__int128 character = 0; limit; limit--) {
        *out = (Constant){CONSTANT_ADDRESS, .address = string.place};
        if (!next_character(ev, &string, &character))
            return false;
        if (character == as_character(&string, wanted))
            return true;
        if (!character && manner & STOPS_AT_NUL)
            break;
    }
    return fold_zero(call->type, out);
}
