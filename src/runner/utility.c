#include "runner/utility.h"

#include "support/file.h"
#include "support/path.h"
#include "support/process.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *letters; /* of the options that were given, or NULL if one is unknown */
    StringVec operands;
} Usage;

/* The one long option, if there is one, counts as the letter L. */
static Usage read_usage(Arena *arena, const StringVec *words, const char *short_options,
                        const char *long_option) {
    const struct option long_options[] = {{long_option, no_argument, NULL, 'L'}, {0}};
    char **arguments = ARENA_ARRAY(arena, char *, words->count + 1);
    memcpy(arguments, words->items, words->count * sizeof *arguments);
    Text letters = text_new(arena);
    optind = 0; /* starts getopt afresh */
    opterr = 0;
    for (int letter; (letter = getopt_long((int)words->count, arguments, short_options,
                                           long_options, NULL)) != -1;)
        text_append_char(&letters, (char)letter);
    Usage usage = {.letters = strchr(letters.data, '?') ? NULL : letters.data};
    for (size_t i = (size_t)optind; i < words->count; i++)
        vec_push(arena, &usage.operands, arguments[i]);
    return usage;
}

static int complain(const Invocation *invocation, const char *message) {
    fprintf(stderr, "%s: %s\n", invocation->words.items[0], message);
    return 1;
}

/* lit's are there whatever the test's PATH is. */
static int run_systems(Shell *shell, Invocation *invocation) {
    const char **name = &invocation->words.items[0];
    const char *program = process_find(shell->arena, *name, "/usr/bin:/bin");
    *name = program ? program : *name;
    return RUN_PROGRAM;
}

int utility_mkdir(Shell *shell, Invocation *invocation) {
    Usage usage = read_usage(shell->arena, &invocation->words, "p", NULL);
    if (!usage.letters || !usage.operands.count)
        return shell_halt(shell, VERDICT_FAIL, "'mkdir' takes folders, and no option but -p");
    for (size_t i = 0; i < usage.operands.count; i++) {
        const char *folder = path_join(shell->arena, shell->directory, usage.operands.items[i]);
        bool made = *usage.letters
                        ? file_make_folders(shell->arena, folder) && file_is_folder(folder)
                        : mkdir(folder, ACCESSPERMS) == 0 || errno == EEXIST;
        if (!made)
            return shell_halt_unresolved(
                shell, arena_printf(shell->arena, "cannot make the folder %s", folder));
    }
    return 0;
}

int utility_rm(Shell *shell, Invocation *invocation) {
    Usage usage = read_usage(shell->arena, &invocation->words, "frR", "recursive");
    if (!usage.letters || !usage.operands.count)
        return shell_halt(shell, VERDICT_FAIL, "'rm' takes files, and no options but -f and -r");
    return run_systems(shell, invocation);
}

int utility_cat(Shell *shell, Invocation *invocation) {
    Usage usage = read_usage(shell->arena, &invocation->words, "v", "show-nonprinting");
    if (!usage.letters || strings_contain(&usage.operands, "-"))
        return complain(invocation, "lit's takes files, and no option but -v");
    return run_systems(shell, invocation);
}

static bool read_operand(Shell *shell, const char *operand, Text *contents) {
    return string_equal(operand, "-")
               ? invocation_keep_input(shell, contents)
               : file_read(path_join(shell->arena, shell->directory, operand), contents);
}

/* Each line's words, with one space between them. */
static Text with_plain_spacing(const Text *text) {
    Text out = text_new(text->arena);
    bool in_line = false, after_gap = false;
    for (size_t i = 0; i < text->length; i++) {
        char byte = text->data[i];
        bool is_gap = byte != '\n' && isspace((unsigned char)byte);
        if (!is_gap && byte != '\n' && in_line && after_gap)
            text_append_char(&out, ' ');
        if (!is_gap) {
            text_append_char(&out, byte);
            in_line = byte != '\n';
        }
        after_gap = is_gap;
    }
    text_append(&out, in_line ? "\n" : "");
    return out;
}

/* lit's -b also passes over the spaces that start a line. */
static bool differ_only_in_spacing(Shell *shell, const StringVec *operands) {
    Text first = text_new(shell->arena), second = text_new(shell->arena);
    if (!read_operand(shell, operands->items[0], &first) ||
        !read_operand(shell, operands->items[1], &second))
        return false;
    first = with_plain_spacing(&first);
    second = with_plain_spacing(&second);
    return first.length == second.length && memcmp(first.data, second.data, first.length) == 0;
}

int utility_diff(Shell *shell, Invocation *invocation) {
    Arena *arena = shell->arena;
    StringVec *words = &invocation->words;
    Usage usage = read_usage(arena, words, "bruwI:U:", "strip-trailing-cr");
    if (!usage.letters || usage.operands.count != 2)
        return complain(invocation, "lit's takes two files, and no options but -b, -r, -u, -w, -I, "
                                    "-U and --strip-trailing-cr");
    for (size_t i = 0; i < usage.operands.count && !strchr(usage.letters, 'r'); i++)
        if (file_is_folder(path_join(arena, shell->directory, usage.operands.items[i])))
            return complain(invocation, "a folder needs -r");
    if (strchr(usage.letters, 'b') && differ_only_in_spacing(shell, &usage.operands))
        return 0;
    if (!strpbrk(usage.letters, "uU")) {
        StringVec with_context = {0};
        strings_append(arena, &with_context, (const char *[]){"diff", "-c"}, 2);
        strings_append(arena, &with_context, words->items + 1, words->count - 1);
        *words = with_context;
    }
    return run_systems(shell, invocation);
}
