/* The parts of member functions that nobody wrote. libclang shows a constructor's written
 * initialisers only, so each base and field is visited in turn and given, of these, the first that
 * applies: its written initialiser, a copy in a defaulted copy or move, the initialiser in its
 * declaration, or default construction. In defaulted members, neighbouring fields that can be
 * copied as bytes are copied at once. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"
#include "tree/evaluate.h"

static const char unknown_constructor[] =
    "an implicit call whose C++ constructor is not plain to see";

Expr *cxx_default_construction(Importer *im, const Type *type, SourceLoc loc) {
    const Type *element = type_base_element(type);
    if (cxx_is_trivial(im, type, SPECIAL_DEFAULT))
        return NULL;
    if (element->kind != TYPE_RECORD)
        return expr_new(im->arena, EXPR_ZERO, type, loc);
    CXCursor constructor = cxx_find_special(im, element->record, SPECIAL_DEFAULT);
    return clang_Cursor_isNull(constructor) ? cxx_unsupported(im, type, loc, unknown_constructor)
                                            : cxx_construct(im, type, constructor, NULL, loc);
}

/* The same, as a full expression. */
static Expr *whole_construction(Importer *im, const Type *type, SourceLoc loc) {
    im->body->needs_cleanups = false;
    Expr *value = cxx_default_construction(im, type, loc);
    return value && im->body->needs_cleanups ? wrap_in_cleanups(im, value) : value;
}

void cxx_construct_ivars(Importer *im, const ClassDecl *interface) {
    Body body = {0};
    body_enter(im, &body);
    for (size_t i = 0; i < interface->ivars.count; i++) {
        IvarDecl *ivar = interface->ivars.items[i];
        if (type_base_element(ivar->type)->kind == TYPE_RECORD)
            ivar->construction = whole_construction(im, ivar->type, ivar->loc);
    }
    body_leave(im);
}

static Expr *opaque_for(Importer *im, const Type *type, Expr *source, SourceLoc loc) {
    Expr *opaque = expr_new(im->arena, EXPR_OPAQUE, type, loc);
    opaque->opaque.source = source;
    opaque->is_lvalue = source != NULL;
    return opaque;
}

static Expr *copy_elements(Importer *im, Expr *source, const Type *type) {
    Expr *copy = expr_new(im->arena, EXPR_ARRAY_COPY, type, source->loc);
    copy->array_copy.source = opaque_for(im, source->type, source, source->loc);
    copy->array_copy.index = opaque_for(im, type_size_t(im->types), NULL, source->loc);
    Expr *element = expr_new(im->arena, EXPR_SUBSCRIPT, source->type->element, source->loc);
    element->is_lvalue = true;
    element->is_xvalue = source->is_xvalue;
    element->subscript.base = load_if_lvalue(im, copy->array_copy.source);
    element->subscript.index = copy->array_copy.index;
    copy->array_copy.element = cxx_copy(im, element, type->element);
    return copy;
}

Expr *cxx_copy(Importer *im, Expr *source, const Type *type) {
    if (type_is_array(type))
        return copy_elements(im, source, type);
    if (source->may_be_xvalue)
        return cxx_unsupported(im, type, source->loc, unknown_constructor);
    SpecialMember kind =
        source->is_xvalue && !source->type->qualifiers.is_const ? SPECIAL_MOVE : SPECIAL_COPY;
    if (cxx_is_trivial(im, type, kind) || !type_is_aggregate(type))
        return expr_cast(im->arena, CAST_LOAD, type_without_qualifiers(im->types, type), source);

    CXCursor constructor = cxx_find_special(im, type->record, kind);
    return clang_Cursor_isNull(constructor)
               ? cxx_unsupported(im, type, source->loc, unknown_constructor)
               : cxx_construct(im, type, constructor, source, source->loc);
}

void cxx_prepare_copy(Importer *im, VarDecl *variable, bool moves) {
    if (!is_cxx(im) || variable->type->kind != TYPE_RECORD || variable->copy)
        return;
    Expr *source = opaque_for(im, variable->type, NULL, variable->loc);
    source->is_lvalue = true;
    source->is_xvalue = moves;
    complete_type(im, variable->type);
    if (!moves && cxx_is_trivial(im, variable->type, SPECIAL_COPY))
        return;
    variable->copy_source = source;
    variable->copy = cxx_copy(im, source, variable->type);
    const Expr *copy = variable->copy;
    for (size_t i = 1; copy->kind == EXPR_CONSTRUCT && i < copy->construct.args.count; i++)
        if (expr_has_side_effects(copy->construct.args.items[i]) ||
            copy->construct.args.items[i]->type->reference)
            variable->copy = cxx_unsupported(
                im, variable->type, variable->loc,
                "a captured or caught C++ object whose copy makes default arguments");
}

/* --- Runs of fields --- */

static bool is_padding(const FieldDecl *field) {
    return field->is_bit_field && !*field->name;
}

static bool copies_as_bytes(Importer *im, const FieldDecl *field, SpecialMember kind) {
    return !field->is_base && !field->type->qualifiers.is_volatile &&
           !field->type->qualifiers.ownership && cxx_is_trivial(im, field->type, kind);
}

/* The copy of the run that begins at *index, which moves to its last field. NULL if there is no
 * run, as one field is none, but for an array in a constructor. */
static Expr *copy_run(Importer *im, const FunctionDecl *function, size_t *index,
                      SpecialMember kind) {
    const FieldVec *fields = &function->member.parent->fields;
    size_t first = *index, last = first;
    const FieldDecl *field = fields->items[first];
    for (size_t i = first; i < fields->count && copies_as_bytes(im, fields->items[i], kind); i++)
        if (!is_padding(fields->items[i]))
            last = i;
    if (last == first && !(kind <= SPECIAL_MOVE && type_is_array(field->type) &&
                           cxx_is_trivial(im, field->type, kind)))
        return NULL;
    *index = last;
    Expr *copy =
        expr_new(im->arena, EXPR_COPY_FIELDS, type_builtin(im->types, TYPE_VOID), function->loc);
    copy->fields.first = fields->items[first];
    copy->fields.last = fields->items[last];
    return copy;
}

/* --- Constructors --- */

/* A member's initialiser follows its name. That of a base is known by its type. */
static CXCursor find_written(Importer *im, const CursorVec *children, const FieldDecl *field,
                             const Type *type) {
    for (size_t i = 1; i < children->count; i++) {
        CXCursor child = children->items[i], before = children->items[i - 1];
        if (!clang_isExpression(child.kind))
            continue;
        if (before.kind == CXCursor_MemberRef
                ? import_field(im, clang_getCursorReferenced(before)) == field
                : (!field || field->is_base) &&
                      type_same(import_type(im, clang_getCursorType(child)), type))
            return child;
    }
    return clang_getNullCursor();
}

static Expr *copied_part(Importer *im, FunctionDecl *function, FieldDecl *field) {
    VarDecl *other = function->params.items[1];
    Expr *object = cxx_referent(im, expr_variable(im->arena, other, function->loc));
    Expr *part = member_of(im, object, field, function->loc);
    part->is_xvalue = other->type->reference == REFERENCE_RVALUE;
    return cxx_copy(im, part, field->type);
}

static bool has_written_member(Importer *im, const CursorVec *children, const RecordDecl *record) {
    for (size_t i = 0; i < record->fields.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        if (field_is_anonymous(field)
                ? has_written_member(im, children, field->type->record)
                : !clang_Cursor_isNull(find_written(im, children, field, field->type)))
            return true;
    }
    return false;
}

static Expr *initial_value(Importer *im, const CursorVec *children, const FieldDecl *field,
                           SourceLoc loc) {
    CXCursor written = find_written(im, children, field, field->type);
    if (!clang_Cursor_isNull(written))
        return cxx_import_for(im, written, field->type, USE_FULL);
    if (!(field->parent->is_union && has_written_member(im, children, field->parent)))
        written = cxx_default_initializer(im, field);
    if (!clang_Cursor_isNull(written))
        return cxx_import_default(im, written, field);
    if (type_base_element(field->type)->kind == TYPE_RECORD && !field->parent->is_union &&
        cxx_is_trivial(im, field->type, SPECIAL_DEFAULT))
        return expr_new(im->arena, EXPR_CONSTRUCT, field->type,
                        loc); /* which only has its address computed */
    return field->parent->is_union ? NULL : whole_construction(im, field->type, loc);
}

/* Its two symbols differ in the digit of CI1 and CI2, and not in that of C1 and C2. */
static bool is_inherited(const FunctionDecl *constructor) {
    const char *complete = constructor->symbol, *base = constructor->member.base_symbol;
    for (; *complete && *complete == *base; complete++)
        base++;
    return *complete && complete[-1] == 'I';
}

/* The base's constructor of the same type, given no arguments. NULL if it has none. */
static Expr *inherited_construction(Importer *im, const FieldDecl *base, CXCursor definition,
                                    SourceLoc loc) {
    const CXCursor *record =
        base->is_base ? map_get_pointer(&im->class_definitions, base->type->record) : NULL;
    CursorVec methods = record ? cxx_methods_and_instances(im, *record) : (CursorVec){0};
    int count = clang_Cursor_getNumArguments(definition);
    for (size_t i = 0; i < methods.count; i++) {
        CXCursor method = methods.items[i];
        bool matches =
            method.kind == CXCursor_Constructor && clang_Cursor_getNumArguments(method) == count;
        for (int j = 0; matches && j < count; j++)
            matches = clang_equalTypes(clang_getArgType(cursor_canonical_type(method), j),
                                       clang_getArgType(cursor_canonical_type(definition), j));
        if (matches) {
            Expr *value = expr_new(im->arena, EXPR_CONSTRUCT, base->type, loc);
            value->construct.constructor = import_function(im, method);
            value->construct.is_inherited = true;
            return value;
        }
    }
    return NULL;
}

static void add_initializer(Importer *im, FunctionDecl *function, const FieldDecl *field,
                            Expr *value) {
    if (value)
        vec_push(im->arena, &function->member.initializers, (MemberInit){field, value});
}

/* Its members count as the class's own. */
static void initialize_anonymous(Importer *im, FunctionDecl *function, const CursorVec *children,
                                 const FieldDecl *anonymous) {
    const RecordDecl *record = anonymous->type->record;
    if (anonymous->parent->is_union && !has_written_member(im, children, record)) {
        if (record->cxx->has_default_members)
            function->unsupported = "a C++ union whose anonymous member has a default initialiser";
        return;
    }
    for (size_t i = 0; i < record->fields.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        if (field_is_anonymous(field))
            initialize_anonymous(im, function, children, field);
        else if (type_is_retainable(type_base_element(field->type)) &&
                 field->type->qualifiers.ownership > OWNERSHIP_UNRETAINED &&
                 clang_Cursor_isNull(find_written(im, children, field, field->type)))
            function->unsupported =
                "an owner in an anonymous member, which clang initialises wrongly";
        else if (!is_padding(field))
            add_initializer(im, function, field, initial_value(im, children, field, function->loc));
    }
}

static void import_initializers(Importer *im, FunctionDecl *function, CXCursor definition) {
    const RecordDecl *record = function->member.parent;
    CursorVec children = cursor_children(im->scratch, definition);
    CXCursor target = find_written(im, &children, NULL, record->type);
    if (!clang_Cursor_isNull(target)) {
        add_initializer(im, function, NULL, import_expr(im, target, USE_FULL));
        return;
    }
    SpecialMember kind = cxx_special_kind(definition);
    bool inherits = is_inherited(function);
    size_t inherited = 0;
    bool copies = clang_CXXMethod_isDefaulted(definition) && kind != SPECIAL_DEFAULT;
    for (size_t i = 0; i < record->fields.count; i++) {
        FieldDecl *field = record->fields.items[i];
        if (field_is_anonymous(field) && !copies)
            initialize_anonymous(im, function, &children, field);
        if (is_padding(field) || (field_is_anonymous(field) && !copies))
            continue;
        Expr *value = copies ? copy_run(im, function, &i, kind)
                             : initial_value(im, &children, field, function->loc);
        Expr *forwarded =
            inherits ? inherited_construction(im, field, definition, function->loc) : NULL;
        if (forwarded) {
            value = forwarded;
            inherited++;
        }
        if (copies && !value)
            value = copied_part(im, function, field);
        add_initializer(im, function, field, value);
    }
    if (inherits && inherited != 1)
        function->unsupported =
            "a constructor that is inherited from several bases, or through another class";
}

/* --- Assignment --- */

/* libclang shows a statement for each base and field, and then the `return`. */
static void merge_assignments(Importer *im, const FunctionDecl *function, SpecialMember kind,
                              Stmt *body) {
    const FieldVec *fields = &function->member.parent->fields;
    StmtVec each = body->compound.body, merged = {0};
    if (each.count != fields->count + 1) {
        body->compound.body.items[0] = stmt_new(im->arena, STMT_UNSUPPORTED, function->loc);
        body->compound.body.items[0]->unsupported = "the implicit assignment of this C++ class";
        return;
    }
    for (size_t i = 0; i < each.count; i++) {
        Expr *run = i < fields->count ? copy_run(im, function, &i, kind) : NULL;
        Stmt *stmt = run ? stmt_new(im->arena, STMT_EXPR, function->loc) : each.items[i];
        if (run)
            stmt->expr = run;
        vec_push(im->arena, &merged, stmt);
    }
    body->compound.body = merged;
}

Stmt *cxx_import_member_body(Importer *im, FunctionDecl *function, CXCursor definition) {
    complete_type(im, function->member.parent->type);
    if (function->member.parent->type->kind != TYPE_RECORD)
        return stmt_new(im->arena, STMT_COMPOUND, function->loc); /* its signature is refused */
    if (function->member.kind == MEMBER_CONSTRUCTOR)
        import_initializers(im, function, definition);
    CXCursor compound = cursor_body(definition);
    if (clang_Cursor_isNull(compound))
        return stmt_new(im->arena, STMT_COMPOUND, function->loc);
    Stmt *body = import_outermost_compound(im, compound);
    SpecialMember kind = cxx_special_kind(definition);
    if (clang_CXXMethod_isDefaulted(definition) &&
        (kind == SPECIAL_COPY_ASSIGN || kind == SPECIAL_MOVE_ASSIGN))
        merge_assignments(im, function, kind, body);
    return body;
}
