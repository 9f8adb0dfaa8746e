/* What a FileCheck command reads, as lines. They count from 1; line 0 stands before the text. */
#ifndef UPDATE_MEND_OUTPUT_H
#define UPDATE_MEND_OUTPUT_H

#include "match/source.h"
#include "support/map.h"
#include "update/mend/effect.h"
#include "update/mend/lexeme.h"

typedef struct {
    Span span;        /* within the whole text */
    const char *text; /* a copy of that, without its indentation */
    VEC(Lexeme) lexemes;
    Meaning meaning;
    Span result;          /* the name that it defines, or nothing */
    size_t function;      /* the line of the latest `define`, or 0 */
    size_t next_function; /* that of the next one, or one past the last line */
} OutputLine;

typedef struct {
    Source *source; /* as the matcher sees it */
    VEC(OutputLine) lines;
    Map types;       /* their names, with the sigil */
    Map symbols;     /* every global that is mentioned, likewise */
    Map definitions; /* see output_definition */
    bool is_ir, has_stars, has_opaque_pointers, has_arc_intrinsics, has_attached_calls,
        has_unsized_lifetimes, has_debug_records;
} Output;

Output output_read(Arena *arena, const char *bytes, size_t length, bool keep_blanks);

/* Whether it is IR that shows no sign of typed pointers. */
static inline bool output_may_be_opaque(const Output *output) {
    return output->is_ir && (output->has_opaque_pointers || !output->has_stars);
}

size_t output_line_at(const Output *output, const char *at);

/* The line that defines a local value, as seen from another line; or NULL. */
const OutputLine *output_definition(Arena *arena, const Output *output, size_t line, Span name);

/* Whether the text is the name of a value, and not of a type or a register. */
bool output_names_value(const Output *output, Span text);

/* A key for a name as seen from a line, with or without its `%`. */
const char *output_key(Arena *arena, const Output *output, size_t line, Span name);

#endif
