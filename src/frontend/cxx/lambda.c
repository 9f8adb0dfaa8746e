/* Lambdas. A closure is a class with a nameless field for each capture, and a lambda expression is
 * the list that initialises them. libclang does not say which variable a field stands for. But the
 * written captures come first, and any other field lies where its variable is used. So the body
 * is imported on the spot, as a block's is, and each outer variable that it names takes the field
 * that lies at a use of it, or else the first that lies at no variable. If the types or the count
 * then disagree with the class, the lambda is unsupported. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"
#include "tree/evaluate.h"

#include <string.h>

/* What a field stands for. NULL is `this`. */
typedef struct {
    VarDecl *variable;
    bool is_known;
} FieldUse;

struct Closure {
    RecordDecl *record;
    CursorVec fields;
    FunctionDecl *call; /* the operator, or the instance of it, that is being imported */
    FieldUse *uses;
    Map stand_ins; /* a field -> the variable that blocks capture in its place */
    const Type *this_type;
    bool is_odd;
};

/* --- Captures --- */

/* The number of fields, if none stands for it yet. NULL is `this`. */
static size_t capture_index(const Closure *closure, const VarDecl *variable) {
    size_t index = 0;
    while (index < closure->fields.count &&
           !(closure->uses[index].is_known && closure->uses[index].variable == variable))
        index++;
    return index;
}

static size_t add_capture(Closure *closure, VarDecl *variable) {
    size_t index = 0;
    while (index < closure->fields.count && closure->uses[index].is_known)
        index++;
    if (index < closure->fields.count)
        closure->uses[index] = (FieldUse){variable, .is_known = true};
    else
        closure->is_odd = true;
    return index;
}

typedef struct {
    Importer *im;
    Closure *closure;
} UseSearch;

static bool lies_at(const Closure *closure, size_t index, CXCursor use) {
    return index < closure->fields.count &&
           clang_equalLocations(clang_getCursorLocation(closure->fields.items[index]),
                                clang_getCursorLocation(use));
}

/* The fields for the elements of a pack lie at one place, and are left to be taken in turn. */
static enum CXChildVisitResult match_field(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    const UseSearch *search = data;
    Closure *closure = search->closure;
    CXCursor declaration = clang_getCursorReferenced(cursor);
    if ((cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_VariableRef) ||
        (declaration.kind != CXCursor_VarDecl && declaration.kind != CXCursor_ParmDecl))
        return CXChildVisit_Recurse;
    VarDecl *variable = cursor_map_get(&search->im->decls, declaration);
    for (size_t i = 0; variable && i < closure->fields.count; i++)
        if (lies_at(closure, i, cursor) && !lies_at(closure, i - 1, cursor) &&
            !lies_at(closure, i + 1, cursor) && !closure->uses[i].is_known &&
            capture_index(closure, variable) == closure->fields.count)
            closure->uses[i] = (FieldUse){variable, .is_known = true};
    return CXChildVisit_Recurse;
}

static Expr *closure_field(Importer *im, Closure *closure, VarDecl *variable, SourceLoc loc) {
    const RecordDecl *record = closure->record;
    size_t index = capture_index(closure, variable);
    if (index == closure->fields.count)
        index = add_capture(closure, variable);
    if (index == closure->fields.count)
        return cxx_unsupported(im, variable ? variable->type : closure->this_type, loc,
                               "this capture");
    Expr *object = expr_new(im->arena, EXPR_THIS, type_pointer_to(im->types, record->type), loc);
    Expr *field = member_of(im, object, record->fields.items[index], loc);
    if (field->kind == EXPR_MEMBER)
        field->member.captured = variable;
    return field;
}

/* A block inside the lambda captures the field, at the field's type. */
static VarDecl *stand_in(Importer *im, Closure *closure, const VarDecl *variable,
                         const FieldDecl *field) {
    VarDecl *proxy = map_get_pointer(&closure->stand_ins, field);
    if (!proxy) {
        proxy = variable_new(im, variable->name, field->type, STORAGE_LOCAL, variable->loc);
        proxy->owner.function = closure->call;
        proxy->closure_field = field;
        proxy->original_type =
            variable->original_type->reference ? variable->original_type : variable->type;
        proxy->align = variable->align;
        map_put_pointer(im->scratch, &closure->stand_ins, field, proxy);
    }
    return proxy;
}

static bool declares(const Body *body, const VarDecl *variable) {
    if (variable->closure_field)
        return body->closure;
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
    Closure *closure = body->closure;
    const Expr *init = variable->type->qualifiers.is_const && !variable->is_used_by_own_init
                           ? variable->init
                           : NULL;
    bool is_captured = capture_index(closure, variable) < closure->fields.count;
    if (variable->is_named_constant && !is_captured)
        return NULL;
    bool folds = init && !type_is_aggregate(variable->type) && !expr_needs_run_time(init) &&
                 !expr_binds_temporary(init);
    if (folds && (body != im->body || variable->type->reference ||
                  !(type_is_integer(variable->type) || type_is_floating(variable->type) ||
                    type_is_pointer(variable->type))))
        return cxx_unsupported(im, variable->type, loc, "a lambda's capture that may be constant");
    Expr *field = closure_field(im, closure, variable, loc);
    if (folds) {
        field = cxx_referent(im, field);
        field->value = load_if_lvalue(im, expr_variable(im->arena, variable, loc));
    }
    if (body == im->body || field->kind != EXPR_MEMBER)
        return field;
    return reference_variable(im, stand_in(im, closure, variable, field->member.field), loc);
}

Expr *cxx_captured_this(Importer *im, Closure *closure, SourceLoc loc) {
    Expr *field = closure->this_type ? closure_field(im, closure, NULL, loc) : NULL;
    if (!field || field->kind != EXPR_MEMBER)
        return cxx_unsupported(im, type_void_pointer(im->types), loc, "this capture of `this`");
    return expr_new(im->arena, EXPR_THIS, closure->this_type, loc);
}

/* The variable of an init-capture has no storage but its field. */
static void add_written_capture(Importer *im, Closure *closure, CXCursor reference,
                                bool has_initializer) {
    CXCursor declaration = clang_getCursorReferenced(reference);
    VarDecl *variable =
        has_initializer ? import_init_capture(im, declaration) : find_variable(im, declaration);
    closure->is_odd |= !variable;
    add_capture(closure, variable);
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
        size_t name = i + 1 + (token_is(&tokens, i + 1, "&") || token_is(&tokens, i + 1, "*"));
        if (token_is(&tokens, name, "]") || token_is(&tokens, name, ",") ||
            token_is(&tokens, name, "="))
            continue;
        bool is_alone = token_is(&tokens, name + 1, "]") || token_is(&tokens, name + 1, ",");
        bool is_pack = token_is(&tokens, name + 1, "...");
        size_t first = next;
        while (next < children.count && children.items[next].kind == CXCursor_VariableRef &&
               token_is(&tokens, name, cursor_name(im->scratch, children.items[next])))
            add_written_capture(im, closure, children.items[next++], !is_alone && !is_pack);
        if (token_is(&tokens, name, "this"))
            add_capture(closure, NULL);
        else
            closure->is_odd |= next == first && !is_pack;
    }
}

static Expr *initial_capture(Importer *im, VarDecl *variable, const Type *type, SourceLoc loc) {
    if (!variable)
        return type->kind == TYPE_RECORD
                   ? cxx_copy(im, cxx_base_object(im, cxx_this(im, loc), type), type)
                   : cxx_this(im, loc);
    if (variable->is_init_capture && variable->owner.function == im->body->owner.function &&
        variable->owner.method == im->body->owner.method)
        return variable->init;
    Expr *object = cxx_referent(im, reference_variable(im, variable, loc));
    if (!type_same(object->type, type->reference ? type->pointee : type))
        return cxx_unsupported(im, type, loc, "this capture");
    im->body->needs_cleanups |= object->type->qualifiers.ownership == OWNERSHIP_WEAK;
    return type->reference ? cxx_bind(im, object, type) : cxx_copy(im, object, type);
}

static enum CXChildVisitResult stop_at_pack(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    const Importer *im = data;
    const VarDecl *variable = cursor.kind == CXCursor_DeclRefExpr
                                  ? cursor_map_get(&im->decls, clang_getCursorReferenced(cursor))
                                  : NULL;
    const FunctionDecl *function =
        variable && variable->storage == STORAGE_PARAMETER ? variable->owner.function : NULL;
    for (size_t i = 0; function && i < function->params.count; i++)
        if (function->params.items[i] != variable &&
            string_equal(function->params.items[i]->name, variable->name))
            return CXChildVisit_Break;
    return CXChildVisit_Recurse;
}

bool cxx_is_right_fold(Importer *im, CXCursor left) {
    if (!im->body->is_instance || !im->body->outer)
        return false;
    TokenVec after =
        tokens_leading(im->scratch, im->source, clang_getRangeEnd(clang_getCursorExtent(left)), 2);
    return token_is(&after, 1, "...") && (stop_at_pack(left, left, im) == CXChildVisit_Break ||
                                          clang_visitChildren(left, stop_at_pack, im));
}

/* --- Call operators --- */

/* A generic lambda has one for each instance. */
static CursorVec call_operators(Importer *im, const RecordDecl *record) {
    return cxx_find_methods(im, record->type, "operator()");
}

static const FunctionDecl *operator_taking(Importer *im, const RecordDecl *record,
                                           const FunctionType *type) {
    CursorVec operators = call_operators(im, record);
    for (size_t i = 0; i < operators.count; i++) {
        const FunctionDecl *call = import_function(im, operators.items[i]);
        const FunctionType *own = &call->type->function;
        bool matches = call->member.kind && own->param_count == type->param_count + 1;
        for (size_t j = 0; matches && j < type->param_count; j++)
            matches = type_same(own->params[j + 1].type, type->params[j].type);
        if (matches)
            return call;
    }
    return NULL;
}

/* The only static member of a closure is the function that it converts to. */
static void find_invoked_operator(Importer *im, void *subject) {
    FunctionDecl *function = subject;
    function->member.invoked =
        operator_taking(im, function->member.parent, &function->type->function);
    if (!function->member.invoked)
        function->unsupported = "a C++ lambda that is static";
}

void cxx_describe_invoker(Importer *im, FunctionDecl *function) {
    if (function->member.is_in_class && !function->member.kind &&
        function->member.parent->cxx->is_closure)
        importer_defer(im, find_invoked_operator, function);
}

Expr *cxx_block_of_closure(Importer *im, const Type *type, Expr *closure) {
    const FunctionDecl *call = closure->type->kind == TYPE_RECORD && type_callee(type)
                                   ? operator_taking(im, closure->type->record, type_callee(type))
                                   : NULL;
    if (!call || closure->kind == EXPR_UNSUPPORTED)
        return cxx_unsupported(im, type, closure->loc,
                               closure->kind == EXPR_UNSUPPORTED
                                   ? closure->unsupported
                                   : "this conversion of a lambda to a block");
    Expr *literal = expr_new(im->arena, EXPR_BLOCK, type, closure->loc);
    BlockDecl *block = literal->block = ARENA_BOX(
        im->arena, BlockDecl, .loc = closure->loc, .type = type->pointee, .invoked = call,
        .owner = im->body->owner, .body = stmt_new(im->arena, STMT_COMPOUND, closure->loc));
    for (size_t i = 1; i < call->params.count; i++) {
        const VarDecl *own = call->params.items[i];
        vec_push(im->arena, &block->params,
                 variable_new(im, own->name, own->type, STORAGE_PARAMETER, own->loc));
        vec_last(&block->params)->owner.block = block;
    }
    VarDecl *copy = variable_new(
        im, "", type_qualified(im->types, closure->type, (Qualifiers){.is_const = true}),
        STORAGE_LOCAL, closure->loc);
    copy->owner = block->owner;
    Expr *source = expr_cast(im->arena, CAST_NO_OP, copy->type, closure);
    source->is_lvalue = true;
    copy->init = cxx_copy(im, source, copy->type);
    cxx_prepare_copy(im, copy, false);
    if (!copy->copy) /* even a trivial copy gets helpers */
        cxx_prepare_copy(im, copy, true);
    vec_push(im->arena, &block->captures, (Capture){.variable = copy});
    vec_push(im->scratch, &im->blocks, block);
    vec_push(im->arena, &im->body->cleanup_objects, literal);
    im->body->needs_cleanups = true;
    return literal;
}

/* Returns false if it was imported before. */
static bool import_call_operator(Importer *im, Closure *closure, CXCursor call) {
    closure->call = import_function(im, call);
    closure->call->member.enclosing_method = enclosing_method(im);
    closure->stand_ins = (Map){0};
    if (!importer_take_pending(im, closure->call, &call))
        return false;
    Body body = {.owner.function = closure->call,
                 .result = closure->call->type->function.result,
                 .closure = closure};
    closure->call->body = import_body(im, &body, &closure->call->params, call);
    return true;
}

static enum CXChildVisitResult stop_at_odd_statement(CXCursor cursor, CXCursor parent,
                                                     CXClientData data) {
    Importer *im = data;
    CursorVec body =
        parent.kind == CXCursor_StmtExpr ? cursor_children(im->scratch, cursor) : (CursorVec){0};
    for (size_t i = 0; i < body.count; i++)
        if (!clang_isExpression(body.items[i].kind) && body.items[i].kind != CXCursor_DeclStmt)
            return CXChildVisit_Break;
    return cxx_is_block(im, cursor) ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

Expr *cxx_import_lambda(Importer *im, CXCursor cursor) {
    Expr *list = node_new(im, EXPR_INIT_LIST, cursor);
    complete_type(im, list->type);
    list->init_list.has_label = cxx_contains_label(im, cursor);
    list->init_list.has_odd_statement = clang_visitChildren(cursor, stop_at_odd_statement, im);
    RecordDecl *record = list->type->record;
    Closure closure = {record, cxx_fields(im, cxx_definition_of(im, record)),
                       .this_type = cxx_this_type(im)};
    closure.uses = ARENA_ARRAY(im->scratch, FieldUse, closure.fields.count);
    add_written_captures(im, &closure, cursor);
    clang_visitChildren(cursor, match_field, &(UseSearch){im, &closure});
    CursorVec operators = call_operators(im, record);
    for (size_t i = 0; i < operators.count; i++)
        if (clang_CXXMethod_isStatic(operators.items[i]) ||
            !import_call_operator(im, &closure, operators.items[i]))
            return node_unsupported(im, cursor, "a C++ lambda that is static, or is met twice");
    for (size_t i = 0; i < record->fields.count; i++)
        closure.is_odd |= !closure.uses[i].is_known;
    size_t this_index = capture_index(&closure, NULL);
    for (size_t i = 0; i < operators.count; i++) {
        FunctionDecl *call = import_function(im, operators.items[i]);
        if (closure.is_odd)
            call->unsupported = "a C++ lambda whose captures do not show";
        else if (this_index < record->fields.count)
            call->member.captured_this = record->fields.items[this_index];
    }
    if (closure.is_odd)
        return node_unsupported(im, cursor, "a C++ lambda whose captures do not show");
    for (size_t i = 0; i < record->fields.count; i++)
        vec_push(im->arena, &list->init_list.items,
                 initial_capture(im, closure.uses[i].variable, record->fields.items[i]->type,
                                 record->fields.items[i]->loc.file ? record->fields.items[i]->loc
                                                                   : list->loc));
    return list;
}
