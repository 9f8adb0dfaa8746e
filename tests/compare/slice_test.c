/* Which numbers count at the ARC level, for clang's IR before and after optimisation. */
#include "harness.h"
#include "scenario.h"

#include <stdbool.h>

static const char declarations[] =
    "typedef struct { int i; } Small; typedef struct { id a, b; } Pair;\n"
    "id get(void), at(long); void use(id), tick(void), note(int), fill(int *), run(void "
    "(^)(void));\n"
    "double sqrt(double), floor(double), ceil(double); int counter;\n"
    "__attribute__((objc_root_class)) @interface Box - (id)at:(int)i; - (id)a; - (id)b; @end\n";

#define F(body) "void f(__strong id *x, int k, int j, double d, Box *box, int *p) { " body " }"

/* `A` in the source is one text on one side, and the other on the other. */
// clang-format off
static const struct {
    const char *rule, *source, *from, *to;
    bool counts;
} cases[] = {
    {"an index", F("x[A] = 0;"), "k", "j", true},
    {"an offset", F("x[k + A] = 0;"), "1", "2", true},
    {"an operator", F("x[k A j] = 0;"), "*", "/", true},
    {"a narrowing", F("x[(A)k] = 0;"), "char", "short", true},
    {"a sign", F("x[(A)k] = 0;"), "int", "unsigned", true},
    {"a mask", F("if (k & A) *x = 0;"), "1", "2", true},
    {"a test of reals", F("if (d A 1) *x = 0;"), "<", ">", true},
    {"a real constant", F("if (d < A) *x = 0;"), "1.5", "2.5", true},
    {"a function of libm", F("x[(int)A(d)] = 0;"), "floor", "ceil", true},
    {"a builtin", F("int r; if (A(k, j, &r)) *x = 0;"), "__builtin_add_overflow", "__builtin_mul_overflow", true},
    {"a switch's subject", F("switch (k % A) { case 1: *x = 0; case 2: tick(); }"), "3", "5", true},
    {"a case", F("switch (k) { case A: *x = 0; case 2: tick(); }"), "3", "5", true},
    {"a select", F("x[k & A ? 3 : 7] = 0;"), "4", "8", true},
    {"a phi", F("x[k ? (tick(), j * A) : 1] = 0;"), "3", "5", true},
    {"a loop's bound", F("for (int i = 0; i < A; i++) x[i] = 0;"), "k", "j", true},
    {"its step", F("for (int i = 0; i < k; i += A) x[i] = 0;"), "2", "3", true},
    {"a chain of variables", F("int a = k * A, b = a, c = b + 1; x[c] = 0;"), "3", "5", true},
    {"when a variable is read", F("x[A] = 0;"), "k++", "++k", true},
    {"when memory is read", F("int a = *p; tick(); int b = *p; x[A] = 0;"), "a", "b", true},
    {"a deep term", F("x[((((((((k ^ A) * j + 1) * j + 2) * j + 3) * j + 4) * j + 5) * j + 6) * j + 7)] = 0;"), "3", "5", true},
    {"a copied struct", F("Small a = {k}, b = {j}, c = A; x[c.i] = 0;"), "a", "b", true},
    {"a write through a pointer", F("int a = 0, *q = &a; *q = k * A; x[a] = 0;"), "3", "5", true},
    {"a table", F("static const char t[] = {0, A, 7, 0}; x[t[k]] = 0;"), "3", "5", true},
    {"an exported table", "int t[] = {0, A};" F("x[t[k]] = 0;"), "3", "5", true},
    {"a capture", F("int a = k * A; run(^{ x[a] = 0; });"), "3", "5", true},
    {"an argument that chooses an object", F("use(at(k + A));"), "1", "2", true},
    {"a message's", F("use([box at:k + A]);"), "1", "2", true},
    {"a selector", F("use([box A]);"), "a", "b", true},
    {"a static variable", "static id a, b; id g(int k) { return k ? a : b; }" F("A = *x;"), "a", "b", true},
    {"a field of a result", "Pair g(Pair p) { return (Pair){p.A, 0}; }", "a", "b", true},
    {"a callee's result", "__attribute__((noinline)) int g(int k) { return k * A; }" F("x[g(k)] = 0;"), "3", "5", true},
    {"a method's", "@interface Box () - (int)i:(int)k; @end @implementation Box - (int)i:(int)k { return k * A; } @end\n"
     F("x[[box i:k]] = 0;"), "3", "5", true},
    {"a callee's parameter", "id slots[9]; __attribute__((noinline)) void g(int k) { slots[k] = 0; }" F("g(k * A);"), "3", "5", true},
    {"a global that another function reads", "void g(int k) { counter = k * A; }" F("x[counter] = 0;"), "3", "5", true},
    {"an ivar that another method reads",
     "@implementation Box { int i; id slots[9]; } - (void)set:(int)k { i = k * A; } - (void)clear { slots[i] = 0; } @end", "3", "5", true},

    {"a result that chooses nothing", "int g(id *x, int k) { use(get()); return k A 3; }", "*", "+", false},
    {"a count", F("counter += k A j; x[k] = 0;"), "*", "+", false},
    {"a number that is only passed on", F("int a = k A j; note(a); x[k] = 0;"), "*", "+", false},
    {"mathematics", "double g(double d) { use(get()); return A(d); }", "floor", "ceil", false},
    {"an index's name", F("int A = k * 3; x[A] = 0;"), "a", "b", false},
};
// clang-format on

static const char *const optimizations[] = {"-O0", "-O2"};

START_TEST(numbers_count_if_they_choose) {
    size_t row = _i / COUNT(optimizations);
    Arena *arena = arena_create();
    const char *prelude = arena_printf(
        arena,
        "cat > t.m <<'END'\n%s%s\nEND\n"
        "ir() { clang -cc1 -triple arm64-apple-ios15 -fobjc-runtime=ios-15 -fobjc-arc -fblocks -w "
        "-emit-llvm %s \"-DA=$1\" -o $2 t.m; }\n"
        "ir '%s' from.ll; ir '%s' to.ll",
        declarations, cases[row].source, optimizations[_i % COUNT(optimizations)], cases[row].from,
        cases[row].to);
    scenario_check(prelude, &(Scenario){cases[row].rule, "arcrepro diff --level arc from.ll to.ll",
                                        cases[row].counts, "the same", NULL});
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(slice) {
    tcase_add_loop_test(tests, numbers_count_if_they_choose, 0,
                        COUNT(cases) * COUNT(optimizations));
}
