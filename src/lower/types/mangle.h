/* The names that the Itanium C++ ABI gives to records, by which TBAA knows them, and to static
 * locals. */
#ifndef LOWER_TYPES_MANGLE_H
#define LOWER_TYPES_MANGLE_H

#include "lower/lowering.h"

/* Both refuse a type that neither a tag nor a typedef names. */
const char *mangle_enum(ModuleLowering *ml, const EnumDecl *enumeration);
const char *mangle_record(ModuleLowering *ml, const RecordDecl *record);
/* Its symbol in Objective-C++. Ask once for each variable. */
const char *mangle_static_local(ModuleLowering *ml, const VarDecl *variable);
/* From 1. */
unsigned block_mangling_number(ModuleLowering *ml, const BlockDecl *block);

#endif
