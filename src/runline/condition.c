/* Evaluates by recursive descent, with no tree. Both sides of an operator are always read, so
 * that an error in either is found. A name is translated into a POSIX regex, and holds if that
 * matches a whole feature.
 *
 *     or      = and { "||" and }
 *     and     = operand { "&&" operand }
 *     operand = { "!" } ( "(" or ")" | name ) */
#include "runline/condition.h"

#include "runline/python_regex.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 200, MOST_COPIES = 1024 };

typedef struct {
    Arena *arena;
    const StringVec *features;
    const char *at;
    unsigned depth;
    const char *error;
} Evaluator;

static bool fail(Evaluator *evaluator, const char *message) {
    if (!evaluator->error)
        evaluator->error = message;
    return false;
}

static bool accept(Evaluator *evaluator, const char *token) {
    evaluator->at += strspn(evaluator->at, " \t");
    if (evaluator->error || !string_starts_with(evaluator->at, token))
        return false;
    evaluator->at += strlen(token);
    return true;
}

/* regcomp copies whatever `+` or a count repeats, and what follows an anchor or a back-reference.
 * It also takes twice as long for each repetition of something that may be empty. */
static double copies_at_worst(const char *pattern) {
    double copies = 1;
    for (const char *at = pattern; *at; at++) {
        bool repeats_much = at > pattern && strchr("*?", *at) && strchr("*?+)}", at[-1]);
        if (*at == '\\' && at[1])
            copies *= strchr("123456789bB<>`'", *++at) ? 8 : 1;
        else if (repeats_much || strchr("+^$", *at))
            copies *= 2;
        else if (*at == '{' || *at == ',')
            copies *= 1 + (double)strtoul(at + 1, NULL, 10);
    }
    return copies;
}

static bool any_feature_matches(Evaluator *evaluator, const char *pattern) {
    if (copies_at_worst(pattern) > MOST_COPIES)
        return fail(evaluator, "too many repetitions");
    regex_t regex;
    if (regcomp(&regex, arena_printf(evaluator->arena, "^%s$", pattern), REG_EXTENDED | REG_NOSUB))
        return fail(evaluator, "invalid regular expression");
    bool found = false;
    for (size_t i = 0; i < evaluator->features->count && !found; i++)
        found = regexec(&regex, evaluator->features->items[i], 0, NULL, 0) == 0;
    regfree(&regex);
    return found;
}

static bool evaluate_name(Evaluator *evaluator) {
    Text pattern = text_new(evaluator->arena);
    for (;;) {
        const char *at = evaluator->at;
        const char *close = string_starts_with(at, "{{") ? strstr(at, "}}") : NULL;
        if (close) {
            const char *error = python_regex_append(
                &pattern, arena_strndup(evaluator->arena, at + 2, (size_t)(close - at - 2)));
            if (error)
                return fail(evaluator, error);
            evaluator->at = close + 2;
        } else if (isalnum((unsigned char)*at) || (*at && strchr("-+=._", *at))) {
            text_printf(&pattern, *at == '+' || *at == '.' ? "\\%c" : "%c", *at);
            evaluator->at++;
        } else {
            break;
        }
    }
    if (!pattern.length)
        return fail(evaluator, "expected the name of a feature");
    return string_equal(pattern.data, "true") || any_feature_matches(evaluator, pattern.data);
}

static bool evaluate_or(Evaluator *evaluator);

static bool evaluate_operand(Evaluator *evaluator) {
    bool negated = false;
    while (accept(evaluator, "!"))
        negated = !negated;
    if (!accept(evaluator, "("))
        return evaluate_name(evaluator) != negated;
    if (++evaluator->depth > DEEPEST_NESTING)
        return fail(evaluator, arena_printf(evaluator->arena, "more than %d levels of parentheses",
                                            DEEPEST_NESTING));
    bool value = evaluate_or(evaluator);
    evaluator->depth--;
    return accept(evaluator, ")") ? value != negated : fail(evaluator, "expected ')'");
}

static bool evaluate_and(Evaluator *evaluator) {
    bool value = evaluate_operand(evaluator);
    while (accept(evaluator, "&&"))
        value &= evaluate_operand(evaluator);
    return value;
}

static bool evaluate_or(Evaluator *evaluator) {
    bool value = evaluate_and(evaluator);
    while (accept(evaluator, "||"))
        value |= evaluate_and(evaluator);
    return value;
}

const char *condition_evaluate(Arena *arena, const char *condition, const StringVec *features,
                               bool *holds) {
    Evaluator evaluator = {.arena = arena, .features = features, .at = condition};
    *holds = evaluate_or(&evaluator);
    if (*evaluator.at)
        fail(&evaluator, "expected '&&' or '||'");
    return evaluator.error;
}
