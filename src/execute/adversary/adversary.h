/* Plays the rest of the world: the function's caller, its callees and all memory outside it. It is
 * as hostile as the declarations allow. Each choice is named by a key that any compilation of the
 * source arrives at, so two modules can be given the same treatment. */
#ifndef EXECUTE_ADVERSARY_ADVERSARY_H
#define EXECUTE_ADVERSARY_ADVERSARY_H

#include "execute/runtime/runtime.h"

/* choice.c */

/* What a pointer is chosen to be. */
typedef enum {
    PICK_NIL,
    PICK_FRESH,
    PICK_COMMON, /* the one object that all such choices share until the next sweep */
    PICK_LENT,   /* the same, but this slot becomes its only owner */
} Pick;

bool choose_whether(Machine *m, Key key, unsigned eighths);
unsigned choose_option(Machine *m, Key key, unsigned range);
int64_t choose_number(Machine *m, Key key);
Pick choose_pointer(Machine *m, Key key, bool is_in_memory, bool is_owning);
bool choose_to_throw(Machine *m, Key key, CallSite *site);

RunValue run_value(Machine *m, Address address, RunOwner owner);
/* Does nothing unless the run is recorded. `text` may be NULL. */
void record_move(Machine *m, RunMove move, const char *text);

/* values.c */

/* A value that the adversary has to come up with. */
typedef struct {
    Key key;
    const char *name; /* for what it points to, if the run is recorded */
    RunOwner owner;
    unsigned depth;
    bool is_nonnull, is_in_memory;
    bool is_unique; /* nothing else points to it */
    RunMove move;   /* to record, but for its value */
} Wish;

Region *outside_object(Machine *m, Key key, const char *name, Class *class);
Region *outside_buffer(Machine *m, Key key, const char *name, const Type *type);
/* `class` may be NULL. */
Region *invent_instance(Machine *m, Class *class, Wish wish);
/* `type` is NULL if nothing declares it. */
Address invent_pointer(Machine *m, const Type *type, Wish wish);
/* Fills in a value of that type, which will live at `home`, or in registers if that is 0. */
void invent_value(Machine *m, const Type *type, Wish wish, Address home, Byte *out);
void invent_leaf(Machine *m, Leaf leaf, Wish wish, Address home, Byte *out);
/* The same where there is only the IR's type to go by. */
void invent_undeclared(Machine *m, Shape shape, Wish wish, Byte *out);
/* For a struct of which only the size is known. Zeros suit most members, but only some ones among
 * them let an observer tell the members apart. */
void invent_words(Machine *m, Wish wish, Byte *out, uint64_t size);
/* Destroys what a struct or a variable of that type owns. */
void destroy_value(Machine *m, const Type *type, const Byte *bytes, Address home);

/* Notes that any object among these bytes, or in a local that they point to, may have been taken
 * over by code that is not declared. */
void doubt_contents(Machine *m, const Byte *bytes, uint64_t size);

/* The bytes of a declared value that these IR values carry, and the reverse. */
Byte *gather_value(Machine *m, const Call *call, const Passing *passing);
void scatter_value(Machine *m, const Byte *value, uint64_t size, const Operand *operands,
                   unsigned count, Byte **pieces);

/* cxx_objects.c */

/* Has each object in a value that the adversary has made own a token, if only the adversary can
 * destroy it. */
void objects_begin(Machine *m, const Type *type, Wish wish, Address home);
/* Takes the tokens back, and keeps whatever the containers in the value may own. `home` may be 0.
 */
void objects_end(Machine *m, const Type *type, const Byte *bytes, Address home);
/* What a constructor and a destructor do. */
void object_construct(Machine *m, const Type *type, Wish wish, Address home);
void object_destruct(Machine *m, const Type *type, Address home);
/* If a pointer of that type leads to an object from `new`, the adversary destroys that last. */
void object_adopt(Machine *m, const Type *pointer, Address address);
void objects_destroy_adopted(Machine *m);
/* Memory from `new` that these bytes point to may now be the adversary's to delete. */
void keep_allocations(Machine *m, const Byte *bytes, uint64_t size);

/* outside.c */

/* "item of self", if the run is recorded. */
const char *slot_name(Machine *m, const Region *region, const Slot *slot);
/* Chooses any of these bytes that are still UNCHOSEN. */
void outside_supply(Machine *m, Region *region, uint64_t offset, uint64_t size, Access access);
/* The program takes the object for an instance of that class. */
void outside_assume_class(Machine *m, Region *region, const ClassDecl *interface);
/* Gives up what the region's slots own, but for the ivars that `destructed` and its superclasses
 * destroy themselves. */
void outside_empty(Machine *m, Region *region, const Class *destructed);
void outside_sweep(Machine *m);
/* What an object's -dealloc may do: the same, but what is read next looks as it did before. */
void outside_sweep_unseen(Machine *m);

/* callee.c */

typedef struct {
    CalleeKind kind;
    const char *name;     /* a symbol or a selector; "" if it is called through a pointer */
    const Type *type;     /* of the block or the pointer, if the adversary knows it */
    Region *receiver;     /* or the block or the function's pointer */
    Key identity;         /* tells nameless callees apart */
    const Symbol *symbol; /* of a function that is called by its name, or NULL */
} Callee;

void adversary_play(Machine *m, Callee callee, const Call *call);

/* arguments.c */

/* One call of the adversary's, while it lasts. */
typedef struct {
    Callee callee;
    const Call *call;
    const Signature *signature;
    Key key;
    const char *title; /* if the run is recorded */
    bool is_library;   /* it leaves the program's variables alone */
    RegionVec held;    /* its object arguments */
    Address *copies;   /* of the blocks among them, by position */
} Play;

/* Checks each argument, takes over those that are consumed, and holds the objects. */
void arguments_receive(Machine *m, Play *play);
void arguments_observe(Machine *m, const Play *play, Reach most);
/* Copies, calls and keeps the blocks among them. This comes before the sweep and after it. */
void arguments_use_blocks(Machine *m, Play *play, bool is_after_sweep);
/* Writes through the pointers among them. */
void arguments_assign(Machine *m, const Play *play);
void arguments_give_up(Machine *m, Play *play);

/* caller.c */

/* Calls the function under test, and then gives up everything. */
void adversary_enter(Machine *m, Symbol *entry);
_Noreturn void adversary_call_sequel(Machine *m);
/* The sequel that calls a block. It returns only if the last event has not exposed that. */
void adversary_call_exposed_block(Machine *m);
/* `type` is the block pointer's, or NULL. */
void adversary_call_block(Machine *m, Address block, const Type *type, Key key);

/* enumeration.c */

void enumeration_next_batch(Machine *m, Region *collection, Key key, const Call *call);
void enumeration_mutate(Machine *m, Key key);

/* exposure.c. These are only for a run that is observed, and add views to its last event. */

/* Does nothing unless the address is in the program's own memory. */
void expose(Machine *m, Exposure exposure);
/* For a callee that reads only what it is given: outside memory with stores yet to be observed. */
void expose_pending(Machine *m, Key way, const char *name, Address address);
/* For a struct whose type nothing declares. */
void expose_bytes(Machine *m, Key way, const char *name, const Byte *bytes, uint64_t size,
                  Reach reach);
/* Unoptimised code is about to replace what a __strong local holds. Returns the bytes to store. */
const Byte *expose_strong_store(Machine *m, Address slot, const Byte *value);
/* Looks again at all that earlier events have exposed. */
void expose_again(Machine *m);

/* observe.c */

/* What a value means. */
typedef struct {
    Key key;
    const char *text;
} Description;

Description describe_pointer(Machine *m, Address address);

/* These do nothing unless the run is observed. */

void observe_event(Machine *m, Key name, const char *text);
void observe_assembly(Machine *m, const Step *step);
/* Adds to the last event what has been stored in outside memory since the one before, and notes
 * what has changed in the program's own variables. The run's sequel may come next. */
void observe_stores(Machine *m);
/* Notes that these bytes of the program's own memory are about to be written. */
void observe_write(Machine *m, Region *region, uint64_t offset, uint64_t size);
/* Notes the balances, once the run is over. */
void observe_balances(Machine *m);
/* `type` may be NULL, and the shape then says what the bytes are. */
void observe_value(Machine *m, Key label, const char *text, const Type *type, Shape shape,
                   const Byte *bytes, Reach reach);
/* Returns false unless it is a call that prints, which an optimiser may spell in several ways. */
bool observe_output(Machine *m, const char *name, const Call *call);

#endif
