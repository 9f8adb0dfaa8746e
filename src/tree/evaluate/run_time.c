/* Whether an expression is certain not to be a constant. We do not evaluate C++'s constexpr
 * functions, so that something fails to fold does not yet show that clang leaves it to run time. */
#include "tree/evaluate.h"
#include "tree/tree.h"
#include "tree/walk.h"

enum { DEEPEST_CALL = 4 };

/* Within a constexpr function, its parameters, its locals and its object may all be constants. */
typedef struct {
    unsigned depth; /* of such calls */
} Context;

static bool needs_run_time(const Expr *expr, void *data);

static bool is_variable_object(const Expr *place, const Context *context) {
    while (place->kind == EXPR_MEMBER && !place->member.is_arrow)
        place = place->member.base;
    if (place->kind == EXPR_SUBSCRIPT && expr_is_cast(place->subscript.base, CAST_ARRAY_DECAY))
        return is_variable_object(place->subscript.base->cast.operand, context);
    if (place->kind == EXPR_OPAQUE && place->opaque.source)
        return is_variable_object(place->opaque.source, context);
    if (place->kind == EXPR_CONDITIONAL)
        return is_variable_object(place->conditional.then, context) &&
               is_variable_object(place->conditional.otherwise, context);
    if (place->kind == EXPR_THROW || place->kind == EXPR_IVAR ||
        (place->kind == EXPR_UNARY && needs_run_time(place, (void *)context)))
        return true;
    const VarDecl *variable = place->kind == EXPR_VARIABLE ? place->variable.decl : NULL;
    return variable && !(context->depth && var_has_local_storage(variable)) &&
           (!variable->type->qualifiers.is_const || !variable->init);
}

typedef enum { PASSES, NEEDS_RUN_TIME, MAY_BRANCH } Outcome;

/* Looks only at what every call runs, up to the first statement that may branch. */
static Outcome outcome_of(const Stmt *stmt, Context *inner) {
    Outcome outcome = PASSES;
    const Expr *test = NULL;
    switch (stmt->kind) {
    case STMT_NULL: return PASSES;
    case STMT_COMPOUND:
        for (size_t i = 0; outcome == PASSES && i < stmt->compound.body.count; i++)
            outcome = outcome_of(stmt->compound.body.items[i], inner);
        return outcome;
    case STMT_EXPR:
    case STMT_DECL:
    case STMT_RETURN:
        return walk_stmt_children(stmt, &(Walker){.expr = needs_run_time, .context = inner})
                   ? NEEDS_RUN_TIME
               : stmt->kind == STMT_RETURN ? MAY_BRANCH
                                           : PASSES;
    case STMT_FOR_IN:
    case STMT_AUTORELEASE_POOL:
    case STMT_SYNCHRONIZED:
    case STMT_THROW:
    case STMT_LABEL:
    case STMT_GOTO: return NEEDS_RUN_TIME;
    case STMT_TRY:
        return stmt->try_catch.is_cxx ? outcome_of(stmt->try_catch.body, inner) : NEEDS_RUN_TIME;
    case STMT_ATTRIBUTED: return outcome_of(stmt->attributed.body, inner);
    case STMT_IF: test = stmt->branch.condition; break;
    case STMT_SWITCH: test = stmt->selection.condition; break;
    case STMT_DO:
    case STMT_WHILE:
    case STMT_FOR: {
        const Stmt *first = stmt->kind == STMT_DO ? stmt->loop.body
                            : stmt->loop.init     ? stmt->loop.init
                                                  : stmt->loop.variable;
        outcome = first ? outcome_of(first, inner) : PASSES;
        test = stmt->loop.condition;
        break;
    }
    default: break;
    }
    return outcome != PASSES                     ? outcome
           : test && needs_run_time(test, inner) ? NEEDS_RUN_TIME
                                                 : MAY_BRANCH;
}

/* Whether a constructor that has only initialisers leaves a part without a value. */
static bool leaves_part_out(const FunctionDecl *constructor) {
    const MemberInfo *member = &constructor->member;
    if (constructor->body->compound.body.count || member->parent->is_union)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < member->initializers.count; i++) {
        MemberInit init = member->initializers.items[i];
        const Expr *value = init.value;
        if (!init.field || init.field->parent != member->parent || value->kind == EXPR_COPY_FIELDS)
            return false;
        if (value->kind == EXPR_CONSTRUCT && !value->construct.constructor &&
            !value->construct.zeroes && !type_base_element(value->type)->record->cxx->is_empty)
            return true;
    }
    for (size_t i = 0; i < member->parent->fields.count; i++) {
        const FieldDecl *field = member->parent->fields.items[i];
        count += !field_is_anonymous(field) && field->type->size;
    }
    return member->initializers.count < count;
}

static bool has_data(const Type *type) {
    type = type_base_element(type);
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->record->fields.count; i++)
        if (has_data(type->record->fields.items[i]->type))
            return true;
    return type->kind != TYPE_RECORD;
}

static bool construction_needs_run_time(const Expr *expr, const Context *context, Context *inner) {
    const FunctionDecl *constructor = expr->construct.constructor;
    const Expr *source = expr->construct.args.count == 1 ? expr->construct.args.items[0] : NULL;
    if (constructor->is_defaulted && source && source->kind == EXPR_UNARY && has_data(expr->type) &&
        is_variable_object(source->unary.operand, context))
        return true;
    for (size_t i = 0; i < constructor->member.initializers.count; i++)
        if (needs_run_time(constructor->member.initializers.items[i].value, inner))
            return true;
    return !context->depth && !expr->construct.zeroes && leaves_part_out(constructor);
}

static bool callee_needs_run_time(const Expr *call, const FunctionDecl *callee,
                                  const Context *context) {
    if (!callee || callee->builtin)
        return false;
    if (!callee->is_constexpr || !callee->body || context->depth == DEEPEST_CALL)
        return !callee->is_constexpr;
    Context inner = {context->depth + 1};
    return (call->kind == EXPR_CONSTRUCT && construction_needs_run_time(call, context, &inner)) ||
           outcome_of(callee->body, &inner) == NEEDS_RUN_TIME;
}

static bool choice_needs_run_time(const Expr *choice, void *context) {
    const Expr *shared = choice->conditional.shared;
    const Expr *condition = shared ? shared->opaque.source : choice->conditional.condition;
    const Expr *then = choice->conditional.then, *otherwise = choice->conditional.otherwise;
    if (needs_run_time(condition, context))
        return true;
    __int128 holds;
    if (type_is_integer(condition->type) &&
        expr_fold_integer(condition, (Folding){.mode = FOLD_DEFINED}, &holds))
        return needs_run_time(holds ? then : otherwise, context);
    return needs_run_time(then, context) && needs_run_time(otherwise, context);
}

bool walk_evaluated(const Expr *expr, const Walker *walker) {
    bool is_choice = expr->kind == EXPR_CONDITIONAL && !expr->conditional.shared;
    bool is_logical = expr->kind == EXPR_BINARY && (expr->binary.op == BINARY_LOGICAL_AND ||
                                                    expr->binary.op == BINARY_LOGICAL_OR);
    const Expr *condition = is_choice    ? expr->conditional.condition
                            : is_logical ? expr->binary.left
                                         : NULL;
    __int128 holds;
    if (!condition || !expr_fold_integer(condition, (Folding){.mode = FOLD_DEFINED}, &holds))
        return walk_expr_children(expr, walker);
    const Expr *next = is_choice ? (holds ? expr->conditional.then : expr->conditional.otherwise)
                       : (holds != 0) == (expr->binary.op == BINARY_LOGICAL_AND)
                           ? expr->binary.right
                           : NULL;
    return walker->expr(condition, walker->context) ||
           (next && walker->expr(next, walker->context));
}

static bool reinterprets(const Expr *expr, void *unused) {
    CastKind kind = expr->kind == EXPR_CAST ? expr->cast.kind : CAST_NO_OP;
    return (kind == CAST_BITCAST &&
            !(expr->type->kind == TYPE_POINTER && type_is_void(expr->type->pointee))) ||
           kind == CAST_POINTER_TO_INTEGER || kind == CAST_INTEGER_TO_POINTER ||
           kind == CAST_BLOCK_TO_OBJECT ||
           walk_evaluated(expr, &(Walker){.expr = reinterprets, .context = unused});
}

bool expr_reinterprets(const Expr *expr) {
    return reinterprets(expr, NULL);
}

static bool only_inspects_operand(const Expr *expr) {
    const FunctionDecl *callee = expr->kind == EXPR_CALL ? expr_direct_callee(expr) : NULL;
    return callee && callee->builtin &&
           (string_ends_with(callee->builtin, "_constant_p") ||
            string_ends_with(callee->builtin, "_object_size") ||
            string_ends_with(callee->builtin, "_classify_type"));
}

static bool ends_owner(const Expr *expr, void *unused) {
    if (only_inspects_operand(expr))
        return false;
    const Expr *made = expr->kind == EXPR_TEMPORARY && !expr->extended_by ? expr
                       : expr->kind == EXPR_MEMBER && !expr->is_lvalue
                           ? expr->member.base /* in C++98 */
                           : NULL;
    return (made && type_is_cxx_class(made->type) && type_holds_owners(made->type)) ||
           walk_evaluated(expr, &(Walker){.expr = ends_owner, .context = unused});
}

bool expr_ends_owner(const Expr *expr) {
    return ends_owner(expr, NULL);
}

static bool needs_run_time(const Expr *expr, void *data) {
    const Context *context = data;
    const FunctionDecl *callee = NULL;
    if (expr->value || (expr->is_variable && !context->depth))
        return !expr->value;
    switch (expr->kind) {
    case EXPR_THIS:
    case EXPR_NEW: return !context->depth;
    case EXPR_THROW:
    case EXPR_MESSAGE:
    case EXPR_IVAR:
    case EXPR_SELECTOR:
    case EXPR_PSEUDO_OBJECT: return true;
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL:
    case EXPR_BOXED: return expr->literal.method;
    case EXPR_STATEMENT: { /* no constant jumps out of it, so its end is reached */
        const StmtVec *body = &expr->statement->compound.body;
        return outcome_of(expr->statement, data) == NEEDS_RUN_TIME ||
               (body->count && outcome_of(vec_last(body), data) == NEEDS_RUN_TIME);
    }
    case EXPR_CLEANUPS:
        if (expr_ends_owner(expr))
            return true;
        break;
    case EXPR_TEMPORARY:
        if (expr->extended_by &&
            (expr_reinterprets(expr->operand) ||
             (type_is_nontrivial(expr->type) && type_is_retainable(type_base_element(expr->type)))))
            return true;
        break;
    case EXPR_BLOCK: return expr->block->captures.count;
    case EXPR_CONDITIONAL: return choice_needs_run_time(expr, data);
    case EXPR_VARIABLE: {
        const VarDecl *variable = expr->variable.decl;
        if (context->depth || !var_has_local_storage(variable))
            return false;
        return !variable->type->qualifiers.is_const || !variable->init ||
               variable->is_used_by_own_init || needs_run_time(variable->init, data);
    }
    case EXPR_CAST:
        if (expr->cast.kind == CAST_ARC_PRODUCE || expr->cast.kind == CAST_ARC_CONSUME ||
            expr->cast.kind == CAST_ARC_RECLAIM || expr->cast.kind == CAST_ARC_EXTEND_BLOCK)
            return true;
        if (expr->cast.kind == CAST_LOAD && is_variable_object(expr->cast.operand, context))
            return true;
        break;
    case EXPR_BINARY:
        if (expr->binary.op == BINARY_LOGICAL_AND || expr->binary.op == BINARY_LOGICAL_OR)
            return needs_run_time(expr->binary.left, data);
        break;
    case EXPR_CALL:
        callee = expr_direct_callee(expr);
        if (expr->call.callee->type->kind == TYPE_BLOCK_POINTER)
            return true;
        break;
    case EXPR_CONSTRUCT: callee = expr->construct.constructor; break;
    default: break;
    }
    return walk_expr_children(expr, &(Walker){.expr = needs_run_time, .context = data}) ||
           callee_needs_run_time(expr, callee, context);
}

bool expr_needs_run_time(const Expr *expr) {
    return needs_run_time(expr, &(Context){0});
}

static bool is_unevaluated(const Expr *expr, void *unused) {
    if (expr->value || expr->is_variable)
        return false;
    const FunctionDecl *callee = expr->kind == EXPR_CALL        ? expr_direct_callee(expr)
                                 : expr->kind == EXPR_CONSTRUCT ? expr->construct.constructor
                                                                : NULL;
    const VarDecl *variable = expr->kind == EXPR_VARIABLE ? expr->variable.decl : NULL;
    if (variable && variable->type->qualifiers.is_const && variable->init &&
        !variable->is_used_by_own_init)
        return expr_may_be_constant(variable->init);
    return (callee && callee->is_constexpr && !callee->builtin) ||
           expr->type->kind == TYPE_MEMBER_POINTER || expr->kind == EXPR_LIST_OF_ARRAY ||
           expr->kind == EXPR_ORDERING ||
           (expr->kind == EXPR_INIT_LIST && expr->init_list.object) ||
           expr_is_cast(expr, CAST_TO_BASE) || expr_is_cast(expr, CAST_TO_DERIVED) ||
           walk_expr_children(expr, &(Walker){.expr = is_unevaluated, .context = unused});
}

bool expr_may_be_constant(const Expr *expr) {
    return is_unevaluated(expr, NULL) && !expr_needs_run_time(expr);
}
