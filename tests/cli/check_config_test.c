/* `check` in suites that have a lit configuration. `agree` holds its verdicts to real lit's. */
#include "harness.h"
#include "scenario.h"

// clang-format off
static const char prelude[] =
    "export XDG_CACHE_HOME=\"$PWD/.cache\"\n"
    "put() { name=t/$1; shift; mkdir -p \"$(dirname \"$name\")\"; printf '%s\\n' \"$@\" > \"$name\"; }\n"
    "put lit.cfg 'import lit.formats, os' 'config.name = \"s\"' 'config.suffixes = [\".test\"]' \\\n"
    "  'config.test_format = lit.formats.ShTest()'\n"
    "add() { printf '%s\\n' \"$@\" >> t/lit.cfg; }\n"
    "agree() {\n"
    "  suite=${1:-t}\n"
    "  arcrepro check -v $suite | sed -En \"s,^([A-Z]+): $suite/([^ ]*).*,\\2 \\1,p\" | sort > ours\n"
    "  lit -a $suite 2>&1 | sed -En 's,^([A-Z]+): s :: ([^ ]*).*,\\2 \\1,p' | sed s/UNSUPPORTED/SKIP/\\;s/FLAKY// | sort > lits\n"
    "  diff ours lits >&2 && xargs < ours\n"
    "}\n"
    "arc() { put a.test \"// RUN: $1 -x objective-c -emit-llvm -o - %s | FileCheck %s\" \"// CHECK: $2\" 'void f(id x) {}'; }\n"
    "mac='-triple x86_64-apple-darwin10 -fobjc-arc'\n"
    "leaky() {\n"
    "  add \"config.substitutions += [('%arc', '%clang_cc1 -x objective-c -emit-llvm -o -'),\" \\\n"
    "    \"  ('%clang_cc1', '/none/clang -cc1 $mac -fblocks -DBUG'), ('FileCheck', '$(command -v FileCheck)')]\"\n"
    "  put a.test '// RUN: %arc %s | FileCheck %s' '#ifdef BUG' 'void use(id); int again(void (^)(void));' \\\n"
    "    'void f(id x) { for (; again(^{ use(x); });) {} }' '#endif'\n"
    "}\n"
    "seal() { sed -i \"1i # arcrepro-defaults: $(cksum < $1 | cut -d' ' -f1)\" $1; }\n";

static const Scenario scenarios[] = {
    {"features are the configuration's alone",
     "add 'config.available_features.add(\"mine\")'\n"
     "put a.test 'REQUIRES: mine' 'RUN: false'; put b.test 'UNSUPPORTED: system-linux' 'RUN: false'\n"
     "put c.test 'XFAIL: {{(?!x)m.*}}' 'RUN: false'; agree",
     0, "a.test FAIL b.test FAIL c.test XFAIL\n", NULL},
    {"suffixes, excludes and unsupported folders",
     "put d/lit.local.cfg 'config.suffixes.add(\".x\")' 'config.excludes = [\"b.x\"]'\n"
     "put u/lit.local.cfg.py 'config.unsupported = True'\n"
     "for name in a.m d/a.x d/b.x u/a.test Inputs/a.test; do put $name 'RUN: false'; done; agree",
     0, "Inputs/a.test FAIL d/a.x FAIL u/a.test SKIP\n", NULL},
    {"substitutions are Python's expressions, and may recurse",
     "add 'config.substitutions += [(\"%b\", \"true\"), (r\"(?<!-)\\bgo(ne)?\\b\", \"%b\")]' 'config.recursiveExpansionLimit = 3'\n"
     "put a.test 'RUN: gone && test -go = -g\"o\"'; put b.test 'RUN: %python --version'; agree",
     0, "a.test PASS b.test FAIL\n", NULL},
    {"environment, pipefail, retries and the folder to start in",
     "add 'config.environment[\"A\"] = \"é\"' 'config.pipefail = False' 'config.test_retry_attempts = 1' 'print(\"noise\")'\n"
     "put a.test 'RUN: printenv A | grep é' 'RUN: false | test -f a.test'; put b.test 'RUN: echo >> %t; count 2 < %t'; agree",
     0, "a.test PASS b.test PASS\n", NULL},
    {"nothing is written among the tests",
     "put a.test 'RUN: touch %t'; arcrepro check t; ls -A t | xargs",
     0, "\na.test lit.cfg\n", NULL},
    {"a site file, with paths that only lit knows",
     "add 'config.test_source_root = os.path.dirname(__file__)' 'config.test_exec_root = config.built'\n"
     "mkdir b; echo \"config.built = '$PWD/b'; lit_config.load_config(config, '$PWD/t/lit.cfg')\" > b/lit.site.cfg.py\n"
     "put d/a.test 'RUN: touch %t; test -f Output/a.test.tmp'; agree b; arcrepro check b/d/a.test",
     0, "d/a.test PASS\n1 passed", NULL},
    {"what a configuration makes lasts for the run",
     "add 'import tempfile' 'config.kept = tempfile.TemporaryDirectory(dir=\".\")' 'config.environment[\"D\"] = os.path.abspath(config.kept.name)'\n"
     "put a.test \"RUN: sh -c 'test -d \\$D'\"; arcrepro check t; ls -d tmp* 2>/dev/null || echo gone",
     0, "0 skipped\ngone", NULL},
    {"other formats",
     "put e/lit.local.cfg 'import lit.formats' 'config.test_format = lit.formats.ShTest(True)'\n"
     "put e/a.test 'RUN: for i in 1; do test $i; done'; put e/b.test 'XFAIL: *' 'RUN: x=$(false)'\n"
     "put x/lit.local.cfg 'import lit.formats' 'config.test_format = lit.formats.ExecutableTest()'\n"
     "put x/a.test '#!/bin/sh' 'exit 1 # RUN: true'; chmod +x t/x/a.test; agree",
     0, "e/a.test PASS e/b.test XFAIL x/a.test FAIL\n", NULL},
    {"a preamble",
     "add 'config.test_format = lit.formats.ShTest(preamble_commands=[\"grep -q y.s %s\"])'\n"
     "put a.test yes; put b.test 'RUN: true'; agree",
     0, "a.test PASS b.test FAIL\n", NULL},
    {"a group that runs one test at a time",
     "add 'lit_config.parallelism_groups[\"g\"] = 1' 'config.parallelism_group = \"g\"'\n"
     "for name in a b; do put $name.test \"RUN: sh -c 'mkdir lock && sleep 0.2 && rmdir lock'\"; done; arcrepro check t -j2",
     0, "2 passed", NULL},
    {"a suite below the folder that is named",
     "put a.x 'RUN: false'; add 'config.suffixes = [\".x\"]'; arcrepro check .",
     1, "FAIL: ./t/a.x", NULL},
    {"--param, --feature and --substitute",
     "add 'config.available_features.add(lit_config.params[\"p\"])'; put a.test 'REQUIRES: a, b' 'RUN: %x'\n"
     "arcrepro check t --param p=a --feature b --substitute %x=false | sed -n 's/^repeat with: //p' | sh",
     1, "(false exited", NULL},
    {"a compiler that the configuration names runs, unless a side is chosen",
     "add \"config.substitutions += [('%clang_cc1', 'false -cc1 $mac')]\"; arc %clang_cc1 storeStrong\n"
     "arcrepro check t --as 22; agree",
     0, "1 passed, 0 failed, 0 skipped\na.test FAIL\n", NULL},
    {"but we stand in for clang 22, with the configuration's flags",
     "add \"config.substitutions += [('%clang_cc1', '$(command -v clang) -cc1 $mac'), ('clang', 'false')]\"\n"
     "arc %clang_cc1 'storeStrong(i8**'; arcrepro check t",
     0, "1 passed", "chose edition 3.7"},
    {"also where the configuration defines only %clang",
     "add \"config.substitutions += [('%clang', 'false -a')]\"; arc \"%clang_cc1 $mac\" storeStrong; arcrepro check t",
     0, "1 passed", NULL},
    {"or that of --with",
     "add \"config.substitutions += [('%clang_cc1', 'arcrepro cc1 --as 3.7 $mac')]\"\n"
     "arc %clang_cc1 llvm.objc.storeStrong; arcrepro check t --with clang; arcrepro check t 2>&1 | tail -1",
     0, "1 passed, 0 failed, 0 skipped\n0 passed, 1 failed", NULL},
    {"a refusal in an external shell is undecided",
     "add 'config.test_format = lit.formats.ShTest(True)'\n"
     "put a.test 'RUN: %clang_cc1 -fobjc-gc %s || true'; arcrepro check t",
     3, "garbage collection", NULL},
    {"a broken file leaves undecided what it could affect",
     "put d/lit.local.cfg 'config.suffixes ='; put d/e/a.odd 'RUN: true'; put a.test 'RUN: true'\n"
     "arcrepro check t > out || echo status $?; grep -c '^UNDECIDED: t/d/e/a.odd .*SyntaxError' out; tail -1 out",
     0, "status 3\n1\n1 passed, 0 failed, 0 skipped, 1 undecided", NULL},
    {"also a file that is named",
     "put d/lit.local.cfg 'lit_config.error(\"no\")'; put d/a.test 'RUN: true'; arcrepro check t/d/a.test",
     3, "UNDECIDED: t/d/a.test", NULL},
    {"one that kills Python",
     "add 'os._exit(0)'; put a.test 'RUN: true'; arcrepro check t",
     3, "1 undecided", NULL},
    {"one that has no suite",
     "mv t/lit.cfg t/lit.local.cfg; put a.test 'RUN: true'; arcrepro check t",
     3, "there is no lit.cfg", NULL},
    {"without lit",
     "put a.test 'RUN: true'; arcrepro check t --lit ./none",
     3, "there is no ./none", NULL},
    {"--no-config",
     "add 'broken'; put a.test 'RUN: true'; arcrepro check t --no-config",
     0, "1 passed", NULL},
    {"a file that declares our defaults is not read until it is edited",
     "put a.test 'RUN: true'; seal t/lit.cfg; sed -i 's/$/\\r/' t/lit.cfg; arcrepro check t --lit ./none\n"
     "add 'config.unsupported = True'; arcrepro check t",
     3, "1 passed, 0 failed, 0 skipped\n0 passed, 0 failed, 1 skipped", "nothing was judged"},
    {"but one below it is",
     "seal t/lit.cfg; put d/lit.local.cfg 'config.suffixes = [\".x\"]'; put d/a.x 'RUN: false'; arcrepro check t",
     1, "FAIL: t/d/a.x", NULL},
    {"everything excluded",
     "add 'config.excludes = [\"a.test\"]'; put a.test 'RUN: true'; arcrepro check t",
     2, NULL, "no tests were found"},
    {"a file that is named and left out is not passed over",
     "put a.test 'RUN: true'; put b.m 'RUN: false'; arcrepro check t/a.test t/b.m",
     3, "UNDECIDED: t/b.m (its configuration's suffixes", NULL},
    {"a missing path",
     "arcrepro check t/none.test",
     2, NULL, "cannot read t/none.test"},

    {"verify takes the suite's suffixes and substitutions",
     "leaky; arcrepro verify t", 1, "1 faulty", NULL},
    {"so do the other commands",
     "leaky; arcrepro flags t/a.test | grep -e -DBUG > log; arcrepro diff t --to spec", 1, "1 differs", NULL},
    {"also for a test that this machine would skip, in another shell",
     "leaky; echo '// REQUIRES: other' >> t/a.test; add 'config.test_format = lit.formats.ShTest(True)'; arcrepro verify t/a.test",
     1, "1 faulty", NULL},
    {"update too, where it adds a prefix",
     "leaky; echo '// RUN: %arc -UBUG %s | FileCheck %s' >> t/a.test; echo 'void g(void) {}' >> t/a.test\n"
     "arcrepro update t > log; grep -c 'LABEL.*@f(' t/a.test; arcrepro check t --as 22",
     0, "1\n1 passed", "gets the prefix"},
    {"a test may be named by its place in the build",
     "leaky; mkdir b t/d; mv t/a.test t/d; add 'config.test_source_root = os.path.dirname(__file__)'\n"
     "echo \"lit_config.load_config(config, '$PWD/t/lit.cfg')\" > b/lit.site.cfg.py\n"
     "arcrepro flags b/d/a.test | grep -e -DBUG > log; arcrepro verify b/d", 1, "1 faulty", NULL},
    {"none of them guesses at a configuration that cannot be read",
     "leaky; add broken; for command in verify diff update flags; do arcrepro $command t/a.test || echo $?; done | xargs",
     0, "3 3 3 3\n", "--no-config"},
    {"unless told to",
     "put a.m '// RUN: %clang_cc1 -S %s'; add broken; arcrepro verify t --no-config", 0, "0 functions", NULL},
    {"a path stays text",
     "put \"$(printf 'it\\047s \\377 %%t;.test')\" 'RUN: test -f %s && touch %t'; arcrepro check t",
     0, "1 passed", NULL},
};
// clang-format on

START_TEST(check_config_scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(check_config) {
    tcase_add_loop_test(tests, check_config_scenario, 0, COUNT(scenarios));
}
