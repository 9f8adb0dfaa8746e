/* Conditions, and the operators that evaluate only some of their operands. */
#include "lower/access.h"
#include "lower/builtin.h"
#include "lower/cxx.h"
#include "lower/data.h"
#include "lower/expr/parts.h"
#include "lower/stmt.h"
#include "lower/types.h"
#include "tree/evaluate.h"

IrValue lower_condition(Lowering *lw, const Expr *expr) {
    if (expr->type->kind != TYPE_COMPLEX) {
        IrValue value = lower_scalar(lw, expr);
        /* In `a ?: b` the tested value is wanted again, so its widening must stay. */
        IrValue truth = expr->kind == EXPR_OPAQUE ? widened_truth(lw, value) : NO_VALUE;
        return truth.ref ? truth : convert_to_bool(lw, value, expr->type);
    }
    const Type *truth = type_builtin(lw->module->unit->types, TYPE_BOOL);
    return lower_scalar_of_complex(lw,
                                   expr_cast(lw->arena, CAST_COMPLEX_TO_BOOL, truth, (Expr *)expr));
}

bool condition_folds(Lowering *lw, const Expr *condition, bool *value) {
    __int128 number = 0;
    bool folds = constant_integer_value(lw, condition, &number) && !expr_contains_label(condition);
    *value = number != 0;
    return folds;
}

static bool folds_to(Lowering *lw, const Expr *condition, bool wanted) {
    bool value = false;
    return condition_folds(lw, condition, &value) && value == wanted;
}

static bool is_logical(const Expr *expr) {
    return expr->kind == EXPR_BINARY &&
           (expr->binary.op == BINARY_LOGICAL_AND || expr->binary.op == BINARY_LOGICAL_OR);
}

/* Then no part of `a && b && ...` folds, and to try each in turn would be quadratic. */
static bool starts_at_run_time(Lowering *lw, const Expr *chain) {
    while (!chain->value && is_logical(chain->binary.left))
        chain = chain->binary.left;
    Expr first_twice = *chain;
    first_twice.binary.right = first_twice.binary.left;
    __int128 truth = 0;
    return !constant_integer_value(lw, &first_twice, &truth);
}

static void branch_on_logical(Lowering *lw, const Expr *expr, bool left_may_fold,
                              Likelihood likelihood, IrBlock if_true, IrBlock if_false) {
    const Expr *left = expr->binary.left, *right = expr->binary.right;
    bool is_and = expr->binary.op == BINARY_LOGICAL_AND;
    if (left_may_fold && folds_to(lw, left, is_and)) {
        lower_expected_branch(lw, right, likelihood, if_true, if_false);
        return;
    }
    if (folds_to(lw, right, is_and)) {
        lower_expected_branch(lw, left, likelihood, if_true, if_false);
        return;
    }
    IrBlock second = ir_new_block(lw->b, is_and ? "land.lhs.true" : "lor.lhs.false");
    Conditional conditional = conditional_new(lw);
    /* Either operand can make the whole fail for &&, or hold for ||, so that says nothing of one.
     */
    bool binds_left = likelihood == (is_and ? LIKELY : UNLIKELY);
    Likelihood of_left = binds_left ? likelihood : LIKELIHOOD_UNKNOWN;
    IrBlock left_true = is_and ? second : if_true, left_false = is_and ? if_false : second;
    if (is_logical(left))
        branch_on_logical(lw, left, left_may_fold, of_left, left_true, left_false);
    else
        lower_expected_branch(lw, left, of_left, left_true, left_false);
    ir_enter_block(lw->b, second);
    conditional_begin(lw, &conditional);
    lower_expected_branch(lw, right, likelihood, if_true, if_false);
    conditional_end(lw, &conditional);
}

typedef struct {
    const Expr *values[2];
    IrBlock blocks[2];
    Conditional conditional;
} Arms;

static Arms branch_to_arms(Lowering *lw, const Expr *expr) {
    Arms arms = {{expr->conditional.then, expr->conditional.otherwise},
                 {ir_new_block(lw->b, "cond.true"), ir_new_block(lw->b, "cond.false")},
                 conditional_new(lw)};
    lower_branch(lw, expr->conditional.condition, arms.blocks[0], arms.blocks[1]);
    return arms;
}

static bool is_builtin_call(const Expr *expr, const char *name) {
    expr = expr_skip_implicit_casts(expr);
    const FunctionDecl *callee = expr->kind == EXPR_CALL ? expr_direct_callee(expr) : NULL;
    return callee && callee->builtin && string_equal(callee->builtin, name);
}

void mark_if_unpredictable(Lowering *lw, LLVMValueRef branch, const Expr *condition) {
    if (is_optimizing(lw->module) && is_builtin_call(condition, "__builtin_unpredictable"))
        ir_set_metadata(lw->ir, branch, "unpredictable", NULL);
}

IrValue expect_condition(Lowering *lw, IrValue condition, Likelihood likelihood) {
    if (!likelihood || !is_optimizing(lw->module))
        return condition;
    const IrType *i1 = lw->ir->i1;
    return ir_call(lw->b, ir_intrinsic(lw->ir, "llvm.expect", IR_TYPES(i1)),
                   IR_VALUES(condition, ir_const_int(i1, likelihood == LIKELY)),
                   arena_printf(lw->arena, "%s.expval", value_name(condition.ref)));
}

void lower_branch(Lowering *lw, const Expr *condition, IrBlock if_true, IrBlock if_false) {
    lower_expected_branch(lw, condition, LIKELIHOOD_UNKNOWN, if_true, if_false);
}

void lower_expected_branch(Lowering *lw, const Expr *condition, Likelihood likelihood,
                           IrBlock if_true, IrBlock if_false) {
    if (is_logical(condition)) {
        branch_on_logical(lw, condition, !starts_at_run_time(lw, condition), likelihood, if_true,
                          if_false);
    } else if (condition->kind == EXPR_UNARY && condition->unary.op == UNARY_NOT) {
        lower_expected_branch(lw, condition->unary.operand, -likelihood, /* if_true= */ if_false,
                              if_true);
    } else if (condition->kind == EXPR_CONDITIONAL && !condition->conditional.shared) {
        Arms arms = branch_to_arms(lw, condition);
        for (size_t i = 0; i < 2; i++) {
            conditional_begin(lw, &arms.conditional);
            ir_enter_block(lw->b, arms.blocks[i]);
            lower_expected_branch(lw, arms.values[i], likelihood, if_true, if_false);
            conditional_end(lw, &arms.conditional);
        }
    } else if (condition->kind == EXPR_THROW) {
        cxx_lower_throw(lw, condition);
    } else {
        IrValue holds = expect_condition(lw, lower_condition(lw, condition), likelihood);
        mark_if_unpredictable(lw, ir_cond_br(lw->b, holds, if_true, if_false), condition);
    }
}

IrValue lower_logical(Lowering *lw, const Expr *expr) {
    IrBuilder *b = lw->b;
    const Expr *left = expr->binary.left, *right = expr->binary.right;
    bool is_and = expr->binary.op == BINARY_LOGICAL_AND;
    const IrType *type = lower_type(lw->module, expr->type);
    const char *widened = is_and ? "land.ext" : "lor.ext";
    bool left_value = false;
    if (condition_folds(lw, left, &left_value)) {
        if (left_value == is_and)
            return ir_int_cast(b, lower_condition(lw, right), type, false, widened);
        if (!expr_contains_label(right))
            return ir_const_int(type, left_value);
    }

    IrBlock end = ir_new_block(b, is_and ? "land.end" : "lor.end");
    IrBlock second = ir_new_block(b, is_and ? "land.rhs" : "lor.rhs");
    Conditional conditional = conditional_new(lw);
    lower_branch(lw, left, is_and ? second : end, is_and ? end : second);
    VEC(IrBlock) short_cuts = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(end)); use;
         use = LLVMGetNextUse(use))
        vec_push(lw->arena, &short_cuts, LLVMGetInstructionParent(LLVMGetUser(use)));

    conditional_begin(lw, &conditional);
    ir_enter_block(b, second);
    IrValue right_value = lower_condition(lw, right);
    conditional_end(lw, &conditional);
    second = b->block;

    ir_enter_block(b, end);
    IrValue result = ir_phi(b, lw->ir->i1, "");
    for (size_t i = 0; i < short_cuts.count; i++)
        ir_add_incoming(result, ir_const_int(lw->ir->i1, !is_and), short_cuts.items[i]);
    ir_add_incoming(result, right_value, second);
    return ir_int_cast(b, result, type, false, widened);
}

static IrValue select_constants(Lowering *lw, const Expr *expr) {
    IrValue condition = lower_condition(lw, expr->conditional.condition);
    /* Clang makes this for its profile counter, whether or not it has one. */
    ir_int_cast(lw->b, condition, lw->ir->i64, false, "");
    IrValue then = lower_scalar(lw, expr->conditional.then);
    IrValue otherwise = lower_scalar(lw, expr->conditional.otherwise);
    return then.ref ? ir_select(lw->b, condition, then, otherwise, "cond") : NO_VALUE;
}

/* Typed pointers can differ where the source's types do not. */
static void convert_arms(Lowering *lw, const Arms *arms, IrValue values[2], const IrType *type) {
    IrPosition position = ir_position(lw->b);
    for (size_t i = 0; i < 2; i++) {
        ir_position_before(lw->b, LLVMGetBasicBlockTerminator(arms->blocks[i]));
        values[i] = ir_bitcast(lw->b, values[i], type, "");
    }
    ir_restore_position(lw->b, position);
}

/* Evaluates what the arms share. Returns the one arm that needs code, or NULL if both do. */
static const Expr *begin_choice(Lowering *lw, const Expr *expr) {
    const Expr *then = expr->conditional.then, *otherwise = expr->conditional.otherwise;
    if (expr->conditional.shared)
        bind_opaque_value(lw, expr->conditional.shared);
    bool taken = false;
    if (!condition_folds(lw, expr->conditional.condition, &taken) ||
        expr_contains_label(taken ? otherwise : then))
        return NULL;
    return taken ? then : otherwise;
}

IrValue lower_scalar_conditional(Lowering *lw, const Expr *expr) {
    const Expr *then = expr->conditional.then, *otherwise = expr->conditional.otherwise;
    if (expr->conditional.condition->type->kind == TYPE_VECTOR)
        return lower_vector_operation(lw, expr);
    const Expr *live = begin_choice(lw, expr);
    if (live && live->kind == EXPR_THROW && !type_is_void(expr->type)) {
        lower_scalar(lw, live);
        return ir_const_undef(lower_type(lw->module, expr->type));
    }
    if (live)
        return lower_scalar(lw, live);
    bool doubts_then =
        is_lowering_cxx(lw->module) && expr_may_be_constant(then); /* which would be refused */
    if (constant_is_evaluatable(lw, doubts_then ? otherwise : then) &&
        constant_is_evaluatable(lw, doubts_then ? then : otherwise))
        return select_constants(lw, expr);

    Arms arms = branch_to_arms(lw, expr);
    IrBlock end = ir_new_block(lw->b, "cond.end");
    IrValue values[2];
    for (size_t i = 0; i < 2; i++) {
        ir_enter_block(lw->b, arms.blocks[i]);
        conditional_begin(lw, &arms.conditional);
        values[i] = lower_scalar(lw, arms.values[i]);
        conditional_end(lw, &arms.conditional);
        arms.blocks[i] = lw->b->block;
        ir_br(lw->b, end);
    }
    ir_enter_block(lw->b, end);
    if (type_is_void(expr->type))
        return NO_VALUE;
    if (!values[0].ref || !values[1].ref) /* the other arm throws */
        return values[!values[0].ref];
    if (values[0].type != values[1].type)
        convert_arms(lw, &arms, values, lower_type(lw->module, expr->type));
    IrValue result = ir_phi(lw->b, values[0].type, "cond");
    for (size_t i = 0; i < 2; i++)
        ir_add_incoming(result, values[i], arms.blocks[i]);
    return result;
}

static bool is_same_access(TbaaAccess a, TbaaAccess b) {
    return a.base == b.base && a.access == b.access && a.offset == b.offset &&
           a.may_alias == b.may_alias;
}

LValue lower_chosen_object(Lowering *lw, const Expr *expr) {
    const Expr *live = begin_choice(lw, expr);
    if (live && live->kind == EXPR_THROW) {
        lower_scalar(lw, live);
        Address nowhere = {ir_const_undef(lw->ir->ptr), lower_memory_type(lw->module, expr->type),
                           1};
        return lvalue_at(lw, nowhere, expr->type);
    }
    if (live)
        return lower_lvalue(lw, live);

    Arms arms = branch_to_arms(lw, expr);
    IrBlock end = ir_new_block(lw->b, "cond.end");
    LValue objects[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        ir_enter_block(lw->b, arms.blocks[i]);
        conditional_begin(lw, &arms.conditional);
        if (arms.values[i]->kind == EXPR_THROW)
            cxx_lower_throw(lw, arms.values[i]);
        else
            objects[i] = lower_lvalue(lw, arms.values[i]);
        conditional_end(lw, &arms.conditional);
        if (!objects[i].type)
            continue;
        if (objects[i].kind != LVALUE_SIMPLE)
            refuse(lw->module, expr->loc, "a choice between bit-fields or lanes as a C++ lvalue");
        arms.blocks[i] = lw->b->block;
        ir_br(lw->b, end);
    }
    ir_enter_block(lw->b, end);
    if (!objects[0].type || !objects[1].type)
        return objects[!objects[0].type];
    LValue chosen = {.address = address_merge(lw, objects[0].address, arms.blocks[0],
                                              objects[1].address, arms.blocks[1], "cond"),
                     .type = expr->type,
                     .tbaa = objects[0].tbaa,
                     .is_alignment_certain =
                         objects[0].is_alignment_certain && objects[1].is_alignment_certain};
    if (!is_same_access(objects[0].tbaa, objects[1].tbaa))
        chosen.tbaa = (TbaaAccess){.may_alias = true};
    return chosen;
}

Slot lower_aggregate_conditional(Lowering *lw, const Expr *expr, Slot slot) {
    if (expr->conditional.shared)
        bind_opaque_value(lw, expr->conditional.shared);
    Arms arms = branch_to_arms(lw, expr);
    IrBlock end = ir_new_block(lw->b, "cond.end");
    /* One cleanup after both arms serves whichever of them filled the slot. */
    bool destroys = !slot.is_destroyed_elsewhere && type_is_owning_struct(expr->type);
    bool is_destroyed_later = slot.is_destroyed_elsewhere || destroys;
    if (destroys && !slot.address.pointer.ref && lw->edition->fixes.stores_discarded_choice)
        slot = temporary_slot(lw, expr->type, "agg.tmp.ensured");
    for (size_t i = 0; i < 2; i++) {
        if (i)
            ir_br(lw->b, end);
        conditional_begin(lw, &arms.conditional);
        ir_enter_block(lw->b, arms.blocks[i]);
        slot.is_destroyed_elsewhere = is_destroyed_later;
        slot = fill_aggregate(lw, arms.values[i], slot);
        conditional_end(lw, &arms.conditional);
    }
    if (destroys && !slot.address.pointer.ref)
        refuse(lw->module, expr->loc,
               "a discarded choice between structs that own objects, for which clang emits "
               "invalid IR");
    /* Within another conditional, it matters on which side of the join this is pushed. */
    bool joins_first = lw->edition->fixes.destroys_either_choice;
    if (joins_first)
        ir_enter_block(lw->b, end);
    if (destroys)
        destroy_temporary_later(lw, slot.address, expr->type);
    if (!joins_first)
        ir_enter_block(lw->b, end);
    return slot;
}
