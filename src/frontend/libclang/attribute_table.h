/* What each attribute means to us. One that is in no table may change the IR, and is refused. */
#ifndef FRONTEND_LIBCLANG_ATTRIBUTE_TABLE_H
#define FRONTEND_LIBCLANG_ATTRIBUTE_TABLE_H

#include "frontend/libclang/cursor.h"
#include "tree/attribute.h"

/* What is read besides the attribute's presence. */
typedef enum {
    ARGUMENT_NONE,
    ARGUMENT_ALIAS,
    ARGUMENT_ALIGNMENT,
    ARGUMENT_ALLOC_ALIGN,
    ARGUMENT_ALLOC_SIZE,
    ARGUMENT_ASM_LABEL,
    ARGUMENT_AVAILABILITY,
    ARGUMENT_CLEANUP,
    ARGUMENT_METHOD_FAMILY,
    ARGUMENT_NONNULL,
    ARGUMENT_PRIORITY,
    ARGUMENT_RUNTIME_NAME,
    ARGUMENT_SECTION,
    ARGUMENT_VISIBILITY,
} AttributeArgument;

typedef struct {
    uint64_t flags; /* as in Attributes */
    AttributeArgument argument;
} AttributeMeaning;

/* Both return false for an attribute that they do not know. Names are without underscores. */
bool attribute_meaning_by_kind(enum CXCursorKind kind, AttributeMeaning *meaning);
bool attribute_meaning_by_name(const char *name, AttributeMeaning *meaning);

#endif
