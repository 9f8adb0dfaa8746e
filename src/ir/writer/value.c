/* Operands: constants, and the names of everything else. */
#include "ir/writer/parts.h"

void write_address_flags(Writer *w, LLVMValueRef gep) {
    LLVMGEPNoWrapFlags flags = LLVMGEPGetNoWrapFlags(gep);
    if (flags & LLVMGEPFlagInBounds)
        put(w, " inbounds");
    if (w->dialect->omits_address_wrap_flags)
        return;
    put_if(w, (flags & (LLVMGEPFlagNUSW | LLVMGEPFlagInBounds)) == LLVMGEPFlagNUSW, " nusw");
    put_if(w, flags & LLVMGEPFlagNUW, " nuw");
}

static void write_constant_operands(Writer *w, LLVMValueRef constant, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(constant, i);
        while (ir_is_idle_gep(operand)) /* a conversion looked through it */
            operand = LLVMGetOperand(operand, 0);
        put_separator(w, i);
        write_typed_value(w, at_own_type(w, operand));
    }
}

static void write_expression(Writer *w, IrValue value) {
    LLVMOpcode opcode = LLVMGetConstOpcode(value.ref);
    unsigned count = (unsigned)LLVMGetNumOperands(value.ref);
    if (opcode == LLVMGetElementPtr) {
        put(w, "getelementptr");
        write_address_flags(w, value.ref);
        const char *range = map_get_pointer(&w->ir->address_ranges, value.ref);
        if (range) {
            put(w, " ");
            put(w, range);
        }
        put(w, " (");
        write_type(w, plain_type(w, LLVMGetGEPSourceElementType(value.ref)));
        put(w, ", ");
    } else if (opcode_name(opcode)) {
        put(w, opcode_name(opcode));
        put(w, " (");
    } else {
        cannot_express(w, "this constant");
    }
    write_constant_operands(w, value.ref, count);
    if (count == 1) {
        put(w, " to ");
        write_type(w, value.type);
    }
    put(w, ")");
}

/* What follows the key is left out from where all of it is zero. */
static void write_signed_pointer(Writer *w, LLVMValueRef pointer) {
    unsigned count = (unsigned)LLVMGetNumOperands(pointer);
    while (count > 2 && LLVMIsNull(LLVMGetOperand(pointer, count - 1)))
        count--;
    put(w, "ptrauth (");
    write_constant_operands(w, pointer, count);
    put(w, ")");
}

static void write_element(Writer *w, IrValue aggregate, unsigned index) {
    write_typed_value(w, (IrValue){LLVMGetAggregateElement(aggregate.ref, index),
                                   ir_member_type(aggregate.type, index)});
}

static bool is_splat(IrValue vector) {
    LLVMValueRef first = LLVMGetAggregateElement(vector.ref, 0);
    for (unsigned i = 1; i < vector.type->count; i++)
        if (LLVMGetAggregateElement(vector.ref, i) != first)
            return false;
    return LLVMIsAConstantInt(first) || LLVMIsAConstantFP(first);
}

static void write_aggregate(Writer *w, IrValue value) {
    const IrType *type = value.type;
    if (LLVMIsAConstantDataArray(value.ref) && LLVMIsConstantString(value.ref)) {
        size_t length = 0;
        const char *bytes = LLVMGetAsString(value.ref, &length);
        put(w, "c");
        write_escaped(w, bytes, length);
        return;
    }
    if (type->kind == IR_VECTOR && !w->dialect->spells_out_splats && is_splat(value)) {
        put(w, "splat (");
        write_element(w, value, 0);
        put(w, ")");
        return;
    }
    bool is_struct = type->kind == IR_STRUCT;
    put(w, is_struct ? (type->is_packed ? "<{ " : "{ ") : type->kind == IR_ARRAY ? "[" : "<");
    for (unsigned i = 0; i < type->count; i++) {
        put_separator(w, i);
        write_element(w, value, i);
    }
    put(w, is_struct ? (type->is_packed ? " }>" : " }") : type->kind == IR_ARRAY ? "]" : ">");
}

static void write_integer(Writer *w, LLVMValueRef number) {
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(number));
    if (bits == 1) {
        put(w, LLVMIsNull(number) ? "false" : "true");
    } else if (bits <= 64) {
        int64_t value = LLVMConstIntGetSExtValue(number);
        put_number(w, value < 0 ? "-" : "", value < 0 ? -(uint64_t)value : (uint64_t)value);
    } else {
        char *typed = LLVMPrintValueToString(number);
        put(w, strrchr(typed, ' ') + 1);
        LLVMDisposeMessage(typed);
    }
}

static void write_reference(Writer *w, const char *sigil, const char *name, Numbering *numbering,
                            LLVMValueRef value) {
    if (*name)
        write_name(w, sigil, name);
    else
        put_number(w, sigil, number_of(w, numbering, value));
}

static void write_block_address(Writer *w, LLVMValueRef address) {
    put(w, "blockaddress(");
    write_value(w, at_own_type(w, LLVMGetBlockAddressFunction(address)));
    IrBlock block = LLVMGetBlockAddressBasicBlock(address);
    if (!*LLVMGetBasicBlockName(block))
        cannot_express(w, "the address of a nameless label");
    write_name(w, ", %", LLVMGetBasicBlockName(block));
    put(w, ")");
}

static void write_assembly(Writer *w, LLVMValueRef code) {
    size_t length = 0;
    put(w, "asm ");
    put_if(w, LLVMGetInlineAsmHasSideEffects(code), "sideeffect ");
    put_if(w, LLVMGetInlineAsmNeedsAlignedStack(code), "alignstack ");
    put_if(w, LLVMGetInlineAsmDialect(code) == LLVMInlineAsmDialectIntel, "inteldialect ");
    put_if(w, LLVMGetInlineAsmCanUnwind(code), "unwind ");
    const char *text = LLVMGetInlineAsmAsmString(code, &length);
    write_escaped(w, text, length);
    put(w, ", ");
    text = LLVMGetInlineAsmConstraintString(code, &length);
    write_escaped(w, text, length);
}

static void write_constant(Writer *w, IrValue value, LLVMValueKind kind) {
    LLVMValueRef ref = value.ref;
    switch (kind) {
    case LLVMFunctionValueKind:
    case LLVMGlobalAliasValueKind:
    case LLVMGlobalVariableValueKind:
        write_reference(w, "@", dialect_name(w, ref), &w->nameless_globals, ref);
        break;
    case LLVMConstantIntValueKind: write_integer(w, ref); break;
    case LLVMConstantFPValueKind: write_real(w, value); break;
    case LLVMConstantPointerNullValueKind: put(w, "null"); break;
    case LLVMConstantAggregateZeroValueKind: put(w, "zeroinitializer"); break;
    case LLVMConstantTokenNoneValueKind: put(w, "none"); break;
    case LLVMUndefValueValueKind: put(w, "undef"); break;
    case LLVMPoisonValueValueKind: put(w, w->dialect->lacks_poison ? "undef" : "poison"); break;
    case LLVMBlockAddressValueKind: write_block_address(w, ref); break;
    case LLVMConstantExprValueKind: write_expression(w, value); break;
    case LLVMConstantPtrAuthValueKind: write_signed_pointer(w, ref); break;
    case LLVMConstantArrayValueKind:
    case LLVMConstantStructValueKind:
    case LLVMConstantVectorValueKind:
    case LLVMConstantDataArrayValueKind:
    case LLVMConstantDataVectorValueKind: write_aggregate(w, value); break;
    default: cannot_express(w, "this operand");
    }
}

void write_value(Writer *w, IrValue value) {
    LLVMValueKind kind = LLVMGetValueKind(value.ref);
    if (kind == LLVMInstructionValueKind || kind == LLVMArgumentValueKind ||
        kind == LLVMBasicBlockValueKind)
        write_reference(w, "%", value_name(value.ref), &w->locals, value.ref);
    else if (kind == LLVMInlineAsmValueKind)
        write_assembly(w, value.ref);
    else if (is_derived_address(w, value))
        write_derived_address(w, value);
    else
        write_constant(w, value, kind);
}

void write_typed_value(Writer *w, IrValue value) {
    write_type(w, value.type);
    put(w, " ");
    write_value(w, value);
}
