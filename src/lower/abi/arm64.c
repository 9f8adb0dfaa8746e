/* AAPCS64, and Apple's variant of it, which widens small integers, aligns less strictly and puts
 * every variadic argument on the stack. */
#include "lower/abi/shape.h"
#include "lower/abi/vararg.h"
#include "lower/access.h"
#include "lower/types.h"

#include <sys/param.h>

enum { SLOT = 8, VECTOR_SLOT = 16, LARGEST_IN_REGISTERS = 16 };

static bool is_apple(ModuleLowering *ml) {
    return convention_of(ml) == &convention_darwin_arm64;
}

static bool is_simd_member(const Type *type) {
    return type->kind == TYPE_VECTOR ? type->size == 8 || type->size == 16 : type_is_floating(type);
}

static bool is_illegal_vector(const ModuleLowering *ml, const Type *type) {
    if (type->kind != TYPE_VECTOR)
        return false;
    if (!is_power_of_two(type->count))
        return true;
    /* arm64_32 keeps to the rule of armv7k, which it replaced. */
    if (ml->options->target.pointer_size == 4)
        return type->size <= 4;
    return type->size != 8 && (type->size != 16 || type->count == 1);
}

static Passing classify_scalar(ModuleLowering *ml, const Type *type) {
    return is_apple(ml) ? pass_scalar(type) : pass_unchanged();
}

static bool holds_only_pointers(const Type *type) {
    type = type_base_element(type);
    if (type->kind != TYPE_RECORD)
        return type->kind == TYPE_POINTER && !type->is_nullptr;
    for (size_t i = 0; i < type->record->fields.count; i++)
        if (!holds_only_pointers(type->record->fields.items[i]->type))
            return false;
    return !shape_is_empty(type);
}

static Passing in_integer_registers(ModuleLowering *ml, const Type *type, unsigned alignment) {
    Ir *ir = ml->ir;
    unsigned pointer_size = ml->options->target.pointer_size;
    unsigned unit = MAX(alignment, is_apple(ml) ? pointer_size : SLOT);
    bool is_pointers = pointer_size == SLOT && unit == SLOT && holds_only_pointers(type) &&
                       !ml->edition->arm64_passes_pointers_as_integers;
    const IrType *word = is_pointers ? ir->ptr : ir_integer(ir, 8 * unit);
    return pass_as(type->size <= unit ? word
                                      : ir_array(ir, word, round_up(type->size, unit) / unit));
}

static Passing in_simd_registers(ModuleLowering *ml, const Type *type, Homogeneous floats) {
    const IrType *member = lower_type(ml, floats.member);
    if (member->kind == IR_VECTOR)
        member =
            ir_vector(ml->ir, member->element, floats.member->size / floats.member->element->size);
    Passing passing = pass_as(ir_array(ml->ir, member, floats.count));
    if (!is_apple(ml))
        passing.alignment = shape_natural_alignment(type) >= 16 ? 16 : SLOT;
    return passing;
}

static Passing classify_argument(ModuleLowering *ml, const Type *type) {
    Ir *ir = ml->ir;
    type = shape_as_argument(type);
    if (is_illegal_vector(ml, type) && type->size <= LARGEST_IN_REGISTERS)
        return pass_as(type->size <= 4 ? ir->i32 : ir_vector(ir, ir->i32, type->size / 4));
    if (is_illegal_vector(ml, type) || shape_is_pinned(type))
        return pass_by_address(type);
    if (!shape_is_composite(type))
        return classify_scalar(ml, type);
    if ((shape_is_empty(type) && (is_apple(ml) || !type_is_cxx_class(type))) || type->size == 0)
        return pass_nothing();
    if (shape_is_empty(type) && ml->edition->arm64_passes_empty_class_as_byte)
        return pass_as(ir->i8);
    Homogeneous floats = shape_homogeneous(type, is_simd_member);
    if (floats.member)
        return in_simd_registers(ml, type, floats);
    if (type->size > LARGEST_IN_REGISTERS)
        return pass_by_address(type);
    return in_integer_registers(ml, type,
                                is_apple(ml) ? type->align : shape_natural_alignment(type));
}

static Passing classify_result(ModuleLowering *ml, const Type *type) {
    Ir *ir = ml->ir;
    if (shape_is_pinned(type) || (type->kind == TYPE_VECTOR && type->size > LARGEST_IN_REGISTERS))
        return pass_by_address(type);
    if (shape_is_empty(type) || type->size == 0 || type_is_void(type))
        return pass_nothing();
    if (!shape_is_composite(type))
        return classify_scalar(ml, type);
    if (shape_homogeneous(type, is_simd_member).member)
        return pass_unchanged();
    if (type->size > LARGEST_IN_REGISTERS)
        return pass_by_address(type);
    if (type->size <= SLOT)
        return pass_as_integer(ml, type);
    return pass_as(type->align < 16 ? ir_array(ir, ir->i64, 2) : ir_integer(ir, 128));
}

static void classify_signature(ModuleLowering *ml, Signature *signature) {
    signature->result.passing = classify_result(ml, signature->result.type);
    classify_parameters(ml, signature, classify_argument);
}

/* --- Apple's va_list, which is a pointer --- */

static Address apple_next_vararg(Lowering *lw, Address list, const Type *type) {
    if (!shape_is_composite(type) && !is_illegal_vector(lw->module, type)) {
        Address copy = temporary(lw, type, "varet");
        LLVMValueRef next = LLVMBuildVAArg(lw->b->llvm, list.pointer.ref, copy.element->llvm, "");
        ir_store(lw->b, ir_adopt(lw->b, next, copy.element, &list.pointer, 1), copy);
        return copy;
    }
    if (shape_is_empty(type))
        return vararg_of_nothing(lw, type);
    bool is_by_address =
        type->size > LARGEST_IN_REGISTERS && !shape_homogeneous(type, is_simd_member).member;
    return vararg_from_stack(lw, list, (StackVararg){type, type->align, is_by_address});
}

const Convention convention_darwin_arm64 = {
    .classify = classify_signature, .next_vararg = apple_next_vararg, .has_result_register = true};

/* --- AAPCS64's va_list (its appendix B): two banks of saved registers, then the stack --- */

enum { LIST_STACK, LIST_GR_TOP, LIST_VR_TOP, LIST_GR_OFFS, LIST_VR_OFFS };

typedef struct {
    const IrType *stored; /* the argument, or the pointer to it */
    Homogeneous floats;   /* if it is spread over several vector registers */
    bool is_simd;
    uint64_t size;
    unsigned alignment;
} SavedArgument;

static SavedArgument describe_vararg(Lowering *lw, const Type *type, Passing passing) {
    if (passing.kind == PASS_BY_ADDRESS)
        return (SavedArgument){.stored = lw->ir->ptr, .size = SLOT, .alignment = SLOT};
    const IrType *part = passing.type ? passing.type : lower_type(lw->module, type);
    if (part->kind == IR_ARRAY)
        part = part->element;
    return (SavedArgument){
        .stored = lower_memory_type(lw->module, type),
        .floats = shape_homogeneous(type, is_simd_member),
        .is_simd = part->kind == IR_FLOAT || part->kind == IR_VECTOR,
        .size = type->size,
        .alignment = shape_natural_alignment(type),
    };
}

static IrValue add_constant(Lowering *lw, LLVMOpcode opcode, IrValue value, int64_t constant,
                            const char *name) {
    return ir_binary(lw->b, opcode, IR_NO_FLAGS, value, ir_const_int(value.type, constant), name);
}

static Address gather_members(Lowering *lw, const SavedArgument *argument, Address saved) {
    const Type *member = argument->floats.member;
    const IrType *type = ir_array(lw->ir, lower_type(lw->module, member), argument->floats.count);
    unsigned alignment = argument->alignment > member->align ? argument->alignment : member->align;
    Address copy = ir_alloca(lw->b, type, alignment, "tmp");
    for (uint64_t i = 0; i < type->count; i++) {
        Address from = ir_advance_bytes(lw->b, saved, (int64_t)(VECTOR_SLOT * i), "");
        Address to = ir_element(lw->b, copy, i, "");
        ir_store(lw->b, ir_load(lw->b, ir_address_as(lw->b, from, type->element), ""), to);
    }
    return copy;
}

static Address from_registers(Lowering *lw, Address list, const SavedArgument *argument,
                              IrValue offset) {
    Address field =
        ir_field(lw->b, list, argument->is_simd ? LIST_VR_TOP : LIST_GR_TOP, "reg_top_p");
    IrValue top = ir_load(lw->b, field, "reg_top");
    Address saved = {vararg_offset(lw, IR_GEP_INBOUNDS, top, offset, ""), lw->ir->i8,
                     argument->is_simd ? VECTOR_SLOT : SLOT};
    if (argument->floats.count > 1)
        saved = gather_members(lw, argument, saved);
    return ir_address_as(lw->b, saved, argument->stored);
}

static Address from_stack(Lowering *lw, Address list, const SavedArgument *argument) {
    Address field = ir_field(lw->b, list, LIST_STACK, "stack_p");
    Address here = {ir_load(lw->b, field, "stack"), lw->ir->i8, SLOT};
    if (argument->alignment > SLOT) {
        here.pointer = vararg_align(lw, here.pointer, argument->alignment);
        here.alignment = argument->alignment;
    }
    int64_t size = (int64_t)round_up(argument->size, SLOT);
    ir_store(lw->b, ir_advance_bytes(lw->b, here, size, "new_stack").pointer, field);
    return ir_address_as(lw->b, here, argument->stored);
}

/* Claims the argument's registers, branching to `on_stack` if they have run out. Returns their
 * offset from the top of their bank. */
static IrValue claim_registers(Lowering *lw, Address list, const SavedArgument *argument,
                               IrBlock in_registers, IrBlock on_stack) {
    IrBuilder *b = lw->b;
    IrValue zero = ir_const_int(lw->ir->i32, 0);
    bool is_simd = argument->is_simd;
    IrBlock maybe = ir_new_block(b, "vaarg.maybe_reg");
    Address field = ir_field(b, list, is_simd ? LIST_VR_OFFS : LIST_GR_OFFS,
                             is_simd ? "vr_offs_p" : "gr_offs_p");
    IrValue offset = ir_load(b, field, is_simd ? "vr_offs" : "gr_offs");
    ir_cond_br(b, ir_icmp(b, LLVMIntSGE, offset, zero, ""), on_stack, maybe);

    ir_enter_block(b, maybe);
    if (!is_simd && argument->alignment > SLOT) {
        offset = add_constant(lw, LLVMAdd, offset, argument->alignment - 1, "align_regoffs");
        offset =
            add_constant(lw, LLVMAnd, offset, -(int64_t)argument->alignment, "aligned_regoffs");
    }
    uint64_t vectors = argument->floats.count ? argument->floats.count : 1;
    uint64_t size = is_simd ? VECTOR_SLOT * vectors : round_up(argument->size, SLOT);
    IrValue next = add_constant(lw, LLVMAdd, offset, (int64_t)size, "new_reg_offs");
    ir_store(b, next, field);
    ir_cond_br(b, ir_icmp(b, LLVMIntSLE, next, zero, "inreg"), in_registers, on_stack);
    return offset;
}

static Address aapcs_next_vararg(Lowering *lw, Address list, const Type *type) {
    IrBuilder *b = lw->b;
    if (list.element->kind != IR_STRUCT)
        refuse(lw->module, lw->module->loc, "va_arg on Darwin without '-target-abi darwinpcs'");
    Passing passing = classify_argument(lw->module, type);
    if (passing.kind == PASS_NOTHING)
        return vararg_of_nothing(lw, type);
    SavedArgument argument = describe_vararg(lw, type, passing);
    IrBlock in_registers = ir_new_block(b, "vaarg.in_reg");
    IrBlock on_stack = ir_new_block(b, "vaarg.on_stack");
    IrBlock end = ir_new_block(b, "vaarg.end");
    IrValue offset = claim_registers(lw, list, &argument, in_registers, on_stack);

    ir_enter_block(b, in_registers);
    Address saved = from_registers(lw, list, &argument, offset);
    ir_jump(b, end);
    ir_enter_block(b, on_stack);
    Address stacked = from_stack(lw, list, &argument);
    ir_enter_block(b, end);
    Address found = address_merge(lw, saved, in_registers, stacked, on_stack, "vaargs.addr");
    if (passing.kind != PASS_BY_ADDRESS)
        return found;
    return (Address){ir_load(b, found, "vaarg.addr"), lower_memory_type(lw->module, type),
                     shape_natural_alignment(type)};
}

const Convention convention_aapcs64 = {
    .classify = classify_signature,
    .next_vararg = aapcs_next_vararg,
    .has_result_register = true,
    .widens_volatile_bit_fields = true,
};
