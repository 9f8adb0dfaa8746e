#include "harness.h"
#include "ir/builder.h"
#include "ir/module.h"
#include "ir/writer.h"
#include "options/edition.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Diagnostics diags;
    IrModule module;
    Ir *ir;
} Fixture;

static void set_up(Fixture *fixture, bool typed_pointers) {
    fixture->arena = arena_create();
    fixture->diags = diag_new(fixture->arena);
    fixture->module = module_create("test", &fixture->diags);
    fixture->ir = ir_create(fixture->arena, fixture->module.ref,
                            typed_pointers ? edition_find("3.7") : edition_default());
}

static void tear_down(Fixture *fixture) {
    ck_assert_pstr_eq(module_verify(fixture->arena, &fixture->module), NULL);
    module_dispose(&fixture->module);
    arena_destroy(fixture->arena);
}

/* Stores an i32* parameter into a slot for an i8*. Returns how many instructions that took. */
static size_t store_at_another_type(Ir *ir) {
    const IrType *type =
        ir_function_type(ir, ir->void_type, IR_TYPES(ir_pointer_to(ir, ir->i32)), false);
    IrCallee function = ir_add_function(ir, "f", type);
    IrBuilder *b = ir_builder_open(ir, function);
    ir_store(b, ir_parameter(function, 0), ir_alloca(b, ir->ptr, 8, "slot"));
    ir_ret(b, NO_VALUE);
    IrBlock entry = b->block;
    ir_builder_close(b);
    size_t count = 0;
    for (LLVMValueRef i = LLVMGetFirstInstruction(entry); i; i = LLVMGetNextInstruction(i))
        count++;
    return count;
}

START_TEST(a_conversion_is_free_with_opaque_pointers) {
    Fixture fixture;
    set_up(&fixture, false);
    ck_assert_uint_eq(store_at_another_type(fixture.ir), 3);
    tear_down(&fixture);
}
END_TEST

START_TEST(a_conversion_is_a_bitcast_with_typed_pointers) {
    Fixture fixture;
    set_up(&fixture, true);
    ck_assert_uint_eq(store_at_another_type(fixture.ir), 4);
    Text text = text_new(fixture.arena);
    ck_assert_ptr_null(ir_write(fixture.ir, &text).what);
    ck_assert_ptr_nonnull(
        strstr(text.data, "  %1 = bitcast i32* %0 to i8*\n  store i8* %1, i8** %slot, align 8\n"));
    tear_down(&fixture);
}
END_TEST

START_TEST(attributed_globals_keep_their_type_beside_an_equal_one) {
    enum { MORE_THAN_ONE_BATCH = 100 };
    Fixture fixture;
    set_up(&fixture, false);
    Ir *ir = fixture.ir;
    IrType *twin = ir_named_struct(ir, "twin"), *wanted = ir_named_struct(ir, "wanted");
    ir_set_body(ir, twin, IR_TYPES(ir->ptr, ir->i32), false);
    ir_set_body(ir, wanted, IR_TYPES(ir->ptr, ir->i32), false);
    ir_add_global(ir, "first", twin);
    for (size_t i = 0; i < MORE_THAN_ONE_BATCH; i++) {
        IrValue global = ir_add_global_with_attribute(ir, "inert", wanted, "objc_arc_inert");
        ck_assert_ptr_eq(LLVMGlobalGetValueType(global.ref), wanted->llvm);
    }
    ir_settle_globals(ir);
    const char *text = llvm_take_message(fixture.arena, LLVMPrintModuleToString(ir->module));
    ck_assert_ptr_nonnull(strstr(text, "@inert = global %wanted zeroinitializer #0"));
    ck_assert_ptr_null(strstr(text, "@spare"));
    tear_down(&fixture);
}
END_TEST

START_TEST(attributed_globals_keep_their_place_among_the_others) {
    enum { MORE_THAN_ONE_BATCH = 100 };
    Fixture fixture;
    set_up(&fixture, false);
    Ir *ir = fixture.ir;
    LLVMValueRef asked[2 * MORE_THAN_ONE_BATCH];
    for (size_t i = 0; i < COUNT(asked); i++) {
        asked[i] = i % 2 ? ir_add_global_with_attribute(ir, "inert", ir->i32, "objc_arc_inert").ref
                         : ir_add_global(ir, i % 4 ? "plain" : "", ir->i32).ref;
        LLVMSetInitializer(asked[i], ir_const_null(ir->i32).ref);
        LLVMSetLinkage(asked[i], LLVMPrivateLinkage);
    }
    ir_settle_globals(ir);
    LLVMValueRef global = LLVMGetFirstGlobal(ir->module);
    for (size_t i = 0; i < COUNT(asked); i++, global = LLVMGetNextGlobal(global)) {
        ck_assert_ptr_eq(global, asked[i]);
        ck_assert_int_eq(LLVMGetLinkage(global), LLVMPrivateLinkage);
        ck_assert_int_eq(*value_name(global) == '\0', i % 4 == 0);
    }
    ck_assert_ptr_null(global);
    tear_down(&fixture);
}
END_TEST

TEST_SUITE(builder) {
    tcase_add_test(tests, attributed_globals_keep_their_place_among_the_others);
    tcase_add_test(tests, a_conversion_is_free_with_opaque_pointers);
    tcase_add_test(tests, a_conversion_is_a_bitcast_with_typed_pointers);
    tcase_add_test(tests, attributed_globals_keep_their_type_beside_an_equal_one);
}
