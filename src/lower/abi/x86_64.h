/* The System V convention for x86-64, as far as its va_arg needs to know it. */
#ifndef LOWER_ABI_X86_64_H
#define LOWER_ABI_X86_64_H

#include "lower/abi/convention.h"

enum { X86_64_INTEGER_REGISTERS = 6, X86_64_SSE_REGISTERS = 8 };

typedef struct {
    unsigned integer, sse;
} RegisterCount;

/* How an argument travels while registers last, and how many of them it takes. */
Passing x86_64_classify_argument(ModuleLowering *ml, const Type *type, unsigned free_integers,
                                 RegisterCount *needed);
Address x86_64_next_vararg(Lowering *lw, Address list, const Type *type);

#endif
