/* Regular expressions compiled to a flat list of steps, which search.h runs. The shapes that
 * tests mostly use (`.*`, `%[a-z0-9]+`, `^`, `[0-9]{4}`) become steps of their own; an
 * alternation or a repeated group becomes one step that runs an automaton. */
#ifndef MATCH_REGEX_H
#define MATCH_REGEX_H

#include "match/anchor.h"
#include "match/simulation.h"
#include "support/map.h"
#include "support/vec.h"

typedef enum {
    STEP_TEXT,          /* exactly `text`, which is not empty */
    STEP_RUN,           /* from `least` to `most` bytes of `set` */
    STEP_AUTOMATON,     /* `compound`, which starts with a byte of `set` if `least` */
    STEP_ANCHOR,        /* `anchor` */
    STEP_OPEN,          /* the start of `group` */
    STEP_CLOSE,         /* its end */
    STEP_BACKREFERENCE, /* what `group` matched */
} RegexStepKind;

/* An alternation or a repeated group. Its groups are numbered on from its step's `group`. */
typedef struct {
    const Syntax *syntax;
    Simulator simulator;
    bool uses_captures; /* it has a back-reference, or a group that one may name */
} Compound;

typedef struct {
    RegexStepKind kind;
    Anchor anchor;
    unsigned group, least, most;
    bool spans_lines;    /* it may match a newline */
    bool may_start_late; /* it has a choice that may be empty (late_start.h) */
    bool is_any;         /* `set` is all but newline */
    Span text;
    const ByteSet *set;
    Compound *compound;
} RegexStep;

typedef VEC(RegexStep) RegexStepVec;

typedef struct {
    Span source;
    const Syntax *root;
    RegexStepVec steps;
    unsigned group_count;
    unsigned referenced_groups; /* a bit for each group that a back-reference names */
    AnchorBudget anchor_budget;
    const char *error; /* NULL if it compiled */
} Regex;

/* A back-reference anywhere in a pattern may name a group in any of its regexes. */
typedef enum { GROUPS_OUTERMOST, GROUPS_ALL } KeptGroups;

/* Compiles each distinct expression once. Set `arena` and `ignore_case`; zero the rest. */
typedef struct {
    Arena *arena;
    bool ignore_case;
    Map by_source[GROUPS_ALL + 1];
} RegexCache;

/* `source` must last as long as the cache. */
const Regex *regex_compile(RegexCache *cache, Span source, KeptGroups kept);

/* Back-references count the groups of the whole pattern, `offset` of which start before the regex.
 * Whether one of them names a group that it is inside: one of the regex's, or `enclosing`. */
bool regex_names_open_group(const Regex *regex, unsigned offset, unsigned enclosing);

#endif
