#include "runner/capture.h"

#include "match/settings.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

static const char *draft_of(const Shell *shell) {
    return shell->capture ? shell->capture->draft : NULL;
}

bool capture_read(const Shell *shell, const Invocation *invocation, const Text *input,
                  CheckedOutput *checked) {
    Arena *arena = shell->arena;
    const StringVec *words = &invocation->words;
    Settings settings;
    Text complaints = text_new(arena);
    FilecheckRequest request = {.arguments = words->items, .argument_count = words->count};
    if (invocation->negated || !settings_parse(&settings, &request, &complaints) ||
        !settings.check_file)
        return false;
    const char *checks = path_join(arena, shell->directory, settings.check_file);
    if (!string_equal(file_real_path(arena, checks),
                      file_real_path(arena, draft_of(shell) ? draft_of(shell) : shell->test->path)))
        return false;
    *checked = (CheckedOutput){settings_options(arena, &settings, words), .output = *input};
    if (string_equal(settings.input_file, "-"))
        return true;
    checked->output = text_new(arena);
    return file_read(path_join(arena, shell->directory, settings.input_file), &checked->output);
}

static void use_draft(const Shell *shell, Word *word) {
    const char *path = shell->test->path;
    if (string_ends_with(word->text, path))
        *word = (Word){.text = arena_printf(shell->arena, "%.*s%s",
                                            (int)(strlen(word->text) - strlen(path)), word->text,
                                            draft_of(shell))};
}

CommandLine capture_use_draft(const Shell *shell, const CommandLine *line) {
    if (!draft_of(shell))
        return *line;
    Arena *arena = shell->arena;
    CommandLine copy = {0};
    for (size_t i = 0; i < line->count; i++) {
        Pipeline pipeline = {.condition = line->items[i].condition};
        for (size_t j = 0; j < line->items[i].commands.count; j++) {
            const SimpleCommand *old = &line->items[i].commands.items[j];
            SimpleCommand command = {.unsupported = old->unsupported};
            for (size_t k = 0; k < old->words.count; k++) {
                vec_push(arena, &command.words, old->words.items[k]);
                use_draft(shell, &vec_last(&command.words));
            }
            for (size_t k = 0; k < old->redirects.count; k++) {
                vec_push(arena, &command.redirects, old->redirects.items[k]);
                if (old->redirects.items[k].kind == REDIRECT_READ)
                    use_draft(shell, &vec_last(&command.redirects).file);
            }
            vec_push(arena, &pipeline.commands, command);
        }
        vec_push(arena, &copy, pipeline);
    }
    return copy;
}

void capture_add_include_folder(const Shell *shell, StringVec *words) {
    if (!draft_of(shell) || !strings_contain(words, draft_of(shell)))
        return;
    const char *folder = path_directory(shell->arena, shell->test->path);
    strings_append(shell->arena, words, (const char *[]){"-iquote", folder}, 2);
}
