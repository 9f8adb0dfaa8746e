#include "harness.h"
#include "scenario.h"

// clang-format off
static const Scenario scenarios[] = {
    {"the overview has examples", "arcrepro --help", 0, "  arcrepro lower list.m\n", NULL},
    {"no command is bad usage", "arcrepro", 2, NULL, "usage: arcrepro COMMAND"},
    {"the version names LLVM's", "arcrepro --version", 0, "(LLVM 22.", NULL},
    {"help lists a command's options", "arcrepro help lower", 0, "-o, --output OUT", NULL},
    {"cc1 has help too", "arcrepro cc1 --help", 0, "arcrepro cc1 --as 3.7", NULL},
    {"an unknown command", "arcrepro lowr", 2, NULL, "unknown command 'lowr'; did you mean 'lower'?"},
    {"two letters swapped", "arcrepro rnu", 2, NULL, "did you mean 'run'?"},
    {"a letter out of place", "arcrepro verify --whit", 2, NULL, "did you mean '--with'?"},
    {"help on a mistyped command", "arcrepro help verfy", 2, NULL, "did you mean 'verify'?"},
    {"a mistyped --version", "arcrepro --verison", 2, NULL, "did you mean '--version'?"},
    {"a word that is like no command", "arcrepro build", 2, NULL, "unknown command 'build'\n"},
    {"a mistyped option with a value", "arcrepro verify --fromat=json", 2, NULL, "did you mean '--format'?"},
    {"an option cut short", "arcrepro lower --found gnustep", 2, NULL, "did you mean '--foundation'?"},
    {"an option with one dash", "arcrepro verify -with clang", 2, NULL, "did you mean '--with'?"},
    {"a driver's failure is its errors alone",
     "touch a.m; arcrepro lower a.m -- -fnone missing.m 2> said || cat said; test $(wc -l < said) = 2",
     0, "rejects the flags: unknown argument: '-fnone'\n", NULL},
    {"a missing Foundation", "echo '#import <Foundation/Foundation.h>' > a.m\n"
     "for command in lower 'verify --with clang' explain 'reduce --as 22' 'report --with clang --out r'; do\n"
     "  arcrepro $command a.m 2>&1 | grep -c \"add '--foundation gnustep'\"; done | xargs", 0, "1 1 1 1 1\n", NULL},
    {"a header that it would not supply", "echo '#import <Foundation/None.h>' > a.m\n"
     "arcrepro lower a.m 2>&1 | grep -c gnustep", 1, "0\n", NULL},
    {"an unknown option", "arcrepro lower --asm a.m", 2, NULL, "unknown option '--asm'"},
    {"a compiler flag in the wrong place", "arcrepro lower a.m -O2", 2, NULL, "after '--'"},
    {"a missing value", "arcrepro lower a.m -o", 2, NULL, "--output needs a value"},
    {"an unwanted value", "arcrepro lower a.m --dump-tree=1", 2, NULL, "takes no value"},
    {"a bad number", "arcrepro lower a.m -j-1", 2, NULL, "whole number, not '-1'"},
    {"a bad choice", "arcrepro lower a.m --emit=asm", 2, NULL, "takes ir|bitcode|"},
    {"a bad edition", "arcrepro lower a.m --as 4", 2, NULL, "no edition '4'"},
    {"a bad Foundation", "arcrepro flags --foundation apple", 2, NULL, "takes gnustep"},
    {"no input", "arcrepro lower", 2, NULL, "no input file"},
    {"options that exclude each other", "touch a.m; arcrepro lower a.m --with clang --as 22",
     2, NULL, "only one of --with and --as"},
    {"a full disk", "arcrepro --help > /dev/full", 2, NULL, "cannot write to stdout"},
    {"the matcher is a command too", "echo 'CHECK: b' > c; echo a | arcrepro filecheck c",
     1, NULL, "expected string not found"},
    {"the matcher alone does not load LLVM",
     "ldd \"$(command -v arcrepro-filecheck)\" | grep -ci 'llvm\\|clang'", 1, "0\n", NULL},
};
// clang-format on

START_TEST(scenario) {
    scenario_check("", &scenarios[_i]);
}
END_TEST

TEST_SUITE(usage) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}
