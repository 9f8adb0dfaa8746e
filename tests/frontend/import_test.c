/* What the front end derives, read from the tree's dump. */
#include "compile/flags.h"
#include "frontend/frontend.h"
#include "harness.h"
#include "support/words.h"
#include "tree/dump.h"

#include <string.h>

#define ARC "-triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc"
#define CXX ARC " -x objective-c++"

static const char prelude[] =
    "id get(void); id make(void) __attribute__((ns_returns_retained));\n"
    "void use(id); void eat(__attribute__((ns_consumed)) id); void fill(id *);\n"
    "@interface Box\n"
    "@property Box *next; @property int count; @property double weight;\n"
    "- (id)init; - (void)log:(id)first, ...; - (id)objectAtIndexedSubscript:(long)index;\n"
    "@end\n";

/* `lines` are the beginnings of consecutive lines of the dump, separated by `|`. */
static const struct {
    const char *rule, *flags, *source, *lines;
} cases[] = {
    {"a +0 result is reclaimed", ARC, "void f(void) { get(); }", "cleanups|cast arc-reclaim|call"},
    {"a +1 result is consumed", ARC, "void f(void) { make(); }", "cleanups|cast arc-consume|call"},
    {"a consumed argument is produced", ARC, "void f(id x) { eat(x); }",
     "cast arc-produce|cast load|variable x"},
    {"a Class result is returned without a reclaim", ARC,
     "Class kind(void); Class f(void) { return kind(); }", "return|cast arc-produce|call"},
    {"a statement expression passes on a +1 value", ARC, "void f(void) { ({ make(); }); }",
     "cast arc-consume|statement|compound|cleanups|call"},
    {"a plain bridge takes no ownership", ARC, "void *f(void) { return (__bridge void *)get(); }",
     "cast bitcast 'void *' explicit|call"},
    {"a retaining bridge produces", ARC, "void *f(id x) { return (__bridge_retained void *)x; }",
     "cast bitcast 'void *' explicit|cast arc-produce"},
    {"a block that becomes an id is extended", ARC, "void f(id x) { use(^{ use(x); }); }",
     "cast block-to-object|cast arc-extend-block|block"},
    {"a strong out-argument is written back", ARC, "void f(id x) { fill(&x); }",
     "writeback '__autoreleasing id *'|unary &"},
    {"a struct result gets a place for its member", ARC,
     "struct S { int a; } s(void); int f(void) { return s().a; }", "member a|temporary|call"},

    {"an array parameter is a pointer", ARC, "void f(int a[3]) { a + 1; }",
     "binary + 'int *'|cast load 'int *'|variable a 'int *'"},
    {"a shift assignment computes in the promoted type", ARC, "void f(char c) { c <<= 1L; }",
     "compound-assign << 'char' in 'int'"},
    {"anonymous members are stepped through", ARC,
     "struct S { struct { union { int a; }; }; }; void f(struct S *s) { s->a = 1; }",
     "member a|member 'union|member 'struct|cast load"},
    {"function types keep ARC's attributes", ARC,
     "id (^b)(int, __attribute__((ns_consumed)) id) __attribute__((ns_returns_retained));",
     "var b 'id (^__strong)(int, ns_consumed id) ns_returns_retained'"},
    {"a string keeps its NULs", ARC, "char s[] = \"a\\0b\";",
     "string 'char[4]' lvalue \"a\\000b\""},
    {"designators and omitted braces are resolved", ARC, "int m[2][2] = {[0][1] = 1, 2};",
     "init-list 'int[2][2]'|init-list|zero|integer 'int' 1|init-list|integer 'int' 2"},
    {"a range designator is not two indices", ARC, "int m[2][1] = {[0 ... 1] = 7};",
     "init-list 'int[1]'|integer 'int' 7|init-list 'int[1]'|integer 'int' 7"},
    {"_Generic chooses among results of one type", ARC,
     "int f(float x) { return _Generic(x, int: 1, float: 2, default: 3); }",
     "return|integer 'int' 2"},
    {"a named alignment is evaluated", ARC,
     "enum { N = 16 }; char c __attribute__((aligned(N * 2)));", "var c 'char' align=32"},
    {"a variable that every return names gets the return slot", ARC,
     "struct S { int a; }; struct S f(int n) { struct S a; if (n) { struct S b; return b; } "
     "return a; }",
     "var a 'struct S'|if|cast load|variable n|compound|decl|var b 'struct S' nrvo"},

    {"a macro's empty clause is missing", ARC,
     "#define LOOP(a, b, c) for (a; b; c)\nvoid f(int i) { LOOP(, , i++); }", "for step|unary"},
    {"a macro's parameter names the selector", ARC,
     "#define SETTER(x) @selector(x:)\nSEL f(void) { return SETTER(put); }", "selector put:"},
    {"an unused @catch parameter is known", ARC,
     "void f(void) { @try {} @catch (Box *box) {} @catch (...) {} }",
     "catch|var box 'Box *__strong'|compound|catch|compound"},
    {"@encode knows its type", ARC, "const char *s = @encode(int (*)[2]);",
     "encode 'char[6]' lvalue 'int (*)[2]'"},
    {"@available picks the target's version", ARC,
     "int f(void) { return @available(iOS 9, macOS 10.16.1, *); }", "available '_Bool' 10.16.1"},

    {"a for-in variable is pseudo-strong", ARC, "void f(id c) { for (id e in c); }",
     "var e 'const __strong id' pseudo-strong"},
    {"unless its ownership is written", ARC, "void f(id c) { for (const __strong id e in c); }",
     "var e 'const __strong id'\n"},
    {"captures come in order of use, through nesting", ARC,
     "void f(id a, id b) { ^{ use(b); ^{ use(a); }; }; }", "capture b|capture a\n"},
    {"a __block variable does not escape through noescape", ARC,
     "void run(__attribute__((noescape)) void (^)(void));\n"
     "void f(void) { __block int n; run(^{ n++; }); }",
     "var n 'int' byref\n"},

    {"an assignment to a property has the setter's type", ARC, "void f(Box *b) { b.weight = 1; }",
     "pseudo-object 'double' result=2|cast load|variable b|integer|cast integer-to-float|opaque|"
     "message setWeight:"},
    {"a postfix step yields the getter's value", ARC, "void f(Box *b) { b.count++; }",
     "pseudo-object 'int' result=1|cast load|variable b|message count|opaque|message setCount:"},
    {"a subscript converts its index", ARC, "void f(Box *b) { b[1]; }",
     "cast arc-reclaim|message objectAtIndexedSubscript:|opaque|cast integer 'long'"},
    {"a variadic message to super has no receiver", ARC,
     "@interface Sub : Box @end @implementation Sub - (void)m:(Box *)b { [super log:b, b]; } @end",
     "message log: 'void' super"},
    {"an init method delegates", ARC,
     "@interface Sub : Box @end @implementation Sub - (id)init { return [super init]; } @end",
     "message init 'Sub *' super delegate-init"},
    {"synthesised ivars come last, smallest first", ARC, "@implementation Box { char own; } @end",
     "field own 'char' private offset=0|field _count 'int' private offset=4|field _next"},
    {"newer extensions come first", ARC,
     "@interface Box () { int a; } @end @interface Box () { @public int b; } @end "
     "@implementation Box @end",
     "field b 'int' public offset=0|field a 'int' private offset=4"},

    {"asm goto is unsupported", ARC, "void f(void) { l: __asm__ goto(\"\" :::: l); }",
     "unsupported asm goto"},
    {"a pragma that leaves no trace is unsupported", ARC, "#pragma STDC FP_CONTRACT OFF\n",
     "unsupported #pragma STDC FP_CONTRACT"},
    {"but not where it is skipped", ARC, "#if 0\n#pragma STDC FP_CONTRACT OFF\n#endif\nint a, b;",
     "^var a|var b"},
    {"a C++ reference is a pointer", CXX, "namespace N { int f(int &r) { return r; } }",
     "cast load|unary *|cast load|variable r"},
    {"a C++ assignment is an lvalue", CXX, "int f(int n) { return n = 1; }", "cast load|assign"},
};

static TranslationUnit *parse(Arena *arena, const char *flags, const char *source,
                              Diagnostics *diags) {
    StringVec words = {0};
    CompileOptions options;
    ck_assert(words_split(
        arena, arena_printf(arena, "-x objective-c -w -fblocks -fobjc-exceptions %s", flags),
        &words));
    ck_assert(flags_parse(arena, &words, diags, &options));
    options.input_text = source;
    options.input_length = strlen(source);
    return frontend_parse(arena, &options, diags);
}

static const char *next_line(const char *line) {
    return strchr(line, '\n') + 1;
}

static bool starts_with_lines(const char *line, const char *expected) {
    for (; *line; line = next_line(line)) {
        size_t length = strcspn(expected, "|");
        if (strncmp(line + strspn(line, " "), expected, length) != 0)
            return false;
        if (!expected[length])
            return true;
        expected += length + 1;
    }
    return false;
}

/* A leading ^ ties the lines to the start of the dump. */
static bool contains_lines(const char *dump, const char *expected) {
    if (*expected == '^')
        return starts_with_lines(dump, expected + 1);
    for (; *dump; dump = next_line(dump))
        if (starts_with_lines(dump, expected))
            return true;
    return false;
}

START_TEST(derives) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    const char *source = arena_printf(arena, "%s%s\n", prelude, cases[_i].source);
    TranslationUnit *unit = parse(arena, cases[_i].flags, source, &diags);
    Text text = text_new(arena);
    diag_render(&diags, false, &text);
    ck_assert_msg(unit, "%s: %s", cases[_i].rule, text.data);
    tree_dump(unit, &text);
    ck_assert_msg(contains_lines(text.data, cases[_i].lines), "%s: got\n%.3000s", cases[_i].rule,
                  text.data);
    arena_destroy(arena);
}
END_TEST

START_TEST(reports_errors_with_their_source) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    ck_assert_ptr_null(parse(arena, ARC, "int a;\nint b = missing;\n", &diags));
    ck_assert_int_eq(diags.status, STATUS_ERROR);
    Text text = text_new(arena);
    diag_render(&diags, false, &text);
    ck_assert_msg(string_starts_with(text.data, "<stdin>:2:9: error: use of undeclared") &&
                      strstr(text.data, "int b = missing;"),
                  "%s", text.data);
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(import) {
    tcase_add_loop_test(tests, derives, 0, COUNT(cases));
    tcase_add_test(tests, reports_errors_with_their_source);
}
