/* Metadata: nodes, and the instructions, lists and module flags that hold them. */
#ifndef IR_METADATA_H
#define IR_METADATA_H

#include "ir/type.h"

typedef VEC(LLVMMetadataRef) IrMetadataVec;

/* Spells an array and its length in place, as IR_VALUES does. */
#define IR_METADATA(...) (LLVMMetadataRef[]){__VA_ARGS__}, COUNT(((LLVMMetadataRef[]){__VA_ARGS__}))

LLVMMetadataRef ir_metadata_string(Ir *ir, const char *text);
LLVMMetadataRef ir_metadata_int(const IrType *type, int64_t value);
LLVMMetadataRef ir_metadata_node(Ir *ir, const LLVMMetadataRef *operands, size_t count);
/* A node that has itself before the operands, and so is equal to no other. */
LLVMMetadataRef ir_metadata_unique_node(Ir *ir, const LLVMMetadataRef *operands, size_t count);

/* A NULL node stands for the empty one, `!{}`. */
void ir_set_metadata(Ir *ir, LLVMValueRef instruction, const char *kind, LLVMMetadataRef node);
/* NULL for a kind that ir_set_metadata was never given. */
const char *ir_metadata_kind_name(const Ir *ir, unsigned kind);
/* One weight for each successor of the branch or switch. */
void ir_set_branch_weights(Ir *ir, LLVMValueRef branch, const uint32_t *weights, size_t count);
/* Appends to one of the module's lists, such as "llvm.ident". */
void ir_add_named_metadata(Ir *ir, const char *list, LLVMMetadataRef node);

/* The behaviours of module flags, numbered as in the IR. */
typedef enum {
    IR_FLAG_ERROR = 1,
    IR_FLAG_WARNING = 2,
    IR_FLAG_OVERRIDE = 4,
    IR_FLAG_MAX = 7,
    IR_FLAG_MIN = 8,
} IrFlag;

void ir_add_module_flag(Ir *ir, IrFlag behaviour, const char *key, LLVMMetadataRef value);

#endif
