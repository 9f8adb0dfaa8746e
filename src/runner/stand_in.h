/* Programs for a test's other programs to start. %clang_cc1 and %clang are replaced by the paths of
 * two scripts, so they work inside `sh -c`, under xargs and in generated files; where one is a
 * command of our shell, it runs in process instead. Under --with, each tool that the compiler's
 * LLVM lacks has a script too, which keeps LLVM 22's from being tested in its place. A script that
 * cannot do its job leaves a note that makes the test undecided, whatever becomes of its exit
 * status. */
#ifndef RUNNER_STAND_IN_H
#define RUNNER_STAND_IN_H

#include "runner/invocation.h"

/* The first argument of `arcrepro check` when one of the scripts starts it. */
#define STAND_IN_OPTION "--stand-in"

void stand_ins_add_substitutions(const Shell *shell, Substitutions *list);

/* Writes the scripts, once, for a program with these words. Halts if it could not use them. */
bool stand_ins_prepare(Shell *shell, const StringVec *words);

/* Halts if a script has left a note. */
void stand_ins_collect(Shell *shell);

/* Does a script's work, given the words after STAND_IN_OPTION. Returns an exit status. */
int stand_in_main(Arena *arena, const char *const *arguments, size_t count);

#endif
