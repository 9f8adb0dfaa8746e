/* What expressions evaluate to, and where aggregates are put. Plain data. */
#ifndef LOWER_VALUE_H
#define LOWER_VALUE_H

#include "ir/builder.h"
#include "tree/forward.h"

/* An object that holds one retain (+1), to be consumed exactly once on each path: stored,
 * returned, released or given to a cleanup. A bare IrValue holds none. */
typedef struct {
    IrValue value;
} Owned;

typedef enum { RVALUE_SCALAR, RVALUE_COMPLEX, RVALUE_AGGREGATE } RValueKind;

typedef struct {
    RValueKind kind;
    IrValue scalar; /* NO_VALUE for void; a complex number's real part */
    IrValue imaginary;
    Address address; /* of an aggregate */
    bool is_volatile;
} RValue;

static inline RValue rvalue_scalar(IrValue value) {
    return (RValue){.kind = RVALUE_SCALAR, .scalar = value};
}

static inline RValue rvalue_complex(IrValue real, IrValue imaginary) {
    return (RValue){.kind = RVALUE_COMPLEX, .scalar = real, .imaginary = imaginary};
}

static inline RValue rvalue_aggregate(Address address) {
    return (RValue){.kind = RVALUE_AGGREGATE, .address = address};
}

/* How type-based alias analysis sees an access. Zeroed: it gets no tag. */
typedef struct {
    LLVMMetadataRef base, access; /* base is NULL outside a struct path */
    uint64_t offset;
    bool may_alias;
} TbaaAccess;

/* Where a bit-field lies in the integer that is loaded to reach it. In bits. */
typedef struct {
    unsigned offset, width, storage_width;
    bool is_signed;
} BitFieldAccess;

typedef enum {
    LVALUE_SIMPLE,
    LVALUE_BIT_FIELD,      /* the address is the storage unit's */
    LVALUE_VECTOR_ELEMENT, /* the address is the vector's; `selector` is the index */
    LVALUE_SWIZZLE,        /* the address is the vector's; `selector` is a vector of indices */
} LValueKind;

typedef struct {
    LValueKind kind;
    Address address;
    const Type *type; /* with the qualifiers that govern the access */
    TbaaAccess tbaa;
    BitFieldAccess bits;
    IrValue selector;
    bool is_signed_selector;   /* an ivar, under pointer authentication */
    bool is_imprecise;         /* a local whose object may be released early */
    bool is_alignment_certain; /* it comes from a declaration or an attribute, not a pointee type */
} LValue;

/* Where an aggregate is evaluated to. A zeroed one discards the value. */
typedef struct {
    Address address;
    bool is_volatile;
    bool is_destroyed_elsewhere; /* otherwise whoever fills it must see to its destruction */
    bool may_be_aliased;         /* the expression might read it */
    bool is_zeroed;
    bool is_base;     /* a base subobject, which has constructors of its own */
    bool is_unwanted; /* made for an expression whose own value is discarded */
} Slot;

#define NO_SLOT ((Slot){0})

#endif
