#include "execute/program/declarations.h"

#include "ir/runtime_table.h"
#include "tree/expr.h"
#include "tree/stmt.h"
#include "tree/unit.h"
#include "tree/walk.h"

#include <string.h>

typedef struct {
    Declarations *declarations;
    Arena *arena;
    Body *body;
    Walker walker;
} Reader;

const char *method_key_of(Arena *arena, bool is_instance, const char *class_name,
                          const char *selector) {
    char *key = arena_printf(arena, "%c%s %s", is_instance ? '-' : '+', class_name, selector);
    for (char *colon = key; (colon = strchr(colon, ':'));)
        *colon = '_';
    return key;
}

Prototype *prototype_of_type(Arena *arena, CalleeKind kind, const FunctionType *type) {
    Prototype *prototype =
        ARENA_BOX(arena, Prototype, kind, type->result, .is_noreturn = type->is_noreturn,
                  .is_variadic = type->is_variadic || !type->has_prototype,
                  .returns_retained = type->returns_retained);
    if (kind == CALLEE_BLOCK)
        vec_push(arena, &prototype->parameters, (Parameter){0});
    for (size_t i = 0; i < type->param_count; i++)
        vec_push(arena, &prototype->parameters,
                 (Parameter){type->params[i].type, .is_consumed = type->params[i].is_consumed,
                             .is_noescape = type->params[i].is_noescape});
    return prototype;
}

static bool passes_ownership(const Parameter *parameter) {
    return parameter->is_consumed || (parameter->type && type_is_consumed_record(parameter->type));
}

static bool returns_ownership(const Prototype *prototype) {
    return prototype->returns_retained || type_is_consumed_record(prototype->result);
}

bool prototypes_agree(const Prototype *a, const Prototype *b) {
    bool agree = returns_ownership(a) == returns_ownership(b);
    for (size_t i = 0; i < a->parameters.count || i < b->parameters.count; i++)
        agree &= (i < a->parameters.count && passes_ownership(&a->parameters.items[i])) ==
                 (i < b->parameters.count && passes_ownership(&b->parameters.items[i]));
    return agree;
}

static void note_class(Reader *reader, const ClassDecl *interface) {
    Declarations *declarations = reader->declarations;
    for (; interface && !map_get(&declarations->classes, interface->runtime_name);
         interface = interface->superclass) {
        map_put(reader->arena, &declarations->classes, interface->runtime_name, interface);
        vec_push(reader->arena, &declarations->class_list, interface);
    }
}

static Parameter parameter_of(const VarDecl *variable) {
    const Attributes *attributes = &variable->attributes;
    return (Parameter){variable->type, variable->name, attribute_has(attributes, ATTR_NS_CONSUMED),
                       attribute_has(attributes, ATTR_NOESCAPE),
                       attribute_has(attributes, ATTR_NONNULL)};
}

static void add_attributes(Prototype *prototype, const Attributes *attributes) {
    prototype->returns_retained |= attribute_has(attributes, ATTR_NS_RETURNS_RETAINED) &&
                                   type_is_retainable(prototype->result);
    prototype->returns_inner_pointer |= attribute_has(attributes, ATTR_RETURNS_INNER_POINTER);
    prototype->returns_nonnull |= attribute_has(attributes, ATTR_RETURNS_NONNULL);
    prototype->returns_unaliased |= attribute_has(attributes, ATTR_MALLOC);
    prototype->is_noreturn |= attribute_has(attributes, ATTR_NORETURN);
    prototype->is_pure |=
        attribute_has(attributes, ATTR_CONST) || attribute_has(attributes, ATTR_PURE);
}

/* The parameters' own declarations have their names, and may be all that an old-style function has.
 */
void prototype_name_parameters(Arena *arena, Prototype *prototype, const VarVec *variables) {
    size_t first = prototype->kind == CALLEE_BLOCK || prototype->member;
    for (size_t i = 0; i < variables->count; i++) {
        Parameter declared = parameter_of(variables->items[i]);
        if (first + i == prototype->parameters.count)
            vec_push(arena, &prototype->parameters, declared);
        Parameter *parameter = &prototype->parameters.items[first + i];
        parameter->name = declared.name;
        parameter->is_nonnull = declared.is_nonnull;
        if (declared.type->qualifiers.is_restrict)
            parameter->type = declared.type;
    }
}

static Prototype *function_prototype(Arena *arena, const FunctionDecl *function) {
    const FunctionType *type = type_callee(function->type);
    if (!type)
        return NULL;
    Prototype *prototype = prototype_of_type(arena, CALLEE_FUNCTION, type);
    prototype_name_parameters(arena, prototype, &function->params);
    add_attributes(prototype, &function->attributes);
    prototype->is_library = function->builtin != NULL;
    prototype->loc = function->loc;
    return prototype;
}

Prototype *prototype_of_method(Declarations *declarations, const MethodDecl *method) {
    Prototype *prototype =
        ARENA_BOX(declarations->arena, Prototype, CALLEE_METHOD, method->result,
                  .family = method->family, .is_variadic = method->is_variadic, .loc = method->loc);
    vec_push(declarations->arena, &prototype->parameters,
             (Parameter){type_id(declarations->unit->types), "self",
                         .is_consumed = attribute_has(&method->attributes, ATTR_NS_CONSUMES_SELF)});
    for (size_t i = 0; i < method->params.count; i++)
        vec_push(declarations->arena, &prototype->parameters,
                 parameter_of(method->params.items[i]));
    add_attributes(prototype, &method->attributes);
    if (method->canonical && !method->body)
        add_attributes(prototype, &method->canonical->attributes);
    return prototype;
}

void declarations_add_callee(Declarations *declarations, const char *name, Prototype *prototype,
                             const Body *caller) {
    if (!prototype)
        return;
    Map *callees = &declarations->callees;
    if (!map_get(callees, name))
        map_put(declarations->arena, callees, name, ARENA_NEW(declarations->arena, PrototypeVec));
    PrototypeVec *list = map_get(callees, name);
    prototype->caller = caller;
    /* A call is played by the first that fits, which must not promise another's class. */
    Prototype *first = list->count ? (Prototype *)list->items[0] : prototype;
    if (first->result->kind == TYPE_OBJECT_POINTER && !type_is_class(first->result) &&
        !type_same(first->result, prototype->result))
        first->result = type_id(declarations->unit->types);
    vec_push(declarations->arena, list, prototype);
}

static void note_callee(Reader *reader, const char *name, Prototype *prototype) {
    declarations_add_callee(reader->declarations, name, prototype, reader->body);
}

static const char *symbol_of(const FunctionDecl *function) {
    return function->attributes.asm_label ? function->attributes.asm_label : function->symbol;
}

static void note_function(Reader *reader, const FunctionDecl *function) {
    const char *symbol = symbol_of(function);
    if (!map_get(&reader->declarations->callees, symbol))
        note_callee(reader, symbol, function_prototype(reader->arena, function));
    reader->body->is_unchecked |=
        runtime_call_find(symbol).traits & CALL_IS_RUNTIME || string_starts_with(symbol, "_Block_");
}

static void note_variable(Reader *reader, const VarDecl *variable) {
    Declarations *declarations = reader->declarations;
    const char *symbol = variable->symbol ? variable->symbol : variable->name;
    if (variable->attributes.asm_label)
        symbol = variable->attributes.asm_label;
    if (variable->storage == STORAGE_STATIC_LOCAL)
        symbol = arena_printf(reader->arena, "%s.%s", reader->body->name, variable->name);
    if (!var_has_local_storage(variable) && !map_get(&declarations->variables, symbol))
        map_put(reader->arena, &declarations->variables, symbol, variable);
    if (attribute_has(&variable->attributes, ATTR_PRECISE_LIFETIME))
        vec_push(reader->arena, &declarations->precise_variables, variable->name);
    if (variable->cleanup)
        note_function(reader, variable->cleanup);
}

static bool read_stmt(const Stmt *stmt, void *context) {
    Reader *reader = context;
    for (size_t i = 0; stmt->kind == STMT_DECL && i < stmt->decls.count; i++)
        if (stmt->decls.items[i].variable)
            note_variable(reader, stmt->decls.items[i].variable);
    reader->body->is_unchecked |= stmt->kind == STMT_UNSUPPORTED;
    return walk_stmt_children(stmt, &reader->walker);
}

static void read_block(Reader *reader, const BlockDecl *block) {
    Prototype *prototype = prototype_of_type(reader->arena, CALLEE_BLOCK, &block->type->function);
    prototype_name_parameters(reader->arena, prototype, &block->params);
    prototype->loc = block->loc;
    vec_push(reader->arena, &reader->body->blocks, prototype);
    if (block->body)
        read_stmt(block->body, reader);
}

static bool points_to_owner(const Type *type) {
    return type->kind == TYPE_POINTER && type_is_nontrivial(type->pointee);
}

static bool escapes_arc(const Expr *cast) {
    const Type *from = cast->cast.operand->type, *to = cast->type;
    CastKind kind = cast->cast.kind;
    const Expr *operand = cast->cast.operand;
    if ((cast->cast.is_bridged && expr_is_cast(operand, CAST_ARC_PRODUCE)) ||
        (kind == CAST_ARC_CONSUME && (cast->cast.is_bridged || operand->kind == EXPR_CAST)))
        return true;
    if (type_callee(from) && type_callee(to))
        return cast->cast.is_explicit && !type_same(from, to);
    return kind == CAST_BITCAST && points_to_owner(from) != points_to_owner(to) &&
           !(to->kind == TYPE_POINTER && to->pointee->qualifiers.is_const &&
             !cast->cast.is_explicit);
}

static void read_call(Reader *reader, const Expr *call) {
    const Type *callee = call->call.callee->type;
    const FunctionDecl *function = expr_direct_callee(call);
    if (!function && type_callee(callee))
        note_callee(
            reader, "",
            prototype_of_type(reader->arena,
                              callee->kind == TYPE_BLOCK_POINTER ? CALLEE_BLOCK : CALLEE_FUNCTION,
                              type_callee(callee)));
    for (size_t i = 0; function && function->builtin && i < call->call.args.count; i++)
        reader->body->is_unchecked |=
            points_to_owner(expr_skip_casts(call->call.args.items[i])->type);
}

static void read_send(Reader *reader, const MethodDecl *method, const Type *result) {
    if (!method)
        return;
    Prototype *prototype = prototype_of_method(reader->declarations, method);
    if (result->kind == TYPE_OBJECT_POINTER && method->result->kind == TYPE_OBJECT_POINTER)
        prototype->result = result;
    note_callee(reader, method->selector, prototype);
    note_class(reader, method->interface);
    reader->body->is_unchecked |= method->family == FAMILY_PERFORM_SELECTOR;
}

static bool read_expr(const Expr *expr, void *context) {
    Reader *reader = context;
    if (expr->type && expr->type->kind == TYPE_OBJECT_POINTER)
        note_class(reader, expr->type->object.interface);
    switch (expr->kind) {
    case EXPR_VARIABLE:
        if (expr->variable.decl->storage == STORAGE_GLOBAL)
            note_variable(reader, expr->variable.decl);
        break;
    case EXPR_FUNCTION: note_function(reader, expr->function); break;
    case EXPR_CALL: read_call(reader, expr); break;
    case EXPR_BLOCK: read_block(reader, expr->block); break;
    case EXPR_IVAR: note_class(reader, expr->ivar.decl->interface); break;
    case EXPR_CAST: reader->body->is_unchecked |= escapes_arc(expr); break;
    case EXPR_UNSUPPORTED: reader->body->is_unchecked = true; break;
    case EXPR_MEMBER:
        reader->body->is_unchecked |=
            expr->member.field->parent->is_union && expr->member.field->parent->is_nontrivial;
        break;
    case EXPR_MESSAGE:
        note_class(reader, expr->message.receiver_class);
        read_send(reader, expr->message.method, expr->type);
        break;
    case EXPR_BOXED:
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL: read_send(reader, expr->literal.method, expr->type); break;
    default: break;
    }
    return walk_expr_children(expr, &reader->walker);
}

static void read_body(Reader *reader, const char *key, Body body, const Stmt *code) {
    reader->body = arena_copy(reader->arena, &body, sizeof body);
    map_put(reader->arena, &reader->declarations->bodies, key, reader->body);
    if (code)
        read_stmt(code, reader);
}

static void read_implementation(Reader *reader, const ImplDecl *impl) {
    note_class(reader, impl->interface);
    for (size_t i = 0; i < impl->methods.count; i++) {
        const MethodDecl *method = impl->methods.items[i];
        read_body(reader,
                  method_key_of(reader->arena, method->is_instance, impl->interface->runtime_name,
                                method->selector),
                  (Body){method->selector,
                         .prototype = prototype_of_method(reader->declarations, method)},
                  method->body);
    }
}

Declarations *declarations_read(Arena *arena, const TranslationUnit *unit) {
    Declarations *declarations = ARENA_BOX(arena, Declarations, .arena = arena, .unit = unit);
    Reader reader = {declarations, arena, .walker = {read_expr, read_stmt, &reader}};
    for (size_t i = 0; unit && i < unit->definitions.count; i++) {
        const TopLevel *top = &unit->definitions.items[i];
        if (top->kind == TOP_FUNCTION) {
            const FunctionDecl *function = top->function;
            read_body(&reader, symbol_of(function),
                      (Body){function->name, .prototype = function_prototype(arena, function)},
                      function->body);
        } else if (top->kind == TOP_IMPLEMENTATION) {
            read_implementation(&reader, top->impl);
        } else if (top->kind == TOP_VARIABLE) {
            reader.body = map_get(&declarations->bodies, "");
            if (!reader.body)
                read_body(&reader, "", (Body){.name = ""}, NULL);
            note_variable(&reader, top->variable);
            if (top->variable->init)
                read_expr(top->variable->init, &reader);
        }
    }
    if (unit && unit->outlines)
        declarations_add_outlines(declarations);
    return declarations;
}
