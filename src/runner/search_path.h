/* The PATH of tests, which decides whose opt, llc and FileCheck they get. */
#ifndef RUNNER_SEARCH_PATH_H
#define RUNNER_SEARCH_PATH_H

#include "runner/test.h"

/* Fills in the suite's `compiler_folders` and `has_other_llvm` for the program of --with. */
void search_path_use_compiler(Arena *arena, TestSuite *suite, const char *program);

/* The compiler's folders come first, then the user's own, then `stand_ins` unless that is NULL,
 * then LLVM 22's, and last the system's, whose `opt` may be of any version. Tests run elsewhere, so
 * relative folders are made absolute. */
const char *search_path_arrange(Arena *arena, const TestSuite *suite, const char *inherited,
                                const char *stand_ins);

/* Whether a command, by its path or on this PATH, is a program of the LLVM that we are linked to.
 * That program need not be installed. */
bool search_path_leads_to_our_llvm(Arena *arena, const char *search_path, const char *command);

#endif
