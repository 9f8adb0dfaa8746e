/* The runtimes' rules, on IR alone. */
#include "harness.h"

#include "ir/module.h"
#include "verify/verify.h"

#include <string.h>

static const char prelude[] = "declare ptr @objc_retain(ptr)\n"
                              "declare ptr @objc_retainAutoreleasedReturnValue(ptr)\n"
                              "declare void @objc_release(ptr)\n"
                              "declare ptr @objc_autorelease(ptr)\n"
                              "declare ptr @objc_alloc(ptr)\n"
                              "declare ptr @objc_initWeak(ptr, ptr)\n"
                              "declare void @objc_destroyWeak(ptr)\n"
                              "declare ptr @objc_autoreleasePoolPush()\n"
                              "declare void @objc_autoreleasePoolPop(ptr)\n"
                              "declare void @objc_moveWeak(ptr, ptr)\n"
                              "declare ptr @objc_loadWeak(ptr)\n"
                              "declare ptr @llvm.objc.retain.autorelease(ptr)\n"
                              "declare i32 @llvm.objc.sync.exit(ptr)\n"
                              "declare ptr @llvm.objc.unretainedObject(ptr)\n"
                              "declare void @llvm.objc.clang.arc.use(...)\n"
                              "declare ptr @get() nounwind\n"
                              "declare void @use(ptr) nounwind\n"
                              "declare i1 @flip() nounwind\n"
                              "declare void @throw()\n"
                              "declare void @abort() noreturn nounwind\n"
                              "declare i32 @personality(...)\n"
                              "declare void @__destructor_8_s0(ptr) nounwind\n"
                              "declare void @llvm.assume(i1)\n"
                              "@global = global ptr null\n";

#define NEW "%o = call ptr @objc_alloc(ptr @global)\n"
#define RETAIN "call ptr @objc_retain(ptr %o)\n"
#define RELEASE "call void @objc_release(ptr %o)\n"
#define INIT_WEAK "call ptr @objc_initWeak(ptr %w, ptr %x)\n"
#define DESTROY_WEAK "call void @objc_destroyWeak(ptr %w)\n"
#define MOVE_WEAK                                                                                  \
    "%w = alloca ptr\n%to = alloca ptr\n" INIT_WEAK                                                \
    "call void @objc_moveWeak(ptr %to, ptr %w)\ncall void @objc_destroyWeak(ptr %to)\n"
#define RELEASE_OLD "call void @objc_release(ptr %old)\n"
#define EXCHANGE NEW "%old = atomicrmw xchg ptr @global, ptr %o seq_cst\n"
#define COMPARE_EXCHANGE                                                                           \
    NEW "%old = load atomic ptr, ptr @global seq_cst, align 8\n%r = cmpxchg ptr @global, ptr "     \
        "%old, ptr %o seq_cst seq_cst\n"                                                           \
        "%won = extractvalue { ptr, i1 } %r, 1\nbr i1 %won, label %a, label %b\n"
#define PUSH "%p = call ptr @objc_autoreleasePoolPush()\n"
#define POP "call void @objc_autoreleasePoolPop(ptr %p)\n"
#define STRUCT "%s = alloca ptr\n" NEW "store ptr %o, ptr %s\n"
#define DESTRUCT "call void @__destructor_8_s0(ptr %s)\n"
#define CATCH                                                                                      \
    "invoke void @throw() to label %end unwind label %dispatch\n"                                  \
    "dispatch: %s = catchswitch within none [label %catch] unwind to caller\n"                     \
    "catch: %pad = catchpad within %s [ptr null]\n"

static const struct {
    const char *rule, *body, *verdict;
} cases[] = {
    {"a family's result is released", NEW RELEASE, "sound"},
    {"or else leaks", NEW, "leak"},
    {"once only", NEW RELEASE RELEASE, "over-release"},
    {"and is then dead", NEW RELEASE "call void @use(ptr %o)\n", "use-after-release"},
    {"nil needs no release",
     NEW "%n = icmp eq ptr %o, null\nbr i1 %n, label %end, label %drop\ndrop: " RELEASE, "sound"},
    {"one branch leaks",
     NEW "%c = call i1 @flip()\nbr i1 %c, label %end, label %drop\ndrop: " RELEASE, "leak"},
    {"one test decides two branches",
     NEW "%c = call i1 @flip()\nbr i1 %c, label %a, label %b\na: " RELEASE
         "br label %b\nb: br i1 %c, label %end, label %d\nd: " RELEASE,
     "sound"},
    {"and so does an assumption",
     NEW "%c = call i1 @flip()\ncall void @llvm.assume(i1 %c)\nbr i1 %c, label %a, label "
         "%end\na: " RELEASE,
     "sound"},
    {"a loop leaks on its second pass",
     NEW "br label %loop\nloop: " RETAIN
         "%c = call i1 @flip()\nbr i1 %c, label %loop, label %out\nout: " RELEASE RELEASE,
     "leak"},
    {"so does one that never ends", "br label %loop\nloop: " NEW "br label %loop\n", "leak"},
    {"noreturn may leak", NEW "call void @abort()\nunreachable\n", "sound"},
    {"also where a return is in sight",
     "entry: " NEW
     "br label %a\na: %c = phi i1 [ false, %entry ], [ true, %b ]\nbr i1 %c, label %end, label %b\n"
     "b: br i1 %c, label %a, label %stop\nstop: call void @abort()\nunreachable\n",
     "sound"},
    {"but not on the path that returns",
     NEW
     "%c = call i1 @flip()\nbr i1 %c, label %a, label %a\na: br i1 %c, label %end, label %stop\n"
     "stop: call void @abort()\nunreachable\n",
     "leak"},
    {"nor on each pass of a loop that only halts",
     "br label %loop\nloop: " NEW "%c = call i1 @flip()\nbr i1 %c, label %a, label %stop\n"
     "a: br label %loop\nstop: call void @abort()\nunreachable\n",
     "leak"},
    {"unwinding may leak too",
     NEW "invoke void @throw() to label %ok unwind label %pad\npad: %e = landingpad { ptr, i32 } "
         "catch ptr null\nbr label %end\nok: " RELEASE,
     "sound"},
    {"a strong store trades retains",
     NEW
     "%old = load ptr, ptr @global\nstore ptr %o, ptr @global\ncall void @objc_release(ptr %old)\n",
     "sound"},
    {"garbage is released", "%v = alloca ptr\n%o = load ptr, ptr %v\n" RELEASE, "uninitialised"},
    {"a struct is destroyed", STRUCT DESTRUCT, "sound"},
    {"but not twice", STRUCT DESTRUCT DESTRUCT, "over-release"},
    {"nor read afterwards", STRUCT DESTRUCT "%f = load ptr, ptr %s\ncall void @use(ptr %f)\n",
     "use-after-release"},
    {"a value is computed before its use",
     "%c = call i1 @flip()\nbr i1 %c, label %a, label %b\na: " NEW "br label %b\nb: " RELEASE,
     "uninitialised"},
    {"a loop does not answer for an earlier retain",
     "entry: " NEW RETAIN "br label %loop\nloop: %v = phi ptr [ %o, %entry ], [ null, %loop ]\n"
     "call void @objc_release(ptr %v)\nbr label %loop\n",
     "sound"},
    {"an endless loop keeps what it has", NEW "br label %loop\nloop: br label %loop\n", "sound"},
    {"a weak slot is destroyed", "%w = alloca ptr\n" INIT_WEAK DESTROY_WEAK, "sound"},
    {"or else dies registered", "%w = alloca ptr\n" INIT_WEAK, "weak-not-destroyed"},
    {"is registered once", "%w = alloca ptr\n" INIT_WEAK INIT_WEAK DESTROY_WEAK,
     "weak-registered-twice"},
    {"and not by a store", "%w = alloca ptr\nstore ptr %x, ptr %w\n" DESTROY_WEAK,
     "weak-unregistered"},
    {"a pool is popped", PUSH, "unbalanced-pool"},
    {"once", PUSH POP POP, "unbalanced-pool"},
    {"and drains", PUSH NEW "call ptr @objc_autorelease(ptr %o)\n" POP "call void @use(ptr %o)\n",
     "use-after-release"},
    {"a funclet is named",
     CATCH
     "call void @use(ptr null) [ \"funclet\"(token %pad) ]\ncatchret from %pad to label %end\n",
     "sound"},
    {"by every call in it", CATCH "call void @use(ptr null)\ncatchret from %pad to label %end\n",
     "funclet-missing"},
    {"and by none after it",
     CATCH "catchret from %pad to label %out\nout: call void @use(ptr null) [ \"funclet\"(token "
           "%pad) ]\n",
     "funclet-stale"},
    {"moveWeak may leave its source registered", MOVE_WEAK, "weak-not-destroyed"},
    {"so that is destroyed too", MOVE_WEAK DESTROY_WEAK, "sound"},
    {"unless a struct is moved",
     "%w = alloca { ptr }\n%to = alloca { ptr }\n" INIT_WEAK
     "call void @objc_moveWeak(ptr %to, ptr %w)\ncall void @objc_destroyWeak(ptr %to)\n",
     "sound"},
    {"loadWeak autoreleases", "%o = call ptr @objc_loadWeak(ptr @global)\n" RELEASE,
     "over-release"},
    {"so does retain.autorelease",
     NEW "call ptr @llvm.objc.retain.autorelease(ptr %o)\n" RELEASE "call void @use(ptr %o)\n",
     "sound"},
    {"a lock is alive", NEW RELEASE "call i32 @llvm.objc.sync.exit(ptr %o)\n", "use-after-release"},
    {"and so is what clang.arc.use names",
     NEW RELEASE "call void (...) @llvm.objc.clang.arc.use(ptr %o)\n", "use-after-release"},
    {"a cast gives the same object",
     NEW "%old = call ptr @llvm.objc.unretainedObject(ptr %o)\n" RELEASE_OLD, "sound"},
    {"an exchange trades retains", EXCHANGE RELEASE_OLD, "sound"},
    {"one for one", EXCHANGE RELEASE_OLD RELEASE_OLD, "over-release"},
    {"a cmpxchg trades them if it succeeds",
     COMPARE_EXCHANGE "a: " RELEASE_OLD "br label %end\nb: " RELEASE, "sound"},
    {"and not otherwise", COMPARE_EXCHANGE "a: " RELEASE_OLD "br label %end\nb: ", "leak"},
    {"an atomic store trades them too",
     NEW "%old = load atomic ptr, ptr @global acquire, align 8\nstore atomic ptr %o, ptr @global "
         "release, align 8\n" RELEASE_OLD,
     "sound"},
    {"two atomic loads may differ",
     "%o = load atomic ptr, ptr @global acquire, align 8\n" RETAIN
     "%old = load atomic ptr, ptr @global acquire, align 8\n" RELEASE_OLD,
     "leak"},
    {"a pointer in memory may be transferred", "%o = load ptr, ptr @global\n" RELEASE, "undecided"},
    {"a +0 result may be kept alive for an unretained variable",
     "%o = call ptr @get()\ncall ptr @objc_retainAutoreleasedReturnValue(ptr %o)\n" RELEASE
     "call void @use(ptr %o)\n",
     "undecided"},
    {"an unknown index may pick any element",
     "%a = alloca [100 x ptr]\nstore [100 x ptr] zeroinitializer, ptr %a\n%mid = getelementptr "
     "ptr, ptr %a, i64 50\n" NEW "store ptr %o, ptr %mid\n" RELEASE
     "%i = ptrtoint ptr %x to i64\n%e = getelementptr [100 x ptr], ptr %a, i64 0, i64 %i\n%v = "
     "load ptr, ptr %e\ncall void @use(ptr %v)\n",
     "use-after-release"},
    {"a variable-length array's length may be 0 before it is made",
     "%n = ptrtoint ptr %x to i64\n" NEW
     "%z = icmp eq i64 %n, 0\nbr i1 %z, label %end, label %a\na: %v = alloca ptr, i64 %n\n" RELEASE,
     "leak"},
    {"and may be any other",
     "%n = ptrtoint ptr %x to i64\n%v = alloca ptr, i64 %n\nswitch i64 %n, label %end [ i64 9, "
     "label %a ]\na: " NEW RETAIN RELEASE,
     "undecided"},
    {"a loop that has not settled is not passed",
     NEW "br label %loop\nloop: call ptr @objc_retain(ptr %o)\ncall void @use(ptr %o)\n%c = call "
         "i1 @flip()\nbr i1 %c, label %loop, label %stop\nstop: call void @abort()\nunreachable\n",
     "undecided"},
    {"a reclaimed result was +0",
     "%o = call ptr @get()\ncall ptr @objc_retainAutoreleasedReturnValue(ptr %o)\n" RELEASE,
     "sound"},
    {"another may be +1", "%o = call ptr @get()\n" RELEASE, "undecided"},
    {"an argument may be consumed", NEW "call void @use(ptr %o)\n", "undecided"},
    {"and so may a parameter", "call void @objc_release(ptr %x)\n", "undecided"},
};

static const char *judge(Arena *arena, const char *body) {
    Diagnostics diags = diag_new(arena);
    const char *text = arena_printf(arena,
                                    "%sdefine void @f(ptr %%x) personality ptr @personality "
                                    "{\n%sbr label %%end\nend: ret void\n}",
                                    prelude, body);
    IrModule module;
    ck_assert_msg(module_parse("test", text, strlen(text), &diags, &module), "%s",
                  diags.list.items[0].message);
    FunctionVerdict verdict =
        verify_module(arena, &(VerifyRequest){.module = module.ref}).functions.items[0];
    module_dispose(&module);
    return verdict.faults.count ? fault_kind_name(verdict.faults.items[0].kind)
                                : soundness_name(verdict.soundness);
}

START_TEST(rules_hold) {
    Arena *arena = arena_create();
    const char *got = judge(arena, cases[_i].body);
    ck_assert_msg(string_equal(got, cases[_i].verdict), "%s: got %s", cases[_i].rule, got);
    arena_destroy(arena);
}
END_TEST

/* Each of 60 values is an object on some paths only; `_i` of them are never released. */
START_TEST(branches_do_not_multiply) {
    enum { BRANCHES = 60 };
    Arena *arena = arena_create();
    Text body = text_new(arena);
    text_append(&body, "br label %b0\n");
    for (int i = 0; i < BRANCHES; i++) {
        text_printf(&body, "b%d: %%c%d = call i1 @flip()\nbr i1 %%c%d, label %%t%d, label %%j%d\n",
                    i, i, i, i, i);
        text_printf(&body, "t%d: %%o%d = call ptr @objc_alloc(ptr @global)\nbr label %%j%d\n", i, i,
                    i);
        text_printf(&body,
                    "j%d: %%v%d = phi ptr [ %%o%d, %%t%d ], [ null, %%b%d ]\nbr label %%b%d\n", i,
                    i, i, i, i, i + 1);
    }
    text_printf(&body, "b%d:\n", BRANCHES);
    for (int i = 0; i < BRANCHES; i++)
        text_printf(&body, "call ptr @objc_%s(ptr %%v%d)\n",
                    _i && i == BRANCHES / 2 ? "retain" : "autorelease", i);
    ck_assert_str_eq(judge(arena, body.data), _i ? "leak" : "sound");
    arena_destroy(arena);
}
END_TEST

/* More objects than a state can hold at once. */
START_TEST(straight_code_drops_what_it_is_done_with) {
    enum { OBJECTS = 70000 };
    Arena *arena = arena_create();
    Text body = text_new(arena);
    for (int i = 0; i < OBJECTS; i++) {
        text_printf(&body, "%%o%d = call ptr @objc_alloc(ptr @global)\n", i);
        text_printf(&body, "call void @objc_release(ptr %%o%d)\n", i);
    }
    ck_assert_str_eq(judge(arena, body.data), "sound");
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(model) {
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, straight_code_drops_what_it_is_done_with);
    tcase_add_loop_test(tests, rules_hold, 0, COUNT(cases));
    tcase_add_loop_test(tests, branches_do_not_multiply, 0, 2);
}
