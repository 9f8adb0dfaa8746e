/* The general case of a regular expression, on glibc's POSIX engine. The engine is given the
 * tree respelled, never the user's text, so its own extensions and the locale change nothing. */
#ifndef MATCH_ENGINE_H
#define MATCH_ENGINE_H

#include "match/syntax.h"

typedef struct Engine Engine;

/* `syntax` holds no anchor or back-reference.
 * Returns NULL, with the reason, past the limit on size. */
Engine *engine_compile(Arena *arena, const Syntax *syntax, const char **error);

/* Frees what glibc allocated. */
void engine_dispose(Engine *engine);

const Syntax *engine_syntax(const Engine *engine);

/* A call of the engine cannot be stopped, so its cost has to be known beforehand. */
enum { ENGINE_MOST_COST = 500 * 1000 * 1000 };

/* Whether matching from `at` is sure to be quick, or at least linear in the text. If so, adds a
 * bound on its steps to `cost`. */
bool engine_can_afford(const Engine *engine, const char *at, const char *limit, size_t *cost);

/* The end of the longest match that starts at `at` and ends by `limit`, or NULL. */
const char *engine_longest(Engine *engine, const char *at, const char *limit);

#endif
