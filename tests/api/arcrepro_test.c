#include "arcrepro/arcrepro.h"
#include "harness.h"
#include "options/installation.h"
#include "scenario.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

static const char retaining[] = "void f(id x) {}";

static const struct {
    const char *rule;
    ArcreproLowering lowering;
    ArcreproStatus status;
    const char *output, *diagnostics;
} lowerings[] = {
    {"the default flags have ARC",
     {.path = "a.m", .source = retaining},
     ARCREPRO_OK,
     "@llvm.objc.storeStrong",
     ""},
    {"flags replace the default",
     {.path = "a.m",
      .source = retaining,
      .flags = (const char *const[]){"-triple", "arm64-apple-ios15", "-S", NULL}},
     ARCREPRO_OK,
     "_f:",
     ""},
    {"bad source is an error",
     {.path = "a.m", .source = "int x = y;"},
     ARCREPRO_ERROR,
     "",
     "a.m:1:9: error: use of undeclared identifier 'y'"},
    {"an unsupported flag is undecided",
     {.path = "a.m", .source = retaining, .flags = (const char *const[]){"-fobjc-gc", NULL}},
     ARCREPRO_UNDECIDED,
     "",
     "'-fobjc-gc'"},
    {"an unknown edition is an error",
     {.path = "a.m", .source = retaining, .edition = "1"},
     ARCREPRO_ERROR,
     "",
     "no edition '1'"},
    {"a missing file is an error",
     {.path = "missing.m"},
     ARCREPRO_ERROR,
     "",
     "cannot read missing.m"},
};

START_TEST(lowers) {
    ArcreproResult *result = arcrepro_lower(&lowerings[_i].lowering);
    ck_assert_msg(result->status == lowerings[_i].status &&
                      strstr(result->output, lowerings[_i].output) &&
                      strstr(result->diagnostics, lowerings[_i].diagnostics),
                  "%s: status %d\n%s", lowerings[_i].rule, result->status, result->diagnostics);
    ck_assert_int_eq(result->output_length > 0, result->status == ARCREPRO_OK);
    arcrepro_result_free(result);
}
END_TEST

static const char leaking[] = "declare ptr @llvm.objc.retain(ptr)\n"
                              "define void @f(ptr %x) {\n"
                              "  call ptr @llvm.objc.retain(ptr %x)\n"
                              "  ret void\n"
                              "}\n";

static const struct {
    const char *rule, *ir, *source;
    ArcreproStatus status;
    const char *says;
} verifications[] = {
    {"a leak is a finding", leaking, retaining, ARCREPRO_FINDING, "\"leak\""},
    {"IR needs no source", "define void @f() { ret void }", NULL, ARCREPRO_OK, "\"sound\""},
    {"a declaration can make a fault", "define void @f(ptr %x) { ret void }",
     "void f(__attribute__((ns_consumed)) id x) {}", ARCREPRO_FINDING, "\"leak\""},
    {"IR of another source is an error", leaking, "void other(void) {}", ARCREPRO_ERROR,
     "not the IR of a.m"},
    {"bad IR is an error", "define", NULL, ARCREPRO_ERROR, "<ir>:1:7: error:"},
    {"so is bad source", leaking, "int x = y;", ARCREPRO_ERROR, "a.m:1:9: error:"},
};

START_TEST(verifies) {
    const char *ir = verifications[_i].ir;
    ArcreproLowering source = {.path = "a.m", .source = verifications[_i].source};
    ArcreproResult *result = arcrepro_verify(ir, strlen(ir), source.source ? &source : NULL);
    const char *said = result->status == ARCREPRO_ERROR ? result->diagnostics : result->output;
    ck_assert_msg(result->status == verifications[_i].status &&
                      strstr(said, verifications[_i].says),
                  "%s: status %d\n%s", verifications[_i].rule, result->status, said);
    arcrepro_result_free(result);
}
END_TEST

static void expect(ArcreproResult *result, ArcreproStatus status, const char *says) {
    const char *said = status == ARCREPRO_ERROR ? result->diagnostics : result->output;
    ck_assert_msg(result->status == status && strstr(said, says), "status %d\n%s%s", result->status,
                  result->diagnostics, result->output);
    arcrepro_result_free(result);
}

static const char idle[] = "define void @f(ptr %x) { ret void }";

START_TEST(validates) {
    expect(arcrepro_validate(idle, strlen(idle), leaking, strlen(leaking), NULL), ARCREPRO_FINDING,
           "\"leak\"");
    expect(arcrepro_validate(leaking, strlen(leaking), leaking, strlen(leaking), NULL), ARCREPRO_OK,
           "\"sound\": 1");
    expect(arcrepro_validate("define", 6, idle, strlen(idle), NULL), ARCREPRO_ERROR,
           "<before>:1:7");
    expect(arcrepro_validate_passes(idle, strlen(idle), "instcombine", NULL), ARCREPRO_OK,
           "\"sound\": 1");
    expect(arcrepro_validate_passes(idle, strlen(idle), "no-such", NULL), ARCREPRO_ERROR,
           "no-such");
}
END_TEST

START_TEST(runs) {
    ArcreproLowering source = {.path = "a.m", .source = retaining};
    expect(arcrepro_run(leaking, strlen(leaking), &source, NULL), ARCREPRO_FINDING, "\"leak\"");
    expect(arcrepro_run(idle, strlen(idle), NULL, &(ArcreproRunning){"f", 7, 3}), ARCREPRO_OK,
           "\"survived\": 1");
    expect(arcrepro_run(idle, strlen(idle), NULL, &(ArcreproRunning){.function = "g"}),
           ARCREPRO_ERROR, "no function 'g'");
}
END_TEST

START_TEST(reports) {
    Arena *arena = arena_create();
    const char *folder = scratch_create(arena),
               *clang = path_join(arena, installation_llvm_programs, "clang");
    const char *releases[] = {clang, NULL};
    ArcreproLowering source = {.path = "a.m", .source = retaining};
    expect(arcrepro_report(&source, clang, releases, folder), ARCREPRO_ERROR, "nothing to report");
    source.source = "void f(id x) { (__strong id){x}; }";
    expect(arcrepro_report(&source, clang, releases, folder), ARCREPRO_OK, "issue.md");
    ck_assert(file_is_regular(path_join(arena, folder, "reduced.m")));
    scratch_remove(folder);
    arena_destroy(arena);
}
END_TEST

static ArcreproStatus match_status(const char *path, const char *input, const char *const *flags) {
    ArcreproResult *result = arcrepro_match(path, input, flags);
    ArcreproStatus status = result->status;
    ck_assert_int_eq(result->diagnostics[0] != 0, status != ARCREPRO_OK);
    arcrepro_result_free(result);
    return status;
}

START_TEST(matches) {
    Arena *arena = arena_create();
    const char *folder = scratch_create(arena), *path = path_join(arena, folder, "checks");
    const char *checks = "CHECK: retain\nOTHER: release\n";
    ck_assert(file_write(path, checks, strlen(checks)));
    const char *other[] = {"--check-prefix=OTHER", NULL};
    ck_assert_int_eq(match_status(path, "retain\n", NULL), ARCREPRO_OK);
    ck_assert_int_eq(match_status(path, "retain\n", other), ARCREPRO_FINDING);
    scratch_remove(folder);
    ck_assert_int_eq(match_status(path, "retain\n", NULL), ARCREPRO_ERROR);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(api) {
    tcase_add_loop_test(tests, lowers, 0, COUNT(lowerings));
    tcase_add_loop_test(tests, verifies, 0, COUNT(verifications));
    tcase_add_test(tests, validates);
    tcase_add_test(tests, runs);
    tcase_add_test(tests, reports);
    tcase_add_test(tests, matches);
}
