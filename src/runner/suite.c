#include "runner/suite.h"

#include "compile/build_command.h"
#include "compile/external.h"
#include "ir/machine.h"
#include "runner/environment.h"
#include "runner/search_path.h"
#include "support/file.h"
#include "support/path.h"
#include "support/process.h"
#include "support/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const constant_features[] = {"system-linux", "shell", "native", "default_triple",
                                                "object-emission"};

static const char *const back_ends[] = {
#define LLVM_TARGET(name) #name,
#include <llvm/Config/Targets.def>
};

static void add_features(Arena *arena, TestSuite *suite, const char *triple) {
    StringVec *features = &suite->features;
    strings_append(arena, features, constant_features, COUNT(constant_features));
    vec_push(arena, features, arena_printf(arena, "target=%s", triple));
    vec_push(arena, features, arena_printf(arena, "host=%s", triple));
    vec_push(arena, features, arena_printf(arena, "%.*s-linux", (int)strcspn(triple, "-"), triple));
    for (size_t i = 0; i < COUNT(back_ends); i++) {
        char *feature = arena_printf(arena, "%s-registered-target", back_ends[i]);
        for (char *letter = feature; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        vec_push(arena, features, feature);
    }
    if (!suite->driver.count)
        vec_push(arena, features, "edition-3.7");
}

static void add_substitutions(Arena *arena, TestSuite *suite, const char *triple) {
    const char *windows =
        arena_printf(arena, "%.*s-pc-windows-msvc", (int)strcspn(triple, "-"), triple);
    vec_push(arena, &suite->substitutions, (Substitution){"%target_triple", triple});
    vec_push(arena, &suite->substitutions, (Substitution){"%itanium_abi_triple", triple});
    vec_push(arena, &suite->substitutions, (Substitution){"%ms_abi_triple", windows});
}

static void arrange_search_path(Arena *arena, TestSuite *suite) {
    const char *path = search_path_arrange(arena, suite, getenv("PATH"), NULL);
    environment_change(arena, &suite->environment, arena_printf(arena, "PATH=%s", path));
}

static bool use_compiler(Arena *arena, TestSuite *suite, const char *compiler, double timeout) {
    StringVec *driver = &suite->driver;
    if (!external_split_command(arena, compiler, driver))
        return false;
    /* The tools are those beside the compiler, and not beside a launcher such as ccache. */
    size_t position = build_command_find_compiler(driver);
    const char *path = environment_get(&suite->environment, "PATH");
    const char *own_path =
        words_last_value(&(StringVec){driver->items, position, position}, "PATH=*");
    const char *program = process_find(arena, driver->items[0], path);
    const char *launched = process_find(arena, driver->items[position], own_path ? own_path : path);
    if (!program)
        return false;
    driver->items[0] = path_join(arena, file_real_path(arena, "."), program);
    if (launched)
        driver->items[position] = path_join(arena, file_real_path(arena, "."), launched);
    search_path_use_compiler(arena, suite, driver->items[launched ? position : 0]);
    arrange_search_path(arena, suite);
    enum { LONGEST_WAIT = 10 };
    suite->cc1 = external_cc1_command(
        arena, driver, timeout > 0 && timeout < LONGEST_WAIT ? timeout : LONGEST_WAIT,
        &(ProcessEnd){0});
    return true;
}

bool suite_complete(Arena *arena, TestSuite *suite, const char *compiler, double timeout,
                    Diagnostics *diags) {
    suite->environment = environment_for_tests(arena);
    arrange_search_path(arena, suite);
    if (compiler && !use_compiler(arena, suite, compiler, timeout)) {
        diag_report(diags, DIAG_ERROR, NO_LOC, "cannot find the compiler '%s'", compiler);
        return false;
    }
    const char *triple = machine_normalize_triple(arena, NULL);
    add_features(arena, suite, triple);
    add_substitutions(arena, suite, triple);
    return true;
}

bool suite_use_opt(Arena *arena, TestSuite *suite, const char *command, Diagnostics *diags) {
    const char *program =
        external_split_command(arena, command, &suite->opt)
            ? process_find(arena, suite->opt.items[0], environment_get(&suite->environment, "PATH"))
            : NULL;
    if (program)
        suite->opt.items[0] = path_join(arena, file_real_path(arena, "."), program);
    else
        diag_report(diags, DIAG_ERROR, NO_LOC, "cannot find the opt '%s'", command);
    return program != NULL;
}
