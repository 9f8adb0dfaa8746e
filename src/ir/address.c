#include "ir/address.h"

#include "ir/operation.h"
#include "support/text.h"

#include <string.h>

bool gep_next_step(GepStep *step) {
    if (++step->position >= (unsigned)LLVMGetNumOperands(step->gep))
        return false;
    step->index = LLVMGetOperand(step->gep, step->position);
    step->scale = step->offset = 0;
    if (step->position > 1 && LLVMGetTypeKind(step->type) == LLVMStructTypeKind) {
        unsigned field =
            LLVMIsAConstantInt(step->index) ? LLVMConstIntGetZExtValue(step->index) : 0;
        step->offset = (int64_t)LLVMOffsetOfElement(step->layout, step->type, field);
        step->type = LLVMStructGetTypeAtIndex(step->type, field);
        step->index = NULL;
        return true;
    }
    step->type = step->position == 1 ? LLVMGetGEPSourceElementType(step->gep)
                                     : LLVMGetElementType(step->type);
    if (LLVMTypeIsSized(step->type))
        step->scale = (int64_t)LLVMABISizeOfType(step->layout, step->type);
    return true;
}

static bool add_gep_offset(LLVMTargetDataRef layout, LLVMValueRef gep, int64_t *offset) {
    uint64_t sum = *offset;
    for (GepStep step = {.layout = layout, .gep = gep}; gep_next_step(&step);) {
        if (step.index && !LLVMIsAConstantInt(step.index))
            return false;
        sum += step.index ? (uint64_t)step.scale * LLVMConstIntGetSExtValue(step.index)
                          : (uint64_t)step.offset;
    }
    *offset = (int64_t)sum;
    return true;
}

Displaced pointer_displacement(LLVMTargetDataRef layout, LLVMValueRef pointer) {
    enum { MAX_DEPTH = 64 }; /* unreachable code may define a value by itself */
    Displaced found = {.base = pointer};
    for (unsigned depth = 0; depth < MAX_DEPTH; depth++) {
        LLVMOpcode opcode = value_opcode(found.base);
        if (LLVMIsAGlobalAlias(found.base))
            found.base = LLVMAliasGetAliasee(found.base);
        else if (opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast ||
                 (opcode == LLVMGetElementPtr && add_gep_offset(layout, found.base, &found.offset)))
            found.base = LLVMGetOperand(found.base, 0);
        else
            break;
    }
    return found;
}

const char *loaded_ivar_offset(LLVMValueRef value) {
    static const char *const prefixes[] = {"OBJC_IVAR_$_", "__objc_ivar_offset_value_",
                                           "__objc_ivar_offset_"};
    if (value_opcode(value) == LLVMSExt || value_opcode(value) == LLVMZExt)
        value = LLVMGetOperand(value, 0);
    if (!LLVMIsALoadInst(value) || ir_type_is_pointer(LLVMTypeOf(value)))
        return NULL;
    LLVMValueRef source = LLVMGetOperand(value, 0);
    const char *name = value_name(LLVMIsALoadInst(source) ? LLVMGetOperand(source, 0) : source);
    for (size_t i = 0; i < COUNT(prefixes); i++)
        if (string_starts_with(name, prefixes[i]))
            return name + strlen(prefixes[i]);
    return NULL;
}

static LocalUse use_by_call(LLVMValueRef call, LLVMValueRef address) {
    Operation operation = operation_of(call);
    if (operation.traits & CALL_MARKS_LIFETIME)
        return LOCAL_MARKED;
    if (operation.kind == OP_STORE_STRONG && LLVMIsACallInst(call) &&
        LLVMGetOperand(call, 1) != address)
        return LOCAL_ASSIGNED;
    return LLVMIsAMemIntrinsic(call)          ? LOCAL_IN_PIECES
           : operation_is_arc(operation.kind) ? LOCAL_MANAGED
                                              : LOCAL_ESCAPES;
}

static void add_uses(LLVMTargetDataRef layout, LLVMValueRef address, int64_t size,
                     LocalUses *uses) {
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = value_opcode(user);
        LLVMValueRef value = opcode == LLVMStore ? LLVMGetOperand(user, 0) : user;
        if ((opcode == LLVMBitCast || opcode == LLVMGetElementPtr) &&
            LLVMGetOperand(user, 0) == address) {
            uses->kinds |= opcode == LLVMBitCast ? 0 : LOCAL_IN_PIECES;
            add_uses(layout, user, size, uses);
        } else if ((opcode == LLVMLoad || opcode == LLVMStore) && value != address) {
            LLVMTypeRef type = LLVMTypeOf(value);
            bool is_whole =
                ir_store_size(layout, type) == size && !ir_type_is_aggregate(layout, type);
            uses->kinds |= (opcode == LLVMLoad ? LOCAL_LOADED : LOCAL_STORED) |
                           (is_whole ? 0 : LOCAL_IN_PIECES) |
                           (LLVMGetVolatile(user) ? LOCAL_VOLATILE : 0);
            uses->store_count += opcode == LLVMStore;
            uses->stored = opcode == LLVMStore ? value : uses->stored;
        } else {
            uses->kinds |= ir_is_call(user) ? use_by_call(user, address) : LOCAL_ESCAPES;
        }
    }
}

LocalUses local_uses(LLVMValueRef alloca) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module_of(alloca));
    LocalUses uses = {0};
    add_uses(layout, alloca, ir_store_size(layout, LLVMGetAllocatedType(alloca)), &uses);
    return uses;
}
