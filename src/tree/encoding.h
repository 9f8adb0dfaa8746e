/* Objective-C's type encodings: the strings that @encode, method lists, ivar lists, property
 * attributes and block descriptors hold. A type that has no encoding, such as a vector,
 * contributes nothing. */
#ifndef TREE_ENCODING_H
#define TREE_ENCODING_H

#include "options/options.h"
#include "tree/objc.h"

typedef struct {
    Arena *arena; /* for the result */
    const CompileOptions *options;
    size_t definitions_seen; /* of the unit's; a struct that is defined after them has no fields */
    /* Told of each unsupported type, which contributes nothing either. May be NULL. */
    void (*on_unsupported)(void *context, const Type *type);
    void *context;
} EncodingSite;

/* An extended encoding also names classes and protocols, and spells out block types. */
typedef enum { ENCODING_PLAIN, ENCODING_EXTENDED } EncodingDetail;

/* As @encode gives it. */
const char *encoding_of_type(EncodingSite site, const Type *type);
/* GNUstep's, which names no fields and takes no notice of a bit-field's width. */
const char *encoding_of_ivar_type(EncodingSite site, const IvarDecl *ivar, EncodingDetail detail);
/* Apple's. */
const char *encoding_of_ivar(EncodingSite site, const IvarDecl *ivar);
const char *encoding_of_method(EncodingSite site, const MethodDecl *method, EncodingDetail detail);
/* The attribute string. `impl` is NULL for a protocol's own list. */
const char *encoding_of_property(EncodingSite site, const PropertyDecl *property,
                                 const ImplDecl *impl);
/* The signature, which is extended under -fencode-extended-block-signature. */
const char *encoding_of_block(EncodingSite site, const BlockDecl *block);

#endif
