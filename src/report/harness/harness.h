/* A stand-alone program around the code under test: a checking ARC and Blocks runtime, and a player
 * of all that the code only declares. It is for x86_64 ELF, and needs only libc and the unwinder.
 * A fault ends the process. */
#ifndef REPORT_HARNESS_HARNESS_H
#define REPORT_HARNESS_HARNESS_H

#include <stdbool.h>
#include <stddef.h>

enum { EXIT_FAULT = 1, EXIT_UNDECIDED = 125 };
enum { POISON = 0xA5, OBJECT_SIZE = 1024 };

/* --- The declarations of the code under test, which are written for each program. --- */

typedef void (*Code)(void);

typedef enum {
    ROLE_NUMBER,
    ROLE_BORROWED, /* an object at +0 */
    ROLE_OWNED,    /* an object at +1 */
    ROLE_NOESCAPE, /* a block that must not be copied */
    ROLE_WEAK,     /* a registered weak slot */
    ROLE_POINTER,  /* to memory that has these `parts` */
} Role;

typedef struct Shape Shape;

/* One scalar of a value. */
typedef struct {
    size_t offset;
    Role role;
    const char *class_name;    /* of an object, or NULL */
    Code stub;                 /* of a block: stands for its code */
    void (*call)(void *block); /* of a block: calls it */
    const Shape *parts;
} Part;

struct Shape {
    const Part *parts;
    size_t count;
};

typedef struct {
    void *address;
    const Shape *shape;
} Value;

/* Each table ends with a row that has no name. */
typedef struct {
    const char *name;
    Code code;
} Routine;

typedef struct {
    const char *name;
    void *address;
    const Shape *shape; /* of a variable, or of a class's instances */
} Symbol;

extern const Routine tested_entries[], method_stubs[];
extern const Symbol tested_classes[], tested_globals[];
extern const bool callees_may_throw, unwinding_may_leak;

/* --- The player, as those declarations use it. --- */

/* Fills a value for the code under test, and takes one from it. */
void value_give(Value value, const char *giver);
void value_take(Value value);
/* The body of a function that is only declared. */
void play_callee(const char *name, const Value *arguments, size_t count, Value result);
/* An instance of that class, or the class itself, to send a message to. */
void *receiver_of(const char *class_name, bool is_instance, bool is_consumed);
/* Fills the stack that the next call will use with what is no object. */
void poison_stack(void);
Code method_of(void *receiver, const char *selector);
Code block_code(void *block);

/* --- The runtime. --- */

_Noreturn void end_with_fault(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void end_undecided(const char *reason);

/* At +1. `class` may be NULL. */
void *object_create(const char *origin, const Symbol *class);
/* An object has no isa, as a root class need not leave room for one. */
const Symbol *class_of(void *object);
void object_use(void *object, const char *use);
void *block_create(const char *origin, Code code);
/* Releases what is owned there, and unregisters what is weak. */
void value_destroy(Value value);
bool is_on_stack(const void *address);
void check_weak_slots_of_stack(const void *frame);
void check_freed_memory(void);
void check_leaks(void);

void *objc_retain(void *object);
void objc_release(void *object);
void *objc_autorelease(void *object);
void *objc_retainBlock(void *block);
void objc_storeStrong(void **slot, void *object);
void *objc_initWeak(void **slot, void *object);
void *objc_storeWeak(void **slot, void *object);
void objc_destroyWeak(void **slot);
void *objc_autoreleasePoolPush(void);
void objc_autoreleasePoolPop(void *pool);

#endif
