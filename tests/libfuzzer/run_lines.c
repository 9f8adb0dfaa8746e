/* A test file: its directives, substitutions, conditions and shell syntax. Nothing is run. */
#include "libfuzzer/target.h"
#include "runline/compilations.h"

static void try_input(Arena *arena, const Text *input) {
    Diagnostics diags = diag_new(arena);
    diag_add_source(&diags, "a.m", input->data, input->length);
    ScriptRequest request = {.name = "a.m",
                             .path = "/it's a folder/a.m",
                             .source = input->data,
                             .length = input->length,
                             .temporary_path = "/t"};
    vec_push(arena, &request.features, "shell");
    script_read(arena, &request, &diags, &(TestScript){0});
    test_compilations(arena, &request, &diags);
    Text messages = text_new(arena);
    diag_render(&diags, false, &messages);
}
