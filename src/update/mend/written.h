/* A test's text as lines, and the directives that its author wrote on them. */
#ifndef UPDATE_MEND_WRITTEN_H
#define UPDATE_MEND_WRITTEN_H

#include "match/directive.h"
#include "update/mend/phrase.h"

/* All the runs that read a directive share this, and so the values that it defines. */
typedef struct {
    unsigned line; /* as FileCheck counts them */
    Span lead;     /* from the start of its line to its prefix */
    Span name;     /* CHECK-NEXT: */
    Span pattern;  /* without the blanks around it */
    const char *prefix;
    Directive directive; /* its kind, count and modifier */
    Phrase phrase;
    bool is_in_scope; /* the request lets it change */
} WrittenCheck;

typedef struct {
    Span text, ending;
    unsigned number;
    WrittenCheck *check; /* once a run has read one here */
} WrittenLine;

typedef struct {
    Span byte_order_mark;
    const char *ending; /* for new lines */
    VEC(WrittenLine) lines;
} WrittenTest;

WrittenTest written_test_read(Arena *arena, const Text *source);

/* The directive that a run with these prefixes reads on the line, or NULL. FileCheck must be able
 * to read it. */
WrittenCheck *written_check_at(PatternContext *patterns, WrittenLine *line,
                               const StringVec *prefixes, const StringVec *comment_prefixes);

/* Whether the text is no more than what opens a comment. */
bool written_is_comment_opening(Span text);

#endif
