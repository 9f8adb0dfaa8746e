/* The attributes of a declaration that bear on generated code: written, inherited from an
 * earlier declaration or an overridden method, or implied by the language. */
#ifndef TREE_ATTRIBUTE_H
#define TREE_ATTRIBUTE_H

#include "tree/forward.h"

typedef enum {
    ATTR_NS_CONSUMED,
    ATTR_NS_CONSUMES_SELF,
    ATTR_NS_RETURNS_RETAINED,
    ATTR_PRECISE_LIFETIME,
    ATTR_RETURNS_INNER_POINTER,
    ATTR_EXTERNALLY_RETAINED,
    ATTR_OBJC_DIRECT,
    ATTR_OBJC_EXCEPTION,
    ATTR_OBJC_NONLAZY_CLASS,
    ATTR_OBJC_CLASS_STUB,
    ATTR_OBJC_RUNTIME_VISIBLE,
    ATTR_OBJC_NON_RUNTIME_PROTOCOL,
    ATTR_METHOD_FAMILY,
    ATTR_NSOBJECT,
    ATTR_BLOCKS, /* __block */

    ATTR_NOESCAPE,
    ATTR_NONNULL, /* on a parameter, also when the function's attribute names or covers it */
    ATTR_RETURNS_NONNULL,
    ATTR_NORETURN,
    ATTR_NOTHROW,
    ATTR_CONST,
    ATTR_PURE,
    ATTR_MALLOC,
    ATTR_ALLOC_SIZE,
    ATTR_RETURNS_TWICE,
    ATTR_ALWAYS_INLINE,
    ATTR_NOINLINE,
    ATTR_GNU_INLINE,
    ATTR_OPTNONE,
    ATTR_MINSIZE,
    ATTR_COLD,
    ATTR_HOT,
    ATTR_LEAF,
    ATTR_FLATTEN,
    ATTR_NOT_TAIL_CALLED,
    ATTR_DISABLE_TAIL_CALLS,
    ATTR_NO_STACK_PROTECTOR,
    ATTR_SPECULATIVE_LOAD_HARDENING,
    ATTR_NODUPLICATE,
    ATTR_CONVERGENT,
    ATTR_NOMERGE,
    ATTR_OVERLOADABLE,
    ATTR_CONSTRUCTOR,
    ATTR_DESTRUCTOR,

    ATTR_USED,
    ATTR_RETAIN,
    ATTR_WEAK,
    ATTR_WEAK_IMPORT, /* also when `availability` puts it after the deployment target */
    ATTR_COMMON,
    ATTR_NOCOMMON,
    ATTR_DLLIMPORT,
    ATTR_DLLEXPORT,
    ATTR_PACKED,
    ATTR_MAY_ALIAS,
    ATTR_COUNTED_BY,
    ATTR_TRANSPARENT_UNION,
    ATTR_TRIVIAL_ABI,
    ATTR_NO_UNIQUE_ADDRESS,
    ATTR_COUNT,
} Attribute;

_Static_assert(ATTR_COUNT <= 64, "Attributes.flags has a bit for each");

typedef enum {
    DECLARED_VISIBILITY_NONE, /* -fvisibility decides */
    DECLARED_VISIBILITY_DEFAULT,
    DECLARED_VISIBILITY_HIDDEN,
    DECLARED_VISIBILITY_PROTECTED,
} DeclaredVisibility;

typedef struct {
    uint64_t flags; /* a bit for each Attribute */
    DeclaredVisibility visibility;
    unsigned aligned;          /* `aligned` or _Alignas, in bytes; or 0 */
    unsigned priority;         /* of a constructor or destructor; 65535 unless given */
    unsigned alloc_size[2];    /* parameter positions, from 1; the second may be 0 */
    unsigned alloc_align;      /* a parameter position, or 0 */
    const char *section;       /* or NULL, as are the following */
    const char *asm_label;     /* __asm__("name") */
    const char *alias;         /* the target of `alias` */
    const char *runtime_name;  /* objc_runtime_name */
    const char *method_family; /* objc_method_family */
    const char *cleanup;       /* the function's name */
    const char *unsupported;   /* an attribute that changes the IR and is not modelled: refuse */
} Attributes;

static inline bool attribute_has(const Attributes *attributes, Attribute attribute) {
    return (attributes->flags >> attribute) & 1;
}

static inline void attribute_add(Attributes *attributes, Attribute attribute) {
    attributes->flags |= UINT64_C(1) << attribute;
}

#endif
