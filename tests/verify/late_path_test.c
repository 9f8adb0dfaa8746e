/* A fault is found even if it lies only on a path that is joined with many others, on a late pass
 * of a loop, or behind a pointer that is hard to follow. */
#include "harness.h"

#include "scenario.h"

/* `cases USUAL ODD` writes a switch of twelve cases that end in different states. The eleventh is
 * the odd one. `mutant SED` shows that our IR is sound, and then judges it as edited. */
static const char prelude[] =
    "flags='-target x86_64-apple-macosx13 -fobjc-arc -w'\n"
    "cases() { echo 'const char *s; switch (k) {'; for i in 0 1 2 3 4 5 6 7 8 9; do\n"
    "    echo \"case $i: { s = \\\"$i\\\"; $1 } break;\" | sed \"s/INDEX/$i/\"; done\n"
    "    echo \"case 10: { s = \\\"odd\\\"; $2 } break;\"\n"
    "    echo \"default: { s = \\\"last\\\"; $1 } } say(s);\" | sed s/INDEX/0/; }\n"
    "write() { echo 'id make(void); void use(id), mark(void), work(void), say(const char *);"
    " int more(void);' \"$1\" > it.m; }\n"
    "mutant() { arcrepro lower it.m -o it.ll -- $flags; "
    "arcrepro verify it.m --ir it.ll -- $flags > /dev/null || exit 9\n"
    "    sed \"$1\" it.ll > mutant.ll; cmp -s it.ll mutant.ll && exit 8\n"
    "    arcrepro verify it.m --ir mutant.ll -- $flags; }\n"
    "kill_element() { mutant \"/call void @mark/a %e = getelementptr ptr, ptr %a, i64 $1\\\\n"
    "%old = load ptr, ptr %e\\\\ncall void @llvm.objc.release(ptr %old)\n"
    "/call void @work/a store ptr null, ptr %e\n"
    "\\$a declare void @llvm.objc.release(ptr)\"; }\n";

static const Scenario scenarios[] = {
    {"a leak is not excused by another path's exception",
     "write \"void f(int k, id x) { $(cases '@try { id t = x; work(); } @catch (...) {}' "
     "'id own = x; mark();') use(x); }\"; mutant '/storeStrong(ptr %own, ptr null)/d'",
     1, "[leak]", NULL},
    {"a destroyed field does not come back to life",
     "flags=\"$flags -fno-objc-exceptions -fno-exceptions\"; write \"typedef struct { id a; } S; "
     "void f(int k) { S v = {make()}; $(cases '' 'mark();') use(v.a); }\"; "
     "mutant '/call void @mark/a call void @__destructor_8_s0(ptr %v)'",
     1, "1 faulty", NULL},
    {"nil is not taken for self",
     "write \"__attribute__((objc_root_class)) @interface R "
     "- (void)eat:(id) __attribute__((ns_consumed)) x; @end @implementation R "
     "- (void)f:(int)k with:(id)x { R *r; $(cases 'r = self;' 'r = 0;') [r eat:x]; } @end\"; "
     "mutant 's/icmp eq ptr %[0-9]*, null/icmp eq i32 0, 1/'",
     1, "[argument-count]", NULL},
    {"a pointer that only one path sets is followed",
     "write \"void f(int k) { id x = make(); __strong id *p; $(cases '' 'p = &x;') "
     "if (k == 10) *p = 0; }\"; "
     "mutant 's/call void @llvm.objc.storeStrong(\\(ptr %[0-9]*\\), ptr null).*/store ptr null, "
     "\\1/'",
     1, "[leak]", NULL},
    {"a global keeps its ownership",
     "write \"__unsafe_unretained id u[10], odd; id strong; void f(int k, id x) { "
     "__unsafe_unretained id *p; $(cases 'p = u + INDEX;' 'p = &odd;') *p = x; }\"; "
     "mutant 's/store ptr @odd/store ptr @strong/'",
     1, "1 faulty", NULL},
    {"and so does a field",
     "write \"struct B { __unsafe_unretained id u[10], odd; id strong; }; void f(int k, id x, "
     "struct B *b) { __unsafe_unretained id *p; $(cases 'p = b->u + INDEX;' 'p = &b->odd;') "
     "*p = x; }\"; mutant '/%odd = /s/i32 1$/i32 2/'",
     1, "1 faulty", NULL},
    {"and what a parameter points to",
     "write 'void f(id x, __unsafe_unretained id *a, __unsafe_unretained id *b, __strong id *c) "
     "{ __unsafe_unretained id *p; if (more()) p = b; else p = a; *p = x; }'; "
     "mutant 's/load ptr, ptr %b.addr/load ptr, ptr %c.addr/' > first || true; grep -q '1 faulty' "
     "first; mutant 's/load ptr, ptr %a.addr/load ptr, ptr %c.addr/'",
     1, "1 faulty", NULL},
    {"garbage stays garbage through a second join",
     "{ echo 'declare ptr @llvm.objc.loadWeakRetained(ptr)'; echo 'declare void "
     "@llvm.objc.release(ptr)'\n"
     "echo 'declare void @say(ptr)'; echo '@w = global ptr null'\n"
     "for i in $(seq 0 9); do echo \"@s$i = constant i8 0\"; done\n"
     "echo 'define void @f(i32 %k) { switch i32 %k, label %b0 ['\n"
     "for i in $(seq 1 11); do echo \"i32 $i, label %b$i\"; done; echo ']'\n"
     "for i in $(seq 0 9); do echo \"b$i: %r$i = call ptr @llvm.objc.loadWeakRetained(ptr @w) br "
     "label %m\"\n"
     "  objects=\"$objects [%r$i, %b$i],\"; flags1=\"$flags1 [true, %b$i],\"\n"
     "  names=\"$names [@s$i, %b$i],\"; done\n"
     "echo 'b10: br label %m'; echo 'b11: br label %m'\n"
     "echo \"m: %v = phi ptr $objects [undef, %b10], [undef, %b11]\"\n"
     "echo \"%f = phi i1 $flags1 [true, %b10], [false, %b11]\"\n"
     "echo \"%s = phi ptr $names [@f, %b10], [@say, %b11]\"\n"
     "echo 'call void @say(ptr %s) br i1 %f, label %release, label %end'\n"
     "echo 'release: call void @llvm.objc.release(ptr %v) br label %end'; echo 'end: ret void }'\n"
     "} > it.ll; arcrepro verify it.ll",
     1, "[uninitialised]", NULL},
    {"an index through a pointer picks each element",
     "write 'void f(void) { id a[] = {make(), make(), make(), make()}; mark(); __strong id *p = a; "
     "for (int i = 0; i < 4; i++) use(p[i]); work(); }'; kill_element 2",
     1, "[use-after-release]", NULL},
    {"an early pass does not stand for a later one over a different element",
     "write \"void f(void) { id a[] = {$(yes 'make(),' | head -n 14)}; mark(); "
     "for (__strong id *p = a; p != a + 14; p++) if (more()) use(*p); work(); }\"; kill_element 12",
     3, "1 undecided", NULL},
    {"a cleanup may not start from an uninitialised pointer",
     "write 'void f(void) { id a[] = {make(), make()}; }'; "
     "mutant '/store ptr %a, ptr %arrayinit.endOfInit/d'",
     1, "a wild pointer", NULL},
    {"but the source may use one",
     "write 'void f(id x) { __strong id *p; *p = x; }'; "
     "arcrepro verify it.m -- $flags",
     0, "1 sound", NULL},
    {"a variable must be initialised before its address is passed",
     "write 'void set(__strong id *); void f(void) { id x; set(&x); }'; "
     "mutant '/store ptr null, ptr %x/d'",
     1, "[uninitialised]", NULL},
    {"and so must a write-back's temporary",
     "write 'void set(id *); void f(void) { id x; set(&x); }'; "
     "mutant '/store ptr %.*, ptr %[a-z.]*temp/d'",
     1, "[uninitialised]", NULL},
    {"a variable escapes by a store to one that has",
     "write 'struct C { __strong id *out; }; void keep(struct C *); "
     "void f(void) { id x; struct C c; keep(&c); c.out = &x; work(); }'; "
     "mutant '/storeStrong(ptr %x/d'",
     1, "[leak]", NULL},
    {"or in a struct that is passed by value",
     "write 'struct C { __strong id *out; long a, b; }; void set(struct C); "
     "void f(void) { id x; set((struct C){&x}); }'; mutant '/storeStrong(ptr %x/d'",
     1, "[leak]", NULL},
    {"or as a number",
     "write 'void set(long); void f(void) { id x; set((long)&x | 1); }'; "
     "mutant '/storeStrong(ptr %x/d'",
     1, "[leak]", NULL},
    {"a destroyed struct may not be passed",
     "flags=\"$flags -fno-objc-exceptions -fno-exceptions\"; "
     "write 'struct S { id a; }; void look(struct S *); void f(void) { struct S s = {make()}; "
     "look(&s); }'; "
     "mutant '/call void @__destructor/d; /call void @look/i call void @__destructor_8_s0(ptr %s)'",
     1, "passed after it is destroyed", NULL},
    {"bytes may not be written over a caller's __strong field",
     "write 'struct S { id a; }; void f(struct S *p) { *p = (struct S){0}; }'; "
     "mutant '/call void @__[a-z]*_assignment/s/@[a-z_0-9]*(\\(ptr %[0-9]*\\).*/"
     "@llvm.memset.p0.i64(\\1, i8 0, i64 8, i1 false)/'",
     1, "[leak]", NULL},
    {"an index picks the elements before its pointer too",
     "write 'void f(int i) { id a[4] = {make()}; __strong id *p = a + 2; p[-i] = 0; }'; "
     "mutant '/storeStrong(ptr %arrayidx/c store ptr null, ptr %arrayidx'",
     1, "[leak]", NULL},
    {"an element that was like the others may not stay so",
     "write 'void f(int i) { id a[12]; __strong id *p = &a[i]; a[5] = make(); *p = 0; }'; "
     "arcrepro verify it.m -- $flags",
     3, "after its array has changed", NULL},
    {"paths that the program's numbers rule out raise no alarm",
     "write 'id g; void last(long n) { id a[8]; a[n - 1] = make(); } "
     "void guarded(int k) { id x; __strong id *p = 0; if (k) p = &x; work(); if (k) *p = make(); } "
     "void fill(int n) { id a[3]; for (__strong id *p = a; p < a + n; p++) *p = make(); } "
     "void some(void) { id a[20]; for (__strong id *p = a; p != a + 20; p++) if (more()) *p = "
     "make(); } "
     "void table(int k) { id x; switch (k) { case 0: x = @\"a\"; break; case 1: x = @\"b\"; break; "
     "case 2: x = @\"c\"; break; case 3: x = @\"d\"; } g = x; }'; "
     "arcrepro verify it.m -- $flags; arcrepro verify it.m --with clang -- $flags -O2",
     0, "5 sound\n5 functions: 5 sound", NULL},
    {"a cleanup may lower its flag before it reads its operand",
     "write 'int f(void) { return more() && make(); }'; "
     "mutant '/^cleanup.action:/a store i1 false, ptr %cleanup.cond'",
     0, "1 sound", NULL},
};

START_TEST(scenario_holds) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(late_path) {
    tcase_add_loop_test(tests, scenario_holds, 0, COUNT(scenarios));
}
