/* The questions that calling conventions ask about a type. */
#ifndef LOWER_ABI_SHAPE_H
#define LOWER_ABI_SHAPE_H

#include "support/arithmetic.h"
#include "tree/tree.h"

/* Records and complex numbers. */
bool shape_is_composite(const Type *type);
/* A record with a __weak member, whose address the runtime knows. */
bool shape_is_pinned(const Type *type);
/* A record that holds no data, and a field that holds none. */
bool shape_is_empty(const Type *type);
bool shape_field_is_empty(const FieldDecl *field);
/* A transparent union's first member; any other type itself. */
const Type *shape_as_argument(const Type *type);
/* The one scalar that fills a record, through any nesting; or NULL. */
const Type *shape_sole_member(const Type *type);
/* The alignment that a type has from its members, whatever an attribute on the whole asks. */
unsigned shape_natural_alignment(const Type *type);

/* One to four floating-point numbers or short vectors of the same kind, without padding. */
typedef struct {
    const Type *member; /* NULL if the type is not of this shape */
    uint64_t count;
} Homogeneous;

Homogeneous shape_homogeneous(const Type *type, bool (*is_member)(const Type *));

static inline bool is_power_of_two(uint64_t number) {
    return number && !(number & (number - 1));
}

#endif
