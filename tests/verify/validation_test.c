/* What a pass may and may not do to a function, with no source at hand. */
#include "harness.h"

#include "ir/module.h"
#include "support/text.h"
#include "verify/verify.h"

#include <string.h>

#define RETAIN(x) "call ptr @llvm.objc.retain(ptr %" #x ")\n"
#define RELEASE(x) "call void @llvm.objc.release(ptr %" #x "), !clang.imprecise_release !0\n"
#define RELEASE_PRECISELY(x) "call void @llvm.objc.release(ptr %" #x ")\n"
#define AUTORELEASE(x) "call ptr @llvm.objc.autorelease(ptr %" #x ")\n"
#define USE(x) "call void @use(ptr %" #x ")\n"
#define READ_WEAK(x) "%" #x " = call ptr @llvm.objc.loadWeakRetained(ptr @watched)\n"
#define WRITE_WEAK "call ptr @llvm.objc.storeWeak(ptr @watched, ptr %x)\n"
#define CHANGE "call void @change()\n"
#define NEW "%a = call ptr @objc_alloc_init(ptr %x)\n"
#define MAKE "%a = call ptr @make()\n"
#define LOAD "%a = load ptr, ptr @slot\n"
#define LOAD_IVAR "%g = getelementptr i8, ptr %a, i64 8\n%i = load ptr, ptr %g\n"
#define PUSH "%p = call ptr @llvm.objc.autoreleasePoolPush()\n"
#define POP "call void @llvm.objc.autoreleasePoolPop(ptr %p)\n"
#define IF(then, otherwise)                                                                        \
    "br i1 %c, label %t, label %e\nt:\n" then "br label %j\ne:\n" otherwise "br label %j\nj:\n"
#define LOOP(body)                                                                                 \
    "br label %l\nl:\n" body "%m = call i1 @again()\nbr i1 %m, label %l, label %o\no:\n"

static const char prelude[] =
    "declare ptr @objc_alloc_init(ptr)\n"
    "declare void @change() nounwind\n"
    "declare void @use(ptr) nounwind\n"
    "declare i1 @again() nounwind\n"
    "declare ptr @make() nounwind\n"
    "declare i32 @pure() nounwind memory(read)\n"
    "@slot = external global ptr\n"
    "@watched = external global ptr\n"
    "!0 = !{}\n"
    "define void @helper(ptr %x) {\n" RETAIN(x) CHANGE USE(x) RELEASE(x) "ret void\n}\n";

static const struct {
    const char *rule, *before, *after, *verdict;
} cases[] = {
    {"a pair may sink into the branch that needs it", RETAIN(x) IF(CHANGE USE(x), "") RELEASE(x),
     IF(RETAIN(x) CHANGE USE(x) RELEASE(x), ""), "sound"},
    {"but one branch is enough to need it", RETAIN(x) IF(CHANGE USE(x), USE(x)) RELEASE(x),
     IF(CHANGE USE(x), USE(x)), "unprotected-use"},
    {"a release is lost on one path", RETAIN(x) CHANGE USE(x) IF("", "") RELEASE(x),
     RETAIN(x) CHANGE USE(x) IF(RELEASE(x), ""), "leak"},
    {"or is doubled on one", NEW USE(a) RELEASE(a), NEW USE(a) IF(RELEASE(a), "") RELEASE(a),
     "over-release"},
    {"a use in a loop follows the last pass's call", RETAIN(x) LOOP(USE(x)) RELEASE(x),
     LOOP(USE(x)), "unprotected-use"},
    {"a nested pair may leave a loop", RETAIN(x) LOOP(RETAIN(x) USE(x) RELEASE(x)) RELEASE(x),
     RETAIN(x) LOOP(USE(x)) RELEASE(x), "sound"},
    {"a release may free any object", RETAIN(x) RELEASE_PRECISELY(y) USE(x) RELEASE(x),
     RELEASE_PRECISELY(y) USE(x), "unprotected-use"},
    {"a pop comes before a call", PUSH NEW AUTORELEASE(a) USE(a) POP,
     PUSH NEW AUTORELEASE(a) POP USE(a), "wrong-pool"},
    {"a call needs its pool", PUSH CHANGE POP, CHANGE, "wrong-pool"},
    {"an empty pool may go", PUSH POP CHANGE, CHANGE, "sound"},
    {"a push comes after a call", PUSH CHANGE CHANGE POP, CHANGE PUSH CHANGE POP, "wrong-pool"},
    {"an autorelease leaves its pool", PUSH NEW AUTORELEASE(a) POP CHANGE,
     PUSH NEW POP AUTORELEASE(a) CHANGE, "wrong-pool"},
    {"an unused object needs no pool", NEW AUTORELEASE(a), NEW RELEASE(a), "sound"},
    {"one that is stored for the caller does", NEW AUTORELEASE(a) "store ptr %a, ptr %y\n",
     NEW "store ptr %a, ptr %y\n" RELEASE(a), "early-release"},
    {"a retain and an autorelease may be fused", RETAIN(x) AUTORELEASE(x) CHANGE USE(x),
     "call ptr @llvm.objc.retainAutorelease(ptr %x)\n" CHANGE USE(x), "sound"},
    {"a weak reference must be read again after a call",
     READ_WEAK(a) USE(a) RELEASE(a) CHANGE READ_WEAK(b) USE(b) RELEASE(b),
     READ_WEAK(a) USE(a) CHANGE USE(a) RELEASE(a), "weak-access"},
    {"but not at once", READ_WEAK(a) READ_WEAK(b) USE(a) USE(b) RELEASE(a) RELEASE(b),
     READ_WEAK(a) USE(a) USE(a) RELEASE(a), "sound"},
    {"a weak read cannot pass a call", CHANGE READ_WEAK(a) USE(a) RELEASE(a),
     READ_WEAK(a) CHANGE USE(a) RELEASE(a), "weak-access"},
    {"nor become a load", READ_WEAK(a) USE(a) RELEASE(a),
     "%a = load ptr, ptr @watched\n" RETAIN(a) USE(a) RELEASE(a), "weak-access"},
    {"it may take the value that was just written", WRITE_WEAK READ_WEAK(a) USE(a) RELEASE(a),
     WRITE_WEAK RETAIN(x) USE(x) RELEASE(x), "sound"},
    {"or go if nothing uses it", READ_WEAK(a) RELEASE(a) CHANGE, CHANGE, "sound"},
    {"a weak write must stay", WRITE_WEAK CHANGE, CHANGE, "weak-access"},
    {"a consumed parameter needs no declaration", RETAIN(x) USE(x) RELEASE(x) RELEASE(x),
     USE(x) RELEASE(x), "sound"},
    {"and must stay consumed", USE(x) RELEASE(x), USE(x), "leak"},
    {"after its last use", CHANGE USE(x) RELEASE(x), CHANGE RELEASE(x) USE(x), "unprotected-use"},
    {"a retained result needs no declaration", MAKE RETAIN(a) CHANGE USE(a) RELEASE(a) RELEASE(a),
     MAKE CHANGE USE(a) RELEASE(a), "sound"},
    {"and protects until it is released", MAKE CHANGE USE(a) RELEASE(a),
     MAKE RELEASE(a) CHANGE USE(a), "unprotected-use"},
    {"a retain that a callee takes over must stay", RETAIN(x) USE(x), USE(x), "over-release"},
    {"a precise lifetime needs no use", RETAIN(x) CHANGE RELEASE_PRECISELY(x), CHANGE,
     "early-release"},
    {"an imprecise one does", RETAIN(x) CHANGE RELEASE(x), CHANGE, "sound"},
    {"calls of one function are told apart", NEW CHANGE CHANGE RELEASE_PRECISELY(a) CHANGE,
     NEW CHANGE RELEASE_PRECISELY(a) CHANGE CHANGE, "early-release"},
    {"a precise release cannot rise above a branch",
     NEW IF(RELEASE_PRECISELY(a), CHANGE RELEASE_PRECISELY(a)),
     NEW RELEASE_PRECISELY(a) IF("", CHANGE), "early-release"},
    {"but may be copied into both arms", NEW IF("", CHANGE) RELEASE_PRECISELY(a),
     NEW IF(RELEASE_PRECISELY(a), CHANGE RELEASE_PRECISELY(a)), "sound"},
    {"an owner must outlast the retain of what it holds",
     NEW LOAD_IVAR RETAIN(i) RELEASE(a) USE(i) RELEASE(i),
     NEW LOAD_IVAR RELEASE(a) RETAIN(i) USE(i) RELEASE(i), "unprotected-use"},
    {"a global may lose what was stored in it",
     RETAIN(x) "call void @llvm.objc.storeStrong(ptr @slot, ptr %x)\n" CHANGE USE(x) RELEASE(x),
     "call void @llvm.objc.storeStrong(ptr @slot, ptr %x)\n" CHANGE USE(x), "unprotected-use"},
    {"a strong store cannot become a plain one",
     "call void @llvm.objc.storeStrong(ptr @slot, ptr %x)\n", "store ptr %x, ptr @slot\n", "leak"},
    {"nor go", "call void @llvm.objc.storeStrong(ptr @slot, ptr null)\n" CHANGE, CHANGE, "leak"},
    {"a load cannot rise above a call", CHANGE LOAD RETAIN(a) USE(a) RELEASE(a),
     LOAD CHANGE RETAIN(a) USE(a) RELEASE(a), "unprotected-use"},
    {"the input's own hazard may stay", LOAD CHANGE USE(a) RETAIN(x) RELEASE(x), LOAD CHANGE USE(a),
     "sound"},
    {"but excuses no other call", LOAD CHANGE RETAIN(a) CHANGE USE(a) RELEASE(a),
     LOAD CHANGE CHANGE USE(a), "unprotected-use"},
    {"a callee may be inlined", "call void @helper(ptr %x)\n", RETAIN(x) CHANGE USE(x) RELEASE(x),
     "sound"},
    {"and keeps its promises there", "call void @helper(ptr %x)\n", CHANGE USE(x),
     "unprotected-use"},
    {"which the caller's retain may fulfil",
     RETAIN(x) "call void @helper(ptr %x)\n" USE(x) RELEASE(x),
     RETAIN(x) CHANGE USE(x) USE(x) RELEASE(x), "sound"},
    {"a call that writes nothing frees nothing", RETAIN(x) "call i32 @pure()\n" USE(x) RELEASE(x),
     "call i32 @pure()\n" USE(x), "sound"},
    {"two arms may become one",
     IF(RETAIN(x) CHANGE USE(x) RELEASE(x), RETAIN(y) CHANGE USE(y) RELEASE(y)),
     "%s = select i1 %c, ptr %x, ptr %y\n" RETAIN(s) CHANGE USE(s) RELEASE(s), "sound"},
    {"a retain protects only its own object", RETAIN(x) CHANGE USE(x) RELEASE(x),
     RETAIN(y) CHANGE USE(x) RELEASE(y), "unprotected-use"},
    {"a block that escapes must be copied",
     "%b = call ptr @llvm.objc.retainBlock(ptr %x)\n%o = load ptr, ptr @slot\nstore ptr %b, ptr "
     "@slot\n" RELEASE_PRECISELY(o),
     RETAIN(x) "%o = load ptr, ptr @slot\nstore ptr %x, ptr @slot\n" RELEASE_PRECISELY(o),
     "use-after-dispose"},
    {"a tail call cannot take a stack slot", "%s = alloca ptr\nstore ptr null, ptr %s\n" USE(s),
     "%s = alloca ptr\nstore ptr null, ptr %s\ntail " USE(s), "tail-call"},
};

static IrModule module_with(Diagnostics *diags, const char *body) {
    const char *text = arena_printf(
        diags->arena, "%sdefine void @f(ptr %%x, ptr %%y, i1 %%c) {\n%sret void\n}", prelude, body);
    IrModule module;
    ck_assert_msg(module_parse("test", text, strlen(text), diags, &module), "%s", body);
    return module;
}

static const char *verdict_on(Arena *arena, const IrModule *after, const IrModule *before) {
    VerifyRequest request = {after->ref, .reference = before->ref,
                             .reference_kind = REFERENCE_INPUT};
    FunctionVerdict verdict = verify_module(arena, &request).functions.items[1];
    return verdict.faults.count ? fault_kind_name(verdict.faults.items[0].kind)
                                : soundness_name(verdict.soundness);
}

START_TEST(changes_are_judged) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    IrModule before = module_with(&diags, cases[_i].before),
             after = module_with(&diags, cases[_i].after);
    const char *verdict = verdict_on(arena, &after, &before);
    ck_assert_msg(string_equal(verdict, cases[_i].verdict), "%s: got %s", cases[_i].rule, verdict);
    ck_assert_str_eq(verdict_on(arena, &before, &before), "sound");
    module_dispose(&before);
    module_dispose(&after);
    arena_destroy(arena);
}
END_TEST

/* So many paths differ here that their states are joined. */
START_TEST(a_join_hides_no_hazard) {
    enum { BRANCHES = 24 };
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    Text versions[2] = {text_new(arena), text_new(arena)};
    for (size_t i = 0; i < COUNT(versions); i++) {
        text_append(&versions[i], "br label %b0\n");
        for (int j = 0; j < BRANCHES; j++)
            text_printf(&versions[i],
                        "b%d: %%m%d = call i1 @again()\nbr i1 %%m%d, label %%t%d, label "
                        "%%j%d\nt%d: %%n%d = call ptr @objc_alloc_init(ptr %%y)\nbr label %%j%d\n"
                        "j%d: %%o%d = phi ptr [null, %%b%d], [%%n%d, %%t%d]\nbr label %%b%d\n",
                        j, j, j, j, j, j, j, j, j, j, j, j, j, j + 1);
        text_printf(&versions[i], "b%d:\n", BRANCHES);
        for (int j = 0; j < BRANCHES; j++) {
            const char *release = arena_printf(
                arena, "call void @llvm.objc.release(ptr %%o%d), !clang.imprecise_release !0\n", j);
            bool is_early = i && j == BRANCHES / 2;
            text_printf(&versions[i], "%scall void @use(ptr %%o%d)\n%s", is_early ? release : "", j,
                        is_early ? "" : release);
        }
    }
    IrModule before = module_with(&diags, versions[0].data),
             after = module_with(&diags, versions[1].data);
    ck_assert_str_eq(verdict_on(arena, &before, &before), "sound");
    ck_assert_str_eq(verdict_on(arena, &after, &before), "unprotected-use");
    module_dispose(&before);
    module_dispose(&after);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(validation) {
    tcase_add_loop_test(tests, changes_are_judged, 0, COUNT(cases));
    tcase_add_test(tests, a_join_hides_no_hazard);
}
