/* Variables with static storage that need code. Each global gets a function of its own, and one
 * more function calls those in source order before main. A local is initialised when control first
 * reaches it, under the guard of the Itanium ABI (section 3.3.3):
 *
 *     if (guard's first byte is 0 && __cxa_guard_acquire(&guard)) {
 *         initialise;                   an exception calls __cxa_guard_abort
 *         __cxa_guard_release(&guard);
 *     }
 *
 * Either kind then registers its destructor with __cxa_atexit. ARC releases nothing at exit. */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/cxx.h"
#include "lower/data.h"
#include "lower/expr.h"
#include "lower/function.h"
#include "lower/local.h"
#include "lower/runtime_call.h"
#include "lower/symbol.h"
#include "lower/types.h"
#include "tree/evaluate.h"

#include <ctype.h>
#include <llvm-c/Comdat.h>
#include <string.h>

bool cxx_is_initialized_dynamically(const ModuleLowering *ml, const VarDecl *variable) {
    return is_lowering_cxx(ml) && variable->init && expr_needs_run_time(variable->init) &&
           !expr_folds(variable->init, (Folding){.mode = FOLD_INITIALIZER});
}

static bool has_destructor(const Type *type) {
    return type_is_cxx_class(type_base_element(type)) && type_is_nontrivial(type);
}

static bool is_destroyed_at_exit(ModuleLowering *ml, const VarDecl *variable) {
    return has_destructor(variable->type) && !cxx_is_destroyed_when_compiled(ml, variable);
}

static bool needs_code(ModuleLowering *ml, const VarDecl *variable) {
    if (!cxx_is_initialized_dynamically(ml, variable) && !is_destroyed_at_exit(ml, variable))
        return false;
    cxx_require_abi(ml);
    if (variable->is_thread_local || variable->attributes.asm_label ||
        attribute_has(&variable->attributes, ATTR_WEAK))
        refuse(ml, variable->loc,
               "a thread-local, weak or renamed variable that is initialised or destroyed at run "
               "time");
    return true;
}

static IrValue array_destructor(ModuleLowering *ml, LValue array) {
    const VarDecl *unused = function_helper_parameter(ml, type_void_pointer(ml->unit->types), "");
    Lowering *lw = symbol_begin_startup_function(ml, "__cxx_global_array_dtor", unused);
    IrValue function = lw->b->function.pointer;
    Cleanup destroy = destroy_cleanup_for(
        lw, array.address, array.type,
        BECAUSE(SPEC_OWNERSHIP_SEMANTICS, "the elements of a static array, at exit"));
    destroy.emit(lw, &destroy);
    function_end(lw, ml->loc);
    return function;
}

static const char *symbol_of_variable(ModuleLowering *ml, const VarDecl *variable) {
    return variable->symbol ? variable->symbol
                            : value_name(data_address_of(ml, variable).pointer.ref);
}

/* The object is the variable, or a temporary that lives as long. */
static void destroy_at_exit(Lowering *lw, LValue object, const VarDecl *variable) {
    ModuleLowering *ml = lw->module;
    if (!has_destructor(object.type))
        return;
    const char *owner = symbol_of_variable(ml, variable);
    if (type_is_array(object.type))
        symbol_register_at_exit(lw, array_destructor(ml, object), ir_const_null(lw->ir->ptr),
                                owner);
    else
        symbol_register_at_exit(lw, symbol_of_function(ml, cxx_destructor(ml, object.type)),
                                object.address.pointer, owner);
}

static void initialize(Lowering *lw, const VarDecl *variable) {
    const Type *type = variable->type, *element = type_base_element(type);
    LValue object = lvalue_at(lw, data_address_of(lw->module, variable), type);
    if (cxx_is_initialized_dynamically(lw->module, variable))
        initialize_object(lw, variable->init, variable, object);
    bool is_destroyed = is_destroyed_at_exit(lw->module, variable);
    if (is_destroyed)
        destroy_at_exit(lw, object, variable);
    bool may_change = !type->qualifiers.is_const || type->reference || is_destroyed ||
                      (type_is_cxx_class(element) && element->record->cxx->has_mutable_member);
    if (!may_change && is_optimizing(lw->module))
        ir_call(lw->b, ir_intrinsic(lw->ir, "llvm.invariant.start", IR_TYPES(lw->ir->ptr)),
                IR_VALUES(ir_const_int(lw->ir->i64, (int64_t)type->size), object.address.pointer),
                "");
}

/* The symbol of something that belongs to the variable, such as its guard. */
static const char *companion_name(ModuleLowering *ml, const VarDecl *variable, const char *kind,
                                  const char *ending) {
    const char *name = symbol_of_variable(ml, variable);
    return string_starts_with(name, "_Z")
               ? arena_printf(ml->arena, "_Z%s%s%s", kind, name + 2, ending)
               : arena_printf(ml->arena, "_Z%s%zu%s%s", kind, strlen(name), name, ending);
}

static Address add_zeroed(ModuleLowering *ml, const char *name, const IrType *type,
                          unsigned alignment, LLVMLinkage linkage) {
    IrValue global = ir_add_global(ml->ir, name, type);
    LLVMSetInitializer(global.ref, ir_const_null(type).ref);
    LLVMSetLinkage(global.ref, linkage);
    symbol_settle_locality(ml, global.ref);
    LLVMSetAlignment(global.ref, alignment);
    return (Address){global, type, alignment};
}

static bool is_constant_temporary(const Expr *temporary) {
    return !(type_is_array(temporary->type) &&
             type_is_retainable(type_base_element(temporary->type)) &&
             type_is_nontrivial(temporary->type)) &&
           expr_folds(temporary->operand, (Folding){.mode = FOLD_INITIALIZER});
}

/* From C++17 a scalar that needs no conversion keeps its own type. */
static bool is_only_seen_as_const(const ModuleLowering *ml, const Expr *value) {
    return ml->options->cxx_year >= 2017 && !type_is_aggregate(value->type) &&
           (value->kind != EXPR_CAST || value->cast.is_explicit || value->cast.kind == CAST_NO_OP);
}

static bool is_const_temporary(const ModuleLowering *ml, const Expr *temporary) {
    const Type *type = temporary->type, *reference = temporary->extended_by->type;
    if (!ml->edition->temporaries_keep_const)
        return type->qualifiers.is_const && (type->qualifiers.ownership == OWNERSHIP_STRONG ||
                                             !is_only_seen_as_const(ml, temporary->operand));
    if (type->kind == TYPE_RECORD && type->record->cxx->has_mutable_member)
        return false;
    bool is_bound_whole = reference->reference && type_same(reference->pointee, type);
    return (is_bound_whole ? reference->pointee : type)->qualifiers.is_const;
}

Address cxx_static_storage(ModuleLowering *ml, const Expr *temporary) {
    const Type *type = temporary->type;
    const VarDecl *reference = temporary->extended_by;
    unsigned index = temporary->extension_index;
    bool is_shared = reference->linkage == LINKAGE_EXTERNAL &&
                     (reference->home || reference->storage == STORAGE_STATIC_LOCAL);
    if (is_shared || index > 10 ||
        (!is_constant_temporary(temporary) && !expr_needs_run_time(temporary)))
        refuse(ml, temporary->loc,
               "a static C++ reference to a temporary that may be constant, or is shared");
    const char *name = companion_name(ml, reference, "GR",
                                      index ? arena_printf(ml->arena, "%u_", index - 1) : "_");
    Address address = {ir_find_symbol(ml->ir, name), lower_memory_type(ml, type), type->align};
    if (address.pointer.ref)
        return address;
    IrValue value = is_constant_temporary(temporary)
                        ? constant_initializer(ml, NULL, temporary->operand, type)
                        : NO_VALUE;
    address.pointer = add_zeroed(ml, name, value.ref ? value.type : address.element, type->align,
                                 LLVMInternalLinkage)
                          .pointer;
    if (value.ref) {
        LLVMSetInitializer(address.pointer.ref, value.ref);
        LLVMSetGlobalConstant(address.pointer.ref,
                              is_const_temporary(ml, temporary) && !has_destructor(type));
    }
    return address;
}

LValue cxx_static_temporary(Lowering *lw, const Expr *temporary) {
    LValue object = lvalue_at(lw, cxx_static_storage(lw->module, temporary), temporary->type);
    bool is_set = is_constant_temporary(temporary);
    if (!is_set && object.type->qualifiers.ownership == OWNERSHIP_UNRETAINED)
        lower_into(lw, temporary->operand, object.address);
    else if (!is_set)
        initialize_object(lw, temporary->operand, NULL, object);
    destroy_at_exit(lw, object, temporary->extended_by);
    return object;
}

/* --- Guards --- */

static IrValue call_guard_function(Lowering *lw, const char *name, const IrType *result,
                                   IrValue guard) {
    IrCallee function = runtime_function(
        lw->module, name, ir_function_type(lw->ir, result, IR_TYPES(lw->ir->ptr), false));
    ir_add_function_attribute(lw->ir, function.pointer.ref, "nounwind");
    return runtime_call_nounwind(lw, function, &guard, 1, "");
}

static void abort_guard(Lowering *lw, const Cleanup *cleanup) {
    call_guard_function(lw, "__cxa_guard_abort", lw->ir->void_type, cleanup->address.pointer);
}

static void initialize_under_lock(Lowering *lw, const VarDecl *variable, Address guard,
                                  IrBlock end) {
    IrValue is_first = call_guard_function(lw, "__cxa_guard_acquire", lw->ir->i32, guard.pointer);
    IrBlock init = ir_new_block(lw->b, "init");
    ir_cond_br(lw->b, ir_test_not_null(lw->b, is_first, "tobool"), init, end);
    cleanup_push(lw, (Cleanup){.emit = abort_guard, .paths = ON_UNWIND, .address = guard});
    ir_enter_block(lw->b, init);
    initialize(lw, variable);
    cleanup_pop(lw);
    call_guard_function(lw, "__cxa_guard_release", lw->ir->void_type, guard.pointer);
}

/* Arm's guard is a word, of which only the lowest bit counts. An instance is initialised before
 * there are threads, and counts as done from the start, in case its initialiser leads back to it.
 */
static void initialize_once(Lowering *lw, const VarDecl *variable) {
    bool is_global = variable->storage == STORAGE_GLOBAL;
    Ir *ir = lw->ir;
    const Target *target = &lw->options->target;
    bool is_locked = !lw->options->unguarded_statics && !variable->is_instance;
    bool is_shared = variable->linkage == LINKAGE_EXTERNAL, is_byte = !is_locked && !is_shared;
    bool is_arm = !is_byte && (target_is_arm32(target) || target->arch == ARCH_ARM64);
    const IrType *type = is_byte ? ir->i8 : is_arm ? ir->intptr : ir->i64;
    LLVMValueRef symbol = data_address_of(lw->module, variable).pointer.ref;
    Address guard = add_zeroed(lw->module, companion_name(lw->module, variable, "GV", ""), type,
                               ir_alignment_of(ir, type), LLVMGetLinkage(symbol));
    LLVMSetVisibility(guard.pointer.ref, LLVMGetVisibility(symbol));
    if (is_global && target->object_format == OBJECT_ELF)
        LLVMSetComdat(guard.pointer.ref, LLVMGetComdat(symbol));
    else if (is_shared && !target_is_darwin(target))
        ir_set_own_comdat(ir, guard.pointer.ref);
    guard.element = ir->i8;
    IrValue state = ir_load(lw->b, guard, "");
    if (is_locked)
        LLVMSetOrdering(state.ref, LLVMAtomicOrderingAcquire);
    if (is_arm)
        state = ir_binary(lw->b, LLVMAnd, IR_NO_FLAGS, state, ir_const_int(ir->i8, 1), "");
    IrBlock end = ir_new_block(lw->b, "init.end"), check = ir_new_block(lw->b, "init.check");
    IrValue is_new = ir_test_null(lw->b, state, "guard.uninitialized");
    if (is_global)
        ir_cond_br(lw->b, is_new, check, end);
    else
        ir_cond_br_rarely(lw->b, is_new, check, end);
    ir_enter_block(lw->b, check);
    if (is_locked) {
        initialize_under_lock(lw, variable, guard, end);
    } else if (is_global) {
        ir_store(lw->b, ir_const_int(ir->i8, 1), guard);
        initialize(lw, variable);
    } else {
        initialize(lw, variable);
        ir_store(lw->b, ir_const_int(ir->i8, 1), guard);
    }
    ir_enter_block(lw->b, end);
}

void cxx_start_static_local(Lowering *lw, const VarDecl *variable) {
    if (needs_code(lw->module, variable) && is_reachable(lw))
        initialize_once(lw, variable);
}

/* --- Globals --- */

/* One that units share runs by itself, under a guard, and goes if the linker drops the variable. */
static void start_shared_global(Lowering *lw, const VarDecl *variable) {
    IrValue symbol = data_address_of(lw->module, variable).pointer;
    initialize_once(lw, variable);
    LLVMComdatRef group = LLVMGetComdat(symbol.ref);
    symbol_run_before_main(lw->module, lw->b->function.pointer, group ? symbol : NO_VALUE);
    if (group && lw->options->target.object_format == OBJECT_ELF) {
        LLVMSetComdat(lw->b->function.pointer.ref, group);
        symbol_mark_used(lw->module, symbol.ref);
    }
}

void cxx_start_global(ModuleLowering *ml, const VarDecl *variable) {
    if (variable->home == HOME_ELSEWHERE || !needs_code(ml, variable))
        return;
    Lowering *lw = symbol_begin_initializer(ml, "__cxx_global_var_init");
    if (variable->home) {
        start_shared_global(lw, variable);
    } else {
        map_put_pointer(ml->arena, &ml->initializers, variable,
                        arena_copy(ml->arena, &lw->b->function, sizeof(IrCallee)));
        initialize(lw, variable);
    }
    function_end(lw, variable->loc);
}

static const char *unit_initializer_name(ModuleLowering *ml) {
    const char *slash = strrchr(ml->unit->file, '/');
    const char *file = ml->options->main_file_name ? ml->options->main_file_name
                       : slash                     ? slash + 1
                                                   : ml->unit->file;
    char *name = arena_strdup(ml->arena, string_equal(file, "<stdin>") ? "-" : file);
    for (char *each = name; *each; each++)
        if (!isalnum((unsigned char)*each) && *each != '.')
            *each = '_';
    return arena_printf(ml->arena, "_GLOBAL__sub_I_%s", name);
}

void cxx_finish_module(ModuleLowering *ml) {
    Lowering *lw = NULL;
    IrValue pool = NO_VALUE;
    Reason reason = BECAUSE(SPEC_AUTORELEASEPOOL, "a pool for the initialisers of the globals");
    for (size_t i = 0; i < ml->unit->definitions.count; i++) {
        const TopLevel *top = &ml->unit->definitions.items[i];
        const IrCallee *code =
            top->kind == TOP_VARIABLE ? map_get_pointer(&ml->initializers, top->variable) : NULL;
        if (code && !lw) {
            lw = symbol_begin_initializer(ml, unit_initializer_name(ml));
            if (ml->options->arc)
                pool = arc_call(lw, ARC_POOL_PUSH, NULL, 0, reason);
        }
        if (code)
            runtime_call(lw, *code, NULL, 0, "");
    }
    if (!lw)
        return;
    if (pool.ref)
        arc_call(lw, ARC_POOL_POP, &pool, 1, reason);
    symbol_run_before_main(ml, lw->b->function.pointer, NO_VALUE);
    function_end(lw, ml->loc);
}
