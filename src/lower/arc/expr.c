/* Object expressions evaluated for the ownership that their consumer wants. Looking at the
 * expression's form saves a retain where it already yields one, or needs none.
 *
 * `evaluate` descends through the forms that pass an object on, and tells whether the value that it
 * found holds a retain: a consumed or reclaimed result does, as does a weak load, and a plain load
 * does not. Only at the top is a retain added, if one is wanted and none came for free. */
#include "lower/expr.h"
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/data.h"
#include "lower/types.h"

typedef enum { WANT_RETAINED, WANT_UNRETAINED } Want;

/* Only WANT_RETAINED ever yields a retained value, and then only if that comes for free. */
typedef struct {
    IrValue value;
    bool is_retained;
} Yield;

static Yield borrowed(IrValue value) {
    return (Yield){value, false};
}

static Yield owned(Owned object) {
    return (Yield){object.value, true};
}

static Yield evaluate(Lowering *lw, const Expr *expr, Want want);

static const char *name_of(const Expr *lvalue) {
    switch (lvalue->kind) {
    case EXPR_VARIABLE: return lvalue->variable.decl->name;
    case EXPR_IVAR: return lvalue->ivar.decl->name;
    case EXPR_MEMBER: return lvalue->member.field->name;
    default: return NULL;
    }
}

static Owned reclaim(Lowering *lw, const Expr *call) {
    IrValue result = lower_scalar(lw, call);
    lw->module->loc = call->loc;
    return arc_reclaim_result(lw, result);
}

static Yield load_for_keeping(Lowering *lw, const Expr *source) {
    bool is_weak = source->type->qualifiers.ownership == OWNERSHIP_WEAK;
    if (source->kind == EXPR_VARIABLE && !lw->edition->loads_constant_objects) {
        IrValue constant = constant_of_variable(lw, source->variable.decl);
        if (constant.ref)
            return (Yield){constant, is_weak};
    }
    IrValue captured = source->value ? constant_scalar(lw, source->value) : NO_VALUE;
    if (captured.ref)
        return (Yield){captured, is_weak};
    Qualifiers qualifiers = source->type->qualifiers;
    if (source->kind == EXPR_ASSIGN && is_weak && !qualifiers.is_volatile)
        return borrowed(lower_scalar(lw, source)); /* what the store returned */
    LValue lvalue = lower_lvalue(lw, source);
    if (qualifiers.ownership == OWNERSHIP_STRONG && !qualifiers.is_const &&
        is_expiring(lw, source)) {
        Owned moved = {load_scalar(lw, lvalue)};
        store_scalar(lw, ir_const_null(moved.value.type), lvalue);
        return owned(moved);
    }
    if (!is_weak)
        return borrowed(load_lvalue(lw, lvalue));
    Reason reason = BECAUSE_OF(name_of(source), SPEC_OWNERSHIP_SEMANTICS,
                               "the weak reference's object, if it is still alive");
    return owned(arc_load_weak_retained(lw, lvalue.address, reason));
}

/* Whether a retain that comes with the block is sure to have copied it to the heap. */
static bool retaining_copies(const Expr *block) {
    if (block->kind != EXPR_CAST)
        return block->kind == EXPR_BLOCK;
    switch (block->cast.kind) {
    case CAST_LOAD:
    case CAST_ARC_PRODUCE:
    case CAST_ARC_CONSUME:
    case CAST_ARC_RECLAIM: return true;
    case CAST_NO_OP:
    case CAST_BITCAST: return retaining_copies(block->cast.operand);
    default: return false;
    }
}

static Owned copy_to_heap(Lowering *lw, const Expr *block) {
    Yield yield = retaining_copies(block) ? evaluate(lw, block, WANT_RETAINED)
                                          : borrowed(lower_scalar(lw, block));
    if (yield.is_retained)
        return (Owned){yield.value};
    return arc_copy_block(
        lw, yield.value, BECAUSE(SPEC_BLOCKS, "the block to the heap, as it is used as an object"));
}

static Yield evaluate_cast(Lowering *lw, const Expr *cast, Want want) {
    const Expr *operand = cast->cast.operand;
    switch (cast->cast.kind) {
    case CAST_NO_OP: return evaluate(lw, operand, want);
    case CAST_BITCAST:
    case CAST_POINTER_TO_OBJECT:
    case CAST_BLOCK_TO_OBJECT:
    case CAST_POINTER_TO_BLOCK: {
        Yield yield = evaluate(lw, operand, want);
        yield.value = ir_bitcast(lw->b, yield.value, lower_type(lw->module, cast->type), "");
        return yield;
    }
    case CAST_LOAD:
        if (want == WANT_RETAINED && !is_member_of_value(lw, operand))
            return load_for_keeping(lw, operand);
        break;
    case CAST_ARC_CONSUME:
        if (want == WANT_RETAINED)
            return owned((Owned){lower_scalar(lw, operand)});
        break;
    case CAST_ARC_EXTEND_BLOCK:
        if (want == WANT_RETAINED)
            return owned(copy_to_heap(lw, operand));
        break;
    case CAST_ARC_RECLAIM:
        return want == WANT_RETAINED ? owned(reclaim(lw, operand))
                                     : borrowed(arc_lower_cast(lw, cast, true));
    default: break;
    }
    return borrowed(lower_scalar(lw, cast));
}

static Guard guard_yield(Lowering *lw, Yield yield) {
    return yield.is_retained ? arc_guard_pending(lw, (Owned){yield.value}) : (Guard){0};
}

/* The left side of an assignment whose value is ready. */
static LValue lower_destination(Lowering *lw, const Expr *assignment, Yield value) {
    Guard guard = guard_yield(lw, value);
    LValue target = lower_lvalue(lw, assignment->binary.left);
    guard_end(lw, guard);
    return target;
}

static Yield evaluate_pseudo_object(Lowering *lw, const Expr *expr, Want want) {
    Yield yield = {0};
    Guard guard = {0};
    for (size_t i = 0; i < expr->pseudo.semantics.count; i++) {
        const Expr *step = expr->pseudo.semantics.items[i];
        bool is_result = (int)i == expr->pseudo.result_index;
        if (is_result && step->kind == EXPR_OPAQUE) {
            yield = evaluate(lw, step->opaque.source, want);
            bind_opaque_rvalue(lw, step, rvalue_scalar(yield.value));
            guard = guard_yield(lw, yield);
        } else if (is_result) {
            yield = evaluate(lw, step, want);
        } else if (step->kind == EXPR_OPAQUE) {
            bind_opaque_value(lw, step);
        } else {
            lower_ignored(lw, step);
        }
    }
    guard_end(lw, guard);
    return yield;
}

static Yield evaluate_by_kind(Lowering *lw, const Expr *expr, Want want) {
    switch (expr->kind) {
    case EXPR_CAST: return evaluate_cast(lw, expr, want);
    case EXPR_PSEUDO_OBJECT: return evaluate_pseudo_object(lw, expr, want);
    case EXPR_BINARY:
        if (expr->binary.op != BINARY_COMMA)
            break;
        lower_ignored(lw, expr->binary.left);
        ir_ensure_block(lw->b);
        return evaluate(lw, expr->binary.right, want);
    case EXPR_ASSIGN: {
        if (expr->binary.left->type->qualifiers.ownership != OWNERSHIP_UNRETAINED)
            break;
        Yield yield = evaluate(lw, expr->binary.right, want);
        store_scalar(lw, yield.value, lower_destination(lw, expr, yield));
        return yield;
    }
    case EXPR_CALL:
    case EXPR_MESSAGE:
        if (want == WANT_UNRETAINED ||
            (expr->kind == EXPR_MESSAGE && expr->message.is_delegate_init))
            break;
        return owned(reclaim(lw, expr));
    case EXPR_BLOCK:
        /* A block that stays on the stack ignores the release that this will earn it. */
        return (Yield){lower_scalar(lw, expr), want == WANT_RETAINED &&
                                                   lw->options->avoid_heapify_local_blocks &&
                                                   expr->block->can_avoid_heap_copy};
    default: break;
    }
    return borrowed(lower_scalar(lw, expr));
}

static Yield evaluate(Lowering *lw, const Expr *expr, Want want) {
    SourceLoc outer = enter_location(lw, expr->loc);
    Yield yield = evaluate_by_kind(lw, expr, want);
    lw->module->loc = outer;
    return yield;
}

typedef IrValue Finisher(Lowering *lw, const Expr *expr, Reason reason);

/* The value must be secured before a full expression's temporaries are released. */
static IrValue within_cleanups(Lowering *lw, const Expr *expr, Finisher *finish, Reason reason) {
    if (expr->kind != EXPR_CLEANUPS)
        return finish(lw, expr, reason);
    CleanupScope scope = full_expression_enter(lw, expr);
    IrValue value = within_cleanups(lw, expr->cleanups.operand, finish, reason);
    scope_exit_keeping(lw, &scope, &value, lw->edition->fixes.keeps_objects_past_cleanups ? 1 : 0);
    return value;
}

static IrValue finish_retained(Lowering *lw, const Expr *expr, Reason reason) {
    Yield yield = evaluate(lw, expr, WANT_RETAINED);
    return yield.is_retained ? yield.value : arc_retain(lw, expr->type, yield.value, reason).value;
}

static IrValue finish_autoreleased(Lowering *lw, const Expr *expr, Reason reason) {
    Yield yield = evaluate(lw, expr, WANT_RETAINED);
    return yield.is_retained ? arc_autorelease(lw, (Owned){yield.value}, reason)
                             : arc_retain_autorelease(lw, expr->type, yield.value, reason);
}

static IrValue finish_unretained(Lowering *lw, const Expr *expr, Reason reason) {
    (void)reason;
    return evaluate(lw, expr, WANT_UNRETAINED).value;
}

Owned arc_lower_retained(Lowering *lw, const Expr *expr, Reason reason) {
    return (Owned){within_cleanups(lw, expr, finish_retained, reason)};
}

IrValue arc_lower_autoreleased(Lowering *lw, const Expr *expr, Reason reason) {
    return within_cleanups(lw, expr, finish_autoreleased, reason);
}

IrValue arc_lower_unretained(Lowering *lw, const Expr *expr) {
    return within_cleanups(lw, expr, finish_unretained, (Reason){0});
}

static Reason reason_to_produce(const Lowering *lw, const Expr *cast) {
    const Expr *returned = lw->returned;
    if (returned && returned->kind == EXPR_CLEANUPS)
        returned = returned->cleanups.operand;
    const Expr *operand = cast->cast.operand;
    const char *name = expr_is_cast(operand, CAST_LOAD) ? name_of(operand->cast.operand) : NULL;
    if (cast != returned)
        return BECAUSE_OF(name, SPEC_OBJECT_OPERANDS,
                          "the value for the callee or cast that takes it over");
    return lw->autoreleases_result
               ? BECAUSE_OF(name, SPEC_UNRETAINED_RESULTS,
                            "the result while the function's scopes end")
               : BECAUSE_OF(name, SPEC_RETAINED_RESULTS, "the result, which the caller will own");
}

IrValue arc_lower_cast(Lowering *lw, const Expr *cast, bool is_ignored) {
    const Expr *operand = cast->cast.operand;
    switch (cast->cast.kind) {
    case CAST_ARC_PRODUCE:
        return arc_lower_retained(lw, operand, reason_to_produce(lw, cast)).value;
    case CAST_ARC_CONSUME:
        return arc_release_later(
            lw, (Owned){lower_scalar(lw, operand)},
            BECAUSE(SPEC_RETAINED_RESULTS, "the +1 result at the end of the full expression"));
    case CAST_ARC_EXTEND_BLOCK:
        return arc_release_later(
            lw, copy_to_heap(lw, operand),
            BECAUSE(SPEC_BLOCKS, "the block's copy at the end of the full expression"));
    default:
        if (is_ignored && objc_runtime_has(lw->options->runtime, RUNTIME_HAS_UNSAFE_CLAIM))
            return arc_claim_result_unsafely(lw, lower_scalar(lw, operand));
        return arc_release_later(
            lw, reclaim(lw, operand),
            BECAUSE(SPEC_UNRETAINED_RESULTS, "the result at the end of the full expression"));
    }
}

static IrValue assign_strong(Lowering *lw, const Expr *assignment, Reason reason, LValue *target) {
    Yield yield = evaluate(lw, assignment->binary.right, WANT_RETAINED);
    /* Copying a block can move a __block variable, so it comes before the left side. */
    if (!yield.is_retained && assignment->type->kind == TYPE_BLOCK_POINTER)
        yield = owned(arc_retain(lw, assignment->type, yield.value, reason));
    *target = lower_destination(lw, assignment, yield);
    if (!yield.is_retained)
        return arc_store_strong(lw, *target, yield.value, reason);
    arc_replace_strong(lw, *target, (Owned){yield.value}, reason);
    return yield.value;
}

IrValue arc_lower_assignment(Lowering *lw, const Expr *assignment, bool is_ignored,
                             LValue *target) {
    const Expr *left = assignment->binary.left, *right = assignment->binary.right;
    Reason reason = BECAUSE_OF(name_of(left), SPEC_OWNERSHIP_SEMANTICS, "the value being assigned");
    Ownership ownership = left->type->qualifiers.ownership;
    if (ownership == OWNERSHIP_STRONG)
        return assign_strong(lw, assignment, reason, target);

    IrValue value;
    if (ownership == OWNERSHIP_AUTORELEASING)
        value = arc_lower_autoreleased(lw, right, reason);
    else if (ownership == OWNERSHIP_UNRETAINED && is_ignored)
        value = arc_lower_unretained(lw, right);
    else
        value = lower_scalar(lw, right);
    *target = lower_lvalue(lw, left);
    if (ownership != OWNERSHIP_WEAK) {
        store_scalar(lw, value, *target);
        return value;
    }
    IrValue stored = arc_store_weak(lw, target->address, value, reason);
    return is_ignored ? NO_VALUE : ir_bitcast(lw->b, stored, value.type, "");
}
