#include "harness.h"

#include "flow/program.h"
#include "ir/module.h"

#include <string.h>

static const char prelude[] =
    "@name = private constant [5 x i8] c\"copy\\00\"\n"
    "@reference = internal global ptr @name\n"
    "@list = internal global [2 x { ptr, ptr }] [{ ptr, ptr } zeroinitializer,"
    " { ptr, ptr } { ptr @name, ptr null }]\n"
    "declare ptr @llvm.objc.retain(ptr)\n"
    "declare ptr @objc_retain(ptr)\n"
    "declare ptr @objc_retainAutoreleasedReturnValue(ptr)\n"
    "declare ptr @objc_msgSend(ptr, ptr, ...)\n"
    "declare ptr @objc_msg_lookup(ptr, ptr)\n"
    "declare ptr @objc_alloc(ptr)\n"
    "declare ptr @get()\n";

static const struct {
    const char *rule, *body;
    OperationKind kind, attached;
    const char *selector;
} cases[] = {
    {"an intrinsic", "call ptr @llvm.objc.retain(ptr %x)", OP_RETAIN, OP_NONE, NULL},
    {"a runtime call is the same", "call ptr @objc_retain(ptr %x)", OP_RETAIN, OP_NONE, NULL},
    {"one without its argument is not", "call ptr @objc_retain()", OP_CALL, OP_NONE, NULL},
    {"an attached call",
     "call ptr @get() [ \"clang.arc.attachedcall\"(ptr @objc_retainAutoreleasedReturnValue) ]",
     OP_CALL, OP_RETAIN_RESULT, NULL},
    {"one as LLVM 13 wrote it", "call ptr @get() [ \"clang.arc.attachedcall\"(i64 1) ]", OP_CALL,
     OP_UNSAFE_CLAIM_RESULT, NULL},
    {"Apple's send", "%s = load ptr, ptr @reference\ncall ptr @objc_msgSend(ptr %x, ptr %s)",
     OP_MESSAGE, OP_NONE, "copy"},
    {"a send of an unknown selector", "call ptr @objc_msgSend(ptr %x, ptr %x)", OP_MESSAGE, OP_NONE,
     NULL},
    {"a GNU send",
     "%s = getelementptr { ptr, ptr }, ptr @list, i32 1\n%m = call ptr @objc_msg_lookup(ptr %x, "
     "ptr %s)\ncall ptr %m(ptr %x, ptr %s)",
     OP_MESSAGE, OP_NONE, "copy"},
    {"a call that stands for a send", "call ptr @objc_alloc(ptr %x)", OP_MESSAGE, OP_NONE, "alloc"},
    {"a load is no call", "load ptr, ptr %x", OP_NONE, OP_NONE, NULL},
};

START_TEST(calls_are_classified) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    const char *text = arena_printf(arena, "%sdefine void @f(ptr %%x) {\n%s\nret void\n}", prelude,
                                    cases[_i].body);
    IrModule module;
    ck_assert_msg(module_parse("test", text, strlen(text), &diags, &module), "%s", cases[_i].rule);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetNamedFunction(module.ref, "f"));
    Operation got = operation_of(LLVMGetPreviousInstruction(LLVMGetLastInstruction(entry)));
    ck_assert_msg(got.kind == cases[_i].kind && got.attached == cases[_i].attached, "%s",
                  cases[_i].rule);
    ck_assert_pstr_eq(got.selector, cases[_i].selector);
    module_dispose(&module);
    arena_destroy(arena);
}
END_TEST

START_TEST(a_struct_helper_is_read_from_its_name) {
    Arena *arena = arena_create();
    const StructHelper *helper =
        struct_helper_parse(arena, "__move_assignment_8_8_w0_AB8s16n2_S_sb16_AE_t40w4");
    ck_assert_int_eq(helper->operation, STRUCT_MOVE_ASSIGNMENT);
    ck_assert_uint_eq(helper->slots.list.count, 3);
    ck_assert_int_eq(slots_kind_at(&helper->slots, 0), SLOT_WEAK);
    ck_assert_int_eq(slots_kind_at(&helper->slots, 16), SLOT_STRONG);
    ck_assert_int_eq(slots_kind_at(&helper->slots, 32), SLOT_STRONG);
    ck_assert_int_eq(helper->size, 44);
    ck_assert_ptr_null(struct_helper_parse(arena, "__destructor_of_mine"));
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(operation) {
    tcase_add_loop_test(tests, calls_are_classified, 0, COUNT(cases));
    tcase_add_test(tests, a_struct_helper_is_read_from_its_name);
}
