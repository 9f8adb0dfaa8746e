/* The import of a unit takes two passes over file scope. The first imports the roots: the
 * definitions that matter even if nothing refers to them. Each root brings in whatever it refers
 * to, so this reaches everything that the module can need. The second pass lists, in source order,
 * the definitions that the first has imported. What depends on the whole file comes last: which
 * __block variables escape, and the text of each @encode. */
#include "frontend/decl/definitions.h"

#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/cxx/cxx.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/objc.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/pragmas.h"
#include "frontend/libclang/scope.h"
#include "frontend/libclang/tokens.h"
#include "frontend/shared_headers/lookup.h"

#include <string.h>

/* To libclang an alias or an ifunc is only a declaration. Reading the attributes of every
 * declaration in the headers would be slow, and an alias stands with its target's definition. */
static bool is_alias(Importer *im, CXCursor declaration) {
    Attributes attributes = {0};
    if (clang_Cursor_hasAttrs(declaration) && importer_is_in_main_file(im, declaration))
        import_attributes(im, declaration, &attributes, NULL);
    const char *other = attributes.unsupported ? attributes.unsupported : "";
    return string_equal(other, "ifunc") || (attributes.alias && !string_equal(other, "weakref"));
}

static bool defines_symbol(Importer *im, CXCursor declaration) {
    if (is_alias(im, declaration))
        return true;
    if (clang_isCursorDefinition(declaration) || is_cxx(im))
        return clang_isCursorDefinition(declaration);
    enum CX_StorageClass storage = clang_Cursor_getStorageClass(declaration);
    return declaration.kind == CXCursor_VarDecl && storage != CX_SC_Extern &&
           storage != CX_SC_PrivateExtern;
}

static bool may_hold_objects(Importer *im, CXCursor variable) {
    const Type *type = import_type(im, clang_getCursorType(variable));
    complete_type(im, type);
    return type_is_nontrivial(type);
}

static bool gives_symbol(Importer *im, CXCursor definition) {
    if (is_cxx(im) && definition.kind == CXCursor_VarDecl)
        return cxx_is_always_emitted(im, definition);
    return !cursor_is_internal(definition) &&
           !(cursor_is_function(definition) && function_is_inline_only(im, definition));
}

/* A header's static and inline definitions matter only once they are referred to, unless an
 * attribute keeps them or they need destruction. */
static bool may_be_emitted(Importer *im, CXCursor definition) {
    if (importer_is_in_main_file(im, definition) || gives_symbol(im, definition))
        return true;
    if (definition.kind == CXCursor_VarDecl &&
        (may_hold_objects(im, definition) || cxx_may_initialize_at_run_time(im, definition)))
        return true;
    Attributes attributes = import_flag_attributes(im, definition);
    return attribute_has(&attributes, ATTR_USED) || attribute_has(&attributes, ATTR_CONSTRUCTOR) ||
           attribute_has(&attributes, ATTR_DESTRUCTOR);
}

bool definitions_is_root(Importer *im, CXCursor cursor) {
    if (cxx_declaration_name(im, cursor))
        return cxx_is_always_emitted(im, cursor);
    switch (cursor_is_function(cursor) ? CXCursor_FunctionDecl : cursor.kind) {
    case CXCursor_FunctionDecl:
    case CXCursor_VarDecl: return defines_symbol(im, cursor) && may_be_emitted(im, cursor);
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_ClassDecl: return is_cxx(im) && cxx_is_always_emitted(im, cursor);
    case CXCursor_ObjCProtocolDecl: return im->options->runtime.kind == OBJC_RUNTIME_OBJFW;
    case CXCursor_UnexposedDecl:
    case CXCursor_ModuleImportDecl:
        return tokens_from_text(im->scratch, cursor_print(im->scratch, cursor)).count > 0;
    default: return false;
    }
}

/* The definitions in a class that stand as if they were at file scope. */
static CursorVec emitted_members(Importer *im, CXCursor record) {
    CursorVec emitted = {0};
    if (!is_cxx(im) || !cursor_is_record(record) || cxx_declaration_name(im, record))
        return emitted;
    CursorVec members = cursor_children(im->scratch, record);
    for (size_t i = 0; i < members.count; i++)
        if (cxx_is_always_emitted(im, members.items[i]))
            vec_push(im->scratch, &emitted, members.items[i]);
    return emitted;
}

static void import_root(Importer *im, CXCursor cursor) {
    CursorVec members = emitted_members(im, cursor);
    for (size_t i = 0; i < members.count; i++)
        import_root(im, members.items[i]);
    if (cursor_is_implementation(cursor)) {
        cursor_map_put(im->scratch, &im->decls, cursor, import_implementation(im, cursor));
    } else if (cursor_is_function(cursor) && definitions_is_root(im, cursor)) {
        import_function(im, cursor);
    } else if (cursor.kind == CXCursor_VarDecl && definitions_is_root(im, cursor)) {
        import_global(im, cursor);
    }
    importer_run_deferred(im);
}

static void add_definition(Importer *im, CXCursor cursor, TopLevel definition) {
    definition.loc = import_loc(im, cursor);
    vec_push(im->arena, &im->unit->definitions, definition);
}

static void list_variable(Importer *im, CXCursor cursor, VarDecl *variable) {
    bool is_this_one = variable->definition != DEFINITION_FULL || clang_isCursorDefinition(cursor);
    if (!is_this_one || map_get_pointer(&im->listed, variable))
        return;
    map_put_pointer(im->scratch, &im->listed, variable, variable);
    add_definition(im, cursor, (TopLevel){.kind = TOP_VARIABLE, .variable = variable});
}

static void list_protocol(Importer *im, CXCursor cursor) {
    if (!importer_is_in_main_file(im, cursor) && !definitions_is_root(im, cursor))
        return;
    ProtocolDecl *protocol = import_protocol(im, cursor);
    import_protocol_members(im, protocol);
    add_definition(im, cursor, (TopLevel){.kind = TOP_PROTOCOL, .protocol = protocol});
}

/* A variable template, a constant that specialises one, or a deduction guide. */
static bool is_codeless_cxx(const Importer *im, const TokenVec *tokens) {
    bool is_codeless = token_is(tokens, 0, "template") && !token_is(tokens, 2, ">");
    for (size_t i = 0; i < tokens->count; i++)
        is_codeless |= token_is(tokens, i, "constexpr") || token_is(tokens, i, "->") ||
                       (token_is(tokens, i, "-") && token_is(tokens, i + 1, ">"));
    return is_cxx(im) && is_codeless;
}

/* libclang has no cursor kinds for @compatibility_alias, asm and @import. */
static void list_unexposed(Importer *im, CXCursor cursor) {
    const char *text = cursor_print(im->scratch, cursor);
    TokenVec tokens = tokens_from_text(im->arena, text);
    if (token_is(&tokens, 1, "compatibility_alias") && tokens.count > 3) {
        CursorVec containers = scope_class_parts(im, tokens.items[3].text);
        if (containers.count)
            add_definition(
                im, cursor,
                (TopLevel){.kind = TOP_CLASS_ALIAS,
                           .alias = {tokens.items[2].text, import_class(im, containers.items[0])}});
    } else if (tokens.count && !token_is(&tokens, 0, "_Static_assert") &&
               !is_codeless_cxx(im, &tokens)) {
        const char *what =
            token_is(&tokens, 0, "__asm") ? "assembly at file scope" : "this declaration";
        add_definition(im, cursor, (TopLevel){.kind = TOP_UNSUPPORTED, .unsupported = what});
    }
}

static void list_declaration(Importer *im, CXCursor cursor) {
    CXCursor probed = cxx_probed_instance(im, cursor);
    if (!clang_Cursor_isNull(probed) && !cursor_is_function(probed))
        list_variable(im, clang_getCursorDefinition(probed), import_global(im, probed));
    const char *unsupported = cxx_declaration_name(im, cursor);
    if (unsupported) {
        if (cxx_is_always_emitted(im, cursor))
            add_definition(im, cursor,
                           (TopLevel){.kind = TOP_UNSUPPORTED, .unsupported = unsupported});
    } else if (cursor_is_function(cursor) || cursor.kind == CXCursor_VarDecl) {
        void *decl = cursor_map_get(&im->decls, clang_getCanonicalCursor(cursor));
        if (!decl || !defines_symbol(im, cursor))
            return;
        if (is_alias(im, cursor) &&
            (cursor.kind == CXCursor_VarDecl || ((FunctionDecl *)decl)->attributes.unsupported))
            add_definition(
                im, cursor,
                (TopLevel){.kind = TOP_UNSUPPORTED, .unsupported = "this kind of alias"});
        else if (cursor.kind == CXCursor_VarDecl)
            list_variable(im, cursor, decl);
        else
            add_definition(im, cursor, (TopLevel){.kind = TOP_FUNCTION, .function = decl});
        map_put_pointer(im->scratch, &im->listed, decl, decl);
    } else if (cursor_is_record(cursor)) {
        RecordDecl *record = cursor_map_get(&im->decls, clang_getCanonicalCursor(cursor));
        if (record && clang_isCursorDefinition(cursor))
            record->definitions_before = im->unit->definitions.count;
        CursorVec members = emitted_members(im, cursor);
        for (size_t i = 0; i < members.count; i++)
            list_declaration(im, members.items[i]);
    } else if (cursor.kind == CXCursor_ObjCProtocolDecl) {
        list_protocol(im, cursor);
    } else if (cursor.kind == CXCursor_UnexposedDecl || cursor.kind == CXCursor_ModuleImportDecl) {
        list_unexposed(im, cursor);
    }
}

/* libclang lists the C declarations inside an @implementation after it. This interleaves them with
 * the methods, and returns the index of the first declaration beyond the @end. */
static size_t list_implementation(Importer *im, const CursorVec *all, size_t index) {
    CXCursor implementation = all->items[index++];
    CursorVec children = cursor_children(im->scratch, implementation);
    for (size_t i = 0; i < children.count; i++) {
        CXCursor child = children.items[i];
        if (!cursor_is_method(child))
            continue;
        while (index < all->count && cursor_comes_before(all->items[index], child))
            list_declaration(im, all->items[index++]);
        add_definition(im, child,
                       (TopLevel){.kind = TOP_METHOD, .method = import_method(im, child)});
    }
    CXSourceLocation end = clang_getRangeEnd(clang_getCursorExtent(implementation));
    while (index < all->count && !cursor_is_implementation(all->items[index]) &&
           clang_isBeforeInTranslationUnit(clang_getCursorLocation(all->items[index]), end))
        list_declaration(im, all->items[index++]);
    ImplDecl *impl = cursor_map_get(&im->decls, implementation);
    if (is_cxx(im) && !impl->category_name)
        cxx_construct_ivars(im, impl->interface);
    impl->definition_index = im->unit->definitions.count;
    add_definition(im, implementation, (TopLevel){.kind = TOP_IMPLEMENTATION, .impl = impl});
    return index;
}

/* --- What C++ adds --- */

/* One that is instantiated early takes its lambdas' numbers then, even if it is never emitted. */
static void list_instance(Importer *im, CXCursor cursor, bool is_early) {
    FunctionDecl *function = cursor_map_get(&im->decls, clang_getCanonicalCursor(cursor));
    if (!function && is_early && strstr(mangled_name(im, cursor), "$_") &&
        !cxx_declaration_name(im, cursor))
        function = import_function(im, cursor);
    if (!function || map_get_pointer(&im->listed, function))
        return;
    map_put_pointer(im->scratch, &im->listed, function, function);
    add_definition(im, cursor, (TopLevel){.kind = TOP_FUNCTION, .function = function});
}

static void import_explicit_instances(Importer *im, const Scan *scan) {
    SourceLoc hidden = cxx_note_probes(im, &scan->declarations);
    if (hidden.file)
        vec_push(im->arena, &im->unit->definitions,
                 (TopLevel){.kind = TOP_UNSUPPORTED,
                            .loc = hidden,
                            .unsupported = "this explicit instantiation"});
    for (size_t i = 0; i < scan->instances.count; i++) {
        CXCursor function = scan->instances.items[i].function;
        if (!cxx_is_instantiated_explicitly(im, function))
            continue;
        const char *unsupported = cxx_declaration_name(im, function);
        if (unsupported)
            add_definition(im, function,
                           (TopLevel){.kind = TOP_UNSUPPORTED, .unsupported = unsupported});
        else
            import_function(im, function);
    }
}

/* Those of the classes whose key function is defined, or that are instantiated explicitly. */
static void list_vtables(Importer *im, const CursorVec *all) {
    for (size_t i = 0; is_cxx(im) && i < all->count; i++) {
        CXCursor cursor = all->items[i];
        RecordDecl *record = NULL;
        if (clang_CXXMethod_isVirtual(cursor) && !cxx_declaration_name(im, cursor)) {
            const FunctionDecl *function = import_function(im, cursor);
            complete_type(im, function->member.parent->type);
            if (cxx_is_key_function(im, function, cursor))
                record = function->member.parent;
        } else if (cxx_instantiation_of_class(im, cursor) == INSTANTIATION_EXPLICIT) {
            record = import_record(im, cursor);
        }
        if (record && record->cxx->is_dynamic) {
            cxx_need_vtables(im, record);
            add_definition(im, cursor, (TopLevel){.kind = TOP_VTABLE, .record = record});
        }
    }
    importer_run_deferred(im);
}

void definitions_import(Importer *im, const Scan *scan) {
    const CursorVec *all = &scan->declarations;
    refuse_invisible_pragmas(im);
    if (is_cxx(im)) {
        cxx_index_functions(im, scan);
        import_explicit_instances(im, scan);
    }
    /* A redeclaration may turn an inline definition of the shared headers into a root. */
    for (size_t i = 0; im->shared && i < all->count; i++)
        if (all->items[i].kind == CXCursor_FunctionDecl)
            scope_redeclarations(im, all->items[i]);
    CursorVec shared = shared_decls_in_use(im);
    for (size_t i = 0; i < shared.count; i++)
        import_root(im, shared.items[i]);
    for (size_t i = 0; i < all->count; i++)
        import_root(im, all->items[i]);

    shared = shared_decls_in_use(im);
    for (size_t i = 0; i < shared.count; i++)
        list_declaration(im, shared.items[i]);
    size_t instance = 0;
    for (size_t i = 0; i < all->count;) {
        while (instance < scan->instances.count && scan->instances.items[instance].position <= i)
            list_instance(im, scan->instances.items[instance++].function, true);
        if (cursor_is_implementation(all->items[i]))
            i = list_implementation(im, all, i);
        else
            list_declaration(im, all->items[i++]);
    }
    list_vtables(im, all);
    while (instance < scan->instances.count)
        list_instance(im, scan->instances.items[instance++].function, false);
    cxx_list_remaining(im);
    cxx_settle_constants(im);
    mark_escaping_variables(im);
    spell_encodings(im);
}
