/* Which words of a piece of memory own something, as a declared type or a helper's name says. */
#ifndef VERIFY_PROGRAM_SLOTS_H
#define VERIFY_PROGRAM_SLOTS_H

#include "tree/forward.h"

typedef enum {
    SLOT_UNKNOWN,
    SLOT_PLAIN,
    SLOT_AUTORELEASING,
    SLOT_STRONG,
    SLOT_WEAK,
    SLOT_BYREF, /* a block's reference to a __block variable */
} SlotKind;

typedef struct {
    int64_t offset;
    SlotKind kind;
} Slot;

/* A C++ object that has a destructor to run, and room for a pointer. */
typedef struct {
    int64_t offset;
    const Type *type;
} Subobject;

enum { MAX_SLOTS = 8192 };

/* Only those that own: strong, weak and byref. */
typedef struct {
    VEC(Slot) list;
    VEC(Subobject) objects; /* the outermost ones; their own slots are in the list too */
    bool is_truncated;      /* there are more than MAX_SLOTS */
} Slots;

void slots_add(Arena *arena, Slots *slots, int64_t offset, SlotKind kind);
void slots_add_type(Arena *arena, Slots *slots, const Type *type, int64_t offset);
/* As slots_add_type, for the members and bases of a class without the class itself. */
void slots_add_parts(Arena *arena, Slots *slots, const Type *type, int64_t offset);
/* Whether an object of the type is a Subobject. */
bool is_subobject_type(const Type *type);
static inline bool slots_are_empty(const Slots *slots) {
    return !slots->list.count && !slots->objects.count;
}
/* SLOT_PLAIN if none is there. */
SlotKind slots_kind_at(const Slots *slots, int64_t offset);

/* The scalar that starts at an offset into an array of `type`, or into an instance; or NULL. */
const Type *scalar_at(const Type *type, int64_t offset);
const Type *ivar_scalar_at(const ClassDecl *interface, int64_t offset);
SlotKind slot_kind_of(const Type *scalar);

typedef enum {
    STRUCT_DEFAULT_CONSTRUCTOR,
    STRUCT_DESTRUCTOR,
    STRUCT_COPY_CONSTRUCTOR,
    STRUCT_MOVE_CONSTRUCTOR,
    STRUCT_COPY_ASSIGNMENT,
    STRUCT_MOVE_ASSIGNMENT,
} StructOperation;

/* A function for C structs with owning fields. Its name spells out their layout, as in
 * __copy_constructor_8_8_s0_w8, so that every compiler's copy must do the same. */
typedef struct {
    StructOperation operation;
    Slots slots;
    int64_t size; /* to the end of the last field that it copies */
} StructHelper;

/* NULL if that is no such name. */
const StructHelper *struct_helper_parse(Arena *arena, const char *name);

#endif
