/* The ARC and Blocks runtimes, with checks. Counts are kept in a table, and no memory is ever
 * reused, so a dead object is always known for one. Its bytes are poisoned. */
#include "harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): the ABI's names

enum { CAPACITY = 4096, STACK_SIZE = 1 << 23 };
enum { HAS_HELPERS = 1 << 25 };
enum { FIELD_IS_BLOCK = 7, FIELD_IS_BYREF = 8, FIELD_OF_BYREF = 128 };

typedef struct Block {
    void *isa;
    int flags, reserved;
    Code invoke;
    const struct {
        size_t reserved, size;
        void (*copy)(struct Block *to, struct Block *from);
        void (*dispose)(struct Block *block);
    } *descriptor;
} Block;

typedef struct Byref {
    void *isa;
    struct Byref *forwarding;
    int flags, size;
    void (*keep)(struct Byref *to, struct Byref *from);
    void (*destroy)(struct Byref *byref);
} Byref;

typedef enum { KIND_OBJECT, KIND_BLOCK, KIND_BYREF } Kind;

typedef struct {
    void *address;
    size_t size;
    Kind kind;
    char name[96];
    const Symbol *class;
    int count;
    const unsigned char
        *left_behind; /* what a __block variable's stack copy held once it had moved */
} Record;

void *_NSConcreteStackBlock[4], *_NSConcreteGlobalBlock[4];
extern char __executable_start[], _end[];

static Record records[CAPACITY];
static void *pooled[CAPACITY], **weak_slots[CAPACITY];
static size_t record_count, pooled_count, weak_count;

void end_with_fault(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("FAULT: ");
    vprintf(format, arguments);
    va_end(arguments);
    printf("\n");
    exit(EXIT_FAULT);
}

void end_undecided(const char *reason) {
    printf("undecided: %s\n", reason);
    exit(EXIT_UNDECIDED);
}

static size_t next_index(size_t *count) {
    if (*count == CAPACITY)
        end_undecided("a table of the runtime is full");
    return (*count)++;
}

/* --- Objects --- */

bool is_on_stack(const void *address) {
    return (size_t)address - (size_t)__builtin_frame_address(0) < STACK_SIZE;
}

static bool is_stack_block(void *object) {
    return is_on_stack(object) && ((Block *)object)->isa == (void *)_NSConcreteStackBlock;
}

/* NULL for what has no count: nil, constants and what is on the stack. */
static Record *live_record(void *object, const char *use) {
    for (size_t i = 0; i < record_count; i++) {
        if (records[i].address != object)
            continue;
        if (!records[i].count)
            end_with_fault("%s is %s after it was freed", records[i].name, use);
        return &records[i];
    }
    bool is_constant =
        (size_t)object >= (size_t)__executable_start && (size_t)object < (size_t)_end;
    if (object && !is_constant && !is_on_stack(object))
        end_with_fault("uninitialised or freed memory is %s as an object", use);
    return NULL;
}

void object_use(void *object, const char *use) {
    live_record(object, use);
}

static Record *record_create(Kind kind, size_t size, const char *what, const char *origin) {
    enum { ALIGNMENT = 256 };
    if (size > STACK_SIZE)
        end_with_fault("%s%s has a size that is garbage", what, origin);
    Record *record = &records[next_index(&record_count)];
    *record = (Record){aligned_alloc(ALIGNMENT, ((size / ALIGNMENT) + 1) * ALIGNMENT), size, kind,
                       .count = 1};
    if (!record->address)
        end_undecided("there is no memory");
    memset(record->address, 0, size);
    snprintf(record->name, sizeof record->name, "%s%s", what, origin);
    return record;
}

void *object_create(const char *origin, const Symbol *class) {
    Record *record = record_create(KIND_OBJECT, OBJECT_SIZE, "the object from ", origin);
    record->class = class;
    return record->address;
}

const Symbol *class_of(void *object) {
    const Record *record = live_record(object, "sent a message");
    return record ? record->class : NULL;
}

void *block_create(const char *origin, Code code) {
    Block *block = record_create(KIND_BLOCK, sizeof *block, "the block from ", origin)->address;
    block->invoke = code;
    return block;
}

void value_destroy(Value value) {
    for (size_t i = 0; i < value.shape->count; i++) {
        const Part *part = &value.shape->parts[i];
        void **slot = (void **)((char *)value.address + part->offset);
        if (part->role == ROLE_OWNED)
            objc_storeStrong(slot, NULL);
        else if (part->role == ROLE_WEAK)
            objc_destroyWeak(slot);
    }
}

static void destroy(const Record *record) {
    for (size_t i = 0; i < weak_count; i++)
        if (weak_slots[i] && *weak_slots[i] == record->address) {
            *weak_slots[i] = NULL;
            weak_slots[i] = NULL;
        }
    Block *block = record->address;
    Byref *byref = record->address;
    if (record->kind == KIND_BLOCK && block->flags & HAS_HELPERS)
        block->descriptor->dispose(block);
    else if (record->kind == KIND_BYREF && byref->flags & HAS_HELPERS)
        byref->destroy(byref);
    else if (record->class)
        value_destroy((Value){record->address, record->class->shape});
    for (size_t i = 0; i < weak_count; i++)
        if ((size_t)weak_slots[i] - (size_t)record->address < record->size)
            end_with_fault("%s is freed with a weak slot still registered", record->name);
    memset(record->address, POISON, record->size);
}

void *objc_retain(void *object) {
    Record *record = live_record(object, "retained");
    if (record)
        record->count++;
    return object;
}

void objc_release(void *object) {
    Record *record = live_record(object, "released");
    if (record && !--record->count)
        destroy(record);
}

void objc_storeStrong(void **slot, void *object) {
    void *old = *slot;
    *slot = objc_retain(object);
    objc_release(old);
}

void check_freed_memory(void) {
    for (size_t i = 0; i < record_count; i++)
        for (size_t j = 0; !records[i].count && j < records[i].size; j++)
            if (((unsigned char *)records[i].address)[j] != POISON)
                end_with_fault("%s is written to after it was freed", records[i].name);
}

void check_leaks(void) {
    for (size_t i = 0; i < record_count; i++)
        if (records[i].count)
            end_with_fault("%s is leaked", records[i].name);
}

/* --- Pools --- */

void *objc_autorelease(void *object) {
    if (live_record(object, "autoreleased"))
        pooled[next_index(&pooled_count)] = object;
    return object;
}

void *objc_autoreleasePoolPush(void) {
    void **pool = &pooled[next_index(&pooled_count)];
    *pool = NULL;
    return pool;
}

void objc_autoreleasePoolPop(void *pool) {
    size_t index = ((size_t)pool - (size_t)pooled) / sizeof *pooled;
    if (index >= pooled_count || pooled[index])
        end_with_fault("a pool that is not there is popped");
    while (pooled_count > index)
        objc_release(pooled[--pooled_count]);
}

void *objc_retainAutorelease(void *object) {
    return objc_autorelease(objc_retain(object));
}

void *objc_unsafeClaimAutoreleasedReturnValue(void *object) {
    object_use(object, "claimed");
    return object;
}

/* A runtime need not hand a result over without the pool, and this one never does. */
#define SAME_AS(function) __attribute__((alias(#function)))
void *objc_autoreleaseReturnValue(void *object) SAME_AS(objc_autorelease);
void *objc_retainAutoreleasedReturnValue(void *object) SAME_AS(objc_retain);
void *objc_retainAutoreleaseReturnValue(void *object) SAME_AS(objc_retainAutorelease);

/* --- Weak references. A slot that holds nil is not registered. --- */

static void ***registration(void **slot) {
    for (size_t i = 0; i < weak_count; i++)
        if (weak_slots[i] == slot)
            return &weak_slots[i];
    return NULL;
}

void *objc_loadWeakRetained(void **slot) {
    if (*slot && !registration(slot))
        end_with_fault("a weak slot is used that is not registered");
    return objc_retain(*slot);
}

void *objc_loadWeak(void **slot) {
    return objc_autorelease(objc_loadWeakRetained(slot));
}

void *objc_initWeak(void **slot, void *object) {
    if (registration(slot))
        end_with_fault("a weak slot is initialised while it is registered");
    object_use(object, "stored in a weak slot");
    if (object)
        weak_slots[next_index(&weak_count)] = slot;
    return *slot = object;
}

void objc_destroyWeak(void **slot) {
    void ***entry = registration(slot);
    if (entry)
        *entry = NULL;
    else if (*slot)
        end_with_fault("a weak slot is used that is not registered");
    *slot = NULL;
}

void *objc_storeWeak(void **slot, void *object) {
    objc_destroyWeak(slot);
    return objc_initWeak(slot, object);
}

void objc_copyWeak(void **to, void **from) {
    objc_release(objc_initWeak(to, objc_loadWeakRetained(from)));
}

void objc_moveWeak(void **to, void **from) {
    objc_copyWeak(to, from);
    objc_destroyWeak(from);
}

void check_weak_slots_of_stack(const void *frame) {
    for (size_t i = 0; i < weak_count; i++)
        if ((size_t)frame - (size_t)weak_slots[i] < STACK_SIZE)
            end_with_fault("a weak slot is still registered after its function has ended");
}

/* --- Blocks --- */

Code block_code(void *block) {
    return ((Block *)block)->invoke;
}

void *objc_retainBlock(void *block) {
    if (!is_stack_block(block))
        return objc_retain(block);
    Block *from = block;
    Block *to = record_create(KIND_BLOCK, from->descriptor->size, "a block's copy", "")->address;
    memcpy(to, from, from->descriptor->size);
    if (from->flags & HAS_HELPERS)
        from->descriptor->copy(to, from);
    return to;
}

void *_Block_copy(void *block) SAME_AS(objc_retainBlock);
void _Block_release(void *block) SAME_AS(objc_release);

/* The heap's copy starts with two owners: the block, and the variable's scope. */
static Byref *byref_share(Byref *from) {
    if (!is_on_stack(from->forwarding))
        return objc_retain(from->forwarding);
    Record *record = record_create(KIND_BYREF, from->size, "a __block variable", "");
    Byref *to = record->address;
    memcpy(to, from, from->size);
    to->forwarding = from->forwarding = to;
    if (from->flags & HAS_HELPERS)
        from->keep(to, from);
    unsigned char *left_behind = malloc(record->size);
    record->left_behind = left_behind ? memcpy(left_behind, from, record->size) : NULL;
    return objc_retain(to);
}

/* Only its cleanup may write to the copy that stays on the stack, and that writes zeros. */
static void check_left_behind(const Byref *byref) {
    const Record *record = live_record(byref->forwarding, "disposed of");
    const unsigned char *bytes = (const unsigned char *)byref;
    for (size_t i = 0; record && record->left_behind && i < record->size; i++)
        if (bytes[i] && bytes[i] != record->left_behind[i])
            end_with_fault(
                "a store is lost: it went to where a __block variable was before it moved");
}

void _Block_object_assign(void *slot, const void *source, int flags) {
    void **to = (void **)slot, *object = (void *)source;
    if (flags & FIELD_OF_BYREF)
        *to = object;
    else if (flags & FIELD_IS_BYREF)
        *to = byref_share(object);
    else
        *to = flags == FIELD_IS_BLOCK ? objc_retainBlock(object) : objc_retain(object);
}

void _Block_object_dispose(const void *source, int flags) {
    void *object = (void *)source;
    if (flags & FIELD_OF_BYREF)
        return;
    object_use(object, "disposed of");
    if (flags & FIELD_IS_BYREF && is_on_stack(object))
        check_left_behind(object);
    objc_release(flags & FIELD_IS_BYREF ? ((Byref *)object)->forwarding : object);
}

/* --- Properties and locks --- */

void *objc_getProperty(const char *self, void *selector, ptrdiff_t offset, bool is_atomic) {
    (void)selector, (void)is_atomic;
    return objc_retainAutorelease(*(void *const *)(self + offset));
}

void objc_setProperty_atomic(char *self, void *selector, void *object, ptrdiff_t offset) {
    (void)selector;
    objc_storeStrong((void **)(self + offset), object);
}

void objc_setProperty_nonatomic(char *self, void *selector, void *object, ptrdiff_t offset)
    SAME_AS(objc_setProperty_atomic);

void objc_copyStruct(void *to, const void *from, size_t size) {
    memmove(to, from, size);
}

void objc_copyCppObjectAtomic(void *to, const void *from, void (*copy)(void *, const void *)) {
    copy(to, from);
}

int objc_sync_enter(void *object) {
    object_use(object, "used as a lock");
    return 0;
}

int objc_sync_exit(void *object) SAME_AS(objc_sync_enter);

// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)
