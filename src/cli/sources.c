#include "cli/sources.h"

#include "judge/report.h"
#include "options/edition.h"
#include "runner/discover.h"
#include "runner/suite.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <string.h>

bool sources_has_side(const SideOptions *given) {
    return given->compiler || given->edition || given->ir;
}

bool sources_choose_side(Arena *arena, const Command *command, const SideOptions *given,
                         Side *side) {
    const Edition *edition = given->edition ? edition_find(given->edition) : edition_default();
    const char *compiler = sources_has_side(given) ? given->compiler : given->default_compiler;
    Diagnostics diags = diag_new(arena);
    if ((given->compiler != NULL) + (given->edition != NULL) + (given->ir != NULL) > 1)
        diags.status = command_usage_error(command, "give only one of %s",
                                           given->ir ? "--with, --as and --ir" : "--with and --as");
    else if (!edition)
        diags.status = command_usage_error(command, "there is no edition '%s'", given->edition);
    else if (given->ir)
        side_of_file(arena, given->ir, &diags, side);
    else
        *side = compiler ? side_of_compiler(arena, compiler) : side_of_edition(edition);
    return command_report(&diags) == STATUS_OK;
}

size_t sources_count_ir(const StringVec *paths) {
    size_t count = 0;
    for (size_t i = 0; i < paths->count; i++)
        count += path_names_ir(paths->items[i]);
    return count;
}

/* A test may have the extension of C, and name its language in a RUN line. */
static bool is_objective_c(Arena *arena, const char *path) {
    Text text = text_new(arena);
    return words_find_choice(".m|.mm", path_extension(path), NULL) ||
           (words_find_choice(".c|.cpp", path_extension(path), NULL) && file_read(path, &text) &&
            (strstr(text.data, "objective-c") || strstr(text.data, "-ObjC")));
}

/* A folder stands for what `check` would find in it. One with nothing to compile is reported. */
static StringVec expand_folders(Arena *arena, const StringVec *paths, bool takes_ir,
                                Diagnostics *diags) {
    StringVec files = {0};
    for (size_t i = 0; i < paths->count; i++) {
        if (string_equal(paths->items[i], "-") || !file_is_folder(paths->items[i])) {
            vec_push(arena, &files, paths->items[i]);
            continue;
        }
        TestList found = discover_tests(arena, &(StringVec){paths->items + i, 1, 1}, diags);
        size_t known = files.count;
        for (size_t j = 0; j < found.count; j++)
            if (is_objective_c(arena, found.items[j].name) ||
                (takes_ir && string_equal(path_extension(found.items[j].name), ".ll")))
                vec_push(arena, &files, found.items[j].name);
        if (files.count == known)
            diag_report(diags, DIAG_ERROR, NO_LOC, "there is no Objective-C in %s",
                        paths->items[i]);
    }
    return files;
}

Status sources_plan(Arena *arena, const Command *command, const SourceOptions *sources,
                    const Arguments *arguments, Plan *plan) {
    *plan = (Plan){.arena = arena};
    PlanRequest request = {
        .files = arguments->operands,
        .added_flags = arguments->trailing,
        .scope = sources->scope,
        .database = sources->database,
        .gnustep_foundation = sources->foundation != NULL,
    };
    if (!request.files.count && !request.database)
        return command_usage_error(command, "no input file");
    Diagnostics diags = diag_new(arena);
    if (sources->scope == PLAN_ALL_CONFIGURATIONS && !request.database)
        request.files = expand_folders(arena, &request.files, sources->takes_ir, &diags);
    TestSuite suite = {0}; /* RUN lines are read as `check` reads them */
    suite_complete(arena, &suite, NULL, 0, &diags);
    request.features = suite.features;
    request.substitutions = suite.substitutions;
    *plan = plan_create(arena, &request, &diags);
    report_problems(&diags, NULL, sources->problems);
    return command_report(&diags);
}
