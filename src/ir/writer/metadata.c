/* The metadata of instructions, of symbols and of the module. */
#include "ir/spelling.h"
#include "ir/writer/parts.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

typedef struct {
    LLVMValueRef *items;
    unsigned count;
} Operands;

static Operands operands_of(Writer *w, LLVMValueRef node) {
    unsigned count = LLVMGetMDNodeNumOperands(node);
    Operands operands = {ARENA_ARRAY(w->arena, LLVMValueRef, count), count};
    LLVMGetMDNodeOperands(node, operands.items);
    return operands;
}

/* A node is numbered before its operands, and they before the next node. */
static size_t number_node(Writer *w, LLVMValueRef node) {
    size_t number = number_of(w, &w->node_numbers, node);
    if (number < w->nodes.count)
        return number;
    vec_push(w->arena, &w->nodes, node);
    Operands operands = operands_of(w, node);
    for (unsigned i = 0; i < operands.count; i++)
        if (operands.items[i] && LLVMIsAMDNode(operands.items[i]))
            number_node(w, operands.items[i]);
    return number;
}

void write_attachments(Writer *w, LLVMValueRef holder) {
    bool is_instruction = LLVMIsAInstruction(holder);
    if (is_instruction && !LLVMHasMetadata(holder))
        return;
    size_t count = 0;
    LLVMValueMetadataEntry *entries =
        is_instruction ? LLVMInstructionGetAllMetadataOtherThanDebugLoc(holder, &count)
                       : LLVMGlobalCopyAllMetadata(holder, &count);
    for (unsigned i = 0; i < count; i++) {
        const char *kind =
            ir_metadata_kind_name(w->ir, LLVMValueMetadataEntriesGetKind(entries, i));
        if (!kind) {
            cannot_express(w, "metadata that a pass has added");
            break;
        }
        if (w->dialect->lacks_later_attributes && string_equal(kind, "llvm.loop"))
            continue;
        LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
        put(w, LLVMIsAFunction(holder) ? " !" : ", !");
        put(w, kind);
        put_number(w, " !", number_node(w, LLVMMetadataAsValue(w->ir->context, node)));
    }
    LLVMDisposeValueMetadataEntries(entries);
}

static void write_tuple(Writer *w, Operands operands) {
    put(w, "!{");
    for (unsigned i = 0; i < operands.count; i++) {
        LLVMValueRef operand = operands.items[i];
        unsigned length = 0;
        const char *string = operand ? LLVMGetMDString(operand, &length) : NULL;
        put_separator(w, i);
        if (string) {
            put(w, "!");
            write_escaped(w, string, length);
        } else if (!operand) {
            put(w, "null");
        } else if (LLVMIsConstant(operand)) {
            write_typed_value(w, (IrValue){operand, type_of(w, operand)});
        } else {
            put_number(w, "!", number_node(w, operand));
        }
    }
    put(w, "}");
}

/* The module's lists are numbered first, so this is called before the functions are printed. */
void write_named_metadata(Writer *w) {
    for (LLVMNamedMDNodeRef list = LLVMGetFirstNamedMetadata(w->ir->module); list;
         list = LLVMGetNextNamedMetadata(list)) {
        size_t length = 0;
        const char *name = LLVMGetNamedMetadataName(list, &length);
        unsigned count = LLVMGetNamedMetadataNumOperands(w->ir->module, name);
        Operands operands = {ARENA_ARRAY(w->arena, LLVMValueRef, count), count};
        LLVMGetNamedMetadataOperands(w->ir->module, name, operands.items);
        put(w, "!");
        put(w, name);
        put(w, " = ");
        write_tuple(w, operands);
        put(w, "\n");
    }
}

/* LLVM-C has no way to ask, but the same operands give any other node again. */
static bool is_distinct(Writer *w, LLVMValueRef node, Operands operands) {
    LLVMMetadataRef *members = ARENA_ARRAY(w->arena, LLVMMetadataRef, operands.count);
    for (unsigned i = 0; i < operands.count; i++)
        members[i] = operands.items[i] ? LLVMValueAsMetadata(operands.items[i]) : NULL;
    return ir_metadata_node(w->ir, members, operands.count) != LLVMValueAsMetadata(node);
}

/* A node of debug information, as LLVM prints it alone: with <0xADDRESS> for each node. */
static void write_specialized(Writer *w, LLVMValueRef node, Operands operands) {
    char *text = LLVMPrintValueToString(node);
    const char *rest = strstr(text, " = ") + strlen(" = ");
    for (const char *end; *rest; rest = end) {
        end = *rest == '"' ? spelling_skip_quoted(rest) : rest + 1;
        if (*rest != '<') {
            put_bytes(w, rest, (size_t)(end - rest));
            continue;
        }
        uintptr_t address = strtoull(end, NULL, 16);
        end = strchr(rest, '>') + 1;
        unsigned i = 0;
        while (!operands.items[i] || (uintptr_t)LLVMValueAsMetadata(operands.items[i]) != address)
            i++;
        put_number(w, "!", number_node(w, operands.items[i]));
    }
    LLVMDisposeMessage(text);
}

void write_metadata(Writer *w) {
    for (size_t i = 0; i < w->nodes.count; i++) {
        LLVMValueRef node = w->nodes.items[i];
        Operands operands = operands_of(w, node);
        put_number(w, "!", i);
        put(w, " = ");
        if (LLVMIsAValueAsMetadata(node)) {
            write_tuple(w, operands); /* how LLVM-C shows a node of one constant */
        } else if (LLVMGetMetadataKind(LLVMValueAsMetadata(node)) == LLVMMDTupleMetadataKind) {
            put_if(w, is_distinct(w, node, operands), "distinct ");
            write_tuple(w, operands);
        } else {
            write_specialized(w, node, operands);
        }
        put(w, "\n");
    }
}
