/* A record on its way to becoming an IR struct: what record.c and bit_field.c share. */
#ifndef LOWER_TYPES_LAYOUT_H
#define LOWER_TYPES_LAYOUT_H

#include "lower/types.h"

/* A stretch of the record that becomes one member of the IR struct. */
typedef struct {
    uint64_t offset;
    const IrType *type;
    size_t first, end; /* the fields in it */
} Piece;

typedef struct {
    ModuleLowering *ml;
    const RecordDecl *record;
    uint64_t size; /* less than the record's for a C++ base without its tail padding */
    FieldLayout *fields;
    VEC(Piece) pieces;
} Layout;

/* The unit in which the bit-field at that index is accessed, with those that share it. */
Piece bit_field_unit(const Layout *layout, size_t first);

static inline const IrType *bytes_type(Ir *ir, uint64_t size) {
    return size == 1 ? ir->i8 : ir_array(ir, ir->i8, size);
}

static inline const IrType *integer_of_bytes(Ir *ir, uint64_t size) {
    return ir_integer(ir, (unsigned)(8 * size));
}

static inline uint64_t bytes_for(uint64_t bits) {
    return (bits + 7) / 8;
}

static inline bool is_left_out(const Layout *layout, const FieldDecl *field) {
    return field_takes_no_room(field) &&
           (field->is_bit_field || !layout->ml->edition->keeps_empty_fields);
}

static inline bool is_microsoft(const Layout *layout) {
    return layout->ml->options->target.os == OS_WINDOWS && !layout->ml->options->gcc_bit_fields;
}

#endif
