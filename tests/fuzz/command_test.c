/* `fuzz` and `reduce`, with clang 22 and with wrappers that make it misbehave. */
#include "harness.h"
#include "scenario.h"

static const char prelude[] =
    "cat > crashing <<'END'\n"
    "#!/bin/sh\n"
    "[ \"$1\" = -cc1 ] || exec clang \"$@\"\n"
    "source=$(cat)\n"
    "case $source in *@synchronized*) kill -SEGV $$;; esac\n"
    "printf '%s\\n' \"$source\" | clang \"$@\"\n"
    "END\n"
    "cat > forgetful <<'END'\n"
    "#!/bin/sh\n"
    "clang \"$@\" | sed '/call void @llvm.objc.destroyWeak/d'\n"
    "END\n"
    "cat > older <<'END'\n"
    "#!/bin/sh\n"
    "[ \"$1\" = --version ] && echo 'clang version 18.1.7' || exec clang \"$@\"\n"
    "END\n"
    /* At -O2 it deletes each retain that has a release later in its basic block. */
    "cat > hasty <<'END'\n"
    "#!/bin/sh\n"
    "case \" $* \" in *' -O2 '*) ;; *) exec clang \"$@\";; esac\n"
    "clang \"$@\" | sed -Ez ':again\n"
    "s/tail call ptr @llvm.objc.retain\\(ptr (%[a-z0-9.]+)\\)[^\\n]*((\\n  [^\\n]*)*)"
    "\\n[a-z ]*@llvm.objc.release\\(ptr \\1\\)[^\\n]*/bitcast ptr \\1 to ptr\\2/\n"
    "t again'\n"
    "END\n"
    "chmod +x crashing forgetful older hasty\n"
    "cat > parts.h <<'END'\n"
    "#define TWICE(x) x; x;\n"
    "int unrelated(int);\n"
    "void use(id);\n"
    "END\n"
    "cat > big.m <<'END'\n"
    "#include \"parts.h\"\n"
    "int other(int n) { return unrelated(n) + 1; }\n"
    "void f(id a, int n) {\n"
    "    while (other(n)) { /* twice */ @synchronized (a) { TWICE(use(a)) } }\n"
    "}\n"
    "END\n"
    "echo 'int one(void) { return 1; } int needle;' > plain.m\n";

// clang-format off
static const Scenario scenarios[] = {
    {"programs compile, and are sound in edition spec",
     "arcrepro fuzz --as spec --seed 101 --count 40 --out found --format json || [ $? = 3 ]", 0, "\"rejected\": 0", NULL},
    {"edition 22 gives clang's IR for them",
     "arcrepro fuzz --with clang --only difference --only our-crash --count 25 --out found",
     0, "0 did not compile; 0 causes", NULL},
    {"and for programs of Objective-C++",
     "arcrepro fuzz --language objective-c++ --with clang --only difference --only our-crash --count 25 --out found",
     0, "0 causes", NULL},
    {"no other language is written", "arcrepro fuzz --language c --count 1 --out found", 2, NULL, "--language"},
    {"a difference that only LLVM's passes bring out is found, with flags that show it",
     "printf '#!/bin/sh\\ncase \"$*\" in *-disable-llvm-passes*) exec clang \"$@\";; esac\\n"
     "clang \"$@\" | sed \"s/ret i32 3/%%x = add i32 1, 2 ret i32 %%x/\"\\n' > skewed; chmod +x skewed\n"
     "printf '// RUN: %%clang_cc1 -triple arm64-apple-macosx14 -O1 -disable-llvm-passes %%s\\nint f(void) { return 3; }\\n' > sum.m\n"
     "arcrepro reduce sum.m --with ./skewed -o small.m; grep -q disable-llvm small.m || cat small.m",
     0, "ret in place of add, after LLVM's passes", ""},
    {"a wrong value is a fault before it is a difference",
     "printf '#!/bin/sh\\nclang \"$@\" | sed \"s/ret i32 3/ret i32 4/\"\\n' > skewed; chmod +x skewed\n"
     "echo 'int f(void) { return 3; }' > sum.m; arcrepro reduce sum.m --with ./skewed",
     0, "unsound: wrong behaviour when it is run", NULL},
    {"a fault of clang's is found, reduced and confirmed",
     "arcrepro fuzz --with clang --seed 2 --count 1 --out found 2> log || arcrepro verify found/*.m --with clang",
     1, "1 faulty", ""},
    {"under a control, a wrapper's fault is found, with its evidence, and nothing else is",
     "arcrepro fuzz --with ./hasty --against clang --count 3 --out found > log 2>&1 || [ $? = 1 ]\n"
     "ls found; grep -q 'may be freed.*call void @' log; grep -q 'clang gets wrong too' log\n"
     "grep -q 'It is sound with clang' found/*; arcrepro verify found/* --with clang > log\n"
     "arcrepro verify found/* --with ./hasty | grep -o '.unprotected-use.'",
     0, "unsound-3-1.m\n[unprotected-use]\n", NULL},
    {"a compiler has no finding against itself",
     "arcrepro fuzz --with clang --against clang --count 3 --out found", 0, "that clang gets wrong too", NULL},
    {"what the control cannot compile is undecided",
     "printf '#!/bin/sh\\n[ \"$1\" != -cc1 ]\\n' > refusing; chmod +x refusing\n"
     "arcrepro fuzz --with clang --against ./refusing --seed 2 --count 1 --out found", 3, "1 could not be fully judged", NULL},
    {"a missing control is an error", "arcrepro fuzz --with clang --against no-such-clang --out found", 2, NULL, "no-such-clang"},
    {"a wrapper's pipe does not hide a crash",
     "printf '#!/bin/sh\\n[ \"$1\" = -cc1 ] || exec clang \"$@\"\\n(echo Stack dump: >&2; false) | cat\\n' > piped; chmod +x piped\n"
     "arcrepro reduce plain.m --with ./piped", 0, "./piped crashes", NULL},
    {"a fault after the passes comes before a difference in front of them",
     "printf '#!/bin/sh\\n./hasty \"$@\" | sed s/noundef//\\n' > both; chmod +x both\n"
     "printf '%s\\n' '// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-arc -O2 -disable-llvm-passes %s' \\\n"
     "  'id g; void use(id), work(void); void f(void) { id x = g; work(); use(x); }' > held.m\n"
     "arcrepro reduce held.m --with ./both", 0, "unsound: unprotected-use, after LLVM's passes", NULL},
    {"the same seeds give the same programs",
     "arcrepro fuzz --as spec --seed 3 --count 3 --keep-all -j1 --out a > /dev/null\n"
     "arcrepro fuzz --as spec --seed 4 --count 2 --keep-all -j2 --out b > /dev/null\n"
     "cmp a/program-5.m b/program-5.m; ls b", 0, "program-4.m\nprogram-5.m\n", NULL},
    {"flags must allow the programs", "arcrepro fuzz --with clang --out found -- -target arm64-apple-ios15 -fno-blocks",
     2, NULL, "cannot compile ARC, blocks and __weak"},
    {"a missing compiler is an error", "arcrepro fuzz --with no-such-clang --out found", 2, NULL, "no-such-clang"},
    {"--only leaves the other kinds out",
     "arcrepro fuzz --with ./forgetful --count 4 --only our-crash --out found", 0, "0 causes", NULL},
    {"a second campaign keeps the first one's findings, and their notes",
     "go() { arcrepro fuzz --with ./forgetful --only unsound --seed 6 --count 1 --keep-all --out found > log 2>&1 || [ $? = 1 ]; }\n"
     "go; ls found > first; go; ls found | cmp - first\n"
     "for f in found/*; do echo '// my note' >> $f; done; cp -r found noted; go\n"
     "for f in $(cat first); do cmp found/$f noted/$f; done; ls found; grep -c 'found/unsound-6-1.2.m' log",
     0, "program-6.2.m\nprogram-6.m\n", NULL},
    {"a link among the findings is not written through",
     "mkdir found; ln -s ../plain.m found/program-1.m; cp plain.m old.m\n"
     "arcrepro fuzz --as spec --count 1 --keep-all --out found > log; cmp plain.m old.m; ls found", 0, "program-1.2.m", NULL},
    {"a finding of format 1 opens",
     "printf '%s\\n' '// arcrepro finding 1, unsound, from seed 1' \\\n"
     "  '// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -emit-llvm -o - %s' \\\n"
     "  'void f(id x) { (__strong id){x}; }' \"// clang-22's IR is unsound: over-release.\" > old.m\n"
     "arcrepro reduce old.m --with clang > log; arcrepro verify old.m --with clang", 1, "1 faulty", NULL},
    {"another release cannot be compared", "arcrepro fuzz --with ./older --only difference --count 1 --out found",
     2, NULL, "cannot look for a difference with ./older"},
    {"nor can an edition", "arcrepro fuzz --as 22 --only difference --count 1 --out found", 2, NULL, "cannot look for a difference"},
    {"a kind that is skipped leaves the campaign undecided",
     "arcrepro fuzz --with ./older --only difference --only our-crash --count 1 --out found", 3, "0 causes", "cannot look for a difference"},
    {"so does a program that never reaches the verifier",
     "printf '#!/bin/sh\\n[ \"$1\" = -cc1 ] || exec clang \"$@\"\\nkill -SEGV $$\\n' > dying; chmod +x dying\n"
     "arcrepro fuzz --with ./dying --only unsound --count 2 --out found", 3, "2 could not be fully judged, the first at seed 1", NULL},
    {"no programs are no campaign", "arcrepro fuzz --count 0 --out found", 2, NULL, "--count takes a whole number from 1"},
    {"nor is no time", "arcrepro fuzz --seconds 0 --out found", 2, NULL, "--seconds takes a whole number from 1"},
    {"a version that cannot be asked is undecided",
     "echo 'void f(id x) { (__strong id){x}; }' > known.m; arcrepro reduce known.m --with clang --versions no-such-clang",
     3, "cannot be run", "cannot tell whether 'no-such-clang' has the finding"},
    {"findings need a folder", "arcrepro fuzz --count 1", 2, NULL, "--out"},
    {"a crash is reduced until it needs no header",
     "arcrepro reduce big.m --with ./crashing -o small.m; rm parts.h\n"
     "grep -c 'other\\|use\\|while\\|twice' small.m || arcrepro lower small.m > /dev/null; cat small.m",
     0, "@synchronized", NULL},
    {"a large system header leaves only what the finding needs",
     "{ echo '#pragma clang system_header'; echo 'typedef void (^Old)();'; seq -f 'int unused%g(Old);' 3000\n"
     "  echo '@interface Box'; echo '- (id)size; - (void)setItem:(id)x; - (id)item;'; echo @end; } > large.h\n"
     "printf '#include \"large.h\"\\nvoid f(Box *b) { __weak id w = b.item = b; }\\n' > uses.m\n"
     "arcrepro reduce uses.m --with ./forgetful > small.m; ! grep 'include\\|unused' small.m && cat small.m",
     0, "__weak id w", NULL},
    {"a known fault is named by its correction",
     "echo 'void f(id x) { (__strong id){x}; }' > known.m; arcrepro reduce known.m --with clang",
     0, "over-release. A known fault: initializes_scalar_literals.", NULL},
    {"so is one whose smallest program has a second",
     "echo 'id keep(id (^)(void)); void f(void) { for (__block id x in keep(^{ return x; })) {} }' > two.m\n"
     "arcrepro reduce two.m --as 22", 0, "A known fault: initializes_element_first.", NULL},
    {"each version is asked", "arcrepro reduce big.m --with ./crashing --versions ./crashing,clang",
     0, "// ./crashing   has it\n// clang        does not have it\n", NULL},
    {"a finding under driver flags is confirmed without them",
     "echo 'void f(id x) { __weak id w = x; }' > weak.m\n"
     "arcrepro reduce weak.m --with ./forgetful -o small.m -- -target arm64-apple-ios17 -fobjc-arc\n"
     "grep -q 'clang_cc1 -triple arm64-apple-ios17' small.m; arcrepro verify small.m --with ./forgetful",
     1, "[weak-not-destroyed]", NULL},
    {"a command can be the judge", "arcrepro reduce plain.m --with clang --test 'grep -q needle' | grep -v '^//'",
     0, "int needle;\n", NULL},
    {"it must succeed to begin with", "arcrepro reduce plain.m --with clang --test false", 2, NULL, "the test fails"},
    {"a sound file has nothing to reduce", "arcrepro reduce plain.m --with clang", 2, NULL, "nothing to reduce"},
    {"bad source gets its diagnostics", "echo 'int x = y;' > bad.m; arcrepro reduce bad.m --with clang",
     2, NULL, "undeclared identifier"},
    {"the input is never overwritten", "ln -s big.m link.m; arcrepro reduce big.m -o link.m", 2, NULL, "overwrite"},
};
// clang-format on

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(fuzz_commands) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}
