/* Globals, aliases and functions. */
#include "ir/writer/parts.h"

#include <llvm-c/Comdat.h>

enum { PREDECESSORS_COLUMN = 50 };

static void write_linkage(Writer *w, LLVMValueRef symbol) {
    static const char *const linkages[] = {
        [LLVMExternalLinkage] = "",
        [LLVMAvailableExternallyLinkage] = " available_externally",
        [LLVMLinkOnceAnyLinkage] = " linkonce",
        [LLVMLinkOnceODRLinkage] = " linkonce_odr",
        [LLVMWeakAnyLinkage] = " weak",
        [LLVMWeakODRLinkage] = " weak_odr",
        [LLVMAppendingLinkage] = " appending",
        [LLVMInternalLinkage] = " internal",
        [LLVMPrivateLinkage] = " private",
        [LLVMExternalWeakLinkage] = " extern_weak",
        [LLVMCommonLinkage] = " common",
    };
    static const char *const visibilities[] = {"", " hidden", " protected"};
    static const char *const storage_classes[] = {"", " dllimport", " dllexport"};
    LLVMLinkage linkage = LLVMGetLinkage(symbol);
    LLVMVisibility visibility = LLVMGetVisibility(symbol);
    bool is_local_anyway = linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage ||
                           (visibility && linkage != LLVMExternalWeakLinkage);
    put(w, linkages[linkage]);
    if (!is_local_anyway && !w->dialect->lacks_dso_local && ir_is_dso_local(w->ir, symbol))
        put(w, " dso_local");
    put(w, visibilities[visibility]);
    put(w, storage_classes[LLVMGetDLLStorageClass(symbol)]);
}

static void write_symbol(Writer *w, LLVMValueRef symbol) {
    write_value(w, (IrValue){symbol, ir_pointer_to(w->ir, symbol_contents(w, symbol))});
}

static void write_comdat_use(Writer *w, LLVMValueRef symbol, const char *before) {
    const char *name = map_get_pointer(&w->comdat_names, LLVMGetComdat(symbol));
    put(w, before);
    put(w, "comdat");
    if (name && !string_equal(name, value_name(symbol))) {
        write_name(w, "($", name);
        put(w, ")");
    }
}

static void write_placement(Writer *w, LLVMValueRef symbol, const char *before) {
    const char *section = LLVMGetSection(symbol);
    if (section && *section) {
        put(w, before);
        put(w, "section ");
        write_escaped(w, section, strlen(section));
    }
    if (LLVMGetComdat(symbol))
        write_comdat_use(w, symbol, before);
    if (LLVMGetAlignment(symbol)) {
        put(w, before);
        put_number(w, "align ", LLVMGetAlignment(symbol));
    }
}

static void write_comdat(Writer *w, LLVMValueRef symbol) {
    LLVMComdatRef comdat = LLVMGetComdat(symbol);
    if (!comdat || map_get_pointer(&w->comdat_names, comdat))
        return;
    const char *name = map_get_pointer(&w->ir->comdat_names, comdat);
    if (!name || LLVMGetComdatSelectionKind(comdat) != LLVMAnyComdatSelectionKind) {
        cannot_express(w, "this COMDAT");
        return;
    }
    map_put_pointer(w->arena, &w->comdat_names, comdat, name);
    write_name(w, "\n$", name);
    put(w, " = comdat any\n");
}

void write_comdats(Writer *w) {
    for (LLVMValueRef function = LLVMGetFirstFunction(w->ir->module); function;
         function = LLVMGetNextFunction(function))
        write_comdat(w, function);
    for (LLVMValueRef global = LLVMGetFirstGlobal(w->ir->module); global;
         global = LLVMGetNextGlobal(global))
        write_comdat(w, global);
}

static void write_unnamed_address(Writer *w, LLVMValueRef symbol) {
    static const char *const kinds[] = {"", " local_unnamed_addr", " unnamed_addr"};
    put(w, kinds[LLVMGetUnnamedAddress(symbol)]);
}

void write_global(Writer *w, LLVMValueRef global) {
    static const char *const thread_modes[] = {"", " thread_local", " thread_local(localdynamic)",
                                               " thread_local(initialexec)",
                                               " thread_local(localexec)"};
    const IrType *type = symbol_contents(w, global);
    LLVMValueRef initializer = LLVMGetInitializer(global);
    write_symbol(w, global);
    put(w, !initializer && LLVMGetLinkage(global) == LLVMExternalLinkage ? " = external" : " =");
    write_linkage(w, global);
    put(w, thread_modes[LLVMGetThreadLocalMode(global)]);
    write_unnamed_address(w, global);
    put_if(w, LLVMIsExternallyInitialized(global), " externally_initialized");
    put(w, LLVMIsGlobalConstant(global) ? " constant " : " global ");
    if (initializer)
        write_typed_value(w, (IrValue){initializer, type});
    else
        write_type(w, type);
    write_placement(w, global, ", ");
    write_attachments(w, global);
    write_attribute_group(w, global);
    put(w, "\n");
}

void write_alias(Writer *w, LLVMValueRef alias) {
    const IrType *type = symbol_contents(w, alias);
    IrValue aliasee = {LLVMAliasGetAliasee(alias), ir_pointer_to(w->ir, type)};
    write_symbol(w, alias);
    put(w, " =");
    write_linkage(w, alias);
    write_unnamed_address(w, alias);
    put(w, " alias ");
    write_type(w, type);
    put(w, ", ");
    (LLVMIsAConstantExpr(aliasee.ref) ? write_value : write_typed_value)(w, aliasee);
    put(w, "\n");
}

static void number_if_nameless(Writer *w, LLVMValueRef value) {
    if (LLVMTypeOf(value) != w->ir->void_type->llvm && !*value_name(value))
        number_of(w, &w->locals, value);
}

static void number_locals(Writer *w, LLVMValueRef function) {
    w->locals = (Numbering){0};
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        number_if_nameless(w, LLVMGetParam(function, i));
    for (IrBlock block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        number_if_nameless(w, LLVMBasicBlockAsValue(block));
        for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
             instruction = LLVMGetNextInstruction(instruction))
            number_if_nameless(w, instruction);
    }
}

static void write_predecessors(Writer *w, LLVMValueRef block) {
    size_t count = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(block); use; use = LLVMGetNextUse(use)) {
        if (!LLVMIsAInstruction(LLVMGetUser(use)))
            continue;
        put(w, count++ ? ", " : "; preds = ");
        IrBlock predecessor = LLVMGetInstructionParent(LLVMGetUser(use));
        write_value(w, (IrValue){LLVMBasicBlockAsValue(predecessor), NULL});
    }
    put_if(w, !count, "; No predecessors!");
}

static void write_block(Writer *w, IrBlock block) {
    static const char spaces[PREDECESSORS_COLUMN + 1] =
        "                                                  ";
    LLVMValueRef value = LLVMBasicBlockAsValue(block);
    bool is_entry = !LLVMGetPreviousBasicBlock(block), is_named = *value_name(value);
    bool is_in_comment = w->dialect->numbers_blocks_in_comments;
    put_if(w, !is_entry, "\n");
    size_t line = w->out->length;
    if (is_named)
        write_name(w, "", value_name(value));
    else if (is_in_comment ? ir_block_is_used(block) : !is_entry)
        put_number(w, is_in_comment ? "; <label>:" : "", number_of(w, &w->locals, value));
    put_if(w, w->out->length > line, ":");
    if (!is_entry) {
        size_t width = w->out->length - line;
        put_bytes(w, spaces, width < PREDECESSORS_COLUMN ? PREDECESSORS_COLUMN - width : 1);
        write_predecessors(w, value);
    }
    put_if(w, is_named || !is_entry, "\n");
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
         instruction = LLVMGetNextInstruction(instruction))
        write_instruction(w, instruction);
}

static void write_parameters(Writer *w, LLVMValueRef function, const IrType *type) {
    ArgumentChange change = argument_change(w, function);
    put(w, "(");
    for (unsigned i = 0; i < type->count; i++) {
        LLVMValueRef parameter = LLVMGetParam(function, i);
        put_separator(w, i);
        write_before_argument(w, change, function, i);
        write_type(w, type->members[i]);
        write_attributes(w, function, i + 1, type->members[i]);
        if (!LLVMIsDeclaration(function) &&
            (*value_name(parameter) || !w->dialect->numbers_blocks_in_comments)) {
            put(w, " ");
            write_value(w, (IrValue){parameter, NULL});
        }
    }
    put_if(w, type->is_variadic, type->count ? ", ..." : "...");
    put(w, ")");
}

void write_function(Writer *w, LLVMValueRef function) {
    const IrType *type = symbol_contents(w, function);
    bool is_defined = !LLVMIsDeclaration(function);
    const char *summary = attribute_summary(w, function);
    w->function = function;
    if (is_defined)
        number_locals(w, function);
    put_if(w, *summary, "\n; Function Attrs:");
    put(w, summary);
    put(w, is_defined ? "\ndefine" : "\ndeclare");
    if (!is_defined)
        write_attachments(w, function);
    write_linkage(w, function);
    write_convention(w, LLVMGetFunctionCallConv(function));
    write_attributes(w, function, IR_RESULT_ATTRIBUTES, type->element);
    put(w, " ");
    write_type(w, type->element);
    put(w, " ");
    write_symbol(w, function);
    write_parameters(w, function, type);
    write_unnamed_address(w, function);
    write_attribute_group(w, function);
    write_placement(w, function, " ");
    if (LLVMHasPersonalityFn(function)) {
        put(w, " personality ");
        write_typed_value(w, (IrValue){LLVMGetPersonalityFn(function), w->ir->ptr});
    }
    if (is_defined)
        write_attachments(w, function);
    put(w, is_defined ? " {\n" : "\n");
    for (IrBlock block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        write_block(w, block);
    put_if(w, is_defined, "}\n");
    w->function = NULL;
}
