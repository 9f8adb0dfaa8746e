#include "update/mend/run.h"

#include "match/defines.h"
#include "update/mend/respell.h"

typedef struct {
    MendRun *run;
    Map variables; /* a name -> its latest value */
    Map spelled;   /* a local's name, or a numeric expression -> its value in this function */
} Resolver;

static Value *value_named(Arena *arena, Map *values, Value fresh) {
    if (!map_get(values, fresh.name))
        map_put(arena, values, fresh.name, arena_copy(arena, &fresh, sizeof fresh));
    return map_get(values, fresh.name);
}

/* One that no directive defines has its value from the command line, if at all. */
static Value *variable_used(Resolver *resolver, const char *name) {
    MendRun *run = resolver->run;
    Value *defined = map_get(&resolver->variables, name);
    if (defined) {
        defined->is_used = true;
        return defined;
    }
    Value *value = value_named(run->arena, &resolver->variables, (Value){name, .regex_source = ""});
    const Variable *given = variable_find(&run->variables, span_of(name));
    if (given && given->string.start) {
        const char *padded = arena_printf(run->arena, " %.*s", SPAN_ARGUMENTS(given->string));
        bindings_settle(run->arena, &run->bindings,
                        (ValueBinding){value, .text = span_of(padded + 1)});
    }
    return value;
}

static bool spells_a_value(const Output *output, const Phrase *phrase, size_t index) {
    const Term *term = &phrase->items[index];
    return term->kind == TERM_TEXT && term->text[1] && !strchr(term->text, '"') &&
           output_names_value(output, span_of(term->text)) &&
           (index + 1 == phrase->count || !term_is_in_word(term + 1));
}

static Phrase resolve(Resolver *resolver, const Phrase *written) {
    Arena *arena = resolver->run->arena;
    Phrase phrase = phrase_splice(arena, written, 0, 0, NULL);
    for (size_t i = 0; i < phrase.count; i++) {
        Term *term = &phrase.items[i];
        if (term->kind == TERM_DEFINITION)
            map_put(arena, &resolver->variables, term->value->name, term->value);
        else if (term->kind == TERM_USE)
            term->value = variable_used(resolver, term->text);
        else if (term->kind == TERM_NUMBER ? term->regex != NULL : term_is(term, "define"))
            resolver->spelled = (Map){0};
        else if (term->kind == TERM_NUMBER && strstr(term->text, "@LINE"))
            term->value = ARENA_BOX(arena, Value, .name = term->text);
        else if (term->kind == TERM_NUMBER || spells_a_value(&resolver->run->output, &phrase, i))
            term->value = value_named(arena, &resolver->spelled, (Value){.name = term->text});
    }
    return phrase;
}

static void expect(Resolver *resolver, WrittenCheck *written) {
    MendRun *run = resolver->run;
    DirectiveKind kind = written->directive.kind;
    if (kind == DIRECTIVE_LABEL)
        resolver->spelled = (Map){0};
    Expectation new = {written, kind == DIRECTIVE_COUNT ? DIRECTIVE_PLAIN : kind,
                       .original = resolve(resolver, &written->phrase)};
    new.phrase = respell(&run->regexes, &run->output, new.original, kind == DIRECTIVE_NOT);
    new.meaning = meaning_of(run->arena, phrase_sketch(run->arena, &new.phrase));
    new.is_pointer_cast =
        run->output.has_opaque_pointers && phrase_is_pointer_cast(&new.phrase, new.meaning);
    /* The uses of a cast of a global follow to that global. */
    for (size_t i = 0; new.is_pointer_cast && i < new.phrase.count; i++)
        if (new.phrase.items[i].kind == TERM_TEXT && new.phrase.items[i].lexeme == LEXEME_GLOBAL)
            new.phrase.items[i].value =
                ARENA_BOX(run->arena, Value, .name = new.phrase.items[i].text);
    new.is_zero_offset = phrase_is_zero_offset(&new.phrase, new.meaning);
    for (unsigned i = 0; i < written->directive.count; i++)
        vec_push(run->arena, &run->expectations, new);
}

static const char *arc_stem_of(const Output *output, const Text *source) {
    bool has_calls = false;
    for (size_t i = 0; i < output->lines.count; i++)
        has_calls |= output->lines.items[i].meaning.effect == EFFECT_ARC;
    if (!has_calls && !strstr(source->data, "objc-arc"))
        return NULL;
    return output->has_arc_intrinsics || output_may_be_opaque(output) ? "@llvm.objc." : "objc_";
}

MendRun *mend_run_new(Arena *arena, const MendRequest *request, WrittenTest *test,
                      const StringVec *options, const Text *output) {
    MendRun *run = ARENA_BOX(arena, MendRun, arena, request, .variables.arena = arena,
                             .bindings.settled = ARENA_NEW(arena, Map));
    Settings *settings = &run->settings;
    Text unheeded = text_new(arena);
    *settings = settings_of_options(arena, options);
    defines_apply(&settings->definitions, &run->variables, (Printer){.text = &unheeded});
    run->regexes = (RegexCache){arena, .ignore_case = settings->ignore_case};
    run->fitter = (Fitter){arena, .whole_lines = settings->match_full_lines};
    run->output = output_read(arena, output->data, output->length, settings->strict_whitespace);
    run->arc_stem = arc_stem_of(&run->output, &request->source);

    PatternContext patterns = {arena, &run->variables, .regexes = &run->regexes};
    Resolver resolver = {.run = run};
    for (size_t i = 0; i < settings->implicit_nots.count; i++) {
        Pattern pattern;
        pattern_parse(&patterns, span_of(settings->implicit_nots.items[i]), PATTERN_ANYWHERE, 0,
                      &pattern, &(Problem){0});
        Phrase phrase = phrase_of_pattern(arena, &pattern);
        vec_push(arena, &run->implicit_nots, resolve(&resolver, &phrase));
    }
    for (size_t i = 0; i < test->lines.count; i++) {
        WrittenCheck *written =
            written_check_at(&patterns, &test->lines.items[i], &settings->check_prefixes,
                             &settings->comment_prefixes);
        if (written)
            expect(&resolver, written);
    }
    return run;
}

void mend_run_remark(MendRun *run, RemarkKind kind, const WrittenCheck *check, const char *format,
                     ...) {
    va_list arguments;
    va_start(arguments, format);
    vec_push(run->arena, &run->remarks,
             (Remark){kind, check, arena_vprintf(run->arena, format, arguments)});
    va_end(arguments);
}

Value *expectation_result(const Expectation *expectation) {
    const Phrase *phrase = &expectation->phrase;
    for (size_t i = 2; i < phrase->count && i < 4; i++)
        if (term_is(&phrase->items[i], "=") && phrase->items[i - 2].kind != TERM_USE)
            return phrase->items[i - 2].value;
    return NULL;
}

bool expectation_surely_means(const Expectation *expectation, const OutputLine *line) {
    const Value *result = expectation_result(expectation);
    Span name = line->result;
    if (span_length(name) < 2 || byte_is_digit(name.start[1]))
        return false;
    if (expectation->earlier_match)
        return span_equal(expectation->earlier_match->result, name);
    return result && value_is_named_after(result, name);
}
