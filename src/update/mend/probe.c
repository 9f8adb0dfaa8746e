/* The matcher knows variables by name, and names are not settled until the end. So each use is
 * replaced by its value's text, and each definition is named for its position in the phrase. */
#include "update/mend/probe.h"

#include "match/matcher.h"

static const char name_start[] = "arcrepro_term_";

static const char *spell_for_matcher(const MendRun *run, Probe probe) {
    Arena *arena = run->arena;
    Phrase phrase = phrase_splice(arena, probe.phrase, 0, 0, NULL);
    Map renamed = {0};
    for (size_t i = 0; i < phrase.count; i++) {
        Term *term = &phrase.items[i];
        if (term->kind == TERM_DEFINITION) {
            Value *own =
                ARENA_BOX(arena, Value, .name = arena_printf(arena, "%s%zu", name_start, i));
            map_put_pointer(arena, &renamed, term->value, own);
            term->value = own;
        } else if (term->kind == TERM_USE && map_get_pointer(&renamed, term->value)) {
            term->value = map_get_pointer(&renamed, term->value);
        } else if (term->kind == TERM_USE) {
            Span text = bindings_text(probe.bindings, term->value);
            if (!text.start)
                return NULL;
            *term = (Term){TERM_TEXT, .text = arena_strndup(arena, text.start, span_length(text))};
        } else if (term_is_space(term) && !run->settings.strict_whitespace) {
            term->text = " ";
        }
    }
    return phrase_spell(arena, &phrase, false);
}

static bool parse(MendRun *run, const char *text, PatternMode mode, unsigned line,
                  Pattern *pattern) {
    PatternContext context = {run->arena, &run->variables, .regexes = &run->regexes};
    return text &&
           pattern_parse(&context, span_of(text), mode, line, pattern, &(Problem){0}) == PATTERN_OK;
}

static Outcome match(MendRun *run, const Directive *directive, Span text, bool sets_numbers) {
    const Pattern *pattern = &directive->pattern;
    Number *before = ARENA_ARRAY(run->arena, Number, pattern->count);
    for (size_t i = 0; i < pattern->count; i++)
        if (piece_defined_variable(&pattern->pieces[i]))
            before[i] = piece_defined_variable(&pattern->pieces[i])->number;
    Settings settings = {.verbose = true, .ignore_case = run->settings.ignore_case};
    Outcome outcome = matcher_run(&(Script){.directives = {&directive, 1, 1}},
                                  &(Source){.text = text}, &settings, &run->variables);
    for (size_t i = 0; !sets_numbers && i < pattern->count; i++)
        if (piece_defined_variable(&pattern->pieces[i]))
            piece_defined_variable(&pattern->pieces[i])->number = before[i];
    return outcome;
}

ProbeMatch probe_search(MendRun *run, Probe probe, Span text) {
    Directive directive = {.kind = DIRECTIVE_PLAIN, .count = 1};
    PatternMode mode = pattern_mode_of(&run->settings, &(Directive){.kind = probe.kind});
    if (text.start > text.end ||
        !parse(run, spell_for_matcher(run, probe), mode, probe.line, &directive.pattern))
        return (ProbeMatch){0};
    Outcome outcome = match(run, &directive, text, probe.sets_numbers);
    if (outcome.failed)
        return (ProbeMatch){0};
    const Event *event = &outcome.events.items[0];
    ProbeMatch found = {event->range, ARENA_ARRAY(run->arena, Span, probe.phrase->count)};
    found.range.start += probe.kind == DIRECTIVE_EMPTY;
    for (size_t i = 0; i < event->captures.count; i++) {
        Span name = piece_defined_variable(event->captures.items[i].piece)->name;
        size_t index;
        if (span_take(&name, name_start) && span_take_count(&name, &index) &&
            index < probe.phrase->count)
            found.captures[index] = event->captures.items[i].text;
    }
    return found;
}

Span probe_evaluate(MendRun *run, const Term *number, unsigned line) {
    Pattern pattern;
    if (!parse(run, number->text, PATTERN_ANYWHERE, line, &pattern))
        return (Span){0};
    return piece_value(run->arena, &pattern.pieces[0], &(ProblemVec){0});
}
