#include "compile/side.h"
#include "harness.h"
#include "support/words.h"

#include <llvm-c/Core.h>
#include <string.h>

#define CLANG LLVM_BINDIR "/clang"
#define CC1 "-x objective-c -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc"
#define DRIVER "-x objective-c -target x86_64-apple-macosx10.15 -fobjc-arc"

static const char source[] = "#warning mind\nvoid use(id);\nvoid f(id x) { use(x); }\n";
static const char given_ir[] = "define void @given() {\n  ret void\n}\n";

/* No side stands for `given_ir`. The outcome is the module's text, then "[tree]" and "[records]"
 * if it comes with those, then the diagnostics. */
// clang-format off
static const struct {
    const char *rule, *side, *flags;
    SideRequest request;
    Status status;
    const char *has, *lacks;
} cases[] = {
    {"an edition always has its tree", "22", CC1, {0}, STATUS_OK, "[tree]", "[records]"},
    {"an edition runs the passes", "22", CC1 " -O2", {0}, STATUS_OK, "@use", "alloca"},
    {"an edition before the passes", "spec", CC1 " -O2", {.before_passes = true}, STATUS_OK, "alloca", "[records]"},
    {"an edition's lines are its records", "22", CC1, {.with_lines = true}, STATUS_OK, "[records]", "!dbg"},
    {"records do not outlive the passes", "22", CC1 " -O2", {.with_lines = true}, STATUS_OK, "[tree]", "[records]"},
    {"they are there before them", "22", CC1 " -O2", {.before_passes = true, .with_lines = true}, STATUS_OK, "[records]", "!dbg"},
    {"typed pointers are read back", "3.7", CC1, {.with_lines = true}, STATUS_OK, "objc_storeStrong", "[records]"},
    {"an edition's warnings are dropped", "22", CC1, {0}, STATUS_OK, "@f", "mind"},
    {"an edition refuses a flag", "22", CC1 " -ftrapv", {0}, STATUS_UNDECIDED, "-ftrapv", "define"},

    {"a compiler alone parses nothing", CLANG, CC1, {0}, STATUS_OK, "clang version", "[tree]"},
    {"a compiler's warnings are dropped", CLANG, CC1, {.with_source = true}, STATUS_OK, "[tree]", "mind"},
    {"a flag that we refuse still gives a tree", CLANG, CC1 " -ftrapv", {.with_source = true}, STATUS_OK, "[tree]", "warning"},
    {"a compiler's own flags count", CLANG " -O2", CC1, {0}, STATUS_OK, "@use", "alloca"},
    {"cc1 before the passes", CLANG, CC1 " -O2", {.before_passes = true}, STATUS_OK, "alloca", "!dbg"},
    {"a driver before the passes", CLANG, DRIVER " -O2", {.before_passes = true, .allows_invalid = true}, STATUS_OK, "alloca", "!dbg"},
    {"cc1 with lines", CLANG, CC1, {.with_lines = true}, STATUS_OK, "!DILocation(line: 3", "[records]"},
    {"a driver with lines", CLANG, DRIVER, {.with_lines = true}, STATUS_OK, "!DILocation(line: 3", "[records]"},
    {"a source that only the compiler can read", CLANG " -Did2=id", CC1 " -Did=id2", {.with_source = true}, STATUS_OK, "judging the IR alone", "[tree]"},
    {"a missing compiler", "./none", CC1, {.with_source = true}, STATUS_ERROR, "none", "define"},
    {"a command with an open quotation", "'clang", CC1, {0}, STATUS_ERROR, "not a compiler's command", "define"},

    {"IR is taken as it is", NULL, CC1 " -O2", {.with_lines = true}, STATUS_OK, "@given", "[tree]"},
    {"IR with its source", NULL, CC1, {.with_source = true}, STATUS_OK, "[tree]", "@use"},
    {"IR with a source that does not parse", NULL, CC1 " -Did=]", {.with_source = true}, STATUS_ERROR, "error", "define"},
    {"IR has nothing before the passes", NULL, CC1, {.before_passes = true}, STATUS_ERROR, "before LLVM's passes", "define"},
};
// clang-format on

static CompileJob job_with(Arena *arena, const char *flags) {
    CompileJob job = {"-", .text = source, .length = strlen(source),
                      .dialect = strstr(flags, "-triple") ? FLAGS_OF_CC1 : FLAGS_OF_DRIVER};
    words_split(arena, flags, &job.flags);
    return job;
}

START_TEST(gives_a_module) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    CompileJob job = job_with(arena, cases[_i].flags);
    Side side = cases[_i].side ? side_named(arena, cases[_i].side)
                               : side_of_ir("given.ll", given_ir, strlen(given_ir));
    SideRequest request = cases[_i].request;
    request.plan = &(Plan){.arena = arena};
    request.job = &job;
    Text outcome = text_new(arena);
    SideModule made;
    if (side_module(arena, &side, &request, &diags, &made)) {
        text_printf(&outcome, "%s%s%s",
                    llvm_take_message(arena, LLVMPrintModuleToString(made.module.ref)),
                    made.source.unit ? "[tree]" : "", made.records ? "[records]" : "");
        module_dispose(&made.module);
    }
    diag_render(&diags, false, &outcome);
    ck_assert_msg(diags.status == cases[_i].status && strstr(outcome.data, cases[_i].has) &&
                      !strstr(outcome.data, cases[_i].lacks),
                  "%s: status %d, %.2000s", cases[_i].rule, diags.status, outcome.data);
    arena_destroy(arena);
}
END_TEST

START_TEST(a_parsed_source_serves_again) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    CompileJob job = job_with(arena, CC1 " -O2");
    Side side = side_named(arena, "spec");
    SideRequest request = {&(Plan){.arena = arena}, .job = &job};
    SideModule after, before;
    ck_assert(side_module(arena, &side, &request, &diags, &after));
    request.source = after.source;
    request.before_passes = true;
    ck_assert(side_module(arena, &side, &request, &diags, &before));
    ck_assert_ptr_eq(before.source.unit, after.source.unit);
    ck_assert(
        strstr(llvm_take_message(arena, LLVMPrintModuleToString(before.module.ref)), "alloca"));
    module_dispose(&after.module);
    module_dispose(&before.module);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(side) {
    tcase_add_loop_test(tests, gives_a_module, 0, COUNT(cases));
    tcase_add_test(tests, a_parsed_source_serves_again);
}
