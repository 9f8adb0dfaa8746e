#include "cli/sources.h"

#include "options/edition.h"

const Edition *sources_find_edition(const Command *command, const char *name) {
    const Edition *edition = name ? edition_find(name) : edition_default();
    if (!edition)
        command_usage_error(command, "there is no edition '%s'", name);
    return edition;
}

bool sources_check_foundation(const Command *command, const char *foundation) {
    bool known = !foundation || string_equal(foundation, "gnustep");
    if (!known)
        command_usage_error(command, "--foundation takes gnustep, not '%s'", foundation);
    return known;
}

Status sources_plan(Arena *arena, const Command *command, const SourceOptions *sources,
                    const Arguments *arguments, Plan *plan) {
    *plan = (Plan){0};
    PlanRequest request = {
        .files = arguments->operands,
        .driver_flags = arguments->has_trailing ? &arguments->trailing : NULL,
        .database = sources->database,
        .gnustep_foundation = sources->foundation != NULL,
        .edition = sources_find_edition(command, sources->edition),
    };
    if (!request.edition || !sources_check_foundation(command, sources->foundation))
        return STATUS_ERROR;
    if (!request.files.count && !request.database)
        return command_usage_error(command, "no input file");
    Diagnostics diags = diag_new(arena);
    *plan = plan_create(arena, &request, &diags);
    return command_report(&diags);
}
