/* The configurations that a source has by itself: one for each RUN line that generates code, or
 * else the default. */
#include "compile/driver_target.h"
#include "compile/flags.h"
#include "compile/planner.h"
#include "ir/module.h"
#include "runline/compilations.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <string.h>
#include <unistd.h>

/* A source whose name says nothing, as stdin's, is Objective-C unless its flags say otherwise. */
static CompileJob job_for(Arena *arena, const char *directory, const char *path) {
    CompileJob job = {.path = path, .directory = directory};
    if (!words_find_choice(".m|.mi|.mm|.M|.mii|.c|.i|.cc|.cpp|.cxx", path_extension(path), NULL))
        words_split(arena, "-x objective-c", &job.flags);
    return job;
}

/* Gives a job its own flags, in a list that it shares with no other. */
static void configure(Planner *planner, CompileJob job, FlagDialect dialect, const StringVec *flags,
                      JobList *jobs) {
    job = job_copy(planner->plan.arena, &job);
    job.dialect = dialect;
    if (dialect == FLAGS_OF_CC1)
        flags_append_without_actions(planner->plan.arena, flags, &job.flags);
    if (dialect == FLAGS_OF_CC1 ||
        planner_select_flags(planner, flags, &job, &planner->dropped_flags))
        planner_add_configuration(planner, job, jobs);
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
        /* Foundation's own macros throw and catch, as does C++'s library. */
        if (planner->request->gnustep_foundation)
            words_split(arena, "-fexceptions -fobjc-exceptions -fcxx-exceptions", &flags);
    }
    configure(planner, job, is_replaced ? FLAGS_OF_DRIVER : FLAGS_OF_CC1, &flags, jobs);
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
    configure(planner, job, compilation->uses_driver ? FLAGS_OF_DRIVER : FLAGS_OF_CC1,
              &compilation->flags, jobs);
}

static void add_leading_run_line(Planner *planner, CompileJob job, const TestCompilations *found,
                                 JobList *jobs) {
    Arena *arena = planner->plan.arena;
    const TestCompilation *leading = leading_compilation(found);
    StringVec distinct = {0};
    for (const TestCompilation *each = found->items; each < found->items + found->count; each++) {
        StringVec flags = {0};
        flags_append_without_actions(arena, &each->flags, &flags);
        if ((each == leading || each->generates_code) &&
            !strings_contain(&distinct, words_join(arena, &flags)))
            vec_push(arena, &distinct, words_join(arena, &flags));
    }
    if (distinct.count > 1)
        diag_report(planner->diags, DIAG_NOTE, (SourceLoc){.file = job.path},
                    "taking RUN line %u, of %zu configurations", leading->loc.line, distinct.count);
    add_run_line(planner, job, leading, jobs);
}

static void add_own_configurations(Planner *planner, CompileJob job, JobList *jobs) {
    Arena *arena = planner->plan.arena;
    bool wants_all = planner->request->scope == PLAN_ALL_CONFIGURATIONS, has_any = false;
    ScriptRequest script = {.name = job.path,
                            .path = job.path,
                            .source = job.text,
                            .length = job.length,
                            .temporary_path = arena_printf(arena, "%s.tmp", job.path),
                            .features = planner->request->features,
                            .substitutions = planner->request->substitutions,
                            .configured = map_get(&planner->request->configured, job.path),
                            .takes_every_branch = wants_all};
    Diagnostics faults = diag_new(arena);
    TestCompilations found = test_compilations(arena, &script, &faults);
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
        add_leading_run_line(planner, job, &found, jobs);
    else if (!found.count && !is_hopeless)
        add_default(planner, job, jobs);
}

/* Whether another compiler could not read it again after us. */
static bool is_stream(const char *path) {
    return words_find_choice("/dev/stdin|/dev/fd/0|/proc/self/fd/0", path, NULL) ||
           (access(path, F_OK) == 0 && !file_is_regular(path) && !file_is_folder(path));
}

void plan_source(Planner *planner, const char *path) {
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
    planner_add_file(planner, jobs);
}
