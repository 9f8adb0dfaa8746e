#include "cli/sources.h"

#include "judge/report.h"
#include "options/edition.h"
#include "runner/discover.h"
#include "runner/sources.h"
#include "runner/suite.h"
#include "support/file.h"
#include "support/path.h"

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

/* Gives the request its files. A folder with nothing to compile is reported. */
static void find_files(Arena *arena, const SourceOptions *sources, const TestSuite *suite,
                       PlanRequest *request, Diagnostics *diags) {
    SourceSearch search = {suite, sources->without_config,
                           sources->scope == PLAN_ALL_CONFIGURATIONS ? discover_sources : NULL};
    StringVec paths = request->files, taken = {0};
    SourceFiles files = source_files_find(arena, &search, &paths, diags);
    request->files = (StringVec){0};
    for (size_t i = 0; i < files.count; i++) {
        const SourceFile *file = &files.items[i];
        if (file->folder && !source_file_is_objective_c(arena, file) &&
            !(sources->takes_ir && string_equal(path_extension(file->path), ".ll")))
            continue;
        vec_push(arena, &request->files, file->path);
        map_put(arena, &request->configured, file->path, file->configured);
        if (file->folder && !strings_contain(&taken, file->folder))
            vec_push(arena, &taken, file->folder);
    }
    bool is_complete = diags->status == STATUS_OK;
    for (size_t i = 0; i < paths.count && search.search && is_complete; i++)
        if (!string_equal(paths.items[i], "-") && file_is_folder(paths.items[i]) &&
            !strings_contain(&taken, paths.items[i]))
            diag_report(diags, DIAG_ERROR, NO_LOC, "there is no Objective-C in %s", paths.items[i]);
}

Status sources_plan(Arena *arena, const Command *command, const SourceOptions *sources,
                    const Arguments *arguments, Plan *plan) {
    *plan = (Plan){.arena = arena};
    PlanRequest request = {
        .files = arguments->operands,
        .added_flags = arguments->trailing,
        .scope = sources->scope,
        .database = sources->database,
        .keeps_debug_info = sources->keeps_debug_info,
        .compiler = sources->compiler,
        .gnustep_foundation = sources->foundation != NULL,
    };
    if (!request.files.count && !request.database)
        return command_usage_error(command, "no input file");
    Diagnostics diags = diag_new(arena);
    TestSuite suite = {0}; /* RUN lines are read as `check` reads them */
    suite_complete(arena, &suite, NULL, 0, &diags);
    if (!request.database)
        find_files(arena, sources, &suite, &request, &diags);
    request.features = suite.features;
    request.substitutions = suite.substitutions;
    *plan = plan_create(arena, &request, &diags);
    report_problems(&diags, NULL, sources->problems);
    return command_report(&diags);
}

const char *sources_find_ir_conflict(const SideOptions *side, const SourceOptions *sources,
                                     const Arguments *arguments) {
    size_t ir_count = sources_count_ir(&arguments->operands);
    if (ir_count && ir_count < arguments->operands.count)
        return "give sources or IR files; --ir pairs one of each";
    if (ir_count && (sources_has_side(side) || arguments->has_trailing || sources->database))
        return "IR files are judged as they are, without a compiler or flags";
    if (side->ir &&
        (arguments->operands.count != 1 || file_is_folder(arguments->operands.items[0])))
        return "--ir goes with exactly one source";
    return NULL;
}
