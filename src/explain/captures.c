#include "explain/captures.h"

#include "lower/block/body.h"
#include "tree/walk.h"

static const char *const ownerships[CAPTURE_KIND_COUNT] = {
    [CAPTURE_CONSTANT] = "constant",
    [CAPTURE_BITS] = "by value",
    [CAPTURE_REFERENCE] = "__block, on the stack",
    [CAPTURE_BYREF] = "__block",
    [CAPTURE_STRONG] = "strong",
    [CAPTURE_STRONG_BLOCK] = "strong",
    [CAPTURE_WEAK] = "weak",
    [CAPTURE_STRUCT] = "struct with owning fields",
    [CAPTURE_OBJECT] = "retained when the block is copied",
    [CAPTURE_BLOCK] = "copied when the block is copied",
};

static bool find_in_stmt(const Stmt *stmt, void *found);

/* Finds the first ivar that is written without `self->`, in nested blocks too. */
static bool find_in_expr(const Expr *expr, void *found) {
    if (expr->kind == EXPR_IVAR && expr->ivar.is_free) {
        *(const Expr **)found = expr;
        return true;
    }
    if (expr->kind == EXPR_BLOCK)
        return find_in_stmt(expr->block->body, found);
    return walk_expr_children(expr, &(Walker){find_in_expr, find_in_stmt, found});
}

static bool find_in_stmt(const Stmt *stmt, void *found) {
    return walk_stmt_children(stmt, &(Walker){find_in_expr, find_in_stmt, found});
}

static const char *note_on_self(Arena *arena, const BlockDecl *block) {
    const Expr *use = NULL;
    if (!find_in_stmt(block->body, (void *)&use))
        return NULL;
    return arena_printf(arena, "the bare ivar %s at %u:%u makes the block capture self strongly%s",
                        use->ivar.decl->name, use->loc.line, use->loc.column,
                        block->is_noescape ? ", though the block does not escape"
                                           : ": a retain cycle, if self keeps the block");
}

static ExplainedCapture describe(const BlockCapture *capture) {
    bool is_unretained =
        capture->kind == CAPTURE_BITS && type_is_retainable(capture->variable->type);
    return (ExplainedCapture){capture->variable->name,
                              is_unretained ? "unretained" : ownerships[capture->kind],
                              capture->kind != CAPTURE_CONSTANT, capture->offset, capture->size};
}

ExplainedBlock captures_explain(Arena *arena, const ExplainedFunction *function) {
    const BlockLayout *layout = function->record->block_frame->layout;
    ExplainedBlock block = {function, .size = layout->size};
    for (size_t i = 0; i < layout->fields.count; i++) {
        const BlockCapture *field = layout->fields.items[i];
        vec_push(arena, &block.captures, describe(field));
        if (field->variable->is_self && capture_is_managed(field))
            block.note = note_on_self(arena, layout->block);
    }
    for (size_t i = 0; i < layout->captures.count; i++)
        if (layout->captures.items[i].kind == CAPTURE_CONSTANT)
            vec_push(arena, &block.captures, describe(&layout->captures.items[i]));
    return block;
}
