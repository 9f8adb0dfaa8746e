/* Pointers to members (Itanium ABI, section 2.3). That to a field is its offset, and -1 if null.
 * That to a function is a pair: the code, or the offset of its slot if it is virtual; and how far
 * to move `this`. The lowest bit of the first says "virtual". On Arm, where code addresses use that
 * bit, it is the lowest of the second, which is shifted to make room. */
#include "lower/access.h"
#include "lower/cxx.h"
#include "lower/expr.h"
#include "lower/symbol.h"
#include "lower/tbaa.h"
#include "lower/types.h"

static bool marks_adjustment(const ModuleLowering *ml) {
    return !target_is_x86(&ml->options->target);
}

IrValue cxx_null_member_pointer(ModuleLowering *ml, const Type *type) {
    const IrType *lowered = lower_type(ml, type);
    return type_is_method_pointer(type) ? ir_const_null(lowered) : ir_const_ones(lowered);
}

IrValue cxx_member_pointer_constant(ModuleLowering *ml, const Expr *expr) {
    Ir *ir = ml->ir;
    while (expr_is_cast(expr, CAST_NO_OP))
        expr = expr->cast.operand;
    if (expr->kind == EXPR_ZERO || expr_is_cast(expr, CAST_NULL_TO_POINTER))
        return cxx_null_member_pointer(ml, expr->type);
    if (expr->kind != EXPR_MEMBER_POINTER)
        return NO_VALUE;
    cxx_require_abi(ml);
    const FunctionDecl *function = expr->member_pointer.function;
    if (!function)
        return ir_const_int(ir->intptr, (int64_t)expr->member_pointer.field->offset / 8);
    cxx_require_unsigned_code(ml);
    bool is_virtual = function->member.is_virtual;
    IrValue code = ir_const_int(
        ir->intptr, ((int64_t)function->member.slot * ml->options->target.pointer_size) +
                        !marks_adjustment(ml));
    if (!is_virtual)
        code.ref = LLVMConstPtrToInt(symbol_of_function(ml, function).ref, ir->intptr->llvm);
    return ir_const_literal_struct(
        ir, IR_VALUES(code, ir_const_int(ir->intptr, is_virtual && marks_adjustment(ml))), false);
}

static IrValue lowest_bit(Lowering *lw, IrValue word, const char *name) {
    return ir_binary(lw->b, LLVMAnd, IR_NO_FLAGS, word, ir_const_int(word.type, 1), name);
}

IrValue cxx_test_member_pointer(Lowering *lw, IrValue pointer, const Type *type) {
    IrBuilder *b = lw->b;
    if (!type_is_method_pointer(type))
        return ir_icmp(b, LLVMIntNE, pointer, ir_const_ones(pointer.type), "memptr.tobool");
    IrValue is_set =
        ir_test_not_null(b, ir_extract_value(b, pointer, 0, "memptr.ptr"), "memptr.tobool");
    if (!marks_adjustment(lw->module))
        return is_set;
    IrValue bit =
        lowest_bit(lw, ir_extract_value(b, pointer, 1, "memptr.adj"), "memptr.virtualbit");
    return ir_binary(b, LLVMOr, IR_NO_FLAGS, is_set, ir_test_not_null(b, bit, "memptr.isvirtual"),
                     "");
}

/* Null pointers to functions are equal whatever their adjustments are. */
IrValue cxx_compare_member_pointers(Lowering *lw, IrValue left, IrValue right, bool for_equality) {
    IrBuilder *b = lw->b;
    LLVMIntPredicate test = for_equality ? LLVMIntEQ : LLVMIntNE;
    LLVMOpcode both = for_equality ? LLVMAnd : LLVMOr, either = for_equality ? LLVMOr : LLVMAnd;
    if (left.type->kind != IR_STRUCT)
        return ir_icmp(b, test, left, right, "");
    IrValue code = ir_extract_value(b, left, 0, "lhs.memptr.ptr"), zero = ir_const_null(code.type);
    IrValue same_code =
        ir_icmp(b, test, code, ir_extract_value(b, right, 0, "rhs.memptr.ptr"), "cmp.ptr");
    IrValue is_null = ir_icmp(b, test, code, zero, "cmp.ptr.null");
    IrValue left_move = ir_extract_value(b, left, 1, "lhs.memptr.adj");
    IrValue right_move = ir_extract_value(b, right, 1, "rhs.memptr.adj");
    IrValue same_move = ir_icmp(b, test, left_move, right_move, "cmp.adj");
    if (marks_adjustment(lw->module)) {
        IrValue bits =
            lowest_bit(lw, ir_binary(b, LLVMOr, IR_NO_FLAGS, left_move, right_move, "or.adj"), "");
        is_null = ir_binary(b, both, IR_NO_FLAGS, is_null,
                            ir_icmp(b, test, bits, zero, "cmp.or.adj"), "");
    }
    return ir_binary(b, both, IR_NO_FLAGS, same_code,
                     ir_binary(b, either, IR_NO_FLAGS, is_null, same_move, ""),
                     for_equality ? "memptr.eq" : "memptr.ne");
}

LValue cxx_lower_member_at(Lowering *lw, const Expr *expr) {
    Address object = lower_lvalue(lw, expr->binary.left).address;
    IrValue offset = lower_scalar(lw, expr->binary.right);
    Address field = address_of_pointee(
        lw, ir_gep(lw->b, IR_GEP_INBOUNDS, lw->ir->i8, object.pointer, &offset, 1, "memptr.offset"),
        expr->type);
    if (object.alignment < expr->binary.left->type->align && object.alignment < field.alignment)
        field.alignment = object.alignment;
    return lvalue_at(lw, field, expr->type);
}

IrValue cxx_load_method(Lowering *lw, IrValue pointer, Address *object) {
    IrBuilder *b = lw->b;
    Ir *ir = lw->ir;
    bool is_arm = marks_adjustment(lw->module);
    IrBlock dynamic = ir_new_block(b, "memptr.virtual"),
            direct = ir_new_block(b, "memptr.nonvirtual"), end = ir_new_block(b, "memptr.end");
    IrValue one = ir_const_int(ir->intptr, 1),
            marked = ir_extract_value(b, pointer, 1, "memptr.adj");
    IrValue move =
        is_arm ? ir_binary(b, LLVMAShr, IR_NO_FLAGS, marked, one, "memptr.adj.shifted") : marked;
    object->pointer = ir_gep(b, IR_GEP_INBOUNDS, ir->i8, object->pointer, &move, 1, "");
    IrValue code = ir_extract_value(b, pointer, 0, "memptr.ptr");
    ir_cond_br(b,
               ir_test_not_null(b, lowest_bit(lw, is_arm ? marked : code, ""), "memptr.isvirtual"),
               dynamic, direct);

    ir_enter_block(b, dynamic);
    Address entry =
        cxx_load_vtable(lw, (Address){object->pointer, ir->ptr, lw->options->target.pointer_size});
    IrValue offset = is_arm ? code : ir_binary(b, LLVMSub, IR_NO_FLAGS, code, one, "");
    if (lw->options->target.arch == ARCH_ARM64 && target_is_darwin(&lw->options->target))
        offset = ir_int_cast(b, ir_int_cast(b, offset, ir->i32, false, ""), ir->intptr, false, "");
    entry.pointer = ir_gep(b, IR_GEP_PLAIN, ir->i8, entry.pointer, &offset, 1, "");
    IrValue found = ir_load(b, entry, "memptr.virtualfn");
    ir_set_metadata(ir, entry.pointer.ref, "nosanitize", NULL);
    ir_set_metadata(ir, found.ref, "nosanitize", NULL);
    ir_jump(b, end);

    ir_enter_block(b, direct);
    IrValue named = ir_cast(b, LLVMIntToPtr, code, ir->ptr, "memptr.nonvirtualfn");
    ir_enter_block(b, end);
    IrValue function = ir_phi(b, ir->ptr, "");
    ir_add_incoming(function, found, dynamic);
    ir_add_incoming(function, named, direct);
    return function;
}
