/* Files as people save them, input past the limits, and a world that fails. */
#include "harness.h"
#include "scenario.h"

static const char prelude[] =
    "export XDG_CACHE_HOME=\"$PWD/cache\"\n"
    "cat > clean.m <<'END'\n"
    "// RUN: %clang_cc1 -triple arm64-apple-ios15 -fobjc-arc -fblocks \\\n"
    "// RUN:   -emit-llvm -o - %s | FileCheck %s\n"
    "@interface A @property id p; @end\n"
    "void f(A *a, id list) {\n"
    "    for (id x in list) ^{ a.p = x; (void)@selector(a:b:); }();\n"
    "}\n"
    "// CHECK: define void @f(\n"
    "// CHECK-NEXT: entry:{{$}}\n"
    "END\n"
    "ir() { arcrepro lower \"$@\" > ir; grep -v '^; ModuleID\\|^source_filename' ir; }\n"
    "same() { ir clean.m > want; ir \"$1\" | diff want -; arcrepro check \"$1\"; }\n"
    "database() { echo \"[{\\\"directory\\\": \\\".\\\", \\\"file\\\": \\\"clean.m\\\", $1}]\" "
    "> compile_commands.json; }\n"
    "compiler() { printf '#!/bin/sh\\n%s\\n' \"$1\" > cc; chmod +x cc; }\n"
    "repeat() { head -c $2 /dev/zero | tr '\\0' \"$1\"; }\n";

// clang-format off
static const Scenario scenarios[] = {
    {"CRLF", "sed 's/$/\\r/' clean.m > a.m; same a.m", 0, "1 passed", NULL},
    {"a byte order mark", "printf '\\357\\273\\277' | cat - clean.m > a.m; same a.m", 0, "1 passed", NULL},
    {"tabs", "tr ' ' '\\t' < clean.m > a.m; same a.m", 0, "1 passed", NULL},
    {"no final newline", "head -c -1 clean.m > a.m; same a.m", 0, "1 passed", NULL},
    {"Latin-1 in a comment", "printf '/* caf\\351 */' | cat - clean.m > a.m; same a.m", 0, "1 passed", NULL},
    {"a name with spaces, quotes and accents",
     "name=$(printf 'd\\303\\251j\\303\\240 \"vu\" l'\\''a; $x.m'); cp clean.m \"$name\"; same \"$name\"",
     0, "1 passed", NULL},
    {"identifiers with accents", "printf 'void \\303\\251t\\303\\251(id \\303\\274) {}' | arcrepro lower -",
     0, "@\"\\C3\\A9t\\C3\\A9\"(ptr noundef %\"\\C3\\BC\")", NULL},
    {"a symlink", "ln -s clean.m a.m; same a.m", 0, "1 passed", NULL},
    {"stdin", "ir clean.m > want; ir - < clean.m | diff want -", 0, NULL, NULL},
    {"IR with a byte order mark and CRLF", "arcrepro lower clean.m -o a.ll\n"
     "{ printf '\\357\\273\\277'; sed 's/$/\\r/' a.ll; } > b.ll; arcrepro diff a.ll b.ll", 0, "0 differ", NULL},
    {"a database with arguments, a response file and dependency flags",
     "printf '\\357\\273\\277-fobjc-arc\\r\\n-target arm64-apple-ios15\\r\\n' > flags\n"
     "database '\"arguments\": [\"cc\", \"@flags\", \"-MD\", \"-MF\", \"a.d\", \"-c\", \"clean.m\"]'\n"
     "arcrepro lower -p .; test ! -e a.d", 0, "@llvm.objc.storeStrong", NULL},
    {"UTF-16 source", "iconv -t UTF-16 clean.m > a.m; arcrepro lower a.m", 2, NULL, "a.m: it is in UTF-16"},
    {"and without its mark", "iconv -t UTF-16BE clean.m | arcrepro cc1 -x objective-c -", 1, NULL, "it is in UTF-16"},
    {"a UTF-16 database", "echo '[]' | iconv -t UTF-16 > compile_commands.json; arcrepro lower -p .",
     2, NULL, "it is in UTF-16"},

    {"a source past the limit", "truncate -s 2G a.m; arcrepro lower a.m", 2, NULL, "the limit of 1 GiB"},
    {"a test past the limit", "truncate -s 2G a.m; arcrepro check a.m", 2, "the limit of 1 GiB", NULL},
    {"CHECK lines past the limit", "truncate -s 2G a.m; echo a | arcrepro-filecheck a.m", 2, NULL, "the limit of 1 GiB"},
    {"brackets past the limit", "{ printf 'int x = '; repeat '(' 100000; } > a.m; arcrepro lower a.m",
     2, NULL, "bracket nesting level exceeded maximum of"},
    {"nesting that overflows libclang's stack",
     "{ printf 'int x = '; repeat '!' 5000000; echo '0;'; } > a.m; arcrepro cc1 a.m",
     2, NULL, "nests too deeply: the limit is a stack of 1 GiB"},
    {"an abort", "mkfifo a.m; arcrepro cc1 a.m & exec 3> a.m; kill -ABRT $!; wait $!",
     2, NULL, "stopped by an abort"},

    {"a full disk", "arcrepro lower clean.m > /dev/full", 2, NULL, "No space left"},
    {"a write that fails halfway leaves the old file and no other",
     "mkdir out; echo old > out/a.ll\n"
     "(ulimit -f 1; arcrepro lower clean.m -o out/a.ll) || echo $? $(cat out/*)", 0, "2 old\n", "cannot write out/a.ll"},
    {"a closed pipe is reported once",
     "mkfifo pipe; exec 3<> pipe 4> pipe 3<&-; cp clean.m a.m\n"
     "arcrepro lower clean.m a.m >&4 2> err || echo $? $(grep -c 'Broken pipe' err)", 0, "2 1\n", NULL},
    {"a compiler that hangs", "compiler 'exec sleep 100'\n"
     "ARCREPRO_COMPILER_TIMEOUT=1 arcrepro lower clean.m --with ./cc -o a.ll || echo $? a.*", 0, "2 a.*\n", "timed out"},
    {"a compiler that crashes halfway", "compiler 'echo define; kill -SEGV $$'\n"
     "arcrepro lower clean.m --with ./cc -o a.ll || echo $? a.*", 0, "2 a.*\n", "killed by signal 11"},
};
// clang-format on

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(odd_input) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}
