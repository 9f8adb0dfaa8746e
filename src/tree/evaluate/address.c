/* Addresses as a base and an offset. */
#include "tree/evaluate/evaluator.h"

static const VarDecl *base_variable(const Expr *base) {
    return base && base->kind == EXPR_VARIABLE ? base->variable.decl : NULL;
}

static const Attributes *base_attributes(const Expr *base) {
    if (base && base->kind == EXPR_FUNCTION)
        return &base->function->attributes;
    return base_variable(base) ? &base_variable(base)->attributes : NULL;
}

static bool base_is_weak(const Expr *base) {
    const Attributes *attributes = base_attributes(base);
    return attributes &&
           (attribute_has(attributes, ATTR_WEAK) || attribute_has(attributes, ATTR_WEAK_IMPORT));
}

uint64_t base_size(const Expr *base) {
    if (base_variable(base))
        return base_variable(base)->type->size;
    return base && base->is_lvalue ? base->type->size : 0;
}

static bool same_base(const Expr *a, const Expr *b) {
    if (!a || !b || a->kind != b->kind)
        return a == b;
    if (a->kind == EXPR_TYPE_INFO)
        return type_same(a->type_info.type, b->type_info.type);
    if (a->kind == EXPR_FUNCTION)
        return a->function == b->function;
    return a->kind == EXPR_VARIABLE ? a->variable.decl == b->variable.decl : a == b;
}

bool address_is_static(ConstantAddress address) {
    const VarDecl *variable = base_variable(address.base);
    if (variable)
        return !var_has_local_storage(variable) && !variable->is_thread_local &&
               !attribute_has(&variable->attributes, ATTR_DLLIMPORT);
    return !address.base || address.base->kind != EXPR_COMPOUND_LITERAL ||
           address.base->compound_literal.is_file_scope;
}

bool address_truth(ConstantAddress address, bool *value) {
    *value = address.base || address.offset;
    return !base_is_weak(address.base);
}

/* GNU C steps over void and functions a byte at a time. */
static bool advance(ConstantAddress *address, const Type *element, __int128 count) {
    bool is_sizeless = type_is_void(element) || element->kind == TYPE_FUNCTION;
    uint64_t step = is_sizeless ? 1 : element->size;
    address->offset = (int64_t)((uint64_t)address->offset + ((uint64_t)count * step));
    address->is_past_empty |= !step && count;
    return !type_is_variable_size(element);
}

bool fold_pointer(Evaluator *ev, const Expr *pointer, ConstantAddress *address) {
    Constant result;
    if (!fold(ev, pointer, &result) || result.kind != CONSTANT_ADDRESS)
        return false;
    *address = result.address;
    return true;
}

static bool fold_member_place(Evaluator *ev, const Expr *expr, ConstantAddress *place) {
    if (!(expr->member.is_arrow ? fold_pointer : fold_place)(ev, expr->member.base, place))
        return false;
    place->offset += (int64_t)(expr->member.field->offset / 8);
    place->part_end = expr->type->size ? place->offset + (int64_t)expr->type->size : 0;
    return true;
}

static bool fold_element_place(Evaluator *ev, const Expr *expr, ConstantAddress *place) {
    const Expr *base = expr->subscript.base;
    __int128 index = 0;
    if (!(base->type->kind == TYPE_VECTOR ? fold_place : fold_pointer)(ev, base, place) ||
        !fold_integer(ev, expr->subscript.index, &index) || !advance(place, expr->type, index))
        return false;
    if (expr->type->kind == TYPE_ARRAY)
        place->part_end = place->offset + (int64_t)expr->type->size;
    return true;
}

bool fold_place(Evaluator *ev, const Expr *lvalue, ConstantAddress *place) {
    switch (lvalue->kind) {
    case EXPR_VARIABLE:
    case EXPR_FUNCTION:
    case EXPR_STRING:
    case EXPR_PREDEFINED:
    case EXPR_ENCODE:
    case EXPR_COMPOUND_LITERAL:
        *place = (ConstantAddress){.base = lvalue};
        return !is_unfoldable_literal(ev, lvalue) &&
               (lvalue->kind != EXPR_ENCODE || lvalue->string.bytes); /* spelled last */
    case EXPR_TEMPORARY:
        *place = (ConstantAddress){.base = lvalue};
        return lvalue->extended_by && !var_has_local_storage(lvalue->extended_by) &&
               !type_is_nontrivial(lvalue->type) && !expr_reinterprets(lvalue->operand) &&
               value_is_constant(ev, lvalue->operand);
    case EXPR_MEMBER: return fold_member_place(ev, lvalue, place);
    case EXPR_SUBSCRIPT: return fold_element_place(ev, lvalue, place);
    case EXPR_OPAQUE:
    case EXPR_BINARY:
    case EXPR_CONDITIONAL: {
        const Expr *operand = designated_operand(ev, lvalue);
        return operand && fold_place(ev, operand, place);
    }
    case EXPR_CAST:
        return lvalue->cast.kind == CAST_NO_OP && fold_place(ev, lvalue->cast.operand, place);
    case EXPR_UNARY:
        if (lvalue->unary.op == UNARY_DEREF)
            return fold_pointer(ev, lvalue->unary.operand, place);
        return (lvalue->unary.op == UNARY_REAL || lvalue->unary.op == UNARY_IMAG) &&
               fold_place(ev, lvalue->unary.operand, place) &&
               advance(place, lvalue->type, lvalue->unary.op == UNARY_IMAG);
    default: return false;
    }
}

/* Whether the linker could lay two literals over each other so that the addresses meet. */
static bool strings_may_overlap(ConstantAddress a, ConstantAddress b) {
    if (a.offset < b.offset)
        return strings_may_overlap(b, a);
    StringValue outer = a.base->string, inner = b.base->string;
    size_t skipped = (size_t)(a.offset - b.offset);
    size_t outer_size = outer.length * outer.unit_size, inner_size = inner.length * inner.unit_size;
    for (size_t i = 0; i <= inner_size && skipped + i <= outer_size; i++)
        if ((skipped + i < outer_size ? outer.bytes[skipped + i] : 0) !=
            (i < inner_size ? inner.bytes[i] : 0))
            return false;
    return true;
}

static bool may_adjoin(ConstantAddress end, ConstantAddress start) {
    bool is_sized = end.base->is_lvalue && end.base->kind != EXPR_FUNCTION;
    return is_sized && (end.offset || end.is_past_empty) && !end.is_reinterpreted &&
           !start.offset && (uint64_t)end.offset == base_size(end.base);
}

/* It may share its address with anything. */
static bool may_be_empty_array(const Expr *base) {
    return base_variable(base) && type_is_array(base->type) &&
           (base->type->kind == TYPE_INCOMPLETE_ARRAY ||
            (base->type->kind == TYPE_ARRAY && !base->type->count));
}

/* Only addresses within one object, or at its end, have an order. */
static bool is_ordered(ConstantAddress address) {
    const Expr *base = address.base;
    return !base || (type_is_complete(base->type) && (uint64_t)address.offset <= base_size(base));
}

static bool certainly_differ(ConstantAddress a, ConstantAddress b) {
    if (base_is_weak(a.base) || base_is_weak(b.base))
        return false;
    if (!a.base || !b.base)
        return !(a.base ? b : a).offset;
    if (a.base->kind == EXPR_CALL || b.base->kind == EXPR_CALL || may_be_empty_array(a.base) ||
        may_be_empty_array(b.base))
        return false;
    if (base_is_c_string(a.base) && base_is_c_string(b.base) && strings_may_overlap(a, b))
        return false;
    return !may_adjoin(a, b) && !may_adjoin(b, a);
}

static bool compare(const Expr *expr, ConstantAddress a, ConstantAddress b, Constant *out) {
    BinaryOp op = expr->binary.op;
    if (same_base(a.base, b.base)) {
        if (op != BINARY_EQ && op != BINARY_NE && !(is_ordered(a) && is_ordered(b)))
            return false;
        int order = (uint64_t)a.offset < (uint64_t)b.offset ? -1 : a.offset != b.offset;
        return yield_integer(expr->type, comparison_holds(op, order), out);
    }
    return (op == BINARY_EQ || op == BINARY_NE) && certainly_differ(a, b) &&
           yield_integer(expr->type, op == BINARY_NE, out);
}

static bool is_label(ConstantAddress address) {
    return address.base && address.base->kind == EXPR_LABEL_ADDRESS && !address.offset;
}

static bool subtract(const Expr *expr, ConstantAddress a, ConstantAddress b, Constant *out) {
    if (is_label(a) && is_label(b)) {
        *out = (Constant){CONSTANT_LABEL_DIFFERENCE, .address = a, .subtracted_label = b.base};
        return true;
    }
    const Type *pointer = expr->binary.left->type;
    ConstantAddress step = {0};
    return type_is_pointer(pointer) && same_base(a.base, b.base) &&
           advance(&step, pointer->pointee, 1) && step.offset &&
           yield_integer(expr->type, ((__int128)a.offset - b.offset) / step.offset, out);
}

static bool is_literal(const Expr *base) {
    return base->kind != EXPR_VARIABLE && base->kind != EXPR_FUNCTION;
}

bool address_involves_literal(Constant left, Constant right) {
    if (left.kind != CONSTANT_ADDRESS || right.kind != CONSTANT_ADDRESS)
        return false;
    const Expr *a = left.address.base, *b = right.address.base;
    return a && b && !same_base(a, b) && (is_literal(a) || is_literal(b));
}

/* Pointers to objects and blocks are never compared. */
bool address_operate(const Expr *expr, Constant left, Constant right, Constant *out) {
    BinaryOp op = expr->binary.op;
    if (left.kind == right.kind) {
        if (op == BINARY_SUB)
            return subtract(expr, left.address, right.address, out);
        return is_comparison(op) && expr->binary.left->type->kind == TYPE_POINTER &&
               expr->binary.right->type->kind == TYPE_POINTER &&
               compare(expr, left.address, right.address, out);
    }
    bool is_address_first = left.kind == CONSTANT_ADDRESS;
    if (op != BINARY_ADD && (op != BINARY_SUB || !is_address_first))
        return false;
    __int128 count = (is_address_first ? right : left).number.integer;
    *out = is_address_first ? left : right;
    const Type *bytes = &(Type){.kind = TYPE_VOID};
    return advance(&out->address, type_is_pointer(expr->type) ? expr->type->pointee : bytes,
                   op == BINARY_ADD ? count : -count);
}
