/* The adversary as a caller: of the function under test, and of the program's blocks. When the
 * function is over it calls the blocks that have come its way, and then gives up all that it has.
 * Any retain that is left after that is the program's. */
#include "execute/adversary/adversary.h"

#include <stdlib.h>

enum { MAX_CALLBACKS = 24, MAX_CALLBACK_DEPTH = 4 };

typedef struct {
    Symbol *function;
    const Signature *signature;
    Key key;
    const char *title;
    Address first; /* the receiver or the block, or 0 */
    Call call;
    VEC(Temporary) temporaries; /* the arguments that are the caller's to destroy */
    RegionVec copies;           /* of the structs that are passed or returned by address */
} Invocation;

static Address new_copy(Machine *m, Invocation *invocation, uint64_t size) {
    Region *copy = region_new(m, REGION_STACK, size ? size : PAGE_SIZE - 1);
    copy->may_be_consumed = !size;
    if (size)
        vec_push(m->arena, &invocation->copies, copy);
    return copy->address;
}

/* The object of a constructor or a destructor is in memory that nothing else empties. */
static Address make_object(Machine *m, Invocation *invocation, Wish wish) {
    const Prototype *prototype = invocation->signature->prototype;
    if (prototype->parent->kind != TYPE_RECORD)
        machine_end(m, END_UNPLAYABLE, "it makes or ends an object that has a virtual base");
    Address home = new_copy(m, invocation, prototype->parent->size);
    if (prototype->member == MEMBER_DESTRUCTOR)
        object_construct(m, prototype->parent, wish, home);
    return home;
}

/* In C++ two pointers of one type are often the ends of a range. */
static bool ends_range(Machine *m, const Invocation *invocation, size_t position, Key key) {
    const Passing *passing = &invocation->signature->arguments.items[position];
    const Type *type = passing->declared.type;
    return position && type && type == passing[-1].declared.type && type->kind == TYPE_POINTER &&
           !type->reference && type->pointee->size && m->program->options->cxx_year &&
           choose_whether(m, key_mix(key, 'e'), 5);
}

static void make_argument(Machine *m, Invocation *invocation, size_t position, Byte **pieces) {
    const Passing *passing = &invocation->signature->arguments.items[position];
    const Operand *operands = invocation->call.list.operands + passing->first;
    const Type *type = passing->declared.type;
    const char *name = passing->declared.name;
    if (!passing->count)
        return;
    bool is_promised = invocation->function == m->entry && passing->first < 64 &&
                       m->script->nonnull_parameters >> passing->first & 1;
    Wish wish = {key_mix(invocation->key, position),
                 name && *name ? name
                               : machine_text(m, "argument %zu of %s",
                                              position + !invocation->first, invocation->title),
                 passing->declared.is_consumed ? RUN_OWNER_RECEIVER : RUN_OWNER_UNTIL_SWEEP,
                 .is_nonnull = passing->declared.is_nonnull || operands->copied_size || is_promised,
                 .move = {RUN_MOVE_ARGUMENT, .name = name, .position = position}};
    if (!position && invocation->first) {
        bytes_write(*pieces, operands->shape.size, invocation->first);
        origin_begin(m, *pieces);
    } else if (!position && prototype_begins_or_ends(invocation->signature->prototype)) {
        bytes_write(*pieces, operands->shape.size, make_object(m, invocation, wish));
    } else if (ends_range(m, invocation, position, wish.key)) {
        enum { LENGTHS = 4 };
        Address start = bytes_read(pieces[-1], m->pointer_size);
        bytes_write(
            *pieces, m->pointer_size,
            start + (start ? choose_option(m, key_mix(wish.key, 'n'), LENGTHS) * type->pointee->size
                           : 0));
    } else if (!type || !type->size) {
        invent_undeclared(m, operands->shape, wish, *pieces);
    } else {
        Byte *value = ARENA_ARRAY(m->arena, Byte, type->size);
        Address home = passing->is_indirect ? new_copy(m, invocation, type->size) : 0;
        invent_value(m, type, wish, home, value);
        if (home) {
            memory_put(m, home, type->size, value);
            bytes_write(*pieces, m->pointer_size, home);
            if (!type_is_consumed_record(type))
                vec_push(m->arena, &invocation->temporaries, (Temporary){type, home});
        } else {
            scatter_value(m, value, type->size, operands, passing->count, pieces);
        }
    }
}

static void make_call(Machine *m, Invocation *invocation) {
    const Signature *signature = invocation->signature;
    ArgumentList list = code_parameters(symbol_code(m->program, invocation->function));
    Byte **pieces = ARENA_ARRAY(m->arena, Byte *, list.count);
    for (unsigned i = 0; i < list.count; i++)
        pieces[i] = ARENA_ARRAY(m->arena, Byte, list.operands[i].shape.size + m->pointer_size);
    invocation->call =
        (Call){NULL, list, (const Byte **)pieces, ARENA_ARRAY(m->arena, Byte, list.result.size)};
    if (list.has_result_slot)
        bytes_write(
            pieces[0], m->pointer_size,
            new_copy(m, invocation, signature->prototype ? signature->prototype->result->size : 0));
    if (signature->selector) {
        Region *selector = outside_buffer(m, key_of_text("_cmd"), "_cmd", NULL);
        selector->selector = invocation->function->selector;
        bytes_write(pieces[signature->selector], m->pointer_size, selector->address);
    }
    for (size_t i = 0; i < signature->arguments.count; i++)
        make_argument(m, invocation, i, pieces + signature->arguments.items[i].first);
    if (invocation->function->thunk_offset && signature->arguments.count) {
        Byte *object = pieces[signature->arguments.items[0].first];
        bytes_write(object, m->pointer_size,
                    bytes_read(object, m->pointer_size) + invocation->function->thunk_offset);
    }
}

static void keep_if_block(Machine *m, Region *object, const Type *type, Key key) {
    if (!object || m->quiet || !block_function(m, object->address))
        return;
    object_claim(m, &m->until_end, object);
    vec_push(m->arena, &m->kept_blocks, (KeptBlock){object, type, key});
}

static void take_pointer(Machine *m, const Invocation *invocation, const Type *type) {
    const Byte *pointer = invocation->call.result;
    if (!bytes_are_defined(pointer, m->pointer_size) && !(type && type_is_retainable(type)))
        return;
    Region *object = object_at(m, pointer_of(m, pointer));
    if (!object)
        return;
    bool is_handed_back = m->handed_back == object;
    keep_allocations(m, pointer, m->pointer_size);
    object_adopt(m, type, pointer_of(m, pointer));
    region_check_alive(m, object, "returned");
    object_settle_handed_back(m);
    keep_if_block(m, object, type, key_mix(invocation->key, 'r'));
    if (invocation->signature->returns_retained)
        release_region(m, object);
    else if (!type && !is_handed_back)
        object->may_be_consumed = true;
}

/* No source can leave a member of these uninitialised, or destroy one. */
static void destroy_own_object(Machine *m, const Type *type, Address home) {
    m->outcome.is_compilers = true;
    destroy_value(m, type,
                  arena_copy(m->arena, memory_access(m, home, type->size, ACCESS_READ),
                             type->size * sizeof(Byte)),
                  home);
    m->outcome.is_compilers = false;
}

static void take_object(Machine *m, const Invocation *invocation) {
    const Prototype *prototype = invocation->signature->prototype;
    const Type *type = prototype->parent;
    Address home = call_argument(m, &invocation->call, 0);
    observe_event(m, key_of_text("return"), machine_text(m, "%s returns", invocation->title));
    observe_stores(m);
    if (prototype->member == MEMBER_DESTRUCTOR)
        return;
    observe_value(m, 0, "the object", type, (Shape){0},
                  memory_access(m, home, type->size, ACCESS_READ), REACH_LASTING);
    destroy_own_object(m, type, home);
}

/* An optimiser drops the last stores to a copy that the caller has made for the call. */
static void ignore_dead_arguments(Machine *m, const Invocation *invocation) {
    const Call *call = &invocation->call;
    for (unsigned i = 0; m->mode.is_observed && i < call->list.count; i++) {
        Region *copy = find_attribute(invocation->function->value, i + 1, "dead_on_return")
                           ? object_at(m, call_argument(m, call, i))
                           : NULL;
        if (copy)
            copy->is_dirty = false;
    }
}

static void take_result(Machine *m, const Invocation *invocation) {
    const Call *call = &invocation->call;
    const Prototype *prototype = invocation->signature->prototype;
    const Type *type = prototype && prototype->result->size ? prototype->result : NULL;
    const Byte *value = call->result;
    Address home = call->list.has_result_slot ? call_argument(m, call, 0) : 0;
    if (type) {
        Call carrier = {.list = {&(Operand){.shape = call->list.result}, .count = 1},
                        .arguments = &value};
        value = gather_value(m, home ? call : &carrier,
                             &(Passing){{.type = type}, .count = 1, .is_indirect = home != 0});
    }
    observe_event(m, key_of_text("return"), machine_text(m, "%s returns", invocation->title));
    const Region *slot = m->mode.is_observed && !type ? object_at(m, home) : NULL;
    if (slot)
        expose_bytes(m, 0, "the result", slot->bytes, slot->capacity, REACH_LASTING);
    else
        observe_value(m, 0, "the result", type, call->list.result, value, REACH_LASTING);
    ignore_dead_arguments(m, invocation);
    observe_stores(m);
    if (type && !type_is_pointer(type))
        destroy_value(m, type, value, home);
    else if (call->list.result.kind == SHAPE_POINTER && !home)
        take_pointer(m, invocation, type);
    else
        doubt_contents(m, value, call->list.result.size);
}

static void check_pools(Machine *m, size_t depth) {
    for (size_t i = depth; i < m->pool.count && !m->outcome.has_thrown; i++)
        if (m->pool.items[i]->kind == REGION_POOL)
            machine_fault(m, RUN_UNBALANCED_POOL, NULL, "an autorelease pool is never popped");
}

/* The adversary catches whatever comes out. */
static void invoke(Machine *m, Invocation *invocation) {
    size_t pool_depth = m->pool.count, caught = m->caught.count;
    if (invocation->signature->obstacle)
        machine_end(m, END_UNPLAYABLE, invocation->signature->obstacle);
    make_call(m, invocation);
    if (invocation->function->role == ROLE_BLOCK && m->outcome.entered.count)
        record_move(m, (RunMove){RUN_MOVE_CALL_BLOCK, .value = run_value(m, invocation->first, 0)},
                    machine_text(m, "the block %s is called", invocation->function->name));
    else
        record_move(m, (RunMove){RUN_MOVE_ENTER, .name = invocation->function->name}, NULL);
    machine_execute(m, invocation->function, &invocation->call);
    if (m->is_unwinding && invocation->function->is_initializer)
        machine_end(m, END_CUT_SHORT, NULL);
    m->outcome.has_returned |= !m->is_unwinding && !m->frame && invocation->function == m->entry;
    if (m->is_unwinding) {
        const CxxException *exception = cxx_exception_at(m, m->exception);
        Byte thrown[sizeof(Address)];
        bytes_write(thrown, m->pointer_size, m->exception);
        m->is_unwinding = false;
        m->caught.count = caught;
        observe_event(m, key_of_text("throw"), machine_text(m, "%s throws", invocation->title));
        Shape pointer = {SHAPE_POINTER, .size = m->pointer_size};
        observe_value(m, 0, "the exception", NULL, pointer, thrown, REACH_BRIEF);
        bytes_write(thrown, m->pointer_size, exception ? exception->type : 0);
        observe_value(m, 1, "its C++ type", NULL, pointer, thrown, REACH_NONE);
        observe_stores(m);
        if (exception)
            cxx_exception_destroy(m, exception);
        m->is_unwinding = false;
    } else if (prototype_begins_or_ends(invocation->signature->prototype)) {
        take_object(m, invocation);
    } else {
        take_result(m, invocation);
    }
    for (size_t i = 0; i < invocation->temporaries.count; i++)
        destroy_own_object(m, invocation->temporaries.items[i].type,
                           invocation->temporaries.items[i].home);
    object_settle_handed_back(m);
    check_pools(m, pool_depth);
    for (size_t i = 0; i < invocation->copies.count; i++)
        region_end(m, invocation->copies.items[i], REGION_DEAD);
}

static void give_up_on(Machine *m, const Symbol *block) {
    machine_end(m, END_UNPLAYABLE,
                arena_printf(m->arena, "%s may be any of several blocks, whose conventions differ",
                             block->name));
}

void adversary_call_block(Machine *m, Address block, const Type *type, Key key) {
    Symbol *function = block_function(m, block);
    if (!function || !function->is_defined || m->quiet || m->callbacks >= MAX_CALLBACKS ||
        m->call_depth > MAX_CALLBACK_DEPTH)
        return;
    m->callbacks++;
    Code *code = symbol_code(m->program, function);
    const Signature *signature = signature_of_code(m->program, code);
    const FunctionType *declared = type ? type_callee(type) : NULL;
    if (declared && declared->has_prototype && code->signature_type != type) {
        code->signature_type = type;
        code->typed_signature =
            signature_fit(m->program, prototype_of_type(m->program->arena, CALLEE_BLOCK, declared),
                          code_parameters(code));
    }
    if (declared && code->signature_type == type && code->typed_signature)
        signature = code->typed_signature;
    /* Where nothing dies, it does not matter who owns the arguments. */
    if (signature->is_ambiguous && !m->mode.is_observed)
        return;
    observe_event(m, key_of_text("block"), "a block is called");
    invoke(m, &(Invocation){function, signature, key, "the block", .first = block});
}

static bool destroys_self(const Symbol *entry) {
    return entry->is_instance_method && (string_equal(entry->selector, "dealloc") ||
                                         string_equal(entry->selector, ".cxx_destruct"));
}

static bool constructs_self(const Symbol *entry) {
    return entry->is_instance_method && string_equal(entry->selector, ".cxx_construct");
}

static Region *new_self(Machine *m, const Symbol *entry) {
    Region *self = outside_object(m, key_of_text("self"), "self", entry->class);
    self->is_swept = false;
    self->is_unconstructed = true;
    object_claim(m, &m->until_end, self);
    return self;
}

/* It has objects in its ivars, and no retain left. */
static Region *dying_self(Machine *m, const Symbol *entry) {
    enum { MAX_FILLED = 4096 };
    Region *self = outside_object(m, key_of_text("self"), "self", entry->class);
    uint64_t size = self->layout ? self->layout->data_size : 0;
    if (size)
        memory_access(m, self->address, size < MAX_FILLED ? size : MAX_FILLED, ACCESS_READ);
    self->is_swept = false;
    self->is_destructed = true;
    self->state = self->layout ? REGION_DYING : REGION_ALIVE;
    self->is_immortal |= !self->layout;
    return self;
}

static void finish_dying(Machine *m, const Symbol *entry, Region *self) {
    if (self->is_immortal)
        return;
    bool has_destructed = !string_equal(entry->selector, "dealloc");
    m->quiet = self->key;
    for (const Class *class = has_destructed ? self->class->superclass : self->class; class;
         class = class->superclass) {
        const Symbol *destructor = class_own_method(m->program, class, true, ".cxx_destruct");
        if (destructor)
            machine_call_with(m, destructor->address, (Address[]){self->address, 0}, 2);
    }
    object_dispose(m, self, self->class);
    m->quiet = 0;
}

static Address make_receiver(Machine *m, const Symbol *entry, const Signature *signature, Key key) {
    if (entry->role == ROLE_BLOCK) {
        Region *literal = outside_buffer(m, key_of_text("^"), "the block", NULL);
        literal->is_swept = false;
        return literal->address;
    }
    if (entry->role != ROLE_METHOD || !signature->arguments.count)
        return 0;
    if (!entry->is_instance_method)
        return class_address(m, entry->class);
    if (destroys_self(entry))
        return dying_self(m, entry)->address;
    if (constructs_self(entry))
        return new_self(m, entry)->address;
    RunOwner owner = signature->arguments.items[0].declared.is_consumed ? RUN_OWNER_RECEIVER
                     : m->script->temper.drops_self                     ? RUN_OWNER_UNTIL_SWEEP
                                                                        : RUN_OWNER_UNTIL_END;
    Wish wish = {key_mix(key, 0),
                 "self",
                 owner,
                 .is_nonnull = true,
                 .is_unique = !choose_whether(m, key_mix(key, 'u'), 3),
                 .move = {RUN_MOVE_ARGUMENT, .name = "self"}};
    return invent_instance(m, entry->class, wish)->address;
}

static const ClassDecl *find_main_class(const Symbol *entry, const Signature *signature) {
    if (entry->is_instance_method)
        return entry->class->declaration;
    for (size_t i = 0; i < signature->arguments.count; i++) {
        const Type *type = signature->arguments.items[i].declared.type;
        if (type && type->kind == TYPE_OBJECT_POINTER && type->object.interface)
            return type->object.interface;
    }
    return NULL;
}

static void collect_stored_blocks(Machine *m) {
    for (size_t i = 0; i < m->outside.count; i++) {
        const Region *region = m->outside.items[i];
        for (size_t j = 0; region->state == REGION_ALIVE && j < region->slots.count; j++) {
            Leaf leaf = region->slots.items[j].leaf;
            if (!leaf.type || leaf.type->qualifiers.ownership != OWNERSHIP_STRONG)
                continue;
            Region *object = object_at(m, value_of(m, region->bytes + leaf.offset, leaf.size));
            if (object && object->kind == REGION_STACK)
                region_check_alive(m, object, "left in outside memory");
            keep_if_block(m, object, leaf.type, key_mix(region->key, leaf.offset));
        }
    }
}

static int compare_kept(const void *a, const void *b) {
    Key left = ((const KeptBlock *)a)->key, right = ((const KeptBlock *)b)->key;
    return (left > right) - (left < right);
}

static void call_kept_blocks(Machine *m) {
    collect_stored_blocks(m);
    if (m->kept_blocks.count)
        qsort(m->kept_blocks.items, m->kept_blocks.count, sizeof(KeptBlock), compare_kept);
    if (m->kept_blocks.count && choose_whether(m, key_of_text("last"), m->script->temper.sweep)) {
        record_move(m, (RunMove){.kind = RUN_MOVE_SWEEP},
                    "the caller empties the globals and ivars, and drains its pool");
        outside_sweep(m);
        pool_drain_to(m, 0);
    }
    for (size_t i = 0; i < m->kept_blocks.count; i++) {
        KeptBlock kept = m->kept_blocks.items[i];
        if (choose_whether(m, key_mix(kept.key, 'e'), m->script->temper.call_block))
            adversary_call_block(m, kept.block->address, kept.type, key_mix(kept.key, 'E'));
    }
}

static void empty_static_variables(Machine *m) {
    for (size_t page = 0; page < m->program->pages.count; page++) {
        Region *region = m->pages.items[page];
        const VarDecl *variable = region ? region->symbol->variable : NULL;
        if (!variable || region->is_outside || region->symbol->is_constant ||
            variable->type->size != region->size || !type_is_nontrivial(variable->type) ||
            variable->storage == STORAGE_STATIC_LOCAL ||
            type_is_cxx_class(type_base_element(variable->type)))
            continue;
        Byte *value = arena_copy(m->arena, region->bytes, region->size * sizeof *value);
        weak_forget_slots(m, region);
        bytes_write(region->bytes, region->size, 0);
        destroy_value(m, variable->type, value, 0);
    }
}

static void give_up_everything(Machine *m) {
    enum { ROUNDS = 3 }; /* a -dealloc may store and autorelease again */
    record_move(m, (RunMove){.kind = RUN_MOVE_FINISH}, "the caller gives up all that it has");
    m->is_closing = true;
    for (unsigned round = 0; round < ROUNDS; round++) {
        pool_drain_to(m, 0);
        outside_sweep(m);
        empty_static_variables(m);
        objects_unclaim_all(m, &m->until_end);
        if (round == ROUNDS - 2)
            objects_destroy_adopted(m);
    }
    objects_audit(m);
}

void adversary_call_sequel(Machine *m) {
    Symbol *function = program_counterpart(m->program, m->mode.sequel.function);
    const Signature *signature = signature_of_code(m->program, symbol_code(m->program, function));
    Key key = key_mix(key_of_text("sequel"), m->mode.sequel.variant);
    m->mode.sequel.function = NULL;
    m->frame = NULL;
    m->call_depth = 0;
    observe_event(m, key, machine_text(m, "%s is called", function->name));
    invoke(m, &(Invocation){function, signature, key, function->name,
                            .first = make_receiver(m, function, signature, key)});
    call_kept_blocks(m);
    machine_end(m, END_FINISHED, NULL);
}

void adversary_call_exposed_block(Machine *m) {
    const VisibleEvent *event = &vec_last(&m->outcome.events);
    for (size_t i = 0; i < event->blocks.count; i++) {
        if (event->blocks.items[i].label != m->mode.sequel.block)
            continue;
        m->frame = NULL;
        m->call_depth = m->callbacks = 0;
        adversary_call_block(m, event->blocks.items[i].address, NULL,
                             key_mix(key_of_text("sequel"), m->mode.sequel.variant));
        machine_end(m, END_FINISHED, NULL);
    }
}

void adversary_enter(Machine *m, Symbol *entry) {
    const Signature *signature = signature_of_code(m->program, symbol_code(m->program, entry));
    if (signature->is_ambiguous)
        give_up_on(m, entry);
    m->main_class = find_main_class(entry, signature);
    if (m->mode.sequel.function && !m->mode.sequel.time)
        adversary_call_sequel(m);
    bool is_called_once = destroys_self(entry) || constructs_self(entry) || entry->is_initializer;
    unsigned calls = m->script->temper.calls_twice && !is_called_once ? 2 : 1;
    for (unsigned i = 0; i < calls; i++) {
        Key key = key_mix(key_of_text("entry"), i);
        Address receiver = make_receiver(m, entry, signature, key);
        invoke(m, &(Invocation){entry, signature, key, "the function", .first = receiver});
        if (receiver && destroys_self(entry))
            finish_dying(m, entry, region_at(m, receiver));
    }
    call_kept_blocks(m);
    if (m->mode.is_observed)
        observe_balances(m);
    else
        give_up_everything(m);
}
