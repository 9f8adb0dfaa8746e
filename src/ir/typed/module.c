/* Globals, functions and the module around them. */
#include "ir/typed/writer.h"
#include "ir/typed_writer.h"

#include <string.h>

/* The x86_64 layout before it named address spaces and i128. */
#define DATA_LAYOUT "e-m:%c-i64:64-f80:128-n8:16:32:64-S128"

enum { PREDECESSORS_COLUMN = 50 };

static void write_linkage(Writer *w, LLVMValueRef symbol) {
    static const char *const linkages[] = {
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
    const char *linkage = linkages[LLVMGetLinkage(symbol)];
    put(w, "%s%s", linkage ? linkage : "", visibilities[LLVMGetVisibility(symbol)]);
}

static void write_symbol(Writer *w, LLVMValueRef symbol) {
    write_value(w, (IrValue){symbol, ir_pointer_to(w->ir, symbol_contents(w, symbol))});
}

static void write_placement(Writer *w, LLVMValueRef symbol, const char *before) {
    const char *section = LLVMGetSection(symbol);
    if (section && *section) {
        put(w, "%ssection ", before);
        write_escaped(w, section, strlen(section));
    }
    if (LLVMGetAlignment(symbol))
        put(w, "%salign %u", before, LLVMGetAlignment(symbol));
}

static bool has_unnamed_address(LLVMValueRef symbol) {
    return LLVMGetUnnamedAddress(symbol) == LLVMGlobalUnnamedAddr;
}

static void write_global(Writer *w, LLVMValueRef global) {
    const IrType *type = symbol_contents(w, global);
    LLVMValueRef initializer = LLVMGetInitializer(global);
    write_symbol(w, global);
    put(w, " =%s",
        !initializer && LLVMGetLinkage(global) == LLVMExternalLinkage ? " external" : "");
    write_linkage(w, global);
    put(w, " %s%s%s%s ", LLVMIsThreadLocal(global) ? "thread_local " : "",
        has_unnamed_address(global) ? "unnamed_addr " : "",
        LLVMIsExternallyInitialized(global) ? "externally_initialized " : "",
        LLVMIsGlobalConstant(global) ? "constant" : "global");
    if (initializer)
        write_typed_value(w, (IrValue){initializer, type});
    else
        write_type(w, type);
    write_placement(w, global, ", ");
    put(w, "\n");
}

static void write_alias(Writer *w, LLVMValueRef alias) {
    const IrType *type = symbol_contents(w, alias);
    write_symbol(w, alias);
    put(w, " =");
    write_linkage(w, alias);
    put(w, " alias ");
    write_type(w, type);
    put(w, ", ");
    write_typed_value(w, (IrValue){LLVMAliasGetAliasee(alias), ir_pointer_to(w->ir, type)});
    put(w, "\n");
}

static void number_if_nameless(Writer *w, LLVMValueRef value) {
    if (!*value_name(value) && LLVMTypeOf(value) != w->ir->void_type->llvm)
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
        put(w, "%s", count++ ? ", " : "; preds = ");
        IrBlock predecessor = LLVMGetInstructionParent(LLVMGetUser(use));
        write_value(w, (IrValue){LLVMBasicBlockAsValue(predecessor), NULL});
    }
    if (!count)
        put(w, "; No predecessors!");
}

static void write_block(Writer *w, IrBlock block) {
    LLVMValueRef value = LLVMBasicBlockAsValue(block);
    bool is_entry = !LLVMGetPreviousBasicBlock(block), is_named = *value_name(value);
    put(w, "%s", is_entry ? "" : "\n");
    size_t line = w->out->length;
    if (is_named) {
        write_name(w, "", value_name(value));
        put(w, ":");
    } else if (ir_block_is_used(block)) {
        put(w, "; <label>:%zu:", number_of(w, &w->locals, value));
    }
    if (!is_entry) {
        int width = (int)(w->out->length - line);
        put(w, "%*s", width < PREDECESSORS_COLUMN ? PREDECESSORS_COLUMN - width : 1, "");
        write_predecessors(w, value);
    }
    put(w, "%s", is_named || !is_entry ? "\n" : "");
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
         instruction = LLVMGetNextInstruction(instruction))
        write_instruction(w, instruction);
}

static void write_parameters(Writer *w, LLVMValueRef function, const IrType *type) {
    put(w, "(");
    for (unsigned i = 0; i < type->count; i++) {
        put(w, "%s%s", separator(i), i == 3 && takes_alignment_argument(function) ? "i32, " : "");
        write_type(w, type->members[i]);
        write_attributes(w, function, i + 1, type->members[i]);
        const char *name = value_name(LLVMGetParam(function, i));
        if (*name && !LLVMIsDeclaration(function))
            write_name(w, " %", name);
    }
    if (type->is_variadic)
        put(w, "%s...", separator(type->count));
    put(w, ")");
}

static void write_function(Writer *w, LLVMValueRef function) {
    const IrType *type = symbol_contents(w, function);
    bool is_defined = !LLVMIsDeclaration(function);
    const char *summary = function_attributes(w, function, true);
    w->function = function;
    number_locals(w, function);
    put(w, "\n");
    if (*summary)
        put(w, "; Function Attrs:%s\n", summary);
    put(w, "%s", is_defined ? "define" : "declare");
    write_linkage(w, function);
    write_attributes(w, function, IR_RESULT_ATTRIBUTES, type->element);
    put(w, " ");
    write_type(w, type->element);
    put(w, " ");
    write_symbol(w, function);
    write_parameters(w, function, type);
    put(w, "%s", has_unnamed_address(function) ? " unnamed_addr" : "");
    write_attribute_group(w, function);
    write_placement(w, function, " ");
    if (LLVMHasPersonalityFn(function)) {
        put(w, " personality ");
        write_typed_value(w, (IrValue){LLVMGetPersonalityFn(function), w->ir->ptr});
    }
    put(w, "%s\n", is_defined ? " {" : "");
    for (IrBlock block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        write_block(w, block);
    put(w, "%s", is_defined ? "}\n" : "");
    w->function = NULL;
}

/* Functions' groups were numbered before those of calls. */
static void number_attribute_groups(Writer *w) {
    size_t length = w->out->length;
    for (LLVMValueRef function = LLVMGetFirstFunction(w->ir->module); function;
         function = LLVMGetNextFunction(function))
        write_attribute_group(w, function);
    text_truncate(w->out, length);
}

static void write_symbols(Writer *w) {
    LLVMModuleRef module = w->ir->module;
    put(w, "%s", LLVMGetFirstGlobal(module) ? "\n" : "");
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        if (!*value_name(global))
            number_of(w, &w->nameless_globals, global);
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        write_global(w, global);
    put(w, "%s", LLVMGetFirstGlobalAlias(module) ? "\n" : "");
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
         alias = LLVMGetNextGlobalAlias(alias))
        write_alias(w, alias);
    number_attribute_groups(w);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        write_function(w, function);
    for (size_t i = 0; i < w->groups.count; i++)
        put(w, "%sattributes #%zu = {%s }\n", i ? "" : "\n", i, w->groups.items[i]);
}

static void write_header(Writer *w) {
    size_t length = 0;
    const char *source = LLVMGetSourceFileName(w->ir->module, &length);
    bool is_mach_o = strstr(LLVMGetDataLayoutStr(w->ir->module), "m:o");
    put(w, "; ModuleID = '%.*s'\nsource_filename = ", (int)strcspn(source, "\r\n"), source);
    write_escaped(w, source, length);
    put(w, "\ntarget datalayout = \"" DATA_LAYOUT "\"\n", is_mach_o ? 'o' : 'e');
    put(w, "target triple = \"%s\"\n%s", LLVMGetTarget(w->ir->module),
        w->structs.count ? "\n" : "");
    for (int named = 0; named < 2; named++) {
        for (size_t i = 0; i < w->structs.count; i++) {
            const IrType *type = w->structs.items[i];
            if ((LLVMGetStructName(type->llvm) != NULL) != named)
                continue;
            write_type(w, type);
            put(w, " = type ");
            write_struct_body(w, type);
            put(w, "\n");
        }
    }
}

Inexpressible ir_write_typed(Ir *ir, Text *out) {
    /* The parts are printed in the order that numbers things, then put in the module's order. */
    Text lists = text_new(ir->arena), symbols = text_new(ir->arena);
    Writer *w = ARENA_BOX(ir->arena, Writer, .ir = ir, .out = &lists);
    write_named_metadata(w);
    w->out = &symbols;
    write_symbols(w);
    w->out = out;
    write_header(w);
    text_append_bytes(out, symbols.data, symbols.length);
    put(w, "\n%s\n", lists.data);
    write_metadata(w);
    return w->inexpressible;
}
