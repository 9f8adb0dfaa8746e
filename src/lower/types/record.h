/* Records as IR structs. The tree says where each field is; this chooses the IR members,
 * the padding and the units in which bit-fields are accessed. */
#ifndef LOWER_TYPES_RECORD_H
#define LOWER_TYPES_RECORD_H

#include "lower/types.h"

/* Gives `type` its body, and returns the layout of each of the record's fields. */
const FieldLayout *record_lay_out(ModuleLowering *ml, const RecordDecl *record, IrType *type,
                                  uint64_t size);

#endif
