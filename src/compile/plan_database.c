/* The configurations that a build gives its files: one for each entry of its compilation database
 * that generates code. */
#include "compile/build_command.h"
#include "compile/database.h"
#include "compile/driver.h"
#include "compile/flags.h"
#include "compile/planner.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

static bool is_objective_c(const BuildCommand *command, const char *path) {
    const char *language = command->language;
    if (language)
        return string_starts_with(language, "objective-c") || string_starts_with(language, "objc");
    return strings_contain(&command->flags, "-ObjC") ||
           strings_contain(&command->flags, "-ObjC++") ||
           words_find_choice(".m|.mi|.mm|.M|.mii", path_extension(path), NULL);
}

/* Not so a command that precompiles a header, preprocesses or analyses. */
static bool generates_code(const BuildCommand *command) {
    const char *const *words = command->flags.items;
    for (size_t i = 0; i < command->flags.count; i++)
        if (string_starts_with(words[i], "-X") && !string_equal(words[i], "-Xclang"))
            i++; /* the next word is another program's */
        else if (words_find_choice("-E|-M|-MM|--analyze|-analyze|--precompile|-emit-pch", words[i],
                                   NULL))
            return false;
    return !command->language || !string_ends_with(command->language, "-header");
}

/* Returns the number of entries that it took or reported. */
static size_t plan_entries(Planner *planner, const FileEntries *entries, bool is_named) {
    Arena *arena = planner->plan.arena;
    JobList jobs = {0};
    size_t taken = 0;
    for (size_t i = 0; i < entries->count; i++) {
        const DatabaseEntry *entry = entries->items[i];
        CompileJob job = {entry->file, entry->directory,
                          .configuration = arena_printf(arena, "entry %zu", entry->number)};
        StringVec words = {0}, flags = {0}, dropped = {0};
        if (!driver_read_response_files(arena, &entry->command, job.directory, planner->diags,
                                        &words, &planner->plan.flag_files) ||
            !words.count)
            continue;
        BuildCommand command = build_command_read(arena, &words, &job);
        if (!generates_code(&command) || !(is_named || is_objective_c(&command, job.path)))
            continue;
        taken++;
        if (command.obstacle) {
            diag_report(planner->diags, DIAG_REFUSAL,
                        (SourceLoc){.file = job_locate(arena, &job, job.path)},
                        "cannot tell how %s compiles this: %s", job.configuration,
                        command.obstacle);
            continue;
        }
        job.dialect = command.is_cc1 ? FLAGS_OF_CC1 : FLAGS_OF_DRIVER;
        flags_append_without_actions(arena, &command.flags, &flags);
        if (!planner_select_flags(planner, command.is_cc1 ? &flags : &command.flags, &job,
                                  &dropped))
            continue;
        for (size_t j = 0; j < dropped.count; j++)
            if (!strings_contain(&planner->dropped_flags, dropped.items[j]))
                vec_push(arena, &planner->dropped_flags, dropped.items[j]);
        planner_add_configuration(planner, job, &jobs);
    }
    planner_add_file(planner, jobs);
    return taken;
}

/* NULL stands for the whole database. */
static void plan_database_folder(Planner *planner, const Database *database, const char *folder) {
    Arena *arena = planner->plan.arena;
    const char *prefix = folder ? path_join(arena, file_real_path(arena, folder), "") : "";
    size_t taken = 0;
    for (size_t i = 0; i < database->files.count; i++) {
        const DatabaseEntry *first = database->files.items[i]->items[0];
        if (!folder ||
            string_starts_with(
                file_real_path(arena, path_join(arena, first->directory, first->file)), prefix))
            taken += plan_entries(planner, database->files.items[i], false);
    }
    if (!taken)
        diag_report(planner->diags, DIAG_ERROR, (SourceLoc){.file = database->path},
                    "there is no command for Objective-C in %s", folder ? folder : "this database");
}

void plan_database(Planner *planner) {
    Database *database = ARENA_NEW(planner->plan.arena, Database);
    if (!database_read(planner->plan.arena, planner->request->database, planner->diags, database))
        return;
    const StringVec *files = &planner->request->files;
    vec_push(planner->plan.arena, &planner->plan.flag_files, database->path);
    if (!files->count)
        plan_database_folder(planner, database, NULL);
    for (size_t i = 0; i < files->count; i++) {
        const FileEntries *entries = database_find(planner->plan.arena, database, files->items[i]);
        if (file_is_folder(files->items[i]))
            plan_database_folder(planner, database, files->items[i]);
        else if (!entries || !plan_entries(planner, entries, true))
            diag_report(planner->diags, DIAG_ERROR, (SourceLoc){.file = database->path},
                        "there is no command for %s", files->items[i]);
    }
}
