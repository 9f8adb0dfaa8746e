/* The exceptions of C++ (Itanium ABI, "Exception Handling"). `throw` builds the object in memory
 * that the runtime provides. A handler is entered through __cxa_begin_catch, and has
 * __cxa_end_catch as its cleanup. The landing pads are those that @try uses. */
#include "lower/objc/exception.h"
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/cxx.h"
#include "lower/expr.h"
#include "lower/local.h"
#include "lower/objc/module.h"
#include "lower/ptrauth.h"
#include "lower/runtime/runtime.h"
#include "lower/runtime_call.h"
#include "lower/signature.h"
#include "lower/stmt.h"
#include "lower/symbol.h"
#include "lower/types.h"
#include "lower/unwind.h"

static IrCallee function_of_pointer(ModuleLowering *ml, const char *name, const IrType *result) {
    return runtime_function(ml, name,
                            ir_function_type(ml->ir, result, IR_TYPES(ml->ir->ptr), false));
}

static IrCallee plain_function(ModuleLowering *ml, const char *name) {
    return runtime_function(ml, name, ir_function_type(ml->ir, ml->ir->void_type, NULL, 0, false));
}

/* It catches the exception first, so that a terminate handler can look at it. */
IrCallee cxx_terminate_function(ModuleLowering *ml) {
    static const char name[] = "__clang_call_terminate";
    cxx_require_abi(ml);
    Ir *ir = ml->ir;
    const Type *parameter = type_void_pointer(ml->unit->types);
    const Signature *signature =
        signature_get(ml, &(SignatureRequest){.result = type_builtin(ml->unit->types, TYPE_VOID),
                                              .parameters = &parameter,
                                              .count = 1});
    IrValue existing = ir_find_symbol(ir, name);
    if (existing.ref)
        return (IrCallee){existing, signature_ir_type(signature)};
    IrCallee code = symbol_add_function(
        ml, &(GeneratedFunction){
                .name = name, .signature = signature, .linkage = LLVMLinkOnceODRLinkage});
    static const char *const attributes[] = {"noinline", "noreturn", "nounwind"};
    for (size_t i = 0; i < COUNT(attributes); i++)
        ir_add_function_attribute(ir, code.pointer.ref, attributes[i]);
    if (!target_is_darwin(&ml->options->target))
        ir_set_own_comdat(ir, code.pointer.ref);
    IrBuilder *b = ir_builder_open(ir, code);
    ir_set_name(LLVMBasicBlockAsValue(b->block), "");
    IrValue call = ir_call(b, function_of_pointer(ml, "__cxa_begin_catch", ir->ptr),
                           IR_VALUES(ir_parameter(code, 0)), "");
    ir_add_function_attribute(ir, call.ref, "nounwind");
    call = ir_call(b, plain_function(ml, "_ZSt9terminatev"), NULL, 0, "");
    ir_add_function_attribute(ir, call.ref, "noreturn");
    ir_add_function_attribute(ir, call.ref, "nounwind");
    ir_unreachable(b);
    ir_builder_close(b);
    return code;
}

/* --- throw --- */

static void call_without_return(Lowering *lw, IrCallee callee, const IrValue *arguments,
                                size_t count) {
    IrCallSite site = {.unwind = unwind_destination(lw)};
    if (site.unwind)
        site.normal = unreachable_block(lw);
    ir_add_function_attribute(lw->ir, ir_call_at(lw->b, site, callee, arguments, count, "").ref,
                              "noreturn");
    if (!site.unwind)
        ir_unreachable(lw->b);
}

static void free_exception(Lowering *lw, const Cleanup *cleanup) {
    runtime_call_nounwind(
        lw, function_of_pointer(lw->module, "__cxa_free_exception", lw->ir->void_type),
        cleanup->values, 1, "");
}

/* Apple's library aligned exceptions to a word only, until macOS 10.14 and iOS 12. */
static unsigned exception_alignment(ModuleLowering *ml) {
    const Target *target = &ml->options->target;
    Version version = target->os_version;
    bool is_old =
        target->os == OS_MACOS
            ? version.major == 10 && version.minor < 14
            : target_is_darwin(target) && version.major < (target->os == OS_WATCHOS ? 5U : 12U);
    return is_old ? 8 : 16;
}

void cxx_lower_throw(Lowering *lw, const Expr *expr) {
    ModuleLowering *ml = lw->module;
    Ir *ir = lw->ir;
    const Expr *value = expr->operand;
    if (!value) {
        call_without_return(lw, plain_function(ml, "__cxa_rethrow"), NULL, 0);
        return;
    }
    const Type *type = value->type;
    if (type->kind == TYPE_OBJECT_POINTER) {
        lower_object_throw(lw, expr->operand);
        return;
    }
    IrCallee allocate = runtime_function(
        ml, "__cxa_allocate_exception", ir_function_type(ir, ir->ptr, IR_TYPES(ir->intptr), false));
    IrValue exception = runtime_call_nounwind(
        lw, allocate, IR_VALUES(ir_const_int(ir->intptr, (int64_t)type->size)), "exception");
    ScopeDepth guard = cleanup_push_temporary(
        lw, (Cleanup){.emit = free_exception, .paths = ON_UNWIND, .values = {exception}});
    lower_into(lw, value,
               (Address){exception, lower_memory_type(ml, type), exception_alignment(ml)});
    cleanup_deactivate(lw, guard, exception.ref);
    IrValue type_info = cxx_type_info(ml, type->unqualified);
    IrValue destructor = type->kind == TYPE_RECORD && type_is_nontrivial(type)
                             ? symbol_of_function(ml, cxx_destructor(ml, type))
                             : ir_const_null(ir->ptr);
    destructor = ptrauth_constant(ml, POINTER_TO_FUNCTION, destructor);
    IrCallee raise = runtime_function(
        ml, "__cxa_throw",
        ir_function_type(ir, ir->void_type, IR_TYPES(ir->ptr, ir->ptr, ir->ptr), false));
    call_without_return(lw, raise, IR_VALUES(exception, type_info, destructor));
}

/* --- try --- */

static void end_catch_of_scalar(Lowering *lw, const Cleanup *cleanup) {
    (void)cleanup;
    runtime_call_nounwind(lw, plain_function(lw->module, "__cxa_end_catch"), NULL, 0, "");
}

/* The exception may have a destructor that throws. */
static void end_catch_of_class(Lowering *lw, const Cleanup *cleanup) {
    (void)cleanup;
    runtime_call_or_invoke(lw, plain_function(lw->module, "__cxa_end_catch"), NULL, 0, "");
}

static IrValue begin_catch(Lowering *lw, IrValue exception, bool may_be_class) {
    IrValue object = runtime_call_nounwind(
        lw, function_of_pointer(lw->module, "__cxa_begin_catch", lw->ir->ptr), &exception, 1, "");
    cleanup_push(lw, (Cleanup){.emit = may_be_class ? end_catch_of_class : end_catch_of_scalar,
                               .paths = ON_EXIT_OR_UNWIND});
    return object;
}

static const Type *caught_type(const VarDecl *parameter) {
    return (parameter->type->reference ? parameter->type->pointee : parameter->type)->unqualified;
}

/* It lies after the unwinder's header. One to a class may have been adjusted, and so is copied. */
static IrValue address_of_thrown_pointer(Lowering *lw, const Type *type, IrValue exception,
                                         IrValue value) {
    bool is_long =
        lw->options->exception_model == EXCEPTIONS_SEH && !lw->edition->short_seh_exception_header;
    int64_t header_size = is_long ? 64 : 32;
    if (type->pointee->kind != TYPE_RECORD)
        return ir_gep(lw->b, IR_GEP_PLAIN, lw->ir->i8, exception,
                      IR_VALUES(ir_const_int(lw->ir->i32, header_size)), "");
    Address copy = temporary(lw, type, "exn.byref.tmp");
    ir_store(lw->b, value, copy);
    return copy.pointer;
}

/* The runtime gives a pointer's value, and the address of anything else. */
static void initialize_parameter(Lowering *lw, const VarDecl *parameter, Address home) {
    const Type *type = parameter->type;
    IrValue exception = unwind_exception(lw);
    if (parameter->copy) {
        IrValue object = runtime_call_nounwind(
            lw, function_of_pointer(lw->module, "__cxa_get_exception_ptr", lw->ir->ptr), &exception,
            1, "");
        unwind_push_terminate(lw);
        cxx_copy_variable(lw, parameter, home, address_of_pointee(lw, object, type));
        unwind_pop_terminate(lw);
        begin_catch(lw, exception, true);
        return;
    }
    IrValue caught = begin_catch(lw, exception, caught_type(parameter)->kind == TYPE_RECORD);
    if (type->reference && type->pointee->kind == TYPE_POINTER)
        caught = address_of_thrown_pointer(lw, type->pointee, exception, caught);
    Reason reason = BECAUSE_OF(parameter->name, SPEC_EXCEPTIONS, "the exception that was caught");
    if (type->qualifiers.ownership == OWNERSHIP_STRONG)
        caught = arc_retain_object(lw, caught, reason).value;
    if (type->qualifiers.ownership == OWNERSHIP_WEAK)
        arc_init_weak(lw, home, caught, reason);
    else if (type_is_pointer(type))
        ir_store(lw->b, caught, home);
    else if (type->kind == TYPE_RECORD)
        copy_aggregate(lw, lvalue_at(lw, home, type),
                       lvalue_at(lw, address_of_pointee(lw, caught, type), type), type, false);
    else
        store_scalar(lw, load_temporary(lw, address_of_pointee(lw, caught, type), type).scalar,
                     lvalue_at(lw, home, type));
}

/* A handler around a constructor or destructor `rethrows` when it ends. */
static void lower_handler(Lowering *lw, const CatchClause *clause, IrBlock block, IrBlock done,
                          bool rethrows) {
    lw->module->loc = clause->loc;
    ir_enter_block_after_use(lw->b, block);
    CleanupScope scope = scope_enter(lw);
    if (clause->parameter) {
        Local local = local_allocate(lw, clause->parameter);
        initialize_parameter(lw, clause->parameter, local.storage);
        local_push_cleanups(lw, &local);
    } else {
        begin_catch(lw, unwind_exception(lw), true);
    }
    lower_stmt(lw, clause->body);
    if (rethrows && is_reachable(lw)) {
        runtime_call_or_invoke(lw, plain_function(lw->module, "__cxa_rethrow"), NULL, 0, "");
        ir_unreachable(lw->b);
        ir_suspend(lw->b);
    }
    scope_exit(lw, &scope);
    if (is_reachable(lw))
        ir_br(lw->b, done);
}

static IrValue handler_type(ModuleLowering *ml, const Type *type) {
    if (type->kind != TYPE_OBJECT_POINTER)
        return cxx_type_info(ml, type);
    if (type_is_class(type))
        refuse(ml, NO_LOC, "this C++ handler for an object");
    return objc_abi(ml)->exception_type(ml, type);
}

void cxx_lower_try(Lowering *lw, const Stmt *stmt, void (*protected)(Lowering *, const Stmt *)) {
    cxx_require_abi(lw->module);
    const CatchClause *clauses = stmt->try_catch.catches.items;
    size_t count = stmt->try_catch.catches.count;
    CatchHandler *handlers = ARENA_ARRAY(lw->arena, CatchHandler, count);
    for (size_t i = 0; i < count; i++) {
        handlers[i].block = ir_new_block(lw->b, "catch");
        if (clauses[i].parameter)
            handlers[i].type_info = handler_type(lw->module, caught_type(clauses[i].parameter));
    }
    unwind_push_catch(lw, handlers, count);
    protected(lw, stmt->try_catch.body);
    unwind_pop_catch(lw);
    if (!ir_block_is_used(handlers[0].block))
        return;
    IrBlock done = ir_new_block(lw->b, "try.cont");
    ir_jump(lw->b, done);
    for (size_t i = count; i-- > 0;)
        lower_handler(lw, &clauses[i], handlers[i].block, done,
                      stmt->try_catch.is_around_function && lw->function->member.base_symbol);
    ir_enter_block(lw->b, done);
}
