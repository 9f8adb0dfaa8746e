#include "compare/compare.h"
#include "harness.h"
#include "ir/module.h"

#include <string.h>

static const char original[] =
    "@name = private constant [5 x i8] c\"size\\00\"\n"
    "@OBJC_SELECTOR_REFERENCES_ = internal global ptr @name\n"
    "@descriptor = internal constant { i64, i64, i64 } { i64 0, i64 40, i64 256 }\n"
    "define void @f(ptr %a, ptr %b) #0 personality ptr @handler {\n"
    "entry:\n"
    "  %flag = alloca i1\n"
    "  %record = alloca { i32, ptr }\n"
    "  call ptr @objc_msgSend(ptr %record, ptr null)\n"
    "  %slot = alloca [2 x ptr]\n"
    "  %field = getelementptr inbounds nuw [2 x ptr], ptr %slot, i32 0, i32 1\n"
    "  store ptr @descriptor, ptr %field, !tbaa !1\n"
    "  store ptr @__f_block_invoke, ptr %slot\n"
    "  %sel = load ptr, ptr @OBJC_SELECTOR_REFERENCES_\n"
    "  %got = call ptr @objc_msgSend(ptr noundef %a, ptr %sel)\n"
    "  call void asm sideeffect \"mov fp, fp // marker for objc_retainAutoreleaseReturnValue\", "
    "\"\"()\n"
    "  %held = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %got)\n"
    "  %more = call ptr @get() [ \"clang.arc.attachedcall\"(ptr "
    "@llvm.objc.retainAutoreleasedReturnValue) ]\n"
    "  call void @llvm.objc.release(ptr %held), !clang.imprecise_release !0\n"
    "  call void @llvm.objc.release(ptr %a)\n"
    "  call void @llvm.objc.release(ptr %b)\n"
    "  invoke ptr @get() to label %done unwind label %unwound\n"
    "done:\n"
    "  ret void\n"
    "unwound:\n"
    "  %pad = cleanuppad within none []\n"
    "  call void @llvm.objc.release(ptr %more) [ \"funclet\"(token %pad) ]\n"
    "  cleanupret from %pad unwind to caller\n"
    "}\n"
    "define internal void @__f_block_invoke(ptr %block) {\n"
    "  %copy = call ptr @llvm.objc.retainBlock(ptr %block)\n"
    "  ret void\n"
    "}\n"
    "declare ptr @get()\n"
    "declare ptr @objc_msgSend(ptr, ptr, ...)\n"
    "declare void @objc_release(ptr)\n"
    "declare i32 @handler(...)\n"
    "declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)\n"
    "attributes #0 = { noinline \"target-cpu\"=\"penryn\" }\n"
    "!0 = !{}\n"
    "!1 = !{!2, !2, i64 0}\n"
    "!2 = !{!\"char\", !3, i64 0}\n"
    "!3 = !{!\"root\"}\n";

typedef enum { NEITHER_LEVEL, EXACT_ONLY, BOTH_LEVELS } SeenAt;

/* Each replaces every occurrence of a text in the module. */
static const struct {
    const char *rule, *old, *new;
    SeenAt seen_at;
} changes[] = {
    {"a local's name", "%held", "%kept", NEITHER_LEVEL},
    {"a block's number", "__f_block_invoke", "__f_block_invoke_7", NEITHER_LEVEL},
    {"private data's number", "@descriptor", "@descriptor.12", NEITHER_LEVEL},
    {"the CPU", "penryn", "nocona", NEITHER_LEVEL},
    {"GEP flags", " inbounds nuw", "", EXACT_ONLY},
    {"an address's spelling", "[2 x ptr], ptr %slot, i32 0, i32 1", "i8, ptr %slot, i64 8",
     EXACT_ONLY},
    {"TBAA", "!\"char\"", "!\"int\"", EXACT_ONLY},
    {"a parameter attribute", " noundef", "", EXACT_ONLY},
    {"a function attribute", "noinline", "nounwind", EXACT_ONLY},
    {"the runtime's spelling", "@llvm.objc.release(ptr %b)", "@objc_release(ptr %b)", EXACT_ONLY},
    {"a retain's result for its operand", "release(ptr %held)", "release(ptr %got)", EXACT_ONLY},
    {"a block that only forwards", "done:\n", "done:\n  br label %end\nend:\n", EXACT_ONLY},
    {"a flag that is always set at its test", "done:\n",
     "done:\n  store i1 true, ptr %flag\n  %set = load i1, ptr %flag\n"
     "  br i1 %set, label %end, label %never\nnever:\n  unreachable\nend:\n",
     EXACT_ONLY},
    {"one that never is", "done:\n",
     "done:\n  store i1 false, ptr %flag\n  %set = load i1, ptr %flag\n"
     "  br i1 %set, label %end, label %never\nnever:\n  unreachable\nend:\n",
     BOTH_LEVELS},
    {"one that may be unset", "done:\n",
     "done:\n  %set = load i1, ptr %flag\n  store i1 true, ptr %flag\n"
     "  br i1 %set, label %end, label %never\nnever:\n  unreachable\nend:\n",
     BOTH_LEVELS},
    {"cleared padding", "done:\n",
     "done:\n  %gap = getelementptr i8, ptr %record, i64 4\n"
     "  call void @llvm.memset.p0.i64(ptr %gap, i8 0, i64 4, i1 false)\n",
     EXACT_ONLY},
    {"a cleared number that others may read", "done:\n",
     "done:\n  call void @llvm.memset.p0.i64(ptr %record, i8 0, i64 4, i1 false)\n", BOTH_LEVELS},
    {"a dropped release", "  call void @llvm.objc.release(ptr %b)\n", "", BOTH_LEVELS},
    {"a kind of retain", "objc.retainBlock", "objc.retain", BOTH_LEVELS},
    {"swapped releases", "%a)\n  call void @llvm.objc.release(ptr %b)",
     "%b)\n  call void @llvm.objc.release(ptr %a)", BOTH_LEVELS},
    {"notail", "notail ", "", BOTH_LEVELS},
    {"the marker", "  call void asm", ";", BOTH_LEVELS},
    {"the imprecise tag", ", !clang.imprecise_release !0", "", BOTH_LEVELS},
    {"an attached call", " [ \"clang.arc.attachedcall\"", ";", BOTH_LEVELS},
    {"a funclet bundle", " [ \"funclet\"(token %pad) ]", "", BOTH_LEVELS},
    {"a selector", "size", "name", BOTH_LEVELS},
    {"a block's layout", "i64 256", "i64 1", BOTH_LEVELS},
    {"a function's name", "@f(", "@g(", BOTH_LEVELS},
};

static const char *replace(Arena *arena, const char *text, const char *old, const char *new) {
    Text result = text_new(arena);
    ck_assert_ptr_nonnull(strstr(text, old));
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        text_printf(&result, "%.*s%s", (int)(found - text), text, new);
    text_append(&result, text);
    return result.data;
}

static Comparison compare_texts(Arena *arena, const char *from, const char *to,
                                CompareLevel level) {
    Diagnostics diags = diag_new(arena);
    IrModule modules[SIDE_COUNT];
    ck_assert(module_parse("from", from, strlen(from), &diags, &modules[0]));
    ck_assert(module_parse("to", to, strlen(to), &diags, &modules[1]));
    Comparison comparison = compare_modules(arena, modules[0].ref, modules[1].ref, level);
    module_dispose(&modules[0]);
    module_dispose(&modules[1]);
    return comparison;
}

START_TEST(each_level_sees_what_it_should) {
    Arena *arena = arena_create();
    const char *changed = replace(arena, original, changes[_i].old, changes[_i].new);
    size_t exact = compare_texts(arena, original, changed, LEVEL_EXACT).different_functions;
    size_t arc = compare_texts(arena, original, changed, LEVEL_ARC).different_functions;
    ck_assert_msg((exact > 0) == (changes[_i].seen_at != NEITHER_LEVEL) &&
                      (arc > 0) == (changes[_i].seen_at == BOTH_LEVELS),
                  "%s: %zu exact, %zu arc", changes[_i].rule, exact, arc);
    arena_destroy(arena);
}
END_TEST

START_TEST(a_block_is_reported_by_its_role) {
    Arena *arena = arena_create();
    const char *changed = replace(arena, original, "objc.retainBlock", "objc.retain");
    changed = replace(arena, changed, "__f_block_invoke", "__f_block_invoke_3");
    Comparison comparison = compare_texts(arena, original, changed, LEVEL_ARC);
    ck_assert_uint_eq(comparison.same_functions, 1);
    ck_assert_uint_eq(comparison.differences.count, 1);
    const Difference *difference = &comparison.differences.items[0];
    ck_assert_str_eq(difference->role, "block 1 of f");
    ck_assert_str_eq(difference->excerpts[0].items[difference->context],
                     "  %copy = retainBlock(%block)");
    ck_assert_str_eq(difference->excerpts[1].items[difference->context], "  retain(%block)");
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(compare) {
    tcase_add_loop_test(tests, each_level_sees_what_it_should, 0, COUNT(changes));
    tcase_add_test(tests, a_block_is_reported_by_its_role);
}
