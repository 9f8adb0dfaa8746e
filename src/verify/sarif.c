/* SARIF 2.1.0: a rule for each kind of fault, a result for each fault with its story as a code
 * flow, and a note for each function that is undecided. */
#include "verify/report.h"

#include <ctype.h>
#include <string.h>

static const char undecided_rule[] = "undecided";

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

static json_t *location_of(Arena *arena, const json_t *file, const json_t *subject) {
    json_t *location = json_object_get(subject, "location");
    bool is_known = json_is_object(location);
    json_t *physical = json_pack("{s:{s:o}}", "artifactLocation", "uri",
                                 uri_of(arena, report_string(is_known ? location : file, "file")));
    json_t *column = json_object_get(location, "column");
    if (is_known)
        json_object_set_new(physical, "region",
                            json_pack("{s:O, s:O*}", "startLine", json_object_get(location, "line"),
                                      "startColumn", json_integer_value(column) ? column : NULL));
    return json_pack("{s:o}", "physicalLocation", physical);
}

static json_t *message_of(const char *text) {
    return json_pack("{s:s}", "text", text);
}

static json_t *code_flows(Arena *arena, const json_t *file, const json_t *fault) {
    json_t *steps = json_array(), *line = NULL;
    size_t i = 0;
    json_array_foreach(json_object_get(fault, "story"), i, line) {
        Text text = text_new(arena);
        text_append(&text, report_string(line, "text"));
        if (json_is_integer(json_object_get(line, "count")))
            text_printf(&text, " (%+d)", (int)json_integer_value(json_object_get(line, "count")));
        if (*report_string(line, "instruction"))
            text_printf(&text, ": %s", report_string(line, "instruction"));
        json_t *location = location_of(arena, file, line);
        json_object_set_new(location, "message", message_of(text.data));
        json_array_append_new(steps, json_pack("{s:o}", "location", location));
    }
    return json_pack("[{s:[{s:o}]}]", "threadFlows", "locations", steps);
}

/* The subject is a fault of the function's, or the function itself if that is undecided. */
static json_t *result_of(Arena *arena, const json_t *file, const json_t *function,
                         const json_t *subject) {
    bool is_fault = subject != function;
    const char *name = report_string(function, "name");
    const char *rule = is_fault ? report_string(subject, "kind") : undecided_rule;
    const char *message = arena_printf(arena, "%s: %s", name,
                                       report_string(subject, is_fault ? "message" : "reason"));
    const char *fingerprint =
        arena_printf(arena, "%s %s", name, is_fault ? report_string(subject, "cause") : rule);
    json_t *location = location_of(arena, file, subject);
    json_object_set_new(location, "logicalLocations",
                        json_pack("[{s:s, s:s}]", "name", name, "kind", "function"));
    json_t *result =
        json_pack("{s:s, s:s, s:o, s:[o], s:{s:s}}", "ruleId", rule, "level",
                  is_fault ? "error" : "note", "message", message_of(message), "locations",
                  location, "partialFingerprints", "cause/v1", fingerprint);
    if (is_fault)
        json_object_set_new(result, "codeFlows", code_flows(arena, file, subject));
    if (report_is_known(subject))
        json_object_set_new(result, "suppressions", json_pack("[{s:s}]", "kind", "external"));
    return result;
}

static void add_results(Arena *arena, const json_t *file, json_t *results) {
    size_t i = 0, j = 0;
    json_t *function = NULL, *fault = NULL;
    json_array_foreach(json_object_get(file, "functions"), i, function) {
        if (*report_string(function, "reason"))
            json_array_append_new(results, result_of(arena, file, function, function));
        json_array_foreach(json_object_get(function, "faults"), j, fault) {
            json_array_append_new(results, result_of(arena, file, function, fault));
        }
    }
}

static json_t *rule_of(const char *id, const char *summary) {
    return json_pack("{s:s, s:o}", "id", id, "shortDescription", message_of(summary));
}

json_t *report_as_sarif(Arena *arena, const json_t *files, Status status) {
    json_t *rules = json_array(), *results = json_array(), *file = NULL;
    for (FaultKind kind = 0; kind < FAULT_KIND_COUNT; kind++)
        json_array_append_new(rules, rule_of(fault_kind_name(kind), fault_kind_summary(kind)));
    json_array_append_new(rules, rule_of(undecided_rule, "A function could not be judged."));
    size_t i = 0;
    json_array_foreach(files, i, file) {
        add_results(arena, file, results);
    }
    json_t *run = json_pack("{s:{s:{s:s, s:o}}, s:[{s:b}], s:o}", "tool", "driver", "name",
                            "arcrepro", "rules", rules, "invocations", "executionSuccessful",
                            status != STATUS_ERROR, "results", results);
    return json_pack("{s:s, s:s, s:[o]}", "$schema",
                     "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                     run);
}
