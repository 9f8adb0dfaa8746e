/* Plays all that the code under test only declares, and keeps to the declarations. A play calls one
 * function or method in a process of its own, and its number decides every choice. Higher numbers
 * allow more: first to throw, and then to give up objects that were only lent. */
#include "harness.h"

#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): the ABI's names

enum { FIRST_THROWING_PLAY = 64, FIRST_HOSTILE_PLAY = 128 };
enum { MOST_CALLS = 100, MOST_HELD = 1024, MOST_DEPTH = 2 };

static unsigned long play_number;
static uint64_t randomness;
static unsigned calls, depth;
static bool is_tracing, has_thrown, has_begun;
static jmp_buf after_throw;

/* What the player owns until the play ends: objects that it has lent, and memory. */
static void *lent[MOST_HELD];
static Value memories[MOST_HELD];
static size_t lent_count, memory_count;

/* SplitMix64. */
static unsigned choose(unsigned count) {
    uint64_t bits = randomness += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return (bits ^ bits >> 31) % count;
}

static void tell(const char *subject, const char *deed) {
    if (is_tracing)
        printf("  %s %s\n", subject, deed);
}

static void *lend(void *object) {
    if (lent_count == MOST_HELD)
        end_undecided("too many objects are lent");
    return lent[lent_count++] = object;
}

static void release_lent(void) {
    while (lent_count)
        objc_release(lent[--lent_count]);
}

/* --- Values --- */

static const Symbol *class_named(const char *name) {
    for (const Symbol *class = tested_classes; name && class->name; class++)
        if (strcmp(class->name, name) == 0)
            return class;
    return NULL;
}

static void *instance_of(const char *class_name, const char *giver) {
    const Symbol *class = class_named(class_name);
    void *object = object_create(giver, class);
    if (class && depth < MOST_DEPTH) {
        depth++;
        value_give((Value){object, class->shape}, "an ivar");
        depth--;
    }
    return object;
}

void *receiver_of(const char *class_name, bool is_instance, bool is_consumed) {
    if (!is_instance)
        return class_named(class_name)->address;
    void *object = instance_of(class_name, "self");
    return is_consumed ? object : lend(object);
}

static void *object_for(const Part *part, const char *giver) {
    if (part->stub)
        return block_create(giver, part->stub);
    if (choose(6))
        return instance_of(part->class_name, giver);
    tell(giver, "gives nil");
    return NULL;
}

static void *memory_for(const Part *part, const char *giver) {
    void *memory = calloc(1, OBJECT_SIZE);
    if (!memory || memory_count == MOST_HELD)
        end_undecided("there is no memory");
    memories[memory_count++] = (Value){memory, part->parts};
    value_give((Value){memory, part->parts}, giver);
    return memory;
}

void value_give(Value value, const char *giver) {
    for (size_t i = 0; i < value.shape->count; i++) {
        const Part *part = &value.shape->parts[i];
        char *byte = (char *)value.address + part->offset;
        void **slot = (void **)byte;
        switch (part->role) {
        case ROLE_NUMBER:
            *byte = (char)choose(2);
            tell(giver, *byte ? "gives 1" : "gives 0");
            break;
        case ROLE_OWNED: *slot = object_for(part, giver); break;
        case ROLE_WEAK: objc_initWeak(slot, lend(object_for(part, giver))); break;
        case ROLE_POINTER: *slot = memory_for(part, giver); break;
        default: *slot = lend(object_for(part, giver));
        }
    }
}

static void use_objects(Value value, const char *use) {
    for (size_t i = 0; i < value.shape->count; i++) {
        const Part *part = &value.shape->parts[i];
        if (part->role == ROLE_BORROWED || part->role == ROLE_OWNED)
            object_use(*(void **)((char *)value.address + part->offset), use);
    }
}

void value_take(Value value) {
    use_objects(value, "returned");
    value_destroy(value);
}

static void overwrite(Value value, const char *name) {
    for (size_t i = 0; i < value.shape->count; i++) {
        const Part *part = &value.shape->parts[i];
        void **slot = (void **)((char *)value.address + part->offset);
        if (part->role == ROLE_NUMBER || part->role == ROLE_POINTER)
            continue;
        void *object = object_for(part, name), *old = *slot;
        if (part->role == ROLE_WEAK)
            objc_storeWeak(slot, lend(object));
        else
            *slot = part->role == ROLE_OWNED ? object : objc_autorelease(object);
        if (part->role == ROLE_OWNED)
            objc_release(old);
    }
}

/* --- Exceptions. They match only a handler that catches everything. --- */

static _Unwind_Reason_Code stop_unwinding(int version, _Unwind_Action actions,
                                          _Unwind_Exception_Class class,
                                          struct _Unwind_Exception *exception,
                                          struct _Unwind_Context *context, void *argument) {
    (void)version, (void)class, (void)exception, (void)context, (void)argument;
    if (actions & _UA_END_OF_STACK)
        longjmp(after_throw, 1);
    return _URC_NO_REASON;
}

void objc_exception_rethrow(void) {
    static struct _Unwind_Exception exception;
    if (!has_begun)
        end_undecided("an exception is thrown while the play ends");
    has_thrown = true;
    _Unwind_ForcedUnwind(&exception, stop_unwinding, NULL);
    end_undecided("the stack cannot be unwound");
}

void objc_exception_throw(void *object) {
    object_use(object, "thrown");
    objc_exception_rethrow();
}

void *objc_begin_catch(void *exception) {
    (void)exception;
    return NULL;
}

void objc_end_catch(void) {
}

void objc_terminate(void) {
    end_undecided("the program terminates itself");
}

void *__cxa_begin_catch(void *exception) {
    return objc_begin_catch(exception);
}

void __cxa_end_catch(void) {
}

/* std::terminate() */
void _ZSt9terminatev(void) {
    objc_terminate();
}

/* C's personality enters every landing pad, and tells it of no type. */
__asm__(".pushsection .text\n"
        ".globl __objc_personality_v0, __gnustep_objc_personality_v0\n"
        ".globl __gxx_personality_v0, __gnustep_objcxx_personality_v0\n"
        "__objc_personality_v0:\n"
        "__gxx_personality_v0:\n"
        "__gnustep_objcxx_personality_v0:\n"
        "__gnustep_objc_personality_v0:\n"
        "  jmp __gcc_personality_v0@PLT\n"
        ".popsection");

/* --- Calls --- */

static void play_with_block(const char *name, const Part *part, void *block) {
    if (choose(3) == 0 && depth < MOST_DEPTH) {
        tell(name, "calls the block");
        depth++;
        part->call(block);
        depth--;
    }
    if (part->role == ROLE_NOESCAPE || choose(3) == 0)
        return;
    tell(name, "copies the block, and keeps it");
    void *copy = lend(objc_retainBlock(block));
    if (choose(2) && depth < MOST_DEPTH) {
        tell(name, "calls the copy");
        depth++;
        part->call(objc_retain(copy));
        objc_release(copy);
        depth--;
    }
}

static void play_with(const char *name, Value argument) {
    for (size_t i = 0; i < argument.shape->count; i++) {
        const Part *part = &argument.shape->parts[i];
        void **slot = (void **)((char *)argument.address + part->offset);
        if (part->call && *slot) {
            play_with_block(name, part, *slot);
        } else if (part->role == ROLE_POINTER && *slot && part->parts->count && choose(3)) {
            tell(name, "stores through its pointer");
            overwrite((Value){*slot, part->parts}, name);
        }
    }
}

static void count_call(void) {
    if (++calls > MOST_CALLS)
        end_undecided("the play goes on too long");
}

void play_callee(const char *name, const Value *arguments, size_t count, Value result) {
    count_call();
    tell(name, "is called");
    for (size_t i = 0; i < count; i++)
        use_objects(arguments[i], "passed to a function");
    for (size_t i = 0; i < count; i++)
        play_with(name, arguments[i]);
    for (size_t i = 0; i < count; i++)
        value_destroy(arguments[i]);
    if (play_number >= FIRST_HOSTILE_PLAY && choose(2)) {
        tell(name, "overwrites any globals, and releases the objects that were lent");
        release_lent();
        for (const Symbol *global = tested_globals; global->name; global++)
            overwrite((Value){global->address, global->shape}, global->name);
    }
    if (callees_may_throw && has_begun && !depth && play_number >= FIRST_THROWING_PLAY &&
        !choose(3)) {
        tell(name, "throws");
        objc_exception_rethrow();
    }
    value_give(result, name);
}

/* --- Messages --- */

typedef struct {
    unsigned long state;
    void **items;
    unsigned long *mutations;
} Enumeration;

static unsigned long enumerate(void *self, void *selector, Enumeration *enumeration,
                               void **buffer) {
    (void)self, (void)selector;
    static unsigned long mutations;
    count_call();
    unsigned long count = enumeration->state++ ? 0 : choose(3);
    tell("the collection", count ? "gives a batch" : "ends");
    for (size_t i = 0; i < count; i++)
        buffer[i] = objc_autorelease(object_create("the collection", NULL));
    enumeration->items = buffer;
    enumeration->mutations = &mutations;
    return count;
}

void objc_enumerationMutation(void) {
    end_with_fault("a collection that has not changed is said to have");
}

/* The metadata of Apple's runtime, as far as it leads to a class's methods. */
typedef struct Class {
    struct Class *isa, *superclass;
    void *cache, *vtable;
    const struct {
        uint32_t flags, start, size;
        const char *layout, *name;
        const struct {
            uint32_t entry_size, count;
            struct {
                const char *name, *types;
                Code code;
            } items[];
        } *methods;
    } *data;
} Class;

void *_objc_empty_cache, *_objc_empty_vtable, *__CFConstantStringClassReference;
void *OBJC_EHTYPE_id[3];

static Code method_in(const Class *class, const char *selector) {
    for (; class && class->data; class = class->superclass)
        for (size_t i = 0; class->data->methods && i < class->data->methods->count; i++)
            if (strcmp(class->data->methods->items[i].name, selector) == 0)
                return class->data->methods->items[i].code;
    for (const Routine *stub = method_stubs; stub->name; stub++)
        if (strcmp(stub->name, selector) == 0)
            return stub->code;
    if (strcmp(selector, "countByEnumeratingWithState:objects:count:") == 0)
        return (Code)enumerate;
    end_undecided("a message has no method");
}

static long do_nothing(void) {
    return 0;
}

Code method_of(void *receiver, const char *selector) {
    if (!receiver)
        return (Code)do_nothing;
    for (const Symbol *class = tested_classes; class->name; class++)
        if (class->address == receiver)
            return method_in(((Class *)receiver)->isa, selector);
    const Symbol *class = class_of(receiver);
    return method_in(class ? class->address : NULL, selector);
}

Code method_of_super(void *const super[2], const char *selector) {
    return method_in(((Class *)super[1])->superclass, selector);
}

/* Each saves the registers of the arguments around the look-up, and jumps to the method. */
__asm__(".macro send name, lookup, receiver, selector, is_super\n"
        ".globl \\name\n"
        "\\name:\n"
        "  .irp r, rdi, rsi, rdx, rcx, r8, r9, rax\n push %\\r\n .endr\n"
        "  sub $64, %rsp\n"
        "  .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movq %xmm\\n, 8*\\n(%rsp)\n .endr\n"
        "  mov %\\receiver, %rdi\n mov %\\selector, %rsi\n call \\lookup\n mov %rax, %r11\n"
        "  .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movq 8*\\n(%rsp), %xmm\\n\n .endr\n"
        "  add $64, %rsp\n"
        "  .irp r, rax, r9, r8, rcx, rdx, rsi, rdi\n pop %\\r\n .endr\n"
        "  .if \\is_super\n mov (%\\receiver), %\\receiver\n .endif\n"
        "  test %\\receiver, %\\receiver\n jz 1f\n jmp *%r11\n"
        "1: xor %eax, %eax\n xor %edx, %edx\n pxor %xmm0, %xmm0\n pxor %xmm1, %xmm1\n ret\n"
        ".endm\n"
        ".pushsection .text\n"
        "send objc_msgSend, method_of, rdi, rsi, 0\n"
        "send objc_msgSend_stret, method_of, rsi, rdx, 0\n"
        "send objc_msgSendSuper2, method_of_super, rdi, rsi, 1\n"
        ".popsection");

static void *send(void *receiver, const char *selector) {
    return ((void *(*)(void *, const char *))method_of(receiver, selector))(receiver, selector);
}

void *objc_alloc(void *class) {
    return send(class, "alloc");
}

void *objc_alloc_init(void *class) {
    return send(objc_alloc(class), "init");
}

/* GNUstep's runtime gives a slot, which ends with the method. */
Code *objc_msg_lookup_sender(void **receiver, const char *const *selector) {
    static Code slot[5];
    slot[4] = method_of(*receiver, *selector);
    return slot;
}

void __objc_load(void) {
}

/* --- Plays --- */

static void on_signal(int signal) {
    if (signal == SIGVTALRM)
        end_undecided("the play goes on too long");
    end_with_fault("the program crashes");
}

/* The limit is of processor time, and is shorter while many plays are tried. */
static void watch_for_signals(void) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGVTALRM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    struct itimerval limit = {.it_value = {.tv_sec = is_tracing, .tv_usec = 10000}};
    setitimer(ITIMER_VIRTUAL, &limit, NULL);
}

/* A function in C could not reach the bytes that its own frame takes. */
__asm__(".pushsection .text\n"
        ".globl poison_stack\n"
        "poison_stack:\n"
        "  mov $8192, %ecx\n mov %rsp, %rdi\n sub %rcx, %rdi\n mov $0xA5, %al\n rep stosb\n ret\n"
        ".popsection");

static void enter(const Routine *entry) {
    tell(entry->name, "is entered");
    has_begun = true;
    if (!setjmp(after_throw))
        entry->code();
    has_begun = false;
    check_weak_slots_of_stack(__builtin_frame_address(0));
    tell(entry->name, "has ended, and all that it was given is released");
}

static void run_play(void) {
    size_t entry_count = 0;
    while (tested_entries[entry_count].name)
        entry_count++;
    const Routine *entry = &tested_entries[play_number % entry_count];
    randomness = play_number;
    void *pool = objc_autoreleasePoolPush();
    for (const Symbol *global = tested_globals; global->name; global++)
        overwrite((Value){global->address, global->shape}, global->name);
    enter(entry);
    for (const Symbol *global = tested_globals; global->name; global++)
        value_destroy((Value){global->address, global->shape});
    while (memory_count)
        value_destroy(memories[--memory_count]);
    release_lent();
    objc_autoreleasePoolPop(pool);
    check_freed_memory();
    if (!has_thrown || !unwinding_may_leak)
        check_leaks();
    printf("passed\n");
}

/* The arguments are the numbers of plays. A single one is told in full. */
int main(int argc, char **argv) {
    int status = 0;
    is_tracing = argc == 2;
    setvbuf(stdout, NULL, _IONBF, 0);
    for (int i = 1; i < argc; i++) {
        play_number = strtoul(argv[i], NULL, 10);
        if (!is_tracing)
            printf("%lu ", play_number);
        pid_t child = fork();
        if (!child) {
            watch_for_signals();
            run_play();
            return 0;
        }
        int end;
        if (child < 0 || waitpid(child, &end, 0) < 0 || !WIFEXITED(end)) {
            printf("undecided: the play did not end by itself\n");
            status = EXIT_UNDECIDED;
        } else if (WEXITSTATUS(end)) {
            status = WEXITSTATUS(end);
        }
    }
    return status;
}

// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)
