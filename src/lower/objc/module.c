#include "lower/objc/module.h"

#include "lower/objc/availability.h"
#include "lower/runtime_call.h"

#include <string.h>

ObjcModule *objc_module(ModuleLowering *ml) {
    if (!ml->objc)
        ml->objc = ARENA_NEW(ml->arena, ObjcModule);
    return ml->objc;
}

const RuntimeAbi *objc_abi(ModuleLowering *ml) {
    if (!objc_runtime_is_apple(ml->options->runtime))
        refuse(ml, NO_LOC, "Objective-C for the GNUstep runtime");
    return apple_runtime_abi();
}

void objc_require_recent_edition(ModuleLowering *ml, const char *feature) {
    if (ml->edition->lacks_recent_objc)
        refuse(ml, NO_LOC, "%s in edition %s", feature, ml->edition->name);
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

IrValue objc_external_variable(ModuleLowering *ml, const char *name, const IrType *type) {
    IrValue existing = ir_find_symbol(ml->ir, name);
    if (existing.ref)
        return ir_const_cast(existing, ir_pointer_to(ml->ir, type));
    return ir_add_global(ml->ir, name, type);
}

/* A signature is the result, then the parameters: v void, p a pointer, b i1, i i32, z intptr. */
static const struct {
    const char *name, *signature;
    bool binds_eagerly;
} entries[ENTRY_COUNT] = {
    [ENTRY_ALLOC] = {"objc_alloc", "pp", false},
    [ENTRY_ALLOC_WITH_ZONE] = {"objc_allocWithZone", "pp", false},
    [ENTRY_ALLOC_INIT] = {"objc_alloc_init", "pp", false},
    [ENTRY_RETAIN] = {"objc_retain", "pp", true},
    [ENTRY_RELEASE] = {"objc_release", "vp", true},
    [ENTRY_AUTORELEASE] = {"objc_autorelease", "pp", false},
    [ENTRY_POOL_POP] = {"objc_autoreleasePoolPop", "vp", false},
    [ENTRY_GET_PROPERTY] = {"objc_getProperty", "pppzb", false},
    [ENTRY_SET_PROPERTY] = {"objc_setProperty", "vppzpbb", false},
    [ENTRY_SET_ATOMIC] = {"objc_setProperty_atomic", "vpppz", false},
    [ENTRY_SET_ATOMIC_COPY] = {"objc_setProperty_atomic_copy", "vpppz", false},
    [ENTRY_SET_NONATOMIC] = {"objc_setProperty_nonatomic", "vpppz", false},
    [ENTRY_SET_NONATOMIC_COPY] = {"objc_setProperty_nonatomic_copy", "vpppz", false},
    [ENTRY_COPY_STRUCT] = {"objc_copyStruct", "vppzbb", false},
    [ENTRY_COPY_WITH_HELPER] = {"objc_copyCppObjectAtomic", "vppp", false},
    [ENTRY_ENUMERATION_MUTATION] = {"objc_enumerationMutation", "vp", false},
    [ENTRY_LOOK_UP_CLASS] = {"objc_lookUpClass", "pp", false},
    [ENTRY_SYNC_ENTER] = {"objc_sync_enter", "ip", false},
    [ENTRY_SYNC_EXIT] = {"objc_sync_exit", "ip", false},
    [ENTRY_THROW] = {"objc_exception_throw", "vp", false},
    [ENTRY_RETHROW] = {"objc_exception_rethrow", "v", false},
    [ENTRY_BEGIN_CATCH] = {"objc_begin_catch", "pp", false},
    [ENTRY_END_CATCH] = {"objc_end_catch", "v", false},
    [ENTRY_PLATFORM_VERSION_AT_LEAST] = {"__isPlatformVersionAtLeast", "iiiii", false},
    [ENTRY_BUNDLE_VERSION] = {"CFBundleGetVersionNumber", "ip", false},
};

static const IrType *type_of_code(const Ir *ir, char code) {
    switch (code) {
    case 'v': return ir->void_type;
    case 'b': return ir->i1;
    case 'i': return ir->i32;
    case 'z': return ir->intptr;
    default: return ir->ptr;
    }
}

IrCallee objc_entry(ModuleLowering *ml, ObjcEntry entry) {
    const char *signature = entries[entry].signature;
    size_t count = strlen(signature);
    const IrType **types = ARENA_ARRAY(ml->arena, const IrType *, count);
    for (size_t i = 0; i < count; i++)
        types[i] = type_of_code(ml->ir, signature[i]);
    const IrType *type = ir_function_type(ml->ir, types[0], types + 1, count - 1, false);
    IrCallee function = runtime_function(ml, entries[entry].name, type);
    if (entries[entry].binds_eagerly)
        ir_add_function_attribute(ml->ir, function.pointer.ref, "nonlazybind");
    return function;
}

IrCallee objc_enumeration_mutation_function(ModuleLowering *ml) {
    return objc_entry(ml, ENTRY_ENUMERATION_MUTATION);
}

const char *objc_personality_name(ModuleLowering *ml) {
    if (ml->options->language != LANGUAGE_C)
        return objc_abi(ml)->personality;
    return ml->options->exception_model == EXCEPTIONS_SJLJ ? "__gcc_personality_sj0"
                                                           : "__gcc_personality_v0";
}

IrValue objc_class_name_string(ModuleLowering *ml, const char *bytes, size_t length) {
    return objc_abi(ml)->layout_string(ml, bytes, length);
}

void objc_finish_module(ModuleLowering *ml) {
    if (ml->options->language != LANGUAGE_C)
        objc_abi(ml)->finish_module(ml);
    availability_finish_module(ml);
}
