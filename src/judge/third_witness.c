/* The two witnesses share no model, so where one has a fault and the other is sure that there is
 * none, one of them is wrong. That is a *disagreement*. It is judged by the module, because the
 * verifier blames the function that drops an object, and a run stops in the one that touches it.
 *
 * Wrong values and wrong control flow are outside the verifier's field. A module that both pass is
 * therefore also run beside edition `spec`'s, and what differs there is simply a fault. */
#include "judge/third_witness.h"

#include "judge/evidence.h"
#include "judge/reference.h"
#include "judge/run.h"

#include <string.h>

/* Few runs find most faults. It takes all to claim that there is none where the verifier has one.
 */
enum { QUICK_RUNS = 12 };

static const char when_run[] = " when it is run", wrong_behaviour[] = "wrong behaviour";

bool third_witness_finds_wrong_behaviour(FuzzFinding finding) {
    return string_starts_with(finding.symptom, wrong_behaviour);
}

bool third_witness_gives(FuzzFinding finding) {
    return finding.kind == FINDING_DISAGREEMENT || strstr(finding.symptom, when_run);
}

static const RunVerdict *first_faulty(const Execution *execution) {
    for (size_t i = 0; i < execution->functions.count; i++)
        if (execution->functions.items[i].fault)
            return &execution->functions.items[i];
    return NULL;
}

static bool concerns_ownership(RunFaultKind kind) {
    return kind != RUN_UNINITIALIZED && kind != RUN_BAD_ACCESS && kind != RUN_ENDLESS;
}

/* A run ends at a hazard of the source's own, which may so hide a fault. */
static bool is_thorough(const RunVerdict *run) {
    return run && run->survival == RUN_SURVIVED && !run->hazard &&
           run->covered_instructions == run->instructions;
}

static bool refutes(Arena *arena, const SideModule *made, const char *function,
                    RunSettings settings) {
    Execution execution = judge_run_module(arena, made, settings);
    return !first_faulty(&execution) && is_thorough(execution_find(&execution, function));
}

/* The verifier judges a call by its declaration, though the module's own callee may never do all
 * that this allows. */
static void seek_confirmation(Arena *arena, const SideModule *made, const FunctionVerdict *faulty,
                              RunTestimony *testimony) {
    if (refutes(arena, made, faulty->name, (RunSettings){0}) &&
        refutes(arena, made, faulty->name, (RunSettings){faulty->name, .isolates = true})) {
        FuzzFinding alarm = finding_of_fault(arena, faulty, faulty->faults.items);
        alarm.kind = FINDING_DISAGREEMENT;
        alarm.symptom = arena_printf(arena, "only verify finds %s", alarm.symptom);
        vec_push(arena, &testimony->findings, alarm);
    }
}

static void compare_with_specification(Arena *arena, const SideModule *made,
                                       RunTestimony *testimony) {
    IrModule reference = {0};
    if (!reference_lower(arena, made->source, &reference))
        return;
    BehaviourVec behaviours =
        execute_both(arena, reference.ref,
                     &(ExecuteRequest){made->module.ref, made->source.unit, made->source.options,
                                       reference.ref, .settings.runs = QUICK_RUNS});
    module_dispose(&reference);
    for (size_t i = 0; i < behaviours.count && !testimony->findings.count; i++) {
        const Behaviour *behaviour = &behaviours.items[i];
        if (behaviour->differs && !behaviour->is_missing[0] && !behaviour->is_missing[1])
            vec_push(arena, &testimony->findings,
                     (FuzzFinding){
                         FINDING_UNSOUND, arena_printf(arena, "%s%s", wrong_behaviour, when_run),
                         evidence_of_behaviour(arena, behaviour), .function = behaviour->name});
    }
}

RunTestimony third_witness_hear(Arena *arena, const SideModule *made,
                                const Verification *verification, bool seeks_disagreement) {
    RunTestimony testimony = {0};
    for (size_t i = 0; i < verification->functions.count; i++)
        if (verification->functions.items[i].faults.count) {
            if (seeks_disagreement)
                seek_confirmation(arena, made, &verification->functions.items[i], &testimony);
            return testimony;
        }
    Execution execution = judge_run_module(arena, made, (RunSettings){.runs = QUICK_RUNS});
    const RunVerdict *shown = first_faulty(&execution);
    if (!shown) {
        compare_with_specification(arena, made, &testimony);
        return testimony;
    }
    const char *name = run_fault_name(shown->fault->kind), *story = evidence_of_run(arena, shown);
    vec_push(arena, &testimony.findings,
             (FuzzFinding){FINDING_UNSOUND, arena_printf(arena, "%s%s", name, when_run), story,
                           .function = shown->name});
    if (seeks_disagreement && verification->status == STATUS_OK &&
        concerns_ownership(shown->fault->kind))
        vec_push(arena, &testimony.findings,
                 (FuzzFinding){FINDING_DISAGREEMENT, arena_printf(arena, "only run finds %s", name),
                               story, .function = shown->name});
    return testimony;
}
