/* The names that the Itanium C++ ABI gives to C's records, by which TBAA knows them. */
#ifndef LOWER_TYPES_MANGLE_H
#define LOWER_TYPES_MANGLE_H

#include "lower/lowering.h"

/* Blocks, and local records of one name, are numbered in the order that they are first asked for.
 * A zeroed Mangler is ready. */
typedef struct {
    Map names;     /* RecordDecl or BlockDecl -> its name */
    Map namesakes; /* a local record's name -> how many have it so far */
    unsigned block_count;
} Mangler;

/* Both refuse a type that neither a tag nor a typedef names. */
const char *mangle_enum(ModuleLowering *ml, const EnumDecl *enumeration);
const char *mangle_record(ModuleLowering *ml, Mangler *mangler, const RecordDecl *record);

#endif
