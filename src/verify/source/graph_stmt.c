/* What each statement adds to the value graph: regions, labels, loops and variables. */
#include "verify/source/graph_builder.h"

bool graph_execute_child(const Stmt *stmt, void *builder) {
    graph_execute(builder, stmt);
    return false;
}

bool graph_execute_conditionally(const Stmt *stmt, void *context) {
    GraphBuilder *builder = context;
    const Region *outer = builder->point.region;
    Region *region = graph_open_region(builder, false);
    graph_execute(builder, stmt);
    graph_close_region(builder, region, outer);
    return false;
}

static void write_garbage(GraphBuilder *builder, Place *place, const Type *type) {
    if (type_is_array(type))
        write_garbage(builder, NULL, type->element);
    else if (type->kind != TYPE_RECORD)
        graph_store(builder, place, type, graph_flow_from(builder, SOURCE_GARBAGE, type));
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->record->fields.count; i++) {
        const FieldDecl *field = type->record->fields.items[i];
        write_garbage(builder, graph_field(builder, field), field->type);
    }
}

static Place *declare_local(GraphBuilder *builder, const VarDecl *variable) {
    Place *place = graph_declare(builder, variable);
    if (variable->is_byref || variable->cleanup ||
        variable->type->qualifiers.ownership == OWNERSHIP_WEAK)
        graph_expose(builder, place);
    if (variable->cleanup)
        graph_inline_maybe(builder, graph_find_body(builder, function_symbol(variable->cleanup)));
    return place;
}

static void execute_declaration(GraphBuilder *builder, const Stmt *stmt) {
    for (size_t i = 0; i < stmt->decls.count; i++) {
        const VarDecl *variable = stmt->decls.items[i].variable;
        if (!variable || !var_has_local_storage(variable))
            continue;
        Place *place = declare_local(builder, variable);
        if (variable->init)
            graph_store(builder, place, variable->type, graph_evaluate(builder, variable->init));
        else
            write_garbage(builder, place, variable->type);
    }
}

static void execute_loop(GraphBuilder *builder, const Stmt *stmt) {
    bool enumerates = stmt->kind == STMT_FOR_IN;
    if (enumerates)
        graph_evaluate(builder, stmt->for_in.collection);
    else
        graph_execute(builder, stmt->loop.init);
    const Region *outer = builder->point.region;
    Region *loop = graph_open_region(builder, true);
    if (enumerates) {
        const VarDecl *variable = stmt->for_in.variable;
        graph_store(builder,
                    variable ? declare_local(builder, variable)
                             : graph_locate(builder, stmt->for_in.element),
                    variable ? variable->type : stmt->for_in.element->type,
                    graph_flow_from(builder, SOURCE_OTHER_MEMORY, NULL));
    } else if (stmt->kind != STMT_DO) {
        graph_evaluate(builder, stmt->loop.condition);
    }
    graph_execute_conditionally(enumerates ? stmt->for_in.body : stmt->loop.body, builder);
    builder->statement++;
    if (!enumerates)
        graph_evaluate_conditionally(builder, stmt->kind == STMT_DO ? stmt->loop.condition
                                                                    : stmt->loop.step);
    graph_close_region(builder, loop, outer);
}

/* An exception comes from the runtime's call, or straight from the landing pad. */
static void declare_catch_parameters(GraphBuilder *builder, const Stmt *stmt) {
    for (size_t i = 0; i < stmt->try_catch.catches.count; i++) {
        const VarDecl *parameter = stmt->try_catch.catches.items[i].parameter;
        if (!parameter)
            continue;
        Flow *caught = graph_flow_from(builder, SOURCE_CALL, parameter->type);
        caught->inputs[0] = graph_flow_from(builder, SOURCE_OTHER_MEMORY, NULL);
        graph_bind_parameter(builder, parameter, caught);
    }
}

/* A jump to an earlier label closes a loop, and a computed one may close any. */
static void execute_goto(GraphBuilder *builder, const Stmt *stmt) {
    const unsigned *label =
        stmt->kind == STMT_GOTO ? map_get_pointer(builder->frame->locals, stmt->target) : NULL;
    if (stmt->kind == STMT_INDIRECT_GOTO)
        graph_evaluate(builder, stmt->expr);
    if (stmt->kind == STMT_INDIRECT_GOTO && builder->graph.labels.count)
        label = builder->graph.labels.items;
    if (label)
        vec_push(builder->arena, &builder->graph.loops,
                 ARENA_BOX(builder->arena, Region, *label, graph_next_point(builder).position));
}

static void execute_label(GraphBuilder *builder, const Stmt *stmt) {
    unsigned position = graph_next_point(builder).position;
    vec_push(builder->arena, &builder->graph.labels, position);
    builder->point.jumps++;
    if (stmt->kind == STMT_LABEL)
        map_put_pointer(builder->arena, builder->frame->locals, stmt->labeled.label,
                        ARENA_BOX(builder->arena, unsigned, position));
    graph_execute(builder, stmt->kind == STMT_LABEL ? stmt->labeled.body : stmt->switch_case.body);
}

void graph_execute(GraphBuilder *builder, const Stmt *stmt) {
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
        graph_store(builder, builder->frame->result, NULL,
                    graph_evaluate(builder, stmt->ret.value));
        break;
    case STMT_TRY: declare_catch_parameters(builder, stmt); __attribute__((fallthrough));
    case STMT_IF:
    case STMT_SWITCH:
        walk_stmt_children(stmt,
                           &(Walker){graph_evaluate_child, graph_execute_conditionally, builder});
        break;
    default:
        walk_stmt_children(stmt, &(Walker){graph_evaluate_child, graph_execute_child, builder});
    }
    builder->point.jumps += stmt_is_jump(stmt);
}
