#include "harness.h"
#include "scenario.h"
#include "support/text.h"

static const char prelude[] =
    "lower() { printf '%b\\n' \"$1\" > t.m; shift\n"
    "  arcrepro cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -w \\\n"
    "    \"$@\" -emit-llvm -o - t.m; }\n";

/* Each of these changes clang's IR in a way that we do not reproduce. */
// clang-format off
static const Scenario refusals[] = {
    {"an assumption", "lower 'void f(int n) { __attribute__((assume(n))); }'",
     3, NULL, "t.m:1:17: error: cannot lower 'assume'"},
    {"a loop hint that we lack", "lower 'void f(int n) {\\n#pragma clang loop pipeline(disable)\\nwhile (n--); }'",
     3, NULL, "t.m:2:1: error: cannot lower 'pipeline'"},
    {"a count that is an expression", "lower 'void f(int n) {\\n#pragma unroll 2 * 2\\nwhile (n--); }'",
     3, NULL, "not written out"},
    {"a loop pragma in edition 3.7",
     "printf 'void f(int n) {\\n#pragma unroll\\nwhile (n--); }' > t.m; arcrepro lower --as 3.7 t.m",
     3, NULL, "loop pragma in edition 3.7"},
    {"an atomic float in edition 3.7",
     "echo 'float f(_Atomic float *p) { return *p; }' > t.m; arcrepro lower --as 3.7 t.m",
     3, NULL, "_Atomic float or pointer in edition 3.7"},
    {"a tail call past a release", "lower 'int f(id x) { [[clang::musttail]] return f(0); }'",
     3, NULL, "musttail"},
    {"assembly in a macro", "lower '#define NOP __asm__(\"nop\")\\nvoid f(void) { NOP; }'",
     3, NULL, "not written out in the main file"},
    {"a constraint of several letters", "lower 'void f(int n) { __asm__(\"\" :: \"rm\"(n)); }'",
     3, NULL, "the constraint 'rm'"},
    {"an operand in a named register", "lower 'void f(void) { register int n __asm__(\"ebx\"); __asm__(\"\" : \"=r\"(n)); }'",
     3, NULL, "named register"},
    {"a global in a register", "lower 'register long sp __asm__(\"rsp\"); long f(void) { return sp; }'",
     3, NULL, "'register'"},
    {"weakness after a use", "lower 'extern int n; int f(void) { return n; }\\n#pragma weak n'",
     3, NULL, "t.m:1:36: error: cannot lower a use of a symbol whose attributes"},
    {"weakness after the definition", "lower 'void f(void) {}\\n#pragma weak f'",
     3, NULL, "'weak'"},
    {"but not before both", "lower '#pragma weak f\\nvoid f(void) {} void g(void) { f(); }'",
     0, "define weak void @f", NULL},
    {"an alignment after a use", "lower 'extern int n; int f(void) { return n; } _Alignas(64) int n;'",
     3, NULL, "completed later"},
    {"a struct that is completed after a use", "lower 'extern struct S s; void *f(void) { return &s; } struct S { int n; };'",
     3, NULL, "completed later"},
    {"an aligned enum", "lower 'enum __attribute__((aligned(16))) E { A } e;'", 3, NULL, "the type 'enum E'"},
    {"a pragma that a macro quotes", "lower '#define P(x) _Pragma(#x)\\nP(clang fp reassociate(on))'",
     3, NULL, "#pragma clang fp"},
    {"a pragma with a comment and a continued line", "lower '#pragma clang /* c */ \\\\\\n fp reassociate(on)'",
     3, NULL, "#pragma clang fp"},
    {"a builtin that lacks the prefix", "lower 'float f(float x) { return __arithmetic_fence(x) + 1; }'",
     3, NULL, "a call to '__arithmetic_fence'"},
    {"a send in another calling convention",
     "lower '@interface A\\n- (void)m __attribute__((preserve_most));\\n@end\\nvoid f(A *a) { [a m]; }'",
     3, NULL, "'preserve_most' of 'm'"},
    {"an annotated field", "lower 'struct S { int n __attribute__((annotate(\"a\"))); } s; int f(void) { return s.n; }'",
     3, NULL, "'annotate' of 'n'"},
    {"a typedef that promises alignment", "lower 'typedef int *P __attribute__((align_value(64))); int f(P *p) { return **p; }'",
     3, NULL, "the type 'P'"},
    {"the size of a counted array",
     "lower 'struct S { int n, a[] __attribute__((counted_by(n))); };\\n"
     "long f(struct S *s) { return __builtin_dynamic_object_size(s->a, 1); }'",
     3, NULL, "counted_by"},
    {"an access keyword that is a macro's argument",
     "lower '#define AT(k) @k\\n@interface A { @private AT(public) int n; } @end @implementation A @end'",
     3, NULL, "'A' without knowing the access of its ivars"},
    {"an ivar's alignment that we cannot compute",
     "lower '@interface A { @public char c; int n __attribute__((aligned(1 ? 8 : 4))); } @end int f(A *a) { return a->n; }'",
     3, NULL, "'A' without knowing the"},
    {"a protocol's runtime name that a macro builds",
     "lower '#define N(x) __attribute__((objc_runtime_name(#x)))\\nN(Q) @protocol P @end id f(void) { return @protocol(P); }'",
     3, NULL, "runtime name"},
    {"a rounding mode", "lower '#pragma STDC FENV_ROUND FE_UPWARD'", 3, NULL, "FENV_ROUND"},
    {"an access keyword in a macro that a pragma restores",
     "lower '#define A @private\\n#pragma push_macro(\"A\")\\n#undef A\\n#define A @public\\n#pragma pop_macro(\"A\")\\n"
     "@interface B { A int n; } @end @implementation B @end'",
     3, NULL, "'B' without knowing the access of its ivars"},
    {"the encoding of a struct that is completed later",
     "lower 'struct S; char *f(void) { return @encode(struct S *); } struct S { int n; };'",
     3, NULL, "t.m:1:34: error: cannot lower an @encode of a type that is completed later"},
    {"the encoding of a type that the tree lacks",
     "lower '@protocol P\\n- (void)m:(_BitInt(9))n;\\n@end\\nid f(void) { return @protocol(P); }'",
     3, NULL, "the encoding of the type '_BitInt(9)'"},
    {"a long array among the variadic arguments",
     "lower 'long f(__builtin_va_list l) { return __builtin_va_arg(l, long[5])[0]; }'",
     3, NULL, "va_arg of a long array"},
    {"the distance between pointers to a type that the tree lacks",
     "lower 'long f(_BitInt(20) *a, _BitInt(20) *b) { return a - b; }'", 3, NULL, "arithmetic on a pointer"},
    {"an alias of a variable that nothing uses",
     "lower 'int a = 1; extern int b __attribute__((alias(\"a\")));' -triple x86_64-unknown-linux-gnu -fobjc-runtime=gnustep-2.0",
     3, NULL, "this kind of alias"},
    {"a throw without C++ exceptions, which clang rejects",
     "lower 'void f() { throw 1; }' -x objective-c++",
     1, NULL, "cannot use 'throw' with exceptions disabled"},
    {"the same, from the driver's flags",
     "echo 'void f() { throw 1; }' > t.mm; arcrepro lower t.mm -- -fno-exceptions",
     2, NULL, "cannot use 'throw' with exceptions disabled"},
    {"a try without them",
     "lower 'void f() { try {} catch (...) {} }' -x objective-c++ -fobjc-exceptions -fexceptions",
     1, NULL, "cannot use 'try' with exceptions disabled"},
    {"a constexpr comparison with a literal, which only libclang folds",
     "echo 'constexpr bool same(const char *a, const char *b) { return a == b; }"
     " int f() { if (same(\"a\", \"b\")) return 1; return 0; }' > t.mm; arcrepro lower --as 19 t.mm",
     3, NULL, "t.mm:1:84: error: cannot lower a constexpr call that may compare"},
    {"nullptr without a parameter", "lower 'void g(...); void f(void) { g(nullptr); }' -std=c23",
     3, NULL, "nullptr as a variadic argument"},
};

/* Each is refused whether the main file or a header holds it. */
static const struct {
    const char *source, *what;
} cxx_constructs[] = {
    {"#define BOTH use(0); n\\nvoid f(int n) { switch (BOTH) {} }", "a switch whose header"},
    {"#define BOTH use(0); n\\nvoid f(int n) { if (BOTH) use(0); }", "an `if` whose header"},
    {"extern thread_local int n; int f() { return n; }", "a C++ thread_local variable"},
    {"#define NONE\\nstruct S { id a; int n; }; int f() { return S(NONE).n; }", "an implicit C++ constructor"},
    {"id make() __attribute__((ns_returns_retained)); void f() { use({make()}); }", "a retained argument in braces"},
    {"static union { int a; }; int f() { return a; }", "a static anonymous union"},
    {"struct S { char wide : 12; }; S s = {1};", "a bit-field that is wider"},
    {"int *g(); int *f() { return (int *&&)g(); }", "a cast to a C++ reference"},
    {"struct A {}; struct V : virtual A {}; void f() { V v; }", "the type 'V'"},
    {"void f(id x) { later(^{ if constexpr (false) use(x); }); }", "a capture in what an if constexpr"},
};
// clang-format on

START_TEST(refuses_cxx) {
    Arena *arena = arena_create();
    const char *source = cxx_constructs[_i / 2].source;
    const char *script =
        arena_printf(arena,
                     "printf 'void use(id), later(void (^)());\\n%s\\n' > t.h\n"
                     "lower %s -x objective-c++ -std=c++17 -fblocks -fcxx-exceptions",
                     source, _i % 2 ? "'#include \"t.h\"'" : "\"$(cat t.h)\"");
    const char *message = arena_printf(arena, "cannot lower %s", cxx_constructs[_i / 2].what);
    scenario_check(prelude, &(Scenario){source, script, 3, NULL, message});
    arena_destroy(arena);
}
END_TEST

START_TEST(refuses) {
    scenario_check(prelude, &refusals[_i]);
}
END_TEST

TEST_SUITE(refusals) {
    tcase_add_loop_test(tests, refuses, 0, COUNT(refusals));
    tcase_add_loop_test(tests, refuses_cxx, 0, 2 * COUNT(cxx_constructs));
}
