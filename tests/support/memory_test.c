#include "harness.h"
#include "support/stack.h"
#include "support/text.h"

#include <stdalign.h>
#include <stdint.h>
#include <string.h>

START_TEST(allocations_are_zeroed_aligned_and_apart) {
    Arena *arena = arena_create();
    for (size_t size = 1; size < 3000000; size += size / 2 + 1) {
        char *bytes = arena_alloc(arena, size);
        ck_assert_uint_eq((uintptr_t)bytes % alignof(max_align_t), 0);
        ck_assert_ptr_null(memchr(bytes, 'x', size));
        ck_assert_int_eq(bytes[size - 1], 0);
        memset(bytes, 'x', size);
    }
    arena_destroy(arena);
}
END_TEST

START_TEST(vectors_and_texts_keep_their_contents_as_they_grow) {
    Arena *arena = arena_create();
    VEC(int) numbers = {0};
    Text text = text_new(arena);
    for (int i = 0; i < 1000; i++) {
        vec_push(arena, &numbers, i);
        text_printf(&text, "%03d%c", i, '\0');
    }
    ck_assert_uint_eq(text.length, 4000);
    for (int i = 0; i < 1000; i++)
        ck_assert_str_eq(text.data + 4 * i, arena_printf(arena, "%03d", numbers.items[i]));
    text_truncate(&text, 2);
    ck_assert_str_eq(text.data, "00");
    ck_assert_uint_eq(strlen(arena_printf(arena, "%1000d", 1)), 1000);
    arena_destroy(arena);
}
END_TEST

START_TEST(numbers_are_digits_only) {
    unsigned number = 0;
    ck_assert(string_to_unsigned("4294967295", &number));
    const char *bad[] = {"", "4294967296", "-1", "+1", " 1", "1x"};
    for (size_t i = 0; i < COUNT(bad); i++)
        ck_assert_msg(!string_to_unsigned(bad[i], &number), "accepted '%s'", bad[i]);
    ck_assert_uint_eq(number, 4294967295U);
}
END_TEST

static int descend(void *context) {
    volatile char frame[32 * 1024];
    int *remaining = context;
    frame[0] = 1;
    return --*remaining ? descend(context) + frame[0] : 1;
}

START_TEST(the_large_stack_holds_what_the_usual_one_cannot) {
    ck_assert_int_eq(stack_run_large(descend, &(int){2000}), 2000);
}
END_TEST

TEST_SUITE(memory) {
    tcase_add_test(tests, allocations_are_zeroed_aligned_and_apart);
    tcase_add_test(tests, vectors_and_texts_keep_their_contents_as_they_grow);
    tcase_add_test(tests, numbers_are_digits_only);
    tcase_add_test(tests, the_large_stack_holds_what_the_usual_one_cannot);
}
