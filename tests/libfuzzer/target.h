/* A target of libFuzzer's, for `make fuzz`. The words that it should try are in NAME.dict. */
#ifndef TESTS_LIBFUZZER_TARGET_H
#define TESTS_LIBFUZZER_TARGET_H

#include "support/text.h"

/* What each target defines. The input's arena is freed afterwards. */
static void try_input(Arena *arena, const Text *input);

int LLVMFuzzerTestOneInput(const char *bytes, size_t length);

int LLVMFuzzerTestOneInput(const char *bytes,
                           size_t length) { // NOLINT(misc-definitions-in-headers)
    Text input = text_new(arena_create());
    text_append_bytes(&input, bytes, length);
    try_input(input.arena, &input);
    arena_destroy(input.arena);
    return 0;
}

#endif
