/* Constants. A pointer constant can be seen at any pointer type (ir_const_cast): the
 * typed-pointer writer spells the conversion where the constant is used. */
#ifndef IR_CONSTANT_H
#define IR_CONSTANT_H

#include "ir/type.h"

IrValue ir_const_int(const IrType *type, int64_t value); /* truncated or sign-extended */
IrValue ir_const_null(const IrType *type);
IrValue ir_const_ones(const IrType *type);
IrValue ir_const_undef(const IrType *type);
IrValue ir_const_poison(const IrType *type);
IrValue ir_const_real(const IrType *type, double value);
IrValue ir_const_cast(IrValue pointer, const IrType *type);

/* LLVM 22 folds a constant GEP whose indices are all zero to its base, but the typed-pointer writer
 * must spell it. This form of it stays, and has the same address: it steps once, by `i1 true`, over
 * an empty array of `source`, and then takes the indices. */
LLVMValueRef ir_const_idle_gep(Ir *ir, const IrType *source, IrValue base, const IrValue *indices,
                               size_t count);
bool ir_is_idle_gep(LLVMValueRef constant);

/* The address of an item in one of the arrays that a global struct consists of. Only the bytes from
 * `low` to `high`, counted from there, may be reached through it. */
IrValue ir_const_address_in_range(Ir *ir, IrValue global, size_t array, size_t item, int64_t low,
                                  int64_t high);

/* Exactly these bytes: the caller counts any terminator. */
IrValue ir_const_bytes(Ir *ir, const char *bytes, size_t length);
IrValue ir_const_array(Ir *ir, const IrType *element, const IrValue *items, size_t count);
IrValue ir_const_vector(Ir *ir, const IrValue *items, size_t count);
IrValue ir_const_struct(Ir *ir, const IrType *type, const IrValue *fields, size_t count);
IrValue ir_const_literal_struct(Ir *ir, const IrValue *fields, size_t count, bool is_packed);

/* False for NO_VALUE too. */
bool ir_is_constant(IrValue value);
bool ir_is_null(IrValue value);
bool ir_is_const_int(IrValue value);

#endif
