/* Where the members of a struct or of a class go. */
#ifndef FRONTEND_DECL_LAYOUT_H
#define FRONTEND_DECL_LAYOUT_H

#include "frontend/libclang/importer.h"

typedef struct {
    uint64_t size; /* of its type, as is the alignment */
    unsigned align;
    bool is_named, is_bit_field;
    unsigned bit_width;
    const Attributes *attributes, *container_attributes;
    unsigned pack; /* the value of a `#pragma pack`, or 0 */
} Member;

/* The members placed so far. */
typedef struct {
    uint64_t end; /* in bits */
    unsigned align;
} Extent;

/* Returns the offset in bits of the next member, by the Itanium ABI's rules. */
uint64_t member_place(const Target *target, const Member *member, Extent *extent);

/* Sets the offsets of a record's last fields, which are those with these cursors. */
void fields_place(Importer *im, RecordDecl *record, CXCursor definition, const CursorVec *cursors);

#endif
