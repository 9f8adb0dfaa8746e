/* From evaluated arguments to the IR arguments of a call. */
#include "lower/abi/coerce.h"
#include "lower/access.h"
#include "lower/builtin.h"
#include "lower/call/arguments.h"
#include "lower/types.h"

static void push(Lowering *lw, Marshalled *out, IrValue value) {
    vec_push(lw->arena, &out->values, value);
}

static bool is_in_memory(const CallArg *argument) {
    return argument->is_uncopied || argument->value.kind == RVALUE_AGGREGATE;
}

static LValue place_of(Lowering *lw, const CallArg *argument) {
    return argument->is_uncopied ? argument->source
                                 : lvalue_at(lw, argument->value.address, argument->type);
}

static void copy_into(Lowering *lw, const CallArg *argument, Address address) {
    LValue target = lvalue_at(lw, address, argument->type);
    if (is_in_memory(argument)) {
        LValue source = lvalue_at(lw, place_of(lw, argument).address, argument->type);
        bool is_volatile = argument->is_uncopied ? argument->source.type->qualifiers.is_volatile
                                                 : argument->value.is_volatile;
        copy_aggregate(lw, target, source, argument->type, is_volatile);
    } else if (argument->value.kind == RVALUE_COMPLEX) {
        complex_store(lw, argument->value, target);
    } else {
        store_scalar(lw, argument->value.scalar, target);
    }
}

/* --- Arguments in memory --- */

/* What LLVM can tell of a pointer's alignment from the object that it points into. */
static unsigned evident_alignment(LLVMValueRef pointer) {
    pointer = ir_strip_conversions(pointer);
    if (LLVMIsAAllocaInst(pointer) || LLVMIsAGlobalVariable(pointer))
        return LLVMGetAlignment(pointer);
    return 1;
}

static bool is_first_part_of(LLVMValueRef pointer) {
    if (!LLVMIsAGetElementPtrInst(pointer))
        return false;
    for (int i = 1; i < LLVMGetNumOperands(pointer); i++)
        if (!LLVMIsNull(LLVMGetOperand(pointer, (unsigned)i)))
            return false;
    return true;
}

static bool can_realign(Lowering *lw, LLVMValueRef object) {
    if (LLVMIsAAllocaInst(object))
        return true;
    if (!LLVMIsAGlobalVariable(object) || LLVMIsDeclaration(object) || LLVMGetSection(object))
        return false;
    LLVMLinkage linkage = LLVMGetLinkage(object);
    const CompileOptions *options = lw->options;
    bool is_preemptible = options->target.object_format == OBJECT_ELF && !options->pie &&
                          options->relocation_model != RELOCATION_STATIC;
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage ||
           (linkage == LLVMExternalLinkage && !is_preemptible);
}

/* Raises the alignment of a variable that is ours to place, to spare a copy. */
static bool ensure_alignment(Lowering *lw, Address address, unsigned alignment) {
    LLVMValueRef object = ir_strip_conversions(address.pointer.ref);
    if (address.alignment >= alignment || evident_alignment(object) >= alignment)
        return true;
    while (is_first_part_of(object))
        object = ir_strip_conversions(LLVMGetOperand(object, 0));
    if (evident_alignment(object) < alignment && can_realign(lw, object))
        LLVMSetAlignment(object, alignment);
    return evident_alignment(object) >= alignment;
}

static bool can_pass_in_place(Lowering *lw, const CallArg *argument, Passing passing) {
    if (!is_in_memory(argument))
        return false;
    Address address = place_of(lw, argument).address;
    if (!ensure_alignment(lw, address, passing.alignment))
        return false;
    /* The callee may change what it is given, which must therefore not be a variable. */
    return !argument->is_uncopied || (passing.kind == PASS_ON_STACK &&
                                      address.alignment >= argument->type->unqualified->align);
}

static void marshal_in_memory(Lowering *lw, Marshalled *out, const CallArg *argument,
                              Passing passing) {
    if (can_pass_in_place(lw, argument, passing)) {
        push(lw, out, place_of(lw, argument).address.pointer);
        return;
    }
    Address copy = ir_alloca(lw->b, lower_memory_type(lw->module, argument->type),
                             passing.alignment, "byval-temp");
    if (lifetime_start(lw, copy))
        vec_push(lw->arena, &out->copies, copy);
    copy_into(lw, argument, copy);
    push(lw, out, copy.pointer);
}

/* --- Arguments in registers --- */

static void marshal_fields(Lowering *lw, Marshalled *out, const CallArg *argument) {
    LValue record = lvalue_at(lw, place_of(lw, argument).address, argument->type);
    const FieldVec *fields = &argument->type->record->fields;
    for (size_t i = 0; i < fields->count; i++) {
        LValue field = lvalue_field(lw, record, fields->items[i]);
        if (field.type->kind == TYPE_COMPLEX) {
            RValue parts = complex_load(lw, field);
            push(lw, out, parts.scalar);
            push(lw, out, parts.imaginary);
        } else {
            push(lw, out, load_scalar(lw, field));
        }
    }
}

static void marshal_members(Lowering *lw, Marshalled *out, Address source, const IrType *type) {
    uint64_t available = ir_size_of(lw->ir, source.element);
    if (available < ir_size_of(lw->ir, type)) {
        Address padded =
            ir_alloca(lw->b, type, source.alignment,
                      arena_printf(lw->arena, "%s.coerce", value_name(source.pointer.ref)));
        ir_memcpy(lw->b, padded, source, ir_const_int(lw->ir->i64, (int64_t)available), false);
        source = padded;
    }
    source = ir_address_as(lw->b, source, type);
    for (unsigned i = 0; i < type->count; i++)
        push(lw, out, ir_load(lw->b, ir_field(lw->b, source, i, ""), ""));
}

static void marshal_coerced(Lowering *lw, Marshalled *out, const CallArg *argument,
                            Passing passing) {
    Address source;
    if (is_in_memory(argument)) {
        source = place_of(lw, argument).address;
    } else {
        source = temporary(lw, argument->type, "coerce");
        copy_into(lw, argument, source);
    }
    source = coerce_part(lw, source, passing);
    if (passing_is_split(passing))
        marshal_members(lw, out, source, passing.type);
    else
        push(lw, out, coerce_load(lw, source, passing.type));
}

static IrValue plain_value(Lowering *lw, const CallArg *argument, const IrType *type) {
    IrValue value = argument->value.scalar;
    if (value.type->kind == IR_INTEGER && type->kind == IR_INTEGER)
        return ir_int_cast(lw->b, value, type, false, "");
    return ir_bitcast(lw->b, value, type, "");
}

void marshal_argument(Lowering *lw, Marshalled *out, const CallArg *argument,
                      const Signature *signature, size_t index) {
    const SignatureEntry *entry = &signature->parameters[index];
    Passing passing = entry->passing;
    if (entry_is_plain(lw->module, entry))
        push(lw, out, plain_value(lw, argument, passing.type));
    else if (passing_is_in_memory(passing))
        marshal_in_memory(lw, out, argument, passing);
    else if (passing.kind == PASS_BY_FIELDS)
        marshal_fields(lw, out, argument);
    else if (passing.kind != PASS_NOTHING)
        marshal_coerced(lw, out, argument, passing);
}
