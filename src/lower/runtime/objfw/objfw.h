/* ObjFW's ABI: what its files share. All of a unit's metadata hangs from one record, which a
 * constructor hands to the runtime. A selector is an entry of the unit's table of them. */
#ifndef LOWER_RUNTIME_OBJFW_OBJFW_H
#define LOWER_RUNTIME_OBJFW_OBJFW_H

#include "lower/runtime/gnu/gnu.h"

/* Code refers to a placeholder until the table is made. */
typedef struct {
    const char *name, *types; /* "" for no types */
    IrValue placeholder;
    size_t order; /* of first use */
} SelectorUse;

typedef struct {
    VEC(SelectorUse) selectors;
    Map selector_placeholders; /* name and types -> IrValue */
    Map protocols;             /* name -> IrValue */
    StringVec protocol_names;  /* in the order of their definitions */
    Map strings;               /* bytes -> IrValue */
    IrValueVec string_objects, classes, categories;
    IrValue own_class[2]; /* by Side, placeholders for the class that is being implemented */
} ObjFw;

ObjFw *objfw(ModuleLowering *ml);
IrValue objfw_placeholder(ModuleLowering *ml, const char *name);
void objfw_replace_placeholder(IrValue placeholder, IrValue value);
/* A string that has that name if it is new. */
IrValue objfw_named_string(ModuleLowering *ml, const char *string, const char *name);
/* Makes the link fail unless some image defines the class. */
void objfw_require_class(ModuleLowering *ml, const ClassDecl *interface);

/* The variable that holds an ivar's offset, and the one that points to the offset in its list. */
const char *objfw_offset_value_name(ModuleLowering *ml, const IvarDecl *ivar);
const char *objfw_offset_pointer_name(ModuleLowering *ml, const IvarDecl *ivar);

/* --- Metadata (list.c, class.c, unit.c) --- */

/* These two give a null pointer if there are none. `impl` is NULL for a protocol's properties. */
IrValue objfw_method_list(ModuleLowering *ml, const MethodVec *methods, Side side);
IrValue objfw_property_list(ModuleLowering *ml, const PropertyVec *properties,
                            const ImplDecl *impl);
IrValue objfw_protocol_list(ModuleLowering *ml, const ProtocolVec *protocols);
IrValue objfw_list_of_protocols(ModuleLowering *ml, const IrValueVec *objects);

void objfw_define_protocol(ModuleLowering *ml, const ProtocolDecl *protocol);
void objfw_define_class(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods);
void objfw_define_category(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods);
void objfw_finish_module(ModuleLowering *ml);

#endif
