/* A byte that picks options, then CHECK lines, then `~` and the text to match. */
#include "libfuzzer/target.h"
#include "match/filecheck.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const options[] = {
    "--readable",
    "-vv",
    "--match-full-lines",
    "--ignore-case",
    "--color",
    "--strict-whitespace",
    "--dump-input=always",
    "--implicit-check-not={{x+}}",
};

static void try_input(Arena *arena, const Text *input) {
    if (!input->length)
        return;
    const char *checks = input->data + 1, *end = input->data + input->length;
    const char *divider = memchr(checks, '~', (size_t)(end - checks));
    const char *text = divider ? divider + 1 : checks;
    int file = anonymous_file_create();
    if (!descriptor_write(file, checks, (size_t)((divider ? divider : end) - checks)))
        abort();

    StringVec words = {0};
    vec_push(arena, &words, "FileCheck");
    vec_push(arena, &words, arena_printf(arena, "/proc/self/fd/%d", file));
    for (size_t i = 0; i < COUNT(options); i++)
        if ((unsigned char)input->data[0] >> i & 1)
            vec_push(arena, &words, options[i]);
    filecheck_run(arena, &(FilecheckRequest){.arguments = words.items,
                                             .argument_count = words.count,
                                             .input = text,
                                             .input_length = (size_t)(end - text)});
    close(file);
}
