/* Variables with static storage: their symbols, and when they are defined. */
#include "lower/block.h"
#include "lower/cxx.h"
#include "lower/data/internal.h"
#include "lower/expr.h"
#include "lower/symbol.h"
#include "lower/types.h"
#include "lower/types/mangle.h"
#include "tree/walk.h"

typedef enum {
    DEFINITION_NOT_REACHED,
    DEFINITION_AWAITS_USE,
    DEFINITION_SCHEDULED,
    DEFINITION_EMITTED,
} DefinitionProgress;

typedef struct {
    LLVMValueRef symbol; /* NULL until it is first needed */
    DefinitionProgress progress;
} StaticVariable;

DataCache *data_cache(ModuleLowering *ml) {
    if (!ml->data)
        ml->data = ARENA_NEW(ml->arena, DataCache);
    return ml->data;
}

static StaticVariable *state_of(ModuleLowering *ml, const VarDecl *variable) {
    Map *variables = &data_cache(ml)->variables;
    StaticVariable *state = map_get_pointer(variables, variable);
    if (!state) {
        state = ARENA_NEW(ml->arena, StaticVariable);
        map_put_pointer(ml->arena, variables, variable, state);
    }
    return state;
}

static bool has(const VarDecl *variable, Attribute attribute) {
    return attribute_has(&variable->attributes, attribute);
}

static const char *labelled_name(ModuleLowering *ml, const Attributes *attributes,
                                 const char *name) {
    return attributes->asm_label ? symbol_name_for_label(ml, attributes->asm_label) : name;
}

const char *data_owner_name(ModuleLowering *ml, CodeOwner owner) {
    if (owner.block)
        return block_name_in_constant(ml, owner.block);
    if (owner.function && owner.function->member.base_symbol)
        return owner.function->name;
    if (owner.function)
        return labelled_name(ml, &owner.function->attributes, cxx_symbol(ml, owner.function));
    return owner.method->selector;
}

static const char *symbol_name(ModuleLowering *ml, const VarDecl *variable) {
    if (variable->symbol)
        return labelled_name(ml, &variable->attributes, variable->symbol);
    if (variable->storage == STORAGE_GLOBAL || variable->attributes.asm_label)
        return labelled_name(ml, &variable->attributes, variable->name);
    if (is_lowering_cxx(ml))
        return mangle_static_local(ml, variable);
    return arena_printf(ml->arena, "%s.%s", data_owner_name(ml, variable->owner), variable->name);
}

static const IrType *storage_type(ModuleLowering *ml, const VarDecl *variable) {
    return type_is_void(variable->type) ? ml->ir->i8 : lower_memory_type(ml, variable->type);
}

static unsigned storage_alignment(const VarDecl *variable) {
    return variable->align ? variable->align : 1;
}

static bool is_common(const ModuleLowering *ml, const VarDecl *variable) {
    /* Microsoft's linker cannot align a common symbol. */
    bool needs_alignment = target_is_msvc(&ml->options->target) && variable->attributes.aligned;
    return variable->definition == DEFINITION_TENTATIVE && !needs_alignment &&
           (ml->options->common || ml->edition->tentatives_are_common ||
            has(variable, ATTR_COMMON)) &&
           !has(variable, ATTR_NOCOMMON) && !variable->attributes.section &&
           !variable->is_thread_local && !has(variable, ATTR_WEAK_IMPORT);
}

static LLVMLinkage linkage_of(const ModuleLowering *ml, const VarDecl *variable,
                              bool is_definition) {
    if (!is_definition)
        return has(variable, ATTR_WEAK) || has(variable, ATTR_WEAK_IMPORT) ? LLVMExternalWeakLinkage
                                                                           : LLVMExternalLinkage;
    if (variable->linkage != LINKAGE_EXTERNAL)
        return LLVMInternalLinkage;
    if (variable->storage == STORAGE_STATIC_LOCAL)
        return LLVMLinkOnceODRLinkage;
    if (variable->home)
        return variable->home == HOME_INSTANTIATED ? LLVMWeakODRLinkage
               : variable->home == HOME_EACH_USER  ? LLVMLinkOnceODRLinkage
                                                   : LLVMAvailableExternallyLinkage;
    if (has(variable, ATTR_WEAK))
        return ml->edition->weak_constants_are_odr && variable->type->qualifiers.is_const
                   ? LLVMWeakODRLinkage
                   : LLVMWeakAnyLinkage;
    return is_common(ml, variable) ? LLVMCommonLinkage : LLVMExternalLinkage;
}

static void describe_symbol(ModuleLowering *ml, const VarDecl *variable, LLVMValueRef symbol,
                            bool is_definition) {
    const Attributes *attributes = &variable->attributes;
    if (attributes->unsupported || attributes->alias)
        refuse(ml, variable->loc, "a variable with the attribute '%s'",
               attributes->alias ? "alias" : attributes->unsupported);
    LLVMLinkage linkage = linkage_of(ml, variable, is_definition);
    LLVMSetLinkage(symbol, linkage);
    if ((linkage == LLVMLinkOnceODRLinkage ||
         (is_definition && variable->home == HOME_INSTANTIATED)) &&
        !target_is_darwin(&ml->options->target))
        ir_set_own_comdat(ml->ir, symbol);
    if (variable->linkage == LINKAGE_EXTERNAL)
        LLVMSetVisibility(symbol, symbol_visibility(ml, attributes, is_definition));
    /* In C++ a struct that is defined elsewhere may be written while it is constructed. */
    bool may_be_constructed = is_lowering_cxx(ml) && !is_definition &&
                              type_base_element(variable->type)->kind == TYPE_RECORD;
    const Type *element = type_base_element(variable->type);
    may_be_constructed |= cxx_is_initialized_dynamically(ml, variable) ||
                          (type_is_cxx_class(element) &&
                           ((element->record->is_nontrivial &&
                             !(is_definition && cxx_is_destroyed_when_compiled(ml, variable))) ||
                            element->record->cxx->has_mutable_member));
    LLVMSetGlobalConstant(symbol, variable->type->qualifiers.is_const &&
                                      linkage != LLVMCommonLinkage && !may_be_constructed);
    LLVMSetThreadLocal(symbol, variable->is_thread_local);
    LLVMSetAlignment(symbol, storage_alignment(variable));
    if (attributes->section)
        LLVMSetSection(symbol, attributes->section);
    if (has(variable, is_definition ? ATTR_DLLEXPORT : ATTR_DLLIMPORT))
        LLVMSetDLLStorageClass(symbol, is_definition ? LLVMDLLExportStorageClass
                                                     : LLVMDLLImportStorageClass);
    symbol_settle_locality(ml, symbol);
}

Address data_add_constant(ModuleLowering *ml, const char *name, IrValue value, unsigned alignment) {
    IrValue global = ir_add_global(ml->ir, name, value.type);
    LLVMSetInitializer(global.ref, value.ref);
    LLVMSetLinkage(global.ref, LLVMPrivateLinkage);
    LLVMSetGlobalConstant(global.ref, true);
    LLVMSetUnnamedAddress(global.ref, LLVMGlobalUnnamedAddr);
    LLVMSetAlignment(global.ref, alignment);
    return (Address){global, value.type, alignment};
}

static IrValue initial_value(ConstantContext context, const VarDecl *variable) {
    ModuleLowering *ml = context.ml;
    const Expr *init = variable->init;
    if (!init || (init->kind == EXPR_CONSTRUCT && !init->construct.constructor) ||
        cxx_is_initialized_dynamically(ml, variable))
        return ir_const_null(storage_type(ml, variable));
    if (type_is_cxx_class(variable->type) && variable->type->record->cxx->is_closure &&
        ml->options->cxx_year < 2017)
        refuse(ml, variable->loc, "a C++ lambda that is a constant, before C++17");
    context.mode = FOLD_INITIALIZER;
    IrValue value = constant_in_memory(&context, variable->init, variable->type);
    const Expr *cause = value.ref ? NULL : expr_find_unsupported(init);
    if (!value.ref)
        refuse(ml, (cause ? cause : init)->loc, "%s",
               cause ? cause->unsupported : "this static initialiser");
    return value;
}

/* A definition takes over its declaration's symbol or, at another type, replaces it. */
static LLVMValueRef define_symbol(ModuleLowering *ml, const VarDecl *variable, IrValue value) {
    const char *name = symbol_name(ml, variable);
    LLVMValueRef declared = LLVMGetNamedGlobal(ml->ir->module, name);
    if (declared && LLVMGlobalGetValueType(declared) == value.type->llvm) {
        LLVMSetInitializer(declared, value.ref);
        return declared;
    }
    if (declared && !LLVMIsDeclaration(declared))
        refuse(ml, variable->loc, "a variable whose symbol is already in use at another type");
    /* The two names clash, which uses up one of the module's numbers. */
    LLVMValueRef symbol = ir_add_global(ml->ir, name, value.type).ref;
    LLVMSetInitializer(symbol, value.ref);
    if (declared) {
        LLVMReplaceAllUsesWith(declared, symbol);
        LLVMDeleteGlobal(declared);
        ir_set_name(symbol, name);
    }
    return symbol;
}

static void emit_global(ModuleLowering *ml, const void *subject) {
    const VarDecl *variable = subject;
    StaticVariable *state = state_of(ml, variable);
    if (state->progress == DEFINITION_EMITTED)
        return;
    state->progress = DEFINITION_EMITTED;
    ml->loc = variable->loc;
    if (!begin_definition(ml, variable, variable->name))
        return;
    if (variable->init && !variable->is_left_zero)
        block_name_after_global(ml, variable);
    state->symbol =
        define_symbol(ml, variable, initial_value((ConstantContext){.ml = ml}, variable));
    describe_symbol(ml, variable, state->symbol, true);
    cxx_start_global(ml, variable);
    symbol_keep_if_asked(ml, state->symbol, &variable->attributes);
}

static void schedule(ModuleLowering *ml, const VarDecl *variable) {
    state_of(ml, variable)->progress = DEFINITION_SCHEDULED;
    symbol_defer(ml, emit_global, variable);
}

static LLVMValueRef declare(ModuleLowering *ml, const VarDecl *variable) {
    const char *name = symbol_name(ml, variable);
    bool is_global = variable->storage == STORAGE_GLOBAL;
    LLVMValueRef symbol = is_global ? ir_find_symbol(ml->ir, name).ref : NULL;
    if (symbol)
        return symbol;
    /* A constant's type may not be its variable's. A symbol that cannot be replaced later starts
     * out with the constant's. */
    const IrType *type = storage_type(ml, variable);
    if (!is_global || ml->ir->typed_pointers)
        type = initial_value((ConstantContext){ml, .is_rehearsal = true}, variable).type;
    symbol = ir_add_global(ml->ir, name, type).ref;
    if (!is_global)
        LLVMSetInitializer(symbol, ir_const_null(type).ref);
    describe_symbol(ml, variable, symbol, !is_global);
    return symbol;
}

Address data_address_of(ModuleLowering *ml, const VarDecl *variable) {
    StaticVariable *state = state_of(ml, variable);
    if (!state->symbol)
        state->symbol = declare(ml, variable);
    if (state->progress == DEFINITION_AWAITS_USE)
        schedule(ml, variable);
    const IrType *type = storage_type(ml, variable);
    return (Address){
        {state->symbol, ir_pointer_to(ml->ir, type)}, type, storage_alignment(variable)};
}

/* C++ runs such an initialiser even if the variable is not used. */
static bool has_active_initializer(const ModuleLowering *ml, const VarDecl *variable) {
    return is_lowering_cxx(ml) && variable->init && expr_has_side_effects(variable->init) &&
           !expr_folds(variable->init, (Folding){.mode = FOLD_INITIALIZER});
}

/* Even unused, a variable that holds a strong or weak object is kept. */
static bool must_be_emitted(ModuleLowering *ml, const VarDecl *variable) {
    bool is_owned = variable->home == HOME_HERE || variable->home == HOME_INSTANTIATED;
    return (variable->linkage == LINKAGE_EXTERNAL && is_owned) || has(variable, ATTR_USED) ||
           has_active_initializer(ml, variable) ||
           (type_is_nontrivial(variable->type) && !cxx_is_destroyed_when_compiled(ml, variable) &&
            !ml->edition->drops_unused_object_statics);
}

void data_reveal_initializer(ModuleLowering *ml, const VarDecl *variable) {
    map_put_pointer(ml->arena, &data_cache(ml)->initialized, variable, variable);
}

void data_define_global(ModuleLowering *ml, const VarDecl *variable) {
    StaticVariable *state = state_of(ml, variable);
    data_reveal_initializer(ml, variable);
    if (variable->definition == DEFINITION_TENTATIVE)
        vec_push(ml->arena, &data_cache(ml)->tentative, variable);
    else if (must_be_emitted(ml, variable))
        emit_global(ml, variable);
    else if (state->symbol)
        schedule(ml, variable);
    else
        state->progress = DEFINITION_AWAITS_USE;
}

void data_finish_module(ModuleLowering *ml) {
    DataCache *cache = data_cache(ml);
    for (size_t i = 0; i < cache->tentative.count; i++) {
        const VarDecl *variable = cache->tentative.items[i];
        StaticVariable *state = state_of(ml, variable);
        if (must_be_emitted(ml, variable) || state->symbol)
            emit_global(ml, variable);
        else
            state->progress = DEFINITION_AWAITS_USE;
    }
}

void data_define_static_local(Lowering *lw, const VarDecl *variable) {
    ModuleLowering *ml = lw->module;
    LLVMValueRef symbol = data_address_of(ml, variable).pointer.ref;
    if (type_is_variably_modified(variable->type))
        lower_vla_bounds(lw, variable->type);
    LLVMSetInitializer(symbol, initial_value((ConstantContext){ml, .lw = lw}, variable).ref);
    symbol_keep_if_asked(ml, symbol, &variable->attributes);
    cxx_start_static_local(lw, variable);
}

Address data_compound_literal(ModuleLowering *ml, const Expr *literal) {
    Map *literals = &data_cache(ml)->compound_literals;
    const Address *known = map_get_pointer(literals, literal);
    if (known)
        return *known;
    const Type *type = literal->type;
    ConstantContext context = {ml, .mode = FOLD_INITIALIZER};
    IrValue value = constant_in_memory(&context, literal->compound_literal.init, type);
    if (!value.ref)
        refuse(ml, literal->loc, "this compound literal at file scope");
    Address address = data_add_constant(ml, ".compoundliteral", value, type->align);
    LLVMSetLinkage(address.pointer.ref, LLVMInternalLinkage);
    LLVMSetUnnamedAddress(address.pointer.ref, LLVMNoUnnamedAddr);
    LLVMSetGlobalConstant(address.pointer.ref, type->qualifiers.is_const);
    map_put_pointer(ml->arena, literals, literal, arena_copy(ml->arena, &address, sizeof address));
    return address;
}
