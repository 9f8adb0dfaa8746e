#include "harness.h"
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
};

START_TEST(bad_input_is_located) {
    Fixture fixture;
    ck_assert(!set_up(&fixture, unreadable[_i].ir));
    expect(&fixture, unreadable[_i].message);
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
    tcase_add_test(tests, invalid_ir_is_read_and_the_verifier_names_its_function);
    tcase_add_test(tests, an_unknown_pass_is_an_error);
    tcase_add_test(tests, bad_inline_assembly_is_an_error_not_an_exit);
}
