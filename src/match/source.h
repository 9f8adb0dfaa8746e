/* A named text that messages point into: the check file, the input, or an option's value. */
#ifndef MATCH_SOURCE_H
#define MATCH_SOURCE_H

#include "match/span.h"
#include "support/vec.h"

typedef struct {
    Arena *arena;
    const char *name;
    Span text;
    VEC(const char *) line_starts; /* filled in on first use */
} Source;

/* Both count from 1. */
typedef struct {
    size_t line, column;
} Position;

/* Something wrong at a place in a source. */
typedef struct {
    const char *at, *message;
} Problem;

typedef VEC(Problem) ProblemVec;

/* Where messages go. */
typedef struct {
    Text *text;
    bool colour;
} Printer;

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITY_REMARK } Severity;

#define INK_RESET "\033[0m"
#define INK_BOLD "\033[1m"
#define INK_GREY "\033[0;1;30m"
#define INK_RED "\033[0;1;31m"
#define INK_GREEN "\033[0;1;32m"
#define INK_BLUE "\033[0;1;34m"
#define INK_MAGENTA "\033[0;1;35m"
#define INK_CYAN "\033[0;1;36m"
#define INK_ON_CYAN "\033[0;1;46m"

/* Switches to an ink, FileCheck's own escape sequence, if the printer has colour. */
void printer_ink(Printer printer, const char *ink);

Source *source_new(Arena *arena, const char *name, Span text);

/* Takes over `text` and rewrites it in place as patterns see it: CRLF becomes LF and, unless
 * `keep_blanks`, each run of spaces and tabs becomes one space. */
Source *source_canonical(const char *name, Text *text, bool keep_blanks);

Position source_position(Source *source, const char *at);

/* The text after the last newline counts as a line, even when empty. */
size_t source_line_count(Source *source);

/* A line without its newline. */
Span source_line(Source *source, size_t number);

/* Prints `name:line:column: severity: message`. */
void source_headline(Source *source, Printer printer, Severity severity, const char *at,
                     const char *message);

/* Prints the headline, the line in which `range` starts, and a marker under the range. */
void source_message(Source *source, Printer printer, Severity severity, Span range,
                    const char *message);

#endif
