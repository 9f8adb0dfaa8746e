/* `diff --level run` compares the stores to static variables, whatever form an optimiser gives
 * them. */
#include "harness.h"

#include "scenario.h"

#include "support/vec.h"

static const char prelude[] =
    "flags='-target arm64-apple-macosx14 -w'\n"
    "write() { { echo 'void work(); int more();'; cat; } > a.mm; }\n"
    "# the other side's level, and the sed command for its source\n"
    "both() { sed \"$2\" a.mm > b.mm\n"
    "    arcrepro lower a.mm --with clang -o a.ll -- $flags -O0\n"
    "    arcrepro lower b.mm --with clang -o b.ll -- $flags $1\n"
    "    alone=0; arcrepro diff --level run a.ll b.ll > log 2>&1 || alone=$?\n"
    "    given=0; arcrepro diff --level run a.mm --ir b.ll -- $flags || given=$?\n"
    "    test $alone = $given || return 9; return $given; }\n"
    "forms() { write <<'E'\n"
    "static struct { int a, unread; long b; } split; static int table[8], flag, depth, unread;\n"
    "static int scratch, one, two, *chosen; static long address;\n"
    "void set_split(int v) { split.a = v + 1; split.unread = v; split.b = 7 * v; }\n"
    "long get_split() { return split.a - split.b; }\n"
    "void set_table(int v) { table[5] = v + 2; } int get_table(int i) { return table[i & 7]; }\n"
    "static struct Tally { int sum, last; void add(int v) { sum += last = v; } } tally;\n"
    "void add(int v) { tally.add(v); } int get_sum() { return tally.sum; }\n"
    "void set_flag() { flag = 55; } int get_flag() { return flag; }\n"
    "void nests() { depth = 66; work(); depth = 0; } int get_depth() { return depth; }\n"
    "int forgets(int v) { unread = v + 3; scratch = v; return scratch; }\n"
    "void choose() { chosen = more() ? &one : 0; } void choose_two() { chosen = &two; }\n"
    "int bump() { return chosen ? ++*chosen : one; }\n"
    "void locate(int v) { address = (long)&v % 1000003; } bool is_odd() { return address == -1; }\n"
    "E\n"
    "}\n"
    "rare() { write <<'E'\n"
    "static struct { int a, b; } s; void set(int v) { s.a = v + 1; s.b = v; }\n"
    "void check() { if (s.a * s.b == 1000003) work(); }\n"
    "E\n"
    "}\n"
    "started() { write <<'E'\n"
    "static int compute(int n) { return n * 6; }\n"
    "static int first = compute(7), table[4] = {compute(1), compute(2), 0, 0};\n"
    "void set(int v) { first = v + 1; table[3] = v; } int get() { return first; }\n"
    "int entry(int i) { return table[i & 3]; }\n"
    "E\n"
    "}\n";

static const Scenario scenarios[] = {
    {"no form makes a difference",
     "forms; both -O2 ''; grep -q '^@_ZL5split.0' b.ll; grep -q '^@_ZL4flag.* i1 ' b.ll", 0,
     "0 differ, 0 could", NULL},
    {"a member", "forms; both -O0 's/v + 1/v + 9/'", 1, "_ZL5split at offset 0 is", NULL},
    {"an element", "forms; both -O2 's/table.5/table[6/'", 1, "_ZL5table at offset 20 is", NULL},
    {"a piece", "forms; both -O2 's/7 . v/8 * v/'", 1, "_Z9get_splitv is called", NULL},
    {"a lost store", "forms; both -O2 's/split.b = 7 . v//'", 1, "a.mm: _Z9set_spliti", NULL},
    {"a flag", "forms; both -O2 's/55/56/'", 1, "the result is 56", NULL},
    {"a flag that only a callee could see", "forms; both -O2 's/66/67/'", 1, "the result is 67",
     NULL},
    {"a pointer to another variable", "forms; both -O0 's/? &one/? \\&two/'", 1, "is &_ZL3two",
     NULL},
    {"what nothing reads is no difference",
     "forms; both -O2 's/v + 3/v/; s/unread = v;/unread = 1;/'", 0, "0 differ, 0 could", NULL},
    {"pieces that match need no run to read them", "rare; both -O2 ''", 0, "2 functions the same",
     NULL},
    {"those that do not are undecided", "rare; both -O2 's/v + 1/v + 2/'", 3,
     "0 differ, 1 could not", "its stores do not match"},
    {"a first value", "started; sed -i 's/compute(7)/42/' a.mm; both -O0 's/= 42/= 43/'", 1,
     "a.mm: _Z3getv", NULL},
    {"an initialiser that the optimiser has run", "started; both -O2 ''; ! grep -q _GLOBAL__ b.ll",
     0, "0 differ, 0 could", NULL},
    {"and has got wrong", "started; both -O2 's/compute(2)/compute(3)/'", 1,
     "at offset 4 starts as 18", NULL},
    {"an initialiser's own store", "started; both -O0 's/compute(2)/compute(3)/'", 1,
     "at offset 4 is 18", NULL},
    {"a store beside an initialiser", "started; both -O0 's/v + 1/v + 2/'", 1, "a.mm: _Z3seti",
     NULL},
    {"a lost initialiser", "echo 'static int n = more();' | write; both -O2 's/= more()/= 1/'", 1,
     "_GLOBAL__sub_I_a.mm", NULL},
};

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(run_statics) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}
