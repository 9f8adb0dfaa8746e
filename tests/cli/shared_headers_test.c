#include "harness.h"
#include "scenario.h"

/* `sources OPENING BODY` writes three files, in which N is the file's number. `alike FLAGS` lowers
 * them with and without sharing, fails unless all that they give is the same, and prints the
 * account of what was shared, the diagnostics and the IR. */
static const char prelude[] =
    "mkdir sys inc src tmp\n"
    "cat > sys/lib.h <<'END'\n"
    "#pragma once\n"
    "#ifdef WIDE\n"
    "typedef long Number;\n"
    "#else\n"
    "typedef int Number;\n"
    "#endif\n"
    "@protocol Named - (id)name; @end\n"
    "__attribute__((objc_root_class)) @interface Root { @private id hidden; @public id open; }\n"
    "@property id item; @end\n"
    "@interface Root (More) <Named> @property id extra; @end\n"
    "void use(id);\n"
    "END\n"
    "sources() { for n in 1 2 3; do\n"
    "    printf '%b\\n%b\\n' \"$1\" \"${2:-Number fN(void) { return N; \\175}\" |\n"
    "    sed -E \"s/N\\\\b/$n/g\" > src/$n.m; done; }\n"
    "run() { mode=$1; shift; ARCREPRO_SHARED_HEADERS=$mode TMPDIR=$PWD/tmp arcrepro ${what:-lower} "
    "\\\n"
    "    -j1 src/*.m -- -target ${target:-arm64-apple-macos14} -fobjc-arc -isystem sys -Iinc "
    "\"$@\" \\\n"
    "    > $mode.out 2> $mode.err || echo \"status $?\" >> $mode.out; }\n"
    "alike() { run off \"$@\"; run explain \"$@\"; rmdir tmp\n"
    "    grep -v -e 'shared headers' -e 'files open with' explain.err | diff off.err -\n"
    "    diff off.out explain.out; cat explain.err explain.out; }\n";

#define SHARED "3.m: note: using the shared headers\n"
#define ALONE "3.m: note: not using the shared headers: "
#define NOBODY "but those headers cannot be shared: "

// clang-format off
static const Scenario scenarios[] = {
    {"another edition shares them too, and has its own version",
     "sources '#import <lib.h>' 'int vN = __clang_major__;'; what='lower --as 19' alike > all; grep -q '3.m: note: using' all; cat all",
     0, "@v3 = global i32 19", NULL},
    {"a subclass is laid out after the ivars that its own file adds to a shared class",
     "sources '#import <lib.h>' '@interface Root () { id more; } @end @interface SubN : Root { @public id own; } @end"
     " @implementation SubN @end'; alike", 0, "Sub3.own\" = global i32 24", NULL},
    {"a system header is shared", "sources '#import <lib.h>'; alike", 0, SHARED, NULL},
    {"so is one behind a comment, an own header and its guard",
     "for n in 1 2 3; do printf '// a\\n#ifndef H%s\\n#define H%s\\n#import <lib.h>\\n@class A;\\n#endif\\n' $n $n > src/$n.h; done\n"
     "sources '/* Licence */\\n#if !__has_feature(objc_arc)\\n#error no\\n#endif\\n#import \"N.h\"'; alike",
     0, SHARED, NULL},
    {"and a project's own, under its relative name",
     "echo 'static inline const char *where(void) { return __FILE__; } void old(void) __attribute__((deprecated));' > src/own.h\n"
     "sources '#import <lib.h>\\n#import \"own.h\"' 'const char *fN(void) { old(); return where(); }'; alike",
     0, SHARED, NULL},
    {"and what -include adds", "sources ''; alike -include sys/lib.h", 0, SHARED, NULL},
    {"and a header with a guard macro",
     "printf '#ifndef G\\n#define G\\ntypedef int Number;\\n#endif\\n' > sys/g.h; sources '#include <g.h>'; alike",
     0, SHARED, NULL},
    {"a database's own outputs and folder do not matter",
     "sources '#import <lib.h>'; for n in 1 2 3; do\n"
     "echo '{\"directory\": \"src\", \"file\": \"'$n'.m\", \"command\": \"cc -target arm64-apple-ios15 -I../sys -c '$n'.m -o '$n'.o -MD -MF '$n'.d\"}'\n"
     "done | paste -sd, | sed 's/.*/[&]/' > compile_commands.json\n"
     "ARCREPRO_SHARED_HEADERS=explain arcrepro lower -j1 -p .", 0, "@f3", SHARED},
    {"files with other flags are apart",
     "sources '#import <lib.h>'; sed -i '1i // RUN: %clang_cc1 -triple arm64-apple-ios15 -Isys %s' src/*.m\n"
     "sed 's/-Isys/-DWIDE &/;s/3/4/g' src/3.m > src/4.m; ARCREPRO_SHARED_HEADERS=explain arcrepro lower -j1 src/*.m",
     0, "i64 @f4", "3 files open with"},
    {"verify shares too", "sources '#import <lib.h>'; what=verify; alike", 0, "3 functions: 3 sound", NULL},
    {"without a temporary folder nothing is shared",
     "sources '#import <lib.h>'; rmdir tmp; run explain; cat explain.*", 0, "@f3", NULL},

    {"definitions keep their order",
     "echo 'static int b(void); int first(void) { return b(); } static int unused(void) { return 0; } int t; static id s;\n"
     "static int b(void) { return t; } __attribute__((used)) static int kept = 1; inline int c(void) { return 1; }' >> sys/lib.h\n"
     "sources '#import <lib.h>' 'extern int c(void); int t = N; int fN(void) { return b(); }'; alike", 0, SHARED, NULL},
    {"classes keep their members and access",
     "sources '#import <lib.h>' '@interface AN : Root <Named> @property id extra; @end\\n@implementation AN\\n"
     "static int aN(void) { return 1; } - (id)name { aN(); use(self.item); return open; } int bN;\\n@end\\n"
     "@implementation Root (More) @dynamic extra; - (id)name { return hidden; } @end'; alike", 0, SHARED, NULL},
    {"a protocol that a macro declares, for GNUstep's runtime",
     "printf '#define P(n) @protocol P##n <Named> @end\\nP(x)\\n' >> sys/lib.h\n"
     "sources '#import <lib.h>' 'id fN(void) { return (id)@protocol(Px); }'; target=x86_64-linux-gnu; alike -fobjc-runtime=gnustep-2.0", 0, SHARED, NULL},
    {"__COUNTER__ goes on counting", "echo 'enum { A = __COUNTER__, B = __COUNTER__ };' >> sys/lib.h\n"
     "sources '#import <lib.h>' 'int vN = __COUNTER__;'; alike", 0, "@v3 = global i32 2", NULL},
    {"packing that is left on stays on", "echo '#pragma pack(1)' >> sys/lib.h\n"
     "sources '#import <lib.h>' 'int vN = sizeof(struct { char c; int i; });'; alike -w", 0, "@v3 = global i32 5", NULL},
    {"the file's own second parse is shared",
     "sources '#import <lib.h>' 'const char *vN = @encode(Number);'; alike", 0, SHARED, NULL},
    {"the headers' warnings are repeated, with each file's way to them",
     "echo '#import \"deep.h\"' > inc/w.h; printf '#warning look\\n#import <lib.h>\\n' > inc/deep.h\n"
     "for n in 1 2 3; do echo '#import <w.h>' > src/$n.h; done\n"
     "sources '\\n#import \"N.h\"' 'int fN(void) { 1; return 0; }'; alike -Wno-such -DA=1 -DA=2", 0, SHARED, NULL},

    {"a macro that they test", "sources '#import <lib.h>'; sed -i '1i #define WIDE' src/3.m; alike",
     0, ALONE "they may notice the macro 'WIDE'", NULL},
    {"a macro that they paste together", "printf '#define CAT(a, b) a##b\\nint CAT(my, name);\\n' >> sys/lib.h\n"
     "sources '#define myname other\\n#import <lib.h>'; alike", 0, "@other = ", NULL},
    {"a test of a macro that they define", "echo '#define LATER' >> sys/lib.h\n"
     "sources '#ifdef LATER\\n#error early\\n#endif\\n#import <lib.h>'; alike", 0, ALONE, NULL},
    {"an include that is skipped", "sources '#if 0\\n#import <lib.h>\\n#endif' 'int Number;'; alike", 0, ALONE, NULL},
    {"a declaration before them, in a header that we took for another",
     "echo '#import <lib.h>' > inc/mine.h; printf 'int early;\\n#import <lib.h>\\n' > sys/mine.h\n"
     "for n in 1 2 3; do cp inc/mine.h inc/$n.h; cp sys/mine.h sys/$n.h; done\n"
     "sources '#import <N.h>'; alike -isystem inc", 0, ALONE "it does not open with them", NULL},
    {"a quoted name that each folder resolves for itself",
     "mkdir src/a; echo 'typedef int Number;' > src/own.h; echo 'typedef long Number;' > src/a/own.h\n"
     "sources '#import \"own.h\"'; echo '#import \"a/b.h\"' > src/4.m; echo 'Number f4(void) { return 4; }' >> src/4.m\n"
     "echo '#import \"own.h\"' > src/a/b.h; alike", 0, "i64 @f4", NULL},
    {"a header without a guard", "echo 'extern int n;' > sys/bare.h; sources '#include <bare.h>' 'int n;'; alike",
     0, ALONE "one of them has no guard", NULL},
    {"a header that they include in turn", "printf '#import \"../src/3.h\"\\ntypedef int Number;\\n' > inc/loop.h\n"
     "for n in 1 2 3; do printf '#import <loop.h>\\nint g%s;\\n' $n > src/$n.h; done; sources '#import \"N.h\"'; alike",
     0, ALONE, NULL},
    {"an error", "sources '#import <lib.h>' 'Numbr vN;'; alike", 0, ALONE "there are errors", NULL},
    {"a late warning about one of them", "echo 'static int idle(void) { return 0; }' > inc/idle.h\n"
     "sources '#import <idle.h>' 'int vN;'; alike -Wall", 0, ALONE "a warning may concern them", NULL},
    {"dot syntax in one of their functions", "echo 'static inline id get(Root *r) { return r.item; }' > inc/get.h\n"
     "sources '#import <lib.h>\\n#import <get.h>' 'id fN(Root *r) { return get(r); }'; alike", 0, "@objc_msgSend", NULL},
    {"a macro of theirs that needs a second parse", "echo '#define CODE(T) @encode(T)' >> sys/lib.h\n"
     "sources '#import <lib.h>' 'const char *vN = CODE(long);'; alike", 0, "c\"q\\00\"", NULL},
    {"a type of theirs in an alignment",
     "sources '#import <lib.h>' 'char vN __attribute__((aligned(sizeof(Number))));'; alike", 0, "align 4", NULL},
    {"a struct that is defined in passing",
     "sources '#import <lib.h>' '@interface AN : Root { struct S *p; } @end @implementation AN @end\\n"
     "int vN = sizeof(struct S { int i; });'; alike", 0, "c\"^{S=}\\00\"", NULL},

    {"__BASE_FILE__", "echo 'const char *base = __BASE_FILE__;' >> sys/lib.h; sources '#import <lib.h>'; alike",
     0, NOBODY "they use '__BASE_FILE__'", NULL},
    {"__INCLUDE_LEVEL__", "echo 'int level = __INCLUDE_LEVEL__;' >> sys/lib.h; sources '#import <lib.h>'; alike",
     0, NOBODY, NULL},
    {"visibility left pushed", "echo '#pragma GCC visibility push(hidden)' >> sys/lib.h\n"
     "sources '#import <lib.h>'; alike", 0, NOBODY "they leave a pragma open", NULL},
    {"an attribute left pushed",
     "echo '#pragma clang attribute push(__attribute__((weak)), apply_to = variable)' >> sys/lib.h\n"
     "sources '#import <lib.h>' 'int vN = 1;\\n#pragma clang attribute pop'; alike", 0, NOBODY, NULL},
    {"a macro left pushed", "printf '#define M 1\\n#pragma push_macro(\"M\")\\n#undef M\\n' >> sys/lib.h\n"
     "sources '#import <lib.h>' '#pragma pop_macro(\"M\")\\nint vN = M;'; alike", 0, NOBODY, NULL},
    {"a pragma that we refuse", "echo '#pragma STDC FP_CONTRACT OFF' > inc/fp.h\n"
     "sources '#import <fp.h>' 'int vN;'; alike", 0, "status 3", NULL},
    {"a missing header", "sources '#import <none.h>'; alike", 0, "'none.h' file not found", NULL},

    {"Foundation", "sources '#import <Foundation/Foundation.h>' 'NSString *fN(NSArray *all, double d) {\\n"
     "for (id x in all) if ([x length]) NSLog(@\"%@\", @[x, @(sqrt(d))]); return all.description; }'\n"
     "alike $(arcrepro flags --foundation gnustep)", 0, SHARED, NULL},
};
// clang-format on

START_TEST(sharing_changes_nothing) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(shared_headers) {
    tcase_add_loop_test(tests, sharing_changes_nothing, 0, COUNT(scenarios));
}
