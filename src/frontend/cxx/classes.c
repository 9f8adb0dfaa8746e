/* What follows from a class's members. libclang gives sizes and offsets, and lists the special
 * members that have been declared so far, but says nothing of triviality. So that is derived as the
 * standard defines it: a special member is trivial if the user did not provide it, no field is
 * __strong or __weak, and it is trivial for every base and field. How an object is passed, and
 * whether its tail padding can be used again, follow in the same way from the Itanium ABI. */
#include "frontend/cxx/classes.h"

#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"

#include <string.h>

typedef struct {
    Arena *arena;
    CursorVec found;
} Collection;

static enum CXVisitorResult collect(CXCursor member, CXClientData data) {
    Collection *collection = data;
    vec_push(collection->arena, &collection->found, member);
    return CXVisit_Continue;
}

typedef unsigned MemberVisit(CXType, CXFieldVisitor, CXClientData);

static CursorVec members_of(Importer *im, CXCursor record, MemberVisit *visit) {
    Collection collection = {.arena = im->scratch};
    visit(cursor_canonical_type(record), collect, &collection);
    return collection.found;
}

CursorVec cxx_methods(Importer *im, CXCursor record) {
    return members_of(im, record, clang_visitCXXMethods);
}

CXCursor cxx_definition_of(const Importer *im, const RecordDecl *record) {
    const CXCursor *definition = map_get_pointer(&im->class_definitions, record);
    return definition ? *definition : clang_getNullCursor();
}

CursorVec cxx_fields(Importer *im, CXCursor record) {
    return members_of(im, record, clang_Type_visitFields);
}

CursorVec cxx_find_methods(Importer *im, const Type *type, const char *name) {
    CursorVec found = {0};
    complete_type(im, type);
    if (type->kind != TYPE_RECORD || !type->record->is_complete)
        return found;
    CursorVec methods = cxx_methods_and_instances(im, cxx_definition_of(im, type->record));
    for (size_t i = 0; i < methods.count; i++)
        if (string_equal(cursor_name(im->scratch, methods.items[i]), name))
            vec_push(im->scratch, &found, methods.items[i]);
    for (size_t i = 0; !found.count && i < type->record->fields.count; i++)
        if (type->record->fields.items[i]->is_base)
            found = cxx_find_methods(im, type->record->fields.items[i]->type, name);
    return found;
}

CursorVec cxx_written_members(Importer *im, CXCursor record) {
    CursorVec members = cursor_children(im->scratch, record);
    CXCursor pattern = clang_getSpecializedCursorTemplate(record);
    if (clang_Cursor_isNull(pattern))
        return members;
    for (size_t i = 0; i < members.count; i++)
        if (clang_isDeclaration(members.items[i].kind))
            return members;
    CXCursor definition = clang_getCursorDefinition(pattern);
    return cxx_written_members(im, clang_Cursor_isNull(definition) ? pattern : definition);
}

/* --- Names --- */

CXCursor cxx_enclosing_scope(CXCursor declaration) {
    CXCursor parent = clang_getCursorSemanticParent(declaration);
    return parent.kind == CXCursor_LinkageSpec ? cxx_enclosing_scope(parent) : parent;
}

bool cxx_is_closure(CXCursor record) {
    if (!cursor_is_record(record))
        return false;
    CXString name = clang_getCursorSpelling(record);
    bool is_closure = string_starts_with(clang_getCString(name), "(lambda at ");
    clang_disposeString(name);
    return is_closure;
}

/* --- Bases --- */

static bool is_dynamic(Importer *im, CXCursor record) {
    CursorVec methods = cxx_methods(im, record);
    for (size_t i = 0; i < methods.count; i++)
        if (clang_CXXMethod_isVirtual(methods.items[i]))
            return true;
    CursorVec bases = members_of(im, record, clang_visitCXXBaseClasses);
    for (size_t i = 0; i < bases.count; i++)
        if (is_dynamic(im, clang_getTypeDeclaration(cursor_canonical_type(bases.items[i]))))
            return true;
    return false;
}

static bool has_virtual_base(Importer *im, CXCursor record) {
    CursorVec bases = members_of(im, record, clang_visitCXXBaseClasses);
    for (size_t i = 0; i < bases.count; i++)
        if (clang_isVirtualBase(bases.items[i]) ||
            has_virtual_base(im, clang_getTypeDeclaration(cursor_canonical_type(bases.items[i]))))
            return true;
    return false;
}

bool cxx_begin_class(Importer *im, RecordDecl *record, CXCursor declaration) {
    CXCursor definition = clang_getCursorDefinition(declaration);
    if (record->is_complete) {
        declaration = definition;
        map_put_pointer(im->scratch, &im->class_definitions, record,
                        arena_copy(im->scratch, &definition, sizeof definition));
    }
    record->cxx = ARENA_BOX(im->arena, ClassInfo, .visibility = cxx_visibility(declaration),
                            .has_class_keyword = declaration.kind == CXCursor_ClassDecl,
                            .is_c_like = !cxx_is_class(im, cursor_canonical_type(declaration)));
    cxx_name_class(im, record, declaration);
    record->cxx->is_closure = cxx_is_closure(declaration);
    record->cxx->is_internal = function_linkage(declaration) == LINKAGE_INTERNAL;
    record->cxx->is_dynamic = record->is_complete && is_dynamic(im, definition);
    return !record->is_complete || !has_virtual_base(im, definition);
}

void cxx_add_bases(Importer *im, RecordDecl *record) {
    CXCursor definition = cxx_definition_of(im, record);
    CursorVec bases = members_of(im, definition, clang_visitCXXBaseClasses);
    for (size_t i = 0; i < bases.count; i++) {
        const Type *type = import_type(im, cursor_canonical_type(bases.items[i]));
        complete_type(im, type);
        vec_push(
            im->arena, &record->fields,
            ARENA_BOX(im->arena, FieldDecl, .name = "", .loc = record->loc, .type = type,
                      .parent = record, .index = i, .is_base = true,
                      .is_public_base = clang_getCXXAccessSpecifier(bases.items[i]) == CX_CXXPublic,
                      .offset = clang_getOffsetOfBase(definition, bases.items[i])));
    }
}

bool cxx_is_or_derives_from(Importer *im, const Type *type, CXCursor record) {
    if (type->kind != TYPE_RECORD)
        return false;
    const FieldVec *fields = &type->record->fields;
    for (size_t i = 0; i < fields->count && fields->items[i]->is_base; i++)
        if (cxx_is_or_derives_from(im, fields->items[i]->type, record))
            return true;
    return clang_equalCursors(cxx_definition_of(im, type->record),
                              clang_getCursorDefinition(record));
}

/* Returns how many ways lead to the base, and adds the offset along the last of them. */
static unsigned count_paths(const Type *derived, const Type *base, uint64_t *offset) {
    unsigned count = type_same(derived, base);
    for (size_t i = 0; derived->kind == TYPE_RECORD && i < derived->record->fields.count; i++) {
        const FieldDecl *field = derived->record->fields.items[i];
        unsigned paths = field->is_base ? count_paths(field->type, base, offset) : 0;
        *offset += paths ? field->offset : 0;
        count += paths;
    }
    return count;
}

FieldDecl *cxx_find_base(Importer *im, const Type *derived, const Type *base) {
    complete_type(im, derived);
    uint64_t offset = 0;
    if (derived->kind != TYPE_RECORD || count_paths(derived, base, &offset) != 1)
        return NULL;
    return ARENA_BOX(im->arena, FieldDecl, .name = "", .type = base->unqualified,
                     .parent = derived->record, .offset = offset, .is_base = true);
}

/* --- Special members --- */

SpecialMember cxx_special_kind(CXCursor function) {
    if (!clang_isDeclaration(function.kind) ||
        clang_getSpecializedCursorTemplate(function).kind == CXCursor_FunctionTemplate)
        return SPECIAL_NONE;
    return function.kind == CXCursor_Destructor                  ? SPECIAL_DESTRUCTOR
           : clang_CXXConstructor_isCopyConstructor(function)    ? SPECIAL_COPY
           : clang_CXXConstructor_isMoveConstructor(function)    ? SPECIAL_MOVE
           : clang_CXXConstructor_isDefaultConstructor(function) ? SPECIAL_DEFAULT
           : clang_CXXMethod_isCopyAssignmentOperator(function)  ? SPECIAL_COPY_ASSIGN
           : clang_CXXMethod_isMoveAssignmentOperator(function)  ? SPECIAL_MOVE_ASSIGN
                                                                 : SPECIAL_NONE;
}

bool cxx_is_user_provided(CXCursor function) {
    CXCursor first = clang_getCanonicalCursor(function);
    return !clang_CXXMethod_isDefaulted(first) && !clang_CXXMethod_isDeleted(first);
}

static CursorVec find_specials(Importer *im, const RecordDecl *record, SpecialMember kind) {
    CursorVec methods = cxx_methods(im, cxx_definition_of(im, record)), found = {0};
    for (size_t i = 0; i < methods.count; i++)
        if (cxx_special_kind(methods.items[i]) == kind &&
            !clang_CXXMethod_isDeleted(methods.items[i]))
            vec_push(im->scratch, &found, methods.items[i]);
    return found;
}

bool cxx_has_hidden_constructor(Importer *im, const RecordDecl *record) {
    CursorVec members = cxx_written_members(im, cxx_definition_of(im, record));
    const char *name = record->name ? record->name : "";
    for (size_t i = 0; i < members.count; i++) {
        CXCursor member = members.items[i];
        if (member.kind == CXCursor_FunctionTemplate
                ? clang_getTemplateCursorKind(member) == CXCursor_Constructor
                : member.kind == CXCursor_UsingDeclaration &&
                      string_starts_with(cursor_name(im->scratch, member), name))
            return true;
    }
    return false;
}

/* Of the constructor templates. One is instantiated only if something chooses it. */
static CursorVec instances_without_arguments(Importer *im, const RecordDecl *record) {
    CursorVec methods = cxx_methods_and_instances(im, cxx_definition_of(im, record)), found = {0};
    for (size_t i = 0; i < methods.count; i++)
        if (methods.items[i].kind == CXCursor_Constructor && cursor_is_instance(methods.items[i]) &&
            !clang_Cursor_getNumArguments(methods.items[i]))
            vec_push(im->scratch, &found, methods.items[i]);
    return found;
}

static bool is_move(SpecialMember kind) {
    return kind == SPECIAL_MOVE || kind == SPECIAL_MOVE_ASSIGN;
}

/* In SpecialMember, each copy comes just before the move that falls back on it. */
CXCursor cxx_find_special(Importer *im, const RecordDecl *record, SpecialMember kind) {
    CursorVec found = find_specials(im, record, kind);
    if (!found.count && kind == SPECIAL_DEFAULT)
        found = instances_without_arguments(im, record);
    if (!found.count && is_move(kind) && !cxx_has_hidden_constructor(im, record))
        found = find_specials(im, record, kind - 1);
    return found.count == 1 ? found.items[0] : clang_getNullCursor();
}

static bool has_constructor(Importer *im, const RecordDecl *record) {
    CursorVec methods = cxx_methods(im, cxx_definition_of(im, record));
    for (size_t i = 0; i < methods.count; i++)
        if (methods.items[i].kind == CXCursor_Constructor && cxx_is_user_provided(methods.items[i]))
            return true;
    return cxx_has_hidden_constructor(im, record);
}

/* The other expressions among its children are bounds, a width or parts of its type. */
static CXCursor written_initializer(Importer *im, CXCursor field) {
    CursorVec operands = cursor_operands(im->scratch, field);
    if (operands.count <= clang_Cursor_isBitField(field))
        return clang_getNullCursor();
    CXCursor last = vec_last(&operands);
    bool is_array = clang_getArrayElementType(cursor_canonical_type(field)).kind != CXType_Invalid;
    bool is_bound = is_array && last.kind != CXCursor_InitListExpr &&
                    clang_getArrayElementType(cursor_canonical_type(last)).kind == CXType_Invalid;
    return is_bound || cursor_comes_before(last, field) ? clang_getNullCursor() : last;
}

static CXCursor field_cursor(Importer *im, const FieldDecl *field) {
    CursorVec fields = cxx_fields(im, cxx_definition_of(im, field->parent));
    return fields.items[field->index - (field->parent->fields.count - fields.count)];
}

CXCursor cxx_default_initializer(Importer *im, const FieldDecl *field) {
    return field->is_base ? clang_getNullCursor()
                          : written_initializer(im, field_cursor(im, field));
}

/* That of an instantiation appears only once it is needed. */
static bool has_default_initializer(Importer *im, const RecordDecl *record) {
    CursorVec members = cxx_written_members(im, cxx_definition_of(im, record));
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i].kind == CXCursor_FieldDecl &&
            !clang_Cursor_isNull(written_initializer(im, members.items[i])))
            return true;
    return false;
}

bool cxx_has_scalar_without_default(Importer *im, CXCursor record) {
    CursorVec members = cxx_written_members(im, record);
    for (size_t i = 0; i < members.count; i++) {
        CXCursor field = members.items[i];
        CXType type = cursor_canonical_type(field);
        while (type.kind == CXType_ConstantArray)
            type = clang_getArrayElementType(type);
        if (field.kind == CXCursor_FieldDecl && type.kind != CXType_Record &&
            type.kind != CXType_Unexposed && *cursor_name(im->scratch, field) &&
            clang_Cursor_isNull(written_initializer(im, field)))
            return true;
    }
    return false;
}

static bool has_trivial_parts(Importer *im, const RecordDecl *record, SpecialMember kind) {
    for (size_t i = 0; i < record->fields.count; i++)
        if (!cxx_is_trivial(im, record->fields.items[i]->type, kind))
            return false;
    if (kind != SPECIAL_DESTRUCTOR && record->cxx->is_dynamic)
        return false;
    return kind != SPECIAL_DEFAULT || !has_default_initializer(im, record);
}

bool cxx_is_trivial(Importer *im, const Type *type, SpecialMember kind) {
    type = type_base_element(type);
    if (type->kind != TYPE_RECORD)
        return type->kind != TYPE_UNSUPPORTED && !type_is_nontrivial(type);
    complete_type(im, type);
    const RecordDecl *record = type->record;
    if (record->cxx->is_c_like)
        return true;
    CursorVec found = find_specials(im, record, kind);
    if (!found.count && is_move(kind))
        return cxx_is_trivial(im, type, kind - 1) && has_trivial_parts(im, record, kind);
    for (size_t i = 0; i < found.count; i++)
        if (cxx_is_user_provided(found.items[i]) || clang_CXXMethod_isVirtual(found.items[i]))
            return false;
    if (!found.count && kind == SPECIAL_DEFAULT && has_constructor(im, record))
        return false;
    return has_trivial_parts(im, record, kind);
}

bool cxx_is_trivially_copyable(Importer *im, const Type *type) {
    for (SpecialMember kind = SPECIAL_COPY; type_is_cxx_class(type) && kind < SPECIAL_NONE; kind++)
        if (!cxx_is_trivial(im, type, kind))
            return false;
    return true;
}

bool cxx_is_trivial_member(Importer *im, CXCursor function) {
    SpecialMember kind = cxx_special_kind(function);
    if (kind == SPECIAL_NONE || cxx_is_user_provided(function) ||
        clang_CXXMethod_isVirtual(function))
        return false;
    RecordDecl *record = import_record(im, clang_getCursorSemanticParent(function));
    complete_type(im, record->type);
    return record->type->kind == TYPE_RECORD && has_trivial_parts(im, record, kind);
}

/* --- The ABI --- */

static const ClassInfo *class_in(const FieldDecl *field) {
    const Type *type = type_base_element(field->type);
    return type->kind == TYPE_RECORD ? type->record->cxx : NULL;
}

/* `last` is SPECIAL_MOVE for constructors only. A destructor always counts. */
static bool declares_copying(Importer *im, const RecordDecl *record, SpecialMember last) {
    CursorVec methods = cxx_methods(im, cxx_definition_of(im, record));
    for (size_t i = 0; i < methods.count; i++) {
        SpecialMember kind = cxx_special_kind(methods.items[i]);
        if (((kind >= SPECIAL_COPY && kind <= last) || kind == SPECIAL_DESTRUCTOR) &&
            cxx_is_written(methods.items[i]) &&
            (last != SPECIAL_MOVE || !clang_CXXMethod_isDeleted(methods.items[i])))
            return true;
    }
    return false;
}

/* Clang lets a class with ARC's fields travel in registers only while it need not look at its
 * special members one by one: none is declared, even as defaulted, in it or in a direct part, and
 * no such part is const or volatile. */
static bool is_pinned_by_arc(Importer *im, const RecordDecl *record) {
    bool has_owner = false, is_inspected = declares_copying(im, record, SPECIAL_MOVE);
    for (size_t i = 0; i < record->fields.count; i++) {
        const Type *type = type_base_element(record->fields.items[i]->type);
        if (type->kind == TYPE_RECORD)
            is_inspected |= type->qualifiers.is_const || type->qualifiers.is_volatile ||
                            declares_copying(im, type->record,
                                             im->options->cxx_year >= 2011 ? SPECIAL_MOVE_ASSIGN
                                                                           : SPECIAL_MOVE);
        else
            has_owner |= type_is_nontrivial(type);
    }
    return has_owner && is_inspected;
}

/* Clang drops `trivial_abi` from a class that cannot have it. */
static bool is_trivial_for_calls(Importer *im, const RecordDecl *record, bool is_declared_so) {
    for (size_t i = 0; i < record->fields.count; i++) {
        const ClassInfo *inner = class_in(record->fields.items[i]);
        if (inner && !inner->is_trivial_for_calls)
            return false;
    }
    CursorVec methods = cxx_methods(im, cxx_definition_of(im, record));
    if (record->cxx->is_dynamic || (!is_declared_so && is_pinned_by_arc(im, record)))
        return false;
    bool can_copy = false, has_deleted_copy = false;
    for (size_t i = 0; i < methods.count; i++) {
        SpecialMember kind = cxx_special_kind(methods.items[i]);
        bool copies = kind == SPECIAL_COPY || kind == SPECIAL_MOVE;
        if ((copies || kind == SPECIAL_DESTRUCTOR) && !is_declared_so &&
            cxx_is_user_provided(methods.items[i]))
            return false;
        bool is_deleted = clang_CXXMethod_isDeleted(methods.items[i]);
        can_copy |= copies && !is_deleted;
        has_deleted_copy |=
            copies ? is_deleted : kind == SPECIAL_MOVE_ASSIGN && cxx_is_written(methods.items[i]);
    }
    return can_copy || !has_deleted_copy;
}

/* An implicit member lies at the name of its class. */
bool cxx_is_written(CXCursor member) {
    return cxx_is_user_provided(member) ||
           !clang_equalLocations(clang_getCursorLocation(member),
                                 clang_getCursorLocation(clang_getCursorSemanticParent(member)));
}

/* Plain old data as C++03 has it, or on Apple's later targets as C++11 does. */
static bool keeps_tail_padding(Importer *im, const RecordDecl *record, const CursorVec *fields) {
    const Target *target = &im->options->target;
    if (record->cxx->is_dynamic)
        return false;
    if (target_is_darwin(target) && (target->arch == ARCH_ARM64 || target->arch == ARCH_ARMV7K))
        return record->cxx->is_pod;
    CXCursor definition = cxx_definition_of(im, record);
    CursorVec methods = cxx_methods(im, definition);
    for (size_t i = 0; i < methods.count; i++) {
        CXCursor method = methods.items[i];
        if ((method.kind == CXCursor_Constructor || cxx_special_kind(method) != SPECIAL_NONE) &&
            (target_is_darwin(target) ||
                     (im->options->cxx_year >= 2020 && method.kind == CXCursor_Constructor)
                 ? cxx_is_written(method)
                 : cxx_is_user_provided(method)))
            return false;
    }
    for (size_t i = 0; i < fields->count; i++)
        if (clang_getCXXAccessSpecifier(fields->items[i]) != CX_CXXPublic)
            return false;
    for (size_t i = 0; i < record->fields.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        const ClassInfo *inner = class_in(field);
        if (field->is_base || field->type->reference ||
            (inner ? !inner->keeps_tail_padding : type_is_nontrivial(field->type)))
            return false;
    }
    return !has_default_initializer(im, record) && !cxx_has_hidden_constructor(im, record);
}

static uint64_t end_of_data(const Importer *im, const RecordDecl *record) {
    uint64_t end = record->cxx->is_dynamic ? im->options->target.pointer_size : 0;
    for (size_t i = 0; i < record->fields.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        uint64_t size = (field->is_base || field->may_overlap) &&
                                field->type->kind == TYPE_RECORD && !class_in(field)->is_empty
                            ? class_in(field)->data_size
                            : field->type->size;
        uint64_t bits = field->offset + (field->is_bit_field ? field->bit_width : 8 * size);
        end = (bits + 7) / 8 > end ? (bits + 7) / 8 : end;
    }
    return end;
}

static void note_part(const Importer *im, RecordDecl *record, const FieldDecl *field) {
    ClassInfo *info = record->cxx;
    const ClassInfo *inner = class_in(field);
    const Type *element = type_base_element(field->type);
    info->is_empty &= field->is_base || field->may_overlap
                          ? field->type->kind == TYPE_RECORD && inner->is_empty
                          : field->is_bit_field && !field->bit_width;
    info->is_aggregate &=
        !field->is_base || (field->is_public_base && im->options->cxx_year >= 2017);
    info->is_c_like &= !inner || inner->is_c_like;
    info->has_mutable_member |= inner && inner->has_mutable_member;
    info->has_default_members |= inner && (inner->has_default_members || !inner->is_aggregate);
    record->has_weak_member |= inner && element->record->has_weak_member;
    if (element->kind == TYPE_MEMBER_POINTER && !type_is_method_pointer(element))
        record->unsupported = "a class with a pointer to a field in it"; /* whose null is not 0 */
    if (inner && element->record->unsupported)
        record->unsupported = element->record->unsupported;
    if (info->is_c_like)
        return;
    if (field->attributes.unsupported)
        record->attributes.unsupported = field->attributes.unsupported;
    if (inner && element->record->attributes.unsupported)
        record->attributes.unsupported = element->record->attributes.unsupported;
    if (field->is_bit_field && field->bit_width > 8 * field->type->size)
        record->unsupported = "a bit-field that is wider than its type";
}

/* From C++20 even one that is defaulted or deleted keeps a class from being an aggregate. */
static bool declares_constructor(Importer *im, const RecordDecl *record, bool only_explicit) {
    CursorVec methods = cxx_methods(im, cxx_definition_of(im, record));
    for (size_t i = 0; i < methods.count; i++)
        if (methods.items[i].kind == CXCursor_Constructor && cxx_is_written(methods.items[i]) &&
            (!only_explicit || clang_CXXMethod_isExplicit(methods.items[i])))
            return true;
    return false;
}

static bool is_template_parameter(enum CXCursorKind kind) {
    return kind == CXCursor_TemplateTypeParameter || kind == CXCursor_NonTypeTemplateParameter ||
           kind == CXCursor_TemplateTemplateParameter;
}

static bool has_only_fields(Importer *im, CXCursor definition) {
    CursorVec members = cxx_written_members(im, definition);
    for (size_t i = 0; i < members.count; i++) {
        enum CXCursorKind kind = members.items[i].kind;
        bool is_member = kind == CXCursor_CXXBaseSpecifier ||
                         (clang_isDeclaration(kind) && !is_template_parameter(kind));
        if (is_member && kind != CXCursor_FieldDecl && kind != CXCursor_StructDecl &&
            kind != CXCursor_UnionDecl && kind != CXCursor_EnumDecl)
            return false;
    }
    /* A template's instance may count, but not a class that is instantiated as part of one. */
    enum CXCursorKind pattern = clang_getSpecializedCursorTemplate(definition).kind;
    return definition.kind != CXCursor_ClassDecl && pattern != CXCursor_StructDecl &&
           pattern != CXCursor_UnionDecl;
}

void cxx_finish_class(Importer *im, RecordDecl *record) {
    ClassInfo *info = record->cxx;
    CXCursor definition = cxx_definition_of(im, record);
    if (record->type->kind != TYPE_RECORD)
        return;
    info->is_pod = clang_isPODType(cursor_canonical_type(definition));
    info->has_only_fields = has_only_fields(im, definition);
    info->is_final = !clang_Cursor_isNull(cursor_child_of_kind(definition, CXCursor_CXXFinalAttr));
    bool provides_constructor = has_constructor(im, record);
    info->is_aggregate = !info->is_dynamic && !provides_constructor &&
                         !declares_constructor(im, record, im->options->cxx_year < 2020);
    info->has_default_members = has_default_initializer(im, record);
    info->is_aggregate &= !(info->has_default_members && im->options->cxx_year < 2014);
    info->has_written_constructor = provides_constructor || declares_constructor(im, record, false);
    info->is_empty = !info->is_dynamic;
    if (info->is_dynamic)
        cxx_lay_out_vtables(im, record);
    for (size_t i = 0; i < record->fields.count; i++)
        note_part(im, record, record->fields.items[i]);
    CursorVec fields = cxx_fields(im, definition);
    for (size_t i = 0; i < fields.count; i++) {
        info->has_mutable_member |= clang_CXXField_isMutable(fields.items[i]);
        info->is_aggregate &= clang_getCXXAccessSpecifier(fields.items[i]) == CX_CXXPublic;
    }
    info->keeps_tail_padding = info->is_c_like || keeps_tail_padding(im, record, &fields);
    info->data_size = info->keeps_tail_padding ? record->size : end_of_data(im, record);
    info->is_trivial_for_calls =
        is_trivial_for_calls(im, record, attribute_has(&record->attributes, ATTR_TRIVIAL_ABI));
    info->is_trivially_copyable = cxx_is_trivial(im, record->type, SPECIAL_COPY) &&
                                  cxx_is_trivial(im, record->type, SPECIAL_MOVE);
    record->is_nontrivial = !cxx_is_trivial(im, record->type, SPECIAL_DESTRUCTOR);
    CXCursor destructor = cxx_find_special(im, record, SPECIAL_DESTRUCTOR);
    if (record->is_nontrivial && !clang_Cursor_isNull(destructor))
        info->destructor = import_function(im, destructor);
}
