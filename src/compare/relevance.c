#include "compare/relevance.h"

#include "ir/operation.h"
#include "support/text.h"

#include <limits.h>
#include <string.h>

bool value_holds_pointers(LLVMValueRef value) {
    return ir_type_holds_pointers(LLVMTypeOf(value));
}

/* The value in a selector or class reference, or an ivar's offset where the module defines it.
 * Compilers differ in when they load these, and whether at all. */
static LLVMValueRef runtime_constant(LLVMValueRef load) {
    LLVMValueRef global = LLVMIsAGlobalVariable(strip_pointer_casts(LLVMGetOperand(load, 0)));
    return global && string_starts_with(value_name(global), "OBJC_") ? LLVMGetInitializer(global)
                                                                     : NULL;
}

static bool loses_address_bits(LLVMValueRef conversion) {
    return LLVMIsAInstruction(conversion) &&
           ir_type_width(LLVMTypeOf(conversion)) <
               CHAR_BIT * LLVMPointerSize(LLVMGetModuleDataLayout(module_of(conversion)));
}

LLVMValueRef underlying_value(LLVMValueRef value) {
    for (;;) {
        value = strip_pointer_casts(value);
        LLVMOpcode opcode = value_opcode(value);
        if (opcode == LLVMLoad && runtime_constant(value))
            return strip_pointer_casts(runtime_constant(value));
        /* On some targets an ivar's offset is narrower than an index. */
        LLVMValueRef widened =
            opcode == LLVMSExt ? LLVMIsALoadInst(LLVMGetOperand(value, 0)) : NULL;
        if (widened && runtime_constant(widened))
            return runtime_constant(widened);
        if (opcode == LLVMPtrToInt && loses_address_bits(value))
            return value;
        bool hands_back = ir_is_call(value) && operation_returns_argument(operation_of(value).kind);
        if (!hands_back && opcode != LLVMPtrToInt && opcode != LLVMIntToPtr && opcode != LLVMFreeze)
            return value;
        LLVMValueRef operand = LLVMGetOperand(value, 0);
        if (operand == value)
            return value;
        value = operand;
    }
}

AddressParts address_take_apart(Arena *arena, LLVMTargetDataRef layout, LLVMValueRef pointer) {
    AddressParts address = {.base = underlying_value(pointer)};
    for (unsigned hops = 0; value_opcode(address.base) == LLVMGetElementPtr && hops < UINT16_MAX;
         hops++) {
        for (GepStep step = {.layout = layout, .gep = address.base}; gep_next_step(&step);) {
            LLVMValueRef index = step.index ? underlying_value(step.index) : NULL;
            if (index && !LLVMIsAConstantInt(index))
                vec_push(arena, &address.steps, step);
            else
                address.offset = (int64_t)((uint64_t)address.offset +
                                           (index ? (uint64_t)step.scale *
                                                        (uint64_t)LLVMConstIntGetSExtValue(index)
                                                  : (uint64_t)step.offset));
        }
        address.base = underlying_value(LLVMGetOperand(address.base, 0));
    }
    return address;
}

bool is_private_data(LLVMValueRef global) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return LLVMIsAGlobalVariable(global) && LLVMGetInitializer(global) &&
           (linkage == LLVMPrivateLinkage || linkage == LLVMInternalLinkage ||
            linkage == LLVMLinkOnceODRLinkage);
}

bool is_timeless_load(LLVMValueRef load) {
    LLVMValueRef global = LLVMIsAGlobalVariable(strip_pointer_casts(LLVMGetOperand(load, 0)));
    return global &&
           (LLVMIsGlobalConstant(global) || runtime_constant(load) || loaded_ivar_offset(load));
}

bool is_ordered_load(LLVMModuleRef module, LLVMValueRef load) {
    return value_holds_pointers(load) && LLVMGetFirstUse(load) && !runtime_constant(load) &&
           !selector_of(module, load);
}

/* Less than a pointer's worth of bytes is padding, or numbers. */
static bool may_move_pointers(LLVMValueRef call) {
    LLVMValueRef size = LLVMIsAConstantInt(LLVMGetOperand(call, 2));
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetCalledValue(call));
    return !size ||
           LLVMConstIntGetZExtValue(size) >= LLVMPointerSize(LLVMGetModuleDataLayout(module));
}

/* Compilers differ in which of these they call, and which they turn into instructions. */
const char *mathematical_name(const char *function) {
    static const char *const names[] = {
        "abs",   "labs",   "llabs", "acos",      "asin",   "atan",    "atan2", "ceil",  "copysign",
        "cos",   "cosh",   "exp",   "exp10",     "exp2",   "fabs",    "floor", "fma",   "fmax",
        "fmin",  "fmod",   "frexp", "ldexp",     "llrint", "llround", "log",   "log10", "log2",
        "lrint", "lround", "modf",  "nearbyint", "pow",    "rint",    "round", "sin",   "sincos",
        "sinh",  "sqrt",   "tan",   "tanh",      "trunc"};
    for (size_t i = 0; i < COUNT(names); i++) {
        if (!string_starts_with(function, names[i]))
            continue;
        const char *precision = function + strlen(names[i]);
        if (!*precision || string_equal(precision, "f") || string_equal(precision, "l"))
            return names[i];
    }
    return NULL;
}

bool is_quiet_write(LLVMValueRef call) {
    const char *callee = operation_of(call).callee;
    return callee && (LLVMIsAMemIntrinsic(call) || string_starts_with(callee, "llvm.masked.") ||
                      mathematical_name(callee));
}

bool is_reported_call(LLVMValueRef instruction) {
    if (!ir_is_call(instruction))
        return false;
    Operation operation = operation_of(instruction);
    if (operation.kind != OP_CALL || !operation.callee)
        return true;
    if (!(operation.traits & CALL_IS_INTRINSIC))
        return !mathematical_name(operation.callee);
    if (operation.traits & (CALL_COPIES_BYTES | CALL_FILLS_BYTES))
        return may_move_pointers(instruction);
    return string_starts_with(operation.callee, "llvm.trap") ||
           string_starts_with(operation.callee, "llvm.eh.typeid.for");
}

/* Such as the slots that clang fills only for the debugger's sake. */
static bool is_write_only_slot(LLVMValueRef address) {
    return LLVMIsAAllocaInst(address) &&
           (local_uses(address).kinds & ~LOCAL_VOLATILE) == LOCAL_STORED;
}

bool is_reported_store(LLVMValueRef store) {
    if (LLVMIsAArgument(underlying_value(LLVMGetOperand(store, 0))) &&
        is_write_only_slot(LLVMGetOperand(store, 1)))
        return false;
    LLVMValueRef value = underlying_value(LLVMGetOperand(store, 0));
    return LLVMIsAConstantInt(value) || value_holds_pointers(value) ||
           value_holds_pointers(LLVMGetOperand(store, 0));
}
