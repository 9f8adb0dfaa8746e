/* Reading, writing and copying objects in memory. */
#ifndef LOWER_ACCESS_H
#define LOWER_ACCESS_H

#include "lower/lowering.h"

/* An lvalue of that type, with the type's alias information. */
LValue lvalue_at(Lowering *lw, Address address, const Type *type);
/* The object that a pointer points to, at its type's alignment. */
Address address_of_pointee(Lowering *lw, IrValue pointer, const Type *pointee);
/* The address that one of two blocks, which both lead here, has computed. */
Address address_merge(Lowering *lw, Address first, IrBlock first_block, Address second,
                      IrBlock second_block, const char *name);
LValue lvalue_field(Lowering *lw, LValue record, const FieldDecl *field);

Address temporary(Lowering *lw, const Type *type, const char *name);
Slot temporary_slot(Lowering *lw, const Type *type, const char *name);
Slot slot_for(LValue target);
/* Returns false, having emitted nothing, when lifetime markers are off. */
bool lifetime_start(Lowering *lw, Address storage);
void lifetime_end(Lowering *lw, Address storage);
struct Cleanup lifetime_end_cleanup(Address storage);

/* Between a value's form in registers and in memory: a bool is i1 and i8. */
IrValue scalar_to_memory(Lowering *lw, IrValue value, const Type *type);
IrValue scalar_from_memory(Lowering *lw, IrValue value, const Type *type);

/* Plain accesses to a simple lvalue, which take no notice of ownership. */
IrValue load_scalar(Lowering *lw, LValue source);
void store_scalar(Lowering *lw, IrValue value, LValue target);

/* Accesses to any scalar lvalue, with ARC's semantics. A store returns the value that the
 * lvalue then has if `wants_result`, which for a bit-field costs instructions. */
IrValue load_lvalue(Lowering *lw, LValue source);
IrValue assign_lvalue(Lowering *lw, IrValue value, LValue target, bool wants_result);
void initialize_lvalue(Lowering *lw, IrValue value, LValue target);

/* The value in a temporary, of any kind. */
RValue load_temporary(Lowering *lw, Address address, const Type *type);
/* A bitwise copy. */
void copy_aggregate(Lowering *lw, LValue to, LValue from, const Type *type, bool is_volatile);
/* The trivial assignment of C++, which spares the tail padding that another object may lie in. */
void assign_aggregate(Lowering *lw, LValue to, LValue from, const Type *type);
void zero_fill(Lowering *lw, Address address, const Type *type);

#endif
