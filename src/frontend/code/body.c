/* Scopes, labels, and the named return value optimisation: which variables can live in the return
 * slot. Each return marks the variable that it returns, and marks all others in scope as passed
 * over. When its scope closes, a variable gets the slot if it was returned and never passed over.
 */
#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"

void body_enter(Importer *im, Body *body) {
    body->outer = im->body;
    body->declares_types = im->body && im->body->declares_types;
    body->added_scopes = im->body ? im->body->added_scopes : 0;
    body->is_instance = (im->body && im->body->is_instance) ||
                        (body->owner.function && body->owner.function->is_instance);
    body->is_shared |= body->is_instance || (im->body && im->body->is_shared) ||
                       (body->owner.function && body->owner.function->is_inline);
    im->body = body;
}

void body_leave(Importer *im) {
    body_close_scope(im, 0);
    const StmtVec *returns = &im->body->returns;
    for (size_t i = 0; i < returns->count; i++)
        if (!returns->items[i]->ret.nrvo_candidate->is_nrvo)
            returns->items[i]->ret.nrvo_candidate = NULL;
    im->body = im->body->outer;
}

static const Attributes *owner_attributes(CodeOwner owner) {
    return owner.function ? &owner.function->attributes
           : owner.method ? &owner.method->attributes
                          : &owner.block->attributes;
}

static void declare_parameters(Importer *im, const VarVec *params, const CursorVec *children) {
    bool is_external = attribute_has(owner_attributes(im->body->owner), ATTR_EXTERNALLY_RETAINED);
    for (size_t i = 0; i < params->count; i++) {
        VarDecl *parameter = params->items[i];
        body_declare(im, parameter);
        for (size_t j = 0; j < children->count; j++) {
            CXCursor child = children->items[j];
            if (child.kind != CXCursor_ParmDecl || cursor_map_get(&im->decls, child) != parameter)
                continue;
            import_parameter_bounds(im, parameter, child);
            if (is_external)
                variable_infer_pseudo_strong(im, parameter, child);
        }
    }
}

Stmt *import_body(Importer *im, Body *body, const VarVec *params, CXCursor definition) {
    CursorVec children = cursor_children(im->scratch, definition);
    body->definition = definition;
    body_enter(im, body);
    declare_parameters(im, params, &children);
    FunctionDecl *function = body->owner.function;
    Stmt *compound = function && function->member.kind
                         ? cxx_import_member_body(im, function, definition)
                         : import_outermost_compound(im, vec_last(&children));
    body_leave(im);
    return compound;
}

size_t body_open_scope(Importer *im) {
    size_t outer_start = im->body->scope_start;
    im->body->scope_start = im->body->variables.count;
    return outer_start;
}

void body_close_scope(Importer *im, size_t outer_start) {
    Body *body = im->body;
    while (body->variables.count > body->scope_start) {
        ScopedVariable scoped = body->variables.items[--body->variables.count];
        scoped.variable->is_nrvo = scoped.is_returned && !scoped.is_passed_over;
    }
    body->scope_start = outer_start;
}

void body_declare(Importer *im, VarDecl *variable) {
    vec_push(im->scratch, &im->body->variables, (ScopedVariable){.variable = variable});
}

bool body_scope_declares(const Importer *im, const VarDecl *variable) {
    const Body *body = im->body;
    for (size_t i = body->scope_start; i < body->variables.count; i++)
        if (body->variables.items[i].variable == variable)
            return true;
    return false;
}

/* The object that a value is a copy of, or NULL. */
static const Expr *copied_object(const Expr *value) {
    if (expr_is_cast(value, CAST_LOAD))
        return value->cast.operand;
    if (value->kind != EXPR_CONSTRUCT || !value->construct.args.count)
        return NULL;
    const Expr *source = value->construct.args.items[0];
    return source->kind == EXPR_UNARY && type_same(source->unary.operand->type, value->type)
               ? source->unary.operand
               : NULL;
}

static VarDecl *nrvo_candidate(const Expr *value) {
    if (value && value->kind == EXPR_CLEANUPS)
        value = value->cleanups.operand;
    if (!value || value->type->kind != TYPE_RECORD || value->is_written_cast ||
        !copied_object(value))
        return NULL;
    const Expr *place = copied_object(value);
    if (place->kind != EXPR_VARIABLE || place->variable.is_captured)
        return NULL;
    VarDecl *variable = place->variable.decl;
    bool is_plain = variable->storage == STORAGE_LOCAL &&
                    !(variable->is_catch_parameter && variable->type->record->cxx) &&
                    !variable->is_byref && !variable->type->qualifiers.is_volatile &&
                    variable->align <= variable->type->align;
    return is_plain ? variable : NULL;
}

/* A variable gets the return slot if every return within its scope returns it. */
void body_note_return(Importer *im, Stmt *stmt) {
    Body *body = im->body;
    VarDecl *candidate =
        im->options->edition->copies_returned_variables ? NULL : nrvo_candidate(stmt->ret.value);
    for (size_t i = 0; i < body->variables.count; i++) {
        ScopedVariable *scoped = &body->variables.items[i];
        *(scoped->variable == candidate ? &scoped->is_returned : &scoped->is_passed_over) = true;
    }
    stmt->ret.nrvo_candidate = candidate;
    if (candidate)
        vec_push(im->scratch, &body->returns, stmt);
}

/* Names do not identify labels, as __label__ can declare one again. */
LabelDecl *import_label(Importer *im, CXCursor label) {
    const char *name = cursor_name(im->arena, label);
    const char *key = arena_printf(im->scratch, "%s %u", name, clang_hashCursor(label));
    LabelDecl *result = map_get(&im->body->labels, key);
    if (!result) {
        result = ARENA_BOX(im->arena, LabelDecl, .name = name, .loc = import_loc(im, label));
        map_put(im->scratch, &im->body->labels, key, result);
    }
    return result;
}

MethodDecl *enclosing_method(const Importer *im) {
    CodeOwner owner = code_owner_outside_blocks(im->body->owner);
    return owner.function ? owner.function->member.enclosing_method : owner.method;
}
