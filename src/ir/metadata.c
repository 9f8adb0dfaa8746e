#include "ir/metadata.h"
#include "ir/constant.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

LLVMMetadataRef ir_metadata_string(Ir *ir, const char *text) {
    return LLVMMDStringInContext2(ir->context, text, strlen(text));
}

LLVMMetadataRef ir_metadata_int(const IrType *type, int64_t value) {
    return LLVMValueAsMetadata(ir_const_int(type, value).ref);
}

LLVMMetadataRef ir_metadata_node(Ir *ir, const LLVMMetadataRef *operands, size_t count) {
    return LLVMMDNodeInContext2(ir->context, (LLVMMetadataRef *)operands, count);
}

LLVMMetadataRef ir_metadata_unique_node(Ir *ir, const LLVMMetadataRef *operands, size_t count) {
    LLVMMetadataRef *all = ARENA_ARRAY(ir->arena, LLVMMetadataRef, count + 1);
    all[0] = LLVMTemporaryMDNode(ir->context, NULL, 0);
    for (size_t i = 0; i < count; i++)
        all[i + 1] = operands[i];
    LLVMMetadataRef node = ir_metadata_node(ir, all, count + 1);
    LLVMMetadataReplaceAllUsesWith(all[0], node);
    return node;
}

void ir_set_metadata(Ir *ir, LLVMValueRef instruction, const char *kind, LLVMMetadataRef node) {
    unsigned number = LLVMGetMDKindIDInContext(ir->context, kind, (unsigned)strlen(kind));
    while (ir->metadata_kinds.count <= number)
        vec_push(ir->arena, &ir->metadata_kinds, NULL);
    ir->metadata_kinds.items[number] = kind;
    LLVMSetMetadata(instruction, number,
                    LLVMMetadataAsValue(ir->context, node ? node : ir_metadata_node(ir, NULL, 0)));
}

const char *ir_metadata_kind_name(const Ir *ir, unsigned kind) {
    return kind < ir->metadata_kinds.count ? ir->metadata_kinds.items[kind] : NULL;
}

void ir_set_branch_weights(Ir *ir, LLVMValueRef branch, const uint32_t *weights, size_t count) {
    LLVMMetadataRef *operands = ARENA_ARRAY(ir->arena, LLVMMetadataRef, count + 1);
    operands[0] = ir_metadata_string(ir, "branch_weights");
    for (size_t i = 0; i < count; i++)
        operands[i + 1] = ir_metadata_int(ir->i32, weights[i]);
    ir_set_metadata(ir, branch, "prof", ir_metadata_node(ir, operands, count + 1));
}

void ir_add_named_metadata(Ir *ir, const char *list, LLVMMetadataRef node) {
    LLVMAddNamedMetadataOperand(ir->module, list, LLVMMetadataAsValue(ir->context, node));
}

void ir_add_module_flag(Ir *ir, IrFlag behaviour, const char *key, LLVMMetadataRef value) {
    LLVMMetadataRef parts[] = {ir_metadata_int(ir->i32, behaviour), ir_metadata_string(ir, key),
                               value};
    ir_add_named_metadata(ir, "llvm.module.flags", ir_metadata_node(ir, parts, COUNT(parts)));
}
