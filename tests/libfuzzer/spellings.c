/* A type or a declaration as libclang prints it. */
#include "frontend/tokens.h"
#include "libfuzzer/target.h"

static void try_input(Arena *arena, const Text *input) {
    TokenVec tokens = tokens_from_text(arena, input->data);
    for (size_t i = 0; i < tokens.count; i++)
        token_nesting(tokens.items[i]);
}
