/* A conditional cleanup is *proven* if the shape of the code shows that it releases its operand
 * exactly once after each time that it is saved:
 *
 *     lowering:  flag = false                     dominates the test, with no loop's header between
 *     raising:   saved = object; flag = true      every path goes forward from here to the test
 *     test:      if (flag) release(saved)
 *
 * Nothing else may touch the two variables. An exploration that summarises (model/summary.c) then
 * need not follow them. That pays only where many cleanups are due at once, as after a long chain
 * of `&&`, so the others are left alone. */
#include "verify/program/cleanup_flags.h"

enum { FEWEST_AT_ONCE = 32 };

/* What comes before each segment. The first two are indices plus 1, or 0 if there is none. */
typedef struct {
    unsigned last_header; /* of a loop; it may be the segment itself */
    unsigned last_bypass; /* a segment that ends the function, or leads back or beyond this one */
    unsigned raisings;
} Prefix;

static unsigned farthest_target(const Program *program, unsigned index) {
    const Segment *segment = &program->segments.items[index];
    unsigned farthest = segment->edges.count ? 0 : NO_NODE;
    for (size_t i = 0; i < segment->edges.count; i++) {
        unsigned target = segment->edges.items[i].target;
        if (target <= index)
            return NO_NODE;
        farthest = target > farthest ? target : farthest;
    }
    return farthest;
}

static Prefix *find_prefixes(Arena *arena, const Program *program, const VariableUses *uses) {
    Prefix *prefixes = ARENA_ARRAY(arena, Prefix, program->segments.count + 1);
    for (Register saved = 1; saved < program->registers.count; saved++)
        if (uses[saved].flag && uses[saved].stores.count)
            prefixes[uses[saved].stores.items[0].segment + 1].raisings++;
    unsigned *farthest = ARENA_ARRAY(arena, unsigned, program->segments.count);
    IndexVec bypasses = {0};
    for (unsigned i = 0, header = 0; i < program->segments.count; i++) {
        while (bypasses.count && farthest[vec_last(&bypasses)] <= i)
            bypasses.count--;
        header = program->segments.items[i].loop ? i + 1 : header;
        prefixes[i].last_header = header;
        prefixes[i].last_bypass = bypasses.count ? vec_last(&bypasses) + 1 : 0;
        prefixes[i + 1].raisings += prefixes[i].raisings;
        farthest[i] = farthest_target(program, i);
        vec_push(arena, &bypasses, i);
    }
    return prefixes;
}

static bool has_one_use(LLVMValueRef value) {
    return LLVMGetFirstUse(value) && !LLVMGetNextUse(LLVMGetFirstUse(value));
}

/* The segment is entered only if the flag is raised. */
static bool is_only_released(const Program *program, Position position) {
    const Step *load = program_step_at(program, position), *release = load + 1;
    return program->segments.items[position.segment].steps.count == 3 && !position.step &&
           load->opcode == LLVMLoad && has_one_use(load->instruction) &&
           release->operation.kind == OP_RELEASE && !release->operation.is_precise &&
           release->operands[0].reg == load->result;
}

static bool is_proven(const Program *program, const Prefix *prefixes, const VariableUses *saved,
                      const VariableUses *flag) {
    if (saved->stores.count != 1 || saved->loads.count != 1 || flag->stores.count != 2 ||
        flag->loads.count != 1 || saved->has_markers || flag->has_markers)
        return false;
    Position lowering = flag->stores.items[0], raising = flag->stores.items[1],
             saving = saved->stores.items[0];
    Operand raised = program_step_at(program, raising)->operands[0];
    unsigned test = flag->loads.items[0].segment;
    return step_stores_zero(program_step_at(program, lowering)) && !raised.reg &&
           value_equal(raised.constant, value_number(1)) && saving.segment == raising.segment &&
           saving.step + 1 == raising.step && is_only_released(program, saved->loads.items[0]) &&
           lowering.segment < raising.segment && raising.segment < test &&
           prefixes[test].last_header <= lowering.segment + 1 &&
           prefixes[test].last_bypass <= raising.segment &&
           cfg_common_dominator(&program->cfg, lowering.segment, test) == lowering.segment &&
           prefixes[test].raisings - prefixes[lowering.segment].raisings >= FEWEST_AT_ONCE;
}

void program_prove_cleanups(Arena *scratch, Program *program, const VariableUses *uses) {
    const Prefix *prefixes = find_prefixes(scratch, program, uses);
    RegisterFacts *facts = program->registers.items;
    for (Register saved = 1; saved < program->registers.count; saved++) {
        Register flag = uses[saved].flag;
        if (flag && is_proven(program, prefixes, &uses[saved], &uses[flag])) {
            facts[saved].proven_test = facts[flag].proven_test = uses[flag].loads.items[0].segment;
            program->has_proven_cleanups = true;
        }
    }
}
