/* Joining states. Paths that meet with different states would double the work at every branch, so
 * beyond a few we keep one state that covers them all.
 *
 * The two states are walked side by side, and each pair of values that share a register or a cell
 * becomes one value. Equal values stay. Different numbers become unknown. Two objects become one,
 * and an object that only one side has gets a guard: a test that holds exactly where it exists.
 * That is how a conditional cleanup keeps in step with its flag.
 *
 * An object that is in two pairs is split in two. Counts stay exact: the retains of each side are
 * shared out among its pairs, first to those that are likely to be released, and the join fails if
 * any are left over. Where the result allows paths that neither side has, it is approximate. A
 * fault in such a state may be spurious, and is reported only once verify.c has found it on a
 * single path.
 *
 * The result must never know better than either side. Where it cannot say the worst, the join
 * fails, or the node is *blurred*: a step that needs what was lost then asks for single paths. */
#include "verify/explore/snapshot.h"

#include "tree/type.h"

#include <string.h>

typedef enum { OWNER_LIKELY, OWNER_POSSIBLE, OWNER_UNLIKELY, OWNER_RANKS } OwnerRank;

typedef struct {
    Value sides[2];
    unsigned places[OWNER_RANKS];
    NodeId next; /* in its list */
    bool has_stand_in;
} Pair;

typedef struct {
    Arena *scratch;
    const State *sides[2];
    State *joined;
    VEC(Pair) pairs;   /* by the joined node's id */
    unsigned *uses[2]; /* how many pairs each node is in */
    NodeId *lists[2];  /* of pairs, each under one of its nodes, or under 0 if it has none */
    bool *is_held_outside[2];
    JoinOutcome outcome;
    bool is_optimized;
    bool is_later_pass; /* of the loop that begins here */
} Joiner;

static void worsen(Joiner *joiner, JoinOutcome outcome) {
    if (joiner->outcome != JOIN_FAILED)
        joiner->outcome = outcome;
}

static const Node *side_node(const Joiner *joiner, const Pair *pair, int side) {
    return state_node(joiner->sides[side], pair->sides[side]);
}

static NodeId pair_up(Joiner *joiner, Value a, Value b, OwnerRank rank) {
    NodeId *list = node_is_in_state(a.node)
                       ? &joiner->lists[0][a.node]
                       : &joiner->lists[1][node_is_in_state(b.node) ? b.node : 0];
    NodeId id = *list;
    while (id && !(value_equal(joiner->pairs.items[id].sides[0], a) &&
                   value_equal(joiner->pairs.items[id].sides[1], b)))
        id = joiner->pairs.items[id].next;
    if (!id) {
        id = joiner->pairs.count;
        vec_push(joiner->scratch, &joiner->pairs, (Pair){.sides = {a, b}, .next = *list});
        *list = id;
        for (int side = 0; side < 2; side++)
            if (side_node(joiner, &vec_last(&joiner->pairs), side))
                joiner->uses[side][side ? b.node : a.node]++;
    }
    joiner->pairs.items[id].places[rank]++;
    return id;
}

static bool is_truth(Value value) {
    return value.kind == VALUE_TEST || (value.kind == VALUE_NUMBER && !(value.number & ~1));
}

/* Opposite truths become the two sides of one test. */
static Value join_truths(Joiner *joiner, Value a, Value b) {
    if (a.kind == VALUE_TEST ? !a.is_negated : !a.number)
        return truth_negate(join_truths(joiner, truth_negate(a), truth_negate(b)));
    if (a.kind == VALUE_TEST && b.kind == VALUE_TEST && a.is_negated == b.is_negated && !a.number &&
        !b.number) {
        a.node =
            pair_up(joiner, value_pointer(a.node, 0), value_pointer(b.node, 0), OWNER_UNLIKELY);
        return a;
    }
    worsen(joiner, JOIN_LOSSY);
    return (Value){
        .kind = VALUE_TEST, .is_negated = true, .node = pair_up(joiner, a, b, OWNER_UNLIKELY)};
}

static Value without_offset(Value value) {
    return value.kind == VALUE_POINTER ? value_pointer(value.node, 0) : value;
}

static bool may_hold_pointers(const Node *local) {
    return ir_type_is_pointer(LLVMTypeOf(local->site)) &&
           (!LLVMIsAAllocaInst(local->site) ||
            ir_type_holds_pointers(LLVMGetAllocatedType(local->site)));
}

/* Equal for two words of a local of which one may stand for the other. It is 0 if any other may
 * stand for it, as an object that may be nil does for nil. */
static int64_t word_class(const State *state, const Node *local, Value value) {
    const Node *node = state_node(state, value);
    if (node)
        return node->count > 0 ? 1 : node->flags & NODE_KEPT ? 0 : 2;
    bool is_garbage =
        value.kind == VALUE_UNINITIALIZED && local->type && type_is_nontrivial(local->type);
    return is_garbage || value.kind >= VALUE_WEAK ? -value.kind : 0;
}

/* Moves a pointer into a local to an element that can stand for all those that a loop goes on to.
 * Returns false if there is none. */
static bool find_representative(const State *state, Value *pointer, int64_t stride) {
    const Node *local = &state->nodes[pointer->node];
    int64_t common = 0, covered = 0;
    size_t first = state_find_cell(state, pointer->node, INT64_MIN);
    for (size_t i = state_find_cell(state, pointer->node + 1, INT64_MIN); i-- > first;) {
        const Cell *cell = &state->cells.items[i];
        int64_t own = word_class(state, local, cell->value);
        if (own && common && own != common)
            return false;
        if (own && stride && (cell->offset - pointer->number) % stride == 0)
            pointer->number = cell->offset;
        common = own ? own : common;
        covered += cell->size;
    }
    int64_t gap = word_class(state, local, local->flags & NODE_FILLED ? UNKNOWN : UNINITIALIZED);
    return !gap || covered >= local->size;
}

/* One element may stand for those that a loop goes on to, but not for another path's. */
static int64_t join_elements(Joiner *joiner, Value a, Value b) {
    int64_t stride = b.number - a.number;
    b.number = a.number; /* unless there is a better one, so that the states repeat */
    bool is_covered = joiner->is_later_pass && find_representative(joiner->sides[0], &a, stride) &&
                      find_representative(joiner->sides[1], &b, stride);
    worsen(joiner, is_covered ? JOIN_LOSSY : JOIN_FAILED);
    return b.number;
}

static SlotKind declared_ownership(const Node *node, int64_t offset) {
    SlotKind kind = slot_kind_of(node_type_at(node, offset));
    return kind > SLOT_PLAIN ? kind : SLOT_PLAIN;
}

static Value join_pointers(Joiner *joiner, Value a, Value b, OwnerRank rank) {
    const Node *left = state_node(joiner->sides[0], a), *right = state_node(joiner->sides[1], b);
    bool is_same_sort = left && right && left->kind == right->kind && left->site == right->site;
    bool is_optional =
        (!left || left->kind == NODE_OBJECT) && (!right || right->kind == NODE_OBJECT);
    if (!is_optional && (a.kind == VALUE_UNINITIALIZED || b.kind == VALUE_UNINITIALIZED)) {
        worsen(joiner, JOIN_LOSSY);
        return UNINITIALIZED;
    }
    if (!is_same_sort && !is_optional)
        worsen(joiner, JOIN_FAILED);
    Value joined = left ? a : b;
    bool has_stand_in = false;
    if (left && right && (a.number != b.number || a.is_inexact != b.is_inexact)) {
        joined.is_inexact = true;
        has_stand_in = is_same_sort && left->kind == NODE_LOCAL && may_hold_pointers(left);
        if (has_stand_in)
            joined.number = join_elements(joiner, a, b);
        else if (declared_ownership(left, a.number) != declared_ownership(right, b.number))
            worsen(joiner, JOIN_FAILED);
    }
    joined.node = pair_up(joiner, without_offset(a), without_offset(b), rank);
    joiner->pairs.items[joined.node].has_stand_in |= has_stand_in;
    return joined;
}

static Value join_values(Joiner *joiner, Value a, Value b, OwnerRank rank, bool is_control) {
    bool has_node = state_node(joiner->sides[0], a) || state_node(joiner->sides[1], b);
    bool has_marker = a.kind >= VALUE_WEAK || b.kind >= VALUE_WEAK;
    if ((has_node && has_marker) || (a.kind == VALUE_HELD) != (b.kind == VALUE_HELD))
        worsen(joiner, JOIN_FAILED);
    if (has_node)
        return join_pointers(joiner, a, b, rank);
    if (value_equal(a, b) && a.kind != VALUE_TEST)
        return a;
    if (is_truth(a) && is_truth(b) && (is_control || a.kind == VALUE_TEST || b.kind == VALUE_TEST))
        return join_truths(joiner, a, b);
    if (has_marker) {
        bool is_registered = a.kind == VALUE_WEAK || b.kind == VALUE_WEAK;
        bool is_valid = value_is_nil(a) || value_is_nil(b);
        worsen(joiner, is_registered && !is_valid ? JOIN_FAILED : JOIN_LOSSY);
        return a.kind >= VALUE_WEAK ? a : b;
    }
    if (a.kind == VALUE_UNINITIALIZED || b.kind == VALUE_UNINITIALIZED) {
        worsen(joiner, is_control || rank == OWNER_LIKELY ? JOIN_FAILED : JOIN_LOSSY);
        return UNINITIALIZED;
    }
    if (a.kind == VALUE_POINTER && b.kind == VALUE_POINTER && a.node == b.node) {
        a.is_inexact = true;
        return a;
    }
    if (a.kind == VALUE_POINTER || b.kind == VALUE_POINTER) {
        worsen(joiner, JOIN_LOSSY);
        return value_pointer(pair_up(joiner, a, b, rank), 0);
    }
    if (is_control)
        worsen(joiner, a.kind && b.kind ? JOIN_FAILED : JOIN_LOSSY);
    return UNKNOWN;
}

/* One side's cells of one base, with the gaps between them. */
typedef struct {
    const State *state;
    NodeId base;
    Value gap;
} Reader;

/* What is at the offset, and as far as where. */
static Cell read_run(const Reader *reader, int64_t offset) {
    size_t index = state_find_cell(reader->state, reader->base, offset);
    const Cell *cell =
        index < reader->state->cells.count ? &reader->state->cells.items[index] : NULL;
    if (!cell || cell->base != reader->base)
        return (Cell){.offset = offset, .size = INT64_MAX, .value = reader->gap};
    if (cell->offset > offset)
        return (Cell){.offset = offset, .size = cell->offset - offset, .value = reader->gap};
    Cell run = *cell;
    run.size -= offset - cell->offset;
    if (cell->offset != offset && !value_may_be_run(cell->value))
        run.value = UNKNOWN;
    return run;
}

static void join_local_cells(Joiner *joiner, NodeId id) {
    Reader readers[2];
    for (int side = 0; side < 2; side++) {
        const Pair *pair = &joiner->pairs.items[id];
        bool is_filled = side_node(joiner, pair, side)->flags & NODE_FILLED;
        readers[side] = (Reader){joiner->sides[side], pair->sides[side].node,
                                 is_filled ? UNKNOWN : UNINITIALIZED};
    }
    for (int64_t offset = 0; joiner->outcome != JOIN_FAILED;) {
        Cell a = read_run(&readers[0], offset), b = read_run(&readers[1], offset);
        int64_t size = a.size < b.size ? a.size : b.size;
        if (size == INT64_MAX)
            break;
        Value value = join_values(joiner, a.value, b.value, OWNER_POSSIBLE, false);
        if (a.base || b.base)
            vec_push(joiner->scratch, &joiner->joined->cells,
                     (Cell){.base = id, .offset = offset, .size = size, .value = value});
        offset += size;
    }
}

static unsigned larger(unsigned a, unsigned b) {
    return a > b ? a : b;
}

/* What is stored in a C++ object by way of a pointer is judged by its reference (storage.c). */
static bool declares_ownership(const Type *type) {
    return type && !type_is_cxx_class(type) &&
           (type_is_retainable(type) || type_is_nontrivial(type));
}

static Node join_both(Joiner *joiner, const Node *a, const Node *b) {
    enum {
        NEEDS_BOTH = NODE_KEPT | NODE_UNCLAIMED | NODE_RECEIVER | NODE_REPORTED | NODE_FILLED |
                     NODE_POOLED | NODE_TYPED | NODE_UNWOUND | NODE_BY_HAND | NODE_MAYBE_CAST
    };
    Node node = b->count > a->count ? *b : *a;
    if (a->slots != b->slots && a->slots && b->slots)
        worsen(joiner, JOIN_FAILED);
    if (a->size != b->size || a->due_at != b->due_at || (a->flags ^ b->flags) & NODE_SUMMARIZED ||
        (a->kind == NODE_POOL && a->pool != b->pool))
        worsen(joiner, JOIN_FAILED);
    if (a->nullness != b->nullness || a->flags != b->flags || a->pool != b->pool ||
        a->excused != b->excused || !excuses_equal(a->excuses, b->excuses))
        worsen(joiner, JOIN_LOSSY);
    node.nullness = a->nullness == b->nullness ? a->nullness : MAYBE_NIL;
    node.flags = ((a->flags | b->flags) & ~NEEDS_BOTH) | (a->flags & b->flags);
    if ((a->flags | b->flags) & NODE_ESCAPED)
        node.flags |= NODE_FILLED;
    if ((a->flags ^ b->flags) & (NODE_POOLED | NODE_IN_ESCAPED) || a->pool != b->pool)
        node.flags |= NODE_UNSURE;
    node.excuses = excuses_in_common(a->excuses, b->excuses);
    node.stand_in = larger(a->stand_in, b->stand_in);
    node.pool = larger(a->pool, b->pool);
    node.excused =
        b->count <= 0 || (a->count > 0 && a->excused < b->excused) ? a->excused : b->excused;
    node.maybe_given = larger(a->maybe_given, b->maybe_given);
    node.slots = a->slots ? a->slots : b->slots;
    /* A local may have learnt its type on only one side. */
    bool is_learnt = a->kind == NODE_LOCAL && !(a->type && b->type);
    node.type = a->type == b->type || (is_learnt && a->type) ? a->type : is_learnt ? b->type : NULL;
    if (!node.type && (declares_ownership(a->type) || declares_ownership(b->type))) {
        node.flags |= NODE_BLURRED;
        worsen(joiner, JOIN_LOSSY);
    }
    node.interface = a->interface == b->interface ? a->interface : NULL;
    return node;
}

/* The test under which one side of a pair is an object at all. */
static Value presence(const Joiner *joiner, const Node *node, Value value) {
    /* An optimiser may write nil for a value that is not there. */
    if (!node)
        return value_number(value.kind == VALUE_POINTER ||
                            (value_is_nil(value) && !joiner->is_optimized));
    return node->guard.kind ? node->guard : value_number(1);
}

static bool may_always_be_garbage(const Node *node) {
    return node && node->flags & NODE_GARBAGE && !node->guard.kind;
}

static Node join_nodes(Joiner *joiner, NodeId id) {
    Pair pair = joiner->pairs.items[id];
    const Node *a = side_node(joiner, &pair, 0), *b = side_node(joiner, &pair, 1);
    Node node = {.flags = NODE_KEPT};
    if (a && b) {
        node = join_both(joiner, a, b);
    } else if (a || b) {
        node = a ? *a : *b;
        node.nullness = MAYBE_NIL;
        if (pair.sides[a != NULL].kind != VALUE_POINTER)
            node.flags &= ~NODE_RECEIVER;
        if (pair.sides[a != NULL].kind == VALUE_UNINITIALIZED)
            node.flags |= NODE_GARBAGE;
        worsen(joiner, JOIN_LOSSY);
    }
    Value guards[] = {presence(joiner, a, pair.sides[0]), presence(joiner, b, pair.sides[1])};
    bool is_always = guards[0].kind == VALUE_NUMBER && value_equal(guards[0], guards[1]);
    if ((!a && pair.sides[0].kind == VALUE_POINTER) || (!b && pair.sides[1].kind == VALUE_POINTER))
        node.flags |= NODE_BLURRED;
    bool is_untestable = may_always_be_garbage(a) || may_always_be_garbage(b);
    node.guard = is_always || is_untestable || !(a || b)
                     ? UNKNOWN
                     : join_truths(joiner, guards[0], guards[1]);
    node.count = 0;
    for (int i = 0; i < MAX_DEPENDENCES; i++) {
        Value left = state_dependence(joiner->sides[0], a, i),
              right = state_dependence(joiner->sides[1], b, i);
        node.dependences[i] =
            left.node || right.node ? pair_up(joiner, left, right, OWNER_UNLIKELY) : 0;
    }
    return node;
}

/* Moves as many retains to a pair as both of its sides have left, up to a limit. */
static void take_retains(Joiner *joiner, NodeId id, int32_t *left[2], int32_t limit) {
    const Pair *pair = &joiner->pairs.items[id];
    int32_t *counts[2], taken = limit;
    for (int side = 0; side < 2; side++) {
        counts[side] = side_node(joiner, pair, side) ? &left[side][pair->sides[side].node] : NULL;
        if (counts[side] && *counts[side] < taken)
            taken = *counts[side];
    }
    if (taken <= 0 || (!counts[0] && !counts[1]))
        return;
    for (int side = 0; side < 2; side++)
        if (counts[side])
            *counts[side] -= taken;
    joiner->joined->nodes[id].count += taken;
}

static void share_retains(Joiner *joiner) {
    int32_t *left[2];
    for (int side = 0; side < 2; side++) {
        left[side] = ARENA_ARRAY(joiner->scratch, int32_t, joiner->sides[side]->node_count);
        for (NodeId id = 1; id < joiner->sides[side]->node_count; id++)
            left[side][id] = joiner->sides[side]->nodes[id].count;
    }
    for (OwnerRank rank = 0; rank < OWNER_RANKS; rank++)
        for (NodeId id = 1; id < joiner->pairs.count; id++)
            take_retains(joiner, id, left, (int32_t)joiner->pairs.items[id].places[rank]);
    for (NodeId id = 1; id < joiner->pairs.count; id++)
        take_retains(joiner, id, left, INT32_MAX);
    for (int side = 0; side < 2; side++)
        for (NodeId id = 1; id < joiner->sides[side]->node_count; id++)
            if (left[side][id])
                worsen(joiner, JOIN_FAILED);
}

static bool *find_held_outside(Arena *arena, const State *state) {
    bool *is_held = ARENA_ARRAY(arena, bool, state->node_count);
    for (size_t i = 0; i < state->cells.count; i++)
        if (state->cells.items[i].is_holding && node_is_in_state(state->cells.items[i].value.node))
            is_held[state->cells.items[i].value.node] = true;
    return is_held;
}

/* A part of an object that has no retains of its own may live by those of the other parts. It is
 * taken for dead, so that a use of it is looked at again on the exact paths. */
static void settle_lifetimes(Joiner *joiner, NodeId id) {
    const Pair *pair = &joiner->pairs.items[id];
    Node *node = &joiner->joined->nodes[id];
    bool is_kept = true;
    if (pair->has_stand_in)
        node->stand_in = STAND_IN_ALIKE;
    node->life = NULL;
    for (int side = 0; side < 2; side++) {
        const Node *part = side_node(joiner, pair, side);
        if (!part)
            continue;
        node->life = life_merge(joiner->joined->lives, node->life, part->life);
        bool is_split = joiner->uses[side][pair->sides[side].node] > 1;
        if (is_split && part->count != node->count && node->life)
            node->flags |= NODE_UNSURE;
        if (is_split)
            node->excuses = excuses_without_requirements(node->excuses);
        if (is_split)
            worsen(joiner, part->kind == NODE_OBJECT && !part->due_at ? JOIN_LOSSY : JOIN_FAILED);
        is_kept &= part->flags & NODE_KEPT || joiner->is_held_outside[side][pair->sides[side].node];
    }
    if (is_kept && node->kind == NODE_OBJECT)
        node->flags |= NODE_KEPT;
}

static bool has_outside_cells(const State *state) {
    for (size_t i = 0; i < state->cells.count; i++)
        if (state_is_outside(state, state->cells.items[i].base))
            return true;
    return false;
}

JoinOutcome state_join(Arena *scratch, const Program *program, const Segment *segment,
                       const Snapshot *a, const Snapshot *b, State *joined) {
    Joiner joiner = {scratch,
                     {&a->state, &b->state},
                     joined,
                     .outcome = JOIN_WIDENED,
                     .is_optimized = program->is_optimized,
                     .is_later_pass = segment->loop && b->state.passes[segment->loop]};
    for (int side = 0; side < 2; side++) {
        joiner.uses[side] = ARENA_ARRAY(scratch, unsigned, joiner.sides[side]->node_count);
        joiner.lists[side] = ARENA_ARRAY(scratch, NodeId, joiner.sides[side]->node_count);
        joiner.is_held_outside[side] = find_held_outside(scratch, joiner.sides[side]);
    }
    vec_push(scratch, &joiner.pairs, (Pair){0});
    memset(&joined->cells, 0, sizeof joined->cells);
    memcpy(joined->passes, b->state.passes, program->loop_count + 1);
    joined->loop = b->state.loop;
    joined->path = b->state.path;
    joined->kill_points = NULL;
    joined->has_nil_self = a->state.has_nil_self && b->state.has_nil_self;
    joined->has_unwound = a->state.has_unwound && b->state.has_unwound;
    joined->pinned_count = a->state.pinned_count;
    joined->bridged_retains = larger(a->state.bridged_retains, b->state.bridged_retains);
    joined->bridged_transfers = larger(a->state.bridged_transfers, b->state.bridged_transfers);
    if (a->state.has_nil_self != b->state.has_nil_self || has_outside_cells(&a->state) ||
        has_outside_cells(&b->state))
        worsen(&joiner, JOIN_LOSSY);

    for (NodeId id = 1; id <= joined->pinned_count; id++)
        pair_up(&joiner, value_pointer(id, 0), value_pointer(id, 0), OWNER_UNLIKELY);
    for (size_t i = 0; i < segment->live.count && joiner.outcome; i++) {
        const RegisterFacts *facts = &program->registers.items[segment->live.items[i]];
        joined->registers[segment->live.items[i]] =
            join_values(&joiner, a->state.registers[i], b->state.registers[i],
                        facts->is_released ? OWNER_LIKELY : OWNER_UNLIKELY, facts->is_control);
    }
    for (NodeId id = 1; id < joiner.pairs.count && joiner.outcome; id++) {
        if (joiner.pairs.count >= MAX_NODES)
            return JOIN_FAILED;
        joined->nodes[id] = join_nodes(&joiner, id);
        if (joiner.outcome && joined->nodes[id].kind >= NODE_LOCAL)
            join_local_cells(&joiner, id);
    }
    if (!joiner.outcome)
        return JOIN_FAILED;
    joined->node_count = joiner.pairs.count;
    share_retains(&joiner);
    for (NodeId id = 1; id < joined->node_count; id++)
        settle_lifetimes(&joiner, id);
    joined->is_approximate =
        a->state.is_approximate || b->state.is_approximate || joiner.outcome == JOIN_LOSSY;
    return joiner.outcome;
}
