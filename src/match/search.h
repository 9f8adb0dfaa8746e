/* Finds the leftmost-longest match of a list of steps. Where several ways through the steps give
 * that match, each step in turn takes as much as it can, as POSIX asks (but see late_start.h).
 * Without back-references no step is tried twice at one place, so runs and text take time linear in
 * the input. */
#ifndef MATCH_SEARCH_H
#define MATCH_SEARCH_H

#include "match/regex.h"

/* Each step may take a stack frame. */
enum { SEARCH_MOST_STEPS = 10000 };

typedef enum { SEARCH_FOUND, SEARCH_NOT_FOUND, SEARCH_TOO_COSTLY } SearchOutcome;

typedef struct {
    const char *at;
    PassedAnchors anchors;
    const Captures *captures;
} MatchEnd;

/* Memory that searches reuse. Set `arena` and `ignore_case`; zero the rest. */
typedef struct {
    Arena *arena;
    bool ignore_case;
    VEC(Span) groups; /* after a find: the whole match, then each group */
    VEC(Span) open_groups;
    char *joined; /* the text of a query that has nothing else */
    size_t joined_capacity;
    VEC(uint64_t) tried;
    VEC(MatchEnd) ends; /* a stack of the automata's */
} Searcher;

typedef struct {
    RegexStepVec steps;
    unsigned group_count;
    unsigned referenced_groups; /* by the regexes' own back-references */
    AnchorBudget anchor_budget;
    bool is_void; /* it matches nowhere */
} Query;

/* Both ends of `text` count as the ends of lines. */
SearchOutcome search_steps(Searcher *searcher, const Query *query, Span text);

/* Says what SEARCH_TOO_COSTLY ran into. */
extern const char search_limit_message[];

#endif
