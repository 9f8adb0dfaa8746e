#include "lower/lower.h"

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
    for (size_t i = 0; i < unit->definitions.count; i++)
        lower_definition(ml, &unit->definitions.items[i]);
    data_finish_module(ml);
    symbol_emit_deferred(ml);
    objc_finish_module(ml);
    symbol_finish_module(ml);
    ir_drop_spare_globals(ml->ir);
    *out = (LoweredUnit){ml->ir, ml->arc_records, ml->code_records};
    return true;
}
