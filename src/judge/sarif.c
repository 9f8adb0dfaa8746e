/* SARIF 2.1.0: a rule for each kind of fault, a result for each fault with its story as a code
 * flow, a note for each function that is undecided, and a notification for each error or refusal.
 * What a baseline knows is left out, because GitHub shows a result whatever its suppressions say.
 */
#include "judge/report.h"

#include <ctype.h>
#include <string.h>

static const char undecided_rule[] = "undecided";
static const char undecided_advice[] =
    "The message gives the reason. The function may or may not have a fault. IR that is judged "
    "with its source and flags leaves fewer functions undecided than IR alone.";
static const char fault_advice[] =
    "The fault is in the code that the compiler generated, and the code flow shows a path that "
    "reaches it. `arcrepro verify FILE --as spec` says whether a corrected compiler avoids it, and "
    "`arcrepro reduce FILE` shrinks the file to the construct that causes it. Rewrite that "
    "construct, or accept the finding with --baseline and --update-baseline.";

static json_t *uri_of(Arena *arena, const char *path) {
    Text uri = text_new(arena);
    text_append(&uri, *path == '/' ? "file://" : "");
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
        if (isalnum(*byte) || strchr("/-._~", *byte))
            text_append_char(&uri, (char)*byte);
        else
            text_printf(&uri, "%%%02X", *byte);
    return json_string(uri.data);
}

static json_t *location_of(Diagnostics *sources, const json_t *file, const json_t *subject) {
    json_t *location = json_object_get(subject, "location");
    bool is_known = json_is_object(location);
    json_t *physical =
        json_pack("{s:{s:o}}", "artifactLocation", "uri",
                  uri_of(sources->arena, report_string(is_known ? location : file, "file")));
    SourceLoc loc = {report_string(location, "file"),
                     (unsigned)json_integer_value(json_object_get(location, "line")),
                     (unsigned)json_integer_value(json_object_get(location, "column"))};
    if (is_known)
        json_object_set_new(
            physical, "region",
            json_pack("{s:i, s:o*}", "startLine", loc.line, "startColumn",
                      loc.column ? json_integer(diag_utf16_column(sources, loc)) : NULL));
    return json_pack("{s:o}", "physicalLocation", physical);
}

static json_t *message_of(const char *text) {
    return json_pack("{s:s}", "text", text);
}

static json_t *code_flows(Diagnostics *sources, const json_t *file, const json_t *fault) {
    json_t *steps = json_array(), *line = NULL;
    size_t i = 0;
    json_array_foreach(json_object_get(fault, "story"), i, line) {
        Text text = text_new(sources->arena);
        text_append(&text, report_string(line, "text"));
        if (json_is_integer(json_object_get(line, "count")))
            text_printf(&text, " (%+d)", (int)json_integer_value(json_object_get(line, "count")));
        if (*report_string(line, "instruction"))
            text_printf(&text, ": %s", report_string(line, "instruction"));
        json_t *location = location_of(sources, file, line);
        json_object_set_new(location, "message", message_of(text.data));
        json_array_append_new(steps, json_pack("{s:o}", "location", location));
    }
    return json_pack("[{s:[{s:o}]}]", "threadFlows", "locations", steps);
}

/* The subject is a fault of the function's, or the function itself if that is undecided. */
static json_t *result_of(Diagnostics *sources, const json_t *file, const json_t *function,
                         const json_t *subject) {
    Arena *arena = sources->arena;
    bool is_fault = subject != function;
    const char *name = report_string(function, "name");
    const char *rule = is_fault ? report_string(subject, "kind") : undecided_rule;
    const char *message = arena_printf(arena, "%s: %s", report_title(arena, file, function),
                                       report_string(subject, is_fault ? "message" : "reason"));
    const char *origin = report_origin(arena, subject);
    if (origin)
        message = arena_printf(arena, "%s; %s", message, origin);
    const char *fingerprint =
        arena_printf(arena, "%s %s", name, is_fault ? report_string(subject, "cause") : rule);
    json_t *location = location_of(sources, file, subject);
    json_object_set_new(location, "logicalLocations",
                        json_pack("[{s:s, s:s}]", "name", name, "kind", "function"));
    json_t *result =
        json_pack("{s:s, s:s, s:o, s:[o], s:{s:s}}", "ruleId", rule, "level",
                  is_fault ? "error" : "note", "message", message_of(message), "locations",
                  location, "partialFingerprints", "cause/v1", fingerprint);
    if (is_fault)
        json_object_set_new(result, "codeFlows", code_flows(sources, file, subject));
    if (origin)
        json_object_set_new(result, "properties",
                            json_pack("{s:O, s:O*}", "introduced_by",
                                      json_object_get(subject, "introduced_by"), "pass_class",
                                      json_object_get(subject, "pass_class")));
    return result;
}

static void add_results(Diagnostics *sources, const json_t *file, json_t *results) {
    size_t i = 0, j = 0;
    json_t *function = NULL, *fault = NULL;
    json_array_foreach(json_object_get(file, "functions"), i, function) {
        if (*report_string(function, "reason") && !report_is_known(function))
            json_array_append_new(results, result_of(sources, file, function, function));
        json_array_foreach(json_object_get(function, "faults"), j, fault) {
            if (!report_is_known(fault))
                json_array_append_new(results, result_of(sources, file, function, fault));
        }
    }
}

static json_t *rule_of(Arena *arena, const char *id, const char *summary, const char *advice) {
    const char *help = arena_printf(arena, "%s %s", summary, advice);
    return json_pack("{s:s, s:o, s:o, s:o}", "id", id, "shortDescription", message_of(summary),
                     "fullDescription", message_of(help), "help", message_of(help));
}

static json_t *invocation_of(Diagnostics *sources, const json_t *problems, Status status) {
    json_t *notifications = json_array(), *problem = NULL;
    size_t i = 0;
    json_array_foreach(problems, i, problem) {
        json_t *locations = *report_string(problem, "file")
                                ? json_pack("[o]", location_of(sources, problem, problem))
                                : NULL;
        json_array_append_new(notifications,
                              json_pack("{s:s, s:o, s:o*}", "level", "error", "message",
                                        message_of(report_string(problem, "message")), "locations",
                                        locations));
    }
    return json_pack("{s:b, s:o}", "executionSuccessful",
                     status != STATUS_ERROR && !json_array_size(problems),
                     "toolExecutionNotifications", notifications);
}

json_t *report_as_sarif(Diagnostics *sources, const json_t *files, const json_t *problems,
                        Status status) {
    json_t *rules = json_array(), *results = json_array(), *file = NULL;
    for (FaultKind kind = 0; kind < FAULT_KIND_COUNT; kind++)
        json_array_append_new(rules, rule_of(sources->arena, fault_kind_name(kind),
                                             fault_kind_summary(kind), fault_advice));
    json_array_append_new(rules, rule_of(sources->arena, undecided_rule,
                                         "A function could not be judged.", undecided_advice));
    size_t i = 0;
    json_array_foreach(files, i, file) {
        add_results(sources, file, results);
    }
    json_t *run =
        json_pack("{s:{s:{s:s, s:o}}, s:[o], s:s, s:o}", "tool", "driver", "name", "arcrepro",
                  "rules", rules, "invocations", invocation_of(sources, problems, status),
                  "columnKind", "utf16CodeUnits", "results", results);
    return json_pack("{s:s, s:s, s:[o]}", "$schema",
                     "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                     run);
}
