#include "lower/types/record.h"

#include "lower/abi/convention.h"
#include "support/text.h"

/* A stretch of the record that becomes one member of the IR struct. */
typedef struct {
    uint64_t offset;
    const IrType *type;
    size_t first, end; /* the fields in it */
} Piece;

typedef struct {
    ModuleLowering *ml;
    const RecordDecl *record;
    FieldLayout *fields;
    VEC(Piece) pieces;
} Layout;

bool field_takes_no_room(const FieldDecl *field) {
    if (field->is_bit_field)
        return field->bit_width == 0;
    if (field->type->kind != TYPE_RECORD)
        return false;
    const FieldVec *fields = &field->type->record->fields;
    for (size_t i = 0; i < fields->count; i++)
        if (!field_takes_no_room(fields->items[i]))
            return false;
    return true;
}

static const IrType *bytes_type(Ir *ir, uint64_t size) {
    return size == 1 ? ir->i8 : ir_array(ir, ir->i8, size);
}

static const IrType *integer_of_bytes(Ir *ir, uint64_t size) {
    return ir_integer(ir, (unsigned)(8 * size));
}

static uint64_t bytes_for(uint64_t bits) {
    return (bits + 7) / 8;
}

static void place_bit_field(Layout *layout, const FieldDecl *field, uint64_t offset,
                            const IrType *unit) {
    layout->fields[field->index] = (FieldLayout){
        .has_storage = true,
        .offset = offset,
        .bits = {.offset = (unsigned)(field->offset - 8 * offset),
                 .width = field->bit_width,
                 .storage_width = (unsigned)(8 * ir_size_of(layout->ml->ir, unit)),
                 .is_signed = type_is_signed(field->type)},
    };
}

/* --- The units in which a struct's bit-fields are accessed ---
 *
 * Bit-fields that share a byte form a cluster, which cannot be split. A unit takes in as many
 * neighbouring clusters as fit a register, provided that its integer, rounded up to a power of
 * two, overlaps nothing that follows. */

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

static bool is_left_out(const Layout *layout, const FieldDecl *field) {
    return field_takes_no_room(field) &&
           (field->is_bit_field || !layout->ml->edition->keeps_empty_fields);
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

static bool is_microsoft(const Layout *layout) {
    return layout->ml->options->target.os == OS_WINDOWS;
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

static Piece choose_unit(const Layout *layout, size_t first) {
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

/* --- Structs --- */

static void collect_pieces(Layout *layout) {
    const FieldVec *fields = &layout->record->fields;
    for (size_t i = 0; i < fields->count;) {
        const FieldDecl *field = fields->items[i];
        layout->fields[i].offset = field->offset / 8;
        if (is_left_out(layout, field)) {
            i++;
            continue;
        }
        Piece piece =
            field->is_bit_field
                ? choose_unit(layout, i)
                : (Piece){field->offset / 8, lower_memory_type(layout->ml, field->type), i, i + 1};
        vec_push(layout->ml->arena, &layout->pieces, piece);
        i = piece.end;
    }
}

static void place_piece(Layout *layout, Piece piece, size_t member_index) {
    for (size_t i = piece.first; i < piece.end; i++) {
        const FieldDecl *field = layout->record->fields.items[i];
        if (field->is_bit_field)
            place_bit_field(layout, field, piece.offset, piece.type);
        layout->fields[i].has_storage = true;
        layout->fields[i].index = (unsigned)member_index;
    }
}

/* Adds explicit padding unless aligning `end` reaches `offset` by itself. */
static void pad(Ir *ir, IrTypeVec *members, uint64_t end, unsigned alignment, uint64_t offset) {
    if ((end + alignment - 1) / alignment * alignment != offset)
        vec_push(ir->arena, members, bytes_type(ir, offset - end));
}

static void lay_out_struct(Layout *layout, IrType *type) {
    Ir *ir = layout->ml->ir;
    collect_pieces(layout);

    bool is_packed = false;
    unsigned widest = 1;
    for (size_t i = 0; i < layout->pieces.count; i++) {
        Piece piece = layout->pieces.items[i];
        unsigned alignment = ir_alignment_of(ir, piece.type);
        is_packed |= piece.offset % alignment || layout->record->size % alignment;
        widest = alignment > widest ? alignment : widest;
    }

    IrTypeVec members = {0};
    uint64_t end = 0;
    for (size_t i = 0; i < layout->pieces.count; i++) {
        Piece piece = layout->pieces.items[i];
        pad(ir, &members, end, is_packed ? 1 : ir_alignment_of(ir, piece.type), piece.offset);
        place_piece(layout, piece, members.count);
        vec_push(ir->arena, &members, piece.type);
        end = piece.offset + ir_size_of(ir, piece.type);
    }
    /* The tail is aligned as an integer would be, and no integer is aligned like a wide vector. */
    if (widest > 8 && layout->ml->edition->pads_beyond_words)
        widest = 8;
    unsigned tail_alignment = ir_alignment_of(ir, integer_of_bytes(ir, widest));
    pad(ir, &members, end, is_packed ? 1 : tail_alignment, layout->record->size);
    ir_set_body(ir, type, members.items, members.count, is_packed);
}

/* --- Unions: the most aligned field, and of those the largest, stands for all. --- */

static const IrType *clip(Ir *ir, const IrType *type, uint64_t size) {
    return ir_size_of(ir, type) > size ? bytes_type(ir, size) : type;
}

static const IrType *place_union_field(Layout *layout, const FieldDecl *field) {
    Ir *ir = layout->ml->ir;
    layout->fields[field->index].has_storage = !field_takes_no_room(field);
    if (!field->is_bit_field)
        return lower_memory_type(layout->ml, field->type);
    const IrType *unit = integer_of_bytes(ir, is_microsoft(layout) ? field->type->size
                                                                   : bytes_for(field->bit_width));
    place_bit_field(layout, field, 0, clip(ir, unit, layout->record->size));
    return unit;
}

static bool represents_better(Ir *ir, const IrType *candidate, const IrType *chosen) {
    unsigned mine = ir_alignment_of(ir, candidate), theirs = ir_alignment_of(ir, chosen);
    return mine > theirs || (mine == theirs && ir_size_of(ir, candidate) > ir_size_of(ir, chosen));
}

static void lay_out_union(Layout *layout, IrType *type) {
    Ir *ir = layout->ml->ir;
    const RecordDecl *record = layout->record;
    const IrType *chosen = NULL;
    for (size_t i = 0; i < record->fields.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        if (field->is_bit_field && !field->bit_width)
            continue;
        const IrType *candidate = place_union_field(layout, field);
        if (!chosen || represents_better(ir, candidate, chosen))
            chosen = candidate;
    }

    IrTypeVec members = {0};
    if (chosen) {
        chosen = clip(ir, chosen, record->size);
        vec_push(ir->arena, &members, chosen);
    }
    pad(ir, &members, chosen ? ir_size_of(ir, chosen) : 0, 1, record->size);
    ir_set_body(ir, type, members.items, members.count,
                chosen && record->size % ir_alignment_of(ir, chosen));
}

const FieldLayout *record_lay_out(ModuleLowering *ml, const RecordDecl *record, IrType *type) {
    Layout layout = {.ml = ml,
                     .record = record,
                     .fields = ARENA_ARRAY(ml->arena, FieldLayout, record->fields.count + 1)};
    if (record->is_union)
        lay_out_union(&layout, type);
    else
        lay_out_struct(&layout, type);
    return layout.fields;
}
