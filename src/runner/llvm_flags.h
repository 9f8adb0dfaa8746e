/* The command lines of opt and llc, as far as LLVM-C can honour them. */
#ifndef RUNNER_LLVM_FLAGS_H
#define RUNNER_LLVM_FLAGS_H

#include "support/text.h"

typedef enum { TOOL_OPT = 1, TOOL_LLC = 2 } LlvmTool;

/* Each is the flag's value: NULL if it is absent, and "" for a switch that is on. */
typedef struct {
    const char *input, *output;
    const char *triple, *cpu, *features, *level;
    const char *passes, *alias_analyses, *as_text, *no_output, *verify_each; /* opt */
    const char *relocation, *file_type, *verbose_assembly;                   /* llc */
} LlvmFlags;

/* The words start with the program's name. Returns false if only the program can do as they say. */
bool llvm_flags_parse(Arena *arena, LlvmTool tool, const StringVec *words, LlvmFlags *flags);

#endif
