/* Objective-C++: clang's IR is sound, and is faulty once a line of it is changed. */
#include "harness.h"
#include "scenario.h"

#include "support/vec.h"

static const char prelude[] =
    "cat > it.mm <<'E'\n"
    "id make(); void use(id), later(void (^)()); bool more();\n"
    "void *operator new(unsigned long, void *) noexcept;\n"
    "struct List { List(); List(const List &); ~List(); void add(id); __strong id *items; };\n"
    "struct Pair { id first; __weak id second; };\n"
    "struct Holder { List list; id last; Holder(id x) : last(x) { use(x); } };\n"
    "struct Maybe {\n"
    "    union { id value; }; bool has; Maybe() : has(false) {} Maybe(Maybe &&) : has(false) {}\n"
    "    ~Maybe() { if (has) value.~id(); }\n"
    "    void set(id x) { if (has) value = x; else new (&value) __strong id(x); has = true; }\n"
    "};\n"
    "void local(id x) { List list; list.add(x); }\n"
    "void member(id x) { Holder holder(x); use(holder.last); }\n"
    "void captured(id x) { List list; Pair pair = {x, x}; later(^{ List c = list; use(pair.first); "
    "}); }\n"
    "void optional(id x) { __block Maybe maybe; if (more()) maybe.set(x); later(^{ maybe.set(x); "
    "}); }\n"
    "void drop(Pair *at, Pair *end) { for (; at != end; ++at) at->~Pair(); }\n"
    "id once() { static id made = make(); static __weak id seen = made; return made; }\n"
    "#ifndef PLAIN\n"
    "void thrown(id x) { try { throw Pair{x, x}; } catch (Pair pair) { use(pair.second); } }\n"
    "#endif\n"
    "void lambdas(id x, __weak id w) { auto a = [x] { use(x); }; auto b = [w] { use(w); }; b(); "
    "a(); }\n"
    "E\n"
    "cat > task.mm <<'E'\n"
    "namespace std {\n"
    "template <class R, class...> struct coroutine_traits { using promise_type = R::promise_type; "
    "};\n"
    "template <class = void> struct coroutine_handle {\n"
    "    static coroutine_handle from_address(void *) noexcept; };\n"
    "}\n"
    "struct Pause { bool await_ready() noexcept; void await_resume() noexcept;\n"
    "    template <class H> void await_suspend(H) noexcept {} };\n"
    "struct Task { struct promise_type { Task get_return_object(); void return_void();\n"
    "    Pause initial_suspend() noexcept, final_suspend() noexcept; void unhandled_exception(); "
    "}; };\n"
    "id make(); void use(id);\n"
    "Task task() { id kept = make(); co_await Pause{}; use(kept); }\n"
    "E\n"
    "flags='-target x86_64-apple-macosx14 -std=c++20'\n"
    "judge() { file=$1; shift; arcrepro verify $file --with clang -- $flags \"$@\"; }\n"
    "# file, function, the sed command for its lines, flags\n"
    "change() { arcrepro lower $1 --with clang -- $flags $4 | sed \"/^define.*$2/,/^}/{$3}\" > "
    "it.ll\n"
    "    arcrepro verify $1 --ir it.ll -- $flags $4; }\n";

static const Scenario scenarios[] = {
    {"clang's own code is sound", "judge it.mm -O0; judge it.mm -O2", 0, "sound", NULL},
    {"dot syntax has its accessors' conventions in a function that is only outlined",
     "echo 'struct Light { id item; Light(id); }; @interface Box @property Light light; @end void "
     "use(id);"
     " void f(Box *box) { use([] {}); box.light = 0; }' > dot.mm; arcrepro verify dot.mm --with "
     "clang -- -w",
     0, " sound\n", NULL},
    {"an atomic getter's result is constructed by the runtime",
     "echo 'struct Owner { id item; ~Owner(); }; @interface Box @property Owner owner; @end"
     " @implementation Box @end' > atomic.mm; arcrepro verify atomic.mm --with clang -- -w",
     0, " sound\n", NULL},
    {"a container must be destroyed", "change it.mm 5local '/ListD1Ev/d'", 1,
     "a C++ object is never destroyed [leak]", NULL},
    {"and only once", "change it.mm 5local '/ListD1Ev/p'", 1,
     "a C++ object is destroyed twice [over-release]", NULL},
    {"after it is constructed",
     "change it.mm 5local '/ListC1Ev/d;/List3add/d' '-fno-exceptions -fno-objc-exceptions -DPLAIN'",
     1, "destroyed that was never constructed [uninitialised]", NULL},
    {"a destructor must end each member", "change it.mm 6HolderD2Ev '/storeStrong/d'", 1,
     "faulty: _ZN6HolderD2Ev: an object is retained and never released", NULL},
    {"a constructor that throws must end what it has made", "change it.mm 6HolderC2E '/ListD1Ev/d'",
     1, "faulty: _ZN6HolderC2EP11objc_object: a C++ object is never destroyed", NULL},
    {"a block's helpers destroy what they copy",
     "change it.mm destroy_helper_block.*4List '/ListD1Ev/d'", 1, "faulty: __copy_helper_block",
     NULL},
    {"what the source ends by hand, the IR must end", "change it.mm 4drop '/PairD1Ev/d'", 1,
     "it does not destroy an object that its source does", NULL},
    {"also where the destructor is inlined", "change it.mm 4drop '/objc.release/d' -O2", 1,
     "faulty: _Z4dropP4PairS0_", NULL},
    {"a run shows the element that a container's inlined loop leaves behind",
     "echo 'struct V { Pair *first, *last, *room; V(); ~V() { clear(); }\n"
     "    void clear() { for (Pair *at = first; at != last; ++at) at->~Pair(); last = first; } };\n"
     "    void empty(V &v) { v.clear(); }' >> it.mm\n"
     "change it.mm 5empty '/objc.release/d' -O2",
     1, "faulty: _Z5emptyR1V", NULL},
    {"and the weak member of what is deleted",
     "echo 'void erase(Pair *pair) { delete pair; }' >> it.mm\n"
     "change it.mm 5erase '/destroyWeak/d' -O2",
     1, "[weak-not-destroyed]", NULL},
    {"and the retain that is missing from a new object",
     "echo 'Pair *create(id x) { return new Pair{x}; }' >> it.mm\n"
     "change it.mm 6create '/objc.retain/s/= .*(ptr \\(.*\\)).*/= bitcast ptr \\1 to ptr/' -O2",
     1, "faulty: _Z6createP11objc_object", NULL},
    {"a constructor is inlined through its alias",
     "echo 'struct W { __weak id w; W(id); }; W::W(id x) : w(x) {}\n"
     "    W *create(id x) { return new W(x); }' > alias.mm\n"
     "flags='-target x86_64-linux-gnu -fobjc-runtime=gnustep-2.0'; judge alias.mm -O2",
     0, "sound", NULL},
    {"a static is initialised with a retain",
     "change it.mm 4once '/retainAutoreleased/s/= .*(ptr \\(.*\\)).*/= bitcast ptr \\1 to ptr/'", 1,
     "faulty: _Z4oncev", NULL},
    {"a vtable pointer is read as older releases write it",
     "echo 'struct Shape { Shape(); virtual void f(); }; Shape::Shape() {}' > shape.mm\n"
     "change shape.mm 5Shape 's/inrange([^)]*) //; /_ZTV/s/i32 0, i32 0/i32 0, inrange i32 0/'",
     0, "sound", NULL},
    {"a coroutine is sound, split or not",
     "judge task.mm; judge task.mm -Xclang -disable-llvm-passes", 0, "sound", NULL},
    {"one that is destroyed while it is suspended must release its variables",
     "change task.mm 4taskv.destroy '/storeStrong/d'", 1,
     "faulty: _Z4taskv: an object is retained and never released", NULL},
    {"an optimised one is not followed", "judge task.mm -O2", 3, "a part of an optimised coroutine",
     NULL},
    {"nor is an owner with a virtual base",
     "echo 'struct B {}; struct S : virtual B { id x; }; void f() { S s; }' > base.mm; judge "
     "base.mm",
     3, "undecided: _Z1fv: it makes or ends an object that owns others and has a virtual base",
     NULL},
};

START_TEST(scenario_holds) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(verify_cxx) {
    tcase_add_loop_test(tests, scenario_holds, 0, COUNT(scenarios));
}
