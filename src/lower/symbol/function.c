/* The symbols of C functions, and of those that the compiler makes. */
#include "lower/function.h"

#include "lower/abi/attributes.h"
#include "lower/symbol/table.h"
#include "support/text.h"
#include "tree/builtin_name.h"

#include <llvm-c/Comdat.h>

typedef struct {
    IrValue symbol;      /* none until the function is first used or defined */
    IrValue replacement; /* see symbol_of_inline_replacement */
    bool is_provisional; /* declared without a prototype, so a definition will replace it */
    bool is_waiting;     /* its definition has gone by, and is to be emitted once it is used */
} FunctionState;

static FunctionState *state_of(ModuleLowering *ml, const FunctionDecl *function) {
    Map *states = &symbols_of(ml)->functions;
    FunctionState *state = map_get_pointer(states, function);
    if (!state) {
        state = ARENA_NEW(ml->arena, FunctionState);
        map_put_pointer(ml->arena, states, function, state);
    }
    return state;
}

static bool has(const FunctionDecl *function, Attribute attribute) {
    return attribute_has(&function->attributes, attribute);
}

const char *symbol_name_for_label(ModuleLowering *ml, const char *label) {
    /* The byte 1 keeps LLVM from adding the platform's underscore. */
    bool is_prefixed =
        target_is_darwin(&ml->options->target) && !string_starts_with(label, "llvm.");
    return is_prefixed ? arena_printf(ml->arena, "\1%s", label) : label;
}

static const char *symbol_name(ModuleLowering *ml, const FunctionDecl *function) {
    if (function->attributes.asm_label)
        return symbol_name_for_label(ml, function->attributes.asm_label);
    return function->builtin ? builtin_library_name(function->symbol) : function->symbol;
}

static bool is_local(LLVMValueRef symbol) {
    LLVMLinkage linkage = LLVMGetLinkage(symbol);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

/* Only a definition takes the visibility that -fvisibility gives. */
static void set_visibility(ModuleLowering *ml, LLVMValueRef symbol, const Attributes *declared,
                           bool is_definition) {
    static const LLVMVisibility written[] = {
        [DECLARED_VISIBILITY_DEFAULT] = LLVMDefaultVisibility,
        [DECLARED_VISIBILITY_HIDDEN] = LLVMHiddenVisibility,
        [DECLARED_VISIBILITY_PROTECTED] = LLVMProtectedVisibility,
    };
    static const LLVMVisibility by_flag[] = {
        [VISIBILITY_DEFAULT] = LLVMDefaultVisibility,
        [VISIBILITY_HIDDEN] = LLVMHiddenVisibility,
        [VISIBILITY_PROTECTED] = LLVMProtectedVisibility,
    };
    if (is_local(symbol))
        return;
    if (declared->visibility)
        LLVMSetVisibility(symbol, written[declared->visibility]);
    else if (is_definition)
        LLVMSetVisibility(symbol, by_flag[ml->options->visibility]);
}

/* In C++, and with Microsoft's compiler, each unit that uses an inline function has a copy. */
static bool shares_inline_functions(const ModuleLowering *ml, const FunctionDecl *function) {
    return !has(function, ATTR_GNU_INLINE) && !has(function, ATTR_DLLIMPORT) &&
           (ml->options->language == LANGUAGE_OBJCXX || ml->options->target.os == OS_WINDOWS);
}

static LLVMLinkage definition_linkage(const ModuleLowering *ml, const FunctionDecl *function) {
    if (function->linkage == LINKAGE_INTERNAL)
        return LLVMInternalLinkage;
    if (has(function, ATTR_WEAK))
        return LLVMWeakAnyLinkage;
    if (function->inline_kind == INLINE_NONE)
        return LLVMExternalLinkage;
    bool is_emitted = function->inline_kind == INLINE_EMITTED;
    if (shares_inline_functions(ml, function))
        return is_emitted || has(function, ATTR_DLLEXPORT) ? LLVMWeakODRLinkage
                                                           : LLVMLinkOnceODRLinkage;
    return is_emitted ? LLVMExternalLinkage : LLVMAvailableExternallyLinkage;
}

static IrValue declare(ModuleLowering *ml, const FunctionDecl *function,
                       const Signature *signature) {
    const char *name = symbol_name(ml, function);
    IrValue symbol = ir_find_symbol(ml->ir, name);
    if (symbol.ref)
        return symbol;
    Attributes declared = attributes_of_function(ml, function);
    symbol = ir_add_function(ml->ir, name, signature_ir_type(signature)).pointer;
    symbol_describe(ml, symbol.ref, signature, &declared);
    attributes_apply_cxx(ml, symbol.ref, signature, function);
    if (function->linkage != LINKAGE_INTERNAL) {
        if (has(function, ATTR_WEAK) || has(function, ATTR_WEAK_IMPORT))
            LLVMSetLinkage(symbol.ref, LLVMExternalWeakLinkage);
        set_visibility(ml, symbol.ref, &declared, false);
        if (has(function, ATTR_DLLIMPORT))
            LLVMSetDLLStorageClass(symbol.ref, LLVMDLLImportStorageClass);
    }
    if (declared.section)
        LLVMSetSection(symbol.ref, declared.section);
    symbol_settle_locality(ml, symbol.ref);
    return symbol;
}

/* --- Definitions --- */

static void set_definition_linkage(ModuleLowering *ml, LLVMValueRef symbol,
                                   const FunctionDecl *function) {
    LLVMLinkage linkage = definition_linkage(ml, function);
    LLVMSetLinkage(symbol, linkage);
    set_visibility(ml, symbol, &function->attributes, linkage != LLVMAvailableExternallyLinkage);
    if (has(function, ATTR_DLLEXPORT))
        LLVMSetDLLStorageClass(symbol, LLVMDLLExportStorageClass);
    bool is_shared = linkage == LLVMLinkOnceODRLinkage || linkage == LLVMWeakODRLinkage;
    if (is_shared && !target_is_darwin(&ml->options->target))
        LLVMSetComdat(symbol, LLVMGetOrInsertComdat(ml->ir->module, ir_name_of(symbol)));
}

static void keep_if_asked(ModuleLowering *ml, LLVMValueRef symbol, const Attributes *declared) {
    bool is_elf = ml->options->target.object_format == OBJECT_ELF;
    if (attribute_has(declared, ATTR_USED))
        (is_elf ? symbol_mark_compiler_used : symbol_mark_used)(ml, symbol);
    if (attribute_has(declared, ATTR_RETAIN))
        symbol_mark_used(ml, symbol);
}

/* A declaration of another type, or of none, gives way to a new function at the module's end. */
static IrValue symbol_to_define(ModuleLowering *ml, const FunctionDecl *function,
                                const Signature *signature) {
    FunctionState *state = state_of(ml, function);
    IrValue old = declare(ml, function, signature);
    if (!LLVMIsAFunction(old.ref) || !LLVMIsDeclaration(old.ref))
        refuse(ml, function->loc, "'%s', whose symbol is also used for something else",
               function->name);
    state->symbol = old;
    if (state->is_provisional || LLVMGlobalGetValueType(old.ref) != signature->ir_type->llvm) {
        ir_set_name(old.ref, "");
        state->symbol = declare(ml, function, signature);
        state->is_provisional = false;
        vec_push(ml->arena, &symbols_of(ml)->replacements,
                 (Replacement){old.ref, state->symbol.ref});
    }
    return state->symbol;
}

static void emit_definition(ModuleLowering *ml, const void *subject) {
    const FunctionDecl *function = subject;
    ml->loc = function->loc;
    const Signature *signature = signature_of_function(ml, function);
    IrValue symbol = symbol_to_define(ml, function, signature);
    IrCallee code = {symbol, signature->ir_type};

    Attributes declared = attributes_of_function(ml, function);
    set_definition_linkage(ml, symbol.ref, function);
    function_define(ml, function, code);
    symbol_describe_definition(ml, symbol.ref, &declared, function->inline_kind != INLINE_NONE);
    if (ml->options->language == LANGUAGE_OBJCXX) {
        ir_add_function_attribute(ml->ir, symbol.ref, "mustprogress");
        if (function_is_main(function))
            ir_add_function_attribute(ml->ir, symbol.ref, "norecurse");
    }
    symbol_settle_locality(ml, symbol.ref);
    keep_if_asked(ml, symbol.ref, &declared);

    struct Symbols *symbols = symbols_of(ml);
    if (has(function, ATTR_CONSTRUCTOR))
        vec_push(ml->arena, &symbols->constructors, (Structor){symbol, declared.priority});
    if (has(function, ATTR_DESTRUCTOR))
        vec_push(ml->arena, &symbols->destructors, (Structor){symbol, declared.priority});
}

static IrValue define_alias(ModuleLowering *ml, const FunctionDecl *function) {
    for (size_t i = 0; i < ml->unit->definitions.count; i++) {
        const TopLevel *other = &ml->unit->definitions.items[i];
        if (other->kind != TOP_FUNCTION ||
            !string_equal(symbol_name(ml, other->function), function->attributes.alias))
            continue;
        const IrType *type = signature_ir_type(signature_of_function(ml, function));
        LLVMValueRef target = symbol_of_function(ml, other->function).ref;
        LLVMValueRef alias =
            LLVMAddAlias2(ml->ir->module, type->llvm, 0, target, symbol_name(ml, function));
        set_definition_linkage(ml, alias, function);
        symbol_settle_locality(ml, alias);
        keep_if_asked(ml, alias, &function->attributes);
        return (IrValue){alias, ir_pointer_to(ml->ir, type)};
    }
    refuse(ml, function->loc, "an alias of something other than a function");
}

static bool is_inline_replacement(const FunctionDecl *function) {
    return function->builtin && function->body && has(function, ATTR_ALWAYS_INLINE) &&
           function->inline_kind == INLINE_DEFINITION_ONLY;
}

static void emit_inline_replacement(ModuleLowering *ml, const void *subject) {
    const FunctionDecl *function = subject;
    const Signature *signature = signature_of_function(ml, function);
    const FunctionState *state = state_of(ml, function);
    function_define(ml, function, (IrCallee){state->replacement, signature->ir_type});
    symbol_describe_definition(ml, state->symbol.ref, &function->attributes, true);
}

static void add_inline_replacement(ModuleLowering *ml, const FunctionDecl *function) {
    FunctionState *state = state_of(ml, function);
    const char *name = arena_printf(ml->arena, "%s.inline", symbol_name(ml, function));
    state->replacement =
        ir_add_function(ml->ir, name, signature_of_function(ml, function)->ir_type).pointer;
    LLVMSetLinkage(state->replacement.ref, LLVMInternalLinkage);
    ir_add_function_attribute(ml->ir, state->replacement.ref, "alwaysinline");
    ir_add_function_attribute(ml->ir, state->symbol.ref, "nobuiltin");
    symbol_defer(ml, emit_inline_replacement, function);
}

static bool stmt_calls_symbol(const Stmt *stmt, void *name);

/* Whether the symbol is called under another name: an asm label, or as __builtin_NAME. */
static bool expr_calls_symbol(const Expr *expr, void *name) {
    const FunctionDecl *callee = expr->kind == EXPR_CALL ? expr_direct_callee(expr) : NULL;
    if (callee) {
        const char *target = callee->attributes.asm_label;
        if (!target && !string_equal(callee->name, name))
            target = builtin_library_name(callee->name);
        if (target && string_equal(target, name))
            return true;
    }
    return walk_expr_children(expr, &(Walker){expr_calls_symbol, stmt_calls_symbol, name});
}

static bool stmt_calls_symbol(const Stmt *stmt, void *name) {
    return walk_stmt_children(stmt, &(Walker){expr_calls_symbol, stmt_calls_symbol, name});
}

/* A body that is only for inlining is of no use without the inliner, nor if it merely wraps the
 * function that it stands for. */
static bool is_worth_emitting(ModuleLowering *ml, const FunctionDecl *function) {
    if (definition_linkage(ml, function) != LLVMAvailableExternallyLinkage)
        return true;
    return (is_optimizing(ml) || has(function, ATTR_ALWAYS_INLINE)) &&
           !has(function, ATTR_NOINLINE) && !is_inline_replacement(function) &&
           !stmt_calls_symbol(function->body, (void *)function->name);
}

IrValue symbol_of_callee(ModuleLowering *ml, const FunctionDecl *function,
                         const FunctionType *known) {
    FunctionState *state = state_of(ml, function);
    if (state->symbol.ref)
        return state->symbol;
    if (function->attributes.alias)
        return state->symbol = define_alias(ml, function);
    bool will_be_defined = function->body && is_worth_emitting(ml, function);
    state->is_provisional = will_be_defined && !known->has_prototype;
    state->symbol = declare(ml, function,
                            will_be_defined ? signature_of_function(ml, function)
                                            : signature_of_type(ml, known));
    if (is_inline_replacement(function))
        add_inline_replacement(ml, function);
    if (state->is_waiting)
        symbol_defer(ml, emit_definition, function);
    return state->symbol;
}

IrValue symbol_of_function(ModuleLowering *ml, const FunctionDecl *function) {
    return symbol_of_callee(ml, function, &function->type->function);
}

IrValue symbol_of_inline_replacement(ModuleLowering *ml, const FunctionDecl *function) {
    if (is_inline_replacement(function))
        symbol_of_function(ml, function);
    return state_of(ml, function)->replacement;
}

bool symbol_is_provisional(ModuleLowering *ml, const FunctionDecl *function) {
    return state_of(ml, function)->is_provisional;
}

static bool must_be_emitted(const FunctionDecl *function) {
    return has(function, ATTR_USED) || has(function, ATTR_CONSTRUCTOR) ||
           has(function, ATTR_DESTRUCTOR) || has(function, ATTR_DLLEXPORT) ||
           (function->linkage != LINKAGE_INTERNAL &&
            function->inline_kind != INLINE_DEFINITION_ONLY);
}

void symbol_define_function(ModuleLowering *ml, const FunctionDecl *function) {
    FunctionState *state = state_of(ml, function);
    if (function->attributes.alias) {
        symbol_of_function(ml, function);
    } else if (!function->body || !is_worth_emitting(ml, function)) {
        return;
    } else if (must_be_emitted(function)) {
        emit_definition(ml, function);
    } else if (state->symbol.ref) {
        symbol_defer(ml, emit_definition, function);
    } else {
        state->is_waiting = true;
    }
}

/* --- Methods, blocks and helpers --- */

static IrCallee find_or_add(ModuleLowering *ml, const char *name, const IrType *type) {
    IrValue existing = ir_find_symbol(ml->ir, name);
    if (existing.ref && LLVMIsDeclaration(existing.ref) &&
        LLVMGlobalGetValueType(existing.ref) == type->llvm && !is_local(existing.ref))
        return (IrCallee){existing, type};
    return ir_add_function(ml->ir, name, type);
}

IrCallee symbol_add_function(ModuleLowering *ml, const GeneratedFunction *function) {
    const BlockDecl *block = function->block;
    const Attributes *declared = block              ? &block->attributes
                                 : function->method ? &function->method->attributes
                                                    : NULL;
    if (declared && declared->unsupported)
        refuse(ml, ml->loc, "the attribute '%s'", declared->unsupported);
    IrCallee code = find_or_add(ml, function->name, signature_ir_type(function->signature));
    LLVMValueRef symbol = code.pointer.ref;
    LLVMSetLinkage(symbol, function->linkage);
    if (function->linkage == LLVMLinkOnceODRLinkage)
        LLVMSetVisibility(symbol, LLVMHiddenVisibility);
    symbol_describe(ml, symbol, function->signature, declared);
    attributes_apply_cxx(ml, symbol, function->signature, NULL);
    symbol_describe_definition(ml, symbol, declared, false);
    if (block && !block->is_noescape && !ml->options->escaping_block_tail_calls)
        symbol_forbid_tail_calls(ml, symbol);
    if (declared)
        keep_if_asked(ml, symbol, declared);
    return code;
}
