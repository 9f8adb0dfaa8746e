/* Marks of format 1 have no record of the lines that update wrote, so those are known by their
 * form. */
#ifndef UPDATE_FIRST_FORMAT_H
#define UPDATE_FIRST_FORMAT_H

#include "update/test_file.h"

/* Sets `is_generated`. `level` is the mark's, and `is_current` says that the file passes as it is
 * and stays at that level. Returns how many of the lines are not among the fresh ones: those are
 * most likely stale, but a person may have written them. */
size_t first_format_recognize(Arena *arena, TestFile *file, UpdateLevel level, bool is_current,
                              const CheckLines *fresh);

#endif
