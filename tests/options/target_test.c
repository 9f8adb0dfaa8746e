#include "harness.h"
#include "options/objc_runtime.h"
#include "options/target.h"
#include "scenario.h"
#include "support/text.h"

static const char *const triples[] = {
    "x86_64-apple-darwin10",
    "x86_64-apple-darwin23",
    "x86_64-apple-ios13.1-simulator",
    "x86_64-pc-linux-gnu",
    "i386-apple-macosx",
    "arm64-apple-macosx14.2.1",
    "aarch64-unknown-linux-gnu",
    "thumbv7-apple-ios9",
    "armv7k-apple-watchos2.0",
    "i386-apple-iossimulator6.0",
    "x86_64-pc-windows-msvc19.33.0",
    "x86_64-w64-windows-gnu",
    "arm64e-apple-ios17.0",
    "arm64_32-apple-watchos9.0",
    "arm64-apple-ios14.0-macabi",
    "x86_64-unknown-freebsd14",
};

/* Each fact becomes an assertion for clang to compile. */
static const char *assertions_about(Arena *arena, const Target *target) {
    static const int mantissa_bits[] = {
        [LONG_DOUBLE_IS_DOUBLE] = 53, [LONG_DOUBLE_X87] = 64, [LONG_DOUBLE_QUAD] = 113};
    Version version = target->os_version;
    const struct {
        const char *expression;
        unsigned value;
    } facts[] = {
        {"sizeof(void *)", target->pointer_size},
        {"sizeof(long)", target->long_size},
        {"sizeof(L\"\")", target->wchar_size},
        {"_Alignof(struct { long long x; })", target->int64_align},
        {"sizeof(long double)", target->long_double_size},
        {"_Alignof(long double)", target->long_double_align},
        {"__LDBL_MANT_DIG__", mantissa_bits[target->long_double]},
        {"((char)-1 < 0)", target->char_is_signed},
        {"(__atomic_always_lock_free(16, 0) ? 16 : 8)", target->max_atomic_width},
        {"_Alignof(char __attribute__((vector_size(128)))) % 128", target->max_vector_align},
        {"__is_target_environment(simulator)", target->environment == ENVIRONMENT_SIMULATOR},
        {"__is_target_environment(macabi)", target->environment == ENVIRONMENT_CATALYST},
    };
    Text source = text_new(arena);
    for (size_t i = 0; i < COUNT(facts); i++)
        text_printf(&source, "_Static_assert(%s == %u, \"\");\n", facts[i].expression,
                    facts[i].value);
    /* Before macOS 10.10, the minor version had one digit. */
    bool is_short = target->os == OS_MACOS && !version_at_least(version, (Version){10, 10, 0});
    if (target_is_darwin(target))
        text_printf(&source,
                    "_Static_assert(__ENVIRONMENT_OS_VERSION_MIN_REQUIRED__ == %u, \"\");\n",
                    is_short ? version.major * 100 + version.minor * 10
                             : version.major * 10000 + version.minor * 100 + version.patch);
    return source.data;
}

START_TEST(agrees_with_clang) {
    Arena *arena = arena_create();
    Target target;
    ck_assert(target_from_triple(arena, triples[_i], &target));
    Scenario scenario = {
        .rule = triples[_i],
        .script = arena_printf(arena, "clang -cc1 -triple %s -emit-llvm -o - <<'END'\n%sEND",
                               triples[_i], assertions_about(arena, &target)),
        .out = arena_printf(arena, "target datalayout = \"%s\"", target.data_layout),
    };
    scenario_check("", &scenario);
    arena_destroy(arena);
}
END_TEST

static const char *const unsupported_triples[] = {
    "",
    "riscv64-unknown-linux-gnu",
    "arm64e-unknown-linux-gnu",
    "arm64-apple-tvos-macabi",
    "x86_64-unknown-linux-gnux32",
    "armv7-unknown-linux-gnueabi",
    "x86_64-pc-windows-cygnus",
};

START_TEST(rejects_other_triples) {
    Arena *arena = arena_create();
    ck_assert(!target_from_triple(arena, unsupported_triples[_i], &(Target){0}));
    arena_destroy(arena);
}
END_TEST

static const struct {
    ObjcRuntimeFeature feature;
    const char *last_without, *first_with;
} features[] = {
    {RUNTIME_HAS_NATIVE_ARC, "macosx", "macosx-10.7"},
    {RUNTIME_HAS_NATIVE_ARC, "gnustep-1.5", "gnustep"},
    {RUNTIME_HAS_WEAK, "ios-4.3", "ios-5"},
    {RUNTIME_HAS_UNSAFE_CLAIM, "watchos-1.0", "watchos-2.0"},
    {RUNTIME_HAS_ALLOC, "macosx-10.9", "macosx-10.10.0"},
    {RUNTIME_HAS_ALLOC_INIT, "macosx-10.14.3", "macosx-10.14.4"},
    {RUNTIME_HAS_ALLOC_INIT, "ios-12.1", "ios-13"},
    {RUNTIME_HAS_EMPTY_COLLECTIONS, "gnustep-2.2", "ios-9"},
    {RUNTIME_HAS_OPTIMIZED_SETTERS, "objfw-1.3", "gnustep-2.0"},
};

START_TEST(runtime_features_start_at_a_version) {
    ObjcRuntime without, with;
    ck_assert(objc_runtime_parse(features[_i].last_without, &without));
    ck_assert(objc_runtime_parse(features[_i].first_with, &with));
    ck_assert(!objc_runtime_has(without, features[_i].feature));
    ck_assert(objc_runtime_has(with, features[_i].feature));
}
END_TEST

START_TEST(rejects_other_runtimes) {
    const char *names[] = {"macosx-fragile-10.5", "gcc", "ios-", "ios9", "ios-1.2.3.4",
                           "ios-99999999999"};
    for (size_t i = 0; i < COUNT(names); i++)
        ck_assert_msg(!objc_runtime_parse(names[i], &(ObjcRuntime){0}), "accepted %s", names[i]);
}
END_TEST

TEST_SUITE(target) {
    tcase_add_loop_test(tests, agrees_with_clang, 0, COUNT(triples));
    tcase_add_loop_test(tests, rejects_other_triples, 0, COUNT(unsupported_triples));
    tcase_add_loop_test(tests, runtime_features_start_at_a_version, 0, COUNT(features));
    tcase_add_test(tests, rejects_other_runtimes);
}
