/* Flags as a build gives them to clang's driver. Each function reports its failures, and then
 * returns false. */
#ifndef COMPILE_DRIVER_H
#define COMPILE_DRIVER_H

#include "compile/external.h"
#include "support/diag.h"

/* Appends the words, with the words of its file in place of each @FILE. Those files join `files`.
 */
bool driver_read_response_files(Arena *arena, const StringVec *words, const char *directory,
                                Diagnostics *diags, StringVec *result, StringVec *files);

/* Gives the job those of the words that bear on its IR, with response files read. Flags for debug
 * info and modules join `dropped` instead, once. */
bool driver_select_flags(Arena *arena, const StringVec *words, CompileJob *job, StringVec *dropped,
                         StringVec *files, Diagnostics *diags);

/* Asks a driver for the job's cc1 words, less any that name its input or output: the compiler's, if
 * there is one and it answers, and else clang 22's. */
bool driver_expand(Arena *arena, Compiler *compiler, const CompileJob *job, Diagnostics *diags,
                   StringVec *words);

#endif
