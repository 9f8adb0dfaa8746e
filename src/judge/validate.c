#include "judge/validate.h"

#include "compare/unchanged.h"
#include "ir/instruction.h"
#include "verify/source/symbol.h"

static Stage *stage_of(IrModule module) {
    Arena *arena = arena_create();
    return ARENA_BOX(arena, Stage, arena, module, unchanged_outline(arena, module.ref));
}

Stage *stage_read(const char *name, const char *ir, size_t length, Diagnostics *diags) {
    IrModule module;
    return module_parse(name, ir, length, diags, &module) ? stage_of(module) : NULL;
}

void stage_dispose(Stage *stage) {
    if (!stage)
        return;
    module_dispose(&stage->module);
    arena_destroy(stage->arena);
}

static bool is_defined_in(LLVMModuleRef module, LLVMValueRef namesake) {
    LLVMValueRef function = LLVMGetNamedFunction(module, value_name(namesake));
    return function && !LLVMIsDeclaration(function);
}

/* A method is local, but the runtime calls it. Merging functions may leave an alias for one. */
static bool is_lost(LLVMValueRef function, LLVMModuleRef after) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(function, &length), *plain = plain_symbol(name);
    LLVMLinkage linkage = LLVMGetLinkage(function);
    if (LLVMIsDeclaration(function) || is_defined_in(after, function) ||
        LLVMGetNamedGlobalAlias(after, name, length) || linkage == LLVMAvailableExternallyLinkage)
        return false;
    bool is_discardable = symbol_is_local(function) || linkage == LLVMLinkOnceAnyLinkage ||
                          linkage == LLVMLinkOnceODRLinkage;
    bool is_method = string_starts_with(plain, "-[") || string_starts_with(plain, "+[");
    return !is_discardable || (is_method && LLVMGetFirstUse(function)) ||
           LLVMGetNamedFunction(after, name);
}

static void add_lost_functions(Arena *arena, LLVMModuleRef before, LLVMModuleRef after,
                               Verification *verification) {
    Map judged = {0};
    for (size_t i = 0; i < verification->functions.count; i++)
        map_put(arena, &judged, verification->functions.items[i].name, verification);
    for (LLVMValueRef function = LLVMGetFirstFunction(before); function;
         function = LLVMGetNextFunction(function)) {
        const char *name = plain_symbol(value_name(function));
        if (!is_lost(function, after) || map_get(&judged, name))
            continue;
        vec_push(arena, &verification->functions,
                 (FunctionVerdict){arena_strdup(arena, name), .soundness = FUNCTION_UNDECIDED,
                                   .reason = "others can call it, and its definition is gone"});
        verification->status = status_worst(verification->status, STATUS_UNDECIDED);
    }
}

Verification validate_stage(Arena *arena, VerifyRequest request, const Stage *before,
                            const Stage *after, const Map *only) {
    Arena *scratch = arena_create();
    LLVMModuleRef module = after->module.ref;
    Map unchanged = unchanged_functions(scratch, &before->outline, &after->outline, module);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); only && function;
         function = LLVMGetNextFunction(function))
        if (!map_get(only, value_name(function)))
            map_put(scratch, &unchanged, value_name(function), function);
    request.module = module;
    request.reference = before->module.ref;
    request.reference_kind = REFERENCE_INPUT;
    request.unchanged = &unchanged;
    Verification verification = verify_module(arena, &request);
    add_lost_functions(arena, before->module.ref, module, &verification);
    arena_destroy(scratch);
    return verification;
}

void note_earlier_faults(VerifyRequest request, const Stage *input, const char *name,
                         Diagnostics *diags) {
    enum { MOST_NAMED = 5 };
    Arena *scratch = arena_create();
    request.module = input->module.ref;
    Verification alone = verify_module(scratch, &request);
    Text list = text_new(scratch);
    size_t count = 0;
    for (size_t i = 0; i < alone.functions.count; i++) {
        const FunctionVerdict *function = &alone.functions.items[i];
        if (function->faults.count && count++ < MOST_NAMED)
            text_printf(&list, "%s%s [%s]", list.length ? ", " : "", function->name,
                        fault_kind_name(function->faults.items[0].kind));
    }
    if (count > MOST_NAMED)
        text_printf(&list, " and %zu more", count - MOST_NAMED);
    if (count)
        diag_report(diags, DIAG_NOTE, (SourceLoc){.file = name},
                    "the input has faults of its own, which are not counted: %s", list.data);
    arena_destroy(scratch);
}

static bool have_nothing_in_common(LLVMModuleRef a, LLVMModuleRef b) {
    bool has_definitions = false;
    for (int turn = 0; turn < 2; turn++)
        for (LLVMValueRef function = LLVMGetFirstFunction(turn ? b : a); function;
             function = LLVMGetNextFunction(function)) {
            if (LLVMIsDeclaration(function))
                continue;
            if (is_defined_in(turn ? a : b, function))
                return false;
            has_definitions = true;
        }
    return has_definitions;
}

bool judge_against(Arena *arena, const Side *before, const Side *after, SideRequest request,
                   Diagnostics *diags, Verification *verification) {
    SideModule made;
    if (!side_module(arena, after, &request, diags, &made))
        return false;
    Stage *output = stage_of(made.module);
    Stage *input = stage_read(before->name, before->ir, before->ir_length, diags);
    bool is_judged = input && !have_nothing_in_common(input->module.ref, output->module.ref);
    VerifyRequest source = {.unit = made.source.unit,
                            .options = made.source.options,
                            .is_given = made.source.unit != NULL};
    if (is_judged) {
        *verification = validate_stage(arena, source, input, output, NULL);
        is_judged = judge_fits_source(verification, &made, diags);
    } else if (input) {
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = after->name},
                    "this was not made from %s: they have no function in common", before->name);
    }
    if (is_judged)
        note_earlier_faults(source, input, before->name, diags);
    stage_dispose(input);
    stage_dispose(output);
    return is_judged;
}
