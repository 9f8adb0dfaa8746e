/* Instructions that only compute. Whether a bit is defined is followed exactly through the
 * operations that bit-fields and coerced structs are made with; any other result is undefined as a
 * whole if any input bit is. Poison counts as undefined. */
#include "execute/machine/machine.h"

#include <math.h>
#include <string.h>

enum { WIDE_BITS = 128 };

static Wide low_bits(unsigned bits) {
    return bits >= WIDE_BITS ? ~(Wide)0 : ((Wide)1 << bits) - 1;
}

Wide wide_read(const Byte *bytes, size_t size) {
    if (size <= 8)
        return bytes_read(bytes, size);
    return (Wide)bytes_read(bytes + 8, size < 16 ? size - 8 : 8) << 64 | bytes_read(bytes, 8);
}

SignedWide wide_signed(Wide value, unsigned bits) {
    return bits && bits < WIDE_BITS
               ? (SignedWide)(value << (WIDE_BITS - bits)) >> (WIDE_BITS - bits)
               : (SignedWide)value;
}

typedef struct {
    Wide value, undefined;
} Bits;

static const Bits all_undefined = {0, ~(Wide)0};

static Bits bits_read(const Byte *bytes, Shape shape) {
    Bits bits = {wide_read(bytes, shape.lane_size), 0};
    if (!bytes_are_defined(bytes, shape.lane_size))
        for (size_t i = shape.lane_size; i--;)
            bits.undefined = bits.undefined << 8 | bytes[i].undefined;
    Wide mask = low_bits(shape.lane_bits);
    return (Bits){bits.value & mask, bits.undefined & mask};
}

static void bits_write(Byte *bytes, Shape shape, Bits bits) {
    Wide mask = low_bits(shape.lane_bits);
    bits = (Bits){bits.value & mask, bits.undefined & mask};
    for (size_t i = 0; i < shape.lane_size; i++, bits.value >>= 8, bits.undefined >>= 8)
        bytes[i] = (Byte){(uint8_t)bits.value, .undefined = (uint8_t)bits.undefined};
}

void wide_write(Byte *bytes, Shape shape, Wide value) {
    bits_write(bytes, shape, (Bits){value, 0});
}

static Bits shift(LLVMOpcode opcode, unsigned width, Bits a, Bits by) {
    if (by.undefined || by.value >= width)
        return all_undefined;
    unsigned count = (unsigned)by.value;
    if (opcode == LLVMShl)
        return (Bits){a.value << count, a.undefined << count};
    if (opcode == LLVMLShr)
        return (Bits){a.value >> count, a.undefined >> count};
    return (Bits){wide_signed(a.value, width) >> count, wide_signed(a.undefined, width) >> count};
}

static Wide divide(Machine *m, LLVMOpcode opcode, unsigned width, Wide a, Wide b) {
    SignedWide left = wide_signed(a, width), right = wide_signed(b, width);
    if (!b)
        machine_fault(m, RUN_BAD_ACCESS, NULL, "a number is divided by zero");
    if (opcode == LLVMUDiv || opcode == LLVMURem)
        return opcode == LLVMUDiv ? a / b : a % b;
    if (right == -1)
        return opcode == LLVMSDiv ? -a : 0;
    return opcode == LLVMSDiv ? left / right : left % right;
}

static Bits integer_binary(Machine *m, LLVMOpcode opcode, unsigned width, Bits a, Bits b) {
    Wide either = a.undefined | b.undefined;
    /* A carry only goes up. */
    Wide upwards = either | -either;
    switch (opcode) {
    case LLVMAnd:
        return (Bits){a.value & b.value,
                      either & (a.value | a.undefined) & (b.value | b.undefined)};
    case LLVMOr:
        return (Bits){a.value | b.value,
                      either & (~a.value | a.undefined) & (~b.value | b.undefined)};
    case LLVMXor: return (Bits){a.value ^ b.value, either};
    case LLVMAdd: return (Bits){a.value + b.value, upwards};
    case LLVMSub: return (Bits){a.value - b.value, upwards};
    case LLVMMul: return (Bits){a.value * b.value, upwards};
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return shift(opcode, width, a, b);
    default: return either ? all_undefined : (Bits){divide(m, opcode, width, a.value, b.value), 0};
    }
}

static double float_binary(LLVMOpcode opcode, double a, double b) {
    switch (opcode) {
    case LLVMFAdd: return a + b;
    case LLVMFSub: return a - b;
    case LLVMFMul: return a * b;
    case LLVMFDiv: return a / b;
    case LLVMFNeg: return -a;
    default: return fmod(a, b);
    }
}

void compute_binary(Machine *m, LLVMOpcode opcode, Shape shape, const Byte *left, const Byte *right,
                    Byte *result) {
    size_t size = shape.lane_size;
    for (size_t at = 0; at < shape.size; at += size) {
        if (shape.kind != SHAPE_FLOAT)
            bits_write(result + at, shape,
                       integer_binary(m, opcode, shape.lane_bits, bits_read(left + at, shape),
                                      bits_read(right + at, shape)));
        else if (bytes_are_defined(left + at, size) && bytes_are_defined(right + at, size))
            bytes_write_float(result + at, size,
                              float_binary(opcode, bytes_read_float(left + at, size),
                                           bytes_read_float(right + at, size)));
        else
            bytes_undefine(result + at, size);
    }
}

static bool overflows(const Step *step, const Byte *left, const Byte *right) {
    Shape shape = step->result.shape;
    if (shape.lanes > 1 || shape.lane_bits > 64)
        return false;
    SignedWide a = wide_signed(wide_read(left, shape.size), shape.lane_bits);
    SignedWide b = wide_signed(wide_read(right, shape.size), shape.lane_bits);
    SignedWide exact = step->opcode == LLVMAdd ? a + b : step->opcode == LLVMSub ? a - b : a * b;
    return wide_signed(exact, shape.lane_bits) != exact;
}

static Bits compare_integers(LLVMIntPredicate predicate, unsigned width, Bits a, Bits b) {
    Wide either = a.undefined | b.undefined;
    bool is_equality = predicate == LLVMIntEQ || predicate == LLVMIntNE;
    if (is_equality && (a.value ^ b.value) & ~either)
        return (Bits){predicate == LLVMIntNE, 0};
    /* An order is certain if it is the same with the undefined bits at their least and greatest. */
    Wide sign = predicate >= LLVMIntSGT ? (Wide)1 << (width - 1) : 0;
    Wide a_low = (a.value ^ sign) & ~a.undefined, a_high = a_low | a.undefined;
    Wide b_low = (b.value ^ sign) & ~b.undefined, b_high = b_low | b.undefined;
    switch (predicate) {
    case LLVMIntUGT:
    case LLVMIntSGT: return (Bits){a_low > b_high, (a_low > b_high) != (a_high > b_low)};
    case LLVMIntUGE:
    case LLVMIntSGE: return (Bits){a_low >= b_high, (a_low >= b_high) != (a_high >= b_low)};
    case LLVMIntULT:
    case LLVMIntSLT: return (Bits){a_high < b_low, (a_high < b_low) != (a_low < b_high)};
    case LLVMIntULE:
    case LLVMIntSLE: return (Bits){a_high <= b_low, (a_high <= b_low) != (a_low <= b_high)};
    default: return (Bits){predicate == LLVMIntEQ, either != 0};
    }
}

/* A predicate has a bit each for equal, greater, less and unordered. */
static Bits compare_floats(unsigned predicate, size_t size, const Byte *left, const Byte *right) {
    double a = bytes_read_float(left, size), b = bytes_read_float(right, size);
    unsigned relation = a == b ? 1 : a > b ? 2 : a < b ? 4 : 8;
    return (Bits){(predicate & relation) != 0,
                  !bytes_are_defined(left, size) || !bytes_are_defined(right, size)};
}

static Bits float_to_integer(double value, unsigned width, bool is_signed) {
    double limit = ldexp(1, (int)width - is_signed);
    value = trunc(value);
    if (!(value < limit && value >= (is_signed ? -limit : 0)))
        return all_undefined;
    return (Bits){is_signed ? (Wide)(SignedWide)value : (Wide)value, 0};
}

static void convert_lane(LLVMOpcode opcode, Shape from, const Byte *source, Shape to,
                         Byte *result) {
    Bits bits = bits_read(source, from);
    if (from.kind != SHAPE_FLOAT && to.kind != SHAPE_FLOAT) {
        if (opcode == LLVMSExt)
            bits = (Bits){wide_signed(bits.value, from.lane_bits),
                          wide_signed(bits.undefined, from.lane_bits)};
        bits_write(result, to, bits);
        result->origin = from.lane_size == to.lane_size ? source->origin : 0;
    } else if (bits.undefined) {
        bytes_undefine(result, to.lane_size);
    } else if (to.kind != SHAPE_FLOAT) {
        bits_write(result, to,
                   float_to_integer(bytes_read_float(source, from.lane_size), to.lane_bits,
                                    opcode == LLVMFPToSI));
    } else {
        bytes_write_float(result, to.lane_size,
                          from.kind == SHAPE_FLOAT ? bytes_read_float(source, from.lane_size)
                          : opcode == LLVMSIToFP   ? (double)wide_signed(bits.value, from.lane_bits)
                                                   : (double)bits.value);
    }
}

/* Lanes of less than a byte are packed in the one type and not in the other. */
static void reinterpret(Shape from, const Byte *source, Shape to, Byte *result) {
    if (from.size == to.size && from.lane_bits % 8 == 0) {
        memcpy(result, source, to.size * sizeof *result);
        return;
    }
    bytes_write(result, to.size, 0);
    for (size_t bit = 0; bit < (size_t)to.lanes * to.lane_bits; bit++) {
        size_t in = bit / from.lane_bits * from.lane_size * 8 + bit % from.lane_bits;
        size_t out = bit / to.lane_bits * to.lane_size * 8 + bit % to.lane_bits;
        result[out / 8].value |= (source[in / 8].value >> in % 8 & 1) << out % 8;
        result[out / 8].undefined |= (source[in / 8].undefined >> in % 8 & 1) << out % 8;
    }
}

static void select_lanes(const Frame *frame, const Step *step, Byte *result) {
    const Byte *condition = frame_value(frame, step->operands);
    unsigned lanes = step->operands->shape.lanes;
    size_t size = step->result.shape.size / lanes;
    for (unsigned i = 0; i < lanes; i++) {
        const Byte *chosen = frame_value(frame, &step->operands[condition[i].value & 1 ? 1 : 2]);
        memcpy(result + i * size, chosen + i * size, size * sizeof *result);
        if (condition[i].undefined & 1)
            bytes_undefine(result + i * size, size);
    }
}

static void move_lanes(const Frame *frame, const Step *step, Byte *result) {
    Shape vector = step->operands->shape;
    size_t size = vector.lane_size, lane_bytes = size * sizeof *result;
    const Operand *last = &step->operands[step->operand_count - 1];
    const Byte *first = frame_value(frame, step->operands);
    bytes_undefine(result, step->result.shape.size);
    if (step->opcode == LLVMShuffleVector) {
        for (unsigned i = 0; i < step->result.shape.lanes; i++)
            if (step->scales[i] >= 0)
                memcpy(result + i * size,
                       frame_value(frame, &step->operands[step->scales[i] / vector.lanes]) +
                           step->scales[i] % vector.lanes * size,
                       lane_bytes);
        return;
    }
    Bits index = bits_read(frame_value(frame, last), last->shape);
    if (index.undefined || index.value >= vector.lanes)
        return;
    if (step->opcode == LLVMExtractElement) {
        memcpy(result, first + (size_t)index.value * size, lane_bytes);
        return;
    }
    memcpy(result, first, vector.size * sizeof *result);
    memcpy(result + (size_t)index.value * size, frame_value(frame, &step->operands[1]), lane_bytes);
}

static bool move_bytes(const Frame *frame, const Step *step, Byte *result) {
    const Byte *first = frame_value(frame, step->operands);
    size_t size = step->result.shape.size;
    switch (step->opcode) {
    case LLVMSelect: select_lanes(frame, step, result); return true;
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector: move_lanes(frame, step, result); return true;
    case LLVMBitCast:
        reinterpret(step->operands->shape, first, step->result.shape, result);
        return true;
    case LLVMExtractValue:
        memmove(result, first + step->number, size * sizeof *result);
        return true;
    case LLVMInsertValue:
        memmove(result, first, size * sizeof *result);
        memmove(result + step->number, frame_value(frame, &step->operands[1]),
                step->operands[1].shape.size * sizeof *result);
        return true;
    case LLVMFreeze:
        for (size_t i = 0; i < size; i++)
            result[i] = (Byte){first[i].value & ~first[i].undefined, 0, first[i].origin};
        return true;
    default: return false;
    }
}

/* A literal need not have an address of its own. */
static bool may_be_merged(Machine *m, const Byte *left, const Byte *right) {
    const Region *a = region_at(m, bytes_read(left, m->pointer_size));
    const Region *b = a && a->symbol && a->symbol->is_constant
                          ? region_at(m, bytes_read(right, m->pointer_size))
                          : NULL;
    return b && b != a && b->symbol && b->symbol->is_constant;
}

bool compute_step(Machine *m, const Frame *frame, const Step *step) {
    Byte *result = frame->registers + step->result.offset;
    if (!step->operand_count)
        return false;
    if (move_bytes(frame, step, result))
        return true;
    Shape from = step->operands->shape, to = step->result.shape;
    const Byte *left = frame_value(frame, step->operands);
    const Byte *right = frame_value(frame, &step->operands[step->operand_count - 1]);
    LLVMOpcode opcode = step->opcode;
    if (from.lane_bits > WIDE_BITS || to.lane_bits > WIDE_BITS)
        return false;
    if ((opcode >= LLVMAdd && opcode <= LLVMXor) || opcode == LLVMFNeg) {
        compute_binary(m, opcode, to, left, right, result);
        if (step->has_no_signed_wrap && m->mode.is_observed && overflows(step, left, right))
            bytes_undefine(result, to.size);
        return true;
    }
    bool converts = (opcode >= LLVMTrunc && opcode <= LLVMIntToPtr) || opcode == LLVMAddrSpaceCast;
    if (!converts && opcode != LLVMICmp && opcode != LLVMFCmp)
        return false;
    /* That is how a front end reads a _Bool, which an optimiser takes for 0 or 1. */
    if (opcode == LLVMTrunc && to.lane_bits == 1 && from.size == 1 && !m->program->is_optimized)
        m->outcome.breaks_promise |= (left->value & ~left->undefined) > 1;
    if (opcode == LLVMICmp && from.kind == SHAPE_POINTER)
        m->outcome.compares_constants |= may_be_merged(m, left, right);
    for (unsigned i = 0; i < to.lanes; i++, left += from.lane_size, right += from.lane_size) {
        if (converts)
            convert_lane(opcode, from, left, to, result + i * to.lane_size);
        else
            bits_write(result + i, to,
                       opcode == LLVMFCmp
                           ? compare_floats(step->number, from.lane_size, left, right)
                           : compare_integers(step->number, from.lane_bits, bits_read(left, from),
                                              bits_read(right, from)));
    }
    return true;
}
