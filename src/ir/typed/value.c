/* Names, types and values. */
#include "ir/typed/writer.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

size_t number_of(Writer *w, Numbering *numbering, const void *key) {
    const size_t *number = map_get_pointer(&numbering->numbers, key);
    if (number)
        return *number;
    map_put_pointer(w->ir->arena, &numbering->numbers, key,
                    ARENA_BOX(w->ir->arena, size_t, numbering->count));
    return numbering->count++;
}

void cannot_express(Writer *w, const char *what) {
    if (!w->inexpressible.what)
        w->inexpressible = (Inexpressible){what, w->function};
}

void write_escaped(Writer *w, const char *bytes, size_t length) {
    text_append_char(w->out, '"');
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte >= ' ' && byte <= '~' && byte != '\\' && byte != '"')
            text_append_char(w->out, (char)byte);
        else
            put(w, "\\%02X", byte);
    }
    text_append_char(w->out, '"');
}

void write_name(Writer *w, const char *sigil, const char *name) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._";
    text_append(w->out, sigil);
    if (isdigit((unsigned char)*name) || name[strspn(name, plain)])
        write_escaped(w, name, strlen(name));
    else
        text_append(w->out, name);
}

/* Lists the named structs that the type reaches, for the top of the module. */
static void discover(Writer *w, const IrType *type) {
    if (type->is_named) {
        size_t known = w->seen_types.count;
        if (number_of(w, &w->seen_types, type) < known)
            return;
        vec_push(w->ir->arena, &w->structs, type);
        if (!LLVMGetStructName(type->llvm))
            number_of(w, &w->nameless_types, type);
    }
    if (type->element)
        discover(w, type->element);
    for (size_t i = 0; type->members && i < type->count; i++)
        discover(w, type->members[i]);
}

static void write_members(Writer *w, const IrType *type) {
    for (size_t i = 0; i < type->count; i++) {
        text_append(w->out, separator(i));
        write_type(w, type->members[i]);
    }
}

void write_struct_body(Writer *w, const IrType *type) {
    if (!type->has_body) {
        put(w, "opaque");
        return;
    }
    const char *space = type->count ? " " : "";
    put(w, "%s{%s", type->is_packed ? "<" : "", space);
    write_members(w, type);
    put(w, "%s}%s", space, type->is_packed ? ">" : "");
}

static void write_struct(Writer *w, const IrType *type) {
    if (!type->is_named) {
        write_struct_body(w, type);
        return;
    }
    discover(w, type);
    const char *name = LLVMGetStructName(type->llvm);
    if (name)
        write_name(w, "%", name);
    else
        put(w, "%%%zu", number_of(w, &w->nameless_types, type));
}

void write_type(Writer *w, const IrType *type) {
    switch (type->kind) {
    case IR_VOID: put(w, "void"); break;
    case IR_TOKEN: put(w, "token"); break;
    case IR_INTEGER: put(w, "i%" PRIu64, type->count); break;
    case IR_FLOAT: {
        char *name = LLVMPrintTypeToString(type->llvm);
        text_append(w->out, name);
        LLVMDisposeMessage(name);
        break;
    }
    case IR_POINTER:
        write_type(w, type->element);
        put(w, "*");
        break;
    case IR_ARRAY:
    case IR_VECTOR:
        put(w, "%c%" PRIu64 " x ", type->kind == IR_ARRAY ? '[' : '<', type->count);
        write_type(w, type->element);
        put(w, "%c", type->kind == IR_ARRAY ? ']' : '>');
        break;
    case IR_STRUCT: write_struct(w, type); break;
    case IR_FUNCTION:
        write_type(w, type->element);
        put(w, " (");
        write_members(w, type);
        put(w, "%s%s)", type->is_variadic ? separator(type->count) : "",
            type->is_variadic ? "..." : "");
        break;
    }
}

const char *opcode_name(LLVMOpcode opcode) {
    static const char *const names[] = {
        [LLVMAdd] = "add",
        [LLVMFAdd] = "fadd",
        [LLVMSub] = "sub",
        [LLVMFSub] = "fsub",
        [LLVMMul] = "mul",
        [LLVMFMul] = "fmul",
        [LLVMUDiv] = "udiv",
        [LLVMSDiv] = "sdiv",
        [LLVMFDiv] = "fdiv",
        [LLVMURem] = "urem",
        [LLVMSRem] = "srem",
        [LLVMFRem] = "frem",
        [LLVMShl] = "shl",
        [LLVMLShr] = "lshr",
        [LLVMAShr] = "ashr",
        [LLVMAnd] = "and",
        [LLVMOr] = "or",
        [LLVMXor] = "xor",
        [LLVMTrunc] = "trunc",
        [LLVMZExt] = "zext",
        [LLVMSExt] = "sext",
        [LLVMFPToUI] = "fptoui",
        [LLVMFPToSI] = "fptosi",
        [LLVMUIToFP] = "uitofp",
        [LLVMSIToFP] = "sitofp",
        [LLVMFPTrunc] = "fptrunc",
        [LLVMFPExt] = "fpext",
        [LLVMPtrToInt] = "ptrtoint",
        [LLVMIntToPtr] = "inttoptr",
        [LLVMBitCast] = "bitcast",
        [LLVMFreeze] = "bitcast",
        [LLVMSelect] = "select",
        [LLVMExtractElement] = "extractelement",
        [LLVMInsertElement] = "insertelement",
        [LLVMShuffleVector] = "shufflevector",
        [LLVMExtractValue] = "extractvalue",
        [LLVMInsertValue] = "insertvalue",
        [LLVMResume] = "resume",
        [LLVMUnreachable] = "unreachable",
    };
    return (size_t)opcode < COUNT(names) ? names[opcode] : NULL;
}

const IrType *symbol_contents(Writer *w, LLVMValueRef symbol) {
    const IrType *noted = ir_symbol_contents(w->ir, symbol);
    LLVMTypeRef actual = LLVMGlobalGetValueType(symbol);
    return noted && noted->llvm == actual ? noted : ir_type_from_llvm(w->ir, actual);
}

static void write_expression(Writer *w, IrValue value) {
    int count = LLVMGetNumOperands(value.ref);
    put(w, "%s (", opcode_name(LLVMGetConstOpcode(value.ref)));
    for (int i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(value.ref, (unsigned)i);
        while (ir_is_idle_gep(operand)) /* a conversion looked through it */
            operand = LLVMGetOperand(operand, 0);
        text_append(w->out, separator((size_t)i));
        write_typed_value(w, at_own_type(w, operand));
    }
    if (count == 1) {
        put(w, " to ");
        write_type(w, value.type);
    }
    put(w, ")");
}

static void write_aggregate(Writer *w, IrValue value) {
    const IrType *type = value.type;
    if (type->kind == IR_ARRAY && LLVMIsAConstantDataArray(value.ref) &&
        LLVMIsConstantString(value.ref)) {
        size_t length = 0;
        const char *bytes = LLVMGetAsString(value.ref, &length);
        put(w, "c");
        write_escaped(w, bytes, length);
        return;
    }
    bool is_struct = type->kind == IR_STRUCT;
    put(w, "%s", is_struct ? (type->is_packed ? "<{ " : "{ ") : type->kind == IR_ARRAY ? "[" : "<");
    for (unsigned i = 0; i < type->count; i++) {
        text_append(w->out, separator(i));
        write_typed_value(
            w, (IrValue){LLVMGetAggregateElement(value.ref, i), ir_member_type(type, i)});
    }
    put(w, "%s", is_struct ? (type->is_packed ? " }>" : " }") : type->kind == IR_ARRAY ? "]" : ">");
}

/* Numbers are spelled as they always were; LLVM prints them after their type. */
static void write_number(Writer *w, LLVMValueRef number) {
    char *text = LLVMPrintValueToString(number);
    text_append(w->out, strrchr(text, ' ') + 1);
    LLVMDisposeMessage(text);
}

static void write_reference(Writer *w, const char *sigil, const char *name, Numbering *numbering,
                            LLVMValueRef value) {
    if (*name)
        write_name(w, sigil, name);
    else
        put(w, "%s%zu", sigil, number_of(w, numbering, value));
}

static void write_constant(Writer *w, IrValue value) {
    LLVMValueRef ref = value.ref;
    if (is_derived_address(w, value)) {
        write_derived_address(w, value);
    } else if (LLVMIsAGlobalValue(ref)) {
        write_reference(w, "@", dialect_name(w, ref), &w->nameless_globals, ref);
    } else if (LLVMIsABlockAddress(ref)) {
        put(w, "blockaddress(");
        write_value(w, at_own_type(w, LLVMGetBlockAddressFunction(ref)));
        const char *label = LLVMGetBasicBlockName(LLVMGetBlockAddressBasicBlock(ref));
        if (!*label)
            cannot_express(w, "the address of a nameless label");
        write_name(w, ", %", label);
        put(w, ")");
    } else if (LLVMIsAConstantExpr(ref)) {
        write_expression(w, value);
    } else if (LLVMIsAUndefValue(ref)) {
        put(w, "undef");
    } else if (LLVMIsAConstantPointerNull(ref)) {
        put(w, "null");
    } else if (LLVMIsAConstantAggregateZero(ref)) {
        put(w, "zeroinitializer");
    } else if (value.type->kind == IR_INTEGER || value.type->kind == IR_FLOAT) {
        write_number(w, ref);
    } else {
        write_aggregate(w, value);
    }
}

void write_value(Writer *w, IrValue value) {
    if (LLVMIsConstant(value.ref))
        write_constant(w, value);
    else
        write_reference(w, "%", value_name(value.ref), &w->locals, value.ref);
}

void write_typed_value(Writer *w, IrValue value) {
    if (LLVMValueIsBasicBlock(value.ref))
        put(w, "label");
    else
        write_type(w, value.type);
    put(w, " ");
    write_value(w, value);
}
