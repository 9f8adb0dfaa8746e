/* Writes a stub for each function and method that the source only declares, a caller for each that
 * it defines, and weak definitions of its classes and globals. None of it uses the source's own
 * types. A value travels in a *carrier*, a plain C type that x86_64 passes in the same way, and its
 * Shape says where in those bytes the objects are, and who owns them. */
#include "report/declarations.h"

#include "tree/tree.h"
#include "tree/walk.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { WORD = 8, MOST_BYTES = 1024, MOST_NESTING = 4 };

typedef struct {
    Arena *arena;
    Text *out;
    Text entries, method_stubs, globals;
    VEC(const ClassDecl *) classes;
    Map seen;   /* declarations */
    Map shapes; /* by their text, their names */
    Map selectors;
    unsigned name_count, nesting;
    const char *obstacle;
} Writer;

typedef enum { CALLEE_FUNCTION, CALLEE_BLOCK, CALLEE_METHOD } CalleeKind;

typedef struct {
    CalleeKind kind;
    const char *name;
    FunctionType type; /* without the block, or the receiver and the selector */
    bool consumes_self;
} Callee;

/* An argument or a result. */
typedef struct {
    const char *carrier, *shape;
    bool is_indirect; /* a struct with a weak field, which stays where it is */
} Operand;

static const char *write_stub(Writer *writer, const Callee *callee, const char *symbol);
static const char *write_caller(Writer *writer, const Callee *callee, const char *code);

static const char *fresh_name(Writer *writer, const char *stem) {
    return arena_printf(writer->arena, "%s%u", stem, writer->name_count++);
}

static bool is_first_sight(Writer *writer, const void *declaration) {
    bool is_first = !map_get_pointer(&writer->seen, declaration);
    map_put_pointer(writer->arena, &writer->seen, declaration, declaration);
    return is_first;
}

static const char *quoted(const Writer *writer, const char *string) {
    Text text = text_new(writer->arena);
    for (const unsigned char *at = (const unsigned char *)string; *at; at++)
        text_printf(&text, isalnum(*at) || strchr("_$.:+-[]() ", *at) ? "%c" : "\\%03o", *at);
    return arena_printf(writer->arena, "\"%s\"", text.data);
}

static const char *label(const Writer *writer, const char *symbol) {
    return arena_printf(writer->arena, "__asm__(%s)",
                        quoted(writer, string_equal(symbol, "main") ? TESTED_MAIN : symbol));
}

static void note_class(Writer *writer, const ClassDecl *class) {
    for (; class && is_first_sight(writer, class); class = class->superclass)
        vec_push(writer->arena, &writer->classes, class);
}

/* --- Shapes --- */

static const char *role_in_memory(const Type *type) {
    Ownership ownership = type->qualifiers.ownership;
    return ownership == OWNERSHIP_STRONG ? "ROLE_OWNED"
           : ownership == OWNERSHIP_WEAK ? "ROLE_WEAK"
                                         : "ROLE_BORROWED";
}

static const char *shape_named(Writer *writer, const Text *parts) {
    const char *name = map_get(&writer->shapes, parts->data);
    if (name)
        return name;
    name = fresh_name(writer, "shape");
    map_put(writer->arena, &writer->shapes, parts->data, name);
    text_printf(writer->out, "SHAPE(%s, %s)\n", name, parts->data);
    return name;
}

static const char *shape_of(Writer *writer, const Type *type, const char *role);

static void append_object(Writer *writer, const Type *type, const char *role, uint64_t offset,
                          Text *parts) {
    const char *rest = "";
    if (type->kind == TYPE_BLOCK_POINTER) {
        Callee block = {CALLEE_BLOCK, "a block", .type = *type_callee(type)};
        const char *stub = write_stub(writer, &block, NULL);
        rest = arena_printf(writer->arena, ", .stub = (Code)%s, .call = %s", stub,
                            write_caller(writer, &block, "block_code(self)"));
    } else if (type->kind == TYPE_OBJECT_POINTER && type->object.interface) {
        note_class(writer, type->object.interface);
        rest = arena_printf(writer->arena, ", %s", quoted(writer, type->object.interface->name));
    }
    text_printf(parts, "{%" PRIu64 ", %s%s}, ", offset, role, rest);
}

/* What gets no part stays zero. A NULL role is the one that the type's qualifier gives. */
static void append_parts(Writer *writer, const Type *type, const char *role, uint64_t offset,
                         Text *parts) {
    if (type_is_retainable(type) && !type_is_class(type)) {
        append_object(writer, type, role ? role : role_in_memory(type), offset, parts);
    } else if (type_is_integer(type)) {
        text_printf(parts, "{%" PRIu64 ", ROLE_NUMBER}, ", offset);
    } else if (type->kind == TYPE_POINTER && type->pointee->size <= MOST_BYTES) {
        const Type *pointee = type->pointee->qualifiers.is_const ? NULL : type->pointee;
        text_printf(parts, "{%" PRIu64 ", ROLE_POINTER, .parts = &%s}, ", offset,
                    shape_of(writer, pointee, NULL));
    } else if (type->kind == TYPE_ARRAY && type_is_nontrivial(type) && type->size <= MOST_BYTES) {
        for (uint64_t i = 0; i < type->count; i++)
            append_parts(writer, type->element, NULL, offset + (i * type->element->size), parts);
    } else if (type->kind == TYPE_RECORD && !type->record->is_union) {
        for (size_t i = 0; i < type->record->fields.count; i++) {
            const FieldDecl *field = type->record->fields.items[i];
            if (!field->is_bit_field)
                append_parts(writer, field->type, NULL, offset + (field->offset / 8), parts);
        }
    }
}

static const char *shape_of(Writer *writer, const Type *type, const char *role) {
    Text parts = text_new(writer->arena);
    if (++writer->nesting <= MOST_NESTING && type)
        append_parts(writer, type, role, 0, &parts);
    writer->nesting--;
    return shape_named(writer, &parts);
}

/* --- Carriers --- */

/* Sets a bit for each word in which the value has something that is not floating. */
static void classify(Writer *writer, const Type *type, uint64_t offset, unsigned *integer_words) {
    if (type->kind == TYPE_RECORD) {
        for (size_t i = 0; i < type->record->fields.count; i++) {
            const FieldDecl *field = type->record->fields.items[i];
            classify(writer, field->type, offset + (field->offset / 8), integer_words);
        }
    } else if (type->kind == TYPE_ARRAY) {
        for (uint64_t i = 0; i < type->count && type->size; i++)
            classify(writer, type->element, offset + (i * type->element->size), integer_words);
    } else if (!type_is_scalar(type) || type->size > WORD) {
        writer->obstacle = "an argument or a result has a type that the harness cannot pass";
    } else if (!type_is_floating(type)) {
        *integer_words |= 1U << offset / WORD;
    }
}

static Operand operand_of(Writer *writer, const Type *type, const char *role) {
    Operand operand = {"long", .shape = shape_of(writer, type, role)};
    if (type_is_void(type))
        return operand;
    operand.is_indirect = type->kind == TYPE_RECORD && type->record->has_weak_member;
    if (!type->size || type->align > WORD)
        writer->obstacle = "an argument or a result is empty or over-aligned";
    const char *members;
    if (type->size > 2 * WORD || operand.is_indirect) {
        members =
            arena_printf(writer->arena, "long words[%" PRIu64 "];", (type->size + WORD - 1) / WORD);
    } else {
        unsigned integer_words = 0;
        classify(writer, type, 0, &integer_words);
        operand.carrier = integer_words & 1 ? "long" : "double";
        if (type->size <= WORD)
            return operand;
        members = arena_printf(writer->arena, "%s first; %s second;", operand.carrier,
                               integer_words & 2 ? "long" : "double");
    }
    operand.carrier = fresh_name(writer, "Carrier");
    text_printf(writer->out, "typedef struct { %s } %s;\n", members, operand.carrier);
    return operand;
}

static Operand result_of(Writer *writer, const Callee *callee) {
    return operand_of(writer, callee->type.result,
                      callee->type.returns_retained ? "ROLE_OWNED" : "ROLE_BORROWED");
}

static Operand parameter_of(Writer *writer, const ParamType *parameter) {
    bool is_noescape = parameter->is_noescape && parameter->type->kind == TYPE_BLOCK_POINTER;
    return operand_of(writer, parameter->type,
                      parameter->is_consumed ? "ROLE_OWNED"
                      : is_noescape          ? "ROLE_NOESCAPE"
                                             : "ROLE_BORROWED");
}

/* --- Stubs and callers --- */

/* A callee as C declares it. Its parameters are `r`, `self`, `selector`, and `a0` onwards. */
typedef struct {
    Operand result, *parameters;
    const char *result_type, *parameter_list;
} Prototype;

static Prototype prototype_of(Writer *writer, const Callee *callee) {
    Arena *arena = writer->arena;
    Prototype prototype = {result_of(writer, callee),
                           .parameters = ARENA_ARRAY(arena, Operand, callee->type.param_count)};
    StringVec list = {0};
    if (prototype.result.is_indirect)
        vec_push(arena, &list, "void *r");
    if (callee->kind != CALLEE_FUNCTION)
        vec_push(arena, &list, "void *self");
    if (callee->kind == CALLEE_METHOD)
        vec_push(arena, &list, "const char *selector");
    for (size_t i = 0; i < callee->type.param_count; i++) {
        Operand operand = prototype.parameters[i] = parameter_of(writer, &callee->type.params[i]);
        vec_push(
            arena, &list,
            arena_printf(arena, "%s a%zu", operand.is_indirect ? "void *" : operand.carrier, i));
    }
    prototype.result_type = prototype.result.is_indirect ? "void *" : prototype.result.carrier;
    prototype.parameter_list = list.count ? strings_join(arena, &list, ", ") : "void";
    return prototype;
}

static const char *write_stub(Writer *writer, const Callee *callee, const char *symbol) {
    Prototype prototype = prototype_of(writer, callee);
    Text own_self = text_new(writer->arena), *out = writer->out;
    text_append(&own_self, "{0, ROLE_OWNED}, ");
    const char *self_shape = callee->consumes_self ? shape_named(writer, &own_self) : NULL;
    const char *name = fresh_name(writer, "stub");
    const char *head = arena_printf(writer->arena, "%s %s(%s)", prototype.result_type, name,
                                    prototype.parameter_list);
    if (symbol)
        text_printf(out, "%s %s;\n", head, label(writer, symbol));
    text_printf(out, "%s%s {\n  Value arguments[] = {", symbol ? "" : "static ", head);
    for (size_t i = 0; i < callee->type.param_count; i++)
        text_printf(out, "{%sa%zu, &%s}, ", prototype.parameters[i].is_indirect ? "" : "&", i,
                    prototype.parameters[i].shape);
    if (self_shape)
        text_printf(out, "{&self, &%s}, ", self_shape);
    text_append(out, "{0}};\n");
    if (!prototype.result.is_indirect)
        text_printf(out, "  %s r = {0};\n", prototype.result_type);
    text_printf(out, "  play_callee(%s, arguments, %zu, (Value){%sr, &%s});\n  %s;\n}\n",
                quoted(writer, callee->name), callee->type.param_count + callee->consumes_self,
                prototype.result.is_indirect ? "" : "&", prototype.result.shape,
                callee->type.is_noreturn ? "end_undecided(\"a callee does not return\")"
                                         : "return r");
    return name;
}

/* The caller takes the block or the receiver as `self`, which `code` may use. */
static const char *write_caller(Writer *writer, const Callee *callee, const char *code) {
    Arena *arena = writer->arena;
    Prototype prototype = prototype_of(writer, callee);
    Text *out = writer->out;
    const char *name = fresh_name(writer, "caller");
    StringVec arguments = {0};
    if (prototype.result.is_indirect)
        vec_push(arena, &arguments, "&r");
    if (callee->kind != CALLEE_FUNCTION)
        vec_push(arena, &arguments, "self");
    if (callee->kind == CALLEE_METHOD)
        vec_push(arena, &arguments, quoted(writer, callee->name));
    text_printf(out, "static void %s(void *self) {\n", name);
    for (size_t i = 0; i < callee->type.param_count; i++) {
        const Operand *operand = &prototype.parameters[i];
        text_printf(out, "  %s a%zu = {0};\n  value_give((Value){&a%zu, &%s}, \"argument %zu\");\n",
                    operand->carrier, i, i, operand->shape, i + 1);
        vec_push(arena, &arguments,
                 arena_printf(arena, "%sa%zu", operand->is_indirect ? "&" : "", i));
    }
    text_printf(out, "  %s r;\n  %s (*code)(%s) = (void *)%s;\n  poison_stack();\n",
                prototype.result.carrier, prototype.result_type, prototype.parameter_list, code);
    text_printf(out, "  %scode(%s);\n  value_take((Value){&r, &%s});\n}\n",
                prototype.result.is_indirect ? "" : "r = ", strings_join(arena, &arguments, ", "),
                prototype.result.shape);
    return name;
}

static Callee callee_of_method(Arena *arena, const MethodDecl *method) {
    ParamType *parameters = ARENA_ARRAY(arena, ParamType, method->params.count);
    for (size_t i = 0; i < method->params.count; i++) {
        const VarDecl *parameter = method->params.items[i];
        parameters[i] =
            (ParamType){parameter->type, attribute_has(&parameter->attributes, ATTR_NS_CONSUMED),
                        attribute_has(&parameter->attributes, ATTR_NOESCAPE)};
    }
    return (Callee){
        CALLEE_METHOD,
        method->selector,
        {method->result, parameters, method->params.count,
         .returns_retained = attribute_has(&method->attributes, ATTR_NS_RETURNS_RETAINED)},
        attribute_has(&method->attributes, ATTR_NS_CONSUMES_SELF)};
}

static void add_entry(Writer *writer, const char *title, const char *caller, const char *self) {
    const char *name = fresh_name(writer, "entry");
    text_printf(writer->out, "static void %s(void) { %s(%s); }\n", name, caller, self);
    text_printf(&writer->entries, "{%s, %s}, ", quoted(writer, title), name);
}

/* --- What the source uses --- */

static void note_function_as(Writer *writer, const FunctionDecl *function, FunctionType type) {
    bool is_of_runtime = string_starts_with(function->symbol, "objc_") ||
                         string_starts_with(function->symbol, "_Block_");
    if (function->body || is_of_runtime || !is_first_sight(writer, function))
        return;
    if (!function->builtin)
        write_stub(writer, &(Callee){CALLEE_FUNCTION, function->name, .type = type},
                   function->symbol);
    else if (!string_starts_with(function->builtin, "__builtin_") &&
             !string_starts_with(function->builtin, "mem"))
        writer->obstacle =
            arena_printf(writer->arena, "the program calls the C library's %s", function->builtin);
}

static void note_function(Writer *writer, const FunctionDecl *function) {
    note_function_as(writer, function, function->type->function);
}

/* A function without a prototype takes what its first call passes. */
static void note_call(Writer *writer, const Expr *call) {
    const Expr *callee = call->call.callee;
    while (callee->kind == EXPR_CAST)
        callee = callee->cast.operand;
    if (callee->kind != EXPR_FUNCTION || callee->function->type->function.has_prototype)
        return;
    FunctionType type = callee->function->type->function;
    ParamType *parameters = ARENA_ARRAY(writer->arena, ParamType, call->call.args.count);
    for (size_t i = 0; i < call->call.args.count; i++)
        parameters[i].type = call->call.args.items[i]->type;
    type.params = parameters;
    type.param_count = call->call.args.count;
    note_function_as(writer, callee->function, type);
}

static void note_message(Writer *writer, const Message *message) {
    note_class(writer, message->receiver_class);
    if (!message->method || map_get(&writer->selectors, message->selector))
        return;
    map_put(writer->arena, &writer->selectors, message->selector, message);
    Callee callee = callee_of_method(writer->arena, message->method);
    const char *stub = write_stub(writer, &callee, NULL);
    text_printf(&writer->method_stubs, "{%s, (Code)%s}, ", quoted(writer, message->selector), stub);
}

/* A weak definition gives way to the source's own. */
static void note_global(Writer *writer, const VarDecl *variable) {
    if (variable->storage != STORAGE_GLOBAL || variable->linkage != LINKAGE_EXTERNAL ||
        variable->is_thread_local || !is_first_sight(writer, variable))
        return;
    const char *name = fresh_name(writer, "global");
    const char *shape =
        shape_of(writer, variable->type->qualifiers.is_const ? NULL : variable->type, NULL);
    text_printf(writer->out, "WEAK long %s[%" PRIu64 "] %s = {0};\n", name,
                (variable->type->size / WORD) + 1,
                label(writer, variable->symbol ? variable->symbol : variable->name));
    text_printf(&writer->globals, "{%s, %s, &%s}, ", quoted(writer, variable->name), name, shape);
}

static bool visit_stmt(const Stmt *stmt, void *context);

static bool visit_expr(const Expr *expr, void *context) {
    Writer *writer = context;
    switch (expr->kind) {
    case EXPR_CALL: note_call(writer, expr); break;
    case EXPR_FUNCTION: note_function(writer, expr->function); break;
    case EXPR_VARIABLE: note_global(writer, expr->variable.decl); break;
    case EXPR_MESSAGE: note_message(writer, &expr->message); break;
    case EXPR_IVAR: note_class(writer, expr->ivar.decl->interface); break;
    case EXPR_BLOCK: visit_stmt(expr->block->body, writer); break;
    default: break;
    }
    return walk_expr_children(expr, &(Walker){visit_expr, visit_stmt, writer});
}

static bool visit_stmt(const Stmt *stmt, void *context) {
    for (size_t i = 0; stmt->kind == STMT_DECL && i < stmt->decls.count; i++) {
        const VarDecl *variable = stmt->decls.items[i].variable;
        if (variable && variable->cleanup)
            note_function(context, variable->cleanup);
    }
    return walk_stmt_children(stmt, &(Walker){visit_expr, visit_stmt, context});
}

/* --- What it defines --- */

static void define_function(Writer *writer, const FunctionDecl *function) {
    visit_stmt(function->body, writer);
    if (function->linkage != LINKAGE_EXTERNAL || function->inline_kind == INLINE_DEFINITION_ONLY)
        return;
    const char *name = fresh_name(writer, "function");
    text_printf(writer->out, "extern char %s[] %s;\n", name, label(writer, function->symbol));
    Callee callee = {CALLEE_FUNCTION, function->name, .type = function->type->function};
    add_entry(writer, function->name, write_caller(writer, &callee, name), "0");
}

static void define_class(Writer *writer, const ImplDecl *impl) {
    Arena *arena = writer->arena;
    note_class(writer, impl->interface);
    for (size_t i = 0; i < impl->methods.count; i++) {
        const MethodDecl *method = impl->methods.items[i];
        if (method->body)
            visit_stmt(method->body, writer);
        if (impl->category_name || method_is_direct(method) || method->family == FAMILY_DEALLOC)
            continue;
        Callee callee = callee_of_method(arena, method);
        const char *code = arena_printf(arena, "method_of(self, %s)", quoted(writer, callee.name));
        const char *caller = write_caller(writer, &callee, code);
        add_entry(writer, method_full_name(arena, method), caller,
                  arena_printf(arena, "receiver_of(%s, %d, %d)",
                               quoted(writer, impl->interface->name), method->is_instance,
                               callee.consumes_self));
    }
}

/* Returns the class's row. Describing its ivars may note further classes. */
static const char *write_class(Writer *writer, const ClassDecl *class) {
    Arena *arena = writer->arena;
    if (class->size > MOST_BYTES)
        writer->obstacle = "a class is too large for the harness";
    Text parts = text_new(arena);
    for (const ClassDecl *owner = class; owner; owner = owner->superclass)
        for (size_t i = 0; i < owner->ivars.count; i++) {
            const IvarDecl *ivar = owner->ivars.items[i];
            if (!ivar->is_bit_field)
                append_parts(writer, ivar->type, NULL, ivar->offset / 8, &parts);
            if (owner == class && *ivar->name)
                text_printf(writer->out, "WEAK long %s %s = %" PRIu64 ";\n",
                            fresh_name(writer, "offset"),
                            label(writer, arena_printf(arena, "OBJC_IVAR_$_%s.%s",
                                                       class->runtime_name, ivar->name)),
                            ivar->offset / 8);
        }
    const char *name = NULL;
    static const char *const kinds[] = {"METACLASS", "CLASS"};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        name = fresh_name(writer, "class");
        text_printf(
            writer->out, "WEAK void *%s[5] %s = {0};\n", name,
            label(writer, arena_printf(arena, "OBJC_%s_$_%s", kinds[i], class->runtime_name)));
    }
    return arena_printf(arena, "{%s, %s, &%s}, ", quoted(writer, class->name), name,
                        shape_named(writer, &parts));
}

static const char preamble[] = "#include \"harness.h\"\n"
                               "#define WEAK __attribute__((weak))\n"
                               "#define SHAPE(name, ...) \\\n"
                               "  static const Part name##_parts[] = {__VA_ARGS__ {0}}; \\\n"
                               "  static const Shape name = {name##_parts, sizeof name##_parts / "
                               "sizeof(Part) - 1};\n";

const char *declarations_write(ParsedSource source, Text *out) {
    Arena *arena = out->arena;
    Writer writer = {arena, out, text_new(arena), text_new(arena), .globals = text_new(arena)};
    text_append(out, preamble);
    for (size_t i = 0; i < source.unit->definitions.count; i++) {
        const TopLevel *definition = &source.unit->definitions.items[i];
        if (definition->kind == TOP_FUNCTION)
            define_function(&writer, definition->function);
        else if (definition->kind == TOP_IMPLEMENTATION)
            define_class(&writer, definition->impl);
        if (definition->kind != TOP_VARIABLE)
            continue;
        note_global(&writer, definition->variable);
        if (definition->variable->init)
            visit_expr(definition->variable->init, &writer);
    }
    Text classes = text_new(arena);
    for (size_t i = 0; i < writer.classes.count; i++)
        text_append(&classes, write_class(&writer, writer.classes.items[i]));
    text_printf(out,
                "const Routine tested_entries[] = {%s{0}};\n"
                "const Routine method_stubs[] = {%s{0}};\n"
                "const Symbol tested_classes[] = {%s{0}};\n"
                "const Symbol tested_globals[] = {%s{0}};\n"
                "const bool callees_may_throw = %d, unwinding_may_leak = %d;\n",
                writer.entries.data, writer.method_stubs.data, classes.data, writer.globals.data,
                source.options->objc_exceptions, !source.options->arc_exceptions);
    return writer.entries.length
               ? writer.obstacle
               : "the program has no function or method that the harness can call";
}
