/* What Objective-C's lowering remembers about a module, and the runtime functions that have the
 * same meaning under every ABI. */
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
    bool checks_availability;
} ObjcModule;

ObjcModule *objc_module(ModuleLowering *ml);
/* Refuses a runtime whose ABI we lack. */
const RuntimeAbi *objc_abi(ModuleLowering *ml);

/* Refuses a feature that the edition did not have yet. */
void objc_require_recent_edition(ModuleLowering *ml, const char *feature);

/* Whether the place comes later in the file than what is being lowered. */
bool objc_is_ahead(const ModuleLowering *ml, SourceLoc loc);
/* Whether the source has reached the class's @implementation. */
bool objc_implementation_is_known(ModuleLowering *ml, const ClassDecl *interface);
/* An external variable of the module, declared on first use. */
IrValue objc_external_variable(ModuleLowering *ml, const char *name, const IrType *type);

typedef enum {
    ENTRY_ALLOC,
    ENTRY_ALLOC_WITH_ZONE,
    ENTRY_ALLOC_INIT,
    ENTRY_RETAIN,
    ENTRY_RELEASE,
    ENTRY_AUTORELEASE,
    ENTRY_POOL_POP,
    ENTRY_GET_PROPERTY,
    ENTRY_SET_PROPERTY,
    ENTRY_SET_ATOMIC,
    ENTRY_SET_ATOMIC_COPY,
    ENTRY_SET_NONATOMIC,
    ENTRY_SET_NONATOMIC_COPY,
    ENTRY_COPY_STRUCT,
    ENTRY_COPY_WITH_HELPER,
    ENTRY_ENUMERATION_MUTATION,
    ENTRY_LOOK_UP_CLASS,
    ENTRY_SYNC_ENTER,
    ENTRY_SYNC_EXIT,
    ENTRY_THROW,
    ENTRY_RETHROW,
    ENTRY_BEGIN_CATCH,
    ENTRY_END_CATCH,
    ENTRY_PLATFORM_VERSION_AT_LEAST,
    ENTRY_BUNDLE_VERSION,
    ENTRY_COUNT,
} ObjcEntry;

IrCallee objc_entry(ModuleLowering *ml, ObjcEntry entry);

#endif
