/* The compiler is the first word that is named like one, or else the last word before the flags.
 * What precedes it is read for settings of the environment and for xcrun's SDK, which become flags,
 * as does a target in its name. They come first, so that the command's own flags outrank them. */
#include "compile/build_command.h"

#include "compile/driver_target.h"
#include "ir/machine.h"
#include "support/path.h"
#include "support/words.h"

#include <fnmatch.h>
#include <string.h>

static const char input_extensions[] = ".m|.mm|.M|.mi|.mii|.c|.i|.cc|.cpp|.cxx|.o|.a";

/* The variables that clang reads, with the flag that says the same. */
static const struct {
    const char *setting, *flag;
    bool is_list;
} variables[] = {
    {"MACOSX_DEPLOYMENT_TARGET=", "-mmacosx-version-min=", false},
    {"IPHONEOS_DEPLOYMENT_TARGET=", "-miphoneos-version-min=", false},
    {"TVOS_DEPLOYMENT_TARGET=", "-mtvos-version-min=", false},
    {"WATCHOS_DEPLOYMENT_TARGET=", "-mwatchos-version-min=", false},
    {"SDKROOT=", "-isysroot", false},
    {"CPATH=", "-isystem", true},
    {"OBJC_INCLUDE_PATH=", "-isystem", true},
};

/* What `xcrun --sdk NAME` compiles for. A name may go on to a version. */
static const struct {
    const char *name, *triple;
} sdks[] = {
    {"iphoneos", "arm64-apple-ios"},    {"iphonesimulator", "arm64-apple-ios-simulator"},
    {"appletvos", "arm64-apple-tvos"},  {"appletvsimulator", "arm64-apple-tvos-simulator"},
    {"watchos", "arm64-apple-watchos"}, {"watchsimulator", "arm64-apple-watchos-simulator"},
    {"xros", "arm64-apple-xros"},       {"xrsimulator", "arm64-apple-xros-simulator"},
};

/* Where the compiler's own name starts in one such as "aarch64-linux-gnu-clang-19", or NULL. */
static const char *find_compiler_name(const char *word) {
    const char *name = path_name(word);
    for (const char *at = name; at; at = strchr(at, '-'), at += at != NULL)
        if (!fnmatch("@(clang|clang++|cc|c++|gcc|g++)?(?(-)+([0-9.]))?(.exe)", at, FNM_EXTMATCH))
            return at;
    return NULL;
}

static bool is_input(const char *word) {
    return word[0] != '-' && words_find_choice(input_extensions, path_extension(word), NULL);
}

size_t build_command_find_compiler(const StringVec *command) {
    const char *const *words = command->items;
    for (size_t i = 0; i < command->count && !string_equal(words[i], "-c"); i++)
        if (words[i][0] != '-' && !strchr(words[i], '=') && find_compiler_name(words[i]) &&
            !(i && words_find_choice("-o|-I|-L|-MT|-MF|-isystem|-iquote", words[i - 1], NULL)))
            return i;
    size_t last = 0;
    while (last + 1 < command->count && !strchr("-@", words[last + 1][0]) &&
           !is_input(words[last + 1]))
        last++;
    return last;
}

static void add_variable(Arena *arena, const char *word, StringVec *flags) {
    for (size_t i = 0; i < COUNT(variables); i++) {
        if (!string_starts_with(word, variables[i].setting))
            continue;
        char *rest = arena_strdup(arena, word + strlen(variables[i].setting));
        for (const char *value; (value = strsep(&rest, variables[i].is_list ? ":" : ""));)
            if (*value)
                vec_push(arena, flags, arena_printf(arena, "%s%s", variables[i].flag, value));
    }
}

/* The target that the compiler's name or xcrun stands for, or NULL. */
static const char *find_implied_target(Arena *arena, const StringVec *command, size_t compiler) {
    const char *name = path_name(command->items[compiler]), *own_name = find_compiler_name(name);
    const char *prefix =
        own_name && own_name > name ? arena_strndup(arena, name, own_name - name - 1) : NULL;
    if (prefix && machine_is_known(prefix))
        return prefix;
    const char *target = NULL;
    for (size_t i = 0; i < compiler; i++) {
        if (string_equal(path_name(command->items[i]), "xcrun"))
            target = driver_target_of_a_mac;
        for (size_t j = 0; target && j < COUNT(sdks); j++)
            if (string_starts_with(command->items[i], sdks[j].name))
                target = sdks[j].triple;
    }
    return target;
}

static bool takes_value(const char *flag) {
    return fnmatch("@(-[oDIF]|-M[FTQJ]|-i*|-X*|--*|-*-path|-*-name)", flag, FNM_EXTMATCH) == 0 &&
           !strpbrk(flag, "=/");
}

BuildCommand build_command_read(Arena *arena, const StringVec *command, const CompileJob *job) {
    static const char *const language_flags[] = {"-x *", "--language *", "--language=*", "-x*"};
    size_t compiler = build_command_find_compiler(command);
    BuildCommand read = {.is_cc1 = compiler + 1 < command->count &&
                                   string_equal(command->items[compiler + 1], "-cc1")};
    const char *target = read.is_cc1 ? NULL : find_implied_target(arena, command, compiler);
    if (target)
        vec_push(arena, &read.flags, arena_printf(arena, "--target=%s", target));
    for (size_t i = 0; i < compiler && !read.is_cc1; i++) {
        add_variable(arena, command->items[i], &read.flags);
        if (string_starts_with(command->items[i], "CCC_OVERRIDE_OPTIONS="))
            read.obstacle = "it edits its flags with CCC_OVERRIDE_OPTIONS";
    }
    bool has_input = false;
    for (size_t i = compiler + 1 + read.is_cc1, taken; i < command->count; i += taken ? taken : 1) {
        const char *word = command->items[i], *previous = command->items[i - 1], *language = NULL;
        taken = string_starts_with(previous, "-X")
                    ? 0
                    : words_match_any(language_flags, COUNT(language_flags), command->items + i,
                                      command->count - i, &language);
        bool is_source =
            job_has_input(arena, job, word) && !string_equal(previous, "-main-file-name");
        has_input |= is_source;
        /* The driver's -x bears only on the files after it. */
        if (taken && (read.is_cc1 || !has_input))
            read.language = language && !string_equal(language, "none") ? language : NULL;
        else if (!taken && (takes_value(previous) || (!is_source && !is_input(word))))
            vec_push(arena, &read.flags, word);
    }
    if (read.language)
        strings_append(arena, &read.flags, (const char *[]){"-x", read.language}, 2);
    if (!has_input)
        read.obstacle = "the file is not among its arguments";
    return read;
}
