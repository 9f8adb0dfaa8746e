/* `diff --level run` compares the program's own memory once others can reach it. Each source is
 * compiled with V as 1 and as 7, and is judged both with its declarations and as IR alone. */
#include "harness.h"

#include "scenario.h"

#include "support/vec.h"

static const char prelude[] =
    "flags='-target x86_64-apple-macos13 -w'\n"
    "write() { { cat <<'E'; cat; } > a.mm\n"
    "extern \"C\" { void *malloc(unsigned long), *calloc(unsigned long, unsigned long);\n"
    "    void free(void *); int printf(const char *, ...); }\n"
    "void work(), see(const void *), see_two(void *, void *), count(long);\n"
    "struct Big { long a, b, c; }; struct Two { long a, b; };\n"
    "void give(Big); Big get_big(); Two get_two();\n"
    "E\n"
    "}\n"
    "# the other side's flags\n"
    "both() { arcrepro lower a.mm --with clang -o a.ll -- $flags -O0 -DV=1\n"
    "    arcrepro lower a.mm --with clang -o b.ll -- $flags $1\n"
    "    arcrepro diff --level run a.ll b.ll > log 2> /dev/null || true\n"
    "    given=0; arcrepro diff --level run a.mm --ir b.ll -- $flags -DV=1 > log2 || given=$?\n"
    "    cat log2; test \"$(tail -n 1 log)\" = \"$(tail -n 1 log2)\" || return 9; return $given; "
    "}\n"
    "structs() { write <<'E'\n"
    "Big returned(long n) { return {n, V, 3}; } void passed() { give({1, V, 3}); }\n"
    "long received() { Big b = get_big(); return V == 1 ? b.a : b.b; }\n"
    "long in_registers() { Two t = get_two(); return V == 1 ? t.a : t.b; }\n"
    "E\n"
    "}\n"
    "memory() { write <<'E'\n"
    "struct Node { Node *next; int n; }; int *shared; static int one, two;\n"
    "int *fresh() { return new int(V); } void thrown() { throw V; }\n"
    "void lent() { Big big = {1, V, 3}; see(&big); }\n"
    "void published() { shared = (int *)malloc(4); *shared = V; }\n"
    "void later() { int n = 0; see(&n); n = V; work(); }\n"
    "void cycle() { Node b = {0, V}, a = {&b, 0}; b.next = &a; see(&a); }\n"
    "const int *table() { static const int all[] = {1, 2, V}; return all; }\n"
    "id text() { return V == 1 ? @\"\\u00e9\" : @\"\\u00e8\"; }\n"
    "void *size() { return malloc(V); } int *variable() { return V == 1 ? &one : &two; }\n"
    "void sharing() { void *p = calloc(1, 1), *q = calloc(1, 1); see_two(p, V == 1 ? p : q); }\n"
    "void cleared(id a) { id x = a; see(&x); if (V == 1) x = 0; work(); }\n"
    "void block() { struct { void (^run)(); } s = {^{ count(V); }}; see(&s); }\n"
    "void printed() { char digit[] = {'0' + V, 0}; printf(\"%d%s\", 1, digit); }\n"
    "void frees(void *p) { if (V == 1) free(p); }\n"
    "void frees_own() { void *p = malloc(1); see(p); if (V == 1) free(p); }\n"
    "void wide(__int128 *p) { *p += (__int128)V << 64; }\n"
    "void cut() { int *p = new int(0), *box = p; see(&box); box = 0; *p = V; work(); }\n"
    "void twice() { void *p = calloc(1, 1), *q = calloc(1, 1); see(p); see(V == 1 ? p : q); }\n"
    "void part() { int all[8] = {}; see(all + V); }\n"
    "extern char line[2]; void read() { *line = V; printf(\"%d%s\", 1, line); *line = 0; }\n"
    "void assembly() { if (V == 1) asm(\"nop\"); else asm(\"pause\"); }\n"
    "void type() { if (V == 1) throw 1; throw 1U; }\n"
    "E\n"
    "}\n"
    "statics() { write <<'E'\n"
    "static struct { int *p, n; } s; static void (^action)();\n"
    "void set(int n) { s.p = (int *)calloc(4, n & 1 ? 1 : 2); s.n++; work(); if (s.p) *s.p = V; }\n"
    "int get() { return s.p ? *s.p + s.n : 0; }\n"
    "void keep(int n) { action = ^{ count(n + V); }; } void act() { if (action) action(); }\n"
    "E\n"
    "}\n";

static const Scenario scenarios[] = {
    {"structs in memory and in registers", "structs; both -DV=7", 1,
     "0 functions the same, 4 differ", NULL},
    {"whatever a pointer leads to", "memory; both -DV=7", 1, "23 differ, 0 could", NULL},
    {"also against optimised code", "memory; both '-DV=7 -O2'", 1,
     "0 functions the same, 23 differ", NULL},
    {"which by itself makes no difference", "memory; both '-DV=1 -O2'", 0, "23 functions the same",
     NULL},
    {"the place is named", "echo 'void f() { Big b = {1, V}; see(&b); }' | write; both -DV=7", 1,
     "what argument 1 points to has 7 at offset 8", NULL},
    {"what a static variable leads to", "statics; both -DV=7", 1, "2 functions the same, 2 differ",
     NULL},
    {"even if the variable is split", "statics; both '-DV=7 -O2'", 1,
     "2 functions the same, 2 differ", NULL},
    {"a block that fits two conventions is still called",
     "write <<'E'\n"
     "void use(id); void f() { use(^(id x) { count(V); });\n"
     "    use(^(__attribute__((ns_consumed)) id x) {}); }\n"
     "E\n"
     "both -DV=7",
     1, "calls _Z5countl: argument 1 is 7", NULL},
    {"what an optimiser may drop or change",
     "write <<'E'\n"
     "void borrow(__attribute__((noescape)) int *), look(const id &); id make();\n"
     "static int *unread; void forgets() { unread = (int *)malloc(4); *unread = V; }\n"
     "void borrowed() { int n = 0; borrow(&n); n = V; work(); }\n"
     "void scoped() { { int n = 0; see(&n); n = V; } work(); }\n"
     "void ended() { look(make()); work(); }\n"
     "void padded() { struct { char c; long n; } s; s.c = s.n = 0; see(&s); work(); }\n"
     "void fused() { double a = 0.1, b = 0.7, x = a * b - 0.03; see(&x); }\n"
     "extern Big big; void forwarded() { give(big); }\n"
     "E\n"
     "both '-DV=7 -O2'",
     0, "7 functions the same", NULL},
    {"a constant in place of its copy",
     "for side in a b; do cat > $side.ll <<'E'\n"
     "@c = private constant [4 x i8] c\"abc\\00\"\n"
     "declare void @read(ptr readonly captures(none))\n"
     "define void @f() {\n %p = alloca i32\n store i32 6513249, ptr %p\n"
     " call void @read(ptr %p)\n ret void\n}\n"
     "E\n"
     "done; sed 's/read(ptr %p/read(ptr @c/' a.ll > b.ll; sed s/abc/abd/ b.ll > c.ll\n"
     "arcrepro diff --level run a.ll b.ll || exit 9; arcrepro diff --level run a.ll c.ll",
     1, "1 differs", NULL},
    {"a lost initialisation is in doubt",
     "echo 'void *f() { return V == 1 ? calloc(4, 1) : malloc(4); }' | write; both -DV=7", 3,
     "0 differ, 1 could not", "hands out an undefined value"},
    {"so is other data for a pure function",
     "echo '[[gnu::pure]] int peek(int *); int f() { int n = V; return peek(&n); }' | write\n"
     "both -DV=7",
     3, "0 differ, 1 could not", "which is pure"},
    {"and a difference behind an address",
     "echo 'void f() { int n; count((long)&n % 1000003); count(V); }' | write; both '-DV=7 -O2'", 3,
     "0 differ, 1 could not", "depends on addresses"},
    {"and a local that may have become its copy",
     "write <<'E'\n"
     "void fill(Big *) noexcept;\n"
     "void f() { Big all; { Big part; fill(&part); all = part; } all.a = 5; see(&all); }\n"
     "E\n"
     "both -O2",
     3, "0 differ, 1 could not", "merged with another"},
    {"a _Bool above 1 is undefined",
     "echo 'int f(char c) { if (c) c = 2; return *(bool *)&c; }' | write; both '-DV=1 -O2'", 0,
     "1 function the same", NULL},
};

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(run_exposure) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}
