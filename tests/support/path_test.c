#include "harness.h"
#include "support/path.h"

static const struct {
    const char *path, *directory, *name, *extension, *as_ll, *from_root;
} paths[] = {
    {"a/b.m", "a", "b.m", ".m", "a/b.ll", "root/a/b.m"},
    {"b", ".", "b", "", "b.ll", "root/b"},
    {"/b.x.m", "/", "b.x.m", ".m", "/b.x.ll", "/b.x.m"},
    {"a.d/.hidden", "a.d", ".hidden", "", "a.d/.hidden.ll", "root/a.d/.hidden"},
    {"-", ".", "-", "", "-.ll", "-"},
};

START_TEST(takes_paths_apart) {
    Arena *arena = arena_create();
    const char *path = paths[_i].path;
    ck_assert_str_eq(path_directory(arena, path), paths[_i].directory);
    ck_assert_str_eq(path_name(path), paths[_i].name);
    ck_assert_str_eq(path_extension(path), paths[_i].extension);
    ck_assert_str_eq(path_with_extension(arena, path, ".ll"), paths[_i].as_ll);
    ck_assert_str_eq(path_join(arena, "root", path), paths[_i].from_root);
    ck_assert_str_eq(path_join(arena, "root/", path), paths[_i].from_root);
    ck_assert_str_eq(path_join(arena, NULL, path), path);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(path) {
    tcase_add_loop_test(tests, takes_paths_apart, 0, COUNT(paths));
}
