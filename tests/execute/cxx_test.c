/* Objective-C++: clang's IR survives, and a run shows the fault once a line of it is changed. */
#include "harness.h"
#include "scenario.h"

#include "support/vec.h"

static const char prelude[] =
    "cat > it.mm <<'E'\n"
    "id make(); void use(id), later(void (^)()); bool more();\n"
    "struct List { List(); List(const List &); ~List(); void add(id); void *items; };\n"
    "struct Pair { id first; __weak id second; };\n"
    "struct Holder { List list; id last; Holder(id x); ~Holder(); };\n"
    "struct Error { int code; }; struct Tag { long n; };\n"
    "struct Failure : Tag, Error { id why; Failure(id x) : why(x) { code = 2; } };\n"
    "struct Shape { virtual id name(); };\n"
    "struct Buffer { Pair *item; Buffer(id x) : item(new Pair{x}) {}\n"
    "    ~Buffer() { delete item; } };\n"
    "Holder::Holder(id x) : last(x) { use(x); }\n"
    "Holder::~Holder() {}\n"
    "void local(id x) { List list; list.add(x); }\n"
    "void passed(Pair pair, Shape &shape) { later(^{ use(pair.second); }); use(shape.name()); }\n"
    "void deleted(Pair *pair) { delete pair; }\n"
    "void buffered(id x) { Buffer buffer(x); }\n"
    "void thrown(id x) { try { throw Failure(x); }\n"
    "    catch (Error &error) { if (error.code == 2) use(make()); } }\n"
    "Buffer *lend(); void returned() { delete lend(); }\n"
    "struct Left { virtual ~Left(); }; struct Right { virtual ~Right(); };\n"
    "struct Both : Left, Right { ~Both(); id kept; }; Both::~Both() {}\n"
    "id global = make(), table[2] = {make(), make()};\n"
    "inline id once() { static id made = make(); return made; } id twice() { return once(); }\n"
    "E\n"
    "cat > containers.mm <<'E'\n"
    "#include <list>\n"
    "#include <set>\n"
    "extern \"C\" void abort();\n"
    "void ordered(id x) {\n"
    "    std::set<int> set; std::list<id> list, other{x};\n"
    "    for (int n : {4, 2, 6, 1, 3, 5, 7}) set.insert(n);\n"
    "    for (int n : {4, 1, 7}) set.erase(n);\n"
    "    int digits = 0;\n"
    "    for (auto at = set.rbegin(); at != set.rend(); ++at) digits = digits * 10 + *at;\n"
    "    list.push_back(nullptr); list.splice(list.begin(), other); list.pop_back();\n"
    "    if (digits != 6532 || *set.begin() != 2 || list.back() != x) __builtin_unreachable();\n"
    "}\n"
    "E\n"
    "flags='-target arm64-apple-macosx14 -std=c++20'\n"
    "judge() { arcrepro run it.mm --runs 30 --with clang -- $flags \"$@\"; }\n"
    "# function, the sed command for its lines\n"
    "change() { arcrepro lower it.mm --with clang -- $flags |\n"
    "    sed \"/^define.*$1/,/^}/{$2}\" > it.ll\n"
    "    arcrepro run it.mm --runs 30 --ir it.ll -- $flags; }\n";

static const Scenario scenarios[] = {
    {"clang's own code survives", "judge -O0 && judge -O2", 0, "survived", NULL},
    {"and behaves alike when it is optimised",
     "arcrepro lower it.mm --with clang -o it.ll -- $flags -O2\n"
     "arcrepro diff it.mm --from spec --ir it.ll --level run -- $flags",
     0, "", NULL},
    {"a block whose copy has thrown is not used",
     "sed -i '3,$d' it.mm; echo 'void shares(id x) { __block List a; List b;\n"
     "    later(^{ a.add(x); (void)b; }); }' >> it.mm; judge -O2 -v > log\n"
     "test $(grep -c hazard log) = 0; cat log",
     0, "survived", NULL},
    {"a container must be destroyed", "change 5local '/ListD1Ev/d'", 1,
     "a List is constructed, which owns it until it is destroyed", NULL},
    {"and only once",
     "flags='-target x86_64-apple-macosx14 -std=c++20'; change 5local '/ListD1Ev/p'", 1,
     "[over-release]", NULL},
    {"a destructor must end each member", "change 6HolderD2Ev '/storeStrong/d'", 1,
     "faulty: _ZN6HolderD2Ev: an object is retained and never released", NULL},
    {"a constructor that throws must end what it has made", "change 6HolderC2E '/ListD1Ev/d'", 1,
     "faulty: _ZN6HolderC2EP11objc_object: an object is retained and never released", NULL},
    {"what is deleted must be destroyed", "change 7deleted '/PairD1Ev/d'", 1,
     "faulty: _Z7deletedP4Pair", NULL},
    {"memory that nothing leads to owns nothing", "change 8buffered '/BufferD1Ev/d'", 1,
     "faulty: _Z8bufferedP11objc_object: an object is retained and never released", NULL},
    {"a handler gets its base of what is thrown", "change 6thrown '/objc.release/d'", 1,
     "faulty: _Z6thrownP11objc_object: an object is retained and never released", NULL},
    {"a smart pointer owns something", "change 6BufferD2Ev '/PairD1Ev/d'", 1,
     "faulty: _Z8returnedv", NULL},
    {"a thunk is called with a pointer into its object",
     "change ZThn8_N4BothD1Ev '/call.*BothD1Ev/s/= .*(ptr [^%]*\\(%[^)]*\\)).*/= bitcast ptr \\1 "
     "to ptr/'",
     1, "faulty: _ZThn8_N4BothD1Ev", NULL},
    {"libstdc++'s trees and lists work",
     "arcrepro run containers.mm --with clang --function _Z7orderedP11objc_object --runs 3 -- \\\n"
     "    -target x86_64-linux-gnu -fobjc-runtime=gnustep-2.0",
     0, "1 function: 1 survived", NULL},
    {"Microsoft's ABI is undecided",
     "flags='-target x86_64-pc-windows-msvc -fobjc-runtime=gnustep-2.0 -std=c++20'; judge", 3,
     "under Microsoft's ABI", NULL},
};

START_TEST(scenario_holds) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(run_cxx) {
    tcase_add_loop_test(tests, scenario_holds, 0, COUNT(scenarios));
}
