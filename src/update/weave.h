/* Carries a person's directives and comments from among the old generated lines to their places
 * among the fresh ones. Those that stand anywhere else stay with the code around them. */
#ifndef UPDATE_WEAVE_H
#define UPDATE_WEAVE_H

#include "update/test_file.h"

/* A fresh line, with the person's comments that lead up to it and their lines that follow it. */
typedef struct {
    CheckLine line;
    bool is_left_out; /* a person's line does its job */
    StringVec leaders, followers;
} WovenLine;

typedef struct {
    VEC(WovenLine) lines;
    TestFile rest; /* the file without the old generated lines and those that were carried */
} Weave;

typedef enum {
    WEAVE_BESIDE,  /* a person's lines are additions */
    WEAVE_INSTEAD, /* each is an edited copy of a line that the old ones lack, if there is one */
} WeaveMode;

Weave weave_lines(Arena *arena, const TestFile *file, const CheckLines *fresh, WeaveMode mode);

#endif
