#include "compile/flags.h"
#include "explain/explanation.h"
#include "explain/wording.h"
#include "harness.h"
#include "support/words.h"

#include <string.h>

static const char declarations[] =
    "id get(void); id make(void) __attribute__((ns_returns_retained)); void use(id); "
    "void take(void (^)(void)); void eat(__attribute__((ns_consumed)) id); "
    "typedef struct { id field; } Box; __attribute__((objc_root_class)) @interface A { id _x; } "
    "@end ";

/* `want` is part of "LINE NAME REASON; BALANCE" for an operation, or "CAPTURES; NOTE" for a block.
 */
// clang-format off
static const struct {
    const char *rule, *flags, *source, *want;
} cases[] = {
    {"a collection is kept for its loop", "", "void f(id all) {\n for (id x in all) use(x); }",
     "2 retain retains the collection for the length of the loop; balanced by release at 2:"},
    {"a variable is released where its scope ends", "", "void f(void) { id x = get();\n use(x);\n}",
     "3 storeStrong x: releases the variable as its scope ends; balances retainAutoreleasedReturnValue at 1:"},
    {"an assignment ends the old value", "", "void f(void) { id x = get();\n x = 0;\n}",
     "balanced by storeStrong at 2:"},
    {"each path has its own release", "", "void f(int c) { id x = get();\n if (c) x = 0;\n}",
     " or storeStrong at 3:1"},
    {"so does unwinding", "-fexceptions -fobjc-exceptions -fobjc-arc-exceptions",
     "void f(id x) { use(x);\n}", "storeStrong at 2:1 or storeStrong at 2:1 after a throw"},
    {"a conditional temporary is followed through its slot", "", "void f(int c) { c ? use(get()) : (void)0; }",
     "keep it alive; balanced by release at 1:"},
    {"a path around an assignment keeps the old value", "",
     "void f(int c) { id x = get();\n if (c) { if (c > 1) goto out; x = 0; }\n x = get(); out:;\n}",
     "balanced by storeStrong at 2:32 or release at 3:2 or storeStrong at 4:1"},
    {"a loop's next round ends this one's value", "",
     "void f(int c) { id x;\n while (c--) { x = get(); if (c) use(0); }\n}", "balanced by release at 2:16 or storeStrong at 3:1"},
    {"a loop may have two entries", "",
     "void f(int c) { id x = get(); if (c) goto b;\n a: x = 0;\n b: if (c--) goto a;\n}",
     "balanced by storeStrong at 2:5 or storeStrong at 4:1"},
    {"a long list of ends is cut short", "",
     "\n#define TEN(s) s s s s s s s s s s\nvoid f(int c) { id x = get(); TEN(TEN(if (c) x = 0;)) }",
     "; or by others, too many to list"},
    {"an attached call is a retain", "-O1", "void f(void) { use(get()); }",
     "retainAutoreleasedReturnValue retains a call's +0 result, to keep it alive; balanced by release"},
    {"a +1 result is named", "", "void f(void) { make(); }", "balances the +1 result of make"},
    {"a consumed argument goes to the callee", "", "void f(id x) { eat(x); }", "a callee takes it over"},
    {"a +1 return goes to the caller", "", "id kept; id make(void) { return kept; }",
     "kept: retains the result, which the caller will own; the caller takes it over"},
    {"an array's elements are released by its loop", "", "void f(void) { id all[2] = {get(), 0};\n}",
     "balanced by storeStrong at 2:1"},
    {"a struct's field by its destructor", "", "void f(void) { Box b = {get()}; }", "in __destructor_8_s0"},
    {"and so is a copied one", "", "void f(Box *p) { Box b = *p; }", "for a new copy of its struct; balanced by"},
    {"a __block variable is followed through its forwarding pointer", "",
     "void f(id y) { __block id x; take(^{ use(x); });\n x = y;\n}",
     "x: retains and stores the value being assigned; balanced by storeStrong at 3:1"},
    {"an ivar lasts until dealloc", "", "\n@implementation A - (void)set:(id)y {\n _x = y; } @end",
     "3 storeStrong _x: retains and stores the value being assigned; balanced by storeStrong at 2:17 in -[A .cxx_destruct]"},
    {"a block's helpers pair up", "-O1", "void f(id x) {\ntake(^{ use(x); }); }",
     "moves to the heap; balanced by release at 2:6 in __destroy_helper_block_8_32s"},
    {"a weak variable is ended", "", "void f(id x) { __weak id w = x;\n}", "balanced by destroyWeak at 2:1"},
    {"a pool is drained", "", "void f(void) { @autoreleasepool { use(0);\n} }", "balanced by autoreleasePoolPop at 2:1"},
    {"the user's own call is not ARC's", "", "void objc_release(id); void f(void) { objc_release(0); }",
     "is not ARC's doing"},
    {"captures have their ownership and offset", "",
     "void f(int n, __weak id w, id s) { const int k = 1; take(^{ use(n + k ? w : s); }); }",
     "s (strong, offset 32), w (weak, offset 40), n (by value, offset 48), k (constant); no note"},
    {"a bare ivar captures self, through a nested block too", "",
     "@implementation A - (void)m { take(^{ take(^{\n use(_x); }); }); } @end",
     "self (strong, offset 32); the bare ivar _x at 2:6"},
    {"self->ivar needs no note", "", "@implementation A - (void)m { take(^{ use(self->_x); }); } @end",
     "self (strong, offset 32); no note"},
};
// clang-format on

static const char *describe(Arena *arena, const Explanation *explanation) {
    Text all = text_new(arena);
    for (size_t i = 0; i < explanation->operations.count; i++) {
        const ExplainedOperation *operation = explanation->operations.items[i];
        ck_assert_ptr_nonnull(strstr(explanation->ir.items[operation->ir_line], operation->callee));
        text_printf(&all, "%u %s %s; %s\n", operation->loc.line, operation_name(operation->kind),
                    wording_reason(arena, operation), wording_balance(arena, operation));
    }
    for (size_t i = 0; i < explanation->blocks.count; i++) {
        const ExplainedBlock *block = &explanation->blocks.items[i];
        text_printf(&all, "%s; %s\n", wording_captures(arena, block),
                    block->note ? block->note : "no note");
    }
    return all.data;
}

START_TEST(explains) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    StringVec words = {0};
    flags_append_default(arena, &words);
    words_split(arena, arena_printf(arena, "-emit-llvm %s t.m", cases[_i].flags), &words);
    CompileOptions options;
    ck_assert(flags_parse(arena, &words, &diags, &options));
    options.input_text = arena_printf(arena, "%s%s", declarations, cases[_i].source);
    options.input_length = strlen(options.input_text);
    Explanation explanation;
    ck_assert_msg(explanation_create(arena, &options, &diags, &explanation), "%s", cases[_i].rule);
    const char *got = describe(arena, &explanation);
    ck_assert_msg(strstr(got, cases[_i].want), "%s: got\n%.1500s", cases[_i].rule, got);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(explanation) {
    tcase_add_loop_test(tests, explains, 0, COUNT(cases));
}
