#include "frontend/cxx/classes.h"
#include "frontend/cxx/cxx.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/layout.h"
#include "frontend/decl/objc.h"
#include "frontend/decl/types.h"

#include <string.h>

/* libclang gives a tagless type the name of its typedef, and says so only in the USR. */
static void import_tag_name(Importer *im, CXCursor declaration, const char **name,
                            const char **typedef_name) {
    if (clang_Cursor_isAnonymous(declaration))
        return;
    const char *word = cursor_name(im->arena, declaration);
    const char *usr = string_take(im->scratch, clang_getCursorUSR(declaration));
    *(string_ends_with(usr, arena_printf(im->scratch, "A@%s", word)) ? typedef_name : name) = word;
}

static void note_member(RecordDecl *record, const Type *type) {
    const Type *base = type_base_element(type);
    const RecordDecl *inner = base->kind == TYPE_RECORD ? base->record : NULL;
    record->is_nontrivial |= type_is_nontrivial(type);
    /* Clang overlooks the weak members of an array of structs. */
    record->has_weak_member |= base->qualifiers.ownership == OWNERSHIP_WEAK ||
                               (type->kind == TYPE_RECORD && inner->has_weak_member);
    record->has_volatile_member |=
        base->qualifiers.is_volatile || (inner && inner->has_volatile_member);
    record->has_flexible_array |= type->kind == TYPE_INCOMPLETE_ARRAY ||
                                  (type->kind == TYPE_RECORD && type->record->has_flexible_array);
}

typedef struct {
    Importer *im;
    RecordDecl *record;
    CursorVec cursors;
} FieldVisit;

/* __counted_by and __sized_by show only in the spelling of a field's type. */
static bool is_counted(Importer *im, CXType type) {
    return type.kind == CXType_Unexposed &&
           strstr(string_take(im->scratch, clang_getTypeSpelling(type)), "ed_by");
}

static enum CXVisitorResult add_field(CXCursor cursor, CXClientData data) {
    Importer *im = ((FieldVisit *)data)->im;
    RecordDecl *record = ((FieldVisit *)data)->record;
    FieldDecl *field = ARENA_BOX(im->arena, FieldDecl, .loc = import_loc(im, cursor),
                                 .parent = record, .index = record->fields.count);
    CXType type = clang_getCursorType(cursor);
    bool is_anonymous = clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type));
    field->name = is_anonymous ? "" : cursor_name(im->arena, cursor);
    field->type = import_type(im, type);
    field->is_bit_field = clang_Cursor_isBitField(cursor);
    field->bit_width = field->is_bit_field ? clang_getFieldDeclBitWidth(cursor) : 0;
    import_attributes(im, cursor, &field->attributes, NULL);
    field->may_overlap = attribute_has(&field->attributes, ATTR_NO_UNIQUE_ADDRESS) &&
                         field->type->kind == TYPE_RECORD;
    if (is_counted(im, type))
        attribute_add(&field->attributes, ATTR_COUNTED_BY);
    complete_type(im, field->type);
    note_member(record, field->type);
    vec_push(im->arena, &record->fields, field);
    vec_push(im->scratch, &((FieldVisit *)data)->cursors, cursor);
    cursor_map_put(im->scratch, &im->decls, cursor, field);
    return CXVisit_Continue;
}

static void complete_record(Importer *im, void *subject) {
    RecordDecl *record = subject;
    CXCursor definition;
    if (!importer_take_pending(im, record, &definition))
        return;
    if (record->cxx)
        cxx_add_bases(im, record);
    FieldVisit visit = {im, .record = record};
    clang_Type_visitFields(cursor_canonical_type(definition), add_field, &visit);
    fields_place(im, record, definition, &visit.cursors);
    if (record->cxx)
        cxx_finish_class(im, record);
}

void complete_type(Importer *im, const Type *type) {
    type = type_base_element(type);
    if (type->kind == TYPE_ATOMIC)
        type = type->element;
    if (type->kind == TYPE_RECORD)
        complete_record(im, type->record);
}

static CodeOwner declaring_code(Importer *im, CXCursor declaration) {
    CXCursor parent = clang_getCursorSemanticParent(declaration);
    if (cursor_is_function(parent))
        return (CodeOwner){.function = import_function(im, parent)};
    if (cursor_is_method(parent))
        return (CodeOwner){.method = import_method(im, parent)};
    bool is_block = parent.kind == CXCursor_UnexposedDecl;
    return (CodeOwner){.block = is_block ? block_declared_by(im, parent) : NULL};
}

RecordDecl *import_record(Importer *im, CXCursor declaration) {
    CXCursor key = clang_getCanonicalCursor(declaration);
    RecordDecl *record = cursor_map_get(&im->decls, key);
    if (record)
        return record;
    record = ARENA_BOX(im->arena, RecordDecl, .loc = import_loc(im, declaration),
                       .is_union = declaration.kind == CXCursor_UnionDecl);
    cursor_map_put(im->scratch, &im->decls, key, record);
    import_tag_name(im, declaration, &record->name, &record->typedef_name);

    record->has_compound_name = is_cxx(im) && cxx_has_compound_name(declaration);

    CXCursor definition = clang_getCursorDefinition(declaration);
    record->is_complete = !clang_Cursor_isNull(definition);
    if (record->is_complete) {
        CXType type = cursor_canonical_type(definition);
        record->size = clang_Type_getSizeOf(type);
        record->align = clang_Type_getAlignOf(type);
        import_attributes(im, definition, &record->attributes, NULL);
        importer_set_pending(im, record, definition);
        importer_defer(im, complete_record, record);
    }
    record->type = type_record(im->types, record);
    if (is_cxx(im) && !cxx_begin_class(im, record, declaration))
        record->type = type_unsupported(im->types, record->cxx->full_name);
    if (clang_Cursor_getTranslationUnit(declaration) != im->source)
        return record;
    if (record->cxx)
        cxx_mangle_class(im, record->cxx, record->is_complete ? definition : declaration);
    record->owner = declaring_code(im, declaration);
    if (record->is_complete)
        vec_push(im->scratch, &im->records, definition);
    return record;
}

FieldDecl *import_field(Importer *im, CXCursor declaration) {
    complete_record(im, import_record(im, clang_getCursorSemanticParent(declaration)));
    return cursor_map_get(&im->decls, declaration);
}

static bool has_fixed_type(Importer *im, CXCursor declaration) {
    for (const char *text = cursor_print(im->scratch, declaration); *text && *text != '{'; text++)
        if (string_starts_with(text, " : "))
            return true;
    return false;
}

EnumDecl *import_enum(Importer *im, CXCursor declaration) {
    CXCursor key = clang_getCanonicalCursor(declaration);
    EnumDecl *enumeration = cursor_map_get(&im->decls, key);
    if (enumeration)
        return enumeration;
    enumeration = ARENA_NEW(im->arena, EnumDecl);
    cursor_map_put(im->scratch, &im->decls, key, enumeration);
    import_tag_name(im, declaration, &enumeration->name, &enumeration->typedef_name);

    CXType integer = clang_getEnumDeclIntegerType(declaration);
    enumeration->integer_type = integer.kind == CXType_Invalid ? type_builtin(im->types, TYPE_UINT)
                                                               : import_type(im, integer);
    enumeration->is_complete = integer.kind != CXType_Invalid;
    if (is_cxx(im)) {
        enumeration->mangled_name = cxx_mangle_type(im, cursor_canonical_type(declaration));
        enumeration->is_internal = function_linkage(declaration) == LINKAGE_INTERNAL;
    }
    enumeration->is_fixed = has_fixed_type(im, declaration);
    bool promotes_to_int = type_is_promotable(enumeration->integer_type);
    enumeration->promoted_type = promotes_to_int ? type_builtin(im->types, TYPE_INT)
                                                 : enumeration->integer_type->unqualified;
    return enumeration;
}
