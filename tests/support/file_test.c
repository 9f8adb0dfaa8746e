#include "harness.h"
#include "scenario.h"
#include "support/file.h"
#include "support/path.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *contents_of(Arena *arena, const char *path) {
    Text text = text_new(arena);
    ck_assert(file_read(path, &text));
    return text.data;
}

START_TEST(replacing_follows_links_and_keeps_permissions) {
    Arena *arena = arena_create();
    const char *folder = scratch_create(arena);
    const char *file = path_join(arena, folder, "a/b/file"), *link = path_join(arena, folder, "l");
    ck_assert(file_make_folders(arena, path_directory(arena, file)));
    ck_assert(file_write(file, "old", 3) && chmod(file, 0640) == 0 && symlink(file, link) == 0);
    ck_assert(file_write(link, "new", 3));
    ck_assert_str_eq(contents_of(arena, file), "new");
    ck_assert_str_eq(file_real_path(arena, link), file_real_path(arena, file));
    struct stat status;
    ck_assert(stat(file, &status) == 0 && (status.st_mode & 0777) == 0640);
    ck_assert(!file_make_folders(arena, path_join(arena, file, "below")));
    scratch_remove(folder);
    arena_destroy(arena);
}
END_TEST

START_TEST(what_somebody_else_wrote_is_kept) {
    Arena *arena = arena_create();
    const char *folder = scratch_create(arena), *file = path_join(arena, folder, "file");
    Text seen = text_new(arena);
    ck_assert(file_create(file, "first", 5) && file_read(file, &seen));
    ck_assert(!file_create(file, "other", 5) && errno == EEXIST);
    ck_assert(file_rewrite(file, &seen, "again", 5));
    ck_assert(!file_rewrite(file, &seen, "stale", 5) && errno == ESTALE);
    ck_assert(chmod(file, 0444) == 0 && !file_write(file, "third", 5) && errno == EACCES);
    ck_assert_str_eq(contents_of(arena, file), "again");
    ck_assert(unlink(file) == 0 && !file_rewrite(file, &seen, "reborn", 6) && errno == ESTALE);
    ck_assert(rmdir(folder) == 0);
    arena_destroy(arena);
}
END_TEST

START_TEST(new_files_with_awkward_paths) {
    Arena *arena = arena_create();
    const char *folder = scratch_create(arena), *link = path_join(arena, folder, "link");
    const char *longest = arena_printf(arena, "%0255d", 0);
    ck_assert(symlink(longest, link) == 0 && file_write(link, "new", 3));
    ck_assert_str_eq(contents_of(arena, path_join(arena, folder, longest)), "new");
    const char *loop = path_join(arena, folder, "loop");
    ck_assert(symlink("loop", loop) == 0 && !file_write(loop, "new", 3) && errno == ELOOP);
    scratch_remove(folder);
    arena_destroy(arena);
}
END_TEST

START_TEST(a_redirected_stream_keeps_what_it_had) {
    scenario_check("echo earlier > log; touch a.m",
                   &(Scenario){"appending to a log",
                               "arcrepro lower a.m -o /dev/stdout >> log; cat log", 0,
                               "earlier\n; ModuleID", NULL});
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file_and_nothing_else) {
    enum { LIMIT = 64 * 1024 };
    Arena *arena = arena_create();
    const char *folder = scratch_create(arena), *file = path_join(arena, folder, "file");
    ck_assert(file_write(file, "old", 3));

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){LIMIT, usual.rlim_max});
    bool written = file_write(file, arena_alloc(arena, LIMIT + 1), LIMIT + 1);
    int cause = errno;
    setrlimit(RLIMIT_FSIZE, &usual);

    ck_assert(!written && cause == EFBIG);
    ck_assert_str_eq(contents_of(arena, file), "old");
    glob_t found;
    ck_assert(glob(path_join(arena, folder, "*"), 0, NULL, &found) == 0 && found.gl_pathc == 1);
    globfree(&found);
    scratch_remove(folder);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(file) {
    tcase_add_test(tests, replacing_follows_links_and_keeps_permissions);
    tcase_add_test(tests, what_somebody_else_wrote_is_kept);
    tcase_add_test(tests, new_files_with_awkward_paths);
    tcase_add_test(tests, a_redirected_stream_keeps_what_it_had);
    tcase_add_test(tests, a_failed_write_leaves_the_old_file_and_nothing_else);
}
