#include "runner/llvm_tool.h"

#include "ir/output.h"
#include "runner/llvm_flags.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <llvm-c/Core.h>
#include <llvm-c/Error.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

typedef struct {
    Arena *arena;
    LlvmTool tool;
    LlvmFlags flags;
    Text source;
    Diagnostics diags;
    IrModule module;
    LLVMTargetMachineRef machine;
} ToolRun;

/* Signs of a module for which the program's settings differ from those that LLVM-C can make. */
static const struct {
    unsigned tools;
    const char *text;
} beyond_the_interface[] = {
    {TOOL_OPT | TOOL_LLC, "BC\xc0\xde"}, /* bitcode, in which the rest cannot be seen */
    {TOOL_OPT, "identifier:"},           /* debug types are merged by name */
    {TOOL_LLC, "!llvm.dbg.cu"},          /* DWARF's tuning and .file directives */
    {TOOL_LLC, "@llvm.global_ctors"},    /* .init_array */
    {TOOL_LLC, "@llvm.global_dtors"},    {TOOL_LLC, "thread_local"}, /* emulated on some systems */
};

static bool is_within_the_interface(const ToolRun *run) {
    for (size_t i = 0; i < COUNT(beyond_the_interface); i++)
        if (beyond_the_interface[i].tools & run->tool &&
            strstr(run->source.data, beyond_the_interface[i].text))
            return false;
    return true;
}

/* Other back ends consult options, such as the floating-point ones, that LLVM-C cannot set. */
static bool generates_code_as_llc_does(Arena *arena, const char *triple) {
    const char *processor = arena_strndup(arena, triple, strcspn(triple, "-"));
    return words_find_choice("x86_64|x86_64h|i386|i486|i586|i686|aarch64|arm64|arm64e|arm64_32",
                             processor, NULL);
}

static MachineSpec describe_machine(const ToolRun *run, const char *triple) {
    static const LLVMRelocMode relocations[] = {LLVMRelocStatic, LLVMRelocPIC,
                                                LLVMRelocDynamicNoPic};
    const LlvmFlags *flags = &run->flags;
    MachineSpec spec = {.triple = triple, .cpu = flags->cpu, .features = flags->features};
    if (run->tool == TOOL_OPT)
        return spec;
    spec.level =
        flags->level ? (LLVMCodeGenOptLevel)(*flags->level - '0') : LLVMCodeGenLevelDefault;
    unsigned model;
    if (flags->relocation &&
        words_find_choice("static|pic|dynamic-no-pic", flags->relocation, &model))
        spec.relocation = relocations[model];
    spec.verbose_assembly =
        !flags->verbose_assembly || words_find_choice("true|1", flags->verbose_assembly, NULL);
    return spec;
}

static bool parse(ToolRun *run, const Text *source) {
    const char *name = string_equal(run->flags.input, "-") ? "<stdin>" : run->flags.input;
    module_dispose(&run->module);
    return module_parse(name, source->data, source->length, &run->diags, &run->module);
}

/* The layout decides the alignments that the text leaves out, so it has to be in the text. */
static bool reparse_with_machine_layout(ToolRun *run) {
    static const char statement[] = "target datalayout";
    LLVMTargetDataRef data = LLVMCreateTargetDataLayout(run->machine);
    const char *layout = llvm_take_message(run->arena, LLVMCopyStringRepOfTargetData(data));
    LLVMDisposeTargetData(data);
    if (string_equal(layout, LLVMGetDataLayoutStr(run->module.ref)))
        return true;
    Text source = text_new(run->arena);
    text_printf(&source, "%s = \"%s\"\n", statement, layout);
    size_t start = source.length;
    text_append_bytes(&source, run->source.data, run->source.length);
    for (char *own = source.data + start; (own = strstr(own, statement)); own++)
        if (own[-1] == '\n')
            *own = ';';
    return parse(run, &source) && string_equal(layout, LLVMGetDataLayoutStr(run->module.ref));
}

static const char *string_attribute(Arena *arena, LLVMValueRef function, const char *name) {
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                               name, (unsigned)strlen(name));
    unsigned length = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return value ? arena_strndup(arena, value, length) : NULL;
}

/* -mcpu is a default for each function, and -mattr adds to each. */
static void mark_functions(ToolRun *run) {
    const LlvmFlags *flags = &run->flags;
    for (LLVMValueRef function = LLVMGetFirstFunction(run->module.ref); function;
         function = LLVMGetNextFunction(function)) {
        if (flags->cpu && !string_attribute(run->arena, function, "target-cpu"))
            LLVMAddTargetDependentFunctionAttr(function, "target-cpu", flags->cpu);
        if (!flags->features)
            continue;
        const char *own = string_attribute(run->arena, function, "target-features");
        LLVMAddTargetDependentFunctionAttr(
            function, "target-features",
            own && *own ? arena_printf(run->arena, "%s,%s", own, flags->features)
                        : flags->features);
    }
}

static bool load_module(ToolRun *run) {
    if (!parse(run, &run->source))
        return false;
    const char *stated = run->flags.triple;
    const char *triple = stated ? machine_normalize_triple(run->arena, stated)
                                : arena_strdup(run->arena, LLVMGetTarget(run->module.ref));
    if (run->tool == TOOL_LLC) {
        triple = *triple ? triple : machine_normalize_triple(run->arena, NULL);
        if (!generates_code_as_llc_does(run->arena, triple))
            return false;
    }
    if (*triple) {
        MachineSpec spec = describe_machine(run, triple);
        run->machine = machine_create(&spec, &run->diags);
        bool keeps_layout = run->tool == TOOL_OPT && *LLVMGetDataLayoutStr(run->module.ref);
        if (!run->machine || !(keeps_layout || reparse_with_machine_layout(run)))
            return false;
    }
    if (stated)
        LLVMSetTarget(run->module.ref, triple);
    if (run->machine)
        mark_functions(run);
    return !module_verify(run->arena, &run->module);
}

static bool run_passes(ToolRun *run) {
    if (!run->flags.passes)
        return true;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetVerifyEach(options, run->flags.verify_each != NULL);
    if (run->flags.alias_analyses)
        LLVMPassBuilderOptionsSetAAPipeline(options, run->flags.alias_analyses);
    LLVMErrorRef error = LLVMRunPasses(run->module.ref, run->flags.passes, run->machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (error)
        LLVMConsumeError(error);
    return !error && !module_verify(run->arena, &run->module);
}

static bool produce(ToolRun *run, Text *out) {
    OutputKind kind = run->tool == TOOL_LLC ? OUTPUT_ASSEMBLY : OUTPUT_IR;
    bool done = is_within_the_interface(run) && load_module(run) && run_passes(run) &&
                (run->flags.no_output || output_module(&run->module, kind, run->machine, out));
    module_dispose(&run->module);
    if (run->machine)
        LLVMDisposeTargetMachine(run->machine);
    return done && run->diags.list.count == 0;
}

static int run_tool(Shell *shell, const Invocation *invocation, LlvmTool tool) {
    Arena *arena = shell->arena;
    ToolRun run = {
        .arena = arena, .tool = tool, .source = text_new(arena), .diags = diag_new(arena)};
    /* Where a failure is expected, it may be one that ends the process. */
    if (invocation->negated || shell->expected_to_fail || shell->limits.count ||
        !llvm_flags_parse(arena, tool, &invocation->words, &run.flags))
        return RUN_PROGRAM;
    bool is_read =
        string_equal(run.flags.input, "-")
            ? invocation_keep_input(shell, &run.source)
            : file_read(path_join(arena, shell->directory, run.flags.input), &run.source);
    Text out = text_new(arena);
    if (!is_read || !produce(&run, &out))
        return RUN_PROGRAM;
    const char *output = run.flags.output;
    if (!output && tool == TOOL_LLC && !string_equal(run.flags.input, "-"))
        output = path_with_extension(arena, run.flags.input, output_extension(OUTPUT_ASSEMBLY));
    if (!output || string_equal(output, "-"))
        return invocation_finish(0, &out, NULL);
    return file_write(path_join(arena, shell->directory, output), out.data, out.length)
               ? 0
               : RUN_PROGRAM;
}

int llvm_tool_opt(Shell *shell, Invocation *invocation) {
    return run_tool(shell, invocation, TOOL_OPT);
}

int llvm_tool_llc(Shell *shell, Invocation *invocation) {
    return run_tool(shell, invocation, TOOL_LLC);
}
