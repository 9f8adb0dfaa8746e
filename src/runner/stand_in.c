#include "runner/stand_in.h"

#include "options/installation.h"
#include "runline/literal.h"
#include "runner/compiler.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char compiler_prefix[] = "%clang";

static const char *in_folder(const Shell *shell, const char *name) {
    return path_join(shell->arena, shell->stand_ins, name);
}

/* The note is a reason, then a line's end, then any diagnostics. */
static const char *note_path(const Shell *shell) {
    return in_folder(shell, ".undecided");
}

void stand_ins_add_substitutions(const Shell *shell, Substitutions *list) {
    const char *path = literal_protect(shell->arena, in_folder(shell, compiler_prefix));
    vec_push(shell->arena, list, (Substitution){compiler_prefix, path});
}

static bool write_script(const Shell *shell, const char *name, const char *command) {
    const char *script = arena_printf(shell->arena, "#!/bin/sh\n%s\n", command);
    int file = open(in_folder(shell, name), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRWXU);
    bool written = file >= 0 && descriptor_write(file, script, strlen(script));
    if (file >= 0)
        close(file);
    return written;
}

static bool write_compiler(const Shell *shell, const char *name, const StringVec *other) {
    Arena *arena = shell->arena;
    const char *words[] = {file_real_path(arena, "/proc/self/exe"),
                           "check",
                           STAND_IN_OPTION,
                           shell->stand_ins,
                           shell->edition->name,
                           name};
    StringVec ours = {words, COUNT(words), COUNT(words)};
    return write_script(
        shell, name,
        arena_printf(arena, "exec %s \"$@\"", words_join(arena, other->count ? other : &ours)));
}

static bool write_missing_tools(const Shell *shell) {
    static const char script[] = ".missing";
    Arena *arena = shell->arena;
    const char *note = note_path(shell);
    const char *command = arena_printf(
        arena, "echo \"there is no ${0##*/} beside the compiler of --with\" > %s; exit 127",
        words_join(arena, &(StringVec){&note, 1, 1}));
    DIR *programs = opendir(installation_llvm_programs);
    bool written = programs && write_script(shell, script, command);
    for (const struct dirent *entry; written && (entry = readdir(programs));) {
        const char *name = entry->d_name;
        /* LLVM may share its folder with other programs. */
        bool is_tool =
            words_find_choice("opt|llc|lli|bugpoint|dsymutil|obj2yaml|yaml2obj|c-index-test", name,
                              NULL) ||
            string_starts_with(name, "llvm-") || string_starts_with(name, "clang");
        if (is_tool)
            written = link(in_folder(shell, script), in_folder(shell, name)) == 0;
    }
    if (programs)
        closedir(programs);
    return written;
}

static bool write_scripts(const Shell *shell) {
    const TestSuite *suite = shell->suite;
    return (mkdir(shell->stand_ins, S_IRWXU) == 0 || errno == EEXIST) &&
           write_compiler(shell, "%clang_cc1", &suite->cc1) &&
           write_compiler(shell, "%clang", &suite->driver) &&
           (!suite->has_other_llvm || write_missing_tools(shell));
}

static void check_mentions(Shell *shell, const char *word) {
    const char *prefix = in_folder(shell, compiler_prefix);
    for (const char *at = word; (at = strstr(at, prefix));) {
        const char *start = at;
        for (at += strlen(prefix); isalnum((unsigned char)*at) || *at == '_';)
            at++;
        const char *path = arena_strndup(shell->arena, start, (size_t)(at - start));
        shell->lowered |= !shell->suite->driver.count;
        if (access(path, X_OK) != 0)
            shell_halt(shell, VERDICT_UNDECIDED, "arcrepro cannot stand in for %s here",
                       path_name(path));
    }
}

bool stand_ins_prepare(Shell *shell, const StringVec *words) {
    if (!shell->has_stand_ins && !write_scripts(shell))
        shell_halt(shell, VERDICT_ERROR, "cannot write to %s: %s", shell->stand_ins,
                   strerror(errno));
    shell->has_stand_ins = true;
    for (size_t i = 0; i < words->count; i++)
        check_mentions(shell, words->items[i]);
    /* Otherwise the search for a tool would pass over its script. */
    if (shell->suite->has_other_llvm && access(in_folder(shell, compiler_prefix), X_OK) != 0)
        shell_halt(shell, VERDICT_UNDECIDED, "programs cannot be run from %s", shell->stand_ins);
    return !shell->halt_reason;
}

void stand_ins_collect(Shell *shell) {
    Text note = text_new(shell->arena);
    if (!shell->has_stand_ins || !file_read(note_path(shell), &note))
        return;
    char *rest = note.data;
    shell_halt(shell, VERDICT_UNDECIDED, "%s", strsep(&rest, "\n"));
    shell->refusal = rest;
}

static int run_program(Arena *arena, StringVec *words) {
    vec_push(arena, words, NULL);
    execv(words->items[0], (char *const *)words->items);
    perror(words->items[0]);
    return 1;
}

int stand_in_main(Arena *arena, const char *const *arguments, size_t count) {
    enum { FOLDER, EDITION, TOOL };
    const Edition *edition = count > TOOL ? edition_find(arguments[EDITION]) : NULL;
    if (!edition) {
        fputs("arcrepro: error: " STAND_IN_OPTION " is only for the scripts that check writes\n",
              stderr);
        return STATUS_ERROR;
    }
    Shell shell = {.arena = arena,
                   .suite = &(TestSuite){0},
                   .stand_ins = arguments[FOLDER],
                   .edition = edition};
    Invocation invocation = {.errors_are_read = true};
    strings_append(arena, &invocation.words, arguments + TOOL, count - TOOL);
    for (char **entry = environ; *entry; entry++)
        vec_push(arena, &invocation.environment, *entry);
    InProcessCommand *tool =
        string_equal(arguments[TOOL], "%clang") ? compiler_driver : compiler_cc1;
    int status = tool(&shell, &invocation);
    if (!shell.halt_reason)
        return status == RUN_PROGRAM ? run_program(arena, &invocation.words) : status;
    const char *note =
        arena_printf(arena, "%s\n%s", shell.halt_reason, shell.refusal ? shell.refusal : "");
    return file_write(note_path(&shell), note, strlen(note)) ? STATUS_UNDECIDED : STATUS_ERROR;
}
