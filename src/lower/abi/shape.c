#include "lower/abi/shape.h"

enum { MAX_HOMOGENEOUS_MEMBERS = 4 };

bool shape_is_composite(const Type *type) {
    return type_evaluation_kind(type) != EVALUATION_SCALAR || type_is_method_pointer(type);
}

bool shape_is_pinned(const Type *type) {
    return type->kind == TYPE_RECORD &&
           (type->record->has_weak_member ||
            (type_is_cxx_class(type) && !type->record->cxx->is_trivial_for_calls));
}

bool shape_field_is_empty(const FieldDecl *field) {
    if (field->is_bit_field)
        return !field->name[0];
    const Type *type = field->type;
    for (; type->kind == TYPE_ARRAY; type = type->element)
        if (type->count == 0)
            return true;
    /* In C++ a member takes room even if it holds nothing. */
    return shape_is_empty(type) && (field->is_base || field->may_overlap || !type->record->cxx);
}

bool shape_is_empty(const Type *type) {
    if (type->kind != TYPE_RECORD || type->record->has_flexible_array ||
        (type->record->cxx && type->record->cxx->is_dynamic))
        return false;
    for (size_t i = 0; i < type->record->fields.count; i++)
        if (!shape_field_is_empty(type->record->fields.items[i]))
            return false;
    return true;
}

const Type *shape_as_argument(const Type *type) {
    if (type_is_union(type) && attribute_has(&type->record->attributes, ATTR_TRANSPARENT_UNION))
        return type->record->fields.items[0]->type;
    return type;
}

const Type *shape_sole_member(const Type *type) {
    if (type->kind != TYPE_RECORD || type->record->has_flexible_array)
        return NULL;
    const Type *sole = NULL;
    for (size_t i = 0; i < type->record->fields.count; i++) {
        const FieldDecl *field = type->record->fields.items[i];
        if (shape_field_is_empty(field))
            continue;
        if (sole)
            return NULL;
        sole = field->type;
        while (sole->kind == TYPE_ARRAY && sole->count == 1)
            sole = sole->element;
        if (shape_is_composite(sole))
            sole = shape_sole_member(sole);
        if (!sole)
            return NULL;
    }
    return sole && sole->size == type->size ? sole : NULL;
}

unsigned shape_natural_alignment(const Type *type) {
    if (type->kind != TYPE_RECORD)
        return type->unqualified->align;
    const RecordDecl *record = type->record;
    if (!record->attributes.aligned)
        return record->align;
    unsigned widest = 1;
    for (size_t i = 0; i < record->fields.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        bool is_packed = attribute_has(&record->attributes, ATTR_PACKED) ||
                         attribute_has(&field->attributes, ATTR_PACKED);
        unsigned alignment = is_packed ? 1 : field->type->align;
        if (field->attributes.aligned > alignment)
            alignment = field->attributes.aligned;
        if (alignment > widest)
            widest = alignment;
    }
    return widest < record->align ? widest : record->align;
}

typedef struct {
    bool (*is_member)(const Type *);
    const Type *member;
} MemberSearch;

static uint64_t count_members(MemberSearch *search, const Type *type);

static bool is_array_of_nothing(const Type *type) {
    while (type->kind == TYPE_ARRAY && type->count)
        type = type->element;
    return shape_is_empty(type);
}

static uint64_t count_record_members(MemberSearch *search, const RecordDecl *record) {
    if (record->has_flexible_array)
        return 0;
    uint64_t total = 0;
    for (size_t i = 0; i < record->fields.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        if ((is_array_of_nothing(field->type) && (field->is_base || !record->cxx)) ||
            (field->is_bit_field && !field->bit_width))
            continue;
        uint64_t count = count_members(search, field->type);
        if (!count)
            return 0;
        total = !record->is_union ? total + count : count > total ? count : total;
    }
    return total && total * search->member->size == record->size ? total : 0;
}

/* Zero if the type holds anything but the one kind of member. */
static uint64_t count_members(MemberSearch *search, const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->count * count_members(search, type->element);
    if (type->kind == TYPE_COMPLEX)
        return 2 * count_members(search, type->element);
    if (type->kind == TYPE_RECORD)
        return count_record_members(search, type->record);
    if (!search->is_member(type))
        return 0;
    if (!search->member)
        search->member = type;
    return search->member->size == type->size &&
           (search->member->kind == TYPE_VECTOR) == (type->kind == TYPE_VECTOR);
}

Homogeneous shape_homogeneous(const Type *type, bool (*is_member)(const Type *)) {
    MemberSearch search = {.is_member = is_member};
    uint64_t count = count_members(&search, type);
    if (!count || count > MAX_HOMOGENEOUS_MEMBERS)
        return (Homogeneous){0};
    return (Homogeneous){search.member, count};
}
