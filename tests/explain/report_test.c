#include "harness.h"
#include "scenario.h"
#include "support/file.h"
#include "support/path.h"
#include "support/process.h"

#include <stdio.h>

static const char files[] =
    "cat > t.m <<'END'\n"
    "id get(void); void use(id); void take(void (^)(void));\n"
    "void first(void) {\n"
    "    id x = get();\n"
    "    use(x); // </code><img src=x><script>window.injected = 1</script>\n"
    "}\n"
    "__attribute__((objc_root_class)) @interface A { id _x; } @end\n"
    "@implementation A\n"
    "- (void)later:(int)n { take(^{ use(_x); }); }\n"
    "@end\n"
    "END\n"
    "json() { python3 -c \"import json, sys; report = json.load(sys.stdin); print($1)\"; }\n";

// clang-format off
static const Scenario scenarios[] = {
    {"an operation stands under its line", "arcrepro explain t.m", 0,
     "    5 | }\n"
     "      :     storeStrong  x: releases the variable as its scope ends  [ARC 4.2]\n"
     "      :       balances retainAutoreleasedReturnValue at 3:12\n", NULL},
    {"a wide struct's fields are paired one by one, under short names",
     "{ echo 'struct S {'; seq -f 'id f%g;' 300; echo '}; void f(struct S *p) { struct S copy = *p; }'; } > s.m\n"
     "arcrepro explain s.m --function f --format json | json \"{(op['function'], len(op['balanced_by'])) for op in report['operations'] if 'retain' in op['call']}\"",
     0, "{('__copy_constructor_8_8_s0_s8_s16_s24_s32...#2', 1)}", NULL},
    {"each term of a long chain has its own release, and one after a throw",
     "{ echo 'id get(void); int f(void) { return 1'; yes '&& get()' | head -100; echo ';}'; } > s.m\n"
     "arcrepro explain s.m --format json -- -fobjc-exceptions -fobjc-arc-exceptions |\n"
     "json \"[len(op['balanced_by']) for op in report['operations']].count(2)\"", 0, "99\n", NULL},
    {"JSON gives the callee and the place",
     "arcrepro explain t.m --format json |\n"
     "json \"[report['operations'][1][key] for key in 'function call line column balances'.split()]\"",
     0, "['first', 'llvm.objc.storeStrong', 5, 1, [0]]", NULL},
    {"and the captures", "arcrepro explain t.m --format json | json \"report['blocks'][0]['captures']\"",
     0, "[{'name': 'self', 'ownership': 'strong', 'offset': 32, 'size': 8}]", NULL},
    {"--function takes a selector, and keeps its helpers",
     "arcrepro explain t.m --function later: --format json |\n"
     "json \"sorted({operation['function'] for operation in report['operations']})\"", 0,
     "['-[A later:]', '__copy_helper_block_8_32s', '__destroy_helper_block_8_32s']", NULL},
    {"and shows only its lines", "arcrepro explain t.m --function first | grep -c ' | '", 0, "4\n", NULL},
    {"an unknown function", "arcrepro explain t.m --function last", 2, NULL, "there is first, -[A later:]"},
    {"a header's function is shown from the header",
     "echo 'static inline void kept(id y) {}' > h.h; echo '#import \"h.h\"\nvoid f(void) { kept(0); }' > u.m\n"
     "arcrepro explain u.m", 0, "h.h\n    1 | static inline void kept(id y) {}\n      :", NULL},
    {"stdin", "arcrepro explain - < t.m", 0, "    3 |     id x = get();\n      :", NULL},
    {"control characters do not reach the terminal",
     "printf '// \\033[2J \\377\\n' > u.m; arcrepro explain u.m", 0, "// \xef\xbf\xbd[2J \xef\xbf\xbd\n", NULL},
    {"the source is not overwritten", "arcrepro explain t.m -o ./t.m", 2, NULL, "would overwrite a source"},
    {"lower --explain adds nothing but comments",
     "arcrepro lower --explain t.m > t.ll; arcrepro lower t.m > plain.ll\n"
     "sed 's/ ; [0-9]*:[0-9]* .*//' t.ll | cmp - plain.ll; llvm-as t.ll; cat t.ll", 0,
     " ; 5:1 x: releases the variable as its scope ends [ARC 4.2]\n", NULL},
    {"in edition 3.7 too", "arcrepro lower --explain --as 3.7 t.m | grep 'objc_storeStrong(i8\\*\\* %x,'",
     0, "; 5:1 x: releases", NULL},
    {"but not in bitcode", "arcrepro lower --explain t.m -o t.bc", 2, NULL, "as text"},
    {"every ARC call of the corpus has a reason and a line",
     "cd \"$here/../../corpus\"; \"$here/audit\" arc/*.m for-in/*.m blocks/byref*.m", 0, ": 0 faults", NULL},
};

static const char open_page[] =
    "cp t.m '<img src=y>.m'; arcrepro explain '<img src=y>.m' --format html -o page.html\n"
    "{ echo '<script>'; cat \"$here/drive_page.js\"; echo '</script>'; } >> page.html\n"
    "[ $(id -u) != 0 ] || as_root=--no-sandbox\n"
    "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \\\n"
    "    --disable-component-update --disable-sync --user-data-dir=profile $as_root \\\n"
    "    --blink-settings=preferredColorScheme=$scheme --dump-dom page.html 2> /dev/null | grep '<title>'\n";

static const struct {
    const char *setting, *title;
} schemes[] = {{"0", "<title>all holds in dark"}, {"1", "<title>all holds in light"}};
// clang-format on

static const char *prelude(Arena *arena) {
    return arena_printf(arena, "here='%s'\n%s",
                        path_directory(arena, file_real_path(arena, __FILE__)), files);
}

START_TEST(scenario) {
    Arena *arena = arena_create();
    scenario_check(prelude(arena), &scenarios[_i]);
    arena_destroy(arena);
}
END_TEST

START_TEST(the_page_works_in_a_browser) {
    Arena *arena = arena_create();
    const char *script = arena_printf(arena, "scheme=%s\n%s", schemes[_i].setting, open_page);
    scenario_check(prelude(arena), &(Scenario){"the page", script, 0, schemes[_i].title, NULL});
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(explain_report) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
    Arena *arena = arena_create();
    if (process_find(arena, "chromium", NULL))
        tcase_add_loop_test(tests, the_page_works_in_a_browser, 0, COUNT(schemes));
    else
        harness_skip(COUNT(schemes), "the HTML page is tested in chromium, which is not on PATH");
    arena_destroy(arena);
}
