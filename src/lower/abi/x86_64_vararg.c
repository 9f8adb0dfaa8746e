/* va_arg for x86-64 (psABI section 3.5.7): from the saved registers while they last, and then
 * from the stack. */
#include "lower/abi/shape.h"
#include "lower/abi/vararg.h"
#include "lower/abi/x86_64.h"
#include "lower/access.h"
#include "lower/types.h"

enum { GP_OFFSET, FP_OFFSET, OVERFLOW_AREA, SAVE_AREA }; /* the fields of the list */
enum {
    GP_SLOT = 8,
    FP_SLOT = 16,
    GP_END = X86_64_INTEGER_REGISTERS * GP_SLOT,
    FP_END = GP_END + X86_64_SSE_REGISTERS * FP_SLOT,
};

/* How far the list has got through one kind of register. */
typedef struct {
    Address field;
    IrValue offset, fits;
    unsigned step; /* 0 if the argument takes none of them */
} Cursor;

typedef struct {
    const Type *type;
    Passing passing;
    Cursor gp, fp;
    bool is_by_slot;
} Fetch;

static Cursor read_cursor(Lowering *lw, Address list, unsigned field, unsigned step) {
    if (!step)
        return (Cursor){0};
    bool is_gp = field == GP_OFFSET;
    Cursor cursor = {.step = step};
    cursor.field = ir_field(lw->b, list, field, is_gp ? "gp_offset_p" : "fp_offset_p");
    cursor.offset = ir_load(lw->b, cursor.field, is_gp ? "gp_offset" : "fp_offset");
    IrValue last = ir_const_int(lw->ir->i32, (is_gp ? GP_END : FP_END) - step);
    cursor.fits =
        ir_icmp(lw->b, LLVMIntULE, cursor.offset, last, is_gp ? "fits_in_gp" : "fits_in_fp");
    return cursor;
}

static void advance_cursor(Lowering *lw, Cursor cursor) {
    if (!cursor.step)
        return;
    IrValue step = ir_const_int(lw->ir->i32, cursor.step);
    ir_store(lw->b, ir_binary(lw->b, LLVMAdd, IR_NO_FLAGS, cursor.offset, step, ""), cursor.field);
}

static Address from_stack(Lowering *lw, Address list, const Type *type) {
    Address field = ir_field(lw->b, list, OVERFLOW_AREA, "overflow_arg_area_p");
    IrValue area = ir_load(lw->b, field, "overflow_arg_area");
    if (type->align > GP_SLOT)
        area = vararg_align(lw, area, type->align);
    Address argument = ir_address_as(lw->b, (Address){area, lw->ir->i8, type->align},
                                     lower_memory_type(lw->module, type));
    IrValue size = ir_const_int(lw->ir->i32, (int64_t)round_up(type->size, GP_SLOT));
    ir_store(lw->b, vararg_offset(lw, IR_GEP_PLAIN, area, size, "overflow_arg_area.next"), field);
    return argument;
}

static Address saved_register(Lowering *lw, IrValue area, Cursor cursor, unsigned alignment) {
    return (Address){vararg_offset(lw, IR_GEP_PLAIN, area, cursor.offset, ""), lw->ir->i8,
                     alignment};
}

static void gather(Lowering *lw, Address pair, unsigned index, Address saved) {
    IrValue value = ir_load(lw->b, ir_address_as(lw->b, saved, pair.element->members[index]), "");
    ir_store(lw->b, value, ir_field(lw->b, pair, index, ""));
}

static Address from_both_kinds(Lowering *lw, const Fetch *fetch, IrValue area) {
    const IrType *type = fetch->passing.type;
    Address pair = ir_address_as(lw->b, temporary(lw, fetch->type, "tmp"), type);
    Address gp = saved_register(lw, area, fetch->gp, 0);
    Address fp = saved_register(lw, area, fetch->fp, 0);
    for (unsigned i = 0; i < 2; i++) {
        const IrType *member = type->members[i];
        Address saved = member->kind == IR_INTEGER || member->kind == IR_POINTER ? gp : fp;
        saved.alignment = ir_alignment_of(lw->ir, member);
        gather(lw, pair, i, saved);
    }
    return pair;
}

static Address from_two_sse(Lowering *lw, const Fetch *fetch, IrValue area) {
    Address low = saved_register(lw, area, fetch->fp, FP_SLOT);
    Address high = ir_advance_bytes(lw->b, low, FP_SLOT, "");
    const IrType *slot = ir_float(lw->ir, LLVMDoubleTypeKind);
    const IrType *type =
        fetch->is_by_slot ? ir_struct(lw->ir, IR_TYPES(slot, slot), false) : fetch->passing.type;
    Address pair = ir_address_as(lw->b, temporary(lw, fetch->type, "tmp"), type);
    gather(lw, pair, 0, low);
    gather(lw, pair, 1, high);
    return pair;
}

/* Neighbouring registers of one kind can be read in place, if they hold all of the value. */
static Address from_one_kind(Lowering *lw, const Fetch *fetch, IrValue area) {
    const Type *type = fetch->type;
    bool is_gp = fetch->gp.step;
    Cursor cursor = is_gp ? fetch->gp : fetch->fp;
    if (!fetch->is_by_slot && (type->size > cursor.step || fetch->passing.offset)) {
        Address copy = temporary(lw, type, "tmp");
        Address saved = saved_register(lw, area, cursor, type->align);
        saved = ir_address_as(lw->b, saved, fetch->passing.type);
        IrValue value = ir_load(lw->b, saved, "");
        IrValue offset = ir_const_int(lw->ir->i32, fetch->passing.offset);
        IrValue part = vararg_offset(lw, IR_GEP_PLAIN, copy.pointer, offset, "");
        ir_store(lw->b, value, (Address){part, value.type, type->align});
        return copy;
    }
    Address saved = saved_register(lw, area, cursor, is_gp ? GP_SLOT : FP_SLOT);
    saved = ir_address_as(lw->b, saved, lower_memory_type(lw->module, type));
    if (type->align <= saved.alignment)
        return saved;
    Address copy = temporary(lw, type, "tmp");
    ir_memcpy(lw->b, copy, saved, ir_const_int(lw->ir->i64, (int64_t)type->size), false);
    return copy;
}

static Address from_registers(Lowering *lw, Address list, const Fetch *fetch) {
    IrValue area = ir_load(lw->b, ir_field(lw->b, list, SAVE_AREA, ""), "reg_save_area");
    Address argument = fetch->gp.step && fetch->fp.step ? from_both_kinds(lw, fetch, area)
                       : fetch->fp.step > FP_SLOT       ? from_two_sse(lw, fetch, area)
                                                        : from_one_kind(lw, fetch, area);
    argument = ir_address_as(lw->b, argument, lower_memory_type(lw->module, fetch->type));
    advance_cursor(lw, fetch->gp);
    advance_cursor(lw, fetch->fp);
    return argument;
}

Address x86_64_next_vararg(Lowering *lw, Address list, const Type *type) {
    IrBuilder *b = lw->b;
    RegisterCount needed;
    Fetch fetch = {.type = type, .is_by_slot = lw->edition->fetches_varargs_by_slot};
    fetch.passing = x86_64_classify_argument(lw->module, type, 0, &needed);
    if (fetch.passing.kind == PASS_NOTHING && !fetch.is_by_slot)
        return vararg_of_nothing(lw, type);
    if (!needed.integer && !needed.sse)
        return from_stack(lw, list, type);

    fetch.gp = read_cursor(lw, list, GP_OFFSET, needed.integer * GP_SLOT);
    fetch.fp = read_cursor(lw, list, FP_OFFSET, needed.sse * FP_SLOT);
    IrValue fits = needed.integer ? fetch.gp.fits : fetch.fp.fits;
    if (needed.integer && needed.sse)
        fits = ir_binary(b, LLVMAnd, IR_NO_FLAGS, fits, fetch.fp.fits, "");
    IrBlock in_registers = ir_new_block(b, "vaarg.in_reg");
    IrBlock in_memory = ir_new_block(b, "vaarg.in_mem");
    IrBlock end = ir_new_block(b, "vaarg.end");
    ir_cond_br(b, fits, in_registers, in_memory);

    ir_enter_block(b, in_registers);
    Address saved = from_registers(lw, list, &fetch);
    ir_jump(b, end);
    ir_enter_block(b, in_memory);
    Address stacked = from_stack(lw, list, type);
    ir_enter_block(b, end);
    return address_merge(lw, saved, in_registers, stacked, in_memory, "vaarg.addr");
}
