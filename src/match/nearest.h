/* Aligns a pattern that did not match with lines of the input, to say how far off each is and
 * where. Variables have their values, and a regex accepts what it could match, so only the real
 * differences count. */
#ifndef MATCH_NEAREST_H
#define MATCH_NEAREST_H

#include "match/matcher.h"

typedef struct Template Template;

typedef struct {
    size_t edits;
    Span found;           /* the words of the line that differ; empty where some are missing */
    const char *expected; /* what the pattern has in their place; NULL when nothing differs */
} Deviation;

Template *template_new(Arena *arena, const Event *event, bool ignore_case);

/* How many bytes of a match the pattern dictates. */
size_t template_weight(const Template *template);

/* The fewest edits after which the line holds a match. Long lines and patterns are cut short. */
size_t template_distance(Template *template, Span line);

Deviation template_compare(Template *template, Span line);

#endif
