/* Compares what two events show of the program's own memory. Nothing here fails. */
#ifndef EXECUTE_VIEWS_H
#define EXECUTE_VIEWS_H

#include "execute/machine/machine.h"

typedef enum {
    CONTRAST_NONE,
    CONTRAST_UNDEFINED, /* only in that the second has no value where the first has one */
    CONTRAST_MERGED,    /* only in a local that may have become one with another */
    CONTRAST_BYTES,     /* from here on, the views contradict each other */
    CONTRAST_PLACE,     /* they are allocations of different sizes, or different variables */
    CONTRAST_SHARING,   /* one is an allocation that another way leads to, and the other is not */
} ContrastKind;

typedef struct {
    ContrastKind kind;
    const View *own, *other;
    int64_t offset; /* from the pointer */
} Contrast;

/* The first contradiction, or else a reason for doubt. */
Contrast views_contrast(const VisibleEvent *own, const VisibleEvent *other);
/* What the first event, of a recorded run, holds there. */
const char *contrast_text(Arena *arena, Contrast contrast);
/* Takes the words in which `other` contradicts the event for arbitrary. */
void views_forget(VisibleEvent *own, const VisibleEvent *other);

#endif
