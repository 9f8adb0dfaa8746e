/* --dump-input: the input, with each event marked under the text that it is about. */
#ifndef MATCH_DUMP_H
#define MATCH_DUMP_H

#include "match/matcher.h"

void dump_print(const Outcome *outcome, const Settings *settings, Printer err);

/* The legend that --dump-input=help asks for. */
void dump_print_help(Printer out);

#endif
