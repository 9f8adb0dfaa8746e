/* Memory is made up, checked and observed one scalar at a time. */
#ifndef EXECUTE_PROGRAM_LEAF_H
#define EXECUTE_PROGRAM_LEAF_H

#include "tree/objc.h"

/* A scalar within some type, or a byte of it that belongs to none. */
typedef struct {
    uint64_t offset, size;
    const Type *type; /* NULL for padding, and for a byte of a bit-field or a union */
    bool is_padding;
    bool is_vptr;
    /* It is in a C++ class that manages memory, such as a container. Only the class's own code
     * knows which values make sense there, or what they own. */
    bool is_managed;
    /* If the class is three pointers, as a vector is, which of them it is: 1 for the beginning of
     * the elements, 2 for their end, and 3 for the end of their room. Otherwise 0. */
    unsigned range_part;
    bool is_sole_pointer; /* the class is only this pointer to a class, as a smart pointer is */
} Leaf;

Leaf leaf_at(const Type *type, uint64_t offset);
bool leaf_bounds_elements(Leaf leaf);
/* The pointers of a range are chosen together, by the offset of the first. */
uint64_t leaf_choice_offset(Leaf leaf);
Ownership leaf_ownership(Leaf leaf);
/* The ivar that covers the offset, which may be a superclass's; or NULL. */
const IvarDecl *ivar_at(const ClassDecl *interface, uint64_t offset);

#endif
