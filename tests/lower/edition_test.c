#include "harness.h"
#include "scenario.h"
#include "support/file.h"
#include "support/path.h"

static const char prelude[] =
    "cat > common.h <<'END'\n"
    "id make(void) __attribute__((ns_returns_retained));\n"
    "void use(id); int stop(void); int again(void (^)(void));\n"
    "typedef struct { id first, second; } Pair; Pair make_pair(void);\n"
    "END\n"
    "as() { edition=$1; shift; printf '#include \"common.h\"\\n%s\\n' \"$1\" > t.m\n"
    "  arcrepro cc1 --as $edition -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \\\n"
    "    -fobjc-arc -fblocks -fexceptions -fobjc-exceptions -w -emit-llvm -o - t.m; }\n"
    /* How many more lines match under `spec` than under 22. */
    "more() { echo $(($(as spec \"$2\" | grep -c \"$1\") - $(as 22 \"$2\" | grep -c \"$1\"))); }\n";

// clang-format off
static const Scenario corrections[] = {
    {"a __block element is retained",
     "more 'call.*objc.retain(' 'void f(id c) { for (__block id x in c) again(^{ use(x); }); }'", 0, "1\n", NULL},
    {"a condition's block ends before the branch",
     "as spec 'void f(id x) { do {} while (again(^{ use(x); })); }' | grep -B1 'label %do.end'",
     0, "storeStrong(ptr %block.captured, ptr null)", NULL},
    {"a weak literal is registered", "more 'call.*initWeak' 'void f(id x) { use((__weak id){x}); }'", 0, "1\n", NULL},
    {"a __block struct is assigned by its helper",
     "more 'call.*__copy_assignment' 'void f(void) { __block Pair p; p = make_pair(); }'", 0, "1\n", NULL},
    {"a self-capturing struct is moved into place",
     "more 'call.*__move_constructor' 'void f(void) { __block Pair p = {^{ use(p.first); }}; }'", 0, "1\n", NULL},
    {"a write-back follows its variable after the call",
     "as spec 'void g(id *, id); void f(void) { __block id x; g(&x, ^{ use(x); }); }' | sed -n '/invoke void @g(/,/storeStrong/p' | grep -c 'load ptr, ptr %forwarding'",
     0, "1\n", NULL},
    {"so does a weak one, in a message from a block",
     "more 'load ptr, ptr %forwarding' '@interface B - (void)g:(id *)p; @end void f(B *b) { __block __weak id x; again(^{ [b g:&x]; }); }'",
     0, "1\n", NULL},
    {"and whichever of two was chosen",
     "more 'icr.original.* = select' 'void g(id *, id); void f(int c) { __block id x, y; id z; g(c ? &x : c > 1 ? &y : &z, ^{ x = y; }); }'",
     0, "2\n", NULL},
    {"a variable that cannot move is not followed",
     "more . 'void g(id *); void f(int c) { __block id x; id z; g(&x); g(c ? &x : &z); }'", 0, "0\n", NULL},
    {"each index that may move the variable is followed, and evaluated once",
     "p='void f(int i) { __block struct { int a[2][2][2]; } s; s.a[again(^{ s.a[0][0][0]++; })][i][stop()] = 1; }'\n"
     "more 'load ptr, ptr %forwarding' \"$p\"; more '@again\\|@stop' \"$p\"", 0, "2\n0\n", NULL},
    {"a vector's lane is followed",
     "more 'load ptr, ptr %forwarding' 'void f(void) { __block int __attribute__((vector_size(16))) v; v[again(^{ v[0]++; })] = 1; }'",
     0, "1\n", NULL},
    {"asm operands in registers and in memory are followed",
     "more 'load ptr, ptr %forwarding' 'void f(void) { __block int a, b; __asm__(\"\" : \"=r\"(a), \"=m\"(b) : \"r\"(again(^{ a = b; }))); }'",
     0, "2\n", NULL},
    {"a struct argument is followed only past a later argument",
     "more 'load ptr, ptr %forwarding' 'typedef struct { int a; } S; void g(S, int, S); void f(void) { __block S s; g(s, again(^{ s.a++; }), s); }'",
     0, "1\n", NULL},
    {"each return releases the one that it overrides",
     "more 'call.*objc.release' 'id f(void) { @try { return make(); } @finally { if (stop()) return 0; } }'",
     0, "2\n", NULL},
    {"a discarded choice has a temporary", "as spec 'void f(Pair a) { stop() ? a : a; }'",
     0, "@__destructor_8_s0_s8(ptr %agg.tmp.ensured)", NULL},
    {"edition 22 refuses that", "as 22 'void f(Pair a) { stop() ? a : a; }'", 3, NULL, "t.m:2:18: error: cannot lower"},
    {"a function for which clang's IR is invalid is refused where it stands",
     "as 22 'void f(id x) { do { break; } while (^{ use(x); }); }'", 3, NULL, "t.m:2:6: error: cannot lower this"},
    {"sound code is left alone",
     "as 22 'void f(id c) { for (id x in c) use(x); }' > a; as spec 'void f(id c) { for (id x in c) use(x); }' | cmp - a",
     0, NULL, NULL},
};

static const Scenario typed_pointers[] = {
    {"cc1 writes sret bare", "echo 'struct B { long a[4]; } f(void);void g(void) { f(); }' > t.m\n"
     "arcrepro cc1 --as 3.7 -triple x86_64-apple-darwin10 -emit-llvm -o - t.m", 0, "@f(%struct.B* sret %tmp)", NULL},
    {"lower gives it a type", "echo 'struct B { long a[4]; } f(void);void g(void) { f(); }' > t.m\n"
     "arcrepro lower --as 3.7 t.m", 0, "@f(%struct.B* sret(%struct.B) %tmp)", NULL},
    {"an owning struct is refused by name", "as 3.7 'void f(void) { Pair p; }'", 3, NULL, "in edition 3.7"},
    {"so is an array of a type argument, where it is used",
     "as 3.7 '@class S; @interface B<T : id> { @public T a[2]; } @end void f(B<S *> *b) { use(b->a[0]); }'",
     3, NULL, "t.m:2:84: error: cannot lower an ivar that is an array of"},
    {"but not where the argument is the bound",
     "as 3.7 '@interface B<T : id> { @public T a[2]; } @end void f(B<id> *b) { use(b->a[0]); }'", 0, "[2 x i8*]", NULL},
    {"what the dialect cannot express is refused at its function",
     "as 3.7 'void f(void) { __asm__(\"nop\"); }'", 3, NULL, "t.m:2:6: error: edition 3.7 cannot express"},
    {"a static initialiser still reads a const struct",
     "as 3.7 'const struct { int x; } s = {7}; int n = s.x;'", 0, "@n = global i32 7", NULL},
};
// clang-format on

static const char release_prelude[] =
    "cat > common.h <<'END'\n"
    "__attribute__((objc_root_class)) @interface NSObject + (id)shared; - (void)send;\n"
    "- (int)near __attribute__((objc_direct)); @end\n"
    "@interface NSNumber : NSObject + (id)numberWithInt:(int)n; @end\n"
    "@interface NSArray : NSObject + (id)arrayWithObjects:(const id[])all count:(unsigned long)n; "
    "@end\n"
    "END\n"
    "as() { edition=$1; printf '#include \"common.h\"\\n%s\\n' \"$2\" > t.m; shift 2\n"
    "  arcrepro lower --as $edition t.m -- -w -target arm64-apple-macos14 \"$@\"; }\n";

// clang-format off
static const Scenario releases[] = {
    {"23 makes a literal of constants a constant", "as 23 'id f(void) { return @[@1]; }'",
     0, "@_unnamed_nsarray_ = private constant", NULL},
    {"which may initialise any number of globals",
     "as 23 \"$(seq -f 'id n%g = @7;' 30)\"", 0, "@n30 = global ptr @_unnamed_nsconstantintegernumber_", NULL},
    {"but one of variables may not", "as 23 'int n; id box = @(n);'", 3, NULL, "cannot lower"},
    {"nor any in 22", "as 22 'id box = @7;'", 2, NULL, "not a compile-time constant"},
    {"23 bounds the constants of a prefetch", "as 23 'void f(char *s) { __builtin_prefetch(s); }'",
     0, "i32 immarg range(i32 0, 2), i32 immarg range(i32 0, 4), i32 immarg range(i32 0, 2))", NULL},
    {"a recent linker brings selector stubs",
     "as 23 'void f(id x) { [x send]; }' -mlinker-version=1250", 0, "@\"objc_msgSend$send\"(", NULL},
    {"and those for classes", "as 23 'void f(void) { [NSObject shared]; }' -mlinker-version=1250",
     0, "@\"objc_msgSendClass$shared$_OBJC_CLASS_$_NSObject\"(", NULL},
    {"which 22 lacks", "as 22 'int n;' -fobjc-msgsend-selector-stubs", 3, NULL, "edition 23 has"},
    {"a thunk tests a direct method's receiver",
     "as 23 'int f(NSObject *x) { return [x near]; }' -fobjc-direct-precondition-thunk", 0, "_thunk\"(", NULL},
    {"19's driver signs nothing for arm64e",
     "as 19 'void f(void (*g)(void)) { g(); }' -target arm64e-apple-ios17 | grep -c ptrauth", 1, "0\n", NULL},
    {"21's asks for Microsoft's bit-fields with MinGW",
     "as 21 'struct { char a : 2; int b : 2; } s;' -target x86_64-windows-gnu -fobjc-runtime=gnustep-2.0",
     0, "type { i8, i32 }", NULL},
    {"20 has no direct methods for ObjFW",
     "as 20 'int f(NSObject *x) { return [x near]; }' -fobjc-runtime=objfw", 3, NULL, "direct method for ObjFW"},
    {"and retains a weak member of a call's result twice",
     "as 20 'struct W { __weak id w; } get(void); void f(void) { id x = get().w; }' | grep -A1 'call.*loadWeakRetained'",
     0, "call ptr @llvm.objc.retain(", NULL},
};
// clang-format on

START_TEST(other_releases) {
    scenario_check(release_prelude, &releases[_i]);
}
END_TEST

START_TEST(spec_corrects) {
    scenario_check(prelude, &corrections[_i]);
}
END_TEST

START_TEST(documented_faults) {
    Arena *arena = arena_create();
    const char *here = path_directory(arena, file_real_path(arena, __FILE__));
    scenario_check(arena_printf(arena, "here='%s'\n", here),
                   &(Scenario){"clang 22 has each documented fault, and edition spec does not",
                               "\"$here/faults\" 22", 0, ": 0 mistakes", NULL});
    arena_destroy(arena);
}
END_TEST

START_TEST(old_dialect) {
    scenario_check(prelude, &typed_pointers[_i]);
}
END_TEST

TEST_SUITE(editions) {
    tcase_add_loop_test(tests, spec_corrects, 0, COUNT(corrections));
    tcase_add_loop_test(tests, other_releases, 0, COUNT(releases));
    tcase_add_test(tests, documented_faults);
    tcase_add_loop_test(tests, old_dialect, 0, COUNT(typed_pointers));
}
