#include "lower/ptrauth.h"

#include "lower/runtime_call.h"

#include <string.h>

/* Two keys are for instructions, and two for data. */
typedef enum { KEY_IA, KEY_IB, KEY_DA, KEY_DB } Key;

static const struct {
    Key key;
    bool takes_address;
    uint16_t constant;
} schemas[] = {
    [POINTER_TO_FUNCTION] = {KEY_IA, false, 0},
    [POINTER_TO_VTABLE] = {KEY_DA, false, 0},
    [POINTER_TO_BLOCK_CODE] = {KEY_IA, true, 0},
    [POINTER_TO_BLOCK_DESCRIPTOR] = {KEY_DA, true, 0xC0BB},
    [POINTER_TO_CLASS] = {KEY_DA, true, 0x6AE1},
    [POINTER_TO_SUPERCLASS] = {KEY_DA, true, 0xB5AB},
    [POINTER_TO_CLASS_DATA] = {KEY_DA, true, 0x61F8},
    [POINTER_TO_METHOD_LIST] = {KEY_DA, true, 0xC310},
    [POINTER_TO_METHOD] = {KEY_IA, true, 0},
    [POINTER_TO_SELECTOR] = {KEY_DB, true, 0x57C2},
};

bool ptrauth_signs(const ModuleLowering *ml, PointerKind kind) {
    const PointerAuth *flags = &ml->options->ptrauth;
    if (ml->edition->signs_only_function_pointers && kind != POINTER_TO_FUNCTION &&
        kind != POINTER_TO_VTABLE)
        return false;
    switch (kind) {
    case POINTER_UNSIGNED: return false;
    case POINTER_TO_SELECTOR: return flags->objc_interface_sel;
    case POINTER_TO_BLOCK_DESCRIPTOR: return flags->calls && flags->block_descriptors;
    case POINTER_TO_CLASS:
    case POINTER_TO_SUPERCLASS: return flags->calls && flags->objc_isa;
    case POINTER_TO_CLASS_DATA: return flags->calls && flags->objc_class_ro;
    default: return flags->calls;
    }
}

static IrValue key_of(const Ir *ir, PointerKind kind) {
    return ir_const_int(ir->i32, schemas[kind].key);
}

/* --- Constants --- */

static LLVMValueRef signed_constant(Ir *ir, PointerKind kind, LLVMValueRef pointer,
                                    LLVMValueRef storage) {
    return LLVMConstantPtrAuth(pointer, key_of(ir, kind).ref,
                               ir_const_int(ir->i64, schemas[kind].constant).ref, storage);
}

IrValue ptrauth_constant(ModuleLowering *ml, PointerKind kind, IrValue pointer) {
    if (ptrauth_signs(ml, kind) && !ir_is_null(pointer))
        pointer.ref = signed_constant(ml->ir, kind, pointer.ref, ir_const_null(ml->ir->ptr).ref);
    return pointer;
}

/* Stands in a path for every element of an array. */
enum { EACH = -1, LONGEST_PATH = 3 };

typedef struct {
    Ir *ir;
    PointerKind kind;
    LLVMValueRef variable;
    int path[LONGEST_PATH];
    unsigned length;
    LLVMValueRef indices[1 + LONGEST_PATH]; /* of the member that is being rebuilt */
} Signing;

static LLVMValueRef rebuild(Signing *signing, LLVMValueRef constant, unsigned depth) {
    Ir *ir = signing->ir;
    if (LLVMIsNull(constant))
        return constant;
    if (depth == signing->length)
        return signed_constant(ir, signing->kind, constant,
                               LLVMConstInBoundsGEP2(LLVMGlobalGetValueType(signing->variable),
                                                     signing->variable, signing->indices,
                                                     1 + depth));
    int count = LLVMGetNumOperands(constant);
    LLVMValueRef *members = ARENA_ARRAY(ir->arena, LLVMValueRef, count);
    for (int i = 0; i < count; i++) {
        members[i] = LLVMGetOperand(constant, i);
        signing->indices[1 + depth] = ir_const_int(ir->i32, i).ref;
        if (signing->path[depth] == i || signing->path[depth] == EACH)
            members[i] = rebuild(signing, members[i], depth + 1);
    }
    return LLVMIsAConstantArray(constant)
               ? LLVMConstArray2(LLVMTypeOf(members[0]), members, count)
               : LLVMConstNamedStruct(LLVMTypeOf(constant), members, count);
}

static void sign_initializer(ModuleLowering *ml, Signing signing) {
    if (!ptrauth_signs(ml, signing.kind))
        return;
    signing.indices[0] = ir_const_null(ml->ir->i32).ref;
    LLVMSetInitializer(signing.variable,
                       rebuild(&signing, LLVMGetInitializer(signing.variable), 0));
}

void ptrauth_sign_field(ModuleLowering *ml, PointerKind kind, IrValue variable, unsigned field) {
    sign_initializer(ml, (Signing){ml->ir, kind, variable.ref, {(int)field}, .length = 1});
}

void ptrauth_sign_column(ModuleLowering *ml, PointerKind kind, IrValue variable, unsigned table,
                         unsigned field) {
    sign_initializer(
        ml, (Signing){ml->ir, kind, variable.ref, {(int)table, EACH, (int)field}, .length = 3});
}

/* --- Code --- */

static IrValue call_intrinsic(Lowering *lw, const char *name, const IrValue *arguments,
                              size_t count) {
    return runtime_call(lw, ir_intrinsic(lw->ir, name, NULL, 0), arguments, count, "");
}

IrValue ptrauth_discriminator(Lowering *lw, PointerKind kind, Address storage) {
    if (!ptrauth_signs(lw->module, kind))
        return NO_VALUE;
    IrValue constant = ir_const_int(lw->ir->i64, schemas[kind].constant);
    if (!schemas[kind].takes_address)
        return constant;
    IrValue address = ir_cast(lw->b, LLVMPtrToInt, storage.pointer, lw->ir->i64, "");
    return ir_is_null(constant)
               ? address
               : call_intrinsic(lw, "llvm.ptrauth.blend", IR_VALUES(address, constant));
}

LLVMOperandBundleRef ptrauth_call_bundle(Lowering *lw, IrValue discriminator) {
    LLVMValueRef operands[] = {key_of(lw->ir, POINTER_TO_FUNCTION).ref, discriminator.ref};
    return LLVMCreateOperandBundle("ptrauth", strlen("ptrauth"), operands, COUNT(operands));
}

static bool is_never_null(LLVMValueRef value) {
    if (LLVMIsACallInst(value) || LLVMIsAInvokeInst(value))
        return ir_has_attribute(value, IR_RESULT_ATTRIBUTES, "nonnull");
    return LLVMIsConstant(value) && !LLVMIsNull(value);
}

/* Each discriminator is NO_VALUE on the side where the pointer is bare. */
static IrValue convert(Lowering *lw, PointerKind kind, IrValue pointer, IrValue from, IrValue to) {
    IrValue key = key_of(lw->ir, kind);
    IrValue bits = ir_cast(lw->b, LLVMPtrToInt, pointer, lw->ir->i64, "");
    if (from.ref && to.ref)
        bits = call_intrinsic(lw, "llvm.ptrauth.resign", IR_VALUES(bits, key, from, key, to));
    else if (from.ref)
        bits = call_intrinsic(lw, "llvm.ptrauth.auth", IR_VALUES(bits, key, from));
    else
        bits = call_intrinsic(lw, "llvm.ptrauth.sign", IR_VALUES(bits, key, to));
    return ir_cast(lw->b, LLVMIntToPtr, bits, pointer.type, "");
}

static IrValue convert_unless_null(Lowering *lw, PointerKind kind, IrValue pointer, IrValue from,
                                   IrValue to) {
    if (!ptrauth_signs(lw->module, kind) || ir_is_null(pointer))
        return pointer;
    if (is_never_null(pointer.ref))
        return convert(lw, kind, pointer, from, to);
    IrBlock if_null = lw->b->block;
    IrBlock done = ir_new_block(lw->b, "resign.cont");
    IrBlock otherwise = ir_new_block(lw->b, "resign.nonnull");
    ir_cond_br(lw->b, ir_test_not_null(lw->b, pointer, ""), otherwise, done);
    ir_enter_block(lw->b, otherwise);
    IrValue converted = convert(lw, kind, pointer, from, to);
    ir_enter_block(lw->b, done);
    IrValue result = ir_phi(lw->b, pointer.type, "");
    ir_add_incoming(result, ir_const_null(pointer.type), if_null);
    ir_add_incoming(result, converted, otherwise);
    return result;
}

IrValue ptrauth_sign(Lowering *lw, PointerKind kind, IrValue pointer, Address storage) {
    return convert_unless_null(lw, kind, pointer, NO_VALUE,
                               ptrauth_discriminator(lw, kind, storage));
}

IrValue ptrauth_authenticate(Lowering *lw, PointerKind kind, IrValue stored, Address storage) {
    return convert_unless_null(lw, kind, stored, ptrauth_discriminator(lw, kind, storage),
                               NO_VALUE);
}

IrValue ptrauth_move(Lowering *lw, PointerKind kind, IrValue stored, Address from, Address to) {
    IrValue old = ptrauth_discriminator(lw, kind, from);
    return convert_unless_null(lw, kind, stored, old, ptrauth_discriminator(lw, kind, to));
}
