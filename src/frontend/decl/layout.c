/* libclang gives a field's offset, but first visits every field of the record at every depth, anew
 * for each question. That is quadratic in a wide struct, and exponential in structs that each hold
 * two of the one before. Where it would cost much, and nothing that we cannot see bears on the
 * layout, we place the fields ourselves, and check the record's size and alignment against
 * libclang's. */
#include "frontend/decl/layout.h"

#include "support/arithmetic.h"
#include "tree/cxx.h"

#include <sys/param.h>

enum { MOST_VISITS = 10000 };

static bool is_packed(const Member *member) {
    return attribute_has(member->attributes, ATTR_PACKED) ||
           attribute_has(member->container_attributes, ATTR_PACKED);
}

/* In bits. Lowers or raises `align` to what the bit-field asks of the object. Apple's 32-bit
 * ARM ignores a bit-field's type when placing it. */
static uint64_t bit_field_offset(const Target *target, const Member *member, uint64_t end,
                                 unsigned *align) {
    bool is_apple_arm32 =
        !target_is_x86(target) && target->pointer_size == 4 && target_is_darwin(target);
    uint64_t unit = 8 * (uint64_t)member->align;
    if (member->bit_width == 0) {
        *align = !is_apple_arm32 ? 1 : member->align > 4 ? member->align : 4;
        return round_up(end, is_apple_arm32 ? 8 * (uint64_t)*align : unit);
    }
    if (is_apple_arm32 || !member->is_named)
        *align = 1;
    bool straddles = end % unit + member->bit_width > 8 * member->size;
    return straddles && !is_apple_arm32 && !is_packed(member) ? round_up(end, unit) : end;
}

uint64_t member_place(const Target *target, const Member *member, Extent *extent) {
    unsigned align = MAX(is_packed(member) ? 1 : member->align, member->attributes->aligned);
    if (member->pack)
        align = MIN(align, member->pack);
    uint64_t offset = member->is_bit_field ? bit_field_offset(target, member, extent->end, &align)
                                           : round_up(extent->end, 8 * (uint64_t)align);
    extent->end = offset + (member->is_bit_field ? member->bit_width : 8 * member->size);
    extent->align = MAX(extent->align, align);
    return offset;
}

/* Whether the record has more fields than that, at all depths. Takes those that it has from it. */
static bool has_more_fields(const RecordDecl *record, size_t *allowance) {
    for (size_t i = 0; i < record->fields.count; i++) {
        const Type *type = record->fields.items[i]->type;
        if (!(*allowance)-- ||
            (type->kind == TYPE_RECORD && has_more_fields(type->record, allowance)))
            return true;
    }
    return false;
}

/* Microsoft's rule: a bit-field shares a unit of its declared type with those before it, while
 * their types are as large and it fits. */
typedef struct {
    uint64_t size, next; /* in bytes, or 0 after any other field; in bits, where it is free */
} OpenUnit;

static uint64_t place_as_microsoft(const Target *target, Member member, Extent *extent,
                                   OpenUnit *unit) {
    bool is_bit_field = member.is_bit_field;
    if (!is_bit_field || unit->size != member.size || unit->next + member.bit_width > extent->end) {
        member.is_bit_field = false;
        *unit = (OpenUnit){is_bit_field ? member.size : 0, member_place(target, &member, extent)};
    }
    uint64_t offset = unit->next;
    unit->next += member.bit_width;
    return offset;
}

/* With MSVC, no packing lowers an alignment that was asked for, at any depth. */
static bool asks_for_alignment(Arena *arena, const Type *type, Map *seen) {
    const Type *element = type_base_element(type);
    if (type->sugar.align || element->sugar.align)
        return true;
    const RecordDecl *record = element->kind == TYPE_RECORD ? element->record : NULL;
    if (!record || map_get_pointer(seen, record))
        return false;
    map_put_pointer(arena, seen, record, seen);
    for (size_t i = 0; i < record->fields.count; i++)
        if (record->fields.items[i]->attributes.aligned ||
            asks_for_alignment(arena, record->fields.items[i]->type, seen))
            return true;
    return record->attributes.aligned;
}

/* `#pragma pack` shows only as a nameless attribute. Its value is then the record's alignment, or
 * has no effect, unless there are bit-fields or something else raises that alignment. */
static bool derive_offsets(Importer *im, RecordDecl *record, CXCursor definition,
                           const CursorVec *cursors) {
    const Target *target = &im->options->target;
    bool may_be_packed = clang_Cursor_hasAttrs(definition), is_windows = target->os == OS_WINDOWS;
    if (cursors->count < record->fields.count || (record->cxx && record->cxx->is_dynamic) ||
        record->attributes.aligned || record->attributes.unsupported ||
        (may_be_packed && target_is_msvc(target) &&
         asks_for_alignment(im->scratch, record->type, &(Map){0})))
        return false;
    Extent extent = {.align = 1};
    OpenUnit unit = {0};
    for (size_t i = 0; i < cursors->count; i++) {
        FieldDecl *field = record->fields.items[i];
        CXType type = clang_getCursorType(cursors->items[i]);
        long long size = clang_Type_getSizeOf(type), align = clang_Type_getAlignOf(type);
        bool has_attributes = clang_Cursor_hasAttrs(cursors->items[i]);
        bool has_own_alignment = align != clang_Type_getAlignOf(clang_getCanonicalType(type));
        if (size < 0 || align <= 0 || field->type->reference || field->may_overlap ||
            field->attributes.unsupported ||
            (is_windows && (has_attributes || has_own_alignment)) ||
            (field->is_bit_field &&
             (may_be_packed || (is_windows && !field->bit_width) || has_attributes ||
              has_own_alignment || field->bit_width > 8 * size)))
            return false;
        Member member = {size,
                         align,
                         .is_named = *field->name,
                         field->is_bit_field,
                         field->bit_width,
                         &field->attributes,
                         &record->attributes,
                         may_be_packed ? record->align : 0};
        field->offset = is_windows && !im->options->gcc_bit_fields
                            ? place_as_microsoft(target, member, &extent, &unit)
                            : member_place(target, &member, &extent);
    }
    return extent.align == record->align &&
           round_up(extent.end, 8 * (uint64_t)extent.align) == 8 * record->size;
}

void fields_place(Importer *im, RecordDecl *record, CXCursor definition, const CursorVec *cursors) {
    if (record->is_union || !cursors->count)
        return;
    size_t allowance = MOST_VISITS / cursors->count;
    if (has_more_fields(record, &allowance) && derive_offsets(im, record, definition, cursors))
        return;
    FieldDecl **fields = record->fields.items + record->fields.count - cursors->count;
    for (size_t i = 0; i < cursors->count; i++)
        fields[i]->offset = clang_Cursor_getOffsetOfField(cursors->items[i]);
}
