/* A command line, read as cc1's flags and as the driver's. */
#include "compile/flags.h"
#include "compile/driver.h"
#include "libfuzzer/target.h"
#include "support/words.h"

#include <stdlib.h>
#include <string.h>

static void require_round_trip(Arena *arena, const StringVec *words) {
    StringVec again = {0};
    if (!words_split(arena, words_join(arena, words), &again) || again.count != words->count)
        abort();
    for (size_t i = 0; i < again.count; i++)
        if (!string_equal(again.items[i], words->items[i]))
            abort();
}

static void try_input(Arena *arena, const Text *input) {
    StringVec words = {0};
    Diagnostics diags = diag_new(arena);
    /* A response file could be any file of the machine's. */
    if (strchr(input->data, '@') || !words_split(arena, input->data, &words))
        return;
    require_round_trip(arena, &words);
    flags_parse(arena, &words, &diags, &(CompileOptions){0});
    driver_select_flags(arena, &words, &(CompileJob){.path = "a.m"}, &(StringVec){0},
                        &(StringVec){0}, &diags);
}
