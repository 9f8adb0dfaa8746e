/* The parts of a source, as far as its brackets and punctuation show them. */
#ifndef FUZZ_SHAPE_H
#define FUZZ_SHAPE_H

#include "fuzz/tokens.h"

/* Tokens from `first` up to, but without, `end`. */
typedef struct {
    size_t first, end;
} Span;

typedef VEC(Span) SpanVec;

/* A unit is a token, or a group: a bracket with all up to its partner. */
size_t after_unit(const Tokens *tokens, size_t index);
bool opens_group(const Tokens *tokens, size_t index);
/* A container's members begin after its heading. */
Span inside(const Tokens *tokens, size_t open);
bool holds_items(const Tokens *tokens, Span group);

SpanVec groups_in(Arena *arena, const Tokens *tokens, Span span);
/* Declarations, members or statements. */
SpanVec items_in(Arena *arena, const Tokens *tokens, Span span);
/* The stretches between separators, which are mostly expressions. */
SpanVec phrases_in(Arena *arena, const Tokens *tokens, Span span);

#endif
