/* The tree's types as IR types, and the layout of records. */
#ifndef LOWER_TYPES_H
#define LOWER_TYPES_H

#include "lower/lowering.h"

/* As a value, where a bool is i1, and as an object, where it is i8. Either way void is i8,
 * and a variable-length array is its innermost element of constant size. */
const IrType *lower_type(ModuleLowering *ml, const Type *type);
const IrType *lower_memory_type(ModuleLowering *ml, const Type *type);
/* Of a C++ class as the base of another. */
const IrType *lower_base_type(ModuleLowering *ml, const RecordDecl *record);
/* What may be assumed of a pointer to the type, with -fmax-type-align applied. */
unsigned pointee_alignment(ModuleLowering *ml, const Type *pointee);

typedef struct {
    bool has_storage; /* false for a field of no size, which is reached by its offset */
    unsigned index;   /* in the IR struct; a bit-field's is its storage unit's */
    uint64_t offset;  /* in bytes; a bit-field's is its storage unit's */
    BitFieldAccess bits;
} FieldLayout;

const FieldLayout *field_layout(ModuleLowering *ml, const FieldDecl *field);
/* ARM's standard has a volatile bit-field accessed as its declared type, where that touches no
 * other member. Returns false if the usual layout serves; otherwise the result has no index. */
bool volatile_field_layout(ModuleLowering *ml, const FieldDecl *field, FieldLayout *layout);
/* As they are declared, but that the first dynamic base comes before the other bases. */
FieldVec fields_by_offset(ModuleLowering *ml, const RecordDecl *record);
/* True of a zero-width bit-field, and of a record that has only such fields. */
bool field_takes_no_room(const FieldDecl *field);

#endif
