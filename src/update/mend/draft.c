/* A pattern that fits its line may still not match it. FileCheck takes the first line that will do,
 * and a regex takes as much as it can. So each line is tried with the real matcher, from where
 * FileCheck will be, and there are three remedies:
 *
 *     a regex takes too much           its `.` is made to stop at the byte that should follow
 *     an earlier line looks the same   a copy of the directive steps over that line; a -LABEL
 *                                      spells out more instead
 *     a -NOT finds something           a new directive names it, and the -NOT goes on behind that
 *
 * The last two change what the test says, and are remarked on. */
#include "update/mend/draft.h"

#include "update/mend/probe.h"

#include <sys/param.h>

enum { MOST_LOOKALIKES = 12, MOST_EXCEPTIONS = 24 };

static ProbeMatch search(const Drafter *drafter, const DraftLine *line, Span text) {
    MendRun *run = drafter->run;
    return probe_search(
        run, (Probe){&line->phrase, line->kind, line->host->line, .bindings = &run->bindings},
        text);
}

static void move_to(Drafter *drafter, const char *at) {
    if (at > drafter->at || !drafter->line) {
        drafter->at = at;
        drafter->line = output_line_at(&drafter->run->output, at);
    }
}

static void add_own(Drafter *drafter, DirectiveKind kind, Phrase phrase, const char *end) {
    MendRun *run = drafter->run;
    vec_push(run->arena, &run->draft, (DraftLine){drafter->host, kind, phrase, .is_gained = true});
    move_to(drafter, end);
    for (size_t i = 0; i < drafter->nots.count; i++)
        vec_push(run->arena, &run->draft,
                 (DraftLine){drafter->host, DIRECTIVE_NOT, drafter->nots.items[i].phrase,
                             .is_gained = true});
}

/* The earliest text that is forbidden, and by which directive. */
static Span find_forbidden(const Drafter *drafter, Span text, const WrittenCheck **by) {
    const MendRun *run = drafter->run;
    Span first = {0};
    for (size_t i = 0; i < drafter->nots.count + run->implicit_nots.count; i++) {
        DraftLine line =
            i < drafter->nots.count
                ? drafter->nots.items[i]
                : (DraftLine){drafter->host, DIRECTIVE_NOT,
                              .phrase = run->implicit_nots.items[i - drafter->nots.count]};
        Span found = search(drafter, &line, text).range;
        if (found.start && (!first.start || found.start < first.start)) {
            first = found;
            *by = line.host;
        }
    }
    return first;
}

void draft_pass_nots(Drafter *drafter, const char *end) {
    MendRun *run = drafter->run;
    const WrittenCheck *by = NULL;
    Span found;
    for (unsigned count = 0; (found = find_forbidden(drafter, (Span){drafter->at, end}, &by)).start;
         count++) {
        size_t number = output_line_at(&run->output, found.start);
        const OutputLine *line = mend_run_line(run, number);
        if (count == MOST_EXCEPTIONS || span_is_empty(found) || found.end > line->span.end) {
            mend_run_remark(run, REMARK_STUCK, by, "too much of what is forbidden here is there");
            return;
        }
        mend_run_remark(run, REMARK_OWNERSHIP, by, "what is forbidden here has come:\n    %s",
                        line->text);
        bool is_whole = number > drafter->line && line->span.end <= end;
        Phrase phrase = {0};
        if (is_whole)
            phrase = rephrase_line(&drafter->rephraser, drafter->host, number, found.end);
        else
            phrase_append_text(run->arena, &phrase, found);
        DraftLine exception = {drafter->host, DIRECTIVE_PLAIN, .phrase = phrase};
        Span match =
            search(drafter, &exception, (Span){MAX(drafter->at, line->span.start), end}).range;
        add_own(drafter, number == drafter->line ? DIRECTIVE_SAME : DIRECTIVE_PLAIN, phrase,
                match.start ? MAX(match.end, found.end) : found.end);
    }
}

static bool is_as_meant(const Phrase *phrase, ProbeMatch match, const char *limit) {
    if (!match.range.start || (limit && match.range.end > limit))
        return false;
    for (size_t i = 0; i < phrase->count; i++) {
        const Term *term = &phrase->items[i];
        if (term->kind == TERM_DEFINITION && term->meant.start &&
            !span_equal(term->meant, match.captures[i]))
            return false;
    }
    return true;
}

/* Returns false if the term cannot be made to stop where it is meant to. */
static bool narrow(MendRun *run, Term *term) {
    if ((term->kind != TERM_REGEX && term->kind != TERM_DEFINITION) || !term->meant.start)
        return false;
    const char *dot = strstr(term->text, ".*");
    dot = dot ? dot : strstr(term->text, ".+");
    char stop = *term->meant.end;
    if (!stop || strchr("\n]\\", stop) || span_find_byte(term->meant, stop))
        stop = '"';
    if (span_find_byte(term->meant, stop) || (!dot && term->kind == TERM_REGEX))
        return false;
    Term narrowed = term_of_regex(
        &run->regexes,
        dot ? arena_printf(run->arena, "%.*s[^%c]%s", (int)(dot - term->text), term->text, stop,
                           dot + 1)
            : arena_printf(run->arena, "%s[^%c]+", *term->text == '%' ? "%" : "", stop));
    term->text = narrowed.text;
    term->regex = narrowed.regex;
    return true;
}

/* Narrows one regex if that is enough, and otherwise as many as it takes. */
static void restrain(const Drafter *drafter, DraftLine *line, Span text, const char *limit) {
    Phrase *phrase = &line->phrase;
    if (is_as_meant(phrase, search(drafter, line, text), limit))
        return;
    for (int keeps_each = 0; keeps_each < 2; keeps_each++) {
        for (size_t i = 0; i < phrase->count; i++) {
            Term before = phrase->items[i];
            if (narrow(drafter->run, &phrase->items[i]) &&
                is_as_meant(phrase, search(drafter, line, text), limit))
                return;
            if (!keeps_each)
                phrase->items[i] = before;
        }
    }
    mend_run_remark(drafter->run, REMARK_STUCK, line->host,
                    "its pattern cannot be made to match just this:\n    %.*s",
                    SPAN_ARGUMENTS(span_trim(text)));
}

static void sharpen_label(Drafter *drafter, DraftLine *line, Place place) {
    const OutputLine *target = mend_run_line(drafter->run, place.line);
    Span rest = {place.range.end, target->span.end};
    while (search(drafter, line, (Span){drafter->label_end, target->span.start}).range.start) {
        if (span_is_empty(rest)) {
            mend_run_remark(drafter->run, REMARK_STUCK, line->host,
                            "it matches an earlier line than the one that it means");
            return;
        }
        phrase_append_text(drafter->run->arena, &line->phrase, lexeme_take(&rest, &(bool){0}).text);
    }
}

static Phrase without_definitions(Arena *arena, const Phrase *phrase) {
    Phrase plain = phrase_splice(arena, phrase, 0, 0, NULL);
    for (size_t i = 0; i < plain.count; i++)
        if (plain.items[i].kind == TERM_DEFINITION)
            plain.items[i].kind = TERM_REGEX;
    return plain;
}

void draft_remark_on_lookalike(const Drafter *drafter, const WrittenCheck *check, size_t line) {
    mend_run_remark(drafter->run, drafter->checks_calls ? REMARK_OWNERSHIP : REMARK_NOTE, check,
                    "the lines after this hold only if it passes over its first match:\n    %s",
                    mend_run_line(drafter->run, line)->text);
}

static void step_over_lookalikes(Drafter *drafter, const DraftLine *line, Target target) {
    MendRun *run = drafter->run;
    const char *end = mend_run_line(run, target.place.line)->span.start;
    Span found;
    for (unsigned count = 0; (found = search(drafter, line, (Span){drafter->at, end}).range).start;
         count++) {
        if (count == MOST_LOOKALIKES) {
            mend_run_remark(run, REMARK_STUCK, line->host,
                            "too many lines look like the one that it means");
            return;
        }
        if (!target.is_sure)
            draft_remark_on_lookalike(drafter, line->host,
                                      output_line_at(&run->output, found.start));
        draft_pass_nots(drafter, found.start);
        add_own(drafter, DIRECTIVE_PLAIN, without_definitions(run->arena, &line->phrase),
                found.end);
    }
}

void draft_add(Drafter *drafter, DraftLine line, Target target) {
    MendRun *run = drafter->run;
    Place place = target.place;
    if (line.kind == DIRECTIVE_NOT || line.is_gone) {
        vec_push(run->arena, &run->draft, line);
        if (!line.is_gone)
            vec_push(run->arena, &drafter->nots, line);
        return;
    }
    Span text = mend_run_line(run, place.line)->span;
    if (line.kind != DIRECTIVE_DAG && drafter->at > text.start)
        text.start = drafter->at;
    if (place.kind != PLACE_EXACT && line.kind != DIRECTIVE_EMPTY) {
        restrain(drafter, &line, text, target.limit);
        if (line.kind == DIRECTIVE_LABEL)
            sharpen_label(drafter, &line, place);
        else if (line.kind == DIRECTIVE_PLAIN && target.takes_lookalike)
            text.start = drafter->at;
        else if (line.kind == DIRECTIVE_PLAIN)
            step_over_lookalikes(drafter, &line, target);
    }
    Probe probe = {&line.phrase, line.kind, line.host->line, &run->bindings, true};
    Span found = probe_search(run, probe, place.kind == PLACE_EXACT ? place.range : text).range;
    if (!found.start)
        found = place.range;
    if (line.kind != DIRECTIVE_DAG)
        draft_pass_nots(drafter, found.start);
    line.host = line.is_gained ? drafter->host : line.host;
    vec_push(run->arena, &run->draft, line);
    drafter->nots.count = 0;
    move_to(drafter, found.end);
    if (line.kind == DIRECTIVE_LABEL)
        drafter->label_end = found.end;
}

void draft_gain(Drafter *drafter, DirectiveKind kind, size_t line) {
    DraftLines nots = drafter->nots;
    DraftLine gained = {drafter->host, kind,
                        rephrase_line(&drafter->rephraser, drafter->host, line, NULL),
                        .is_gained = true};
    draft_add(
        drafter, gained,
        (Target){{PLACE_FITTED, line, mend_run_line(drafter->run, line)->span}, .is_sure = true});
    for (size_t i = 0; i < nots.count; i++) {
        DraftLine again = nots.items[i];
        again.host = drafter->host;
        again.is_gained = true;
        draft_add(drafter, again, (Target){0});
    }
}
