#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/cxx/cxx.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/scope.h"
#include "frontend/libclang/tokens.h"

static bool is_declared_inline(Importer *im, CXCursor declaration) {
    return declaration_prints_word(im->scratch, declaration, "inline");
}

static bool is_declared_extern(CXCursor declaration) {
    return clang_Cursor_getStorageClass(declaration) == CX_SC_Extern;
}

/* GNU C and C99 give `extern inline` opposite meanings. */
static InlineKind inline_kind(Importer *im, const FunctionDecl *function, CXCursor definition,
                              const CursorVec *all) {
    if (!clang_Cursor_isFunctionInlined(definition))
        return INLINE_NONE;
    if (function->linkage == LINKAGE_INTERNAL)
        return INLINE_EMITTED;
    if (is_cxx(im))
        return INLINE_DEFINITION_ONLY;
    bool is_gnu = im->options->gnu_inline || attribute_has(&function->attributes, ATTR_GNU_INLINE);
    if (is_gnu && !(is_declared_inline(im, definition) && is_declared_extern(definition)))
        return INLINE_EMITTED;
    for (size_t i = 0; i < all->count; i++) {
        bool is_plain_inline =
            is_declared_inline(im, all->items[i]) && !is_declared_extern(all->items[i]);
        if (is_plain_inline == is_gnu)
            return INLINE_EMITTED;
    }
    return INLINE_DEFINITION_ONLY;
}

static void import_function_body(Importer *im, void *subject) {
    FunctionDecl *function = subject;
    CXCursor definition;
    if (importer_take_pending(im, function, &definition)) {
        Body body = {.owner.function = function, .result = type_callee(function->type)->result};
        function->body = import_body(im, &body, &function->params, definition);
    }
}

static void import_parameters(Importer *im, FunctionDecl *function, CXCursor declaration) {
    for (int i = 0; i < clang_Cursor_getNumArguments(declaration); i++) {
        VarDecl *parameter = import_parameter(im, clang_Cursor_getArgument(declaration, i),
                                              (CodeOwner){.function = function});
        vec_push(im->arena, &function->params, parameter);
    }
}

static void merge_function(Importer *im, FunctionDecl *function, CXCursor declaration) {
    import_attributes(im, declaration, &function->attributes, &function->params);
    if (clang_Cursor_getStorageClass(declaration) == CX_SC_PrivateExtern)
        function->attributes.visibility = DECLARED_VISIBILITY_HIDDEN;
    if (declaration.kind == CXCursor_FunctionDecl && function_is_builtin(im, declaration))
        function->builtin = function->name;
}

static void describe_function(Importer *im, FunctionDecl *function, CXCursor declaration) {
    CursorVec all = scope_redeclarations(im, declaration);
    CXCursor definition = clang_getCursorDefinition(declaration);
    bool has_body =
        !clang_Cursor_isNull(definition) &&
        (clang_CXXMethod_isDefaulted(definition) || !clang_Cursor_isNull(cursor_body(definition)));
    CXCursor chief = has_body ? definition : vec_last(&all);
    function->loc = import_loc(im, chief);
    function->type = import_type(im, clang_getCursorType(chief));
    if (function->type->kind != TYPE_FUNCTION) {
        function->attributes.unsupported = "calling convention";
        function->type = type_function(im->types, (FunctionType){.result = function->type});
    }
    import_parameters(im, function, chief);
    for (size_t i = 0; i < all.count; i++)
        merge_function(im, function, all.items[i]);

    if ((is_cxx(im) && !function->builtin && !function->attributes.asm_label) ||
        attribute_has(&function->attributes, ATTR_OVERLOADABLE))
        function->symbol = mangled_name(im, chief);

    if (has_body) {
        if (linkage_is_given_after(im, &function->attributes,
                                   clang_getRangeEnd(clang_getCursorExtent(definition))))
            function->attributes.unsupported = "weak";
        function->inline_kind = inline_kind(im, function, definition, &all);
        while (all.count > 1 && !clang_equalCursors(vec_last(&all), definition))
            all.count--;
        function->is_emitted_for_later_declaration =
            function->inline_kind == INLINE_EMITTED &&
            inline_kind(im, function, definition, &all) != INLINE_EMITTED;
        importer_set_pending(im, function, definition);
        importer_defer(im, import_function_body, function);
    }
    if (is_cxx(im))
        cxx_describe_function(im, function, chief, has_body ? definition : clang_getNullCursor());
}

FunctionDecl *import_function(Importer *im, CXCursor declaration) {
    CXCursor key = clang_getCanonicalCursor(declaration);
    FunctionDecl *function = cursor_map_get(&im->decls, key);
    if (function)
        return function;
    function = ARENA_NEW(im->arena, FunctionDecl);
    cursor_map_put(im->scratch, &im->decls, key, function);
    function->name = function->symbol = cursor_name(im->arena, declaration);
    function->linkage = function_linkage(declaration);
    describe_function(im, function, declaration);
    return function;
}

bool function_is_inline_only(Importer *im, CXCursor definition) {
    if (!clang_Cursor_isFunctionInlined(definition))
        return false;
    CursorVec all = scope_redeclarations(im, definition);
    FunctionDecl function = {.linkage = function_linkage(definition)};
    for (size_t i = 0; i < all.count; i++)
        function.attributes.flags |= import_flag_attributes(im, all.items[i]).flags;
    return inline_kind(im, &function, definition, &all) == INLINE_DEFINITION_ONLY;
}

FunctionDecl *import_function_named(Importer *im, const char *name) {
    CXCursor function = scope_function(im, name);
    return clang_Cursor_isNull(function) ? NULL : import_function(im, function);
}
