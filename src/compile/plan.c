/* From a file's own flags to its jobs. The user's flags are added to each configuration, which is
 * then divided by architecture, as the driver would divide it. Those that come out alike are one.
 */
#include "compile/driver.h"
#include "compile/driver_target.h"
#include "compile/foundation.h"
#include "compile/planner.h"
#include "compile/prefix_header.h"
#include "support/words.h"

bool planner_select_flags(Planner *planner, const StringVec *words, CompileJob *job,
                          StringVec *dropped) {
    Plan *plan = &planner->plan;
    job->keeps_debug_info = planner->request->keeps_debug_info;
    return driver_select_flags(plan->arena, words, job, dropped, &plan->flag_files, planner->diags);
}

static void add_if_distinct(Planner *planner, CompileJob job, JobList *jobs) {
    Arena *arena = planner->plan.arena;
    /* These suit both dialects. They come last, so that a project's own headers come first. */
    strings_append(arena, &job.flags, planner->foundation_flags.items,
                   planner->foundation_flags.count);
    /* libstdc++ needs __GNUC__, which only the driver defines unasked. */
    if (planner->foundation_flags.count && job.dialect == FLAGS_OF_CC1 &&
        !words_last_value(&job.flags, "-fgnuc-version=*"))
        vec_push(arena, &job.flags, "-fgnuc-version=4.2.1");
    for (size_t i = 0; i < jobs->count; i++)
        if (string_equal(plan_flags_key(arena, &jobs->items[i]), plan_flags_key(arena, &job)))
            return;
    vec_push(arena, jobs, job);
}

void planner_add_configuration(Planner *planner, CompileJob job, JobList *jobs) {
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
        AddedFlags for_architecture = {arena, own, .compiler = planner->plan.compiler};
        if (job.dialect == FLAGS_OF_DRIVER)
            one.flags = own;
        else if (!added_flags_apply(architectures.count > 1 ? &for_architecture : &planner->added,
                                    &one, planner->diags))
            return;
        add_if_distinct(planner, one, jobs);
    }
}

void planner_add_file(Planner *planner, JobList jobs) {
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

static bool prepare(Planner *planner) {
    Arena *arena = planner->plan.arena;
    const PlanRequest *request = planner->request;
    CompileJob user = {.path = request->files.count == 1 ? request->files.items[0] : "-"};
    bool is_ready =
        planner_select_flags(planner, &request->added_flags, &user, &planner->dropped_flags);
    prefix_header_use_source(arena, &user);
    planner->plan.added_flags = user.flags;
    planner->added = (AddedFlags){arena, user.flags, .compiler = request->compiler};
    return is_ready && (!request->gnustep_foundation ||
                        foundation_flags(arena, planner->diags, &planner->foundation_flags));
}

Plan plan_create(Arena *arena, const PlanRequest *request, Diagnostics *diags) {
    Planner planner = {.plan = {.arena = arena, .compiler = request->compiler},
                       .request = request,
                       .diags = diags};
    if (!prepare(&planner))
        return planner.plan;
    if (request->database)
        plan_database(&planner);
    else
        for (size_t i = 0; i < request->files.count; i++)
            plan_source(&planner, request->files.items[i]);
    if (planner.dropped_flags.count)
        diag_report(diags, DIAG_NOTE, NO_LOC, "compiling without %s",
                    words_join(arena, &planner.dropped_flags));
    return planner.plan;
}
