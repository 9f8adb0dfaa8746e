/* A refusal abandons the module, because it leaves everything that was under way half made. To go
 * on without a definition, the caller therefore starts again, with that one known. Starting again
 * for each of many would take quadratic time, so a survey first tries every function once. */
#include "lower/lower.h"

#include "ir/module.h"
#include "lower/cxx.h"
#include "lower/data.h"
#include "lower/objc.h"
#include "lower/symbol.h"

_Noreturn void refuse(ModuleLowering *ml, SourceLoc loc, const char *what, ...) {
    va_list arguments;
    va_start(arguments, what);
    const char *construct = arena_vprintf(ml->arena, what, arguments);
    va_end(arguments);
    loc = loc.file ? loc : ml->loc;
    Refusals *refusals = ml->refusals;
    if (refusals && ml->definition) {
        Arena *arena = refusals->arena;
        const char *name = ml->definition_name ? arena_strdup(arena, ml->definition_name) : NULL;
        map_put_pointer(arena, &refusals->known, ml->definition,
                        ARENA_BOX(arena, Omission, name, loc, arena_strdup(arena, construct)));
        refusals->count++;
    } else {
        diag_report(ml->diags, DIAG_REFUSAL, loc, "cannot lower %s", construct);
    }
    longjmp(ml->on_refusal, 1);
}

bool begin_definition(ModuleLowering *ml, const void *definition, const char *name) {
    const Omission *omission =
        ml->refusals ? map_get_pointer(&ml->refusals->known, definition) : NULL;
    ml->definition = omission ? NULL : definition;
    ml->definition_name = name;
    for (size_t i = 0; omission && i < ml->omissions.count; i++)
        if (ml->omissions.items[i] == omission)
            return false;
    if (omission)
        vec_push(ml->arena, &ml->omissions, omission);
    return !omission;
}

static void lower_definition(ModuleLowering *ml, const TopLevel *definition) {
    ml->loc = definition->loc;
    ml->definition = NULL;
    switch (definition->kind) {
    case TOP_FUNCTION: symbol_define_function(ml, definition->function); break;
    case TOP_VARIABLE: data_define_global(ml, definition->variable); break;
    case TOP_IMPLEMENTATION: lower_implementation(ml, definition->impl); break;
    case TOP_METHOD: lower_method(ml, definition->method); break;
    case TOP_VTABLE: cxx_define_vtable(ml, definition->record); break;
    case TOP_PROTOCOL: lower_protocol(ml, definition->protocol); break;
    case TOP_CLASS_ALIAS: break; /* a runtime that lists them does so at the end */
    case TOP_UNSUPPORTED:
        if (definition->affects_others || begin_definition(ml, definition, NULL))
            refuse(ml, definition->loc, "%s", definition->unsupported);
    }
}

/* Methods are compiled at their @end, so they know every constant in their @implementation.
 * Returns the index of that. */
static size_t reveal_rest_of_implementation(ModuleLowering *ml, size_t index) {
    const TopLevel *definitions = ml->unit->definitions.items;
    for (; definitions[index].kind != TOP_IMPLEMENTATION; index++)
        if (definitions[index].kind == TOP_VARIABLE)
            data_reveal_initializer(ml, definitions[index].variable);
    return index;
}

static void lower_definitions(ModuleLowering *ml) {
    /* What is instantiated, or defined in a class, is listed last but known from its first use. */
    for (size_t i = 0; i < ml->unit->definitions.count; i++) {
        const TopLevel *top = &ml->unit->definitions.items[i];
        if (top->kind == TOP_VARIABLE && (top->variable->home || top->variable->is_instance))
            data_reveal_initializer(ml, top->variable);
    }
    for (size_t i = 0, revealed = 0; i < ml->unit->definitions.count; i++) {
        const TopLevel *definition = &ml->unit->definitions.items[i];
        if (definition->kind == TOP_METHOD && i >= revealed)
            revealed = reveal_rest_of_implementation(ml, i);
        ml->definitions_seen = i > revealed ? i : revealed;
        lower_definition(ml, definition);
    }
    ml->definitions_seen = SIZE_MAX;
}

static ModuleLowering *open_module(Arena *arena, const TranslationUnit *unit,
                                   const CompileOptions *options, Refusals *refusals,
                                   Diagnostics *diags, LLVMModuleRef module) {
    LLVMSetTarget(module, options->target.triple);
    LLVMSetDataLayout(module, options->target.data_layout);
    return ARENA_BOX(arena, ModuleLowering, .arena = arena, .options = options,
                     .edition = options->edition, .unit = unit, .diags = diags,
                     .refusals = refusals, .ir = ir_create(arena, module, options->edition),
                     .loc = {.file = unit->file});
}

bool lower_survey(Arena *arena, const TranslationUnit *unit, const CompileOptions *options,
                  Refusals *refusals, LLVMModuleRef module) {
    ModuleLowering *const ml = open_module(arena, unit, options, refusals,
                                           ARENA_BOX(arena, Diagnostics, .arena = arena), module);
    ml->is_survey = true;
    ml->definitions_seen = SIZE_MAX;
    if (setjmp(ml->on_refusal)) {
        ir_abandon_builders(ml->ir);
        return ml->definition;
    }
    objc_begin_module(ml);
    for (size_t i = 0; i < unit->definitions.count; i++)
        if (unit->definitions.items[i].kind == TOP_VARIABLE)
            data_reveal_initializer(ml, unit->definitions.items[i].variable);
    while (refusals->surveyed < unit->definitions.count) {
        const TopLevel *definition = &unit->definitions.items[refusals->surveyed++];
        if (definition->kind == TOP_FUNCTION || definition->kind == TOP_METHOD)
            lower_definition(ml, definition);
    }
    return false;
}

bool lower_unit(Arena *arena, const TranslationUnit *unit, const CompileOptions *options,
                Refusals *refusals, Diagnostics *diags, LLVMModuleRef module, LoweredUnit *out) {
    ModuleLowering *const ml = open_module(arena, unit, options, refusals, diags, module);
    if (setjmp(ml->on_refusal)) {
        ir_abandon_builders(ml->ir);
        return false;
    }
    symbol_begin_module(ml);
    objc_begin_module(ml);
    lower_definitions(ml);
    data_finish_module(ml);
    symbol_emit_deferred(ml);
    cxx_show_foreign_vtables(ml);
    ml->definition = NULL;
    cxx_finish_module(ml);
    objc_finish_module(ml);
    symbol_finish_module(ml);
    ir_settle_globals(ml->ir);
    if (ml->omissions.count)
        module_mark_partial(module);
    *out = (LoweredUnit){ml->ir, ml->arc_records, ml->code_records, ml->omissions};
    return true;
}
