/* A *chain* is a row of modules, each validated against the one before. If every link holds, the
 * last module keeps what the first promised. There are up to two chains:
 *
 * - The outputs of the pipeline's prefixes (pipeline.h). They are what the optimiser really gives,
 *   even through a wrapper, but a step such as `default<O2>` is hundreds of passes.
 * - Where a step is such a group, the dumps of one traced run, and then the real output. Each link
 *   is one pass. In a large module only the functions that the first chain could not pass are
 *   traced, as the cost is the size of the module times the number of functions.
 *
 * A function is faulty if either chain finds a fault, and otherwise sound if either holds. */
#include "judge/passes.h"

#include "ir/instruction.h"
#include "judge/optimizer.h"
#include "judge/origin.h"
#include "judge/pipeline.h"
#include "judge/validate.h"
#include "verify/source/symbol.h"

#include <string.h>

/* In bytes of the module times functions traced: for all of them, and for those in question. */
enum { TRACE_ALL_BUDGET = 500 * 1000, TRACE_BUDGET = 10 * 1000 * 1000 };

typedef struct {
    Arena *arena;
    const Passes *passes;
    const StringVec *opt;
    const Side *side;
    Stage *input;
    Diagnostics *diags;
    Text output; /* of the whole pipeline; empty if the first chain did not get there */
    const char *breakdown;
} PipelineRun;

typedef struct {
    const PipelineRun *run;
    Diagnostics diags; /* of its modules */
    Stage *last;
    const Map *only; /* the functions that are judged, or NULL for all */
    VEC(FunctionVerdict *) functions;
    Map by_name;
    const char *break_reason; /* why it can go no further, or NULL */
} Chain;

static FunctionVerdict *verdict_for(Chain *chain, const char *name) {
    Arena *arena = chain->run->arena;
    FunctionVerdict *verdict = map_get(&chain->by_name, name);
    if (!verdict) {
        verdict = ARENA_BOX(arena, FunctionVerdict, .name = arena_strdup(arena, name));
        map_put(arena, &chain->by_name, name, verdict);
        vec_push(arena, &chain->functions, verdict);
    }
    return verdict;
}

static void chain_start(Chain *chain, const PipelineRun *run, const Map *only) {
    *chain = (Chain){run, diag_new(run->arena), run->input, .only = only};
    for (LLVMValueRef function = LLVMGetFirstFunction(run->input->module.ref); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function))
            verdict_for(chain, plain_symbol(value_name(function)));
}

static void chain_move_to(Chain *chain, Stage *next) {
    if (chain->last != chain->run->input)
        stage_dispose(chain->last);
    chain->last = next;
}

static void leave_undecided(FunctionVerdict *verdict, const char *reason) {
    if (verdict->soundness != FUNCTION_SOUND)
        return;
    verdict->soundness = FUNCTION_UNDECIDED;
    verdict->reason = reason;
}

static void chain_finish(Chain *chain) {
    for (size_t i = 0; chain->break_reason && i < chain->functions.count; i++)
        leave_undecided(chain->functions.items[i], chain->break_reason);
    chain_move_to(chain, NULL);
}

/* Later passes move a fault about, and are not to blame for it. */
static void record(Chain *chain, const FunctionVerdict *found, FaultOrigin pass,
                   const Stage *next) {
    Arena *arena = chain->run->arena;
    FunctionVerdict *verdict = verdict_for(chain, found->name), earlier = *verdict;
    if (found->soundness == FUNCTION_UNDECIDED)
        leave_undecided(verdict, arena_printf(arena, "after %s, %s", pass.name, found->reason));
    if (!found->faults.count)
        return;
    const FaultOrigin *origin =
        chain->run->passes->shows_functions
            ? origin_showing(arena, pass, found->name, chain->last->module.ref, next->module.ref)
            : arena_copy(arena, &pass, sizeof pass);
    for (size_t i = 0; i < found->faults.count; i++) {
        Fault fault = found->faults.items[i];
        fault.origin = origin;
        if (!verdict_has_fault(&earlier, fault.kind))
            vec_push(arena, &verdict->faults, fault);
    }
    *verdict =
        (FunctionVerdict){verdict->name, found->loc, FUNCTION_FAULTY, .faults = verdict->faults};
}

/* It is a fault of its own only where the verifier has no better name for it. */
static void record_invalid(Chain *chain, const char *objection, FaultOrigin pass,
                           const Stage *next) {
    Arena *arena = chain->run->arena;
    LLVMValueRef function = module_invalid_function(arena, &next->module);
    if (!function)
        return;
    FunctionVerdict found = {.name = plain_symbol(value_name(function))};
    if (verdict_for(chain, found.name)->faults.count)
        return;
    Fault fault = {FAULT_INVALID_IR, fault_kind_name(FAULT_INVALID_IR),
                   .message = "LLVM's verifier rejects it"};
    for (size_t length; *objection; objection += length + (objection[length] == '\n')) {
        length = strcspn(objection, "\n");
        vec_push(arena, &fault.story, (StoryLine){.text = arena_strndup(arena, objection, length)});
    }
    vec_push(arena, &found.faults, fault);
    record(chain, &found, pass, next);
}

/* Passes promise nothing for invalid IR, so the chain breaks there unless that is its end. */
static void chain_extend(Chain *chain, const char *ir, size_t length, FaultOrigin pass,
                         bool is_end) {
    Arena *arena = chain->run->arena;
    Stage *next = stage_read("its output", ir, length, &chain->diags);
    if (!next) {
        chain->break_reason = arena_printf(arena, "%s gives IR that cannot be read: %s", pass.name,
                                           vec_last(&chain->diags.list).message);
        return;
    }
    Verification found = validate_stage(arena, (VerifyRequest){0}, chain->last, next, chain->only);
    for (size_t i = 0; i < found.functions.count; i++)
        record(chain, &found.functions.items[i], pass, next);
    const char *objection = module_verify(arena, &next->module);
    if (objection)
        record_invalid(chain, objection, pass, next);
    if (objection && (!is_end || !module_invalid_function(arena, &next->module)))
        chain->break_reason = arena_printf(arena, "%s gives invalid IR: %.*s", pass.name,
                                           (int)strcspn(objection, "\n"), objection);
    chain_move_to(chain, next);
}

static void report_failure(const PipelineRun *run, const char *what, const ProcessResult *result) {
    diag_report(run->diags, DIAG_ERROR, (SourceLoc){.file = run->side->name}, "%s %s%s%s",
                run->opt ? run->passes->opt : "LLVM", what, result->err.length ? ":\n" : "",
                external_messages(run->arena, result));
}

/* Returns false after reporting that the optimiser does not take the pipeline or the file. */
static bool follow_prefixes(PipelineRun *run, const PipelineStepVec *steps, Chain *chain) {
    Arena *arena = run->arena;
    for (size_t i = 0; i < steps->count && !chain->break_reason; i++) {
        const PipelineStep *step = &steps->items[i];
        FaultOrigin pass =
            step->is_single ? origin_of_pass(arena, step->text) : (FaultOrigin){.name = step->text};
        ProcessResult result =
            optimizer_run(arena, run->opt, step->prefix, run->side, &(StringVec){0});
        const char *breakdown = optimizer_breakdown(&result);
        bool is_end = i + 1 == steps->count;
        if (breakdown) {
            run->breakdown = arena_printf(arena, "%s in %s", breakdown, pass.name);
            chain->break_reason = arena_printf(arena, "the optimiser %s", run->breakdown);
            report_failure(run, run->breakdown, &result);
        } else if (!process_succeeded(result.end)) {
            report_failure(run,
                           run->opt ? process_describe(arena, result.end) : "cannot run the passes",
                           &result);
            return false;
        } else {
            chain_extend(chain, result.out.data, result.out.length, pass, is_end);
            run->output = is_end ? result.out : run->output;
        }
    }
    if (chain->diags.status == STATUS_ERROR)
        diag_report(run->diags, DIAG_ERROR, (SourceLoc){.file = run->side->name}, "%s",
                    chain->break_reason);
    return true;
}

/* The functions to trace, by their symbols. A fault may have come to one with an inlined callee. */
static StringVec functions_in_question(const PipelineRun *run, const Chain *chain, Map *chosen) {
    Arena *arena = run->arena;
    LLVMModuleRef module = run->input->module.ref;
    StringVec symbols = {0};
    VEC(LLVMValueRef) pending = {0};
    static const Soundness by_urgency[] = {FUNCTION_FAULTY, FUNCTION_UNDECIDED};
    for (size_t urgency = 0, next = 0; urgency < COUNT(by_urgency); urgency++) {
        for (size_t i = 0; i < chain->functions.count; i++)
            if (chain->functions.items[i]->soundness == by_urgency[urgency])
                vec_push(arena, &pending,
                         definition_named(arena, module, chain->functions.items[i]->name));
        while (next < pending.count && symbols.count * run->side->ir_length < TRACE_BUDGET) {
            LLVMValueRef function = pending.items[next++];
            if (!function || LLVMIsDeclaration(function) || map_get(chosen, value_name(function)))
                continue;
            map_put(arena, chosen, value_name(function), function);
            vec_push(arena, &symbols, value_name(function));
            for (LLVMValueRef call = first_instruction(function); call;
                 call = next_instruction(call))
                if (ir_is_call(call))
                    vec_push(arena, &pending, called_function(call));
        }
    }
    return symbols;
}

static const char final_link[] = "the last pass";

static void follow_trace(const PipelineRun *run, const StringVec *symbols, Chain *chain) {
    Arena *scratch = arena_create();
    StringVec options = trace_options(scratch, symbols);
    ProcessResult result =
        optimizer_run(scratch, run->opt, run->passes->pipeline, run->side, &options);
    DumpVec dumps = trace_read(scratch, &result.err);
    for (size_t i = 0; i < dumps.count && !chain->break_reason; i++)
        chain_extend(chain, dumps.items[i].ir, dumps.items[i].length,
                     origin_of_class(arena_strdup(run->arena, dumps.items[i].class_name)), false);
    if (!run->output.length && !chain->break_reason)
        chain->break_reason = "the pipeline did not finish";
    if (!chain->break_reason)
        chain_extend(chain, run->output.data, run->output.length, (FaultOrigin){.name = final_link},
                     true);
    arena_destroy(scratch);
}

/* No pass of the trace is to blame for what only the real output has. */
static void refine(FunctionVerdict *coarse, FunctionVerdict fine) {
    bool is_traced = fine.faults.count && fine.faults.items[0].origin->name != final_link;
    while (is_traced && vec_last(&fine.faults).origin->name == final_link)
        fine.faults.count--;
    if (is_traced || (coarse->soundness == FUNCTION_UNDECIDED && fine.soundness == FUNCTION_SOUND))
        *coarse = fine;
}

static void refine_by_trace(const PipelineRun *run, Chain *coarse) {
    Map chosen = {0};
    bool traces_all = coarse->functions.count * run->side->ir_length <= TRACE_ALL_BUDGET;
    StringVec symbols = traces_all ? (StringVec){0} : functions_in_question(run, coarse, &chosen);
    if (!traces_all && !symbols.count)
        return;
    Chain fine;
    chain_start(&fine, run, traces_all ? NULL : &chosen);
    follow_trace(run, &symbols, &fine);
    chain_finish(&fine);
    for (size_t i = 0; i < fine.functions.count; i++) {
        const FunctionVerdict *verdict = fine.functions.items[i];
        LLVMValueRef function = definition_named(run->arena, run->input->module.ref, verdict->name);
        if (traces_all || (function && map_get(&chosen, value_name(function))))
            refine(verdict_for(coarse, verdict->name), *verdict);
    }
}

static bool judge_pipeline(PipelineRun *run, Verification *verification) {
    PipelineStepVec steps = pipeline_steps(run->arena, run->passes->pipeline);
    Chain chain;
    chain_start(&chain, run, NULL);
    bool is_accepted = follow_prefixes(run, &steps, &chain), has_groups = false;
    chain_finish(&chain);
    for (size_t i = 0; i < steps.count; i++)
        has_groups |= !steps.items[i].is_single;
    bool hangs = run->breakdown && string_starts_with(run->breakdown, "hangs");
    if (is_accepted && has_groups && !hangs)
        refine_by_trace(run, &chain);
    static const Status statuses[] = {STATUS_OK, STATUS_FINDING, STATUS_UNDECIDED};
    for (size_t i = 0; i < chain.functions.count; i++) {
        vec_push(run->arena, &verification->functions, *chain.functions.items[i]);
        verification->status =
            status_worst(verification->status, statuses[chain.functions.items[i]->soundness]);
    }
    if (chain.break_reason && !chain.functions.count)
        diag_report(run->diags, DIAG_REFUSAL, NO_LOC, "%s", chain.break_reason);
    return is_accepted;
}

bool judge_passes(Arena *arena, const Passes *passes, const Side *input, Diagnostics *diags,
                  PassesOutcome *outcome) {
    *outcome = (PassesOutcome){0};
    StringVec opt = {0};
    if (passes->opt && !external_split_command(arena, passes->opt, &opt)) {
        diag_report(diags, DIAG_ERROR, NO_LOC, "'%s' is not a command", passes->opt);
        return false;
    }
    PipelineRun run = {arena, passes, passes->opt ? &opt : NULL, input, .diags = diags};
    run.input = stage_read(input->name, input->ir, input->ir_length, diags);
    const char *objection = run.input ? module_verify(arena, &run.input->module) : NULL;
    if (objection)
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = input->name},
                    "passes need valid IR, and LLVM's verifier says: %s", objection);
    bool is_judged = run.input && !objection && judge_pipeline(&run, &outcome->verification);
    if (is_judged)
        note_earlier_faults((VerifyRequest){0}, run.input, input->name, diags);
    outcome->breakdown = run.breakdown;
    stage_dispose(run.input);
    return is_judged;
}
