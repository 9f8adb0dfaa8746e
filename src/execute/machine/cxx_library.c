/* What C++ code leaves to its runtime, and what libstdc++'s containers leave to the compiled part
 * of the library. A program cannot tell how a tree is balanced or how many buckets a table has, so
 * trees are never balanced here, and tables never grow. */
#include "execute/machine/machine.h"

/* The words of a tree's node. The header's parent is the root, and its children are the first and
 * the last node. */
typedef enum { COLOUR, PARENT, LEFT, RIGHT } TreeField;
enum { COLOUR_OF_HEADER = 0, COLOUR_OF_NODE = 1, COLOUR_SIZE = 4 };

/* Those of a list's. */
enum { NEXT, PREVIOUS };

static Address get(Machine *m, Address node, unsigned field) {
    machine_spend(m, 1);
    return memory_read_pointer(m, node + (Address)field * m->pointer_size);
}

static void set(Machine *m, Address node, unsigned field, Address value) {
    memory_write(m, node + (Address)field * m->pointer_size, m->pointer_size, value);
}

static bool is_header(Machine *m, Address node) {
    return memory_read(m, node, COLOUR_SIZE) == COLOUR_OF_HEADER;
}

static Address outermost(Machine *m, Address node, TreeField side) {
    while (get(m, node, side))
        node = get(m, node, side);
    return node;
}

static Address neighbour(Machine *m, Address node, TreeField side) {
    TreeField opposite = side == LEFT ? RIGHT : LEFT;
    if (is_header(m, node))
        return get(m, node, opposite);
    if (get(m, node, side))
        return outermost(m, get(m, node, side), opposite);
    Address parent = get(m, node, PARENT);
    for (; !is_header(m, parent) && node == get(m, parent, side); parent = get(m, node, PARENT))
        node = parent;
    return parent;
}

static void tree_step(Machine *m, const Call *call, int side) {
    call_return(call, neighbour(m, call_argument(m, call, 0), side));
}

static void tree_insert(Machine *m, const Call *call, int variant) {
    (void)variant;
    TreeField side = call_argument(m, call, 0) & 1 ? LEFT : RIGHT;
    Address node = call_argument(m, call, 1), parent = call_argument(m, call, 2),
            header = call_argument(m, call, 3);
    memory_write(m, node, COLOUR_SIZE, COLOUR_OF_NODE);
    set(m, node, PARENT, parent);
    set(m, parent, parent == header ? PARENT : side, node);
    for (TreeField end = LEFT; end <= RIGHT; end++) {
        set(m, node, end, 0);
        if (parent == header || (end == side && parent == get(m, header, end)))
            set(m, header, end, node);
    }
}

/* The node's right subtree is hung below the last node of its left one. */
static void tree_erase(Machine *m, const Call *call, int variant) {
    (void)variant;
    Address node = call_argument(m, call, 0), header = call_argument(m, call, 1);
    Address parent = get(m, node, PARENT), left = get(m, node, LEFT), right = get(m, node, RIGHT);
    if (node == get(m, header, LEFT))
        set(m, header, LEFT, neighbour(m, node, RIGHT));
    if (node == get(m, header, RIGHT))
        set(m, header, RIGHT, neighbour(m, node, LEFT));
    if (left && right) {
        Address last = outermost(m, left, RIGHT);
        set(m, last, RIGHT, right);
        set(m, right, PARENT, last);
    }
    Address heir = left ? left : right;
    set(m, parent, parent == header ? PARENT : node == get(m, parent, LEFT) ? LEFT : RIGHT, heir);
    if (heir)
        set(m, heir, PARENT, parent);
    call_return(call, node);
}

static void list_join(Machine *m, Address first, Address second) {
    set(m, first, NEXT, second);
    set(m, second, PREVIOUS, first);
}

static void list_insert(Machine *m, Address first, Address last, Address position) {
    list_join(m, get(m, position, PREVIOUS), first);
    list_join(m, last, position);
}

typedef enum { HOOK, UNHOOK, TRANSFER } ListOperation;

static void list_change(Machine *m, const Call *call, int operation) {
    Address node = call_argument(m, call, 0);
    if (operation == HOOK) {
        list_insert(m, node, node, call_argument(m, call, 1));
    } else if (operation == UNHOOK) {
        list_join(m, get(m, node, PREVIOUS), get(m, node, NEXT));
    } else if (node != call_argument(m, call, 2)) {
        Address first = call_argument(m, call, 1), end = call_argument(m, call, 2);
        Address last = get(m, end, PREVIOUS);
        list_join(m, get(m, first, PREVIOUS), end);
        list_insert(m, first, last, node);
    }
}

static void guard_static(Machine *m, const Call *call, int is_done) {
    Address guard = call_argument(m, call, 0);
    call_return(call, !memory_read(m, guard, 1));
    if (is_done)
        memory_write(m, guard, 1, 1);
}

static void answer(Machine *m, const Call *call, int value) {
    (void)m;
    call_return(call, (uint64_t)value);
}

const Builtin *cxx_library_find(const char *name) {
    static const Builtin rows[] = {
        {"__cxa_guard_acquire", guard_static, false},
        {"__cxa_guard_release", guard_static, true},
        {"__cxa_guard_abort", answer, 0},
        {"__cxa_atexit", answer, 0},
        {"__cxa_thread_atexit", answer, 0},
        {"_tlv_atexit", answer, 0},
        {"_ZSt18_Rb_tree_increment*", tree_step, RIGHT},
        {"_ZSt18_Rb_tree_decrement*", tree_step, LEFT},
        {"_ZSt29_Rb_tree_insert_and_rebalance*", tree_insert, 0},
        {"_ZSt28_Rb_tree_rebalance_for_erase*", tree_erase, 0},
        {"_ZNSt8__detail15_List_node_base7_M_hook*", list_change, HOOK},
        {"_ZNSt8__detail15_List_node_base9_M_unhook*", list_change, UNHOOK},
        {"_ZNSt8__detail15_List_node_base11_M_transfer*", list_change, TRANSFER},
        {"_ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehash*", answer, false},
        {"_ZNKSt8__detail20_Prime_rehash_policy11_M_next_bkt*", answer, 1},
        {"_ZSt11_Hash_bytes*", answer, 0},
    };
    return builtin_among(rows, COUNT(rows), name);
}
