/* A test that pins a right compiler's whole output would fail with other right ones. So the CHECK
 * lines are written from a right side's IR at growing levels of detail, for the faulty function and
 * then for all. Of the tests that fail with the faulty compiler, we keep the first that passes with
 * the most right sides. */
#include "match/filecheck.h"
#include "report/subject.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"
#include "update/listing.h"
#include "verify/source/symbol.h"

#include <string.h>

typedef enum {
    DETAIL_NONE,       /* the function is there */
    DETAIL_CALLS,      /* it makes these calls, in this order */
    DETAIL_ONLY_CALLS, /* and no other of ARC's */
    DETAIL_MEMORY,     /* with loads and stores between them */
    DETAIL_ALL,        /* each instruction, with its operands */
    DETAIL_COUNT,
} Detail;

typedef struct {
    const Subject *subject;
    const char *prefix;
    const char *faulty_ir; /* NULL if the compiler gives none */
    const char **right_irs;
    Artifact best;
    size_t best_count; /* of the right sides that it passes with */
} Search;

static void append_literal(const char *text, Text *out) {
    for (; *text; text++)
        if ((*text == '[' || *text == '{') && (text[1] == *text || !text[1]))
            text_printf(out, "{{[%c]}}", *text);
        else
            text_append_char(out, *text);
}

/* Each local is bound where it is first named, so its name does not matter. */
static void append_instruction(const ListingLine *line, Map *variables, Text *out) {
    for (size_t i = 0; i < line->tokens.count; i++) {
        const ListingToken *token = &line->tokens.items[i];
        const char *variable = map_get(variables, token->text);
        if (token->kind == TOKEN_REGEX) {
            text_append(out, "{{.*}}");
        } else if (token->kind != TOKEN_LOCAL) {
            append_literal(token->text, out);
        } else if (variable) {
            text_printf(out, "[[%s]]", variable);
        } else {
            variable = arena_printf(out->arena, "V%zu", variables->count);
            map_put(out->arena, variables, token->text, variable);
            text_printf(out, "[[%s:[^ ,)]+]]", variable);
        }
    }
}

/* What to expect of the line, or "". */
static const char *pattern_of(Arena *arena, const ListingLine *line, Detail detail,
                              Map *variables) {
    Text pattern = text_new(arena);
    size_t position = listing_callee(line);
    const ListingToken *callee = position ? &line->tokens.items[position] : NULL;
    if (detail == DETAIL_ALL) {
        append_instruction(line, variables, &pattern);
    } else if (callee && callee->kind == TOKEN_GLOBAL &&
               (!string_starts_with(callee->text, "llvm.") ||
                string_starts_with(callee->text, "llvm.objc."))) {
        append_literal(arena_printf(arena, "@%s(", callee->text), &pattern);
        if (strstr(line->text, "\"funclet\"("))
            text_append(&pattern, "{{.*}}\"funclet\"(");
    } else if (detail == DETAIL_MEMORY && listing_has_opcode(line, "load")) {
        text_append(&pattern, "= load");
    } else if (detail == DETAIL_MEMORY && listing_has_opcode(line, "store")) {
        text_append(&pattern, "{{^ *}}store");
    }
    return pattern.data;
}

static void append_checks(const char *prefix, const ListingFunction *function, Detail detail,
                          Text *out) {
    const char *no_other =
        detail == DETAIL_ONLY_CALLS || detail == DETAIL_MEMORY
            ? arena_printf(out->arena, "// %s-NOT: @llvm.objc.{{[A-Za-z]+}}(\n", prefix)
            : "";
    text_printf(out, "\n// %s-LABEL: define {{.*}}", prefix);
    append_literal(arena_printf(out->arena, "@%s(", function->spelling), out);
    text_append_char(out, '\n');
    Map variables = {0};
    for (size_t i = 1; detail != DETAIL_NONE && i + 1 < function->lines.count; i++) {
        const char *pattern = pattern_of(out->arena, &function->lines.items[i], detail, &variables);
        if (*pattern)
            text_printf(out, "%s// %s: %s\n", no_other, prefix, pattern);
    }
    text_printf(out, "%s// %s-LABEL: {{^[}]}}\n", no_other, prefix);
}

/* Any other word in capitals before a colon might be one of lit's. */
static bool may_speak_to_lit(const char *text) {
    for (const char *at = text; *at; at++)
        if (*at >= 'A' && *at <= 'Z' && at[1] == ':')
            return true;
    return false;
}

static const char *compose(const Search *search, const char *checks) {
    const Subject *subject = search->subject;
    Text out = text_new(subject->arena);
    bool is_cc1 = subject->job.dialect == FLAGS_OF_CC1;
    text_append(&out, is_cc1 ? "// RUN: %clang_cc1 " : "// RUN: %clang -S ");
    for (const char *at = words_join(out.arena, &subject->flags); *at; at++)
        text_append_bytes(&out, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
    text_append(&out, " -emit-llvm -o - %s");
    if (*checks)
        text_append(&out, " | FileCheck %s");
    if (*checks && !string_equal(search->prefix, "CHECK"))
        text_printf(&out, " --check-prefix=%s", search->prefix);
    text_printf(&out, "\n%s\n%s%s", may_speak_to_lit(subject->job.text) ? "// END.\n" : "",
                subject->job.text, checks);
    return out.data;
}

/* FileCheck's status, or -1. */
static int match(const Search *search, const char *test, const char *ir) {
    Arena *arena = search->subject->arena;
    const char *path = path_join(arena, search->subject->scratch, "test.m");
    const char *words[] = {"FileCheck", path, "--check-prefix", search->prefix};
    if (!file_write(path, test, strlen(test)))
        return -1;
    FilecheckRequest request = {words, COUNT(words), .input = ir, .input_length = strlen(ir)};
    return filecheck_run(arena, &request).status;
}

static void try_checks(Search *search, const char *checks) {
    const Subject *subject = search->subject;
    Arena *arena = subject->arena;
    const char *test = compose(search, checks);
    if (!*checks || (search->faulty_ir && match(search, test, search->faulty_ir) != 1))
        return;
    StringVec passing = {0};
    for (size_t i = 0; i < subject->right_sides.count; i++)
        if (search->right_irs[i] && match(search, test, search->right_irs[i]) == 0)
            vec_push(arena, &passing, side_title(arena, &subject->right_sides.items[i]));
    if (passing.count <= search->best_count)
        return;
    search->best_count = passing.count;
    search->best = (Artifact){test, .note = arena_printf(arena, "fails with %s, and passes with %s",
                                                         subject->side.name,
                                                         strings_join(arena, &passing, ", "))};
}

/* `only` is the name of one function, or NULL for all. */
static const char *checks_for(const Search *search, const char *ir, const char *only,
                              Detail detail) {
    Text checks = text_new(search->subject->arena);
    Listing listing = listing_read(checks.arena, ir);
    for (size_t i = 0; i < listing.functions.count; i++) {
        const ListingFunction *function = &listing.functions.items[i];
        if (!only || string_equal(plain_symbol(function->symbol), only))
            append_checks(search->prefix, function, detail, &checks);
    }
    return checks.data;
}

Artifact lit_test_write(const Subject *subject) {
    Arena *arena = subject->arena;
    size_t count = subject->right_sides.count;
    Search search = {subject, "CHECK", subject_ir(subject, &subject->side, &subject->job),
                     ARENA_ARRAY(arena, const char *, count),
                     .best.note = count ? "no CHECK lines tell the faulty IR from a right one"
                                        : "there is no right compiler to take CHECK lines from"};
    for (unsigned i = 2; strstr(subject->job.text, search.prefix); i++)
        search.prefix = arena_printf(arena, "CHECK%u", i);
    for (size_t i = 0; i < count; i++)
        search.right_irs[i] = subject_ir(subject, &subject->right_sides.items[i], &subject->job);
    const char *scopes[] = {subject->finding.function, NULL};
    for (Detail detail = 0; detail < DETAIL_COUNT; detail++)
        for (size_t scope = !scopes[0]; scope < COUNT(scopes); scope++)
            for (size_t i = 0; i < count && search.best_count < count; i++)
                if (search.right_irs[i] && (detail != DETAIL_NONE || !search.faulty_ir))
                    try_checks(&search,
                               checks_for(&search, search.right_irs[i], scopes[scope], detail));
    if (search.best.text || search.faulty_ir)
        return search.best;
    return (Artifact){compose(&search, ""),
                      .note =
                          arena_printf(arena, "fails with %s, and passes once the file compiles",
                                       subject->side.name)};
}
