/* A bit-field is read and written through the integer that holds it. */
#include "lower/access.h"
#include "lower/expr/parts.h"
#include "lower/types.h"

static IrValue shift(Lowering *lw, LLVMOpcode opcode, IrValue value, unsigned bits,
                     const char *name) {
    if (!bits)
        return value;
    return ir_binary(lw->b, opcode, IR_NO_FLAGS, value, ir_const_int(value.type, bits), name);
}

/* Keeps the bits in [offset, offset + width), or if not `inside`, all the others. */
static IrValue mask(Lowering *lw, IrValue value, unsigned offset, unsigned width, bool inside,
                    const char *name) {
    unsigned word_count = (unsigned)(value.type->count + 63) / 64;
    uint64_t *words = ARENA_ARRAY(lw->arena, uint64_t, word_count);
    for (unsigned bit = 0; bit < value.type->count; bit++)
        if ((bit >= offset && bit < offset + width) == inside)
            words[bit / 64] |= UINT64_C(1) << bit % 64;
    IrValue bits = {LLVMConstIntOfArbitraryPrecision(value.type->llvm, word_count, words),
                    value.type};
    return ir_binary(lw->b, LLVMAnd, IR_NO_FLAGS, value, bits, name);
}

static IrValue load_storage(Lowering *lw, LValue field) {
    IrValue storage = ir_load(lw->b, field.address, "bf.load");
    LLVMSetVolatile(storage.ref, field.type->qualifiers.is_volatile);
    return storage;
}

IrValue load_bit_field(Lowering *lw, LValue source) {
    BitFieldAccess bits = source.bits;
    unsigned above = bits.storage_width - bits.offset - bits.width;
    IrValue value = load_storage(lw, source);
    if (bits.is_signed) {
        value = shift(lw, LLVMShl, value, above, "bf.shl");
        value = shift(lw, LLVMAShr, value, above + bits.offset, "bf.ashr");
    } else {
        value = shift(lw, LLVMLShr, value, bits.offset, "bf.lshr");
        if (above)
            value = mask(lw, value, 0, bits.width, true, "bf.clear");
    }
    return ir_int_cast(lw->b, value, lower_type(lw->module, source.type), bits.is_signed,
                       "bf.cast");
}

IrValue store_bit_field(Lowering *lw, IrValue value, LValue target, bool wants_result) {
    BitFieldAccess bits = target.bits;
    value = ir_int_cast(lw->b, value, target.address.element, false, "");
    IrValue storage = value;
    if (bits.width != bits.storage_width) {
        IrValue old = load_storage(lw, target);
        if (!type_is_bool(target.type))
            value = mask(lw, value, 0, bits.width, true, "bf.value");
        IrValue placed = shift(lw, LLVMShl, value, bits.offset, "bf.shl");
        old = mask(lw, old, bits.offset, bits.width, false, "bf.clear");
        storage = ir_binary(lw->b, LLVMOr, IR_NO_FLAGS, old, placed, "bf.set");
    }
    LLVMSetVolatile(ir_store(lw->b, storage, target.address), target.type->qualifiers.is_volatile);
    if (!wants_result)
        return NO_VALUE;
    if (bits.is_signed) {
        value = shift(lw, LLVMShl, value, bits.storage_width - bits.width, "bf.result.shl");
        value = shift(lw, LLVMAShr, value, bits.storage_width - bits.width, "bf.result.ashr");
    }
    value = ir_int_cast(lw->b, value, lower_memory_type(lw->module, target.type), bits.is_signed,
                        "bf.result.cast");
    return scalar_from_memory(lw, value, target.type);
}
