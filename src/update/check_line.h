/* One directive as a line of a test. */
#ifndef UPDATE_CHECK_LINE_H
#define UPDATE_CHECK_LINE_H

#include "update/share.h"

/* Says that no other function follows. A prefix that has no other line gets this one. */
#define NO_MORE_FUNCTIONS "{{^}}define"

typedef struct {
    const char *prefix;
    Check check;
    const char *label; /* the pattern of the LABEL that it comes under; "" if it is the module's */
    size_t group;      /* of a fresh line: its index in the sharing, or one past the last */
} CheckLine;

typedef VEC(CheckLine) CheckLines;

/* The lines that describe today's IR, in order. */
CheckLines check_lines_of(Arena *arena, const Sharing *sharing);

/* Appends the comment, without indentation or ending. */
void check_line_spell(const CheckLine *line, Text *out);

/* What the line is about, at either level: "@main(", or "" for the module. */
const char *check_line_subject(const CheckLine *line);

/* Equal for lines that check the same thing about the same subject, whatever their variables are
 * called. */
const char *check_line_gist(Arena *arena, const CheckLine *line);

#endif
