/* A failure in about ten lines: FileCheck's first line, the directive, its variables, and the
 * nearest line of the input with the part that differs marked. */
#ifndef MATCH_READABLE_H
#define MATCH_READABLE_H

#include "match/matcher.h"

/* Explains the first few failures, and counts the rest. */
void readable_print(const Outcome *outcome, const Settings *settings, Printer err);

#endif
