/* Each function is read as an automaton whose letters are the names of its anchors, and the two are
 * run side by side. The entries correspond. If a corresponds to b, and each leads straight to an
 * anchor of the same name, then those correspond too. Conditions are ignored, so an anchor may get
 * several counterparts, and one that was copied shares its counterpart with the copy.
 *
 * An anchor that gets none shows that the two differ in their calls. It is then given every anchor
 * of its name, and the run goes on from there. */
#include "verify/reference/alignment.h"

#include "ir/operation.h"
#include "support/text.h"
#include "verify/bind/call_list.h"

static bool has_interval(const Intervals *set, unsigned interval) {
    for (unsigned i = 0; i < set->count; i++)
        if (set->items[i] == interval)
            return true;
    return set->is_any;
}

/* These return whether the set has grown. */
static bool add_interval(Intervals *set, unsigned interval) {
    if (has_interval(set, interval))
        return false;
    if (set->count == MAX_INTERVALS)
        *set = (Intervals){.is_any = true};
    else
        set->items[set->count++] = interval;
    return true;
}

static bool add_intervals(Intervals *set, const Intervals *more) {
    bool has_grown = more->is_any && !set->is_any;
    if (has_grown)
        *set = *more;
    for (unsigned i = 0; i < more->count; i++)
        has_grown |= add_interval(set, more->items[i]);
    return has_grown;
}

bool intervals_meet(const Intervals *a, const Intervals *b) {
    for (unsigned i = 0; i < a->count; i++)
        if (has_interval(b, a->items[i]))
            return true;
    return a->is_any;
}

/* Compilers differ in whether `alloc` is a call of its own, and in the runtime's functions. */
static const char *anchor_name(Arena *arena, LLVMValueRef instruction) {
    if (LLVMIsAReturnInst(instruction))
        return "return;";
    Operation operation = operation_of(instruction);
    if (!call_may_free(instruction, &operation) || (operation.kind == OP_CALL && operation.traits))
        return NULL;
    const char *name = called_name(arena, instruction);
    return string_equal(name, "alloc") || string_equal(name, "allocWithZone:") ? NULL : name;
}

static Map list_names(Arena *arena, LLVMValueRef function) {
    Map names = {0};
    for (LLVMValueRef at = first_instruction(function); at; at = next_instruction(at)) {
        const char *name = anchor_name(arena, at);
        if (name)
            map_put(arena, &names, name, name);
    }
    return names;
}

static unsigned latest_anchor(const Timeline *timeline, LLVMValueRef instruction) {
    return (uintptr_t)map_get_pointer(&timeline->latest, instruction);
}

static Intervals intervals_of(const Timeline *timeline, LLVMValueRef where) {
    unsigned latest = latest_anchor(timeline, where);
    if (latest || !LLVMIsAInstruction(where))
        return (Intervals){.count = 1, .items = {latest}};
    return timeline->at_entry[cfg_node_of(&timeline->cfg, LLVMGetInstructionParent(where))];
}

static void find_anchors(Arena *arena, Timeline *timeline, LLVMBasicBlockRef block,
                         const Map *shared) {
    uintptr_t latest = 0;
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
        const char *name = anchor_name(arena, at);
        if (name && map_get(shared, name)) {
            latest = timeline->anchors.count;
            vec_push(arena, &timeline->anchors, (Anchor){at, .name = name});
        }
        if (latest)
            map_put_pointer(arena, &timeline->latest, at, (void *)latest);
    }
}

static Timeline read_timeline(Arena *arena, LLVMValueRef function, const Map *shared) {
    Timeline timeline = {.cfg = cfg_of_function(arena, function, (CfgView){0})};
    const CfgNode *nodes = timeline.cfg.nodes.items;
    timeline.at_entry = ARENA_ARRAY(arena, Intervals, timeline.cfg.nodes.count);
    timeline.at_entry[0].count = 1;
    vec_push(arena, &timeline.anchors, (Anchor){.name = "entry;", .counterparts.count = 1});
    for (size_t i = 0; i < timeline.cfg.nodes.count; i++)
        find_anchors(arena, &timeline, nodes[i].block, shared);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < timeline.cfg.nodes.count; i++)
            for (size_t j = 0; j < nodes[i].successors.count; j++) {
                unsigned next = nodes[i].successors.items[j];
                Intervals last = intervals_of(&timeline, LLVMGetLastInstruction(nodes[i].block));
                has_grown |= add_intervals(&timeline.at_entry[next], &last) && next <= i;
            }
    }
    for (size_t i = 1; i < timeline.anchors.count; i++) {
        Anchor *anchor = &timeline.anchors.items[i];
        LLVMValueRef previous = LLVMGetPreviousInstruction(anchor->call);
        anchor->before =
            previous
                ? intervals_of(&timeline, previous)
                : timeline
                      .at_entry[cfg_node_of(&timeline.cfg, LLVMGetInstructionParent(anchor->call))];
    }
    return timeline;
}

static Intervals counterparts_of(const Timeline *subject, const Intervals *own) {
    Intervals found = {.is_any = own->is_any};
    for (unsigned i = 0; i < own->count; i++)
        add_intervals(&found, &subject->anchors.items[own->items[i]].counterparts);
    return found;
}

/* The reference's anchors, by name and by an interval that leads to them. */
typedef struct {
    Arena *arena;
    Map sets;
} Transitions;

enum { FROM_ANY = -1, FROM_UNKNOWN = -2 };

static Intervals *transition(Transitions *transitions, const char *name, int from) {
    const char *key = arena_printf(transitions->arena, "%d %s", from, name);
    if (!map_get(&transitions->sets, key))
        map_put(transitions->arena, &transitions->sets, key,
                ARENA_NEW(transitions->arena, Intervals));
    return map_get(&transitions->sets, key);
}

static void list_transitions(Transitions *transitions, const Timeline *reference) {
    for (unsigned i = 1; i < reference->anchors.count; i++) {
        const Anchor *anchor = &reference->anchors.items[i];
        add_interval(transition(transitions, anchor->name, FROM_ANY), i);
        if (anchor->before.is_any)
            add_interval(transition(transitions, anchor->name, FROM_UNKNOWN), i);
        for (unsigned j = 0; j < anchor->before.count; j++)
            add_interval(transition(transitions, anchor->name, (int)anchor->before.items[j]), i);
    }
}

static bool advance(Transitions *transitions, const Timeline *subject, Anchor *anchor) {
    Intervals from = counterparts_of(subject, &anchor->before);
    bool has_grown =
        add_intervals(&anchor->counterparts,
                      transition(transitions, anchor->name, from.is_any ? FROM_ANY : FROM_UNKNOWN));
    for (unsigned i = 0; i < from.count; i++)
        has_grown |= add_intervals(&anchor->counterparts,
                                   transition(transitions, anchor->name, (int)from.items[i]));
    return has_grown;
}

/* Returns whether every anchor has a counterpart. */
static bool run_side_by_side(Transitions *transitions, Timeline *subject, bool resumes) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 1; i < subject->anchors.count; i++) {
            Anchor *anchor = &subject->anchors.items[i];
            has_grown |= advance(transitions, subject, anchor);
            if (resumes && !anchor->counterparts.count)
                add_intervals(&anchor->counterparts,
                              transition(transitions, anchor->name, FROM_ANY));
        }
    }
    for (size_t i = 1; i < subject->anchors.count; i++)
        if (!subject->anchors.items[i].counterparts.count &&
            !subject->anchors.items[i].counterparts.is_any)
            return false;
    return true;
}

Alignment alignment_find(Arena *arena, LLVMValueRef subject, LLVMValueRef reference) {
    Transitions transitions = {.arena = arena_create()};
    Map in_subject = list_names(transitions.arena, subject),
        in_reference = list_names(transitions.arena, reference);
    Alignment alignment = {{read_timeline(arena, subject, &in_reference),
                            read_timeline(arena, reference, &in_subject)},
                           true};
    list_transitions(&transitions, &alignment.timelines[REFERENCE]);
    alignment.is_exact = run_side_by_side(&transitions, alignment.timelines, false);
    if (!alignment.is_exact)
        run_side_by_side(&transitions, alignment.timelines, true);
    arena_destroy(transitions.arena);
    return alignment;
}

Intervals alignment_place(const Alignment *alignment, Role role, LLVMValueRef where) {
    Intervals own = intervals_of(&alignment->timelines[role], where);
    return role == REFERENCE ? own : counterparts_of(alignment->timelines, &own);
}

bool alignment_is_anchor(const Alignment *alignment, Role role, LLVMValueRef instruction) {
    const Timeline *timeline = &alignment->timelines[role];
    return timeline->anchors.items[latest_anchor(timeline, instruction)].call == instruction;
}
