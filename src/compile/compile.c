#include "compile/compile.h"

#include "compile/job.h"
#include "frontend/frontend.h"
#include "ir/attribute.h"
#include "ir/instruction.h"
#include "ir/optimize.h"
#include "ir/output.h"
#include "ir/writer.h"
#include "options/edition.h"
#include "support/pool.h"

#include <llvm-c/Core.h>

enum { LARGE_MODULE = 2000 }; /* functions and ARC operations */

const TranslationUnit *compile_tree(Arena *arena, const CompileOptions *options,
                                    Diagnostics *diags) {
    CompileOptions *loaded = arena_copy(arena, options, sizeof *options);
    if (!loaded->input_text) {
        Text source = text_new(arena);
        if (!compile_read_source(options->directory, options->input, diags, &source))
            return NULL;
        loaded->input_text = source.data;
        loaded->input_length = source.length;
    }
    diag_add_source(diags, loaded->input, loaded->input_text, loaded->input_length);
    return frontend_parse(arena, loaded, diags);
}

static const char *beyond_typed_pointers(const CompileOptions *options) {
    if (options->target.arch != ARCH_X86_64)
        return "targets other than x86_64";
    if (!objc_runtime_is_apple(options->runtime) || options->target.os == OS_WINDOWS)
        return "the GNUstep runtime or Windows";
    if (options->opt_level > 0)
        return "optimisation";
    return NULL;
}

static const char other_passes[] =
    "LLVM's passes; with -Xclang -disable-llvm-passes it gives the IR before them";

/* The passes and the back ends that we link are one release's. */
static const char *beyond_our_llvm(const CompileOptions *options) {
    if (options->output_kind > OUTPUT_IR)
        return "output other than IR text";
    if (options->opt_level > 0 && !options->disable_llvm_passes)
        return other_passes;
    return NULL;
}

static bool edition_allows(const CompileOptions *options, Diagnostics *diags) {
    const char *excess = options->edition->typed_pointers ? beyond_typed_pointers(options) : NULL;
    if (!excess && options->edition->has_another_llvm)
        excess = beyond_our_llvm(options);
    if (excess)
        diag_report(diags, DIAG_REFUSAL, (SourceLoc){.file = options->input},
                    "edition %s does not support %s", options->edition->name, excess);
    return !excess;
}

static SourceLoc location_of(const CompileOptions *options, const Compilation *compilation,
                             LLVMValueRef function) {
    const CodeRecord *code = map_get_pointer(&compilation->lowered.code_records, function);
    return code ? code->loc : (SourceLoc){.file = options->input};
}

static bool is_valid(Arena *arena, const CompileOptions *options, const Compilation *compilation) {
    const IrModule *module = &compilation->module;
    const char *objection = module_verify(arena, module);
    if (!objection)
        return true;
    diag_report(module->diags, DIAG_REFUSAL,
                location_of(options, compilation, module_invalid_function(arena, module)),
                "cannot lower this, as its IR would be invalid%s\n%s",
                options->edition == edition_default() ? "; if clang's is too, try --as spec" : "",
                objection);
    return false;
}

/* It leaves a module to dispose of, even after a failure. */
static bool lower_unchecked(Arena *arena, const CompileOptions *options, Refusals *refusals,
                            Diagnostics *diags, Compilation *compilation) {
    IrModule *module = &compilation->module;
    *module = module_create(options->input, diags);
    LLVMContextSetDiscardValueNames(module->context, options->discard_value_names);
    return lower_unit(arena, compilation->unit, options, refusals, diags, module->ref,
                      &compilation->lowered);
}

static bool lower_anew(Arena *arena, const CompileOptions *options, Refusals *refusals,
                       Diagnostics *diags, Compilation *compilation) {
    if (lower_unchecked(arena, options, refusals, diags, compilation) &&
        is_valid(arena, options, compilation))
        return true;
    module_dispose(&compilation->module);
    return false;
}

bool compile_find_tree(Arena *arena, const TranslationUnit *unit, const CompileOptions *options,
                       Diagnostics *diags, Compilation *compilation) {
    *compilation = (Compilation){0};
    if (edition_allows(options, diags))
        compilation->unit = unit ? unit : compile_tree(arena, options, diags);
    return compilation->unit;
}

bool compile_module(Arena *arena, const TranslationUnit *unit, const CompileOptions *options,
                    Diagnostics *diags, Compilation *compilation) {
    return compile_find_tree(arena, unit, options, diags, compilation) &&
           lower_anew(arena, options, NULL, diags, compilation);
}

static void survey(const TranslationUnit *unit, const CompileOptions *options, Refusals *refusals,
                   Diagnostics *diags) {
    for (bool goes_on = true; goes_on;) {
        Arena *scratch = arena_create();
        IrModule module = module_create(options->input, diags);
        goes_on = lower_survey(scratch, unit, options, refusals, module.ref);
        module_dispose(&module);
        arena_destroy(scratch);
    }
}

bool compile_partial_module(Arena *arena, const TranslationUnit *unit,
                            const CompileOptions *options, Diagnostics *diags,
                            Compilation *compilation) {
    if (!compile_find_tree(arena, unit, options, diags, compilation))
        return false;
    Refusals refusals = {.arena = arena};
    for (size_t known = 0; !lower_anew(arena, options, &refusals, diags, compilation);) {
        if (refusals.count == known)
            return false;
        if (!known)
            survey(compilation->unit, options, &refusals, diags);
        known = refusals.count;
    }
    return true;
}

void compile_report_omissions(const OmissionVec *omissions, Diagnostics *diags) {
    for (size_t i = 0; i < omissions->count; i++) {
        const Omission *omission = omissions->items[i];
        diag_report(diags, DIAG_REFUSAL, omission->loc, "cannot lower %s%s%s", omission->construct,
                    omission->name ? "; going on without " : "",
                    omission->name ? omission->name : "");
    }
}

/* Without optimisation only the inliner has work. This is the first function that it would change.
 */
static LLVMValueRef first_to_inline(LLVMModuleRef module) {
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        bool is_marked = ir_has_attribute(function, IR_FUNCTION_ATTRIBUTES, "alwaysinline");
        for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef call = LLVMGetUser(use);
            if (ir_is_call(call) &&
                (is_marked || ir_has_attribute(call, IR_FUNCTION_ATTRIBUTES, "alwaysinline")))
                return function;
        }
    }
    return NULL;
}

/* The inliner also deletes what is marked for it and not called. The other passes of -O0 lower
 * a few intrinsics. */
static bool passes_have_work(const CompileOptions *options, LLVMModuleRef module) {
    if (options->disable_llvm_passes || options->opt_level > 0)
        return !options->disable_llvm_passes;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        if (ir_has_attribute(function, IR_FUNCTION_ATTRIBUTES, "alwaysinline") ||
            string_starts_with(value_name(function), "llvm.coro.") ||
            string_starts_with(value_name(function), "llvm.alloc.token"))
            return true;
    return first_to_inline(module);
}

static bool finish_module(Arena *arena, const CompileOptions *options,
                          const Compilation *compilation, Text *out) {
    const IrModule *module = &compilation->module;
    bool runs_passes = passes_have_work(options, module->ref);
    LLVMTargetMachineRef machine = NULL;
    /* Setting up a back end takes longer than lowering a small file, so do without if we can. */
    if (options->output_kind >= OUTPUT_ASSEMBLY || (runs_passes && options->opt_level > 0)) {
        MachineSpec spec = machine_spec_for(arena, options);
        machine = machine_create(&spec, module->diags);
        if (!machine)
            return false;
    }
    bool finished = (!runs_passes || optimize_as_clang(arena, module, options, machine)) &&
                    (!runs_passes || !options->opt_level || options->keeps_broken_module ||
                     is_valid(arena, options, compilation)) &&
                    output_module(module, options->output_kind, machine, out);
    if (machine)
        LLVMDisposeTargetMachine(machine);
    return finished;
}

static bool write_dialect(const CompileOptions *options, const Compilation *compilation,
                          Text *out) {
    bool runs_passes = !options->disable_llvm_passes && !options->edition->typed_pointers;
    LLVMValueRef inlined = runs_passes ? first_to_inline(compilation->module.ref) : NULL;
    if (inlined) {
        diag_report(compilation->module.diags, DIAG_REFUSAL,
                    location_of(options, compilation, inlined),
                    "edition %s cannot inline this, as that takes %s", options->edition->name,
                    other_passes);
        return false;
    }
    if (options->output_kind < OUTPUT_IR)
        return true;
    compilation->lowered.ir->writes_bare_sret = options->bare_sret;
    Inexpressible failure = ir_write(compilation->lowered.ir, out);
    if (failure.what)
        diag_report(compilation->module.diags, DIAG_REFUSAL,
                    location_of(options, compilation, failure.function),
                    "edition %s cannot express %s", options->edition->name, failure.what);
    return !failure.what;
}

bool compile_finish(Arena *arena, const CompileOptions *options, const Compilation *compilation,
                    Text *out) {
    return options->edition->has_another_llvm ? write_dialect(options, compilation, out)
                                              : finish_module(arena, options, compilation, out);
}

static bool passes_verifier(void *module) {
    return !module_verify(((IrModule *)module)->diags->arena, module);
}

/* LLVM's verifier takes nearly as long as its printer, and neither may share a module with another
 * thread. So a large module is verified in a copy of the process, if the process is ours to copy.
 */
static bool verify_and_finish(Arena *arena, const CompileOptions *options, Compilation *compilation,
                              Text *out) {
    bool overlaps =
        options->is_last_job &&
        compilation->lowered.code_records.count + compilation->lowered.arc_records.count >
            LARGE_MODULE &&
        options->output_kind == OUTPUT_IR && !options->edition->has_another_llvm &&
        pool_processor_count() > 1 && !passes_have_work(options, compilation->module.ref);
    pid_t verifier = overlaps ? process_start_copy(passes_verifier, &compilation->module) : -1;
    if (verifier < 0)
        return is_valid(arena, options, compilation) &&
               compile_finish(arena, options, compilation, out);
    output_module(&compilation->module, OUTPUT_IR, NULL, out);
    return process_succeeded(process_wait(verifier)) || is_valid(arena, options, compilation);
}

bool compile_output(Arena *arena, const CompileOptions *options, Diagnostics *diags, Text *out) {
    if (options->output_kind == OUTPUT_SYNTAX_ONLY)
        return compile_tree(arena, options, diags) != NULL;
    Compilation compilation;
    if (!compile_find_tree(arena, NULL, options, diags, &compilation))
        return false;
    bool finished = lower_unchecked(arena, options, NULL, diags, &compilation) &&
                    verify_and_finish(arena, options, &compilation, out);
    if (!options->is_last_job)
        module_dispose(&compilation.module);
    return finished;
}
