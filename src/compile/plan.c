#include "compile/plan.h"

#include "compile/database.h"
#include "compile/driver.h"
#include "compile/flags.h"
#include "compile/foundation.h"
#include "compile/source.h"
#include "runline/cc1_flags.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <unistd.h>

typedef struct {
    Plan plan;
    const PlanRequest *request;
    Diagnostics *diags;
    StringVec foundation_flags;
    StringVec dropped_flags;
} Planner;

/* A source whose name says nothing, as stdin's, is Objective-C unless its flags say otherwise. */
static CompileJob job_for(Arena *arena, const char *directory, const char *path) {
    CompileJob job = {.path = path, .directory = directory};
    if (!words_find_choice(".m|.mi|.mm|.c|.i|.cc|.cpp|.cxx", path_extension(path), NULL))
        words_split(arena, "-x objective-c", &job.flags);
    return job;
}

static void add_job(Planner *planner, CompileJob job) {
    Arena *arena = planner->plan.arena;
    /* These suit both dialects. They come last, so that a project's own headers come first. */
    strings_append(arena, &job.flags, planner->foundation_flags.items,
                   planner->foundation_flags.count);
    vec_push(arena, &planner->plan.jobs, job);
}

static bool load_source(Planner *planner, CompileJob *job) {
    Text source = text_new(planner->plan.arena);
    if (job->text)
        return true;
    if (!compile_read_source(job->directory, job->path, planner->diags, &source))
        return false;
    job->text = source.data;
    job->length = source.length;
    return true;
}

static void plan_with_driver_flags(Planner *planner, CompileJob job, const StringVec *flags) {
    job.dialect = FLAGS_OF_DRIVER;
    if (driver_select_flags(planner->plan.arena, flags, &job, &planner->dropped_flags,
                            planner->diags) &&
        (!string_equal(job.path, "-") || load_source(planner, &job)))
        add_job(planner, job);
}

static void plan_with_own_flags(Planner *planner, CompileJob job) {
    Arena *arena = planner->plan.arena;
    job.dialect = FLAGS_OF_CC1;
    if (!load_source(planner, &job))
        return;
    StringVec written = {0};
    size_t reported = planner->diags->list.count;
    if (!runline_cc1_flags(arena, job.path, job.text, job.length, planner->diags, &written)) {
        if (planner->diags->list.count > reported)
            return;
        flags_append_default(arena, &written);
        /* Foundation's own macros throw and catch. */
        if (planner->request->gnustep_foundation)
            words_split(arena, "-fexceptions -fobjc-exceptions", &written);
    }
    for (size_t i = 0; i < written.count; i++)
        if (!flags_is_action(written.items[i]))
            vec_push(arena, &job.flags, written.items[i]);
    add_job(planner, job);
}

static void plan_entry(Planner *planner, const DatabaseEntry *entry) {
    Arena *arena = planner->plan.arena;
    const StringVec *given = planner->request->driver_flags;
    if (given)
        plan_with_driver_flags(
            planner, job_for(arena, NULL, path_join(arena, entry->directory, entry->file)), given);
    else
        plan_with_driver_flags(planner, job_for(arena, entry->directory, entry->file),
                               &entry->flags);
}

static void plan_whole_database(Planner *planner, const Database *database) {
    size_t found = 0;
    for (size_t i = 0; i < database->entries.count; i++)
        if (string_equal(path_extension(database->entries.items[i]->file), ".m")) {
            plan_entry(planner, database->entries.items[i]);
            found++;
        }
    if (!found)
        diag_report(planner->diags, DIAG_ERROR, (SourceLoc){.file = database->path},
                    "there is no .m file in this database");
}

/* Whether another compiler could not read it again after us. */
static bool is_stream(const char *path) {
    return words_find_choice("/dev/stdin|/dev/fd/0|/proc/self/fd/0", path, NULL) ||
           (access(path, F_OK) == 0 && !file_is_regular(path) && !file_is_folder(path));
}

/* Reads the source now, to pass it on as stdin. */
static bool take_stream(Planner *planner, CompileJob *job) {
    if (!load_source(planner, job))
        return false;
    const char *extension = path_extension(job->path);
    if (!job->flags.count)
        strings_append(planner->plan.arena, &job->flags,
                       (const char *[]){"-x", flags_language_of(extension)}, 2);
    job->path = "-";
    return true;
}

static void plan_file(Planner *planner, const Database *database, const char *path) {
    CompileJob job = job_for(planner->plan.arena, NULL, path);
    if (!database && is_stream(path) && !take_stream(planner, &job))
        return;
    if (planner->request->driver_flags) {
        plan_with_driver_flags(planner, job, planner->request->driver_flags);
    } else if (database) {
        const DatabaseEntry *entry = database_find(planner->plan.arena, database, path);
        if (entry)
            plan_entry(planner, entry);
        else
            diag_report(planner->diags, DIAG_ERROR, (SourceLoc){.file = database->path},
                        "there is no command for %s", path);
    } else {
        plan_with_own_flags(planner, job);
    }
}

Plan plan_create(Arena *arena, const PlanRequest *request, Diagnostics *diags) {
    Planner planner = {
        .plan = {.arena = arena, .edition = request->edition}, .request = request, .diags = diags};
    Database database = {0};
    if ((request->gnustep_foundation &&
         !foundation_flags(arena, diags, &planner.foundation_flags)) ||
        (request->database && !database_read(arena, request->database, diags, &database)))
        return planner.plan;

    if (request->database && !request->files.count)
        plan_whole_database(&planner, &database);
    for (size_t i = 0; i < request->files.count; i++)
        plan_file(&planner, request->database ? &database : NULL, request->files.items[i]);
    if (planner.dropped_flags.count)
        diag_report(diags, DIAG_NOTE, NO_LOC, "compiling without %s",
                    words_join(arena, &planner.dropped_flags));
    return planner.plan;
}

const char *plan_flags_key(Arena *arena, const CompileJob *job) {
    return arena_printf(arena, "%u\n%s\n%s\n%s", (unsigned)job->dialect,
                        job->directory ? job->directory : "", path_extension(job->path),
                        words_join(arena, &job->flags));
}

/* Asking the driver takes longer than lowering a small file, and a project's files share flags. */
static const StringVec *expansion_of(Arena *arena, Plan *plan, const CompileJob *job,
                                     Diagnostics *diags) {
    const char *key = plan_flags_key(arena, job);
    StringVec *words = map_get(&plan->expansions, key);
    if (words)
        return words;
    words = ARENA_NEW(plan->arena, StringVec);
    if (!driver_expand(plan->arena, job, diags, words))
        return NULL;
    map_put(plan->arena, &plan->expansions, key, words);
    return words;
}

bool plan_cc1_words(Arena *arena, Plan *plan, const CompileJob *job, Diagnostics *diags,
                    StringVec *words) {
    const StringVec *flags =
        job->dialect == FLAGS_OF_CC1 ? &job->flags : expansion_of(arena, plan, job, diags);
    if (!flags)
        return false;
    if (job->dialect == FLAGS_OF_DRIVER)
        strings_append(arena, words, (const char *[]){"-main-file-name", path_name(job->path)}, 2);
    strings_append(arena, words, flags->items, flags->count);
    vec_push(arena, words, job->path);
    return true;
}

static void add_source(const Plan *plan, const CompileJob *job, CompileOptions *options) {
    options->edition = plan->edition;
    options->directory = job->directory;
    options->input_text = job->text;
    options->input_length = job->length;
    options->shared_headers = job->shared_headers;
}

bool plan_options(Arena *arena, Plan *plan, const CompileJob *job, OutputKind kind,
                  Diagnostics *diags, CompileOptions *options) {
    StringVec words = {0};
    vec_push(arena, &words, flags_action(kind));
    if (!plan_cc1_words(arena, plan, job, diags, &words) ||
        !flags_parse(arena, &words, diags, options))
        return false;
    add_source(plan, job, options);
    return true;
}

bool plan_options_for_reading(Arena *arena, Plan *plan, const CompileJob *job, Diagnostics *diags,
                              CompileOptions *options) {
    StringVec words = {0};
    if (!plan_cc1_words(arena, plan, job, diags, &words) ||
        !flags_parse_for_reading(arena, &words, diags, options))
        return false;
    add_source(plan, job, options);
    return true;
}
