/* The symbols of C functions: declared on first use, and defined at once or when needed.
 *
 * A definition that must be emitted is emitted where it stands. A static or inline one waits until
 * it has been both seen and used, and then joins the deferred definitions (module.c). The first use
 * fixes the declaration's type. If the definition has another, it is a new function, which takes
 * over the uses at the end of the module. */
#include "lower/function.h"

#include "lower/abi/attributes.h"
#include "lower/cxx.h"
#include "lower/symbol/table.h"
#include "support/text.h"

typedef struct {
    IrValue symbol;      /* none until the function is first used or defined */
    IrValue replacement; /* see symbol_of_inline_replacement */
    bool is_provisional; /* declared without a prototype, so a definition will replace it */
    bool is_waiting;     /* its definition has gone by, and is to be emitted once it is used */
    bool is_scheduled;
    const char
        *comdat; /* if it shares one with the other variants of a constructor or destructor */
} FunctionState;

static FunctionState *state_of(ModuleLowering *ml, const FunctionDecl *function) {
    Map *states = &symbols_of(ml)->functions;
    FunctionState *state = map_get_pointer(states, function);
    if (!state) {
        state = ARENA_BOX(
            ml->arena, FunctionState,
            .is_waiting = function->is_defined_in_class &&
                          (!function->is_instance ||
                           (function->member.parent && function->member.parent->cxx->is_closure)));
        map_put_pointer(ml->arena, states, function, state);
    }
    return state;
}

static void place_declaration(ModuleLowering *ml, LLVMValueRef symbol, const FunctionDecl *function,
                              const Attributes *declared) {
    if (function->linkage != LINKAGE_INTERNAL)
        linkage_set_for_declaration(ml, symbol, declared);
    if (declared->section)
        LLVMSetSection(symbol, declared->section);
    symbol_settle_locality(ml, symbol);
}

static IrValue declare(ModuleLowering *ml, const FunctionDecl *function, const Signature *signature,
                       uint64_t late_attributes) {
    const char *name = linkage_name(ml, function);
    IrValue symbol = ir_find_symbol(ml->ir, name);
    if (symbol.ref)
        return symbol;
    Attributes declared = attributes_of_function(ml, function);
    declared.flags &= ~late_attributes;
    if (library_name_returns_twice(name) && !ml->edition->knows_setjmp_only_as_builtin)
        attribute_add(&declared, ATTR_RETURNS_TWICE);
    symbol = ir_add_function(ml->ir, name, signature_ir_type(signature)).pointer;
    symbol_describe(ml, symbol.ref, signature, &declared);
    attributes_apply_cxx(ml, symbol.ref, signature, function);
    if (function->member.base_symbol || function->member.is_virtual)
        LLVMSetUnnamedAddress(symbol.ref, LLVMGlobalUnnamedAddr);
    place_declaration(ml, symbol.ref, function, &declared);
    return symbol;
}

static bool can_be_passed(const Type *type) {
    return type->kind == TYPE_ENUM ? type->enumeration->is_complete
                                   : type->kind != TYPE_RECORD || type->record->is_complete;
}

static bool can_be_called(const FunctionType *type) {
    for (size_t i = 0; i < type->param_count; i++)
        if (!can_be_passed(type->params[i].type))
            return false;
    return can_be_passed(type->result);
}

/* Only its address can be taken, so it needs neither a signature nor attributes. */
static IrValue declare_uncallable(ModuleLowering *ml, const FunctionDecl *function) {
    const char *name = linkage_name(ml, function);
    IrValue symbol = ir_find_symbol(ml->ir, name);
    if (symbol.ref)
        return symbol;
    const IrType *type = ir_function_type(ml->ir, ml->ir->void_type, NULL, 0, false);
    symbol = ir_add_function(ml->ir, name, type).pointer;
    Attributes declared = attributes_of_function(ml, function);
    place_declaration(ml, symbol.ref, function, &declared);
    return symbol;
}

/* --- Definitions --- */

/* A declaration of another type, or of none, gives way to a new function at the module's end. */
static IrValue symbol_to_define(ModuleLowering *ml, const FunctionDecl *function,
                                const Signature *signature) {
    FunctionState *state = state_of(ml, function);
    IrValue old = declare(ml, function, signature, 0);
    if (!LLVMIsAFunction(old.ref) || !LLVMIsDeclaration(old.ref))
        refuse(ml, function->loc, "'%s', whose symbol is also used for something else",
               function->name);
    state->symbol = old;
    if (state->is_provisional || LLVMGlobalGetValueType(old.ref) != signature->ir_type->llvm) {
        ir_set_name(old.ref, "");
        state->symbol = declare(ml, function, signature, 0);
        state->is_provisional = false;
        vec_push(ml->arena, &symbols_of(ml)->replacements,
                 (Replacement){old.ref, .definition = state->symbol.ref});
    }
    return state->symbol;
}

void symbol_describe_function(ModuleLowering *ml, LLVMValueRef symbol,
                              const FunctionDecl *function) {
    Attributes declared = attributes_of_function(ml, function);
    symbol_describe_definition(ml, symbol, &declared,
                               function->inline_kind != INLINE_NONE &&
                                   !function->lacks_inline_hint);
    if (function->member.is_in_class && ml->options->target.arch != ARCH_ARM64 &&
        LLVMGetAlignment(symbol) < 2)
        LLVMSetAlignment(symbol, 2); /* the lowest bit of a member pointer says "virtual" */
}

static void define_structor_alias(ModuleLowering *ml, const FunctionDecl *function,
                                  const FunctionDecl *aliased) {
    FunctionState *state = state_of(ml, function);
    IrValue target = symbol_of_function(ml, aliased);
    if (state->symbol.ref)
        ir_set_name(state->symbol.ref, "");
    LLVMValueRef alias = LLVMAddAlias2(ml->ir->module, LLVMGlobalGetValueType(target.ref), 0,
                                       target.ref, function->symbol);
    if (state->symbol.ref)
        vec_push(ml->arena, &symbols_of(ml)->replacements,
                 (Replacement){state->symbol.ref, .definition = alias});
    state->symbol = (IrValue){alias, target.type};
    LLVMSetUnnamedAddress(alias, LLVMGlobalUnnamedAddr);
    linkage_set_for_definition(ml, alias, function);
    symbol_settle_locality(ml, alias);
    symbol_keep_if_asked(ml, alias, &function->attributes);
    if (function->member.is_virtual)
        cxx_define_thunks(ml, function);
}

/* A destructor that only calls its base's is an alias of that, if it is defined by now and the
 * linker can swap neither. Returns the base's, or NULL. */
static const FunctionDecl *aliased_destructor(ModuleLowering *ml, const FunctionDecl *function) {
    const FunctionDecl *base = cxx_equivalent_destructor(ml, function);
    if (!base || linkage_of_definition(ml, function) != LLVMExternalLinkage ||
        linkage_of_definition(ml, base) != LLVMExternalLinkage || !state_of(ml, base)->is_scheduled)
        return NULL;
    if (LLVMIsDeclaration(symbol_of_function(ml, base).ref))
        refuse(ml, function->loc, "a destructor that is an alias of one that is left out");
    return base;
}

/* Callers see only its declaration, and so never learn that it cannot throw. Its thunks keep their
 * names. */
static void replace_structor(ModuleLowering *ml, const FunctionDecl *function,
                             const FunctionDecl *stand_in) {
    LLVMValueRef definition = symbol_of_function(ml, stand_in).ref;
    LLVMValueRef declaration = symbol_of_function(ml, function).ref;
    vec_push(ml->arena, &symbols_of(ml)->replacements,
             (Replacement){declaration, definition, .takes_place = true});
    if (function->member.is_virtual)
        cxx_define_thunks(ml, function);
}

static void emit_definition(ModuleLowering *ml, const void *subject) {
    const FunctionDecl *function = subject;
    ml->loc = function->loc;
    if (!begin_definition(ml, function->symbol, function->symbol))
        return;
    const FunctionDecl *stand_in = structor_stand_in(ml, function);
    if (stand_in) {
        replace_structor(ml, function, stand_in);
        return;
    }
    const FunctionDecl *aliased = aliased_destructor(ml, function);
    if (aliased) {
        define_structor_alias(ml, function, aliased);
        return;
    }
    const Signature *signature = signature_of_function(ml, function);
    IrValue symbol = symbol_to_define(ml, function, signature);
    IrCallee code = {symbol, signature->ir_type};

    Attributes declared = attributes_of_function(ml, function);
    linkage_set_for_definition(ml, symbol.ref, function);
    if (state_of(ml, function)->comdat)
        ir_set_comdat(ml->ir, symbol.ref, state_of(ml, function)->comdat);
    function_define(ml, function, code);
    symbol_describe_function(ml, symbol.ref, function);
    if (is_lowering_cxx(ml) && function_is_main(function))
        ir_add_function_attribute(ml->ir, symbol.ref, "norecurse");
    symbol_settle_locality(ml, symbol.ref);
    symbol_keep_if_asked(ml, symbol.ref, &declared);

    struct Symbols *symbols = symbols_of(ml);
    if (function_has(function, ATTR_CONSTRUCTOR))
        vec_push(ml->arena, &symbols->constructors,
                 (Structor){symbol, .priority = declared.priority});
    if (function_has(function, ATTR_DESTRUCTOR))
        vec_push(ml->arena, &symbols->destructors,
                 (Structor){symbol, .priority = declared.priority});
    if (function->member.is_virtual)
        cxx_define_thunks(ml, function);
}

static bool must_be_emitted(const FunctionDecl *function) {
    return function_has(function, ATTR_USED) || function_has(function, ATTR_CONSTRUCTOR) ||
           function_has(function, ATTR_DESTRUCTOR) || function_has(function, ATTR_DLLEXPORT) ||
           (function->linkage != LINKAGE_INTERNAL &&
            function->inline_kind != INLINE_DEFINITION_ONLY);
}

static void schedule(ModuleLowering *ml, const FunctionDecl *function) {
    FunctionState *state = state_of(ml, function);
    if (!state->is_scheduled)
        symbol_defer(ml, emit_definition, function);
    state->is_scheduled = true;
}

static IrValue define_alias(ModuleLowering *ml, const FunctionDecl *function) {
    for (size_t i = 0; i < ml->unit->definitions.count; i++) {
        const TopLevel *other = &ml->unit->definitions.items[i];
        if (other->kind != TOP_FUNCTION ||
            !string_equal(linkage_name(ml, other->function), function->attributes.alias))
            continue;
        const IrType *type = signature_ir_type(signature_of_function(ml, function));
        LLVMValueRef target = symbol_of_function(ml, other->function).ref;
        LLVMValueRef alias =
            LLVMAddAlias2(ml->ir->module, type->llvm, 0, target, linkage_name(ml, function));
        linkage_set_for_definition(ml, alias, function);
        symbol_settle_locality(ml, alias);
        symbol_keep_if_asked(ml, alias, &function->attributes);
        return (IrValue){alias, ir_pointer_to(ml->ir, type)};
    }
    refuse(ml, function->loc, "an alias of something other than a function");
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
    const char *name = arena_printf(ml->arena, "%s.inline", linkage_name(ml, function));
    state->replacement =
        ir_add_function(ml->ir, name, signature_of_function(ml, function)->ir_type).pointer;
    LLVMSetLinkage(state->replacement.ref, LLVMInternalLinkage);
    ir_add_function_attribute(ml->ir, state->replacement.ref, "alwaysinline");
    ir_add_function_attribute(ml->ir, state->symbol.ref, "nobuiltin");
    symbol_defer(ml, emit_inline_replacement, function);
}

/* The first use decides what the declaration says. */
static IrValue use_function(ModuleLowering *ml, const FunctionDecl *function,
                            const FunctionType *known, uint64_t late_attributes) {
    FunctionState *state = state_of(ml, function);
    if (state->symbol.ref)
        return state->symbol;
    if (function->attributes.alias)
        return state->symbol = define_alias(ml, function);
    if (!can_be_called(known))
        return state->symbol = declare_uncallable(ml, function);
    bool will_be_defined = function->body && inline_is_worth_emitting(ml, function);
    state->is_provisional = will_be_defined && !known->has_prototype;
    state->symbol =
        declare(ml, function,
                function->body && !known->has_prototype ? signature_of_function(ml, function)
                                                        : signature_of_type(ml, known),
                late_attributes);
    if (inline_is_replacement(ml, function))
        add_inline_replacement(ml, function);
    bool is_implicit = function->is_defaulted && function->is_defined_in_class;
    if ((state->is_waiting || is_implicit) && will_be_defined)
        schedule(ml, function);
    return state->symbol;
}

IrValue symbol_of_function(ModuleLowering *ml, const FunctionDecl *function) {
    return use_function(ml, function, &function->type->function, 0);
}

IrValue symbol_of_reference(ModuleLowering *ml, const Expr *reference) {
    const FunctionType *known = type_callee(reference->type);
    if (!known)
        return symbol_of_function(ml, reference->function);
    return use_function(ml, reference->function, known, reference->late_attributes);
}

IrValue symbol_of_inline_replacement(ModuleLowering *ml, const FunctionDecl *function) {
    if (inline_is_replacement(ml, function))
        symbol_of_function(ml, function);
    return state_of(ml, function)->replacement;
}

bool symbol_is_provisional(ModuleLowering *ml, const FunctionDecl *function) {
    return state_of(ml, function)->is_provisional;
}

static void define_variant(ModuleLowering *ml, const FunctionDecl *function) {
    FunctionState *state = state_of(ml, function);
    StructorForm form = structor_form(ml, function);
    if (form == STRUCTOR_ALIAS || form == STRUCTOR_WEAK_ALIAS) {
        /* An alias needs a definition, so it is left out with the base's variant. */
        const FunctionDecl *base = cxx_base_variant(ml, function);
        if (begin_definition(ml, base->symbol, base->symbol))
            define_structor_alias(ml, function, base);
    } else if (function->attributes.alias) {
        symbol_of_function(ml, function);
    } else if (!function->body || !inline_is_worth_emitting(ml, function)) {
        return;
    } else if (ml->is_survey ||
               (must_be_emitted(function) && !function->is_emitted_for_later_declaration)) {
        state->is_scheduled = true;
        emit_definition(ml, function);
    } else if (state->symbol.ref) {
        schedule(ml, function);
    } else {
        state->is_waiting = true;
        if (function->is_emitted_for_later_declaration)
            symbol_of_function(ml, function);
    }
}

void symbol_define_function(ModuleLowering *ml, const FunctionDecl *function) {
    const MemberInfo *member = &function->member;
    if (function->is_instance)
        cxx_symbol(ml, function); /* clang mangles it now, whether or not it is needed */
    if (structor_form(ml, function) == STRUCTOR_WEAK_ALIAS) {
        const char *comdat = structor_comdat_name(ml, function);
        state_of(ml, cxx_base_variant(ml, function))->comdat = comdat;
        if (member->deleting_symbol)
            state_of(ml, cxx_deleting_variant(ml, function))->comdat = comdat;
    }
    if (member->base_symbol)
        define_variant(ml, cxx_base_variant(ml, function));
    if (member->kind != MEMBER_CONSTRUCTOR || !member->parent->cxx->is_abstract)
        define_variant(ml, function);
    if (member->deleting_symbol)
        define_variant(ml, cxx_deleting_variant(ml, function));
}
