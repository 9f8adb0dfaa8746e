/* Where a file's flags come from. */
#include "harness.h"
#include "scenario.h"

static const char prelude[] =
    "mkdir -p src build\n"
    "echo 'int plain;' > src/plain.m\n"
    "echo '// RUN"
    ": %clang_cc1 -DOWN -emit-llvm -o - %s | FileCheck %s' > src/test.m\n"
    "database() { cat > build/compile_commands.json; }\n"
    "entry() { echo \"[{\\\"directory\\\": \\\"..\\\", \\\"file\\\": \\\"src/test.m\\\", "
    "\\\"command\\\": \\\"$1\\\"}]\" | database; }\n";

// clang-format off
static const Scenario scenarios[] = {
    {"the default is macOS with ARC and blocks", "arcrepro flags src/plain.m",
     0, "-triple x86_64-apple-macosx10.15.0 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks src/plain.m\n",
     NULL},
    {"a RUN line comes before the default", "arcrepro flags src/test.m", 0, "-DOWN src/test.m\n", NULL},
    {"a database comes before a RUN line", "entry 'cc -DBUILD -c src/test.m'\n"
     "arcrepro flags -p build src/test.m", 0, "-D BUILD", NULL},
    {"a database of one file is still lowered into a folder", "entry 'cc -target arm64-apple-ios15 -c src/test.m'\n"
     "arcrepro lower -p build -o ir; arcrepro lower -p build -o one.ll; cmp ir/test.ll one.ll", 0, NULL, NULL},
    {"flags add to a database's, with paths from the current folder",
     "entry 'cc -DBUILD -c src/test.m'; cd build; mkdir here\n"
     "arcrepro flags -p . -- -DGIVEN -Ihere | grep -F \"$(pwd -P)/here\"", 0, "-D BUILD -D GIVEN", NULL},
    {"flags add to the default, and nothing else does", "arcrepro flags src/plain.m -- -I.",
     0, "-triple x86_64-apple-macosx10.15.0 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -I . src/plain.m\n",
     NULL},
    {"flags add to a RUN line's", "arcrepro flags src/test.m -- -O2", 0, "-DOWN ", NULL},
    {"also where the driver would find its Darwin too old for ARC",
     "sed -i 's/-DOWN/-triple x86_64-apple-darwin -fobjc-arc/' src/test.m; arcrepro flags src/test.m -- -DGIVEN",
     0, "-triple x86_64-apple-darwin -fobjc-arc -D GIVEN src/test.m\n", NULL},
    {"an added flag is the driver's", "arcrepro flags src/plain.m -- -O2 -fno-strict-aliasing |\n"
     "grep -e -O2", 0, "-relaxed-aliasing", NULL},
    {"an added flag counts though it is the driver's default",
     "arcrepro flags src/plain.m -- -fobjc-exceptions -fstack-protector -fno-omit-frame-pointer |\n"
     "grep -e '-stack-protector 1' | grep -e -mframe-pointer=all | grep -e ' -fexceptions'",
     0, "-fobjc-exceptions", NULL},
    {"ARC and blocks can be turned off", "arcrepro flags src/plain.m -- -fno-objc-arc -fno-blocks",
     0, "-triple x86_64-apple-macosx10.15.0 -fobjc-runtime=macosx-10.15 src/plain.m\n", NULL},
    {"a target keeps ARC and blocks", "for target in arm64-apple-ios15 aarch64-linux-gnu; do\n"
     "arcrepro flags src/plain.m -- -target $target | grep -e -fblocks | grep -e ' -fobjc-arc '\n"
     "done", 0, "-triple aarch64-unknown-linux-gnu", NULL},
    {"a runtime replaces the default target",
     "arcrepro flags src/plain.m -- -fobjc-runtime=gnustep-2.0 | grep -v apple", 0, " -fobjc-arc ", NULL},
    {"a target replaces a RUN line's, with its runtime and processor",
     "echo '// RUN" ": %clang_cc1 -DOWN -triple x86_64-apple-macos11 -target-cpu haswell "
     "-fobjc-runtime=macosx-11 %s' > a.m\n"
     "arcrepro flags a.m -- -target arm64-apple-ios15 | grep -vE 'x86|haswell|macos' | grep OWN",
     0, "-fobjc-runtime=ios-15", NULL},
    {"a build's outputs are left alone",
     "entry 'ccache cc -MD -MT t.o -MF t.d -o t.o -c ./src/test.m'\n"
     "arcrepro flags -p build | grep -vE 't\\.[od]|ccache'", 0, "-x objective-c src/test.m\n", NULL},
    {"response files nest", "echo \"'-DA=b c' @more\" > flags; echo -DMORE > more\n"
     "entry 'cc @flags src/test.m'; arcrepro flags -p build/compile_commands.json",
     0, "-D 'A=b c' -D MORE", NULL},
    {"response files cannot loop", "echo @loop > loop; arcrepro flags src/plain.m -- @loop",
     2, NULL, "loop: error: response files nest too deeply"},
    {"debug info and modules are dropped with a note",
     "arcrepro flags src/*.m -- -g -fmodules | grep -vE 'debug-info|modules'",
     0, "src/test.m", "note: compiling without -g -fmodules\n"},
    {"a RUN line that is not taken is named",
     "echo '// RUN" ": %clang_cc1 -DMORE -emit-llvm %s' >> src/test.m; arcrepro flags src/test.m",
     0, "-DOWN src/test.m\n", "taking RUN line 1, of 2 configurations"},
    {"an argument stays text, and a link finds its entry", "database <<'END'\n"
     "[{\"directory\": \"..\", \"file\": \"src/plain.m\",\n"
     "  \"arguments\": [\"cc\", \"-DX=$(touch ran)\", \"src/plain.m\"]}]\nEND\n"
     "ln -s src/plain.m link.m; arcrepro flags -p build link.m; test ! -e ran",
     0, "-D 'X=$(touch ran)'", NULL},
    {"a file that the database lacks", "entry 'cc src/test.m'; arcrepro flags -p build src/plain.m",
     2, NULL, "no command for src/plain.m"},
    {"a database without Objective-C", "echo '[]' | database; arcrepro flags -p build",
     2, NULL, "no command for Objective-C"},
    {"a missing database", "arcrepro flags -p src", 2, NULL, "cannot read src/compile_commands.json"},
    {"bad JSON is located", "printf '[\\n{x' | database; arcrepro flags -p build",
     2, NULL, "compile_commands.json:2:2: error:"},
    {"an incomplete entry", "echo '[{\"file\": \"a.m\"}]' | database; arcrepro flags -p build",
     2, NULL, "entry 1 has no \"directory\""},
    {"the driver's objection is shown", "arcrepro flags src/plain.m -- -fno-such-flag",
     2, NULL, "unknown argument: '-fno-such-flag'"},
    {"one compilation at a time", "arcrepro flags src/plain.m -- src/test.m", 2, NULL, "error:"},
    {"all that the driver passes unasked is accepted",
     "for target in arm64-apple-macos14 x86_64-apple-macos11 i386-apple-ios9-simulator \\\n"
     "    armv7-apple-ios9 armv7k-apple-watchos2 x86_64-linux-gnu aarch64-linux-gnu; do\n"
     "  for level in -O0 -O2; do\n"
     "    eval arcrepro cc1 -emit-obj -o /dev/null \"$(arcrepro flags src/plain.m -- \\\n"
     "      -target $target $level -fobjc-arc -fobjc-runtime=ios-9)\"\n"
     "  done\n"
     "done", 0, NULL, NULL},
};
// clang-format on

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(flag_sources) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}
