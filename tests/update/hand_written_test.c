/* A person's directives in a file that update has marked. Each scenario runs on both formats of the
 * mark: format 1 has the same lines, and no record of them. */
#include "harness.h"
#include "scenario.h"

static const char *const markings[] = {
    "mark() { update \"$@\"; }\n",
    "mark() { update \"$@\"; sed -i '1s/format=2/format=1/; 1s/ wrote=.*//' t.m; }\n",
};

static const char prelude[] =
    "cat > t.m <<'END'\n"
    "// RUN: %clang_cc1 -triple arm64-apple-ios15 -fobjc-arc -fobjc-runtime=ios-15 -emit-llvm -o - "
    "%s | FileCheck %s\n"
    "void use(id); void early(void); int count = 4;\n"
    "void show(__weak id view) {\n"
    "    use(view);\n"
    "}\n"
    "int two(void) { count = 7; return 2; }\n"
    "END\n"
    "update() { arcrepro update t.m \"$@\" > log; }\n"
    "after() { sed -i \"/$1/a $2\" t.m; }\n"
    "change() { sed -i 's/^    use(view);/    early();\\n&/; s/return 2/return 3/' t.m; }\n"
    "refreshed() { update \"$@\"; grep -q @early t.m; grep -q 'ret i32 3' t.m; if grep 'ret i32 2' "
    "t.m; then exit 9; fi\n"
    "    cp t.m old.m; update; cmp t.m old.m; arcrepro check --with clang t.m > log; }\n";

// clang-format off
static const Scenario scenarios[] = {
    {"without any, the result is that of a first update",
     "for level in exact arc; do cp t.m clean.m; mark --level $level; change; refreshed; mv t.m refreshed.m\n"
     "    cp clean.m t.m; change; update --level $level; cmp t.m refreshed.m; cp clean.m t.m; done", 0, NULL, NULL},
    {"a current file needs no backup", "mark; update; ls", 0, "log\nt.m\n", NULL},
    {"a line at the end", "mark; echo '// CHECK-NOT: mine' >> t.m; change; refreshed; tail -1 t.m", 0, "// CHECK-NOT: mine\n", NULL},
    {"a prefix may be renamed", "mark; sed -i 's|// CHECK|// ARC|; s/FileCheck %s/& --check-prefix=ARC/' t.m; change; refreshed", 0, NULL, NULL},
    {"one with update's spacing", "mark; after 'NEXT:.*@use' '// CHECK-NOT:   mine'\n"
     "change; refreshed; grep -B1 mine t.m", 0, "@use(ptr noundef %[[RETAINED]])\n// CHECK-NOT:   mine\n", NULL},
    {"one beside code", "mark; sed -i 's|^    use(view);|& // CHECK-NOT: mine|' t.m; change; refreshed; grep mine t.m",
     0, "use(view); // CHECK-NOT: mine\n", NULL},
    {"its comment moves with it", "mark; after 'NEXT:.*@use' '// Why.\\n// CHECK-NOT: mine'; change; refreshed; grep -A2 'NEXT:.*@use' t.m",
     0, ")\n// Why.\n// CHECK-NOT: mine\n", NULL},
    {"a comment stays above the line that it explains",
     "mark; sed -i '/NEXT:.*@use/i // Why.\\n/* And\\n   how. */\\n// COM: CHECK: off' t.m; change; refreshed; grep -B4 'NEXT:.*@use' t.m",
     0, "// Why.\n/* And\n   how. */\n// COM: CHECK: off\n// CHECK-NEXT:", NULL},
    {"also when that line changes", "mark; sed -i '/NEXT:.*ret i32/i // Why.' t.m; change; refreshed; grep -A1 Why t.m",
     0, "// Why.\n// CHECK-NEXT:  ret i32 3\n", NULL},
    {"and above its function", "mark; sed -i '/^int two/i // Why.' t.m; change; refreshed; grep -A1 Why t.m", 0, "// Why.\nint two", NULL},
    {"a line inside a body stays there", "mark; after '^void show' '// CHECK: declare'; change; refreshed; grep -A1 '^void show' t.m",
     0, "{\n// CHECK: declare\n", NULL},
    {"a positive line in the skeleton",
     "mark --level arc; sed -i '/CHECK: *ret i32 2/i // CHECK:       store i32 7, ptr @count' t.m; change; refreshed; grep -A1 'store i32 7' t.m",
     0, "@count\n// CHECK:       ret i32 3\n", NULL},
    {"an edited line takes the place of the one that it was",
     "mark; sed -i 's/call void @use(ptr.*/call void @use({{.*}})/' t.m; change; refreshed; grep @use t.m | tr '\\n' .",
     0, "// CHECK-NEXT:  call void @use({{.*}}).", NULL},
    {"so does a shortened one", "mark; sed -i 's/store i32 7, .*/store i32 7/' t.m; update; change; refreshed; grep 'store i32 7' t.m",
     0, "store i32 7\n", NULL},
    {"a function that a person checks is left to them",
     "mark; printf '%s\\n' '// CHECK-LABEL: define i32 @five(' '// CHECK: ret i32 5' 'int five(void) { return 5; }' >> t.m\n"
     "change; refreshed; tail -4 t.m", 0, "return 3; }\n// CHECK-LABEL: define i32 @five(\n// CHECK: ret i32 5\nint five", NULL},
    {"the lines outlive their function", "mark; after 'NEXT:.*ret i32' '// CHECK-NOT: mine'; sed -i '/^int two/d' t.m; update; tail -2 t.m",
     0, "}\n// CHECK-NOT: mine\n", NULL},
    {"and a change of level", "mark; after 'NEXT:.*@use' '// CHECK-NOT: mine'; change; refreshed --level arc; grep -c 'mine\\|NEXT' t.m", 0, "1\n", NULL},
    {"CRLF changes nothing", "mark; after 'NEXT:.*@use' '// CHECK-NOT: mine'; change; sed 's/$/\\r/' t.m > u.m; refreshed\n"
     "arcrepro update u.m > log; tr -d '\\r' < u.m | cmp - t.m", 0, NULL, NULL},
    {"a line that no longer holds is mended, with consent to its new value",
     "mark; sed -i 's/NEXT: *ret i32 2/NEXT: ret {{.*}} 2/' t.m; change; update || update --accept; grep 'ret {{' t.m", 0, "ret {{.*}} 3\n", "change of value"},
    {"but not by --replace",
     "mark; sed -i 's/NEXT: *ret i32 2/NEXT: ret {{.*}} 2/' t.m\n"
     "change; cp t.m old.m; update --replace || cmp t.m old.m", 0, NULL, "changes no directive of yours"},
    {"a line that looks like a stale one is not lost",
     "mark; after 'NEXT:.*@use' '// CHECK-NEXT:  call void @mine()'; update 2> log || true; cat t.m* | grep -c @mine", 0, "1\n", NULL},
};
// clang-format on

START_TEST(scenario) {
    Arena *arena = arena_create();
    scenario_check(arena_printf(arena, "%s%s", prelude, markings[_i % COUNT(markings)]),
                   &scenarios[_i / COUNT(markings)]);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(hand_written) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios) * COUNT(markings));
}
