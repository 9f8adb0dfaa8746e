/* A flag that the lowering does not know may still decide what the source means, as -fshort-enums
 * does, so the parser should get it. But it may also be another release's, which libclang would
 * reject. So libclang is tried with such flags on a few constants, and those that it takes are
 * kept. The constants also give the sizes of a target that is in no table of ours. */
#include "compile/reading.h"

#include "compile/flags.h"
#include "frontend/frontend.h"
#include "support/words.h"

#include <fnmatch.h>

/* Of cc1's flags, those of the language and the machine. The exceptions read or write files. */
static bool only_affects_meaning(const char *flag) {
    return !fnmatch("-@(f|m|std=|target-)*", flag, FNM_EXTMATCH) &&
           fnmatch(
               "-@(mllvm|mlink-*|main-*|module*|f?(no-)@(*module*|*list=*|*file*|*path*|*plugin*|"
               "coverage*|lto*|embed*|time-*|dump*|ixit*|sanitize-*|xray*|apinotes*|crash*))",
               flag, FNM_EXTMATCH);
}

static const char *const processor_flags[] = {"-target-cpu *", "-tune-cpu *", "-target-feature *",
                                              "-target-abi *"};

/* Less the processor's flags. `for_trial` also leaves out all that is not about meaning. */
static StringVec select_words(Arena *arena, const StringVec *words, bool for_trial) {
    StringVec kept = {0};
    FlagList flags = flags_group(arena, words);
    for (const StringVec *flag = flags.items; flag < flags.items + flags.count; flag++)
        if (!words_match_any(processor_flags, COUNT(processor_flags), flag->items, flag->count,
                             &(const char *){0}) &&
            (!for_trial || only_affects_meaning(flag->items[0]) ||
             string_equal(flag->items[0], "-triple")))
            strings_append(arena, &kept, flag->items, flag->count);
    return kept;
}

typedef struct {
    Arena *arena;
    CompileOptions *options;
    StringVec words; /* that libclang has taken so far */
} Trial;

static bool try_flags(Trial *trial, const StringVec *flags, size_t count) {
    size_t known = trial->words.count;
    for (size_t i = 0; i < count; i++)
        strings_append(trial->arena, &trial->words, flags[i].items, flags[i].count);
    CompileOptions *options = trial->options;
    bool is_taken =
        frontend_measure_target(trial->arena, options->language, &trial->words, &options->target);
    if (is_taken)
        strings_append(trial->arena, &options->frontend_words, trial->words.items + known,
                       trial->words.count - known);
    else
        trial->words.count = known;
    return is_taken;
}

bool reading_options(Arena *arena, const StringVec *words, Diagnostics *diags,
                     CompileOptions *options) {
    FlagList passed_over = {0}, wanted = {0};
    if (!flags_parse_for_reading(arena, words, diags, options, &passed_over))
        return false;
    for (size_t i = 0; i < passed_over.count; i++)
        if (only_affects_meaning(passed_over.items[i].items[0]))
            vec_push(arena, &wanted, passed_over.items[i]);
    Target *target = &options->target;
    if (!wanted.count && !target->is_stand_in)
        return true;

    Trial trial = {arena, options, select_words(arena, &options->frontend_words, true)};
    if (!try_flags(&trial, wanted.items, wanted.count)) {
        if (!try_flags(&trial, NULL, 0) && target->is_stand_in) {
            diag_report(diags, DIAG_REFUSAL, NO_LOC, "the target '%s' is not supported",
                        target->triple);
            return false;
        }
        for (size_t i = 0; i < wanted.count; i++)
            try_flags(&trial, &wanted.items[i], 1);
    }
    if (target->is_stand_in)
        *target = target_stand_in(arena, target->triple, target);
    return true;
}

void reading_relax(Arena *arena, CompileOptions *options) {
    options->frontend_words = select_words(arena, &options->frontend_words, false);
    vec_push(arena, &options->frontend_words, "-Wno-everything");
}
