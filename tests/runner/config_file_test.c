#include "harness.h"
#include "runner/config_file.h"

/* Otherwise `check corpus` would need lit, and the time to start it. */
START_TEST(the_corpus_declares_our_defaults) {
    Arena *arena = arena_create();
    ck_assert_pstr_eq(config_file_over(arena, "corpus/edition-3.7", false), NULL);
    ck_assert_ptr_nonnull(config_file_over(arena, "corpus/edition-3.7", true));
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(config_file) {
    tcase_add_test(tests, the_corpus_declares_our_defaults);
}
