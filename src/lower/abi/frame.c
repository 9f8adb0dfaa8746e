/* The callee's side of a call: taking in the parameters, and giving back the result. */
#include "lower/abi/coerce.h"
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/builtin.h"
#include "lower/local.h"
#include "lower/tbaa.h"
#include "lower/types.h"
#include "support/text.h"

typedef struct {
    const VarDecl *variable;
    const SignatureEntry *entry;
    const Type *type; /* as it arrives: promoted, if the function has no prototype */
} Incoming;

static IrValue ir_argument(Lowering *lw, const SignatureEntry *entry, unsigned part) {
    return ir_parameter(lw->b->function, entry->ir_index + part);
}

static void mark_argument(Lowering *lw, const SignatureEntry *entry, const char *attribute,
                          uint64_t value) {
    ir_add_attribute(lw->b->function.pointer.ref, entry->ir_index + 1,
                     ir_attribute(lw->ir, attribute, value));
}

static bool is_scalar(const Type *type) {
    return type_evaluation_kind(type) == EVALUATION_SCALAR;
}

/* --- Parameters --- */

/* What the declaration of a pointer promises, which only a definition states. */
static void mark_pointer(Lowering *lw, const Incoming *in) {
    const VarDecl *variable = in->variable;
    if (attribute_has(&variable->attributes, ATTR_NONNULL))
        mark_argument(lw, in->entry, "nonnull", 0);
    if (variable->type->qualifiers.is_restrict)
        mark_argument(lw, in->entry, "noalias", 0);
    if (!variable->is_static_array)
        return;
    const Type *array = variable->original_type;
    bool is_old = lw->edition->omits_static_array_alignment;
    if (!is_old)
        mark_argument(lw, in->entry, "align", pointee_alignment(lw->module, array->element));
    if (array->size)
        mark_argument(lw, in->entry, "dereferenceable", array->size);
    else if (!is_old || array->kind != TYPE_ARRAY)
        mark_argument(lw, in->entry, "nonnull", 0);
}

static RValue demote(Lowering *lw, const Incoming *in, IrValue value) {
    const IrType *declared = lower_type(lw->module, in->variable->type);
    if (value.type->llvm == declared->llvm)
        return rvalue_scalar(ir_bitcast(lw->b, value, declared, ""));
    LLVMOpcode narrow = declared->kind == IR_FLOAT ? LLVMFPTrunc : LLVMTrunc;
    return rvalue_scalar(ir_cast(lw->b, narrow, value, declared, "arg.unpromote"));
}

static RValue received_at(Lowering *lw, const Incoming *in, Address address) {
    if (!is_scalar(in->type))
        return rvalue_aggregate(address);
    return demote(lw, in, load_scalar(lw, lvalue_at(lw, address, in->type)));
}

static Address storage_for(Lowering *lw, const Incoming *in, const char *name) {
    return ir_alloca(lw->b, lower_memory_type(lw->module, in->type), in->variable->align, name);
}

static IrValue size_value(Lowering *lw, uint64_t size) {
    return ir_const_int(lw->ir->intptr, (int64_t)size);
}

static RValue receive_in_memory(Lowering *lw, const Incoming *in) {
    Passing passing = in->entry->passing;
    Address address = {ir_argument(lw, in->entry, 0), lower_memory_type(lw->module, in->type),
                       passing.alignment};
    if (!passing.is_realigned || is_scalar(in->type))
        return received_at(lw, in, address);
    Address aligned = temporary(lw, in->type, "coerce");
    ir_memcpy(lw->b, aligned, address, size_value(lw, in->type->size), false);
    return rvalue_aggregate(aligned);
}

static void receive_members(Lowering *lw, const Incoming *in, Address storage) {
    const IrType *type = in->entry->passing.type;
    uint64_t room = ir_size_of(lw->ir, storage.element);
    bool fits = ir_size_of(lw->ir, type) <= room;
    Address members = fits ? ir_address_as(lw->b, storage, type)
                           : ir_alloca(lw->b, type, storage.alignment, "coerce");
    for (unsigned i = 0; i < type->count; i++) {
        IrValue member = ir_argument(lw, in->entry, i);
        ir_set_name(member.ref, arena_printf(lw->arena, "%s.coerce%u", in->variable->name, i));
        ir_store(lw->b, member, ir_field(lw->b, members, i, ""));
    }
    if (!fits)
        ir_memcpy(lw->b, storage, members, ir_const_int(lw->ir->i64, (int64_t)room), false);
}

static RValue receive_coerced(Lowering *lw, const Incoming *in) {
    Passing passing = in->entry->passing;
    Address storage = storage_for(lw, in, in->variable->name);
    Address part = coerce_part(lw, storage, passing);
    if (in->entry->ir_count > 1) {
        receive_members(lw, in, part);
    } else {
        IrValue value = ir_argument(lw, in->entry, 0);
        ir_set_name(value.ref, arena_printf(lw->arena, "%s.coerce", in->variable->name));
        coerce_store(lw, value, part, in->type->size - passing.offset, false);
    }
    return received_at(lw, in, storage);
}

static RValue receive_fields(Lowering *lw, const Incoming *in) {
    LValue record = lvalue_at(lw, storage_for(lw, in, "tmp"), in->type);
    const FieldVec *fields = &in->type->record->fields;
    unsigned part = 0;
    for (size_t i = 0; i < fields->count; i++) {
        LValue field = lvalue_field(lw, record, fields->items[i]);
        IrValue value = ir_argument(lw, in->entry, part++);
        if (field.type->kind == TYPE_COMPLEX)
            complex_store(lw, rvalue_complex(value, ir_argument(lw, in->entry, part++)), field);
        else
            store_scalar(lw, value, field);
    }
    for (unsigned i = 0; i < part; i++)
        ir_set_name(ir_argument(lw, in->entry, i).ref,
                    arena_printf(lw->arena, "%s.%u", in->variable->name, i));
    return rvalue_aggregate(record.address);
}

static RValue receive(Lowering *lw, const Incoming *in) {
    const SignatureEntry *entry = in->entry;
    if (entry_is_plain(lw->module, entry)) {
        if (type_is_pointer(in->type))
            mark_pointer(lw, in);
        return demote(lw, in, ir_argument(lw, entry, 0));
    }
    switch (entry->passing.kind) {
    case PASS_NOTHING: return rvalue_aggregate(temporary(lw, in->type, "tmp"));
    case PASS_BY_FIELDS: return receive_fields(lw, in);
    case PASS_ON_STACK:
    case PASS_BY_ADDRESS: return receive_in_memory(lw, in);
    default: return receive_coerced(lw, in);
    }
}

/* A debugger finds a parameter that stays in the caller's memory through this variable. */
static void keep_address(Lowering *lw, const VarDecl *variable, Address address) {
    ir_set_name(address.pointer.ref, variable->name);
    const Type *type = type_pointer_to(lw->module->unit->types, variable->type);
    Address slot = temporary(lw, type, arena_printf(lw->arena, "%s.indirect_addr", variable->name));
    store_scalar(lw, address.pointer, lvalue_at(lw, slot, type));
}

static Address make_return_slot(Lowering *lw) {
    const SignatureEntry *result = &lw->signature->result;
    if (type_is_void(result->type))
        return NO_ADDRESS;
    const IrType *type = lower_type(lw->module, result->type);
    if (!passing_is_in_memory(result->passing))
        return ir_alloca(lw->b, type, lw->result_type->align, "retval");
    IrValue pointer = ir_argument(lw, result, 0);
    ir_set_name(pointer.ref, "agg.result");
    if (!lw->is_thunk)
        mark_argument(lw, result, "noalias", 0);
    if (result->passing.is_address_kept)
        ir_store(lw->b, pointer,
                 ir_alloca(lw->b, pointer.type, lw->options->target.pointer_size, "result.ptr"));
    return (Address){pointer, type, result->passing.alignment};
}

/* Reaching the end of a program's main function returns zero (C17 5.1.2.2.3). */
static bool returns_zero_by_default(const Lowering *lw) {
    return lw->function && !lw->block && function_is_main(lw->function) &&
           lw->result_type->kind == TYPE_INT;
}

void frame_enter(Lowering *lw, const VarDecl *const *parameters, size_t count) {
    lw->return_slot = make_return_slot(lw);
    if (returns_zero_by_default(lw))
        ir_store(lw->b, ir_const_null(lw->return_slot.element), lw->return_slot);
    const SignatureEntry *entries = lw->signature->parameters;
    RValue *values = ARENA_ARRAY(lw->arena, RValue, count);
    for (size_t i = 0; i < count; i++) {
        const Type *declared = parameters[i]->type, *passed = entries[i].type;
        Incoming in = {parameters[i], &entries[i],
                       declared->kind == passed->kind ? declared : passed};
        values[i] = receive(lw, &in);
    }
    for (size_t n = 0; n < count; n++) {
        size_t i = signature_nth_in_order(lw->module, n, count);
        if (entries[i].passing.kind == PASS_BY_ADDRESS && values[i].kind == RVALUE_AGGREGATE)
            keep_address(lw, parameters[i], values[i].address);
        local_bind_parameter(lw, parameters[i], values[i]);
    }
}

/* --- The result --- */

static bool stores_result(const Lowering *lw, LLVMValueRef instruction) {
    return instruction && LLVMIsAStoreInst(instruction) &&
           LLVMGetOperand(instruction, 1) == lw->return_slot.pointer.ref &&
           LLVMTypeOf(LLVMGetOperand(instruction, 0)) == lw->return_slot.element->llvm;
}

static bool leaves_memory_alone(Lowering *lw, LLVMValueRef instruction) {
    if (LLVMIsABitCastInst(instruction) || ir_converted_pointer(instruction))
        return true;
    return lw->options->lifetime_markers && LLVMIsAIntrinsicInst(instruction) &&
           string_starts_with(value_name(LLVMGetCalledValue(instruction)), "llvm.lifetime.end");
}

/* The store whose value the return slot is certain to hold here, if that is plain to see. */
static LLVMValueRef find_last_result_store(Lowering *lw) {
    LLVMUseRef use = LLVMGetFirstUse(lw->return_slot.pointer.ref);
    if (!use || LLVMGetNextUse(use)) {
        LLVMValueRef last = LLVMGetLastInstruction(lw->b->block);
        while (last && leaves_memory_alone(lw, last))
            last = LLVMGetPreviousInstruction(last);
        return stores_result(lw, last) ? last : NULL;
    }
    LLVMValueRef store = LLVMGetUser(use);
    if (!stores_result(lw, store))
        return NULL;
    Map seen = {0};
    for (IrBlock block = lw->b->block; block != LLVMGetInstructionParent(store);) {
        LLVMValueRef entry = ir_sole_entry(block);
        if (!entry || map_get_pointer(&seen, block))
            return NULL;
        map_put_pointer(lw->arena, &seen, block, block);
        block = LLVMGetInstructionParent(entry);
    }
    return store;
}

static IrValue load_result(Lowering *lw) {
    Passing passing = lw->signature->result.passing;
    if (passing.offset || passing.type != lw->return_slot.element)
        return coerce_load(lw, coerce_part(lw, lw->return_slot, passing), passing.type);
    LLVMValueRef store = find_last_result_store(lw);
    if (!store)
        return ir_load(lw->b, lw->return_slot, "");
    IrValue value = {LLVMGetOperand(store, 0), passing.type};
    LLVMInstructionEraseFromParent(store);
    return value;
}

static IrValue load_whole(Lowering *lw, LValue source) {
    IrValue value = ir_load(lw->b, source.address, "");
    tbaa_tag(lw->module, value.ref, source.tbaa);
    return value;
}

/* clang copies a vector or a complex number in the caller's memory onto itself. */
static void rewrite_result_in_memory(Lowering *lw) {
    LValue slot = lvalue_at(lw, lw->return_slot, lw->result_type);
    if (is_scalar(lw->result_type))
        store_scalar(lw, load_whole(lw, slot), slot);
    else if (lw->result_type->kind == TYPE_COMPLEX)
        complex_store(lw, complex_load(lw, slot), slot);
}

void frame_return(Lowering *lw) {
    if (lw->signature->is_noreturn) {
        ir_unreachable(lw->b);
        return;
    }
    Passing passing = lw->signature->result.passing;
    IrValue result = NO_VALUE;
    if (passing_is_in_memory(passing))
        rewrite_result_in_memory(lw);
    else if (passing.kind != PASS_NOTHING)
        result = load_result(lw);
    if (result.ref && lw->autoreleases_result)
        result = arc_return_autoreleased(lw, (Owned){result});
    ir_ret(lw->b, result);
}
