/* Lambdas. A closure is a class with a nameless field for each capture, and a lambda expression is
 * the list that initialises them. libclang does not say which variable a field stands for, but the
 * fields are in a known order: the written captures, and then the others by first use. So the body
 * is imported on the spot, as a block's is, and each outer variable that it names takes the next
 * field. If the types or the count then disagree with the class, the lambda is unsupported. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"
#include "tree/evaluate.h"

#include <string.h>

struct Closure {
    FunctionDecl *call;
    VarVec captured; /* for each field so far; NULL stands for `this` */
    const Type *this_type;
    bool is_odd;
};

/* --- Names --- */

static void add_spelling(Importer *im, Text *text, CXType type) {
    text_append(text,
                string_take(im->scratch, clang_getTypeSpelling(clang_getCanonicalType(type))));
}

/* The one lambda that the text names by its place, or NULL. */
static ClosureName *closure_named_in(Importer *im, const char *text) {
    static const char opening[] = "(lambda at ";
    const char *key = NULL;
    for (; (text = strstr(text, opening)); text++) {
        const char *each = arena_printf(im->scratch, "%.*s", (int)strcspn(text, ")"), text);
        if (key && !string_equal(key, each))
            return NULL;
        key = each;
    }
    ClosureName *name = key ? map_get(&im->closure_names, key) : NULL;
    if (key && !name) {
        name = ARENA_NEW(im->arena, ClosureName);
        map_put(im->scratch, &im->closure_names, key, name);
    }
    return name;
}

void cxx_find_closure_name(Importer *im, FunctionDecl *function, CXCursor declaration) {
    const char *number = strstr(function->symbol, UNNUMBERED_CLOSURE);
    if (strstr(function->symbol, "Ub_") && string_starts_with(function->symbol, "_Z") && !number)
        function->attributes.unsupported = "a name that is local to a block";
    if (!number)
        return;
    Text text = text_new(im->scratch);
    add_spelling(im, &text, clang_getCursorType(declaration));
    for (CXCursor scope = declaration; clang_isDeclaration(scope.kind);
         scope = clang_getCursorSemanticParent(scope)) {
        if (cursor_is_record(scope))
            add_spelling(im, &text, clang_getCursorType(scope));
        for (int i = 0;
             cursor_is_function(scope) && i < clang_Cursor_getNumTemplateArguments(scope); i++)
            add_spelling(im, &text, clang_Cursor_getTemplateArgumentType(scope, i));
    }
    function->closure_name = closure_named_in(im, text.data);
    if (!function->closure_name || strstr(number + 1, UNNUMBERED_CLOSURE) ||
        strstr(function->symbol, "$_1") || strstr(function->symbol, "Ub_"))
        function->attributes.unsupported = "a name with several lambdas or nameless types in it";
}

/* Each function numbers its own lambdas, and the unit those of methods and of file scope. */
static bool name_closure(Importer *im, const RecordDecl *record, const FunctionDecl *call) {
    ClosureName *name = call->closure_name;
    /* The symbol of a local call operator is _ZZ <function> EN[K] <closure> clE <parameters>. */
    for (const char *each = call->symbol;
         string_starts_with(call->symbol, "_ZZ") && (each = strstr(each, "EN")); each++) {
        const char *own = each + strlen("EN") + (each[2] == 'K'), *end = strstr(own, "clE");
        if (end && (string_starts_with(own, "Ul") || string_starts_with(own, UNNUMBERED_CLOSURE)))
            record->cxx->mangled_name =
                arena_printf(im->arena, "%.*sE%.*s", (int)(each - call->symbol - 2),
                             call->symbol + 2, (int)(end - own), own);
    }
    if (!name)
        return true;
    record->cxx->closure_name = name;
    bool is_new = !name->is_placed;
    *name = (ClosureName){.scope = record->owner.function, .is_placed = true};
    return is_new;
}

/* --- Captures --- */

static Expr *closure_field(Importer *im, Closure *closure, VarDecl *variable, SourceLoc loc) {
    const RecordDecl *record = closure->call->member.parent;
    size_t index = 0;
    while (index < closure->captured.count && closure->captured.items[index] != variable)
        index++;
    if (index == closure->captured.count)
        vec_push(im->scratch, &closure->captured, variable);
    if (index >= record->fields.count) {
        closure->is_odd = true;
        return cxx_unsupported(im, variable ? variable->type : closure->this_type, loc,
                               "this capture");
    }
    Expr *object = expr_new(im->arena, EXPR_THIS, type_pointer_to(im->types, record->type), loc);
    return member_of(im, object, record->fields.items[index], loc);
}

static bool declares(const Body *body, const VarDecl *variable) {
    for (size_t i = 0; i < body->variables.count; i++)
        if (body->variables.items[i].variable == variable)
            return true;
    return false;
}

Expr *cxx_captured_variable(Importer *im, VarDecl *variable, SourceLoc loc) {
    const Body *body = im->body;
    for (; body && !body->closure; body = body->outer)
        if (declares(body, variable))
            return NULL;
    if (!body || declares(body, variable))
        return NULL;
    bool may_fold = variable->type->qualifiers.is_const && variable->init &&
                    !expr_needs_run_time(variable->init);
    if (body != im->body || may_fold || variable->is_byref)
        return cxx_unsupported(im, variable->type, loc,
                               "a lambda's capture that is constant, __block or used in a block");
    return closure_field(im, body->closure, variable, loc);
}

Expr *cxx_captured_this(Importer *im, Closure *closure, SourceLoc loc) {
    Expr *field = closure->this_type ? closure_field(im, closure, NULL, loc) : NULL;
    if (!field || field->kind != EXPR_MEMBER)
        return cxx_unsupported(im, type_void_pointer(im->types), loc, "this capture of `this`");
    closure->call->member.captured_this = field->member.field;
    return expr_new(im->arena, EXPR_THIS, closure->this_type, loc);
}

/* The variable of an init-capture has no storage but its field. */
static void add_written_capture(Importer *im, Closure *closure, CXCursor reference,
                                bool has_initializer) {
    CXCursor declaration = clang_getCursorReferenced(reference);
    VarDecl *variable =
        has_initializer ? import_local(im, declaration) : find_variable(im, declaration);
    closure->is_odd |= !variable;
    if (variable && has_initializer) {
        im->body->variables.count--;
        variable->is_named_constant = false;
        variable->is_init_capture = true;
    }
    vec_push(im->scratch, &closure->captured, variable);
}

static void add_written_captures(Importer *im, Closure *closure, CXCursor lambda) {
    TokenVec tokens = tokens_through(im->scratch, lambda, "]");
    CursorVec children = cursor_children(im->scratch, lambda);
    size_t next = 0;
    int depth = 0;
    closure->is_odd |= !token_is(&tokens, 0, "[");
    for (size_t i = 0; i + 1 < tokens.count && !closure->is_odd; i++) {
        depth += token_nesting(tokens.items[i]);
        if (i && (depth != 1 || !token_is(&tokens, i, ",")))
            continue;
        size_t name = i + 1 + token_is(&tokens, i + 1, "&");
        if (token_is(&tokens, name, "]") || token_is(&tokens, name, ",") ||
            token_is(&tokens, name, "="))
            continue;
        bool is_alone = token_is(&tokens, name + 1, "]") || token_is(&tokens, name + 1, ",");
        if (token_is(&tokens, name, "this"))
            vec_push(im->scratch, &closure->captured, NULL);
        else if (next < children.count && children.items[next].kind == CXCursor_VariableRef &&
                 token_is(&tokens, name, cursor_name(im->scratch, children.items[next])) &&
                 !token_is(&tokens, name + 1, "..."))
            add_written_capture(im, closure, children.items[next++], !is_alone);
        else
            closure->is_odd = true;
    }
}

static Expr *initial_capture(Importer *im, VarDecl *variable, const Type *type, SourceLoc loc) {
    if (!variable)
        return cxx_this(im, loc);
    if (variable->is_init_capture && variable->owner.function == im->body->owner.function &&
        variable->owner.method == im->body->owner.method) {
        Expr *init = variable->init;
        im->body->needs_cleanups |= init->kind == EXPR_CLEANUPS;
        return init->kind == EXPR_CLEANUPS ? init->cleanups.operand : init;
    }
    Expr *object = cxx_referent(im, reference_variable(im, variable, loc));
    if (!type_same(object->type, type->reference ? type->pointee : type))
        return cxx_unsupported(im, type, loc, "this capture");
    im->body->needs_cleanups |= object->type->qualifiers.ownership == OWNERSHIP_WEAK;
    return type->reference ? cxx_bind(im, object, type) : cxx_copy(im, object, type);
}

static CXCursor call_operator(Importer *im, CXCursor record) {
    CursorVec methods = cxx_methods(im, record);
    for (size_t i = 0; i < methods.count; i++)
        if (string_equal(cursor_name(im->scratch, methods.items[i]), "operator()"))
            return methods.items[i];
    return clang_getNullCursor();
}

/* The only static member of a closure is the function that it converts to. */
const FunctionDecl *cxx_invoked_operator(Importer *im, CXCursor function) {
    CXCursor record = clang_getCursorSemanticParent(function);
    if (!clang_CXXMethod_isStatic(function) || !import_record(im, record)->cxx->is_closure)
        return NULL;
    CXCursor call = call_operator(im, record);
    return clang_Cursor_isNull(call) || clang_CXXMethod_isStatic(call) ? NULL
                                                                       : import_function(im, call);
}

Expr *cxx_import_lambda(Importer *im, CXCursor cursor) {
    Expr *list = node_new(im, EXPR_INIT_LIST, cursor);
    CXCursor call = call_operator(im, clang_getTypeDeclaration(cursor_canonical_type(cursor)));
    if (clang_Cursor_isNull(call) || clang_CXXMethod_isStatic(call))
        return node_unsupported(im, cursor, "a C++ lambda that is generic or static");
    complete_type(im, list->type);
    const RecordDecl *record = list->type->record;
    Closure closure = {.call = import_function(im, call), .this_type = cxx_this_type(im)};
    if (!name_closure(im, record, closure.call) || !importer_take_pending(im, closure.call, &call))
        return node_unsupported(im, cursor, "a C++ lambda that is met twice");
    add_written_captures(im, &closure, cursor);
    for (size_t i = 0; i < closure.captured.count && i < record->fields.count; i++)
        if (!closure.captured.items[i])
            closure.call->member.captured_this = record->fields.items[i];
    Body body = {.owner.function = closure.call,
                 .result = closure.call->type->function.result,
                 .closure = &closure};
    closure.call->body = import_body(im, &body, &closure.call->params, call);
    if (closure.is_odd || closure.captured.count != record->fields.count) {
        closure.call->attributes.unsupported = "captures that do not show";
        return node_unsupported(im, cursor, "a C++ lambda whose captures do not show");
    }
    for (size_t i = 0; i < record->fields.count; i++)
        vec_push(im->arena, &list->init_list.items,
                 initial_capture(im, closure.captured.items[i], record->fields.items[i]->type,
                                 list->loc));
    return list;
}
