#include "update/mend/output.h"

static bool is(const Lexeme *lexeme, const char *text) {
    return span_equal(lexeme->text, span_of(text));
}

/* Makes a decoration of the parenthesis that opens here, and returns where it closes. */
static size_t decorate_group(OutputLine *line, size_t index) {
    for (int depth = 0; index < line->lexemes.count; index++) {
        line->lexemes.items[index].is_decoration = true;
        depth += lexeme_nesting(line->lexemes.items[index].text);
        if (!depth)
            break;
    }
    return index;
}

static void mark_decorations(OutputLine *line) {
    Lexeme *lexemes = line->lexemes.items;
    size_t count = line->lexemes.count;
    bool in_comment = false;
    for (size_t i = 0; i < count; i++) {
        Lexeme *lexeme = &lexemes[i];
        in_comment |= is(lexeme, ";");
        bool is_attribute = lexeme->kind == LEXEME_KEYWORD && !is(lexeme, line->meaning.opcode) &&
                            !is(lexeme, "to") && !is(lexeme, "getelementptr");
        bool follows_align = i > 1 && is(&lexemes[i - 2], "align");
        bool leads_to_decoration =
            is(lexeme, ",") && i + 2 < count &&
            (is(&lexemes[i + 2], "align") || *lexemes[i + 2].text.start == '!');
        lexeme->is_decoration = in_comment || is_attribute || follows_align ||
                                leads_to_decoration || lexeme->kind == LEXEME_REFERENCE;
        /* An attribute's arguments, or the type that a variadic call spells out. */
        if (is_attribute && i + 1 < count && is(&lexemes[i + 1], "("))
            i = decorate_group(line, i + 1);
        else if (is(lexeme, "(") && i > 1 && lexemes[i - 1].kind == LEXEME_SPACE &&
                 lexemes[i - 2].kind == LEXEME_TYPE)
            i = decorate_group(line, i);
    }
}

/* In assembly only a comment is a decoration, and an instruction that we do not know is one that
 * neither calls nor jumps. */
static void read_as_assembly(OutputLine *line) {
    bool in_comment = false;
    for (size_t i = 0; i < line->lexemes.count; i++) {
        Lexeme *lexeme = &line->lexemes.items[i];
        in_comment |= is(lexeme, ";") || is(lexeme, "#") || span_starts_with(lexeme->text, "//");
        lexeme->is_decoration = in_comment;
    }
    bool does_nothing = strchr(".;#/", *line->text) || string_equal(line->meaning.opcode, "nop");
    if (line->meaning.effect == EFFECT_UNKNOWN)
        line->meaning.effect = does_nothing ? EFFECT_HINT : EFFECT_HARMLESS;
}

static OutputLine read_line(Arena *arena, Span span) {
    Span trimmed = span_trim_left(span);
    OutputLine line = {span, .text = arena_strndup(arena, trimmed.start, span_length(trimmed))};
    line.meaning = meaning_of(arena, line.text);
    for (bool in_quotes = false; !span_is_empty(span);)
        vec_push(arena, &line.lexemes, lexeme_take(&span, &in_quotes));
    Span rest = trimmed, first = span_is_empty(rest) ? rest : lexeme_take(&rest, &(bool){0}).text;
    line.result = span_starts_with(rest, " = ") ? first : span_at(trimmed.start);
    return line;
}

static void index_line(Arena *arena, Output *output, size_t number) {
    OutputLine *line = &output->lines.items[number];
    line->function = line->meaning.effect == EFFECT_FUNCTION ? number : line[-1].function;
    output->is_ir |= line->function || string_starts_with(line->text, "source_filename = ");
    if (line->meaning.effect == EFFECT_TYPE)
        map_put_bytes(arena, &output->types, line->result.start, span_length(line->result), line);
    else if (!span_is_empty(line->result))
        map_put(arena, &output->definitions, output_key(arena, output, number, line->result), line);
    for (size_t i = 0; i < line->lexemes.count; i++) {
        const Lexeme *lexeme = &line->lexemes.items[i];
        if (lexeme->kind == LEXEME_GLOBAL)
            map_put_bytes(arena, &output->symbols, lexeme->text.start, span_length(lexeme->text),
                          line);
        output->has_opaque_pointers |= is(lexeme, "ptr");
    }
}

Output output_read(Arena *arena, const char *bytes, size_t length, bool keep_blanks) {
    Text text = text_new(arena);
    text_append_char(&text, '\n'); /* so that a byte stands before any part of the output */
    text_append_bytes(&text, bytes, length);
    Output output = {.source = source_canonical("<output>", &text, keep_blanks)};
    vec_push(arena, &output.lines, read_line(arena, span_at(++output.source->text.start)));
    for (size_t i = 1; i <= source_line_count(output.source); i++)
        vec_push(arena, &output.lines, read_line(arena, source_line(output.source, i)));
    for (size_t i = 1; i < output.lines.count; i++)
        index_line(arena, &output, i);
    for (size_t i = 1; i < output.lines.count; i++)
        (output.is_ir ? mark_decorations : read_as_assembly)(&output.lines.items[i]);
    for (size_t i = output.lines.count, next = i; i-- > 0;) {
        output.lines.items[i].next_function = next;
        next = output.lines.items[i].function == i ? i : next;
    }
    output.has_stars = strchr(text.data, '*') != NULL;
    output.has_opaque_pointers &= output.is_ir;
    output.has_arc_intrinsics = strstr(text.data, "@llvm.objc.") != NULL;
    output.has_attached_calls = strstr(text.data, "\"clang.arc.attachedcall\"(ptr @") != NULL;
    output.has_unsized_lifetimes = strstr(text.data, "@llvm.lifetime.start.p0(ptr") != NULL;
    output.has_debug_records = strstr(text.data, " #dbg_") != NULL;
    return output;
}

size_t output_line_at(const Output *output, const char *at) {
    return source_position(output->source, at).line;
}

const OutputLine *output_definition(Arena *arena, const Output *output, size_t line, Span name) {
    return map_get(&output->definitions, output_key(arena, output, line, name));
}

bool output_names_value(const Output *output, Span text) {
    return output->is_ir && span_starts_with(text, "%") &&
           !map_get_bytes(&output->types, text.start, span_length(text));
}

const char *output_key(Arena *arena, const Output *output, size_t line, Span name) {
    bool is_global = span_starts_with(name, "@") || span_starts_with(name, "#") ||
                     map_get_bytes(&output->types, name.start, span_length(name));
    if (!is_global)
        span_take(&name, "%");
    return arena_printf(arena, "%zu %.*s", is_global ? 0 : output->lines.items[line].function,
                        SPAN_ARGUMENTS(name));
}
