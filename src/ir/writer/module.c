/* The module around its symbols. */
#include "ir/writer.h"
#include "ir/writer/parts.h"

static const char *without(Writer *w, const char *text, const char *part) {
    const char *at = strstr(text, part);
    return at ? arena_printf(w->arena, "%.*s%s", (int)(at - text), text, at + strlen(part)) : text;
}

/* The module keeps LLVM 22's, which gives the types of the source the same sizes. */
static const char *data_layout(Writer *w) {
    const char *layout = LLVMGetDataLayoutStr(w->ir->module);
    bool is_x86 = strstr(layout, "-n8:");
    if (is_x86 ? w->dialect->x86_layout_lacks_address_spaces
               : w->dialect->arm64_layout_lacks_address_spaces)
        layout = without(w, layout, "-p270:32:32-p271:32:32-p272:64:64");
    return is_x86 && w->dialect->x86_layout_lacks_i128 ? without(w, layout, "-i128:128") : layout;
}

static void write_header(Writer *w) {
    size_t length = 0;
    const char *source = LLVMGetSourceFileName(w->ir->module, &length);
    text_printf(w->out, "; ModuleID = '%.*s'\nsource_filename = ", (int)strcspn(source, "\r\n"),
                source);
    write_escaped(w, source, length);
    text_printf(w->out, "\ntarget datalayout = \"%s\"\ntarget triple = \"%s\"\n", data_layout(w),
                LLVMGetTarget(w->ir->module));
    LLVMGetModuleInlineAsm(w->ir->module, &length);
    if (length)
        cannot_express(w, "assembly at file scope");
}

/* The groups of globals and then of functions are numbered before those of calls. */
static void number_attribute_groups(Writer *w) {
    size_t length = w->out->length;
    for (LLVMValueRef function = LLVMGetFirstFunction(w->ir->module); function;
         function = LLVMGetNextFunction(function))
        write_attribute_group(w, function);
    text_truncate(w->out, length);
}

static void write_data(Writer *w) {
    LLVMModuleRef module = w->ir->module;
    write_comdats(w);
    put_if(w, LLVMGetFirstGlobal(module), "\n");
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        if (!*value_name(global))
            number_of(w, &w->nameless_globals, global);
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        write_global(w, global);
    put_if(w, LLVMGetFirstGlobalAlias(module), "\n");
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
         alias = LLVMGetNextGlobalAlias(alias))
        write_alias(w, alias);
}

static void write_code(Writer *w) {
    number_attribute_groups(w);
    for (LLVMValueRef function = LLVMGetFirstFunction(w->ir->module); function;
         function = LLVMGetNextFunction(function))
        write_function(w, function);
    for (size_t i = 0; i < w->groups.count; i++)
        text_printf(w->out, "%sattributes #%zu = {%s }\n", i ? "" : "\n", i, w->groups.items[i]);
}

Inexpressible ir_write(Ir *ir, Text *out) {
    /* The parts are printed in the order that numbers things, then put in the module's order. */
    Arena *arena = arena_create();
    Text lists = text_new(arena), symbols = text_new(arena);
    Writer w = {ir, ir->edition, arena, .out = &symbols};
    write_data(&w);
    w.out = &lists;
    write_named_metadata(&w);
    w.out = &symbols;
    write_code(&w);
    w.out = out;
    write_header(&w);
    write_struct_definitions(&w);
    put_bytes(&w, symbols.data, symbols.length);
    text_printf(out, "\n%s\n", lists.data);
    write_metadata(&w);
    arena_destroy(arena);
    return w.inexpressible;
}
