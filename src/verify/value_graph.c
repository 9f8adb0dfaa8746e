/* One walk over the source, in order of evaluation. An expression gives a Flow, which names what its
 * value may be. A read only names its place and position: which writes reach it is settled later,
 * when all are known.
 *
 * A callee that the IR no longer calls has been inlined, so its body is walked in place, with
 * variables of its own. Code that only may have been inlined, such as a block, is walked as if it
 * stood in a loop, and its casts are optional. */
#include "verify/value_graph.h"

#include <limits.h>
#include <string.h>

enum { MAX_INLINED_STEPS = 100000, MAX_INLINE_DEPTH = 32 };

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
} Builder;

static Flow *evaluate(Builder *builder, const Expr *expr);
static void execute(Builder *builder, const Stmt *stmt);

static Point next_point(Builder *builder) {
    builder->point.position++;
    return builder->point;
}

static Region *region_open(Builder *builder, bool is_loop) {
    Region *region = ARENA_BOX(builder->arena, Region, next_point(builder).position, UINT_MAX);
    builder->point.region = region;
    if (is_loop)
        vec_push(builder->arena, &builder->graph.loops, region);
    return region;
}

static void region_close(Builder *builder, Region *region, const Region *outer) {
    region->end = next_point(builder).position;
    builder->point.region = outer;
}

static ValueSource *source_create(Builder *builder, SourceKind kind, const Type *type) {
    ValueSource *source = ARENA_BOX(builder->arena, ValueSource, kind, next_point(builder), type,
                                    .statement = builder->statement);
    vec_push(builder->arena, &builder->graph.sources, source);
    return source;
}

static Flow *flow_from(Builder *builder, SourceKind kind, const Type *type) {
    return ARENA_BOX(builder->arena, Flow, .source = source_create(builder, kind, type));
}

static Flow *either(Builder *builder, const Flow *a, const Flow *b) {
    return ARENA_BOX(builder->arena, Flow, .inputs = {a, b});
}

static void note_escape(Builder *builder, EscapeKind kind, const Flow *value) {
    vec_push(builder->arena, &builder->graph.escapes,
             (Escape){kind, value, next_point(builder), .is_optional = builder->frame->is_optional});
}

static Place *place_create(Builder *builder, const Type *type) {
    Place *place = ARENA_BOX(builder->arena, Place, .type = type);
    vec_push(builder->arena, &builder->graph.places, place);
    return place;
}

static Place *shared_place(Builder *builder, const void *declaration, ValueSource memory) {
    Place *place = map_get_pointer(&builder->shared, declaration);
    if (!place) {
        place = place_create(builder, memory.type);
        place->memory = source_create(builder, memory.kind, memory.type);
        place->memory->name = memory.name;
        place->memory->offset = memory.offset;
        map_put_pointer(builder->arena, &builder->shared, declaration, place);
    }
    return place;
}

static Place *declare(Builder *builder, const VarDecl *variable) {
    Place *place = place_create(builder, variable->type);
    map_put_pointer(builder->arena, builder->frame->locals, variable, place);
    return place;
}

/* A local that was not declared here is a capture. */
static Place *variable_place(Builder *builder, const VarDecl *variable) {
    Place *place = map_get_pointer(builder->frame->locals, variable);
    SourceKind kind = var_has_local_storage(variable) ? SOURCE_OTHER_MEMORY : SOURCE_GLOBAL;
    return place ? place
                 : shared_place(builder, variable,
                                (ValueSource){kind, .type = variable->type,
                                              .name = variable_symbol(variable)});
}

static Place *field_place(Builder *builder, const FieldDecl *field) {
    return field->parent->is_union
               ? NULL
               : shared_place(builder, field,
                              (ValueSource){SOURCE_FIELD, .type = field->type,
                                            .offset = (int64_t)field->offset / 8});
}

static void expose(Builder *builder, Place *place) {
    if (!place)
        return;
    place->is_exposed = true;
    if (!place->memory)
        place->memory = source_create(builder, SOURCE_OTHER_MEMORY, place->type);
}

static bool evaluate_child(const Expr *expr, void *builder) {
    evaluate(builder, expr);
    return false;
}

static bool execute_child(const Stmt *stmt, void *builder) {
    execute(builder, stmt);
    return false;
}

static void evaluate_children(Builder *builder, const Expr *expr) {
    walk_expr_children(expr, &(Walker){evaluate_child, execute_child, builder});
}

/* Evaluates an lvalue. Returns NULL if only a pointer names it. */
static Place *locate(Builder *builder, const Expr *expr) {
    while (expr_is_cast(expr, CAST_NO_OP))
        expr = expr->cast.operand;
    if (expr->kind == EXPR_VARIABLE)
        return variable_place(builder, expr->variable.decl);
    if (expr->kind == EXPR_MEMBER || expr->kind == EXPR_IVAR || expr->kind == EXPR_UNARY ||
        expr->kind == EXPR_SUBSCRIPT)
        evaluate_children(builder, expr);
    else
        evaluate(builder, expr);
    if (expr->kind == EXPR_IVAR)
        return shared_place(builder, expr->ivar.decl,
                            (ValueSource){SOURCE_IVAR, .type = expr->type,
                                          .offset = (int64_t)expr->ivar.decl->offset / 8});
    return expr->kind == EXPR_MEMBER ? field_place(builder, expr->member.field) : NULL;
}

static bool is_unretained(const Type *type) {
    return type && type->qualifiers.ownership == OWNERSHIP_UNRETAINED && !type_is_class(type);
}

static void store(Builder *builder, Place *place, const Type *type, Flow *value) {
    if (is_unretained(type))
        note_escape(builder, ESCAPE_UNRETAINED, value);
    if (!place)
        place = builder->graph.through_pointers[type->qualifiers.ownership == OWNERSHIP_STRONG];
    vec_push(builder->arena, &place->writes, (Write){value, next_point(builder)});
}

static Flow *read_place(Builder *builder, const Place *place) {
    return ARENA_BOX(builder->arena, Flow, .place = place,
                     .position = next_point(builder).position);
}

static Flow *read_through_pointer(Builder *builder, const Type *type) {
    Flow *value = flow_from(builder, SOURCE_OTHER_MEMORY, type);
    value->reads_exposed = true;
    return value;
}

static bool is_reinterpreted(const Expr *lvalue) {
    const Expr *pointer = lvalue->kind == EXPR_UNARY       ? lvalue->unary.operand
                          : lvalue->kind == EXPR_SUBSCRIPT ? lvalue->subscript.base
                                                           : NULL;
    return !pointer || expr_is_cast(pointer, CAST_BITCAST);
}

static Flow *load(Builder *builder, const Expr *lvalue) {
    const Place *place = locate(builder, lvalue);
    Flow *value = place ? read_place(builder, place)
                        : read_through_pointer(builder,
                                               is_reinterpreted(lvalue) ? NULL : lvalue->type);
    if (is_unretained(lvalue->type))
        note_escape(builder, ESCAPE_READ_BACK, value);
    return value;
}

static Flow *evaluate_conditionally(Builder *builder, const Expr *expr) {
    const Region *outer = builder->point.region;
    Region *region = region_open(builder, false);
    Flow *value = evaluate(builder, expr);
    region_close(builder, region, outer);
    return value;
}

static bool execute_conditionally(const Stmt *stmt, void *context) {
    Builder *builder = context;
    const Region *outer = builder->point.region;
    Region *region = region_open(builder, false);
    execute(builder, stmt);
    region_close(builder, region, outer);
    return false;
}

/* Returns false if it is already being walked twice over, or if there is too much. */
static bool may_enter(Builder *builder, const Stmt *code) {
    unsigned times = 0;
    for (const Frame *frame = builder->frame; frame; frame = frame->caller)
        times += frame->code == code;
    bool is_too_much =
        builder->inlined_steps > MAX_INLINED_STEPS || builder->frame->depth > MAX_INLINE_DEPTH;
    builder->graph.is_incomplete |= is_too_much;
    return code && times < 2 && !is_too_much;
}

static void bind_parameter(Builder *builder, const VarDecl *parameter, Flow *value) {
    Place *place = declare(builder, parameter);
    store(builder, place, parameter->type, value);
    if (parameter->type->qualifiers.ownership == OWNERSHIP_WEAK)
        expose(builder, place);
}

typedef struct {
    const Stmt *code;
    const VarDecl *self;
    const VarVec *params;
    Map *locals;      /* those that it shares, or NULL */
    Flow **arguments; /* the receiver, then one for each parameter; NULL if they are not known */
    bool is_optional;
} Inlining;

static Flow *walk_inlined(Builder *builder, const Inlining *callee) {
    Frame *caller = builder->frame;
    Frame frame = {caller,
                   callee->code,
                   caller->depth + 1,
                   callee->locals ? callee->locals : ARENA_NEW(builder->arena, Map),
                   callee->arguments ? place_create(builder, NULL) : builder->passed,
                   caller->is_optional || callee->is_optional};
    Point outer = builder->point;
    Region *region = callee->is_optional ? region_open(builder, !callee->arguments) : NULL;
    builder->frame = &frame;
    for (size_t i = !callee->self; i <= callee->params->count; i++)
        bind_parameter(builder, i ? callee->params->items[i - 1] : callee->self,
                       callee->arguments ? callee->arguments[i]
                                         : read_place(builder, builder->passed));
    execute(builder, callee->code);
    builder->frame = caller;
    if (region)
        region_close(builder, region, outer.region);
    builder->point.jumps = outer.jumps;
    Flow *result = NULL;
    for (size_t i = 0; callee->arguments && i < frame.result->writes.count; i++)
        result = either(builder, result, frame.result->writes.items[i].value);
    return result;
}

/* An optimiser may find out where a pointer to the function is called. */
static void walk_if_inlinable(Builder *builder, const Body *body) {
    if (body && (builder->request->is_optimized || body->is_always_inlined) &&
        may_enter(builder, body->code))
        walk_inlined(builder, &(Inlining){body->code, body->self, body->params,
                                          .is_optional = true});
}

static const Body *body_of(const Builder *builder, const char *symbol) {
    return map_get(&builder->request->index->bodies, symbol);
}

static bool is_being_walked(const Builder *builder, const Body *body) {
    const Frame *frame = builder->frame;
    while (frame && frame->code != body->code)
        frame = frame->caller;
    return frame != NULL;
}

/* `arguments` has the receiver or NULL, and then `count` more. */
static Flow *call(Builder *builder, const Expr *expr, const char *name, const Body *body,
                  Flow **arguments, size_t count) {
    bool is_inlinable =
        body && body->code && (builder->request->is_optimized || body->is_always_inlined);
    bool is_indirect =
        !name || (is_inlinable && (is_being_walked(builder, body) || count < body->params->count));
    Flow *result = NULL;
    if (is_indirect) {
        for (size_t i = 0; i <= count; i++)
            store(builder, builder->passed, NULL, arguments[i]);
        walk_if_inlinable(builder, body);
        result = builder->request->is_optimized ? read_place(builder, builder->passed) : NULL;
    } else if (is_inlinable && may_enter(builder, body->code)) {
        bool is_still_called = map_get(builder->request->called, name) != NULL;
        result = walk_inlined(builder, &(Inlining){body->code, body->self, body->params, NULL,
                                                   arguments, is_still_called});
        if (!is_still_called)
            return result;
    }
    Flow *returned = flow_from(builder, SOURCE_CALL, expr->type);
    returned->source->name = name;
    returned->inputs[0] = result;
    return returned;
}

static bool is_bridge_to_c(const Expr *expr) {
    return expr->kind == EXPR_CAST && type_is_c_pointer(expr->type) &&
           type_is_retainable(expr->cast.operand->type);
}

/* What is only lent to a callee as a C pointer lives as long as any other argument. */
static Flow *evaluate_argument(Builder *builder, const Expr *argument, bool is_opaque) {
    const Expr *cast = argument;
    while (cast->kind == EXPR_CAST && type_is_c_pointer(cast->cast.operand->type) &&
           cast->cast.kind != CAST_LOAD)
        cast = cast->cast.operand;
    if (!is_opaque || !is_bridge_to_c(cast))
        return evaluate(builder, argument);
    Flow *value = evaluate(builder, cast);
    Escape *escape = &vec_last(&builder->graph.escapes);
    escape->is_argument = true;
    if (escape->kind == ESCAPE_BRIDGED && !builder->request->is_optimized)
        escape->kind = ESCAPE_LENT;
    return value;
}

static Flow **evaluate_arguments(Builder *builder, Flow *receiver, const ExprVec *list,
                                 bool is_opaque) {
    Flow **arguments = ARENA_ARRAY(builder->arena, Flow *, list->count + 1);
    arguments[0] = receiver;
    for (size_t i = 0; i < list->count; i++)
        arguments[i + 1] = evaluate_argument(builder, list->items[i], is_opaque);
    return arguments;
}

/* A call of objc_retain or its kin counts as a cast would. */
static void note_counting_by_hand(Builder *builder, const char *name, const Flow *object) {
    bool retains = strstr(name, "etain") != NULL;
    bool releases = strstr(name, "elease") && !strstr(name, "eleased");
    if (retains != releases) {
        note_escape(builder, retains ? ESCAPE_RETAINED : ESCAPE_TRANSFER, object);
        vec_last(&builder->graph.escapes).is_optional = strstr(name, "Block") != NULL;
    }
}

static Flow *evaluate_call(Builder *builder, const Expr *expr) {
    const Expr *named = expr_skip_casts(expr->call.callee);
    const FunctionDecl *function = named->kind == EXPR_FUNCTION ? named->function : NULL;
    const char *symbol = function ? function_symbol(function) : NULL;
    const Body *body = symbol ? body_of(builder, symbol) : NULL;
    if (!function)
        evaluate(builder, expr->call.callee);
    const Region *outer = builder->point.region;
    bool is_builtin = function && function->builtin; /* it may not evaluate its arguments */
    Region *region = is_builtin ? region_open(builder, false) : NULL;
    size_t count = expr->call.args.count;
    Flow **arguments = evaluate_arguments(builder, NULL, &expr->call.args, function && !body && !is_builtin_or_pure(function));
    if (region)
        region_close(builder, region, outer);
    if (count == 1 && function && counts_references(function)) {
        note_counting_by_hand(builder, function->name, arguments[1]);
        return arguments[1];
    }
    Flow *result = call(builder, expr, symbol, body, arguments, count);
    if (!is_builtin)
        return result;
    for (size_t i = 1; i <= count; i++)
        result = either(builder, result, arguments[i]);
    return either(builder, result, read_through_pointer(builder, expr->type));
}

static Flow *evaluate_message(Builder *builder, const Expr *expr) {
    const Message *message = &expr->message;
    const MethodDecl *method = message->method;
    const Body *body = method && method_is_direct(method) && method->interface
                           ? body_of(builder, direct_method_key(builder->arena, method))
                           : NULL;
    Flow *receiver = evaluate(builder, message->receiver);
    Flow **arguments = evaluate_arguments(builder, receiver, &message->args, !body);
    if (!body)
        return call(builder, expr, message->selector, NULL, arguments, message->args.count);
    /* Nothing is done for a nil receiver. An accessor's code is not in the source. */
    const Region *outer = builder->point.region;
    Region *region = region_open(builder, false);
    Flow *result = call(builder, expr, message->selector, body, arguments, message->args.count);
    region_close(builder, region, outer);
    return either(builder, result, body->code ? NULL : read_through_pointer(builder, NULL));
}

/* Arithmetic may keep a pointer or make a new one. */
static Flow *compute(Builder *builder, const Type *type, const Flow *a, const Flow *b) {
    Flow *value = either(builder, a, b);
    value->source = source_create(builder, SOURCE_ARITHMETIC, type);
    return value;
}

static Flow *evaluate_cast(Builder *builder, const Expr *cast) {
    const Expr *operand = cast->cast.operand;
    if (cast->cast.kind == CAST_LOAD)
        return load(builder, operand);
    if (cast->cast.kind == CAST_TO_UNION)
        store(builder, NULL, operand->type, evaluate(builder, operand));
    Flow *value = cast->cast.kind == CAST_TO_UNION ? NULL : evaluate(builder, operand);
    if (is_bridge_to_c(cast) && expr_is_cast(operand, CAST_ARC_PRODUCE))
        note_escape(builder, ESCAPE_RETAINED, value);
    else if (is_bridge_to_c(cast) ||
             (cast->cast.kind == CAST_POINTER_TO_INTEGER && type_is_retainable(operand->type)))
        note_escape(builder, ESCAPE_BRIDGED, value);
    else if (type_is_retainable(cast->type) && type_is_c_pointer(operand->type))
        note_escape(builder, ESCAPE_READ_BACK, value);
    if (type_is_integer(operand->type) && operand->type->size != cast->type->size)
        return compute(builder, cast->type, value, NULL);
    if (cast->cast.kind != CAST_ARC_CONSUME)
        return value;
    while (operand->kind == EXPR_CAST && !type_is_c_pointer(operand->type))
        operand = operand->cast.operand;
    if (type_is_c_pointer(operand->type))
        note_escape(builder, ESCAPE_TRANSFER, value);
    return value;
}

static Flow *evaluate_list(Builder *builder, const Expr *list) {
    const RecordDecl *record = list->type->kind == TYPE_RECORD ? list->type->record : NULL;
    size_t next_field = 0;
    Flow *value = builder->constant;
    for (size_t i = 0; i < list->init_list.items.count; i++) {
        const FieldDecl *field = list->init_list.union_field;
        while (record && next_field < record->fields.count &&
               (!field || (field->is_bit_field && !*field->name)))
            field = record->fields.items[next_field++];
        const Type *type = field ? field->type : type_base_element(list->type);
        value = evaluate(builder, list->init_list.items.items[i]);
        if (!type_is_scalar(list->type))
            store(builder, field ? field_place(builder, field) : NULL, type, value);
    }
    return value;
}

static Flow *bind_opaque(Builder *builder, const Expr *opaque) {
    Flow *value = either(builder, evaluate(builder, opaque->opaque.source), NULL);
    map_put_pointer(builder->arena, &builder->opaque_values, opaque, value);
    return value;
}

static Flow *evaluate_pseudo_object(Builder *builder, const Expr *expr) {
    Flow *result = NULL;
    for (size_t i = 0; i < expr->pseudo.semantics.count; i++) {
        const Expr *step = expr->pseudo.semantics.items[i];
        Flow *value = (step->kind == EXPR_OPAQUE ? bind_opaque : evaluate)(builder, step);
        if ((int)i == expr->pseudo.result_index)
            result = value;
    }
    return result;
}

static Flow *evaluate_choice(Builder *builder, const Expr *expr) {
    if (expr->conditional.shared)
        bind_opaque(builder, expr->conditional.shared);
    evaluate(builder, expr->conditional.condition);
    const Flow *then = evaluate_conditionally(builder, expr->conditional.then);
    return either(builder, then, evaluate_conditionally(builder, expr->conditional.otherwise));
}

static Flow *evaluate_statements(Builder *builder, const StmtVec *body) {
    for (size_t i = 0; i + 1 < body->count; i++)
        execute(builder, body->items[i]);
    const Stmt *last = body->count ? vec_last(body) : NULL;
    for (; last && last->kind == STMT_LABEL; last = last->labeled.body) {
        vec_push(builder->arena, &builder->graph.labels, next_point(builder).position);
        builder->point.jumps++;
    }
    if (last && last->kind == STMT_EXPR)
        return evaluate(builder, last->expr);
    execute(builder, last);
    return NULL;
}

static bool calls_blocks(const Builder *builder) {
    return builder->request->is_optimized && builder->request->index->calls_blocks;
}

static Flow *evaluate_block(Builder *builder, const Expr *literal) {
    const BlockDecl *block = literal->block;
    if (calls_blocks(builder) && may_enter(builder, block->body))
        walk_inlined(builder, &(Inlining){block->body, NULL, &block->params, builder->frame->locals,
                                          .is_optional = true});
    return block->captures.count ? flow_from(builder, SOURCE_BLOCK_LITERAL, literal->type)
                                 : builder->constant;
}

static Flow *evaluate_binary(Builder *builder, const Expr *expr) {
    BinaryOp op = expr->binary.op;
    const Flow *left = evaluate(builder, expr->binary.left);
    if (op == BINARY_LOGICAL_AND || op == BINARY_LOGICAL_OR) {
        evaluate_conditionally(builder, expr->binary.right);
        return builder->constant;
    }
    Flow *right = evaluate(builder, expr->binary.right);
    return op == BINARY_COMMA ? right : compute(builder, expr->type, left, right);
}

static Flow *evaluate_assignment(Builder *builder, const Expr *expr) {
    Flow *value = evaluate(builder, expr->binary.right);
    Place *place = locate(builder, expr->binary.left);
    if (expr->kind == EXPR_COMPOUND_ASSIGN)
        value = compute(builder, expr->type, place ? read_place(builder, place) : NULL, value);
    store(builder, place, expr->binary.left->type, value);
    return value;
}

static Flow *evaluate_unary(Builder *builder, const Expr *expr) {
    if (expr->unary.op != UNARY_ADDRESS || expr->unary.operand->kind == EXPR_FUNCTION)
        return compute(builder, expr->type, evaluate(builder, expr->unary.operand), NULL);
    expose(builder, locate(builder, expr->unary.operand));
    return builder->constant;
}

static Flow *evaluate_atomic(Builder *builder, const Expr *expr) {
    for (size_t i = 0; i < expr->builtin.args.count; i++) {
        const Expr *argument = expr->builtin.args.items[i];
        store(builder, NULL, argument->type, evaluate(builder, argument));
    }
    return read_through_pointer(builder, NULL);
}

static Flow *evaluate(Builder *builder, const Expr *expr) {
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
    case EXPR_BLOCK: return evaluate_block(builder, expr);
    case EXPR_CLEANUPS: return evaluate(builder, expr->cleanups.operand);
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
        store(builder, NULL, expr->type, evaluate(builder, expr->compound_literal.init));
        return builder->constant;
    case EXPR_FUNCTION:
        walk_if_inlinable(builder, body_of(builder, function_symbol(expr->function)));
        break;
    case EXPR_BOXED:
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL:
        evaluate_children(builder, expr);
        return expr->literal.method
                   ? call(builder, expr, expr->literal.method->selector, NULL, NULL, 0)
                   : builder->constant;
    default: break;
    }
    evaluate_children(builder, expr);
    bool reads_memory = expr->kind == EXPR_VA_ARG || expr->kind == EXPR_UNSUPPORTED;
    return reads_memory ? read_through_pointer(builder, NULL) : builder->constant;
}

static void write_garbage(Builder *builder, Place *place, const Type *type) {
    if (type_is_array(type))
        write_garbage(builder, NULL, type->element);
    else if (type->kind != TYPE_RECORD)
        store(builder, place, type, flow_from(builder, SOURCE_GARBAGE, type));
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->record->fields.count; i++) {
        const FieldDecl *field = type->record->fields.items[i];
        write_garbage(builder, field_place(builder, field), field->type);
    }
}

static Place *declare_local(Builder *builder, const VarDecl *variable) {
    Place *place = declare(builder, variable);
    if (variable->is_byref || variable->cleanup ||
        variable->type->qualifiers.ownership == OWNERSHIP_WEAK)
        expose(builder, place);
    if (variable->cleanup)
        walk_if_inlinable(builder, body_of(builder, function_symbol(variable->cleanup)));
    return place;
}

static void execute_declaration(Builder *builder, const Stmt *stmt) {
    for (size_t i = 0; i < stmt->decls.count; i++) {
        const VarDecl *variable = stmt->decls.items[i].variable;
        if (!variable || !var_has_local_storage(variable))
            continue;
        Place *place = declare_local(builder, variable);
        if (variable->init)
            store(builder, place, variable->type, evaluate(builder, variable->init));
        else
            write_garbage(builder, place, variable->type);
    }
}

static void execute_loop(Builder *builder, const Stmt *stmt) {
    bool enumerates = stmt->kind == STMT_FOR_IN;
    if (enumerates)
        evaluate(builder, stmt->for_in.collection);
    else
        execute(builder, stmt->loop.init);
    const Region *outer = builder->point.region;
    Region *loop = region_open(builder, true);
    if (enumerates) {
        const VarDecl *variable = stmt->for_in.variable;
        store(builder,
              variable ? declare_local(builder, variable) : locate(builder, stmt->for_in.element),
              variable ? variable->type : stmt->for_in.element->type,
              flow_from(builder, SOURCE_OTHER_MEMORY, NULL));
    } else if (stmt->kind != STMT_DO) {
        evaluate(builder, stmt->loop.condition);
    }
    execute_conditionally(enumerates ? stmt->for_in.body : stmt->loop.body, builder);
    builder->statement++;
    if (!enumerates)
        evaluate_conditionally(builder,
                               stmt->kind == STMT_DO ? stmt->loop.condition : stmt->loop.step);
    region_close(builder, loop, outer);
}

/* An exception comes from the runtime's call, or straight from the landing pad. */
static void declare_catch_parameters(Builder *builder, const Stmt *stmt) {
    for (size_t i = 0; i < stmt->try_catch.catches.count; i++) {
        const VarDecl *parameter = stmt->try_catch.catches.items[i].parameter;
        if (!parameter)
            continue;
        Flow *caught = flow_from(builder, SOURCE_CALL, parameter->type);
        caught->inputs[0] = flow_from(builder, SOURCE_OTHER_MEMORY, NULL);
        bind_parameter(builder, parameter, caught);
    }
}

/* A jump to an earlier label closes a loop, and a computed one may close any. */
static void execute_goto(Builder *builder, const Stmt *stmt) {
    const unsigned *label =
        stmt->kind == STMT_GOTO ? map_get_pointer(builder->frame->locals, stmt->target) : NULL;
    if (stmt->kind == STMT_INDIRECT_GOTO)
        evaluate(builder, stmt->expr);
    if (stmt->kind == STMT_INDIRECT_GOTO && builder->graph.labels.count)
        label = builder->graph.labels.items;
    if (label)
        vec_push(builder->arena, &builder->graph.loops,
                 ARENA_BOX(builder->arena, Region, *label, next_point(builder).position));
}

static void execute_label(Builder *builder, const Stmt *stmt) {
    unsigned position = next_point(builder).position;
    vec_push(builder->arena, &builder->graph.labels, position);
    builder->point.jumps++;
    if (stmt->kind == STMT_LABEL)
        map_put_pointer(builder->arena, builder->frame->locals, stmt->labeled.label,
                        ARENA_BOX(builder->arena, unsigned, position));
    execute(builder, stmt->kind == STMT_LABEL ? stmt->labeled.body : stmt->switch_case.body);
}

static void execute(Builder *builder, const Stmt *stmt) {
    if (!stmt)
        return;
    builder->statement++;
    switch (stmt->kind) {
    case STMT_DECL: execute_declaration(builder, stmt); break;
    case STMT_WHILE:
    case STMT_DO:
    case STMT_FOR:
    case STMT_FOR_IN: execute_loop(builder, stmt); break;
    case STMT_LABEL:
    case STMT_CASE:
    case STMT_DEFAULT: execute_label(builder, stmt); break;
    case STMT_GOTO:
    case STMT_INDIRECT_GOTO: execute_goto(builder, stmt); break;
    case STMT_RETURN:
        store(builder, builder->frame->result, NULL, evaluate(builder, stmt->ret.value));
        break;
    case STMT_TRY: declare_catch_parameters(builder, stmt); __attribute__((fallthrough));
    case STMT_IF:
    case STMT_SWITCH:
        walk_stmt_children(stmt, &(Walker){evaluate_child, execute_conditionally, builder});
        break;
    default: walk_stmt_children(stmt, &(Walker){evaluate_child, execute_child, builder});
    }
    builder->point.jumps += stmt_is_jump(stmt);
}

static void walk_function(Builder *builder, const Body *body) {
    Frame frame = {.code = body->code,
                   .locals = ARENA_NEW(builder->arena, Map),
                   .result = place_create(builder, NULL)};
    builder->frame = &frame;
    int64_t position = 0;
    for (size_t i = !body->self; i <= body->params->count; i++) {
        const VarDecl *parameter = i ? body->params->items[i - 1] : body->self;
        Flow *value = flow_from(builder, SOURCE_PARAMETER, parameter->type);
        value->source->offset = is_passed_as_scalar(parameter->type) ? position++ : -1;
        bind_parameter(builder, parameter, value);
    }
    if (builder->request->bodies->count == 1)
        execute(builder, body->code);
    else
        execute_conditionally(body->code, builder);
    builder->frame = NULL;
}

ValueGraph value_graph_build(Arena *arena, const ValueGraphRequest *request) {
    Builder builder = {.arena = arena, .request = request};
    builder.graph.whole = region_open(&builder, false);
    builder.constant = flow_from(&builder, SOURCE_CONSTANT, NULL);
    builder.passed = place_create(&builder, NULL);
    builder.passed->memory = builder.constant->source;
    for (size_t i = 0; i < COUNT(builder.graph.through_pointers); i++)
        builder.graph.through_pointers[i] = place_create(&builder, NULL);
    for (size_t i = 0; i < request->bodies->count; i++)
        walk_function(&builder, request->bodies->items[i]);
    return builder.graph;
}
