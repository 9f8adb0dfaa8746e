/* Allocas, loads, stores, address arithmetic and block moves. */
#include "ir/builder.h"

static Address finish_alloca(IrBuilder *b, LLVMValueRef slot, const IrType *type,
                             unsigned alignment) {
    LLVMSetAlignment(slot, alignment);
    IrValue pointer = {slot, ir_pointer_to(b->ir, type)};
    ir_note(b->ir, pointer, type, NULL, 0);
    return (Address){pointer, type, alignment};
}

Address ir_alloca(IrBuilder *b, const IrType *type, unsigned alignment, const char *name) {
    IrPosition position = ir_position(b);
    ir_position_before(b, b->alloca_point);
    LLVMValueRef slot = LLVMBuildAlloca(b->llvm, type->llvm, name);
    ir_restore_position(b, position);
    return finish_alloca(b, slot, type, alignment);
}

Address ir_dynamic_alloca(IrBuilder *b, const IrType *type, IrValue count, unsigned alignment,
                          const char *name) {
    return finish_alloca(b, LLVMBuildArrayAlloca(b->llvm, type->llvm, count.ref, name), type,
                         alignment);
}

Address ir_address_as(IrBuilder *b, Address address, const IrType *element) {
    address.pointer = ir_bitcast(b, address.pointer, ir_pointer_to(b->ir, element), "");
    address.element = element;
    return address;
}

IrValue ir_load(IrBuilder *b, Address address, const char *name) {
    address = ir_address_as(b, address, address.element);
    LLVMValueRef load = LLVMBuildLoad2(b->llvm, address.element->llvm, address.pointer.ref, name);
    LLVMSetAlignment(load, address.alignment);
    return ir_adopt(b, load, address.element, &address.pointer, 1);
}

LLVMValueRef ir_store(IrBuilder *b, IrValue value, Address address) {
    if (value.type->llvm == address.element->llvm)
        value = ir_bitcast(b, value, address.element, "");
    address = ir_address_as(b, address, value.type);
    LLVMValueRef store = LLVMBuildStore(b->llvm, value.ref, address.pointer.ref);
    LLVMSetAlignment(store, address.alignment);
    return ir_adopt(b, store, b->ir->void_type, IR_VALUES(value, address.pointer)).ref;
}

unsigned ir_alignment_at(unsigned alignment, uint64_t offset) {
    uint64_t either = alignment | offset;
    return (unsigned)(either & -either);
}

IrValue ir_gep(IrBuilder *b, IrGepFlags flags, const IrType *source, IrValue pointer,
               const IrValue *indices, size_t count, const char *name) {
    static const LLVMGEPNoWrapFlags llvm_flags[] = {
        [IR_GEP_INBOUNDS] = LLVMGEPFlagInBounds,
        [IR_GEP_INBOUNDS_NUW] = LLVMGEPFlagInBounds | LLVMGEPFlagNUW,
    };
    pointer = ir_bitcast(b, pointer, ir_pointer_to(b->ir, source), "");
    LLVMValueRef *refs = ARENA_ARRAY(b->ir->arena, LLVMValueRef, count);
    const IrType *reached = source;
    for (size_t i = 0; i < count; i++) {
        refs[i] = indices[i].ref;
        if (i)
            reached = ir_member_type(
                reached, reached->kind == IR_STRUCT ? LLVMConstIntGetZExtValue(refs[i]) : 0);
    }
    IrValue result = {LLVMBuildGEPWithNoWrapFlags(b->llvm, source->llvm, pointer.ref, refs,
                                                  (unsigned)count, name, llvm_flags[flags]),
                      ir_pointer_to(b->ir, reached)};
    result.ref = ir_fold(b, result.ref);
    if (b->ir->typed_pointers && result.ref == pointer.ref && count > 1 && !ir_is_null(pointer))
        result.ref = ir_const_idle_gep(b->ir, source, pointer, indices, count);
    /* A constant GEP that goes nowhere folds to its base, whose note must stand. */
    if (result.ref != pointer.ref && !LLVMIsAGlobalValue(result.ref))
        ir_note(b->ir, result, source, &pointer, 1);
    return result;
}

Address ir_field(IrBuilder *b, Address record, unsigned index, const char *name) {
    const IrType *i32 = b->ir->i32, *type = record.element;
    IrValue pointer = ir_gep(b, IR_GEP_INBOUNDS_NUW, type, record.pointer,
                             IR_VALUES(ir_const_int(i32, 0), ir_const_int(i32, index)), name);
    return (Address){pointer, type->members[index],
                     ir_alignment_at(record.alignment, ir_field_offset(b->ir, type, index))};
}

Address ir_element(IrBuilder *b, Address array, uint64_t index, const char *name) {
    const IrType *intptr = b->ir->intptr, *element = array.element->element;
    IrValue pointer =
        ir_gep(b, IR_GEP_INBOUNDS, array.element, array.pointer,
               IR_VALUES(ir_const_int(intptr, 0), ir_const_int(intptr, (int64_t)index)), name);
    return (Address){pointer, element,
                     ir_alignment_at(array.alignment, index * ir_size_of(b->ir, element))};
}

Address ir_advance(IrBuilder *b, Address address, int64_t count, const char *name) {
    IrValue pointer = ir_gep(b, IR_GEP_INBOUNDS, address.element, address.pointer,
                             IR_VALUES(ir_const_int(b->ir->intptr, count)), name);
    uint64_t offset = (uint64_t)count * ir_size_of(b->ir, address.element);
    return (Address){pointer, address.element, ir_alignment_at(address.alignment, offset)};
}

Address ir_advance_bytes(IrBuilder *b, Address address, int64_t offset, const char *name) {
    return ir_advance(b, ir_address_as(b, address, b->ir->i8), offset, name);
}

static LLVMValueRef finish_block_move(IrBuilder *b, LLVMValueRef call, bool is_volatile) {
    if (is_volatile)
        LLVMSetOperand(call, 3, ir_const_int(b->ir->i1, 1).ref);
    return ir_adopt(b, call, b->ir->void_type, NULL, 0).ref;
}

static LLVMValueRef bytes_at(IrBuilder *b, Address address) {
    return ir_address_as(b, address, b->ir->i8).pointer.ref;
}

LLVMValueRef ir_memset(IrBuilder *b, Address to, IrValue byte, IrValue size, bool is_volatile) {
    return finish_block_move(
        b, LLVMBuildMemSet(b->llvm, bytes_at(b, to), byte.ref, size.ref, to.alignment),
        is_volatile);
}

LLVMValueRef ir_memcpy(IrBuilder *b, Address to, Address from, IrValue size, bool is_volatile) {
    LLVMValueRef target = bytes_at(b, to), source = bytes_at(b, from);
    return finish_block_move(
        b, LLVMBuildMemCpy(b->llvm, target, to.alignment, source, from.alignment, size.ref),
        is_volatile);
}

LLVMValueRef ir_memmove(IrBuilder *b, Address to, Address from, IrValue size, bool is_volatile) {
    LLVMValueRef target = bytes_at(b, to), source = bytes_at(b, from);
    return finish_block_move(
        b, LLVMBuildMemMove(b->llvm, target, to.alignment, source, from.alignment, size.ref),
        is_volatile);
}
