/* We do not know which features clang would list. So the matcher is tried once more, on our output
 * with clang's name and with every feature that the test could be looking for: the common ones, and
 * any +NAME in its text. Only a test that may notice the difference pays for that. */
#include "runner/omissions.h"

#include "match/span.h"
#include <ctype.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

static const char our_name[] = "\"arcrepro\"";
static const char clangs_name[] = "\"clang version " LLVM_VERSION_STRING "\"";
static const char features_opening[] = "\"target-features\"=\"";
static const char common_features[] =
    "+aes,+avx,+avx2,+bmi,+cmov,+crc32,+cx16,+dotprod,+fma,+fp-armv8,+fullfp16,+fxsr,+lse,+neon,"
    "+popcnt,+rcpc,+sahf,+sha2,+sse3,+sse4.1,+sse4.2,+ssse3,+v8a,+vfp3,+xsave";

static void halt(Shell *shell) {
    shell_halt(
        shell, VERDICT_UNDECIDED,
        "it looks for the compiler's name or for target features, where we differ from clang");
}

static const char *possible_features(Arena *arena, const char *test) {
    Text features = text_new(arena);
    text_append(&features, common_features);
    for (const char *at = test; (at = strchr(at, '+')); at++)
        if (islower((unsigned char)at[1]))
            text_printf(&features, ",+%.*s",
                        (int)strspn(at + 1, "abcdefghijklmnopqrstuvwxyz0123456789.-"), at + 1);
    return features.data;
}

static void replace_all(Text *text, const char *old, const char *replacement) {
    if (!strstr(text->data, old))
        return;
    const char *edited =
        substitution_apply(text->arena, (Substitution){old, replacement}, text->data);
    text_truncate(text, 0);
    text_append(text, edited);
}

static void make_like_clangs(const void *context, Text *output) {
    const Shell *shell = context;
    Arena *arena = output->arena;
    replace_all(output, our_name, clangs_name);
    if (!shell->omits_features)
        return;
    const char *list =
        arena_printf(arena, "%s%s", features_opening, possible_features(arena, shell->source));
    if (strstr(output->data, features_opening))
        replace_all(output, features_opening, arena_printf(arena, "%s,", list));
    else
        replace_all(output, "\"target-cpu\"=", arena_printf(arena, "%s\" \"target-cpu\"=", list));
}

void omissions_try_filecheck(Shell *shell, const Invocation *invocation, FilecheckRequest request,
                             int status) {
    if (!shell->lowered)
        return;
    const char *options = strings_join(shell->arena, &invocation->words, " ");
    bool may_notice = status || strstr(options, "check-not") || strstr(shell->source, "-NOT") ||
                      strstr(shell->source, our_name) || strstr(shell->source, features_opening);
    if (!may_notice)
        return;
    request.edit_input = make_like_clangs;
    request.context = shell;
    if (filecheck_run(shell->arena, &request).status != status)
        halt(shell);
}

void omissions_try_grep(Shell *shell, const Invocation *invocation) {
    enum { SHORTEST_NAME = 4 };
    for (size_t i = 1; shell->lowered && i < invocation->words.count; i++) {
        const char *word = invocation->words.items[i];
        if (strlen(word) >= SHORTEST_NAME &&
            (strstr(clangs_name, word) ||
             (shell->omits_features && strstr(possible_features(shell->arena, word), word))))
            halt(shell);
    }
}

bool omissions_are_edited(const Text *old, const Text *new, bool omits_features) {
    for (Span rest = span_of_text(old); !span_is_empty(rest);) {
        Span line = span_take_line(&rest);
        if ((span_find(line, "clang version") ||
             (omits_features && span_find(line, "target-features"))) &&
            !memmem(new->data, new->length, line.start, span_length(line)))
            return true;
    }
    return false;
}
