/* Random records, passed, returned and fetched with va_arg on each target, against clang. */
#include "harness.h"
#include "scenario.h"
#include "support/text.h"

#include <stdint.h>

enum { RECORD_COUNT = 24, MAX_FIELDS = 5, CROWDED_PARAMETERS = 12 };

static const char *const targets[] = {
    "x86_64-apple-macosx11",     "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu", "arm64-apple-ios13 -target-abi darwinpcs",
    "i386-apple-ios9-simulator", "armv7-apple-ios9",
    "armv7k-apple-watchos5",     "x86_64-pc-windows-msvc",
};

/* A record draws its fields from one row, so that some come out homogeneous. */
static const char *const field_types[][6] = {
    {"char", "short", "int", "long long", "_Bool", "void *"},
    {"float", "int", "char", "double", "long double", "_Complex float"},
    {"float", "float", "float", "float", "float", "_Complex float"},
    {"double", "double", "double", "double", "double", "_Complex double"},
    {"Float2", "Float2", "Float4", "Float3", "Char2", "int *"},
};

static const char vector_types[] = "typedef float Float2 __attribute__((ext_vector_type(2)));\n"
                                   "typedef float Float3 __attribute__((ext_vector_type(3)));\n"
                                   "typedef float Float4 __attribute__((ext_vector_type(4)));\n"
                                   "typedef char Char2 __attribute__((ext_vector_type(2)));\n";

typedef struct {
    Text source;
    uint64_t state;
} Generator;

static unsigned below(Generator *g, unsigned limit) {
    g->state = g->state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(g->state >> 33) % limit;
}

static void write_field(Generator *g, unsigned record, unsigned row, unsigned index) {
    if (row == 0 && below(g, 2)) {
        unsigned width = below(g, 20);
        if (width)
            text_printf(&g->source, "int f%u : %u; ", index, width);
        else
            text_append(&g->source, "int : 0; ");
        return;
    }
    if (record && !below(g, 6))
        text_printf(&g->source, "R%u f%u", below(g, record), index);
    else
        text_printf(&g->source, "%s f%u", field_types[row][below(g, COUNT(*field_types))], index);
    if (!below(g, 6))
        text_printf(&g->source, "[%u]", below(g, 4));
    text_append(&g->source, "; ");
}

static void write_record(Generator *g, unsigned n) {
    text_append(&g->source, below(g, 6) ? "typedef struct " : "typedef union ");
    text_append(&g->source, below(g, 8) ? "{ " : "__attribute__((packed)) { ");
    unsigned row = below(g, COUNT(field_types)), count = below(g, MAX_FIELDS + 1);
    for (unsigned i = 0; i < count; i++)
        write_field(g, n, row, i);
    text_printf(&g->source, "} R%u;\n", n);
    text_printf(&g->source, "R%u pass%u(R%u r) { return pass%u(r); }\n", n, n, n, n);
    text_printf(&g->source,
                "void fetch%u(__builtin_va_list *l) { R%u r = __builtin_va_arg(*l, R%u); }\n", n, n,
                n);
}

/* Enough parameters to use up the registers. */
static void write_crowded_function(Generator *g) {
    text_append(&g->source, "void crowded(int first");
    for (unsigned i = 0; i < CROWDED_PARAMETERS; i++)
        text_printf(&g->source, ", R%u p%u", below(g, RECORD_COUNT), i);
    text_append(&g->source, ") {}\n");
}

START_TEST(records_travel_as_clang_passes_them) {
    Arena *arena = arena_create();
    Generator g = {text_new(arena), (uint64_t)_i + 1};
    text_printf(&g.source, "cat > records.c <<'END'\n%s", vector_types);
    for (unsigned i = 0; i < RECORD_COUNT; i++)
        write_record(&g, i);
    write_crowded_function(&g);
    text_append(&g.source, "END\n");

    const char *script =
        arena_printf(arena,
                     "lower() {\n"
                     "    \"$@\" -triple %s -w -emit-llvm -o all.ll records.c\n"
                     "    grep -v -e '^attributes' -e '^!' -e '^;' all.ll | sed 's/ #[0-9]*//'\n"
                     "}\n"
                     "lower clang -cc1 > theirs.ll; lower arcrepro cc1 > ours.ll\n"
                     "diff theirs.ll ours.ll; grep -c '^define' ours.ll\n",
                     targets[_i]);
    const char *function_count = arena_printf(arena, "%d\n", 2 * RECORD_COUNT + 1);
    scenario_check(g.source.data, &(Scenario){targets[_i], script, 0, function_count, NULL});
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(convention) {
    tcase_add_loop_test(tests, records_travel_as_clang_passes_them, 0, COUNT(targets));
}
