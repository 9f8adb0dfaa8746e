/* The four operations on complex numbers, as C's Annex G has them. An operand that is real has no
 * imaginary part, and the terms with that part are left out. A floating product is computed inline,
 * and again by the compiler's runtime if both parts come out NaN. A floating quotient by a complex
 * number is always the runtime's. */
#include "lower/builtin/complex.h"
#include "lower/call.h"
#include "lower/expr.h"
#include "lower/runtime_call.h"

static IrValue combine(Lowering *lw, BinaryOp op, IrValue left, IrValue right, const char *name) {
    bool is_real = left.type->kind == IR_FLOAT;
    LLVMOpcode opcode = op == BINARY_ADD   ? (is_real ? LLVMFAdd : LLVMAdd)
                        : op == BINARY_SUB ? (is_real ? LLVMFSub : LLVMSub)
                                           : (is_real ? LLVMFMul : LLVMMul);
    return ir_binary(lw->b, opcode, IR_NO_FLAGS, left, right, name);
}

IrValue complex_negate_part(Lowering *lw, IrValue part, const char *name) {
    if (part.type->kind == IR_FLOAT)
        return negate_real(lw, part, name);
    return combine(lw, BINARY_SUB, ir_const_null(part.type), part, name);
}

static RValue add_or_subtract(Lowering *lw, BinaryOp op, RValue left, RValue right) {
    bool adds = op == BINARY_ADD;
    IrValue real = combine(lw, op, left.scalar, right.scalar, adds ? "add.r" : "sub.r");
    const char *name = adds ? "add.i" : "sub.i";
    if (!right.imaginary.ref)
        return rvalue_complex(real, left.imaginary);
    if (!left.imaginary.ref)
        return rvalue_complex(real,
                              adds ? right.imaginary : negate_real(lw, right.imaginary, name));
    return rvalue_complex(real, combine(lw, op, left.imaginary, right.imaginary, name));
}

/* The compiler runtime's __muldc3 and its kin, which treat infinities as Annex G asks. */
static RValue call_runtime(Lowering *lw, const char *operation, const Type *type, RValue left,
                           RValue right) {
    ModuleLowering *ml = lw->module;
    uint64_t bits = left.scalar.type->count;
    int mode = bits == 32 ? 's' : bits == 64 ? 'd' : bits == 80 ? 'x' : 't';
    if (!left.imaginary.ref)
        left.imaginary = ir_const_null(left.scalar.type);
    IrValue parts[] = {left.scalar, left.imaginary, right.scalar, right.imaginary};
    CallArgs args = {0};
    for (size_t i = 0; i < COUNT(parts); i++)
        call_add_argument(lw, &args, rvalue_scalar(parts[i]), type->element);
    const Signature *signature = signature_of_call(ml, (SignatureRequest){.result = type}, &args);

    const char *name = arena_printf(lw->arena, "__%s%cc3", operation, mode);
    const Type *prototype = type_function(ml->unit->types, (FunctionType){.result = type});
    FunctionDecl declaration = {"", name, .type = prototype};
    attribute_add(&declaration.attributes, ATTR_NOTHROW);
    IrValue callee = runtime_function(ml, name, signature_ir_type(signature)).pointer;
    return call_emit(lw, &(Call){signature, callee, .function = &declaration, .args = &args}, NULL);
}

static void branch_if_nan(Lowering *lw, IrValue part, IrBlock if_nan, IrBlock otherwise) {
    ir_cond_br_rarely(lw->b, ir_fcmp(lw->b, LLVMRealUNO, part, part, "isnan_cmp"), if_nan,
                      otherwise);
}

/* The school formula, with the runtime's second opinion when both parts come out NaN. */
static RValue multiply_fully(Lowering *lw, const Type *type, RValue left, RValue right) {
    IrBuilder *b = lw->b;
    IrValue ac = combine(lw, BINARY_MUL, left.scalar, right.scalar, "mul_ac");
    IrValue bd = combine(lw, BINARY_MUL, left.imaginary, right.imaginary, "mul_bd");
    IrValue ad = combine(lw, BINARY_MUL, left.scalar, right.imaginary, "mul_ad");
    IrValue bc = combine(lw, BINARY_MUL, left.imaginary, right.scalar, "mul_bc");
    IrValue real = combine(lw, BINARY_SUB, ac, bd, "mul_r");
    IrValue imaginary = combine(lw, BINARY_ADD, ad, bc, "mul_i");

    IrBlock start = b->block, end = ir_new_block(b, "complex_mul_cont");
    IrBlock second_test = ir_new_block(b, "complex_mul_imag_nan");
    IrBlock slow = ir_new_block(b, "complex_mul_libcall");
    branch_if_nan(lw, real, second_test, end);
    ir_enter_block(b, second_test);
    branch_if_nan(lw, imaginary, slow, end);
    ir_enter_block(b, slow);
    RValue exact = call_runtime(lw, "mul", type, left, right);
    ir_enter_block(b, end);

    IrValue quick[] = {real, imaginary}, careful[] = {exact.scalar, exact.imaginary}, parts[2];
    for (size_t i = 0; i < COUNT(parts); i++) {
        parts[i] = ir_phi(b, real.type, i ? "imag_mul_phi" : "real_mul_phi");
        ir_add_incoming(parts[i], quick[i], start);
        ir_add_incoming(parts[i], quick[i], second_test);
        ir_add_incoming(parts[i], careful[i], slow);
    }
    return rvalue_complex(parts[0], parts[1]);
}

static RValue multiply(Lowering *lw, const Type *type, RValue left, RValue right) {
    if (type_is_floating(type->element) && left.imaginary.ref && right.imaginary.ref)
        return multiply_fully(lw, type, left, right);
    IrValue real = combine(lw, BINARY_MUL, left.scalar, right.scalar, "mul.rl");
    if (!right.imaginary.ref)
        return rvalue_complex(real,
                              combine(lw, BINARY_MUL, left.imaginary, right.scalar, "mul.il"));
    if (!left.imaginary.ref)
        return rvalue_complex(real,
                              combine(lw, BINARY_MUL, left.scalar, right.imaginary, "mul.ir"));
    IrValue bd = combine(lw, BINARY_MUL, left.imaginary, right.imaginary, "mul.rr");
    real = combine(lw, BINARY_SUB, real, bd, "mul.r");
    IrValue bc = combine(lw, BINARY_MUL, left.imaginary, right.scalar, "mul.il");
    IrValue ad = combine(lw, BINARY_MUL, left.scalar, right.imaginary, "mul.ir");
    return rvalue_complex(real, combine(lw, BINARY_ADD, bc, ad, "mul.i"));
}

/* a * b + c * d, or their difference. */
static IrValue sum_products(Lowering *lw, BinaryOp op, IrValue a, IrValue b, IrValue c, IrValue d) {
    IrValue first = combine(lw, BINARY_MUL, a, b, "");
    IrValue second = combine(lw, BINARY_MUL, c, d, "");
    return combine(lw, op, first, second, "");
}

static RValue divide(Lowering *lw, const Type *type, RValue left, RValue right) {
    IrValue real = left.scalar, imaginary = left.imaginary, divisor = right.scalar;
    LLVMOpcode opcode = LLVMFDiv;
    if (!type_is_floating(type->element)) {
        IrValue a = left.scalar, b = left.imaginary, c = right.scalar, d = right.imaginary;
        real = sum_products(lw, BINARY_ADD, a, c, b, d);
        divisor = sum_products(lw, BINARY_ADD, c, c, d, d);
        imaginary = sum_products(lw, BINARY_SUB, b, c, a, d);
        opcode = type_is_signed(type->element) ? LLVMSDiv : LLVMUDiv;
    } else if (right.imaginary.ref) {
        return call_runtime(lw, "div", type, left, right);
    }
    real = ir_binary(lw->b, opcode, IR_NO_FLAGS, real, divisor, "");
    return rvalue_complex(real, ir_binary(lw->b, opcode, IR_NO_FLAGS, imaginary, divisor, ""));
}

RValue complex_arithmetic(Lowering *lw, BinaryOp op, const Type *type, RValue left, RValue right) {
    if (type->element->kind == TYPE_FLOAT16)
        refuse(lw->module, NO_LOC, "arithmetic on a complex _Float16");
    switch (op) {
    case BINARY_MUL: return multiply(lw, type, left, right);
    case BINARY_DIV: return divide(lw, type, left, right);
    default: return add_or_subtract(lw, op, left, right);
    }
}
