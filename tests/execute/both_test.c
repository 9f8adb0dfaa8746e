/* `diff --level run` finds what two modules do differently, and nothing else. */
#include "harness.h"

#include "scenario.h"

static const char prelude[] =
    "cat > api.h <<'E'\n"
    "__attribute__((objc_root_class)) @interface Node @property id item; @end\n"
    "typedef struct { id first; __weak id second; } Pair;\n"
    "extern int total;\n"
    "void work(void), take(id), run(void (^)(void)), count(long), give(Pair);\n"
    "void fill(__autoreleasing id *, void (^)(void));\n"
    "int more(void), printf(const char *, ...); double sqrt(double); Pair pair(void);\n"
    "E\n"
    "MAC='-triple arm64-apple-macosx14 -fobjc-runtime=macosx-14'\n"
    "EH='-fexceptions -fobjc-exceptions'\n"
    "source_for() { echo \"// RUN: %clang_cc1 $1 -fobjc-arc -fblocks -w -emit-llvm -o - %s\" > "
    "a.m\n"
    "    cat api.h - >> a.m; }\n"
    "source_for \"$MAC $EH\" <<'E'\n"
    "void each(id all) { for (id x in all) take(x); }\n"
    "void captures(id a, id b) { run(^{ take(a); }); }\n"
    "void stores(int n) { total = n + 1; work(); total = 0; }\n"
    "int returns(int n) { return n == 4711 ? 2 : 3; }\n"
    "static long mix(unsigned a, int b) { return (a << 7 | a >> 25) / (b | 1) + "
    "__builtin_popcount(a); }\n"
    "void computes(unsigned a, int b) {\n"
    "    struct { int low : 3, high : 9; } bits; bits.low = b; count(bits.low);\n"
    "    long sum = 0; for (int i = 0; i < 9; i++) sum += mix(a + i, b) % 5 + mix(i, -i);\n"
    "    count(sum); count((__int128)a * -77777777777777 >> 40); count(sqrt(2) * 1000 + b / "
    "2.0f);\n"
    "    printf(\"done\\n\"); count((long)&sum % 1000003);\n"
    "}\n"
    "void splits(void) { double whole; count(__builtin_modf(2.5, &whole) * 10); count(whole); }\n"
    "void structs(void) { Pair p = pair(); @try { give(p); } @finally { take(p.second); } }\n"
    "E\n"
    "alone() { cat > c.mm; for o in 0 2; do\n"
    "    arcrepro lower c.mm --with clang -o $o.ll -- -target arm64-apple-macosx14 -w -O$o\n"
    "done; sed \"$1\" 2.ll > b.ll; arcrepro diff --level run 0.ll b.ll; }\n"
    "members() { alone \"$1\" <<'E'\n"
    "id make(); void use(id), later(void (^)()); extern \"C\" void free(void *);\n"
    "struct Part { Part(); Part(const Part &); ~Part(); }; struct Big { long n[5]; };\n"
    "struct Whole { id a; Part part; Whole(); ~Whole(); bool is_there(); void clear(); };\n"
    "Whole::Whole() : a(make()) {} Whole::~Whole() {} void Whole::clear() { a = nullptr; }\n"
    "bool Whole::is_there() { void *self = this; return self; }\n"
    "extern id shared; void handles() { try { make(); } catch (...) { shared = nullptr; } }\n"
    "void deletes(__strong id *all) { delete[] all; } void frees(int *p) { *p = 3; free(p); }\n"
    "void scribbles(Big big) { big.n[1] = 2; }\n"
    "void copies(id x) { Part part; later(^{ use(x); (void)part; }); }\n"
    "E\n"
    "}\n"
    "against() { arcrepro diff --level run a.m --ir b.ll; }\n"
    "changed() { sed \"$1\" a.m > b.m; arcrepro lower b.m -o b.ll; against; }\n"
    "edited() { arcrepro lower a.m | sed \"$1\" > b.ll; against; }\n";

static const Scenario scenarios[] = {
    {"an optimiser makes no difference",
     "arcrepro diff --level run a.m --as spec --with clang -- -O0\n"
     "arcrepro lower a.m -o b.ll -- -O2; against",
     0, "7 functions the same", NULL},
    {"nor does it without the source",
     "arcrepro lower a.m -o a.ll; arcrepro lower a.m -o b.ll -- -O2\n"
     "arcrepro diff --level run a.ll b.ll",
     0, "7 functions the same", NULL},
    {"nor in what C++ destroys, frees or takes for granted", "members ''", 0, "0 differ, 0 could",
     NULL},
    {"but a destructor must still release", "members '/^define.*WholeD/,/^}/{/objc.release/d}'", 1,
     "releases it less often", NULL},
    {"and a constructor that throws is in doubt if it does not",
     "members '/^define.*WholeC/,/^}/{/objc.release/d}'", 3, "0 differ", "whether the other must"},
    {"an assignment of nil is no destruction",
     "members '/^define.*\\(clear\\|handles\\)/,/^}/{/store ptr null/d}'", 1, "2 differ", NULL},
    {"only the source says that a callee is inline",
     "alone '' <<'E'\n"
     "extern inline __attribute__((gnu_inline)) int twice(int n) { return 2 * n; }\n"
     "int user(int n) { return twice(n); }\n"
     "E",
     3, "0 differ, 1 could not", "whether the other has inlined it"},
    {"a callee that only the optimiser knows to be pure",
     "alone '' <<'E'\n"
     "extern \"C\" char *getenv(const char *); void work();\n"
     "void user() { if (getenv(\"A\")) work(); }\n"
     "E",
     0, "1 function the same", NULL},
    {"a lost call of what is still declared differs",
     "echo 'void work(); void user() { work(); }' | alone '/call void @_Z4work/d'", 1,
     "> calls _Z4workv", NULL},
    {"a skipped element", "edited 's/\\(%forcoll.index\\), 1/\\1, 2/'", 1, "a.m: each", NULL},
    {"a missing check for mutation", "edited '/call void @objc_enumerationMutation/d'", 1,
     "> calls objc_enumerationMutation", NULL},
    {"the wrong capture", "changed 's/take(a)/take(b)/'", 1, "calls take: argument 1 is b", NULL},
    {"a store that a callee could see", "changed 's/total = n + 1/total = n + 2/'", 1,
     "calls work: total has become", NULL},
    {"a store to a static variable",
     "source_for \"$MAC\" <<'E'\n"
     "static int n; void set(int v) { n = v + 1; } int get(void) { return n; }\n"
     "E\n"
     "changed 's/v + 1/v + 2/'",
     1, "a.m: set", NULL},
    {"a result for one number", "changed 's/4711 ? 2/4711 ? 4/'", 1, "the result is 4", NULL},
    {"a lost release", "edited '/@each/,/^}/{/call void @llvm.objc.release/d}'", 1,
     "retained and never released", NULL},
    {"a misdirected break and a lost write-back",
     "source_for \"$MAC\" <<'E'\n"
     "void breaks(Node *n) { while (more()) switch (1) { case 1: take(({ if (more()) break; n; "
     "}).item); } }\n"
     "void writes_back(void) { __block id x; fill(&x, ^{ take(x); }); }\n"
     "E\n"
     "arcrepro diff --level run a.m --to spec",
     1, "0 functions the same, 2 differ", NULL},
    {"what cannot be run is not the same",
     "echo 'void spins(void) { for (;;) {} }' > a.m; arcrepro diff --level run a.m --to spec", 3,
     "1 could not be compared", "cannot compare spins"},
    {"the options of a run need that level", "arcrepro diff a.m --seed 1", 2, NULL,
     "need --level run"},
};

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(run_both) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}
