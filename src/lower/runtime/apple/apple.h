/* Apple's non-fragile ABI: what its files share. Code reaches selectors, classes and ivars through
 * variables that the runtime fixes up as it loads an image, which it finds by their sections. */
#ifndef LOWER_RUNTIME_APPLE_APPLE_H
#define LOWER_RUNTIME_APPLE_APPLE_H

#include "lower/objc/module.h"
#include "lower/runtime/variable.h"
#include "tree/members.h"

/* The runtime's structures (types.c). */
typedef struct {
    const IrType *class_object, *class_data, *cache, *category, *protocol, *exception_type;
    const IrType *method, *ivar, *property;
    const IrType *method_list, *ivar_list, *property_list, *protocol_list;
    const IrType *implementation; /* IMP */
    const IrType *ivar_offset;
    const IrType *string_object;
    const IrType *message_reference, *super_message_reference;
    const Type *super; /* struct _objc_super */
} AppleTypes;

typedef enum {
    STRING_CLASS_NAME,
    STRING_LAYOUT,
    STRING_METHOD_NAME,
    STRING_METHOD_TYPE,
    STRING_PROPERTY,
    STRING_KIND_COUNT,
} StringKind;

/* The arrays through which the runtime finds what an image defines. */
typedef enum {
    LABEL_CLASSES,
    LABEL_NONLAZY_CLASSES,
    LABEL_CATEGORIES,
    LABEL_STUB_CATEGORIES,
    LABEL_NONLAZY_CATEGORIES,
    LABEL_COUNT,
} Label;

typedef struct {
    AppleTypes types;
    /* Each maps a name to an IrValue. */
    Map strings[STRING_KIND_COUNT];
    Map selector_references, class_references, string_objects;
    Map super_references[2]; /* for each Side */
    IrValueVec labels[LABEL_COUNT];
    IrValue empty_cache;
} Apple;

Apple *apple(ModuleLowering *ml);
void apple_types_create(ModuleLowering *ml, AppleTypes *types);

/* --- Symbols (symbol.c) --- */

/* A data section such as "__objc_selrefs", in the object format's spelling. */
const char *apple_section(ModuleLowering *ml, const char *name, const char *mach_o_attributes);
/* The name of a symbol that the linker sees but the program cannot, such as "_OBJC_CLASS_RO_$_". */
const char *apple_metadata_name(ModuleLowering *ml, const char *prefix, const char *subject);
/* A new variable that only the runtime reads, in __objc_const. */
IrValue apple_add_metadata(ModuleLowering *ml, const char *name, IrValue initializer);
/* The linkage of metadata in the __DATA segment, where the linker needs to see a symbol. */
LLVMLinkage apple_metadata_linkage(const ModuleLowering *ml);
/* Every image has its own copy of the variable, and the linker keeps one. */
void apple_coalesce(ModuleLowering *ml, IrValue variable);

IrValue apple_string(ModuleLowering *ml, StringKind kind, const char *string);
IrValue apple_layout_string(ModuleLowering *ml, const char *bytes, size_t length);
IrValue apple_string_object(ModuleLowering *ml, const StringValue *string);

const char *apple_method_symbol(ModuleLowering *ml, const MethodDecl *method);
/* The class object, or for SIDE_CLASS the metaclass. */
IrValue apple_class_symbol(ModuleLowering *ml, const ClassDecl *interface, Side side);
IrValue apple_ivar_offset_symbol(ModuleLowering *ml, const IvarDecl *ivar);
/* The offset in bytes at which the class's own ivars begin. */
uint64_t apple_instance_start(const ClassDecl *interface);
/* Whether no superclass can grow, so that the ivars' offsets are constants. */
bool apple_layout_is_fixed(ModuleLowering *ml, const ClassDecl *interface);

/* --- References from code (reference.c) --- */

IrValue apple_selector(Lowering *lw, const char *selector, const MethodDecl *method);
IrValue apple_class_object(Lowering *lw, const ClassDecl *interface);
/* The class or metaclass above which a message to super starts its search. */
IrValue apple_super_start(Lowering *lw, const ClassDecl *interface, Side side);
IrValue apple_protocol_object(Lowering *lw, const ProtocolDecl *protocol, const Type *type);
IrValue apple_ivar_offset(Lowering *lw, const IvarDecl *ivar);

RValue apple_send(Lowering *lw, const Send *send); /* send.c */

/* --- Lists (list.c). They omit what is direct. An empty one is a null pointer. --- */

IrValue apple_method_list(ModuleLowering *ml, const char *name, const MethodVec *methods);
/* `impl` may be NULL. */
IrValue apple_property_list(ModuleLowering *ml, const char *name, const PropertyVec *properties,
                            const ImplDecl *impl);
IrValue apple_protocol_list(ModuleLowering *ml, const char *name, const ProtocolVec *adopted);
IrValue apple_ivar_list(ModuleLowering *ml, const ClassDecl *interface);

/* Which words of the class's own ivars have that ownership (layout.c). */
IrValue apple_ivar_layout(ModuleLowering *ml, const ClassDecl *interface, Ownership ownership);

/* --- Definitions (class.c, protocol.c) --- */

void apple_define_class(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods);
void apple_define_category(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods);
IrValue apple_exception_type(ModuleLowering *ml, const Type *caught);
/* Defined on first use, unless the unit only declares it. */
IrValue apple_protocol_symbol(ModuleLowering *ml, const ProtocolDecl *protocol);

#endif
