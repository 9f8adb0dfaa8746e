/* A fit's edits are applied one by one. What needs thought is a use whose place in the line holds
 * something other than its value:
 *
 *     the value's own instruction was a cast      the use follows to the cast's operand
 *     nothing defines the value any more          the use becomes its definition, unless another
 *                                                 variable already holds what stands there
 *     the value is simply another                 the operand has changed; the use goes to the
 *                                                 variable that holds the new one, or to a new one
 *
 * A replaced or deleted word needs consent, unless it is known to be only spelling: a type, a
 * decoration, a number in a name, or a register away from ARC's calls. */
#include "update/mend/rephrase.h"

#include "update/mend/align.h"
#include "update/mend/probe.h"
#include "update/mend/reach.h"
#include "update/mend/respell.h"

#include <stdlib.h>

#define ANY_NAME "[^ ,()]+"

/* The rewriting of one pattern. */
typedef struct {
    Rephraser *rephraser;
    MendRun *run;
    const WrittenCheck *check;
    size_t number; /* of the line */
    const OutputLine *line;
    Phrase phrase;
    bool changes_operand, changes_ownership;
    bool changes_value;    /* in a way that counts even where operands do not */
    const char *lost_word; /* one of the author's, such as an attribute; or NULL */
} Writer;

static Writer writer_new(Rephraser *rephraser, const WrittenCheck *check, size_t number) {
    return (Writer){rephraser, rephraser->run, check, number,
                    .line = mend_run_line(rephraser->run, number)};
}

static void add(Writer *writer, Term term) {
    vec_push(writer->run->arena, &writer->phrase, term);
}

static void add_text(Writer *writer, Span text) {
    phrase_append_text(writer->run->arena, &writer->phrase, text);
}

static const char *key_of(const Writer *writer, Span name) {
    return output_key(writer->run->arena, &writer->run->output, writer->number, name);
}

/* With the sigil that the pattern spells before it, if there is one. */
static Span whole_name(const Writer *writer, Span text) {
    text.start -= text.start > writer->line->span.start && strchr("%@#", text.start[-1]);
    return text;
}

static void bind(Writer *writer, Value *value, Span text) {
    MendRun *run = writer->run;
    bindings_settle(run->arena, &run->bindings, (ValueBinding){value, .text = text});
    map_put(run->arena, &writer->rephraser->holders, key_of(writer, whole_name(writer, text)),
            value);
}

static Value *holder_of(const Writer *writer, Span text) {
    Span name = whole_name(writer, text);
    Value *holder = strchr("%@#!", *name.start)
                        ? map_get(&writer->rephraser->holders, key_of(writer, name))
                        : NULL;
    return holder && names_equal(bindings_text(&writer->run->bindings, holder), text) ? holder
                                                                                      : NULL;
}

static void make_alias(MendRun *run, Value *value, Value *other) {
    Value *root = bindings_root(&run->bindings, other);
    if (root == value)
        return;
    bindings_settle(run->arena, &run->bindings, (ValueBinding){value, .same_as = root});
    if (value->regex_source)
        vec_push(run->arena, &root->other_names, value->name);
}

static void add_use(Writer *writer, Value *value, Span text) {
    phrase_append_use(writer->run->arena, &writer->phrase, value,
                      bindings_text(&writer->run->bindings, value), span_starts_with(text, "%"));
}

static bool matches_whole(const Regex *regex, Span text) {
    Offsets ends = reach_from(regex ? regex->root : NULL, text, 0);
    return offsets_have(&ends, span_length(text));
}

/* It keeps the author's regex if that can match the text. */
static void add_definition(Writer *writer, Value *value, Span text) {
    Term term = {TERM_DEFINITION, .text = value->regex_source, .regex = value->regex};
    if (!matches_whole(value->regex, text)) {
        const char *source = span_starts_with(text, "%") ? "%" ANY_NAME
                             : span_find_byte(text, ' ') ? ".*"
                                                         : ANY_NAME;
        term = term_of_regex(&writer->run->regexes, source);
        term.kind = TERM_DEFINITION;
    }
    term.value = value;
    term.meant = text;
    add(writer, term);
    bind(writer, value, text);
}

/* Runs that mend one line alike get the same value, so that their drafts are equal. */
static Value *new_value(Writer *writer, const char *name, size_t serial) {
    MendRun *run = writer->run;
    const char *key = arena_printf(run->arena, "%u %s %zu", writer->check->line, name, serial);
    if (!map_get(run->new_values, key))
        map_put(run->arena, run->new_values, key,
                ARENA_BOX(run->arena, Value, name, .regex_source = "", .is_new = true));
    return map_get(run->new_values, key);
}

static void define_orphan(Writer *writer, Value *value, Span text) {
    const OutputLine *source = map_get_pointer(&writer->rephraser->promised, value);
    writer->changes_operand |= source && !names_equal(source->result, text);
    Value *holder = holder_of(writer, text);
    if (holder) {
        make_alias(writer->run, value, holder);
        add_use(writer, holder, text);
    } else if (value->is_result && *whole_name(writer, text).start != '%' && *text.end != ':') {
        writer->changes_operand = true;
        add_text(writer, text);
    } else if (value->regex_source) {
        add_definition(writer, value, text);
    } else {
        writer->changes_operand |= !names_equal(span_of(value->name), text);
        bind(writer, value, text);
        add_text(writer, text);
    }
}

static void write_use(Writer *writer, const Edit *edit) {
    MendRun *run = writer->run;
    Value *value = bindings_root(&run->bindings, edit->term->value);
    Span known = bindings_text(&run->bindings, value), name = whole_name(writer, edit->text);
    if (!known.start) {
        define_orphan(writer, value, edit->text);
        return;
    }
    if (names_equal(known, edit->text)) {
        add_use(writer, value, edit->text);
        return;
    }
    bool is_type = edit->lexeme->kind == LEXEME_TYPE || edit->lexeme->kind == LEXEME_MARK ||
                   map_get_bytes(&run->output.types, name.start, span_length(name));
    bool was_value =
        output_names_value(&run->output, (Span){known.start - (known.start[-1] == '%'), known.end});
    writer->changes_operand |= was_value || (!is_type && !edit->lexeme->is_decoration);
    Value *holder = holder_of(writer, edit->text);
    if (holder)
        add_use(writer, holder, edit->text);
    else if (strchr("%#!", *name.start) && value->regex_source)
        add_definition(writer, new_value(writer, value->name, writer->phrase.count), edit->text);
    else
        add_text(writer, edit->text);
}

/* Whether a spelled name or a number now stands for something else than it did. The first line to
 * define one may call it what it likes. */
static bool rebinds(Writer *writer, const Edit *edit, bool is_respelled) {
    Span known = bindings_text(&writer->run->bindings, edit->term->value);
    bool defines = edit->text.end == writer->line->result.end ||
                   writer->line->meaning.effect == EFFECT_FUNCTION;
    if (defines || !known.start)
        bind(writer, edit->term->value, edit->text);
    return !defines && (known.start ? !names_equal(known, edit->text) : is_respelled);
}

static void write_spelled_name(Writer *writer, const Edit *edit) {
    Value *value = edit->term->value;
    if (bindings_root(&writer->run->bindings, value) != value) {
        write_use(writer, edit);
        return;
    }
    writer->changes_operand |= rebinds(writer, edit, edit->kind == EDIT_REPLACE);
    add_text(writer, edit->text);
}

/* [[#N+1]] becomes [[#N+2]]. Any other difference is left for the final check to find. */
static const char *shift_number(Arena *arena, const char *block, Span was, Span is) {
    size_t old_value, new_value, offset = 0;
    if (!span_take_count(&was, &old_value) || !span_take_count(&is, &new_value) ||
        !span_is_empty(was) || !span_is_empty(is))
        return block;
    Span whole = span_trim_right((Span){block, strchr(block, '\0') - strlen("]]")});
    Span head = whole, digits = span_trailing_digits(whole);
    Span before = span_trim_right((Span){whole.start, digits.start});
    bool has_offset = !span_is_empty(digits) && strchr("+-", before.end[-1]);
    if (has_offset) {
        span_take_count(&digits, &offset);
        head = span_trim_right((Span){whole.start, before.end - 1});
    }
    size_t wrapped =
        new_value - old_value + (has_offset && before.end[-1] == '-' ? -offset : offset);
    long long sum = (long long)wrapped;
    return sum ? arena_printf(arena, "%.*s%+lld]]", SPAN_ARGUMENTS(head), sum)
               : arena_printf(arena, "%.*s]]", SPAN_ARGUMENTS(head));
}

static void write_number(Writer *writer, const Edit *edit) {
    Term term = *edit->term;
    Span value = term.regex ? edit->text : probe_evaluate(writer->run, &term, writer->check->line);
    bool differs = value.start && !span_equal(value, edit->text);
    if (differs)
        term.text = shift_number(writer->run->arena, term.text, value, edit->text);
    if (!term.regex && !strstr(term.text, "@LINE"))
        writer->changes_operand |= rebinds(writer, edit, differs);
    add(writer, term);
}

static void write_lexeme(Writer *writer, const Lexeme *lexeme) {
    Span text = lexeme->text;
    bool is_value = output_names_value(&writer->run->output, text);
    Value *holder = is_value ? holder_of(writer, text) : NULL;
    Span stem = {text.start, span_trailing_digits(text).start};
    bool is_counted =
        stem.end < text.end && writer->run->output.is_ir &&
        (lexeme->kind == LEXEME_GLOBAL ? stem.end[-1] == '.' : lexeme->kind == LEXEME_REFERENCE);
    if (holder) {
        add_use(writer, holder, text);
    } else if (is_value || is_counted) {
        add_text(writer, is_value ? span_of("%") : stem);
        add(writer, term_of_regex(&writer->run->regexes, is_value ? ANY_NAME : "[0-9]+"));
    } else {
        add_text(writer, text);
    }
}

static bool is_immaterial(const Writer *writer, LexemeKind kind, Span text) {
    const Output *output = &writer->run->output;
    if (kind == LEXEME_CONSTANT)
        return writer->run->request->has_moved_code && byte_is_digit(*text.start);
    if (kind == LEXEME_TYPE) /* a call without a result is another call */
        return !output->has_opaque_pointers || !span_equal(text, span_of("void"));
    if (kind == LEXEME_LOCAL)
        return map_get_bytes(&output->types, text.start, span_length(text)) != NULL;
    return kind <= LEXEME_MARK || (kind != LEXEME_GLOBAL && output->is_ir);
}

/* Whether a number in the author's pattern belongs to `align 8` or `dereferenceable(8)`. */
static bool is_attribute_value(const Edit *first, const Edit *edit) {
    const Term *term = edit->term;
    while (first < edit && !first->term)
        first++;
    return term >= first->term + 2 && term[-2].kind == TERM_TEXT &&
           (term_is(&term[-2], "align") ||
            (term_is(&term[-1], "(") && term[-2].lexeme == LEXEME_KEYWORD));
}

static Span without_counter(Span name) {
    name.end = span_trailing_digits(name).start;
    name.end -= name.end > name.start && name.end[-1] == '.';
    return name;
}

/* A global may be counted anew where it is defined. A block's helpers and descriptor were once
 * counted too, and are now named for its captures, so one such name for another is no spelling. */
static bool is_renamed_global(const Writer *writer, const Edit *edit) {
    static const struct {
        const char *old, *new;
    } stems[] = {{"@__copy_helper_block_", "__copy_helper_block_"},
                 {"@__destroy_helper_block_", "__destroy_helper_block_"},
                 {"@__block_descriptor_tmp", "__block_descriptor_"}};
    Span old = without_counter(span_of(edit->term->text));
    for (size_t i = 0; i < COUNT(stems); i++)
        if (span_equal(old, span_of(stems[i].old)))
            return span_find(edit->text, stems[i].new) != NULL;
    return edit->text.end == writer->line->result.end &&
           span_equal(old, without_counter(edit->text));
}

/* undef has become poison, a named type ptr, and memcpy's alignment an attribute. Parameters have
 * gained numbers, and intrinsics the types of their pointers. */
static bool is_new_spelling(const Writer *writer, const Edit *edit) {
    if (edit->kind == EDIT_INSERT)
        return writer->line->meaning.effect == EFFECT_FUNCTION &&
               edit->lexeme->kind == LEXEME_LOCAL;
    if (term_uses_optional_value(edit->term))
        return true;
    if (edit->kind == EDIT_REPLACE && string_starts_with(edit->term->text, "@llvm."))
        return span_starts_with(edit->text,
                                arena_printf(writer->run->arena, "%s.p", edit->term->text));
    if (edit->kind == EDIT_REPLACE && !writer->run->output.is_ir)
        return edit->lexeme->kind == LEXEME_KEYWORD &&
               span_equal(edit->text, span_of(writer->line->meaning.opcode)) &&
               mnemonics_differ_in_suffix(span_of(edit->term->text), edit->text);
    if (edit->kind == EDIT_REPLACE && edit->lexeme->kind == LEXEME_GLOBAL)
        return is_renamed_global(writer, edit);
    if (edit->kind == EDIT_REPLACE)
        return (term_is(edit->term, "undef") && span_equal(edit->text, span_of("poison"))) ||
               (edit->term->kind == TERM_REGEX && edit->lexeme->kind == LEXEME_TYPE);
    if (edit->kind == EDIT_DELETE && term_is(edit->term, "%"))
        return edit->lexeme && edit->lexeme->kind == LEXEME_TYPE;
    return edit->kind == EDIT_DELETE && edit->term->kind == TERM_TEXT &&
           edit->term->lexeme == LEXEME_CONSTANT &&
           string_starts_with(writer->line->meaning.symbol, "llvm.mem");
}

/* Whether the edit takes an opcode, a word in metadata, or a constant in assembly. */
static bool takes_value(const Writer *writer, const Edit *edit) {
    const Term *term = edit->term;
    const char *opcode = writer->line->meaning.opcode;
    if (term->lexeme != LEXEME_KEYWORD)
        return !writer->run->output.is_ir &&
               (term->lexeme == LEXEME_CONSTANT || term->lexeme == LEXEME_REFERENCE);
    return edit->kind == EDIT_REPLACE &&
           (*opcode == '!' || span_equal(edit->text, span_of(opcode)));
}

/* Notes what an edit other than EDIT_KEEP does to the strength of the check. */
static void weigh(Writer *writer, const Fit *fit, const Edit *edit) {
    const Term *term = edit->term;
    if (is_new_spelling(writer, edit))
        return;
    if (term && term->kind == TERM_TEXT) {
        writer->changes_ownership |= word_bears_on_ownership(term->text) ||
                                     (term->lexeme == LEXEME_KEYWORD && symbol_is_arc(term->text));
        writer->changes_operand |= word_chooses_operation(term->text);
        writer->changes_value |= takes_value(writer, edit);
        if (term->lexeme == LEXEME_KEYWORD)
            writer->lost_word = term->text;
        writer->changes_operand |= !is_immaterial(writer, term->lexeme, span_of(term->text)) &&
                                   !is_attribute_value(fit->edits.items, edit);
    } else if (term) {
        bool is_other_name = edit->kind == EDIT_REPLACE && term->kind == TERM_DEFINITION &&
                             edit->lexeme->kind != LEXEME_CONSTANT &&
                             (*term->text != '%' || edit->lexeme->kind != LEXEME_GLOBAL);
        writer->changes_operand |= !is_other_name;
    }
    if (edit->kind == EDIT_DELETE || (term && term->kind == TERM_DEFINITION))
        return;
    writer->changes_operand |=
        !edit->lexeme->is_decoration && !is_immaterial(writer, edit->lexeme->kind, edit->text);
    writer->changes_ownership |=
        span_starts_with(edit->text, "!clang.") || span_starts_with(edit->text, "\"clang.");
}

static void apply(Writer *writer, const Fit *fit, const Edit *edit) {
    const Term *term = edit->term;
    bool is_spelled_name = term && term->kind == TERM_TEXT && term->value;
    if (is_spelled_name && edit->kind != EDIT_DELETE && edit->lexeme->kind == LEXEME_LOCAL) {
        write_spelled_name(writer, edit);
        return;
    }
    if (edit->kind != EDIT_KEEP)
        weigh(writer, fit, edit);
    if (edit->kind == EDIT_DELETE)
        return;
    if (!term || (edit->kind == EDIT_REPLACE && term->kind == TERM_REGEX &&
                  edit->text.start == edit->lexeme->text.start)) {
        const Lexeme *lexeme = edit->lexeme;
        do
            write_lexeme(writer, lexeme);
        while (lexeme++->text.end < edit->text.end);
    } else if (term->kind == TERM_DEFINITION && edit->kind == EDIT_REPLACE) {
        add_definition(writer, term->value, edit->text);
    } else if (edit->kind == EDIT_REPLACE) {
        add_text(writer, edit->text);
    } else if (term->kind == TERM_USE) {
        write_use(writer, edit);
    } else if (term->kind == TERM_NUMBER) {
        write_number(writer, edit);
    } else {
        add(writer, *term);
        if (term->kind == TERM_DEFINITION && !term->value->is_used &&
            edit->text.end != writer->line->result.end)
            return; /* it may take what it likes */
        vec_last(&writer->phrase).meant = edit->text;
        if (term->kind == TERM_DEFINITION)
            bind(writer, term->value, edit->text);
    }
}

static void remark_on_edits(const Writer *writer, const Expectation *expectation) {
    Meaning is = writer->line->meaning, was = expectation->meaning;
    bool bears = is.effect >= EFFECT_POINTER || was.effect >= EFFECT_STORE ||
                 is.effect == EFFECT_FUNCTION || writer->rephraser->guards_every_edit ||
                 (is.effect == EFFECT_DATA && string_equal(is.opcode, "declare"));
    if (string_equal(is.opcode, "ret") && !strstr(writer->line->text, "ptr"))
        bears = false;
    bool is_other_operation = *was.opcode && was.effect >= EFFECT_POINTER &&
                              !strstr(writer->line->text, was.opcode) &&
                              (was.effect < EFFECT_CALL || is.effect < EFFECT_CALL);
    bool is_commented_out = was.effect >= EFFECT_STORE && *writer->line->text == ';';
    bool has_values = writer->run->output.is_ir && is.effect != EFFECT_TYPE &&
                      !string_equal(is.opcode, "attributes");
    bool changes_value = writer->changes_value || (has_values && writer->changes_operand);
    if (writer->changes_ownership || is_other_operation || is_commented_out ||
        (bears && writer->changes_operand))
        mend_run_remark(writer->run, REMARK_OWNERSHIP, writer->check,
                        "what this checks has changed, and is now:\n    %s", writer->line->text);
    else if ((changes_value || writer->changes_operand) && !writer->run->request->has_moved_code)
        mend_run_remark(writer->run, changes_value ? REMARK_VALUE : REMARK_NOTE, writer->check,
                        "what this checks is now:\n    %s", writer->line->text);
    else if (writer->lost_word)
        mend_run_remark(writer->run, REMARK_NOTE, writer->check, "this no longer checks for '%s'",
                        writer->lost_word);
}

static Phrase trimmed(Phrase phrase) {
    while (phrase.count && term_is_space(&vec_last(&phrase)))
        phrase.count--;
    for (; phrase.count && term_is_space(phrase.items); phrase.count--)
        phrase.items++;
    phrase.capacity = phrase.count;
    return phrase;
}

static void write_exact(Writer *writer, const Expectation *expectation) {
    MendRun *run = writer->run;
    const Phrase *phrase = &expectation->original;
    ProbeMatch match = probe_search(
        run, (Probe){phrase, expectation->kind, writer->check->line, .bindings = &run->bindings},
        (Span){expectation->place.range.start, expectation->place.range.end});
    for (size_t i = 0; i < phrase->count; i++) {
        Term term = phrase->items[i];
        if (term.kind == TERM_DEFINITION && match.captures)
            bind(writer, term.value, match.captures[i]);
        if (term.kind == TERM_USE)
            term.value = bindings_root(&run->bindings, term.value);
        if (term.kind == TERM_USE && !term.value->regex_source)
            add_text(writer, bindings_text(&run->bindings, term.value));
        else
            add(writer, term);
    }
}

static void write_attached(Writer *writer, const Expectation *expectation) {
    Value *result = expectation_result(expectation);
    Value *holder = holder_of(writer, writer->line->result);
    if (result && holder)
        make_alias(writer->run, result, holder);
    else if (result)
        map_put_pointer(writer->run->arena, &writer->rephraser->promised, result, writer->line);
    add_text(writer, expectation->place.range);
}

Phrase rephrase_placed(Rephraser *rephraser, const Expectation *expectation) {
    MendRun *run = rephraser->run;
    Place place = expectation->place;
    Writer writer = writer_new(rephraser, expectation->written, place.line);
    if (place.kind == PLACE_EXACT || place.kind == PLACE_ATTACHED) {
        (place.kind == PLACE_EXACT ? write_exact : write_attached)(&writer, expectation);
        return writer.phrase;
    }
    const Fit *fit = fit_phrase(&run->fitter, &expectation->phrase, writer.line, place.range.start,
                                &run->bindings);
    for (size_t i = 0; i < fit->edits.count; i++)
        apply(&writer, fit, &fit->edits.items[i]);
    remark_on_edits(&writer, expectation);
    return trimmed(writer.phrase);
}

void rephrase_lost(Rephraser *rephraser, const Expectation *expectation) {
    MendRun *run = rephraser->run;
    Value *result = expectation_result(expectation);
    Value *operand = phrase_pointer_operand(&expectation->phrase);
    if (result && result->regex_source && expectation->meaning.effect != EFFECT_TYPE)
        result->is_result = true;
    if (operand && operand->regex_source && expectation_is_no_op(expectation))
        operand->is_result |= *operand->regex_source == '%';
    if (result && expectation->place.kind == PLACE_SHARED)
        map_put_pointer(run->arena, &rephraser->promised, result,
                        mend_run_line(run, expectation->place.line));
    else if (result && operand && expectation_is_no_op(expectation))
        make_alias(run, result, operand);
}

Phrase rephrase_line(Rephraser *rephraser, const WrittenCheck *host, size_t line,
                     const char *least_end) {
    Writer writer = writer_new(rephraser, host, line);
    const Lexeme *lexeme = writer.line->lexemes.items, *end = lexeme + writer.line->lexemes.count;
    while (!rephraser->run->settings.match_full_lines && end > lexeme + 2 &&
           (end[-1].is_decoration || end[-1].kind == LEXEME_SPACE) &&
           (!least_end || end[-1].text.start >= least_end))
        end--;
    for (; lexeme < end; lexeme++) {
        if (lexeme->text.end == writer.line->result.end &&
            output_names_value(&rephraser->run->output, lexeme->text))
            add_definition(&writer, new_value(&writer, "TMP", rephraser->gained_count++),
                           lexeme->text);
        else
            write_lexeme(&writer, lexeme);
    }
    return trimmed(writer.phrase);
}
