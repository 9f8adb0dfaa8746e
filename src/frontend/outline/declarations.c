/* Finds every function that a compiler may define or call. The search starts from the file's own
 * definitions and follows references, as libclang shows instantiations only through them. What a
 * compiler calls unasked has no cursor at the call: implicit members, virtual functions, the parts
 * of a range-based `for` and of a coroutine. Those are found through their class instead, whenever
 * code has an object of it. */
#include "frontend/outline/outline.h"

#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/definitions.h"
#include "frontend/decl/objc.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/scope.h"
#include "frontend/shared_headers/lookup.h"

#include <string.h>

const Type *outline_type(Outliner *outliner, CXType type) {
    const Type *imported = import_type(outliner->im, clang_getCanonicalType(type));
    complete_type(outliner->im, imported);
    return imported;
}

bool outline_needs_destruction(Outliner *outliner, CXType type) {
    const Type *element = type_base_element(outline_type(outliner, type));
    return type_is_nontrivial(element) || element->kind == TYPE_UNSUPPORTED;
}

typedef struct {
    Outliner *outliner;
    bool is_found;
} OwnerSearch;

static enum CXVisitorResult find_owning_part(CXCursor part, CXClientData data) {
    OwnerSearch *search = data;
    search->is_found |= outline_has_owning_member(search->outliner, clang_getCursorType(part));
    return CXVisit_Continue;
}

static CXType innermost_element(CXType type) {
    type = clang_getCanonicalType(type);
    CXType element = clang_getArrayElementType(type);
    return element.kind == CXType_Invalid ? type : innermost_element(element);
}

bool outline_has_owning_member(Outliner *outliner, CXType type) {
    CXType element = innermost_element(type);
    if (element.kind != CXType_Record)
        return type_is_nontrivial(outline_type(outliner, type));
    OwnerSearch search = {outliner, false};
    clang_visitCXXBaseClasses(element, find_owning_part, &search);
    clang_Type_visitFields(element, find_owning_part, &search);
    return search.is_found;
}

const Type *outline_function_type(Outliner *outliner, CXType function, const Type *object) {
    Importer *im = outliner->im;
    const Type *written = outline_type(outliner, function);
    if (written->kind != TYPE_FUNCTION)
        return written;
    FunctionType type = written->function;
    ParamType *params = ARENA_ARRAY(im->scratch, ParamType, type.param_count + 1);
    size_t count = 0;
    if (object)
        params[count++].type = object;
    for (size_t i = 0; i < type.param_count; i++, count++) {
        complete_type(im, type.params[i].type);
        params[count] = type.params[i];
    }
    complete_type(im, type.result);
    type.params = params;
    type.param_count = count;
    return type_function(im->types, type);
}

static bool is_in_template(CXCursor declaration) {
    for (; clang_isDeclaration(declaration.kind);
         declaration = clang_getCursorSemanticParent(declaration))
        if (declaration.kind == CXCursor_ClassTemplate ||
            declaration.kind == CXCursor_ClassTemplatePartialSpecialization ||
            declaration.kind == CXCursor_FunctionTemplate)
            return true;
    return false;
}

static void add_symbols(Outliner *outliner, Outline *outline, CXCursor function) {
    Importer *im = outliner->im;
    CXStringSet *symbols = outline->kind ? clang_Cursor_getCXXManglings(function) : NULL;
    const char *own = mangled_name(im, function);
    for (unsigned i = 0; symbols && i < symbols->Count; i++) {
        const char *symbol = clang_getCString(symbols->Strings[i]);
        symbol += string_starts_with(symbol, "__Z");
        if (!string_equal(symbol, own))
            outlines_add_symbol(im->arena, outliner->outlines, outline,
                                arena_strdup(im->arena, symbol));
    }
    outlines_add_symbol(im->arena, outliner->outlines, outline, own);
    if (symbols)
        clang_disposeStringSet(symbols);
}

/* Returns a pointer to the object, or NULL if it has none. */
static const Type *describe_member(Outliner *outliner, Outline *outline, CXCursor function) {
    Importer *im = outliner->im;
    if (function.kind == CXCursor_FunctionDecl || clang_CXXMethod_isStatic(function) ||
        (im->options->cxx_year >= 2023 && declaration_prints_word(im->scratch, function, "this")))
        return NULL;
    outline->kind = function.kind == CXCursor_Constructor  ? MEMBER_CONSTRUCTOR
                    : function.kind == CXCursor_Destructor ? MEMBER_DESTRUCTOR
                                                           : MEMBER_METHOD;
    CXType parent = clang_getCursorType(clang_getCursorSemanticParent(function));
    outline->parent = outline_type(outliner, parent);
    if (outline->kind == MEMBER_DESTRUCTOR && outline->parent->kind == TYPE_RECORD) {
        outline->parent->record->cxx->outlined_destructor = outline;
        outline->needs_construction = !cxx_is_trivial(im, outline->parent, SPECIAL_DEFAULT);
    }
    if (outline->kind != MEMBER_METHOD && outline->parent->kind != TYPE_RECORD) {
        outline->lifetimes = (ManualLifetimes){.begins = true, .ends = ANY_NUMBER_OF_ENDS};
        outline->hides_members = outline_has_owning_member(outliner, parent);
    }
    return type_pointer_to(im->types, outline->parent);
}

Outline *outline_function(Outliner *outliner, CXCursor function) {
    Importer *im = outliner->im;
    if (!cursor_is_function(function))
        return NULL;
    CXCursor key = clang_getCanonicalCursor(function);
    Outline *outline = cursor_map_get(&outliner->functions, key);
    if (outline || is_in_template(function))
        return outline;
    CXCursor definition = clang_getCursorDefinition(function);
    bool is_defined = cursor_is_function(definition) && !is_in_template(definition);
    function = is_defined ? definition : function;
    Attributes attributes = import_flag_attributes(im, function);
    outline = ARENA_BOX(im->arena, Outline, import_loc(im, function), .is_defined = is_defined,
                        .is_always_inlined = attribute_has(&attributes, ATTR_ALWAYS_INLINE));
    cursor_map_put(im->scratch, &outliner->functions, key, outline);
    const Type *object = describe_member(outliner, outline, function);
    outline->type = outline_function_type(outliner, clang_getCursorType(function), object);
    bool has_closure = strstr(mangled_name(im, function), "$_");
    /* It has no code, and would only be mistaken for another closure's. */
    if (!has_closure || (is_defined && !cxx_is_trivial_member(im, function)))
        add_symbols(outliner, outline, function);
    vec_push(im->arena, &outliner->outlines->functions, outline);
    if (is_defined)
        vec_push(im->scratch, &outliner->pending, (PendingCode){outline, function});
    return outline;
}

typedef struct {
    Outliner *outliner;
    Outline *needs;
} PartVisit;

static enum CXVisitorResult note_part(CXCursor part, CXClientData data) {
    PartVisit *visit = data;
    outline_object(visit->outliner, visit->needs, clang_getCursorType(part));
    return CXVisit_Continue;
}

static bool has_owning_variant(const Type *type) {
    return type->kind == TYPE_RECORD && type->record->is_union && type_is_nontrivial(type);
}

static Outline *outline_class(Outliner *outliner, CXType type) {
    Importer *im = outliner->im;
    CXCursor record = clang_getTypeDeclaration(type);
    Outline *needs = cursor_map_get(&outliner->classes, record);
    if (needs || clang_Type_getSizeOf(type) < 0 || is_in_template(record))
        return needs;
    needs = ARENA_BOX(im->arena, Outline, .is_defined = true, .is_always_inlined = true);
    cursor_map_put(im->scratch, &outliner->classes, record, needs);
    needs->lifetimes.begins = has_owning_variant(outline_type(outliner, type));
    CursorVec methods = cxx_methods(im, record);
    for (size_t i = 0; i < methods.count; i++) {
        CXCursor method = methods.items[i];
        bool is_special = cxx_special_kind(method) != SPECIAL_NONE;
        bool may_be_used = is_special || clang_CXXMethod_isVirtual(method) ||
                           !cursor_is_instance(method) ||
                           cursor_is_function(clang_getCursorDefinition(method));
        Outline *member = may_be_used ? outline_function(outliner, method) : NULL;
        if (member && is_special)
            vec_push(im->arena, &needs->callees, member);
    }
    clang_visitCXXBaseClasses(type, note_part, &(PartVisit){outliner, needs});
    clang_Type_visitFields(type, note_part, &(PartVisit){outliner, needs});
    return needs;
}

void outline_object(Outliner *outliner, Outline *code, CXType type) {
    type = innermost_element(type);
    Outline *needs =
        type.kind == CXType_Record ? outline_class(outliner, clang_getUnqualifiedType(type)) : NULL;
    if (needs && !(code->callees.count && vec_last(&code->callees) == needs))
        vec_push(outliner->im->arena, &code->callees, needs);
}

void outline_static(Outliner *outliner, CXCursor variable) {
    Importer *im = outliner->im;
    CXCursor key = clang_getCanonicalCursor(variable);
    if (cursor_map_get(&outliner->statics, key) || is_in_template(variable))
        return;
    VarDecl *declared = variable_new(im, "", outline_type(outliner, clang_getCursorType(variable)),
                                     STORAGE_GLOBAL, import_loc(im, variable));
    declared->symbol = mangled_name(im, variable);
    cursor_map_put(im->scratch, &outliner->statics, key, declared);
    vec_push(im->arena, &outliner->outlines->statics, declared);
    CXCursor definition = clang_getCursorDefinition(variable);
    CXCursor scope = clang_getCursorSemanticParent(variable);
    if (definition.kind == CXCursor_VarDecl && !is_in_template(definition) &&
        (cursor_is_record(scope) || scope.kind == CXCursor_Namespace ||
         cxx_is_at_file_scope(variable)))
        vec_push(im->scratch, &outliner->pending,
                 (PendingCode){&outliner->outlines->file, definition});
}

static void outline_implementation(Outliner *outliner, CXCursor implementation) {
    Importer *im = outliner->im;
    Outline *file = &outliner->outlines->file;
    CursorVec members = cursor_children(im->scratch, implementation);
    for (size_t i = 0; i < members.count; i++) {
        CXCursor member = members.items[i];
        if (member.kind == CXCursor_ObjCIvarDecl)
            outline_object(outliner, file, clang_getCursorType(member));
        if (!cursor_is_method(member))
            continue;
        Outline *outline = ARENA_BOX(im->arena, Outline, import_loc(im, member),
                                     .method = import_method(im, member), .is_defined = true);
        vec_push(im->arena, &outliner->outlines->functions, outline);
        vec_push(im->scratch, &outliner->pending, (PendingCode){outline, member});
    }
    CursorVec parts = scope_class_parts(im, import_container_class(im, implementation)->name);
    for (size_t i = 0; i < parts.count; i++) {
        members = cursor_children(im->scratch, parts.items[i]);
        for (size_t j = 0; j < members.count; j++)
            if (members.items[j].kind == CXCursor_ObjCIvarDecl ||
                members.items[j].kind == CXCursor_ObjCPropertyDecl)
                outline_object(outliner, file, clang_getCursorType(members.items[j]));
    }
}

static void outline_root(Outliner *outliner, CXCursor cursor) {
    Importer *im = outliner->im;
    if (cursor_is_implementation(cursor))
        outline_implementation(outliner, cursor);
    else if (!clang_isCursorDefinition(cursor) ||
             !(importer_is_in_main_file(im, cursor) || definitions_is_root(im, cursor)))
        return;
    if (cursor.kind == CXCursor_VarDecl)
        outline_static(outliner, cursor);
    else if (cursor_is_record(cursor))
        outline_object(outliner, ARENA_NEW(im->arena, Outline), clang_getCursorType(cursor));
    else
        outline_function(outliner, cursor);
}

void outlines_import(Importer *im, const Scan *scan) {
    Outliner outliner = {im, .outlines = ARENA_NEW(im->arena, Outlines)};
    CursorVec shared = shared_decls_in_use(im);
    for (size_t i = 0; i < shared.count; i++)
        outline_root(&outliner, shared.items[i]);
    for (size_t i = 0; i < scan->declarations.count; i++)
        outline_root(&outliner, scan->declarations.items[i]);
    for (size_t i = 0; i < scan->instances.count; i++)
        if (cxx_is_instantiated_explicitly(im, scan->instances.items[i].function))
            outline_function(&outliner, scan->instances.items[i].function);
    for (size_t i = 0; i < outliner.pending.count; i++)
        outline_code(&outliner, outliner.pending.items[i].outline,
                     outliner.pending.items[i].definition);
    importer_run_deferred(im);
    im->unit->outlines = outliner.outlines;
}
