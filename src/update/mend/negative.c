/* A positive pattern learns from its line which attributes to add. A negative one has no line, so
 * it makes room for each attribute that the compiler may write and the test has never heard of. The
 * output need not show one: it lacks the very instruction that would. */
#include "update/mend/negative.h"

#include "update/mend/probe.h"
#include "update/mend/respell.h"

static bool is_news(MendRun *run, const char *word) {
    if (!map_get(&run->news, word))
        map_put(run->arena, &run->news, word,
                ARENA_BOX(run->arena, bool,
                          span_find(run->output.source->text, word) &&
                              !strstr(run->request->source.data, word)));
    return *(const bool *)map_get(&run->news, word);
}

static bool may_be_written(MendRun *run, const char *word) {
    return is_news(run, word) ||
           (output_may_be_opaque(&run->output) && !strstr(run->request->source.data, word));
}

/* A regex for what may now stand before the term at `index`, which follows a blank; or NULL. */
static const char *room_before(MendRun *run, const Phrase *phrase, Meaning meaning, size_t index,
                               int depth) {
    const Term *term = &phrase->items[index], *previous = term - 2;
    if (term->kind == TERM_REGEX && *term->text == '.')
        return NULL;
    if (term_is(previous, "define") && is_news(run, "dso_local"))
        return "(dso_local )?";
    if (term_is(previous, "inbounds") && may_be_written(run, "inbounds nuw"))
        return "(nuw )?";
    if (term_is(previous, "=") && term_is(term, "call") &&
        string_ends_with(meaning.symbol, "AutoreleasedReturnValue") &&
        may_be_written(run, "notail"))
        return "(notail )?";
    bool has_attributes = (meaning.effect == EFFECT_CALL || meaning.effect == EFFECT_FUNCTION) &&
                          *meaning.symbol && !string_starts_with(meaning.symbol, "llvm.");
    bool is_argument = depth == 1 && previous->kind == TERM_TEXT && previous->lexeme == LEXEME_TYPE;
    bool is_result = !depth && term->kind == TERM_TEXT && term->lexeme == LEXEME_TYPE &&
                     !term_is(term, "void") && string_starts_with(meaning.symbol, "_Z");
    return has_attributes && (is_argument || is_result) && may_be_written(run, "noundef")
               ? "(noundef [^%@,]*)?"
               : NULL;
}

static Phrase make_room(MendRun *run, const Phrase *phrase, Meaning meaning) {
    Phrase roomy = {0};
    int depth = 0;
    for (size_t i = 0; i < phrase->count; i++) {
        const char *room = i > 1 && term_is_space(&phrase->items[i - 1])
                               ? room_before(run, phrase, meaning, i, depth)
                               : NULL;
        if (room)
            vec_push(run->arena, &roomy, term_of_regex(&run->regexes, room));
        vec_push(run->arena, &roomy, phrase->items[i]);
        depth += term_nesting(&phrase->items[i]);
    }
    return roomy;
}

/* A variable that has lost its definition forbids whatever it could have held. */
static Phrase follow_values(MendRun *run, const Phrase *phrase) {
    Phrase followed = {0};
    Map defined = {0};
    for (size_t i = 0; i < phrase->count; i++) {
        Term term = phrase->items[i];
        if (term.kind == TERM_DEFINITION)
            map_put_pointer(run->arena, &defined, term.value, term.value);
        if (!term.value || term.kind == TERM_NUMBER || map_get_pointer(&defined, term.value)) {
            vec_push(run->arena, &followed, term);
            continue;
        }
        Value *root = bindings_root(&run->bindings, term.value);
        Span text = bindings_text(&run->bindings, root);
        if (text.start)
            phrase_append_use(run->arena, &followed, root, text,
                              term.kind == TERM_TEXT || *term.value->regex_source == '%');
        else if (term.kind == TERM_USE)
            vec_push(run->arena, &followed, term_of_regex(&run->regexes, "[^ ,()]+"));
        else
            vec_push(run->arena, &followed, term);
    }
    return followed;
}

static bool matches_somewhere(MendRun *run, const Expectation *expectation, const Phrase *phrase) {
    Probe probe = {phrase, DIRECTIVE_NOT, expectation->written->line, .bindings = &run->bindings};
    return probe_search(run, probe, run->output.source->text).range.start != NULL;
}

static bool has_typed_pointer(const Phrase *phrase) {
    for (size_t i = 0; i < phrase->count; i++)
        if (term_is(&phrase->items[i], "*") ||
            (phrase->items[i].kind == TERM_REGEX && strstr(phrase->items[i].text, "\\*")))
            return true;
    return false;
}

/* The claim of a result is a call or an operand bundle, and only its name is common to both. The
 * pattern stays whole if the output shows that claims are still calls. */
static Phrase forbid_either_claim(MendRun *run, const Phrase *phrase) {
    const Output *output = &run->output;
    const Term *terms = phrase->items;
    size_t end = 0;
    for (size_t i = 0; i < phrase->count; i++)
        if (terms[i].kind == TERM_TEXT &&
            string_ends_with(terms[i].text, "AutoreleasedReturnValue"))
            end = i + 1;
    bool may_attach =
        output->has_attached_calls || (output_may_be_opaque(output) &&
                                       !span_find(output->source->text, "AutoreleasedReturnValue"));
    if (!end || !may_attach || term_is(terms, "declare"))
        return *phrase;
    size_t start = end - 1;
    while (start && term_is_in_word(&terms[start - 1]))
        start--;
    Phrase name = phrase_splice(run->arena, phrase, end, phrase->count, NULL);
    return phrase_splice(run->arena, &name, 0, start, NULL);
}

/* Intrinsics have gained and lost arguments, in ways that only a line of output would show. */
static bool spells_intrinsic_arguments(const Phrase *phrase, Meaning meaning) {
    if (!string_starts_with(meaning.symbol, "llvm.mem") &&
        !string_starts_with(meaning.symbol, "llvm.lifetime"))
        return false;
    for (size_t i = 0; i < phrase->count; i++)
        if (term_is(&phrase->items[i], "("))
            return true;
    return false;
}

Phrase negative_rephrase(MendRun *run, const Expectation *expectation) {
    Meaning meaning = expectation->meaning;
    Phrase phrase = follow_values(run, &expectation->original);
    if (matches_somewhere(run, expectation, &phrase) || expectation->written->directive.is_literal)
        return phrase;
    phrase = follow_values(run, &expectation->phrase);
    phrase = forbid_either_claim(run, &phrase);
    if (run->output.has_opaque_pointers &&
        (has_typed_pointer(&phrase) || (expectation->is_pointer_cast && phrase.count > 1)))
        mend_run_remark(run, REMARK_WARNING, expectation->written,
                        "this checks nothing now: what it forbids needs typed pointers");
    if (matches_somewhere(run, expectation, &phrase))
        return phrase;
    if (run->output.has_opaque_pointers && has_typed_pointer(&expectation->original) &&
        spells_intrinsic_arguments(&phrase, meaning))
        mend_run_remark(run, REMARK_WARNING, expectation->written,
                        "this may check nothing now: the intrinsic's arguments have changed");
    return make_room(run, &phrase, meaning);
}

/* The pattern in the output's dialect, if that is another; or NULL. */
static const char *newer_spelling(MendRun *run, const Phrase *phrase) {
    Phrase respelled = respell(&run->regexes, &run->output, *phrase, true);
    const char *newer = phrase_spell(run->arena, &respelled, false);
    return string_equal(newer, phrase_spell(run->arena, phrase, false)) ? NULL : newer;
}

void negative_warn_of_directives(MendRun *run) {
    for (size_t i = 0; i < run->expectations.count; i++) {
        const Expectation *own = &run->expectations.items[i];
        const char *newer = own->kind == DIRECTIVE_NOT ? newer_spelling(run, &own->original) : NULL;
        if (newer && !matches_somewhere(run, own, &own->original))
            mend_run_remark(run, REMARK_WARNING, own->written,
                            "this may check nothing: the output would spell it '%s'", newer);
    }
}

void negative_warn_of_options(MendRun *run) {
    for (size_t i = 0; i < run->implicit_nots.count; i++) {
        const char *newer = newer_spelling(run, &run->implicit_nots.items[i]);
        if (newer)
            mend_run_remark(run, REMARK_WARNING, NULL,
                            "--implicit-check-not='%s' may check nothing: the output would spell "
                            "it '%s'",
                            run->settings.implicit_nots.items[i], newer);
    }
}
