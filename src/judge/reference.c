#include "judge/reference.h"

#include "options/edition.h"

/* Only a lowering for an optimiser says which releases are precise. */
bool reference_lower_partly(Arena *arena, ParsedSource source, IrModule *reference,
                            bool *is_partial) {
    if (!source.unit)
        return false;
    CompileOptions *options = arena_copy(arena, source.options, sizeof *options);
    options->edition = edition_find("spec");
    options->is_reference = true;
    options->opt_level = 1;
    options->optnone = options->discard_value_names = false;
    options->output_kind = OUTPUT_IR;
    Compilation made;
    Arena *scratch = arena_create();
    bool is_made = compile_partial_module(scratch, source.unit, options,
                                          ARENA_BOX(arena, Diagnostics, .arena = arena), &made);
    *reference = made.module;
    *is_partial = !is_made || made.lowered.omissions.count;
    arena_destroy(scratch);
    return is_made;
}

bool reference_lower(Arena *arena, ParsedSource source, IrModule *reference) {
    return reference_lower_partly(arena, source, reference, &(bool){false});
}

bool reference_compile(Arena *arena, const Side *side, SideRequest request, ParsedSource source,
                       IrModule *reference) {
    if (side->kind != SIDE_COMPILER || !source.unit || !source.options->arc ||
        !source.options->opt_level || source.options->disable_llvm_passes)
        return false;
    SideModule made;
    request.before_passes = true;
    request.with_lines = request.with_source = false;
    bool is_made =
        side_module(arena, side, &request, ARENA_BOX(arena, Diagnostics, .arena = arena), &made);
    *reference = is_made ? made.module : (IrModule){0};
    return is_made;
}

SourceLoc locate_operation(const void *records, LLVMValueRef instruction) {
    const ArcRecord *record =
        map_get_pointer(&((const LoweredUnit *)records)->arc_records, instruction);
    return record ? record->loc : NO_LOC;
}
