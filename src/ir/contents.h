/* Reading a module's constants by address, as a running program would. Nothing here fails: what
 * cannot be read is NULL. */
#ifndef IR_CONTENTS_H
#define IR_CONTENTS_H

#include "ir/address.h"

/* The function that a constant is, even if it is signed or converted; or NULL. */
LLVMValueRef constant_function(LLVMValueRef value);
bool constant_is_aggregate(LLVMValueRef value);
/* The scalar that a global's initialiser holds at that address. */
LLVMValueRef constant_at(LLVMTargetDataRef layout, Displaced address);
/* The C string that a pointer points to. */
const char *constant_string(LLVMTargetDataRef layout, LLVMValueRef pointer);

typedef struct {
    LLVMValueRef copy, dispose;
} BlockHelpers;

/* Those that a block's descriptor names. */
BlockHelpers descriptor_helpers(LLVMValueRef descriptor);

#endif
