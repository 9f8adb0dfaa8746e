#include "compare/unchanged.h"
#include "harness.h"
#include "ir/module.h"

#include <string.h>

static const char original[] =
    "@descriptor = linkonce_odr constant ptr @__copy_helper_block_8\n"
    "declare void @llvm.objc.release(ptr)\n"
    "declare void @outside(ptr) nounwind\n"
    "define void @__copy_helper_block_8() { ret void }\n"
    "define i32 @inside() noinline { ret i32 1 }\n"
    "define void @f(ptr %x) {\n"
    "  call void @outside(ptr @descriptor)\n"
    "  %result = call i32 @inside()\n"
    "  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0\n"
    "  ret void\n"
    "}\n"
    "!0 = !{}\n";

static const struct {
    const char *rule, *old, *new;
    bool is_unchanged;
} cases[] = {
    {"a local name does not count", "%result", "%other", true},
    {"nor does a callee's body", "ret i32 1", "ret i32 2", true},
    {"metadata does", ", !clang.imprecise_release !0", "", false},
    {"so does a declaration's attribute", "nounwind", "", false},
    {"and a definition's", "noinline", "nounwind", false},
    {"and the body of a helper, through its descriptor", "{ ret void }", "{ unreachable }", false},
};

START_TEST(what_counts_as_a_change) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    const char *place = strstr(original, cases[_i].old);
    const char *edited = arena_printf(arena, "%.*s%s%s", (int)(place - original), original,
                                      cases[_i].new, place + strlen(cases[_i].old));
    IrModule before, after;
    ck_assert(module_parse("before", original, strlen(original), &diags, &before));
    ck_assert(module_parse("after", edited, strlen(edited), &diags, &after));
    ModuleOutline then = unchanged_outline(arena, before.ref);
    ModuleOutline now = unchanged_outline(arena, after.ref);
    Map unchanged = unchanged_functions(arena, &then, &now, after.ref);
    ck_assert_msg((map_get(&unchanged, "f") != NULL) == cases[_i].is_unchanged, "%s",
                  cases[_i].rule);
    module_dispose(&before);
    module_dispose(&after);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(unchanged) {
    tcase_add_loop_test(tests, what_counts_as_a_change, 0, COUNT(cases));
}
