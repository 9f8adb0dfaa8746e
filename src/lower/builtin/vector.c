/* What vectors need beyond the operators that LLVM applies to each lane by itself. */
#include "lower/access.h"
#include "lower/builtin/internal.h"
#include "lower/data.h"
#include "lower/expr.h"
#include "lower/tbaa.h"
#include "lower/types.h"

/* In a mask: a lane whose value does not matter. */
enum { ANY_LANE = -1 };

static int64_t *new_lanes(Lowering *lw, uint64_t count) {
    int64_t *lanes = ARENA_ARRAY(lw->arena, int64_t, count);
    for (uint64_t i = 0; i < count; i++)
        lanes[i] = (int64_t)i;
    return lanes;
}

static IrValue mask_of(Lowering *lw, const int64_t *lanes, uint64_t count) {
    const IrType *i32 = lw->ir->i32;
    IrValue *items = ARENA_ARRAY(lw->arena, IrValue, count);
    for (uint64_t i = 0; i < count; i++)
        items[i] = lanes[i] == ANY_LANE ? ir_const_poison(i32) : ir_const_int(i32, lanes[i]);
    return ir_const_vector(lw->ir, items, count);
}

static int64_t lane_in(IrValue mask, uint64_t index) {
    return LLVMConstIntGetSExtValue(LLVMGetAggregateElement(mask.ref, (unsigned)index));
}

static IrValue pick_lanes(Lowering *lw, IrValue vector, IrValue mask, const char *name) {
    return ir_shuffle(lw->b, vector, ir_const_poison(vector.type), mask, name);
}

static IrValue load_whole(Lowering *lw, LValue source, const char *name) {
    IrValue vector = ir_load(lw->b, source.address, name);
    LLVMSetVolatile(vector.ref, source.type->qualifiers.is_volatile);
    return vector;
}

static LLVMValueRef store_whole(Lowering *lw, IrValue vector, LValue target) {
    LLVMValueRef store = ir_store(lw->b, vector, target.address);
    LLVMSetVolatile(store, target.type->qualifiers.is_volatile);
    return store;
}

static IrValue swizzled_lane(Lowering *lw, LValue swizzle) {
    return ir_const_int(lw->ir->intptr, lane_in(swizzle.selector, 0));
}

/* Three lanes are moved as four. */
static IrValue load_vector(Lowering *lw, LValue source) {
    const IrType *type = source.address.element;
    if (type->count != 3) {
        IrValue vector = load_whole(lw, source, "");
        tbaa_tag(lw->module, vector.ref, source.tbaa);
        return vector;
    }
    source.address = ir_address_as(lw->b, source.address, ir_vector(lw->ir, type->element, 4));
    return pick_lanes(
        lw,
        load_whole(lw, source, lw->edition->names_loaded_vector_by_lanes ? "loadVec4" : "loadVecN"),
        mask_of(lw, new_lanes(lw, 3), 3), "extractVec");
}

IrValue vector_load(Lowering *lw, LValue source) {
    if (source.kind == LVALUE_SIMPLE)
        return load_vector(lw, source);
    IrValue vector = load_whole(lw, source, "");
    if (source.kind == LVALUE_VECTOR_ELEMENT)
        return ir_extract_element(lw->b, vector, source.selector, "vecext");
    if (source.type->kind != TYPE_VECTOR)
        return ir_extract_element(lw->b, vector, swizzled_lane(lw, source), "");
    return pick_lanes(lw, vector, source.selector, "");
}

static IrValue merge_swizzle(Lowering *lw, IrValue vector, IrValue value, IrValue selector) {
    uint64_t count = vector.type->count, given = value.type->count;
    int64_t *lanes = new_lanes(lw, count);
    if (given == count) {
        for (uint64_t i = 0; i < given; i++)
            lanes[lane_in(selector, i)] = (int64_t)i;
        return pick_lanes(lw, value, mask_of(lw, lanes, count), "");
    }
    int64_t *widening = new_lanes(lw, count);
    for (uint64_t i = given; i < count; i++)
        widening[i] = ANY_LANE;
    value = pick_lanes(lw, value, mask_of(lw, widening, count), "");
    /* The `hi` or `odd` half of an odd vector names one lane past its end. */
    for (uint64_t i = 0; i < given; i++)
        if (lane_in(selector, i) < (int64_t)count)
            lanes[lane_in(selector, i)] = (int64_t)(count + i);
    return ir_shuffle(lw->b, vector, value, mask_of(lw, lanes, count), "");
}

void vector_store(Lowering *lw, IrValue value, LValue target) {
    if (target.kind == LVALUE_SIMPLE) {
        bool has_any_lane = lw->edition->widens_vectors_with_any_lane;
        int64_t widened[] = {0, 1, 2, has_any_lane ? ANY_LANE : 3};
        if (value.type->count == 3)
            value = ir_shuffle(lw->b, value,
                               (has_any_lane ? ir_const_poison : ir_const_undef)(value.type),
                               mask_of(lw, widened, COUNT(widened)), "extractVec");
        tbaa_tag(lw->module, store_whole(lw, value, target), target.tbaa);
        return;
    }
    IrValue vector = load_whole(lw, target, "");
    if (target.kind == LVALUE_VECTOR_ELEMENT)
        vector = ir_insert_element(lw->b, vector, value, target.selector, "vecins");
    else if (target.type->kind != TYPE_VECTOR)
        vector = ir_insert_element(lw->b, vector, value, swizzled_lane(lw, target), "");
    else
        vector = merge_swizzle(lw, vector, value, target.selector);
    store_whole(lw, vector, target);
}

static LValue lower_swizzled_vector(Lowering *lw, const Expr *swizzle) {
    const Expr *base = swizzle->swizzle.base;
    if (swizzle->swizzle.is_arrow)
        return lower_pointee(lw, base);
    if (base->is_lvalue)
        return lower_lvalue(lw, base);
    IrValue value = lower_scalar(lw, base);
    Address address = temporary(lw, base->type, "tmp");
    ir_store(lw->b, value, address);
    return lvalue_at(lw, address, base->type);
}

LValue lower_swizzle(Lowering *lw, const Expr *expr) {
    LValue base = lower_swizzled_vector(lw, expr);
    int64_t *lanes = new_lanes(lw, expr->swizzle.count);
    for (size_t i = 0; i < expr->swizzle.count; i++) {
        unsigned lane = expr->swizzle.indices[i];
        lanes[i] = base.kind == LVALUE_SWIZZLE ? lane_in(base.selector, lane) : lane;
    }
    return (LValue){LVALUE_SWIZZLE, base.address,
                    type_qualified(lw->module->unit->types, expr->type, base.type->qualifiers),
                    .selector = mask_of(lw, lanes, expr->swizzle.count)};
}

static IrValue lower_list(Lowering *lw, const Expr *list, const IrType *type) {
    ExprVec items = list->init_list.items;
    if (items.count == 1 && type_same(items.items[0]->type, list->type))
        return lower_scalar(lw, items.items[0]);
    IrValue vector = ir_const_poison(type);
    for (uint64_t i = 0; i < type->count; i++) {
        if (i < items.count && items.items[i]->kind == EXPR_SWIZZLE)
            refuse(lw->module, items.items[i]->loc, "a swizzled value in a vector's initialiser");
        IrValue lane =
            i < items.count ? lower_scalar(lw, items.items[i]) : ir_const_null(type->element);
        vector = ir_insert_element(lw->b, vector, lane, ir_const_int(lw->ir->i32, (int64_t)i),
                                   "vecinit");
    }
    return vector;
}

static IrValue splat(Lowering *lw, IrValue lane, const IrType *type) {
    IrValue first =
        ir_insert_element(lw->b, ir_const_poison(type), lane,
                          ir_const_null(lw->edition->splats_with_i32 ? lw->ir->i32 : lw->ir->i64),
                          "splat.splatinsert");
    return pick_lanes(lw, first, ir_const_null(ir_vector(lw->ir, lw->ir->i32, type->count)),
                      "splat.splat");
}

static IrValue convert_lanes(Lowering *lw, const Expr *expr, const IrType *type) {
    const Expr *operand = expr->builtin.args.items[0];
    const Type *from = operand->type->element, *to = expr->type->element;
    IrValue vector = lower_scalar(lw, operand);
    if (!type_is_floating(from) && !type_is_floating(to))
        return ir_int_cast(lw->b, vector, type, type_is_signed(from), "conv");
    LLVMOpcode opcode = !type_is_floating(from) ? (type_is_signed(from) ? LLVMSIToFP : LLVMUIToFP)
                        : !type_is_floating(to) ? (type_is_signed(to) ? LLVMFPToSI : LLVMFPToUI)
                        : to->size < from->size ? LLVMFPTrunc
                                                : LLVMFPExt;
    return ir_cast(lw->b, opcode, vector, type, "conv");
}

static IrValue lower_shuffle(Lowering *lw, const Expr *expr) {
    ExprVec args = expr->builtin.args;
    if (args.count == 2)
        refuse(lw->module, expr->loc, "a shuffle by a mask that is a vector");
    int64_t *lanes = new_lanes(lw, args.count - 2);
    for (size_t i = 2; i < args.count; i++) {
        __int128 lane = 0;
        if (!constant_integer_value(lw, args.items[i], &lane))
            refuse(lw->module, args.items[i]->loc, "this index of a shuffle");
        lanes[i - 2] = (int64_t)lane;
    }
    IrValue first = lower_scalar(lw, args.items[0]);
    IrValue second = lower_scalar(lw, args.items[1]);
    return ir_shuffle(lw->b, first, second, mask_of(lw, lanes, args.count - 2), "shuffle");
}

static IrValue compare_with_zero(Lowering *lw, IrValue vector, BinaryOp op) {
    IrValue zero = ir_const_null(vector.type);
    if (vector.type->element->kind == IR_FLOAT)
        return ir_fcmp(lw->b, op == BINARY_EQ ? LLVMRealOEQ : LLVMRealUNE, vector, zero, "cmp");
    return ir_icmp(lw->b, op == BINARY_EQ ? LLVMIntEQ : LLVMIntNE, vector, zero, "cmp");
}

/* Both sides are always evaluated. */
static IrValue lower_logical(Lowering *lw, const Expr *expr) {
    if (expr->kind == EXPR_UNARY)
        return compare_with_zero(lw, lower_scalar(lw, expr->unary.operand), BINARY_EQ);
    IrValue left = lower_scalar(lw, expr->binary.left);
    IrValue right = lower_scalar(lw, expr->binary.right);
    left = compare_with_zero(lw, left, BINARY_NE);
    right = compare_with_zero(lw, right, BINARY_NE);
    LLVMOpcode opcode = expr->binary.op == BINARY_LOGICAL_AND ? LLVMAnd : LLVMOr;
    return ir_binary(lw->b, opcode, IR_NO_FLAGS, left, right, "");
}

/* An ext-vector chooses by each lane's highest bit. */
static IrValue lower_choice(Lowering *lw, const Expr *expr) {
    IrValue condition = lower_scalar(lw, expr->conditional.condition);
    IrValue yes = lower_scalar(lw, expr->conditional.then);
    IrValue no = lower_scalar(lw, expr->conditional.otherwise);
    LLVMIntPredicate test =
        expr->conditional.condition->type->is_ext_vector ? LLVMIntSLT : LLVMIntNE;
    condition = ir_icmp(lw->b, test, condition, ir_const_null(condition.type), "vector_cond");
    return ir_select(lw->b, condition, yes, no, "vector_select");
}

IrValue lower_vector_operation(Lowering *lw, const Expr *expr) {
    const IrType *type = lower_type(lw->module, expr->type);
    switch (expr->kind) {
    case EXPR_INIT_LIST: return lower_list(lw, expr, type);
    case EXPR_CAST: return splat(lw, lower_scalar(lw, expr->cast.operand), type);
    case EXPR_SWIZZLE: return vector_load(lw, lower_swizzle(lw, expr));
    case EXPR_CONDITIONAL: return lower_choice(lw, expr);
    case EXPR_UNARY:
    case EXPR_BINARY: return ir_int_cast(lw->b, lower_logical(lw, expr), type, true, "sext");
    case EXPR_VECTOR_BUILTIN:
        return string_equal(expr->builtin.name, "__builtin_convertvector")
                   ? convert_lanes(lw, expr, type)
                   : lower_shuffle(lw, expr);
    case EXPR_SUBSCRIPT: {
        IrValue vector = lower_scalar(lw, expr->subscript.base);
        IrValue index = lower_scalar(lw, expr->subscript.index);
        return ir_extract_element(lw->b, vector, index, "vecext");
    }
    default: refuse(lw->module, expr->loc, "this operation on vectors");
    }
}
