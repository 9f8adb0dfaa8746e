/* The System V psABI for x86-64, section 3.2.3: each eightbyte of a value gets a class, and the
 * classes decide its registers. */
#include "lower/abi/x86_64.h"

#include "lower/abi/shape.h"
#include "lower/types.h"
#include "support/text.h"

typedef enum { NO_CLASS, INTEGER, SSE, SSE_UP, X87, X87_UP, COMPLEX_X87, MEMORY } Class;

typedef struct {
    Class low, high;
} Classes;

static const Classes in_memory = {MEMORY, MEMORY};

static bool is_darwin(const ModuleLowering *ml) {
    return target_is_darwin(&ml->options->target);
}

/* With AVX, wide vectors travel in registers; which processors have it is LLVM's knowledge. */
static void refuse_wide_vector_with_avx(ModuleLowering *ml) {
    static const char *const plain_cpus[] = {"x86-64", "x86-64-v2", "core2", "penryn", "nehalem"};
    const CompileOptions *options = ml->options;
    bool lacks_avx = !options->cpu;
    for (size_t i = 0; !lacks_avx && i < COUNT(plain_cpus); i++)
        lacks_avx = string_equal(options->cpu, plain_cpus[i]);
    for (size_t i = 0; i < options->features.count; i++)
        lacks_avx &= !string_starts_with(options->features.items[i], "+avx") &&
                     !string_starts_with(options->features.items[i], "+fma");
    if (!lacks_avx)
        refuse(ml, ml->loc, "a vector of more than 16 bytes passed where AVX may be enabled");
}

static Class merge_class(Class a, Class b) {
    if (a == b || b == NO_CLASS)
        return a;
    if (a == NO_CLASS)
        return b;
    if (a == MEMORY || b == MEMORY)
        return MEMORY;
    if (a == INTEGER || b == INTEGER)
        return INTEGER;
    return a >= X87 || b >= X87 ? MEMORY : SSE;
}

static Classes merge(Classes a, Classes b) {
    return (Classes){merge_class(a.low, b.low), merge_class(a.high, b.high)};
}

/* The class, for each eightbyte that a range of bits touches. */
static Classes covering(Class class, uint64_t first_bit, uint64_t bit_count) {
    return (Classes){first_bit < 64 ? class : NO_CLASS,
                     first_bit + bit_count > 64 ? class : NO_CLASS};
}

static Classes starting_at(Class class, uint64_t offset) {
    return covering(class, 8 * offset, 1);
}

static Classes classify(ModuleLowering *ml, const Type *type, uint64_t offset);

static Classes classify_vector(ModuleLowering *ml, const Type *type, uint64_t offset) {
    const Type *element = type->element;
    if (type->size <= 4)
        return covering(INTEGER, 8 * offset, 8 * type->size);
    if (type->size == 8) {
        if (element->kind == TYPE_DOUBLE)
            return in_memory;
        bool is_one_integer = is_darwin(ml) && element->size == 8;
        return covering(is_one_integer ? INTEGER : SSE, 8 * offset, 64);
    }
    if (type->size == 16)
        return (Classes){SSE, SSE_UP};
    refuse_wide_vector_with_avx(ml);
    return in_memory;
}

static Classes classify_complex(const Type *type, uint64_t offset) {
    if (type->element->kind == TYPE_LONG_DOUBLE)
        return starting_at(COMPLEX_X87, offset);
    if (type->size > 16)
        return in_memory;
    return covering(type_is_integer(type->element) ? INTEGER : SSE, 8 * offset, 8 * type->size);
}

static Classes classify_array(ModuleLowering *ml, const Type *type, uint64_t offset) {
    const Type *element = type->element;
    if (offset % element->unqualified->align)
        return in_memory;
    Classes classes = {NO_CLASS, NO_CLASS};
    for (uint64_t i = 0; element->size && i < type->count; i++)
        classes = merge(classes, classify(ml, element, offset + i * element->size));
    return classes;
}

static Classes classify_record(ModuleLowering *ml, const RecordDecl *record, uint64_t offset) {
    if (shape_is_pinned(record->type) || record->has_flexible_array)
        return in_memory;
    Classes classes = {NO_CLASS, NO_CLASS};
    for (size_t i = 0; i < record->fields.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        uint64_t bit = 8 * offset + field->offset;
        if (field->is_bit_field) {
            if (field->name[0])
                classes = merge(classes, covering(INTEGER, bit, field->bit_width));
        } else if (bit / 8 % field->type->unqualified->align) {
            return in_memory;
        } else {
            classes = merge(classes, classify(ml, field->type, bit / 8));
        }
    }
    return classes;
}

static Classes classify_aggregate(ModuleLowering *ml, const Type *type, uint64_t offset) {
    if (type->size > 16) {
        const Type *sole = shape_sole_member(type);
        if (sole && sole->kind == TYPE_VECTOR)
            refuse_wide_vector_with_avx(ml);
        return in_memory;
    }
    Classes classes = type->kind == TYPE_ARRAY ? classify_array(ml, type, offset)
                                               : classify_record(ml, type->record, offset);
    /* Darwin predates the revision that sends half of a long double to memory. */
    bool is_half_x87 = classes.high == X87_UP && classes.low != X87 && !is_darwin(ml);
    if (classes.low == MEMORY || classes.high == MEMORY || is_half_x87)
        return in_memory;
    if (classes.high == SSE_UP && classes.low != SSE)
        classes.high = SSE;
    return classes;
}

static Classes classify(ModuleLowering *ml, const Type *type, uint64_t offset) {
    if (type->is_nullptr) /* so is a record that holds one, while by itself it takes a register */
        return in_memory;
    switch (type->kind) {
    case TYPE_VOID: return (Classes){NO_CLASS, NO_CLASS};
    case TYPE_LONG_DOUBLE: return (Classes){X87, X87_UP};
    case TYPE_VECTOR: return classify_vector(ml, type, offset);
    case TYPE_COMPLEX: return classify_complex(type, offset);
    case TYPE_ARRAY:
    case TYPE_RECORD: return classify_aggregate(ml, type, offset);
    case TYPE_ATOMIC: return in_memory;
    default: return covering(type_is_floating(type) ? SSE : INTEGER, 8 * offset, 8 * type->size);
    }
}

/* --- The IR type of an eightbyte, as near as may be to what the value has there --- */

static bool is_padding(const Type *type, uint64_t first_bit, uint64_t end_bit);

static bool is_padding_in_part(const Type *part, uint64_t part_bit, uint64_t first_bit,
                               uint64_t end_bit) {
    return part_bit >= end_bit ||
           is_padding(part, first_bit > part_bit ? first_bit - part_bit : 0, end_bit - part_bit);
}

static bool is_padding(const Type *type, uint64_t first_bit, uint64_t end_bit) {
    if (8 * type->size <= first_bit)
        return true;
    bool holds = type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
    for (uint64_t i = 0; type->kind == TYPE_ARRAY && i < type->count; i++)
        holds &= is_padding_in_part(type->element, 8 * i * type->element->size, first_bit, end_bit);
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->record->fields.count; i++) {
        const FieldDecl *field = type->record->fields.items[i];
        holds &= is_padding_in_part(field->type, field->offset, first_bit, end_bit);
    }
    return holds;
}

/* The scalar or vector that starts at that offset of an IR type; or NULL. */
static const IrType *leaf_at(Ir *ir, const IrType *type, uint64_t offset) {
    if (type->kind == IR_ARRAY) {
        uint64_t stride = ir_size_of(ir, type->element);
        return stride ? leaf_at(ir, type->element, offset % stride) : NULL;
    }
    if (type->kind != IR_STRUCT)
        return offset ? NULL : type;
    if (offset >= ir_size_of(ir, type))
        return NULL;
    unsigned index = LLVMElementAtOffset(ir->layout, type->llvm, offset);
    return leaf_at(ir, type->members[index], offset - ir_field_offset(ir, type, index));
}

static const IrType *integer_eightbyte(ModuleLowering *ml, const Type *type, uint64_t offset) {
    const IrType *leaf = leaf_at(ml->ir, lower_type(ml, type), offset);
    if (leaf && leaf->kind == IR_INTEGER && leaf->count == 128)
        return ml->edition->splits_wide_integers ? ml->ir->i64 : leaf;
    if (leaf && leaf->kind == IR_POINTER)
        return leaf;
    if (leaf && leaf->kind == IR_INTEGER && leaf->count >= 8 && is_power_of_two(leaf->count) &&
        is_padding(type, 8 * offset + leaf->count, 8 * offset + 64))
        return leaf;
    uint64_t rest = type->size - offset;
    return ir_integer(ml->ir, (unsigned)(8 * (rest < 8 ? rest : 8)));
}

static const IrType *float_at(ModuleLowering *ml, const Type *type, uint64_t offset) {
    const IrType *leaf = offset < type->size ? leaf_at(ml->ir, lower_type(ml, type), offset) : NULL;
    return leaf && leaf->kind == IR_FLOAT ? leaf : NULL;
}

static const IrType *sse_eightbyte(ModuleLowering *ml, const Type *type, uint64_t offset) {
    Ir *ir = ml->ir;
    const IrType *first = float_at(ml, type, offset), *half = ir_float(ir, LLVMHalfTypeKind);
    if (ml->edition->types_floats_by_padding) {
        if (is_padding(type, 8 * offset + 32, 8 * offset + 64))
            return ir_float(ir, LLVMFloatTypeKind);
        if (!float_at(ml, type, offset + 4))
            first = NULL;
    }
    if (!first || first->count >= 64)
        return ir_float(ir, LLVMDoubleTypeKind);
    const IrType *upper = float_at(ml, type, offset + 4);
    if (upper)
        return first == half || upper == half ? ir_vector(ir, half, 4) : ir_vector(ir, first, 2);
    return first == half && float_at(ml, type, offset + 2) ? ir_vector(ir, half, 2) : first;
}

static const IrType *whole_vector(ModuleLowering *ml, const Type *type) {
    const Type *sole = shape_sole_member(type);
    const IrType *lowered = lower_type(ml, sole ? sole : type);
    return lowered->kind == IR_VECTOR ? lowered
                                      : ir_vector(ml->ir, ir_float(ml->ir, LLVMDoubleTypeKind), 2);
}

static const IrType *eightbyte(ModuleLowering *ml, const Type *type, Class class, uint64_t offset) {
    if (class == NO_CLASS)
        return NULL;
    return class == INTEGER ? integer_eightbyte(ml, type, offset) : sse_eightbyte(ml, type, offset);
}

/* The low half is widened if the high one would otherwise start before the eighth byte. */
static const IrType *pair(Ir *ir, const IrType *low, const IrType *high) {
    if (round_up(ir_size_of(ir, low), ir_alignment_of(ir, high)) != 8)
        low = low->kind == IR_INTEGER ? ir->i64 : ir_float(ir, LLVMDoubleTypeKind);
    return ir_struct(ir, IR_TYPES(low, high), false);
}

static Passing in_registers(ModuleLowering *ml, const Type *type, Classes classes) {
    if (classes.high == SSE_UP)
        return pass_as(whole_vector(ml, type));
    if (type_is_promotable(type))
        return pass_scalar(type);
    const IrType *low = eightbyte(ml, type, classes.low, 0);
    if (low && low->kind == IR_INTEGER && low->count == 128)
        return pass_as(low);
    const IrType *high = eightbyte(ml, type, classes.high, 8);
    if (!high)
        return low ? pass_as(low) : pass_nothing();
    if (!low)
        return (Passing){.kind = PASS_DIRECT, .type = high, .offset = 8};
    return pass_as(pair(ml->ir, low, high));
}

/* --- Results and arguments --- */

static Passing classify_result(ModuleLowering *ml, const Type *type) {
    Classes classes = classify(ml, type, 0);
    if (classes.low == MEMORY)
        return shape_is_composite(type) ? pass_by_address(type) : pass_scalar(type);
    if (classes.low == COMPLEX_X87)
        return pass_unchanged();
    if (classes.low == X87)
        return pass_as(ir_float(ml->ir, LLVMX86_FP80TypeKind));
    return in_registers(ml, type, classes);
}

static Passing argument_in_memory(ModuleLowering *ml, const Type *type, unsigned free_integers) {
    bool is_odd_vector = type->kind == TYPE_VECTOR && type->size != 16;
    if (!shape_is_composite(type) && !is_odd_vector)
        return pass_scalar(type);
    if (shape_is_pinned(type))
        return pass_by_address(type);
    /* Once the integer registers are spent, an integer lands on the stack by itself. */
    if (!free_integers && type->align <= 8 && type->size <= 8)
        return pass_as_integer(ml, type);
    return pass_on_stack(type->align > 8 ? type->align : 8);
}

Passing x86_64_classify_argument(ModuleLowering *ml, const Type *type, unsigned free_integers,
                                 RegisterCount *needed) {
    type = shape_as_argument(type);
    Classes classes = classify(ml, type, 0);
    if (classes.low >= X87) {
        *needed = (RegisterCount){.integer = shape_is_pinned(type)};
        return argument_in_memory(ml, type, free_integers);
    }
    needed->integer = (classes.low == INTEGER) + (classes.high == INTEGER);
    needed->sse = (classes.low == SSE) + (classes.high == SSE || classes.high == X87_UP);
    return in_registers(ml, type, classes);
}

static void classify_signature(ModuleLowering *ml, Signature *signature) {
    RegisterCount left = {X86_64_INTEGER_REGISTERS, X86_64_SSE_REGISTERS};
    signature->result.passing = classify_result(ml, signature->result.type);
    left.integer -= signature->result.passing.kind == PASS_BY_ADDRESS;
    for (size_t i = 0; i < signature->count; i++) {
        SignatureEntry *entry = &signature->parameters[i];
        RegisterCount needed;
        entry->passing = x86_64_classify_argument(ml, entry->type, left.integer, &needed);
        if (needed.integer <= left.integer && needed.sse <= left.sse) {
            left.integer -= needed.integer;
            left.sse -= needed.sse;
        } else {
            entry->passing = argument_in_memory(ml, entry->type, left.integer);
        }
    }
}

const Convention convention_x86_64 = {
    .classify = classify_signature,
    .next_vararg = x86_64_next_vararg,
    .unprototyped_calls_are_variadic = true,
};
