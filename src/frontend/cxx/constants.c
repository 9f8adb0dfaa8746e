/* What C++ takes for a constant. We do not run constexpr functions, but libclang does, and gives
 * the result if it is a number. It evaluates more than the language calls a constant expression,
 * and passes over side effects, so we rule out the rest. */
#include "frontend/cxx/cxx.h"
#include "tree/evaluate.h"
#include "tree/walk.h"

/* libclang passes over a left side that it cannot evaluate. The code generator does not. */
static bool discards_unknown_value(const Expr *expr) {
    if (expr->kind != EXPR_BINARY)
        return false;
    const Expr *left = expr->binary.left;
    if (expr->binary.op == BINARY_LOGICAL_AND || expr->binary.op == BINARY_LOGICAL_OR)
        return !expr_folds(left, (Folding){.mode = FOLD_ANY});
    if (expr->binary.op != BINARY_COMMA)
        return false;
    left = expr_is_cast(left, CAST_TO_VOID) ? left->cast.operand : left;
    const FunctionDecl *callee = left->kind == EXPR_CALL ? expr_direct_callee(left) : NULL;
    return !left->is_lvalue && (left->kind != EXPR_CALL || (callee && callee->builtin)) &&
           !expr_folds(left, (Folding){.mode = FOLD_ANY});
}

static bool acts(const Expr *expr, void *unused) {
    if (expr->kind == EXPR_OPAQUE && expr->opaque.source)
        return acts(expr->opaque.source, unused);
    const StmtVec *body = expr->kind == EXPR_STATEMENT ? &expr->statement->compound.body : NULL;
    if (body)
        return body->count != 1 || body->items[0]->kind != STMT_EXPR ||
               acts(body->items[0]->expr, unused);
    const FunctionDecl *callee = expr->kind == EXPR_CALL        ? expr_direct_callee(expr)
                                 : expr->kind == EXPR_CONSTRUCT ? expr->construct.constructor
                                                                : NULL;
    bool is_harmless =
        callee ? callee->is_constexpr || callee->builtin
               : expr->kind != EXPR_CALL && expr->kind != EXPR_MESSAGE &&
                     !(expr->kind == EXPR_DELETE &&
                       type_holds_owners(expr->allocation.address->type->pointee)) &&
                     expr->kind != EXPR_ASSIGN && expr->kind != EXPR_COMPOUND_ASSIGN &&
                     !(expr->kind == EXPR_UNARY && expr->unary.op >= UNARY_PRE_INCREMENT &&
                       expr->unary.op <= UNARY_POST_DECREMENT);
    return !is_harmless || discards_unknown_value(expr) ||
           walk_evaluated(expr, &(Walker){.expr = acts, .context = unused});
}

/* Only a constexpr object, or a constant of integer type, can be read in a constant expression.
 * With an importer, a variable that only may be such a constant passes for one. */
static bool reads_other_object(const Expr *expr, void *im) {
    const Expr *place = expr_is_cast(expr, CAST_LOAD) ? expr->cast.operand : NULL;
    while (place && (place->kind == EXPR_MEMBER || place->kind == EXPR_SUBSCRIPT ||
                     place->kind == EXPR_UNARY || place->kind == EXPR_CAST))
        place = place->kind == EXPR_MEMBER      ? place->member.base
                : place->kind == EXPR_SUBSCRIPT ? place->subscript.base
                : place->kind == EXPR_UNARY     ? place->unary.operand
                                                : place->cast.operand;
    const VarDecl *variable = place && place->kind == EXPR_VARIABLE ? place->variable.decl : NULL;
    if (variable && !variable->is_constexpr && !(im && cxx_may_be_named_constant(im, variable)) &&
        (var_has_local_storage(variable) ? !variable->is_named_constant
                                         : !type_is_integer(variable->type)))
        return true;
    return walk_evaluated(expr, &(Walker){.expr = reads_other_object, .context = im});
}

static bool overflows(const Expr *expr) {
    __int128 value;
    return expr_fold_integer(expr, (Folding){.mode = FOLD_ANY}, &value) &&
           !expr_fold_integer(expr, (Folding){.mode = FOLD_DEFINED}, &value);
}

static bool is_const_integer(const VarDecl *variable) {
    Qualifiers qualifiers = variable->type->qualifiers;
    return type_is_integer(variable->type) && qualifiers.is_const && !qualifiers.is_volatile;
}

bool cxx_is_named_constant(const Importer *im, CXCursor declaration, const VarDecl *variable) {
    const Expr *init = variable->init;
    if (variable->type->reference)
        return !acts(init, NULL) && !reads_other_object(init, NULL) && !expr_reinterprets(init) &&
               expr_folds(init, (Folding){.mode = FOLD_DEFINED});
    uint64_t value;
    return is_cxx(im) && is_const_integer(variable) && !acts(init, NULL) &&
           !reads_other_object(init, NULL) && !expr_reinterprets(init) && !overflows(init) &&
           cursor_integer_value(clang_Cursor_getVarDeclInitializer(declaration), &value);
}

static bool depends_on_builtin(const Expr *expr, void *im) {
    const FunctionDecl *callee = expr->kind == EXPR_CALL ? expr_direct_callee(expr) : NULL;
    if (expr->kind == EXPR_VARIABLE)
        return cxx_may_be_named_constant(im, expr->variable.decl);
    return (callee && callee->builtin) ||
           walk_expr_children(expr, &(Walker){.expr = depends_on_builtin, .context = im});
}

bool cxx_may_be_named_constant(Importer *im, const VarDecl *variable) {
    return is_cxx(im) && var_has_local_storage(variable) && is_const_integer(variable) &&
           variable->init && !variable->is_used_by_own_init &&
           depends_on_builtin(variable->init, im) && !reads_other_object(variable->init, im);
}

/* --- The values that constexpr functions compute --- */

static Expr *evaluate(Importer *im, const Type *type, CXCursor cursor, SourceLoc loc) {
    uint64_t value;
    if (type_is_integer(type))
        return cursor_integer_value(cursor, &value) ? expr_integer(im->arena, type, value, loc)
                                                    : NULL;
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    Expr *number = NULL;
    if (result && clang_EvalResult_getKind(result) == CXEval_Float) {
        number = expr_new(im->arena, EXPR_FLOAT, type, loc);
        number->floating.value = clang_EvalResult_getAsDouble(result);
    }
    if (result)
        clang_EvalResult_dispose(result);
    return number;
}

/* Only where our own evaluator would stop: not an operator, whose operands have their values. */
static bool takes_value(const Expr *expr) {
    const Type *type = expr->type;
    if (expr->is_lvalue || !(type_is_integer(type) || type_is_floating(type)) ||
        type->size > sizeof(uint64_t))
        return false;
    const Type *operand = expr->kind == EXPR_BINARY  ? expr->binary.left->type
                          : expr->kind == EXPR_UNARY ? expr->unary.operand->type
                                                     : NULL;
    return !operand || type_is_pointer(operand) || operand->kind == TYPE_MEMBER_POINTER;
}

void cxx_evaluate(Importer *im, Expr *expr, CXCursor cursor) {
    /* The cursor may be a conversion of it, which shows in the tree. */
    for (;;) {
        CursorVec inner = cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr
                              ? cursor_operands(im->scratch, cursor)
                              : (CursorVec){0};
        if (expr->kind == EXPR_CLEANUPS) {
            expr = expr->cleanups.operand;
            continue;
        }
        bool converts = expr->kind == EXPR_CAST && !expr->cast.is_explicit &&
                        expr->cast.kind != CAST_LOAD && takes_value(expr->cast.operand);
        if (!converts || inner.count != 1)
            break;
        if (!clang_equalTypes(clang_getUnqualifiedType(cursor_canonical_type(cursor)),
                              clang_getUnqualifiedType(cursor_canonical_type(inner.items[0]))))
            expr = expr->cast.operand;
        cursor = inner.items[0];
    }
    if (!takes_value(expr) || expr->kind == EXPR_INTEGER || expr->kind == EXPR_UNSUPPORTED ||
        expr->value || acts(expr, NULL))
        return;
    expr->value = evaluate(im, expr->type->unqualified, cursor, expr->loc);
    expr->is_variable = !expr->value;
    if (expr->value)
        vec_push(im->scratch, &im->evaluated, expr);
    if (expr_is_cast(expr, CAST_LOAD) && expr->cast.operand->kind == EXPR_MEMBER)
        expr->cast.operand->value = expr->value;
}

typedef struct {
    Arena *arena;
    Map visited;
} EffectSearch;

static bool stmt_may_hide_effect(const Stmt *stmt, void *search);

static bool expr_may_hide_effect(const Expr *expr, void *context) {
    EffectSearch *search = context;
    if (expr->kind == EXPR_OPAQUE && expr->opaque.source)
        return expr_may_hide_effect(expr->opaque.source, search);
    const FunctionDecl *callee = expr->kind == EXPR_CALL        ? expr_direct_callee(expr)
                                 : expr->kind == EXPR_CONSTRUCT ? expr->construct.constructor
                                                                : NULL;
    if (callee && callee->body && !map_get_pointer(&search->visited, callee)) {
        map_put_pointer(search->arena, &search->visited, callee, search);
        if (stmt_may_hide_effect(callee->body, search))
            return true;
    }
    return walk_expr_children(expr, &(Walker){expr_may_hide_effect, stmt_may_hide_effect, search});
}

static bool changes_only_local(const Expr *expr) {
    bool assigns = expr->kind == EXPR_ASSIGN || expr->kind == EXPR_COMPOUND_ASSIGN;
    const Expr *target = assigns                    ? expr->binary.left
                         : expr->kind == EXPR_UNARY ? expr->unary.operand
                                                    : NULL;
    return target && target->kind == EXPR_VARIABLE &&
           var_has_local_storage(target->variable.decl) &&
           !(assigns && acts(expr->binary.right, NULL));
}

/* libclang goes on past a statement that it cannot evaluate. The code generator does not. */
static bool stmt_may_hide_effect(const Stmt *stmt, void *search) {
    if (stmt->kind == STMT_EXPR && acts(stmt->expr, NULL) && !changes_only_local(stmt->expr))
        return true;
    return walk_stmt_children(stmt, &(Walker){expr_may_hide_effect, stmt_may_hide_effect, search});
}

void cxx_settle_constants(Importer *im) {
    for (size_t i = 0; i < im->evaluated.count; i++) {
        Expr *expr = im->evaluated.items[i];
        if (im->options->edition->compares_no_literals && cxx_may_compare_literal(im, expr)) {
            expr->kind = EXPR_UNSUPPORTED;
            expr->unsupported =
                "a constexpr call that may compare the address of a literal, in this edition";
            expr->value = NULL;
        }
        if (!expr->value || !expr_may_hide_effect(expr, &(EffectSearch){.arena = im->scratch}))
            continue;
        expr->value = NULL;
        if (expr_is_cast(expr, CAST_LOAD))
            expr->cast.operand->value = NULL;
    }
    for (size_t i = 0; i < im->cxx_variables.count; i++) {
        VarDecl *variable = im->cxx_variables.items[i];
        bool is_folded = !var_has_local_storage(variable) || variable->is_constexpr;
        Expr *unfolded = is_folded && variable->init && expr_may_be_constant(variable->init)
                             ? expr_unfold(im->arena, variable->init)
                             : NULL;
        if (unfolded && expr_folds(unfolded, (Folding){.mode = FOLD_INITIALIZER}))
            variable->init = unfolded;
    }
}
