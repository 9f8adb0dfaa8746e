#include "lower/abi/vararg.h"

#include "lower/abi/shape.h"
#include "lower/access.h"
#include "lower/builtin.h"
#include "lower/call.h"
#include "lower/expr.h"
#include "lower/types.h"

IrValue vararg_offset(Lowering *lw, IrGepFlags flags, IrValue pointer, IrValue offset,
                      const char *name) {
    return ir_gep(lw->b, flags, lw->ir->i8, pointer, &offset, 1, name);
}

static IrValue align_as_integer(Lowering *lw, IrValue pointer, unsigned alignment,
                                const char *name) {
    const IrType *word = lw->ir->intptr;
    IrValue bits = ir_cast(lw->b, LLVMPtrToInt, pointer, word, "");
    bits = ir_binary(lw->b, LLVMAdd, IR_NO_FLAGS, bits, ir_const_int(word, alignment - 1), "");
    bits =
        ir_binary(lw->b, LLVMAnd, IR_NO_FLAGS, bits, ir_const_int(word, -(int64_t)alignment), "");
    return ir_cast(lw->b, LLVMIntToPtr, bits, pointer.type, name);
}

IrValue vararg_align(Lowering *lw, IrValue pointer, unsigned alignment) {
    Ir *ir = lw->ir;
    const char *name = arena_printf(lw->arena, "%s.aligned", value_name(pointer.ref));
    if (lw->edition->aligns_pointers_as_integers)
        return align_as_integer(lw, pointer, alignment, name);
    IrValue beyond =
        vararg_offset(lw, IR_GEP_INBOUNDS, pointer, ir_const_int(ir->i32, alignment - 1), "");
    IrCallee mask = ir_intrinsic(ir, "llvm.ptrmask", IR_TYPES(ir->ptr, ir->intptr));
    return ir_call(lw->b, mask, IR_VALUES(beyond, ir_const_int(ir->intptr, -(int64_t)alignment)),
                   name);
}

Address vararg_from_stack(Lowering *lw, Address list, StackVararg argument) {
    unsigned slot = lw->options->target.pointer_size;
    const IrType *type = lower_memory_type(lw->module, argument.type);
    list = ir_address_as(lw->b, list, lw->ir->ptr);
    Address here = {ir_load(lw->b, list, "argp.cur"), lw->ir->i8, slot};
    if (!argument.is_by_address && argument.alignment > slot) {
        here.pointer = vararg_align(lw, here.pointer, argument.alignment);
        here.alignment = argument.alignment;
    }
    uint64_t size = argument.is_by_address ? slot : round_up(argument.type->size, slot);
    ir_store(lw->b, ir_advance_bytes(lw->b, here, (int64_t)size, "argp.next").pointer, list);
    if (!argument.is_by_address)
        return ir_address_as(lw->b, here, type);
    here = ir_address_as(lw->b, here, ir_pointer_to(lw->ir, type));
    return (Address){ir_load(lw->b, here, ""), type, argument.alignment};
}

Address vararg_of_nothing(Lowering *lw, const Type *type) {
    return (Address){.element = lower_memory_type(lw->module, type)};
}

RValue lower_va_arg(Lowering *lw, const Expr *expr, Slot result) {
    enum { LARGEST_IN_REGISTERS = 16 };
    const Expr *operand = expr->operand;
    const Type *type = expr->type;
    Address list =
        operand->is_lvalue ? lower_lvalue(lw, operand).address : lower_pointer(lw, operand);
    if (type->sugar.align)
        refuse(lw->module, expr->loc, "va_arg of a typedef with its own alignment");
    const Target *target = &lw->options->target;
    if (type_is_array(type) && type->size > LARGEST_IN_REGISTERS && target->arch == ARCH_X86_64 &&
        target->os != OS_WINDOWS)
        refuse(lw->module, expr->loc, "va_arg of a long array, for which clang may fetch nothing");
    if (type_is_variably_modified(type))
        lower_vla_bounds(lw, type);
    Address address = convention_of(lw->module)->next_vararg(lw, list, type->unqualified);
    if (!address.pointer.ref)
        return rvalue_aggregate(result.address);

    LValue source = lvalue_at(lw, address, type);
    switch (type_evaluation_kind(type)) {
    case EVALUATION_SCALAR: return rvalue_scalar(load_lvalue(lw, source));
    case EVALUATION_COMPLEX: return complex_load(lw, source);
    case EVALUATION_AGGREGATE: break;
    }
    if (type_is_nontrivial(type))
        refuse(lw->module, expr->loc, "va_arg of a struct with strong or weak fields");
    if (result.address.pointer.ref)
        copy_aggregate(lw, lvalue_at(lw, result.address, type), source, type, result.is_volatile);
    return rvalue_aggregate(result.address);
}
