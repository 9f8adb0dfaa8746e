#include "harness.h"
#include "tree/tree.h"

static TypeTable *table_for(Arena *arena, const char *triple) {
    Target target;
    ck_assert(target_from_triple(arena, triple, &target));
    return type_table_create(arena, &target);
}

START_TEST(sugar_and_outer_qualifiers_do_not_distinguish_types) {
    Arena *arena = arena_create();
    TypeTable *types = table_for(arena, "x86_64-apple-macosx11");
    const Type *plain = type_builtin(types, TYPE_INT);
    const Type *constant = type_qualified(types, plain, (Qualifiers){.is_const = true});
    const Type *loose = type_with_sugar(types, plain, (Sugar){.align = 1});
    ck_assert_ptr_eq(type_pointer_to(types, plain), type_pointer_to(types, plain));
    ck_assert(type_same(constant, plain));
    ck_assert(type_same(type_pointer_to(types, loose), type_pointer_to(types, plain)));
    ck_assert(!type_same(type_pointer_to(types, constant), type_pointer_to(types, plain)));
    ck_assert_uint_eq(type_array_of(types, loose, 2)->align, 1);
    arena_destroy(arena);
}
END_TEST

START_TEST(an_array_shares_its_qualifiers_with_its_element) {
    Arena *arena = arena_create();
    TypeTable *types = table_for(arena, "x86_64-apple-macosx11");
    const Type *weak_id = type_with_ownership(types, type_id(types), OWNERSHIP_WEAK);
    const Type *array = type_array_of(types, type_id(types), 3);
    ck_assert_ptr_eq(type_with_ownership(types, array, OWNERSHIP_WEAK),
                     type_array_of(types, weak_id, 3));
    ck_assert(type_is_nontrivial(type_array_of(types, weak_id, 3)));
    ck_assert(!type_is_nontrivial(array));
    arena_destroy(arena);
}
END_TEST

static const struct {
    const char *triple;
    unsigned field, variable;
} double_alignments[] = {
    {"x86_64-apple-macosx11", 8, 8},
    {"i386-apple-ios9-simulator", 4, 8},
    {"armv7-apple-ios9", 4, 8},
    {"armv7k-apple-watchos5", 8, 8},
};

START_TEST(a_variable_may_be_more_aligned_than_a_field) {
    Arena *arena = arena_create();
    TypeTable *types = table_for(arena, double_alignments[_i].triple);
    const Type *array = type_array_of(types, type_builtin(types, TYPE_DOUBLE), 1);
    ck_assert_uint_eq(array->align, double_alignments[_i].field);
    ck_assert_uint_eq(type_preferred_align(types, array), double_alignments[_i].variable);
    arena_destroy(arena);
}
END_TEST

static const struct {
    const char *selector;
    MethodFamily family;
} families[] = {
    {"init", FAMILY_INIT},
    {"initWithName:", FAMILY_INIT},
    {"initialize", FAMILY_INITIALIZE},
    {"initials", FAMILY_NONE},
    {"__copy2", FAMILY_COPY},
    {"mutableCopy:", FAMILY_MUTABLE_COPY},
    {"newton", FAMILY_NONE},
    {"retain", FAMILY_RETAIN},
    {"retain:", FAMILY_NONE},
};

START_TEST(the_first_word_names_the_family) {
    ck_assert_msg(selector_family(families[_i].selector) == families[_i].family, "%s",
                  families[_i].selector);
}
END_TEST

TEST_SUITE(type) {
    tcase_add_test(tests, sugar_and_outer_qualifiers_do_not_distinguish_types);
    tcase_add_test(tests, an_array_shares_its_qualifiers_with_its_element);
    tcase_add_loop_test(tests, a_variable_may_be_more_aligned_than_a_field, 0,
                        COUNT(double_alignments));
    tcase_add_loop_test(tests, the_first_word_names_the_family, 0, COUNT(families));
}
