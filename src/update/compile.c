#include "update/compile.h"

#include "compile/flags.h"
#include "ir/instruction.h"
#include "options/installation.h"
#include "support/file.h"
#include "tree/tree.h"
#include "update/mend/mend.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int descriptor; /* the caller closes it */
    const char *path;
} SourceCopy;

/* A nameless copy of the source that other programs can open. */
static bool source_copy_create(Arena *arena, const CompileJob *job, Diagnostics *diags,
                               SourceCopy *copy) {
    copy->descriptor = anonymous_file_create();
    copy->path = arena_printf(arena, "/proc/%d/fd/%d", getpid(), copy->descriptor);
    if (copy->descriptor >= 0 && descriptor_write(copy->descriptor, job->text, job->length))
        return true;
    diag_report(diags, DIAG_ERROR, NO_LOC, "cannot make a temporary file: %s", strerror(errno));
    if (copy->descriptor >= 0)
        close(copy->descriptor);
    return false;
}

static bool compile_with(Arena *arena, const Side *compiler, const CompileJob *job,
                         Diagnostics *diags, Text *ir) {
    SourceCopy copy;
    if (!source_copy_create(arena, job, diags, &copy))
        return false;
    CompileJob remapped = job_copy(arena, job);
    job_add_cc1_word(arena, &remapped, "-remap-file");
    job_add_cc1_word(arena, &remapped, arena_printf(arena, "%s;%s", job->path, copy.path));
    bool compiled =
        side_output(arena, compiler, &(SideRequest){.job = &remapped}, OUTPUT_IR, diags, ir);
    close(copy.descriptor);
    if (!compiled || strstr(ir->data, "\ntarget triple = "))
        return compiled;
    diag_report(diags, DIAG_ERROR, (SourceLoc){.file = job->path}, "%s did not print a module's IR",
                compiler->name);
    return false;
}

static bool our_options(Arena *arena, const UpdateRequest *request, CompileJob job,
                        Diagnostics *diags, CompileOptions *options) {
    if (job.dialect == FLAGS_OF_CC1) {
        StringVec flags = {0};
        flags_append_headers(arena, installation_builtin_headers, &flags);
        strings_append(arena, &flags, job.flags.items, job.flags.count);
        job.flags = flags;
    }
    Side side = side_of_edition(request->edition);
    return side_options(arena, &side, &(SideRequest){&(Plan){.arena = arena}, .job = &job},
                        OUTPUT_IR, diags, options);
}

static void locate(Arena *arena, CheckedRun *run, const char *symbol, SourceLoc loc) {
    if (loc.file && string_equal(loc.file, run->job.path))
        map_put(arena, &run->lines, symbol, ARENA_BOX(arena, unsigned, loc.line));
}

/* Without a module there are no names for blocks, whose checks then follow their function's. */
static void locate_in_tree(Arena *arena, CheckedRun *run, const TranslationUnit *unit) {
    for (size_t i = 0; i < unit->definitions.count; i++) {
        const TopLevel *top = &unit->definitions.items[i];
        if (top->kind == TOP_FUNCTION)
            locate(arena, run, top->function->symbol, top->loc);
        else if (top->kind == TOP_METHOD)
            locate(arena, run, arena_printf(arena, "\1%s", method_full_name(arena, top->method)),
                   top->loc);
    }
}

static void locate_in_module(Arena *arena, CheckedRun *run, const Compilation *compilation) {
    for (LLVMValueRef function = LLVMGetFirstFunction(compilation->module.ref); function;
         function = LLVMGetNextFunction(function)) {
        const CodeRecord *record = map_get_pointer(&compilation->lowered.code_records, function);
        if (record && record->body)
            locate(arena, run, value_name(function), record->loc);
    }
}

/* Our lowering knows where each function comes from, whoever's IR is checked: `ir` may be NULL. */
static bool lower(Arena *arena, const UpdateRequest *request, CheckedRun *run, Diagnostics *diags,
                  Text *ir) {
    CompileOptions options;
    if (!our_options(arena, request, run->job, diags, &options))
        return false;
    Arena *scratch = arena_create();
    Compilation compilation;
    bool is_lowered = compile_module(scratch, NULL, &options, diags, &compilation);
    if (is_lowered) {
        locate_in_module(arena, run, &compilation);
        is_lowered = !ir || compile_finish(scratch, &options, &compilation, ir);
        module_dispose(&compilation.module);
    } else if (compilation.unit) {
        locate_in_tree(arena, run, compilation.unit);
    }
    arena_destroy(scratch);
    return is_lowered;
}

bool run_compile(Arena *arena, const UpdateRequest *request, CheckedRun *run, Diagnostics *diags) {
    size_t reported = diags->list.count;
    Text ir = text_new(arena);
    if (request->compiler ? !compile_with(arena, request->compiler, &run->job, diags, &ir)
                          : !lower(arena, request, run, diags, &ir))
        return false;
    diags->list.count = reported; /* warnings about the source are not our subject */
    run->ir = ir.data;
    Diagnostics unheeded = diag_new(arena);
    if (request->compiler)
        lower(arena, request, run, &unheeded, NULL);
    return true;
}

bool run_passes(const CheckedRun *run, Diagnostics *diags) {
    Arena *arena = arena_create();
    CheckedOutput checked = {run->options, .output = text_new(arena)};
    Text source = text_new(arena), complaint = text_new(arena);
    text_append(&checked.output, run->ir);
    text_append_bytes(&source, run->job.text, run->job.length);
    bool passes = checked_output_passes(arena, &checked, "<updated>", &source, &complaint);
    if (!passes) {
        diag_add_source(diags, run->loc.file, run->job.text, run->job.length);
        diag_report(diags, DIAG_REFUSAL, run->loc, "the new lines would not pass here:\n%s",
                    complaint.data);
    }
    arena_destroy(arena);
    return passes;
}
