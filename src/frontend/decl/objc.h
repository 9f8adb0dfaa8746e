/* The declarations of Objective-C. Classes and protocols are identified by name. */
#ifndef FRONTEND_DECL_OBJC_H
#define FRONTEND_DECL_OBJC_H

#include "frontend/libclang/importer.h"

/* containers.c */
ClassDecl *import_class(Importer *im, CXCursor declaration);
ProtocolDecl *import_protocol(Importer *im, CXCursor declaration);
void import_class_members(Importer *im, ClassDecl *interface);
/* NULL if there is none. */
CategoryDecl *import_category_named(Importer *im, ClassDecl *interface, const char *name);
void import_protocol_members(Importer *im, ProtocolDecl *protocol);
/* The class that an @interface, a category or an @implementation belongs to. */
ClassDecl *import_container_class(Importer *im, CXCursor container);
bool container_is_extension(Importer *im, CXCursor container);
/* Both return NULL if there is none. */
MethodDecl *find_method(const MethodVec *methods, const char *selector, bool is_instance);
MethodDecl *find_declared_method(Importer *im, ClassDecl *interface, const char *selector,
                                 bool is_instance);

/* An instance method of the protocol or of one that it adopts, or NULL. */
MethodDecl *find_protocol_method(Importer *im, ProtocolDecl *protocol, const char *selector);

/* ivars.c */
void import_class_ivars(Importer *im, ClassDecl *interface);
/* Reading tokens is slow, so this waits until the class is implemented or an ivar of it is used. */
void import_ivar_access(Importer *im, ClassDecl *interface);
IvarDecl *import_ivar(Importer *im, CXCursor declaration);
/* The ivar behind a @synthesize. */
CXCursor synthesized_ivar(Importer *im, const ClassDecl *interface, CXCursor synthesize);

/* methods.c */
MethodDecl *import_method(Importer *im, CXCursor declaration);
/* Gives the method what a definition has: its @implementation, self and _cmd. */
void method_define(Importer *im, MethodDecl *method, ImplDecl *impl);
PropertyDecl *import_property(Importer *im, CXCursor declaration);

/* synthesis.c */
/* Each @synthesize, written or automatic, and each @dynamic, in the order that clang keeps. */
CursorVec property_implementations(Importer *im, const ClassDecl *interface,
                                   CXCursor implementation);

/* implementation.c */
ImplDecl *import_implementation(Importer *im, CXCursor implementation);

#endif
