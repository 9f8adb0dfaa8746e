/* A command line, read as cc1's flags. */
#include "compile/flags.h"
#include "libfuzzer/target.h"
#include "support/words.h"

static void try_input(Arena *arena, const Text *input) {
    StringVec words = {0};
    Diagnostics diags = diag_new(arena);
    if (words_split(arena, input->data, &words))
        flags_parse(arena, &words, &diags, &(CompileOptions){0});
}
