#include "lower/lower.h"

#include "lower/cxx.h"
#include "lower/data.h"
#include "lower/objc.h"
#include "lower/symbol.h"

_Noreturn void refuse(ModuleLowering *ml, SourceLoc loc, const char *what, ...) {
    va_list arguments;
    va_start(arguments, what);
    const char *construct = arena_vprintf(ml->arena, what, arguments);
    va_end(arguments);
    diag_report(ml->diags, DIAG_REFUSAL, loc.file ? loc : ml->loc, "cannot lower %s", construct);
    longjmp(ml->on_refusal, 1);
}

static void lower_definition(ModuleLowering *ml, const TopLevel *definition) {
    ml->loc = definition->loc;
    switch (definition->kind) {
    case TOP_FUNCTION: symbol_define_function(ml, definition->function); break;
    case TOP_VARIABLE: data_define_global(ml, definition->variable); break;
    case TOP_IMPLEMENTATION: lower_implementation(ml, definition->impl); break;
    case TOP_METHOD: lower_method(ml, definition->method); break;
    case TOP_PROTOCOL:
    case TOP_CLASS_ALIAS: break; /* Apple's runtime emits nothing until they are used */
    case TOP_UNSUPPORTED: refuse(ml, definition->loc, "%s", definition->unsupported);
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
    for (size_t i = 0, revealed = 0; i < ml->unit->definitions.count; i++) {
        const TopLevel *definition = &ml->unit->definitions.items[i];
        if (definition->kind == TOP_METHOD && i >= revealed)
            revealed = reveal_rest_of_implementation(ml, i);
        ml->definitions_seen = i > revealed ? i : revealed;
        lower_definition(ml, definition);
    }
    ml->definitions_seen = SIZE_MAX;
}

bool lower_unit(Arena *arena, const TranslationUnit *unit, const CompileOptions *options,
                Diagnostics *diags, LLVMModuleRef module, LoweredUnit *out) {
    LLVMSetTarget(module, options->target.triple);
    LLVMSetDataLayout(module, options->target.data_layout);
    ModuleLowering *const ml =
        ARENA_BOX(arena, ModuleLowering, .arena = arena, .options = options,
                  .edition = options->edition, .unit = unit, .diags = diags,
                  .ir = ir_create(arena, module, options->edition->typed_pointers),
                  .loc = {.file = unit->file});
    if (setjmp(ml->on_refusal)) {
        ir_abandon_builders(ml->ir);
        return false;
    }
    symbol_begin_module(ml);
    objc_begin_module(ml);
    lower_definitions(ml);
    data_finish_module(ml);
    symbol_emit_deferred(ml);
    cxx_finish_module(ml);
    objc_finish_module(ml);
    symbol_finish_module(ml);
    ir_settle_globals(ml->ir);
    *out = (LoweredUnit){ml->ir, ml->arc_records, ml->code_records};
    return true;
}
