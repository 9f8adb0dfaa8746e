#include "harness.h"
#include "runner/dialect.h"

static const struct {
    const char *rule, *source, *edition;
} cases[] = {
    {"a typed pointer", "// CHECK: alloca i8*\n", "3.7"},
    {"on a variable", "// CHECK-NEXT: load [[T]]*, x", "3.7"},
    {"under another prefix in use", "// OLD-DAG: (%struct.S** %p)", "3.7"},
    {"in a literal directive", "// CHECK{LITERAL}: alloca i8*", "3.7"},
    {"before a CR", "// CHECK: alloca i8*\r\n", "3.7"},
    {"a runtime call alone", "// CHECK: call void @objc_release(", "3.7"},
    {"with a value named ptr", "// CHECK: @objc_retain({{.*}} %ptr, %items.ptr)", "3.7"},
    {"a runtime call with ptr", "// CHECK: @objc_release(\n// CHECK: alloca ptr", "22"},
    {"or with an intrinsic", "// CHECK-NOT: @objc_release\n// CHECK: @llvm.objc.retain", "22"},
    {"a message send is in both", "// CHECK: @objc_msgSend", "22"},
    {"source code does not count", "char* p; // @objc_release\n// CHECK: ret", "22"},
    {"nor does an unused prefix", "// UNUSED: i8*\n// XCHECK: i8*\n// COM: CHECK: i8*", "22"},
    {"nor a stale -NOT", "// CHECK-NOT: bitcast i8*\n// CHECK: store ptr null", "22"},
    {"nor a star in a regex", "// CHECK: {{[a-z]* }} [[X:%[0-9]*]] = {{a*, b}}", "22"},
    {"nor one in a string", "// CHECK: c\"v16@0:8*16 a* \"", "22"},
    {"nor one in assembly", "// CHECK: callq *%rax", "22"},
};

START_TEST(chooses_the_edition) {
    Arena *arena = arena_create();
    StringVec prefixes = {0};
    strings_append(arena, &prefixes, (const char *[]){"CHECK", "OLD", "COM", "RUN"}, 4);
    Text source = text_new(arena);
    text_append(&source, cases[_i].source);
    const char *got = dialect_edition(arena, &source, &prefixes)->name;
    ck_assert_msg(string_equal(got, cases[_i].edition), "%s: got %s", cases[_i].rule, got);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(dialect) {
    tcase_add_loop_test(tests, chooses_the_edition, 0, COUNT(cases));
}
