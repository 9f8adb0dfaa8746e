/* Input past the limits, and a world that fails, in every command. */
#include "harness.h"
#include "scenario.h"

/* `each STATUS MESSAGE COMMAND...` requires those of every command, with the message just once.
 * `through` may be set to something that runs them in a hostile place. */
static const char prelude[] =
    "export XDG_CACHE_HOME=\"$PWD/cache\"\n"
    "cat > clean.m <<'END'\n"
    "// RUN: %clang_cc1 -triple arm64-apple-ios15 -fobjc-arc -emit-llvm -o - %s | FileCheck %s\n"
    "// CHECK: define void @test(\n"
    "void test(id x) {}\n"
    "END\n"
    "cp clean.m a.m\n"
    "each() {\n"
    "    status=$1 message=$2; shift 2\n"
    "    for command; do\n"
    "        said=$($through arcrepro $command 2>&1) && got=0 || got=$?\n"
    "        [ $got = $status -a $(echo \"$said\" | grep -ac -- \"$message\") = 1 ] ||\n"
    "            { echo \"$command: status $got: $said\"; exit 1; }\n"
    "    done\n"
    "}\n"
    "each_reader() { each 2 \"$1\" 'lower a.m' 'verify a.m' 'diff a.m --to spec' 'explain a.m' "
    "'update a.m'; }\n"
    "each_writer() {\n"
    "    each 2 \"$1\" 'lower a.m' 'check a.m' 'verify a.m' 'diff a.m --to spec' \\\n"
    "        'explain a.m' 'reduce a.m --test true' 'fuzz --as spec --count 1 --out found' \\\n"
    "        'update -n a.m' 'flags a.m' 'filecheck --help'\n"
    "    each 1 \"$1\" 'cc1 -emit-llvm -o - a.m'\n"
    "}\n"
    "each_caller() {\n"
    "    each 2 \"$1\" 'lower a.m --with ./cc -o out' 'verify a.m --with ./cc --baseline out "
    "--update-baseline' \\\n"
    "        'diff a.m --to ./cc' 'update a.m --with ./cc' 'reduce a.m --with ./cc -o out' \\\n"
    "        'fuzz --count 1 --with ./cc --out found'\n"
    "    cmp a.m clean.m; test ! -e out\n"
    "}\n"
    "compiler() { printf '#!/bin/sh\\n%s\\n' \"$1\" > cc; chmod +x cc; }\n"
    "repeat() { head -c $2 /dev/zero | tr '\\0' \"$1\"; }\n";

// clang-format off
static const Scenario scenarios[] = {
    {"a file past the limit", "truncate -s 2G a.m a.ll; each_reader 'the limit of 1 GiB'\n"
     "each 2 'the limit of 1 GiB' 'check a.m' 'reduce a.m' 'verify a.ll' 'filecheck a.m' \\\n"
     "    'filecheck clean.m --input-file a.ll'; each 1 'the limit of 1 GiB' 'cc1 a.m'", 0, NULL, NULL},
    {"brackets past the limit", "{ printf 'int x = '; repeat '(' 100000; } >> a.m\n"
     "each_reader 'bracket nesting level exceeded maximum of'; test ${#said} -lt 2000", 0, NULL, NULL},
    {"nesting that overflows libclang's stack",
     "{ printf 'int x = '; repeat '!' 5000000; echo '0;'; } >> a.m; arcrepro lower a.m clean.m",
     2, "define void @test(", "nests too deeply: the limit is a stack of 1 GiB"},
    {"IR that overflows LLVM's", "{ printf '@g = external global '; repeat '{' 30000000; } > a.ll; arcrepro verify a.ll",
     2, NULL, "nests too deeply: the limit is a stack of 1 GiB"},
    {"a pattern past the limit",
     "{ printf 'CHECK: {{'; repeat '(' 101; printf a; repeat ')' 101; echo '}}'; } > a.m; echo a | arcrepro-filecheck a.m",
     2, NULL, "the limit of 100"},
    {"a fatal error in libclang", "echo '#pragma clang __debug llvm_fatal_error' >> a.m; each_reader 'stopped by an abort'\n"
     "each 2 'stopped by an abort' 'cc1 a.m'; arcrepro check a.m clean.m", 1, "1 passed, 1 failed", NULL},
    {"an abort in LLVM's code generator",
     "arcrepro cc1 -triple x86_64-apple-macosx13 -target-feature -64bit -S -o out a.m || echo $? out*",
     0, "2 out*\n", "64-bit code requested"},

    {"a full disk", "full() { \"$@\" > /dev/full; }; through=full; each_writer 'No space left'", 0, NULL, NULL},
    {"a closed pipe", "mkfifo pipe; exec 3<> pipe 4> pipe 3<&-\n"
     "closed() { \"$@\" >&4; }; through=closed; each_writer 'Broken pipe'\n"
     "each 2 'Broken pipe' 'lower a.m clean.m'", 0, NULL, NULL},
    {"a write that fails halfway leaves the old file and no other",
     "mkdir out; echo old > out/a; small() { (ulimit -f 1; \"$@\"); }; through=small\n"
     "each 2 'cannot write out/a' 'lower a.m -o out/a' 'explain a.m --format html -o out/a'\n"
     "each 1 'cannot write out/a' 'cc1 -emit-llvm -o out/a a.m'\n"
     "each 2 'cannot write out/program' 'fuzz --as spec --count 1 --keep-all --out out'\n"
     "repeat ' ' 600 >> a.m; cp a.m out/b.m; each 2 'too large' 'update out/b.m'; cmp a.m out/b.m\n"
     "echo $(ls -A out) $(cat out/a)", 0, "a b.m old\n", NULL},
    {"a report never replaces a test", "arcrepro check a.m --junit a.m 2> log || cmp a.m clean.m", 0, NULL, NULL},

    {"a missing compiler", "each_caller 'No such file\\|cannot find the compiler'\n"
     "each 2 'cannot find the compiler' 'check a.m --with ./cc'", 0, NULL, NULL},
    {"a compiler that crashes halfway", "compiler 'echo define; kill -SEGV $$'; each_caller 'killed by signal 11'\n"
     "arcrepro check a.m --with ./cc", 1, "killed by signal 11", NULL},
    {"a compiler that hangs", "compiler 'sleep 100'; export ARCREPRO_COMPILER_TIMEOUT=1\n"
     "each 2 'timed out' 'lower a.m --with ./cc -o out' & one=$!\n"
     "each 2 'timed out' 'update a.m --with ./cc' & two=$!\n"
     "each 2 'timed out' 'fuzz --count 1 --with ./cc --out found' & three=$!\n"
     "each 1 'timed out' 'check a.m --with ./cc --timeout 1'; wait $one; wait $two; wait $three\n"
     "cmp a.m clean.m; test ! -e out", 0, NULL, NULL},
    {"a compiler that prints no IR", "compiler 'echo hello'\n"
     "each 2 'error:' 'verify a.m --with ./cc' 'diff a.m --to ./cc' 'update --replace a.m --with ./cc'; cmp a.m clean.m",
     0, NULL, NULL},
};
// clang-format on

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(bad_input) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}
