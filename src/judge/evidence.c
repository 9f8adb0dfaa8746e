#include "judge/evidence.h"

#include "verify/source/symbol.h"

#include <string.h>

enum { EVIDENCE_WIDTH = 160, MOST_COMPLAINTS = 4 };

/* One fault shows at many kinds of instruction, so the verifier's own cause is too fine. */
static const char *symptom_of(Arena *arena, const Fault *fault) {
    static const char unwinding[] = " after a throw";
    bool is_unwinding = fault->kind == FAULT_LEAK && string_ends_with(fault->cause, unwinding);
    return arena_printf(arena, "%s%s", fault_kind_name(fault->kind), is_unwinding ? unwinding : "");
}

static const char *tell(Arena *arena, const char *function, const char *message,
                        const StoryLine *lines, size_t count) {
    size_t width = 0;
    for (size_t i = 0; i < count; i++)
        if (lines[i].instruction && strlen(lines[i].text) > width)
            width = strlen(lines[i].text);
    Text story = text_new(arena);
    text_printf(&story, "In %s: %s\n", function, message);
    for (const StoryLine *line = lines; line != lines + count; line++)
        text_printf(&story, "%4s  %-*s%s\n",
                    line->has_count ? arena_printf(arena, "%+d", line->count) : "",
                    line->instruction ? (int)width + 2 : 0, line->text,
                    line->instruction ? line->instruction : "");
    return story.data;
}

FuzzFinding finding_of_fault(Arena *arena, const FunctionVerdict *function, const Fault *fault) {
    return (FuzzFinding){
        FINDING_UNSOUND, symptom_of(arena, fault),
        tell(arena, function->name, fault->message, fault->story.items, fault->story.count),
        .function = function->name};
}

const char *evidence_of_run(Arena *arena, const RunVerdict *function) {
    const RunFault *fault = function->fault;
    return tell(arena, function->name, fault->message, fault->story.items, fault->story.count);
}

/* What sort of line a side has where the two part: "store", "call llvm.objc.retain". */
static const char *gist_of(Arena *arena, const Difference *difference, size_t side) {
    const StringVec *excerpt = &difference->excerpts[side];
    if (!difference->names[side] || difference->context >= excerpt->count)
        return "nothing";
    const char *line = excerpt->items[difference->context], *assignment = strstr(line, " = ");
    const char *callee = strstr(line, "@llvm.");
    line = assignment ? assignment + strlen(" = ") : line + strspn(line, " ");
    if (callee)
        return arena_strndup(arena, callee + 1, strcspn(callee + 1, "(),"));
    return *line == '%' ? "a label" : arena_strndup(arena, line, strcspn(line, " "));
}

static const char *side_by_side(Arena *arena, Difference difference, const char *from,
                                const char *to) {
    Text text = text_new(arena);
    comparison_print(&(Comparison){.differences = {&difference, 1, 1}},
                     &(CompareStyle){"IR", {from, to}, .width = EVIDENCE_WIDTH}, &text);
    return text.data;
}

FuzzFinding finding_of_difference(Arena *arena, const Difference *difference, const char *edition,
                                  const char *compiler) {
    const char *symptom = difference->is_function ? arena_printf(arena, "%s in place of %s",
                                                                 gist_of(arena, difference, 0),
                                                                 gist_of(arena, difference, 1))
                                                  : "other data or declarations";
    return (FuzzFinding){FINDING_DIFFERENCE, symptom,
                         .story = side_by_side(arena, *difference, edition, compiler)};
}

const char *evidence_of_behaviour(Arena *arena, const Behaviour *behaviour) {
    return side_by_side(arena,
                        (Difference){{behaviour->name, behaviour->name},
                                     .is_function = true,
                                     .excerpts = {behaviour->excerpts[0], behaviour->excerpts[1]},
                                     .context = behaviour->context},
                        "edition spec", "this IR");
}

const char *evidence_of_change(Arena *arena, const Comparison *comparison, const char *function,
                               const char *from, const char *to) {
    for (size_t i = 0; i < comparison->differences.count; i++) {
        const Difference *difference = &comparison->differences.items[i];
        if (difference->is_function && difference->names[0] && difference->names[1] &&
            string_equal(plain_symbol(difference->names[1]), function))
            return side_by_side(arena, *difference, from, to);
    }
    return "";
}

/* Warnings come first and a stack dump last, and neither says what went wrong. */
static void append_complaints(const char *said, Text *out) {
    static const char *const signs[] = {"error: ", "ERROR: ", "Assertion", "UNREACHABLE",
                                        "Running pass"};
    for (size_t length, count = 0; *said && count < MOST_COMPLAINTS;
         said += length + (said[length] == '\n')) {
        length = strcspn(said, "\n");
        const char *line = arena_strndup(out->arena, said, length);
        bool is_complaint = false;
        for (size_t i = 0; i < COUNT(signs); i++)
            is_complaint |= strstr(line, signs[i]) != NULL;
        if (is_complaint)
            text_printf(out, "  %s\n", line);
        count += is_complaint;
    }
}

/* A driver outlives its front end's crash, and LLVM's verifier stops clang with an error. */
static const char *symptom_of_failure(const ProcessResult *ending) {
    const char *said = ending->err.data;
    if (strstr(said, "error in backend: Broken"))
        return "emits invalid IR";
    if (ending->end.kind == PROCESS_TIMED_OUT)
        return "hangs";
    bool has_crashed = ending->end.kind == PROCESS_SIGNALLED || strstr(said, "Stack dump:") ||
                       strstr(said, "frontend command failed");
    return has_crashed ? "crashes" : NULL;
}

bool finding_of_failure(Arena *arena, const ProcessResult *ending, FuzzFinding *finding) {
    Text story = text_new(arena);
    text_printf(&story, "It %s.\n", process_describe(arena, ending->end));
    append_complaints(ending->err.data, &story);
    *finding = (FuzzFinding){FINDING_CRASH, symptom_of_failure(ending), .story = story.data};
    return finding->symptom;
}
