/* Directives and lines are two sequences, and this finds their cheapest alignment by Viterbi's
 * algorithm. A state is a way of having dealt with the first so many directives, and is known by
 * the line that it has reached. From each state, the next directive may
 *
 *     take a later line      for the cost of its fit, of each variable that has another value
 *                            there, and of the lines that a -NEXT would step over; or
 *     be gone                for next to nothing if it is a cast, and for a lot if it is a call.
 *
 * Only the cheapest state for each line goes on, and it carries its variables' values with it. So
 * a vague `load` is placed by the lines that follow it and by the uses of its result. Of equally
 * good lines the earliest wins, as in FileCheck. If the test passed on an earlier output, a line
 * also costs for being unlike the one that its directive matched there.
 *
 * The same search runs twice: over the labels and the heads of functions alone, which cuts the
 * problem into sections, and then within each section that fails. Afterwards, a directive that is
 * gone is looked for out of order. */
#include "update/mend/align.h"

#include "update/mend/respell.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    COST_OTHER_VALUE = 12,
    COST_BROKEN_NEXT = 8,
    COST_NEXT_FUNCTION = 15,
    COST_OTHER_TYPE = 15,
    COST_UNLIKE_EARLIER = 4,
    BEAM_WIDTH = 400,    /* a state that costs this much more than the best is given up */
    NEAREST_STATES = 24, /* a line is tried from these, and from the cheapest one before it */
    WORK_PER_SECOND = 200 * 1000 * 1000, /* in cells of a fit, roughly */
    MOST_SECONDS = 100,
    WORK_PER_LINE = 8, /* of passing it over */
};

typedef struct State {
    unsigned cost;
    size_t line;
    const char *at;    /* the end of the furthest match */
    const char *floor; /* where a run of -DAGs may start */
    bool is_loose;     /* a plain directive has gone since that match, so no -NEXT is bound to it */
    Bindings bindings;
    Expectation *expectation;
    Place place;
    const struct State *previous;
} State;

typedef VEC(const State *) States;

typedef struct {
    MendRun *run;
    Span text;
    size_t first_line, last_line;
    unsigned *gap_costs; /* for each line, the sum over those before it */
    States states;       /* by line */
    States offered;      /* the successors, in any order */
    State **successors;  /* for each line */
    bool has_twin; /* the current directive computes an address, and some line is just like it */
} Aligner;

static unsigned cost_of_new_line(const OutputLine *line) {
    static const unsigned costs[] = {
        [EFFECT_HINT] = 1,    [EFFECT_HARMLESS] = 3, [EFFECT_POINTER] = 4, [EFFECT_CONTROL] = 6,
        [EFFECT_STORE] = 8,   [EFFECT_CALL] = 14,    [EFFECT_ARC] = 14,    [EFFECT_FUNCTION] = 60,
        [EFFECT_UNKNOWN] = 2, [EFFECT_DATA] = 2,     [EFFECT_TYPE] = 2,
    };
    return costs[line->meaning.effect];
}

static unsigned cost_of_loss(const Expectation *expectation) {
    if (expectation_is_no_op(expectation))
        return expectation->is_pointer_cast ? 1 : 8;
    unsigned weight = fit_weight(&expectation->phrase);
    switch (expectation->meaning.effect) {
    case EFFECT_HINT:
    case EFFECT_TYPE: return 12 + (weight / 4);
    case EFFECT_UNKNOWN:
    case EFFECT_FUNCTION: return 100 + weight;
    default: return (expectation->meaning.effect >= EFFECT_CALL ? 40 : 20) + (weight / 2);
    }
}

/* Types with one body differ only in their names, and their uses are too far off to tell. */
static unsigned cost_of_type(const MendRun *run, const Expectation *expectation, size_t number,
                             const Fit *fit) {
    const Value *result = expectation_result(expectation);
    if (!result || value_is_named_after(result, mend_run_line(run, number)->result))
        return 0;
    for (size_t i = 1; i < run->output.lines.count && !mend_run_line(run, i)->function; i++)
        if (value_is_named_after(result, mend_run_line(run, i)->result))
            return 4 * COST_OTHER_TYPE;
    return fit->cost ? COST_OTHER_TYPE : 1;
}

static Span stem_of(Span name) {
    return (Span){name.start, span_trailing_digits(name).start};
}

static unsigned cost_of_unlikeness(const OutputLine *earlier, const OutputLine *line) {
    if (!earlier)
        return 0;
    bool is_other_call = earlier->meaning.effect == EFFECT_CALL &&
                         !string_equal(earlier->meaning.symbol, line->meaning.symbol);
    return COST_UNLIKE_EARLIER *
           (!string_equal(earlier->meaning.opcode, line->meaning.opcode) +
            !span_equal(stem_of(earlier->result), stem_of(line->result)) + (unsigned)is_other_call);
}

static void guess_values(Arena *arena, const Fit *fit, Bindings *bindings) {
    for (const Edit *edit = fit->edits.items; edit < fit->edits.items + fit->edits.count; edit++) {
        Value *value = edit->term && edit->kind != EDIT_DELETE ? edit->term->value : NULL;
        if (value && (edit->term->kind == TERM_DEFINITION || !bindings_text(bindings, value).start))
            bindings_guess(arena, bindings,
                           (ValueBinding){bindings_root(bindings, value), .text = edit->text});
    }
}

static bool is_taken(const State *state, Span range) {
    for (; state->expectation && state->expectation->kind == DIRECTIVE_DAG; state = state->previous)
        if (state->place.kind && state->place.range.start < range.end &&
            range.start < state->place.range.end)
            return true;
    return false;
}

/* Returns the new state, if it is the cheapest so far for its line. */
static State *offer(Aligner *aligner, const State *from, Expectation *expectation, Place place,
                    unsigned cost) {
    size_t line = MAX(from->line, place.line);
    State **slot = &aligner->successors[line - aligner->first_line];
    bool is_dag = expectation->kind == DIRECTIVE_DAG;
    if ((*slot && (*slot)->cost <= from->cost + cost) ||
        (is_dag && place.kind && is_taken(from, place.range)))
        return NULL;
    if (!*slot) {
        *slot = ARENA_NEW(aligner->run->arena, State);
        vec_push(aligner->run->arena, &aligner->offered, *slot);
    }
    const char *at = place.kind && place.range.end > from->at ? place.range.end : from->at;
    bool is_loose = !place.kind && (from->is_loose || !directive_is_adjacent(expectation->kind));
    **slot =
        (State){from->cost + cost, line,  at,  is_dag ? from->floor : at, is_loose, from->bindings,
                expectation,       place, from};
    return *slot;
}

static bool is_bound_to(const State *state, const Expectation *expectation) {
    return directive_is_adjacent(expectation->kind) && !state->is_loose;
}

static unsigned cost_of_step(const Aligner *aligner, const State *from,
                             const Expectation *expectation, size_t line) {
    if (is_bound_to(from, expectation) && line > from->line + 1) {
        unsigned gap = aligner->gap_costs[line - aligner->first_line] -
                       aligner->gap_costs[from->line + 1 - aligner->first_line];
        return gap + (gap > 1 ? COST_BROKEN_NEXT : 0);
    }
    size_t function = mend_run_line(aligner->run, from->line)->function;
    bool is_instruction = expectation->meaning.effect >= EFFECT_HINT;
    return is_instruction && function && function != mend_run_line(aligner->run, line)->function
               ? COST_NEXT_FUNCTION
               : 0;
}

static bool has_opcode(const Expectation *expectation, const OutputLine *line) {
    const char *opcode = expectation->meaning.opcode;
    if (expectation->kind == DIRECTIVE_EMPTY)
        return span_is_empty(line->span);
    if (expectation->meaning.effect == EFFECT_UNKNOWN || expectation->kind == DIRECTIVE_LABEL)
        return strstr(line->text, opcode) != NULL;
    return !*opcode || string_starts_with(line->meaning.opcode, opcode) ||
           (line->meaning.effect >= EFFECT_CALL && expectation->meaning.effect >= EFFECT_CALL);
}

/* A function may have another name now, but not one that the test itself knows. */
static bool takes_known_name(const MendRun *run, const Fit *fit) {
    for (const Edit *edit = fit->edits.items; edit < fit->edits.items + fit->edits.count; edit++)
        if (edit->kind == EDIT_REPLACE && edit->lexeme->kind == LEXEME_GLOBAL &&
            memmem(run->request->source.data, run->request->source.length, edit->text.start + 1,
                   span_length(edit->text) - 1))
            return true;
    return false;
}

/* The place right after the last one vouches for a line, so there it may differ more. */
static bool is_plausible(const Aligner *aligner, const Expectation *expectation, const Fit *fit,
                         bool is_next) {
    if (!fit || fit->range.end > aligner->text.end ||
        (!fit->keeps_something && expectation->phrase.count))
        return false;
    if (expectation->meaning.effect == EFFECT_FUNCTION && takes_known_name(aligner->run, fit))
        return false;
    unsigned weight = fit_weight(&expectation->phrase);
    return is_next ? 3 * fit->cost <= 2 * weight + 6
                   : !fit->changes_symbol && 5 * fit->cost <= 2 * weight;
}

static void try_fit(Aligner *aligner, const State *from, Expectation *expectation, size_t number,
                    const Fit *fit) {
    MendRun *run = aligner->run;
    const OutputLine *line = mend_run_line(run, number);
    bool is_next = is_bound_to(from, expectation) && number <= from->line + 1;
    if (!is_plausible(aligner, expectation, fit, is_next) ||
        (!is_next && !has_opcode(expectation, line)) || (aligner->has_twin && fit->cost))
        return;
    unsigned other_values = fit_count_other_values(fit, &from->bindings);
    if (fit->changes_symbol && other_values)
        return;
    bool stops_in_name = expectation->is_anchor && byte_is_word(*fit->range.end);
    unsigned cost = fit->cost + stops_in_name + (COST_OTHER_VALUE * other_values) +
                    cost_of_step(aligner, from, expectation, number) +
                    cost_of_unlikeness(expectation->earlier_match, line);
    if (line->meaning.effect == EFFECT_TYPE)
        cost += cost_of_type(run, expectation, number, fit);
    State *state =
        offer(aligner, from, expectation, (Place){PLACE_FITTED, number, fit->range}, cost);
    if (state)
        guess_values(run->arena, fit, &state->bindings);
}

static void try_attached(Aligner *aligner, const State *from, Expectation *expectation,
                         size_t number, const char *bundle) {
    const OutputLine *line = mend_run_line(aligner->run, number);
    const char *start = span_find(line->span, bundle);
    Value *operand = phrase_pointer_operand(&expectation->phrase);
    Span claimed = operand ? bindings_text(&from->bindings, operand) : (Span){0};
    const State *latest = from;
    while (latest->previous && !latest->place.kind)
        latest = latest->previous;
    if (!start || (claimed.start && !names_equal(claimed, line->result)) ||
        (latest->place.kind == PLACE_ATTACHED && latest->line == number))
        return;
    State *state = offer(aligner, from, expectation,
                         (Place){PLACE_ATTACHED, number, {start, start + strlen(bundle)}},
                         1 + cost_of_step(aligner, from, expectation, number));
    if (state && expectation_result(expectation))
        bindings_guess(aligner->run->arena, &state->bindings,
                       (ValueBinding){expectation_result(expectation), .text = line->result});
}

static void try_loss(Aligner *aligner, const State *from, Expectation *expectation) {
    State *state = offer(aligner, from, expectation, (Place){0}, cost_of_loss(expectation));
    if (!state || !expectation_is_no_op(expectation))
        return;
    Value *result = expectation_result(expectation);
    Value *operand = phrase_pointer_operand(&expectation->phrase);
    if (result && operand && bindings_root(&from->bindings, operand) != result)
        bindings_guess(aligner->run->arena, &state->bindings,
                       (ValueBinding){result, .same_as = bindings_root(&from->bindings, operand)});
}

/* Only a -SAME is edited to match in what is left of a line. */
static void try_same_line(Aligner *aligner, const State *from, Expectation *expectation) {
    const OutputLine *line = mend_run_line(aligner->run, from->line);
    bool is_same = expectation->kind == DIRECTIVE_SAME;
    Span rest = {from->at, line->span.end};
    if (span_is_empty(rest) || (!is_same && (expectation->kind != DIRECTIVE_PLAIN ||
                                             expectation->meaning.effect != EFFECT_UNKNOWN)))
        return;
    const Fit *fit =
        fit_phrase(&aligner->run->fitter, &expectation->phrase, line, from->at, &from->bindings);
    if (fit && (is_same || !fit->cost))
        try_fit(aligner, from, expectation, from->line, fit);
}

/* The next line that is worth a look. */
static size_t line_after(const Aligner *aligner, const Expectation *expectation, size_t line) {
    return expectation->is_anchor && expectation->meaning.effect == EFFECT_FUNCTION &&
                   aligner->run->output.is_ir
               ? mend_run_line(aligner->run, line)->next_function
               : line + 1;
}

static bool is_symbol_present(const Aligner *aligner, const Expectation *expectation) {
    for (size_t i = aligner->first_line; i <= aligner->last_line;
         i = line_after(aligner, expectation, i)) {
        const OutputLine *line = mend_run_line(aligner->run, i);
        if (has_opcode(expectation, line) && strstr(line->text, expectation->meaning.symbol))
            return true;
    }
    return false;
}

/* Tries a line from the first `count` states, of which `best` is the cheapest. */
static void try_line(Aligner *aligner, Expectation *expectation, size_t number, size_t count,
                     const State *best) {
    const Fit *fit = fit_phrase(&aligner->run->fitter, &expectation->phrase,
                                mend_run_line(aligner->run, number), NULL, &best->bindings);
    bool is_dag = expectation->kind == DIRECTIVE_DAG;
    for (size_t i = count - MIN(count, NEAREST_STATES); fit && i <= count; i++) {
        const State *from = i < count ? aligner->states.items[i] : best;
        if (is_dag ? from->floor <= fit->range.start
                   : expectation->kind != DIRECTIVE_SAME || (from->is_loose && !fit->cost))
            try_fit(aligner, from, expectation, number, fit);
    }
}

static void try_later_lines(Aligner *aligner, Expectation *expectation, const char *bundle) {
    const States *states = &aligner->states;
    const char *symbol = is_symbol_present(aligner, expectation) ? expectation->meaning.symbol : "";
    const State *best = NULL;
    size_t count = 0;
    for (size_t number = aligner->first_line; number <= aligner->last_line;
         number = line_after(aligner, expectation, number)) {
        for (; count < states->count &&
               (states->items[count]->line < number || expectation->kind == DIRECTIVE_DAG);
             count++)
            if (!best || states->items[count]->cost < best->cost)
                best = states->items[count];
        if (!best)
            continue;
        const OutputLine *line = mend_run_line(aligner->run, number);
        const State *latest = states->items[count - 1];
        bool is_next = expectation->kind == DIRECTIVE_NEXT && latest->line + 1 == number &&
                       !expectation->is_pointer_cast;
        if (is_next || (has_opcode(expectation, line) && strstr(line->text, symbol)))
            try_line(aligner, expectation, number, count, best);
        if (*bundle) {
            try_attached(aligner, best, expectation, number, bundle);
            try_attached(aligner, latest, expectation, number, bundle);
        }
    }
}

static bool computes_address(const Expectation *expectation) {
    return string_equal(expectation->meaning.opcode, "getelementptr");
}

/* A compiler that computed an address twice may now do so once. The second directive is then to
 * share that line, and not to be edited into one for another field. */
static bool has_twin(const Aligner *aligner, const Expectation *expectation) {
    for (size_t i = aligner->first_line; computes_address(expectation) && i <= aligner->last_line;
         i++) {
        const OutputLine *line = mend_run_line(aligner->run, i);
        const Fit *fit = has_opcode(expectation, line)
                             ? fit_phrase(&aligner->run->fitter, &expectation->phrase, line, NULL,
                                          &aligner->run->bindings)
                             : NULL;
        if (fit && !fit->cost)
            return true;
    }
    return false;
}

static int compare_lines(const void *left, const void *right) {
    const State *a = *(const State *const *)left, *b = *(const State *const *)right;
    return (a->line > b->line) - (a->line < b->line);
}

static void keep_best_successors(Aligner *aligner) {
    States *offered = &aligner->offered;
    qsort((void *)offered->items, offered->count, sizeof *offered->items, compare_lines);
    unsigned least = UINT_MAX;
    for (size_t i = 0; i < offered->count; i++)
        least = MIN(least, offered->items[i]->cost);
    aligner->states.count = 0;
    for (size_t i = 0; i < offered->count; i++) {
        if (offered->items[i]->cost <= least + BEAM_WIDTH)
            vec_push(aligner->run->arena, &aligner->states, offered->items[i]);
        aligner->successors[offered->items[i]->line - aligner->first_line] = NULL;
    }
    offered->count = 0;
}

static void advance(Aligner *aligner, Expectation *expectation) {
    Arena *arena = aligner->run->arena;
    Phrase attached = respell_as_attached_call(arena, &aligner->run->output, &expectation->phrase,
                                               expectation->meaning);
    const char *bundle = phrase_spell(arena, &attached, true);
    States *states = &aligner->states;
    aligner->has_twin = has_twin(aligner, expectation);
    for (size_t i = 0; i < states->count; i++) {
        try_same_line(aligner, states->items[i], expectation);
        if (*bundle)
            try_attached(aligner, states->items[i], expectation, states->items[i]->line, bundle);
    }
    try_later_lines(aligner, expectation, bundle);
    for (size_t i = 0; i < states->count; i++)
        try_loss(aligner, states->items[i], expectation);

    keep_best_successors(aligner);
}

static Aligner aligner_new(MendRun *run, Span text) {
    const Output *output = &run->output;
    Aligner aligner = {run, text, .last_line = output_line_at(output, text.end)};
    if (text.start > output->source->text.start)
        aligner.first_line = output_line_at(output, text.start);
    size_t count = aligner.last_line - aligner.first_line + 1;
    aligner.successors = ARENA_ARRAY(run->arena, State *, count);
    aligner.gap_costs = ARENA_ARRAY(run->arena, unsigned, count + 1);
    for (size_t i = 0; i < count; i++)
        aligner.gap_costs[i + 1] =
            aligner.gap_costs[i] + cost_of_new_line(mend_run_line(run, aligner.first_line + i));
    vec_push(run->arena, &aligner.states,
             ARENA_BOX(run->arena, State, .line = aligner.first_line, .at = text.start,
                       .floor = text.start, .bindings = run->bindings));
    return aligner;
}

/* Gives the expectations the places of the cheapest state, which it returns. */
static const State *conclude(const Aligner *aligner) {
    const State *best = aligner->states.items[0];
    for (size_t i = 1; i < aligner->states.count; i++)
        if (aligner->states.items[i]->cost < best->cost)
            best = aligner->states.items[i];
    for (const State *state = best; state->expectation; state = state->previous)
        state->expectation->place = state->place;
    return best;
}

static bool is_specific(const Expectation *expectation) {
    for (size_t i = 0; i < expectation->phrase.count; i++)
        if (expectation->phrase.items[i].kind == TERM_USE)
            return true;
    return *expectation->meaning.symbol || expectation->meaning.effect == EFFECT_TYPE;
}

/* A global is known by its name, whatever else has changed about it. */
static bool defines_same_global(const Expectation *expectation, const OutputLine *line) {
    return *line->meaning.opcode == '@' && *expectation->meaning.opcode == '@' &&
           string_equal(line->meaning.symbol, expectation->meaning.symbol);
}

/* Takes the line nearest to `near` that the expectation matches with nothing but decorations added.
 * Two directives may share an instruction only if it merely computes an address. */
static void find_elsewhere(const Aligner *aligner, Expectation *expectation, size_t near,
                           const Bindings *bindings, bool *is_claimed) {
    MendRun *run = aligner->run;
    bool may_share = computes_address(expectation);
    size_t nearest = SIZE_MAX;
    for (size_t i = aligner->first_line + 1; i <= aligner->last_line; i++) {
        const OutputLine *line = mend_run_line(run, i);
        size_t distance = MAX(i, near) - MIN(i, near);
        if ((is_claimed[i] && !may_share) || distance >= nearest ||
            !has_opcode(expectation, line) || !strstr(line->text, expectation->meaning.symbol) ||
            (expectation->meaning.effect >= EFFECT_HINT &&
             line->function != mend_run_line(run, near)->function))
            continue;
        const Fit *fit = fit_phrase(&run->fitter, &expectation->phrase, line, NULL, bindings);
        if (!fit || fit->range.end > aligner->text.end ||
            (!defines_same_global(expectation, line) &&
             (fit->cost || fit_count_other_values(fit, bindings))) ||
            (line->meaning.effect == EFFECT_TYPE && cost_of_type(run, expectation, i, fit)))
            continue;
        expectation->place = (Place){is_claimed[i] ? PLACE_SHARED : PLACE_MOVED, i, fit->range};
        nearest = distance;
    }
    is_claimed[expectation->place.line] = true;
}

/* A -SAME stays with the directive before it when that one moves. */
static void follow_move(const Aligner *aligner, Expectation *expectation, Place head,
                        const Bindings *bindings, bool *is_claimed) {
    MendRun *run = aligner->run;
    const Fit *fit = fit_phrase(&run->fitter, &expectation->phrase, mend_run_line(run, head.line),
                                head.range.end, bindings);
    if (!is_plausible(aligner, expectation, fit, true))
        return;
    is_claimed[expectation->place.line] = false;
    expectation->place = (Place){PLACE_MOVED, head.line, fit->range};
}

bool align_section(MendRun *run, Section section) {
    Aligner aligner = aligner_new(run, section.text);
    size_t budget = (size_t)WORK_PER_SECOND * (run->request->is_hurried ? 1 : MOST_SECONDS);
    for (Expectation *own = section.start; own < section.end; own++) {
        run->fitter.work += WORK_PER_LINE * (aligner.last_line - aligner.first_line);
        if (run->fitter.work > budget)
            return false;
        if (own->kind != DIRECTIVE_NOT)
            advance(&aligner, own);
    }
    const State *best = conclude(&aligner);
    bool *is_claimed = ARENA_ARRAY(run->arena, bool, aligner.last_line + 1);
    for (Expectation *own = section.start; own < section.end; own++)
        is_claimed[own->place.line] = true;
    size_t near = aligner.first_line;
    Place head = {0};
    for (Expectation *own = section.start; own < section.end; head = own++->place) {
        if (own->kind == DIRECTIVE_SAME && head.kind == PLACE_MOVED)
            follow_move(&aligner, own, head, &best->bindings, is_claimed);
        else if (own->place.kind)
            near = own->place.line;
        else if (own->kind != DIRECTIVE_NOT && !own->is_pointer_cast && is_specific(own))
            find_elsewhere(&aligner, own, near, &best->bindings, is_claimed);
    }
    return true;
}

/* A plain directive is as good as a label if it can only mean one function. */
static bool is_anchor(const MendRun *run, const Expectation *expectation) {
    const char *symbol = expectation->meaning.symbol;
    if (expectation->kind != DIRECTIVE_PLAIN || expectation->meaning.effect != EFFECT_FUNCTION ||
        expectation->written->directive.count > 1)
        return expectation->kind == DIRECTIVE_LABEL;
    size_t count = 0;
    for (size_t i = mend_run_line(run, 0)->next_function; i < run->output.lines.count;
         i = mend_run_line(run, i)->next_function) {
        const Meaning *meaning = &mend_run_line(run, i)->meaning;
        if (string_equal(meaning->symbol, symbol))
            return true;
        count += string_starts_with(meaning->symbol, symbol);
    }
    return count < 2 && strlen(symbol) > 1;
}

void align_anchors(MendRun *run) {
    Aligner aligner = aligner_new(run, run->output.source->text);
    for (size_t i = 0; i < run->expectations.count; i++) {
        Expectation *own = &run->expectations.items[i];
        own->is_anchor = is_anchor(run, own);
        if (own->is_anchor)
            advance(&aligner, own);
    }
    conclude(&aligner);
}
