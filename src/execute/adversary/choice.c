/* A choice is a hash of the script's seed and the choice's key, bent by the script's temper, unless
 * the script overrides it. It does not depend on which choices came before. */
#include "execute/adversary/adversary.h"

static uint64_t dice(const Machine *m, Key key) {
    return key_mix(m->script->seed, key);
}

static int64_t decide(Machine *m, Choice choice) {
    const ChoiceVec *overrides = &m->script->overrides;
    for (size_t i = 0; i < overrides->count; i++)
        if (overrides->items[i].key == choice.key && overrides->items[i].kind == choice.kind)
            choice.value = overrides->items[i].value;
    if (choice.range)
        choice.value %= choice.range;
    if (!m->quiet && !m->is_closing)
        vec_push(m->arena, &m->outcome.choices, choice);
    return choice.value;
}

bool choose_whether(Machine *m, Key key, unsigned eighths) {
    return decide(m, (Choice){key, CHOICE_OPTION, 2, .value = dice(m, key) % 8 < eighths});
}

unsigned choose_option(Machine *m, Key key, unsigned range) {
    return decide(m, (Choice){key, CHOICE_OPTION, range, .value = (int64_t)(dice(m, key) % range)});
}

int64_t choose_number(Machine *m, Key key) {
    static const int64_t small[] = {1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 5, 5, -3};
    uint64_t roll = dice(m, key);
    bool is_zero = roll % 8 < m->script->temper.zero;
    return decide(
        m, (Choice){key, CHOICE_NUMBER, .value = is_zero ? 0 : small[roll / 8 % COUNT(small)]});
}

Pick choose_pointer(Machine *m, Key key, bool is_in_memory, bool is_owning) {
    bool is_owning_slot = is_in_memory && is_owning;
    const Temper *temper = &m->script->temper;
    uint64_t roll = dice(m, key);
    /* Where all else is the common object, the slots stay apart, so that one can be lent it. */
    bool is_common = roll / 8 % 8 < temper->alias && !(is_owning_slot && temper->alias == 8);
    bool is_nil = roll % 8 < (is_in_memory ? temper->nil_in_memory : temper->nil);
    Pick pick = is_nil ? PICK_NIL : is_common ? PICK_COMMON : PICK_FRESH;
    return decide(m, (Choice){key, is_owning_slot ? CHOICE_OWNING_SLOT : CHOICE_OPTION,
                              is_owning_slot ? PICK_LENT + 1 : PICK_LENT, .value = pick});
}

bool choose_to_throw(Machine *m, Key key, CallSite *site) {
    return decide(m, (Choice){key, CHOICE_THROW, 2, .site = unwind_is_possible(m) ? site : NULL});
}

RunValue run_value(Machine *m, Address address, RunOwner owner) {
    const Region *region = m->mode.is_recorded ? object_at(m, address) : NULL;
    if (!region)
        return (RunValue){address ? RUN_VALUE_NUMBER : RUN_VALUE_NIL, .number = (int64_t)address};
    bool is_block =
        block_function(m, address) || (region->type && region->type->kind == TYPE_BLOCK_POINTER &&
                                       region->is_counted && region->kind == REGION_OBJECT);
    return (RunValue){is_block                                            ? RUN_VALUE_BLOCK
                      : region->kind == REGION_OBJECT || region->is_class ? RUN_VALUE_OBJECT
                                                                          : RUN_VALUE_POINTER,
                      (int64_t)((address - m->program->first_address) >> PAGE_BITS),
                      region->class ? region->class->name : NULL, owner};
}

void record_move(Machine *m, RunMove move, const char *text) {
    if (!m->mode.is_recorded)
        return;
    move.depth = m->call_depth;
    vec_push(m->arena, &m->outcome.notes,
             (Note){m->quiet ? NULL : text, m->frame ? m->frame->step : NULL,
                    m->frame ? m->frame->code : NULL, .is_move = true, .move = move});
}
