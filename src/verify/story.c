/* A fault's story is the history of its object, merged with the branches that the path took between
 * those events. A long story keeps its beginning and its end. */
#include "verify/story.h"

#include "ir/module.h"

#include <string.h>

enum { FIRST_LINES = 6, LAST_LINES = 10, DECISIONS_BETWEEN_EVENTS = 3 };

static const struct {
    const char *name, *text;
} events[EVENT_COUNT] = {
    [EVENT_PARAMETER] = {"parameter", "comes in as an argument"},
    [EVENT_RESULT] = {"result", "is returned by a call"},
    [EVENT_LOAD] = {"load", "is read from memory"},
    [EVENT_LOCAL] = {"local", "is a local"},
    [EVENT_REMNANT] = {"remnant", "is read from a slot that was destroyed"},
    [EVENT_FILL] = {"variable", "is in a variable that a callee may have set"},
    [EVENT_RETAIN] = {"retain", "is retained"},
    [EVENT_RELEASE] = {"release", "is released"},
    [EVENT_AUTORELEASE] = {"autorelease", "is autoreleased"},
    [EVENT_BRIDGE] = {"bridge", "is handed over as a C pointer"},
    [EVENT_CONSUME] = {"consume", "is consumed by the callee"},
    [EVENT_RETURN] = {"return", "is handed to the caller"},
    [EVENT_STORE] = {"store", "is stored in __strong memory"},
    [EVENT_OVERWRITE] = {"overwrite", "is replaced in __strong memory"},
    [EVENT_SHARE] = {"share", "is in a variable that a callee may set"},
    [EVENT_MOVE] = {"move", "moves to the heap if the block is copied"},
    [EVENT_DRAIN] = {"drain", "is drained with its pool"},
    [EVENT_KEEP] = {"keep", "is put in memory that may keep one retain"},
    [EVENT_CONSTRUCT] = {"construct", "is constructed"},
    [EVENT_DESTROY] = {"destroy", "is destroyed"},
    [EVENT_REGISTER] = {"register", "is registered as weak"},
    [EVENT_UNREGISTER] = {"unregister", "is unregistered"},
    [EVENT_CALL_MAY_FREE] =
        {"call", "may be freed: nothing here holds it, and the callee may release its owners"},
    [EVENT_RELEASE_MAY_FREE] =
        {"release", "may be freed: nothing here holds it, and this may release its last owner"},
    [EVENT_OUTLIVED] =
        {"escape",
         "may be freed later: what leaves the function here needs it, and does not hold it"},
    [EVENT_POP_MAY_FREE] =
        {"pop", "may be freed: nothing here holds it, and the pool may be its last owner"},
};

/* Nothing of the program's own names. */
static const char *site_name(LLVMValueRef where) {
    Operation operation = operation_of(where);
    if (operation.kind == OP_CALL && operation.traits & CALL_IS_RUNTIME)
        return operation.callee;
    if (operation.kind == OP_CALL && operation.traits & CALL_IS_INTRINSIC)
        return operation.traits & CALL_MARKS_LIFETIME ? "end of lifetime" : "memcpy";
    if (operation.kind)
        return operation_name(operation.kind);
    return LLVMIsAStoreInst(where) ? "store" : LLVMIsALoadInst(where) ? "load" : "exit";
}

/* The first retain that nothing has given up, if retains and releases nest. */
static const Event *unmatched_gain(const Event *history) {
    const Event *gain = history;
    for (const Event *event = history; event && event->count >= history->count;
         event = event->previous)
        gain = event;
    return gain;
}

static const char *cause_of(Arena *arena, const Binder *binder, const Finding *finding,
                            FaultKind kind) {
    bool is_surplus = finding->surplus > 0 && finding->history;
    bool follows_throw = is_surplus && LLVMIsACallInst(finding->instruction);
    for (const Decision *decision = finding->path; decision; decision = decision->previous)
        follows_throw |= decision->is_unwind;
    return arena_printf(arena, "%s: %s %s%s%s", fault_kind_name(kind), is_surplus ? "from" : "at",
                        is_surplus ? events[unmatched_gain(finding->history)->kind].name
                                   : site_name(finding->instruction),
                        binder->convention->is_helper ? " in a helper" : "",
                        follows_throw ? " after a throw" : "");
}

static const char *print_value(Arena *arena, LLVMValueRef value) {
    static const char *const tails[] = {"\n", ", align ", ", !", " #"};
    char *text = arena_strdup(arena, llvm_take_message(arena, LLVMPrintValueToString(value)));
    for (size_t i = 0; i < COUNT(tails); i++) {
        char *tail = strstr(text, tails[i]);
        if (tail)
            *tail = '\0';
    }
    return text + strspn(text, " ");
}

static const char *block_name(Arena *arena, LLVMBasicBlockRef block) {
    const char *name = value_name(LLVMBasicBlockAsValue(block));
    unsigned position = 0;
    for (LLVMBasicBlockRef other = block; !*name && other; other = LLVMGetPreviousBasicBlock(other))
        position++;
    return *name ? name : arena_printf(arena, "block #%u", position);
}

static const char *parent_name(Arena *arena, LLVMValueRef instruction) {
    return block_name(arena, LLVMGetInstructionParent(instruction));
}

static SourceLoc locate(Arena *arena, Binder *binder, LLVMValueRef where) {
    SourceLoc loc = binder_locate(binder, where);
    loc.file = loc.file ? arena_strdup(arena, loc.file) : NULL;
    return loc;
}

/* A line of the story, before it is put into words. */
typedef struct {
    const Event *event;
    const Decision *decision;
} Moment;

typedef VEC(Moment) MomentVec;

static void add_decisions(Arena *arena, MomentVec *moments, const Decision *last,
                          const Decision *before) {
    unsigned count = 0;
    for (const Decision *decision = last; decision && (!before || decision->depth > before->depth);
         decision = decision->previous)
        if (!decision->is_loop_entry && (count++ < DECISIONS_BETWEEN_EVENTS || decision->is_unwind))
            vec_push(arena, moments, (Moment){.decision = decision});
}

/* The latest comes first. */
static MomentVec gather(Arena *arena, const Finding *finding) {
    MomentVec moments = {0};
    const Decision *path = finding->path;
    for (const Event *event = finding->history; event; event = event->previous) {
        if (event->guess && !event->guess->is_strong)
            continue;
        add_decisions(arena, &moments, path, event->path);
        path = event->path;
        vec_push(arena, &moments, (Moment){.event = event});
        if (event->kind == EVENT_FILL)
            break;
    }
    if (!finding->history)
        add_decisions(arena, &moments, path, NULL);
    return moments;
}

static StoryLine tell_decision(Arena *arena, Binder *binder, const Decision *decision) {
    StoryLine line = {.loc = locate(arena, binder, decision->instruction)};
    const char *target = block_name(arena, decision->target);
    if (decision->is_unwind) {
        line.text = arena_printf(arena, "a call throws, to %s", target);
        line.instruction = print_value(arena, decision->instruction);
    } else {
        line.text = arena_printf(arena, "the path goes from %s to %s",
                                 parent_name(arena, decision->instruction), target);
    }
    return line;
}

static StoryLine tell_event(Arena *arena, Binder *binder, const Event *event, bool is_counted) {
    const char *text =
        !is_counted && event->kind == EVENT_RELEASE ? "is disposed of" : events[event->kind].text;
    return (StoryLine){locate(arena, binder, event->where), arena_printf(arena, "it %s", text),
                       print_value(arena, event->where), is_counted, event->count};
}

static void tell_past(Arena *arena, Binder *binder, const Finding *finding, Fault *fault) {
    bool is_weak =
        finding->kind >= FAULT_WEAK_UNREGISTERED && finding->kind <= FAULT_WEAK_NOT_DESTROYED;
    bool is_counted =
        finding->history && event_origin(finding->history)->kind != EVENT_LOCAL && !is_weak;
    MomentVec moments = gather(arena, finding);
    for (size_t i = moments.count; i--;) {
        Moment moment = moments.items[i];
        if (i < LAST_LINES || moments.count - i <= FIRST_LINES)
            vec_push(arena, &fault->story,
                     moment.decision ? tell_decision(arena, binder, moment.decision)
                                     : tell_event(arena, binder, moment.event, is_counted));
        else if (i == LAST_LINES)
            vec_push(arena, &fault->story,
                     (StoryLine){.text = arena_printf(arena, "(%zu more steps)",
                                                      moments.count - FIRST_LINES - LAST_LINES)});
    }
}

Fault finding_tell(Arena *arena, Binder *binder, const Finding *finding) {
    Fault fault = {.kind = finding->kind,
                   .message = finding->message,
                   .loc = locate(arena, binder, finding->instruction)};
    if (binder->is_copy_helper && LLVMIsAReturnInst(finding->instruction)) {
        fault.kind = FAULT_HELPER_MISMATCH;
        fault.message = finding->surplus > 0 || finding->kind == FAULT_WEAK_NOT_DESTROYED
                            ? "a copy helper takes what its dispose helper does not give back"
                            : "a dispose helper gives back what its copy helper does not take";
    }
    fault.cause = cause_of(arena, binder, finding, fault.kind);
    tell_past(arena, binder, finding, &fault);

    bool is_lost =
        finding->surplus > 0 && finding->history && !operation_of(finding->instruction).kind;
    if (!finding->history || finding->history->where != finding->instruction ||
        finding->kind == FAULT_UNPROTECTED_USE)
        vec_push(arena, &fault.story,
                 (StoryLine){.loc = fault.loc,
                             .instruction = print_value(arena, finding->instruction),
                             .text = arena_printf(arena, "%s, in %s",
                                                  is_lost ? "no release follows"
                                                  : finding->kind == FAULT_UNPROTECTED_USE
                                                      ? "it is used"
                                                      : "it goes wrong",
                                                  parent_name(arena, finding->instruction))});
    if (is_lost)
        fault.loc = locate(arena, binder, unmatched_gain(finding->history)->where);
    if (!fault.loc.file)
        fault.loc = binder->convention->loc;
    return fault;
}
