/* A struct is cut into pieces: one for each ordinary field, and one for each unit of bit-fields.
 * The IR struct is packed if any piece, or the size, is at odds with the piece's natural alignment.
 * The pieces are then placed in order, with an array of bytes wherever alignment alone would not
 * reach the next offset or the end. */
#include "lower/types/record.h"

#include "lower/types/layout.h"
#include "support/arithmetic.h"

bool field_takes_no_room(const FieldDecl *field) {
    if (field->is_bit_field)
        return field->bit_width == 0;
    if (field->type->kind != TYPE_RECORD ||
        (field->type->record->cxx && field->type->record->cxx->is_dynamic))
        return false;
    const FieldVec *fields = &field->type->record->fields;
    for (size_t i = 0; i < fields->count; i++)
        if (!field_takes_no_room(fields->items[i]))
            return false;
    return true;
}

FieldVec fields_by_offset(ModuleLowering *ml, const RecordDecl *record) {
    FieldVec fields = {0};
    for (size_t i = 0; i < record->fields.count; i++) {
        FieldDecl *field = record->fields.items[i];
        vec_push(ml->arena, &fields, field);
        size_t place = i;
        for (; field->is_base && place && fields.items[place - 1]->offset > field->offset; place--)
            fields.items[place] = fields.items[place - 1];
        fields.items[place] = field;
    }
    return fields;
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

/* --- Structs --- */

static void collect_pieces(Layout *layout) {
    FieldVec fields = fields_by_offset(layout->ml, layout->record);
    if (layout->record->cxx && layout->record->cxx->has_own_vptr)
        vec_push(layout->ml->arena, &layout->pieces, (Piece){.type = layout->ml->ir->ptr});
    for (size_t next = 0; next < fields.count;) {
        const FieldDecl *field = fields.items[next];
        size_t i = field->index;
        layout->fields[i].offset = field->offset / 8;
        if (is_left_out(layout, field)) {
            next++;
            continue;
        }
        Piece piece =
            field->is_bit_field
                ? bit_field_unit(layout, i)
                : (Piece){field->offset / 8,
                          (field->is_base || field->may_overlap) && field->type->kind == TYPE_RECORD
                              ? lower_base_type(layout->ml, field->type->record)
                              : lower_memory_type(layout->ml, field->type),
                          i, i + 1};
        vec_push(layout->ml->arena, &layout->pieces, piece);
        next += piece.end - piece.first;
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
    if (round_up(end, alignment) != offset)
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
        is_packed |= piece.offset % alignment || layout->record->size % alignment ||
                     (layout->record->cxx && layout->record->cxx->data_size % alignment);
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
    pad(ir, &members, end, is_packed ? 1 : tail_alignment, layout->size);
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

const FieldLayout *record_lay_out(ModuleLowering *ml, const RecordDecl *record, IrType *type,
                                  uint64_t size) {
    Layout layout = {.ml = ml,
                     .size = size,
                     .record = record,
                     .fields = ARENA_ARRAY(ml->arena, FieldLayout, record->fields.count + 1)};
    if (record->is_union)
        lay_out_union(&layout, type);
    else
        lay_out_struct(&layout, type);
    return layout.fields;
}
