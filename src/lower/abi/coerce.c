#include "lower/abi/coerce.h"

Address coerce_part(Lowering *lw, Address value, Passing passing) {
    if (!passing.offset)
        return value;
    return ir_address_as(lw->b, ir_advance_bytes(lw->b, value, passing.offset, ""), passing.type);
}

/* Steps into first members, for as long as one covers the access or all of its struct. */
static Address dive(Lowering *lw, Address address, uint64_t size) {
    while (address.element->kind == IR_STRUCT && address.element->count) {
        uint64_t first = ir_store_size_of(lw->ir, address.element->members[0]);
        if (first < size && first < ir_store_size_of(lw->ir, address.element))
            break;
        address = ir_field(lw->b, address, 0, "coerce.dive");
    }
    return address;
}

static bool is_word(const IrType *type) {
    return type->kind == IR_INTEGER || type->kind == IR_POINTER;
}

static IrValue convert_word(Lowering *lw, IrValue value, const IrType *to) {
    IrBuilder *b = lw->b;
    if (value.type->kind == IR_POINTER && to->kind == IR_POINTER)
        return ir_bitcast(b, value, to, "coerce.val");
    if (value.type->kind == IR_POINTER)
        value = ir_cast(b, LLVMPtrToInt, value, lw->ir->intptr, "coerce.val.pi");
    if (to->kind != IR_POINTER)
        return ir_int_cast(b, value, to, false, "coerce.val.ii");
    value = ir_int_cast(b, value, lw->ir->intptr, false, "coerce.val.ii");
    return ir_cast(b, LLVMIntToPtr, value, to, "coerce.val.ip");
}

static Address scratch_for(Lowering *lw, const IrType *type, unsigned alignment, const char *stem) {
    unsigned preferred = ir_preferred_alignment_of(lw->ir, type);
    return ir_alloca(lw->b, type, preferred > alignment ? preferred : alignment,
                     arena_printf(lw->arena, "%s.coerce", stem));
}

static void copy_bytes(Lowering *lw, Address to, Address from, uint64_t size) {
    ir_memcpy(lw->b, to, from, ir_const_int(lw->ir->intptr, (int64_t)size), false);
}

IrValue coerce_load(Lowering *lw, Address from, const IrType *type) {
    if (from.element == type)
        return ir_load(lw->b, from, "");
    uint64_t size = ir_size_of(lw->ir, type);
    from = dive(lw, from, size);
    if (is_word(type) && is_word(from.element))
        return convert_word(lw, ir_load(lw->b, from, ""), type);
    uint64_t available = ir_size_of(lw->ir, from.element);
    if (available >= size)
        return ir_load(lw->b, ir_address_as(lw->b, from, type), "");
    Address scratch = scratch_for(lw, type, from.alignment, value_name(from.pointer.ref));
    copy_bytes(lw, scratch, from, available);
    return ir_load(lw->b, scratch, "");
}

static void store(Lowering *lw, IrValue value, Address to, bool is_volatile) {
    LLVMSetVolatile(ir_store(lw->b, value, to), is_volatile);
}

static void store_members(Lowering *lw, IrValue value, Address to, bool is_volatile) {
    to = ir_address_as(lw->b, to, value.type);
    for (unsigned i = 0; i < value.type->count; i++) {
        Address member = ir_field(lw->b, to, i, "");
        store(lw, ir_extract_value(lw->b, value, i, ""), member, is_volatile);
    }
}

void coerce_store(Lowering *lw, IrValue value, Address to, uint64_t room, bool is_volatile) {
    if (!room)
        return;
    const IrType *type = value.type;
    uint64_t size = ir_size_of(lw->ir, type);
    if (type != to.element)
        to = dive(lw, to, size);
    bool can_truncate = type->kind == IR_INTEGER && !lw->edition->coerces_odd_integers_in_memory;
    if (size > room && !can_truncate) {
        Address scratch = scratch_for(lw, type, to.alignment, "tmp");
        ir_store(lw->b, value, scratch);
        copy_bytes(lw, to, ir_address_as(lw->b, scratch, lw->ir->i8), room);
    } else if (type->kind == IR_STRUCT) {
        store_members(lw, value, to, is_volatile);
    } else {
        if (size > room)
            value = convert_word(lw, value, ir_integer(lw->ir, (unsigned)(8 * room)));
        else if (type->kind == IR_INTEGER && to.element->kind == IR_POINTER &&
                 size == ir_size_of(lw->ir, to.element))
            value = convert_word(lw, value, to.element);
        store(lw, value, to, is_volatile);
    }
}
