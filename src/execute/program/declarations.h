/* What a source declares, under the names that a module uses: the adversary keeps to this. Without
 * a source every look-up finds nothing. Nothing here fails. */
#ifndef EXECUTE_PROGRAM_DECLARATIONS_H
#define EXECUTE_PROGRAM_DECLARATIONS_H

#include "tree/objc.h"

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
} Prototype;

typedef VEC(const Prototype *) PrototypeVec;

/* A function or a method, together with the blocks that are written in it. */
struct Body {
    const char *name;
    const Prototype *prototype;
    PrototypeVec blocks; /* in source order */
    /* It can unbalance counts by itself: it has a bridged cast that moves a retain, calls the
     * runtime, handles owning memory as raw memory, or has code that we could not read. */
    bool is_unchecked;
};

typedef struct {
    Arena *arena;
    const TranslationUnit *unit;
    Map bodies;    /* by symbol; a method's by method_key, and file scope's by "" */
    Map callees;   /* a PrototypeVec by symbol or selector; calls through pointers are under "" */
    Map variables; /* the VarDecl of each global and static local, by symbol */
    Map classes;   /* ClassDecl, by run-time name */
    VEC(const ClassDecl *) class_list;
    StringVec precise_variables; /* the names of those with objc_precise_lifetime */
} Declarations;

/* `unit` may be NULL. */
Declarations *declarations_read(Arena *arena, const TranslationUnit *unit);

Prototype *prototype_of_type(Arena *arena, CalleeKind kind, const FunctionType *type);
/* Whether the same retains change hands in a call of either. */
bool prototypes_agree(const Prototype *a, const Prototype *b);

/* A method's name, whatever its category and whichever runtime spells it. */
const char *method_key_of(Arena *arena, bool is_instance, const char *class_name,
                          const char *selector);

/* A scalar within some type, or a byte of it that belongs to none. */
typedef struct {
    uint64_t offset, size;
    const Type *type; /* NULL for padding, and for a byte of a bit-field or a union */
    bool is_padding;
} Leaf;

Leaf leaf_at(const Type *type, uint64_t offset);
/* The ivar that covers the offset, which may be a superclass's; or NULL. */
const IvarDecl *ivar_at(const ClassDecl *interface, uint64_t offset);

#endif
