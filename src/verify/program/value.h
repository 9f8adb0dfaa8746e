/* What is known of one value on one path. */
#ifndef VERIFY_PROGRAM_VALUE_H
#define VERIFY_PROGRAM_VALUE_H

#include <stdbool.h>
#include <stdint.h>

/* Something that a pointer can point to: 0 is nothing, then come a state's nodes, and from
 * FIRST_CONSTANT on a program's globals and constant aggregates. */
typedef uint32_t NodeId;
enum { FIRST_CONSTANT = 1 << 24 };

static inline bool node_is_in_state(NodeId id) {
    return id && id < FIRST_CONSTANT;
}

typedef enum {
    VALUE_UNKNOWN,
    VALUE_UNINITIALIZED,
    VALUE_NUMBER,    /* 0 is also nil, and an aggregate of zeros */
    VALUE_POINTER,   /* `number` bytes into a node; an aggregate is a pointer to its contents */
    VALUE_TEST,      /* whether the node is the node `number`, which is 0 for nil */
    VALUE_WEAK,      /* in memory only: a registered weak slot */
    VALUE_DESTROYED, /* likewise: what destroyWeak or a struct's destructor leaves behind */
    VALUE_HELD,      /* likewise: in each word, an object that has its one retain there */
} ValueKind;

typedef struct {
    uint8_t kind;
    bool is_negated; /* VALUE_TEST */
    bool is_inexact; /* VALUE_POINTER: the offset stands for any element of an array */
    NodeId node;
    int64_t number;
} Value;

#define UNKNOWN ((Value){.kind = VALUE_UNKNOWN})
#define UNINITIALIZED ((Value){.kind = VALUE_UNINITIALIZED})
#define NIL value_number(0)

static inline Value value_number(int64_t number) {
    return (Value){.kind = VALUE_NUMBER, .number = number};
}

static inline Value value_pointer(NodeId node, int64_t offset) {
    return (Value){.kind = VALUE_POINTER, .node = node, .number = offset};
}

static inline Value value_displace(Value value, int64_t bytes) {
    if (value.kind == VALUE_POINTER)
        value.number = (int64_t)((uint64_t)value.number + (uint64_t)bytes);
    return value;
}

/* Of a test, or of 0 or 1. */
static inline Value truth_negate(Value truth) {
    if (truth.kind != VALUE_TEST)
        return value_number(!truth.number);
    truth.is_negated = !truth.is_negated;
    return truth;
}

static inline bool value_is_nil(Value value) {
    return value.kind == VALUE_NUMBER && !value.number;
}

/* Whether memory that holds it may be cut anywhere between words, and each part hold the same. */
static inline bool value_may_be_run(Value value) {
    return value_is_nil(value) || value.kind <= VALUE_UNINITIALIZED || value.kind == VALUE_HELD;
}

static inline bool value_equal(Value a, Value b) {
    return a.kind == b.kind && a.node == b.node && a.number == b.number &&
           a.is_negated == b.is_negated && a.is_inexact == b.is_inexact;
}

#endif
