#include "judge/report.h"

#include "judge/origin.h"

#include <string.h>

json_t *report_location(Arena *arena, const CompileJob *job, SourceLoc loc) {
    if (!loc.file || !loc.line)
        return json_null();
    return json_pack("{s:o, s:i, s:i}", "file", json_text(arena, job_locate(arena, job, loc.file)),
                     "line", loc.line, "column", loc.column);
}

static void add_origin(Arena *arena, const FaultOrigin *origin, json_t *fault) {
    const char *const members[][2] = {{"introduced_by", origin->name},
                                      {"pass_class", origin->class_name},
                                      {"blame_note", origin->note},
                                      {"ir_before", origin->before},
                                      {"ir_after", origin->after}};
    for (size_t i = 0; i < COUNT(members); i++)
        if (members[i][1])
            json_object_set_new(fault, members[i][0], json_text(arena, members[i][1]));
}

json_t *report_story_line(Arena *arena, const CompileJob *job, const StoryLine *line) {
    return json_pack("{s:o, s:o, s:o, s:o}", "text", json_text(arena, line->text), "count",
                     line->has_count ? json_integer(line->count) : json_null(), "instruction",
                     json_text(arena, line->instruction), "location",
                     report_location(arena, job, line->loc));
}

static json_t *fault_json(Arena *arena, const CompileJob *job, const Fault *fault) {
    json_t *story = json_array();
    for (size_t i = 0; i < fault->story.count; i++)
        json_array_append_new(story, report_story_line(arena, job, &fault->story.items[i]));
    json_t *object = json_pack("{s:s, s:o, s:s, s:o, s:o}", "kind", fault_kind_name(fault->kind),
                               "cause", json_text(arena, fault->cause), "message", fault->message,
                               "location", report_location(arena, job, fault->loc), "story", story);
    if (fault->origin)
        add_origin(arena, fault->origin, object);
    return object;
}

json_t *report_file(Arena *arena, const CompileJob *job, const Verification *verification) {
    json_t *functions = json_array();
    for (size_t i = 0; i < verification->functions.count; i++) {
        const FunctionVerdict *verdict = &verification->functions.items[i];
        json_t *faults = json_array();
        for (size_t j = 0; j < verdict->faults.count; j++)
            json_array_append_new(faults, fault_json(arena, job, &verdict->faults.items[j]));
        json_array_append_new(functions, json_pack("{s:o, s:o, s:s, s:s?, s:o}", "name",
                                                   json_text(arena, verdict->name), "location",
                                                   report_location(arena, job, verdict->loc),
                                                   "verdict", soundness_name(verdict->soundness),
                                                   "reason", verdict->reason, "faults", faults));
    }
    return json_pack("{s:o, s:o, s:o}", "file", json_text(arena, job_locate(arena, job, job->path)),
                     "configuration", json_text(arena, job->configuration), "functions", functions);
}

const char *report_string(const json_t *object, const char *key) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

const char *report_title(Arena *arena, const json_t *file, const json_t *function) {
    const char *name = report_string(function, "name");
    const char *configuration = report_string(file, "configuration");
    return *configuration ? arena_printf(arena, "%s (%s)", name, configuration) : name;
}

bool report_is_known(const json_t *fault_or_function) {
    return json_is_true(json_object_get(fault_or_function, "known"));
}

static bool has_verdict(const json_t *function, Soundness soundness) {
    return string_equal(report_string(function, "verdict"), soundness_name(soundness));
}

void tally_add(VerdictTally *tally, const json_t *file) {
    size_t i = 0;
    json_t *function = NULL;
    json_array_foreach(json_object_get(file, "functions"), i, function) {
        tally->functions++;
        if (report_is_known(function))
            tally->known++;
        else if (has_verdict(function, FUNCTION_FAULTY))
            tally->faulty++;
        else if (has_verdict(function, FUNCTION_UNDECIDED))
            tally->undecided++;
        else
            tally->sound++;
    }
}

Status tally_status(const VerdictTally *tally) {
    return tally->faulty ? STATUS_FINDING : tally->undecided ? STATUS_UNDECIDED : STATUS_OK;
}

static int number_at(const json_t *object, const char *key) {
    return (int)json_integer_value(json_object_get(object, key));
}

void report_heading(Text *out, bool colour, const json_t *file, const json_t *subject,
                    const char *verdict, Style style) {
    const json_t *location = json_object_get(subject, "location");
    const char *place =
        json_is_object(location)
            ? arena_printf(out->arena, "%s:%d:%d: ", report_string(location, "file"),
                           number_at(location, "line"), number_at(location, "column"))
            : arena_printf(out->arena, "%s: ", report_string(file, "file"));
    text_append_styled(out, colour, STYLE_BOLD, place);
    text_append_styled(out, colour, style, verdict);
    text_append(out, ": ");
}

static void append_heading(Text *out, bool colour, const json_t *file, const json_t *subject,
                           Soundness soundness) {
    static const Style styles[] = {STYLE_GREEN, STYLE_RED, STYLE_YELLOW};
    report_heading(out, colour, file, subject, soundness_name(soundness), styles[soundness]);
}

void report_story(Text *out, bool colour, const json_t *story) {
    size_t i = 0, width = 0;
    json_t *line = NULL;
    bool has_lines = false;
    json_array_foreach(story, i, line) {
        size_t length = strlen(report_string(line, "text"));
        width = *report_string(line, "instruction") && length > width ? length : width;
        has_lines |= json_is_object(json_object_get(line, "location"));
    }
    json_array_foreach(story, i, line) {
        int number = number_at(json_object_get(line, "location"), "line");
        bool has_count = json_is_integer(json_object_get(line, "count"));
        const char *instruction = report_string(line, "instruction");
        text_printf(out, "  %-*s", has_lines ? 9 : 0,
                    number ? arena_printf(out->arena, "line %d", number) : "");
        text_printf(out, "%3s  %-*s",
                    has_count ? arena_printf(out->arena, "%+d", number_at(line, "count")) : "",
                    *instruction ? (int)width + 2 : 0, report_string(line, "text"));
        text_append_styled(out, colour, STYLE_DIM, instruction);
        text_append_char(out, '\n');
    }
}

const char *report_origin(Arena *arena, const json_t *fault) {
    const char *name = report_string(fault, "introduced_by");
    const char *class_name = report_string(fault, "pass_class");
    const char *note = report_string(fault, "blame_note");
    if (!*name)
        return NULL;
    if (*note)
        return arena_printf(arena, "its origin is unknown: %s", note);
    if (*class_name && !string_equal(class_name, name))
        return arena_printf(arena, "introduced by %s (%s)", name, class_name);
    return arena_printf(arena, "introduced by %s%s",
                        string_equal(name, origin_front_end.name) ? "the " : "", name);
}

static void append_function(Text *out, bool colour, const json_t *fault, const char *when) {
    const char *ir = report_string(fault, arena_printf(out->arena, "ir_%s", when));
    if (*ir)
        text_append_styled(
            out, colour, STYLE_BOLD,
            arena_printf(out->arena, "  %s %s:\n", when, report_string(fault, "introduced_by")));
    for (size_t length; *ir; ir += length + (ir[length] == '\n')) {
        length = strcspn(ir, "\n");
        text_printf(out, "%s%.*s\n", length ? "    " : "", (int)length, ir);
    }
}

/* Faults that come from one pass show the function once, after the last of them. */
static void append_origin(Text *out, bool colour, const json_t *fault, const json_t *next) {
    const char *origin = report_origin(out->arena, fault);
    if (!origin)
        return;
    text_append_styled(out, colour, STYLE_CYAN, arena_printf(out->arena, "  %s\n", origin));
    if (!report_is_known(next) &&
        string_equal(report_string(fault, "ir_after"), report_string(next, "ir_after")))
        return;
    append_function(out, colour, fault, "before");
    append_function(out, colour, fault, "after");
}

void report_verdicts(const json_t *file, VerdictStyle style, Text *out) {
    size_t i = 0, j = 0;
    json_t *function = NULL, *fault = NULL;
    json_array_foreach(json_object_get(file, "functions"), i, function) {
        const char *name = report_title(out->arena, file, function);
        if (has_verdict(function, FUNCTION_UNDECIDED) && !report_is_known(function)) {
            append_heading(out, style.colour, file, function, FUNCTION_UNDECIDED);
            text_printf(out, "%s: %s\n", name, report_string(function, "reason"));
        } else if (has_verdict(function, FUNCTION_SOUND) && style.lists_sound) {
            append_heading(out, style.colour, file, function, FUNCTION_SOUND);
            text_printf(out, "%s\n", name);
        }
        json_array_foreach(json_object_get(function, "faults"), j, fault) {
            if (report_is_known(fault))
                continue;
            append_heading(out, style.colour, file, fault, FUNCTION_FAULTY);
            text_printf(out, "%s: %s [%s]\n", name, report_string(fault, "message"),
                        report_string(fault, "kind"));
            report_story(out, style.colour, json_object_get(fault, "story"));
            append_origin(out, style.colour, fault,
                          json_array_get(json_object_get(function, "faults"), j + 1));
        }
    }
}

static const char *sound_name(const VerdictTally *tally) {
    return tally->sound_name ? tally->sound_name : soundness_name(FUNCTION_SOUND);
}

void report_tally(const VerdictTally *tally, Text *out) {
    text_printf(out, "%zu function%s: %zu %s", tally->functions, tally->functions == 1 ? "" : "s",
                tally->sound, sound_name(tally));
    if (tally->faulty)
        text_printf(out, ", %zu faulty", tally->faulty);
    if (tally->undecided)
        text_printf(out, ", %zu undecided", tally->undecided);
    if (tally->known)
        text_printf(out, ", %zu set aside by the baseline", tally->known);
    text_append_char(out, '\n');
}

void report_problems(const Diagnostics *diags, const char *file, json_t *problems) {
    for (size_t i = 0; i < diags->list.count; i++) {
        const Diagnostic *problem = &diags->list.items[i];
        SourceLoc loc = problem->loc.file ? problem->loc : (SourceLoc){.file = file};
        if (problem->kind == DIAG_ERROR || problem->kind == DIAG_REFUSAL)
            json_array_append_new(problems,
                                  json_pack("{s:s, s:o, s:o, s:o}", "kind",
                                            problem->kind == DIAG_ERROR ? "error" : "refusal",
                                            "message", json_text(diags->arena, problem->message),
                                            "file", json_text(diags->arena, loc.file), "location",
                                            report_location(diags->arena, &(CompileJob){0}, loc)));
    }
}

json_t *report_as_json(json_t *files, json_t *problems, const VerdictTally *tally, Status status) {
    return json_pack("{s:i, s:{s:I, s:I, s:I, s:I, s:I}, s:O, s:O}", "status", status, "summary",
                     "functions", (json_int_t)tally->functions, sound_name(tally),
                     (json_int_t)tally->sound, "faulty", (json_int_t)tally->faulty, "undecided",
                     (json_int_t)tally->undecided, "known", (json_int_t)tally->known, "files",
                     files, "problems", problems);
}
