#include "lower/runtime/entry.h"

#include "lower/runtime_call.h"

#include <string.h>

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
    [ENTRY_GET_STRUCT] = {"objc_getPropertyStruct", "vppzbb", false},
    [ENTRY_SET_STRUCT] = {"objc_setPropertyStruct", "vppzbb", false},
    [ENTRY_COPY_WITH_HELPER] = {"objc_copyCppObjectAtomic", "vppp", false},
    [ENTRY_GET_WITH_HELPER] = {"objc_getCppObjectAtomic", "vppp", false},
    [ENTRY_SET_WITH_HELPER] = {"objc_setCppObjectAtomic", "vppp", false},
    [ENTRY_ENUMERATION_MUTATION] = {"objc_enumerationMutation", "vp", false},
    [ENTRY_LOOK_UP_CLASS] = {"objc_lookUpClass", "pp", false},
    [ENTRY_LOOK_UP_SLOT] = {"objc_msg_lookup_sender", "pppp", false},
    [ENTRY_LOOK_UP_SUPER] = {"objc_msg_lookup_super", "ppp", false},
    [ENTRY_LOOK_UP_SUPER_STRET] = {"objc_msg_lookup_super_stret", "ppp", false},
    [ENTRY_LOOK_UP_METHOD] = {"objc_msg_lookup", "ppp", false},
    [ENTRY_LOOK_UP_METHOD_STRET] = {"objc_msg_lookup_stret", "ppp", false},
    [ENTRY_SEND_INITIALIZE] = {"objc_send_initialize", "vp", false},
    [ENTRY_LOAD_IMAGE] = {"__objc_load", "vp", false},
    [ENTRY_SYNC_ENTER] = {"objc_sync_enter", "ip", false},
    [ENTRY_SYNC_EXIT] = {"objc_sync_exit", "ip", false},
    [ENTRY_THROW] = {"objc_exception_throw", "vp", false},
    [ENTRY_RETHROW] = {"objc_exception_rethrow", "v", false},
    [ENTRY_RESUME] = {"objc_exception_rethrow", "vp", false},
    [ENTRY_BEGIN_CATCH] = {"objc_begin_catch", "pp", false},
    [ENTRY_END_CATCH] = {"objc_end_catch", "v", false},
    [ENTRY_CXX_BEGIN_CATCH] = {"__cxa_begin_catch", "pp", false},
    [ENTRY_CXX_END_CATCH] = {"__cxa_end_catch", "v", false},
    [ENTRY_CXX_RETHROW] = {"__cxa_rethrow", "p", false},
    [ENTRY_CXX_RESUME] = {"_Unwind_Resume_or_Rethrow", "vp", false},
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
