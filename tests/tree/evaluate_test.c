#include "compile/compile.h"
#include "compile/flags.h"
#include "harness.h"
#include "tree/evaluate.h"
#include "tree/tree.h"

static const char declarations[] =
    "int variable, array[4], call(void);\n"
    "const int three = 3, table[9] = {1, 2};\n"
    "__attribute__((weak)) const int replaceable = 1;\n"
    "const volatile int changing = 1;\n"
    "const struct { char name[4]; int bits : 3; } record = {\"ab\", 7};\n";

#define NOT_CONSTANT INT64_MIN

static const struct {
    const char *rule, *expression;
    FoldMode mode;
    int64_t value;
} cases[] = {
    {"unsigned arithmetic wraps", "0u - 1", FOLD_DEFINED, UINT32_MAX},
    {"signed overflow is undefined", "2147483647 + 1", FOLD_DEFINED, NOT_CONSTANT},
    {"or else it wraps", "2147483647 + 1", FOLD_ANY, INT32_MIN},
    {"a long shift is undefined", "1 << 32", FOLD_DEFINED, NOT_CONSTANT},
    {"nothing divides by zero", "1 / 0", FOLD_ANY, NOT_CONSTANT},
    {"a float out of range saturates", "(short)1e9", FOLD_ANY, INT16_MAX},
    {"floats round to their type", "0.1f == 0.1", FOLD_DEFINED, 0},
    {"complex numbers multiply", "(int)(2i * 3i)", FOLD_DEFINED, -6},
    {"an arm not taken need not fold", "three ? 4 : call()", FOLD_DEFINED, 4},
    {"an ignored operand must", "(call(), 1)", FOLD_ANY, NOT_CONSTANT},
    {"a weak constant may be replaced", "replaceable", FOLD_ANY, NOT_CONSTANT},
    {"a volatile one may change", "changing", FOLD_ANY, NOT_CONSTANT},
    {"an element is read", "table[1] + table[8]", FOLD_DEFINED, 2},
    {"but not past the end", "table[9]", FOLD_ANY, NOT_CONSTANT},
    {"nor at another type", "*(const char *)table", FOLD_ANY, NOT_CONSTANT},
    {"a bit-field is cut to its width", "record.bits", FOLD_DEFINED, -1},
    {"addresses in one object subtract", "&array[3] - array", FOLD_DEFINED, 3},
    {"different objects differ", "&variable == array", FOLD_DEFINED, 0},
    {"unless one may follow the other", "&variable == array + 4", FOLD_ANY, NOT_CONSTANT},
    {"or the strings may overlap", "\"ab\" + 1 == \"b\"", FOLD_ANY, NOT_CONSTANT},
    {"a weak address may be null", "!&replaceable", FOLD_ANY, NOT_CONSTANT},
    {"string functions read constants", "__builtin_strlen(record.name)", FOLD_DEFINED, 2},
    {"a part has its own size", "__builtin_object_size(record.name + 1, 1)", FOLD_DEFINED, 3},
    {"the optimiser may yet know a value", "__builtin_constant_p(variable)", FOLD_ANY,
     NOT_CONSTANT},
    {"but not an initialiser's", "__builtin_constant_p(variable)", FOLD_INITIALIZER, 0},
    {"a format sizes its buffer", "__builtin_os_log_format_buffer_size(\"%.*s %m\", 1, \"\")",
     FOLD_DEFINED, 20},
};

static const Expr *parse_returned(Arena *arena, const char *expression) {
    Diagnostics diags = diag_new(arena);
    StringVec words = {0};
    CompileOptions options;
    flags_append_default(arena, &words);
    strings_append(arena, &words, (const char *[]){"-x", "objective-c"}, 2);
    ck_assert(flags_parse(arena, &words, &diags, &options));
    Text source = text_new(arena);
    text_printf(&source, "%slong f(void) { return %s; }", declarations, expression);
    options.input_text = source.data;
    options.input_length = source.length;
    const TranslationUnit *unit = compile_tree(arena, &options, &diags);
    ck_assert_ptr_nonnull(unit);
    return vec_last(&unit->definitions).function->body->compound.body.items[0]->ret.value;
}

START_TEST(folded_value) {
    Arena *arena = arena_create();
    __int128 value = NOT_CONSTANT;
    expr_fold_integer(parse_returned(arena, cases[_i].expression),
                      (Folding){.mode = cases[_i].mode}, &value);
    ck_assert_msg(value == cases[_i].value, "%s: got %lld", cases[_i].rule, (long long)value);
    arena_destroy(arena);
}
END_TEST

START_TEST(a_global_folds_only_after_its_initializer) {
    Arena *arena = arena_create();
    __int128 value = 0;
    ck_assert(!expr_fold_integer(parse_returned(arena, "three"),
                                 (Folding){FOLD_ANY, .initialized = &(Map){0}}, &value));
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(evaluate) {
    tcase_add_loop_test(tests, folded_value, 0, COUNT(cases));
    tcase_add_test(tests, a_global_folds_only_after_its_initializer);
}
