#include "tree/dump.h"

#include "tree/tree.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct {
    Text *out;
    int depth;
} Dumper;

static void begin_line(Dumper *dumper, const char *kind, const char *name) {
    Text *out = dumper->out;
    if (out->length && out->data[out->length - 1] != '\n')
        text_append_char(out, '\n');
    text_printf(out, "%*s%s", 2 * dumper->depth, "", kind);
    if (name && *name)
        text_printf(out, " %s", name);
}

static void add_flag(Dumper *dumper, bool is_set, const char *name) {
    if (is_set)
        text_printf(dumper->out, " %s", name);
}

static void add_type(Dumper *dumper, const Type *type) {
    text_append(dumper->out, " '");
    type_print(type, dumper->out);
    text_append_char(dumper->out, '\'');
}

static void add_string(Dumper *dumper, const StringValue *string) {
    text_append(dumper->out, " \"");
    for (size_t i = 0; i < string->length * string->unit_size; i++) {
        unsigned char byte = string->bytes[i];
        if (isprint(byte) && byte != '"' && byte != '\\' && byte != '\'')
            text_append_char(dumper->out, (char)byte);
        else
            text_printf(dumper->out, "\\%03o", byte);
    }
    text_append_char(dumper->out, '"');
}

static bool dump_expr(const Expr *expr, void *context);
static bool dump_stmt(const Stmt *stmt, void *context);

static void dump_variable(Dumper *dumper, const VarDecl *variable) {
    begin_line(dumper, variable->storage == STORAGE_PARAMETER ? "parameter" : "var",
               variable->name);
    add_type(dumper, variable->type);
    add_flag(dumper,
             variable->storage == STORAGE_STATIC_LOCAL || variable->linkage == LINKAGE_INTERNAL,
             "static");
    add_flag(dumper, variable->is_byref, "byref");
    add_flag(dumper, variable->is_escaping_byref, "escaping");
    add_flag(dumper, variable->is_pseudo_strong, "pseudo-strong");
    add_flag(dumper, attribute_has(&variable->attributes, ATTR_NS_CONSUMED), "consumed");
    add_flag(dumper, attribute_has(&variable->attributes, ATTR_PRECISE_LIFETIME), "precise");
    add_flag(dumper, variable->is_nrvo, "nrvo");
    add_flag(dumper, variable->is_captured_by_own_init, "captured-by-init");
    if (variable->align != variable->type->align)
        text_printf(dumper->out, " align=%u", variable->align);
    if (variable->cleanup)
        text_printf(dumper->out, " cleanup=%s", variable->cleanup->name);
    dumper->depth++;
    if (variable->init)
        dump_expr(variable->init, dumper);
    dumper->depth--;
}

static void dump_code(Dumper *dumper, const VarVec *params, const Stmt *body) {
    for (size_t i = 0; i < params->count; i++)
        dump_variable(dumper, params->items[i]);
    if (body)
        dump_stmt(body, dumper);
}

static void dump_block(Dumper *dumper, const BlockDecl *block) {
    for (size_t i = 0; i < block->captures.count; i++) {
        const Capture *capture = &block->captures.items[i];
        begin_line(dumper, "capture", capture->variable->name);
        add_flag(dumper, capture->is_byref, "byref");
        add_flag(dumper, capture->is_nested, "nested");
    }
    dump_code(dumper, &block->params, block->body);
}

static const char *operator_name(const Expr *expr) {
    static const char *const unary[] = {"+",  "-",  "~",      "!",      "&",      "*",
                                        "++", "--", "post++", "post--", "__real", "__imag"};
    static const char *const binary[] = {"*",  "/",  "%",  "+", "-", "<<", ">>", "<",  ">", "<=",
                                         ">=", "==", "!=", "&", "^", "|",  "&&", "||", ",", "="};
    return expr->kind == EXPR_UNARY ? unary[expr->unary.op] : binary[expr->binary.op];
}

static const char *expr_name(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_VARIABLE: return expr->variable.decl->name;
    case EXPR_FUNCTION: return expr->function->name;
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_COMPOUND_ASSIGN: return operator_name(expr);
    case EXPR_CAST: return cast_kind_name(expr->cast.kind);
    case EXPR_MEMBER: return expr->member.field->name;
    case EXPR_CONSTRUCT:
        return expr->construct.constructor ? expr->construct.constructor->symbol : NULL;
    case EXPR_IVAR: return expr->ivar.decl->name;
    case EXPR_INIT_LIST:
        return expr->init_list.union_field ? expr->init_list.union_field->name : NULL;
    case EXPR_ATOMIC:
    case EXPR_VECTOR_BUILTIN: return expr->builtin.name;
    case EXPR_LABEL_ADDRESS: return expr->label->name;
    case EXPR_MESSAGE: return expr->message.selector;
    case EXPR_BOXED:
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL:
        return expr->literal.method ? expr->literal.method->selector : NULL;
    case EXPR_SELECTOR: return expr->selector;
    case EXPR_PROTOCOL: return expr->protocol->name;
    case EXPR_UNSUPPORTED: return expr->unsupported;
    default: return NULL;
    }
}

static void add_message_details(Dumper *dumper, const Message *message) {
    if (message->receiver_kind == RECEIVER_CLASS)
        text_printf(dumper->out, " class=%s", message->receiver_class->name);
    add_flag(dumper, message->receiver_kind == RECEIVER_SUPER_INSTANCE, "super");
    add_flag(dumper, message->receiver_kind == RECEIVER_SUPER_CLASS, "super-class");
    add_flag(dumper, message->is_delegate_init, "delegate-init");
}

static void add_expr_details(Dumper *dumper, const Expr *expr) {
    Text *out = dumper->out;
    switch (expr->kind) {
    case EXPR_INTEGER:
        text_printf(out, expr->type->is_signed ? " %" PRId64 : " %" PRIu64, expr->integer);
        break;
    case EXPR_FLOAT: text_printf(out, " %.17g", expr->floating.value); break;
    case EXPR_STRING:
    case EXPR_PREDEFINED:
    case EXPR_OBJC_STRING: add_string(dumper, &expr->string); break;
    case EXPR_VARIABLE: add_flag(dumper, expr->variable.is_captured, "captured"); break;
    case EXPR_COMPOUND_ASSIGN:
        text_append(out, " in");
        add_type(dumper, expr->binary.computation_result);
        break;
    case EXPR_CAST: add_flag(dumper, expr->cast.is_explicit, "explicit"); break;
    case EXPR_SWIZZLE:
        for (size_t i = 0; i < expr->swizzle.count; i++)
            text_printf(out, " %u", expr->swizzle.indices[i]);
        break;
    case EXPR_BLOCK:
        add_flag(dumper, expr->block->is_noescape, "noescape");
        add_flag(dumper, expr->block->can_avoid_heap_copy, "local");
        break;
    case EXPR_PSEUDO_OBJECT: text_printf(out, " result=%d", expr->pseudo.result_index); break;
    case EXPR_MESSAGE: add_message_details(dumper, &expr->message); break;
    case EXPR_WRITEBACK: add_flag(dumper, !expr->writeback.should_copy, "out"); break;
    case EXPR_SIZEOF_VLA: add_type(dumper, expr->size_of.type); break;
    case EXPR_ENCODE: add_type(dumper, expr->encoded); break;
    case EXPR_AVAILABLE:
        text_printf(out, " %u.%u.%u", expr->available.major, expr->available.minor,
                    expr->available.patch);
        break;
    default: break;
    }
}

static bool dump_expr(const Expr *expr, void *context) {
    Dumper *dumper = context;
    begin_line(dumper, expr_kind_name(expr->kind), expr_name(expr));
    add_type(dumper, expr->type);
    add_flag(dumper, expr->is_lvalue, expr->is_xvalue ? "xvalue" : "lvalue");
    add_expr_details(dumper, expr);
    dumper->depth++;
    if (expr->kind == EXPR_BLOCK)
        dump_block(dumper, expr->block);
    walk_expr_children(expr, &(Walker){dump_expr, dump_stmt, dumper});
    dumper->depth--;
    return false;
}

static void dump_try(Dumper *dumper, const Stmt *stmt) {
    dump_stmt(stmt->try_catch.body, dumper);
    for (size_t i = 0; i < stmt->try_catch.catches.count; i++) {
        const CatchClause *clause = &stmt->try_catch.catches.items[i];
        begin_line(dumper, "catch", NULL);
        dumper->depth++;
        if (clause->parameter)
            dump_variable(dumper, clause->parameter);
        dump_stmt(clause->body, dumper);
        dumper->depth--;
    }
    if (stmt->try_catch.finally) {
        begin_line(dumper, "finally", NULL);
        dumper->depth++;
        dump_stmt(stmt->try_catch.finally, dumper);
        dumper->depth--;
    }
}

static void add_stmt_details(Dumper *dumper, const Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_FOR:
        add_flag(dumper, stmt->loop.init, "init");
        add_flag(dumper, stmt->loop.condition, "condition");
        add_flag(dumper, stmt->loop.step, "step");
        break;
    case STMT_CASE:
        text_printf(dumper->out, " %" PRId64, (int64_t)stmt->switch_case.low);
        if (stmt->switch_case.is_range)
            text_printf(dumper->out, " ... %" PRId64, (int64_t)stmt->switch_case.high);
        break;
    case STMT_LABEL: add_flag(dumper, true, stmt->labeled.label->name); break;
    case STMT_GOTO: add_flag(dumper, true, stmt->target->name); break;
    case STMT_UNSUPPORTED: add_flag(dumper, true, stmt->unsupported); break;
    default: break;
    }
}

static bool dump_stmt(const Stmt *stmt, void *context) {
    Dumper *dumper = context;
    if (stmt->kind == STMT_EXPR)
        return dump_expr(stmt->expr, dumper);
    begin_line(dumper, stmt_kind_name(stmt->kind), NULL);
    add_stmt_details(dumper, stmt);
    dumper->depth++;
    if (stmt->kind == STMT_FOR_IN && stmt->for_in.variable)
        dump_variable(dumper, stmt->for_in.variable);
    if (stmt->kind == STMT_TRY) {
        dump_try(dumper, stmt);
    } else if (stmt->kind == STMT_DECL) {
        for (size_t i = 0; i < stmt->decls.count; i++)
            if (stmt->decls.items[i].variable)
                dump_variable(dumper, stmt->decls.items[i].variable);
    } else {
        walk_stmt_children(stmt, &(Walker){dump_expr, dump_stmt, dumper});
    }
    dumper->depth--;
    return false;
}

static void dump_function(Dumper *dumper, const FunctionDecl *function) {
    begin_line(dumper, "func", function->name);
    add_type(dumper, function->type);
    add_flag(dumper, function->linkage == LINKAGE_INTERNAL, "static");
    add_flag(dumper, function->inline_kind == INLINE_EMITTED, "inline");
    add_flag(dumper, function->inline_kind == INLINE_DEFINITION_ONLY, "inline-only");
    dumper->depth++;
    for (size_t i = 0; i < function->member.initializers.count; i++) {
        MemberInit init = function->member.initializers.items[i];
        begin_line(dumper, "initializer", init.field ? init.field->name : NULL);
        dumper->depth++;
        dump_expr(init.value, dumper);
        dumper->depth--;
    }
    dump_code(dumper, &function->params, function->body);
    dumper->depth--;
}

static void dump_method(Dumper *dumper, const MethodDecl *method) {
    begin_line(dumper, "method", method_full_name(dumper->out->arena, method));
    add_type(dumper, method->result);
    add_flag(dumper, attribute_has(&method->attributes, ATTR_NS_RETURNS_RETAINED),
             "returns-retained");
    add_flag(dumper, method_is_direct(method), "direct");
    dumper->depth++;
    dump_variable(dumper, method->self);
    dump_code(dumper, &method->params, method->body);
    dumper->depth--;
}

static void dump_ivar(Dumper *dumper, const IvarDecl *ivar) {
    static const char *const accesses[] = {"protected", "private", "public", "package"};
    begin_line(dumper, "field", ivar->name);
    add_type(dumper, ivar->type);
    text_printf(dumper->out, " %s offset=%" PRIu64, accesses[ivar->access], ivar->offset / 8);
    if (ivar->is_bit_field)
        text_printf(dumper->out, " bit=%u width=%u", (unsigned)(ivar->offset % 8), ivar->bit_width);
}

static void dump_implementation(Dumper *dumper, const ImplDecl *impl) {
    begin_line(dumper, "implementation", impl->interface->name);
    if (impl->category_name)
        text_printf(dumper->out, " (%s)", impl->category_name);
    dumper->depth++;
    for (size_t i = 0; !impl->category_name && i < impl->interface->ivars.count; i++)
        dump_ivar(dumper, impl->interface->ivars.items[i]);
    for (size_t i = 0; i < impl->properties.count; i++) {
        const PropertyImpl *property = impl->properties.items[i];
        begin_line(dumper, property->is_dynamic ? "dynamic" : "synthesize",
                   property->property->name);
        if (property->ivar)
            text_printf(dumper->out, " = %s", property->ivar->name);
        add_flag(dumper, property->getter, "getter");
        add_flag(dumper, property->setter, "setter");
    }
    dumper->depth--;
}

void tree_dump(const TranslationUnit *unit, Text *out) {
    Dumper dumper = {.out = out};
    for (size_t i = 0; i < unit->definitions.count; i++) {
        const TopLevel *top = &unit->definitions.items[i];
        switch (top->kind) {
        case TOP_FUNCTION: dump_function(&dumper, top->function); break;
        case TOP_VARIABLE: dump_variable(&dumper, top->variable); break;
        case TOP_METHOD: dump_method(&dumper, top->method); break;
        case TOP_IMPLEMENTATION: dump_implementation(&dumper, top->impl); break;
        case TOP_PROTOCOL: begin_line(&dumper, "protocol-definition", top->protocol->name); break;
        case TOP_CLASS_ALIAS: begin_line(&dumper, "class-alias", top->alias.name); break;
        case TOP_VTABLE: begin_line(&dumper, "vtable", top->record->cxx->full_name); break;
        case TOP_UNSUPPORTED: begin_line(&dumper, "unsupported", top->unsupported); break;
        }
    }
    if (unit->definitions.count)
        text_append_char(out, '\n');
}
