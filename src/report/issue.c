/* Whatever comes from the user or from a compiler goes into a fence or is escaped, so it stays
 * text.
 */
#include "judge/blame.h"
#include "judge/evidence.h"
#include "judge/origin.h"
#include "judge/third_witness.h"
#include "report/subject.h"
#include "support/utf8.h"
#include "support/words.h"
#include "update/listing.h"
#include "verify/source/symbol.h"

#include <string.h>

enum { MOST_LINES = 150 };

#define ARC "https://clang.llvm.org/docs/AutomaticReferenceCounting.html#"
#define BLOCKS "https://clang.llvm.org/docs/Block-ABI-Apple.html#"
#define LLVM "https://llvm.org/docs/"

typedef struct {
    const char *requirement, *link;
} Rule;

static Rule rule_for(FaultKind kind) {
    switch (kind) {
    case FAULT_LEAK:
    case FAULT_OVER_RELEASE:
    case FAULT_USE_AFTER_RELEASE:
        return (Rule){"A strong variable retains the value that it is given, and releases it once, "
                      "when it is assigned again or its lifetime ends. A result at +1 is released "
                      "once, at the end of the full-expression",
                      ARC "semantics"};
    case FAULT_UNINITIALIZED:
        return (Rule){"An object with ownership is initialised with a null pointer before anything "
                      "else is done with it",
                      ARC "semantics"};
    case FAULT_WEAK_UNREGISTERED:
    case FAULT_WEAK_REGISTERED_TWICE:
    case FAULT_WEAK_NOT_DESTROYED:
    case FAULT_WEAK_ACCESS:
        return (Rule){
            "A weak variable is registered with the runtime when it is initialised, is read "
            "and assigned through the runtime, and is unregistered when its lifetime ends",
            ARC "runtime-support"};
    case FAULT_HELPER_MISMATCH:
        return (Rule){
            "A copy helper takes ownership of what a block or a `__block` variable holds, "
            "and the dispose helper gives up just that",
            BLOCKS "imported-variables"};
    case FAULT_USE_AFTER_DISPOSE:
        return (Rule){
            "A `__block` variable is disposed of when its scope is left, after its last use",
            BLOCKS "block-escapes"};
    case FAULT_STALE_BYREF:
        return (Rule){"Copying a block may move a `__block` variable, so each access goes through "
                      "its `forwarding` pointer",
                      BLOCKS "access-to-block-variables-from-within-its-lexical-scope"};
    case FAULT_RESULT_COUNT:
    case FAULT_ATTACHED_CALL:
        return (Rule){
            "A function that returns a retained value hands one retain to its caller, and "
            "any other hands over none",
            ARC "retained-return-values"};
    case FAULT_ARGUMENT_COUNT:
        return (Rule){"The caller retains a consumed argument, and the callee releases it",
                      ARC "consumed-parameters"};
    case FAULT_UNBALANCED_POOL:
    case FAULT_WRONG_POOL:
        return (Rule){"An `@autoreleasepool` block captures the state of the pool on entry, and "
                      "restores it on a normal exit",
                      ARC "autoreleasepool"};
    case FAULT_FUNCLET_MISSING:
    case FAULT_FUNCLET_STALE:
        return (Rule){"A call in a funclet must have a `funclet` bundle that names the pad that it "
                      "is in",
                      LLVM "LangRef.html#funclet-operand-bundles"};
    case FAULT_UNPROTECTED_USE:
        return (Rule){"An optimisation may not let an object be deallocated before a use that "
                      "depends on a strong variable that holds it",
                      ARC "object-liveness"};
    case FAULT_EARLY_RELEASE:
        return (Rule){"A variable with precise lifetime semantics keeps its object until the "
                      "variable's own lifetime ends",
                      ARC "precise-lifetime-semantics"};
    case FAULT_TAIL_CALL:
        return (Rule){"A call that is marked `tail` does not access the caller's stack slots",
                      LLVM "LangRef.html#call-instruction"};
    case FAULT_INVALID_IR:
    case FAULT_KIND_COUNT: break;
    }
    return (Rule){"A program that the compiler accepts must give a well-formed module",
                  LLVM "LangRef.html#well-formedness"};
}

/* In Markdown; NULL if there is no such correction. */
static const char *known_summary(const char *correction) {
    static const char *const rows[][2] = {
#define CHANGE(name, first, last, summary)
#define FAULT(name, first, last, summary) {#name, summary},
#include "options/changes.def"
    };
    for (size_t i = 0; correction && i < COUNT(rows); i++)
        if (string_equal(rows[i][0], correction))
            return rows[i][1];
    return NULL;
}

/* --- Markdown --- */

static const char *escaped(Arena *arena, const char *string) {
    Text text = text_new(arena);
    for (const char *at = utf8_sanitize(arena, string, NULL); *at; at++) {
        if (strchr("\\`*_[]<>&|~#@$!", *at))
            text_append_char(&text, '\\');
        text_append_char(&text, *at == '\n' || *at == '\r' ? ' ' : *at);
    }
    return text.data;
}

/* The fence is longer than any run of backticks inside it. */
static void append_fenced(const char *language, const char *contents, Text *out) {
    const char *fence = "```";
    while (strstr(contents, fence))
        fence = arena_printf(out->arena, "%s`", fence);
    text_printf(out, "%s%s\n%s%s%s\n\n", fence, language, utf8_sanitize(out->arena, contents, NULL),
                string_ends_with(contents, "\n") ? "" : "\n", fence);
}

static void append_ir(const char *caption, const char *ir, Text *out) {
    size_t count = 0;
    const char *end = ir;
    for (; *end && count < MOST_LINES; end++)
        count += *end == '\n';
    text_printf(out, "%s:\n\n", caption);
    append_fenced("llvm",
                  arena_printf(out->arena, "%.*s%s", (int)(end - ir), ir,
                               *end ? "; The rest is left out.\n" : ""),
                  out);
}

/* --- The sections --- */

/* The fault as the verifier tells it, with its origin; or NULL. */
static const Fault *find_fault(const Subject *subject) {
    Arena *arena = subject->arena;
    Diagnostics unwanted = diag_new(arena);
    SideRequest request = {subject->plan, &subject->job, .with_source = true};
    Verification verification;
    if (subject->finding.kind != FINDING_UNSOUND ||
        !judge_side(arena, &subject->side, request, &unwanted, &verification))
        return NULL;
    judge_blame(arena, &subject->side, request, &verification);
    for (size_t i = 0; i < verification.functions.count; i++) {
        const FunctionVerdict *function = &verification.functions.items[i];
        for (size_t j = 0; j < function->faults.count; j++) {
            const Fault *fault = &function->faults.items[j];
            if (string_equal(finding_of_fault(arena, function, fault).symptom,
                             subject->finding.symptom))
                return fault;
        }
    }
    return NULL;
}

/* The function that has the fault, or all if that is not known. */
static const char *functions_of(const Subject *subject, const char *ir) {
    Text text = text_new(subject->arena);
    Listing listing = listing_read(subject->arena, ir);
    const char *wanted = subject->finding.function;
    for (size_t i = 0; i < listing.functions.count; i++) {
        const ListingFunction *function = &listing.functions.items[i];
        if (wanted && !string_equal(plain_symbol(function->symbol), wanted))
            continue;
        for (size_t j = 0; j < function->lines.count; j++) {
            const ListingLine *line = &function->lines.items[j];
            bool is_outer = !j || j + 1 == function->lines.count || line->is_label;
            if (*line->text)
                text_printf(&text, "%s%s\n", is_outer ? "" : "  ", line->text);
        }
    }
    return text.data;
}

/* Even if it is invalid; or NULL. */
static const char *unchecked_ir(const Subject *subject, bool before_passes) {
    Diagnostics unwanted = diag_new(subject->arena);
    Text ir = text_new(subject->arena);
    SideRequest request = {subject->plan, &subject->job, .before_passes = before_passes,
                           .allows_invalid = true};
    return side_output(subject->arena, &subject->side, &request, OUTPUT_IR, &unwanted, &ir)
               ? ir.data
               : NULL;
}

/* The verifier's blame does not cover a compiler that fails. */
static const char *culprit_of_failure(const Subject *subject) {
    CompileJob job = job_copy(subject->arena, &subject->job);
    job_add_cc1_word(subject->arena, &job, "-disable-llvm-passes");
    const char *ir = subject_ir(subject, &subject->side, &job);
    Diagnostics unwanted = diag_new(subject->arena);
    IrModule module = {0};
    bool is_valid = ir && module_parse("IR", ir, strlen(ir), &unwanted, &module) &&
                    !module_verify(subject->arena, &module);
    module_dispose(&module);
    return is_valid
               ? "One of LLVM's passes: with `-disable-llvm-passes` the compiler gives valid IR."
               : "The front end: it also happens with `-disable-llvm-passes`.";
}

static const char *culprit(const Subject *subject, const Fault *fault) {
    Arena *arena = subject->arena;
    if (subject->finding.kind != FINDING_UNSOUND)
        return culprit_of_failure(subject);
    if (!fault && third_witness_gives(subject->finding))
        return subject->is_before_passes
                   ? "The front end: it also happens with `-disable-llvm-passes`."
                   : "One of LLVM's passes: it does not happen with `-disable-llvm-passes`.";
    const FaultOrigin *origin = fault ? fault->origin : NULL;
    if (!origin || origin->note)
        return arena_printf(
            arena, "It is unknown: %s.",
            escaped(arena, origin ? origin->note : "the passes could not be traced"));
    if (string_equal(origin->name, origin_front_end.name))
        return "The front end: the fault is in clang's IR before any of LLVM's passes.";
    return arena_printf(
        arena, "%s%s%s brings the fault in.", escaped(arena, origin->name),
        origin->class_name ? ", whose class is " : "",
        origin->class_name ? arena_printf(arena, "%s,", escaped(arena, origin->class_name)) : "");
}

static void append_objection(const char *ir, Text *out) {
    Diagnostics parser = diag_new(out->arena);
    IrModule module = {0};
    const char *objection = module_parse("IR", ir, strlen(ir), &parser, &module)
                                ? module_verify(out->arena, &module)
                                : vec_last(&parser.list).message;
    module_dispose(&module);
    if (!objection)
        return;
    text_append(out, "LLVM 22 objects to it:\n\n");
    append_fenced("", objection, out);
}

static void append_evidence(const Subject *subject, const Fault *fault, Text *out) {
    Arena *arena = subject->arena;
    text_append(out, "## The IR\n\n");
    if (fault && fault->origin && fault->origin->before && fault->origin->after) {
        append_ir("Before the pass", fault->origin->before, out);
        append_ir("After it", fault->origin->after, out);
        return;
    }
    const char *final = unchecked_ir(subject, false);
    const char *ir = final ? final : unchecked_ir(subject, true);
    if (!ir) {
        text_append(out, "The compiler gives none.\n\n");
    } else {
        append_ir(final ? "The compiler gives" : "Before LLVM's passes, the compiler gives",
                  functions_of(subject, ir), out);
        append_objection(ir, out);
    }
    if (!subject->right_sides.count)
        return;
    const Side *right = subject->right_sides.items;
    const char *right_ir = subject_ir(subject, right, &subject->job);
    if (right_ir && *functions_of(subject, right_ir))
        append_ir(arena_printf(arena, "This, from %s, is right",
                               escaped(arena, side_title(arena, right))),
                  functions_of(subject, right_ir), out);
}

static void append_reproduction(const Subject *subject, Text *out) {
    Arena *arena = subject->arena;
    text_append(out, "## To reproduce\n\n");
    append_fenced("", subject->version, out);
    text_append(out, "`reduced.m`:\n\n");
    append_fenced("objc", subject->job.text, out);
    append_fenced("sh",
                  arena_printf(arena, "clang %s %s -emit-llvm -o - reduced.m",
                               subject->job.dialect == FLAGS_OF_CC1 ? "-cc1" : "-S",
                               words_join(arena, &subject->flags)),
                  out);
}

static void append_releases(const Subject *subject, Text *out) {
    text_append(out, "## Releases\n\n");
    if (!subject->releases.count) {
        text_append(out, "No other release is installed.\n\n");
        return;
    }
    text_append(out, "| Compiler | The fault |\n|---|---|\n");
    for (size_t i = 0; i < subject->releases.count; i++)
        text_printf(out, "| %s | %s |\n", subject->releases.items[i].name,
                    escaped(out->arena, subject->releases.items[i].outcome));
    text_append_char(out, '\n');
}

static void append_artifact(const char *name, const char *what, const Artifact *artifact,
                            Text *out) {
    text_printf(out, artifact->text ? "- `%s` %s. It %s.\n" : "- There is no `%s`%.0s: %s.\n", name,
                what, escaped(out->arena, artifact->note));
}

static const char *introduction(const Subject *subject) {
    if (subject->finding.kind != FINDING_UNSOUND)
        return arena_printf(subject->arena, "The compiler %s.", subject->finding.symptom);
    if (third_witness_finds_wrong_behaviour(subject->finding))
        return "The IR was executed beside a correct lowering of the source, with the same answers "
               "from all that it calls. This is where the two part.";
    return third_witness_gives(subject->finding)
               ? "This is an execution of the IR. A number is the object's retain count."
               : "This is a path through the IR. A number is the count of retains that the "
                 "function then holds.";
}

const char *issue_write(const Subject *subject, const Artifact *test, const Artifact *script) {
    Arena *arena = subject->arena;
    const Fault *fault = find_fault(subject);
    const char *title = known_summary(subject->correction);
    if (!title)
        title = fault ? escaped(arena, fault_kind_summary(fault->kind))
                      : arena_printf(arena, "Clang %s", escaped(arena, subject->finding.symptom));
    Text out = text_new(arena);
    text_printf(&out, "# Objective-C ARC: %.*s\n\n",
                (int)strlen(title) - string_ends_with(title, "."), title);
    append_reproduction(subject, &out);

    text_printf(&out, "## What happens\n\n%s\n\n", introduction(subject));
    append_fenced("", subject->finding.story, &out);
    if (script->output) {
        text_append(&out, "When the code is run, by `run.sh`:\n\n");
        append_fenced("", script->output, &out);
    }
    Rule rule = rule_for(fault ? fault->kind : FAULT_INVALID_IR);
    if (fault || subject->finding.kind != FINDING_UNSOUND)
        text_printf(&out, "## What the specification says\n\n%s ([the section](%s)).\n\n",
                    rule.requirement, rule.link);
    append_evidence(subject, fault, &out);
    text_printf(&out, "## The pass at fault\n\n%s\n\n", culprit(subject, fault));
    append_releases(subject, &out);

    text_append(&out, "## Files\n\n");
    append_artifact("test.m", "is a lit test", test, &out);
    append_artifact("run.sh", "takes a compiler, and builds and runs a stand-alone program", script,
                    &out);
    text_append_char(&out, '\n');
    return out.data;
}
