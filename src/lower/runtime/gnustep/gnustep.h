/* Version 2 of GNUstep's ABI: what its files share. Selectors carry their types. Each kind of
 * metadata has a section, and one function per image hands the sections' bounds to the runtime. */
#ifndef LOWER_RUNTIME_GNUSTEP_GNUSTEP_H
#define LOWER_RUNTIME_GNUSTEP_GNUSTEP_H

#include "lower/runtime/gnu/gnu.h"

/* In the order that the runtime is told of them. */
typedef enum {
    SECTION_SELECTORS,
    SECTION_CLASSES,
    SECTION_CLASS_REFERENCES,
    SECTION_CATEGORIES,
    SECTION_PROTOCOLS,
    SECTION_PROTOCOL_REFERENCES,
    SECTION_CLASS_ALIASES,
    SECTION_STRINGS,
    SECTION_COUNT,
} Section;

/* On Windows a class may be in another DLL, so its address is stored when the image starts. */
typedef struct {
    IrValue variable;
    unsigned field;
    const char *class_symbol;
} LateAddress;

typedef struct {
    bool is_filled[SECTION_COUNT];
    Map strings;          /* bytes -> IrValue */
    Map descriptor_types; /* name -> IrType */
    IrValueVec categories;
    VEC(LateAddress) late_addresses;
} Gnustep;

Gnustep *gnustep(ModuleLowering *ml);
const char *gnustep_section(const ModuleLowering *ml, Section section);

static inline bool gnustep_is_coff(const ModuleLowering *ml) {
    return ml->options->target.object_format == OBJECT_COFF;
}

/* --- Symbols (symbol.c) --- */

/* The name of a symbol that C cannot name, such as that of "OBJC_CLASS_" and a class. */
const char *gnustep_symbol_name(ModuleLowering *ml, const char *prefix, const char *subject);
/* A variable that every image has a copy of, of which the linker keeps one. */
IrValue gnustep_add_shared(ModuleLowering *ml, const char *name, IrValue initializer,
                           const char *section);
/* A class's dllimport applies to its declarations, and its dllexport to its definitions. */
void gnustep_set_dll_storage(ModuleLowering *ml, IrValue symbol, const ClassDecl *interface);

IrValue gnustep_type_string(ModuleLowering *ml, const char *encoding);
/* `method` may be NULL, for a selector without types. */
IrValue gnustep_selector_symbol(ModuleLowering *ml, const char *selector, const MethodDecl *method);
IrValue gnustep_class_reference(ModuleLowering *ml, const ClassDecl *interface);
IrValue gnustep_ivar_offset_symbol(ModuleLowering *ml, const IvarDecl *ivar);
/* What to initialise a field with so that it points to the class once the image has started.
 * `gnustep_settle_class_address` must follow, when the variable exists. */
IrValue gnustep_class_address(ModuleLowering *ml, const ClassDecl *interface);
void gnustep_settle_class_address(ModuleLowering *ml, IrValue variable, unsigned field,
                                  const ClassDecl *interface);

IrValue gnustep_string_object(ModuleLowering *ml, const StringValue *string); /* string.c */
RValue gnustep_send(Lowering *lw, const Send *send);                          /* send.c */

/* --- Metadata (list.c, class.c, protocol.c) --- */

/* A null pointer if there are none. */
IrValue gnustep_method_list(ModuleLowering *ml, const MethodVec *methods, Side side);
IrValue gnustep_property_list(ModuleLowering *ml, const PropertyVec *properties,
                              const ImplDecl *impl);
IrValue gnustep_ivar_list(ModuleLowering *ml, const ClassDecl *interface);
/* These two make a list even of nothing. */
IrValue gnustep_protocol_list(ModuleLowering *ml, const ProtocolVec *adopted);
IrValue gnustep_protocol_method_list(ModuleLowering *ml, const MethodVec *methods);

void gnustep_define_class(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods);
void gnustep_define_category(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods);
/* Defined on first use, unless the unit only declares it. */
IrValue gnustep_protocol_symbol(ModuleLowering *ml, const ProtocolDecl *protocol);

void gnustep_finish_module(ModuleLowering *ml); /* image.c */

#endif
