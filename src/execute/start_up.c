#include "execute/start_up.h"

#include <string.h>

/* Whether the run needed nothing from outside, and has left nothing that only a run can hold. */
static bool is_self_contained(const Outcome *outcome) {
    bool is = outcome->ending == END_FINISHED && !outcome->calls.count && !outcome->choices.count;
    for (size_t i = 0; is && i < outcome->static_changes.count; i++)
        is = !outcome->static_changes.items[i].after.is_transient;
    return is;
}

static LoneInitializer evaluate(Program *program, Symbol *function) {
    bool was_initializer = function->is_initializer;
    function->is_initializer = true; /* so the file's globals are its own */
    Outcome outcome = machine_run(program->arena, program, function, &(Script){0},
                                  (RunMode){.is_observed = true});
    function->is_initializer = was_initializer;
    LoneInitializer lone = {function, is_self_contained(&outcome),
                            outcome.calls.count && !outcome.inlinable, outcome.static_changes};
    for (size_t i = 0; lone.is_evaluated && i < lone.changes.count; i++) {
        const StaticChange *change = &lone.changes.items[i];
        memcpy((Byte *)change->part->contents + change->offset, change->bytes,
               change->size * sizeof(Byte));
    }
    return lone;
}

LoneInitializerVec start_up_like(Program *program, const Program *other) {
    LoneInitializerVec found = {0};
    for (size_t i = 0; i < program->initializers.count; i++) {
        Symbol *function = program->initializers.items[i];
        const Symbol *counterpart = program_counterpart(other, function);
        if (!counterpart || !counterpart->starts_up)
            vec_push(program->arena, &found, evaluate(program, function));
    }
    return found;
}
