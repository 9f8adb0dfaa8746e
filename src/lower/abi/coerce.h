/* Moving a value between its own memory and the type that it travels as, which may be smaller
 * or larger. Nothing is read or written outside the value. */
#ifndef LOWER_ABI_COERCE_H
#define LOWER_ABI_COERCE_H

#include "lower/abi/convention.h"

/* The part of the value that travels. */
Address coerce_part(Lowering *lw, Address value, Passing passing);
IrValue coerce_load(Lowering *lw, Address from, const IrType *type);
/* `room` is the size of the destination, in bytes. */
void coerce_store(Lowering *lw, IrValue value, Address to, uint64_t room, bool is_volatile);

#endif
