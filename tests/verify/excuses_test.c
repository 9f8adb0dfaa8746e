/* A bridged cast or an __unsafe_unretained variable excuses its own object and no other. Each
 * statement is put in functions beside another object, and clang compiles them once as they are and
 * once for each way of wronging that object. All the IR is judged by the innocent source. */
#include "harness.h"

#include "scenario.h"
#include "support/text.h"

static const char declarations[] =
    "typedef const void *Ref; typedef struct { void *context; id object; } Box;\n"
    "id get(void); void use(id), keep(Ref), fill(void **), later(void (^)(void)); int flip(void);\n"
    "Ref create(void); void *slot; id global;\n"
    "void *objc_autoreleasePoolPush(void), objc_autoreleasePoolPop(void *);\n"
    "void extra_retain(id) __asm__(\"objc_retain\"), extra_release(id) __asm__(\"objc_release\");\n"
    "#define INLINE static inline __attribute__((always_inline))\n"
    "INLINE Ref retained(id object) { return (__bridge_retained Ref)object; }\n"
    "INLINE id released(Ref object) { return (__bridge_transfer id)object; }\n"
    "static void give(id object) { keep((__bridge_retained Ref)object); }\n"
    "#define PRECISE __attribute__((objc_precise_lifetime))\n";

static const char *const statements[] = {
    "keep((__bridge Ref)x);",
    "keep((__bridge_retained Ref)x);",
    "keep((__bridge_retained Ref)get());",
    "if (flip()) keep((__bridge_retained Ref)get());",
    "for (int i = 0; i < 2; i++) keep((__bridge_retained Ref)get());",
    "while (flip()) keep((__bridge_retained Ref)x);",
    "again: slot = (__bridge_retained void *)x; if (flip()) goto again;",
    "if (flip()) keep((__bridge_retained Ref)(flip() ? x : get()));",
    "id y = get(); use(y); y = x; if (flip()) keep((__bridge_retained Ref)y);",
    "keep((__bridge_retained Ref)^{ use(x); });",
    "keep(retained(x)); keep(retained(get()));",
    "while (flip()) give(x);",
    "use((__bridge_transfer id)p);",
    "while (flip()) use((__bridge_transfer id)create());",
    "while (flip()) use(released(create()));",
    "if (flip()) use((__bridge_transfer id)((Box *)p)->context);",
    "if (flip()) use((__bridge_transfer id)slot);",
    "void *out; fill(&out); if (flip()) use((__bridge_transfer id)out);",
    "void *c = (__bridge_retained void *)x; later(^{ use((__bridge_transfer id)c); });",
    "use((__bridge_transfer id)__atomic_exchange_n(&slot, (__bridge_retained void *)x, 5));",
    "id y = get(); Ref r = (__bridge Ref)y; y = 0; keep(r);",
    "__unsafe_unretained id u = get(); use(u);",
    "struct { __unsafe_unretained id u; } s = {get()}; use(s.u);",
    "__unsafe_unretained id u = get(); later(^{ use(u); });",
    "objc_autoreleasePoolPop(objc_autoreleasePoolPush());",
};

static const struct {
    const char *code, *kind;
} wrongs[] = {
    {"extra_retain(other)", "leak"},
    {"extra_release(other)", "over-release"},
    {"extra_release(other); use(other); extra_retain(other)", "use-after-release"},
};

static const char *write_source(Arena *arena) {
    Text script = text_new(arena);
    text_printf(&script, "cat >a.m <<'E'\n%s", declarations);
    for (size_t i = 0; i < COUNT(statements); i++)
        text_printf(&script,
                    "void case%zu(id x, void *p) { { %s }\n"
                    "PRECISE id other = get(); use(other); WRONG; }\n",
                    i, statements[i]);
    text_append(&script, "E\n");
    return script.data;
}

START_TEST(other_objects_are_judged) {
    Arena *arena = arena_create();
    size_t wrong = _i / 2;
    const char *judge = arena_printf(
        arena,
        "flags='-target x86_64-unknown-linux-gnu -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks "
        "-w -O%d'\n"
        "clang $flags '-DWRONG=%s' -S -emit-llvm a.m\n"
        "arcrepro verify -v a.m --ir a.ll -- $flags -DWRONG= >out || :\n",
        _i % 2 * 2, wrong < COUNT(wrongs) ? wrongs[wrong].code : "");
    const char *count = arena_printf(
        arena,
        "%sgrep -E '(sound|faulty|undecided): case' out | grep -v '%s' >&2 || :\n"
        "grep -oE ': case[0-9]+' out | sort -u | wc -l",
        judge,
        wrong < COUNT(wrongs) ? arena_printf(arena, "\\[%s]", wrongs[wrong].kind) : " sound: ");
    scenario_check(write_source(arena),
                   &(Scenario){wrong < COUNT(wrongs) ? wrongs[wrong].kind : "sound", count, 0,
                               arena_printf(arena, "%zu\n", COUNT(statements)), NULL});
    arena_destroy(arena);
}
END_TEST

/* `judge SOURCE EDIT` compiles the source, edits its IR with sed, and judges that. */
static const char prelude[] =
    "judge() {\n"
    "  echo \"id get(void); void use(id), keep(void *), *create(void); int flip(void); $1\" >a.m\n"
    "  flags='-target x86_64-unknown-linux-gnu -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks "
    "-w'\n"
    "  clang $flags -S -emit-llvm a.m -o - | sed -E \"$2\" >a.ll\n"
    "  arcrepro verify a.m --ir a.ll -- $flags\n"
    "}\n"
    "no_release='/call.*objc.(release|storeStrong.*null)/d'\n"
    "no_retain='s/call ptr @llvm.objc.retain.(ptr %[0-9]+).*/freeze \\1/'\n"
    "early_release='/call void @use/{h;d};/call void @llvm.objc.release/G'\n";

static const Scenario scenarios[] = {
    {"clang's own leak is not hidden",
     "judge 'int again(void (^)(void)); void f(id x) { for (; again(^{ use(x); });) {}"
     " for (int i = 0; i < 2; i++) keep((__bridge_retained void *)get()); }' ''",
     1, "[leak]", NULL},
    {"one cast excuses one retain",
     "judge 'void f(id x) { keep((__bridge_retained void *)x); }' \"$no_release\"", 1, "[leak]",
     NULL},
    {"and demands it",
     "judge 'void *f(id x) { return (__bridge_retained void *)x; }' \"$no_retain\"", 1,
     "[over-release]", NULL},
    {"also of a global",
     "judge 'id g; void *f(void) { return (__bridge_retained void *)g; }' \"$no_retain\"", 1,
     "[over-release]", NULL},
    {"also under a condition",
     "judge 'void f(id x) { if (flip()) keep((__bridge_retained void *)x); }' \"$no_retain\"", 1,
     "[over-release]", NULL},
    {"a transfer demands its release",
     "judge 'void f(void *p) { if (p) use((__bridge_transfer id)p); }' \"$no_release\"", 1,
     "[leak]", NULL},
    {"a C pointer that is only lent excuses nothing",
     "judge 'void f(id y) { keep((__bridge void *)y); use(get()); }' \"$early_release\"", 1,
     "[use-after-release]", NULL},
    {"an object that may be the one is undecided",
     "judge 'void f(id x, id y) { if (flip()) (void)(__bridge_retained void *)(flip() ? x : y); }' "
     "''",
     3, "which object", NULL},
    {"a block is told from its siblings",
     "judge 'void later(void (^)(void)); void f(void) { later(^{ use((__bridge_transfer "
     "id)create()); });"
     " later(^{ keep(create()); }); }' ''",
     0, "3 sound", NULL},
    {"IR alone shows that no unretained variable is involved",
     "judge 'void f(void) { use(get()); }' \"$early_release\" >/dev/null || arcrepro verify a.ll",
     1, "[use-after-release]", NULL},
    {"or that one may be",
     "judge 'void f(void) { id y = get(); __unsafe_unretained id u = y; y = 0; use(u); }' '' && "
     "arcrepro verify "
     "a.ll",
     3, "undecided: f", NULL},
    {"a memset does not excuse a store to a weak slot",
     "judge '__weak id w; void f(id x, char *p) { __builtin_memset(p, 0, 9); w = x; }' "
     "'s/%[0-9]+ = call .*storeWeak.(ptr @w), (ptr %[0-9]+).*/store \\2, \\1/'",
     1, "[weak-unregistered]", NULL},
};

START_TEST(scenario_holds) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(excuses) {
    tcase_add_loop_test(tests, scenario_holds, 0, COUNT(scenarios));
    tcase_add_loop_test(tests, other_objects_are_judged, 0, 2 * (COUNT(wrongs) + 1));
}
