/* Events in FileCheck's own words, which scripts and tests parse. */
#ifndef MATCH_REPORT_H
#define MATCH_REPORT_H

#include "match/matcher.h"

/* Prints the failures, and the other events too unless they are left to the input dump. */
void report_print(const Outcome *outcome, const Settings *settings, Printer err);

/* The event's first message, and the place in its directive's source that it is about. */
Problem report_headline(Arena *arena, const Event *event);

/* `with "X" equal to "1"` */
const char *report_substitution(Arena *arena, Binding substitution);

/* `captured var "X"` */
const char *report_capture(Arena *arena, Binding capture);

/* FileCheck's "possible intended match" for a pattern that was not found, or NULL. */
const char *report_guess(Arena *arena, const Event *event);

#endif
