#include "harness.h"

#include "verify/program/slots.h"

START_TEST(a_struct_helper_is_read_from_its_name) {
    Arena *arena = arena_create();
    const StructHelper *helper =
        struct_helper_parse(arena, "__move_assignment_8_8_w0_AB8s16n2_S_sb16_AE_t40w4");
    ck_assert_int_eq(helper->operation, STRUCT_MOVE_ASSIGNMENT);
    ck_assert_uint_eq(helper->slots.list.count, 3);
    ck_assert_int_eq(slots_kind_at(&helper->slots, 0), SLOT_WEAK);
    ck_assert_int_eq(slots_kind_at(&helper->slots, 16), SLOT_STRONG);
    ck_assert_int_eq(slots_kind_at(&helper->slots, 32), SLOT_STRONG);
    ck_assert_int_eq(helper->size, 44);
    ck_assert_ptr_null(struct_helper_parse(arena, "__destructor_of_mine"));
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(slots) {
    tcase_add_test(tests, a_struct_helper_is_read_from_its_name);
}
