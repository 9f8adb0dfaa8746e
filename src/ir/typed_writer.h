/* Prints a module in the typed-pointer dialect of LLVM 3.7 to 6, from the types that the
 * builder noted: pointees, bitcasts, and the intrinsics and attributes of that time. */
#ifndef IR_TYPED_WRITER_H
#define IR_TYPED_WRITER_H

#include "ir/type.h"
#include "support/text.h"

/* Something in the module that the dialect cannot express. */
typedef struct {
    const char *what;      /* NULL if there is nothing */
    LLVMValueRef function; /* where it is; NULL outside functions */
} Inexpressible;

Inexpressible ir_write_typed(Ir *ir, Text *out);

#endif
