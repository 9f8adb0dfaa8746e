/* The rules of mending, on directives and outputs that are given as text. */
#include "update/mend/mend.h"

#include "harness.h"

#define HEAD "define void @f(ptr %a, ptr %b) {\n"
#define TAIL "  ret void\n}\n"
#define RETAIN "  %0 = call ptr @llvm.objc.retain(ptr %a) #1\n"
#define USE "  call void @use(ptr noundef %0)\n"
#define RELEASE "  call void @llvm.objc.release(ptr %0) #1, !clang.imprecise_release !3\n"
#define SOUND HEAD RETAIN USE RELEASE TAIL

static const char old_checks[] =
    "; CHECK-LABEL: define void @f(\n"
    "; CHECK: [[T0:%.*]] = call i8* @objc_retain(i8* %a)\n"
    "; CHECK-NEXT: [[T1:%.*]] = bitcast i8* [[T0]] to %0*\n"
    "; CHECK-NEXT: call void @use(%0* [[T1]])\n"
    "; CHECK-NEXT: [[T2:%.*]] = bitcast %0* [[T1]] to i8*\n"
    "; CHECK-NEXT: call void @objc_release(i8* [[T2]]) {{#.*}}, !clang.imprecise_release\n"
    "; CHECK-NEXT: ret void\n";

static MendResult mend(Arena *arena, const char *checks, const char *output, bool accepts) {
    CheckedOutput checked = {.output = text_new(arena)};
    MendRequest request = {"t", text_new(arena), {&checked, 1, 1}, .accepts = accepts};
    text_append(&checked.output, output);
    text_append(&request.source, checks);
    Diagnostics diags = diag_new(arena);
    return mend_checks(arena, &request, &diags);
}

// clang-format off
static const struct {
    const char *change, *output;
    Status want;
} changes[] = {
    {"arithmetic", HEAD RETAIN "  %n = add i32 1, 2\n" USE RELEASE TAIL, STATUS_OK},
    {"a load that nothing uses", HEAD RETAIN USE "  %n = load ptr, ptr %b, align 8\n" RELEASE TAIL, STATUS_OK},
    {"a lifetime marker", HEAD RETAIN USE RELEASE "  call void @llvm.lifetime.end.p0(ptr %b)\n" TAIL, STATUS_OK},
    {"an intrinsic that does nothing", HEAD RETAIN USE "  call void @llvm.donothing()\n" RELEASE TAIL, STATUS_OK},
    {"many harmless lines", HEAD RETAIN USE "  %n = alloca i32\n  store i32 1, ptr %n\n  %m = load i32, ptr %n\n" RELEASE TAIL, STATUS_OK},
    {"an attribute", HEAD RETAIN "  call void @use(ptr nonnull align 8 dereferenceable(8) %0)\n" RELEASE TAIL, STATUS_OK},
    {"a dropped release", HEAD RETAIN USE TAIL, STATUS_FINDING},
    {"a release in a comment", HEAD RETAIN USE "  ; call void @llvm.objc.release(ptr nonnull %0) #1, !clang.imprecise_release !3\n" TAIL, STATUS_FINDING},
    {"a dropped call", HEAD RETAIN RELEASE TAIL, STATUS_FINDING},
    {"a dropped retain", HEAD "  %0 = load ptr, ptr %a\n" USE RELEASE TAIL, STATUS_FINDING},
    {"a doubled release", HEAD RETAIN USE RELEASE RELEASE TAIL, STATUS_FINDING},
    {"a new call", HEAD RETAIN "  call void @other()\n" USE RELEASE TAIL, STATUS_FINDING},
    {"an early release", HEAD RETAIN RELEASE USE TAIL, STATUS_FINDING},
    {"another operand", HEAD RETAIN USE "  call void @llvm.objc.release(ptr %b) #1, !clang.imprecise_release !3\n" TAIL, STATUS_FINDING},
    {"a null operand", HEAD RETAIN "  call void @use(ptr null)\n" RELEASE TAIL, STATUS_FINDING},
    {"a word as operand", HEAD RETAIN "  call void @use(ptr none)\n" RELEASE TAIL, STATUS_FINDING},
    {"another name as operand", HEAD "  %0 = call ptr @llvm.objc.retain(ptr %b) #1\n" USE RELEASE TAIL, STATUS_FINDING},
    {"another ARC call", HEAD "  %0 = call ptr @llvm.objc.retainBlock(ptr %a) #1\n" USE RELEASE TAIL, STATUS_FINDING},
    {"another callee", HEAD RETAIN "  call void @used(ptr %0)\n" RELEASE TAIL, STATUS_FINDING},
    {"a precise release", HEAD RETAIN USE "  call void @llvm.objc.release(ptr %0) #1\n" TAIL, STATUS_FINDING},
    {"a release on one path", HEAD RETAIN USE "  br i1 undef, label %x, label %y\nx:\n" RELEASE "  br label %y\ny:\n" TAIL, STATUS_FINDING},
    {"a stored pointer", HEAD RETAIN "  store ptr %0, ptr %b\n" USE RELEASE TAIL, STATUS_FINDING},
};
// clang-format on

/* Each change meets the test in the old dialect, and in the new. */
START_TEST(ownership_needs_consent) {
    Arena *arena = arena_create();
    const char *checks = _i % 2 ? old_checks : mend(arena, old_checks, SOUND, false).text.data;
    const char *change = changes[_i / 2].change, *output = changes[_i / 2].output;
    MendResult result = mend(arena, checks, output, false);
    ck_assert_msg(result.status == changes[_i / 2].want, "%s: got %d", change, (int)result.status);
    if (result.status != STATUS_OK)
        ck_assert_str_eq(result.text.data, checks);
    result = mend(arena, checks, output, true);
    ck_assert_msg(result.status == STATUS_OK, "%s: it cannot be accepted", change);
    ck_assert_str_eq(mend(arena, result.text.data, output, false).text.data, result.text.data);
    arena_destroy(arena);
}
END_TEST

// clang-format off
static const struct {
    const char *rule, *checks, *output;
    Status unaccepted;
    const char *mended; /* once accepted; NULL if it cannot be */
} rules[] = {
    {"casts go, and their uses follow", old_checks, SOUND, STATUS_OK,
     "; CHECK-LABEL: define void @f(\n; CHECK: [[T0:%.*]] = call ptr @llvm.objc.retain(ptr %a)\n"
     "; CHECK-NEXT: call void @use(ptr noundef [[T0]])\n"
     "; CHECK-NEXT: call void @llvm.objc.release(ptr [[T0]]) {{#.*}}, !clang.imprecise_release\n; CHECK-NEXT: ret void\n"},
    {"a value whose name is taken meanwhile gets that of its cast",
     "; CHECK: [[T:%.*]] = call i8* @objc_retain(\n; CHECK-NEXT: [[KEPT:%.*]] = bitcast i8* [[T]] to %0*\n"
     "; CHECK-NEXT: [[T:%.*]] = load i8*\n; CHECK-NEXT: call void @use(%0* [[KEPT]])\n",
     HEAD RETAIN "  %1 = load ptr, ptr %b\n" USE TAIL, STATUS_OK,
     "; CHECK: [[KEPT:%.*]] = call ptr @llvm.objc.retain(\n; CHECK-NEXT: [[T:%.*]] = load ptr\n; CHECK-NEXT: call void @use(ptr noundef [[KEPT]])\n"},
    {"code before a directive stays", "int x; // CHECK: bitcast i8* %a to i32*\n// CHECK: @objc_retain(\n", SOUND, STATUS_OK,
     "int x;\n// CHECK: @llvm.objc.retain(\n"},
    {"a cast that is still there stays", "; CHECK: bitcast i8* %a to i32*\n", HEAD "  %c = bitcast ptr %a to ptr\n" TAIL, STATUS_OK,
     "; CHECK: bitcast ptr %a to ptr\n"},
    {"a harmless line is gained", "; CHECK: @use(\n; CHECK-NEXT: ret\n", HEAD USE "  %n = add i32 1, 2\n" TAIL, STATUS_OK,
     "; CHECK: @use(\n; CHECK-NEXT: add i32 1, 2\n; CHECK-NEXT: ret\n"},
    {"a -NOT goes on checking", "; CHECK: @use(i8*\n; CHECK-NOT: call i8* @objc_retain(\n; CHECK-NOT: {{objc_autorelease|objc_initWeak}}\n", SOUND, STATUS_OK,
     "; CHECK: @use(ptr\n; CHECK-NOT: call ptr @llvm.objc.retain(\n"
     "; CHECK-NOT: {{(objc_|llvm.objc.)autorelease|(objc_|llvm.objc.)initWeak}}\n"},
    {"and what it now finds needs consent", "; CHECK: @use(i8*\n; CHECK-NOT: @objc_release\n", SOUND, STATUS_FINDING,
     "; CHECK: @use(ptr\n; CHECK-NOT: @llvm.objc.release\n; CHECK:     call void @llvm.objc.release(ptr %{{[^ ,()]+}})\n"
     "; CHECK-NOT: @llvm.objc.release\n"},
    {"a regex is mended inside", "; CHECK: {{call.*@use\\(i8\\* %.*}}\n", SOUND, STATUS_OK, "; CHECK: {{call.*@use\\(ptr noundef %.*}}\n"},
    {"an optional part is no part of a type", "; CHECK: call [[CC:(fastcc )?]]i8* @objc_retain(\n", SOUND, STATUS_OK,
     "; CHECK: call [[CC:(fastcc )?]]ptr @llvm.objc.retain(\n"},
    {"an attribute comes with its parentheses", "; CHECK: @make(%S* sret %[[X:[^ ]+]])\n", "%S = type {}\n" HEAD "  call void @make(ptr sret(%S) align 8 %a)\n" TAIL,
     STATUS_OK, "; CHECK: @make(ptr sret(%S) align 8 %[[X:[^ ]+]])\n"},
    {"a constant cast goes", "; CHECK: call void bitcast (i8* (...)* @use to void (i8*)*)(i8* %0)\n", SOUND, STATUS_OK,
     "; CHECK: call void @use(ptr noundef %0)\n"},
    {"a claim becomes a bundle", "; CHECK: [[T:%.*]] = call i8* @get()\n; CHECK-NEXT: call i8* @objc_retainAutoreleasedReturnValue(i8* [[T]])\n",
     HEAD "  %0 = call ptr @get() [ \"clang.arc.attachedcall\"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]\n" TAIL, STATUS_OK,
     "; CHECK: [[T:%.*]] = call ptr @get()\n; CHECK-SAME: [ \"clang.arc.attachedcall\"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]\n"},
    {"a debug intrinsic becomes a record", "; CHECK: call void @llvm.dbg.declare(metadata i8** %a, metadata !7, metadata !DIExpression()), !dbg !9\n",
     HEAD "    #dbg_declare(ptr %a, !7, !DIExpression(), !9)\n" TAIL, STATUS_OK, "; CHECK: #dbg_declare(ptr %a, !7, !DIExpression(), !9\n"},
    {"a call without a result is another call", "; CHECK: [[T:%.*]] = call ptr @use\n", SOUND, STATUS_FINDING, "; CHECK: call void @use\n"},
    {"a comparison of objects keeps its sense", "; CHECK: icmp eq ptr %a, null\n", HEAD "  %c = icmp ne ptr %a, null\n" TAIL, STATUS_FINDING,
     "; CHECK: icmp ne ptr %a, null\n"},
    {"so does arithmetic", "; CHECK: @use(\n; CHECK-NEXT: and i32 %m, 2\n", HEAD USE "  %n = or i32 %m, 2\n" TAIL, STATUS_FINDING,
     "; CHECK: @use(\n; CHECK-NEXT: or i32 %m, 2\n"},
    {"a word in metadata is a value", "; CHECK: !DIBasicType(name: \"c\", encoding: DW_ATE_signed)\n",
     SOUND "!0 = !DIBasicType(name: \"c\", encoding: DW_ATE_unsigned)\n", STATUS_FINDING,
     "; CHECK: !DIBasicType(name: \"c\", encoding: DW_ATE_unsigned)\n"},
    {"so is an immediate", "; CHECK: _f:\n; CHECK: mov w0, #4\n", "_f:\n\tmov w0, #3\n", STATUS_FINDING, "; CHECK: _f:\n; CHECK: mov w0, #3\n"},
    {"a global's number is not", "; CHECK: @.str1 = constant i8 0\n", "@.str.1 = constant i8 0\n" SOUND, STATUS_OK, "; CHECK: @.str.1 = constant i8 0\n"},
    {"a weak import is guarded", "; CHECK: declare extern_weak void @objc_release(\n", SOUND "declare void @llvm.objc.release(ptr)\n", STATUS_FINDING,
     "; CHECK: declare void @llvm.objc.release(\n"},
    {"a global is known by its name", "; CHECK: @one = global i8* null\n; CHECK-SAME: align 8\n; CHECK: @two = private global i32 2, align 4\n; CHECK: @three\n",
     "@two = internal global i32 2, align 4\n@three = global i8 0\n@one = constant ptr null, align 8\n" SOUND, STATUS_UNDECIDED,
     "; CHECK: @two = internal global i32 2, align 4\n; CHECK: @three\n; CHECK: @one = constant ptr null\n; CHECK-SAME: align 8\n"},
    {"a string means the one most like it", "; CHECK: !{i32 1, !\"Garbage Collection\", i32 0}\n",
     SOUND "!0 = !{i32 1, !\"Image Info Version\", i32 0}\n!1 = !{i32 1, !\"Garbage Collection\", i8 0}\n", STATUS_OK,
     "; CHECK: !{i32 1, !\"Garbage Collection\", i8 0}\n"},
    {"functions follow their order", "; CHECK-LABEL: define void @g(\n; CHECK: unreachable\n; CHECK-LABEL: define void @f(\n",
     SOUND "define void @g() {\n  unreachable\n}\n", STATUS_UNDECIDED,
     "; CHECK-LABEL: define void @f(\n; CHECK-LABEL: define void @g(\n; CHECK: unreachable\n"},
    {"a helper may go", "; CHECK-LABEL: define void @f(\n; CHECK-LABEL: define void @__copy_helper_block_(\n; CHECK: ret\n; CHECK: attributes #1\n",
     SOUND "attributes #1 = { nounwind }\n", STATUS_FINDING,
     "; CHECK-LABEL: define void @f(\n; CHECK: attributes #1\n"},
    {"a function of the source may not", "; CHECK-LABEL: define void @f(\n; CHECK-LABEL: define void @absent(\n", SOUND, STATUS_UNDECIDED, NULL},
    {"nor may a line that nothing is like", "; CHECK: @use(\n; CHECK: whatever\n", SOUND, STATUS_UNDECIDED, NULL},
    {"a directive of the assembler is harmless", "; CHECK: callq _objc_retain\n; CHECK-NEXT: retq\n", "_f:\n\tcallq _objc_retain\n\t.cfi_restore 6\n\tretq\n",
     STATUS_OK, "; CHECK: callq _objc_retain\n; CHECK-NEXT: .cfi_restore 6\n; CHECK-NEXT: retq\n"},
    {"but another register is not", "; CHECK: movq %rax, %rdi\n; CHECK-NEXT: callq _objc_release\n", "_f:\n\tmovq %rbx, %rdi\n\tcallq _objc_release\n",
     STATUS_FINDING, "; CHECK: movq %rbx, %rdi\n; CHECK-NEXT: callq _objc_release\n"},
};
// clang-format on

START_TEST(rule) {
    Arena *arena = arena_create();
    Status status = mend(arena, rules[_i].checks, rules[_i].output, false).status;
    ck_assert_msg(status == rules[_i].unaccepted, "%s: got %d", rules[_i].rule, (int)status);
    MendResult result = mend(arena, rules[_i].checks, rules[_i].output, true);
    ck_assert_int_eq(result.status, rules[_i].mended ? STATUS_OK : STATUS_UNDECIDED);
    ck_assert_msg(
        string_equal(result.text.data, rules[_i].mended ? rules[_i].mended : rules[_i].checks),
        "%s: got\n%s", rules[_i].rule, result.text.data);
    arena_destroy(arena);
}
END_TEST

START_TEST(no_directive_is_lost_to_a_long_line) {
    Arena *arena = arena_create();
    Text output = text_new(arena);
    text_append(&output, "@list = global [900 x ptr] [");
    for (int i = 1; i < 900; i++)
        text_printf(&output, "ptr @item%d, ", i);
    text_append(&output, "ptr @last]\n" SOUND);
    ck_assert_str_eq(
        mend(arena, "CHECK: @list = global [900 x i8*]\n", output.data, false).text.data,
        "CHECK: @list = global [900 x ptr]\n");
    ck_assert_int_eq(
        mend(arena, "CHECK: @list\nCHECK-SAME: i8* @last]\n", output.data, true).status,
        STATUS_UNDECIDED);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(mend) {
    tcase_add_loop_test(tests, ownership_needs_consent, 0, 2 * COUNT(changes));
    tcase_add_loop_test(tests, rule, 0, COUNT(rules));
    tcase_add_test(tests, no_directive_is_lost_to_a_long_line);
}
