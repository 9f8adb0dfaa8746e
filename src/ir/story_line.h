/* One line of what a witness tells of a fault. */
#ifndef IR_STORY_LINE_H
#define IR_STORY_LINE_H

#include "support/diag.h"
#include "support/vec.h"

typedef struct {
    SourceLoc loc; /* if it is known */
    const char *text;
    const char *instruction; /* as LLVM prints it, or NULL */
    bool has_count;
    /* After this line: the retains that the function holds, or in a run all of the object's. */
    int count;
} StoryLine;

typedef VEC(StoryLine) Story;

#endif
