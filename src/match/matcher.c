/* The labels cut the script and the input into sections. Within one, a cursor moves forward
 * through the input, and the directives are taken in rounds:
 *
 *     set aside a run of -NOTs
 *     find what comes next: one positive directive, or each of a run of -DAGs
 *     look for the -NOTs between the cursor and the earliest of those matches
 *     move the cursor past the latest
 *
 * A -DAG whose match overlaps an earlier one of its run searches again from the end of that one.
 * For each search the pattern's pieces are joined into one list of steps, with the variables'
 * present values as literal text. */
#include "match/matcher.h"

#include "match/dag.h"
#include "match/search.h"

#include <stdlib.h>
#include <sys/param.h>

typedef struct {
    Arena *arena;
    const Settings *settings;
    Variables *variables;
    Outcome outcome;
    Searcher searcher;
    Query query;   /* the latest pattern, with its variables filled in */
    Event attempt; /* the latest search; its lists are reused */
    DagRun dags;
} Matcher;

/* Some consecutive directives of the script. */
typedef struct {
    const Directive *const *start, *const *end;
} Directives;

static BindingVec copy_bindings(Arena *arena, BindingVec list) {
    return (BindingVec){arena_copy(arena, list.items, list.count * sizeof(Binding)), list.count,
                        list.count};
}

/* Captures that start together go by name, strings first. */
static int compare_captures(const void *left, const void *right) {
    const Binding *a = left, *b = right;
    if (a->text.start != b->text.start)
        return a->text.start < b->text.start ? -1 : 1;
    if (a->piece->kind != b->piece->kind)
        return a->piece->kind == PIECE_DEFINITION ? -1 : 1;
    Span first = piece_defined_variable(a->piece)->name,
         second = piece_defined_variable(b->piece)->name;
    int order = memcmp(first.start, second.start, MIN(span_length(first), span_length(second)));
    return order ? order : (int)span_length(first) - (int)span_length(second);
}

/* Of two captures into one variable, only the later counts. */
static BindingVec final_captures(Arena *arena, BindingVec all) {
    BindingVec kept = {0};
    Map seen = {0};
    for (size_t i = all.count; i--;) {
        const Variable *variable = piece_defined_variable(all.items[i].piece);
        if (!map_get_pointer(&seen, variable))
            vec_push(arena, &kept, all.items[i]);
        map_put_pointer(arena, &seen, variable, variable);
    }
    if (kept.count)
        qsort(kept.items, kept.count, sizeof(Binding), compare_captures);
    return kept;
}

/* Keeps the latest search as an event, if it is of a kind that was asked for. */
static void record(Matcher *matcher, EventKind kind) {
    const Settings *settings = matcher->settings;
    matcher->attempt.kind = kind;
    bool is_ordinary = kind == EVENT_FOUND && matcher->attempt.directive->kind != DIRECTIVE_END;
    if (event_is_failure(&matcher->attempt))
        matcher->outcome.failed = true;
    else if (!(is_ordinary ? settings->verbose : settings->very_verbose))
        return;
    Event event = matcher->attempt;
    event.substitutions = copy_bindings(matcher->arena, event.substitutions);
    event.captures = final_captures(matcher->arena, event.captures);
    vec_push(matcher->arena, &matcher->outcome.events, event);
}

/* Steps are filled in where they stay. */
static inline RegexStep *add_step(Matcher *matcher) {
    RegexStepVec *steps = &matcher->query.steps;
    if (steps->count == steps->capacity)
        steps->items = vec_grow(matcher->arena, steps->items, &steps->capacity, sizeof(RegexStep));
    return &steps->items[steps->count++];
}

/* A step that stands for `size` of the pattern's size, and is no part of a regex. */
static inline void add_own_step(Matcher *matcher, RegexStepKind kind, unsigned group, size_t size) {
    matcher->query.anchor_budget.size += size;
    *add_step(matcher) = (RegexStep){.kind = kind, .group = group};
}

static inline void add_text(Matcher *matcher, Span text, bool may_span_lines) {
    if (span_is_empty(text))
        return;
    add_own_step(matcher, STEP_TEXT, 0, span_length(text));
    RegexStep *step = &vec_last(&matcher->query.steps);
    step->text = text;
    step->spans_lines = may_span_lines && span_find_byte(text, '\n');
}

/* `groups` counts the pattern's groups so far: a regex numbers its own from 1. */
static void add_piece(Matcher *matcher, const Piece *piece, unsigned *groups) {
    if (piece->kind == PIECE_BACKREFERENCE) {
        add_own_step(matcher, STEP_BACKREFERENCE, piece->group, 2);
        return;
    }
    if (piece->group)
        add_own_step(matcher, STEP_OPEN, *groups = piece->group, 1);
    if (piece->regex) {
        for (size_t i = 0; i < piece->regex->steps.count; i++) {
            RegexStep *step = add_step(matcher);
            *step = piece->regex->steps.items[i];
            if (step->kind == STEP_OPEN || step->kind == STEP_CLOSE || step->kind == STEP_AUTOMATON)
                step->group += *groups;
        }
        matcher->query.is_void |= regex_names_open_group(piece->regex, *groups, piece->group);
        *groups += piece->regex->group_count;
        matcher->query.referenced_groups |= piece->regex->referenced_groups;
        anchor_budget_add(&matcher->query.anchor_budget, &piece->regex->anchor_budget);
    } else if (piece->kind == PIECE_TEXT) {
        add_text(matcher, piece->text, !piece->is_bare);
    } else if (piece_is_substituted(piece)) {
        Span value = piece_value(matcher->arena, piece, &matcher->attempt.problems);
        if (value.start)
            vec_push(matcher->arena, &matcher->attempt.substitutions, (Binding){piece, value});
        add_text(matcher, value, true);
    }
    if (piece->group)
        add_own_step(matcher, STEP_CLOSE, piece->group, 1);
}

static void capture_variables(Matcher *matcher, const Pattern *pattern) {
    for (const Piece *piece = pattern->pieces; piece < pattern->pieces + pattern->count; piece++) {
        Variable *variable = piece_defined_variable(piece);
        if (!variable)
            continue;
        Span text = matcher->searcher.groups.items[piece->group];
        if (piece->kind == PIECE_NUMERIC)
            variable_set_number(matcher->variables, variable,
                                number_read(matcher->arena, text, variable->format));
        else
            variable_set_string(matcher->variables, variable, text);
        vec_push(matcher->arena, &matcher->attempt.captures, (Binding){piece, text});
    }
}

/* Fills in the query. Returns false if it can match nowhere. */
static bool prepare_query(Matcher *matcher, const Pattern *pattern) {
    Event *event = &matcher->attempt;
    event->substitutions.count = event->captures.count = 0;
    event->problems = (ProblemVec){0};
    Query *query = &matcher->query;
    *query = (Query){.steps = query->steps, .group_count = pattern->group_count};
    query->steps.count = 0;
    for (unsigned i = 0, groups = 0; i < pattern->count; i++)
        add_piece(matcher, &pattern->pieces[i], &groups);
    return !event->problems.count && query->steps.count && !query->is_void;
}

/* Looks for the directive's pattern and sets its variables. The details are left in `attempt`. */
static bool attempt(Matcher *matcher, const Directive *directive, Span text) {
    Event *event = &matcher->attempt;
    event->directive = directive;
    event->repetition = 1;
    event->range = event->searched = text;
    bool can_match = prepare_query(matcher, &directive->pattern);
    if (directive->kind == DIRECTIVE_END) {
        event->range.start = text.end;
        return true;
    }
    SearchOutcome outcome =
        can_match ? search_steps(&matcher->searcher, &matcher->query, text) : SEARCH_NOT_FOUND;
    if (outcome == SEARCH_TOO_COSTLY) {
        matcher->outcome.gave_up = true;
        vec_push(matcher->arena, &event->problems,
                 (Problem){directive->pattern.text.start, search_limit_message});
    }
    if (outcome != SEARCH_FOUND)
        return false;
    event->range = matcher->searcher.groups.items[0];
    event->range.start += directive->kind == DIRECTIVE_EMPTY;
    capture_variables(matcher, &directive->pattern);
    return true;
}

static bool record_miss(Matcher *matcher, EventKind kind) {
    record(matcher, matcher->attempt.problems.count ? EVENT_INVALID : kind);
    return !event_is_failure(&matcher->attempt);
}

/* Tries every -NOT, so that all the offenders are reported. */
static bool check_nots(Matcher *matcher, Directives nots, Span text) {
    bool holds = true;
    for (; nots.start < nots.end && !matcher->outcome.gave_up; nots.start++) {
        bool found = attempt(matcher, *nots.start, text);
        if (found)
            record(matcher, EVENT_EXCLUDED);
        holds &= !found && record_miss(matcher, EVENT_ABSENT);
    }
    return holds;
}

/* Whether each match is some text within one line. */
static bool keeps_to_a_line(const Query *query) {
    bool has_text = false;
    for (size_t i = 0; i < query->steps.count; i++) {
        if (query->steps.items[i].spans_lines)
            return false;
        has_text |= query->steps.items[i].kind == STEP_TEXT;
    }
    return has_text;
}

static bool redefines_variable(const Pattern *pattern) {
    for (unsigned i = 0; i < pattern->count; i++) {
        const Variable *variable = piece_defined_variable(&pattern->pieces[i]);
        if (variable && (variable->string.start || variable->number.decimal))
            return true;
    }
    return false;
}

/* Passes over the lines that earlier -DAGs took whole, where a match could only be discarded. That
 * would show under -vv, or if it changed a variable that the pattern also uses. */
static const char *first_open_line(Matcher *matcher, const Pattern *pattern, const char *start) {
    const SpanVec *open = &matcher->dags.open;
    if ((open->count == 1 && open->items[0].start == start) || matcher->settings->very_verbose ||
        redefines_variable(pattern) || !prepare_query(matcher, pattern) ||
        !keeps_to_a_line(&matcher->query))
        return start;
    for (size_t i = 0; i < open->count; i++)
        if (search_steps(&matcher->searcher, &matcher->query, open->items[i]) != SEARCH_NOT_FOUND)
            return open->items[i].start;
    return start;
}

/* Finds the first match that overlaps none of the run's earlier ones. */
static bool check_dag(Matcher *matcher, const Directive *directive, Span text) {
    DagRun *run = &matcher->dags;
    text.start = first_open_line(matcher, &directive->pattern, text.start);
    for (size_t index = 0;; index++) {
        if (!attempt(matcher, directive, text))
            return record_miss(matcher, EVENT_NOT_FOUND);
        Span found = matcher->attempt.range;
        if (matcher->settings->allow_dag_overlap) {
            dag_widen(run, found);
            break;
        }
        index = dag_first_after(run, index, found.start);
        if (index == run->taken.count || found.end <= run->taken.items[index].start) {
            dag_take(run, index, found);
            break;
        }
        matcher->attempt.overlapped = run->taken.items[index];
        record(matcher, EVENT_DISCARDED);
        text.start = run->taken.items[index].end;
    }
    record(matcher, EVENT_FOUND);
    return true;
}

static Directives take_run(Directives *rest, DirectiveKind kind) {
    Directives run = {rest->start, rest->start};
    while (run.end < rest->end && (*run.end)->kind == kind)
        run.end++;
    rest->start = run.end;
    return run;
}

static bool check_dags(Matcher *matcher, Directives nots, Directives dags, Span *text) {
    dag_begin(&matcher->dags, *text);
    for (; dags.start < dags.end; dags.start++)
        if (!check_dag(matcher, *dags.start, *text))
            return false;
    Span before = {text->start, matcher->dags.taken.items[0].start};
    text->start = vec_last(&matcher->dags.taken).end;
    return check_nots(matcher, nots, before);
}

unsigned matcher_count_line_breaks(Span text) {
    unsigned count = 0;
    for (; text.start < text.end && count < 2; count++) {
        while (*text.start != '\n' && *text.start != '\r')
            if (++text.start == text.end)
                return count;
        if (!span_take(&text, "\r\n") && !span_take(&text, "\n\r"))
            text.start++;
    }
    return count;
}

static bool is_on_right_line(const Directive *directive, Span skipped) {
    return !directive_is_adjacent(directive->kind) ||
           matcher_count_line_breaks(skipped) == (directive->kind != DIRECTIVE_SAME);
}

static bool check_positive(Matcher *matcher, Directives nots, const Directive *directive,
                           Span *text) {
    Span skipped = {text->start, NULL};
    for (unsigned repetition = 1; repetition <= directive->count; repetition++) {
        bool found = attempt(matcher, directive, *text);
        matcher->attempt.repetition = repetition;
        if (!found)
            return record_miss(matcher, EVENT_NOT_FOUND);
        if (repetition == 1)
            skipped.end = matcher->attempt.range.start;
        if (!is_on_right_line(directive, skipped)) {
            record(matcher, EVENT_WRONG_LINE);
            return false;
        }
        record(matcher, EVENT_FOUND);
        text->start = matcher->attempt.range.end;
    }
    return check_nots(matcher, nots, skipped);
}

/* Stops at the first failure. A run of -NOTs is checked once what follows it has been found. */
static void check_section(Matcher *matcher, Directives rest, Span text) {
    for (bool holds = true; holds && rest.start < rest.end;) {
        Directives nots = take_run(&rest, DIRECTIVE_NOT), dags = take_run(&rest, DIRECTIVE_DAG);
        holds = dags.start < dags.end ? check_dags(matcher, nots, dags, &text)
                                      : check_positive(matcher, nots, *rest.start++, &text);
    }
}

/* Each -LABEL closes a section of the script and of the input. After a failure in one section
 * the next is still checked; a missing label ends the run. */
Outcome matcher_run(const Script *script, Source *input, const Settings *settings,
                    Variables *variables) {
    Arena *arena = variables->arena;
    Matcher matcher = {.arena = arena,
                       .settings = settings,
                       .variables = variables,
                       .outcome.input = input,
                       .dags.arena = arena,
                       .searcher = {.arena = arena, .ignore_case = settings->ignore_case}};
    Directives rest = {script->directives.items,
                       script->directives.items + script->directives.count};
    for (Span text = input->text; rest.start < rest.end && !matcher.outcome.gave_up;) {
        Directives section = {rest.start, rest.start + 1};
        while (section.end < rest.end && section.end[-1]->kind != DIRECTIVE_LABEL)
            section.end++;
        Span region = text;
        if (section.end[-1]->kind == DIRECTIVE_LABEL) {
            if (!check_positive(&matcher, (Directives){0}, section.end[-1], &text))
                break;
            region.end = text.start;
        }
        if (settings->enable_var_scope && rest.start != script->directives.items)
            variables_clear_locals(variables);
        check_section(&matcher, section, region);
        rest.start = section.end;
    }
    return matcher.outcome;
}
