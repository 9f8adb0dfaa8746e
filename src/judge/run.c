/* As with the verifier, the verdicts are on the module that the flags give. Where a compiler's has
 * a fault, the job is compiled again with line tables, for the sake of the stories. */
#include "judge/run.h"

#include "judge/reference.h"
#include "options/edition.h"
#include "tree/unit.h"

static Execution run_against(Arena *arena, const Side *side, const SideModule *made,
                             IrModule *reference, bool is_unvouched, RunSettings settings) {
    Execution execution = execute_module(
        arena,
        &(ExecuteRequest){made->module.ref, made->source.unit, made->source.options, reference->ref,
                          is_unvouched, made->records ? locate_operation : NULL, made->records,
                          settings, .is_given = side && side->is_given});
    module_dispose(reference);
    return execution;
}

static bool has_hazard(const Execution *execution) {
    for (size_t i = 0; i < execution->functions.count; i++)
        if (execution->functions.items[i].hazard)
            return true;
    return false;
}

static bool has_undecided(const Execution *execution) {
    for (size_t i = 0; i < execution->functions.count; i++)
        if (execution->functions.items[i].survival == RUN_UNDECIDED)
            return true;
    return false;
}

static void adopt_decided(Execution *execution, Execution second) {
    execution->status = STATUS_OK;
    for (size_t i = 0; i < execution->functions.count; i++) {
        RunVerdict *verdict = &execution->functions.items[i];
        const RunVerdict *other =
            verdict->survival == RUN_UNDECIDED ? execution_find(&second, verdict->name) : NULL;
        if (other && other->survival != RUN_UNDECIDED)
            *verdict = *other;
        execution->status = status_worst(execution->status, survival_status(verdict->survival));
    }
}

/* Some of an edition's faults are in its tree, where they would pass for the source's. Parsing
 * takes longer than running, so it is repeated only if something is blamed on the source. */
static bool lower_afresh(Arena *arena, ParsedSource source, IrModule *reference) {
    CompileOptions *options = arena_copy(arena, source.options, sizeof *options);
    options->edition = edition_find("spec");
    return options->edition != source.options->edition &&
           reference_lower(
               arena,
               (ParsedSource){
                   compile_tree(arena, options, ARENA_BOX(arena, Diagnostics, .arena = arena)),
                   options},
               reference);
}

/* `made_by` is NULL if the side cannot be asked again. */
static Execution run_made(Arena *arena, const Side *side, const SideRequest *made_by,
                          const SideModule *made, RunSettings settings) {
    Arena *scratch = arena_create();
    IrModule reference = {0};
    bool is_partial = true;
    bool is_unvouched = !reference_lower_partly(scratch, made->source, &reference, &is_partial) &&
                        made_by &&
                        reference_compile(scratch, side, *made_by, made->source, &reference);
    Execution execution = run_against(arena, side, made, &reference, is_unvouched, settings);
    if (has_hazard(&execution) && lower_afresh(scratch, made->source, &reference))
        execution = run_against(arena, side, made, &reference, false, settings);
    if (is_partial && !is_unvouched && made_by && has_undecided(&execution) &&
        reference_compile(scratch, side, *made_by, made->source, &reference))
        adopt_decided(&execution, run_against(arena, side, made, &reference, true, settings));
    arena_destroy(scratch);
    return execution;
}

Execution judge_run_module(Arena *arena, const SideModule *made, RunSettings settings) {
    return run_made(arena, NULL, NULL, made, settings);
}

const RunVerdict *execution_find(const Execution *execution, const char *function) {
    for (size_t i = 0; i < execution->functions.count; i++)
        if (string_equal(execution->functions.items[i].name, function + (*function == '\01')))
            return &execution->functions.items[i];
    return NULL;
}

static void add_source_lines(Arena *arena, const Side *side, SideRequest request,
                             RunSettings settings, Execution *execution) {
    SideModule made;
    request.with_lines = true;
    request.with_source = false;
    if (!side_module(arena, side, &request, ARENA_BOX(arena, Diagnostics, .arena = arena), &made))
        return;
    Execution located = run_made(arena, side, &request, &made, settings);
    module_dispose(&made.module);
    for (size_t i = 0; i < execution->functions.count; i++) {
        RunVerdict *verdict = &execution->functions.items[i];
        const RunVerdict *twin = execution_find(&located, verdict->name);
        if (verdict->fault && twin && twin->fault && twin->fault->run == verdict->fault->run &&
            string_equal(twin->fault->cause, verdict->fault->cause))
            verdict->fault = twin->fault;
    }
}

bool judge_run_side(Arena *arena, const Side *side, SideRequest request, RunSettings settings,
                    Diagnostics *diags, Execution *execution) {
    SideModule made;
    request.allows_invalid = true;
    request.with_lines = side->kind == SIDE_EDITION; /* its records change nothing */
    Side reader = *side;
    if (side->kind != SIDE_EDITION)
        reader.edition = edition_find("spec");
    if (!side_module(arena, &reader, &request, diags, &made))
        return false;
    *execution = run_made(arena, side, &request, &made, settings);
    module_dispose(&made.module);
    if (side->is_given && execution->is_unrelated) {
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = made.name},
                    "this is not the IR of %s: they have no function in common",
                    made.source.unit->file);
        return false;
    }
    request.source = made.source;
    if (side->kind == SIDE_COMPILER && execution->status == STATUS_FINDING)
        add_source_lines(arena, side, request, settings, execution);
    return true;
}
