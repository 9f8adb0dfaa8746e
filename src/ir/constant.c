#include "ir/constant.h"

#include "ir/module.h"
#include "support/text.h"

#include <inttypes.h>

IrValue ir_const_int(const IrType *type, int64_t value) {
    if (type->count >= 64)
        return (IrValue){LLVMConstInt(type->llvm, (uint64_t)value, true), type};
    uint64_t mask = (UINT64_C(1) << type->count) - 1;
    return (IrValue){LLVMConstInt(type->llvm, (uint64_t)value & mask, false), type};
}

IrValue ir_const_null(const IrType *type) {
    return (IrValue){LLVMConstNull(type->llvm), type};
}

IrValue ir_const_ones(const IrType *type) {
    return (IrValue){LLVMConstAllOnes(type->llvm), type};
}

IrValue ir_const_undef(const IrType *type) {
    return (IrValue){LLVMGetUndef(type->llvm), type};
}

IrValue ir_const_poison(const IrType *type) {
    return (IrValue){LLVMGetPoison(type->llvm), type};
}

IrValue ir_const_real(const IrType *type, double value) {
    return (IrValue){LLVMConstReal(type->llvm, value), type};
}

IrValue ir_const_cast(IrValue pointer, const IrType *type) {
    bool forgets_indices = type != pointer.type && ir_is_idle_gep(pointer.ref);
    return (IrValue){forgets_indices ? LLVMGetOperand(pointer.ref, 0) : pointer.ref, type};
}

LLVMValueRef ir_const_idle_gep(Ir *ir, const IrType *source, IrValue base, const IrValue *indices,
                               size_t count) {
    LLVMValueRef *refs = ARENA_ARRAY(ir->arena, LLVMValueRef, count + 1);
    refs[0] = ir_const_ones(ir->i1).ref;
    for (size_t i = 0; i < count; i++)
        refs[i + 1] = indices[i].ref;
    return LLVMConstInBoundsGEP2(ir_array(ir, source, 0)->llvm, base.ref, refs,
                                 (unsigned)count + 1);
}

bool ir_is_idle_gep(LLVMValueRef constant) {
    return LLVMIsAConstantExpr(constant) && LLVMGetConstOpcode(constant) == LLVMGetElementPtr &&
           LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(constant, 1))) == 1;
}

IrValue ir_const_bytes(Ir *ir, const char *bytes, size_t length) {
    return (IrValue){LLVMConstStringInContext2(ir->context, bytes, length, true),
                     ir_array(ir, ir->i8, length)};
}

IrValue ir_const_array(Ir *ir, const IrType *element, const IrValue *items, size_t count) {
    return (IrValue){LLVMConstArray2(element->llvm, ir_value_refs(ir, items, count), count),
                     ir_array(ir, element, count)};
}

IrValue ir_const_vector(Ir *ir, const IrValue *items, size_t count) {
    return (IrValue){LLVMConstVector(ir_value_refs(ir, items, count), (unsigned)count),
                     ir_vector(ir, items[0].type, count)};
}

IrValue ir_const_struct(Ir *ir, const IrType *type, const IrValue *fields, size_t count) {
    return (IrValue){
        LLVMConstNamedStruct(type->llvm, ir_value_refs(ir, fields, count), (unsigned)count), type};
}

IrValue ir_const_literal_struct(Ir *ir, const IrValue *fields, size_t count, bool is_packed) {
    const IrType **types = ARENA_ARRAY(ir->arena, const IrType *, count);
    for (size_t i = 0; i < count; i++)
        types[i] = fields[i].type;
    return ir_const_struct(ir, ir_struct(ir, types, count, is_packed), fields, count);
}

bool ir_is_constant(IrValue value) {
    return value.ref && LLVMIsConstant(value.ref);
}

bool ir_is_null(IrValue value) {
    return value.ref && LLVMIsNull(value.ref);
}

bool ir_is_const_int(IrValue value) {
    return value.ref && LLVMIsAConstantInt(value.ref);
}

/* Only LLVM's parser makes `inrange`. Replacing its global makes the same constant for ours. */
IrValue ir_const_address_in_range(Ir *ir, IrValue global, size_t array, size_t item, int64_t low,
                                  int64_t high) {
    char *type = LLVMPrintTypeToString(LLVMGlobalGetValueType(global.ref));
    char *range = arena_printf(ir->arena, "inrange(%" PRId64 ", %" PRId64 ")", low, high);
    LLVMModuleRef parsed = module_parse_fragment(
        ir->context,
        arena_printf(ir->arena,
                     "target datalayout = \"%s\"\n@whole = external global %s\n@part = global ptr "
                     "getelementptr inbounds %s (%s, ptr @whole, i32 0, i32 %zu, i32 %zu)\n",
                     LLVMGetDataLayoutStr(ir->module), type, range, type, array, item));
    LLVMDisposeMessage(type);
    LLVMReplaceAllUsesWith(LLVMGetNamedGlobal(parsed, "whole"), global.ref);
    LLVMValueRef address = LLVMGetInitializer(LLVMGetNamedGlobal(parsed, "part"));
    LLVMDisposeModule(parsed);
    map_put_pointer(ir->arena, &ir->address_ranges, address, range);
    return (IrValue){address, ir->ptr};
}
