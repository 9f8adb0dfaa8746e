/* The configurations that a build gives its files: one for each entry of its compilation database
 * that generates code. */
#include "compile/build_command.h"
#include "compile/database.h"
#include "compile/planner.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

static bool is_objective_c(const CompileJob *job) {
    const char *language = words_last_value(&job->flags, "-x *");
    language = language ? language : words_last_value(&job->flags, "-x*");
    if (language && !string_equal(language, "none"))
        return string_starts_with(language, "objective-c") || string_starts_with(language, "objc");
    return strings_contain(&job->flags, "-ObjC") || strings_contain(&job->flags, "-ObjC++") ||
           words_find_choice(".m|.mi|.mm|.M|.mii", path_extension(job->path), NULL);
}

/* Not so a command that precompiles a header, preprocesses or analyses; nor one of cc1's, which a
 * build's tracer saw the driver start. */
static bool generates_code(const CompileJob *job) {
    for (size_t i = 0; i < job->flags.count; i++) {
        const char *word = job->flags.items[i];
        bool names_language =
            string_starts_with(word, "-x") || (i && string_equal(job->flags.items[i - 1], "-x"));
        if (words_find_choice("-E|-M|-MM|--analyze|--precompile|-emit-pch|-cc1", word, NULL) ||
            (names_language && string_ends_with(word, "-header")))
            return false;
    }
    return true;
}

/* Returns the number of entries that it took. */
static size_t plan_entries(Planner *planner, const FileEntries *entries, bool is_named) {
    Arena *arena = planner->plan.arena;
    JobList jobs = {0};
    size_t taken = 0;
    for (size_t i = 0; i < entries->count; i++) {
        const DatabaseEntry *entry = entries->items[i];
        CompileJob job = {entry->file, entry->directory,
                          .configuration = arena_printf(arena, "entry %zu", entry->number)};
        StringVec flags = build_command_flags(arena, &entry->command), dropped = {0};
        if (!planner_select_flags(planner, &flags, &job, &dropped) || !generates_code(&job) ||
            !(is_named || is_objective_c(&job)))
            continue;
        for (size_t j = 0; j < dropped.count; j++)
            if (!strings_contain(&planner->dropped_flags, dropped.items[j]))
                vec_push(arena, &planner->dropped_flags, dropped.items[j]);
        planner_add_configuration(planner, job, &jobs);
        taken++;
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
