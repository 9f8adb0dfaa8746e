/* One walk over each body, in order of evaluation, lists its calls, variables and blocks. A call is
 * unconditional if no branch or loop is around it and no jump comes before it. */
#include "verify/source/source.h"

#include "ir/runtime_table.h"
#include "tree/evaluate.h"

#include <string.h>

typedef struct {
    Arena *arena;
    SourceIndex *index;
    Body *body;
    Body *outermost;
    unsigned conditions; /* around the current code */
    bool has_jumped;     /* in the code so far */
} Indexer;

static const char *key_of_method(Arena *arena, const MethodDecl *method, const char *category) {
    return method_key(arena, method->is_instance, method->interface->name, category,
                      method->selector);
}

const char *direct_method_key(Arena *arena, const MethodDecl *method) {
    return key_of_method(arena, method, NULL);
}

const char *function_symbol(const FunctionDecl *function) {
    return function->attributes.asm_label ? function->attributes.asm_label : function->symbol;
}

const char *variable_symbol(const VarDecl *variable) {
    return variable->attributes.asm_label ? variable->attributes.asm_label
           : variable->symbol             ? variable->symbol
                                          : variable->name;
}

Prototype method_prototype(Arena *arena, const MethodDecl *method) {
    ParamType *params = ARENA_ARRAY(arena, ParamType, method->params.count);
    for (size_t i = 0; i < method->params.count; i++) {
        const VarDecl *param = method->params.items[i];
        params[i] = (ParamType){.type = param->type,
                                .is_consumed = attribute_has(&param->attributes, ATTR_NS_CONSUMED)};
    }
    return (Prototype){
        .kind = method_is_direct(method) ? CALLEE_DIRECT_METHOD : CALLEE_METHOD,
        .type = {.result = method->result,
                 .params = params,
                 .param_count = method->params.count,
                 .has_prototype = true,
                 .is_variadic = method->is_variadic,
                 .returns_retained = attribute_has(&method->attributes, ATTR_NS_RETURNS_RETAINED)},
        .self_type = method->self ? method->self->type : NULL,
        .returns_inner_pointer = attribute_has(&method->attributes, ATTR_RETURNS_INNER_POINTER),
        .consumes_self = attribute_has(&method->attributes, ATTR_NS_CONSUMES_SELF),
    };
}

static void note_ivar(Indexer *indexer, const IvarDecl *ivar) {
    map_put(indexer->arena, &indexer->index->ivars,
            arena_printf(indexer->arena, "%s.%s", ivar->interface->runtime_name, ivar->name), ivar);
}

static void note_function(Indexer *indexer, const FunctionDecl *function) {
    const char *symbol = function_symbol(function);
    if (type_callee(function->type) && !function->member.kind &&
        !map_get(&indexer->index->prototypes, symbol))
        map_put(indexer->arena, &indexer->index->prototypes, symbol,
                ARENA_BOX(indexer->arena, Prototype, .type = *type_callee(function->type)));
}

static bool is_beyond_c(const Type *type) {
    for (; type; type = type->element)
        if (type->reference || type_is_cxx_class(type))
            return true;
    return false;
}

static void note_variable(Indexer *indexer, VarDecl *variable) {
    indexer->body->has_cxx |=
        is_beyond_c(variable->type) || (variable->storage == STORAGE_STATIC_LOCAL &&
                                        variable->init && expr_needs_run_time(variable->init));
    if (variable->storage == STORAGE_GLOBAL)
        map_put(indexer->arena, &indexer->index->globals, variable_symbol(variable), variable);
    else
        vec_push(indexer->arena, &indexer->body->variables, variable);
    indexer->body->leaves_arc |= type_holds_unretained(variable->type);
    indexer->body->has_variable_bounds |= type_is_variably_modified(
        variable->original_type ? variable->original_type : variable->type);
    if (variable->cleanup)
        note_function(indexer, variable->cleanup);
}

static void note_selector(Indexer *indexer, const char *selector) {
    map_put(indexer->arena, &indexer->index->selectors, selector, selector);
}

static void add_call(Indexer *indexer, CallSite site) {
    site.is_unconditional = !indexer->conditions && !indexer->has_jumped;
    vec_push(indexer->arena, &indexer->body->calls, site);
}

/* A literal may be made a constant. */
static void note_message(Indexer *indexer, const MethodDecl *method, const Expr *send) {
    if (send->kind == EXPR_MESSAGE || method)
        note_selector(indexer, method ? method->selector : send->message.selector);
    if (!method)
        return;
    CallSite site = {.selector = method->selector,
                     .prototype = method_prototype(indexer->arena, method),
                     .loc = send->loc};
    if (method_is_direct(method) && method->interface)
        site.symbol = direct_method_key(indexer->arena, method);
    indexer->conditions += send->kind != EXPR_MESSAGE;
    add_call(indexer, site);
    indexer->conditions -= send->kind != EXPR_MESSAGE;
}

bool counts_references(const FunctionDecl *function) {
    return operation_counts(runtime_call_find(function->name).kind);
}

/* Calls by which a programmer takes memory, or counting, out of ARC's hands. */
static void note_library_call(Indexer *indexer, const FunctionDecl *function) {
    static const char *const copies[] = {"memcpy", "memmove", "memset", "bzero", "bcopy"};
    for (size_t i = 0; function->builtin && i < COUNT(copies); i++)
        indexer->body->has_raw_copies |= strstr(function->builtin, copies[i]) != NULL;
    indexer->body->leaves_arc |= counts_references(function);
}

/* Without a prototype, a callee takes its arguments as they are given. */
static void take_parameters_from(Arena *arena, const Expr *call, FunctionType *type) {
    ParamType *params = ARENA_ARRAY(arena, ParamType, call->call.args.count);
    for (size_t i = 0; i < call->call.args.count; i++)
        params[i].type = call->call.args.items[i]->type;
    type->params = params;
    type->param_count = call->call.args.count;
}

bool is_builtin_or_pure(const FunctionDecl *function) {
    const Attributes *attributes = &function->attributes;
    return function->builtin || attributes->alias || attributes->unsupported ||
           attribute_has(attributes, ATTR_CONST) || attribute_has(attributes, ATTR_PURE);
}

static void note_call(Indexer *indexer, const Expr *call) {
    const Expr *callee = call->call.callee, *named = expr_skip_casts(callee);
    if (!type_callee(callee->type))
        return;
    CallSite site = {.prototype = {.kind = callee->type->kind == TYPE_BLOCK_POINTER
                                               ? CALLEE_BLOCK
                                               : CALLEE_FUNCTION,
                                   .type = *type_callee(callee->type)},
                     .loc = call->loc};
    if (!site.prototype.type.has_prototype && !site.prototype.type.param_count)
        take_parameters_from(indexer->arena, call, &site.prototype.type);
    indexer->index->calls_blocks |= site.prototype.kind == CALLEE_BLOCK;
    if (named->kind == EXPR_FUNCTION) {
        site.symbol = function_symbol(named->function);
        note_library_call(indexer, named->function);
        site.is_builtin = is_builtin_or_pure(named->function);
        indexer->index->calls_builtins |= site.is_builtin;
    }
    add_call(indexer, site);
}

bool type_is_c_pointer(const Type *type) {
    return type->kind == TYPE_POINTER && !type_is_retainable(type);
}

bool is_passed_as_scalar(const Type *type) {
    return type_is_scalar(type) && type->size <= 8;
}

bool stmt_is_jump(const Stmt *stmt) {
    StmtKind kind = stmt->kind;
    return kind == STMT_BREAK || kind == STMT_CONTINUE || kind == STMT_RETURN ||
           kind == STMT_GOTO || kind == STMT_INDIRECT_GOTO || kind == STMT_THROW;
}

static void note_cast(Indexer *indexer, const Expr *cast) {
    const Type *from = cast->cast.operand->type, *to = cast->type;
    indexer->body->leaves_arc |=
        (type_is_retainable(from) &&
         (type_is_c_pointer(to) || cast->cast.kind == CAST_POINTER_TO_INTEGER)) ||
        (type_is_c_pointer(from) && type_is_retainable(to) &&
         cast->cast.kind != CAST_NULL_TO_POINTER);
}

static bool visit_stmt(const Stmt *stmt, void *context);
static bool visit_expr(const Expr *expr, void *context);

static bool has_break(const Stmt *stmt, void *context);

static bool has_break_in_expr(const Expr *expr, void *context) {
    return walk_expr_children(expr, &(Walker){has_break_in_expr, has_break, context});
}

static bool has_break(const Stmt *stmt, void *context) {
    return stmt->kind == STMT_BREAK ||
           walk_stmt_children(stmt, &(Walker){has_break_in_expr, has_break, context});
}

static bool is_endless(const Stmt *loop) {
    const Expr *condition = loop->loop.condition;
    return (!condition || (condition->kind == EXPR_INTEGER && condition->integer)) &&
           !has_break(loop, NULL);
}

static bool never_returns(const Expr *expr) {
    const FunctionDecl *callee = expr->kind == EXPR_CALL ? expr_direct_callee(expr) : NULL;
    return callee && attribute_has(&callee->attributes, ATTR_NORETURN);
}

static bool has_default(const Stmt *selection) {
    for (size_t i = 0; i < selection->selection.cases.count; i++)
        if (selection->selection.cases.items[i]->kind == STMT_DEFAULT)
            return true;
    return false;
}

static bool may_complete(const Stmt *stmt) {
    switch (stmt ? stmt->kind : STMT_NULL) {
    case STMT_RETURN:
    case STMT_GOTO:
    case STMT_THROW: return false;
    case STMT_COMPOUND:
        return !stmt->compound.body.count || may_complete(vec_last(&stmt->compound.body));
    case STMT_IF: return may_complete(stmt->branch.then) || may_complete(stmt->branch.otherwise);
    case STMT_EXPR: return !never_returns(stmt->expr);
    case STMT_WHILE:
    case STMT_DO:
    case STMT_FOR: return !is_endless(stmt);
    case STMT_SWITCH:
        return !has_default(stmt) || has_break(stmt, NULL) || may_complete(stmt->selection.body);
    case STMT_CASE:
    case STMT_DEFAULT: return may_complete(stmt->switch_case.body);
    case STMT_LABEL: return may_complete(stmt->labeled.body);
    case STMT_AUTORELEASE_POOL: return may_complete(stmt->body);
    case STMT_SYNCHRONIZED: return may_complete(stmt->synchronized.body);
    case STMT_TRY:
        for (size_t i = 0; i < stmt->try_catch.catches.count; i++)
            if (may_complete(stmt->try_catch.catches.items[i].body))
                return true;
        return may_complete(stmt->try_catch.body);
    default: return true;
    }
}

static void index_body(Indexer *indexer, Body *body, const Stmt *code) {
    Indexer inner = {indexer->arena, indexer->index, body,
                     .outermost = indexer->outermost ? indexer->outermost : body};
    for (size_t i = 0; i < body->params->count; i++)
        note_variable(&inner, body->params->items[i]);
    body->code = code;
    body->may_fall_off = code && !type_is_void(body->prototype.type.result) && may_complete(code);
    if (code)
        visit_stmt(code, &inner);
    indexer->index->leaves_arc |= body->leaves_arc;
}

static void note_block(Indexer *indexer, const BlockDecl *block) {
    Body *body = ARENA_BOX(indexer->arena, Body, .loc = block->loc, .params = &block->params,
                           .prototype = {.kind = CALLEE_BLOCK, .type = *type_callee(block->type)});
    vec_push(indexer->arena, &indexer->index->file.blocks, body);
    vec_push(indexer->arena, &indexer->body->children, body);
    if (indexer->outermost)
        vec_push(indexer->arena, &indexer->outermost->blocks, body);
    index_body(indexer, body, block->body);
}

static bool may_skip_operands(const Expr *expr) {
    const FunctionDecl *callee = expr->kind == EXPR_CALL ? expr_direct_callee(expr) : NULL;
    return expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_SIZEOF_VLA ||
           (callee && callee->builtin) ||
           (expr->kind == EXPR_INIT_LIST && type_is_array(expr->type)) ||
           (expr->kind == EXPR_BINARY &&
            (expr->binary.op == BINARY_LOGICAL_AND || expr->binary.op == BINARY_LOGICAL_OR));
}

static bool visit_conditional_stmt(const Stmt *stmt, void *context) {
    Indexer *indexer = context;
    indexer->conditions++;
    visit_stmt(stmt, context);
    indexer->conditions--;
    return false;
}

static bool visit_expr(const Expr *expr, void *context) {
    Indexer *indexer = context;
    bool is_conditional = may_skip_operands(expr);
    indexer->conditions += is_conditional;
    walk_expr_children(expr, &(Walker){visit_expr, visit_stmt, context});
    indexer->conditions -= is_conditional;
    indexer->body->has_variable_bounds |=
        expr->kind == EXPR_SIZEOF_VLA || type_is_variably_modified(expr->type);
    indexer->body->has_cxx |=
        is_beyond_c(expr->type) || (expr->kind >= EXPR_THIS && expr->kind != EXPR_UNSUPPORTED);
    indexer->body->is_incomplete |= expr->kind == EXPR_UNSUPPORTED;
    if (type_holds_unretained(expr->type))
        indexer->body->leaves_arc = true;
    switch (expr->kind) {
    case EXPR_VARIABLE:
        if (expr->variable.decl->storage == STORAGE_GLOBAL)
            note_variable(indexer, expr->variable.decl);
        break;
    case EXPR_FUNCTION: note_function(indexer, expr->function); break;
    case EXPR_IVAR: note_ivar(indexer, expr->ivar.decl); break;
    case EXPR_CALL: note_call(indexer, expr); break;
    case EXPR_MESSAGE: note_message(indexer, expr->message.method, expr); break;
    case EXPR_BOXED:
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL: note_message(indexer, expr->literal.method, expr); break;
    case EXPR_SELECTOR: note_selector(indexer, expr->selector); break;
    case EXPR_CAST: note_cast(indexer, expr); break;
    case EXPR_BLOCK: note_block(indexer, expr->block); break;
    default: break;
    }
    return false;
}

static bool visit_stmt(const Stmt *stmt, void *context) {
    Indexer *indexer = context;
    indexer->body->is_incomplete |= stmt->kind == STMT_UNSUPPORTED;
    for (size_t i = 0; stmt->kind == STMT_DECL && i < stmt->decls.count; i++)
        if (stmt->decls.items[i].variable)
            note_variable(indexer, stmt->decls.items[i].variable);
        else
            indexer->body->has_variable_bounds = true;
    bool is_loop = stmt->kind >= STMT_WHILE && stmt->kind <= STMT_FOR_IN;
    bool branches = stmt->kind == STMT_IF || stmt->kind == STMT_SWITCH || stmt->kind == STMT_TRY;
    indexer->conditions += is_loop;
    walk_stmt_children(
        stmt, &(Walker){visit_expr, branches ? visit_conditional_stmt : visit_stmt, context});
    indexer->conditions -= is_loop;
    indexer->has_jumped |= stmt_is_jump(stmt) || stmt->kind == STMT_UNSUPPORTED;
    return false;
}

static void index_function(Indexer *indexer, const FunctionDecl *function) {
    note_function(indexer, function);
    if (!function->body || function->member.kind > MEMBER_METHOD || !type_callee(function->type))
        return;
    Body *body =
        ARENA_BOX(indexer->arena, Body, .loc = function->loc, .params = &function->params,
                  .prototype = {.type = *type_callee(function->type)},
                  .is_always_inlined = attribute_has(&function->attributes, ATTR_ALWAYS_INLINE));
    map_put(indexer->arena, &indexer->index->bodies, function_symbol(function), body);
    index_body(indexer, body, function->body);
}

static void index_method(Indexer *indexer, const MethodDecl *method, const char *category) {
    Arena *arena = indexer->arena;
    Body *body =
        ARENA_BOX(arena, Body, .loc = method->loc, .self = method->self, .params = &method->params,
                  .prototype = method_prototype(arena, method),
                  .is_always_inlined = attribute_has(&method->attributes, ATTR_ALWAYS_INLINE));
    map_put(arena, &indexer->index->bodies, key_of_method(arena, method, category), body);
    map_put_pointer(arena, &indexer->index->outlined, method, body);
    if (method_is_direct(method))
        map_put(arena, &indexer->index->bodies, key_of_method(arena, method, NULL), body);
    index_body(indexer, body, method->body);
}

static void index_implementation(Indexer *indexer, const ImplDecl *impl) {
    const ClassDecl *interface = impl->interface;
    map_put(indexer->arena, &indexer->index->classes,
            method_key(indexer->arena, true, interface->name, impl->category_name, ".cxx_destruct"),
            impl);
    for (size_t i = 0; i < interface->ivars.count; i++)
        note_ivar(indexer, interface->ivars.items[i]);
    for (size_t i = 0; i < impl->methods.count; i++)
        index_method(indexer, impl->methods.items[i], impl->category_name);
}

SourceIndex source_index(Arena *arena, const TranslationUnit *unit) {
    SourceIndex index = {0};
    Indexer indexer = {.arena = arena, .index = &index, .body = &index.file};
    for (size_t i = 0; unit && i < unit->definitions.count; i++) {
        const TopLevel *top = &unit->definitions.items[i];
        if (top->kind == TOP_FUNCTION) {
            index_function(&indexer, top->function);
        } else if (top->kind == TOP_IMPLEMENTATION) {
            index_implementation(&indexer, top->impl);
        } else if (top->kind == TOP_VARIABLE) {
            note_variable(&indexer, top->variable);
            if (top->variable->init)
                visit_expr(top->variable->init, &indexer);
        }
    }
    index.outlines = unit ? unit->outlines : NULL;
    if (index.outlines)
        source_add_outlines(arena, &index, unit->types);
    return index;
}
