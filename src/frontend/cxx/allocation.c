/* `new` and `delete`. libclang names no operator and marks no part. The tokens say which children
 * there are, and the operators are looked up again: the arguments have been converted, so their
 * types are those of the parameters. The global ones exist even if nothing declares them. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"

#include <string.h>

typedef VEC(const Type *) TypeVec;

static bool is_standard_type(const Type *type, const char *name) {
    type = type->reference ? type->pointee : type;
    return type->kind == TYPE_ENUM
               ? type->enumeration->name && string_equal(type->enumeration->name, name)
           : type->kind == TYPE_RECORD
               ? type->record->name && string_equal(type->record->name, name)
               : false;
}

void cxx_describe_allocation_function(Importer *im, FunctionDecl *function) {
    const FunctionType *type = &function->type->function;
    bool is_new = string_starts_with(function->name, "operator new");
    size_t next = 1;
    next += !is_new && next < type->param_count &&
            type_same(type->params[next].type, type_size_t(im->types));
    bool is_aligned =
        next < type->param_count && is_standard_type(type->params[next].type, "align_val_t");
    next += is_aligned;
    next += next < type->param_count && is_standard_type(type->params[next].type, "nothrow_t");
    function->is_replaceable = next == type->param_count;
    if (!is_new || !function->is_replaceable)
        return;
    if (!function->is_noexcept)
        attribute_add(&function->attributes, ATTR_RETURNS_NONNULL);
    attribute_add(&function->attributes, ATTR_ALLOC_SIZE);
    function->attributes.alloc_size[0] = 1;
    function->attributes.alloc_align = is_aligned ? 2 : 0;
}

static bool takes(const FunctionDecl *function, const TypeVec *types) {
    const FunctionType *type = &function->type->function;
    bool matches = type->param_count == types->count;
    for (size_t i = 0; matches && i < types->count; i++)
        matches = type_same(type->params[i].type, types->items[i]) ||
                  (type->params[i].type->reference &&
                   type_same(type->params[i].type->pointee, types->items[i]));
    return matches;
}

static FunctionDecl *choose(Importer *im, const CursorVec *candidates, const TypeVec *types) {
    for (size_t i = candidates->count; i-- > 0;) {
        FunctionDecl *function = import_function(im, candidates->items[i]);
        if (takes(function, types))
            return function;
    }
    return NULL;
}

static TypeVec leading_types(Importer *im, const Type *first, const Type *second) {
    TypeVec types = {0};
    vec_push(im->scratch, &types, first);
    if (second)
        vec_push(im->scratch, &types, second);
    return types;
}

static FunctionDecl *undeclared_operator(Importer *im, const char *name, const TypeVec *types) {
    bool is_new = string_starts_with(name, "operator new"), is_array = string_ends_with(name, "[]");
    const Type *size = type_size_t(im->types);
    if (types->count > 2U - is_new || (types->count == 2 && !type_same(types->items[1], size)))
        return NULL;
    static const char *const stems[2][2] = {{"dlPv", "daPv"}, {"nw", "na"}};
    const char *size_code = size->kind == TYPE_UINT         ? "j"
                            : size->kind == TYPE_ULONG_LONG ? "y"
                                                            : "m";
    const char *symbol = arena_printf(im->arena, "_Z%s%s", stems[is_new][is_array],
                                      is_new || types->count == 2 ? size_code : "");
    FunctionDecl *function = map_get(&im->allocation_functions, symbol);
    if (function)
        return function;
    ParamType params[] = {{.type = types->items[0]}, {.type = size}};
    FunctionType type = {.result = is_new ? type_void_pointer(im->types)
                                          : type_builtin(im->types, TYPE_VOID),
                         .params = params,
                         .param_count = types->count,
                         .has_prototype = true};
    function = ARENA_BOX(im->arena, FunctionDecl, .name = name, .symbol = symbol,
                         .type = type_function(im->types, type), .linkage = LINKAGE_EXTERNAL,
                         .is_noexcept = !is_new);
    if (!is_new)
        attribute_add(&function->attributes, ATTR_NOTHROW);
    cxx_describe_allocation_function(im, function);
    map_put(im->scratch, &im->allocation_functions, symbol, function);
    return function;
}

static FunctionDecl *global_operator(Importer *im, const char *name, const TypeVec *types) {
    CursorVec declared = cxx_functions_named(im, name);
    FunctionDecl *function = choose(im, &declared, types);
    return function ? function : undeclared_operator(im, name, types);
}

/* None if `type` is NULL, as it is after `::`. */
static CursorVec own_operators(Importer *im, const Type *type, const char *name) {
    return type ? cxx_find_methods(im, type_base_element(type), name) : (CursorVec){0};
}

static FunctionDecl *find_operator(Importer *im, const Type *type, const char *name,
                                   const TypeVec *types) {
    CursorVec own = own_operators(im, type, name);
    return own.count ? choose(im, &own, types) : global_operator(im, name, types);
}

/* A class prefers the form without a size. Globally the size is passed wherever it is known. */
static FunctionDecl *usual_deallocator(Importer *im, const Type *type, bool is_array,
                                       bool knows_size) {
    const char *name = is_array ? "operator delete[]" : "operator delete";
    const Type *pointer = type_void_pointer(im->types);
    TypeVec plain = leading_types(im, pointer, NULL);
    TypeVec sized = leading_types(im, pointer, type_size_t(im->types));
    CursorVec own = own_operators(im, type, name);
    if (!own.count)
        return global_operator(im, name,
                               knows_size && im->options->sized_deallocation ? &sized : &plain);
    FunctionDecl *function = choose(im, &own, &plain);
    return function ? function : choose(im, &own, &sized);
}

const FunctionDecl *cxx_find_deallocator(Importer *im, const Type *type) {
    return type->align > TARGET_NEW_ALIGN ? NULL : usual_deallocator(im, type, false, true);
}

static bool needs_cookie(Importer *im, const Type *element) {
    const FunctionDecl *deallocator = usual_deallocator(im, element, true, false);
    return type_is_nontrivial(element) ||
           (deallocator && deallocator->type->function.param_count > 1);
}

/* What to call the allocation of such an object when refusing it, or NULL. */
static const char *odd_allocation(Importer *im, const Type *object) {
    complete_type(im, object);
    bool is_plain = type_is_complete(object) && !type_is_array(object) &&
                    object->kind != TYPE_UNSUPPORTED && object->align <= TARGET_NEW_ALIGN;
    return is_plain ? NULL : "the allocation of an over-aligned, incomplete or array type";
}

static TokenVec leading_tokens(Importer *im, CXCursor cursor, size_t count) {
    return tokens_leading(im->scratch, im->source, clang_getCursorLocation(cursor), count);
}

/* In an instance a `new` may have no end. Its type goes as far as what can be part of one. */
static TokenVec tokens_to_end_of_type(Importer *im, CXCursor cursor) {
    enum { LONGEST = 200 };
    TokenVec tokens = leading_tokens(im, cursor, LONGEST);
    int depth = 0, angles = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        const char *text = tokens.items[i].text;
        if (!depth && (strchr(";)]}?=!|+-/%^", *text) || string_equal(text, ":") ||
                       (!angles && *text == ',')))
            return (TokenVec){.items = tokens.items, .count = i};
        depth += token_nesting(tokens.items[i]);
        angles += depth ? 0 : (int)strspn(text, "<") - (int)strspn(text, ">");
    }
    return (TokenVec){0};
}

/* The tokens after the keyword; none if macros supply it. */
static TokenVec tokens_after(Importer *im, CXCursor cursor, const char *keyword) {
    TokenVec tokens = tokens_of(im->scratch, cursor);
    if (tokens.count < 2 && cursor.kind == CXCursor_CXXNewExpr &&
        cursor_is_spelled_in_place(cursor))
        tokens = tokens_to_end_of_type(im, cursor);
    size_t skipped = token_is(&tokens, 0, "::");
    if (!token_is(&tokens, skipped++, keyword))
        return (TokenVec){0};
    return (TokenVec){.items = tokens.items + skipped, .count = tokens.count - skipped};
}

static bool is_global(Importer *im, CXCursor cursor) {
    TokenVec tokens = leading_tokens(im, cursor, 1);
    return token_is(&tokens, 0, "::");
}

static bool has_bound(const TokenVec *tokens) {
    int depth = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        if (!depth && token_is(tokens, i, "["))
            return true;
        depth += token_nesting(tokens->items[i]);
    }
    return false;
}

/* Those that begin inside the parentheses after the keyword. */
static size_t count_placement_arguments(const TokenVec *tokens, const CursorVec *operands) {
    size_t close = 0, count = 0;
    for (int depth = token_is(tokens, 0, "("); depth && ++close < tokens->count;)
        depth += token_nesting(tokens->items[close]);
    for (unsigned offset; close && close < tokens->count && count < operands->count; count++) {
        CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(operands->items[count]));
        CXFile file;
        clang_getFileLocation(start, &file, NULL, NULL, &offset);
        /* The zero that `T(pack...)` gives for an empty pack has no place. */
        bool is_zero = !file && count + 1 == operands->count && close + 1 < tokens->count &&
                       token_is(tokens, tokens->count - 1, ")") &&
                       token_is(tokens, tokens->count - 2, "...");
        if (is_zero || offset > tokens->items[close].offset)
            break;
    }
    return count;
}

/* Returns false if the operators are not plain to see. */
static bool import_placement(Importer *im, Expr *expr, const Type *scope, CursorVec arguments) {
    bool is_array = expr->allocation.is_array;
    TypeVec types = leading_types(im, type_size_t(im->types), NULL);
    for (size_t i = 0; i < arguments.count; i++)
        vec_push(im->scratch, &types, import_value_type(im, arguments.items[i]));
    const FunctionDecl *allocator =
        find_operator(im, scope, is_array ? "operator new[]" : "operator new", &types);
    if (!allocator)
        return false;
    if (!allocator->member.is_in_class && arguments.count == 1 &&
        type_same(types.items[1], type_void_pointer(im->types))) {
        expr->allocation.address = import_expr(im, arguments.items[0], USE_OPERAND);
        return true;
    }
    expr->allocation.allocator = allocator;
    expr->allocation.has_cookie = is_array && needs_cookie(im, expr->type->pointee);
    for (size_t i = 0; i < arguments.count; i++)
        vec_push(im->arena, &expr->allocation.placement,
                 cxx_import_argument(im, arguments.items[i], clang_getNullCursor(), i + 1,
                                     allocator->type->function.params[i + 1]));
    types.items[0] = type_void_pointer(im->types);
    if (im->options->exceptions)
        expr->allocation.deallocator =
            arguments.count
                ? find_operator(im, scope, is_array ? "operator delete[]" : "operator delete",
                                &types)
                : usual_deallocator(im, scope, is_array, true);
    return true;
}

Expr *cxx_import_new(Importer *im, CXCursor cursor) {
    static const char odd[] = "this form of `new`";
    TokenVec tokens = tokens_after(im, cursor, "new");
    Expr *expr = node_new(im, EXPR_NEW, cursor);
    const Type *type = expr->type->pointee;
    const char *unsupported =
        tokens.count ? odd_allocation(im, type) : "a `new` that macros piece together";
    if (unsupported)
        return node_unsupported(im, cursor, unsupported);
    CursorVec operands = cursor_operands(im->scratch, cursor);
    size_t next = count_placement_arguments(&tokens, &operands);
    expr->allocation.is_array = has_bound(&tokens);
    if (!import_placement(im, expr, is_global(im, cursor) ? NULL : type,
                          (CursorVec){.items = operands.items, .count = next}) ||
        next + expr->allocation.is_array > operands.count)
        return node_unsupported(im, cursor, odd);
    if (expr->allocation.is_array)
        expr->allocation.count = import_expr(im, operands.items[next++], USE_OPERAND);
    else if (type->kind == TYPE_RECORD && next < operands.count)
        next = operands.count - 1; /* what comes before it is part of the type's name */
    if (next < operands.count)
        expr->allocation.init = import_expr(im, operands.items[next++], USE_OPERAND);
    Expr *init = expr->allocation.init;
    if (init && init->kind == EXPR_INIT_LIST && expr->allocation.is_array &&
        !init->init_list.filler &&
        (expr->allocation.count->kind != EXPR_INTEGER ||
         expr->allocation.count->integer > init->init_list.items.count))
        init->init_list.filler = omitted_value(im, type, init->loc);
    bool fits = !init || init->kind == EXPR_UNSUPPORTED ||
                (!init->is_lvalue && (type_same(type_base_element(init->type), type) ||
                                      (type_is_pointer(type) && type_is_pointer(init->type))));
    return next == operands.count && fits ? expr : node_unsupported(im, cursor, odd);
}

Expr *cxx_import_delete(Importer *im, CXCursor cursor) {
    TokenVec tokens = tokens_after(im, cursor, "delete");
    Expr *expr = node_new(im, EXPR_DELETE, cursor);
    expr->allocation.address =
        import_expr(im, cursor_operands(im->scratch, cursor).items[0], USE_OPERAND);
    if (expr->allocation.address->type->kind != TYPE_POINTER)
        return node_unsupported(im, cursor, "this form of `delete`");
    const Type *type = expr->allocation.address->type->pointee;
    const char *unsupported =
        tokens.count ? odd_allocation(im, type) : "a `delete` that macros piece together";
    if (unsupported)
        return node_unsupported(im, cursor, unsupported);
    bool is_array = expr->allocation.is_array = token_is(&tokens, 0, "[");
    expr->allocation.has_cookie = is_array && needs_cookie(im, type);
    expr->allocation.deallocator =
        usual_deallocator(im, is_global(im, cursor) ? NULL : type, is_array,
                          !is_array || expr->allocation.has_cookie);
    bool is_dynamic = type->kind == TYPE_RECORD && type->record->cxx->is_dynamic;
    return !expr->allocation.deallocator || (is_dynamic && is_global(im, cursor))
               ? node_unsupported(im, cursor, "this form of `delete`")
               : expr;
}

/* Clang calls the global operator that takes these arguments. */
FunctionDecl *cxx_builtin_operator(Importer *im, CXCursor call, const char *builtin) {
    TypeVec types = {0};
    for (int i = 0; i < clang_Cursor_getNumArguments(call); i++)
        vec_push(im->scratch, &types, import_value_type(im, clang_Cursor_getArgument(call, i)));
    return global_operator(
        im, string_ends_with(builtin, "new") ? "operator new" : "operator delete", &types);
}
