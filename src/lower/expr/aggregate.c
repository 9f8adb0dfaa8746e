/* Expressions of struct, union and array type, which are evaluated into a slot. */
#include "lower/access.h"
#include "lower/builtin.h"
#include "lower/c_struct.h"
#include "lower/cxx.h"
#include "lower/destroy.h"
#include "lower/expr/parts.h"
#include "lower/local.h"
#include "lower/objc.h"
#include "lower/stmt.h"
#include "lower/types.h"
#include "tree/evaluate.h"

static bool is_discarded(Slot slot) {
    return !slot.address.pointer.ref;
}

static Slot ensure_slot(Lowering *lw, Slot slot, const Type *type) {
    if (!is_discarded(slot))
        return slot;
    slot = temporary_slot(lw, type, "agg.tmp.ensured");
    slot.is_unwanted = true;
    return slot;
}

void destroy_temporary_later(Lowering *lw, Address address, const Type *type) {
    Reason reason = BECAUSE(SPEC_STRUCT_FIELDS, "the temporary at the end of the full expression");
    if (destroyer_of(type))
        cleanup_push_temporary(lw, destroy_cleanup_for(lw, address, type, reason));
}

Guard guard_filled_slot(Lowering *lw, Slot slot, const Type *type) {
    if (!lw->edition->fixes.guards_assigned_structs || !type_is_owning_struct(type) ||
        !slot.is_destroyed_elsewhere || slot.may_be_aliased)
        return (Guard){0};
    Reason reason = BECAUSE(SPEC_STRUCT_FIELDS, "the value of an assignment that is left early");
    return guard_begin(lw, destroy_cleanup_for(lw, slot.address, type, reason));
}

static void copy_bits(Lowering *lw, Slot slot, Address source, const Type *type, bool is_volatile) {
    copy_aggregate(lw, lvalue_at(lw, slot.address, type), lvalue_at(lw, source, type), type,
                   is_volatile || slot.is_volatile);
}

void copy_to_slot(Lowering *lw, Slot slot, LValue source, const Type *type, bool may_move) {
    static const StructTransfer transfers[2][2] = {{STRUCT_COPY_CONSTRUCT, STRUCT_COPY_ASSIGN},
                                                   {STRUCT_MOVE_CONSTRUCT, STRUCT_MOVE_ASSIGN}};
    if (is_discarded(slot))
        return;
    if (!type_is_owning_struct(type)) {
        copy_bits(lw, slot, source.address, type, source.type->qualifiers.is_volatile);
        return;
    }
    Qualifiers qualifiers = type->qualifiers;
    qualifiers.is_volatile |= slot.is_volatile;
    LValue target =
        lvalue_at(lw, slot.address, type_qualified(lw->module->unit->types, type, qualifiers));
    struct_transfer(lw, transfers[may_move][slot.may_be_aliased], target, source);
}

static void move_to_slot(Lowering *lw, Slot slot, RValue value, const Type *type) {
    copy_to_slot(lw, slot, lvalue_at(lw, value.address, type), type, true);
}

static void copy_from_lvalue(Lowering *lw, const Expr *expr, Slot slot) {
    LValue source = lower_lvalue(lw, expr);
    if (source.type->kind == TYPE_ATOMIC)
        atomic_load(lw, source, slot);
    else
        copy_to_slot(lw, slot, source, expr->type, false);
}

/* The callee may assume that nothing else can see its result's memory. */
static void fill_from_call(Lowering *lw, const Expr *expr, Slot slot) {
    RValue (*emit)(Lowering *, const Expr *, Slot, bool) =
        expr->kind == EXPR_CALL ? lower_call : lower_message;
    bool needs_destruction = !slot.is_destroyed_elsewhere && type_is_owning_struct(expr->type);
    bool uses_temporary = slot.may_be_aliased || (needs_destruction && is_discarded(slot));
    /* Clang takes an unwanted result for unread, even if it is then assigned or destroyed. */
    bool is_read_anyway = uses_temporary || !is_discarded(slot);
    bool is_unread = (is_discarded(slot) || slot.is_unwanted) &&
                     !(is_read_anyway && lw->edition->fixes.zeroes_discarded_results);
    if (!uses_temporary) {
        emit(lw, expr, slot, is_unread);
        return;
    }
    if (lw->edition->leaves_temporaries_to_calls) {
        move_to_slot(lw, slot, emit(lw, expr, NO_SLOT, false), expr->type);
        return;
    }
    Slot result = slot;
    result.address = temporary(lw, expr->type, "tmp");
    ScopeDepth lifetime = 0;
    LLVMValueRef start = NULL;
    if (lifetime_start(lw, result.address)) {
        start = LLVMGetLastInstruction(lw->b->block);
        lifetime = cleanup_push_temporary(lw, lifetime_end_cleanup(result.address));
    }

    move_to_slot(lw, slot, emit(lw, expr, result, is_unread), expr->type);
    if (lifetime && !needs_destruction) {
        cleanup_deactivate(lw, lifetime, start);
        lifetime_end(lw, result.address);
    }
}

/* Whether the lvalue may lie in a __block variable, which a side effect could move. */
static bool may_be_in_byref(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_VARIABLE: return expr->variable.decl->is_byref;
    case EXPR_MEMBER: return may_be_in_byref(expr->member.base);
    case EXPR_SUBSCRIPT: return may_be_in_byref(expr->subscript.base);
    case EXPR_UNARY: return may_be_in_byref(expr->unary.operand);
    case EXPR_CAST: return expr->cast.kind != CAST_LOAD && may_be_in_byref(expr->cast.operand);
    case EXPR_ASSIGN:
    case EXPR_COMPOUND_ASSIGN: return may_be_in_byref(expr->binary.left);
    case EXPR_BINARY: return expr->binary.op == BINARY_COMMA && may_be_in_byref(expr->binary.right);
    case EXPR_CONDITIONAL:
        return may_be_in_byref(expr->conditional.then) ||
               may_be_in_byref(expr->conditional.otherwise);
    case EXPR_OPAQUE: return may_be_in_byref(expr->opaque.source);
    default: return false;
    }
}

static Slot fill_from_assignment(Lowering *lw, const Expr *expr, Slot slot) {
    const Expr *left = expr->binary.left, *right = expr->binary.right;
    bool is_atomic = left->type->kind == TYPE_ATOMIC;
    bool may_move = lw->edition->fixes.sees_effects_in_ivars ? expr_has_side_effects(right)
                                                             : expr_shows_side_effects(right);
    if (may_be_in_byref(left) && may_move) {
        slot = ensure_slot(lw, slot, right->type);
        bool owns_copy =
            type_is_owning_struct(left->type) && lw->edition->fixes.assigns_byref_structs;
        bool destroys = owns_copy && !slot.is_destroyed_elsewhere;
        slot.is_destroyed_elsewhere |= destroys;
        fill_aggregate(lw, right, slot);
        Guard guard = guard_filled_slot(lw, slot, right->type);
        LValue target = lower_lvalue(lw, left);
        guard_end(lw, guard);
        if (destroys)
            destroy_temporary_later(lw, slot.address, right->type);
        if (is_atomic)
            atomic_store(lw, rvalue_aggregate(slot.address), target, false);
        else if (owns_copy)
            struct_transfer(lw, STRUCT_COPY_ASSIGN, target,
                            lvalue_at(lw, slot.address, right->type));
        else
            copy_bits(lw, slot_for(target), slot.address, left->type, slot.is_volatile);
        return slot;
    }

    LValue target = lower_lvalue(lw, left);
    if (is_atomic) {
        slot = ensure_slot(lw, slot, right->type);
        fill_aggregate(lw, right, slot);
        atomic_store(lw, rvalue_aggregate(slot.address), target, false);
        return slot;
    }
    Slot assigned = slot_for(target);
    assigned.may_be_aliased = true;
    assigned.is_volatile |=
        left->type->kind == TYPE_RECORD && left->type->record->has_volatile_member;
    lower_aggregate(lw, right, assigned);
    copy_to_slot(lw, slot, target, expr->type, false);
    if (!is_discarded(slot) && !slot.is_destroyed_elsewhere)
        destroy_temporary_later(lw, slot.address, expr->type);
    return slot;
}

static Slot fill_from_cast(Lowering *lw, const Expr *cast, Slot slot) {
    const Expr *operand = cast->cast.operand;
    lower_cast_type(lw, cast);
    switch (cast->cast.kind) {
    case CAST_TO_UNION:
        if (is_discarded(slot)) {
            lower_any(lw, operand, NO_SLOT, true);
            return slot;
        }
        slot.address =
            ir_address_as(lw->b, slot.address, lower_memory_type(lw->module, operand->type));
        initialize_object(lw, operand, NULL, lvalue_at(lw, slot.address, operand->type));
        return slot;
    case CAST_LOAD:
        if (is_lowering_cxx(lw->module)) { /* a constructor */
            Slot target = ensure_slot(lw, slot, cast->type);
            target.is_volatile = false;
            copy_from_lvalue(lw, operand, target);
            return slot;
        }
        if (operand->type->qualifiers.is_volatile) { /* it must be read even if unwanted */
            bool destroys = !slot.is_destroyed_elsewhere;
            slot = ensure_slot(lw, slot, cast->type);
            fill_aggregate(lw, operand, slot);
            if (destroys)
                destroy_temporary_later(lw, slot.address, cast->type);
            return slot;
        }
        break;
    case CAST_NO_OP: break;
    case CAST_TO_ATOMIC:
    case CAST_FROM_ATOMIC:
        if (lw->edition->fixes.refuses_atomic_owners &&
            (type_is_owning_struct(cast->type) || type_is_owning_struct(operand->type)))
            refuse(lw->module, cast->loc, "an atomic struct that owns objects");
        if (cast->type->size != operand->type->size)
            refuse(lw->module, cast->loc, "an atomic struct that needs padding");
        break;
    default: refuse_expr(lw, cast, "an aggregate");
    }
    return fill_aggregate(lw, operand, slot);
}

static void fill_from_compound_literal(Lowering *lw, const Expr *expr, Slot slot) {
    if (slot.may_be_aliased) { /* its initialisers might read the destination */
        copy_from_lvalue(lw, expr, slot);
        return;
    }
    slot = ensure_slot(lw, slot, expr->type);
    bool destroys = !slot.is_destroyed_elsewhere && destroyer_of(expr->type);
    slot.is_destroyed_elsewhere = true;
    lower_aggregate(lw, expr->compound_literal.init, slot);
    Reason reason = BECAUSE(SPEC_STRUCT_FIELDS, "the compound literal at the end of its scope");
    if (destroys)
        cleanup_push_extended(lw, destroy_cleanup_for(lw, slot.address, expr->type, reason));
}

static void fill_from_pseudo_object(Lowering *lw, const Expr *expr, Slot slot) {
    slot = ensure_slot(lw, slot, expr->type);
    bool destroys = !slot.is_destroyed_elsewhere;
    slot.is_destroyed_elsewhere = true;
    lower_pseudo_object(lw, expr, slot);
    if (destroys)
        destroy_temporary_later(lw, slot.address, expr->type);
}

static Slot fill_by_kind(Lowering *lw, const Expr *expr, Slot slot) {
    switch (expr->kind) {
    case EXPR_STRING:
    case EXPR_PREDEFINED:
    case EXPR_ENCODE:
    case EXPR_VARIABLE:
    case EXPR_MEMBER:
    case EXPR_SUBSCRIPT:
    case EXPR_IVAR:
    case EXPR_MEMBER_AT:
    case EXPR_UNARY: copy_from_lvalue(lw, expr, slot); break;
    case EXPR_OPAQUE:
        if (!opaque_is_bound(lw, expr))
            fill_aggregate(lw, expr->opaque.source, slot);
        else
            copy_from_lvalue(lw, expr, slot);
        break;
    case EXPR_CALL:
    case EXPR_MESSAGE: fill_from_call(lw, expr, slot); break;
    case EXPR_ASSIGN: return fill_from_assignment(lw, expr, slot);
    case EXPR_CAST: return fill_from_cast(lw, expr, slot);
    case EXPR_COMPOUND_LITERAL: fill_from_compound_literal(lw, expr, slot); break;
    case EXPR_CONDITIONAL: return lower_aggregate_conditional(lw, expr, slot);
    case EXPR_INIT_LIST: {
        Slot place = ensure_slot(lw, slot, expr->type);
        lower_init_list(lw, expr,
                        expr->init_list.is_literal ? zero_if_sparse(lw, expr, place) : place);
        break;
    }
    case EXPR_TEMPORARY: fill_aggregate(lw, expr->operand, slot); break;
    case EXPR_CONSTRUCT: cxx_lower_construction(lw, expr, ensure_slot(lw, slot, expr->type)); break;
    case EXPR_THROW: lower_ignored(lw, expr); break;
    case EXPR_ORDERING: cxx_lower_ordering(lw, expr, ensure_slot(lw, slot, expr->type)); break;
    case EXPR_ARRAY_COPY: cxx_copy_array(lw, expr, slot); break;
    case EXPR_LIST_OF_ARRAY: cxx_lower_list_of_array(lw, expr, slot); break;
    case EXPR_STATEMENT: lower_stmt_expr(lw, expr, slot); break;
    case EXPR_PSEUDO_OBJECT: fill_from_pseudo_object(lw, expr, slot); break;
    case EXPR_VA_ARG: lower_va_arg(lw, expr, slot); break;
    case EXPR_ATOMIC: move_to_slot(lw, slot, lower_atomic_operation(lw, expr), expr->type); break;
    case EXPR_ZERO:
        if (!slot.is_zeroed)
            zero_fill(lw, ensure_slot(lw, slot, expr->type).address, expr->type);
        break;
    case EXPR_BINARY:
        lower_ignored(lw, expr->binary.left);
        ir_ensure_block(lw->b);
        return fill_aggregate(lw, expr->binary.right, slot);
    case EXPR_CLEANUPS: {
        CleanupScope scope = full_expression_enter(lw, expr);
        fill_aggregate(lw, expr->cleanups.operand, slot);
        scope_exit(lw, &scope);
        break;
    }
    default: refuse_expr(lw, expr, "an aggregate");
    }
    return slot;
}

/* Whether it makes a C++ object that needs destroying, and does not just pass one on. */
static bool makes_class_object(const Expr *expr) {
    return type_is_cxx_class(expr->type) && type_is_nontrivial(expr->type) &&
           expr->kind != EXPR_CLEANUPS && expr->kind != EXPR_CONDITIONAL &&
           expr->kind != EXPR_BINARY && expr->kind != EXPR_OPAQUE && expr->kind != EXPR_ASSIGN;
}

static Slot fill_class_temporary(Lowering *lw, const Expr *expr, Slot slot) {
    Slot place = ensure_slot(lw, slot, expr->type);
    place.is_destroyed_elsewhere = true;
    fill_by_kind(lw, expr, place);
    destroy_temporary_later(lw, place.address, expr->type);
    /* The other arm of a choice does not share the place that a getter has made for itself. */
    return expr->kind == EXPR_PSEUDO_OBJECT && !expr->is_elided_copy ? slot : place;
}

/* Before C++17 the copy that is elided is the temporary, and not the operand that builds it. */
static bool is_one_temporary(const Expr *expr) {
    return expr->is_elided_copy && (expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_BINARY) &&
           type_is_cxx_class(expr->type) && type_is_nontrivial(expr->type);
}

Slot fill_aggregate(Lowering *lw, const Expr *expr, Slot slot) {
    if (is_one_temporary(expr) && !slot.is_destroyed_elsewhere) {
        slot = ensure_slot(lw, slot, expr->type);
        slot.is_destroyed_elsewhere = true;
        slot = fill_aggregate(lw, expr, slot);
        destroy_temporary_later(lw, slot.address, expr->type);
        return slot;
    }
    SourceLoc outer = enter_location(lw, expr->loc);
    if (expr->is_elided_copy && !type_is_cxx_class(expr->type)) {
        Slot place = ensure_slot(lw, slot, expr->type); /* a constructor needs one, and reads it */
        place.is_unwanted = false;
        fill_by_kind(lw, expr, zero_if_sparse(lw, expr, place));
    } else if (!slot.is_destroyed_elsewhere && makes_class_object(expr)) {
        slot = fill_class_temporary(lw, expr, slot);
    } else {
        slot = fill_by_kind(lw, expr, slot);
    }
    lw->module->loc = outer;
    return slot;
}

void lower_aggregate(Lowering *lw, const Expr *expr, Slot slot) {
    slot.is_unwanted = false;
    fill_aggregate(lw, expr, zero_if_sparse(lw, expr, slot));
}
