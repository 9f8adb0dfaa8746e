/* Expressions for which libclang has no cursor kind, or whose cursor hides the essential part.
 * Their first token tells most of them apart. */
#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/reparse.h"
#include "frontend/libclang/scope.h"

#include <ctype.h>
#include <string.h>

static bool is_ext_vector_or_pointer(CXCursor cursor) {
    CXType type = cursor_canonical_type(cursor);
    if (type.kind == CXType_Pointer)
        type = clang_getCanonicalType(clang_getPointeeType(type));
    return type.kind == CXType_ExtVector;
}

/* The tokens that a swizzle has after its base: a dot or an arrow, and the accessor. */
static const char *swizzle_accessor(Importer *im, CXCursor cursor, CXCursor base) {
    CXSourceLocation from = clang_getRangeEnd(clang_getCursorExtent(base));
    CXSourceLocation to = clang_getRangeEnd(clang_getCursorExtent(cursor));
    if (clang_equalLocations(from, to))
        return NULL;
    TokenVec tokens = tokens_between(im->scratch, im->source, from, to);
    bool has_accessor =
        tokens.count > 1 && (token_is(&tokens, 0, ".") || token_is(&tokens, 0, "->"));
    return has_accessor && !scope_has_macro(im, tokens.items[1].text) ? tokens.items[1].text : "";
}

bool is_swizzle(Importer *im, CXCursor cursor, CXCursor base) {
    if (is_pseudo_object(im, base))
        return swizzle_accessor(im, cursor, base) != NULL;
    if (!is_ext_vector_or_pointer(base))
        return false;
    if (swizzle_accessor(im, cursor, base))
        return true;
    /* In a macro's body the extents agree, but no implicit conversion shrinks a vector. */
    CXType type = cursor_canonical_type(cursor), base_type = cursor_canonical_type(base);
    if (base_type.kind == CXType_Pointer)
        return type.kind != CXType_Pointer && type.kind != CXType_Bool;
    return clang_Type_getSizeOf(type) != clang_Type_getSizeOf(base_type);
}

static unsigned swizzle_index(const char *accessor, unsigned position, unsigned count) {
    if (string_equal(accessor, "lo") || string_equal(accessor, "hi"))
        return position + (*accessor == 'h' ? count : 0);
    if (string_equal(accessor, "even") || string_equal(accessor, "odd"))
        return 2 * position + (*accessor == 'o');
    bool is_numeric = tolower((unsigned char)*accessor) == 's';
    const char *names = is_numeric                  ? "0123456789abcdef"
                        : strchr("xyzw", *accessor) ? "xyzw"
                                                    : "rgba";
    return strchr(names, tolower((unsigned char)accessor[position + is_numeric])) - names;
}

static Expr *import_swizzle(Importer *im, CXCursor cursor, CXCursor base_cursor) {
    const char *accessor = swizzle_accessor(im, cursor, base_cursor);
    if (!accessor || !*accessor)
        return node_unsupported(im, cursor, "a vector swizzle inside a macro");
    Expr *base = import_expr(im, base_cursor, USE_OPERAND);
    Expr *expr = node_new(im, EXPR_SWIZZLE, cursor);
    size_t count = expr->type->kind == TYPE_VECTOR ? expr->type->count : 1;
    unsigned *indices = ARENA_ARRAY(im->arena, unsigned, count);
    bool repeats = false;
    for (size_t i = 0; i < count; i++) {
        indices[i] = swizzle_index(accessor, i, count);
        for (size_t j = 0; j < i; j++)
            repeats |= indices[j] == indices[i];
    }
    expr->swizzle.base = base;
    expr->swizzle.indices = indices;
    expr->swizzle.count = count;
    expr->swizzle.is_arrow = base->type->kind == TYPE_POINTER;
    expr->is_lvalue = !repeats && (expr->swizzle.is_arrow || base->is_lvalue);
    return expr;
}

/* The alternatives that are not chosen still make a block capture what they name. */
static Expr *import_chosen(Importer *im, const CursorVec *operands, size_t choice) {
    Expr *chosen = NULL;
    for (size_t i = 1; i < operands->count; i++) {
        Expr *alternative = import_expr(im, operands->items[i], USE_OPERAND);
        if (i == choice)
            chosen = alternative;
    }
    if (chosen)
        chosen->is_parenthesized = true;
    return chosen;
}

static Expr *import_choice(Importer *im, CXCursor cursor, const CursorVec *operands) {
    uint64_t condition;
    if (!cursor_integer_value(operands->items[0], &condition))
        return node_unsupported(im, cursor, "__builtin_choose_expr with this condition");
    return import_chosen(im, operands, condition ? 1 : 2);
}

/* Whether the operand is written after the selection's first comma. */
static bool is_association_value(Importer *im, CXCursor selection, CXCursor operand) {
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(operand));
    TokenVec tokens = tokens_through(im->scratch, selection, ")");
    CXFile file, operand_file;
    unsigned offset;
    clang_getSpellingLocation(clang_getCursorLocation(selection), &file, NULL, NULL, NULL);
    (cursor_is_spelled_in_place(selection) ? clang_getFileLocation : clang_getSpellingLocation)(
        start, &operand_file, NULL, NULL, &offset);
    if (!tokens.count || !clang_File_isEqual(file, operand_file) ||
        offset > vec_last(&tokens).offset)
        return false;
    int depth = 0;
    for (size_t i = 0; i < tokens.count && tokens.items[i].offset < offset; i++) {
        depth += token_nesting(tokens.items[i]);
        if (depth == 1 && token_is(&tokens, i, ","))
            return true;
    }
    return false;
}

/* The controlling operand, then the results. A type in its place is no child, and the selection
 * stands in for it. */
static CursorVec generic_operands(Importer *im, CXCursor selection) {
    CursorVec children = cursor_operands(im->scratch, selection), operands = {0};
    if (is_association_value(im, selection, children.items[0]))
        vec_push(im->scratch, &operands, selection);
    for (size_t i = 0; i < children.count; i++)
        vec_push(im->scratch, &operands, children.items[i]);
    return operands;
}

Expr *import_generic_selection(Importer *im, CXCursor cursor) {
    CursorVec operands = generic_operands(im, cursor);
    size_t choice = 0, matches = 0;
    /* A selection has the very type of its result, sugar and all. */
    for (size_t i = 1; i < operands.count; i++) {
        if (clang_equalTypes(clang_getCursorType(cursor), clang_getCursorType(operands.items[i]))) {
            choice = i;
            matches++;
        }
    }
    if (matches != 1)
        choice = reparse_generic_choice(im, cursor, operands.count - 1);
    if (!choice)
        return node_unsupported(im, cursor, "a _Generic that macros piece together");
    return import_chosen(im, &operands, choice);
}

static Expr *import_variable_size(Importer *im, CXCursor cursor) {
    Expr *expr = node_new(im, EXPR_SIZEOF_VLA, cursor);
    expr->size_of.is_count = string_equal(token_at(im->scratch, cursor), "_Countof");
    if (expr->size_of.is_count && im->options->edition->lacks_countof)
        return node_unsupported(im, cursor, "_Countof, which this edition takes for a function");
    CursorVec children = cursor_children(im->scratch, cursor);
    CXCursor first = children.items[0];
    const Type *type = import_type(im, clang_getCursorType(first));
    if (children.count == 1 && type_is_variable_size(type)) {
        expr->size_of.type = type;
        if (clang_isExpression(first.kind))
            expr->size_of.operand = import_expr(im, first, USE_OPERAND);
        return expr;
    }

    /* A type name's bounds are listed twice: as written, and then with their conversions. */
    CursorVec operands = cursor_operands(im->scratch, cursor);
    CXCursor object = reparse_operand(im, cursor);
    type = clang_Cursor_isNull(object) ? NULL : import_type(im, cursor_canonical_type(object));
    /* A typedef's bounds are already known, but not under the second parse's type. */
    CXCursor name = cursor_child_of_kind(cursor, CXCursor_TypeRef);
    bool names_bounds = !clang_Cursor_isNull(name) &&
                        type_is_variably_modified(import_type(im, clang_getCursorType(name)));
    if (!type || !type_is_variable_size(type) || names_bounds)
        return node_unsupported(im, cursor, "sizeof of this type");
    for (const Type *array = type; array->kind == TYPE_VARIABLE_ARRAY && operands.count;
         array = array->element)
        operands.count--;
    import_variable_bounds(im, type, operands);
    expr->size_of.type = type;
    return expr;
}

/* An initialiser that only measures its own variable still counts as using it. */
static enum CXChildVisitResult note_measured(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Importer *im = data;
    if (cursor.kind == CXCursor_DeclRefExpr) {
        VarDecl *innermost = vec_last(&im->body->initializing);
        innermost->is_used_by_own_init |=
            cursor_map_get(&im->decls, clang_getCursorReferenced(cursor)) == innermost;
    }
    return CXChildVisit_Recurse;
}

Expr *import_size_query(Importer *im, CXCursor cursor) {
    if (im->body->initializing.count)
        clang_visitChildren(cursor, note_measured, im);
    uint64_t value;
    return cursor_integer_value(cursor, &value) ? import_integer(im, cursor)
                                                : import_variable_size(im, cursor);
}

static Expr *import_va_arg(Importer *im, CXCursor cursor, CursorVec operands) {
    Expr *expr = node_new(im, EXPR_VA_ARG, cursor);
    expr->type = import_type(im, clang_getCursorType(cursor)); /* an array does not decay */
    expr->operand = import_expr(im, operands.items[--operands.count], USE_OPERAND);
    import_variable_bounds(im, expr->type, operands);
    return expr;
}

/* Clang stores the address, the memory order, and then the rest. Each row gives, for the number of
 * operands, where each one in source order is stored. */
static const unsigned char atomic_operand_order[][6] = {
    [2] = {0, 1},          [3] = {0, 2, 1},          [4] = {0, 2, 3, 1},
    [5] = {0, 2, 4, 1, 3}, [6] = {0, 2, 4, 5, 1, 3},
};

static Expr *import_builtin(Importer *im, ExprKind kind, CXCursor cursor,
                            const CursorVec *operands) {
    Expr *expr = node_new(im, kind, cursor);
    expr->builtin.name = token_at(im->arena, cursor);
    for (size_t i = 0; i < operands->count; i++) {
        size_t stored = kind == EXPR_ATOMIC ? atomic_operand_order[operands->count][i] : i;
        vec_push(im->arena, &expr->builtin.args,
                 import_expr(im, operands->items[stored], USE_OPERAND));
    }
    return expr;
}

static Expr *import_predefined(Importer *im, CXCursor cursor, CXCursor literal) {
    Expr *expr = import_string(im, literal);
    expr->kind = EXPR_PREDEFINED;
    expr->string.identifier = token_at(im->arena, cursor);
    return expr;
}

static Expr *import_by_keyword(Importer *im, CXCursor cursor, const CursorVec *operands) {
    const char *word = token_at(im->scratch, cursor);
    if (string_equal(word, "@"))
        return import_object_literal(im, cursor);
    if (string_equal(word, "__builtin_va_arg"))
        return import_va_arg(im, cursor, *operands);
    if (string_equal(word, "__builtin_choose_expr"))
        return import_choice(im, cursor, operands);
    if (string_starts_with(word, "__c11_atomic_") || string_starts_with(word, "__atomic_"))
        return import_builtin(im, EXPR_ATOMIC, cursor, operands);
    if (string_equal(word, "__builtin_shufflevector") ||
        string_equal(word, "__builtin_convertvector"))
        return import_builtin(im, EXPR_VECTOR_BUILTIN, cursor, operands);
    if (operands->count == 1 && operands->items[0].kind == CXCursor_StringLiteral)
        return import_predefined(im, cursor, operands->items[0]);

    /* offsetof, the type traits and __builtin_LINE. */
    uint64_t value;
    if (string_starts_with(word, "__") && cursor_integer_value(cursor, &value))
        return import_integer(im, cursor);
    return node_unsupported(im, cursor, arena_printf(im->arena, "this use of '%s'", word));
}

Expr *import_unexposed(Importer *im, CXCursor cursor) {
    if (is_pseudo_object(im, cursor))
        return import_pseudo_read(im, cursor);
    CursorVec operands = cursor_operands(im->scratch, cursor);
    SourceLoc loc = import_loc(im, cursor);
    if (!operands.count && (!loc.file || cxx_is_scalar_value(im, cursor)))
        return expr_new(im->arena, EXPR_ZERO, import_type(im, clang_getCursorType(cursor)), loc);

    /* The remaining kinds that do not begin with a token of their own. */
    bool starts_with_operand =
        operands.count &&
        clang_equalLocations(clang_getRangeStart(clang_getCursorExtent(cursor)),
                             clang_getRangeStart(clang_getCursorExtent(operands.items[0])));
    const Type *type = is_cxx(im) ? import_type(im, clang_getCursorType(cursor)) : NULL;
    if (type && starts_with_operand && operands.count == 2 && type_is_array(type))
        return cxx_copy(im, import_expr(im, operands.items[0], USE_BOUND), type);
    if (type && operands.count == 1 && type_is_bool(type) &&
        operands.items[0].kind != CXCursor_UnexposedExpr && im->options->cxx_year >= 2020 &&
        !string_starts_with(token_at(im->scratch, cursor),
                            "__builtin")) /* a comparison that C++20 rewrites */
        return expr_cast(im->arena, CAST_NO_OP, type,
                         import_expr(im, operands.items[0], USE_OPERAND));
    if (starts_with_operand && operands.count == 4)
        return import_conditional(im, cursor, &operands);
    if (starts_with_operand && is_swizzle(im, cursor, operands.items[0]))
        return import_swizzle(im, cursor, operands.items[0]);
    return import_by_keyword(im, cursor, &operands);
}
