/* A request means the same to every side, but each is told in its own way: an edition through its
 * options, and a compiler through flags added to the job's.
 *
 * A module is normally read back from the side's text, so that all sides' modules have come the
 * same way. The exception is an edition that is asked for lines: its records point at the
 * instructions that the lowering made, so that very module is handed over. */
#include "compile/side.h"

#include "compile/adopt_edition.h"
#include "compile/reading.h"
#include "ir/newer.h"
#include "options/edition.h"

#include <pthread.h>

Side side_of_edition(const Edition *edition) {
    return (Side){SIDE_EDITION, edition->name, .edition = edition};
}

Side side_of_compiler(Arena *arena, const char *command) {
    return (Side){SIDE_COMPILER, command, edition_default(),
                  .compiler = ARENA_BOX(arena, Compiler, arena, .name = command)};
}

Side side_named(Arena *arena, const char *name) {
    return edition_find(name) ? side_of_edition(edition_find(name)) : side_of_compiler(arena, name);
}

Side side_of_ir(const char *name, const char *bytes, size_t length) {
    return (Side){SIDE_IR, name, edition_default(), .ir = bytes, .ir_length = length};
}

bool side_of_file(Arena *arena, const char *path, Diagnostics *diags, Side *side) {
    Text ir = text_new(arena);
    bool is_read = compile_read_source(NULL, path, diags, &ir);
    *side = side_of_ir(path, ir.data, ir.length);
    side->is_given = true;
    return is_read;
}

const Edition *side_matching_edition(const Side *side, Diagnostics *diags) {
    if (side->kind == SIDE_EDITION)
        return side->edition;
    unsigned release = side->compiler ? external_release(side->compiler, &(CompileJob){0}, diags)
                                      : ir_producer_release(side->ir, side->ir_length);
    const Edition *edition = edition_of_release(release);
    if (!edition && release)
        diag_report(diags, DIAG_ERROR, NO_LOC, "%s names clang %u, for which there is no edition",
                    side->name, release);
    else if (!edition && diags->status != STATUS_ERROR)
        diag_report(diags, DIAG_ERROR, NO_LOC,
                    "%s names no release of LLVM's clang, so no edition can be chosen", side->name);
    return edition;
}

Compiler *side_with_own_driver(Arena *arena, const Side *side) {
    const Edition *edition =
        side->compiler ? side_matching_edition(side, ARENA_BOX(arena, Diagnostics, .arena = arena))
                       : NULL;
    return edition && edition->has_another_llvm ? side->compiler : NULL;
}

bool side_options(Arena *arena, const Side *side, const SideRequest *request, OutputKind kind,
                  Diagnostics *diags, CompileOptions *options) {
    if (request->source.unit) {
        *options = *request->source.options;
        options->output_kind = kind;
    } else if (!plan_options(arena, request->plan, request->job, kind, diags, options)) {
        return false;
    }
    options->disable_llvm_passes |= request->before_passes;
    options->keeps_broken_module = request->allows_invalid;
    options->outlines_code = request->with_source;
    if (!request->source.unit)
        return adopt_edition(side->edition, request->job, diags, options);
    options->edition = side->edition;
    return true;
}

static OmissionVec copy_omissions(Arena *arena, const OmissionVec *omissions) {
    OmissionVec copies = {0};
    for (size_t i = 0; i < omissions->count; i++) {
        const Omission *omission = omissions->items[i];
        vec_push(arena, &copies,
                 ARENA_BOX(arena, Omission,
                           omission->name ? arena_strdup(arena, omission->name) : NULL,
                           omission->loc, arena_strdup(arena, omission->construct)));
    }
    return copies;
}

/* Appends the edition's IR, unless the module is one to keep. What the lowering has allocated is
 * as large as the module, and is kept only with it. */
static bool lower(Arena *arena, const Side *side, const SideRequest *request, OutputKind kind,
                  Diagnostics *diags, Text *out, SideModule *result) {
    CompileOptions *options = ARENA_NEW(arena, CompileOptions);
    Compilation *made = ARENA_NEW(arena, Compilation);
    if (!side_options(arena, side, request, kind, diags, options) ||
        !compile_find_tree(arena, request->source.unit, options, diags, made))
        return false;
    bool keeps_module = result && request->with_lines && !side->edition->typed_pointers &&
                        (!options->opt_level || request->before_passes);
    Arena *scratch = arena_create(), *own = keeps_module ? arena : scratch;
    bool is_made = (result && request->allows_omissions ? compile_partial_module : compile_module)(
        own, made->unit, options, diags, made);
    if (keeps_module)
        options->output_kind = OUTPUT_NONE;
    bool is_finished = is_made && compile_finish(own, options, made, out);
    if (is_made && (!is_finished || !keeps_module))
        module_dispose(&made->module);
    if (is_made && result)
        *result = (SideModule){made->module,
                               result->name,
                               {made->unit, options},
                               keeps_module ? &made->lowered : NULL,
                               copy_omissions(arena, &made->lowered.omissions)};
    arena_destroy(scratch);
    return is_finished;
}

static CompileJob job_for_compiler(Arena *arena, const SideRequest *request) {
    CompileJob job = *request->job;
    job.flags = (StringVec){0};
    if (request->allows_invalid)
        job_add_cc1_word(arena, &job, "-disable-llvm-verifier");
    for (size_t i = 0; i < request->job->flags.count; i++) {
        const char *flag = request->job->flags.items[i];
        bool renames_files = string_starts_with(flag, "-fdebug-prefix-map=") ||
                             string_starts_with(flag, "-ffile-prefix-map=");
        if (!renames_files || !request->with_lines)
            vec_push(arena, &job.flags, flag);
    }
    if (request->before_passes)
        job_add_cc1_word(arena, &job, "-disable-llvm-passes");
    if (request->with_lines) {
        vec_push(arena, &job.flags,
                 job.dialect == FLAGS_OF_CC1 ? "-debug-info-kind=line-tables-only"
                                             : "-gline-tables-only");
        /* Otherwise a path loses the folders that it shares with the current one. */
        vec_push(arena, &job.flags, "-fdebug-compilation-dir=.");
    }
    return job;
}

static bool run_compiler(Arena *arena, const Side *side, const SideRequest *request,
                         OutputKind kind, Diagnostics *diags, Text *out) {
    CompileJob job = job_for_compiler(arena, request);
    ProcessResult *ending = request->ending ? request->ending : ARENA_NEW(arena, ProcessResult);
    const StringVec *command = external_command(side->compiler, &job, diags);
    if (!command || !external_run(arena, command, &job, kind, diags, ending))
        return false;
    if (ending->err.length)
        diag_report(diags, DIAG_NOTE, (SourceLoc){.file = job.path}, "%s says:\n%s", side->name,
                    external_messages(arena, ending));
    text_append_bytes(out, ending->out.data, ending->out.length);
    return true;
}

bool side_output(Arena *arena, const Side *side, const SideRequest *request, OutputKind kind,
                 Diagnostics *diags, Text *out) {
    if (side->kind == SIDE_EDITION)
        return lower(arena, side, request, kind, diags, out, NULL);
    if (side->kind == SIDE_COMPILER)
        return run_compiler(arena, side, request, kind, diags, out);
    if (request->before_passes)
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = side->name},
                    "a file of IR cannot show what came before LLVM's passes");
    else
        text_append_bytes(out, side->ir, side->ir_length);
    return !request->before_passes;
}

/* Only declarations are needed, so flags that the lowering would refuse do no harm. */
static ParsedSource parse_source(Arena *arena, const Side *side, const SideRequest *request,
                                 Diagnostics *diags) {
    CompileOptions *options = ARENA_NEW(arena, CompileOptions);
    if (!plan_options_for_reading(arena, request->plan, request->job, diags, options))
        return (ParsedSource){0};
    options->edition = side->edition;
    options->outlines_code = true;
    size_t reported = diags->list.count;
    Status status = diags->status;
    const TranslationUnit *unit = compile_tree(arena, options, diags);
    if (!unit) {
        diags->list.count = reported;
        diags->status = status;
        reading_relax(arena, options);
        unit = compile_tree(arena, options, diags);
    }
    return (ParsedSource){unit, options};
}

typedef struct {
    const Side *side;
    const SideRequest *request;
    Diagnostics diags; /* in an arena of its own, as it runs beside the parser */
    Text ir;
    bool has_succeeded;
} CompilerThread;

static void *run_thread(void *context) {
    CompilerThread *run = context;
    run->has_succeeded =
        run_compiler(run->ir.arena, run->side, run->request, OUTPUT_IR, &run->diags, &run->ir);
    return NULL;
}

/* The two take about as long as each other. */
static bool compile_while_parsing(const Side *side, const SideRequest *request, Diagnostics *diags,
                                  Diagnostics *parser, Text *ir, ParsedSource *source) {
    /* Making the command allocates in the side's arena, which the parser may share. */
    if (!external_command(side->compiler, request->job, diags))
        return false;
    Arena *own = arena_create();
    CompilerThread run = {side, request, diag_new(own), .ir = text_new(own)};
    pthread_t thread;
    bool is_parallel = !pthread_create(&thread, NULL, run_thread, &run);
    *source = parse_source(parser->arena, side, request, parser);
    if (is_parallel)
        pthread_join(thread, NULL);
    else
        run_thread(&run);
    for (size_t i = 0; i < run.diags.list.count; i++)
        diag_report(diags, run.diags.list.items[i].kind, run.diags.list.items[i].loc, "%s",
                    run.diags.list.items[i].message);
    text_append_bytes(ir, run.ir.data, run.ir.length);
    arena_destroy(own);
    return run.has_succeeded;
}

/* We follow the text's changes release by release. Where a later release has made more, its bitcode
 * may still load, as LLVM reads past most of what is added to that. */
static bool read_module(Arena *arena, const Side *side, const SideRequest *request, const Text *ir,
                        Diagnostics *diags, SideModule *result) {
    size_t reported = diags->list.count;
    Status status = diags->status;
    if (module_parse(result->name, ir->data, ir->length, diags, &result->module))
        return true;
    if (side->kind != SIDE_COMPILER)
        return false;
    Diagnostics unwanted = diag_new(arena);
    unsigned release = external_release(side->compiler, request->job, &unwanted);
    if (release <= NEWEST_READABLE_RELEASE)
        return false;
    Text bitcode = text_new(arena);
    if (!run_compiler(arena, side, request, OUTPUT_BITCODE, &unwanted, &bitcode) ||
        !module_parse(result->name, bitcode.data, bitcode.length, &unwanted, &result->module)) {
        if (ir_producer_release(ir->data, ir->length) != release)
            module_blame_release(result->name, release, diags);
        return false;
    }
    diags->list.count = reported;
    diags->status = status;
    return true;
}

static bool make_module(Arena *arena, const Side *side, const SideRequest *request, Text ir,
                        Diagnostics *diags, SideModule *result) {
    const char *path = request->job->path;
    *result = (SideModule){.name = side->name, .source = request->source};
    if (side->kind != SIDE_IR)
        result->name = arena_printf(arena, "%s, as %s compiles it", path, side->name);
    bool must_parse = request->with_source && !request->source.unit, is_made;
    size_t reported = diags->list.count;
    Diagnostics parser = diag_new(arena);
    if (side->kind == SIDE_EDITION) {
        is_made = lower(arena, side, request, OUTPUT_IR, diags, &ir, result);
    } else if (side->kind == SIDE_COMPILER && must_parse) {
        is_made = compile_while_parsing(side, request, diags, &parser, &ir, &result->source);
    } else {
        if (must_parse)
            result->source = parse_source(arena, side, request, diags);
        is_made = (!must_parse || result->source.unit) &&
                  side_output(arena, side, request, OUTPUT_IR, diags, &ir);
    }
    if (!is_made)
        return false;
    diags->list.count = reported;
    compile_report_omissions(&result->omissions, diags);
    if (must_parse && !result->source.unit)
        diag_report(diags, DIAG_WARNING, (SourceLoc){.file = path},
                    "judging the IR alone, as the declarations cannot be read: %s",
                    parser.list.count ? parser.list.items[0].message : "no reason is given");
    return result->module.ref || read_module(arena, side, request, &ir, diags, result);
}

bool side_module(Arena *arena, const Side *side, const SideRequest *request, Diagnostics *diags,
                 SideModule *result) {
    Arena *scratch = arena_create();
    bool is_made = make_module(arena, side, request, text_new(scratch), diags, result);
    arena_destroy(scratch);
    return is_made;
}
