#include "harness.h"
#include "support/map.h"

START_TEST(keeps_every_key_through_growth) {
    Arena *arena = arena_create();
    Map map = {0};
    static int values[1000];
    for (size_t i = 0; i < COUNT(values); i++)
        map_put(arena, &map, arena_printf(arena, "key%zu", i), &values[i]);
    for (size_t i = 0; i < COUNT(values); i++)
        ck_assert_ptr_eq(map_get(&map, arena_printf(arena, "key%zu", i)), &values[i]);
    ck_assert_ptr_null(map_get(&map, "key"));
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(map) {
    tcase_add_test(tests, keeps_every_key_through_growth);
}
