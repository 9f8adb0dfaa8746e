/* What a class, category or protocol publishes to the runtime: its members gathered from the
 * declarations that contribute to them, in the order that metadata lists them.
 * Nothing here fails. */
#ifndef TREE_MEMBERS_H
#define TREE_MEMBERS_H

#include "options/edition.h"
#include "tree/objc.h"

typedef enum { SIDE_INSTANCE, SIDE_CLASS } Side;

/* What a property's setter does with its argument. */
typedef enum { SETTER_ASSIGN, SETTER_RETAIN, SETTER_COPY, SETTER_WEAK } SetterKind;

SetterKind property_setter_kind(const PropertyDecl *property);

/* The method with that selector on the property's side, or NULL. */
MethodDecl *members_find_accessor(const Members *members, const PropertyDecl *property,
                                  const char *selector);

MethodVec published_methods(Arena *arena, const MethodVec *methods, Side side);
/* Each protocol that does not exist at run time gives way to those that it adopts. */
ProtocolVec published_protocols(Arena *arena, const ProtocolVec *adopted);

/* These have the properties of adopted protocols too. */
PropertyVec published_class_properties(Arena *arena, const Edition *edition,
                                       const ClassDecl *interface, Side side);
PropertyVec published_category_properties(Arena *arena, const Edition *edition,
                                          const CategoryDecl *category, Side side);
/* The same for a class or category, but with only those from protocols that it implements. */
PropertyVec implemented_properties(Arena *arena, const ImplDecl *impl, Side side);
/* A protocol lists only its own. */
PropertyVec published_protocol_properties(Arena *arena, const ProtocolDecl *protocol, Side side);

/* The protocols that a class and its extensions adopt. */
ProtocolVec class_adopted_protocols(Arena *arena, const ClassDecl *interface);
/* NULL if the implementation neither synthesises the property nor declares it @dynamic. */
const PropertyImpl *impl_find_property(const ImplDecl *impl, const PropertyDecl *property);

#endif
