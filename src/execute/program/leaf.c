#include "execute/program/leaf.h"

static Leaf shifted(Leaf leaf, uint64_t by) {
    leaf.offset += by;
    return leaf;
}

static bool can_manage(const RecordDecl *record) {
    return type_is_cxx_class(record->type) && record->is_nontrivial && !record->cxx->is_aggregate &&
           !record->cxx->is_closure;
}

/* Whether it has a C pointer or a union that no class within it takes care of. */
static bool has_raw_part(const RecordDecl *record) {
    bool has = record->is_union;
    for (size_t i = 0; !has && i < record->fields.count; i++) {
        const Type *type = type_base_element(record->fields.items[i]->type);
        has = type->kind == TYPE_RECORD ? (type->record->is_union || !can_manage(type->record)) &&
                                              has_raw_part(type->record)
                                        : type->kind == TYPE_POINTER && !type->reference;
    }
    return has;
}

static Leaf vptr_of(const RecordDecl *record) {
    uint64_t size = record->type->size < sizeof(uint64_t) ? record->type->size : sizeof(uint64_t);
    for (size_t i = 0; i < record->fields.count; i++) {
        uint64_t start = record->fields.items[i]->offset / 8;
        size = start && start < size ? start : size;
    }
    return (Leaf){0, size, .is_vptr = true};
}

static bool is_range(const RecordDecl *record) {
    if (!record->cxx || record->fields.count < 2)
        return false;
    const Type *first = record->fields.items[0]->type;
    return first->kind == TYPE_POINTER && first->pointee->size && first->pointee != record->type &&
           record->fields.items[1]->type == first && record->type->size == 3 * first->size;
}

/* In C++ a field may lie in the padding of an earlier one. */
static Leaf leaf_in_record(const RecordDecl *record, uint64_t offset) {
    Leaf leaf = {offset, 1, .is_padding = true};
    if (record->cxx && record->cxx->has_own_vptr && offset < vptr_of(record).size)
        return vptr_of(record);
    for (size_t i = 0; leaf.is_padding && i < record->fields.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        uint64_t start = field->offset / 8;
        uint64_t end = field->is_bit_field ? (field->offset + field->bit_width + 7) / 8
                                           : start + field->type->size;
        if (offset < start || offset >= end)
            continue;
        leaf = field->is_bit_field || record->is_union
                   ? (Leaf){offset, .size = 1}
                   : shifted(leaf_at(field->type, offset - start), start);
    }
    leaf.is_managed |=
        record->is_union ? record->cxx != NULL : can_manage(record) && has_raw_part(record);
    leaf.is_sole_pointer |= can_manage(record) && leaf.size == record->type->size && leaf.type &&
                            leaf.type->kind == TYPE_POINTER &&
                            leaf.type->pointee->kind == TYPE_RECORD;
    if (is_range(record) && leaf.type == record->fields.items[0]->type)
        leaf.range_part = 1 + leaf.offset / leaf.size;
    return leaf;
}

Leaf leaf_at(const Type *type, uint64_t offset) {
    if (type->kind == TYPE_RECORD)
        return leaf_in_record(type->record, offset);
    bool has_elements = type_is_array(type) || type->kind == TYPE_VECTOR ||
                        type->kind == TYPE_COMPLEX || type->kind == TYPE_ATOMIC;
    if (has_elements && type->element->size) {
        uint64_t within = offset % type->element->size;
        Leaf leaf = shifted(leaf_at(type->element, within), offset - within);
        leaf.is_padding |= type->kind == TYPE_VECTOR && offset / type->element->size >= type->count;
        return leaf;
    }
    if (type->kind == TYPE_MEMBER_POINTER)
        return (Leaf){offset, 1, .is_managed = true};
    return has_elements || !type->size || type->kind == TYPE_UNSUPPORTED
               ? (Leaf){offset, .size = 1}
               : (Leaf){0, type->size, .type = type};
}

bool leaf_bounds_elements(Leaf leaf) {
    return leaf.is_managed && leaf.range_part;
}

uint64_t leaf_choice_offset(Leaf leaf) {
    return leaf.offset - (leaf_bounds_elements(leaf) ? (leaf.range_part - 1) * leaf.size : 0);
}

Ownership leaf_ownership(Leaf leaf) {
    return leaf.type ? leaf.type->qualifiers.ownership : OWNERSHIP_NONE;
}

const IvarDecl *ivar_at(const ClassDecl *interface, uint64_t offset) {
    for (; interface; interface = interface->superclass)
        for (size_t i = 0; i < interface->ivars.count; i++) {
            const IvarDecl *ivar = interface->ivars.items[i];
            uint64_t bits = ivar->is_bit_field ? ivar->bit_width : ivar->type->size * 8;
            if (offset >= ivar->offset / 8 && offset * 8 < ivar->offset + bits)
                return ivar;
        }
    return NULL;
}
