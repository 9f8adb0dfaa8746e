/* To driver flags, more are simply appended. cc1's words are another language, which only the
 * driver can translate into, and it adds dozens of defaults that nobody asked for. So it is asked
 * twice, for the file's target: without the added flags and with them. The difference is their
 * effect, and the file's words gain and lose just that. The first question has the opposite of each
 * added -fX and -fno-X, so that a flag has its effect even if it is the driver's default. */
#include "compile/added_flags.h"

#include "compile/driver.h"
#include "compile/driver_target.h"
#include "compile/flags.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <string.h>

typedef struct {
    FlagList gained, lost;
    StringVec lost_names; /* of flags that are gone, whatever their value */
} Effect;

static const char machine_flags[] = "-target-cpu|-tune-cpu|-target-feature|-target-abi";

static bool list_has(const FlagList *list, const StringVec *flag) {
    for (size_t i = 0; i < list->count; i++) {
        bool is_same = list->items[i].count == flag->count;
        for (size_t j = 0; is_same && j < flag->count; j++)
            is_same = string_equal(list->items[i].items[j], flag->items[j]);
        if (is_same)
            return true;
    }
    return false;
}

/* "-fX" for "-fno-X" and the reverse, likewise for -m; or NULL. */
static const char *opposite_of(Arena *arena, const char *flag) {
    if ((!string_starts_with(flag, "-f") && !string_starts_with(flag, "-m")) || strchr(flag, '=') ||
        string_equal(flag, "-mllvm"))
        return NULL;
    return string_starts_with(flag + 2, "no-") ? arena_printf(arena, "%.2s%s", flag, flag + 5)
                                               : arena_printf(arena, "%.2sno-%s", flag, flag + 2);
}

static bool expand(const AddedFlags *added, const StringVec *setting, const StringVec *more,
                   Diagnostics *diags, StringVec *words) {
    Arena *arena = added->arena;
    CompileJob job = {.path = "-", .dialect = FLAGS_OF_DRIVER};
    strings_append(arena, &job.flags, setting->items, setting->count);
    strings_append(arena, &job.flags, more->items, more->count);
    *words = (StringVec){0};
    return driver_expand(arena, added->compiler, &job, diags, words);
}

/* Not every flag has an opposite: one that the driver objects to is left out. */
static bool expand_with_opposites(const AddedFlags *added, const StringVec *setting,
                                  Diagnostics *diags, StringVec *words) {
    Arena *arena = added->arena;
    StringVec opposites = {0};
    for (size_t i = 0; i < added->flags.count; i++) {
        const char *opposite = opposite_of(arena, added->flags.items[i]);
        if (opposite && !(i && string_starts_with(added->flags.items[i - 1], "-X")))
            vec_push(arena, &opposites, opposite);
    }
    while (opposites.count) {
        Diagnostics objection = diag_new(arena);
        if (expand(added, setting, &opposites, &objection, words))
            return true;
        size_t culprit = 0;
        while (culprit + 1 < opposites.count &&
               !strstr(objection.list.items[0].message,
                       arena_printf(arena, "'%s'", opposites.items[culprit])))
            culprit++;
        opposites.count--;
        memmove((void *)(opposites.items + culprit), (const void *)(opposites.items + culprit + 1),
                (opposites.count - culprit) * sizeof *opposites.items);
    }
    return expand(added, setting, &opposites, diags, words);
}

/* Only the driver minds, and tests often name no version, which stands for 10.4. */
static bool is_too_old_for_arc(Arena *arena, const char *triple) {
    Target target;
    return target_from_triple(arena, triple, &target) && target.os == OS_MACOS &&
           !version_at_least(target.os_version, (Version){10, 6, 0});
}

/* The driver flags for what in a job's cc1 words bears on the meaning of other flags. A target that
 * is added on Apple's systems brings its own runtime. */
static StringVec setting_of(Arena *arena, const CompileJob *job, const StringVec *added) {
    const char *language = words_last_value(&job->flags, "-x *");
    const char *runtime = words_last_value(&job->flags, "-fobjc-runtime=*");
    const char *triple = words_last_value(&job->flags, "-triple *");
    triple = triple ? triple : words_last_value(&job->flags, "-triple=*");
    bool moves_to_apple = driver_names_apple_target(added);
    if (moves_to_apple && (!triple || driver_names_apple_system(added)))
        triple = triple ? arena_printf(arena, "%.*s%s", (int)strcspn(triple, "-"), triple,
                                       strchr(driver_target_of_a_mac, '-'))
                        : driver_target_of_a_mac;

    StringVec setting = {0};
    vec_push(arena, &setting, "-x");
    vec_push(arena, &setting, language ? language : flags_language_of(path_extension(job->path)));
    if (triple)
        strings_append(arena, &setting, (const char *[]){"-target", triple}, 2);
    if (!moves_to_apple)
        vec_push(arena, &setting,
                 arena_printf(arena, "-fobjc-runtime=%s", runtime ? runtime : "macosx"));
    if (!strings_contain(&job->flags, "-fobjc-arc"))
        return setting;
    vec_push(arena, &setting, "-fobjc-arc");
    if (triple && is_too_old_for_arc(arena, triple))
        vec_push(arena, &setting, "-mmacosx-version-min=10.6");
    return setting;
}

static Effect compare_expansions(const AddedFlags *added, const StringVec *without,
                                 const StringVec *with) {
    Arena *arena = added->arena;
    FlagList before = flags_group(arena, without), after = flags_group(arena, with);
    bool is_retargeted =
        !string_equal(words_last_value(without, "-triple *"), words_last_value(with, "-triple *"));
    bool has_new_machine = is_retargeted || words_last_value(&added->flags, "-mcpu=*") ||
                           words_last_value(&added->flags, "-march=*");
    Effect effect = {0};
    for (size_t i = 0; i < after.count; i++) {
        const StringVec *flag = &after.items[i];
        if (!list_has(&before, flag) ||
            (flag->count == 1 && strings_contain(&added->flags, flag->items[0])) ||
            (has_new_machine && words_find_choice(machine_flags, flag->items[0], NULL)))
            vec_push(arena, &effect.gained, *flag);
    }
    for (size_t i = 0; i < before.count; i++) {
        if (!list_has(&after, &before.items[i]))
            vec_push(arena, &effect.lost, before.items[i]);
        if (!strings_contain(with, before.items[i].items[0]))
            vec_push(arena, &effect.lost_names, before.items[i].items[0]);
    }
    if (is_retargeted)
        vec_push(arena, &effect.lost_names, "-triple");
    if (has_new_machine)
        words_split(arena, "-target-cpu -tune-cpu -target-feature -target-abi", &effect.lost_names);
    for (size_t i = 0; i < added->flags.count; i++)
        if (string_starts_with(added->flags.items[i], "-fno-"))
            vec_push(arena, &effect.lost_names, opposite_of(arena, added->flags.items[i]));
    return effect;
}

static const Effect *effect_on(AddedFlags *added, const CompileJob *job, Diagnostics *diags) {
    Arena *arena = added->arena;
    StringVec old_setting = setting_of(arena, job, &(StringVec){0});
    const char *key = words_join(arena, &old_setting);
    if (!map_get(&added->effects, key)) {
        StringVec new_setting = setting_of(arena, job, &added->flags), without, with;
        if (!expand(added, &new_setting, &added->flags, diags, &with) ||
            !expand_with_opposites(added, &old_setting, diags, &without))
            return NULL;
        Effect effect = compare_expansions(added, &without, &with);
        map_put(arena, &added->effects, key, arena_copy(arena, &effect, sizeof effect));
    }
    return map_get(&added->effects, key);
}

static bool add_to_cc1_words(AddedFlags *added, CompileJob *job, Diagnostics *diags) {
    Arena *arena = added->arena;
    const Effect *effect = effect_on(added, job, diags);
    if (!effect)
        return false;
    FlagList own = flags_group(arena, &job->flags);
    job->flags = (StringVec){0};
    for (size_t i = 0; i < own.count; i++)
        if (!list_has(&effect->lost, &own.items[i]) && !list_has(&effect->gained, &own.items[i]) &&
            !strings_contain(&effect->lost_names, own.items[i].items[0]))
            strings_append(arena, &job->flags, own.items[i].items, own.items[i].count);
    for (size_t i = 0; i < effect->gained.count; i++)
        strings_append(arena, &job->flags, effect->gained.items[i].items,
                       effect->gained.items[i].count);
    return true;
}

/* A build's command runs in its own folder, but the user's paths start from the current one. */
static void append_with_absolute_paths(Arena *arena, const StringVec *flags, StringVec *result) {
    static const char *const path_flags[] = {
        "-I",        "-F",         "-isystem",  "-iquote",  "-idirafter", "-iframework",
        "-isysroot", "--sysroot=", "--sysroot", "-include", "-imacros",   "-ivfsoverlay"};
    const char *here = file_real_path(arena, ".");
    for (size_t i = 0; i < flags->count; i++) {
        const char *word = flags->items[i];
        for (size_t j = 0; j < COUNT(path_flags) && word == flags->items[i]; j++) {
            bool is_value = i && string_equal(flags->items[i - 1], path_flags[j]);
            if (!is_value && !string_starts_with(word, path_flags[j]))
                continue;
            size_t start = is_value ? 0 : strlen(path_flags[j]);
            const char *path = path_join(arena, here, word + start);
            if (word[start] && (file_is_folder(path) || file_is_regular(path)))
                word = arena_printf(arena, "%.*s%s", (int)start, word, path);
        }
        vec_push(arena, result, word);
    }
}

bool added_flags_apply(AddedFlags *added, CompileJob *job, Diagnostics *diags) {
    Arena *arena = added->arena;
    if (!added->flags.count)
        return true;
    if (job->dialect == FLAGS_OF_CC1)
        return add_to_cc1_words(added, job, diags);
    /* The driver would let the file's own -arch outrank an added target. */
    if (driver_named_triple(&added->flags) || strings_contain(&added->flags, "-arch"))
        driver_take_architectures(arena, &job->flags);
    if (job->directory)
        append_with_absolute_paths(arena, &added->flags, &job->flags);
    else
        strings_append(arena, &job->flags, added->flags.items, added->flags.count);
    return true;
}
