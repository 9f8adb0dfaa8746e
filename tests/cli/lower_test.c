#include "harness.h"
#include "scenario.h"

static const char prelude[] =
    "mkdir one two\n"
    "echo 'id make(void); void f(id list) { for (id x in list) make(); }' > one/a.m\n"
    "echo 'int two(void) { return 2; }' > two/a.m\n"
    "echo 'int x = y;' > bad.m\n"
    "mac='-triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc'\n"
    "cat > foundation.m <<'END'\n"
    "#import <Foundation/Foundation.h>\n"
    "#import <objc/message.h>\n"
    "#import <os/log.h>\n"
    "void later(NSArray<NSString *> *__nonnull names) NS_SWIFT_NAME(later(_:)) {\n"
    "    dispatch_async(dispatch_get_main_queue(), ^{ NSLog(@\"%@\", names[0]); });\n"
    "}\n"
    "END\n";

// clang-format off
static const Scenario scenarios[] = {
    {"IR goes to stdout", "arcrepro lower one/a.m", 0, "call void @objc_enumerationMutation", NULL},
    {"stdin is Objective-C", "arcrepro lower - < one/a.m", 0, "@llvm.objc.storeStrong", NULL},
    {"stdin with driver flags", "arcrepro lower - -- -target arm64-apple-ios15 < two/a.m",
     0, "arm64-apple-ios15", NULL},
    {"the tree", "arcrepro lower --dump-tree two/a.m", 0, "two", NULL},
    {"bitcode by extension", "arcrepro lower two/a.m -o a.bc; llvm-dis < a.bc", 0, "ret i32 2", NULL},
    {"assembly by --emit", "arcrepro lower two/a.m --emit assembly", 0, "_two:", NULL},
    {"an object file links and runs", "echo 'int two(void); int main(void) { return two(); }' > m.c\n"
     "arcrepro lower two/a.m -o a.o -- -O2 -fobjc-runtime=macosx; cc m.c a.o; ./a.out", 2, NULL, NULL},
    {"several results mirror their folders", "arcrepro lower -j2 one/a.m two/a.m -o out\n"
     "grep -c '^define' out/one/a.ll out/two/a.ll", 0, "out/one/a.ll:1\nout/two/a.ll:1\n", NULL},
    {"a database's relative paths start at its entry", "echo 'int from_header;' > two/h.h\n"
     "echo '[{\"directory\": \"two\", \"file\": \"a.m\", \"command\": "
     "\"cc -target arm64-apple-ios15 -include h.h -c a.m\"}]' > compile_commands.json\n"
     "arcrepro lower -p .", 0, "@from_header = ", NULL},
    {"one failure does not stop the others", "arcrepro lower bad.m two/a.m",
     2, "ret i32 2", "1 of 2 files lowered"},
    {"bad source gets clang's diagnostic", "arcrepro lower bad.m",
     2, NULL, "bad.m:1:9: error: use of undeclared identifier 'y'\nint x = y;\n        ^\n"},
    {"a failure leaves the output alone", "echo old > a.ll; arcrepro lower bad.m -o a.ll || cat a.ll",
     0, "old\n", "error"},
    {"a source is never overwritten", "arcrepro lower two/a.m -o ./two/a.m || cat two/a.m",
     0, "int two", "would overwrite a source"},
    {"nor is another result", "cp two/a.m two/a.c; arcrepro lower two/a.? -o out",
     2, NULL, "would overwrite another file's result"},
    {"several results need a folder", "touch out; arcrepro lower */a.m -o out", 2, NULL, "is a file"},
    {"an unwritable output", "arcrepro lower two/a.m -o none/a.ll", 2, NULL, "cannot write none/a.ll"},
    {"a missing source", "arcrepro lower none.m", 2, NULL, "cannot read none.m"},
    {"an unsupported flag is undecided", "arcrepro lower two/a.m -- -target arm64-apple-ios -ftrapv",
     3, NULL, "'-ftrapv' is not supported"},
    {"edition 3.7 has its limits", "arcrepro lower two/a.m --as 3.7 -- -target arm64-apple-ios",
     3, NULL, "edition 3.7 does not support targets other than x86_64"},
    {"deep nesting needs no more than the large stack",
     "{ printf 'int f(int x) { return '; yes '!' | head -n 3000 | tr -d '\\n'; echo 'x; }'; } > deep.m\n"
     "arcrepro lower deep.m | tail -n 30", 0, "ret i32", NULL},

    {"another compiler's output", "arcrepro lower one/a.m --with clang", 0, "clang version 22", NULL},
    {"another compiler, by its driver", "arcrepro lower two/a.m --with 'clang -O2' -- -DX",
     0, "local_unnamed_addr", NULL},
    {"a wrapper is asked for its headers once in a run, and never remembered",
     "printf '#!/bin/sh\\necho \"$1\" >> starts; exec clang \"$@\"' > cc; chmod +x cc\n"
     "export XDG_CACHE_HOME=$PWD/cache; cp two/a.m b.m\n"
     "arcrepro lower two/a.m b.m -j1 --with ./cc > a.ll; test ! -e cache; grep -c resource-dir starts",
     0, "1\n", NULL},
    {"a compiler's answer is remembered, and a damaged one asked for again",
     "export XDG_CACHE_HOME=$PWD/cache; printf '#include <stddef.h>\\nsize_t n;' > h.m\n"
     "arcrepro lower h.m --with clang > a.ll; set -- cache/arcrepro/resource-dirs/*; echo /none > \"$1\"\n"
     "arcrepro lower h.m --with clang | cmp - a.ll; test \"$(cat \"$1\")\" = \"$(clang -print-resource-dir)\"",
     0, NULL, NULL},
    {"a compiler's own headers are found, also through a wrapper",
     "printf '#!/bin/sh\\nexec clang \"$@\"' > cc; chmod +x cc; echo '#include <stddef.h>' > h.m\n"
     "echo 'size_t n;' >> h.m; arcrepro lower h.m --with clang > a.ll; arcrepro lower h.m --with ./cc | cmp - a.ll",
     0, NULL, NULL},
    {"a missing compiler", "arcrepro lower one/a.m --with ./none", 2, NULL, "none"},
    {"a crashing compiler", "printf '#!/bin/sh\\nkill -ABRT $$' > cc; chmod +x cc\n"
     "arcrepro lower one/a.m --with ./cc", 2, NULL, "signal"},

    {"Foundation for Darwin", "arcrepro lower foundation.m --foundation gnustep",
     0, "@dispatch_async", NULL},
    {"Foundation for Linux, and for another compiler", "arcrepro lower foundation.m --with clang "
     "--foundation gnustep -- -fobjc-arc -fblocks -fobjc-runtime=gnustep-2.0", 0, "@dispatch_async", NULL},
    {"Foundation's flags suit clang", "eval clang \"$(arcrepro flags --foundation gnustep)\" "
     "-target arm64-apple-macos14 -fobjc-arc -fsyntax-only foundation.m", 0, NULL, NULL},

    {"cc1 names its output after its input", "arcrepro cc1 $mac -emit-llvm two/a.m; cat two/a.ll",
     0, "ret i32 2", NULL},
    {"cc1 only parses unless asked for more", "arcrepro cc1 $mac two/a.m; ls two", 0, "a.m\n", NULL},
    {"cc1 has clang's status for an error", "arcrepro cc1 $mac -emit-llvm -o - bad.m", 1, NULL, "error"},
    {"cc1 verifies a large module while it prints it",
     "seq -f 'void f%g(id x) {}' 800 > big.m; arcrepro cc1 $mac -fblocks -emit-llvm -o - big.m | grep -c ^define\n"
     "echo 'void g(id x) { do { break; } while (^{ f1(x); }); }' >> big.m; arcrepro cc1 $mac -fblocks -emit-llvm -o - big.m > out || test ! -s out",
     0, "800\n", "big.m:801:6: error: cannot lower this, as its IR would be invalid"},
    {"cc1 tells a refusal from an error", "arcrepro cc1 -fobjc-gc two/a.m", 3, NULL, "garbage collection"},
    {"only cc1 prints edition 3.7's sret bare",
     "echo 'struct S { long a[4]; } s; struct S f(void) { return s; }' > s.m\n"
     "arcrepro lower --as 3.7 s.m | grep -F 'sret(%struct.S)' > /dev/null\n"
     "arcrepro cc1 --as 3.7 $mac -emit-llvm -o - s.m", 0, "sret %agg.result", NULL},
    {"cc1 starts no compiler", "PATH=$1 arcrepro cc1 --as=22 $mac -O2 -emit-llvm -o - one/a.m",
     0, "local_unnamed_addr", NULL},
    {"optimised code is clang's", "for level in -O1 -O2 -Os; do\n"
     "  flags=\"$mac $level -target-cpu penryn -S -fno-verbose-asm -o - one/a.m\"\n"
     "  arcrepro cc1 $flags | grep -v ident > ours; clang -cc1 $flags | grep -v ident | diff ours -\n"
     "done; cat ours", 0, "_objc_enumerationMutation", NULL},
};
// clang-format on

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(lower_command) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}
