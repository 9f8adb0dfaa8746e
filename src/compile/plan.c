#include "compile/plan.h"

#include "compile/added_flags.h"
#include "compile/build_command.h"
#include "compile/database.h"
#include "compile/driver.h"
#include "compile/driver_target.h"
#include "compile/flags.h"
#include "compile/foundation.h"
#include "compile/prefix_header.h"
#include "compile/source.h"
#include "ir/module.h"
#include "runline/compilations.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <string.h>
#include <unistd.h>

typedef VEC(CompileJob) JobList;

typedef struct {
    Plan plan;
    const PlanRequest *request;
    Diagnostics *diags;
    AddedFlags added;
    StringVec foundation_flags;
    StringVec dropped_flags;
} Planner;

/* A source whose name says nothing, as stdin's, is Objective-C unless its flags say otherwise. */
static CompileJob job_for(Arena *arena, const char *directory, const char *path) {
    CompileJob job = {.path = path, .directory = directory};
    if (!words_find_choice(".m|.mi|.mm|.M|.mii|.c|.i|.cc|.cpp|.cxx", path_extension(path), NULL))
        words_split(arena, "-x objective-c", &job.flags);
    return job;
}

static bool select_flags(Planner *planner, const StringVec *words, CompileJob *job,
                         StringVec *dropped) {
    Plan *plan = &planner->plan;
    driver_list_response_files(plan->arena, words, job->directory, &plan->flag_files);
    return driver_select_flags(plan->arena, words, job, dropped, planner->diags);
}

/* Gives a job its own flags, in a list that it shares with no other. */
static bool configure(Planner *planner, CompileJob *job, FlagDialect dialect,
                      const StringVec *flags) {
    Arena *arena = planner->plan.arena;
    StringVec language = job->flags;
    job->dialect = dialect;
    job->flags = (StringVec){0};
    strings_append(arena, &job->flags, language.items, language.count);
    if (dialect == FLAGS_OF_DRIVER)
        return select_flags(planner, flags, job, &planner->dropped_flags);
    for (size_t i = 0; i < flags->count; i++)
        if (!flags_is_action(flags->items[i]))
            vec_push(arena, &job->flags, flags->items[i]);
    return true;
}

static void add_if_distinct(Planner *planner, CompileJob job, JobList *jobs) {
    Arena *arena = planner->plan.arena;
    /* These suit both dialects. They come last, so that a project's own headers come first. */
    strings_append(arena, &job.flags, planner->foundation_flags.items,
                   planner->foundation_flags.count);
    for (size_t i = 0; i < jobs->count; i++)
        if (string_equal(plan_flags_key(arena, &jobs->items[i]), plan_flags_key(arena, &job)))
            return;
    vec_push(arena, jobs, job);
}

/* Completes a job that has its own flags: it becomes one for each architecture that they name. */
static void add_configuration(Planner *planner, CompileJob job, JobList *jobs) {
    Arena *arena = planner->plan.arena;
    if (job.dialect == FLAGS_OF_DRIVER) {
        added_flags_apply(&planner->added, &job, planner->diags);
        driver_imply_target(arena, &job.flags);
        prefix_header_use_source(arena, &job);
    }
    StringVec flags = job.dialect == FLAGS_OF_DRIVER ? job.flags : planner->added.flags;
    StringVec architectures = driver_take_architectures(arena, &flags);
    for (size_t i = 0; i < architectures.count || i == 0; i++) {
        CompileJob one = job;
        StringVec own = {0};
        strings_append(arena, &own, flags.items, flags.count);
        if (architectures.count)
            strings_append(arena, &own, (const char *[]){"-arch", architectures.items[i]}, 2);
        if (architectures.count > 1)
            one.configuration =
                arena_printf(arena, "%s%s%s", job.configuration ? job.configuration : "",
                             job.configuration ? ", " : "", architectures.items[i]);
        AddedFlags for_architecture = {arena, .flags = own};
        if (job.dialect == FLAGS_OF_DRIVER)
            one.flags = own;
        else if (!added_flags_apply(architectures.count > 1 ? &for_architecture : &planner->added,
                                    &one, planner->diags))
            return;
        add_if_distinct(planner, one, jobs);
    }
}

static void add_file(Planner *planner, JobList jobs) {
    Arena *arena = planner->plan.arena;
    if (jobs.count > 1 && planner->request->scope == PLAN_FIRST_CONFIGURATION) {
        diag_report(planner->diags, DIAG_NOTE,
                    (SourceLoc){.file = job_locate(arena, jobs.items, jobs.items->path)},
                    "taking the first of %zu configurations: %s", jobs.count,
                    jobs.items->configuration);
        jobs.count = 1;
    }
    if (jobs.count == 1)
        jobs.items->configuration = NULL;
    for (size_t i = 0; i < jobs.count; i++)
        vec_push(arena, &planner->plan.jobs, jobs.items[i]);
}

static void add_default(Planner *planner, CompileJob job, JobList *jobs) {
    Arena *arena = planner->plan.arena;
    const StringVec *added = &planner->added.flags;
    bool is_replaced = driver_names_target(added) || words_last_value(added, "-fobjc-runtime=*");
    StringVec flags = {0};
    if (is_replaced) {
        words_split(arena, "-fobjc-arc -fblocks", &flags);
        /* Elsewhere the driver's own runtime has no ARC. */
        if (!driver_names_apple_target(added) && !words_last_value(added, "-fobjc-runtime=*") &&
            !strings_contain(added, "-fno-objc-arc"))
            vec_push(arena, &flags, flags_default_runtime);
    } else {
        flags_append_default(arena, &flags);
        /* Foundation's own macros throw and catch. */
        if (planner->request->gnustep_foundation)
            words_split(arena, "-fexceptions -fobjc-exceptions", &flags);
    }
    if (configure(planner, &job, is_replaced ? FLAGS_OF_DRIVER : FLAGS_OF_CC1, &flags))
        add_configuration(planner, job, jobs);
}

/* The one that stands for a test: its first that starts cc1 itself, or else its first. */
static const TestCompilation *leading_compilation(const TestCompilations *found) {
    for (size_t i = 0; i < found->count; i++)
        if (!found->items[i].uses_driver)
            return &found->items[i];
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i].generates_code)
            return &found->items[i];
    return found->items;
}

static void add_run_line(Planner *planner, CompileJob job, const TestCompilation *compilation,
                         JobList *jobs) {
    job.configuration = arena_printf(planner->plan.arena, "RUN line %u", compilation->loc.line);
    if (configure(planner, &job, compilation->uses_driver ? FLAGS_OF_DRIVER : FLAGS_OF_CC1,
                  &compilation->flags))
        add_configuration(planner, job, jobs);
}

static void add_own_configurations(Planner *planner, CompileJob job, JobList *jobs) {
    Arena *arena = planner->plan.arena;
    ScriptRequest script = {.name = job.path,
                            .path = job.path,
                            .source = job.text,
                            .length = job.length,
                            .temporary_path = arena_printf(arena, "%s.tmp", job.path),
                            .features = planner->request->features,
                            .substitutions = planner->request->substitutions};
    Diagnostics faults = diag_new(arena);
    TestCompilations found = test_compilations(arena, &script, &faults);
    bool wants_all = planner->request->scope == PLAN_ALL_CONFIGURATIONS, has_any = false;
    /* A line that is not understood may hide a configuration. */
    bool is_hopeless = !found.count && faults.status == STATUS_ERROR &&
                       memmem(job.text, job.length, "%clang", strlen("%clang"));
    for (size_t i = 0; i < faults.list.count && (wants_all || is_hopeless); i++)
        diag_report(planner->diags, is_hopeless ? DIAG_ERROR : DIAG_REFUSAL,
                    faults.list.items[i].loc, "%s", faults.list.items[i].message);
    for (size_t i = 0; wants_all && i < found.count; i++)
        if (found.items[i].generates_code) {
            add_run_line(planner, job, &found.items[i], jobs);
            has_any = true;
        }
    if (found.count && !has_any)
        add_run_line(planner, job, leading_compilation(&found), jobs);
    else if (!found.count && !is_hopeless)
        add_default(planner, job, jobs);
}

/* Whether another compiler could not read it again after us. */
static bool is_stream(const char *path) {
    return words_find_choice("/dev/stdin|/dev/fd/0|/proc/self/fd/0", path, NULL) ||
           (access(path, F_OK) == 0 && !file_is_regular(path) && !file_is_folder(path));
}

static void plan_file(Planner *planner, const char *path) {
    Arena *arena = planner->plan.arena;
    CompileJob job = job_for(arena, NULL, path);
    if (path_names_ir(path)) {
        vec_push(arena, &planner->plan.jobs, job);
        return;
    }
    bool is_passed_on = is_stream(path);
    Text source = text_new(arena);
    if (planner->request->text)
        text_append(&source, planner->request->text);
    else if (!compile_read_source(NULL, path, planner->diags, &source))
        return;
    job.text = source.data;
    job.length = source.length;
    if (is_passed_on) {
        if (!job.flags.count)
            strings_append(arena, &job.flags,
                           (const char *[]){"-x", flags_language_of(path_extension(path))}, 2);
        job.path = "-";
    }
    JobList jobs = {0};
    add_own_configurations(planner, job, &jobs);
    add_file(planner, jobs);
}

static bool is_objective_c(const CompileJob *job) {
    const char *language = words_last_value(&job->flags, "-x *");
    language = language ? language : words_last_value(&job->flags, "-x*");
    if (language && !string_equal(language, "none"))
        return string_starts_with(language, "objective-c") || string_starts_with(language, "objc");
    return strings_contain(&job->flags, "-ObjC") || strings_contain(&job->flags, "-ObjC++") ||
           words_find_choice(".m|.mi|.mm|.M|.mii", path_extension(job->path), NULL);
}

/* Not so a command that precompiles a header, preprocesses or analyses; nor one of cc1's, which a
 * build's tracer saw the driver start. */
static bool generates_code(const CompileJob *job) {
    for (size_t i = 0; i < job->flags.count; i++) {
        const char *word = job->flags.items[i];
        bool names_language =
            string_starts_with(word, "-x") || (i && string_equal(job->flags.items[i - 1], "-x"));
        if (words_find_choice("-E|-M|-MM|--analyze|--precompile|-emit-pch|-cc1", word, NULL) ||
            (names_language && string_ends_with(word, "-header")))
            return false;
    }
    return true;
}

/* Returns the number of entries that it took. */
static size_t plan_entries(Planner *planner, const FileEntries *entries, bool is_named) {
    Arena *arena = planner->plan.arena;
    JobList jobs = {0};
    size_t taken = 0;
    for (size_t i = 0; i < entries->count; i++) {
        const DatabaseEntry *entry = entries->items[i];
        CompileJob job = {entry->file, entry->directory,
                          .configuration = arena_printf(arena, "entry %zu", entry->number)};
        StringVec flags = build_command_flags(arena, &entry->command), dropped = {0};
        if (!select_flags(planner, &flags, &job, &dropped) || !generates_code(&job) ||
            !(is_named || is_objective_c(&job)))
            continue;
        for (size_t j = 0; j < dropped.count; j++)
            if (!strings_contain(&planner->dropped_flags, dropped.items[j]))
                vec_push(arena, &planner->dropped_flags, dropped.items[j]);
        add_configuration(planner, job, &jobs);
        taken++;
    }
    add_file(planner, jobs);
    return taken;
}

/* NULL stands for the whole database. */
static void plan_database_folder(Planner *planner, const Database *database, const char *folder) {
    Arena *arena = planner->plan.arena;
    const char *prefix = folder ? path_join(arena, file_real_path(arena, folder), "") : "";
    size_t taken = 0;
    for (size_t i = 0; i < database->files.count; i++) {
        const DatabaseEntry *first = database->files.items[i]->items[0];
        if (!folder ||
            string_starts_with(
                file_real_path(arena, path_join(arena, first->directory, first->file)), prefix))
            taken += plan_entries(planner, database->files.items[i], false);
    }
    if (!taken)
        diag_report(planner->diags, DIAG_ERROR, (SourceLoc){.file = database->path},
                    "there is no command for Objective-C in %s", folder ? folder : "this database");
}

static void plan_database(Planner *planner, const Database *database) {
    const StringVec *files = &planner->request->files;
    vec_push(planner->plan.arena, &planner->plan.flag_files, database->path);
    if (!files->count)
        plan_database_folder(planner, database, NULL);
    for (size_t i = 0; i < files->count; i++) {
        const FileEntries *entries = database_find(planner->plan.arena, database, files->items[i]);
        if (file_is_folder(files->items[i]))
            plan_database_folder(planner, database, files->items[i]);
        else if (!entries || !plan_entries(planner, entries, true))
            diag_report(planner->diags, DIAG_ERROR, (SourceLoc){.file = database->path},
                        "there is no command for %s", files->items[i]);
    }
}

static bool prepare(Planner *planner) {
    Arena *arena = planner->plan.arena;
    const PlanRequest *request = planner->request;
    CompileJob user = {.path = request->files.count == 1 ? request->files.items[0] : "-"};
    bool is_ready = select_flags(planner, &request->added_flags, &user, &planner->dropped_flags);
    prefix_header_use_source(arena, &user);
    planner->added = (AddedFlags){arena, .flags = user.flags};
    return is_ready && (!request->gnustep_foundation ||
                        foundation_flags(arena, planner->diags, &planner->foundation_flags));
}

Plan plan_create(Arena *arena, const PlanRequest *request, Diagnostics *diags) {
    Planner planner = {.plan = {.arena = arena}, .request = request, .diags = diags};
    Database database;
    if (!prepare(&planner))
        return planner.plan;
    if (!request->database)
        for (size_t i = 0; i < request->files.count; i++)
            plan_file(&planner, request->files.items[i]);
    else if (database_read(arena, request->database, diags, &database))
        plan_database(&planner, &database);
    if (planner.dropped_flags.count)
        diag_report(diags, DIAG_NOTE, NO_LOC, "compiling without %s",
                    words_join(arena, &planner.dropped_flags));
    return planner.plan;
}
