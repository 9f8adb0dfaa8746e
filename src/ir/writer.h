/* Prints a module in the dialect of its edition: the syntax, the intrinsics and the attributes of
 * that release's LLVM. Typed pointers are printed from the types that the builder noted. */
#ifndef IR_WRITER_H
#define IR_WRITER_H

#include "ir/type.h"
#include "support/text.h"

/* Something in the module that the dialect cannot express. */
typedef struct {
    const char *what;      /* NULL if there is nothing */
    LLVMValueRef function; /* where it is; NULL outside functions */
} Inexpressible;

Inexpressible ir_write(Ir *ir, Text *out);

#endif
