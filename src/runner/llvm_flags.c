#include "runner/llvm_flags.h"

#include "support/words.h"

#include <string.h>

typedef struct {
    const char *pattern; /* as words_match_flag takes it */
    unsigned tools;
    size_t field;
    const char *choices; /* NULL allows any value */
} LlvmFlag;

#define FIELD(name) offsetof(LlvmFlags, name)
#define VALUED(flag, tools, name, choices)                                                         \
    {flag "=*", (tools), FIELD(name), (choices)}, {                                                \
        flag " *", (tools), FIELD(name), (choices)                                                 \
    }

static const LlvmFlag known_flags[] = {
    VALUED("-o", TOOL_OPT | TOOL_LLC, output, NULL),
    VALUED("-mtriple", TOOL_OPT | TOOL_LLC, triple, NULL),
    VALUED("-mcpu", TOOL_OPT | TOOL_LLC, cpu, NULL),
    VALUED("-mattr", TOOL_OPT | TOOL_LLC, features, NULL),
    VALUED("-passes", TOOL_OPT, passes, NULL),
    VALUED("-p", TOOL_OPT, passes, NULL),
    VALUED("-aa-pipeline", TOOL_OPT, alias_analyses, NULL),
    {"-S", TOOL_OPT, FIELD(as_text), NULL},
    {"-disable-output", TOOL_OPT, FIELD(no_output), NULL},
    {"-verify-each", TOOL_OPT, FIELD(verify_each), NULL},
    {"-O*", TOOL_OPT, FIELD(level), "0|1|2|3|s|z"},
    {"-O=*", TOOL_LLC, FIELD(level), "0|1|2|3"},
    {"-O*", TOOL_LLC, FIELD(level), "0|1|2|3"},
    VALUED("-relocation-model", TOOL_LLC, relocation, "static|pic|dynamic-no-pic"),
    VALUED("-filetype", TOOL_LLC, file_type, "asm"),
    {"-asm-verbose=*", TOOL_LLC, FIELD(verbose_assembly), "false|0|true|1"},
};

/* Returns how many words the flag takes, or 0 if we cannot honour it. */
static size_t read_flag(LlvmTool tool, const char *const *words, size_t count, LlvmFlags *flags) {
    /* LLVM's programs take one dash or two. */
    const char *pair[] = {words[0] + (words[0][1] == '-'), count > 1 ? words[1] : NULL};
    for (const LlvmFlag *flag = known_flags; flag < known_flags + COUNT(known_flags); flag++) {
        const char *value = NULL;
        size_t taken = flag->tools & tool
                           ? words_match_flag(flag->pattern, pair, count > 1 ? 2 : 1, &value)
                           : 0;
        if (!taken)
            continue;
        const char **field = (const char **)((char *)flags + flag->field);
        if (taken > count || *field ||
            (flag->choices && !words_find_choice(flag->choices, value, NULL)))
            return 0;
        *field = value ? value : "";
        return taken;
    }
    return 0;
}

/* These passes write to LLVM's own buffered stdout, or to files in the current folder. */
static bool has_side_output(const char *passes) {
    static const char *const marks[] = {"print", "dot-", "view-", "debugify"};
    for (size_t i = 0; i < COUNT(marks); i++)
        if (strstr(passes, marks[i]))
            return true;
    return false;
}

static bool settle_opt(Arena *arena, LlvmFlags *flags) {
    if (flags->level && flags->passes)
        return false;
    if (flags->level)
        flags->passes = arena_printf(arena, "default<O%s>", flags->level);
    /* opt's bitcode keeps the order of uses, which LLVM-C's does not. */
    return (flags->as_text || flags->no_output) &&
           !(flags->passes && has_side_output(flags->passes));
}

bool llvm_flags_parse(Arena *arena, LlvmTool tool, const StringVec *words, LlvmFlags *flags) {
    *flags = (LlvmFlags){0};
    for (size_t i = 1, taken = 1; i < words->count; i += taken) {
        const char *word = words->items[i];
        bool is_flag = word[0] == '-' && word[1];
        taken =
            is_flag ? read_flag(tool, words->items + i, words->count - i, flags) : !flags->input;
        if (!taken)
            return false;
        if (!is_flag)
            flags->input = word;
    }
    if (!flags->input)
        flags->input = "-";
    if (flags->output && string_equal(flags->output, "/dev/stdout"))
        flags->output = "-";
    if ((flags->cpu && words_find_choice("native|help", flags->cpu, NULL)) ||
        (flags->features && strstr(flags->features, "help")))
        return false;
    return tool == TOOL_LLC ? !string_ends_with(flags->input, ".mir") : settle_opt(arena, flags);
}
