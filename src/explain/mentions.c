#include "explain/mentions.h"

#include "ir/builder.h"

static void add(Mentions *mentions, const void *subject, size_t position) {
    Positions *positions = map_get_pointer(&mentions->by_subject, subject);
    if (!positions) {
        positions = ARENA_NEW(mentions->arena, Positions);
        map_put_pointer(mentions->arena, &mentions->by_subject, subject, positions);
    }
    vec_push(mentions->arena, positions, position);
}

static void add_value(Mentions *mentions, LLVMValueRef value, size_t position) {
    value = ir_strip_conversions(value);
    if (LLVMIsAInstruction(value) && !LLVMIsAAllocaInst(value))
        add(mentions, value, position);
}

static void add_operands(Mentions *mentions, LLVMValueRef user, unsigned count, size_t position) {
    for (unsigned i = 0; i < count; i++)
        add_value(mentions, LLVMGetOperand(user, i), position);
}

static void add_instruction(Mentions *mentions, Places *places, size_t position) {
    const PlacedInstruction *placed = &mentions->regions.instructions.items[position];
    LLVMValueRef instruction = placed->instruction;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        add(mentions, place_of(places, LLVMGetOperand(instruction, 0)).base, position);
        break;
    case LLVMStore:
        add_value(mentions, LLVMGetOperand(instruction, 0), position);
        add(mentions, place_of(places, LLVMGetOperand(instruction, 1)).base, position);
        break;
    case LLVMCall:
    case LLVMInvoke:
        map_put_pointer(mentions->arena, &mentions->calls, instruction, placed);
        add_operands(mentions, instruction, LLVMGetNumArgOperands(instruction), position);
        if (LLVMGetNumArgOperands(instruction))
            add(mentions, place_of(places, LLVMGetOperand(instruction, 0)).base, position);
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

static void add_phi_inputs(Mentions *mentions, const Region *from) {
    for (unsigned i = 0; i < from->node->successors.count; i++)
        for (LLVMValueRef phi = LLVMGetFirstInstruction(block_successor(from->node->block, i));
             LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
            add_value(mentions, ir_phi_input(phi, from->node->block), from->block_end - 1);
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

const Positions *mentions_of(const Mentions *mentions, const void *subject) {
    static const Positions none = {0};
    const Positions *positions = map_get_pointer(&mentions->by_subject, subject);
    return positions ? positions : &none;
}

size_t mentions_position_of_call(const Mentions *mentions, LLVMValueRef call) {
    const PlacedInstruction *placed = map_get_pointer(&mentions->calls, call);
    return (size_t)(placed - mentions->regions.instructions.items);
}

static bool outlives(const Mentions *mentions, LLVMValueRef value, const Region *region) {
    const void *key[] = {value, region};
    return map_get_bytes(&mentions->live, (const void *)key, sizeof key);
}

/* Works backwards from each mention to the value's own block. */
static void find_live_range(Mentions *mentions, LLVMValueRef value, const Positions *uses) {
    VEC(const Region *) pending = {0};
    for (size_t i = 0; i < uses->count; i++)
        vec_push(mentions->arena, &pending,
                 mentions->regions.instructions.items[uses->items[i]].region);
    while (pending.count) {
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
}

bool mentions_value_is_live(Mentions *mentions, LLVMValueRef value, size_t position) {
    const Region *region = mentions->regions.instructions.items[position].region;
    const Positions *uses = mentions_of(mentions, value);
    if (positions_next(uses, position) < region->block_end)
        return true;
    const Region *home =
        &mentions->regions
             .all[cfg_node_of(&mentions->regions.cfg, LLVMGetInstructionParent(value))];
    if (!uses->count || (uses->items[0] >= home->start && vec_last(uses) < home->block_end))
        return false;
    /* A value that another block mentions outlives its own, once its range is known. */
    if (!outlives(mentions, value, home))
        find_live_range(mentions, value, uses);
    return outlives(mentions, value, region);
}
