#include "runner/plan.h"

#include "runline/literal.h"
#include "runner/stand_in.h"
#include "support/process.h"
#include "support/utf8.h"

#include <string.h>

/* ask_lit.py sends each byte as the character of that number, since JSON holds only Unicode. */
static const char *plan_text(Arena *arena, const json_t *string) {
    Text text = text_new(arena);
    const char *utf8 = json_is_string(string) ? json_string_value(string) : "";
    for (const char *end = strchr(utf8, '\0'); utf8 < end;)
        text_append_char(&text, (char)utf8_take(&utf8, end));
    return text.data;
}

const char *plan_field(Arena *arena, const json_t *object, const char *key) {
    return plan_text(arena, json_object_get(object, key));
}

StringVec plan_list(Arena *arena, const json_t *object, const char *key) {
    const json_t *array = json_object_get(object, key);
    StringVec list = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        vec_push(arena, &list, plan_text(arena, json_array_get(array, i)));
    return list;
}

static unsigned number_at(const json_t *object, const char *key) {
    return (unsigned)json_integer_value(json_object_get(object, key));
}

static TestOutcome read_outcome(Arena *arena, const json_t *answer) {
    TestOutcome outcome = test_outcome_new(VERDICT_UNDECIDED, plan_field(arena, answer, "reason"));
    outcome.output = plan_field(arena, answer, "output");
    const char *name = plan_field(arena, answer, "verdict");
    for (Verdict verdict = 0; verdict <= VERDICT_ERROR; verdict++)
        if (string_equal(name, verdict_facts(verdict)->name))
            outcome.verdict = verdict;
    return outcome;
}

void plan_read_answer(Arena *arena, const json_t *answer, TestPlan *plan) {
    if (json_object_get(answer, "verdict")) {
        plan->kind = PLAN_DECIDED;
        plan->outcome = read_outcome(arena, answer);
        return;
    }
    plan->environment = plan_list(arena, answer, "environment");
    const json_t *lines = json_object_get(answer, "lines");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        vec_push(arena, &plan->lines,
                 (PlannedLine){number_at(line, "line"), plan_field(arena, line, "written"),
                               plan_field(arena, line, "expanded")});
    }
    plan->kind = lines ? PLAN_OUR_SHELL : PLAN_LIT_RUNS_IT;
    plan->directory = plan_field(arena, answer, "directory");
    plan->pipefail = json_is_true(json_object_get(answer, "pipefail"));
    plan->expected_to_fail = json_is_true(json_object_get(answer, "xfail"));
    plan->most_at_once = number_at(answer, "most_at_once");
    plan->timeout = number_at(answer, "timeout");
    plan->retries = number_at(answer, "retries");
    plan->saved_test = plan_field(arena, answer, "saved");
}

static const char *with_folder(Arena *arena, const char *text, const char *mark,
                               const char *folder) {
    return substitution_apply(arena, (Substitution){mark, literal_protect(arena, folder + 1)},
                              text);
}

bool plan_read_script(const Shell *shell, Diagnostics *diags, TestScript *script) {
    Arena *arena = shell->arena;
    const TestPlan *plan = shell->test->plan;
    *script = (TestScript){.expected_to_fail = plan->expected_to_fail, .retries = plan->retries};
    for (size_t i = 0; i < plan->lines.count; i++) {
        const PlannedLine *planned = &plan->lines.items[i];
        RunLine run_line = {.loc = {shell->test->name, planned->line, 1},
                            .written = planned->written};
        const char *text =
            with_folder(arena, planned->expanded, PLAN_SCRATCH_FOLDER, shell->scratch);
        text = with_folder(arena, text, PLAN_STAND_IN_FOLDER, shell->stand_ins);
        const char *error = command_line_parse(arena, text, &run_line.line);
        if (error) {
            diag_report(diags, DIAG_ERROR, run_line.loc, "%s", error);
            return false;
        }
        vec_push(arena, &script->run_lines, run_line);
    }
    return true;
}

static TestOutcome read_result(Arena *arena, const ProcessResult *result) {
    json_t *answer = json_loads(result->out.data, 0, NULL);
    TestOutcome outcome = read_outcome(arena, answer);
    if (!answer) {
        outcome.reason = arena_printf(arena, "lit %s", process_describe(arena, result->end));
        outcome.output = result->err.data;
    }
    json_decref(answer);
    return outcome;
}

TestOutcome plan_have_lit_run(Shell *shell) {
    Arena *arena = shell->arena;
    const TestPlan *plan = shell->test->plan;
    StringVec words = {0};
    strings_append(arena, &words, plan->command.items, plan->command.count);
    strings_append(arena, &words, (const char *[]){"run", shell->stand_ins}, 2);
    strings_append(arena, &words, shell->environment.items, shell->environment.count);
    ProcessRequest request = {.arguments = words.items,
                              .argument_count = words.count,
                              .input = plan->saved_test,
                              .input_length = strlen(plan->saved_test)};
    TestOutcome outcome = test_outcome_new(VERDICT_UNDECIDED, "");
    const char *compiler = arena_printf(arena, "%s/%%clang", shell->stand_ins);
    if (stand_ins_prepare(shell, &(StringVec){&compiler, 1, 1})) {
        ProcessResult result = process_run(arena, &request);
        outcome = read_result(arena, &result);
        outcome.edition =
            shell->lowered && shell->edition != edition_default() ? shell->edition->name : "";
        stand_ins_collect(shell);
    }
    if (shell->halt_reason) {
        outcome = test_outcome_new(shell->halt_verdict, shell->halt_reason);
        outcome.output = shell->refusal ? shell->refusal : "";
    }
    return outcome;
}
