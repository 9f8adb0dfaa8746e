#include "lower/objc/module.h"

#include "lower/objc.h"
#include "lower/objc/availability.h"

ObjcModule *objc_module(ModuleLowering *ml) {
    if (!ml->objc)
        ml->objc = ARENA_NEW(ml->arena, ObjcModule);
    return ml->objc;
}

/* NULL where we know what clang makes of the runtime on the target. */
static const char *unknown_pairing(ObjcRuntime runtime, const Target *target) {
    if (objc_runtime_is_apple(runtime))
        return target->object_format == OBJECT_COFF ? "Apple's runtime on Windows" : NULL;
    if (runtime.kind == OBJC_RUNTIME_OBJFW)
        return target_is_msvc(target) ? "the ObjFW runtime with Microsoft's ABI" : NULL;
    return target_is_darwin(target) || target->pointer_size != 8
               ? "the GNUstep runtime on this target"
               : NULL;
}

const RuntimeAbi *objc_abi(ModuleLowering *ml) {
    ObjcRuntime runtime = ml->options->runtime;
    const char *unknown = unknown_pairing(runtime, &ml->options->target);
    if (unknown && !ml->options->is_reference)
        refuse(ml, NO_LOC, "Objective-C for %s", unknown);
    return objc_runtime_is_apple(runtime)       ? apple_runtime_abi()
           : runtime.kind == OBJC_RUNTIME_OBJFW ? objfw_runtime_abi()
                                                : gnustep_runtime_abi();
}

void objc_refuse_if_lacking(ModuleLowering *ml, bool is_lacking, const char *feature) {
    if (is_lacking)
        refuse(ml, NO_LOC, "%s in edition %s", feature, ml->edition->name);
}

void objc_require_known_class(ModuleLowering *ml, const ClassDecl *interface) {
    for (; interface; interface = interface->superclass)
        if (interface->unknown)
            refuse(ml, interface->loc, "'%s' without knowing %s", interface->name,
                   interface->unknown);
}

void objc_require_known_protocol(ModuleLowering *ml, const ProtocolDecl *protocol) {
    const char *attribute = protocol->attributes.unsupported;
    if (attribute && string_equal(attribute, "objc_runtime_name"))
        refuse(ml, protocol->loc, "a protocol whose runtime name macros piece together");
}

static bool is_in_current_file(const ModuleLowering *ml, SourceLoc loc) {
    return ml->loc.file && loc.file && string_equal(ml->loc.file, loc.file);
}

bool objc_is_ahead(const ModuleLowering *ml, SourceLoc loc) {
    return is_in_current_file(ml, loc) &&
           (loc.line != ml->loc.line ? loc.line > ml->loc.line : loc.column > ml->loc.column);
}

bool objc_implementation_is_known(ModuleLowering *ml, const ClassDecl *interface) {
    const ImplDecl *impl = interface->impl;
    if (!impl)
        return false;
    if (map_get_pointer(&objc_module(ml)->begun, impl))
        return true;
    /* A C function may come between @implementation and the first method. */
    return is_in_current_file(ml, impl->loc) && !objc_is_ahead(ml, impl->loc);
}

static void refuse_encoding(void *ml, const Type *type) {
    refuse(ml, NO_LOC, "the encoding of the type '%s'", type->unsupported);
}

EncodingSite encoding_site(ModuleLowering *ml) {
    return (EncodingSite){ml->arena, ml->options, ml->definitions_seen, refuse_encoding, ml};
}

IrValue objc_external_variable(ModuleLowering *ml, const char *name, const IrType *type) {
    IrValue existing = ir_find_symbol(ml->ir, name);
    if (existing.ref)
        return ir_const_cast(existing, ir_pointer_to(ml->ir, type));
    return ir_add_global(ml->ir, name, type);
}

IrCallee objc_enumeration_mutation_function(ModuleLowering *ml) {
    return objc_entry(ml, ENTRY_ENUMERATION_MUTATION);
}

const char *objc_personality_name(ModuleLowering *ml) {
    if (target_is_msvc(&ml->options->target))
        return "__CxxFrameHandler3";
    if (ml->options->language != LANGUAGE_C)
        return objc_abi(ml)->personality(ml->options);
    static const char *const names[] = {[EXCEPTIONS_DWARF] = "__gcc_personality_v0",
                                        [EXCEPTIONS_SJLJ] = "__gcc_personality_sj0",
                                        [EXCEPTIONS_SEH] = "__gcc_personality_seh0"};
    return names[ml->options->exception_model];
}

IrValue objc_class_name_string(ModuleLowering *ml, const char *bytes, size_t length) {
    return objc_abi(ml)->layout_string(ml, bytes, length);
}

void lower_protocol(ModuleLowering *ml, const ProtocolDecl *protocol) {
    if (objc_abi(ml)->define_protocol)
        objc_abi(ml)->define_protocol(ml, protocol);
}

void objc_begin_module(ModuleLowering *ml) {
    if (ml->options->language != LANGUAGE_C && objc_abi(ml)->begin_module)
        objc_abi(ml)->begin_module(ml);
}

void objc_finish_module(ModuleLowering *ml) {
    if (ml->options->language != LANGUAGE_C)
        objc_abi(ml)->finish_module(ml);
    availability_finish_module(ml);
}
