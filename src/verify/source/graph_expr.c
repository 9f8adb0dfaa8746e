/* What each expression adds to the value graph. */
#include "verify/source/graph_builder.h"

#include "ir/runtime_table.h"

bool graph_evaluate_child(const Expr *expr, void *builder) {
    graph_evaluate(builder, expr);
    return false;
}

static void evaluate_children(GraphBuilder *builder, const Expr *expr) {
    walk_expr_children(expr, &(Walker){graph_evaluate_child, graph_execute_child, builder});
}

Place *graph_locate(GraphBuilder *builder, const Expr *expr) {
    while (expr_is_cast(expr, CAST_NO_OP))
        expr = expr->cast.operand;
    if (expr->kind == EXPR_VARIABLE)
        return graph_variable(builder, expr->variable.decl);
    if (expr->kind == EXPR_MEMBER || expr->kind == EXPR_IVAR || expr->kind == EXPR_UNARY ||
        expr->kind == EXPR_SUBSCRIPT)
        evaluate_children(builder, expr);
    else
        graph_evaluate(builder, expr);
    if (expr->kind == EXPR_IVAR)
        return graph_shared_place(builder, expr->ivar.decl,
                                  (ValueSource){SOURCE_IVAR, .type = expr->type,
                                                .offset = (int64_t)expr->ivar.decl->offset / 8});
    return expr->kind == EXPR_MEMBER ? graph_field(builder, expr->member.field) : NULL;
}

static bool is_reinterpreted(const Expr *lvalue) {
    const Expr *pointer = lvalue->kind == EXPR_UNARY       ? lvalue->unary.operand
                          : lvalue->kind == EXPR_SUBSCRIPT ? lvalue->subscript.base
                                                           : NULL;
    return !pointer || expr_is_cast(pointer, CAST_BITCAST);
}

static Flow *load(GraphBuilder *builder, const Expr *lvalue) {
    const Place *place = graph_locate(builder, lvalue);
    Flow *value =
        place ? graph_read(builder, place)
              : graph_read_through_pointer(builder, is_reinterpreted(lvalue) ? NULL : lvalue->type);
    if (type_is_unretained(lvalue->type))
        graph_add_escape(builder, ESCAPE_READ_BACK, value);
    return value;
}

Flow *graph_evaluate_conditionally(GraphBuilder *builder, const Expr *expr) {
    const Region *outer = builder->point.region;
    Region *region = graph_open_region(builder, false);
    Flow *value = graph_evaluate(builder, expr);
    graph_close_region(builder, region, outer);
    return value;
}

static bool is_bridge_to_c(const Expr *expr) {
    return expr->kind == EXPR_CAST && type_is_c_pointer(expr->type) &&
           type_is_retainable(expr->cast.operand->type);
}

/* What is only lent to a callee as a C pointer lives as long as any other argument. */
static Flow *evaluate_argument(GraphBuilder *builder, const Expr *argument, bool is_opaque) {
    const Expr *cast = argument;
    while (cast->kind == EXPR_CAST && type_is_c_pointer(cast->cast.operand->type) &&
           cast->cast.kind != CAST_LOAD)
        cast = cast->cast.operand;
    if (!is_opaque || !is_bridge_to_c(cast))
        return graph_evaluate(builder, argument);
    Flow *value = graph_evaluate(builder, cast);
    Escape *escape = &vec_last(&builder->graph.escapes);
    escape->is_argument = true;
    if (escape->kind == ESCAPE_BRIDGED && !builder->request->is_optimized)
        escape->kind = ESCAPE_LENT;
    return value;
}

static Flow **evaluate_arguments(GraphBuilder *builder, Flow *receiver, const ExprVec *list,
                                 bool is_opaque) {
    Flow **arguments = ARENA_ARRAY(builder->arena, Flow *, list->count + 1);
    arguments[0] = receiver;
    for (size_t i = 0; i < list->count; i++)
        arguments[i + 1] = evaluate_argument(builder, list->items[i], is_opaque);
    return arguments;
}

/* A call of objc_retain or its kin counts as a cast would. */
static void note_counting_by_hand(GraphBuilder *builder, const char *name, const Flow *object) {
    OperationKind kind = runtime_call_find(name).kind;
    int change = operation_count_change(kind);
    if (change) {
        graph_add_escape(builder, change > 0 ? ESCAPE_RETAINED : ESCAPE_TRANSFER, object);
        vec_last(&builder->graph.escapes).is_optional = kind == OP_RETAIN_BLOCK;
    }
}

static Flow *evaluate_call(GraphBuilder *builder, const Expr *expr) {
    const Expr *named = expr_skip_casts(expr->call.callee);
    const FunctionDecl *function = named->kind == EXPR_FUNCTION ? named->function : NULL;
    const char *symbol = function ? function_symbol(function) : NULL;
    const Body *body = symbol ? graph_find_body(builder, symbol) : NULL;
    if (!function)
        graph_evaluate(builder, expr->call.callee);
    const Region *outer = builder->point.region;
    bool is_builtin = function && function->builtin; /* it may not evaluate its arguments */
    Region *region = is_builtin ? graph_open_region(builder, false) : NULL;
    size_t count = expr->call.args.count;
    Flow **arguments = evaluate_arguments(builder, NULL, &expr->call.args,
                                          function && !body && !is_builtin_or_pure(function));
    if (region)
        graph_close_region(builder, region, outer);
    if (count == 1 && function && counts_references(function)) {
        note_counting_by_hand(builder, function->name, arguments[1]);
        return arguments[1];
    }
    Flow *result = graph_call(builder, expr, symbol, body, arguments, count);
    if (!is_builtin)
        return result;
    for (size_t i = 1; i <= count; i++)
        result = graph_either(builder, result, arguments[i]);
    return graph_either(builder, result, graph_read_through_pointer(builder, expr->type));
}

static Flow *evaluate_message(GraphBuilder *builder, const Expr *expr) {
    const Message *message = &expr->message;
    const MethodDecl *method = message->method;
    const Body *body =
        method && method_is_direct(method) && method->interface ? graph_find_body(
                                                                      builder,
                                                                      direct_method_key(
                                                                          builder->arena, method))
                                                                : NULL;
    Flow *receiver = graph_evaluate(builder, message->receiver);
    Flow **arguments = evaluate_arguments(builder, receiver, &message->args, !body);
    if (!body)
        return graph_call(builder, expr, message->selector, NULL, arguments, message->args.count);
    /* Nothing is done for a nil receiver. An accessor's code is not in the source. */
    const Region *outer = builder->point.region;
    Region *region = graph_open_region(builder, false);
    Flow *result =
        graph_call(builder, expr, message->selector, body, arguments, message->args.count);
    graph_close_region(builder, region, outer);
    return graph_either(builder, result,
                        body->code ? NULL : graph_read_through_pointer(builder, NULL));
}

/* Arithmetic may keep a pointer or make a new one. */
static Flow *compute(GraphBuilder *builder, const Type *type, const Flow *a, const Flow *b) {
    Flow *value = graph_either(builder, a, b);
    value->source = graph_add_source(builder, SOURCE_ARITHMETIC, type);
    return value;
}

static Flow *evaluate_cast(GraphBuilder *builder, const Expr *cast) {
    const Expr *operand = cast->cast.operand;
    if (cast->cast.kind == CAST_LOAD)
        return load(builder, operand);
    if (cast->cast.kind == CAST_TO_UNION)
        graph_store(builder, NULL, operand->type, graph_evaluate(builder, operand));
    Flow *value = cast->cast.kind == CAST_TO_UNION ? NULL : graph_evaluate(builder, operand);
    if (is_bridge_to_c(cast) && expr_is_cast(operand, CAST_ARC_PRODUCE))
        graph_add_escape(builder, ESCAPE_RETAINED, value);
    else if (is_bridge_to_c(cast) ||
             (cast->cast.kind == CAST_POINTER_TO_INTEGER && type_is_retainable(operand->type)))
        graph_add_escape(builder, ESCAPE_BRIDGED, value);
    else if (type_is_retainable(cast->type) && type_is_c_pointer(operand->type))
        graph_add_escape(builder, ESCAPE_READ_BACK, value);
    if (type_is_integer(operand->type) && operand->type->size != cast->type->size)
        return compute(builder, cast->type, value, NULL);
    if (cast->cast.kind != CAST_ARC_CONSUME)
        return value;
    while (operand->kind == EXPR_CAST && !type_is_c_pointer(operand->type))
        operand = operand->cast.operand;
    if (type_is_c_pointer(operand->type))
        graph_add_escape(builder, ESCAPE_TRANSFER, value);
    return value;
}

static Flow *evaluate_list(GraphBuilder *builder, const Expr *list) {
    const RecordDecl *record = list->type->kind == TYPE_RECORD ? list->type->record : NULL;
    size_t next_field = 0;
    Flow *value = builder->constant;
    for (size_t i = 0; i < list->init_list.items.count; i++) {
        const FieldDecl *field = list->init_list.union_field;
        while (record && next_field < record->fields.count &&
               (!field || (field->is_bit_field && !*field->name)))
            field = record->fields.items[next_field++];
        const Type *type = field ? field->type : type_base_element(list->type);
        value = graph_evaluate(builder, list->init_list.items.items[i]);
        if (!type_is_scalar(list->type))
            graph_store(builder, field ? graph_field(builder, field) : NULL, type, value);
    }
    return value;
}

static Flow *bind_opaque(GraphBuilder *builder, const Expr *opaque) {
    Flow *value = graph_either(builder, graph_evaluate(builder, opaque->opaque.source), NULL);
    map_put_pointer(builder->arena, &builder->opaque_values, opaque, value);
    return value;
}

static Flow *evaluate_pseudo_object(GraphBuilder *builder, const Expr *expr) {
    Flow *result = NULL;
    for (size_t i = 0; i < expr->pseudo.semantics.count; i++) {
        const Expr *step = expr->pseudo.semantics.items[i];
        Flow *value = (step->kind == EXPR_OPAQUE ? bind_opaque : graph_evaluate)(builder, step);
        if ((int)i == expr->pseudo.result_index)
            result = value;
    }
    return result;
}

static Flow *evaluate_choice(GraphBuilder *builder, const Expr *expr) {
    if (expr->conditional.shared)
        bind_opaque(builder, expr->conditional.shared);
    graph_evaluate(builder, expr->conditional.condition);
    const Flow *then = graph_evaluate_conditionally(builder, expr->conditional.then);
    return graph_either(builder, then,
                        graph_evaluate_conditionally(builder, expr->conditional.otherwise));
}

static Flow *evaluate_statements(GraphBuilder *builder, const StmtVec *body) {
    for (size_t i = 0; i + 1 < body->count; i++)
        graph_execute(builder, body->items[i]);
    const Stmt *last = body->count ? vec_last(body) : NULL;
    for (; last && last->kind == STMT_LABEL; last = last->labeled.body) {
        vec_push(builder->arena, &builder->graph.labels, graph_next_point(builder).position);
        builder->point.jumps++;
    }
    if (last && last->kind == STMT_EXPR)
        return graph_evaluate(builder, last->expr);
    graph_execute(builder, last);
    return NULL;
}

static Flow *evaluate_binary(GraphBuilder *builder, const Expr *expr) {
    BinaryOp op = expr->binary.op;
    const Flow *left = graph_evaluate(builder, expr->binary.left);
    if (op == BINARY_LOGICAL_AND || op == BINARY_LOGICAL_OR) {
        graph_evaluate_conditionally(builder, expr->binary.right);
        return builder->constant;
    }
    Flow *right = graph_evaluate(builder, expr->binary.right);
    return op == BINARY_COMMA ? right : compute(builder, expr->type, left, right);
}

static Flow *evaluate_assignment(GraphBuilder *builder, const Expr *expr) {
    Flow *value = graph_evaluate(builder, expr->binary.right);
    Place *place = graph_locate(builder, expr->binary.left);
    if (expr->kind == EXPR_COMPOUND_ASSIGN)
        value = compute(builder, expr->type, place ? graph_read(builder, place) : NULL, value);
    graph_store(builder, place, expr->binary.left->type, value);
    return value;
}

static Flow *evaluate_unary(GraphBuilder *builder, const Expr *expr) {
    if (expr->unary.op != UNARY_ADDRESS || expr->unary.operand->kind == EXPR_FUNCTION)
        return compute(builder, expr->type, graph_evaluate(builder, expr->unary.operand), NULL);
    graph_expose(builder, graph_locate(builder, expr->unary.operand));
    return builder->constant;
}

static Flow *evaluate_atomic(GraphBuilder *builder, const Expr *expr) {
    for (size_t i = 0; i < expr->builtin.args.count; i++) {
        const Expr *argument = expr->builtin.args.items[i];
        graph_store(builder, NULL, argument->type, graph_evaluate(builder, argument));
    }
    return graph_read_through_pointer(builder, NULL);
}

Flow *graph_evaluate(GraphBuilder *builder, const Expr *expr) {
    if (!expr)
        return NULL;
    builder->inlined_steps += builder->frame->depth != 0;
    switch (expr->kind) {
    case EXPR_CAST: return evaluate_cast(builder, expr);
    case EXPR_CALL: return evaluate_call(builder, expr);
    case EXPR_MESSAGE: return evaluate_message(builder, expr);
    case EXPR_UNARY: return evaluate_unary(builder, expr);
    case EXPR_BINARY: return evaluate_binary(builder, expr);
    case EXPR_ASSIGN:
    case EXPR_COMPOUND_ASSIGN: return evaluate_assignment(builder, expr);
    case EXPR_CONDITIONAL: return evaluate_choice(builder, expr);
    case EXPR_INIT_LIST: return evaluate_list(builder, expr);
    case EXPR_STATEMENT: return evaluate_statements(builder, &expr->statement->compound.body);
    case EXPR_BLOCK: return graph_evaluate_block(builder, expr);
    case EXPR_CLEANUPS: return graph_evaluate(builder, expr->cleanups.operand);
    case EXPR_OPAQUE: return map_get_pointer(&builder->opaque_values, expr);
    case EXPR_PSEUDO_OBJECT: return evaluate_pseudo_object(builder, expr);
    case EXPR_ATOMIC: return evaluate_atomic(builder, expr);
    case EXPR_MEMBER:
    case EXPR_IVAR:
    case EXPR_VARIABLE:
        if (!expr->is_lvalue)
            return load(builder, expr);
        break;
    case EXPR_COMPOUND_LITERAL:
        graph_store(builder, NULL, expr->type,
                    graph_evaluate(builder, expr->compound_literal.init));
        return builder->constant;
    case EXPR_FUNCTION:
        graph_inline_maybe(builder, graph_find_body(builder, function_symbol(expr->function)));
        break;
    case EXPR_BOXED:
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL:
        evaluate_children(builder, expr);
        return expr->literal.method
                   ? graph_call(builder, expr, expr->literal.method->selector, NULL, NULL, 0)
                   : builder->constant;
    default: break;
    }
    evaluate_children(builder, expr);
    bool reads_memory = expr->kind == EXPR_VA_ARG || expr->kind == EXPR_UNSUPPORTED;
    return reads_memory ? graph_read_through_pointer(builder, NULL) : builder->constant;
}
