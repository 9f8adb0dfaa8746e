/* Puts the directives among a test's lines. FileCheck reads them in the order of the IR, which need
 * not be that of the source: as many as can stand above their own definition, and each of the
 * others follows the directives that precede it in the IR. */
#ifndef UPDATE_COMPOSE_H
#define UPDATE_COMPOSE_H

#include "update/weave.h"

/* `mark` replaces the file's line that starts with UPDATE_MARK, or else comes first. */
void compose_test(const Weave *weave, const Sharing *sharing, const char *mark, Text *out);

#endif
