/* Structured bindings. `auto [a, b] = e` declares a nameless variable, and each name stands for an
 * element or a field of it. For a class that acts as a tuple, each name is a reference to what
 * `get<N>` returns. libclang does not show those calls, so the one function that fits is looked up
 * among the instances that clang has made. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"

#include <string.h>

/* What a name stands for: that field or else that element of the variable, or all of it. */
typedef struct {
    VarDecl *variable;
    FieldDecl *field;
    size_t index;
    bool is_whole;
} Part;

bool cxx_is_decomposition(Importer *im, CXCursor declaration) {
    return is_cxx(im) && declaration.kind == CXCursor_UnexposedDecl &&
           *cursor_name(im->scratch, declaration) == '[';
}

static bool takes_object(CXType parameter, const Expr *object) {
    CXType pointee = clang_getPointeeType(parameter);
    return (parameter.kind == CXType_RValueReference) == object->is_xvalue &&
           (bool)clang_isConstQualifiedType(pointee) == object->type->qualifiers.is_const;
}

/* Only its symbol shows the first argument of a member template: 3getIL, a type's letter, the
 * number. */
static bool gets_element(Importer *im, CXCursor getter, size_t index) {
    const char *argument = strstr(mangled_name(im, getter), "3getIL");
    return argument && string_starts_with(argument + strlen("3getILm"),
                                          arena_printf(im->scratch, "%zuE", index));
}

/* Of several, the one whose reference fits the object exactly. A null cursor if there is none. */
static CXCursor find_getter(Importer *im, const Expr *object, size_t index) {
    CursorVec all = cxx_find_methods(im, object->type, "get");
    bool is_member = all.count;
    if (!is_member)
        all = cxx_functions_named(im, "get");
    CursorVec found = {0};
    for (size_t i = 0; i < all.count; i++) {
        CXType type = cursor_canonical_type(all.items[i]), first = clang_getArgType(type, 0);
        if (!gets_element(im, all.items[i], index) || clang_getNumArgTypes(type) != !is_member ||
            (!is_member &&
             !cxx_is_or_derives_from(im, object->type,
                                     clang_getTypeDeclaration(clang_getNonReferenceType(first)))))
            continue;
        if (!is_member && takes_object(first, object))
            return all.items[i];
        vec_push(im->scratch, &found, all.items[i]);
    }
    return found.count == 1 ? found.items[0] : clang_getNullCursor();
}

static Expr *element_of_tuple(Importer *im, Expr *object, size_t index, const Type *type) {
    CXCursor getter = find_getter(im, object, index);
    const Type *parameter = NULL;
    FunctionDecl *function = clang_Cursor_isNull(getter) ? NULL : import_function(im, getter);
    if (function)
        parameter = function->type->function.params[0].type;
    if (!parameter || !parameter->reference)
        return cxx_unsupported(im, type, object->loc,
                               "a structured binding whose `get` is not plain to see");
    Expr *call = cxx_call_of(im, function, object->loc);
    vec_push(im->arena, &call->call.args,
             cxx_bind(im, cxx_base_object(im, object, parameter->pointee), parameter));
    Expr *element = cxx_finish_call(im, call);
    if (!type_same(element->type, type) || (!element->is_lvalue && type_is_retainable(type)))
        return cxx_unsupported(im, type, object->loc,
                               "a structured binding that converts or keeps an object");
    return element;
}

static VarDecl *bind_element(Importer *im, VarDecl *whole, CXCursor name, size_t index) {
    const Type *type = import_type(im, clang_getNonReferenceType(cursor_canonical_type(name)));
    Expr *object = cxx_referent(im, expr_variable(im->arena, whole, import_loc(im, name)));
    object->is_xvalue = whole->type->reference != REFERENCE_LVALUE;
    Expr *element = element_of_tuple(im, object, index, type);
    const Type *reference = type_reference_to(im->types, type, REFERENCE_LVALUE);
    bool is_value = !element->is_lvalue && im->options->edition->bindings_hold_values;
    VarDecl *variable = variable_new(
        im, cursor_name(im->arena, name),
        is_value ? type : type_qualified(im->types, reference, (Qualifiers){.is_const = true}),
        STORAGE_LOCAL, object->loc);
    variable->owner = whole->owner;
    variable->init = is_value ? element : cxx_bind(im, element, reference);
    if (!element->is_lvalue)
        variable->init = wrap_in_cleanups(im, variable->init);
    if (!is_value)
        cxx_extend_temporary(variable);
    body_declare(im, variable);
    return variable;
}

/* They are all in one class, which may be a base. */
static FieldVec bound_fields(Importer *im, const Type *type) {
    FieldVec found = {0};
    complete_type(im, type);
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->record->fields.count; i++) {
        FieldDecl *field = type->record->fields.items[i];
        if (field->is_base && !found.count)
            found = bound_fields(im, field->type);
        else if (*field->name)
            vec_push(im->scratch, &found, field);
    }
    return found;
}

void cxx_import_decomposition(Importer *im, CXCursor declaration, Stmt *stmt) {
    VarDecl *whole = import_local(im, declaration);
    whole->name = "";
    vec_push(im->arena, &stmt->decls, (LocalDecl){.variable = whole});
    const Type *type = whole->type->reference ? whole->type->pointee : whole->type;
    FieldVec fields = bound_fields(im, type);
    CursorVec children = cursor_children(im->scratch, declaration);
    for (size_t i = 0, index = 0; i < children.count; i++) {
        CXCursor name = children.items[i];
        if (name.kind != CXCursor_UnexposedDecl)
            continue;
        Part *part = ARENA_BOX(im->scratch, Part, whole, .index = index++);
        part->is_whole =
            strstr(string_take(im->scratch, clang_getTypeSpelling(clang_getCursorType(name))),
                   "tuple_element<");
        if (part->is_whole) {
            part->variable = bind_element(im, whole, name, part->index);
            vec_push(im->arena, &stmt->decls, (LocalDecl){.variable = part->variable});
        } else if (part->index < fields.count) {
            part->field = fields.items[part->index];
        }
        if (!var_has_local_storage(whole) ||
            !(part->is_whole || part->field || type_is_array(type)))
            whole->init = cxx_unsupported(im, whole->type, whole->loc, "this structured binding");
        cursor_map_put(im->scratch, &im->bound_parts, name, part);
    }
}

Expr *cxx_bound_part(Importer *im, CXCursor name, SourceLoc loc) {
    bool is_union = name.kind == CXCursor_VarDecl && im->bound_parts.buckets.count &&
                    !*cursor_name(im->scratch, name);
    const Part *part = cursor_map_get(
        &im->bound_parts, is_union ? clang_getTypeDeclaration(cursor_canonical_type(name)) : name);
    if (!part)
        return NULL;
    const Type *type = import_type(im, clang_getNonReferenceType(cursor_canonical_type(name)));
    CodeOwner here = im->body->owner, there = part->variable->owner;
    if (here.block != there.block || here.function != there.function)
        return cxx_unsupported(im, type, loc,
                               "a capture of a structured binding or an anonymous union");
    Expr *object = cxx_referent(im, expr_variable(im->arena, part->variable, loc));
    if (part->field)
        return cxx_referent(im,
                            member_of(im, cxx_base_object(im, object, part->field->parent->type),
                                      part->field, loc));
    if (part->is_whole)
        return object;
    Expr *element = expr_new(im->arena, EXPR_SUBSCRIPT, type, loc);
    element->is_lvalue = true;
    element->subscript.base = load_if_lvalue(im, object);
    element->subscript.index =
        expr_integer(im->arena, type_builtin(im->types, TYPE_INT), part->index, loc);
    return element;
}

/* --- Anonymous unions, whose variable has a cursor only where it is used --- */

VarDecl *cxx_declare_anonymous_union(Importer *im, CXCursor record, CXCursor statement) {
    const Type *type = import_record(im, record)->type;
    complete_type(im, type);
    VarDecl *variable = variable_new(im, "", type, STORAGE_LOCAL, import_loc(im, record));
    variable->owner = im->body->owner;
    if (!cxx_is_trivial(im, type, SPECIAL_DEFAULT) ||
        !string_equal(token_at(im->scratch, statement), "union"))
        variable->init = cxx_unsupported(im, type, variable->loc, "this anonymous union");
    body_declare(im, variable);
    cursor_map_put(im->scratch, &im->bound_parts, record,
                   ARENA_BOX(im->scratch, Part, variable, .is_whole = true));
    return variable;
}
