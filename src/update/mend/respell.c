/* The rules, in the order in which they apply:
 *
 *     load T* %p, getelementptr T* %p      load T, ptr %p, getelementptr T, ptr %p
 *     call T (...)* @f                     call T (...) @f
 *     landingpad T personality ...         landingpad T
 *     T*                                   ptr
 *     bitcast (ptr @g to ptr)              @g
 *     getelementptr (T, ptr @g, i32 0)     @g
 *     @llvm.memset.p0i8.i64                @llvm.memset.p0.i64
 *     @llvm.lifetime.end.p0(i64 8, ptr     @llvm.lifetime.end.p0(ptr
 *     @objc_retain                         @llvm.objc.retain
 *     @"\01l_OBJC_PROTOCOL_$_P"            @"_OBJC_PROTOCOL_$_P"
 *     call void @llvm.dbg.declare(metadata #dbg_declare(
 *
 * A pattern may stop, or hold a regex, in the middle of any of these. */
#include "update/mend/respell.h"

#include "ir/runtime_table.h"

#include <stdint.h>

#define NOWHERE SIZE_MAX

static Phrase phrase_of_text(Arena *arena, const char *text) {
    Phrase phrase = {0};
    phrase_append_text(arena, &phrase, span_of(text));
    return phrase;
}

/* The bracket that pairs with the one at `index`. */
static size_t partner_of(const Phrase *phrase, size_t index) {
    int direction = term_nesting(&phrase->items[index]);
    for (int depth = 0; index < phrase->count; index += (size_t)direction) {
        depth += term_nesting(&phrase->items[index]);
        if (!depth)
            return index;
    }
    return NOWHERE;
}

/* Where the type starts that ends before `end`. A regex that may stand for more is left out. */
static size_t start_of_type(const Phrase *phrase, size_t end) {
    const Term *terms = phrase->items;
    if (end && term_nesting(&terms[end - 1]) < 0) {
        size_t open = partner_of(phrase, end - 1);
        if (open == NOWHERE || !term_is(&terms[open], "("))
            return open;
        return open && term_is_space(&terms[open - 1]) ? start_of_type(phrase, open - 1) : NOWHERE;
    }
    size_t start = end;
    while (start && term_is_in_word(&terms[start - 1]))
        start--;
    bool is_open = start < end && ((terms[start].kind == TERM_REGEX && *terms[start].text == '.') ||
                                   (start + 1 < end && term_is_optional(&terms[start])));
    return start == end ? NOWHERE : start + is_open;
}

/* The star that ends the first type from `start` on, if an operand follows it; or NOWHERE. */
static size_t star_before_operand(const Phrase *phrase, size_t start) {
    const Term *terms = phrase->items;
    int depth = 0;
    for (size_t i = start; i + 2 < phrase->count && depth >= 0; i++) {
        depth += term_nesting(&terms[i]);
        if (depth)
            continue;
        if (term_is(&terms[i], ",") || terms[i].lexeme == LEXEME_GLOBAL ||
            (terms[i].kind == TERM_REGEX && *terms[i].text == '.'))
            break;
        if (term_is(&terms[i], "*") && term_is_space(&terms[i + 1]) &&
            term_is_in_word(&terms[i + 2]) && !term_is(&terms[i + 2], "addrspace"))
            return i;
    }
    return NOWHERE;
}

/* Past the blanks and flags after an opcode, and the parenthesis of a constant expression. */
static size_t start_of_operands(const Phrase *phrase, size_t opcode) {
    size_t i = opcode + 1;
    while (i < phrase->count &&
           (term_is_space(&phrase->items[i]) || term_is(&phrase->items[i], "inbounds") ||
            term_is(&phrase->items[i], "(")))
        i++;
    return i;
}

/* Before 3.7, an instruction took its type from its pointer. */
static Phrase make_types_explicit(Arena *arena, Phrase phrase) {
    Phrase pointer = phrase_of_text(arena, ", ptr");
    for (size_t i = 0; i < phrase.count; i++) {
        const Term *term = &phrase.items[i];
        bool is_call = term_is(term, "call") || term_is(term, "invoke");
        if (!is_call && !term_is(term, "load") && !term_is(term, "getelementptr"))
            continue;
        size_t star = star_before_operand(&phrase, start_of_operands(&phrase, i));
        if (star != NOWHERE && (!is_call || (star > 1 && term_is(&phrase.items[star - 2], "..."))))
            phrase = phrase_splice(arena, &phrase, star, star + 1, is_call ? NULL : &pointer);
    }
    return phrase;
}

/* Since 3.7, it is the function that names one. */
static Phrase drop_personality(Arena *arena, Phrase phrase) {
    bool is_pad = false;
    for (size_t i = 0; i < phrase.count; i++) {
        if (is_pad && term_is(&phrase.items[i], "personality"))
            return phrase_splice(arena, &phrase, i - term_is_space(&phrase.items[i - 1]),
                                 phrase.count, NULL);
        is_pad |= term_is(&phrase.items[i], "landingpad");
    }
    return phrase;
}

static Phrase make_pointers_opaque(Arena *arena, Phrase phrase) {
    Phrase pointer = phrase_of_text(arena, "ptr");
    for (size_t i = 1; i < phrase.count; i++) {
        if (!term_is(&phrase.items[i], "*"))
            continue;
        bool has_space = i > 4 && term_is(&phrase.items[i - 4], "addrspace");
        size_t end = has_space ? i - 5 : i, start = start_of_type(&phrase, end);
        if (start == NOWHERE)
            continue;
        phrase = phrase_splice(arena, &phrase, i, i + 1, NULL);
        phrase = phrase_splice(arena, &phrase, start, end, &pointer);
        i = start;
    }
    return phrase;
}

static size_t end_of_word(const Phrase *phrase, size_t index) {
    while (index < phrase->count && term_is_in_word(&phrase->items[index]))
        index++;
    return index;
}

/* The first term between these, outside any brackets, that names a global or follows `ptr`. */
static size_t find_operand(const Phrase *phrase, size_t start, size_t end) {
    const Term *terms = phrase->items;
    int depth = 0;
    for (size_t i = start; i < end; i++) {
        depth += term_nesting(&terms[i]);
        bool is_global = terms[i].kind == TERM_TEXT && terms[i].lexeme == LEXEME_GLOBAL;
        bool follows_type = i >= start + 2 && term_is(&terms[i - 2], "ptr") &&
                            term_is_space(&terms[i - 1]) && term_is_in_word(&terms[i]);
        if (!depth && (is_global || follows_type))
            return i;
    }
    return NOWHERE;
}

static bool has_only_zero_indices(const Phrase *phrase, size_t start, size_t end) {
    bool has_zero = false;
    for (size_t i = start; i < end; i++) {
        const Term *term = &phrase->items[i];
        has_zero |= term_is(term, "0");
        if (term_is_in_word(term) && !term_is(term, "0") &&
            (term->kind != TERM_TEXT || term->lexeme != LEXEME_TYPE))
            return false;
    }
    return has_zero;
}

/* The expression's keyword is at `start`, and its parenthesis at `open`. */
static Phrase fold_constant(RegexCache *regexes, Phrase phrase, size_t start, size_t open) {
    Arena *arena = regexes->arena;
    size_t close = partner_of(&phrase, open), end = close == NOWHERE ? phrase.count : close;
    size_t operand = find_operand(&phrase, open + 1, end);
    bool is_cast = term_is(&phrase.items[start], "bitcast");
    if (operand == NOWHERE) {
        Term anything = term_of_regex(regexes, ".*");
        return is_cast ? phrase_splice(arena, &phrase, start, end + (close != NOWHERE),
                                       &(Phrase){&anything, 1, 1})
                       : phrase;
    }
    size_t rest = end_of_word(&phrase, operand), kept = close + 1;
    if (!is_cast && rest < end && !has_only_zero_indices(&phrase, rest, end))
        return phrase;
    if (close == NOWHERE) /* a regex may hide it, and more may follow that */
        for (kept = rest; kept < end && phrase.items[kept].kind != TERM_REGEX;)
            kept++;
    phrase = phrase_splice(arena, &phrase, rest, kept, NULL);
    return phrase_splice(arena, &phrase, start, operand, NULL);
}

static bool is_opcode(const Phrase *phrase, size_t index) {
    return index < 2 || term_is(&phrase->items[index - 2], "=");
}

static Phrase fold_constants(RegexCache *regexes, Phrase phrase) {
    for (size_t i = phrase.count; i-- > 0;) {
        if (i >= phrase.count)
            continue;
        bool is_cast = term_is(&phrase.items[i], "bitcast");
        if (!is_cast && !term_is(&phrase.items[i], "getelementptr"))
            continue;
        size_t open = i + 1;
        while (open < phrase.count &&
               (term_is_space(&phrase.items[open]) || term_is(&phrase.items[open], "inbounds")))
            open++;
        if (open < phrase.count && term_is(&phrase.items[open], "("))
            phrase = fold_constant(regexes, phrase, i, open);
        else if (is_cast && !is_opcode(&phrase, i))
            phrase = phrase_splice(regexes->arena, &phrase, i - (open == phrase.count), open, NULL);
    }
    return phrase;
}

static const char *without_pointees(Arena *arena, const char *name) {
    Text out = text_new(arena);
    for (const char *at = name; *at;) {
        size_t length = 1 + strcspn(at + 1, ".");
        bool is_pointer = string_starts_with(at, ".p") && byte_is_digit(at[2]);
        text_append_bytes(&out, at, is_pointer ? 2 + strspn(at + 2, "0123456789") : length);
        at += length;
    }
    return out.data;
}

static bool mentions(const Output *output, const char *name) {
    return map_get_bytes(&output->symbols, name, strlen(name)) != NULL;
}

/* The terms that replace a word, if it is the old name of a call that is now an intrinsic. */
static Phrase rename_runtime_call(RegexCache *regexes, const Output *output, const char *word,
                                  bool is_negative) {
    Arena *arena = regexes->arena;
    const char *sigil = *word == '@' ? "@" : "", *name = word + strlen(sigil);
    Span stem = span_of(name);
    bool is_old = span_take(&stem, "objc_") || string_starts_with(name, "clang.arc.use");
    if (!is_old || !(symbol_is_arc(name) || (is_negative && span_is_empty(stem))))
        return (Phrase){0};
    const char *renamed = arena_printf(arena, "%sllvm.objc.%s", sigil, stem.start);
    bool has_old = mentions(output, arena_printf(arena, "@%s", name));
    if (output->has_arc_intrinsics && !has_old && !span_is_empty(stem))
        return phrase_of_text(arena, renamed);
    if (!is_negative || has_old || !(output_may_be_opaque(output) || output->has_arc_intrinsics))
        return (Phrase){0};
    Phrase either = phrase_of_text(arena, sigil);
    vec_push(arena, &either,
             term_of_regex(regexes, stem.start == name ? "(llvm.objc.)?" : "objc_|llvm.objc."));
    phrase_append_text(arena, &either, stem);
    return either;
}

static Phrase drop_lifetime_size(Arena *arena, Phrase phrase, size_t callee) {
    size_t comma = callee + 2;
    if (comma >= phrase.count || !term_is(&phrase.items[callee + 1], "(") ||
        !(term_is(&phrase.items[comma], "i64") ||
          (comma + 1 < phrase.count && term_is(&phrase.items[comma + 1], ","))))
        return phrase;
    while (comma < phrase.count && !term_is(&phrase.items[comma], ","))
        comma++;
    size_t end = comma + 2 < phrase.count ? comma + 2 : phrase.count;
    return phrase_splice(arena, &phrase, callee + 2, end, NULL);
}

/* A regex that chooses among ARC's calls gets both of their names. */
static Term rename_in_regex(RegexCache *regexes, Term term) {
    Text source = text_new(regexes->arena);
    for (Span rest = span_of(term.text); !span_is_empty(rest);)
        if (span_take(&rest, "objc_"))
            text_append(&source, "(objc_|llvm.objc.)");
        else
            text_append_char(&source, *rest.start++);
    Term renamed = term_of_regex(regexes, source.data);
    renamed.enclosure = term.enclosure;
    return renamed;
}

static bool names_old_calls(const Term *term) {
    const char *text = term->text;
    return term->kind == TERM_REGEX && strstr(text, "objc_") && !strstr(text, "llvm") &&
           (strstr(text, "etain") || strstr(text, "elease") || strstr(text, "Weak") ||
            strstr(text, "Strong"));
}

static Phrase make_debug_record(Arena *arena, Phrase phrase, size_t callee, const char *kind) {
    for (size_t i = phrase.count; i-- > callee + 1;)
        if (term_is(&phrase.items[i], "metadata"))
            phrase = phrase_splice(
                arena, &phrase, i,
                i + 1 + (i + 1 < phrase.count && term_is_space(&phrase.items[i + 1])), NULL);
    for (size_t i = callee; i + 4 < phrase.count; i++)
        if (term_is(&phrase.items[i], ")") && term_is(&phrase.items[i + 3], "!dbg")) {
            phrase = phrase_splice(arena, &phrase, i + 3, i + 5, NULL);
            phrase = phrase_splice(arena, &phrase, i, i + 1, NULL);
        }
    Phrase record = phrase_of_text(arena, arena_printf(arena, "#dbg_%s", kind));
    return phrase_splice(arena, &phrase, 0, callee + 1, &record);
}

/* Parts of words that have changed, in IR or in assembly. */
static const struct {
    const char *old, *new;
} renamings[] = {{"\\01l_OBJC_", "_OBJC_"}, {"l_OBJC_", "__OBJC_"}, {".align", ".p2align"}};

static Phrase rename_words(Arena *arena, const Output *output, Phrase phrase) {
    for (size_t i = 0; i < phrase.count; i++) {
        for (size_t j = 0; j < COUNT(renamings) && phrase.items[i].kind == TERM_TEXT; j++) {
            Term term = phrase.items[i];
            const char *old = strstr(term.text, renamings[j].old);
            if (!old || span_find(output->source->text, old))
                continue;
            term.text = arena_printf(arena, "%.*s%s%s", (int)(old - term.text), term.text,
                                     renamings[j].new, old + strlen(renamings[j].old));
            if (span_find(output->source->text, renamings[j].new))
                phrase = phrase_splice(arena, &phrase, i, i + 1, &(Phrase){&term, 1, 1});
        }
    }
    return phrase;
}

Phrase respell(RegexCache *regexes, const Output *output, Phrase phrase, bool is_negative) {
    Arena *arena = regexes->arena;
    phrase = rename_words(arena, output, phrase_open_regexes(regexes, &phrase));
    if (!output->is_ir)
        return phrase;
    phrase = drop_personality(arena, phrase);
    if (output->has_opaque_pointers || (is_negative && output_may_be_opaque(output)))
        phrase = fold_constants(regexes,
                                make_pointers_opaque(arena, make_types_explicit(arena, phrase)));
    for (size_t i = phrase.count; i-- > 0;) {
        const char *word = phrase.items[i].text;
        if (names_old_calls(&phrase.items[i]) &&
            (output->has_arc_intrinsics || (is_negative && output_may_be_opaque(output)))) {
            Term renamed = rename_in_regex(regexes, phrase.items[i]);
            phrase = phrase_splice(arena, &phrase, i, i + 1, &(Phrase){&renamed, 1, 1});
        }
        if (phrase.items[i].kind != TERM_TEXT)
            continue;
        const char *debug = strstr(word, "llvm.dbg.");
        if (debug && output->has_debug_records && !term_is(phrase.items, "declare"))
            return make_debug_record(arena, phrase, i, debug + strlen("llvm.dbg."));
        if (strstr(word, "llvm.lifetime.") && output->has_unsized_lifetimes)
            phrase = drop_lifetime_size(arena, phrase, i);
        Phrase renamed = rename_runtime_call(regexes, output, word, is_negative);
        if (output->has_opaque_pointers && string_starts_with(word + (*word == '@'), "llvm."))
            renamed = phrase_of_text(arena, without_pointees(arena, word));
        if (renamed.count)
            phrase = phrase_splice(arena, &phrase, i, i + 1, &renamed);
    }
    return phrase;
}

bool phrase_is_pointer_cast(const Phrase *phrase, Meaning meaning) {
    for (size_t i = 0; i < phrase->count; i++) {
        const Term *term = &phrase->items[i];
        if (term->kind == TERM_TEXT && term->lexeme == LEXEME_TYPE &&
            string_equal(meaning.opcode, "bitcast"))
            return term_is(term, "ptr") || (i && term_nesting(term - 1) > 0) ||
                   term_is(&vec_last(phrase), "ptr");
    }
    return string_equal(meaning.opcode, "bitcast");
}

bool phrase_is_zero_offset(const Phrase *phrase, Meaning meaning) {
    size_t operand = find_operand(phrase, 0, phrase->count);
    return string_equal(meaning.opcode, "getelementptr") && operand != NOWHERE &&
           has_only_zero_indices(phrase, end_of_word(phrase, operand), phrase->count);
}

Value *phrase_pointer_operand(const Phrase *phrase) {
    size_t operand = find_operand(phrase, 0, phrase->count);
    for (size_t i = 2; operand == NOWHERE && i < phrase->count; i++)
        if (term_is(&phrase->items[i], "to"))
            operand = i - 2;
    if (operand == NOWHERE || !term_is_in_word(&phrase->items[operand]))
        return NULL;
    return phrase->items[end_of_word(phrase, operand) - 1].value;
}

Phrase respell_as_attached_call(Arena *arena, const Output *output, const Phrase *phrase,
                                Meaning meaning) {
    const char *name = *meaning.symbol ? meaning.symbol : meaning.opcode;
    OperationKind kind = runtime_call_find(name).kind;
    bool is_whole = kind == OP_RETAIN_RESULT || kind == OP_UNSAFE_CLAIM_RESULT;
    /* A pattern that ends in @llvm.objc.retain has always matched the longer name too. */
    if (!output->has_attached_calls || meaning.effect != EFFECT_ARC ||
        !(is_whole || (kind == OP_RETAIN && string_ends_with(vec_last(phrase).text, name))))
        return (Phrase){0};
    return phrase_of_text(arena, arena_printf(arena, "[ \"clang.arc.attachedcall\"(ptr @%s%s", name,
                                              is_whole ? ") ]" : ""));
}
