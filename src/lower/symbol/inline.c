/* Definitions that are only for inlining, because another unit has the symbol. */
#include "lower/symbol/table.h"
#include "support/text.h"
#include "tree/builtin_name.h"

bool inline_is_replacement(const ModuleLowering *ml, const FunctionDecl *function) {
    return !ml->edition->no_inline_replacements && function->builtin && function->body &&
           function_has(function, ATTR_ALWAYS_INLINE) &&
           function->inline_kind == INLINE_DEFINITION_ONLY;
}

static bool stmt_calls_symbol(const Stmt *stmt, void *name);

/* Whether the symbol is called under another name: an asm label, or as __builtin_NAME. */
static bool expr_calls_symbol(const Expr *expr, void *name) {
    const FunctionDecl *callee = expr->kind == EXPR_CALL ? expr_direct_callee(expr) : NULL;
    if (callee) {
        const char *target = callee->attributes.asm_label;
        if (!target && !string_equal(callee->symbol, name))
            target = builtin_library_name(callee->name);
        if (target && string_equal(target, name))
            return true;
    }
    return walk_expr_children(expr, &(Walker){expr_calls_symbol, stmt_calls_symbol, name});
}

static bool stmt_calls_symbol(const Stmt *stmt, void *name) {
    return walk_stmt_children(stmt, &(Walker){expr_calls_symbol, stmt_calls_symbol, name});
}

/* A body that is only for inlining is of no use without the inliner, nor if it merely wraps the
 * function that it stands for. */
bool inline_is_worth_emitting(ModuleLowering *ml, const FunctionDecl *function) {
    if (linkage_of_definition(ml, function) != LLVMAvailableExternallyLinkage)
        return true;
    return (is_optimizing(ml) || function_has(function, ATTR_ALWAYS_INLINE)) &&
           !function_has(function, ATTR_NOINLINE) && !inline_is_replacement(ml, function) &&
           !stmt_calls_symbol(function->body, (void *)function->symbol);
}
