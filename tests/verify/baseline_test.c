/* Baselines, and the SARIF that goes to a code scanner with them. */
#include "harness.h"
#include "scenario.h"

/* Each of a.m and b.m has one leak. */
static const char prelude[] =
    "echo 'void use(id); int again(void (^)(void));\n"
    "void f(id x) { for (; again(^{ use(x); });) {} }' | tee a.m > b.m\n"
    "record() { arcrepro verify --baseline k.json --update-baseline \"$@\" >/dev/null 2>>log; }\n"
    "verify() { arcrepro verify --baseline k.json \"$@\"; }\n"
    "cc1='// RUN"
    ": %clang_cc1 -triple arm64-apple-ios15 -fblocks -fobjc-arc -emit-llvm %s'\n";

// clang-format off
static const Scenario scenarios[] = {
    {"a missing baseline is an error", "verify a.m || { test $? = 2; test ! -e k.json; }",
     0, NULL, "--update-baseline creates it"},
    {"an empty one lists nothing", "touch k.json; verify a.m", 1, "1 faulty", NULL},
    {"format 1, as released", "cat > k.json <<'END'\n"
     "{\n  \"arcrepro-baseline\": 1,\n  \"findings\": [\n    {\n      \"file\": \"a.m\",\n"
     "      \"function\": \"f\",\n      \"cause\": \"leak: from retain\"\n    }\n  ]\n}\nEND\n"
     "verify a.m; cp k.json old; record a.m; cmp old k.json", 0, "1 set aside", NULL},
    {"other files' entries stay", "record a.m; record b.m; verify a.m b.m", 0, "2 set aside", NULL},
    {"a mended fault's entry goes", "record a.m b.m; echo > a.m; record a.m; grep -c '\"file\"' k.json",
     0, "1\n", NULL},
    {"a user's note stays", "record a.m; sed -i 's/\"cause\"/\"note\": \"mine\", &/' k.json\n"
     "record a.m b.m; grep -c mine k.json", 0, "1\n", NULL},
    {"runs at once are all recorded",
     "for i in 1 2 3 4 5 6; do cp a.m $i.m; record $i.m & done; wait; verify [1-6].m", 0, "6 set aside", NULL},
    {"one entry serves each configuration", "record a.m; printf '%s\\n' \"$cc1\" \"$cc1 -DB\" >> a.m\n"
     "verify a.m; cp k.json old; record a.m; cmp old k.json", 0, "2 set aside", NULL},
    {"a configuration that is not judged loses no entry",
     "record a.m; printf '%s\\n' \"$cc1 -ftrapv\" \"$cc1 -Df=g\" >> a.m; record a.m || test $? = 3\n"
     "grep -c '\"function\"' k.json", 0, "2\n", NULL},
    {"SARIF leaves known findings out", "record a.m; verify a.m --format sarif", 0, "\"results\": []", NULL},
    {"SARIF's rules have help", "arcrepro verify a.m --format sarif", 1, "\"help\": {", NULL},
    {"SARIF's columns count characters",
     "columns() { arcrepro verify --format sarif \"$@\" | grep startColumn; }\n"
     "sed -i '2s|^|/* abcd */|' a.m; sed -i '2s|^|/* \xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80 */|' b.m\n"
     "columns a.m > want; columns b.m | cmp - want; columns - < b.m | cmp - want", 0, NULL, NULL},
};
// clang-format on

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(baseline) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}
