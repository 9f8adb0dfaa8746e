#include "judge/run_report.h"

#include "support/words.h"

static json_t *move_json(Arena *arena, const RunMove *move) {
    static const char *const moves[] = {"argument", "enter",  "called", "return",     "throw",
                                        "assign",   "supply", "sweep",  "copy-block", "call-block",
                                        "element",  "mutate", "finish"};
    static const char *const kinds[] = {NULL, "number", "nil", "object", "block", "pointer"};
    static const char *const owners[] = {NULL, "receiver", "pool", "until-sweep", "until-end"};
    json_t *object = json_pack("{s:s, s:i}", "move", moves[move->kind], "depth", move->depth);
    const struct {
        const char *key;
        json_int_t value;
    } numbers[] = {{"ordinal", move->ordinal},
                   {"position", move->position},
                   {"offset", (json_int_t)move->offset},
                   {"holder", move->holder}};
    const char *const strings[][2] = {{"name", move->name},
                                      {"value", kinds[move->value.kind]},
                                      {"class", move->value.class_name},
                                      {"owner", owners[move->value.owner]}};
    for (size_t i = 0; i < COUNT(strings); i++)
        if (strings[i][1])
            json_object_set_new(object, strings[i][0], json_text(arena, strings[i][1]));
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (numbers[i].value)
            json_object_set_new(object, numbers[i].key, json_integer(numbers[i].value));
    if (move->value.kind != RUN_VALUE_NONE && move->value.kind != RUN_VALUE_NIL)
        json_object_set_new(object, "number", json_integer(move->value.number));
    return object;
}

static const char *command_for(Arena *arena, const RunCommand *repeat, const RunFault *fault) {
    StringVec words = {0};
    strings_append(arena, &words, repeat->words.items, repeat->words.count);
    strings_append(arena, &words, (const char *[]){"--function", fault->entry}, 2);
    if (repeat->trailing.count)
        vec_push(arena, &words, "--");
    strings_append(arena, &words, repeat->trailing.items, repeat->trailing.count);
    return words_join(arena, &words);
}

static json_t *fault_json(Arena *arena, const CompileJob *job, const RunFault *fault,
                          const RunCommand *repeat) {
    json_t *story = json_array(), *moves = json_array();
    for (size_t i = 0; i < fault->story.count; i++)
        json_array_append_new(story, report_story_line(arena, job, &fault->story.items[i]));
    for (size_t i = 0; i < fault->moves.count; i++)
        json_array_append_new(moves, move_json(arena, &fault->moves.items[i]));
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:i, s:o, s:o}", "kind",
                     run_fault_name(fault->kind), "cause", json_text(arena, fault->cause),
                     "message", json_text(arena, fault->message), "location",
                     report_location(arena, job, fault->loc), "story", story, "entry",
                     json_text(arena, fault->entry), "run", fault->run, "moves", moves, "command",
                     json_text(arena, command_for(arena, repeat, fault)));
}

json_t *run_report_file(Arena *arena, const CompileJob *job, const Execution *execution,
                        const RunCommand *repeat) {
    json_t *functions = json_array();
    for (size_t i = 0; i < execution->functions.count; i++) {
        const RunVerdict *verdict = &execution->functions.items[i];
        json_t *faults = json_array();
        if (verdict->fault)
            json_array_append_new(faults, fault_json(arena, job, verdict->fault, repeat));
        json_array_append_new(
            functions, json_pack("{s:o, s:o, s:s, s:o, s:o, s:o, s:i, s:{s:i, s:i}}", "name",
                                 json_text(arena, verdict->name), "location",
                                 report_location(arena, job, verdict->loc), "verdict",
                                 survival_name(verdict->survival), "reason",
                                 json_text(arena, verdict->reason), "faults", faults, "hazard",
                                 verdict->hazard ? fault_json(arena, job, verdict->hazard, repeat)
                                                 : json_null(),
                                 "runs", verdict->runs, "coverage", "instructions",
                                 verdict->instructions, "covered", verdict->covered_instructions));
    }
    return json_pack("{s:o, s:o, s:o}", "file", json_text(arena, job_locate(arena, job, job->path)),
                     "configuration", json_text(arena, job->configuration), "functions", functions);
}

static size_t coverage_of(const json_t *function, const char *key) {
    return json_integer_value(json_object_get(json_object_get(function, "coverage"), key));
}

void run_tally_add(RunTally *tally, const json_t *file) {
    size_t i = 0;
    json_t *function = NULL;
    json_array_foreach(json_object_get(file, "functions"), i, function) {
        tally->instructions += coverage_of(function, "instructions");
        tally->covered_instructions += coverage_of(function, "covered");
        tally->hazards += json_is_object(json_object_get(function, "hazard"));
    }
}

static void append_fault(Text *out, bool colour, const json_t *file, const json_t *function,
                         const json_t *fault, bool is_hazard) {
    report_heading(out, colour, file, fault, is_hazard ? "hazard" : "faulty",
                   is_hazard ? STYLE_CYAN : STYLE_RED);
    text_printf(out, "%s: %s [%s]\n", report_title(out->arena, file, function),
                report_string(fault, "message"), report_string(fault, "kind"));
    if (string_equal(report_string(fault, "entry"), report_string(function, "name")))
        report_story(out, colour, json_object_get(fault, "story"));
    else
        text_printf(out, "  in the run of %s\n", report_string(fault, "entry"));
    if (!is_hazard)
        text_printf(out, "  repeat with: %s\n", report_string(fault, "command"));
}

void run_report_verdicts(const json_t *file, VerdictStyle style, Text *out) {
    size_t i = 0;
    json_t *function = NULL;
    json_array_foreach(json_object_get(file, "functions"), i, function) {
        const char *name = report_title(out->arena, file, function);
        const char *verdict = report_string(function, "verdict");
        const json_t *fault = json_array_get(json_object_get(function, "faults"), 0);
        const json_t *hazard = json_object_get(function, "hazard");
        if (fault) {
            append_fault(out, style.colour, file, function, fault, false);
        } else if (string_equal(verdict, survival_name(RUN_UNDECIDED))) {
            report_heading(out, style.colour, file, function, verdict, STYLE_YELLOW);
            text_printf(out, "%s: %s\n", name, report_string(function, "reason"));
        } else if (style.lists_sound) {
            json_int_t runs = json_integer_value(json_object_get(function, "runs"));
            report_heading(out, style.colour, file, function, verdict, STYLE_GREEN);
            text_printf(out, "%s: %lld run%s covered %zu of %zu instructions\n", name,
                        (long long)runs, runs == 1 ? "" : "s", coverage_of(function, "covered"),
                        coverage_of(function, "instructions"));
        }
        if (style.lists_sound && json_is_object(hazard))
            append_fault(out, style.colour, file, function, hazard, true);
    }
}

void run_report_tally(const RunTally *tally, Text *out) {
    if (tally->instructions)
        text_printf(out, "the runs covered %zu%% of the instructions\n",
                    100 * tally->covered_instructions / tally->instructions);
    if (tally->hazards)
        text_printf(out, "%zu function%s a hazard of the source's own, which -v shows\n",
                    tally->hazards, tally->hazards == 1 ? " has" : "s have");
}
