/* The direct children of a node, in source order, for analyses that treat most kinds alike.
 * A block's body is not a child of its literal. An opaque value has no children: its source is a
 * child of the expression that binds it. A declaration's children are its initialisers. */
#ifndef TREE_WALK_H
#define TREE_WALK_H

#include "tree/forward.h"

/* Each callback returns true to stop. A NULL callback skips the children of its sort. */
typedef struct {
    bool (*expr)(const Expr *expr, void *context);
    bool (*stmt)(const Stmt *stmt, void *context);
    void *context;
} Walker;

/* Both return whether a callback stopped the walk. */
bool walk_expr_children(const Expr *expr, const Walker *walker);
bool walk_stmt_children(const Stmt *stmt, const Walker *walker);

/* The first such part, or NULL. */
const Expr *expr_find_unsupported(const Expr *expr);
bool stmt_mentions_this(const Stmt *stmt);

#endif
