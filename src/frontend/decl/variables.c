#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/cxx/cxx.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/scope.h"
#include "frontend/libclang/tokens.h"
#include "tree/uses.h"

#include <string.h>
#include <sys/param.h>

static unsigned variable_align(Importer *im, const VarDecl *variable) {
    if (variable->attributes.aligned)
        return variable->attributes.aligned;
    const Type *type = variable->type;
    unsigned align = type_preferred_align(im->types, type);
    if (target_is_msvc(&im->options->target) && im->options->edition->aligns_variables_as_msvc)
        return var_has_local_storage(variable) ? align
                                               : MAX(align, target_msvc_global_align(type->size));
    unsigned large = im->options->target.large_array_align;
    bool is_large =
        type->kind == TYPE_VARIABLE_ARRAY || (type_is_array(type) && type->size >= large);
    return is_large && large > align ? large : align;
}

VarDecl *variable_new(Importer *im, const char *name, const Type *type, Storage storage,
                      SourceLoc loc) {
    VarDecl *variable = ARENA_BOX(im->arena, VarDecl, .name = name, .loc = loc, .type = type,
                                  .original_type = type, .storage = storage);
    variable->align = variable_align(im, variable);
    return variable;
}

/* libclang loses the inferred ownership of `id (x)`. */
static const Type *declared_type(Importer *im, CXCursor declaration) {
    const Type *type = import_type(im, clang_getCursorType(declaration));
    if (type->reference) /* it is never bound again */
        return type_qualified(
            im->types, type,
            (Qualifiers){.is_const = true, .is_restrict = type->qualifiers.is_restrict});
    if (im->options->arc && type_is_retainable(type) && !type->qualifiers.ownership)
        return type_with_ownership(im->types, type,
                                   type_is_class(type) ? OWNERSHIP_UNRETAINED : OWNERSHIP_STRONG);
    return type;
}

static VarDecl *declare_variable(Importer *im, CXCursor declaration, Storage storage) {
    VarDecl *variable =
        variable_new(im, cursor_name(im->arena, declaration), declared_type(im, declaration),
                     storage, import_loc(im, declaration));
    if (is_cxx(im) && storage == STORAGE_GLOBAL)
        variable->symbol = mangled_name(im, declaration);
    variable->is_constexpr = (is_cxx(im) || im->options->standard >= C_23) &&
                             variable->type->qualifiers.is_const &&
                             declaration_prints_word(im->scratch, declaration, "constexpr");
    if (storage != STORAGE_PARAMETER)
        variable->is_thread_local = clang_getCursorTLSKind(declaration) != CXTLS_None;
    return variable;
}

static void import_global_initializer(Importer *im, void *subject) {
    VarDecl *variable = subject;
    CXCursor definition;
    if (!importer_take_pending(im, variable, &definition))
        return;
    Body body = {.is_shared = variable->home != HOME_HERE};
    body_enter(im, &body);
    CXCursor init = clang_Cursor_getVarDeclInitializer(definition);
    if (is_cxx(im) && clang_Cursor_isNull(init)) /* a static member may have it in its class */
        init = clang_Cursor_getVarDeclInitializer(clang_getCanonicalCursor(definition));
    variable->is_left_zero = clang_Cursor_isNull(init);
    bool is_zero = variable->is_left_zero || cxx_is_default_construction(im, definition);
    variable->init = is_zero ? expr_new(im->arena, EXPR_ZERO, variable->type, variable->loc)
                             : cxx_import_for(im, init, variable->type, USE_FULL);
    cxx_extend_temporary(variable);
    body_leave(im);
}

static Definition definition_kind(Importer *im, CXCursor declaration) {
    CXCursor init = clang_Cursor_getVarDeclInitializer(declaration);
    if (!clang_Cursor_isNull(init) && import_loc(im, init).file)
        return DEFINITION_FULL;
    enum CX_StorageClass storage = clang_Cursor_getStorageClass(declaration);
    bool is_extern = storage == CX_SC_Extern || storage == CX_SC_PrivateExtern;
    if (is_cxx(im))
        return clang_isCursorDefinition(declaration) ? DEFINITION_FULL : DEFINITION_NONE;
    return is_extern ? DEFINITION_NONE : DEFINITION_TENTATIVE;
}

static void merge_global(Importer *im, VarDecl *variable, CXCursor declaration) {
    import_attributes(im, declaration, &variable->attributes, NULL);
    if (clang_Cursor_getStorageClass(declaration) == CX_SC_PrivateExtern)
        variable->attributes.visibility = DECLARED_VISIBILITY_HIDDEN;
    if (clang_Cursor_getStorageClass(declaration) == CX_SC_Register)
        variable->attributes.unsupported = "register";
    if (!type_is_complete(variable->type))
        variable->type = declared_type(im, declaration);
    Definition definition = definition_kind(im, declaration);
    if (definition <= variable->definition)
        return;
    variable->definition = definition;
    variable->loc = import_loc(im, declaration);
    variable->type = declared_type(im, declaration);
    if (definition == DEFINITION_FULL) {
        if (linkage_is_given_after(im, &variable->attributes,
                                   clang_getRangeEnd(clang_getCursorExtent(declaration))))
            variable->attributes.unsupported = "weak";
        importer_set_pending(im, variable, declaration);
        importer_defer(im, import_global_initializer, variable);
    }
}

VarDecl *import_global(Importer *im, CXCursor declaration) {
    CXCursor key = clang_getCanonicalCursor(declaration);
    VarDecl *variable = cursor_map_get(&im->decls, key);
    if (variable)
        return variable;
    variable = declare_variable(im, declaration, STORAGE_GLOBAL);
    cursor_map_put(im->scratch, &im->decls, key, variable);
    variable->linkage = cursor_is_internal(declaration) ? LINKAGE_INTERNAL : LINKAGE_EXTERNAL;
    CursorVec all = scope_redeclarations(im, declaration);
    for (size_t i = 0; i < all.count; i++)
        merge_global(im, variable, all.items[i]);
    if (is_cxx(im))
        cxx_describe_global(im, variable, declaration);
    if (variable->definition && variable->type->kind == TYPE_INCOMPLETE_ARRAY)
        variable->type = type_array_of(im->types, variable->type->element, 1);
    variable->original_type = variable->type;
    variable->align = variable_align(im, variable);
    return variable;
}

static CursorVec bound_operands(Importer *im, CXCursor declaration) {
    CursorVec operands = cursor_operands(im->scratch, declaration);
    if (operands.count && !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration)))
        operands.count--;
    return operands;
}

static void import_local_attributes(Importer *im, VarDecl *variable, CXCursor declaration) {
    Attributes *attributes = &variable->attributes;
    import_attributes(im, declaration, attributes, NULL);
    variable->align = variable_align(im, variable);
    variable->is_byref = attribute_has(attributes, ATTR_BLOCKS);
    variable->is_escaping_byref = variable->is_byref && im->options->edition->byrefs_always_escape;
    /* An instance gets the attribute, but not its effect. */
    variable->is_pseudo_strong =
        attribute_has(attributes, ATTR_EXTERNALLY_RETAINED) && !im->body->is_instance;
    if (attributes->cleanup) {
        variable->cleanup = import_function_named(im, attributes->cleanup);
        if (!variable->cleanup)
            attributes->unsupported = "cleanup";
    }
}

static void import_local_initializer(Importer *im, VarDecl *variable, CXCursor init) {
    Body *body = im->body;
    vec_push(im->scratch, &body->initializing, variable);
    variable->init = cxx_import_for(im, init, variable->type,
                                    variable->is_init_capture ? USE_OPERAND : USE_FULL);
    cxx_extend_temporary(variable);
    body->initializing.count--;
    if (is_cxx(im) && (variable->type->qualifiers.is_const || variable->storage != STORAGE_LOCAL))
        vec_push(im->scratch, &im->cxx_variables, variable);
    OperandSearch operands =
        im->options->edition->fixes.sees_uses_in_operands ? SEARCH_OPERANDS : SKIP_OPERANDS;
    variable->is_used_by_own_init |= expr_mentions(variable->init, variable, operands);
    variable->is_captured_by_own_init =
        variable->is_byref && expr_may_capture(variable->init, variable, operands);

    const Expr *value = variable->init;
    if (value->kind == EXPR_CLEANUPS && value->cleanups.operand->kind == EXPR_BLOCK &&
        variable->storage == STORAGE_LOCAL)
        value->cleanups.operand->block->can_avoid_heap_copy = true;
}

/* In a block, that is, outside any function. */
static bool is_in_initializer(CXCursor declaration) {
    CXCursor scope = clang_getCursorSemanticParent(declaration);
    return scope.kind == CXCursor_UnexposedDecl
               ? is_in_initializer(scope)
               : !cursor_is_function(scope) && !cursor_is_method(scope);
}

/* Only a block that is named after a variable or a field has its number already. */
static void name_in_initializer(Importer *im, VarDecl *variable, CXCursor declaration) {
    const char *name = mangled_name(im, declaration);
    if (strstr(name, "MUb")) {
        bool is_in_field = code_owner_outside_blocks(variable->owner).function;
        variable->symbol = name;
        variable->linkage = is_in_field || im->body->is_shared ? LINKAGE_EXTERNAL : LINKAGE_NONE;
    } else if (!string_starts_with(name + strspn(name, "_Z"), "Ub")) {
        variable->attributes.unsupported = "static";
    }
}

static void describe_local(Importer *im, VarDecl *variable, CXCursor declaration) {
    bool is_static = variable->storage == STORAGE_STATIC_LOCAL;
    cursor_map_put(im->scratch, &im->decls, declaration, variable);
    variable->owner = im->body->owner;
    const FunctionDecl *function = code_owner_outside_blocks(variable->owner).function;
    if (is_static && is_cxx(im) && function && function->linkage == LINKAGE_EXTERNAL &&
        function->inline_kind) {
        variable->linkage = LINKAGE_EXTERNAL; /* every unit that has the function shares it */
        variable->symbol = mangled_name(im, declaration);
    }
    import_local_attributes(im, variable, declaration);
    if (is_static && is_cxx(im) && is_in_initializer(declaration))
        name_in_initializer(im, variable, declaration);
    if (variable->linkage == LINKAGE_EXTERNAL)
        variable->attributes.visibility = cxx_visibility(declaration);
    if (type_is_variably_modified(variable->type))
        import_variable_bounds(im, variable->type, bound_operands(im, declaration));
    body_declare(im, variable);

    CXCursor init = clang_Cursor_getVarDeclInitializer(declaration);
    if (!clang_Cursor_isNull(init) && !cxx_is_default_construction(im, declaration))
        import_local_initializer(im, variable, init);
}

VarDecl *import_init_capture(Importer *im, CXCursor declaration) {
    VarDecl *variable = declare_variable(im, declaration, STORAGE_LOCAL);
    variable->is_init_capture = true;
    describe_local(im, variable, declaration);
    im->body->variables.count--;
    return variable;
}

VarDecl *import_local(Importer *im, CXCursor declaration) {
    bool is_static = clang_Cursor_hasVarDeclGlobalStorage(declaration);
    VarDecl *variable =
        declare_variable(im, declaration, is_static ? STORAGE_STATIC_LOCAL : STORAGE_LOCAL);
    describe_local(im, variable, declaration);
    variable->is_named_constant =
        variable->is_constexpr ||
        (variable->init && cxx_is_named_constant(im, declaration, variable));
    return variable;
}

/* The qualifiers of an array parameter stand inside its first brackets. */
static void read_array_parameter(Importer *im, VarDecl *parameter, CXCursor declaration) {
    /* Clang prints `a[restrict]` as `a[]`. */
    bool is_unprinted = parameter->original_type->kind == TYPE_INCOMPLETE_ARRAY;
    TokenVec tokens =
        is_unprinted
            ? tokens_leading(im->scratch, im->source, clang_getCursorLocation(declaration), 5)
            : tokens_from_text(im->scratch, cursor_print(im->scratch, declaration));
    size_t i = 0;
    while (i < (is_unprinted ? 1 : tokens.count) && !token_is(&tokens, i, "["))
        i++;
    if (!token_is(&tokens, i, "["))
        return;
    Qualifiers qualifiers = {0};
    CXSourceLocation place = clang_getCursorLocation(declaration);
    for (; i < tokens.count && !token_is(&tokens, i, "]"); i++) {
        const char *word = tokens.items[i].text;
        MacroBody macro = is_unprinted ? scope_macro_at(im, word, place) : (MacroBody){0};
        if (macro.is_unsure)
            parameter->attributes.unsupported = "restrict";
        if (macro.tokens.count == 2)
            word = macro.tokens.items[1].text;
        parameter->is_static_array |= string_equal(word, "static");
        qualifiers.is_const |= string_equal(word, "const");
        qualifiers.is_volatile |= string_equal(word, "volatile");
        qualifiers.is_restrict |=
            string_equal(word, "restrict") || string_starts_with(word, "__restrict");
    }
    parameter->type = type_qualified(im->types, parameter->type, qualifiers);
}

/* A parameter that inherits nullability from an earlier declaration shows as the pointer that it
 * decays to. The array that was written lies under the attribute. */
static const Type *written_parameter_type(Importer *im, CXCursor declaration, const Type *shown) {
    CXType type = clang_getCursorType(declaration);
    if (shown->kind != TYPE_POINTER || type.kind != CXType_Attributed)
        return shown;
    const Type *written = import_type(im, clang_Type_getModifiedType(type));
    return type_is_array(written) ? written : shown;
}

VarDecl *import_parameter(Importer *im, CXCursor declaration, CodeOwner owner) {
    VarDecl *parameter = declare_variable(im, declaration, STORAGE_PARAMETER);
    parameter->original_type = written_parameter_type(im, declaration, parameter->type);
    cursor_map_put(im->scratch, &im->decls, declaration, parameter);
    parameter->owner = owner;
    parameter->type = type_decayed(im->types, parameter->original_type);
    if (type_is_array(parameter->original_type))
        read_array_parameter(im, parameter, declaration);
    import_local_attributes(im, parameter, declaration);
    return parameter;
}

void import_parameter_bounds(Importer *im, const VarDecl *parameter, CXCursor declaration) {
    if (type_is_variably_modified(parameter->original_type))
        import_variable_bounds(im, parameter->original_type,
                               cursor_operands(im->scratch, declaration));
}

/* Clang marks a pseudo-strong variable const, and prints only the ownership that was written. */
static bool has_inferred_const_strong(Importer *im, const VarDecl *variable, CXCursor declaration) {
    Qualifiers qualifiers = variable->type->qualifiers;
    if (!qualifiers.is_const || qualifiers.ownership != OWNERSHIP_STRONG ||
        declaration_prints_word(im->scratch, declaration, "__strong"))
        return false;
    CXCursor name = cursor_child_of_kind(declaration, CXCursor_TypeRef);
    if (clang_Cursor_isNull(name))
        return true;
    const Type *named = import_type(im, clang_getCursorType(name));
    return !named->qualifiers.ownership || !type_same(named, variable->type);
}

void variable_infer_pseudo_strong(Importer *im, VarDecl *variable, CXCursor declaration) {
    bool has_lost_qualifiers =
        variable->type->qualifiers.ownership == OWNERSHIP_STRONG &&
        !import_type(im, clang_getCursorType(declaration))->qualifiers.ownership;
    variable->is_pseudo_strong |=
        has_lost_qualifiers || has_inferred_const_strong(im, variable, declaration);
}
