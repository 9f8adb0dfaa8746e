/* The walk that builds a ValueGraph, which value_graph.c, graph_expr.c and graph_stmt.c share. A
 * NULL expression or statement does nothing, and a NULL Flow is no value. */
#ifndef VERIFY_SOURCE_GRAPH_BUILDER_H
#define VERIFY_SOURCE_GRAPH_BUILDER_H

#include "verify/source/value_graph.h"

/* One function, method or block that is being walked. */
typedef struct Frame {
    const struct Frame *caller;
    const Stmt *code;
    unsigned depth;
    Map *locals; /* VarDecl -> Place, and LabelDecl -> its position */
    Place *result;
    bool is_optional;
} Frame;

typedef struct {
    Arena *arena;
    const ValueGraphRequest *request;
    ValueGraph graph;
    Frame *frame;
    Point point;
    unsigned statement, inlined_steps;
    Map shared;        /* a global, an ivar or a field -> Place */
    Map opaque_values; /* Expr -> Flow */
    Place *passed;     /* the arguments and results of indirect calls */
    Flow *constant;
} GraphBuilder;

/* value_graph.c */

Point graph_next_point(GraphBuilder *builder);
Region *graph_open_region(GraphBuilder *builder, bool is_loop);
void graph_close_region(GraphBuilder *builder, Region *region, const Region *outer);
ValueSource *graph_add_source(GraphBuilder *builder, SourceKind kind, const Type *type);
Flow *graph_flow_from(GraphBuilder *builder, SourceKind kind, const Type *type);
Flow *graph_either(GraphBuilder *builder, const Flow *a, const Flow *b);
void graph_add_escape(GraphBuilder *builder, EscapeKind kind, const Flow *value);
Place *graph_shared_place(GraphBuilder *builder, const void *declaration, ValueSource memory);
Place *graph_declare(GraphBuilder *builder, const VarDecl *variable);
/* A local that was not declared here is a capture. */
Place *graph_variable(GraphBuilder *builder, const VarDecl *variable);
/* NULL for a member of a union. */
Place *graph_field(GraphBuilder *builder, const FieldDecl *field);
void graph_expose(GraphBuilder *builder, Place *place);
bool type_is_unretained(const Type *type);
/* The place is NULL if only a pointer names it, and the type if it is a result or an argument. */
void graph_store(GraphBuilder *builder, Place *place, const Type *type, Flow *value);
Flow *graph_read(GraphBuilder *builder, const Place *place);
/* The type is NULL if the memory may hold anything. */
Flow *graph_read_through_pointer(GraphBuilder *builder, const Type *type);
void graph_bind_parameter(GraphBuilder *builder, const VarDecl *parameter, Flow *value);
/* An optimiser may find out where a pointer to the function is called. */
void graph_inline_maybe(GraphBuilder *builder, const Body *body);
const Body *graph_find_body(const GraphBuilder *builder, const char *symbol);
/* `arguments` has the receiver or NULL, and then `count` more. */
Flow *graph_call(GraphBuilder *builder, const Expr *expr, const char *name, const Body *body,
                 Flow **arguments, size_t count);
Flow *graph_evaluate_block(GraphBuilder *builder, const Expr *literal);

/* graph_expr.c */

bool graph_evaluate_child(const Expr *expr, void *builder);
/* Evaluates an lvalue. Returns NULL if only a pointer names it. */
Place *graph_locate(GraphBuilder *builder, const Expr *expr);
Flow *graph_evaluate_conditionally(GraphBuilder *builder, const Expr *expr);
Flow *graph_evaluate(GraphBuilder *builder, const Expr *expr);

/* graph_stmt.c */

bool graph_execute_child(const Stmt *stmt, void *builder);
bool graph_execute_conditionally(const Stmt *stmt, void *context);
void graph_execute(GraphBuilder *builder, const Stmt *stmt);

#endif
