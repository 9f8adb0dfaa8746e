/* Regular expressions compiled to a flat list of steps, which search.h runs. The shapes that
 * tests mostly use (`.*`, `%[a-z0-9]+`, `^`, `[0-9]{4}`) become steps of their own; an
 * alternation or a repeated group becomes one step that asks the general engine or walk.h. */
#ifndef MATCH_REGEX_H
#define MATCH_REGEX_H

#include "match/anchor.h"
#include "match/engine.h"
#include "support/map.h"
#include "support/vec.h"

typedef enum {
    STEP_TEXT,          /* exactly `text`, which is not empty */
    STEP_RUN,           /* from `least` to `most` bytes of `set` */
    STEP_ENGINE,        /* what `engine` matches: it starts with a byte of `set` if `least` */
    STEP_WALK,          /* likewise `syntax`, whose groups are numbered on from `group` */
    STEP_ANCHOR,        /* `anchor` */
    STEP_OPEN,          /* the start of `group` */
    STEP_CLOSE,         /* its end */
    STEP_BACKREFERENCE, /* what `group` matched */
} StepKind;

typedef struct {
    StepKind kind;
    Anchor anchor;
    unsigned group, least, most;
    bool spans_lines;    /* it may match a newline */
    bool may_start_late; /* it has a choice that may be empty (late_start.h) */
    bool is_any;         /* `set` is all but newline */
    Span text;
    const ByteSet *set;
    union {
        Engine *engine;
        const Syntax *syntax;
    };
} Step;

typedef VEC(Step) StepVec;

typedef struct {
    Span source;
    const Syntax *root;
    StepVec steps;
    unsigned group_count;
    unsigned referenced_groups; /* a bit for each group that a back-reference names */
    Census census;
    const char *error; /* NULL if it compiled */
} Regex;

/* A back-reference anywhere in a pattern may name a group in any of its regexes. */
typedef enum { GROUPS_OUTERMOST, GROUPS_ALL } KeptGroups;

/* Compiles each distinct expression once. Set `arena` and `ignore_case`; zero the rest. */
typedef struct {
    Arena *arena;
    bool ignore_case;
    Map by_source[GROUPS_ALL + 1];
    VEC(Engine *) engines;
} RegexCache;

/* `source` must last as long as the cache. */
const Regex *regex_compile(RegexCache *cache, Span source, KeptGroups kept);

/* Back-references count the groups of the whole pattern, `offset` of which start before the regex.
 * Whether one of them names a group that it is inside: one of the regex's, or `enclosing`. */
bool regex_names_open_group(const Regex *regex, unsigned offset, unsigned enclosing);

void regex_cache_dispose(RegexCache *cache);

#endif
