#include "compile/adopt_edition.h"

#include <string.h>

/* The oldest versions of Apple's linker that make each kind of stub. */
static const Version selector_stub_linker = {811, 2, 0}, class_stub_linker = {1250, 0, 0};

static const struct {
    const char *name; /* after -f or -fno- */
    size_t option;
} newer_flags[] = {
    {"objc-msgsend-selector-stubs", offsetof(CompileOptions, selector_stubs)},
    {"objc-msgsend-class-selector-stubs", offsetof(CompileOptions, class_selector_stubs)},
    {"objc-constant-literals", offsetof(CompileOptions, constant_literals.any)},
    {"constant-nsnumber-literals", offsetof(CompileOptions, constant_literals.numbers)},
    {"constant-nsarray-literals", offsetof(CompileOptions, constant_literals.arrays)},
    {"constant-nsdictionary-literals", offsetof(CompileOptions, constant_literals.dictionaries)},
};

static bool *option_of(CompileOptions *options, size_t index) {
    return (bool *)((char *)options + newer_flags[index].option);
}

/* The count of the flags if it is none of them. */
static size_t find_flag(const char *flag) {
    const char *prefix = string_starts_with(flag, "-fno-") ? "-fno-" : "-f";
    for (size_t i = 0; string_starts_with(flag, prefix) && i < COUNT(newer_flags); i++)
        if (string_equal(flag + strlen(prefix), newer_flags[i].name))
            return i;
    return COUNT(newer_flags);
}

bool edition_flag_is_newer(const char *flag) {
    return find_flag(flag) < COUNT(newer_flags);
}

static void pass_apple_defaults(CompileOptions *options) {
    Version linker = {0};
    if (options->linker_version && options->target.arch == ARCH_ARM64 &&
        target_is_darwin(&options->target) && version_parse(options->linker_version, &linker)) {
        options->selector_stubs |= version_at_least(linker, selector_stub_linker);
        options->class_selector_stubs |= version_at_least(linker, class_stub_linker);
    }
    if (objc_runtime_has(options->runtime, RUNTIME_HAS_CONSTANT_LITERALS))
        options->constant_literals = (ConstantLiterals){true, true, true, true};
}

/* Our driver passes these for arm64e, where an older one passes only those that it is given. */
static void drop_default_signing(Arena *arena, const CompileJob *job, CompileOptions *options) {
    const StringVec *given = &job->flags;
    options->ptrauth =
        (PointerAuth){.calls = strings_contain(given, "-fptrauth-calls"),
                      .returns = strings_contain(given, "-fptrauth-returns"),
                      .auth_traps = strings_contain(given, "-fptrauth-auth-traps"),
                      .indirect_gotos = strings_contain(given, "-fptrauth-indirect-gotos"),
                      .has_qualifier = strings_contain(given, "-fptrauth-intrinsics")};
    StringVec words = options->frontend_words;
    options->frontend_words = (StringVec){0};
    for (size_t i = 0; i < words.count; i++)
        if (!string_starts_with(words.items[i], "-fptrauth-") ||
            strings_contain(given, words.items[i]))
            vec_push(arena, &options->frontend_words, words.items[i]);
}

static void follow_driver(Arena *arena, const CompileJob *job, CompileOptions *options) {
    const Edition *edition = options->edition;
    const Target *target = &options->target;
    if (edition->reserves_frame_pointer &&
        options->frame_pointer == FRAME_POINTER_NON_LEAF_NO_RESERVE)
        options->frame_pointer = target_is_arm32(target) && target_is_darwin(target) &&
                                         !strings_contain(&job->flags, "-momit-leaf-frame-pointer")
                                     ? FRAME_POINTER_ALL
                                     : FRAME_POINTER_NON_LEAF;
    if (edition->wraps_under_ms_compatibility && options->ms_compatibility &&
        !strings_contain(&job->flags, "-fno-wrapv"))
        options->wrapv = true;
    if (edition->leaves_volatile_plain && !strings_contain(&job->flags, "-fms-volatile"))
        options->ms_volatile = false;
    options->ms_bitfields |= target_is_mingw(target);
    if (edition->signs_only_function_pointers)
        drop_default_signing(arena, job, options);
    if (edition->has_stubs_and_constant_literals)
        pass_apple_defaults(options);
    for (size_t i = 0; i < job->flags.count; i++) {
        const char *flag = job->flags.items[i];
        if (edition_flag_is_newer(flag))
            *option_of(options, find_flag(flag)) = !string_starts_with(flag, "-fno-");
    }
    if (!options->constant_literals.any)
        options->constant_literals = (ConstantLiterals){0};
}

/* The source's own flags come later, and so have the last word. */
static void define_version(Arena *arena, CompileOptions *options) {
    StringVec words = {0};
    vec_push(arena, &words, "-U__clang_major__");
    vec_push(arena, &words, arena_printf(arena, "-D__clang_major__=%u", options->edition->major));
    strings_append(arena, &words, options->frontend_words.items, options->frontend_words.count);
    options->frontend_words = words;
}

bool adopt_edition(const Edition *edition, const CompileJob *job, Diagnostics *diags,
                   CompileOptions *options) {
    options->edition = edition;
    if (job && job->dialect == FLAGS_OF_DRIVER)
        follow_driver(diags->arena, job, options);
    if (edition->has_another_llvm && !strings_contain(&options->frontend_words, "-undef"))
        define_version(diags->arena, options);
    options->gcc_bit_fields = edition->mingw_needs_ms_bitfields &&
                              target_is_mingw(&options->target) && !options->ms_bitfields;
    if (options->gcc_bit_fields)
        vec_push(diags->arena, &options->frontend_words, "-fms-layout-compatibility=itanium");
    bool has_flags = edition->has_stubs_and_constant_literals || edition->takes_newer_flags;
    for (size_t i = 0; !has_flags && i < COUNT(newer_flags); i++) {
        if (*option_of(options, i)) {
            diag_report(diags, DIAG_REFUSAL, NO_LOC, "edition %s has no -f%s; edition 23 has",
                        edition->name, newer_flags[i].name);
            return false;
        }
    }
    return true;
}
