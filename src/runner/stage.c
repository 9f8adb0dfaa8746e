#include "runner/stage.h"

#include "runner/environment.h"
#include "support/file.h"
#include "support/path.h"

#include <glob.h>
#include <string.h>

static const char *insert_files(Shell *shell, const char *word) {
    static const char opening[] = "%{readfile:";
    const char *start = strstr(word, opening), *end = start ? strchr(start, '}') : NULL;
    if (!end)
        return word;
    const char *name = start + strlen(opening);
    name = arena_strndup(shell->arena, name, (size_t)(end - name));
    Text text = text_new(shell->arena);
    text_append_bytes(&text, word, (size_t)(start - word));
    if (!file_read(path_join(shell->arena, shell->directory, name), &text))
        shell_halt(shell, VERDICT_FAIL, "cannot read %s: %s", name, file_read_error());
    text_append(&text, insert_files(shell, end + 1));
    return text.data;
}

CommandLine stage_insert_files(Shell *shell, const CommandLine *line) {
    CommandLine copy = {0};
    for (size_t i = 0; i < line->count; i++) {
        Pipeline pipeline = {.condition = line->items[i].condition};
        for (size_t j = 0; j < line->items[i].commands.count; j++) {
            SimpleCommand command = line->items[i].commands.items[j];
            Word *words =
                arena_copy(shell->arena, command.words.items, command.words.count * sizeof *words);
            for (size_t k = 0; k < command.words.count; k++)
                words[k].text = insert_files(shell, words[k].text);
            command.words.items = words;
            vec_push(shell->arena, &pipeline.commands, command);
        }
        vec_push(shell->arena, &copy, pipeline);
    }
    return copy;
}

static const char *absolute_pattern(Shell *shell, const char *pattern) {
    if (*pattern == '/')
        return pattern;
    Text whole = text_new(shell->arena);
    for (const char *at = shell->directory; *at; at++)
        text_printf(&whole, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    text_printf(&whole, "/%s", pattern);
    return whole.data;
}

static void expand(Shell *shell, const Word *word, StringVec *words) {
    glob_t found = {0};
    if (word->pattern && glob(absolute_pattern(shell, word->pattern), 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            vec_push(shell->arena, words, arena_strdup(shell->arena, found.gl_pathv[i]));
    else
        vec_push(shell->arena, words, word->text);
    globfree(&found);
}

const char *stage_file(Shell *shell, const Word *word) {
    StringVec names = {0};
    expand(shell, word, &names);
    if (names.count > 1)
        shell_halt(shell, VERDICT_FAIL, "'%s' names more than one file", word->text);
    return path_join(shell->arena, shell->directory, names.items[0]);
}

static bool take(StringVec *words, const char *word) {
    if (!words->count || (word && !string_equal(words->items[0], word)))
        return false;
    *words = (StringVec){words->items + 1, words->count - 1, words->count - 1};
    return true;
}

static void take_environment(Arena *arena, Invocation *invocation) {
    StringVec *words = &invocation->words;
    while (words->count) {
        if (take(words, "-i")) {
            invocation->environment = (StringVec){0};
            continue;
        }
        bool removal = take(words, "-u");
        if (!words->count || (!removal && !strchr(words->items[0], '=')))
            return;
        environment_change(arena, &invocation->environment, words->items[0]);
        take(words, NULL);
    }
}

Stage stage_prepare(Shell *shell, const SimpleCommand *command) {
    Stage stage = {.invocation.environment = shell->environment, .input = -1};
    StringVec *words = &stage.invocation.words;
    for (size_t i = 0; i < command->words.count; i++) {
        expand(shell, &command->words.items[i], words);
        stage.has_glob |= command->words.items[i].pattern != NULL;
    }
    for (;;) {
        if (take(words, "not")) {
            vec_push(shell->arena, &stage.negations,
                     take(words, "--crash") ? NEGATE_CRASH : NEGATE_NOT);
        } else if (take(words, "!")) {
            vec_push(shell->arena, &stage.negations, NEGATE_BANG);
        } else if (take(words, "env")) {
            stage.under_env = true;
            take_environment(shell->arena, &stage.invocation);
            if (!words->count) { /* it prints the environment */
                vec_push(shell->arena, words, "env");
                break;
            }
        } else {
            break;
        }
    }
    if (!words->count)
        shell_halt(shell, VERDICT_FAIL, "'not' needs a command");
    stage.name = words->count ? path_name(words->items[0]) : "not";
    stage.invocation.negated = stage.negations.count != 0;
    return stage;
}

bool stage_expects_crash(const Stage *stage) {
    for (size_t i = 0; i < stage->negations.count; i++)
        if (stage->negations.items[i] == NEGATE_CRASH)
            return true;
    return false;
}

/* A lone `not` wants an orderly failure, and so does each in a chain with `not --crash`. Any other
 * chain only turns success and failure round. */
static bool has_succeeded(const Stage *stage) {
    size_t count = stage->negations.count;
    bool is_lone_not = count == 1 && stage->negations.items[0] == NEGATE_NOT;
    if (!is_lone_not && !stage_expects_crash(stage))
        return process_succeeded(stage->end) == (count % 2 == 0);
    ProcessEnd end = stage->end;
    for (size_t i = count; i-- > 0;) {
        bool crashed = end.kind == PROCESS_SIGNALLED;
        bool wanted =
            stage->negations.items[i] == NEGATE_CRASH ? crashed : !crashed && end.code != 0;
        end = (ProcessEnd){PROCESS_EXITED, !wanted};
    }
    return process_succeeded(end);
}

const char *stage_failure(Arena *arena, const Stage *stage) {
    if (has_succeeded(stage))
        return NULL;
    return arena_printf(arena, "%s %s%s", stage->name, process_describe(arena, stage->end),
                        stage->negations.count ? " under 'not'" : "");
}
