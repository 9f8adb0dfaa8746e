/* Message dispatch. A method that the module defines is executed, and the adversary plays any
 * other. Apple's runtime sends in one call; the GNU runtimes look the method up, and what they
 * return here is a region that sends the message when it is called. */
#include "execute/adversary/adversary.h"

#include "ir/contents.h"

#include <string.h>

Address class_address(Machine *m, Class *class) {
    if (class->address)
        return class->address;
    Region *region = outside_buffer(m, class->key, class->name, NULL);
    region->class = class;
    region->is_class = true;
    region->is_counted = region->is_swept = false;
    return region->address;
}

const char *selector_name(Machine *m, Address selector) {
    const Region *region = region_at(m, selector);
    if (!region || !region->symbol || region->is_outside || region->symbol->is_function)
        return region ? region->selector : NULL;
    const char *name = constant_string(m->program->layout, region->symbol->value);
    return name ? name : memory_read_string(m, memory_read_pointer(m, selector));
}

typedef struct {
    Address receiver;
    const char *selector;
    bool is_super;
    Class *start; /* where a send to super looks first, or NULL */
} Send;

/* The methods of the root class that the runtime itself depends on. */
static bool perform_basic(Machine *m, Send send, Region *object, const Call *call) {
    Address result = send.receiver;
    const char *selector = send.selector;
    bool counts = true;
    if (string_equal(selector, "retain"))
        retain_region(m, object);
    else if (string_equal(selector, "release"))
        release_region(m, object);
    else if (string_equal(selector, "autorelease"))
        autorelease_region(m, object);
    else
        counts = false;
    m->outcome.counts_by_hand |= counts;
    if (string_equal(selector, "copy") && block_function(m, send.receiver))
        result = block_copy(m, send.receiver);
    else if (string_equal(selector, "class") && object && object->class)
        result = class_address(m, object->class);
    else if (!counts && !string_equal(selector, "self") &&
             !(send.is_super && string_equal(selector, "dealloc")))
        return false;
    call_return(call, result);
    return true;
}

static void deliver(Machine *m, Send send, const Call *call) {
    if (!send.receiver) {
        call_return(call, 0);
        return;
    }
    Region *object = object_at(m, send.receiver);
    Symbol *method = NULL;
    if (object) {
        region_check_alive(m, object, "sent a message");
        object->is_known_object = true;
        if (send.is_super || !object->is_overridden)
            method = class_find_method(m->program, send.is_super ? send.start : object->class,
                                       !object->is_class, send.selector);
    }
    if (method)
        machine_execute(m, method, call);
    else if (!perform_basic(m, send, object, call))
        adversary_play(m, (Callee){CALLEE_METHOD, send.selector, .receiver = object}, call);
}

static const char *selector_of_call(Machine *m, const Call *call, unsigned position) {
    const Operation *operation = call->step ? &call->step->call->operation : NULL;
    if (operation && operation->kind == OP_MESSAGE && operation->selector)
        return operation->selector;
    const char *name = selector_name(m, call_argument(m, call, position));
    return name ? name : "(a selector of the adversary's)";
}

/* The record has the receiver, and then a class. */
static Send read_super(Machine *m, Address record, bool names_own_class) {
    const Region *class = region_at(m, memory_read_pointer(m, record + m->pointer_size));
    Class *start = class && class->is_class ? class->class : NULL;
    return (Send){memory_read_pointer(m, record), .is_super = true,
                  .start = start && names_own_class ? start->superclass : start};
}

static void allocate_and_initialize(Machine *m, const Call *call) {
    Address object = call_argument(m, call, 0);
    static const char *const selectors[] = {"alloc", "init"};
    for (size_t i = 0; i < COUNT(selectors) && !m->is_unwinding; i++) {
        Call part = call_of_pointers(m, (Address[]){object, 0}, 2);
        part.step = call->step;
        part.result = call->result;
        deliver(m, (Send){object, .selector = selectors[i]}, &part);
        object = m->is_unwinding ? 0 : pointer_of(m, call->result);
    }
}

/* A function that stands for a message is not given the selector, but the method expects one. */
static void send_for_function(Machine *m, const char *selector, const Call *call) {
    Address words[] = {call_argument(m, call, 0), 0,
                       call->list.count > 1 ? call_argument(m, call, 1) : 0};
    Call full = call_of_pointers(m, words, strchr(selector, ':') ? 3 : 2);
    full.step = call->step;
    full.result = call->result;
    full.list.result = call->list.result;
    deliver(m, (Send){words[0], .selector = selector}, &full);
}

void message_send(Machine *m, const Symbol *callee, const Call *call) {
    const char *implied = callee->runtime.selector;
    if (implied) {
        if (strchr(implied, ' ') && call->list.result.kind == SHAPE_POINTER)
            allocate_and_initialize(m, call);
        else
            send_for_function(m, implied, call);
        return;
    }
    unsigned position = call->list.has_result_slot;
    const Byte *given = call->arguments[position];
    const char *stub_class = call->step ? call->step->call->operation.stub_class : NULL;
    if (stub_class) {
        Address class = class_address(m, program_class(m->program, stub_class));
        call->arguments[position] = call_of_pointers(m, &class, 1).arguments[0];
    }
    Send send = {.receiver = call_argument(m, call, position)};
    Byte receiver[sizeof(Address)];
    if (callee->runtime.traits & CALL_IS_SUPER) {
        send = read_super(m, send.receiver, strstr(callee->name, "Super2"));
        memory_fetch(m, pointer_of(m, given), m->pointer_size, ACCESS_READ, receiver);
        call->arguments[position] = receiver;
    }
    send.selector = selector_of_call(m, call, position + 1);
    deliver(m, send, call);
    call->arguments[position] = given;
}

/* Whether the result is taken for the method or for a record that holds it, it serves. */
void message_look_up(Machine *m, const Symbol *callee, const Call *call) {
    enum { RECORD_WORDS = 8 };
    Region *method = region_new(m, REGION_METHOD, RECORD_WORDS * m->pointer_size);
    for (unsigned i = 0; i < RECORD_WORDS; i++)
        memory_write(m, method->address + i * m->pointer_size, m->pointer_size, method->address);
    if (callee->runtime.traits & CALL_IS_SUPER) {
        method->class = read_super(m, call_argument(m, call, 0), false).start;
        method->is_for_super = true;
    }
    call_return(call, method->address);
}

void message_call_method(Machine *m, const Region *method, const Call *call) {
    unsigned position = call->list.has_result_slot;
    deliver(m,
            (Send){call_argument(m, call, position), selector_of_call(m, call, position + 1),
                   method->is_for_super, method->class},
            call);
}
