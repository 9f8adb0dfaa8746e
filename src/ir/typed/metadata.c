/* The metadata of instructions and of the module. */
#include "ir/typed/writer.h"

#include <string.h>

static void write_node_reference(Writer *w, LLVMValueRef node) {
    size_t number = number_of(w, &w->node_numbers, node);
    if (number == w->nodes.count)
        vec_push(w->ir->arena, &w->nodes, node);
    put(w, "!%zu", number);
}

void write_attachments(Writer *w, LLVMValueRef instruction) {
    static const char *const kinds[] = {"prof", "invariant.load", "nontemporal",
                                        "clang.imprecise_release", "clang.arc.copy_on_escape"};
    for (size_t i = 0; LLVMHasMetadata(instruction) && i < COUNT(kinds); i++) {
        LLVMValueRef node =
            LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(w->ir->context, kinds[i],
                                                                  (unsigned)strlen(kinds[i])));
        if (node) {
            put(w, ", !%s ", kinds[i]);
            write_node_reference(w, node);
        }
    }
}

static void write_nodes(Writer *w, LLVMValueRef *operands, unsigned count) {
    put(w, " = !{");
    for (unsigned i = 0; i < count; i++) {
        unsigned length = 0;
        const char *string = LLVMGetMDString(operands[i], &length);
        text_append(w->out, separator(i));
        if (string) {
            put(w, "!");
            write_escaped(w, string, length);
        } else if (LLVMIsConstant(operands[i])) {
            write_typed_value(w, ir_recall(w->ir, operands[i]));
        } else {
            write_node_reference(w, operands[i]);
        }
    }
    put(w, "}\n");
}

/* The module's lists are numbered first, so this is called before the functions are printed. */
void write_named_metadata(Writer *w) {
    for (LLVMNamedMDNodeRef list = LLVMGetFirstNamedMetadata(w->ir->module); list;
         list = LLVMGetNextNamedMetadata(list)) {
        size_t length = 0;
        const char *name = LLVMGetNamedMetadataName(list, &length);
        unsigned count = LLVMGetNamedMetadataNumOperands(w->ir->module, name);
        LLVMValueRef *operands = ARENA_ARRAY(w->ir->arena, LLVMValueRef, count);
        LLVMGetNamedMetadataOperands(w->ir->module, name, operands);
        put(w, "!%s", name);
        write_nodes(w, operands, count);
    }
}

void write_metadata(Writer *w) {
    for (size_t i = 0; i < w->nodes.count; i++) {
        unsigned count = LLVMGetMDNodeNumOperands(w->nodes.items[i]);
        LLVMValueRef *operands = ARENA_ARRAY(w->ir->arena, LLVMValueRef, count);
        LLVMGetMDNodeOperands(w->nodes.items[i], operands);
        put(w, "!%zu", i);
        write_nodes(w, operands, count);
    }
}
