#include "harness.h"
#include "support/text.h"
#include "tree/members.h"

/* Protocols are letters. Each string has a protocol, then those that it adopts. Lower-case ones do
 * not exist at run time. */
static const char *const hierarchy[] = {"A", "B", "CA", "xA", "yxB", "zC"};

static ProtocolVec protocols_named(Arena *arena, ProtocolDecl *all, const char *letters) {
    ProtocolVec protocols = {0};
    for (; *letters; letters++)
        for (size_t i = 0; i < COUNT(hierarchy); i++)
            if (hierarchy[i][0] == *letters)
                vec_push(arena, &protocols, &all[i]);
    return protocols;
}

static ProtocolDecl *make_hierarchy(Arena *arena) {
    ProtocolDecl *all = ARENA_ARRAY(arena, ProtocolDecl, COUNT(hierarchy));
    for (size_t i = 0; i < COUNT(hierarchy); i++) {
        all[i].name = arena_strndup(arena, hierarchy[i], 1);
        all[i].members.protocols = protocols_named(arena, all, hierarchy[i] + 1);
        if (hierarchy[i][0] >= 'a')
            attribute_add(&all[i].attributes, ATTR_OBJC_NON_RUNTIME_PROTOCOL);
    }
    return all;
}

static const char *names_of(Arena *arena, ProtocolVec protocols) {
    Text names = text_new(arena);
    for (size_t i = 0; i < protocols.count; i++)
        text_append(&names, protocols.items[i]->name);
    return names.data;
}

static const struct {
    const char *rule, *adopted, *published;
} publishing_cases[] = {
    {"keeps runtime protocols as written", "CAB", "CAB"},
    {"replaces another by what it adopts", "x", "A"},
    {"looks through several of them", "y", "AB"},
    {"puts replacements last", "xB", "BA"},
    {"omits a replacement that is listed", "Ax", "A"},
    {"omits one that a listed protocol implies", "xC", "C"},
    {"omits one that another replacement implies", "xz", "C"},
};

START_TEST(publishing_protocols) {
    Arena *arena = arena_create();
    ProtocolVec adopted =
        protocols_named(arena, make_hierarchy(arena), publishing_cases[_i].adopted);
    const char *got = names_of(arena, published_protocols(arena, &adopted));
    ck_assert_msg(string_equal(got, publishing_cases[_i].published), "%s: got %s",
                  publishing_cases[_i].rule, got);
    arena_destroy(arena);
}
END_TEST

static const struct {
    const char *rule, *own, *category_name, *added, *adopted;
} adoption_cases[] = {
    {"an extension's protocols go first", "A", "", "B", "BA"},
    {"an implied protocol is not added", "C", "", "AB", "BC"},
    {"a named category adds nothing", "A", "Extra", "B", "A"},
};

START_TEST(adopting_protocols) {
    Arena *arena = arena_create();
    ProtocolDecl *all = make_hierarchy(arena);
    ClassDecl interface = {.members.protocols =
                               protocols_named(arena, all, adoption_cases[_i].own)};
    CategoryDecl category = {.name = adoption_cases[_i].category_name,
                             .members.protocols =
                                 protocols_named(arena, all, adoption_cases[_i].added)};
    vec_push(arena, &interface.categories, &category);
    const char *got = names_of(arena, class_adopted_protocols(arena, &interface));
    ck_assert_msg(string_equal(got, adoption_cases[_i].adopted), "%s: got %s",
                  adoption_cases[_i].rule, got);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(members) {
    tcase_add_loop_test(tests, publishing_protocols, 0, COUNT(publishing_cases));
    tcase_add_loop_test(tests, adopting_protocols, 0, COUNT(adoption_cases));
}
