#include "harness.h"

#include "ir/module.h"
#include "ir/operation.h"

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

static const struct {
    const char *symbol;
    OperationKind kind;
    unsigned traits;
} symbols[] = {
    {"objc_retain", OP_RETAIN, CALL_IS_RUNTIME},
    {"llvm.objc.retainBlock", OP_RETAIN_BLOCK, CALL_IS_INTRINSIC},
    {"_Block_object_dispose", OP_BLOCK_DISPOSE, 0},
    {"retain", OP_CALL, 0},
    {"objc_exception_throw", OP_CALL, CALL_IS_RUNTIME | CALL_MAY_THROW},
    {"objc_nothrow_handler", OP_CALL, CALL_IS_RUNTIME},
    {"objc_copyStruct", OP_CALL, CALL_IS_RUNTIME | CALL_COPIES_BYTES},
    {"objc_describeStruct", OP_CALL, CALL_IS_RUNTIME},
    {"objc_lookUpClass", OP_CALL, CALL_IS_RUNTIME | CALL_RETURNS_CLASS},
    {"objc_copyClassList", OP_CALL, CALL_IS_RUNTIME},
    {"objc_msgSendSuper2_stret", OP_CALL, CALL_IS_RUNTIME | CALL_SENDS | CALL_IS_SUPER},
    {"objc_msg_lookup_sender", OP_LOOKUP, CALL_IS_RUNTIME},
    {"llvm.memcpy.p0.p0.i64", OP_CALL, CALL_IS_INTRINSIC | CALL_COPIES_BYTES},
};

START_TEST(the_table_gives_traits) {
    RuntimeCall got = runtime_call_find(symbols[_i].symbol);
    ck_assert_msg(got.kind == symbols[_i].kind && got.traits == symbols[_i].traits, "%s",
                  symbols[_i].symbol);
}
END_TEST

TEST_SUITE(operation) {
    tcase_add_loop_test(tests, calls_are_classified, 0, COUNT(cases));
    tcase_add_loop_test(tests, the_table_gives_traits, 0, COUNT(symbols));
}
