#include "harness.h"
#include "scenario.h"
#include "support/file.h"
#include "support/path.h"

static const char prelude[] =
    "cc1='%clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc'\n"
    "cc1=\"$cc1 -fblocks -emit-llvm\"\n"
    "run() { echo \"// RUN: $cc1 $1 -o - %s | FileCheck %s $2\"; }\n"
    "cat > body <<'END'\n"
    "id get(void); void use(id); void take(void (^)(void));\n"
    "// A comment.\n"
    "void\n"
    "first(id a) {\n"
    "    use(get());\n"
    "    take(^{ use(a); });\n"
    "}\n"
    "int second(void) { return 2; }\n"
    "END\n"
    "{ run; cat body; } > t.m\n"
    "update() { arcrepro update \"$@\" > log; }\n"
    "passes() { arcrepro check --strict --with clang t.m; }\n"
    "unchanged() { cp t.m old.m; status=0; update t.m \"$@\" || status=$?; cmp t.m old.m;\n"
    "    return $status; }\n";

// clang-format off
static const Scenario scenarios[] = {
    {"the lines pass, and a second run changes nothing", "update t.m; unchanged; cat log; passes",
     0, "0 files updated, 1 up to date", NULL},
    {"only lines are added", "update t.m; grep -v 'CHECK\\|RUN\\|arcrepro-update' t.m | cmp - body",
     0, NULL, NULL},
    {"a function's lines stand between its comment and its type",
     "update t.m; grep -A1 'A comment' t.m; grep -B1 '^void$' t.m", 0,
     "// A comment.\n// CHECK-LABEL: define void @first(\n// CHECK-NEXT:  }\nvoid\n", NULL},
    {"a block's lines stand inside its function", "update t.m; cat t.m", 0,
     "use(get());\n    // CHECK-LABEL: define internal void @__first_block_invoke(", NULL},
    {"a static function is checked where the IR has it",
     "{ run; echo 'static int s(void) { return 1; }'; echo 'int g(void) { return s(); }'; } > t.m\n"
     "update t.m; passes", 0, "1 passed", NULL},
    {"the level is remembered", "update --level arc t.m; unchanged; head -1 t.m", 0,
     "// arcrepro-update: format=2 level=arc wrote=", NULL},
    {"a later format is left alone", "sed -i '1i // arcrepro-update: format=3' t.m; unchanged",
     2, NULL, "'format=3'"},
    {"the skeleton forbids an extra retain",
     "update --level arc t.m; arcrepro lower t.m > t.ll; FileCheck t.m < t.ll\n"
     "sed 's/  ret i32 2/  call ptr @llvm.objc.retain(ptr null)\\n&/' t.ll | FileCheck t.m",
     1, NULL, "CHECK-NOT: excluded string found"},
    {"and a lost imprecise-release tag",
     "update --level arc t.m; arcrepro lower t.m | sed 's/, !clang.imprecise.*//' | FileCheck t.m",
     1, NULL, "error: CHECK"},
    {"it spells out no name, so it passes where values have none",
     "echo 'struct S { id a, b; }; void third(struct S *s, int n) { id x, y; if (n) s->b = x; }' >> t.m; update --level arc t.m\n"
     "if grep 'CHECK.*%[a-z]' t.m; then exit 9; fi; sed -i 's/-emit-llvm/-discard-value-names &/' t.m; passes", 0, "1 passed", NULL},
    {"yet it tells one variable from another",
     "echo 'void third(void) { id x, y; }' >> t.m; update --level arc t.m\n"
     "arcrepro lower t.m | sed 's/Strong(ptr %x/Strong(ptr %t/; s/Strong(ptr %y/Strong(ptr %x/; s/Strong(ptr %t/Strong(ptr %y/' | FileCheck t.m",
     1, NULL, "error: CHECK"},
    {"the skeleton of format 1, which had names, is refreshed without a backup",
     "{ echo '// arcrepro-update: format=1 level=arc'; run; cat <<'END'\n"
     "// CHECK-LABEL: define {{.*}}@f(\n// CHECK-NOT:   @llvm.objc.\n// CHECK:       if.then:\n// CHECK-NOT:   @llvm.objc.\n"
     "// CHECK:       call void @llvm.objc.storeStrong(ptr %x, ptr null) #{{[0-9]+}}{{$}}\n// CHECK-NOT:   @llvm.objc.\n"
     "// CHECK:       ret void\n// CHECK-NOT:   @llvm.objc.\n// CHECK:       {{^}}}\nvoid f(int n) { if (n) { id x; } }\nEND\n"
     "} > t.m; passes > log; update t.m; passes > log; ls t.m*; grep -c '%x\\|if.then' t.m", 1, "t.m\n0\n", NULL},
    {"a line with more variables than a matcher takes is divided",
     "{ run; echo '__attribute__((objc_root_class)) @interface A'; seq -f '@property int p%g;' 2600; echo '@end'\n"
     "echo '@implementation A'; seq -f '@dynamic p%g;' 2600; echo '@end'; } > t.m; update t.m; arcrepro lower t.m > t.ll\n"
     "arcrepro-filecheck t.m < t.ll; sed '/PROP_LIST/s/ATTR_.2500,/ATTR_.2501,/' t.ll | arcrepro-filecheck t.m", 1, NULL, "error: CHECK-DAG"},
    {"a new statement only adds lines",
     "update t.m; sed -i 's/^    use(get());/    use(a);\\n&/' t.m; cp t.m old.m; update t.m\n"
     "diff -I arcrepro-update old.m t.m | cut -c1 | grep '[<>]' | tr -d '\\n'; echo .", 0, ">>.", NULL},
    {"--dry-run shows a diff", "unchanged --dry-run; cat log", 0, "+// CHECK-LABEL: define i32 @second(", NULL},
    {"CRLF and a missing last newline are kept",
     "sed 's/$/\\r/' t.m | head -c -2 > u.m; update u.m; grep -vn \"$(printf '\\r')\\$\" u.m | cut -d: -f2",
     0, "int second", NULL},
    {"so are lines that end in CR alone",
     "tr '\\n' '\\r' < t.m > u.m; update t.m u.m; tr '\\r' '\\n' < u.m | cmp - t.m; arcrepro check u.m",
     0, "1 passed", NULL},
    {"runs that agree share lines",
     "{ run '' --check-prefixes=BOTH,PLAIN; run -fno-common --check-prefixes=BOTH,OTHER; cat body; } > t.m\n"
     "update t.m; passes; grep -c 'LABEL.*@first' t.m; grep 'LABEL.*@first' t.m", 0, "1\n// BOTH-LABEL", NULL},
    {"runs that differ under one prefix get their own",
     "{ run; run '-O1 -disable-llvm-passes'; cat body; } > t.m; update --level arc t.m; unchanged; passes\n"
     "grep 'RUN.*-O1' t.m; grep -q 'CHECK-LABEL.*@second' t.m", 0,
     "FileCheck --check-prefixes=CHECK,CHECK2 %s", "gets the prefix CHECK2"},
    {"IR that goes by way of a file",
     "{ echo \"// RUN: $cc1 %s -o %t\"; echo '// RUN: FileCheck --input-file %t %s'; cat body; } > t.m\n"
     "update t.m; passes", 0, "1 passed", NULL},
    {"the driver, with nameless values",
     "{ echo '// RUN: %clang -target arm64-apple-ios15 -fobjc-arc -fdiscard-value-names -S -emit-llvm %s -o - | FileCheck %s'\n"
     "cat body; } > t.m; update t.m; passes; update --level arc t.m; passes; sed -i 's/ -fdiscard-value-names//' t.m; unchanged",
     3, "1 passed", "add -fno-discard-value-names"},
    {"--enable-var-scope", "{ run '' --enable-var-scope; cat body; echo 'char *f(void) { return \"x\"; }'; } > t.m\n"
     "update t.m; passes", 0, "1 passed", NULL},
    {"another kind of run keeps its lines",
     "echo \"// RUN: echo x | FileCheck %s --check-prefix=X\" >> t.m; echo '// X: x' >> t.m\n"
     "update t.m; passes; tail -1 t.m", 0, "// X: x", "left as they are"},
    {"unless it shares their prefix", "echo '// RUN: echo x | FileCheck %s' >> t.m; unchanged",
     3, NULL, "cannot write CHECK lines"},
    {"a typed-pointer test is brought up to date",
     "update --as 3.7 t.m; grep -q '@objc_release(i8\\*' t.m; sed -i 1d t.m; update --replace t.m; passes\n"
     "grep -c 'i8\\*' t.m", 1, "1 passed", "replacing"},
    {"directives are cut out of other comments and code",
     "printf 'int x; // CHECK: gone\\nint y; /* CHECK-NEXT: gone */ int z;\\n// COM: CHECK: kept\\n' >> t.m\n"
     "update --replace t.m; tail -3 t.m", 0, "int x;\nint y; int z;\n// COM: CHECK: kept\n", "replacing 2 directives"},
    {"the program's text stays text",
     "cat >> t.m <<'END'\n"
     "const char *f(int run, int check) { return \"RU\" \"N: false {{x}} [[y]] CHECK\" \": EN\" \"D.\"; }\n"
     "int grid[2][2] = {{1, 2}, {3, 4}};\n"
     "END\n"
     "update t.m; unchanged; passes; grep -c 'RUN:' t.m", 0, "\n1\n", NULL},
    {"__LINE__ sees the new lines",
     "echo 'int line(void) { return __LINE__; } const char *file = __FILE__;' >> t.m; cp t.m u.m\n"
     "update t.m; update --with clang u.m; cmp t.m u.m; mkdir moved; mv t.m moved; cd moved; passes",
     0, "1 passed", NULL},
    {"--with serves what we refuse", "{ run -debug-info-kind=limited; cat body; } > t.m\n"
     "update --with clang t.m; passes; unchanged", 3, "1 passed", "-debug-info-kind"},
    {"a compiler that prints no IR costs no lines",
     "update t.m; printf '#!/bin/sh\\necho hello\\n' > cc; chmod +x cc; unchanged --with ./cc", 2, NULL, "did not print a module's IR"},
    {"a name that two hints lead to is given once",
     "{ run; echo 'void use(id); void f(void) { id x, x_2; { id x; use(x); } use(x_2); }'; } > t.m; update t.m; passes\n"
     "grep -o '[A-Z_0-9]*:.+]] = alloca' t.m | cut -d: -f1 | xargs", 0, "X X_2 X_3\n", NULL},
    {"a source with an error is left alone", "echo 'int x = y;' >> t.m; unchanged", 2, NULL, "undeclared"},
    {"so is one without a RUN line", "cp body t.m; unchanged", 2, NULL, "no RUN line"},
    {"and one whose new lines would fail", "{ run '' --implicit-check-not=declare; cat body; } > t.m; unchanged",
     3, NULL, "would not pass"},
    {"one bad file does not stop the others", "cp body bad.m; arcrepro update missing.m bad.m t.m", 2,
     "1 file updated, 0 up to date, 1 could not be updated", "cannot read missing.m"},
    {"a folder is searched as check does",
     "mkdir -p d/e d/Inputs; cp t.m d/e; cp t.m d/Inputs; ln -s e/t.m d/link.m; echo '; RUN: true' > d/x.ll\n"
     "arcrepro update d; cmp t.m d/Inputs/t.m; arcrepro check d/e > log", 0, "1 file updated, 0 up to date, 1 with no checks", NULL},
    {"a folder without tests is an error", "mkdir d; arcrepro update d", 2, NULL, "found no test"},
    {"a read-only file is left alone", "echo '// CHECK: mine' >> t.m; chmod a-w t.m; unchanged --replace || ls", 0, "old.m\nt.m\n", "Permission denied"},
    {"an edit that is saved meanwhile is kept",
     "printf '#!/bin/sh\\ncase $* in *-emit-llvm*) echo // saved >> t.m;; esac\\nexec clang \"$@\"\\n' > cc; chmod +x cc\n"
     "update --with ./cc t.m || tail -1 t.m", 0, "// saved\n", "changed while it was being updated"},
    {"a file that is taken over is backed up, and an older backup is kept",
     "echo '// CHECK: mine' >> t.m; cp t.m old.m; echo older > t.m.orig; update --replace t.m; cmp old.m t.m.2.orig; cat log t.m.orig",
     0, "kept in t.m.2.orig\n1 file updated, 0 up to date\nolder\n", "replacing 1 directive"},
};
// clang-format on

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

START_TEST(real_tools_confirm_a_sample_of_the_corpus) {
    Arena *arena = arena_create();
    const char *here = path_directory(arena, file_real_path(arena, __FILE__));
    scenario_check(arena_printf(arena, "cd '%s/../../corpus'", here),
                   &(Scenario){"the sample",
                               "../tests/update/confirm --mutants 2 for-in/nested-return.m "
                               "blocks/byref-strong.m exceptions/synchronized.m",
                               0, "0 faults", NULL});
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(update) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
    tcase_add_test(tests, real_tools_confirm_a_sample_of_the_corpus);
}
