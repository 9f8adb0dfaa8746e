/* Names, calls, members and casts; and the dispatch to the other kinds of expression. */
#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/cxx/cxx.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/objc.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/reparse.h"
#include "options/edition.h"
#include "tree/encoding.h"
#include "tree/evaluate.h"
#include "tree/walk.h"

#include <string.h>

Expr *node_new(Importer *im, ExprKind kind, CXCursor cursor) {
    return expr_new(im->arena, kind, import_value_type(im, cursor), import_loc(im, cursor));
}

Expr *node_unsupported(Importer *im, CXCursor cursor, const char *what) {
    Expr *expr = node_new(im, EXPR_UNSUPPORTED, cursor);
    expr->unsupported = what;
    return expr;
}

static Expr *lvalue_new(Importer *im, ExprKind kind, CXCursor cursor) {
    Expr *expr = expr_new(im->arena, kind, import_type(im, clang_getCursorType(cursor)),
                          import_loc(im, cursor));
    expr->is_lvalue = true;
    return expr;
}

static VarDecl *find_catch_parameter(const Importer *im, const char *name) {
    for (const Body *body = im->body; body; body = body->outer) {
        for (size_t i = body->variables.count; i-- > 0;) {
            VarDecl *variable = body->variables.items[i].variable;
            if (variable->is_catch_parameter && string_equal(variable->name, name))
                return variable;
        }
    }
    return NULL;
}

VarDecl *find_variable(Importer *im, CXCursor declaration) {
    if (declaration.kind == CXCursor_UnexposedDecl && is_cxx(im) &&
        clang_getCursorLinkage(declaration) > CXLinkage_NoLinkage)
        return *mangled_name(im, declaration) ? import_global(im, declaration)
                                              : NULL; /* the instance of a variable template */
    if (declaration.kind == CXCursor_UnexposedDecl) {
        const Body *body = im->body;
        while (body->outer && (body->closure || body->owner.block))
            body = body->outer;
        const MethodDecl *method = body->owner.method;
        bool is_self = string_equal(cursor_name(im->scratch, declaration), "self");
        return !method ? NULL : is_self ? method->self : method->cmd;
    }
    VarDecl *known = cursor_map_get(&im->decls, declaration);
    if (known)
        return known;
    if (declaration.kind != CXCursor_VarDecl)
        return NULL;
    if (clang_getCursorLinkage(declaration) != CXLinkage_NoLinkage)
        return import_global(im, declaration);
    return find_catch_parameter(im, cursor_name(im->scratch, declaration));
}

/* The tree has what all declarations say, but clang goes by those that it has seen so far. */
static const char described_later[] =
    "a use of a symbol whose attributes or type are completed later";

static bool is_completed_after(CXType type, CXSourceLocation use) {
    type = clang_getCanonicalType(type);
    if (type.kind != CXType_Record)
        return false;
    CXCursor definition = clang_getCursorDefinition(clang_getTypeDeclaration(type));
    return !clang_Cursor_isNull(definition) &&
           clang_isBeforeInTranslationUnit(use, clang_getCursorLocation(definition));
}

static bool global_is_described_later(const Importer *im, const VarDecl *variable,
                                      CXCursor cursor) {
    CXSourceLocation use = clang_getCursorLocation(cursor);
    return alignment_is_given_after(im, &variable->attributes, use) ||
           (!variable->definition && (linkage_is_given_after(im, &variable->attributes, use) ||
                                      is_completed_after(clang_getCursorType(cursor), use)));
}

static bool function_is_described_later(const Importer *im, const FunctionDecl *function,
                                        CXCursor cursor) {
    CXSourceLocation use = clang_getCursorLocation(cursor);
    const FunctionType *type = &function->type->function;
    bool is_later = linkage_is_given_after(im, &function->attributes, use) ||
                    (type->result->kind == TYPE_RECORD &&
                     is_completed_after(clang_getResultType(clang_getCursorType(cursor)), use));
    for (unsigned i = 0; i < type->param_count; i++)
        is_later |= type->params[i].type->kind == TYPE_RECORD &&
                    is_completed_after(clang_getArgType(clang_getCursorType(cursor), i), use);
    return is_later &&
           clang_Cursor_isNull(clang_getCursorDefinition(clang_getCursorReferenced(cursor)));
}

static Expr *import_variable_reference(Importer *im, CXCursor cursor, CXCursor declaration) {
    VarDecl *variable = find_variable(im, declaration);
    if (!variable)
        return node_unsupported(im, cursor, "a variable declared in this way");
    if (variable->storage == STORAGE_GLOBAL && global_is_described_later(im, variable, cursor))
        return node_unsupported(im, cursor, described_later);
    SourceLoc loc = import_loc(im, cursor);
    im->unevaluated_count += is_cxx(im) && variable->type->qualifiers.is_const &&
                             (variable->storage == STORAGE_GLOBAL ||
                              (variable->init && expr_may_be_constant(variable->init)));
    Expr *expr = reference_variable(im, variable, loc.file ? loc : variable->loc);
    if (expr->kind != EXPR_VARIABLE)
        return cxx_referent(im, expr);
    if (expr->variable.is_captured && cxx_may_be_named_constant(im, variable))
        return node_unsupported(im, cursor, "a captured constant that a builtin computes, in C++");
    /* An array's length may be declared only later. */
    if (variable->storage == STORAGE_GLOBAL && type_is_array(variable->type))
        expr->type = import_type(im, clang_getCursorType(cursor));
    expr->is_lvalue = !type_is_void(expr->type) || expr->type->qualifiers.is_const;
    return cxx_referent(im, expr);
}

/* A constant whose symbol we cannot emit can still be read. */
static Expr *import_unemitted_variable(Importer *im, CXCursor cursor, CXCursor declaration,
                                       const char *what) {
    const Type *type = import_type(im, clang_getCursorType(declaration));
    uint64_t value;
    if (declaration.kind != CXCursor_VarDecl || !type_is_integer(type) ||
        type->size > sizeof value || !type->qualifiers.is_const ||
        !cursor_integer_value(cursor, &value))
        return node_unsupported(im, cursor, what);
    SourceLoc loc = import_loc(im, cursor);
    VarDecl *constant =
        variable_new(im, cursor_name(im->arena, declaration), type, STORAGE_GLOBAL, loc);
    constant->init = expr_integer(im->arena, type->unqualified, value, loc);
    constant->is_named_constant = constant->is_constexpr = true;
    constant->attributes.unsupported = "constexpr";
    return expr_variable(im->arena, constant, loc);
}

static Expr *import_reference(Importer *im, CXCursor cursor) {
    CXCursor declaration = clang_getCursorReferenced(cursor);
    if (declaration.kind == CXCursor_EnumConstantDecl)
        return import_integer(im, cursor);
    CursorVec argument = is_cxx(im) && !*cursor_name(im->scratch, cursor)
                             ? cursor_operands(im->scratch, cursor)
                             : (CursorVec){0};
    if (argument.count == 1) /* what a template's parameter stands for */
        return import_expr(im, argument.items[0], USE_OPERAND);
    const char *unsupported = cxx_declaration_name(im, declaration);
    if (unsupported)
        return import_unemitted_variable(im, cursor, declaration, unsupported);
    if (declaration.kind == CXCursor_FieldDecl ||
        (cursor_is_function(declaration) && declaration.kind != CXCursor_FunctionDecl &&
         !clang_CXXMethod_isStatic(declaration)))
        return node_unsupported(im, cursor, "this use of a C++ member");
    Expr *binding = cxx_bound_part(im, declaration, import_loc(im, cursor));
    if (binding)
        return binding;
    if (!cursor_is_function(declaration))
        return import_variable_reference(im, cursor, declaration);

    FunctionDecl *function = import_function(im, declaration);
    bool is_builtin = cursor_canonical_type(cursor).kind == CXType_Unexposed;
    const Type *type = is_builtin ? function->type : import_type(im, clang_getCursorType(cursor));
    if (type->kind != TYPE_FUNCTION)
        return node_unsupported(im, cursor, "a function with this calling convention");
    if (function_is_described_later(im, function, cursor))
        return node_unsupported(im, cursor, described_later);
    Expr *expr = expr_new(im->arena, EXPR_FUNCTION, type, import_loc(im, cursor));
    expr->function = function;
    uint64_t implied = UINT64_C(1) << ATTR_WEAK_IMPORT | (uint64_t)is_cxx(im) << ATTR_NOTHROW;
    if (function->attributes.flags && !function->is_replaceable)
        expr->late_attributes =
            function->attributes.flags & ~import_flag_attributes(im, declaration).flags & ~implied;
    return expr;
}

/* C23 passes nullptr at its own type, which the tree lacks. */
Expr *import_extra_argument(Importer *im, CXCursor cursor) {
    return cursor_canonical_type(cursor).kind == CXType_NullPtr && !is_cxx(im)
               ? node_unsupported(im, cursor, "nullptr as a variadic argument in C")
               : import_expr(im, cursor, USE_OPERAND);
}

/* The source of a copy is bound to a reference, which gives a value a place. */
static Expr *import_struct_copy(Importer *im, CXCursor cursor, const CursorVec *operands) {
    bool is_assignment = operands->count > 1;
    Expr *target = is_assignment ? import_expr(im, operands->items[0], USE_OPERAND) : NULL;
    Expr *source = import_without_conversions(im, vec_last(operands));
    if (!is_assignment && source->kind == EXPR_OPAQUE && !source->is_lvalue) {
        source->opaque.is_unique = false; /* before C++17 a property's new value is copied */
        return expr_cast(im->arena, CAST_NO_OP, source->type, source);
    }
    source->is_elided_copy |= !is_assignment && !source->is_lvalue;
    if (!is_assignment)
        return load_if_lvalue(im, source);
    if (!source->is_lvalue) {
        Expr *temporary = expr_new(im->arena, EXPR_TEMPORARY, source->type, source->loc);
        temporary->is_lvalue = true;
        temporary->operand = source;
        source = temporary;
    }
    Expr *assignment = lvalue_new(im, EXPR_ASSIGN, cursor);
    assignment->binary.op = BINARY_ASSIGN;
    assignment->binary.left = target;
    assignment->binary.right = load_if_lvalue(im, source);
    return assignment;
}

/* Builtins such as __builtin_constant_p look at an argument without evaluating it, so the lowering
 * would never reach the part that it must refuse. */
static Expr *unsupported_if_inspected(Importer *im, CXCursor cursor, Expr *call) {
    const FunctionDecl *callee = expr_direct_callee(call);
    const Expr *part = callee && string_starts_with(callee->name, "__builtin_")
                           ? expr_find_unsupported(call)
                           : NULL;
    return part ? node_unsupported(im, cursor, part->unsupported) : call;
}

static Expr *import_call(Importer *im, CXCursor cursor) {
    CursorVec operands = cursor_operands(im->scratch, cursor);
    if (cxx_is_plain_copy(im, cursor))
        return import_struct_copy(im, cursor, &operands);
    Expr *cxx = is_cxx(im) ? cxx_import_call(im, cursor) : NULL;
    if (cxx)
        return cxx;
    Expr *callee = import_expr(im, operands.items[0], USE_OPERAND);
    const FunctionType *type = type_callee(callee->type);
    if (!type)
        return node_unsupported(im, cursor,
                                callee->kind == EXPR_UNSUPPORTED
                                    ? callee->unsupported
                                    : "a call with this calling convention");
    Expr *call = node_new(im, EXPR_CALL, cursor);
    call->call.callee = callee;
    if (!expr_direct_callee(call) && callee->type->kind != TYPE_BLOCK_POINTER &&
        !cxx_read_noexcept(im, operands.items[0], &call->call.is_noexcept))
        return node_unsupported(im, cursor, "a call through a pointer that may be noexcept");
    for (size_t i = 1; i < operands.count; i++) {
        vec_push(im->arena, &call->call.args,
                 i > type->param_count
                     ? import_extra_argument(im, operands.items[i])
                     : cxx_import_argument(im, operands.items[i], clang_getCursorReferenced(cursor),
                                           i - 1, type->params[i - 1]));
    }
    call = unsupported_if_inspected(im, cursor, call);
    return is_cxx(im) && call->kind == EXPR_CALL ? cxx_finish_call(im, call) : call;
}

Expr *member_of(Importer *im, Expr *base, FieldDecl *field, SourceLoc loc) {
    bool is_arrow = base->type->kind == TYPE_POINTER;
    Qualifiers outer = (is_arrow ? base->type->pointee : base->type)->qualifiers;
    Qualifiers qualifiers = field->type->qualifiers;
    qualifiers.is_const |= outer.is_const;
    qualifiers.is_volatile |= outer.is_volatile;
    Expr *member =
        expr_new(im->arena, EXPR_MEMBER, type_qualified(im->types, field->type, qualifiers), loc);
    member->is_lvalue = is_arrow || base->is_lvalue;
    member->is_xvalue = !is_arrow && base->is_xvalue && !field->type->reference;
    member->may_be_xvalue = !is_arrow && base->may_be_xvalue && !field->type->reference;
    member->member.base = base;
    member->member.field = field;
    member->member.is_arrow = is_arrow;
    return member;
}

static bool contains_anonymously(Importer *im, const Type *type, const RecordDecl *inner);

static FieldDecl *anonymous_member_towards(Importer *im, const Type *type,
                                           const RecordDecl *inner) {
    complete_type(im, type);
    const FieldVec *fields = &type->record->fields;
    for (size_t i = 0; i < fields->count; i++)
        if (!*fields->items[i]->name && !fields->items[i]->is_base &&
            contains_anonymously(im, fields->items[i]->type, inner))
            return fields->items[i];
    return NULL;
}

static bool contains_anonymously(Importer *im, const Type *type, const RecordDecl *inner) {
    return type->kind == TYPE_RECORD &&
           (type->record == inner || anonymous_member_towards(im, type, inner));
}

/* libclang leaves out steps through anonymous members. */
static Expr *import_field_access(Importer *im, CXCursor cursor, Expr *base, FieldDecl *field) {
    SourceLoc loc = import_loc(im, cursor);
    for (;;) {
        const Type *type = base->type->kind == TYPE_POINTER ? base->type->pointee : base->type;
        if (type->kind == TYPE_RECORD && type->record == field->parent)
            return cxx_referent(im, member_of(im, base, field, loc));
        FieldDecl *step =
            type->kind == TYPE_RECORD ? anonymous_member_towards(im, type, field->parent) : NULL;
        if (!step && is_cxx(im))
            step = cxx_find_base(im, type, field->parent->type);
        if (!step)
            return node_unsupported(im, cursor, "a member of this type");
        base = member_of(im, base, step, loc);
    }
}

/* The object is evaluated, though it is not needed. */
static Expr *import_static_member(Importer *im, CXCursor cursor, const CursorVec *operands) {
    Expr *object = operands->count ? import_expr(im, operands->items[0], USE_IGNORED) : NULL;
    Expr *member = import_reference(im, cursor);
    if (member->kind == EXPR_FUNCTION)
        member->named_through = object;
    if (!object || member->kind == EXPR_FUNCTION)
        return member;
    Expr *both = expr_new(im->arena, EXPR_BINARY, member->type, member->loc);
    both->is_lvalue = member->is_lvalue;
    both->binary.op = BINARY_COMMA;
    both->binary.left = object;
    both->binary.right = member;
    return both;
}

static Expr *import_member(Importer *im, CXCursor cursor) {
    CursorVec operands = cursor_operands(im->scratch, cursor);
    CXCursor member = clang_getCursorReferenced(cursor);
    bool is_static = member.kind == CXCursor_VarDecl || member.kind == CXCursor_EnumConstantDecl ||
                     clang_CXXMethod_isStatic(member);
    if (is_static)
        return import_static_member(im, cursor, &operands);
    if (cursor_is_function(member))
        return node_unsupported(im, cursor, "this use of a C++ member");
    Expr *base = operands.count ? import_expr(im, operands.items[0], USE_OBJECT)
                                : cxx_this(im, import_loc(im, cursor));
    if (base->kind == EXPR_UNSUPPORTED)
        return node_unsupported(im, cursor, base->unsupported);
    if (member.kind == CXCursor_FieldDecl)
        return import_field_access(im, cursor, base, import_field(im, member));

    Expr *expr =
        lvalue_new(im, member.kind == CXCursor_ObjCIvarDecl ? EXPR_IVAR : EXPR_ISA, cursor);
    if (expr->kind == EXPR_ISA) {
        expr->operand = base;
        return expr;
    }
    expr->ivar.base = base;
    expr->ivar.decl = import_ivar(im, member);
    if (expr->ivar.decl->is_signed_selector)
        expr->type = expr->ivar.decl->type;
    expr->ivar.is_arrow = type_is_pointer(base->type);
    expr->ivar.is_free = !import_loc(im, operands.items[0]).file;
    return expr;
}

static Expr *import_subscript(Importer *im, CXCursor cursor) {
    CursorVec operands = cursor_operands(im->scratch, cursor);
    Expr *first = import_expr(im, operands.items[0], USE_OPERAND);
    Expr *second = import_expr(im, operands.items[1], USE_OPERAND);
    bool is_index_first = type_is_integer(first->type);
    Expr *base = is_index_first ? second : first;
    if (!base->type->element || has_unknown_stride(base->type))
        return node_unsupported(im, cursor, "a subscript of this type");
    bool is_vector = base->type->kind == TYPE_VECTOR;
    const Type *type = is_vector
                           ? type_qualified(im->types, base->type->element, base->type->qualifiers)
                           : base->type->pointee;
    Expr *expr = expr_new(im->arena, EXPR_SUBSCRIPT, type, import_loc(im, cursor));
    expr->is_lvalue = is_vector ? base->is_lvalue : !type_is_void(type);
    if (is_cxx(im) && expr_is_cast(base, CAST_ARRAY_DECAY)) {
        expr->is_xvalue = base->cast.operand->is_xvalue;
        expr->may_be_xvalue = base->cast.operand->may_be_xvalue;
    }
    expr->subscript.base = base;
    expr->subscript.index = is_index_first ? first : second;
    expr->subscript.is_index_first = is_index_first;
    return expr;
}

/* Imports the bounds in the type name, and returns the operand, which comes after them. */
static CXCursor split_type_name(Importer *im, CXCursor cursor, const Type *type) {
    CursorVec operands = cursor_operands(im->scratch, cursor);
    CXCursor operand = operands.items[--operands.count];
    import_variable_bounds(im, type, operands);
    return operand;
}

/* Under (__bridge void *) no result is reclaimed, so what looked like that copies a block. */
static void correct_unreclaimed_block(Expr *operand) {
    for (; operand->kind == EXPR_CAST && operand->cast.kind != CAST_ARC_PRODUCE;
         operand = operand->cast.operand)
        if (operand->cast.kind == CAST_BLOCK_TO_OBJECT &&
            expr_is_cast(operand->cast.operand, CAST_ARC_RECLAIM))
            operand->cast.operand->cast.kind = CAST_ARC_EXTEND_BLOCK;
}

static Expr *import_cast(Importer *im, CXCursor cursor) {
    bool is_bridged = cursor.kind == CXCursor_ObjCBridgedCastExpr;
    const Type *type = import_value_type(im, cursor);
    CXCursor operand_cursor = split_type_name(im, cursor, type);
    Use use = is_bridged ? USE_BRIDGED : type_is_void(type) ? USE_IGNORED : USE_OPERAND;
    Expr *operand = import_expr(im, operand_cursor, use);
    Expr *cxx = cxx_cast(im, cursor, operand);
    if (cxx)
        return cxx;
    if (is_bridged && !type_is_retainable(type))
        correct_unreclaimed_block(operand);
    Expr *cast = convert_value(im, operand, operand_cursor, type, true);
    cast->loc = import_loc(im, cursor);
    if (cast->kind == EXPR_CAST)
        cast->cast.is_bridged = is_bridged;
    return cast;
}

static Expr *import_compound_literal(Importer *im, CXCursor cursor) {
    Expr *expr = lvalue_new(im, EXPR_COMPOUND_LITERAL, cursor);
    CodeOwner owner = im->body->owner;
    expr->compound_literal.is_file_scope = !owner.function && !owner.method && !owner.block;
    CXCursor list = split_type_name(im, cursor, expr->type);
    expr->compound_literal.init = import_expr(im, list, USE_OPERAND);
    expr->is_lvalue = !is_transparent_argument(im, list);
    if (is_cxx(im)) { /* which makes it a value */
        if (type_is_array(expr->type) || expr->type->qualifiers.ownership)
            return node_unsupported(im, cursor, "a compound literal of this type in C++");
        if (expr->compound_literal.init->kind == EXPR_INIT_LIST)
            expr->compound_literal.init->init_list.is_literal = true;
        if (expr->type->kind == TYPE_RECORD || expr->compound_literal.is_file_scope)
            return expr->compound_literal.init;
        expr->is_lvalue = false;
    }
    complete_type(im, expr->type);
    if (!expr->compound_literal.is_file_scope && type_is_nontrivial(expr->type))
        vec_push(im->arena, &im->body->cleanup_objects, expr);
    return expr;
}

static Expr *import_parenthesized(Importer *im, CXCursor cursor) {
    Expr *expr = import_expr(im, cursor_operands(im->scratch, cursor).items[0], USE_OPERAND);
    expr->is_parenthesized = true;
    return expr;
}

static bool is_member_of_temporary(const Expr *value) {
    while (value->kind == EXPR_BINARY && value->binary.op == BINARY_COMMA)
        value = value->binary.right;
    if (!expr_is_cast(value, CAST_LOAD))
        return false;
    for (value = value->cast.operand; value->kind == EXPR_MEMBER && !value->member.is_arrow;)
        value = value->member.base;
    return value->kind == EXPR_TEMPORARY;
}

/* Such a member was an rvalue with an ownership, and the conversion that dropped it stood between
 * the retain and the full expression. */
static void retain_member_after_cleanups(Importer *im, const StmtVec *body) {
    Stmt *last = body->count ? vec_last(body) : NULL;
    if (!last || last->kind != STMT_EXPR || last->expr->kind != EXPR_CLEANUPS)
        return;
    Expr *full = last->expr, *retain = full->cleanups.operand;
    if (!expr_is_cast(retain, CAST_ARC_PRODUCE) || !is_member_of_temporary(retain->cast.operand))
        return;
    full->cleanups.operand = retain->cast.operand;
    retain->cast.operand = expr_cast(im->arena, CAST_NO_OP, full->type, full);
    last->expr = retain;
}

/* The full expressions inside it do not take over the literals of the one around it. */
static Expr *import_statement_expression(Importer *im, CXCursor cursor) {
    Expr *expr = node_new(im, EXPR_STATEMENT, cursor);
    ExprVec outer_literals = im->body->cleanup_objects;
    bool outer_keeps = im->body->keeps_discarded_values;
    im->body->cleanup_objects = (ExprVec){0};
    im->body->keeps_discarded_values = false;
    expr->statement =
        import_value_compound(im, cursor_child_of_kind(cursor, CXCursor_CompoundStmt));
    im->body->keeps_discarded_values = outer_keeps;
    im->body->cleanup_objects = outer_literals;
    if (im->options->edition->retains_members_late && expr->statement->kind == STMT_COMPOUND)
        retain_member_after_cleanups(im, &expr->statement->compound.body);
    return expr;
}

/* typeof hides typedef names, so this puts back the one that the type is built on. */
static const Type *restore_sugar(TypeTable *types, const Type *type, const Type *named) {
    if (type_same(type, named)) {
        Sugar sugar = named->sugar;
        sugar.is_typedef |= type->qualifiers.is_const;
        return type_with_sugar(types, type_qualified(types, named, type->qualifiers), sugar);
    }
    if (type->kind == TYPE_ARRAY)
        return type_array_of(types, restore_sugar(types, type->element, named), type->count);
    if (type->kind != TYPE_POINTER)
        return type;
    const Type *pointer = type_pointer_to(types, restore_sugar(types, type->pointee, named));
    return type_qualified(types, pointer, type->qualifiers);
}

static Expr *import_encode(Importer *im, CXCursor cursor) {
    CXCursor pointer = reparse_operand(im, cursor);
    if (clang_Cursor_isNull(pointer))
        return node_unsupported(im, cursor, "an @encode that macros piece together");
    const Type *encoded = import_type(im, clang_getPointeeType(cursor_canonical_type(pointer)));
    CXCursor cast = cursor_child_of_kind(pointer, CXCursor_CStyleCastExpr);
    CXCursor name = cursor_child_of_kind(cast, CXCursor_TypeRef);
    if (clang_getCursorReferenced(name).kind == CXCursor_TypedefDecl)
        encoded = restore_sugar(im->types, encoded, import_type(im, clang_getCursorType(name)));
    Expr *expr = lvalue_new(im, EXPR_ENCODE, cursor);
    expr->encoded = encoded;
    expr->string = (StringValue){.length = expr->type->count - 1, .unit_size = 1};
    vec_push(im->scratch, &im->encodings, expr);
    return expr;
}

void spell_encodings(Importer *im) {
    CompileOptions as_parsed = *im->options;
    as_parsed.edition = edition_default();
    for (size_t i = 0; i < im->encodings.count; i++) {
        Expr *expr = im->encodings.items[i];
        /* The tree has each type as it finally is, but clang encodes what it has seen so far. */
        if (strlen(encoding_of_type(
                (EncodingSite){im->scratch, &as_parsed, .definitions_seen = SIZE_MAX},
                expr->encoded)) != expr->string.length) {
            expr->kind = EXPR_UNSUPPORTED;
            expr->unsupported = "an @encode of a type that is completed later or is not lowered";
            continue;
        }
        expr->string.bytes = encoding_of_type(
            (EncodingSite){im->arena, im->options, .definitions_seen = SIZE_MAX}, expr->encoded);
        expr->string.length = strlen(expr->string.bytes);
    }
}

static Expr *import_simple(Importer *im, CXCursor cursor) {
    Expr *expr;
    switch (cursor.kind) {
    case CXCursor_BuiltinBitCastExpr: return node_unsupported(im, cursor, "__builtin_bit_cast");
    case CXCursor_LambdaExpr: return cxx_import_lambda(im, cursor);
    case CXCursor_CXXThrowExpr: {
        CursorVec operands = cursor_operands(im->scratch, cursor);
        expr = node_new(im, EXPR_THROW, cursor);
        expr->operand = operands.count ? import_expr(im, operands.items[0], USE_OPERAND) : NULL;
        return expr;
    }
    case CXCursor_CXXDynamicCastExpr: return cxx_import_dynamic_cast(im, cursor);
    case CXCursor_CXXParenListInitExpr: return cxx_import_parenthesized_list(im, cursor);
    case CXCursor_CXXTypeidExpr: return cxx_import_typeid(im, cursor);
    case CXCursor_GNUNullExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
        expr = expr_integer(im->arena, type_ptrdiff_t(im->types), 0, import_loc(im, cursor));
        return cursor.kind == CXCursor_GNUNullExpr || !is_cxx(im)
                   ? expr
                   : expr_cast(im->arena, CAST_NULL_TO_POINTER, type_nullptr(im->types), expr);
    case CXCursor_ImaginaryLiteral:
        expr = node_new(im, EXPR_IMAGINARY, cursor);
        expr->operand = import_node(im, cursor_operands(im->scratch, cursor).items[0]);
        return expr;
    case CXCursor_ObjCStringLiteral:
        expr = node_new(im, EXPR_OBJC_STRING, cursor);
        expr->string = import_string(im, cursor_operands(im->scratch, cursor).items[0])->string;
        return expr;
    case CXCursor_StmtExpr: return import_statement_expression(im, cursor);
    case CXCursor_AddrLabelExpr:
        expr = node_new(im, EXPR_LABEL_ADDRESS, cursor);
        expr->label = import_label(
            im, clang_getCursorReferenced(cursor_child_of_kind(cursor, CXCursor_LabelRef)));
        return expr;
    case CXCursor_ObjCProtocolExpr:
        expr = node_new(im, EXPR_PROTOCOL, cursor);
        expr->protocol = import_protocol(im, clang_getCursorReferenced(cursor));
        import_protocol_members(im, expr->protocol);
        return expr;
    default:
        return node_unsupported(im, cursor,
                                string_take(im->arena, clang_getCursorKindSpelling(cursor.kind)));
    }
}

Expr *import_node(Importer *im, CXCursor cursor) {
    const char *unsupported = cxx_expression_name(im, cursor);
    if (unsupported)
        return node_unsupported(im, cursor, unsupported);
    switch (cursor.kind) {
    case CXCursor_DeclRefExpr:
    case CXCursor_ObjCSelfExpr: return import_reference(im, cursor);
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_ObjCBoolLiteralExpr: return import_integer(im, cursor);
    case CXCursor_FloatingLiteral: return import_floating(im, cursor);
    case CXCursor_StringLiteral: return import_string(im, cursor);
    case CXCursor_ParenExpr: return import_parenthesized(im, cursor);
    case CXCursor_UnaryOperator: return import_unary(im, cursor);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: return import_binary(im, cursor);
    case CXCursor_ConditionalOperator: {
        CursorVec operands = cursor_operands(im->scratch, cursor);
        return import_conditional(im, cursor, &operands);
    }
    case CXCursor_CallExpr: return import_call(im, cursor);
    case CXCursor_MemberRefExpr:
        return is_pseudo_object(im, cursor) ? import_pseudo_read(im, cursor)
                                            : import_member(im, cursor);
    case CXCursor_ArraySubscriptExpr: return import_subscript(im, cursor);
    case CXCursor_CXXThisExpr: return cxx_this(im, import_loc(im, cursor));
    case CXCursor_CXXNewExpr: return cxx_import_new(im, cursor);
    case CXCursor_CXXDeleteExpr: return cxx_import_delete(im, cursor);
    case CXCursor_SizeOfPackExpr: return import_integer(im, cursor);
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CStyleCastExpr:
    case CXCursor_ObjCBridgedCastExpr: return import_cast(im, cursor);
    case CXCursor_CompoundLiteralExpr: return import_compound_literal(im, cursor);
    case CXCursor_InitListExpr: return import_init_list(im, cursor);
    case CXCursor_UnaryExpr: return import_size_query(im, cursor);
    case CXCursor_GenericSelectionExpr: return import_generic_selection(im, cursor);
    case CXCursor_BlockExpr: return import_block(im, cursor);
    case CXCursor_ObjCMessageExpr: return import_message(im, cursor);
    case CXCursor_ObjCSelectorExpr: return import_selector(im, cursor);
    case CXCursor_ObjCEncodeExpr: return import_encode(im, cursor);
    case CXCursor_ObjCAvailabilityCheckExpr: return import_availability(im, cursor);
    case CXCursor_UnexposedExpr: return import_unexposed(im, cursor);
    default: return import_simple(im, cursor);
    }
}
