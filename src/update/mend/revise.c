/* The sections are taken in order, since one may use what an earlier one has captured. Each is
 * aligned, and then its directives are written in the order of their places. What is decided here
 * is the fate of whole lines:
 *
 *     a directive that is gone    is deleted; the next is a -NEXT only if both were
 *     one that has moved          is deleted, and written again where it now belongs
 *     new lines before a -NEXT    get a directive each if they are few. Otherwise only the calls
 *                                 among them do, and the -NEXT becomes plain. A -NOT keeps ARC's
 *                                 calls out of each gap that is left
 *
 * Each of these is remarked on, unless it is of no consequence. */
#include "update/mend/revise.h"

#include "update/mend/align.h"
#include "update/mend/draft.h"
#include "update/mend/negative.h"
#include "update/scope.h"

enum { MOST_GAINED_LINES = 2 };

typedef struct {
    Drafter drafter;
    bool is_loose;    /* a plain directive has gone since the last match */
    bool is_in_scope; /* the latest directive is */
} Reviser;

static bool is_used(const MendRun *run, size_t number) {
    const OutputLine *line = mend_run_line(run, number),
                     *end = mend_run_line(run, 0) + run->output.lines.count;
    for (const OutputLine *user = line + 1; user < end && user->function == line->function; user++)
        for (size_t i = 0; i < user->lexemes.count; i++)
            if (span_equal(user->lexemes.items[i].text, line->result))
                return true;
    return false;
}

/* For a new line between the cursor and the line at `end`. If it reads a pointer beside a call or
 * a store, that may have moved past it, or have it for a new operand. */
static bool bears_on_ownership(const Drafter *drafter, size_t number, size_t end) {
    const MendRun *run = drafter->run;
    Meaning meaning = mend_run_line(run, number)->meaning;
    switch (meaning.effect) {
    case EFFECT_POINTER:
        return (mend_run_line(run, drafter->line)->meaning.effect >= EFFECT_CALL ||
                mend_run_line(run, end)->meaning.effect >= EFFECT_STORE) &&
               !string_equal(meaning.opcode, "getelementptr") && is_used(run, number);
    case EFFECT_CONTROL: return drafter->checks_calls;
    case EFFECT_HARMLESS: /* a flag may say whether a cleanup runs */
        return drafter->rephraser.guards_every_edit ||
               (drafter->checks_calls &&
                string_starts_with(mend_run_line(run, number)->text, "store i1 "));
    default: return meaning.effect >= EFFECT_STORE;
    }
}

/* Whether the directive could as well have taken its variable from this line. */
static bool is_lookalike(MendRun *run, const Expectation *own, const OutputLine *line) {
    if (!expectation_result(own) ||
        expectation_surely_means(own, mend_run_line(run, own->place.line)))
        return false;
    const Fit *fit = fit_phrase(&run->fitter, &own->phrase, line, NULL, &run->bindings);
    return fit && !fit->cost && !fit_count_other_values(fit, &run->bindings);
}

static bool can_be_gained(const OutputLine *line) {
    return line->meaning.effect != EFFECT_UNKNOWN && line->meaning.effect != EFFECT_CONTROL &&
           *line->meaning.opcode;
}

static bool has_arc_stem(const MendRun *run, size_t number) {
    return run->arc_stem && strstr(mend_run_line(run, number)->text, run->arc_stem);
}

/* Returns the kind of a directive for that line that was to come next. If lines stand between, a
 * -NOT keeps ARC's calls from joining them. */
static DirectiveKind guard_gap(Drafter *drafter, size_t end) {
    MendRun *run = drafter->run;
    if (drafter->line + 1 == end)
        return DIRECTIVE_NEXT;
    Span gap = {drafter->at, mend_run_line(run, end)->span.start};
    if (run->arc_stem && gap.start < gap.end && !span_find(gap, run->arc_stem)) {
        DraftLine line = {drafter->host, DIRECTIVE_NOT, .is_gained = true};
        phrase_append_text(run->arena, &line.phrase, span_of(run->arc_stem));
        vec_push(run->arena, &run->draft, line);
    }
    return DIRECTIVE_PLAIN;
}

/* A directive may stop short of an ARC call's name, which a -NOT behind it would then find. */
static bool stops_before_arc_stem(const Drafter *drafter) {
    const MendRun *run = drafter->run;
    const char *end = mend_run_line(run, drafter->line)->span.end;
    return run->arc_stem && drafter->at < end && span_find((Span){drafter->at, end}, run->arc_stem);
}

/* Deals with the lines between the cursor and a directive's own. Returns the directive's kind. */
static DirectiveKind bridge_gap(Drafter *drafter, const Expectation *own) {
    MendRun *run = drafter->run;
    size_t first = drafter->line + 1, end = own->place.line;
    size_t price_of_loosening = run->arc_stem != NULL; /* in lines */
    bool gains_all = end - first <= (run->is_thrifty ? price_of_loosening : MOST_GAINED_LINES);
    for (size_t i = first; i < end; i++) {
        const OutputLine *line = mend_run_line(run, i);
        gains_all &= can_be_gained(line);
        if (bears_on_ownership(drafter, i, end))
            mend_run_remark(run, REMARK_OWNERSHIP, own->written, "this has come before it:\n    %s",
                            line->text);
        else if (is_lookalike(run, own, line))
            draft_remark_on_lookalike(drafter, own->written, i);
    }
    for (size_t i = first; i < end; i++) {
        Effect effect = mend_run_line(run, i)->meaning.effect;
        if (gains_all || effect >= (run->is_thrifty ? EFFECT_ARC : EFFECT_CALL) ||
            has_arc_stem(run, i) || (own->kind == DIRECTIVE_EMPTY && i + 1 == end) ||
            (stops_before_arc_stem(drafter) && can_be_gained(mend_run_line(run, i))))
            draft_gain(drafter, guard_gap(drafter, i), i);
    }
    return guard_gap(drafter, end) == DIRECTIVE_NEXT ? own->kind : DIRECTIVE_PLAIN;
}

static DirectiveKind kind_at_place(Reviser *reviser, const Expectation *own) {
    Drafter *drafter = &reviser->drafter;
    bool is_on_same_line = own->place.line == drafter->line;
    if (own->place.kind == PLACE_ATTACHED && is_on_same_line)
        return DIRECTIVE_SAME;
    if (own->place.kind == PLACE_EXACT || !directive_is_adjacent(own->kind))
        return own->kind;
    if (own->kind == DIRECTIVE_SAME)
        return is_on_same_line ? DIRECTIVE_SAME : DIRECTIVE_PLAIN;
    if (own->kind == DIRECTIVE_NEXT && reviser->is_loose)
        return DIRECTIVE_PLAIN;
    if (own->kind == DIRECTIVE_NEXT && own->place.kind == PLACE_MOVED)
        return guard_gap(drafter, own->place.line);
    return own->place.line > drafter->line + 1 ? bridge_gap(drafter, own) : own->kind;
}

/* One that the compiler makes up, such as a block's copy helper, goes when nothing calls it. */
static bool heads_helper(const MendRun *run, const Expectation *own) {
    const char *sketch = phrase_sketch(run->arena, &own->phrase);
    bool is_helper = string_starts_with(own->meaning.symbol, "__") || strstr(sketch, "linkonce");
    for (size_t i = 0; is_helper && i < run->expectations.count; i++)
        if (run->expectations.items[i].is_anchor && run->expectations.items[i].place.kind)
            return true;
    return false;
}

static bool may_be_out_of_reach(const Drafter *drafter, const Expectation *own) {
    const Output *output = &drafter->run->output;
    for (size_t i = drafter->line; i < output->lines.count; i++) {
        const OutputLine *line = &output->lines.items[i];
        if (fit_reach(&own->phrase, line) < span_length(line->span) &&
            strstr(line->text, own->meaning.symbol))
            return true;
        if (own->kind == DIRECTIVE_SAME ||
            line->function != mend_run_line(drafter->run, drafter->line)->function)
            break;
    }
    return false;
}

static void remark_on_loss(const Drafter *drafter, const Expectation *own) {
    MendRun *run = drafter->run;
    Effect effect = own->meaning.effect;
    bool is_marker = effect == EFFECT_HINT && run->output.has_attached_calls &&
                     !string_starts_with(own->meaning.symbol, "llvm.lifetime");
    if (expectation_is_no_op(own) || own->place.kind == PLACE_SHARED || is_marker)
        return;
    if (effect == EFFECT_TYPE)
        mend_run_remark(run, REMARK_NOTE, own->written, "the output no longer has this type");
    else if (may_be_out_of_reach(drafter, own))
        mend_run_remark(run, REMARK_STUCK, own->written, "the line that it may mean is too long");
    else if (effect == EFFECT_FUNCTION && heads_helper(run, own))
        mend_run_remark(run, REMARK_OWNERSHIP, own->written,
                        "this helper is gone, with all that is checked in it");
    else if (effect == EFFECT_FUNCTION)
        mend_run_remark(run, REMARK_STUCK, own->written, "no such function is defined here");
    else if (own->kind == DIRECTIVE_LABEL ||
             (effect == EFFECT_UNKNOWN && !directive_is_adjacent(own->kind)))
        mend_run_remark(run, REMARK_STUCK, own->written, "nothing in the output is like this");
    else
        mend_run_remark(run,
                        effect >= EFFECT_POINTER && effect != EFFECT_CONTROL ? REMARK_OWNERSHIP
                                                                             : REMARK_LOSS,
                        own->written, "what this checks is gone");
}

static void remark_on_move(const Drafter *drafter, const Expectation *own) {
    const OutputLine *line = mend_run_line(drafter->run, own->place.line);
    Effect effect = line->meaning.effect;
    bool bears = effect >= EFFECT_POINTER || (effect >= EFFECT_HINT && drafter->checks_calls);
    mend_run_remark(drafter->run,
                    bears                   ? REMARK_OWNERSHIP
                    : effect == EFFECT_TYPE ? REMARK_NOTE
                                            : REMARK_LOSS,
                    own->written, "what this checks has moved:\n    %s", line->text);
}

static bool is_in_order(const Expectation *expectation) {
    PlaceKind kind = expectation->place.kind;
    return kind == PLACE_EXACT || kind == PLACE_FITTED || kind == PLACE_ATTACHED;
}

static bool defines_variable(const Phrase *phrase) {
    for (size_t i = 0; i < phrase->count; i++)
        if (phrase->items[i].kind == TERM_DEFINITION || phrase->items[i].kind == TERM_NUMBER)
            return true;
    return false;
}

static Target target_of(const MendRun *run, const Expectation *own, const Expectation *end) {
    Target target = {own->place,
                     .is_sure = expectation_surely_means(own, mend_run_line(run, own->place.line))};
    const Expectation *next = own + 1;
    while (next < end && !is_in_order(next))
        next++;
    if (next < end && next->place.line == own->place.line && own->kind != DIRECTIVE_DAG)
        target.limit = next->place.range.start;
    target.takes_lookalike = own->meaning.effect < EFFECT_STORE &&
                             !defines_variable(&own->phrase) &&
                             (next >= end || !directive_is_adjacent(next->kind));
    return target;
}

static void write_placed(Reviser *reviser, const Expectation *own, const Expectation *end) {
    Drafter *drafter = &reviser->drafter;
    DraftLine line = {own->written, kind_at_place(reviser, own),
                      .is_gained = own->place.kind == PLACE_MOVED};
    line.phrase = rephrase_placed(&drafter->rephraser, own);
    draft_add(drafter, line, target_of(drafter->run, own, end));
    reviser->is_loose = false;
}

/* Writes the directives that have moved to between the cursor and that line. */
static void write_moved(Reviser *reviser, Section section, size_t end) {
    for (;;) {
        const Expectation *first = NULL;
        for (const Expectation *own = section.start; own < section.end; own++)
            if (own->place.kind == PLACE_MOVED && own->place.line > reviser->drafter.line &&
                own->place.line < (first ? first->place.line : end))
                first = own;
        if (!first)
            return;
        do {
            write_placed(reviser, first, first);
            first++;
        } while (first < section.end && first->kind == DIRECTIVE_SAME &&
                 first->place.kind == PLACE_MOVED);
    }
}

static const char *start_of_dags(const Expectation *own, const Expectation *end) {
    const char *start = own->place.range.start;
    for (; own < end && own->kind == DIRECTIVE_DAG; own++)
        if (is_in_order(own) && own->place.range.start < start)
            start = own->place.range.start;
    return start;
}

static void note_scope(Reviser *reviser, const Expectation *own) {
    const MendRun *run = reviser->drafter.run;
    const char *name = run->request->function;
    const OutputLine *line = mend_run_line(run, own->place.line);
    if (!name)
        reviser->is_in_scope = true;
    else if (run->output.is_ir && own->place.kind)
        reviser->is_in_scope = line->meaning.effect != EFFECT_DATA &&
                               text_names_function(mend_run_line(run, line->function)->text, name);
    else if (own->is_anchor || own->kind == DIRECTIVE_LABEL)
        reviser->is_in_scope = text_names_function(phrase_sketch(run->arena, &own->phrase), name);
    own->written->is_in_scope |= reviser->is_in_scope;
}

static void write_expectation(Reviser *reviser, Section section, const Expectation *own,
                              bool has_moves) {
    Drafter *drafter = &reviser->drafter;
    MendRun *run = drafter->run;
    drafter->host = own->written;
    drafter->rephraser.gained_count = 0;
    note_scope(reviser, own);
    if (own->kind == DIRECTIVE_NOT) {
        DraftLine line = {own->written, DIRECTIVE_NOT, .phrase = negative_rephrase(run, own)};
        draft_add(drafter, line, (Target){0});
    } else if (is_in_order(own)) {
        if (has_moves)
            write_moved(reviser, section, own->place.line);
        if (own->kind == DIRECTIVE_DAG)
            draft_pass_nots(drafter, start_of_dags(own, section.end));
        write_placed(reviser, own, section.end);
    } else {
        if (own->place.kind == PLACE_MOVED)
            remark_on_move(drafter, own);
        else
            remark_on_loss(drafter, own);
        rephrase_lost(&drafter->rephraser, own);
        draft_add(drafter, (DraftLine){own->written, .is_gone = true}, (Target){0});
        reviser->is_loose |= !directive_is_adjacent(own->kind);
    }
}

static void align(MendRun *run, Section section) {
    if (align_exactly(run, section))
        return;
    for (Expectation *own = section.start; own < section.end; own++)
        own->place = (Place){0};
    if (!align_section(run, section))
        mend_run_remark(run, REMARK_STUCK, section.start->written,
                        "the lines from here on are too many to align: add -LABEL lines");
}

static void note_contents(Drafter *drafter, Section section) {
    drafter->checks_calls = drafter->rephraser.guards_every_edit = false;
    for (const Expectation *own = section.start; own < section.end; own++) {
        drafter->checks_calls |= own->meaning.effect >= EFFECT_CALL;
        drafter->rephraser.guards_every_edit |=
            own->meaning.effect == EFFECT_ARC && !drafter->run->output.is_ir;
    }
}

static void revise_section(Reviser *reviser, Section section) {
    Drafter *drafter = &reviser->drafter;
    note_contents(drafter, section);
    if (section.start->is_anchor) {
        write_expectation(reviser, section, section.start, false);
        section.text.start = drafter->at;
        bool is_gone = !section.start++->place.kind;
        /* Declarations, attributes and metadata are not the function's, and stay. */
        for (;
             is_gone && section.start < section.end && section.start->meaning.effect != EFFECT_DATA;
             section.start++) {
            note_scope(reviser, section.start);
            draft_add(drafter, (DraftLine){section.start->written, .is_gone = true}, (Target){0});
        }
    }
    align(drafter->run, section);
    bool has_moves = false;
    for (const Expectation *own = section.start; own < section.end; own++)
        has_moves |= own->place.kind == PLACE_MOVED;
    for (const Expectation *own = section.start; own < section.end; own++)
        write_expectation(reviser, section, own, has_moves);
    if (has_moves)
        write_moved(reviser, section, drafter->run->output.lines.count);
}

void revise_run(MendRun *run) {
    Span text = run->output.source->text;
    Reviser reviser = {.drafter = {run, {.run = run}, .at = text.start, .label_end = text.start}};
    Expectation *start = run->expectations.items, *end = start + run->expectations.count;
    while (start < end) {
        Section section = {start, start + 1, text};
        while (section.end < end && !section.end->is_anchor)
            section.end++;
        const Expectation *bound = section.end;
        while (bound < end && !(bound->is_anchor && bound->place.kind))
            bound++;
        if (bound < end)
            section.text.end = bound->place.range.start;
        revise_section(&reviser, section);
        start = section.end;
    }
    if (!reviser.drafter.line && run->expectations.count > 1 && !run->output.is_ir)
        mend_run_remark(run, REMARK_STUCK, NULL, "the output has nothing that the test looks for");
    if (reviser.drafter.host)
        draft_pass_nots(&reviser.drafter, text.end);
    negative_warn_of_options(run);
}
