/* What a source declares, under the names that a module uses: the adversary keeps to this. Without
 * a source every look-up finds nothing. Nothing here fails. */
#ifndef EXECUTE_PROGRAM_DECLARATIONS_H
#define EXECUTE_PROGRAM_DECLARATIONS_H

#include "execute/program/leaf.h"

typedef struct Body Body;

typedef struct {
    const Type *type; /* NULL if it is not declared */
    const char *name; /* or NULL */
    bool is_consumed, is_noescape, is_nonnull;
} Parameter;

typedef enum { CALLEE_FUNCTION, CALLEE_METHOD, CALLEE_BLOCK } CalleeKind;

typedef struct {
    CalleeKind kind;
    const Type *result;
    VEC(Parameter) parameters; /* a method's receiver, or the block itself, comes first */
    MethodFamily family;
    bool is_variadic, is_noreturn;
    bool returns_retained, returns_inner_pointer, returns_nonnull, returns_unaliased;
    bool is_pure;       /* it changes nothing, so an optimiser may drop or merge its calls */
    bool is_library;    /* of the C library, which an optimiser knows */
    const Body *caller; /* for a call in the source, the code that makes it */
    SourceLoc loc;      /* of a definition */

    bool lacks_attributes; /* only an outline has it */
    MemberKind member;
    const Type *parent; /* a member's class */
} Prototype;

static inline bool prototype_begins_or_ends(const Prototype *prototype) {
    return prototype && prototype->member >= MEMBER_CONSTRUCTOR;
}

typedef VEC(const Prototype *) PrototypeVec;

/* A function or a method, together with the blocks that are written in it. */
struct Body {
    const char *name;
    const Prototype *prototype;
    PrototypeVec blocks; /* in source order */
    /* It can unbalance counts by itself: it has a bridged cast that moves a retain, calls the
     * runtime, handles owning memory as raw memory, begins or ends C++ objects by hand, or has code
     * that we could not read. */
    bool is_unchecked;
    /* It, or something that it calls, may begin or end objects in memory that it is only lent. */
    bool manages_storage;
};

typedef struct {
    Arena *arena;
    const TranslationUnit *unit;
    Map bodies;    /* by symbol; a method's by method_key, and file scope's by "" */
    Map callees;   /* a PrototypeVec by symbol or selector; calls through pointers are under "" */
    Map variables; /* the VarDecl of each global and static local, by symbol */
    Map classes;   /* ClassDecl, by run-time name */
    VEC(const ClassDecl *) class_list;
    Map outlined;                /* the Body of each Outline that is defined */
    StringVec precise_variables; /* the names of those with objc_precise_lifetime */
} Declarations;

/* `unit` may be NULL. */
Declarations *declarations_read(Arena *arena, const TranslationUnit *unit);

/* By a function's symbol, or by a method's key. NULL if the source defines none. */
const Body *declarations_body(const Declarations *declarations, const char *key);

/* For declarations.c and outlined.c to share. */
Prototype *prototype_of_method(Declarations *declarations, const MethodDecl *method);
void prototype_name_parameters(Arena *arena, Prototype *prototype, const VarVec *variables);
void declarations_add_callee(Declarations *declarations, const char *name, Prototype *prototype,
                             const Body *caller);
void declarations_add_outlines(Declarations *declarations);

Prototype *prototype_of_type(Arena *arena, CalleeKind kind, const FunctionType *type);
/* Whether the same retains change hands in a call of either. */
bool prototypes_agree(const Prototype *a, const Prototype *b);

/* A method's name, whatever its category and whichever runtime spells it. */
const char *method_key_of(Arena *arena, bool is_instance, const char *class_name,
                          const char *selector);

#endif
