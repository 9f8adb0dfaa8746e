#include "harness.h"
#include "ir/newer.h"
#include "ir/optimize.h"
#include "ir/output.h"

#include <string.h>

static const char sum[] = "define i32 @f() {\n  %x = add i32 1, 2\n  ret i32 %x\n}\n";

typedef struct {
    Arena *arena;
    Diagnostics diags;
    IrModule module;
    Text out;
} Fixture;

static bool set_up(Fixture *fixture, const char *ir) {
    fixture->arena = arena_create();
    fixture->diags = diag_new(fixture->arena);
    fixture->out = text_new(fixture->arena);
    return module_parse("a.ll", ir, strlen(ir), &fixture->diags, &fixture->module);
}

/* Ends the test, which must have printed or reported the text. */
static void expect(Fixture *fixture, const char *text) {
    diag_render(&fixture->diags, false, &fixture->out);
    ck_assert_msg(strstr(fixture->out.data, text), "got %.1000s", fixture->out.data);
    module_dispose(&fixture->module);
    arena_destroy(fixture->arena);
}

START_TEST(bitcode_reads_back_and_passes_run) {
    Fixture fixture;
    ck_assert(set_up(&fixture, sum));
    Text bitcode = text_new(fixture.arena);
    ck_assert(output_module(&fixture.module, OUTPUT_BITCODE, NULL, &bitcode));
    module_dispose(&fixture.module);
    ck_assert(module_parse("a.bc", bitcode.data, bitcode.length, &fixture.diags, &fixture.module));
    ck_assert_ptr_null(module_verify(fixture.arena, &fixture.module));
    ck_assert(optimize_module(&fixture.module, "instsimplify", NULL));
    ck_assert(output_module(&fixture.module, OUTPUT_IR, NULL, &fixture.out));
    expect(&fixture, "ret i32 3");
}
END_TEST

static const struct {
    const char *ir, *message;
} unreadable[] = {
    {"\n@g = global i33x 0", "a.ll:2:16: error: expected value token\n@g = global i33x 0\n"},
    {"BC\xC0\xDEtruncated", "a.ll: error: "},
    {"attributes #0 = { nounwnd }", "a.ll:1:19: error: "},
    {"@g = global float f0x3EAAAAA", "a.ll:1:19: error: "},
    {"@g = global thing 0\n!llvm.ident = !{!0}\n!0 = !{!\"clang version 31.0.0git\"}",
     "this IR is from clang 31, and arcrepro reads that of clang 13 to 23"},
};

START_TEST(bad_input_is_located) {
    Fixture fixture;
    ck_assert(!set_up(&fixture, unreadable[_i].ir));
    expect(&fixture, unreadable[_i].message);
}
END_TEST

static const struct {
    const char *newer, *ours;
} respelt[] = {
    {"@g = global float 3.000000e-01", "float 0x3FD3333340000000"},
    {"@g = global [2 x float] [float f0x3EAAAAAB, float -inf]",
     "[float 0x3FD5555560000000, float 0xFFF0000000000000]"},
    {"@g = global { double, double } { double -qnan, double +snan(0x5) }",
     "double 0xFFF8000000000000, double 0x7FF0000000000005"},
    {"@g = global x86_fp80 3.000000e-01", "0xK3FFD999999999999999A"},
    {"@g = global fp128 f0x3FFD5555555555555555555555555556",
     "0xL55555555555555563FFD555555555555"},
    {"@g = global half 3.000490e-01", "0xH34CD"},
    {"@\"+inf\" = global { float, [4 x i8] } { float +inf, [4 x i8] c\"+inf\" }", "c\"+inf\" }"},
    {"define i1 @f(float %x) {\n %y = fcmp olt float %x, +inf\n ret i1 %y\n}",
     "%x, 0x7FF0000000000000"},
    {"declare void @f(ptr dead_on_return(8), ptr dead_on_return)",
     "(ptr \"dead_on_return\"=\"8\", ptr dead_on_return)"},
    {"declare void @f() #0\nattributes #0 = { nooutline memory(read, target_mem: none) }",
     "memory(read, target_mem0: none, target_mem1: none) \"nooutline\""},
    {"declare void @f() #0\nattributes #0 = { cold novel(1) memory(argmem: read) }\n"
     "!llvm.ident = !{!0}\n!0 = !{!\"clang version 24.0.0git\"}",
     "{ cold memory(argmem: read) \"novel\"=\"1\" }"},
    {"module asm(target_cpu: \"a)\")\n    \"one\"\n    \"two\"\n@g = global [1 x i8] c\"x\"",
     "module asm \"one\"\nmodule asm \"two\"\n"},
};

START_TEST(a_newer_release_is_respelt) {
    Fixture fixture;
    ck_assert_msg(set_up(&fixture, respelt[_i].newer), "%s", respelt[_i].newer);
    ck_assert_int_eq(fixture.diags.status, STATUS_OK);
    ck_assert(output_module(&fixture.module, OUTPUT_IR, NULL, &fixture.out));
    expect(&fixture, respelt[_i].ours);
}
END_TEST

START_TEST(rewritten_bitcode_holds_the_same_module_and_a_cut_is_noticed) {
    Fixture fixture;
    ck_assert(set_up(&fixture, sum));
    Text bitcode = text_new(fixture.arena), rewritten = text_new(fixture.arena);
    ck_assert(output_module(&fixture.module, OUTPUT_BITCODE, NULL, &bitcode));
    module_dispose(&fixture.module);
    ck_assert_uint_eq(ir_producer_release(bitcode.data, bitcode.length), 22);
    ck_assert(!ir_downgrade(bitcode.data, bitcode.length / 2, &rewritten));
    text_truncate(&rewritten, 0);
    ck_assert(ir_downgrade(bitcode.data, bitcode.length, &rewritten));
    ck_assert(module_parse("a", rewritten.data, rewritten.length, &fixture.diags, &fixture.module));
    ck_assert(output_module(&fixture.module, OUTPUT_IR, NULL, &fixture.out));
    expect(&fixture, sum);
}
END_TEST

START_TEST(invalid_ir_is_read_and_the_verifier_names_its_function) {
    Fixture fixture;
    ck_assert(set_up(&fixture, "define void @g() {\n  %x = add i32 %x, 1\n  ret void\n}\n"));
    text_append(&fixture.out, module_verify(fixture.arena, &fixture.module));
    expect(&fixture, "in function 'g'");
}
END_TEST

START_TEST(an_unknown_pass_is_an_error) {
    Fixture fixture;
    ck_assert(set_up(&fixture, sum));
    ck_assert(!optimize_module(&fixture.module, "no-such-pass", NULL));
    expect(&fixture, "unknown pass name 'no-such-pass'");
}
END_TEST

START_TEST(bad_inline_assembly_is_an_error_not_an_exit) {
    Fixture fixture;
    ck_assert(set_up(&fixture, "module asm \"nonsense\""));
    MachineSpec spec = {.triple = "x86_64-apple-macosx"};
    LLVMTargetMachineRef machine = machine_create(&spec, &fixture.diags);
    Text object = text_new(fixture.arena);
    ck_assert(!output_module(&fixture.module, OUTPUT_OBJECT, machine, &object));
    LLVMDisposeTargetMachine(machine);
    expect(&fixture, "invalid instruction mnemonic 'nonsense'");
}
END_TEST

TEST_SUITE(module) {
    tcase_add_test(tests, bitcode_reads_back_and_passes_run);
    tcase_add_loop_test(tests, bad_input_is_located, 0, COUNT(unreadable));
    tcase_add_loop_test(tests, a_newer_release_is_respelt, 0, COUNT(respelt));
    tcase_add_test(tests, rewritten_bitcode_holds_the_same_module_and_a_cut_is_noticed);
    tcase_add_test(tests, invalid_ir_is_read_and_the_verifier_names_its_function);
    tcase_add_test(tests, an_unknown_pass_is_an_error);
    tcase_add_test(tests, bad_inline_assembly_is_an_error_not_an_exit);
}
