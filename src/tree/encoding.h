/* Objective-C's type encodings: the strings that @encode, method lists, ivar lists, property
 * attributes and block descriptors hold. Results live in the arena. Nothing here fails: a type
 * that has no encoding, such as a vector, contributes nothing. */
#ifndef TREE_ENCODING_H
#define TREE_ENCODING_H

#include "options/options.h"
#include "tree/objc.h"

/* An extended encoding also names classes and protocols, and spells out block types. */
typedef enum { ENCODING_PLAIN, ENCODING_EXTENDED } EncodingDetail;

/* As @encode gives it. */
const char *encoding_of_type(Arena *arena, const CompileOptions *options, const Type *type);
/* GNUstep's, which names no fields and takes no notice of a bit-field's width. */
const char *encoding_of_ivar_type(Arena *arena, const CompileOptions *options, const IvarDecl *ivar,
                                  EncodingDetail detail);
/* Apple's. */
const char *encoding_of_ivar(Arena *arena, const CompileOptions *options, const IvarDecl *ivar);
const char *encoding_of_method(Arena *arena, const CompileOptions *options,
                               const MethodDecl *method, EncodingDetail detail);
/* The attribute string. `impl` is NULL for a protocol's own list. */
const char *encoding_of_property(Arena *arena, const CompileOptions *options,
                                 const PropertyDecl *property, const ImplDecl *impl);
/* The signature, which is extended under -fencode-extended-block-signature. */
const char *encoding_of_block(Arena *arena, const CompileOptions *options, const BlockDecl *block);

#endif
