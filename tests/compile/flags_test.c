#include "compile/flags.h"
#include "harness.h"
#include "ir/optimize.h"
#include "scenario.h"
#include "support/words.h"

#include <string.h>

typedef struct {
    Arena *arena;
    CompileOptions options;
    Status status;
    const char *messages;
} Parsed;

static Parsed parse(const char *line) {
    Parsed parsed = {.arena = arena_create()};
    StringVec words = {0};
    ck_assert(words_split(parsed.arena, line, &words));
    Diagnostics diags = diag_new(parsed.arena);
    bool accepted = flags_parse(parsed.arena, &words, &diags, &parsed.options);
    ck_assert_int_eq(accepted, diags.status == STATUS_OK);
    Text messages = text_new(parsed.arena);
    diag_render(&diags, false, &messages);
    parsed.status = diags.status;
    parsed.messages = messages.data;
    return parsed;
}

#define FIELD(name) offsetof(CompileOptions, name)

static const struct {
    const char *flags;
    size_t field;
    bool value;
} implications[] = {
    {"a.m -fobjc-arc", FIELD(weak), false},
    {"a.m -fobjc-arc -fobjc-runtime-has-weak", FIELD(weak), true},
    {"a.m -fobjc-arc -fobjc-runtime=ios-5", FIELD(weak), true},
    {"a.m -fobjc-arc -fobjc-runtime=ios-5 -fno-objc-weak", FIELD(weak), false},
    {"a.m -fobjc-runtime=ios-5", FIELD(weak), false},
    {"a.m -fobjc-runtime=ios-5 -fobjc-weak", FIELD(weak), true},
    {"a.c -fobjc-arc", FIELD(arc), false},
    {"a.c -fobjc-arc -x objective-c", FIELD(arc), true},
    {"", FIELD(optnone), true},
    {"-O2 -O0", FIELD(lifetime_markers), false},
    {"-O", FIELD(strict_aliasing), true},
    {"-relaxed-aliasing -O2", FIELD(strict_aliasing), false},
    {"-O1", FIELD(unroll_loops), false},
    {"-Os", FIELD(unroll_loops), true},
    {"-std=c89", FIELD(gnu_inline), true},
    {"-fno-signed-char", FIELD(target.char_is_signed), false},
    {"-mllvm -enable-objc-arc-opts=false", FIELD(arc_passes), false},
};

START_TEST(applies_implications) {
    Parsed parsed = parse(implications[_i].flags);
    bool value = *(bool *)((char *)&parsed.options + implications[_i].field);
    ck_assert_msg(parsed.status == STATUS_OK && value == implications[_i].value, "%s: %s",
                  implications[_i].flags, parsed.messages);
    arena_destroy(parsed.arena);
}
END_TEST

static const struct {
    const char *flags;
    Status status;
    const char *message;
} verdicts[] = {
    {"-ftrapv", STATUS_UNDECIDED, "the flag '-ftrapv' is not supported"},
    {"-debug-info-kind=limited", STATUS_UNDECIDED, "(debug info)"},
    {"-include-pch a.pch a.m", STATUS_UNDECIDED, "'-include-pch a.pch'"},
    {"-mllvm -inline-threshold=1", STATUS_UNDECIDED, "(LLVM's own options)"},
    {"-mregparm 3 a.m", STATUS_UNDECIDED, "'-mregparm'"},
    {"-Ofast", STATUS_UNDECIDED, "'-Ofast'"},
    {"-ffp-contract=fast-honor-pragmas", STATUS_UNDECIDED, "it takes off|on|fast"},
    {"-triple mips-linux", STATUS_UNDECIDED, "the target 'mips-unknown-linux'"},
    {"-triple armv7-apple-ios -target-abi aapcs", STATUS_UNDECIDED, "the ABI 'aapcs'"},
    {"-fobjc-runtime=macosx-fragile a.m", STATUS_UNDECIDED, "runtime 'macosx-fragile'"},
    {"-target-sdk-version=14", STATUS_UNDECIDED, "the SDK version '14'"},
    {"-target-sdk-version=14.0", STATUS_OK, ""},
    {"-std=c++17 a.mm", STATUS_OK, ""},
    {"-std=c11 a.mm", STATUS_UNDECIDED, "the standard 'c11'"},
    {"-fobjc-runtime=gnustep-1.9 a.m", STATUS_UNDECIDED, "runtime 'gnustep-1.9'"},
    {"-fms-extensions -triple x86_64-apple-darwin", STATUS_UNDECIDED, "only for Windows"},
    {"-fms-extensions -triple x86_64-pc-win32", STATUS_OK, ""},
    {"-x c++", STATUS_UNDECIDED, "the language 'c++'"},
    {"-std=c++17", STATUS_UNDECIDED, "the standard 'c++17'"},
    {"-ffunction-sections -emit-obj", STATUS_UNDECIDED, "only for IR and bitcode"},
    {"-ffunction-sections -emit-llvm", STATUS_OK, ""},
    {"-triple", STATUS_ERROR, "'-triple' needs a value"},
    {"-pic-level two", STATUS_ERROR, "needs a whole number"},
    {"a.m b.m", STATUS_ERROR, "'a.m' and 'b.m'"},
};

START_TEST(refuses_by_name) {
    Parsed parsed = parse(verdicts[_i].flags);
    ck_assert_msg(parsed.status == verdicts[_i].status &&
                      strstr(parsed.messages, verdicts[_i].message),
                  "%s: status %d: %s", verdicts[_i].flags, parsed.status, parsed.messages);
    arena_destroy(parsed.arena);
}
END_TEST

START_TEST(the_parser_gets_only_what_concerns_it) {
    Parsed parsed = parse("-triple x86_64-linux-gnu -D -o -o out -emit-llvm -disable-free -O1 a.m "
                          "-nobuiltininc -mllvm -enable-objc-arc-opts=false -Wall");
    ck_assert_str_eq(words_join(parsed.arena, &parsed.options.frontend_words),
                     "-D -o -O1 -Wall -triple x86_64-unknown-linux-gnu -nostdsysteminc");
    ck_assert_str_eq(parsed.options.output, "out");
    arena_destroy(parsed.arena);
}
END_TEST

static const char *const pipelines[] = {
    "-O1 -fobjc-arc",
    "-O1 -fobjc-arc -triple arm64-apple-ios -vectorize-loops",
    "-O2",
    "-O2 -fobjc-arc -triple arm64-apple-ios -vectorize-loops -vectorize-slp",
    "-O3 -fobjc-arc -fno-unroll-loops",
    "-Os -fobjc-arc",
    "-Oz -fobjc-arc -triple armv7-apple-ios",
};

START_TEST(runs_the_passes_that_clang_runs) {
    Arena *arena = arena_create();
    const char *flags = arena_printf(arena, "-x objective-c %s", pipelines[_i]);
    Parsed parsed = parse(flags);
    const char *ours = optimize_pipeline_for(arena, &parsed.options);
    Scenario scenario = {
        .rule = flags,
        .script = arena_printf(arena,
                               "echo 'verify,%s,verify,print' | tr , '\\n' > ours\n"
                               "clang -cc1 %s -mllvm -print-pipeline-passes -emit-llvm -o /dev/null"
                               " | tr , '\\n' | diff ours -",
                               ours, flags),
    };
    scenario_check("", &scenario);
    arena_destroy(parsed.arena);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(flags) {
    tcase_add_loop_test(tests, applies_implications, 0, COUNT(implications));
    tcase_add_loop_test(tests, refuses_by_name, 0, COUNT(verdicts));
    tcase_add_test(tests, the_parser_gets_only_what_concerns_it);
    tcase_add_loop_test(tests, runs_the_passes_that_clang_runs, 0, COUNT(pipelines));
}
