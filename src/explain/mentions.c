#include "explain/mentions.h"

#include "ir/builder.h"
#include "ir/operation.h"

#include <sys/param.h>

/* Many values may each be live in many blocks. Past this many, we stop finding out which. */
enum { WIDEST_RANGE = 32 };

typedef struct {
    bool is_wide; /* so it counts as live in all that its own block dominates */
} LiveRange;

static void add_under(Arena *arena, Map *index, const void *key, size_t length, size_t position) {
    Positions *positions = map_get_bytes(index, key, length);
    if (!positions) {
        positions = ARENA_NEW(arena, Positions);
        map_put_bytes(arena, index, key, length, positions);
    }
    vec_push(arena, positions, position);
}

static void add(Mentions *mentions, Place subject, size_t position) {
    add_under(mentions->arena, &mentions->by_subject, &subject, sizeof subject, position);
    if (subject.offset != THE_VALUE)
        add_under(mentions->arena, &mentions->by_base, (const void *)&subject.base,
                  sizeof subject.base, position);
}

static void add_value(Mentions *mentions, LLVMValueRef value, size_t position) {
    value = ir_strip_conversions(value);
    if (LLVMIsAInstruction(value) && !LLVMIsAAllocaInst(value))
        add(mentions, (Place){value, THE_VALUE}, position);
}

static void add_operands(Mentions *mentions, LLVMValueRef user, unsigned count, size_t position) {
    for (unsigned i = 0; i < count; i++)
        add_value(mentions, LLVMGetOperand(user, i), position);
}

/* Any call but the runtime's may be to a helper, which reaches each field. */
static Place place_given_to(Places *places, LLVMValueRef call) {
    Place place = place_of(places, LLVMGetOperand(call, 0));
    return operation_of(call).kind >= OP_RETAIN ? place : (Place){place.base, ANY_OFFSET};
}

static void add_instruction(Mentions *mentions, Places *places, size_t position) {
    const PlacedInstruction *placed = &mentions->regions.instructions.items[position];
    LLVMValueRef instruction = placed->instruction;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad: add(mentions, place_of(places, LLVMGetOperand(instruction, 0)), position); break;
    case LLVMStore:
        add_value(mentions, LLVMGetOperand(instruction, 0), position);
        add(mentions, place_of(places, LLVMGetOperand(instruction, 1)), position);
        break;
    case LLVMCall:
    case LLVMInvoke:
        map_put_pointer(mentions->arena, &mentions->calls, instruction, placed);
        add_operands(mentions, instruction, LLVMGetNumArgOperands(instruction), position);
        if (LLVMGetNumArgOperands(instruction))
            add(mentions, place_given_to(places, instruction), position);
        break;
    case LLVMRet:
        vec_push(mentions->arena, &mentions->returns, position);
        /* fall through */
    case LLVMSelect:
        add_operands(mentions, instruction, (unsigned)LLVMGetNumOperands(instruction), position);
        break;
    default: break;
    }
}

LLVMValueRef mentions_phi_input(Mentions *mentions, LLVMValueRef phi, const Region *from) {
    return ir_phi_input(mentions->arena, &mentions->phi_inputs, phi, from->node->block);
}

static void add_phi_inputs(Mentions *mentions, const Region *from) {
    for (unsigned i = 0; i < from->node->successors.count; i++)
        for (LLVMValueRef phi = LLVMGetFirstInstruction(block_successor(from->node->block, i));
             LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
            add_value(mentions, mentions_phi_input(mentions, phi, from), from->block_end - 1);
}

Mentions *mentions_find(Places *places, LLVMValueRef function) {
    Arena *arena = places->arena;
    Mentions *mentions =
        ARENA_BOX(arena, Mentions, arena, .regions = regions_find(arena, function));
    for (size_t i = 0; i < mentions->regions.instructions.count; i++) {
        const Region *region = mentions->regions.instructions.items[i].region;
        add_instruction(mentions, places, i);
        if (i + 1 == region->block_end)
            add_phi_inputs(mentions, region);
    }
    return mentions;
}

static const Positions *positions_under(const Map *index, const void *key, size_t length) {
    static const Positions none = {0};
    const Positions *positions = map_get_bytes(index, key, length);
    return positions ? positions : &none;
}

static const Positions *own_mentions(const Mentions *mentions, Place subject) {
    return subject.offset == ANY_OFFSET
               ? positions_under(&mentions->by_base, (const void *)&subject.base,
                                 sizeof subject.base)
               : positions_under(&mentions->by_subject, &subject, sizeof subject);
}

/* Those that may reach any offset from a place's base. */
static const Positions *vague_mentions(const Mentions *mentions, Place subject) {
    Place anywhere = {subject.offset == THE_VALUE ? NULL : subject.base, ANY_OFFSET};
    return positions_under(&mentions->by_subject, &anywhere, sizeof anywhere);
}

size_t mentions_next(const Mentions *mentions, Place subject, size_t from) {
    size_t own = positions_next(own_mentions(mentions, subject), from);
    size_t vague = positions_next(vague_mentions(mentions, subject), from);
    return MIN(own, vague);
}

size_t mentions_previous(const Mentions *mentions, Place subject, size_t end) {
    size_t own = positions_previous(own_mentions(mentions, subject), end);
    size_t vague = positions_previous(vague_mentions(mentions, subject), end);
    return own == NO_POSITION || (vague != NO_POSITION && vague > own) ? vague : own;
}

size_t mentions_position_of_call(const Mentions *mentions, LLVMValueRef call) {
    const PlacedInstruction *placed = map_get_pointer(&mentions->calls, call);
    return (size_t)(placed - mentions->regions.instructions.items);
}

static bool outlives(const Mentions *mentions, LLVMValueRef value, const Region *region) {
    const void *key[] = {value, region};
    return map_get_bytes(&mentions->live, (const void *)key, sizeof key);
}

/* Works backwards from each mention to the value's own block. Returns false if that is far. */
static bool find_live_range(Mentions *mentions, LLVMValueRef value, const Positions *uses) {
    VEC(const Region *) pending = {0};
    for (size_t i = 0; i < uses->count; i++)
        vec_push(mentions->arena, &pending,
                 mentions->regions.instructions.items[uses->items[i]].region);
    for (size_t visits_left = uses->count + WIDEST_RANGE; pending.count; visits_left--) {
        if (!visits_left)
            return false;
        const Region *region = pending.items[--pending.count];
        if (region->node->block == LLVMGetInstructionParent(value))
            continue;
        for (size_t i = 0; i < region->node->predecessors.count; i++) {
            const void *key[] = {value,
                                 &mentions->regions.all[region->node->predecessors.items[i]]};
            if (outlives(mentions, value, key[1]))
                continue;
            map_put_bytes(mentions->arena, &mentions->live, (const void *)key, sizeof key, value);
            vec_push(mentions->arena, &pending, key[1]);
        }
    }
    return true;
}

bool mentions_value_is_live(Mentions *mentions, LLVMValueRef value, size_t position) {
    const Region *region = mentions->regions.instructions.items[position].region;
    const Positions *uses = own_mentions(mentions, (Place){value, THE_VALUE});
    if (positions_next(uses, position) < region->block_end)
        return true;
    const Region *home =
        &mentions->regions
             .all[cfg_node_of(&mentions->regions.cfg, LLVMGetInstructionParent(value))];
    if (!uses->count || (uses->items[0] >= home->start && vec_last(uses) < home->block_end))
        return false;
    LiveRange *range = map_get_pointer(&mentions->ranges, value);
    if (!range) {
        range = ARENA_BOX(mentions->arena, LiveRange,
                          .is_wide = !find_live_range(mentions, value, uses));
        map_put_pointer(mentions->arena, &mentions->ranges, value, range);
    }
    return range->is_wide ? position >= home->start && position < home->end
                          : outlives(mentions, value, region);
}
