/* Exceptions, for landing pads and for Windows' funclets. What a pad receives is the thrown object
 * itself. The runtime holds it from the throw to the end of the handler. */
#include "execute/adversary/adversary.h"

#include "ir/contents.h"

#include <string.h>

void unwind_throw(Machine *m, Address object) {
    object_claim(m, &m->until_end, object_at(m, object));
    m->exception = object;
    m->is_unwinding = m->outcome.has_thrown = true;
}

bool unwind_is_possible(const Machine *m) {
    const CompileOptions *options = m->program->options;
    if (options && !options->exceptions && !options->objc_exceptions)
        return false;
    for (const Frame *frame = m->frame; frame; frame = frame->caller) {
        if (frame->step->opcode == LLVMInvoke)
            return true;
        if (frame->code->is_nounwind || (frame->step->call && frame->step->call->is_nounwind))
            return false;
    }
    return true;
}

/* Each runtime names the class in its own way. NULL stands for any object. */
static const char *caught_class(Machine *m, const Symbol *type) {
    static const char *const prefixes[] = {"OBJC_EHTYPE_$_", "__objc_eh_typeinfo_", "??_R0PEAU",
                                           "??_R0PAU"};
    const char *name = constant_string(m->program->layout, type->value);
    for (size_t i = 0; !name && i < COUNT(prefixes); i++)
        if (string_starts_with(type->name, prefixes[i]))
            name = arena_strndup(m->arena, type->name + strlen(prefixes[i]),
                                 strcspn(type->name + strlen(prefixes[i]), "@"));
    if (!name)
        return strstr(type->name, "_id") && !string_starts_with(type->name, "_ZTI") ? NULL
                                                                                    : type->name;
    return string_equal(name, "@id") || string_equal(name, "objc_object") ? NULL : name;
}

static bool catches(Machine *m, Address type) {
    CxxException *exception = cxx_exception_at(m, m->exception);
    if (exception)
        return cxx_exception_matches(m, exception, type);
    const Region *description = region_at(m, type), *object = region_at(m, m->exception);
    const char *name =
        description && description->symbol ? caught_class(m, description->symbol) : NULL;
    if (!name || !object)
        return !name;
    for (const Class *class = object->class; class; class = class->superclass)
        if (string_equal(class->name, name))
            return true;
    return !object->class && choose_option(m, key_mix(object->key, key_of_text(name)), 2);
}

static uint32_t type_number(Address type) {
    return (uint32_t)(type >> PAGE_BITS) % MAX_PAGES + 1;
}

/* 0 if no clause catches the exception. */
static uint32_t matching_clause(Machine *m, const Step *pad) {
    for (unsigned i = 0; i < pad->operand_count; i++) {
        const Operand *clause = &pad->operands[i];
        if (clause->shape.kind != SHAPE_POINTER)
            return UINT32_MAX; /* a filter, which lets no object through */
        Address type = bytes_read(clause->constant, m->pointer_size);
        if (catches(m, type))
            return type_number(type);
    }
    return 0;
}

static const Step *pad_of(const Frame *frame, unsigned block) {
    return frame->code->blocks[block].steps + frame->code->blocks[block].phi_count;
}

int unwind_from_call(Machine *m, Frame *frame, const Step *step) {
    if (step->opcode != LLVMInvoke) {
        if (step->call->is_nounwind)
            machine_end(m, END_CUT_SHORT, NULL);
        return NO_BLOCK;
    }
    const Step *pad = pad_of(frame, step->blocks[1]);
    if (pad->opcode == LLVMLandingPad && !LLVMIsCleanup(pad->instruction) &&
        !matching_clause(m, pad))
        return NO_BLOCK;
    return (int)step->blocks[1];
}

static void leave_funclets_within(Frame *frame, LLVMValueRef parent) {
    while (frame->funclets.count && vec_last(&frame->funclets).pad != parent)
        frame->funclets.count--;
}

void unwind_land(Machine *m, Frame *frame, const Step *step) {
    m->is_unwinding = false;
    frame->is_cleaning = step->opcode == LLVMCleanupPad;
    if (step->opcode == LLVMLandingPad) {
        Byte *result = frame->registers + step->result.offset;
        if (step->result.shape.size < m->pointer_size + sizeof(uint32_t))
            machine_end(m, END_UNPLAYABLE, "it has a landing pad of an unknown kind");
        uint32_t clause = matching_clause(m, step);
        bytes_write(result, m->pointer_size, m->exception);
        bytes_write(result + m->pointer_size, sizeof(uint32_t), clause);
        /* Some runtimes have no call that shows where a handler begins. */
        frame->is_cleaning = !clause ||
                             map_get(&m->program->symbols_by_name, "__cxa_begin_catch") ||
                             map_get(&m->program->symbols_by_name, "objc_begin_catch");
        return;
    }
    if (step->opcode == LLVMCleanupPad)
        leave_funclets_within(frame,
                              LLVMGetOperand(step->instruction, (int)step->operand_count - 1));
    vec_push(m->arena, &frame->funclets, (Funclet){step->instruction, m->exception});
    enum { OBJECT_SLOT = 2 };
    if (step->opcode != LLVMCatchPad || step->operand_count <= OBJECT_SLOT + 1)
        return;
    Address slot = pointer_of(m, frame_value(frame, &step->operands[OBJECT_SLOT]));
    if (slot)
        memory_write(m, slot, m->pointer_size, m->exception);
}

static int choose_handler(Machine *m, Frame *frame, const Step *step) {
    bool has_outer = LLVMGetUnwindDest(step->instruction) != NULL;
    leave_funclets_within(frame, LLVMGetOperand(step->instruction, 0));
    for (unsigned i = has_outer; i < step->block_count; i++) {
        const Step *pad = pad_of(frame, step->blocks[i]);
        if (pad->operands->shape.kind != SHAPE_POINTER ||
            catches(m, pointer_of(m, frame_value(frame, pad->operands))))
            return (int)step->blocks[i];
    }
    return has_outer ? (int)step->blocks[0] : NO_BLOCK;
}

int unwind_step(Machine *m, Frame *frame, const Step *step) {
    if (step->opcode == LLVMCatchSwitch)
        return choose_handler(m, frame, step);
    if (step->opcode == LLVMResume) {
        m->exception = pointer_of(m, frame_value(frame, step->operands));
        m->is_unwinding = true;
        return NO_BLOCK;
    }
    leave_funclets_within(frame, LLVMGetOperand(step->instruction, 0));
    if (!frame->funclets.count)
        machine_fault(m, RUN_FUNCLET_STALE, NULL, "a funclet that has ended is left again");
    m->exception = frame->funclets.items[--frame->funclets.count].exception;
    m->is_unwinding = step->opcode == LLVMCleanupRet;
    if (!m->is_unwinding)
        object_unclaim(m, &m->until_end, object_at(m, m->exception));
    return step->block_count ? (int)step->blocks[0] : NO_BLOCK;
}

/* The back end takes a call with the wrong bundle for unreachable, unless it emits no call. */
void unwind_check_funclet(Machine *m, const Frame *frame, const Step *step) {
    const CallSite *site = step->call;
    LLVMValueRef current = frame->funclets.count ? vec_last(&frame->funclets).pad : NULL;
    bool is_inline = site->is_assembly || (site->operation.traits & CALL_IS_INTRINSIC &&
                                           !operation_is_arc(site->operation.kind));
    if (site->funclet == current || (is_inline && !site->funclet))
        return;
    if (site->funclet)
        machine_fault(m, RUN_FUNCLET_STALE, NULL, "a call names a funclet that it is not in");
    machine_fault(m, RUN_FUNCLET_MISSING, NULL, "a call in a funclet has no funclet bundle");
}

static Address current_exception(Machine *m) {
    for (const Frame *frame = m->frame; frame; frame = frame->caller)
        if (frame->funclets.count)
            return vec_last(&frame->funclets).exception;
    if (!m->caught.count)
        machine_end(m, END_CUT_SHORT, NULL);
    return vec_last(&m->caught);
}

static void rethrow(Machine *m, Address object) {
    CxxException *exception = cxx_exception_at(m, object);
    if (exception)
        exception->is_rethrown = true;
    unwind_throw(m, object);
}

static Address begin_catch(Machine *m, Address object) {
    CxxException *exception = cxx_exception_at(m, object);
    vec_push(m->arena, &m->caught, object);
    if (m->frame)
        m->frame->is_cleaning = false;
    if (!exception)
        return object;
    exception->handlers++;
    exception->is_rethrown = false;
    return exception->caught_as;
}

static void end_catch(Machine *m, Address object) {
    CxxException *exception = cxx_exception_at(m, object);
    object_unclaim(m, &m->until_end, object_at(m, object));
    if (exception && !--exception->handlers && !exception->is_rethrown)
        cxx_exception_destroy(m, exception);
}

typedef enum { THROW, RETHROW, BEGIN_CATCH, END_CATCH, TYPE_NUMBER } Handling;

static void handle(Machine *m, const Call *call, int handling) {
    Address first = call->list.count ? call_argument(m, call, 0) : 0;
    switch ((Handling)handling) {
    case THROW: unwind_throw(m, first); break;
    case RETHROW: rethrow(m, first ? first : current_exception(m)); break;
    case BEGIN_CATCH:
        call_return(call, begin_catch(m, first));
        if (call->list.result.size)
            origin_begin(m, call->result);
        break;
    case END_CATCH:
        if (m->caught.count)
            end_catch(m, m->caught.items[--m->caught.count]);
        break;
    case TYPE_NUMBER: call_return(call, type_number(first)); break;
    }
}

const Builtin *unwind_find(const char *name) {
    static const Builtin rows[] = {
        {"objc_exception_throw", handle, THROW},    {"objc_exception_rethrow", handle, RETHROW},
        {"_Unwind_Resume*", handle, RETHROW},       {"_Unwind_SjLj_Resume*", handle, RETHROW},
        {"__cxa_rethrow", handle, RETHROW},         {"objc_begin_catch", handle, BEGIN_CATCH},
        {"__cxa_begin_catch", handle, BEGIN_CATCH}, {"objc_end_catch", handle, END_CATCH},
        {"__cxa_end_catch", handle, END_CATCH},     {"llvm.eh.typeid.for*", handle, TYPE_NUMBER},
    };
    return builtin_among(rows, COUNT(rows), name);
}
