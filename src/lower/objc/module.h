/* What Objective-C's lowering remembers about a module. */
#ifndef LOWER_OBJC_MODULE_H
#define LOWER_OBJC_MODULE_H

#include "lower/objc.h"
#include "lower/runtime/runtime.h"

typedef struct ObjcModule {
    void *abi_state;
    Map method_functions; /* MethodDecl of a definition -> IrCallee */
    Map begun;            /* ImplDecl -> itself, once something in it has been lowered */
    Map cf_strings;       /* bytes -> IrValue */
    const IrType *cf_string_type;
    Map constant_class_types, constant_numbers; /* of constant_literal.c */
    bool checks_availability;
} ObjcModule;

ObjcModule *objc_module(ModuleLowering *ml);
/* Refuses a runtime whose ABI we lack. */
const RuntimeAbi *objc_abi(ModuleLowering *ml);

/* Refuses a feature that the edition did not have yet. */
void objc_refuse_if_lacking(ModuleLowering *ml, bool is_lacking, const char *feature);

/* These refuse a declaration of which the front end could not derive everything. */
void objc_require_known_class(ModuleLowering *ml, const ClassDecl *interface);
void objc_require_known_protocol(ModuleLowering *ml, const ProtocolDecl *protocol);

/* Whether the place comes later in the file than what is being lowered. */
bool objc_is_ahead(const ModuleLowering *ml, SourceLoc loc);
/* Whether the source has reached the class's @implementation. */
bool objc_implementation_is_known(ModuleLowering *ml, const ClassDecl *interface);
/* An external variable of the module, declared on first use. */
IrValue objc_external_variable(ModuleLowering *ml, const char *name, const IrType *type);

#endif
