/* The call or invoke itself, and its result. */
#include "lower/abi/attributes.h"
#include "lower/abi/coerce.h"
#include "lower/abi/shape.h"
#include "lower/access.h"
#include "lower/call/arguments.h"
#include "lower/cxx.h"
#include "lower/destroy.h"
#include "lower/ptrauth.h"
#include "lower/runtime_call.h"
#include "lower/symbol.h"
#include "lower/types.h"
#include "lower/unwind.h"

typedef struct {
    const Call *call;
    const SignatureEntry *result;
    Attributes declared;
    Marshalled arguments;
    Address result_memory;
    bool is_result_memory_marked; /* its lifetime ends with the call */
    IrValue instruction;
} Emission;

static void provide_result_memory(Lowering *lw, Emission *e) {
    e->result_memory = e->call->result.address;
    if (!e->result_memory.pointer.ref) {
        e->result_memory = temporary(lw, e->result->type, "tmp");
        e->is_result_memory_marked =
            e->call->is_result_unused && lifetime_start(lw, e->result_memory);
    }
    vec_push(lw->arena, &e->arguments.values, e->result_memory.pointer);
}

static bool callee_has(const Emission *e, const char *attribute) {
    LLVMValueRef function = LLVMIsAFunction(e->call->callee.ref);
    return function && ir_has_attribute(function, IR_FUNCTION_ATTRIBUTES, attribute);
}

/* A call without a prototype need not be variadic if the function turns out to match it. */
static IrCallee choose_callee(Lowering *lw, const Call *call) {
    const IrType *type = call->signature->ir_type;
    if (type->is_variadic && LLVMIsAFunction(call->callee.ref)) {
        const IrType *fixed =
            ir_function_type(lw->ir, type->element, type->members, type->count, false);
        if (call->signature->ir_count == type->count &&
            fixed == ir_symbol_contents(lw->ir, call->callee.ref))
            return (IrCallee){{call->callee.ref, ir_pointer_to(lw->ir, fixed)}, fixed};
    }
    return (IrCallee){call->callee, type};
}

/* When clang meets the definition of a function that was called without a prototype, it makes the
 * calls that fit anew, without their metadata and without any arguments too many. */
static bool is_remade_later(Lowering *lw, const Emission *e) {
    const FunctionDecl *function = e->call->function;
    if (!function || !symbol_is_provisional(lw->module, function))
        return false;
    LLVMTypeRef defined = LLVMGlobalGetValueType(e->call->callee.ref);
    if (e->arguments.values.count > LLVMCountParamTypes(defined))
        refuse(lw->module, lw->module->loc, "a call of '%s' with more arguments than it takes",
               function->name);
    return LLVMGetCalledFunctionType(e->instruction.ref) == defined;
}

static void mark_inlining_and_merging(Lowering *lw, const Emission *e) {
    LLVMValueRef instruction = e->instruction.ref;
    StmtAttributes stated =
        lw->attributed ? *lw->attributed->attributed.attributes : (StmtAttributes){0};
    bool flattens = lw->function && !lw->block &&
                    attribute_has(&lw->function->attributes, ATTR_FLATTEN) && !stated.no_inline &&
                    !attribute_has(&e->declared, ATTR_NOINLINE);
    if (flattens || stated.always_inline)
        ir_add_function_attribute(lw->ir, instruction, "alwaysinline");
    if (stated.no_inline)
        ir_add_function_attribute(lw->ir, instruction, "noinline");
    if (stated.no_merge || attribute_has(&e->declared, ATTR_NOMERGE))
        ir_add_function_attribute(lw->ir, instruction, "nomerge");
}

static void mark_call_site(Lowering *lw, const Emission *e) {
    LLVMValueRef instruction = e->instruction.ref;
    attributes_apply(lw->module, instruction, e->call->signature, &e->declared);
    attributes_apply_cxx(lw->module, instruction, e->call->signature, e->call->function);
    mark_inlining_and_merging(lw, e);
    if (e->call->is_builtin && e->call->function->is_replaceable)
        ir_add_function_attribute(lw->ir, instruction, "builtin");
    if (attribute_has(&e->declared, ATTR_NOT_TAIL_CALLED) && LLVMIsACallInst(instruction))
        LLVMSetTailCallKind(instruction, LLVMTailCallKindNoTail);
    if (e->call->function)
        attributes_forbid_builtin(lw->module, instruction, e->call->function);
    if (!is_remade_later(lw, e))
        runtime_mark_arc_exceptions(lw, instruction);
}

static void emit_instruction(Lowering *lw, Emission *e) {
    /* After an outlined @finally, clang allows for structured exceptions, which any call may raise.
     */
    bool may_unwind = lw->finally_owner ||
                      (!attributes_forbid_unwinding(&e->declared) && !callee_has(e, "nounwind"));
    IrCallSite site = {.unwind = may_unwind ? unwind_destination(lw) : NULL,
                       .funclet = unwind_current_funclet(lw)};
    if (site.unwind)
        site.normal = ir_new_block(lw->b, "invoke.cont");
    if (e->call->discriminator.ref)
        site.bundle = ptrauth_call_bundle(lw, e->call->discriminator);
    e->instruction = ir_call_at(lw->b, site, choose_callee(lw, e->call), e->arguments.values.items,
                                e->arguments.values.count, "");
    if (site.bundle)
        LLVMDisposeOperandBundle(site.bundle);
    if (site.unwind)
        ir_enter_block(lw->b, site.normal);
    if (e->instruction.type->kind != IR_VOID)
        ir_set_name(e->instruction.ref, "call");
    mark_call_site(lw, e);
}

/* --- The result --- */

static RValue undefined_value(Lowering *lw, const Type *type) {
    if (type_is_void(type))
        return rvalue_scalar(NO_VALUE);
    if (type_is_aggregate(type))
        return rvalue_aggregate(temporary(lw, type, "undef.agg.tmp"));
    if (type->kind != TYPE_COMPLEX)
        return rvalue_scalar(ir_const_undef(lower_type(lw->module, type)));
    IrValue part = ir_const_undef(lower_type(lw->module, type->element));
    return rvalue_complex(part, part);
}

static RValue coerced_result(Lowering *lw, const Emission *e) {
    const Type *type = e->result->type;
    Passing passing = e->result->passing;
    Slot slot = e->call->result;
    /* Another object may lie in the tail padding of one that is given. */
    uint64_t room = slot.address.pointer.ref && type_is_cxx_class(type)
                        ? type->record->cxx->data_size
                        : type->size;
    if (!slot.address.pointer.ref)
        slot = (Slot){.address = temporary(lw, type, "coerce")};
    if (!shape_is_empty(type))
        coerce_store(lw, e->instruction, coerce_part(lw, slot.address, passing),
                     room - passing.offset, slot.is_volatile);
    return load_temporary(lw, slot.address, type);
}

static RValue take_result(Lowering *lw, const Emission *e) {
    const Type *type = e->result->type;
    Passing passing = e->result->passing;
    if (passing.kind == PASS_NOTHING)
        return undefined_value(lw, type);
    if (passing_is_in_memory(passing))
        return load_temporary(lw, e->result_memory, type);
    if (entry_is_plain(lw->module, e->result))
        return rvalue_scalar(e->instruction);
    if (type->kind != TYPE_COMPLEX || passing.type != lower_type(lw->module, type))
        return coerced_result(lw, e);
    IrValue real = ir_extract_value(lw->b, e->instruction, 0, "");
    return rvalue_complex(real, ir_extract_value(lw->b, e->instruction, 1, ""));
}

static RValue never_return(Lowering *lw, const Emission *e) {
    if (e->is_result_memory_marked)
        cleanup_pop(lw);
    ir_unreachable(lw->b);
    ir_suspend(lw->b);
    ir_ensure_block(lw->b); /* the rest of the expression needs somewhere to go */
    return undefined_value(lw, e->result->type);
}

/* The function returns at once, so nothing may be left to do, nor any value be in its frame. */
static RValue return_from_tail_call(Lowering *lw, const Emission *e) {
    const Signature *signature = e->call->signature;
    bool is_plain = type_is_void(e->result->type) || entry_is_plain(lw->module, e->result);
    for (size_t i = 0; i < signature->count; i++)
        is_plain &= !passing_is_in_memory(signature->parameters[i].passing);
    if (!is_plain || !LLVMIsACallInst(e->instruction.ref) ||
        cleanups_do_more_than_end_lifetimes(lw))
        refuse(lw->module, NO_LOC, "a musttail call that has cleanups, or passes a struct");
    LLVMSetTailCallKind(e->instruction.ref, LLVMTailCallKindMustTail);
    ir_ret(lw->b, type_is_void(e->result->type) ? NO_VALUE : e->instruction);
    ir_suspend(lw->b);
    ir_ensure_block(lw->b);
    return undefined_value(lw, e->result->type);
}

/* alloc_align: the result is aligned as one of the arguments says. */
static void promise_alignment(Lowering *lw, const Emission *e) {
    Ir *ir = lw->ir;
    IrValue alignment = e->call->args->list.items[e->declared.alloc_align - 1].value.scalar;
    if (ir_is_const_int(alignment)) {
        uint64_t bytes = LLVMConstIntGetZExtValue(alignment.ref);
        if (bytes > 1 && is_power_of_two(bytes))
            ir_add_attribute(e->instruction.ref, IR_RESULT_ATTRIBUTES,
                             ir_attribute(ir, "align", bytes));
        return;
    }
    alignment = ir_int_cast(lw->b, alignment, ir->intptr, false, "casted.align");
    ir_assume_aligned(lw->b, IR_VALUES(e->instruction, alignment));
}

static RValue finish_call(Lowering *lw, const Emission *e) {
    const Type *type = e->result->type;
    writeback_finish(lw, e->call->args);
    RValue result = take_result(lw, e);
    if (e->declared.alloc_align)
        promise_alignment(lw, e);
    if (e->is_result_memory_marked)
        cleanup_pop(lw);
    for (size_t i = 0; i < e->arguments.copies.count; i++)
        lifetime_end(lw, e->arguments.copies.items[i]);
    if (type_is_owning_struct(type) && !e->call->result.is_destroyed_elsewhere)
        cleanup_push_temporary(lw, destroy_cleanup_for(lw, result.address, type,
                                                       BECAUSE(SPEC_STRUCT_FIELDS,
                                                               "the struct that a call returned")));
    return result;
}

RValue call_emit(Lowering *lw, const Call *call, LLVMValueRef *instruction) {
    Emission e = {.call = call, .result = &call->signature->result};
    if (call->function)
        e.declared = attributes_of_function(lw->module, call->function);
    else if (call->pointer)
        e.declared = call->pointer->attributes;
    e.declared.flags &= ~call->late_attributes;
    if (call->is_noexcept)
        attribute_add(&e.declared, ATTR_NOTHROW);
    if (passing_is_in_memory(e.result->passing))
        provide_result_memory(lw, &e);
    for (size_t i = 0; i < call->args->list.count; i++)
        marshal_argument(lw, &e.arguments, &call->args->list.items[i], call->signature, i);
    if (call->is_virtual) {
        Call *found = arena_copy(lw->arena, call, sizeof *call);
        found->callee =
            cxx_load_virtual_function(lw, call->function, call->args->list.items[0].value.scalar);
        e.call = found;
        e.declared.flags &= ~(UINT64_C(1) << ATTR_NORETURN | UINT64_C(1) << ATTR_NOMERGE);
    }
    call_hand_over_arguments(lw, call->args);
    if (e.is_result_memory_marked)
        cleanup_push_temporary(lw, lifetime_end_cleanup(e.result_memory));

    emit_instruction(lw, &e);
    if (instruction)
        *instruction = e.instruction.ref;
    if (ir_has_attribute(e.instruction.ref, IR_FUNCTION_ATTRIBUTES, "noreturn") ||
        callee_has(&e, "noreturn"))
        return never_return(lw, &e);
    return call->must_tail ? return_from_tail_call(lw, &e) : finish_call(lw, &e);
}
