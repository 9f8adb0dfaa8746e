/* The calls of C++. To libclang a construction, a call of a member, an overloaded operator and a
 * pseudo-destructor are all call expressions, told apart by what they refer to and by where the
 * callee stands among the children. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/attributes.h"
#include "frontend/libclang/scope.h"
#include "tree/evaluate.h"

const Type *cxx_this_type(Importer *im) {
    const Body *body = im->body;
    while (body->outer && (body->closure || body->owner.block))
        body = body->outer;
    const FunctionDecl *function = body->owner.function;
    return function && function->member.kind
               ? type_pointer_to(im->types, function->member.parent->type)
               : NULL;
}

Expr *cxx_this(Importer *im, SourceLoc loc) {
    const Body *body = im->body;
    if (body->filled_list)
        return cxx_filled_object(im, body->filled_list);
    while (body->owner.block)
        body = body->outer;
    const FunctionDecl *function = body->owner.function;
    if (body->closure && body != im->body)
        reference_variable(im, function->params.items[0], loc);
    if (body->closure)
        return cxx_captured_this(im, body->closure, loc);
    if (!function || !function->member.kind)
        return cxx_unsupported(im, type_void_pointer(im->types), loc, "`this` in this place");
    if (im->body->owner.block)
        reference_variable(im, function->params.items[0], loc);
    return expr_new(im->arena, EXPR_THIS, type_pointer_to(im->types, function->member.parent->type),
                    loc);
}

/* --- Arguments --- */

static bool is_default_argument(Importer *im, CXCursor argument) {
    return argument.kind == CXCursor_UnexposedExpr && !import_loc(im, argument).file &&
           !cursor_children(im->scratch, argument).count;
}

/* Its temporaries belong to the full expression around the call. */
static Expr *import_default_argument(Importer *im, CXCursor declaration, unsigned index,
                                     const Type *type, unsigned use) {
    CursorVec parts = cursor_operands(im->scratch, clang_Cursor_getArgument(declaration, index));
    if (!parts.count)
        parts = cursor_operands(
            im->scratch, clang_Cursor_getArgument(clang_getCanonicalCursor(declaration), index));
    size_t block_count = im->blocks.count;
    Expr *value = parts.count ? cxx_import_for(im, vec_last(&parts), type, use | USE_FULL) : NULL;
    if (!value || im->blocks.count != block_count ||
        (!type_same(value->type, type) && !type_is_pointer(type)))
        return cxx_unsupported(im, type, im->body->statement, "this C++ default argument");
    return cxx_join_full_expression(im, value);
}

Expr *cxx_import_argument(Importer *im, CXCursor argument, CXCursor declaration, unsigned index,
                          ParamType param) {
    unsigned use = param.is_consumed && type_is_retainable(param.type) ? USE_PRODUCED : USE_OPERAND;
    Expr *value = clang_Cursor_isNull(argument) || (is_cxx(im) && is_default_argument(im, argument))
                      ? import_default_argument(im, declaration, index, param.type, use)
                      : cxx_import_for(im, argument, param.type, use);
    if (param.is_noescape)
        note_noescape_argument(value);
    return value;
}

/* Appends the arguments for the function's parameters that `args` does not cover yet. `skipped`
 * is how many of the call's own it covers. */
static void add_arguments(Importer *im, CXCursor call, CXCursor declaration, unsigned skipped,
                          ExprVec *args) {
    const FunctionDecl *function = import_function(im, declaration);
    const FunctionType *type = &function->type->function;
    size_t hidden = function->member.kind != MEMBER_NONE;
    for (int i = (int)skipped; i < clang_Cursor_getNumArguments(call); i++) {
        CXCursor argument = clang_Cursor_getArgument(call, i);
        size_t index = i - skipped;
        vec_push(im->arena, args,
                 index + hidden < type->param_count
                     ? cxx_import_argument(im, argument, declaration, index,
                                           type->params[index + hidden])
                     : import_extra_argument(im, argument));
    }
}

/* --- Construction --- */

static Expr *construction(Importer *im, const Type *type, CXCursor constructor, SourceLoc loc) {
    const char *unsupported = cxx_declaration_name(im, constructor);
    if (unsupported)
        return cxx_unsupported(im, type, loc, unsupported);
    Expr *expr = expr_new(im->arena, EXPR_CONSTRUCT, type_without_qualifiers(im->types, type), loc);
    if (!cxx_is_trivial_member(im, constructor))
        expr->construct.constructor = import_function(im, constructor);
    im->unevaluated_count +=
        expr->construct.constructor && expr->construct.constructor->is_constexpr;
    return expr;
}

Expr *cxx_construct(Importer *im, const Type *type, CXCursor constructor, Expr *first,
                    SourceLoc loc) {
    Expr *expr = construction(im, type, constructor, loc);
    if (expr->kind != EXPR_CONSTRUCT || !expr->construct.constructor)
        return first && expr->kind == EXPR_CONSTRUCT ? load_if_lvalue(im, first) : expr;
    const FunctionType *callee = &expr->construct.constructor->type->function;
    for (size_t i = 1; i < callee->param_count; i++)
        vec_push(im->arena, &expr->construct.args,
                 i == 1 && first ? cxx_bind(im, first, callee->params[i].type)
                                 : cxx_import_argument(im, clang_getNullCursor(), constructor,
                                                       i - 1, callee->params[i]));
    return expr;
}

/* Whether what has no arguments ends in the brackets that ask for value-initialisation. They may
 * hold an empty pack. */
static bool has_empty_brackets(Importer *im, CXCursor cursor) {
    TokenVec tokens = tokens_of(im->scratch, cursor);
    size_t last = tokens.count - 1;
    return tokens.count > 1 &&
           (token_is(&tokens, last - 1, "...") ||
            (token_is(&tokens, last - 1, "(") && token_is(&tokens, last, ")")) ||
            (token_is(&tokens, last - 1, "{") && token_is(&tokens, last, "}")));
}

/* Whether a macro may be the brackets, or stand between them. */
static bool may_hide_brackets(Importer *im, CXCursor cursor) {
    TokenVec tokens = tokens_of(im->scratch, cursor);
    if (!cursor_is_spelled_in_place(cursor) || !tokens.count)
        return true;
    size_t last = tokens.count - 1;
    last -= last && (token_is(&tokens, last, ")") || token_is(&tokens, last, "}"));
    MacroBody macro = scope_macro_at(im, tokens.items[last].text, clang_getCursorLocation(cursor));
    return macro.is_unsure || macro.tokens.count;
}

/* What looks the same but names no type: @{}, __builtin_LINE(), a trait of a pack. */
bool cxx_is_scalar_value(Importer *im, CXCursor cursor) {
    if (!is_cxx(im) || !has_empty_brackets(im, cursor))
        return false;
    const char *first = token_at(im->scratch, cursor);
    uint64_t value;
    return !string_equal(first, "@") && !string_starts_with(first, "__builtin") &&
           !(cursor_integer_value(cursor, &value) && value);
}

static Expr *import_construction(Importer *im, CXCursor cursor, CXCursor constructor) {
    const Type *type = import_type(im, clang_getCursorType(cursor));
    Expr *expr = construction(im, type, constructor, import_loc(im, cursor));
    if (expr->kind != EXPR_CONSTRUCT)
        return expr;
    bool has_arguments = clang_Cursor_getNumArguments(cursor) > 0;
    if (!has_arguments && !cxx_is_user_provided(constructor)) {
        if (may_hide_brackets(im, cursor))
            return node_unsupported(im, cursor, "an implicit C++ constructor called by a macro");
        expr->construct.zeroes = has_empty_brackets(im, cursor);
    }
    if (expr->construct.constructor) {
        vec_push(im->scratch, &im->body->constructions, cursor);
        add_arguments(im, cursor, constructor, 0, &expr->construct.args);
        im->body->constructions.count--;
        return expr;
    }
    if (has_arguments)
        return load_if_lvalue(im, import_expr(im, clang_Cursor_getArgument(cursor, 0), USE_BOUND));
    return expr->construct.zeroes ? cxx_constructed_zero(im, expr->type, expr->loc) : expr;
}

/* Before C++17 a copy that may be elided refers to no constructor. One of a temporary always is;
 * one of a variable is in a `return`, which moves it unless it lives in the return slot. */
static Expr *import_elidable_copy(Importer *im, CXCursor operand, const Type *type) {
    Expr *source = import_expr(im, operand, USE_BOUND);
    if (source->kind == EXPR_UNSUPPORTED)
        return source;
    if (source->kind == EXPR_TEMPORARY) {
        source->operand->is_elided_copy = true;
        return source->operand;
    }
    source->is_xvalue = true;
    return cxx_copy(im, source, type);
}

/* --- Functions --- */

Expr *cxx_call_of(Importer *im, FunctionDecl *function, SourceLoc loc) {
    Expr *name = expr_new(im->arena, EXPR_FUNCTION, function->type, loc);
    name->function = function;
    Expr *call = expr_new(im->arena, EXPR_CALL, function->type->function.result, loc);
    call->call.callee =
        expr_cast(im->arena, CAST_FUNCTION_DECAY, type_decayed(im->types, function->type), name);
    return call;
}

Expr *cxx_finish_call(Importer *im, Expr *call) {
    const Type *result = type_callee(call->call.callee->type)->result;
    const FunctionDecl *callee = expr_direct_callee(call);
    im->unevaluated_count += callee && callee->is_constexpr && !callee->builtin;
    if (result->reference)
        call->type = result;
    return cxx_referent(im, call);
}

static Expr *destruction(Importer *im, CXCursor cursor, Expr *object) {
    Expr *expr = node_new(im, EXPR_DESTROY, cursor);
    expr->operand = object;
    return expr;
}

static Expr *import_object(Importer *im, CXCursor access) {
    CursorVec operands = cursor_operands(im->scratch, access);
    return operands.count ? import_expr(im, operands.items[0], USE_OBJECT)
                          : cxx_this(im, import_loc(im, access));
}

static bool is_assignment_operator(const char *name) {
    static const char *const comparisons[] = {
        "operator==", "operator!=", "operator<=", "operator>="};
    for (size_t i = 0; i < COUNT(comparisons); i++)
        if (string_equal(name, comparisons[i]))
            return false;
    return string_ends_with(name, "=");
}

static Expr *trivial_assignment(Importer *im, CXCursor cursor, Expr *target, bool is_operator) {
    Expr *source = import_expr(im, clang_Cursor_getArgument(cursor, is_operator), USE_BOUND);
    Expr *assignment = expr_new(im->arena, EXPR_ASSIGN, target->type, import_loc(im, cursor));
    assignment->is_lvalue = true;
    assignment->binary.op = BINARY_ASSIGN;
    assignment->binary.is_left_first = !is_operator;
    assignment->binary.left = target;
    assignment->binary.right = load_if_lvalue(im, source);
    return assignment;
}

/* `access` names the member, unless it is called as an operator. */
static Expr *import_member_call(Importer *im, CXCursor cursor, CXCursor method, CXCursor access) {
    const Type *owner = import_record(im, clang_getCursorSemanticParent(method))->type;
    if (owner->kind != TYPE_RECORD)
        return node_unsupported(im, cursor, "a member of a C++ class with a virtual base");
    bool is_operator = clang_Cursor_isNull(access);
    CursorVec operands = is_operator ? (CursorVec){0} : cursor_operands(im->scratch, access);
    CXCursor lambda =
        operands.count ? cxx_lambda_in_place(im, operands.items[0]) : clang_getNullCursor();
    if (!clang_Cursor_isNull(lambda))
        return cxx_block_of_closure(im, import_value_type(im, cursor),
                                    import_expr(im, lambda, USE_BOUND));
    Expr *object = cxx_base_object(
        im,
        is_operator ? import_expr(im, clang_Cursor_getArgument(cursor, 0), USE_BOUND)
                    : import_object(im, access),
        owner);
    bool is_virtual =
        clang_CXXMethod_isVirtual(method) && (is_operator || clang_Cursor_isDynamicCall(cursor));
    CXCursor declared = method, known = is_virtual ? cxx_devirtualize(im, method, &object) : method;
    if (!clang_Cursor_isNull(known))
        method = known;
    if (cxx_is_trivial_member(im, method))
        return method.kind == CXCursor_Destructor
                   ? destruction(im, cursor, object)
                   : trivial_assignment(im, cursor, object, is_operator);
    FunctionDecl *function = import_function(im, method);
    Expr *call = cxx_call_of(im, function, import_loc(im, cursor));
    call->call.is_virtual = clang_Cursor_isNull(known);
    if (!function->type->function.param_count)
        return node_unsupported(im, cursor, "a member function with this calling convention");
    vec_push(im->arena, &call->call.args,
             cxx_bind(im, object, function->type->function.params[0].type));
    add_arguments(im, cursor, declared, is_operator, &call->call.args);
    call->call.is_right_to_left = is_operator && is_assignment_operator(function->name);
    return cxx_finish_call(im, call);
}

static Expr *import_free_operator(Importer *im, CXCursor cursor, CXCursor declaration) {
    FunctionDecl *function = import_function(im, declaration);
    Expr *call = cxx_call_of(im, function, import_loc(im, cursor));
    add_arguments(im, cursor, declaration, 0, &call->call.args);
    call->call.is_right_to_left = is_assignment_operator(function->name);
    return cxx_finish_call(im, call);
}

/* Clang has built in the functions of namespace std that only cast a reference. */
static bool is_builtin_cast(Importer *im, CXCursor function) {
    if (function.kind != CXCursor_FunctionDecl || clang_Cursor_getNumArguments(function) != 1 ||
        !function_is_builtin(im, function))
        return false;
    enum CXTypeKind kind = cursor_canonical_type(clang_Cursor_getArgument(function, 0)).kind;
    return kind == CXType_LValueReference || kind == CXType_RValueReference;
}

static Expr *import_builtin_cast(Importer *im, CXCursor cursor, CXCursor function) {
    const Type *result = import_type(im, clang_getCursorResultType(function));
    if (!result->reference) /* __builtin_addressof is declared for no type in particular */
        result = import_value_type(im, cursor);
    Expr *object = import_expr(im, clang_Cursor_getArgument(cursor, 0), USE_BOUND);
    if (result->kind != TYPE_POINTER)
        return node_unsupported(im, cursor, "this builtin of C++");
    return cxx_referent(im, cxx_bind(im, object, result));
}

static Expr *import_builtin_operator(Importer *im, CXCursor cursor, CXCursor builtin) {
    FunctionDecl *function = cxx_builtin_operator(im, cursor, cursor_name(im->scratch, builtin));
    if (!function)
        return node_unsupported(im, cursor, "this builtin of C++");
    Expr *call = cxx_call_of(im, function, import_loc(im, cursor));
    for (unsigned i = 0; i < function->type->function.param_count; i++)
        vec_push(im->arena, &call->call.args,
                 cxx_import_argument(im, clang_Cursor_getArgument(cursor, i), clang_getNullCursor(),
                                     i, function->type->function.params[i]));
    call->call.is_builtin = true;
    return call;
}

/* (object.*pointer)(arguments) */
static Expr *import_indirect_member_call(Importer *im, CXCursor cursor, CXCursor selection) {
    Expr *selected = cxx_import_member_at(im, selection);
    if (selected->kind != EXPR_MEMBER_AT)
        return node_unsupported(im, cursor, selected->unsupported);
    const FunctionType *type = type_callee(selected->binary.right->type);
    Expr *call = node_new(im, EXPR_CALL, cursor);
    if (!cxx_read_noexcept(im, cursor_operands(im->scratch, selection).items[1],
                           &call->call.is_noexcept))
        return node_unsupported(im, cursor, "a call through a pointer that may be noexcept");
    call->call.callee = selected->binary.right;
    vec_push(im->arena, &call->call.args,
             cxx_bind(im, selected->binary.left, type->params[0].type));
    for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++) {
        CXCursor argument = clang_Cursor_getArgument(cursor, i);
        vec_push(
            im->arena, &call->call.args,
            (size_t)i + 1 < type->param_count
                ? cxx_import_argument(im, argument, clang_getNullCursor(), i, type->params[i + 1])
                : import_extra_argument(im, argument));
    }
    return cxx_finish_call(im, call);
}

static Expr *import_pseudo_destructor(Importer *im, CXCursor cursor, CXCursor access) {
    CursorVec operands = cursor_operands(im->scratch, access);
    Expr *object = import_expr(im, operands.items[0], USE_OPERAND);
    if (object->is_lvalue)
        return destruction(im, cursor, object);
    if (object->type->kind != TYPE_POINTER)
        return node_unsupported(im, cursor, "a pseudo-destructor of a value");
    return destruction(im, cursor, cxx_base_object(im, object, object->type->pointee));
}

/* For f()(), libclang names f as what both calls refer to. */
static bool calls_a_result(Importer *im, CXCursor call, CXCursor callee) {
    if (cursor_same_node(callee, clang_Cursor_getArgument(call, 0)))
        return false;
    for (CursorVec inner;
         (callee.kind == CXCursor_UnexposedExpr || callee.kind == CXCursor_ParenExpr) &&
         (inner = cursor_operands(im->scratch, callee)).count == 1;)
        callee = inner.items[0];
    return callee.kind == CXCursor_CallExpr;
}

Expr *cxx_import_call(Importer *im, CXCursor cursor) {
    CXCursor target = clang_getCursorReferenced(cursor);
    CursorVec operands = cursor_operands(im->scratch, cursor);
    int argument_count = clang_Cursor_getNumArguments(cursor);
    bool has_callee = (int)operands.count > argument_count;
    if (has_callee && target.kind != CXCursor_Constructor &&
        calls_a_result(im, cursor, operands.items[0]))
        return NULL;
    CXType type = cursor_canonical_type(cursor);
    uint64_t value;
    if (im->options->cxx_year >= 2020 && cursor_is_function(target) &&
        declaration_prints_word(im->scratch, target, "consteval") &&
        type_is_integer(import_value_type(im, cursor)) && cursor_integer_value(cursor, &value))
        return import_integer(im, cursor);
    /* An operand that is no argument can also be part of the type's name. */
    if (target.kind == CXCursor_Constructor &&
        (!has_callee || operands.items[0].kind != CXCursor_MemberRefExpr))
        return import_construction(im, cursor, target);
    if (!has_callee)
        return operands.count == 1 && type.kind == CXType_Record
                   ? import_elidable_copy(im, operands.items[0], import_type(im, type))
                   : node_unsupported(im, cursor, "this C++ construction");
    CXCursor first = operands.items[0];
    bool is_operator =
        argument_count && cursor_same_node(first, clang_Cursor_getArgument(cursor, 0));
    while (!is_operator && first.kind == CXCursor_ParenExpr)
        first = cursor_operands(im->scratch, first).items[0];
    if (!is_operator && first.kind == CXCursor_BinaryOperator &&
        cursor_canonical_type(first).kind == CXType_Unexposed)
        return import_indirect_member_call(im, cursor, first);
    if (string_starts_with(cursor_name(im->scratch, cursor), "__builtin_operator_"))
        return import_builtin_operator(im, cursor, target);
    bool is_member = !is_operator && first.kind == CXCursor_MemberRefExpr;
    if (is_member && !clang_isDeclaration(clang_getCursorReferenced(first).kind))
        return import_pseudo_destructor(im, cursor, first);
    if (is_member && cursor_is_function(clang_getCursorReferenced(first)))
        target = clang_getCursorReferenced(first);
    else if (!is_operator)
        return is_builtin_cast(im, target) ? import_builtin_cast(im, cursor, target) : NULL;
    const char *unsupported = cursor_is_function(target) && !clang_CXXMethod_isStatic(target)
                                  ? cxx_declaration_name(im, target)
                                  : "this use of a C++ operator";
    if (unsupported)
        return node_unsupported(im, cursor, unsupported);
    return target.kind == CXCursor_FunctionDecl
               ? import_free_operator(im, cursor, target)
               : import_member_call(im, cursor, target, is_member ? first : clang_getNullCursor());
}
