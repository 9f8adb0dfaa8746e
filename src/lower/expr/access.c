/* Reading, writing and copying objects in memory, and making temporaries. */
#include "lower/access.h"

#include "lower/arc.h"
#include "lower/builtin.h"
#include "lower/cxx.h"
#include "lower/destroy.h"
#include "lower/expr/parts.h"
#include "lower/ptrauth.h"
#include "lower/runtime_call.h"
#include "lower/tbaa.h"
#include "lower/types.h"

LValue lvalue_at(Lowering *lw, Address address, const Type *type) {
    return (LValue){.address = address, .type = type, .tbaa = tbaa_of_type(lw->module, type)};
}

Address address_of_pointee(Lowering *lw, IrValue pointer, const Type *pointee) {
    return (Address){pointer, lower_memory_type(lw->module, pointee),
                     pointee_alignment(lw->module, pointee)};
}

Address address_merge(Lowering *lw, Address first, IrBlock first_block, Address second,
                      IrBlock second_block, const char *name) {
    IrValue phi = ir_phi(lw->b, first.pointer.type, name);
    ir_add_incoming(phi, first.pointer, first_block);
    ir_add_incoming(phi, second.pointer, second_block);
    return (Address){phi, first.element,
                     first.alignment < second.alignment ? first.alignment : second.alignment};
}

Address temporary(Lowering *lw, const Type *type, const char *name) {
    return ir_alloca(lw->b, lower_memory_type(lw->module, type), type->align, name);
}

Slot temporary_slot(Lowering *lw, const Type *type, const char *name) {
    return (Slot){temporary(lw, type, name), .is_volatile = type->qualifiers.is_volatile};
}

Slot slot_for(LValue target) {
    return (Slot){target.address, .is_volatile = target.type->qualifiers.is_volatile,
                  .is_destroyed_elsewhere = true};
}

static void mark_lifetime(Lowering *lw, const char *intrinsic, Address storage) {
    IrCallee marker = ir_intrinsic(lw->ir, intrinsic, IR_TYPES(lw->ir->ptr));
    runtime_call_nounwind(lw, marker, &storage.pointer, 1, "");
}

bool lifetime_start(Lowering *lw, Address storage) {
    if (lw->options->lifetime_markers)
        mark_lifetime(lw, "llvm.lifetime.start", storage);
    return lw->options->lifetime_markers;
}

void lifetime_end(Lowering *lw, Address storage) {
    mark_lifetime(lw, "llvm.lifetime.end", storage);
}

static void emit_lifetime_end(Lowering *lw, const Cleanup *cleanup) {
    lifetime_end(lw, cleanup->address);
}

Cleanup lifetime_end_cleanup(Address storage) {
    return (Cleanup){.emit = emit_lifetime_end,
                     .paths = ON_EXIT_OR_UNWIND,
                     .is_lifetime_marker = true,
                     .address = storage};
}

static bool is_stored_as_byte(const Type *type) {
    return type_is_bool(type->kind == TYPE_ATOMIC ? type->element : type);
}

IrValue scalar_to_memory(Lowering *lw, IrValue value, const Type *type) {
    if (!is_stored_as_byte(type))
        return value;
    return ir_int_cast(lw->b, value, lw->ir->i8, false,
                       lw->edition->old_bool_names ? "frombool" : "storedv");
}

IrValue scalar_from_memory(Lowering *lw, IrValue value, const Type *type) {
    if (!is_stored_as_byte(type))
        return value;
    if (lw->edition->tests_loaded_bools && !is_optimizing(lw->module))
        return ir_test_not_null(lw->b, value, "loadedv");
    return ir_cast(lw->b, LLVMTrunc, value, lw->ir->i1,
                   lw->edition->old_bool_names ? "tobool" : "loadedv");
}

static void mark_access(Lowering *lw, LLVMValueRef access, LValue lvalue) {
    if (lvalue.type->qualifiers.is_volatile && lw->options->ms_volatile)
        refuse(lw->module, NO_LOC, "a volatile access under -fms-volatile");
    LLVMSetVolatile(access, lvalue.type->qualifiers.is_volatile);
    tbaa_tag(lw->module, access, lvalue.tbaa);
}

static void mark_as_zero_or_one(Ir *ir, IrValue load) {
    LLVMMetadataRef bounds[] = {LLVMValueAsMetadata(ir_const_int(load.type, 0).ref),
                                LLVMValueAsMetadata(ir_const_int(load.type, 2).ref)};
    ir_set_metadata(ir, load.ref, "range", LLVMMDNodeInContext2(ir->context, bounds, 2));
    ir_set_metadata(ir, load.ref, "noundef", NULL);
}

IrValue load_scalar(Lowering *lw, LValue source) {
    if (source.type->kind == TYPE_ATOMIC)
        return atomic_load(lw, source, NO_SLOT).scalar;
    if (source.type->kind == TYPE_VECTOR)
        return vector_load(lw, source);
    IrValue value = ir_load(lw->b, source.address, "");
    mark_access(lw, value.ref, source);
    if (source.type->reference)
        cxx_mark_reference_load(lw, value, source.type);
    if (type_is_bool(source.type) && is_optimizing(lw->module))
        mark_as_zero_or_one(lw->ir, value);
    return scalar_from_memory(lw, value, source.type);
}

static void store_plainly(Lowering *lw, IrValue value, LValue target, bool is_initialization) {
    if (target.type->kind == TYPE_VECTOR) {
        vector_store(lw, value, target);
        return;
    }
    value = scalar_to_memory(lw, value, target.type);
    if (target.type->kind == TYPE_ATOMIC)
        atomic_store(lw, rvalue_scalar(value), target, is_initialization);
    else
        mark_access(lw, ir_store(lw->b, value, target.address), target);
}

void store_scalar(Lowering *lw, IrValue value, LValue target) {
    store_plainly(lw, value, target, true);
}

IrValue load_lvalue(Lowering *lw, LValue source) {
    if (source.kind == LVALUE_BIT_FIELD)
        return load_bit_field(lw, source);
    if (source.kind != LVALUE_SIMPLE)
        return vector_load(lw, source);
    if (source.is_signed_selector)
        return ptrauth_authenticate(lw, POINTER_TO_SELECTOR, load_scalar(lw, source),
                                    source.address);
    if (source.type->qualifiers.ownership != OWNERSHIP_WEAK)
        return load_scalar(lw, source);
    Reason reason =
        BECAUSE(SPEC_OWNERSHIP_SEMANTICS, "the weak reference's object, if it is still alive");
    if (!lw->options->arc)
        return arc_load_weak(lw, source.address, reason);
    return arc_release_later(
        lw, arc_load_weak_retained(lw, source.address, reason),
        BECAUSE(SPEC_OWNERSHIP_SEMANTICS, "the weakly read object after the full expression"));
}

static IrValue store_lvalue(Lowering *lw, IrValue value, LValue target, bool is_initialization,
                            bool wants_result) {
    if (target.kind == LVALUE_BIT_FIELD)
        return store_bit_field(lw, value, target, wants_result);
    if (target.kind != LVALUE_SIMPLE) {
        vector_store(lw, value, target);
        return value;
    }
    if (target.is_signed_selector)
        refuse(lw->module, NO_LOC, "this change to a signed selector");
    Reason reason = BECAUSE(SPEC_OWNERSHIP_SEMANTICS, "the value being stored");
    switch (target.type->qualifiers.ownership) {
    case OWNERSHIP_STRONG:
        if (is_initialization)
            store_scalar(lw, arc_retain(lw, target.type, value, reason).value, target);
        else
            arc_store_strong(lw, target, value, reason);
        break;
    case OWNERSHIP_WEAK:
        if (is_initialization)
            arc_init_weak(lw, target.address, value, reason);
        else
            arc_store_weak(lw, target.address, value, reason);
        break;
    case OWNERSHIP_AUTORELEASING:
        store_scalar(lw, arc_retain_autorelease(lw, target.type, value, reason), target);
        break;
    case OWNERSHIP_NONE:
    case OWNERSHIP_UNRETAINED: store_plainly(lw, value, target, is_initialization); break;
    }
    return value;
}

IrValue assign_lvalue(Lowering *lw, IrValue value, LValue target, bool wants_result) {
    return store_lvalue(lw, value, target, false, wants_result);
}

void initialize_lvalue(Lowering *lw, IrValue value, LValue target) {
    store_lvalue(lw, value, target, true, false);
}

RValue load_temporary(Lowering *lw, Address address, const Type *type) {
    switch (type_evaluation_kind(type)) {
    case EVALUATION_SCALAR: return rvalue_scalar(load_scalar(lw, lvalue_at(lw, address, type)));
    case EVALUATION_COMPLEX: return complex_load(lw, lvalue_at(lw, address, type));
    case EVALUATION_AGGREGATE: break;
    }
    return rvalue_aggregate(address);
}

static IrValue size_in_bytes(Lowering *lw, const Type *type) {
    if (!type_is_variable_size(type))
        return ir_const_int(lw->ir->intptr, (int64_t)type->size);
    IrValue count = vla_element_count(lw, &type);
    if (type->size == 1)
        return count;
    return ir_binary(lw->b, LLVMMul, IR_NUW, count, size_in_bytes(lw, type), "");
}

static bool is_empty_class(const Type *type) {
    return type_is_cxx_class(type) && type->record->cxx->is_empty;
}

void copy_aggregate(Lowering *lw, LValue to, LValue from, const Type *type, bool is_volatile) {
    if (is_empty_class(type))
        return;
    IrValue size = size_in_bytes(lw, type);
    tbaa_tag_copy(lw->module, ir_memcpy(lw->b, to.address, from.address, size, is_volatile), type);
}

void assign_aggregate(Lowering *lw, LValue to, LValue from, const Type *type) {
    if (is_empty_class(type))
        return;
    IrValue size = ir_const_int(lw->ir->intptr, (int64_t)type->record->cxx->data_size);
    tbaa_tag_copy(
        lw->module,
        ir_memcpy(lw->b, to.address, from.address, size, type->record->has_volatile_member), type);
}

void zero_fill(Lowering *lw, Address address, const Type *type) {
    if (is_empty_class(type))
        return;
    address = ir_address_as(lw->b, address, lw->ir->i8);
    IrValue size = size_in_bytes(lw, type);
    if (!ir_is_null(size))
        ir_memset(lw->b, address, ir_const_null(lw->ir->i8), size, false);
}
