#include "compile/driver_target.h"

#include "support/words.h"

#include <fnmatch.h>

const char driver_target_of_a_mac[] = "x86_64-apple-darwin19";

const char *driver_named_triple(const StringVec *flags) {
    const char *joined = words_last_value(flags, "--target=*");
    const char *separate = words_last_value(flags, "-target *");
    for (size_t i = flags->count; joined && separate && i-- > 0;) {
        if (string_equal(flags->items[i], "-target"))
            return separate;
        if (string_starts_with(flags->items[i], "--target="))
            break;
    }
    return joined ? joined : separate;
}

bool driver_names_apple_system(const StringVec *flags) {
    for (size_t i = 0; i < flags->count; i++)
        if (fnmatch(
                "@(-m*-version-min=*|-mtargetos=*|*/@(MacOSX|iPhone|AppleTV|Watch|XR)*.sdk?(/))",
                flags->items[i], FNM_EXTMATCH) == 0)
            return true;
    return false;
}

bool driver_names_target(const StringVec *flags) {
    return driver_named_triple(flags) || strings_contain(flags, "-arch") ||
           driver_names_apple_system(flags);
}

bool driver_names_apple_target(const StringVec *flags) {
    const char *triple = driver_named_triple(flags);
    return triple ? fnmatch("*-@(apple|darwin|macos|ios|tvos|watchos|xros)*", triple,
                            FNM_EXTMATCH) == 0
                  : driver_names_target(flags);
}

void driver_imply_target(Arena *arena, StringVec *flags) {
    if (driver_names_target(flags) && !driver_named_triple(flags))
        strings_append(arena, flags, (const char *[]){"-target", driver_target_of_a_mac}, 2);
}

StringVec driver_take_architectures(Arena *arena, StringVec *flags) {
    StringVec architectures = {0}, rest = {0};
    for (size_t i = 0; i < flags->count; i++) {
        bool is_passed_on = i && string_starts_with(flags->items[i - 1], "-X");
        if (is_passed_on || !string_equal(flags->items[i], "-arch") || i + 1 == flags->count)
            vec_push(arena, &rest, flags->items[i]);
        else if (!strings_contain(&architectures, flags->items[++i]))
            vec_push(arena, &architectures, flags->items[i]);
    }
    *flags = rest;
    return architectures;
}
