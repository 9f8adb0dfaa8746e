/* Files as people save them give what clean ones give, in every command. */
#include "harness.h"
#include "scenario.h"

/* `test` leaks under clang 22, so that each command has something to say. */
static const char prelude[] =
    "export XDG_CACHE_HOME=\"$PWD/cache\"\n"
    "cat > clean.m <<'END'\n"
    "// RUN: %clang_cc1 -triple arm64-apple-ios15 -fobjc-arc -fblocks \\\n"
    "// RUN:   -emit-llvm -o - %s | FileCheck %s\n"
    "@interface A @property id p; @end int again(void (^)(void));\n"
    "void test(A *a, id list) {\n"
    "    for (id x in list) for (; again(^{ a.p = x; (void)@selector(a:b:); });) {}\n"
    "}\n"
    "// CHECK: define void @test(\n"
    "// CHECK-NEXT: entry:{{$}}\n"
    "END\n"
    "flags='-triple arm64-apple-ios15 -fobjc-arc -fblocks'\n"
    "says() { cat > said; LC_ALL=C grep -aq -- \"$1\" said || { cat said; false; }; }\n"
    "unnamed() { grep -av '^; ModuleID\\|^source_filename'; }\n"
    "leaks() { arcrepro verify \"$@\" | says ':[45]:[0-9]*: faulty: test: .*leak'; }\n"
    "same() {\n"
    "    arcrepro lower clean.m | unnamed > clean.ll\n"
    "    arcrepro lower \"$1\" | unnamed | diff clean.ll -\n"
    "    arcrepro cc1 $flags -emit-llvm -o - \"$1\" | unnamed | diff clean.ll -\n"
    "    arcrepro-filecheck \"$1\" < clean.ll\n"
    "    leaks \"$1\"\n"
    "    arcrepro diff \"$1\" --to clang | says '^4 functions the same, 0 differ'\n"
    "    arcrepro explain \"$1\" | says 'retains the collection'\n"
    "    cp \"$1\" before.m\n"
    "    arcrepro update --replace \"$1\" 2>&1 | says '^1 file updated'\n"
    "    arcrepro check before.m \"$1\"\n"
    "}\n"
    "spoil() { printf '\\357\\273\\277'; sed 's/ /\\t/; s/$/\\r/' | head -c -2; }\n"
    "database() { echo \"[{\\\"directory\\\": \\\".\\\", \\\"file\\\": \\\"clean.m\\\", $1}]\" | "
    "spoil > compile_commands.json; }\n"
    "utf16() { iconv -t UTF-16 \"$1\" > a.${1#*.}; }\n"
    "refused() { arcrepro \"$@\" 2>&1 && false || echo status $?; }\n"
    "names_utf16() { for command; do refused $command | tr '\\n' ' ' | says 'UTF-16.*status 2'; "
    "done; }\n";

// clang-format off
static const Scenario scenarios[] = {
    {"CRLF, which update keeps", "sed 's/$/\\r/' clean.m > a.m; same a.m; ! grep -v \"$(printf '\\r')$\" a.m",
     0, "2 passed", NULL},
    {"a byte order mark", "printf '\\357\\273\\277' | cat - clean.m > a.m; same a.m; head -c 3 a.m",
     0, "2 passed, 0 failed, 0 skipped\n\357\273\277", NULL},
    {"tabs", "tr ' ' '\\t' < clean.m > a.m; same a.m", 0, "2 passed", NULL},
    {"no final newline", "head -c -1 clean.m > a.m; same a.m", 0, "2 passed", NULL},
    {"Latin-1 in a comment", "LC_ALL=C sed '5s|$| /* caf\\xe9 */|' clean.m > a.m; same a.m; cat a.m",
     0, "/* caf\351 */", NULL},
    {"a path with spaces, quotes and accents, also as %s",
     "name=$(printf 'a \"b\"/d\\303\\251j\\303\\240 l'\\''a; $x %%t *.m'); mkdir 'a \"b\"'\n"
     "cp clean.m \"$name\"; same \"$name\"", 0, "2 passed", NULL},
    {"a name in Latin-1, also in JSON", "name=$(printf 'caf\\351.m'); cp clean.m \"$name\"\n"
     "for command in check verify explain; do arcrepro $command --format json \"$name\" | says 'caf\357\277\275'; done",
     0, NULL, NULL},
    {"a name like a response file's", "cp clean.m a.m; cp a.m @a.m; leaks @a.m --with clang", 0, NULL, NULL},
    {"identifiers with accents", "printf 'void \\303\\251t\\303\\251(id \\303\\274) {}' | arcrepro lower -",
     0, "@\"\\C3\\A9t\\C3\\A9\"(ptr noundef %\"\\C3\\BC\")", NULL},
    {"a symlink, which update keeps", "cp clean.m real.m; ln -s real.m a.m; same a.m; test -L a.m",
     0, "2 passed", NULL},
    {"reduce, with all of these at once",
     "printf '/* caf\\351 */ int kept;\\nint dropped;\\n' | spoil > \"l'a b.m\"\n"
     "arcrepro reduce \"l'a b.m\" --test 'grep -aq kept' > out.m; ! grep -a dropped out.m && cat out.m", 0, "kept;", NULL},

    {"stdin", "arcrepro lower clean.m | unnamed > clean.ll; arcrepro lower - < clean.m | unnamed | diff clean.ll -\n"
     "arcrepro cc1 $flags -x objective-c -emit-llvm -o - < clean.m | unnamed | diff clean.ll -\n"
     "leaks - --with clang < clean.m; leaks clean.m --ir - < clean.ll\n"
     "arcrepro diff - --to clang < clean.m; arcrepro explain - < clean.m", 0, "retains the collection", NULL},
    {"IR from stdin", "echo 'void f(id x) {}' | arcrepro lower - | arcrepro verify -", 0, "1 sound", NULL},
    {"a source that can be read only once", "cat clean.m | leaks /dev/stdin --with clang", 0, NULL, NULL},
    {"a test needs a file", "arcrepro check - < clean.m", 2, NULL, "cannot come from stdin"},

    {"IR", "arcrepro lower clean.m -o clean.ll; spoil < clean.ll > a.ll\n"
     "leaks clean.m --ir a.ll; arcrepro-filecheck clean.m < a.ll; arcrepro diff clean.ll a.ll", 0, "0 differ", NULL},
    {"a baseline", "arcrepro verify clean.m --baseline clean.json --update-baseline > log 2>&1; spoil < clean.json > a.json\n"
     "arcrepro verify clean.m --baseline a.json", 0, "set aside", NULL},
    {"a database with arguments, a response file and dependency flags",
     "printf -- '-fobjc-arc\\n-target arm64-apple-ios15\\n' | spoil > flags\n"
     "database '\"arguments\": [\"cc\", \"@flags\", \"-MD\", \"-MF\", \"a.d\", \"-c\", \"clean.m\"]'\n"
     "arcrepro lower -p .; leaks -p . --with clang; test ! -e a.d", 0, "@llvm.objc.storeStrong", NULL},
    {"a database with a command, read from another folder",
     "mkdir 'a b' other; echo 'int included;' > 'a b/h.h'\n"
     "database \"\\\"command\\\": \\\"cc -fobjc-arc -target arm64-apple-ios15 -I'a b' -include h.h -MMD -c clean.m -o a.o\\\"\"\n"
     "cd other; arcrepro lower -p .. | says @included; leaks -p ..; arcrepro diff -p .. --to clang\n"
     "arcrepro explain ../clean.m -p ..; test ! -e ../a.d -a ! -e ../a.o", 0, "retains the collection", NULL},

    {"UTF-16 source", "utf16 clean.m\n"
     "for each in lower check verify diff explain update reduce; do names_utf16 \"$each a.m\"; done", 0, NULL, NULL},
    {"and without its mark", "iconv -t UTF-16BE clean.m | arcrepro cc1 -x objective-c -", 1, NULL, "it is in UTF-16"},
    {"UTF-16 CHECK lines", "utf16 clean.m; echo a | arcrepro-filecheck a.m", 2, NULL, "UTF-16"},
    {"UTF-16 IR, databases, response files and baselines", "echo '[]' > x.json; utf16 x.json; cp a.json a.ll\n"
     "names_utf16 'verify a.ll' 'diff a.ll a.ll' 'lower -p a.json' 'lower clean.m -- @a.json' \\\n"
     "    'verify clean.m --baseline a.json'", 0, NULL, NULL},
};
// clang-format on

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(odd_files) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}
