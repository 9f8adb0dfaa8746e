/* One run of one function: its memory, its frames, the runtime's state and the adversary's. All of
 * it lives in the run's arena. A run that cannot go on ends by a long jump to machine_run, so no
 * function of the machine's returns a failure. */
#ifndef EXECUTE_MACHINE_MACHINE_H
#define EXECUTE_MACHINE_MACHINE_H

#include "execute/program/signature.h"
#include "execute/record.h"

#include <setjmp.h>

typedef struct Region Region;
typedef VEC(Region *) RegionVec;

typedef enum {
    REGION_STACK,
    REGION_SYMBOL,
    REGION_HEAP, /* from malloc */
    REGION_OBJECT,
    REGION_BLOCK,  /* one of the program's, on the heap */
    REGION_BYREF,  /* a __block variable on the heap */
    REGION_BUFFER, /* what a C pointer of the adversary's leads to */
    REGION_METHOD, /* what a GNU runtime's look-up returns */
    REGION_POOL,
} RegionKind;

typedef enum { REGION_ALIVE, REGION_DYING, REGION_OUT_OF_SCOPE, REGION_DEAD } RegionState;

/* A scalar of outside memory that the program has touched. */
typedef struct {
    Leaf leaf;
    const IvarDecl *ivar; /* that it is part of, or NULL */
    bool is_declared;
    bool is_ended;         /* when it was last observed */
    uint64_t chosen, seen; /* the adversary's value, and the last that it observed */
} Slot;

/* A pointer among the bytes of a snapshot. */
typedef struct {
    uint64_t offset;
    Address target;
    const char *text;
} Link;

/* What some of the program's own memory holds. A pointer's bytes are those of its meaning. */
typedef struct {
    Byte *bytes;
    uint64_t size;
    unsigned pointer_size;
    Key digest; /* of the bytes, which saves comparing most */
    VEC(Link) links;
} Snapshot;

/* One allocation. */
struct Region {
    RegionKind kind;
    RegionState state;
    Address address;
    uint64_t size;
    Byte *bytes;
    uint64_t capacity; /* how many of them exist so far */
    Key key;
    const char *name; /* only in a run that is recorded */
    Symbol *symbol;

    /* Outside memory, whose bytes are chosen when they are first touched. */
    bool is_outside, is_swept, is_dirty, is_vtable, is_range;
    bool is_storage;         /* the program may begin and end objects in it, so it is left alone */
    bool is_unconstructed;   /* its ivars are the function under test's to construct */
    bool is_destructed;      /* by the function under test */
    bool is_freed;           /* by the program, since it was last observed */
    const Type *type;        /* of its elements, or of the block or function that it is */
    const ClassDecl *layout; /* the class whose ivars it is taken to have */
    unsigned depth;          /* how many pointers lead to it from the function's arguments */
    unsigned blank_epoch;    /* during which it is all zeros */
    VEC(Slot) slots;

    /* A variable of the program's own, in a run that is observed. */
    uint64_t written_start, written_end; /* since it was last observed */
    Byte *seen;                          /* what it held then, or NULL before that */

    /* Memory of the program's own that has been exposed. */
    const Snapshot *snapshot; /* or NULL if it has been written since */
    size_t viewed_at;         /* the number of the last event with a view of it */
    Key first_label;          /* of that event's views of it */
    bool is_written, is_kept; /* by the program; by an observer */
    bool was_blank;           /* it is a local that was kept before it was written */
    size_t begun_at;          /* how many events there were when its scope last began */
    size_t cleared_at;        /* how many events there were when a byte of it last became CLEARED */

    /* Counting. */
    bool is_counted, is_immortal;
    int count;
    int claims;           /* how many of those retains the adversary and the pools hold */
    bool may_be_consumed; /* it went where no declaration says who owns it */
    bool may_be_owned;    /* it came from there */
    bool is_from_memory, is_fleeting, is_known_object;
    bool is_from_ended;             /* a slot held it when the program destroyed that */
    bool is_from_storage;           /* its owner is memory that the adversary never empties */
    bool is_from_new, is_reachable; /* such memory owns nothing once nothing leads to it */
    RegionVec parts;                /* what it keeps alive besides its ivars */

    Class *class;         /* an instance's, or the one that it is, or where a look-up starts */
    bool is_class;        /* or metaclass */
    bool is_overridden;   /* the adversary plays its methods, as a subclass could */
    bool is_for_super;    /* a look-up */
    const char *selector; /* that it is */
    unsigned weak_count;  /* of the registered slots in it */
    uint64_t moved_start, moved_end; /* the part of a local that now lives on the heap */
};

/* The arguments of a call, as the IR passes them. */
typedef struct {
    const Step *step; /* NULL if the runtime or the adversary calls */
    ArgumentList list;
    const Byte **arguments;
    Byte *result;
} Call;

typedef struct {
    LLVMValueRef pad;
    Address exception;
} Funclet;

typedef struct Frame {
    struct Frame *caller;
    Code *code;
    const Step *step;
    const Call *call;
    Byte *registers;
    RegionVec locals;
    VEC(Funclet) funclets;
    const Step *escapes; /* its llvm.localescape */
    unsigned depth;
    bool is_cleaning; /* it runs cleanups for an exception */
} Frame;

/* How often, in eighths, the adversary leans each way. */
typedef struct {
    uint8_t nil, nil_in_memory, alias, zero, sweep, call_block, override;
    bool sweeps_on_dealloc, drops_self, calls_twice, mutates;
} Temper;

typedef enum { CHOICE_NUMBER, CHOICE_OPTION, CHOICE_OWNING_SLOT, CHOICE_THROW } ChoiceKind;

typedef struct {
    Key key;
    ChoiceKind kind;
    unsigned range; /* how many options there are */
    int64_t value;
    CallSite *site; /* CHOICE_THROW */
} Choice;

typedef VEC(Choice) ChoiceVec;

/* All that decides a run, in terms that hold for any compilation of the source. */
typedef struct {
    Key seed;
    Temper temper;
    ChoiceVec overrides;
    uint64_t nonnull_parameters; /* a bit for each of the IR's that the function is never given as
                                    null */
} Script;

/* A release that an earlier run has shown could come sooner. */
typedef struct {
    unsigned tick, origin;
} EarlyRelease;

typedef VEC(EarlyRelease) EarlyReleaseVec;

/* A call of another function or of a block, with which an observed run breaks off and ends. */
typedef struct {
    const Symbol *function; /* of either module, or NULL for none */
    size_t time;            /* after how many events */
    unsigned variant;       /* each gets other arguments */
    Key block;              /* the label of one that the last of those events exposes, or 0 */
} Sequel;

typedef struct {
    bool is_reference; /* it notes what could be released early, and what must not be */
    const EarlyReleaseVec *early_releases; /* to perform, or NULL */
    bool is_observed;                      /* nothing dies, and all that can be seen is noted */
    bool is_recorded;                      /* things get names, and moves are noted */
    Address watched;                       /* whose history to record */
    bool marks_coverage;
    Sequel sequel;
} RunMode;

typedef enum {
    END_FINISHED,
    END_CUT_SHORT,   /* by `noreturn`, or an exception that may go no further */
    END_IMPLAUSIBLE, /* the adversary's choices contradict what the program takes for granted */
    END_OUT_OF_FUEL,
    END_UNPLAYABLE,
    END_FAULT,
} Ending;

/* An object whose retains and releases did not balance. */
typedef struct {
    Key key;
    Address address;
    RegionKind kind;
    int surplus;
    bool is_doubted; /* a convention that nothing declares could explain it */
    bool is_from_memory;
} Imbalance;

/* One thing that an observer sees: an argument, a result, or a store since the last event. */
typedef struct {
    Key label, value;
    bool is_store, is_undefined;
    bool is_optional;  /* a store that may only put back what an optimised side has never cleared */
    bool is_arbitrary; /* nothing follows from whether it is defined */
    bool is_constant;  /* it points to data that may stand in for a copy */
    bool is_own;       /* it points to memory that only a view tells from any other */
    const char *label_text, *value_text;
} Fact;

/* What an observer finds by following one pointer, or in a struct whose type it does not know. */
typedef struct {
    Key label;
    const char *name;
    const Snapshot *snapshot;
    const Region *region; /* NULL for such a struct */
    uint64_t start;       /* where the pointer points */
    bool is_freed;        /* the snapshot is then empty */
    bool may_be_ended;    /* it was exposed earlier, so a local's scope may be over */
    bool is_optimized;    /* its side is */
    bool is_repeated;     /* the event has an earlier view of the region */
    Key first_label;      /* that view's */
} View;

/* A block that an observer could call. */
typedef struct {
    Key label;
    Address address;
    const Symbol *function;
} ExposedBlock;

typedef struct {
    Key name;
    const char *text;
    VEC(Fact) facts;
    VEC(View) views;
    VEC(ExposedBlock) blocks;
} VisibleEvent;

typedef struct {
    Key key;
    const char *text;
    bool is_undefined;
    bool is_transient;    /* it points to memory that only this run has */
    const Symbol *target; /* the variable of the program's own that it points into, or NULL */
    uint64_t target_offset;
} StaticValue;

/* A scalar of the program's own variables that has another value than at the event before. */
typedef struct {
    Symbol *part;
    uint64_t offset, size;
    size_t time; /* how many events there have been */
    StaticValue before, after;
    const Byte *bytes;
} StaticChange;

typedef VEC(StaticChange) StaticChangeVec;

/* What an observed run has done to an object's count in all. */
typedef struct {
    Key key;
    int change;
    bool is_from_memory, is_from_ended;
} Balance;

/* A move, or something that happened to the watched region. */
typedef struct {
    const char *text; /* NULL for a move that a story leaves out */
    const Step *step;
    const Code *code;
    bool is_move, has_count;
    RunMove move;
    int count, change;
} Note;

/* The clock counts the beginnings and ends of the adversary's calls. */
typedef struct {
    Key key;
    Address address;
    unsigned clock;
    bool is_from_storage;
} Moment;

typedef struct {
    Ending ending;
    RunFaultKind fault;
    const char *message; /* of a fault, or why the run is unplayable */
    const Step *step;
    const Code *code;
    Address victim;
    bool is_through_null;
    bool is_compilers; /* no source asks for the operation that failed */

    unsigned clock;
    uint64_t fuel_used;
    bool has_forgiven; /* an exception has leaked something, as it may */
    bool has_thrown, has_guessed, has_new_coverage;
    bool is_disrupted; /* the adversary has thrown, or the run has met its mutation */
    bool has_returned; /* the function under test has, at least once */
    bool is_unchecked; /* some code that it ran is, as in Body */
    bool counts_by_hand;
    bool breaks_promise; /* a pointer that the IR calls `nonnull` is null, or a _Bool is above 1 */
    const char *inlinable; /* the first callee that the other module may have inlined, or NULL */
    size_t events_before_inlinable;
    bool depends_on_optimizer; /* it has asked what the compiler knows of a value */
    bool compares_constants;   /* by their addresses, which an optimiser may make the same */
    const char *doubt;         /* a convention that it had to assume, or NULL */
    VEC(Key) calls;
    ChoiceVec choices;
    VEC(Code *) entered;
    VEC(Imbalance) imbalances;
    VEC(Moment) deaths, precise_releases;
    VEC(Moment) dangling; /* dead objects that are left as elements of the adversary's vectors */
    EarlyReleaseVec early_releases;
    VEC(VisibleEvent) events;
    VEC(VisibleEvent) pure_calls; /* those that are given the program's own memory */
    StaticChangeVec static_changes;
    StaticChangeVec indirect_changes; /* the scalars, without values, behind which memory changed */
    VEC(Balance) balances;            /* only where no source says what memory owns */
    bool has_copied_block; /* in an observed run, such a copy never lets go of its captures */
    VEC(Note) notes;
} Outcome;

typedef struct {
    Address slot, object;
} WeakSlot;

typedef struct {
    Region *region;
    unsigned last_use, released_early;
} PointerOrigin;

typedef struct {
    Region *block;
    const Type *type; /* or NULL */
    Key key;
} KeptBlock;

typedef struct {
    Address state;
    Key key;
    Region *collection;
    Region *storage; /* holds the count of mutations, and owns the elements */
    unsigned length, next;
} Enumeration;

/* A C++ object that the adversary has constructed. It owns the token, as it might any object. */
typedef struct {
    Address address;
    Region *token;
} Construction;

/* For how long the receiver of a pointer may read through it. */
typedef enum { REACH_NONE, REACH_BRIEF, REACH_LASTING } Reach;

/* A pointer into the program's own memory that the rest of the world has. */
typedef struct {
    Key way; /* by which it has got out */
    const char *name;
    Address address;
    Reach reach;
    Symbol *variable;       /* of the program's own that holds it, or NULL */
    uint64_t offset;        /* in that */
    size_t time, viewed_at; /* the numbers of that event, and of the last with a view of it; or 0 */
    bool is_superseded;     /* it has got out by the same way again */
} Exposure;

/* A value that the adversary will destroy. */
typedef struct {
    const Type *type;
    Address home;
} Temporary;

typedef struct {
    Address object, type, destructor;
    Address caught_as; /* the part of it that the last matching handler asks for */
    unsigned handlers;
    bool is_rethrown;
} CxxException;

typedef struct {
    Arena *arena;
    Program *program;
    unsigned pointer_size;
    const Script *script;
    RunMode mode;
    Outcome outcome;
    jmp_buf exit;
    uint64_t fuel;
    RegionVec pages;
    Frame *frame;

    /* The runtime. */
    RegionVec pool;      /* autoreleased objects, and the pools' own tokens */
    Region *handed_back; /* by autoreleaseReturnValue, until something claims it */
    VEC(WeakSlot) weak_slots;
    bool is_unwinding;
    Address exception;
    VEC(Address) caught;
    VEC(CxxException *) cxx_exceptions;
    VEC(PointerOrigin) origins;
    unsigned tick;
    size_t next_early_release;

    /* The adversary. */
    Map named;    /* regions by key */
    Map ordinals; /* how often each name has been called */
    RegionVec outside, until_sweep, until_end;
    RegionVec written; /* the variables with stores that have yet to be observed */
    VEC(Exposure) exposures;
    size_t snapshot_count;
    VEC(KeptBlock) kept_blocks;
    VEC(Enumeration) enumerations;
    VEC(Construction) constructions;
    VEC(Temporary) adopted; /* objects from `new` that the program has handed over */
    VEC(Address) kept;      /* what is in the containers that it has been given */
    const Symbol *entry;
    const ClassDecl *main_class;
    unsigned epoch; /* counts sweeps, from 1 */
    unsigned call_depth, callbacks;
    Key quiet; /* while an object is destroyed, its key: such calls come at no fixed time */
    bool is_sweeping, is_closing;
} Machine;

static inline const Byte *frame_value(const Frame *frame, const Operand *operand) {
    return operand->constant ? operand->constant : frame->registers + operand->offset;
}

/* machine.c */

/* The outcome lives in the arena. */
Outcome machine_run(Arena *arena, Program *program, Symbol *entry, const Script *script,
                    RunMode mode);
_Noreturn void machine_end(Machine *m, Ending ending, const char *message);
/* `victim` may be NULL. */
_Noreturn void machine_fault(Machine *m, RunFaultKind kind, const Region *victim,
                             const char *message);
void machine_spend(Machine *m, uint64_t fuel);
/* Adds to the watched region's history, if this is it. */
void machine_note(Machine *m, const Region *region, const char *text, int change);
/* NULL unless the run is recorded. */
const char *machine_text(Machine *m, const char *format, ...) PRINTF_LIKE(2, 3);
/* Whether the source says who owns each object. */
bool machine_knows_ownership(const Machine *m);
bool machine_is_manual(const Machine *m);

/* memory.c */

typedef enum { ACCESS_READ, ACCESS_READ_NUMBER, ACCESS_WRITE, ACCESS_WRITE_NUMBER } Access;

Region *region_new(Machine *m, RegionKind kind, uint64_t size);
/* A local of the current frame's, if there is one. Its bytes are undefined. */
Region *region_new_local(Machine *m, uint64_t size);
/* NULL for an address that nothing has. */
Region *region_at(Machine *m, Address address);
/* For a local or a block of the heap: checks that it leaves no weak slot behind. */
void region_end(Machine *m, Region *region, RegionState state);
/* Faults unless the region may be used. `action` completes "it is ...". */
void region_check_alive(Machine *m, const Region *region, const char *action);
/* Makes the first `size` bytes exist. */
void region_reserve(Machine *m, Region *region, uint64_t size);

/* Checks an access, and returns the bytes. They may move at the next one. */
Byte *memory_access(Machine *m, Address address, uint64_t size, Access access);
void memory_fetch(Machine *m, Address address, uint64_t size, Access access, Byte *out);
void memory_put(Machine *m, Address address, uint64_t size, const Byte *bytes);
void memory_move(Machine *m, Address to, Address from, uint64_t size);
/* These fault on what is undefined. */
uint64_t memory_read(Machine *m, Address address, uint64_t size);
Address memory_read_pointer(Machine *m, Address address);
uint64_t value_of(Machine *m, const Byte *bytes, size_t size);
Address pointer_of(Machine *m, const Byte *bytes);
void memory_write(Machine *m, Address address, uint64_t size, uint64_t value);
const char *memory_read_string(Machine *m, Address address);

/* interpret.c */

void machine_execute(Machine *m, Symbol *function, const Call *call);
/* Calls whatever is at that address. */
void machine_call(Machine *m, Address callee, const Call *call);
/* The same for a function that takes only pointers, and whose result is of no interest. */
void machine_call_with(Machine *m, Address callee, const Address *pointers, unsigned count);
Call call_of_pointers(Machine *m, const Address *pointers, unsigned count);
/* An argument of at most eight bytes, which must be there and be defined. */
uint64_t call_argument(Machine *m, const Call *call, unsigned position);
void call_return(const Call *call, uint64_t value);

/* arithmetic.c */

/* Performs a step that only computes its result from its operands; or returns false. */
bool compute_step(Machine *m, const Frame *frame, const Step *step);
void compute_binary(Machine *m, LLVMOpcode opcode, Shape shape, const Byte *left, const Byte *right,
                    Byte *result);
Wide wide_read(const Byte *bytes, size_t size);
SignedWide wide_signed(Wide value, unsigned bits);
void wide_write(Byte *bytes, Shape shape, Wide value);

/* A function that the machine performs itself. A name that ends in `*` stands for all that begin
 * so. */
typedef struct Builtin {
    const char *name;
    void (*perform)(Machine *m, const Call *call, int variant);
    int variant;
} Builtin;

const Builtin *builtin_among(const Builtin *rows, size_t count, const char *name);
/* intrinsic.c, mathematics.c, library.c and cxx_library.c. NULL if the name is not theirs. */
const Builtin *intrinsic_find(const char *name);
const Builtin *mathematics_find(const char *name);
const Builtin *library_find(const char *name);
const Builtin *cxx_library_find(const char *name);

/* unwind.c */

/* These return the block to go to, or NO_BLOCK to leave the function with the exception. */
enum { NO_BLOCK = -1 };
int unwind_from_call(Machine *m, Frame *frame, const Step *step);
int unwind_step(Machine *m, Frame *frame, const Step *step);
void unwind_land(Machine *m, Frame *frame, const Step *step);
void unwind_check_funclet(Machine *m, const Frame *frame, const Step *step);
/* Starts to unwind with the object. */
void unwind_throw(Machine *m, Address object);
/* Whether the language lets an exception out of the call that is under way. */
bool unwind_is_possible(const Machine *m);
const Builtin *unwind_find(const char *name);

/* cxx_exception.c */

/* NULL if it is an Objective-C object that is thrown. */
CxxException *cxx_exception_at(Machine *m, Address object);
/* `type` is a handler's type_info, or 0 for `...`. */
bool cxx_exception_matches(Machine *m, CxxException *exception, Address type);
void cxx_exception_destroy(Machine *m, const CxxException *exception);
const Builtin *cxx_exception_find(const char *name);

#endif
