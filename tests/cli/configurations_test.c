/* Every way that a file is compiled gets judged, from RUN lines, folders and real builds. */
#include "harness.h"
#include "scenario.h"

#define RUN                                                                                        \
    "// RUN"                                                                                       \
    ": "

/* src/bad.m leaks under ARC, unless FINE is defined. */
static const char prelude[] =
    "mkdir -p src build\n"
    "cat > src/bad.m <<'END'\n"
    "void use(id); int again(void (^)(void));\n"
    "#ifndef FINE\n"
    "void test(id x) { for (; again(^{ use(x); });) {} }\n"
    "#endif\n"
    "END\n"
    "arc='-target arm64-apple-ios15 -fobjc-arc'\n"
    "cc1='%clang_cc1 -triple arm64-apple-ios15 -fblocks -emit-llvm -o - %s'\n"
    "entries() {\n"
    "  for command; do printf '{\"directory\": \"%s/build\", \"file\": \"%s\", \"command\": "
    "\"%s\"},' \\\n"
    "    \"$PWD\" \"${command##* }\" \"$command\"; done | sed 's/.*/[&]/; s/,]$/]/' \\\n"
    "    > build/compile_commands.json\n"
    "}\n"
    "triple() { entries \"$* -c ../src/bad.m\"; arcrepro flags -p build | grep -oe '-triple [^ "
    "]*'; }\n";

// clang-format off
static const Scenario scenarios[] = {
    {"a target does not turn ARC off", "arcrepro verify src/bad.m -- -target arm64-apple-macos14",
     1, "1 faulty", NULL},
    {"nor does a level or a folder", "arcrepro verify src/bad.m --with clang -- -O2 -I.",
     1, "1 faulty", NULL},
    {"a second RUN line", "printf '%s\\n' \"" RUN "$cc1\" \"" RUN "$cc1 -fobjc-arc\" >> src/bad.m\n"
     "arcrepro verify src/bad.m", 1, "faulty: test (RUN line 6): ", NULL},
    {"equal RUN lines are judged once",
     "printf '%s\\n' \"" RUN "$cc1 -fobjc-arc\" \"" RUN "$cc1 -fobjc-arc | wc\" >> src/bad.m\n"
     "arcrepro verify src/bad.m", 1, "4 functions", NULL},
    {"a RUN line for the driver", "echo \"" RUN "%clang $arc -DFINE -S -o - %s\" >> src/bad.m\n"
     "arcrepro verify src/bad.m", 0, "0 functions", NULL},
    {"a RUN line that is meant to fail is no configuration",
     "printf '%s\\n' \"" RUN "not $cc1 -bad\" \"" RUN "$cc1 -fobjc-arc\" >> src/bad.m\n"
     "arcrepro verify src/bad.m", 1, "faulty: test: ", NULL},
    {"a RUN line that cannot be read is undecided",
     "printf '%s\\n' \"" RUN "$cc1 -DFINE\" \"" RUN "$cc1 -fobjc-arc '\" >> src/bad.m\n"
     "arcrepro verify src/bad.m", 3, "0 functions", "bad.m:6:"},
    {"so is one whose compiler is an unknown substitution",
     "printf '%s\\n' \"" RUN "$cc1 -DFINE\" \"" RUN "%compile %s\" >> src/bad.m\n"
     "arcrepro verify src/bad.m", 3, "0 functions", "cannot tell with what flags"},
    {"the file under another name",
     "printf '%s\\n' \"" RUN "$cc1 -DFINE\" \"" RUN "${cc1%\\%s} %S/../src/bad.m -fobjc-arc\" >> src/bad.m\n"
     "arcrepro verify src/bad.m", 1, "faulty: test (RUN line 6): ", NULL},
    {"a source that the test makes is undecided",
     "printf '%s\\n' \"" RUN "$cc1 -DFINE\" \"" RUN "cp %s %t.m; ${cc1%\\%s} %t.m\" >> src/bad.m\n"
     "arcrepro verify src/bad.m", 3, "0 functions", "a source that the test makes"},
    {"so is a compiler behind a launcher",
     "printf '%s\\n' \"" RUN "$cc1 -DFINE\" \"" RUN "xcrun clang -c %s\" >> src/bad.m\n"
     "arcrepro verify src/bad.m", 3, "0 functions", "cannot tell with what flags"},
    {"each branch of %if",
     "echo \"" RUN "$cc1 -fobjc-arc %if a %{ %if shell %{-DFINE%} %} %else %{-DFINE%}\" >> src/bad.m\n"
     "arcrepro verify src/bad.m", 1, "1 faulty", NULL},
    {"a refusal names its configuration",
     "printf '%s\\n' \"" RUN "$cc1 -DFINE\" \"" RUN "$cc1 -ftrapv\" >> src/bad.m\n"
     "arcrepro diff src/bad.m --to clang", 3, "could not be compared", "flags of RUN line 6"},
    {"SARIF has the refusal, and no success",
     "arcrepro verify src/bad.m --format sarif -- -ftrapv | tr -d ' \\n' | grep 'Successful.:false.*ftrapv'",
     0, "\"uri\":\"src/bad.m\"", "not supported"},
    {"JSON has what could not even be planned", "arcrepro verify none.m --format json",
     2, "\"message\": \"cannot read none.m", "cannot read"},
    {"diff takes every RUN line", "printf '%s\\n' \"" RUN "$cc1\" \"" RUN "$cc1 -fobjc-arc\" >> src/bad.m\n"
     "arcrepro diff src/bad.m --to spec --format json", 1, "\"configuration\": \"RUN line 6\"", NULL},
    {"folders", "mkdir src/deep; mv src/bad.m src/deep; echo 'void f(void) {}' > src/good.m\n"
     "arcrepro diff src --to clang; arcrepro verify src", 1, "5 functions: 4 sound, 1 faulty", NULL},
    {"a folder's .M files, and its Inputs unless it is a lit suite",
     "cp src/bad.m src/a.M; mkdir src/Inputs; mv src/bad.m src/Inputs; arcrepro verify src", 1, "2 faulty", NULL},
    {"a dangling link in a folder", "ln -s gone src/a.m; arcrepro verify src", 2, "1 faulty", "cannot read src/a.m"},
    {"a folder with nothing to judge", "arcrepro verify build", 2, NULL, "no Objective-C in build"},

    {"a second entry", "entries \"cc $arc -DFINE -c ../src/bad.m\" \"cc $arc -c ../src/bad.m\"\n"
     "arcrepro verify -p build", 1, "faulty: test (entry 2): ", NULL},
    {"entries that differ only in their outputs",
     "entries \"cc $arc -o a.o -c ../src/bad.m\" \"cc $arc -o b.o -c ../src/bad.m\"\n"
     "arcrepro verify -p build", 1, "4 functions", NULL},
    {"Objective-C++, and Objective-C by -x", "cp src/bad.m src/a.mm; cp src/bad.m src/b.c\n"
     "entries \"c++ $arc -c ../src/a.mm\" \"cc $arc -x objective-c -c ../src/b.c\" 'cc -c missing.c'\n"
     "arcrepro verify -p build --with clang", 1, "2 faulty", NULL},
    {"a folder of a database", "mkdir other; cp src/bad.m other\n"
     "entries \"cc $arc -c ../src/bad.m\" \"cc $arc -c ../other/bad.m\"\n"
     "arcrepro verify -p build other | grep -v src/", 0, "4 functions", NULL},
    {"a command for several files", "cp src/bad.m src/a.m\n"
     "entries \"cc $arc -c ../src/a.m ../src/bad.m\"; arcrepro verify -p build", 1, "4 functions", NULL},
    {"an entry for cc1", "entries \"cc $arc -DFINE -c ../src/bad.m\" \"clang -cc1 -triple arm64-apple-ios15 -fobjc-arc \\\n"
     "-fblocks -emit-obj -main-file-name bad.m -dependency-file a.d -MT a.o -debug-info-kind=standalone -o a.o ../src/bad.m\"\n"
     "arcrepro verify -p build", 1, "faulty: test (entry 2): ", "compiling without"},
    {"the language is that of the -x before the file", "cp src/bad.m src/b.c\n"
     "entries \"cc $arc --language=objective-c -c ../src/b.c\" \"cc $arc -c ../src/bad.m\"\n"
     "sed -i 's|-c ../src/b[a-z.]*|& -x c other.c|g' build/*.json; arcrepro verify -p build", 1, "2 faulty", NULL},
    {"the linker's -E is not the driver's",
     "entries \"cc $arc -Xlinker -E ../src/bad.m\"; arcrepro verify -p build", 1, "1 faulty", NULL},
    {"an entry that is not understood is undecided",
     "entries \"cc $arc -DFINE -c ../src/bad.m\" \"env CCC_OVERRIDE_OPTIONS=+-DX cc $arc -c ../src/bad.m\"\n"
     "arcrepro verify -p build", 3, "0 functions", "cannot tell how entry 2 compiles this"},
    {"so is one that a shell hides", "entries \"sh -c 'cc $arc -c ../src/bad.m' # ../src/bad.m\"\n"
     "sed -i 's| # [^\"]*||' build/*.json; arcrepro verify -p build", 3, NULL, "not among its arguments"},
    {"instrumentation is refused", "entries \"cc $arc -DFINE -fsanitize=null -c ../src/bad.m\"\n"
     "arcrepro verify -p build -- -fno-sanitize=all; arcrepro verify -p build", 3, "0 functions", "sanitizers"},
    {"or given to the compiler, as debug info is",
     "printf '#!/bin/sh\\necho \"$@\" >> words; exec clang \"$@\"' > cc; chmod +x cc\n"
     "entries \"cc $arc -DFINE -g -fsanitize=null --coverage -c ../src/bad.m\"\n"
     "arcrepro verify -p build --with ./cc; ls build/*.gcno 2>/dev/null || cat build/words",
     0, "-g -fsanitize=null -fprofile-arcs", NULL},
    {"but AddressSanitizer's frames are not judged",
     "arcrepro verify src/bad.m --with clang -- -fsanitize=address", 3, "shadow memory", NULL},
    {"lower writes each configuration",
     "entries \"cc $arc -DFINE -c ../src/bad.m\" \"cc $arc -c ../src/bad.m\"\n"
     "arcrepro lower -p build -o ir; grep -l define ir/*", 0, "ir/bad.2.ll\n", NULL},
    {"one result takes the first configuration, and says so",
     "entries \"cc $arc -DFINE -c ../src/bad.m\" \"cc $arc -c ../src/bad.m\"\n"
     "arcrepro lower -p build src/bad.m -o a.ll; ! grep define a.ll",
     0, NULL, "first of 2 configurations: entry 1"},

    {"the target in a compiler's name", "triple /opt/aarch64-linux-gnu-clang-19",
     0, "aarch64-unknown-linux-gnu", NULL},
    {"a name with no target in it", "triple my-own-clang -target arm64-apple-ios15", 0, "ios15", NULL},
    {"-target outranks the name", "triple aarch64-linux-gnu-clang -target armv7-apple-ios9", 0, "ios9", NULL},
    {"-arch alone", "triple cc -arch arm64 -fobjc-arc", 0, "arm64-apple-macosx", NULL},
    {"-arch and a system", "triple cc -arch arm64 -miphoneos-version-min=15.0", 0, "arm64-apple-ios15", NULL},
    {"-arch and an SDK", "mkdir iPhoneOS17.2.sdk; triple cc -arch arm64 -isysroot ../iPhoneOS17.2.sdk",
     0, "arm64-apple-ios17.2", NULL},
    {"two architectures", "entries 'cc -arch x86_64 -arch arm64 -Xarch_x86_64 -DFINE -fobjc-arc -c ../src/bad.m'\n"
     "arcrepro verify -p build | grep -v x86", 0, "test (entry 1, arm64)", NULL},
    {"two added architectures", "arcrepro verify src/bad.m -- -arch x86_64 -arch arm64", 1, "2 faulty", NULL},
    {"xcrun", "triple xcrun --sdk iphoneos clang -arch arm64 -mios-version-min=14", 0, "arm64-apple-ios14", NULL},
    {"xcrun alone is a Mac", "triple /usr/bin/xcrun clang -fobjc-arc", 0, "-apple-macosx", NULL},
    {"launchers and their settings",
     "triple env -u A MACOSX_DEPLOYMENT_TARGET=13.0 CC=clang ccache distcc clang", 0, "macosx13", NULL},
    {"an unknown compiler behind a launcher", "triple ccache mycc $arc", 0, "ios15", NULL},
    {"caches and debug info", "entries \"cc $arc -ivfsstatcache /no/such -gmodules -gcodeview "
     "-gno-strict-dwarf -gsimple-template-names -fno-limit-debug-info -c ../src/bad.m\"\n"
     "arcrepro verify -p build", 1, "1 faulty", "compiling without -gmodules"},

    {"CMake's precompiled header", "echo '#define FINE' > build/p.h; echo junk > build/p.h.pch; touch build/p.h.m\n"
     "entries \"cc $arc -Winvalid-pch -fpch-instantiate-templates -Xclang -emit-pch -Xclang -include "
     "-Xclang p.h -x objective-c-header -o p.h.pch -c p.h.m\" \\\n"
     "  \"cc $arc -Winvalid-pch -Xclang -include-pch -Xclang p.h.pch -Xclang -include -Xclang p.h -c ../src/bad.m\"\n"
     "arcrepro lower -p build >/dev/null; arcrepro diff -p build --to clang; arcrepro verify -p build",
     0, "0 functions: 0 sound", NULL},
    {"a header beside its precompiled form", "echo '#define FINE' > p.h; echo junk > p.h.gch\n"
     "arcrepro diff src/bad.m --to clang -- -include p.h; arcrepro verify src/bad.m -- $arc -include p.h",
     0, "0 functions: 0 sound", NULL},
    {"a precompiled header without its source is refused",
     "entries \"cc $arc -include-pch gone.pch -c ../src/bad.m\"; arcrepro verify -p build",
     3, NULL, "precompiled headers"},

    {"reports name files from the current folder", "entries \"cc $arc -c ../src/bad.m\"\n"
     "{ arcrepro verify -p build; arcrepro verify -p build --with clang --format sarif\n"
     "  for format in text json html; do arcrepro explain -p build src/bad.m --format $format; done\n"
     "  arcrepro diff -p build --to spec; } > log || ! grep -F ../ log; grep '^src/bad.m:3:' log",
     0, "faulty", NULL},
    {"so do diagnostics", "echo 'int x = y;' > src/h.h; echo '#include \"h.h\"' > src/bad.m\n"
     "entries \"cc $arc -c ../src/bad.m\"; arcrepro lower -p build 2>&1 | grep -A1 '^src/h.h:1:9'",
     0, "int x = y;", NULL},
    {"a compiler's line tables keep whole paths",
     "entries \"cc $arc -ffile-prefix-map=$PWD=/gone -c $PWD/src/bad.m\"\n"
     "arcrepro verify -p build --with clang | grep \"^$PWD/src/bad.m:3:\"", 0, "faulty", NULL},
};
// clang-format on

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(configurations) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}
