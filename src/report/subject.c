#include "report/subject.h"

const char *subject_ir(const Subject *subject, const Side *side, const CompileJob *job) {
    Diagnostics unwanted = diag_new(subject->arena);
    Text ir = text_new(subject->arena);
    bool is_made = side_output(subject->arena, side, &(SideRequest){subject->plan, .job = job},
                               OUTPUT_IR, &unwanted, &ir);
    return is_made ? ir.data : NULL;
}

const char *side_title(Arena *arena, const Side *side) {
    return side->compiler ? side->name : arena_printf(arena, "edition %s of arcrepro", side->name);
}
