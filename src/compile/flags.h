/* cc1's command line. Each flag is honoured, left to the parser, known to change nothing in our
 * output, or refused by name: none is ignored unseen. */
#ifndef COMPILE_FLAGS_H
#define COMPILE_FLAGS_H

#include "options/options.h"
#include "support/diag.h"

/* Reads the words after -cc1 into options for the default edition. Without an input among them,
 * it is stdin. Returns false after reporting an error or a refusal. */
bool flags_parse(Arena *arena, const StringVec *words, Diagnostics *diags, CompileOptions *options);

/* Each item is one flag of cc1, with its value. */
typedef VEC(StringVec) FlagList;

/* A flag that is in no table has the words after it that are no flags. */
FlagList flags_group(Arena *arena, const StringVec *words);

/* As flags_parse, for compile/reading.h: nothing is refused, and the input is the last word. Flags
 * that the parser was not given for that join `passed_over`. A target that is in no table is a
 * stand-in that has only its triple. */
bool flags_parse_for_reading(Arena *arena, const StringVec *words, Diagnostics *diags,
                             CompileOptions *options, FlagList *passed_over);

/* The flags of a source that has no others: x86_64 macOS with ARC and blocks. */
void flags_append_default(Arena *arena, StringVec *words);

/* What lit's %clang_cc1 has after -cc1, for a compiler whose stddef.h is in that folder. */
void flags_append_headers(Arena *arena, const char *headers, StringVec *words);

extern const char flags_default_runtime[];

/* What -x calls the language of a source with that extension. */
const char *flags_language_of(const char *extension);

/* The flag that asks for this kind of output. */
const char *flags_action(OutputKind kind);

/* Whether the word says what kind of output to make, as -emit-llvm does. */
bool flags_is_action(const char *word);

void flags_append_without_actions(Arena *arena, const StringVec *flags, StringVec *words);

#endif
