#include "match/fixture.h"

#include "support/file.h"
#include "support/path.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char check_file[] = "checks";

Fixture fixture_create(void) {
    Arena *arena = arena_create();
    char *directory = arena_strdup(arena, P_tmpdir "/arcrepro-match-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(directory));
    return (Fixture){arena, directory};
}

void fixture_destroy(Fixture *fixture) {
    unlink(path_join(fixture->arena, fixture->directory, check_file));
    ck_assert_int_eq(rmdir(fixture->directory), 0);
    arena_destroy(fixture->arena);
}

FilecheckRequest fixture_request(const Fixture *fixture, const Text *checks, const Text *input,
                                 const StringVec *options) {
    Arena *arena = checks->arena;
    ck_assert(
        file_write(path_join(arena, fixture->directory, check_file), checks->data, checks->length));
    StringVec arguments = {0};
    vec_push(arena, &arguments, "FileCheck");
    vec_push(arena, &arguments, check_file);
    strings_append(arena, &arguments, options->items, options->count);
    return (FilecheckRequest){.arguments = arguments.items,
                              .argument_count = arguments.count,
                              .input = input->data,
                              .input_length = input->length,
                              .directory = fixture->directory};
}

FilecheckResult fixture_run(const Fixture *fixture, const char *checks, const char *input,
                            const char *options) {
    Arena *arena = fixture->arena;
    Text check_text = text_new(arena), input_text = text_new(arena);
    text_append(&check_text, checks);
    text_append(&input_text, input);
    StringVec words = {0};
    for (char *rest = options ? arena_strdup(arena, options) : NULL; rest;)
        vec_push(arena, &words, strsep(&rest, " "));
    FilecheckRequest request = fixture_request(fixture, &check_text, &input_text, &words);
    return filecheck_run(arena, &request);
}
