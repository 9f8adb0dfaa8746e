/* The functions that compiled code calls in the runtimes. */
#include "execute/adversary/adversary.h"

#include <string.h>

static void return_argument(Machine *m, const Call *call, unsigned position) {
    if (call->list.result.size == m->pointer_size)
        memcpy(call->result, call->arguments[position], m->pointer_size * sizeof(Byte));
}

static void return_new(Machine *m, const Call *call, Address object) {
    call_return(call, object);
    if (call->list.result.size)
        origin_begin(m, call->result);
}

/* No source asks for a release, so the compiler must have thought that it had an object. */
static Region *object_to_release(Machine *m, const Byte *pointer) {
    if (!bytes_are_defined(pointer, m->pointer_size)) {
        m->outcome.is_compilers = true;
        machine_fault(m, RUN_UNINITIALIZED, NULL, "uninitialised memory is released");
    }
    return object_at(m, bytes_read(pointer, m->pointer_size));
}

static void release(Machine *m, const Byte *pointer, bool is_precise) {
    Region *object = object_to_release(m, pointer);
    origin_tick(m);
    if (is_precise || origin_release(m, pointer))
        release_region(m, object);
}

static void perform_release(Machine *m, const Call *call) {
    const CallSite *site = call->step ? call->step->call : NULL;
    const Region *object = object_to_release(m, call->arguments[0]);
    if (site && site->ends_precise_variable && object && object->kind == REGION_OBJECT)
        vec_push(m->arena, &m->outcome.precise_releases,
                 (Moment){object->key, object->address, .clock = m->outcome.clock});
    release(m, call->arguments[0], !site || site->operation.is_precise);
}

static void replace_strong(Machine *m, Address slot, const Byte *value, bool is_precise) {
    Byte old[sizeof(Address)];
    memory_fetch(m, slot, m->pointer_size, ACCESS_READ, old);
    memory_put(m, slot, m->pointer_size, value);
    release(m, old, is_precise);
}

/* Whether a store of nil there destroys the slot, and is no assignment. */
static bool ends_slot(Machine *m, const Region *home) {
    const Frame *frame = m->frame;
    if (!frame || m->program->is_optimized)
        return false;
    if (frame->is_cleaning ||
        string_starts_with(frame->code->symbol->name, "__cxx_global_array_dtor"))
        return true;
    const Operand *object = frame->code->parameters;
    return frame->code->symbol->is_destructor && object->shape.size == m->pointer_size &&
           object_at(m, bytes_read(frame_value(frame, object), m->pointer_size)) == home;
}

/* Unoptimised code ends a variable this way, and does not say whether that could come sooner. */
static void store_strong(Machine *m, const Call *call) {
    Address slot = call_argument(m, call, 0);
    const Region *home = region_at(m, slot);
    bool ends = m->mode.is_observed && !call_argument(m, call, 1) && ends_slot(m, home);
    Region *last =
        ends ? object_to_release(m, memory_access(m, slot, m->pointer_size, ACCESS_READ)) : NULL;
    if (last && home->kind != REGION_STACK)
        last->is_from_ended = true;
    retain_region(m, object_at(m, call_argument(m, call, 1)));
    bool is_plain_local =
        m->mode.is_observed && !m->program->is_optimized && home && home->kind == REGION_STACK;
    replace_strong(
        m, slot,
        is_plain_local ? expose_strong_store(m, slot, call->arguments[1]) : call->arguments[1],
        !home || home->kind != REGION_STACK || m->program->declarations->precise_variables.count);
    if (ends)
        memory_access(m, slot, m->pointer_size, ACCESS_WRITE)->origin = ENDED;
    /* An optimised destructor leaves its fields dangling, so nothing may rely on this nil. */
    if (home && home->kind == REGION_STACK && m->frame &&
        string_starts_with(m->frame->code->symbol->name, "__destructor_"))
        bytes_undefine(memory_access(m, slot, m->pointer_size, ACCESS_WRITE), m->pointer_size);
}

void runtime_claim_result(Machine *m, OperationKind kind, const Byte *result) {
    Region *object = object_at(m, pointer_of(m, result));
    bool has_retain = object_take_back(m, object);
    if (kind == OP_RETAIN_RESULT && !has_retain)
        retain_region(m, object);
    else if (kind == OP_UNSAFE_CLAIM_RESULT && has_retain)
        release_region(m, object);
}

static void count_object(Machine *m, OperationKind kind, const Call *call) {
    Region *object = object_at(m, call_argument(m, call, 0));
    if (kind != OP_AUTORELEASE && kind != OP_AUTORELEASE_RESULT)
        retain_region(m, object);
    if (kind == OP_AUTORELEASE || kind == OP_RETAIN_AUTORELEASE)
        autorelease_region(m, object);
    else if (kind != OP_RETAIN)
        object_hand_back(m, object);
    return_argument(m, call, 0);
}

/* Another thread may let go of the object as soon as it has been read. */
static void load_weak(Machine *m, const Call *call, bool is_retained) {
    Address address = weak_load(m, call_argument(m, call, 0));
    Region *object = object_at(m, address);
    retain_region(m, object);
    if (!is_retained)
        autorelease_region(m, object);
    if (object && object->is_fleeting)
        object_unclaim(m, &m->until_sweep, object);
    return_new(m, call, address);
}

static void use_weak(Machine *m, OperationKind kind, const Call *call) {
    Address slot = call_argument(m, call, 0);
    if (kind == OP_DESTROY_WEAK) {
        m->outcome.is_compilers = true;
        weak_destroy(m, slot);
        m->outcome.is_compilers = false;
        return;
    }
    Address second = call_argument(m, call, 1);
    if (kind == OP_STORE_WEAK)
        weak_store(m, slot, second);
    else
        weak_initialize(m, slot, kind == OP_INIT_WEAK ? second : weak_load(m, second));
    if (kind == OP_MOVE_WEAK)
        weak_store(m, second, 0);
    return_argument(m, call, 1);
}

static void keep_alive(Machine *m, const Call *call) {
    for (unsigned i = 0; i < call->list.count; i++)
        if (call->list.operands[i].shape.kind == SHAPE_POINTER)
            origin_use(m, call->arguments[i]);
}

void runtime_operate(Machine *m, OperationKind kind, const Call *call) {
    if (kind == OP_MARKER || kind == OP_KEEP_ALIVE) {
        keep_alive(m, call);
        return;
    }
    if (kind != OP_POOL_PUSH && call->list.operands->shape.size != m->pointer_size)
        machine_end(m, END_UNPLAYABLE, "a function of the runtime's is given no pointer");
    if (kind == OP_RETAIN_RESULT || kind == OP_UNSAFE_CLAIM_RESULT) {
        runtime_claim_result(m, kind, call->arguments[0]);
        return_argument(m, call, 0);
        return;
    }
    object_settle_handed_back(m);
    m->outcome.counts_by_hand |= operation_counts(kind);
    switch (kind) {
    case OP_RETAIN_BLOCK: return_new(m, call, block_copy(m, call_argument(m, call, 0))); break;
    case OP_RELEASE: perform_release(m, call); break;
    case OP_STORE_STRONG: store_strong(m, call); break;
    case OP_LOAD_WEAK:
    case OP_LOAD_WEAK_RETAINED: load_weak(m, call, kind == OP_LOAD_WEAK_RETAINED); break;
    case OP_INIT_WEAK:
    case OP_STORE_WEAK:
    case OP_COPY_WEAK:
    case OP_MOVE_WEAK:
    case OP_DESTROY_WEAK: use_weak(m, kind, call); break;
    case OP_POOL_PUSH: call_return(call, pool_push(m)); break;
    case OP_POOL_POP:
        origin_tick(m);
        pool_pop(m, call_argument(m, call, 0));
        break;
    case OP_BLOCK_ASSIGN:
        block_assign_field(m, call_argument(m, call, 0), call_argument(m, call, 1),
                           call_argument(m, call, 2));
        break;
    case OP_BLOCK_DISPOSE:
        block_dispose_field(m, call_argument(m, call, 0), call_argument(m, call, 1));
        break;
    default: count_object(m, kind, call);
    }
}

static Address ivar_address(Machine *m, const Call *call, unsigned offset_position) {
    Address self = call_argument(m, call, 0);
    if (m->frame && m->frame->code->symbol->class)
        outside_assume_class(m, region_at(m, self), m->frame->code->symbol->class->declaration);
    return self + call_argument(m, call, offset_position);
}

static void get_property(Machine *m, const Call *call, int variant) {
    (void)variant;
    Address value = memory_read_pointer(m, ivar_address(m, call, 2));
    if (call_argument(m, call, 3)) {
        retain_region(m, object_at(m, value));
        object_hand_back(m, object_at(m, value));
    }
    return_new(m, call, value);
}

typedef enum { SETTER_BY_FLAGS, SETTER_RETAINS, SETTER_COPIES } Setter;

/* A copy of an object is taken to be the object, as it is of an immutable one. */
static void set_property(Machine *m, const Call *call, int setter) {
    enum { COPY_FLAG = 5 };
    unsigned position = setter == SETTER_BY_FLAGS ? 3 : 2;
    Address slot = ivar_address(m, call, setter == SETTER_BY_FLAGS ? 2 : 3);
    Address value = call_argument(m, call, position);
    if (setter == SETTER_BY_FLAGS ? call_argument(m, call, COPY_FLAG) : setter == SETTER_COPIES) {
        observe_event(m, key_of_text("copy"), "copies the property's new value");
        value = block_copy(m, value);
    } else {
        retain_region(m, object_at(m, value));
    }
    Byte bytes[sizeof(Address)];
    bytes_write(bytes, m->pointer_size, value);
    replace_strong(m, slot, bytes, true);
}

static void apply_helper(Machine *m, const Call *call, int variant) {
    (void)variant;
    machine_call_with(m, call_argument(m, call, 2),
                      (Address[]){call_argument(m, call, 0), call_argument(m, call, 1)}, 2);
}

typedef enum { LOCKS, UNLOCKS, NOTICES_MUTATION } Signal;

static void signal_about(Machine *m, const Call *call, int signal) {
    static const char *const names[] = {"calls objc_sync_enter", "calls objc_sync_exit",
                                        "calls objc_enumerationMutation"};
    const Region *object = object_at(m, call_argument(m, call, 0));
    if (object)
        region_check_alive(m, object, "passed");
    observe_event(m, key_of_text(names[signal]), names[signal]);
    observe_value(m, 0, "the object", NULL, call->list.operands->shape, call->arguments[0],
                  REACH_NONE);
    call_return(call, 0);
    m->outcome.is_disrupted |= signal == NOTICES_MUTATION;
    if (signal == NOTICES_MUTATION)
        machine_end(m, END_CUT_SHORT, NULL);
}

static void find_class(Machine *m, const Call *call, int variant) {
    (void)variant;
    const char *name = memory_read_string(m, call_argument(m, call, 0));
    call_return(call, class_address(m, program_class(m->program, name)));
}

static void copy_block(Machine *m, const Call *call, int releases) {
    m->outcome.counts_by_hand = true;
    if (releases)
        release_region(m, object_at(m, call_argument(m, call, 0)));
    else
        call_return(call, block_copy(m, call_argument(m, call, 0)));
}

const Builtin *runtime_find(const char *name) {
    static const Builtin rows[] = {
        {"objc_getProperty", get_property, 0},
        {"objc_setProperty", set_property, SETTER_BY_FLAGS},
        {"objc_setProperty_atomic", set_property, SETTER_RETAINS},
        {"objc_setProperty_nonatomic", set_property, SETTER_RETAINS},
        {"objc_setProperty_atomic_copy", set_property, SETTER_COPIES},
        {"objc_setProperty_nonatomic_copy", set_property, SETTER_COPIES},
        {"objc_copyCppObjectAtomic", apply_helper, 0},
        {"objc_getCppObjectAtomic", apply_helper, 0},
        {"objc_setCppObjectAtomic", apply_helper, 0},
        {"objc_sync_enter", signal_about, LOCKS},
        {"objc_sync_exit", signal_about, UNLOCKS},
        {"llvm.objc.sync.enter", signal_about, LOCKS},
        {"llvm.objc.sync.exit", signal_about, UNLOCKS},
        {"objc_enumerationMutation", signal_about, NOTICES_MUTATION},
        {"objc_lookup_class", find_class, 0},
        {"objc_get_class", find_class, 0},
        {"objc_get_meta_class", find_class, 0},
        {"_Block_copy", copy_block, false},
        {"_Block_release", copy_block, true},
    };
    return builtin_among(rows, COUNT(rows), name);
}
