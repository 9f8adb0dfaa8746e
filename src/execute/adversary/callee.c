/* A call of something that the module only declares. The adversary
 *
 *   1. checks and holds the arguments;
 *   2. may call and copy the blocks among them;
 *   3. may sweep outside memory, and change a collection that is being enumerated;
 *   4. may call those blocks again, and any that it has kept;
 *   5. may assign through the pointers;
 *   6. gives the arguments up, and returns or throws.
 *
 * All of that is keyed by the callee's name and by how often it has been called. */
#include "execute/adversary/adversary.h"

static const Signature *find_signature(Machine *m, Callee callee, const Call *call) {
    CallSite *site = call->step ? call->step->call : NULL;
    Key wanted = key_mix(key_of_text(callee.name), (uintptr_t)callee.type + callee.kind);
    if (site && site->signature && site->signature_for == wanted)
        return site->signature;
    const Program *program = m->program;
    const Signature *signature =
        callee.type
            ? signature_fit(
                  program, prototype_of_type(program->arena, callee.kind, type_callee(callee.type)),
                  call->list)
            : NULL;
    if (!signature)
        signature = signature_of_site(program, callee.kind, callee.name,
                                      m->frame ? m->frame->code->symbol->body : NULL,
                                      site && site->is_reclaimed, call->list);
    if (site) {
        site->signature_for = wanted;
        site->signature = signature;
    }
    return signature;
}

static unsigned next_ordinal(Machine *m, Key name) {
    unsigned *count = map_get_bytes(&m->ordinals, &name, sizeof name);
    if (!count)
        map_put_bytes(m->arena, &m->ordinals, &name, sizeof name,
                      count = ARENA_NEW(m->arena, unsigned));
    return ++*count;
}

static MethodFamily family_of(const Play *play) {
    const Prototype *prototype = play->signature->prototype;
    if (play->callee.kind != CALLEE_METHOD || !play->signature->returns_retained)
        return FAMILY_NONE;
    return prototype ? prototype->family : selector_family(play->callee.name);
}

/* What alloc, new and init return is of the receiver's class. */
static Region *create(Machine *m, const Play *play, MethodFamily family, Wish wish) {
    enum { USUALLY = 7 };
    Region *receiver = play->callee.receiver;
    if (family == FAMILY_INIT && receiver && choose_whether(m, key_mix(wish.key, 's'), USUALLY)) {
        retain_region(m, receiver);
        wish.move.value = run_value(m, receiver->address, RUN_OWNER_RECEIVER);
        record_move(m, wish.move, NULL);
        return receiver;
    }
    wish.is_unique = true;
    wish.is_nonnull |= family == FAMILY_ALLOC;
    Region *object = invent_instance(m, receiver ? receiver->class : NULL, wish);
    if (object && family == FAMILY_ALLOC) {
        object->blank_epoch = m->epoch;
        object->is_overridden = false;
    }
    return object;
}

static Region *inner_pointer(Machine *m, const Play *play, Wish wish) {
    Region *owner = play->callee.receiver;
    wish.is_nonnull = wish.is_unique = true;
    Region *bytes = region_at(m, invent_pointer(m, play->signature->prototype->result, wish));
    bytes->is_immortal = owner->is_immortal;
    object_claim(m, &owner->parts, bytes);
    machine_note(m, bytes, "it is an inner pointer, which lives as long as the receiver", 0);
    return bytes;
}

static Address invent_pointer_result(Machine *m, const Play *play, Wish wish,
                                     bool *is_handed_back) {
    static const RunOwner lenders[] = {RUN_OWNER_RECEIVER, RUN_OWNER_POOL, RUN_OWNER_UNTIL_SWEEP};
    const Prototype *prototype = play->signature->prototype;
    const Type *type = prototype ? prototype->result : NULL;
    const Region *receiver = play->callee.receiver, *made = NULL;
    MethodFamily family = family_of(play);
    if (play->signature->returns_retained)
        wish.owner = RUN_OWNER_RECEIVER;
    else if (!type && !m->program->declarations->unit && wish.owner != RUN_OWNER_UNTIL_END)
        wish.owner = lenders[1 + choose_option(m, key_mix(wish.key, 'l'), 2)];
    else if (type && type_is_retainable(type) && wish.owner != RUN_OWNER_UNTIL_END)
        wish.owner = lenders[choose_option(m, key_mix(wish.key, 'l'), COUNT(lenders))];
    *is_handed_back = wish.owner == RUN_OWNER_RECEIVER && !play->signature->returns_retained;
    bool is_typed = type && type->kind == TYPE_BLOCK_POINTER;
    if (!is_typed && (family == FAMILY_ALLOC || family == FAMILY_NEW || family == FAMILY_INIT))
        made = create(m, play, family, wish);
    else if (prototype && prototype->returns_inner_pointer && type->kind == TYPE_POINTER &&
             !type_is_retainable(type) && receiver && receiver->kind == REGION_OBJECT)
        made = inner_pointer(m, play, wish);
    else if (!type && play->signature->returns_retained)
        made = invent_instance(m, NULL, wish);
    else
        return invent_pointer(m, type, wish);
    return made ? made->address : 0;
}

static void fill_result_slot(Machine *m, const Play *play, const Type *type, Wish wish) {
    Address slot = call_argument(m, play->call, 0);
    const Region *home = region_at(m, slot);
    if (type && type->size) {
        Byte *value = ARENA_ARRAY(m->arena, Byte, type->size);
        memory_access(m, slot, type->size, ACCESS_WRITE);
        invent_value(m, type, wish, slot, value);
        memory_put(m, slot, type->size, value);
        return;
    }
    LLVMAttributeRef sret =
        play->call->step ? find_attribute(play->call->step->instruction, 1, "sret") : NULL;
    uint64_t size = sret ? shape_of(m->program, LLVMGetTypeAttributeValue(sret)).size : 0;
    if (size && home)
        invent_words(m, wish, memory_access(m, slot, size, ACCESS_WRITE), size);
}

/* Returns the object that has a retain for the caller to claim, or NULL. */
static Region *give_result(Machine *m, const Play *play, RunOwner owner) {
    const Call *call = play->call;
    const Prototype *prototype = play->signature->prototype;
    const Type *type = prototype ? prototype->result : NULL;
    Wish wish = {key_mix(play->key, 'r'),
                 machine_text(m, "the result of %s", play->title),
                 owner,
                 .is_nonnull = prototype && prototype->returns_nonnull,
                 .is_unique = call->step && call->step->call->returns_unaliased,
                 .move = {.kind = RUN_MOVE_RETURN}};
    bool is_handed_back = false;
    if (prototype_begins_or_ends(prototype)) {
        call_return(call, call_argument(m, call, 0));
    } else if (call->list.has_result_slot) {
        call_return(call, call_argument(m, call, 0));
        fill_result_slot(m, play, type, wish);
    } else if (call->list.result.kind == SHAPE_POINTER && call->list.result.lanes == 1 &&
               (!type || type_is_pointer(type))) {
        call_return(call, invent_pointer_result(m, play, wish, &is_handed_back));
        origin_begin(m, call->result);
    } else if (type && type->size) {
        Byte *value = ARENA_ARRAY(m->arena, Byte, type->size);
        invent_value(m, type, wish, 0, value);
        scatter_value(m, value, type->size, &(Operand){.shape = call->list.result}, 1,
                      &(Byte *){call->result});
    } else if (call->list.result.size) {
        invent_undeclared(m, call->list.result, wish, call->result);
    }
    return is_handed_back ? object_at(m, bytes_read(call->result, m->pointer_size)) : NULL;
}

static void note_if_inlinable(Machine *m, const Callee *callee) {
    if (!callee->symbol || !callee->symbol->is_inlinable || m->outcome.inlinable)
        return;
    m->outcome.inlinable = callee->name;
    m->outcome.events_before_inlinable = m->outcome.events.count;
}

static void observe_pure_call(Machine *m, const Play *play) {
    observe_event(m, play->key, play->callee.name);
    arguments_observe(m, play, REACH_BRIEF);
    vec_push(m->arena, &m->outcome.pure_calls, vec_last(&m->outcome.events));
    m->outcome.events.count--;
}

/* An optimiser may merge or drop such calls, so the result depends on the arguments alone. */
static void play_pure(Machine *m, Play *play) {
    const Call *call = play->call;
    bool reads_own_memory = false;
    note_if_inlinable(m, &play->callee);
    for (unsigned i = call->list.has_result_slot; i < call->list.count; i++) {
        uint32_t size = call->list.operands[i].shape.size;
        uint64_t value = bytes_read(call->arguments[i], size < 8 ? size : 8);
        const Region *region = object_at(m, value);
        play->key = key_mix(play->key, !region ? value : region->is_outside ? region->key : 0);
        reads_own_memory |= region && !region->is_outside;
    }
    arguments_receive(m, play);
    if (reads_own_memory && m->mode.is_observed)
        observe_pure_call(m, play);
    arguments_give_up(m, play);
    give_result(m, play, RUN_OWNER_UNTIL_END);
}

static void begin(Machine *m, Play *play) {
    const Callee *callee = &play->callee;
    Key name = play->key;
    if (!m->quiet) {
        vec_push(m->arena, &m->outcome.calls, name);
        m->outcome.clock++;
    }
    name = m->quiet ? key_mix(name, m->quiet) : name;
    unsigned ordinal = next_ordinal(m, name);
    play->key = key_mix(name, ordinal);
    if (ordinal > 1)
        play->title = machine_text(m, "%s #%u", play->title, ordinal);
    record_move(
        m,
        (RunMove){RUN_MOVE_CALLED, .name = callee->name,
                  .is_message = callee->kind == CALLEE_METHOD, .ordinal = ordinal,
                  .value = run_value(m, callee->receiver ? callee->receiver->address : 0, 0)},
        NULL);
    if (!m->mode.is_observed)
        return;
    note_if_inlinable(m, callee);
    observe_event(m, name, machine_text(m, "calls %s", play->title));
    arguments_observe(m, play, REACH_LASTING);
    if (!play->is_library)
        observe_stores(m);
}

static void interfere(Machine *m, Play *play) {
    const Temper *temper = &m->script->temper;
    bool is_assembly = play->call->step && play->call->step->call->is_assembly;
    bool is_free = !m->quiet && !is_assembly && !play->is_library;
    size_t kept = m->kept_blocks.count;
    arguments_use_blocks(m, play, false);
    if (is_free && choose_whether(m, key_mix(play->key, 'w'), temper->sweep)) {
        observe_stores(m);
        record_move(m, (RunMove){.kind = RUN_MOVE_SWEEP},
                    machine_text(m, "%s empties the globals and ivars, and drops what it holds",
                                 play->title));
        outside_sweep(m);
    }
    if (is_free)
        enumeration_mutate(m, play->key);
    arguments_use_blocks(m, play, true);
    if (is_free && kept && choose_whether(m, key_mix(play->key, 'k'), temper->call_block / 4)) {
        KeptBlock block = m->kept_blocks.items[choose_option(m, key_mix(play->key, 'K'), kept)];
        adversary_call_block(m, block.block->address, block.type, key_mix(play->key, block.key));
    }
    arguments_assign(m, play);
}

static void throw_something(Machine *m, const Play *play) {
    Region *thrown = outside_object(m, key_mix(play->key, 'x'),
                                    machine_text(m, "what %s throws", play->title), NULL);
    unwind_throw(m, thrown->address);
    m->outcome.is_disrupted = true;
    machine_note(m, thrown, "it is thrown", 0);
    record_move(m, (RunMove){RUN_MOVE_THROW, .value = run_value(m, thrown->address, 0)},
                machine_text(m, "%s throws", play->title));
}

static bool is_enumeration(const Play *play) {
    enum { ARGUMENT_COUNT = 5 };
    return play->callee.kind == CALLEE_METHOD && play->call->list.count == ARGUMENT_COUNT &&
           string_equal(play->callee.name, "countByEnumeratingWithState:objects:count:");
}

static void check_playable(Machine *m, const Play *play) {
    const char *name = *play->callee.name ? play->callee.name : "a block or a function pointer";
    if (play->signature->obstacle)
        machine_end(m, END_UNPLAYABLE, play->signature->obstacle);
    if (play->signature->is_ambiguous)
        machine_end(m, END_UNPLAYABLE,
                    arena_printf(m->arena,
                                 "a call of %s fits declarations whose conventions differ", name));
    if (m->mode.is_observed && play->callee.kind == CALLEE_FUNCTION && *play->callee.name &&
        declarations_body(m->program->declarations, name))
        machine_end(m, END_UNPLAYABLE,
                    arena_printf(m->arena,
                                 "it calls %s, which is inline here and defined elsewhere", name));
}

/* A constructor that throws has made nothing, and a destructor that throws has still ended all. */
static void begin_or_end_object(Machine *m, const Play *play, bool throws) {
    const Prototype *prototype = play->signature->prototype;
    if (!prototype_begins_or_ends(prototype) || prototype->parent->kind != TYPE_RECORD)
        return;
    Address object = call_argument(m, play->call, 0);
    if (prototype->member == MEMBER_DESTRUCTOR)
        object_destruct(m, prototype->parent, object);
    else if (!throws)
        object_construct(m, prototype->parent,
                         (Wish){key_mix(play->key, 'o'),
                                machine_text(m, "what %s constructs", play->title),
                                .move = {.kind = RUN_MOVE_ASSIGN}},
                         object);
}

void adversary_play(Machine *m, Callee callee, const Call *call) {
    CallSite *site = call->step ? call->step->call : NULL;
    Play play = {callee, call, find_signature(m, callee, call),
                 *callee.name ? key_of_text(callee.name) : callee.identity,
                 .title = *callee.name ? callee.name : callee.receiver->name};
    const Prototype *prototype = play.signature->prototype;
    play.is_library =
        prototype ? prototype->is_library : callee.symbol && callee.symbol->is_library;
    machine_spend(m, 8);
    check_playable(m, &play);
    bool looks_pure = (site && site->is_pure) || (callee.symbol && callee.symbol->is_pure);
    if (prototype && !prototype->lacks_attributes ? prototype->is_pure : looks_pure) {
        play_pure(m, &play);
        return;
    }
    if (callee.kind == CALLEE_FUNCTION && observe_output(m, callee.name, call))
        return;
    origin_tick(m);
    if (is_enumeration(&play))
        play.signature = ARENA_NEW(m->arena, Signature);
    arguments_receive(m, &play);
    begin(m, &play);
    m->call_depth++;
    if (is_enumeration(&play)) {
        enumeration_next_batch(m, callee.receiver, play.key, call);
        origin_use(m, call->arguments[0]);
    } else {
        interfere(m, &play);
    }
    bool throws = site && !m->quiet && choose_to_throw(m, key_mix(play.key, 't'), site);
    if (!throws && ((prototype && prototype->is_noreturn) || (site && site->is_noreturn)))
        machine_end(m, END_CUT_SHORT, NULL);
    begin_or_end_object(m, &play, throws);
    Region *result =
        throws || is_enumeration(&play) ? NULL : give_result(m, &play, RUN_OWNER_UNTIL_SWEEP);
    arguments_give_up(m, &play);
    if (throws)
        throw_something(m, &play);
    else if (result && result->is_counted)
        object_hand_back(m, result);
    m->call_depth--;
    m->outcome.clock += !m->quiet;
}
