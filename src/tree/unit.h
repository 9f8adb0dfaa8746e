/* A whole source file with what it uses from its headers. */
#ifndef TREE_UNIT_H
#define TREE_UNIT_H

#include "tree/forward.h"

typedef enum {
    TOP_FUNCTION,
    TOP_VARIABLE,
    TOP_METHOD, /* a written definition */
    TOP_IMPLEMENTATION,
    TOP_PROTOCOL, /* a definition in the main file; for ObjFW, in any */
    TOP_CLASS_ALIAS,
    TOP_VTABLE, /* one that the unit must define */
    TOP_UNSUPPORTED,
} TopLevelKind;

typedef struct {
    TopLevelKind kind;
    SourceLoc loc;
    union {
        FunctionDecl *function;
        VarDecl *variable;
        MethodDecl *method;
        ImplDecl *impl;
        ProtocolDecl *protocol;
        const RecordDecl *record;
        struct {
            const char *name;
            ClassDecl *interface;
        } alias;
        struct {
            const char *unsupported; /* what to call it when refusing */
            bool affects_others;     /* as a pragma does, so that nothing else is exact either */
        };
    };
} TopLevel;

struct TranslationUnit {
    Arena *arena;
    TypeTable *types;
    const char *file;
    const char *parser_version; /* as `clang --version` begins */
    /* Definitions in source order; a variable that is only tentatively defined comes at its first
     * such declaration. What is written inside an @implementation precedes it. Static and inline
     * definitions in headers appear only if something refers to them. */
    VEC(TopLevel) definitions;
    const struct Outlines *outlines; /* in Objective-C++, if the options ask for them */
};

#endif
