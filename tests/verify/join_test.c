/* Joins of small states, on their own. */
#include "harness.h"

#include "support/text.h"
#include "verify/explore/snapshot.h"

#include <ctype.h>
#include <string.h>

enum { MAX_REGISTERS = 4, MAX_TEST_NODES = 16 };

/* A state is its registers. One holds a digit, `?` if it is unknown, `!` if it is uninitialised, or
 * an object: a letter and its count. `~` after an object means that it exists only under a test,
 * and `T` is such a test. The roles say which registers are released (r) or steer a branch (c). */
static const struct {
    const char *rule, *roles, *first, *second;
    JoinOutcome outcome;
    const char *joined;
} cases[] = {
    {"equal states stay as they are", "r-", "a1 5", "a1 5", JOIN_WIDENED, "a1 5"},
    {"different numbers are forgotten", "r-", "a1 5", "a1 6", JOIN_WIDENED, "a1 ?"},
    {"but not those that steer a cleanup", "c", "2", "3", JOIN_FAILED, NULL},
    {"counts stay exact", "r", "a1", "a2", JOIN_FAILED, NULL},
    {"an object and nil give one that may be nil", "r", "a1", "0", JOIN_LOSSY, "a1"},
    {"a conditional cleanup keeps its flag", "cr", "1 a1", "0 !", JOIN_LOSSY, "T a1~"},
    {"what is released cannot be garbage", "r", "0", "!", JOIN_FAILED, NULL},
    {"an object in two variables is split", "rr", "a2 a2", "a1 b1", JOIN_LOSSY, "a1 b1"},
    {"a retain goes to the variable that is released", "-r", "a1 a1", "0 a1", JOIN_LOSSY, "a0 b1"},
    {"one retain cannot serve two", "rr", "a1 a1", "a1 b1", JOIN_FAILED, NULL},
};

static State state_with_room(Arena *arena) {
    return (State){.registers = ARENA_ARRAY(arena, Value, MAX_REGISTERS),
                   .nodes = ARENA_ARRAY(arena, Node, MAX_TEST_NODES),
                   .node_count = 1,
                   .passes = ARENA_NEW(arena, uint8_t)};
}

static Snapshot *read_state(Arena *arena, const Program *program, const Segment *segment,
                            const char *text) {
    State state = state_with_room(arena);
    state.node_count = MAX_TEST_NODES;
    for (Value *value = state.registers; *text; value++) {
        if (islower((unsigned char)*text)) {
            *value = value_pointer(*text - 'a' + 1, 0);
            state.nodes[value->node].count = text[1] - '0';
        } else {
            *value = *text == '?'   ? UNKNOWN
                     : *text == '!' ? UNINITIALIZED
                                    : value_number(*text - '0');
        }
        text += strcspn(text, " ");
        text += strspn(text, " ");
    }
    return state_freeze(arena, program, &state, segment,
                        ARENA_ARRAY(arena, NodeId, MAX_TEST_NODES));
}

static const char *spell_state(Arena *arena, const State *state, size_t register_count) {
    Text text = text_new(arena);
    char letters[MAX_TEST_NODES] = {0}, next = 'a';
    for (size_t i = 0; i < register_count; i++) {
        Value value = state->registers[i];
        const Node *node = state_node(state, value);
        text_append(&text, i ? " " : "");
        if (node && !letters[value.node])
            letters[value.node] = next++;
        if (node)
            text_printf(&text, "%c%d%s", letters[value.node], node->count,
                        node->guard.kind ? "~" : "");
        else if (value.kind == VALUE_NUMBER)
            text_printf(&text, "%d", (int)value.number);
        else
            text_append(&text, value.kind == VALUE_TEST ? "T" : value.kind ? "!" : "?");
    }
    return text.data;
}

START_TEST(states_are_joined) {
    Arena *arena = arena_create();
    Program program = {0};
    Segment segment = {0};
    for (const char *role = cases[_i].roles; *role; role++) {
        vec_push(arena, &segment.live, (Register)program.registers.count);
        vec_push(arena, &program.registers,
                 (RegisterFacts){.is_released = *role == 'r', .is_control = *role == 'c'});
    }
    const Snapshot *sides[] = {read_state(arena, &program, &segment, cases[_i].first),
                               read_state(arena, &program, &segment, cases[_i].second)};
    for (int first = 0; first < 2; first++) {
        State joined = state_with_room(arena);
        JoinOutcome outcome =
            state_join(arena, &program, &segment, sides[first], sides[!first], &joined);
        ck_assert_msg(outcome == cases[_i].outcome, "%s: outcome %d", cases[_i].rule, outcome);
        if (outcome == JOIN_FAILED)
            continue;
        ck_assert_str_eq(spell_state(arena, &joined, segment.live.count), cases[_i].joined);
        ck_assert(joined.is_approximate == (outcome == JOIN_LOSSY));
    }
    arena_destroy(arena);
}
END_TEST

START_TEST(the_numbers_of_nodes_do_not_tell_states_apart) {
    Arena *arena = arena_create();
    Program program = {0};
    Segment segment = {.live = {(Register[]){0, 1}, 2, 2}};
    const Snapshot *snapshot = read_state(arena, &program, &segment, "a1 b0");
    ck_assert(snapshot_equal(snapshot, read_state(arena, &program, &segment, "d1 c0")));
    ck_assert(!snapshot_equal(snapshot, read_state(arena, &program, &segment, "a0 b1")));
    arena_destroy(arena);
}
END_TEST

TEST_SUITE(join) {
    tcase_add_loop_test(tests, states_are_joined, 0, COUNT(cases));
    tcase_add_test(tests, the_numbers_of_nodes_do_not_tell_states_apart);
}
