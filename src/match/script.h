/* A check file, read into the directives that the chosen prefixes select. */
#ifndef MATCH_SCRIPT_H
#define MATCH_SCRIPT_H

#include "match/directive.h"
#include "match/settings.h"

typedef VEC(const Directive *) DirectiveVec;

typedef struct {
    Source *source;
    /* In order. The --implicit-check-not patterns stand first and after each positive directive,
     * and the last is never a -NOT or a -DAG. */
    DirectiveVec directives;
} Script;

/* How a directive's pattern is read under these settings. */
PatternMode pattern_mode_of(const Settings *settings, const Directive *directive);

/* Returns 0, or the status to exit with after the message that it has printed. */
int script_parse(Script *script, Source *source, const Settings *settings, PatternContext *patterns,
                 Printer err);

#endif
