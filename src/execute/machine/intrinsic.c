/* LLVM's intrinsics, but for those of ARC, of exceptions and of floating point. */
#include "execute/adversary/adversary.h"

#include <string.h>

typedef enum {
    SIGNED_MAX,
    SIGNED_MIN,
    UNSIGNED_MAX,
    UNSIGNED_MIN,
    SIGNED_ORDER,
    UNSIGNED_ORDER,
    ABSOLUTE,
    POPULATION,
    LEADING_ZEROS,
    TRAILING_ZEROS,
    SWAP_BYTES,
    REVERSE_BITS,
    FUNNEL_LEFT,
    FUNNEL_RIGHT,
    SUM,
    PRODUCT,
    ALL_BITS,
    ANY_BITS,
    ODD_BITS,
} IntegerOperation;

static Wide rearrange_bits(IntegerOperation operation, unsigned width, Wide a) {
    Wide result = 0;
    bool has_seen_one = false;
    for (unsigned i = 0; i < width; i++) {
        Wide bit = a >> (operation == LEADING_ZEROS ? width - 1 - i : i) & 1;
        has_seen_one |= bit != 0;
        result += operation == POPULATION     ? bit
                  : operation == REVERSE_BITS ? bit << (width - 1 - i)
                  : operation == SWAP_BYTES   ? bit << (width - 8 - i / 8 * 8 + i % 8)
                                              : !has_seen_one;
    }
    return result;
}

static Wide integer_result(IntegerOperation operation, unsigned width, const Wide inputs[3]) {
    Wide a = inputs[0], b = inputs[1];
    SignedWide left = wide_signed(a, width), right = wide_signed(b, width);
    unsigned count = (unsigned)(inputs[2] % width);
    switch (operation) {
    case SIGNED_MAX: return left > right ? a : b;
    case SIGNED_MIN: return left < right ? a : b;
    case UNSIGNED_MAX: return a > b ? a : b;
    case UNSIGNED_MIN: return a < b ? a : b;
    case SIGNED_ORDER: return (Wide)((left > right) - (left < right));
    case UNSIGNED_ORDER: return (Wide)((a > b) - (a < b));
    case ABSOLUTE: return left < 0 ? -a : a;
    case FUNNEL_LEFT: return count ? a << count | b >> (width - count) : a;
    case FUNNEL_RIGHT: return count ? b >> count | a << (width - count) : b;
    case SUM: return a + b;
    case PRODUCT: return a * b;
    case ALL_BITS: return a & b;
    case ANY_BITS: return a | b;
    case ODD_BITS: return a ^ b;
    default: return rearrange_bits(operation, width, a);
    }
}

static Shape operand_shape(Machine *m, const Call *call) {
    if (!call->list.count || !call->list.operands->shape.lane_bits ||
        call->list.operands->shape.lane_size > sizeof(Wide))
        machine_end(m, END_UNPLAYABLE, "it computes with a type that cannot be executed");
    return call->list.operands->shape;
}

static void compute_lanes(Machine *m, const Call *call, int operation) {
    Shape shape = operand_shape(m, call), result = call->list.result;
    for (unsigned lane = 0; lane < result.lanes; lane++) {
        Wide inputs[3] = {0};
        bool is_defined = true;
        for (unsigned i = 0; i < call->list.count && i < COUNT(inputs); i++) {
            if (call->list.operands[i].shape.size != shape.size)
                continue;
            const Byte *input = call->arguments[i] + lane * shape.lane_size;
            inputs[i] = wide_read(input, shape.lane_size);
            is_defined &= bytes_are_defined(input, shape.lane_size);
        }
        Byte *out = call->result + lane * result.lane_size;
        wide_write(out, result, integer_result(operation, shape.lane_bits, inputs));
        if (!is_defined)
            bytes_undefine(out, result.lane_size);
    }
}

static void reduce(Machine *m, const Call *call, int operation) {
    Shape shape = operand_shape(m, call);
    Wide inputs[3] = {wide_read(call->arguments[0], shape.lane_size)};
    for (unsigned lane = 1; lane < shape.lanes; lane++) {
        inputs[1] = wide_read(call->arguments[0] + lane * shape.lane_size, shape.lane_size);
        inputs[0] = integer_result(operation, shape.lane_bits, inputs);
    }
    wide_write(call->result, call->list.result, inputs[0]);
    if (!bytes_are_defined(call->arguments[0], shape.size))
        bytes_undefine(call->result, call->list.result.size);
}

enum { ADDS = 0, SUBTRACTS = 1, MULTIPLIES = 2, IS_SIGNED = 4, SATURATES = 8 };

static void compute_checked(Machine *m, const Call *call, int how) {
    Shape shape = operand_shape(m, call);
    if (shape.lane_bits > 64 || (shape.lanes > 1 && !(how & SATURATES)))
        machine_end(m, END_UNPLAYABLE, "it checks for overflow in a type that cannot be executed");
    SignedWide most = ((SignedWide)1 << (shape.lane_bits - !!(how & IS_SIGNED))) - 1;
    SignedWide least = how & IS_SIGNED ? -most - 1 : 0;
    for (size_t at = 0; at < shape.size; at += shape.lane_size) {
        SignedWide inputs[2], exact = 0;
        for (unsigned i = 0; i < COUNT(inputs); i++)
            inputs[i] = wide_signed(wide_read(call->arguments[i] + at, shape.lane_size),
                                    how & IS_SIGNED ? shape.lane_bits : 0);
        bool is_huge = how & MULTIPLIES && __builtin_mul_overflow(inputs[0], inputs[1], &exact);
        if (!(how & MULTIPLIES))
            exact = how & SUBTRACTS ? inputs[0] - inputs[1] : inputs[0] + inputs[1];
        SignedWide clamped = exact > most ? most : exact < least ? least : exact;
        wide_write(call->result + at, shape, how & SATURATES ? clamped : exact);
        if (!(how & SATURATES))
            bytes_write(call->result + shape.size, 1, is_huge || clamped != exact);
    }
    if (!bytes_are_defined(call->arguments[0], shape.size) ||
        !bytes_are_defined(call->arguments[1], shape.size))
        bytes_undefine(call->result, call->list.result.size);
}

static void return_constant(Machine *m, const Call *call, int value) {
    (void)m;
    call_return(call, (uint64_t)value);
}

static void return_first(Machine *m, const Call *call, int variant) {
    (void)m, (void)variant;
    if (call->list.count && call->list.result.size == call->list.operands->shape.size)
        memcpy(call->result, call->arguments[0], call->list.result.size * sizeof(Byte));
}

static void unknown_object_size(Machine *m, const Call *call, int variant) {
    (void)variant;
    call_return(call, call_argument(m, call, 1) ? 0 : UINT64_MAX);
    m->outcome.depends_on_optimizer = true;
}

/* An optimiser may find out more, so no comparison can rest on the answer. */
static void ask_if_constant(Machine *m, const Call *call, int variant) {
    (void)variant;
    call_return(call, 0);
    m->outcome.depends_on_optimizer = true;
}

static void assume(Machine *m, const Call *call, int variant) {
    (void)variant;
    if (call->list.count && !call->arguments[0]->undefined && !call->arguments[0]->value)
        machine_end(m, END_IMPLAUSIBLE, NULL);
}

static void mark_lifetime(Machine *m, const Call *call, int starts) {
    const Byte *pointer = call->list.count ? call->arguments[call->list.count - 1] : NULL;
    Region *local = pointer ? region_at(m, bytes_read(pointer, m->pointer_size)) : NULL;
    if (!local || local->kind != REGION_STACK || local->state == REGION_DEAD)
        return;
    if (!starts || local->weak_count)
        region_end(m, local, REGION_OUT_OF_SCOPE);
    if (starts) {
        local->state = REGION_ALIVE;
        local->snapshot = NULL;
        local->begun_at = m->outcome.events.count;
        bytes_undefine(local->bytes, local->capacity);
    }
}

/* The saved stack is the number of locals that the frame has. */
static void move_stack(Machine *m, const Call *call, int restores) {
    RegionVec *locals = &m->frame->locals;
    if (!restores)
        call_return(call, locals->count);
    for (uint64_t kept = restores ? call_argument(m, call, 0) : SIZE_MAX; locals->count > kept;)
        region_end(m, locals->items[--locals->count], REGION_DEAD);
}

typedef enum { ESCAPE_LOCALS, NAME_FRAME, RECOVER_FRAME, RECOVER_LOCAL } FrameAccess;

/* A frame's address is its depth. */
static void access_frame(Machine *m, const Call *call, int access) {
    if (access == ESCAPE_LOCALS)
        m->frame->escapes = call->step;
    if (access != RECOVER_LOCAL) {
        call_return(call,
                    access == RECOVER_FRAME ? call_argument(m, call, 1) : m->frame->depth + 1);
        return;
    }
    const Frame *frame = m->frame;
    while (frame && frame->depth + 1 != call_argument(m, call, 1))
        frame = frame->caller;
    uint64_t index = call_argument(m, call, 2);
    if (!frame || !frame->escapes || index + 1 >= frame->escapes->operand_count)
        machine_fault(m, RUN_BAD_ACCESS, NULL, "a local is recovered from a frame that lacks it");
    call_return(call, pointer_of(m, frame_value(frame, &frame->escapes->operands[index])));
}

/* Every list can say that the registers are used up, and that the rest lies in memory. */
typedef struct {
    unsigned size, area; /* its own, and where it points to that memory */
    uint32_t used_up;    /* in the two words at its start */
} ListLayout;

static ListLayout list_layout(const Machine *m) {
    const char *triple = LLVMGetTarget(m->program->module);
    if (string_starts_with(triple, "x86_64") && !strstr(triple, "windows"))
        return (ListLayout){24, 8, 304};
    if (string_starts_with(triple, "aarch64") && !strstr(triple, "apple") &&
        !strstr(triple, "windows"))
        return (ListLayout){32, 0, 0};
    return (ListLayout){m->pointer_size, 0, 0};
}

static Address lay_out_variadic(Machine *m, const Call *given, unsigned first) {
    if (!given->step)
        return outside_buffer(m, key_of_text("..."), "the variadic arguments", NULL)->address;
    Region *area = region_new_local(m, PAGE_SIZE - 1);
    uint64_t offset = 0;
    for (unsigned i = first; i < given->list.count; i++) {
        const Operand *operand = &given->list.operands[i];
        uint64_t size = operand->copied_size ? operand->copied_size : operand->shape.size;
        if (operand->shape.lane_size > 8 && operand->shape.kind != SHAPE_AGGREGATE)
            offset = (offset + 15) / 16 * 16;
        if (operand->copied_size)
            memory_move(m, area->address + offset, pointer_of(m, given->arguments[i]), size);
        else
            memory_put(m, area->address + offset, size, given->arguments[i]);
        offset += piece_start(m->program, size);
    }
    return area->address;
}

static void start_list(Machine *m, const Call *call, int copies) {
    ListLayout layout = list_layout(m);
    Address list = call_argument(m, call, 0);
    if (copies) {
        memory_move(m, list, call_argument(m, call, 1), layout.size);
        return;
    }
    memory_write(m, list, layout.size, layout.used_up | (uint64_t)layout.used_up << 32);
    memory_write(m, list + layout.area, m->pointer_size,
                 lay_out_variadic(m, m->frame->call, m->frame->code->parameter_count));
}

static void load_relative(Machine *m, const Call *call, int variant) {
    (void)variant;
    Address table = call_argument(m, call, 0);
    call_return(call,
                table + sign_extended(memory_read(m, table + call_argument(m, call, 1), 4), 32));
}

static void mask_pointer(Machine *m, const Call *call, int variant) {
    (void)variant;
    call_return(call, call_argument(m, call, 0) & call_argument(m, call, 1));
}

const Builtin *intrinsic_find(const char *name) {
    static const Builtin rows[] = {
        {"lifetime.start*", mark_lifetime, true},
        {"lifetime.end*", mark_lifetime, false},
        {"assume", assume, 0},
        {"expect*", return_first, 0},
        {"ptrauth.*", return_first, 0},
        {"threadlocal.address*", return_first, 0},
        {"launder.*", return_first, 0},
        {"strip.*", return_first, 0},
        {"annotation*", return_first, 0},
        {"ptr.annotation*", return_first, 0},
        {"objc.retainedObject", return_first, 0},
        {"objc.unretained*", return_first, 0},
        {"ptrmask*", mask_pointer, 0},
        {"dbg.*", return_constant, 0},
        {"var.annotation*", return_constant, 0},
        {"experimental.noalias*", return_constant, 0},
        {"invariant.*", return_constant, 0},
        {"prefetch*", return_constant, 0},
        {"donothing", return_constant, 0},
        {"sideeffect", return_constant, 0},
        {"fake.use", return_constant, 0},
        {"seh.*", return_constant, 0},
        {"instrprof.*", return_constant, 0},
        {"is.constant*", ask_if_constant, 0},
        {"returnaddress*", return_constant, 0},
        {"readcyclecounter", return_constant, 0},
        {"get.rounding", return_constant, 1},
        {"va_end*", return_constant, 0},
        {"va_start*", start_list, false},
        {"va_copy*", start_list, true},
        {"objectsize*", unknown_object_size, 0},
        {"stacksave*", move_stack, false},
        {"stackrestore*", move_stack, true},
        {"localescape", access_frame, ESCAPE_LOCALS},
        {"localaddress", access_frame, NAME_FRAME},
        {"frameaddress*", access_frame, NAME_FRAME},
        {"eh.recoverfp", access_frame, RECOVER_FRAME},
        {"localrecover", access_frame, RECOVER_LOCAL},
        {"load.relative*", load_relative, 0},
        {"smax.*", compute_lanes, SIGNED_MAX},
        {"smin.*", compute_lanes, SIGNED_MIN},
        {"umax.*", compute_lanes, UNSIGNED_MAX},
        {"umin.*", compute_lanes, UNSIGNED_MIN},
        {"scmp.*", compute_lanes, SIGNED_ORDER},
        {"ucmp.*", compute_lanes, UNSIGNED_ORDER},
        {"abs.*", compute_lanes, ABSOLUTE},
        {"ctpop.*", compute_lanes, POPULATION},
        {"ctlz.*", compute_lanes, LEADING_ZEROS},
        {"cttz.*", compute_lanes, TRAILING_ZEROS},
        {"bswap.*", compute_lanes, SWAP_BYTES},
        {"bitreverse.*", compute_lanes, REVERSE_BITS},
        {"fshl.*", compute_lanes, FUNNEL_LEFT},
        {"fshr.*", compute_lanes, FUNNEL_RIGHT},
        {"vector.reduce.add.*", reduce, SUM},
        {"vector.reduce.mul.*", reduce, PRODUCT},
        {"vector.reduce.and.*", reduce, ALL_BITS},
        {"vector.reduce.or.*", reduce, ANY_BITS},
        {"vector.reduce.xor.*", reduce, ODD_BITS},
        {"vector.reduce.smax.*", reduce, SIGNED_MAX},
        {"vector.reduce.smin.*", reduce, SIGNED_MIN},
        {"vector.reduce.umax.*", reduce, UNSIGNED_MAX},
        {"vector.reduce.umin.*", reduce, UNSIGNED_MIN},
        {"uadd.with.*", compute_checked, ADDS},
        {"usub.with.*", compute_checked, SUBTRACTS},
        {"umul.with.*", compute_checked, MULTIPLIES},
        {"sadd.with.*", compute_checked, ADDS | IS_SIGNED},
        {"ssub.with.*", compute_checked, SUBTRACTS | IS_SIGNED},
        {"smul.with.*", compute_checked, MULTIPLIES | IS_SIGNED},
        {"uadd.sat.*", compute_checked, ADDS | SATURATES},
        {"usub.sat.*", compute_checked, SUBTRACTS | SATURATES},
        {"sadd.sat.*", compute_checked, ADDS | SATURATES | IS_SIGNED},
        {"ssub.sat.*", compute_checked, SUBTRACTS | SATURATES | IS_SIGNED},
    };
    return string_starts_with(name, "llvm.")
               ? builtin_among(rows, COUNT(rows), name + strlen("llvm."))
               : NULL;
}
