/* File scope: one scan indexes it, and a second imports the definitions that must be emitted. */
#include "frontend/frontend.h"

#include "frontend/attributes.h"
#include "frontend/code.h"
#include "frontend/cxx.h"
#include "frontend/decls.h"
#include "frontend/objc.h"
#include "frontend/parse.h"
#include "frontend/pragmas.h"
#include "frontend/probe.h"
#include "frontend/tokens.h"
#include "frontend/types.h"

static void note_redeclaration(Importer *im, CXCursor declaration) {
    CXCursor key = clang_getCanonicalCursor(declaration);
    CursorVec *all = cursor_map_get(&im->redeclarations, key);
    if (!all) {
        all = ARENA_NEW(im->scratch, CursorVec);
        cursor_map_put(im->scratch, &im->redeclarations, key, all);
    }
    vec_push(im->scratch, all, declaration);
}

static void note_class_container(Importer *im, CXCursor interface, CXCursor container) {
    const char *name = cursor_name(im->scratch, interface);
    CursorVec *all = map_get(&im->class_containers, name);
    if (!all) {
        all = ARENA_NEW(im->scratch, CursorVec);
        map_put(im->scratch, &im->class_containers, name, all);
    }
    vec_push(im->scratch, all, container);
}

static void note_declaration(Importer *im, CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
        vec_push(im->scratch, &im->functions, cursor);
        note_redeclaration(im, cursor);
        break;
    case CXCursor_VarDecl: note_redeclaration(im, cursor); break;
    case CXCursor_ObjCInterfaceDecl: note_class_container(im, cursor, cursor); break;
    case CXCursor_ObjCImplementationDecl:
        /* Without an @interface, clang makes one that no walk visits. */
        if (!map_get(&im->class_containers, cursor_name(im->scratch, cursor)))
            note_class_container(im, cursor, clang_getCanonicalCursor(cursor));
        note_class_container(im, cursor, cursor);
        break;
    case CXCursor_ObjCCategoryDecl:
        note_class_container(im, cursor_child_of_kind(cursor, CXCursor_ObjCClassRef), cursor);
        break;
    case CXCursor_ObjCProtocolDecl:
        if (!map_get(&im->protocol_definitions, cursor_name(im->scratch, cursor)))
            map_put(im->scratch, &im->protocol_definitions, cursor_name(im->scratch, cursor),
                    arena_copy(im->scratch, &cursor, sizeof cursor));
        break;
    default: break;
    }
}

typedef struct {
    Importer *im;
    CursorVec declarations;
} Scan;

static enum CXChildVisitResult scan(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Importer *im = ((Scan *)data)->im;
    if (cursor.kind == CXCursor_LinkageSpec)
        return CXChildVisit_Recurse;
    if (cursor.kind == CXCursor_MacroDefinition) {
        vec_push(im->scratch, &im->macros, cursor);
    } else if (clang_isDeclaration(cursor.kind) && cursor.kind != CXCursor_TypedefDecl) {
        note_declaration(im, cursor);
        vec_push(im->scratch, &((Scan *)data)->declarations, cursor);
    }
    return CXChildVisit_Continue;
}

static bool is_in_main_file(Importer *im, CXCursor cursor) {
    CXFile file;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return clang_File_isEqual(file, im->main_file);
}

static bool defines_symbol(const Importer *im, CXCursor declaration) {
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

/* A header's static definitions matter only once they are referred to, unless an attribute keeps
 * them or they need destruction. */
static bool may_be_emitted(Importer *im, CXCursor definition) {
    if (clang_getCursorLinkage(definition) != CXLinkage_Internal || is_in_main_file(im, definition))
        return true;
    if (definition.kind == CXCursor_VarDecl && may_hold_objects(im, definition))
        return true;
    Attributes attributes = import_flag_attributes(im, definition);
    return attribute_has(&attributes, ATTR_USED) || attribute_has(&attributes, ATTR_CONSTRUCTOR) ||
           attribute_has(&attributes, ATTR_DESTRUCTOR);
}

static bool is_implementation(CXCursor cursor) {
    return cursor.kind == CXCursor_ObjCImplementationDecl ||
           cursor.kind == CXCursor_ObjCCategoryImplDecl;
}

static void import_root(Importer *im, CXCursor cursor) {
    if (is_implementation(cursor)) {
        cursor_map_put(im->scratch, &im->decls, cursor, import_implementation(im, cursor));
    } else if (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl) {
        if (!defines_symbol(im, cursor) || !may_be_emitted(im, cursor))
            return;
        if (cursor.kind == CXCursor_FunctionDecl)
            import_function(im, cursor);
        else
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
    if (objc_runtime_is_apple(im->options->runtime) && !is_in_main_file(im, cursor))
        return;
    ProtocolDecl *protocol = import_protocol(im, cursor);
    import_protocol_members(im, protocol);
    add_definition(im, cursor, (TopLevel){.kind = TOP_PROTOCOL, .protocol = protocol});
}

/* libclang has no cursor kinds for @compatibility_alias, asm and @import. */
static void list_unexposed(Importer *im, CXCursor cursor) {
    const char *text = cursor_print(im->scratch, cursor);
    TokenVec tokens = tokens_from_text(im->arena, text);
    if (token_is(&tokens, 1, "compatibility_alias") && tokens.count > 3) {
        const CursorVec *containers = map_get(&im->class_containers, tokens.items[3].text);
        if (containers)
            add_definition(im, cursor,
                           (TopLevel){.kind = TOP_CLASS_ALIAS,
                                      .alias = {tokens.items[2].text,
                                                import_class(im, containers->items[0])}});
    } else if (tokens.count && !token_is(&tokens, 0, "_Static_assert")) {
        const char *what =
            token_is(&tokens, 0, "__asm") ? "assembly at file scope" : "this declaration";
        add_definition(im, cursor, (TopLevel){.kind = TOP_UNSUPPORTED, .unsupported = what});
    }
}

static void list_declaration(Importer *im, CXCursor cursor) {
    if (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl) {
        void *decl = cursor_map_get(&im->decls, clang_getCanonicalCursor(cursor));
        if (!decl || !defines_symbol(im, cursor))
            return;
        if (cursor.kind == CXCursor_VarDecl)
            list_variable(im, cursor, decl);
        else
            add_definition(im, cursor, (TopLevel){.kind = TOP_FUNCTION, .function = decl});
    } else if (cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl) {
        RecordDecl *record = cursor_map_get(&im->decls, clang_getCanonicalCursor(cursor));
        if (record && clang_isCursorDefinition(cursor))
            record->definitions_before = im->unit->definitions.count;
    } else if (cursor.kind == CXCursor_ObjCProtocolDecl) {
        list_protocol(im, cursor);
    } else if (cursor.kind == CXCursor_UnexposedDecl || cursor.kind == CXCursor_ModuleImportDecl) {
        list_unexposed(im, cursor);
    } else if (cxx_declaration_name(cursor) && is_in_main_file(im, cursor)) {
        add_definition(
            im, cursor,
            (TopLevel){.kind = TOP_UNSUPPORTED, .unsupported = cxx_declaration_name(cursor)});
    }
}

static bool comes_before(CXCursor cursor, CXSourceLocation limit) {
    return clang_isBeforeInTranslationUnit(clang_getCursorLocation(cursor), limit);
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
        while (index < all->count &&
               comes_before(all->items[index], clang_getCursorLocation(child)))
            list_declaration(im, all->items[index++]);
        add_definition(im, child,
                       (TopLevel){.kind = TOP_METHOD, .method = import_method(im, child)});
    }
    CXSourceLocation end = clang_getRangeEnd(clang_getCursorExtent(implementation));
    while (index < all->count && !is_implementation(all->items[index]) &&
           comes_before(all->items[index], end))
        list_declaration(im, all->items[index++]);
    ImplDecl *impl = cursor_map_get(&im->decls, implementation);
    impl->definition_index = im->unit->definitions.count;
    add_definition(im, implementation, (TopLevel){.kind = TOP_IMPLEMENTATION, .impl = impl});
    return index;
}

static void import_unit(Importer *im) {
    Scan found = {.im = im};
    clang_visitChildren(clang_getTranslationUnitCursor(im->source), scan, &found);
    refuse_invisible_pragmas(im);
    const CursorVec *all = &found.declarations;
    for (size_t i = 0; i < all->count; i++)
        import_root(im, all->items[i]);
    for (size_t i = 0; i < all->count;) {
        if (is_implementation(all->items[i]))
            i = list_implementation(im, all, i);
        else
            list_declaration(im, all->items[i++]);
    }
    importer_run_deferred(im);
    mark_escaping_variables(im);
}

TranslationUnit *frontend_parse(Arena *arena, const CompileOptions *options, Diagnostics *diags) {
    const char *name = parse_input_name(options);
    Importer im = {.arena = arena, .scratch = arena_create(), .options = options};
    im.index = clang_createIndex(0, 0);
    im.source = parse_source(im.scratch, im.index, options, (Amendments){0});
    if (options->input_text)
        diag_add_source(diags, name, options->input_text, options->input_length);

    if (!im.source) {
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = name},
                    "libclang cannot parse this file with these flags");
    } else if (parse_report(im.scratch, im.source, diags)) {
        im.types = type_table_create(arena, &options->target);
        im.unit =
            ARENA_BOX(arena, TranslationUnit, .arena = arena, .types = im.types, .file = name);
        im.unit->parser_version = string_take(arena, clang_getClangVersion());
        im.main_file = clang_getFile(im.source, name);
        import_unit(&im);
    }
    probe_dispose(im.probe);
    clang_disposeTranslationUnit(im.source);
    clang_disposeIndex(im.index);
    arena_destroy(im.scratch);
    return im.unit;
}
