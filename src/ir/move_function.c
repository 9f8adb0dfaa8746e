/* Moving a function within its module. LLVM-C can only append one, so a declaration that stands in
 * the right place is made into the function: it takes over its attributes, parameters, blocks, uses
 * and name. Passes depend on the order of uses and on the counter that numbers clashing names, so
 * both are carried over too. */
#include "ir/global.h"

#include "ir/attribute.h"

#include <llvm-c/Comdat.h>
#include <stdlib.h>
#include <string.h>

static LLVMAttributeRef *attributes_at(Ir *ir, LLVMValueRef function, LLVMAttributeIndex index,
                                       unsigned *count) {
    *count = LLVMGetAttributeCountAtIndex(function, index);
    LLVMAttributeRef *attributes = ARENA_ARRAY(ir->arena, LLVMAttributeRef, *count);
    LLVMGetAttributesAtIndex(function, index, attributes);
    return attributes;
}

static void copy_attributes(Ir *ir, LLVMValueRef from, LLVMValueRef to, LLVMAttributeIndex index) {
    unsigned count, length;
    LLVMAttributeRef *attributes = attributes_at(ir, to, index, &count);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMIsStringAttribute(attributes[i])) {
            const char *key = LLVMGetStringAttributeKind(attributes[i], &length);
            LLVMRemoveStringAttributeAtIndex(to, index, key, length);
        } else {
            LLVMRemoveEnumAttributeAtIndex(to, index, LLVMGetEnumAttributeKind(attributes[i]));
        }
    }
    attributes = attributes_at(ir, from, index, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(to, index, attributes[i]);
}

static void copy_properties(Ir *ir, LLVMValueRef from, LLVMValueRef to) {
    copy_attributes(ir, from, to, IR_FUNCTION_ATTRIBUTES);
    for (unsigned i = 0; i <= LLVMCountParams(from); i++)
        copy_attributes(ir, from, to, i);
    LLVMSetVisibility(to, LLVMGetVisibility(from));
    LLVMSetLinkage(to, LLVMGetLinkage(from));
    if (ir_is_dso_local(ir, from))
        ir_set_dso_local(ir, to);
    LLVMSetDLLStorageClass(to, LLVMGetDLLStorageClass(from));
    LLVMSetUnnamedAddress(to, LLVMGetUnnamedAddress(from));
    LLVMSetAlignment(to, LLVMGetAlignment(from));
    LLVMSetSection(to, LLVMGetSection(from) ? LLVMGetSection(from) : "");
    LLVMSetComdat(to, LLVMGetComdat(from));
    if (LLVMHasPersonalityFn(from))
        LLVMSetPersonalityFn(to, LLVMGetPersonalityFn(from));
}

/* Advances the function's counter by making two names clash, and returns its value. */
static unsigned long next_name_number(Ir *ir, LLVMValueRef function) {
    static const char name[] = "clash ";
    LLVMBasicBlockRef first = LLVMAppendBasicBlockInContext(ir->context, function, name);
    LLVMBasicBlockRef second = LLVMAppendBasicBlockInContext(ir->context, function, name);
    const char *numbered = LLVMGetBasicBlockName(second); /* empty if names are discarded */
    unsigned long number = *numbered ? strtoul(numbered + strlen(name), NULL, 10) : 0;
    LLVMDeleteBasicBlock(first);
    LLVMDeleteBasicBlock(second);
    return number;
}

/* Each replacement reverses the list of uses, so it takes two. */
static void move_uses(Ir *ir, LLVMValueRef from, LLVMValueRef to) {
    LLVMValueRef between = LLVMAddFunction(ir->module, "", LLVMGlobalGetValueType(from));
    LLVMReplaceAllUsesWith(from, between);
    LLVMReplaceAllUsesWith(between, to);
    LLVMDeleteFunction(between);
}

static void move_body(Ir *ir, LLVMValueRef from, LLVMValueRef to) {
    for (unsigned long left = next_name_number(ir, from); left > 1; left--)
        next_name_number(ir, to);
    for (unsigned i = 0; i < LLVMCountParams(from); i++) {
        ir_set_name(LLVMGetParam(to, i), value_name(LLVMGetParam(from, i)));
        LLVMReplaceAllUsesWith(LLVMGetParam(from, i), LLVMGetParam(to, i));
    }
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(from));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(to, block);
    }
}

static bool is_resolved_locally(const Ir *ir, LLVMValueRef symbol) {
    return ir_is_dso_local(ir, symbol) || LLVMGetVisibility(symbol) != LLVMDefaultVisibility ||
           LLVMGetLinkage(symbol) == LLVMInternalLinkage;
}

bool ir_move_function(Ir *ir, LLVMValueRef function, LLVMValueRef place) {
    if (!LLVMIsAFunction(function) ||
        LLVMGlobalGetValueType(function) != LLVMGlobalGetValueType(place) ||
        (is_resolved_locally(ir, place) && !is_resolved_locally(ir, function)))
        return false;
    const char *name = arena_strdup(ir->arena, value_name(function));
    copy_properties(ir, function, place);
    move_uses(ir, function, place);
    move_body(ir, function, place);
    LLVMDeleteFunction(function);
    ir_set_name(place, name);
    return true;
}
