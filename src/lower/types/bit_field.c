/* The units in which a struct's bit-fields are accessed.
 *
 * Bit-fields that share a byte form a cluster, which cannot be split. A unit takes in as many
 * neighbouring clusters as fit a register, provided that its integer, rounded up to a power of
 * two, overlaps nothing that follows. */
#include "lower/abi/convention.h"
#include "lower/types/layout.h"
#include "support/text.h"

static const FieldDecl *bit_field_at(const Layout *layout, size_t index) {
    const FieldVec *fields = &layout->record->fields;
    const FieldDecl *field = index < fields->count ? fields->items[index] : NULL;
    return field && field->is_bit_field && field->bit_width ? field : NULL;
}

static size_t cluster_end(const Layout *layout, size_t index) {
    do
        index++;
    while (bit_field_at(layout, index) && bit_field_at(layout, index)->offset % 8);
    return index;
}

/* The bytes from `offset` to the last bit of the field before `end`. */
static uint64_t bytes_up_to(const Layout *layout, uint64_t offset, size_t end) {
    const FieldDecl *last = layout->record->fields.items[end - 1];
    return bytes_for(last->offset + last->bit_width) - offset;
}

static uint64_t next_occupied_offset(const Layout *layout, size_t index) {
    const FieldVec *fields = &layout->record->fields;
    for (; index < fields->count; index++)
        if (!is_left_out(layout, fields->items[index]))
            return fields->items[index]->offset / 8;
    return layout->record->size;
}

static bool is_cheap_to_access(const Layout *layout, uint64_t offset, const IrType *unit) {
    const StringVec *features = &layout->ml->options->features;
    unsigned alignment = ir_alignment_of(layout->ml->ir, unit);
    for (size_t i = 0; i < features->count; i++)
        if (string_equal(features->items[i], "+strict-align"))
            return alignment <= layout->record->align && offset % alignment == 0;
    return true;
}

static bool follows_directly(const FieldDecl *field, const FieldDecl *previous) {
    return field && field->offset == previous->offset + previous->bit_width;
}

/* The older rule: one unit for each run without a gap, however long. */
static Piece whole_run(const Layout *layout, size_t first) {
    Ir *ir = layout->ml->ir;
    uint64_t offset = bit_field_at(layout, first)->offset / 8;
    size_t end = first + 1;
    while (follows_directly(bit_field_at(layout, end), bit_field_at(layout, end - 1)))
        end++;
    uint64_t size = bytes_up_to(layout, offset, end);
    const IrType *unit = integer_of_bytes(ir, size);
    bool fits = offset + ir_size_of(ir, unit) <= next_occupied_offset(layout, end);
    return (Piece){offset, fits ? unit : bytes_type(ir, size), first, end};
}

/* Microsoft's rule: a unit has the declared type of its first field. */
static Piece declared_unit(const Layout *layout, size_t first) {
    const FieldDecl *field = bit_field_at(layout, first);
    uint64_t limit = field->offset + 8 * field->type->size;
    size_t end = first + 1;
    while (bit_field_at(layout, end) && bit_field_at(layout, end)->offset < limit)
        end++;
    return (Piece){field->offset / 8, lower_memory_type(layout->ml, field->type), first, end};
}

Piece bit_field_unit(const Layout *layout, size_t first) {
    if (is_microsoft(layout))
        return declared_unit(layout, first);
    if (layout->ml->edition->splits_bit_fields_by_run)
        return whole_run(layout, first);
    Ir *ir = layout->ml->ir;
    uint64_t offset = layout->record->fields.items[first]->offset / 8;
    size_t end = cluster_end(layout, first);
    uint64_t size = bytes_up_to(layout, offset, end);
    const IrType *exact = integer_of_bytes(ir, size);
    Piece best = {offset, ir_size_of(ir, exact) == size ? exact : bytes_type(ir, size), first, end};
    for (;;) {
        uint64_t rounded = ir_size_of(ir, integer_of_bytes(ir, size));
        const IrType *unit = integer_of_bytes(ir, rounded);
        if (!is_cheap_to_access(layout, offset, unit))
            return best;
        if (offset + rounded <= next_occupied_offset(layout, end))
            best = (Piece){offset, unit, first, end};
        if (!bit_field_at(layout, end))
            return best;
        end = cluster_end(layout, end);
        size = bytes_up_to(layout, offset, end);
        if (size > layout->ml->options->target.pointer_size)
            return best;
    }
}

static bool overlaps_other_member(const RecordDecl *record, uint64_t offset, uint64_t size) {
    for (size_t i = 0; i < record->fields.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        uint64_t start = field->offset / 8;
        bool is_obstacle = !field->is_bit_field || !field->bit_width;
        /* clang takes the size of numbers only; of anything else it sees just where it starts. */
        const Type *type = field->type;
        bool is_number =
            type_is_integer(type) || type_is_floating(type) || type->kind == TYPE_VECTOR;
        uint64_t end = is_number && !field->is_bit_field ? start + type->size : start;
        if (is_obstacle && start < offset + size && end > offset)
            return true;
    }
    return false;
}

bool volatile_field_layout(ModuleLowering *ml, const FieldDecl *field, FieldLayout *layout) {
    if (!convention_of(ml)->widens_volatile_bit_fields)
        return false;
    const FieldLayout *usual = field_layout(ml, field);
    uint64_t size = field->type->size, offset = field->offset / 8 / size * size;
    *layout = (FieldLayout){.has_storage = true, .offset = offset, .bits = usual->bits};
    layout->bits.offset = (unsigned)(field->offset - 8 * offset);
    layout->bits.storage_width = (unsigned)(8 * size);
    bool is_usual = usual->bits.storage_width == 8 * size && usual->offset == offset;
    return !is_usual && layout->bits.offset + field->bit_width <= 8 * size &&
           offset + size <= field->parent->size &&
           !overlaps_other_member(field->parent, offset, size);
}
