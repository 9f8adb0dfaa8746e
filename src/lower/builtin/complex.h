/* Arithmetic on complex values. An operand that is real and floating has no imaginary part,
 * rather than a zero one, which saves operations and keeps the sign of zero. */
#ifndef LOWER_BUILTIN_COMPLEX_H
#define LOWER_BUILTIN_COMPLEX_H

#include "lower/builtin/internal.h"

/* + - * or /, in a complex type. */
RValue complex_arithmetic(Lowering *lw, BinaryOp op, const Type *type, RValue left, RValue right);
IrValue complex_negate_part(Lowering *lw, IrValue part, const char *name);

#endif
