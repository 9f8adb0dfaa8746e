#include "ir/runtime_table.h"

#include "support/text.h"

#include <string.h>

/* The names follow `objc_` or `llvm.objc.`. A kind goes by the name of its first row. A name that
 * ends in `*` stands for all that begin so, and the first row that fits counts. */
static const RuntimeCall runtime_calls[] = {
    {"msgSendSuper*", OP_CALL, 0, CALL_SENDS | CALL_IS_SUPER, NULL},
    {"msgSend*", OP_CALL, 0, CALL_SENDS, NULL},
    {"retain", OP_RETAIN, 1, 0, NULL},
    {"release", OP_RELEASE, 1, 0, NULL},
    {"storeStrong", OP_STORE_STRONG, 2, 0, NULL},
    {"retainAutoreleasedReturnValue", OP_RETAIN_RESULT, 1, 0, NULL},
    {"claimAutoreleasedReturnValue", OP_RETAIN_RESULT, 1, 0, NULL},
    {"unsafeClaimAutoreleasedReturnValue", OP_UNSAFE_CLAIM_RESULT, 1, 0, NULL},
    {"retainBlock", OP_RETAIN_BLOCK, 1, 0, NULL},
    {"autorelease", OP_AUTORELEASE, 1, 0, NULL},
    {"autoreleaseReturnValue", OP_AUTORELEASE_RESULT, 1, 0, NULL},
    {"retainAutorelease", OP_RETAIN_AUTORELEASE, 1, 0, NULL},
    {"retain.autorelease", OP_RETAIN_AUTORELEASE, 1, 0, NULL},
    {"retain_autorelease", OP_RETAIN_AUTORELEASE, 1, 0, NULL},
    {"retainAutoreleaseReturnValue", OP_RETAIN_AUTORELEASE_RESULT, 1, 0, NULL},
    {"initWeak", OP_INIT_WEAK, 2, 0, NULL},
    {"storeWeak", OP_STORE_WEAK, 2, 0, NULL},
    {"loadWeak", OP_LOAD_WEAK, 1, 0, NULL},
    {"loadWeakRetained", OP_LOAD_WEAK_RETAINED, 1, 0, NULL},
    {"copyWeak", OP_COPY_WEAK, 2, 0, NULL},
    {"moveWeak", OP_MOVE_WEAK, 2, 0, NULL},
    {"destroyWeak", OP_DESTROY_WEAK, 1, 0, NULL},
    {"autoreleasePoolPush", OP_POOL_PUSH, 0, 0, NULL},
    {"autoreleasePoolPop", OP_POOL_POP, 1, 0, NULL},
    {"_Block_object_assign", OP_BLOCK_ASSIGN, 3, 0, NULL},
    {"_Block_object_dispose", OP_BLOCK_DISPOSE, 2, 0, NULL},
    {"clang.arc.use", OP_KEEP_ALIVE, 0, 0, NULL},
    {"clang.arc.noop.use", OP_MARKER, 0, 0, NULL},
    {"alloc", OP_MESSAGE, 1, 0, "alloc"},
    {"allocWithZone", OP_MESSAGE, 1, 0, "allocWithZone:"},
    {"alloc_init", OP_MESSAGE, 1, 0, "alloc init"},
    {"opt_new", OP_MESSAGE, 1, 0, "new"},
    {"opt_class", OP_MESSAGE, 1, CALL_RETURNS_CLASS, "class"},
    {"opt_self", OP_MESSAGE, 1, 0, "self"},
    {"opt_isKindOfClass", OP_MESSAGE, 2, 0, "isKindOfClass:"},
    {"opt_respondsToSelector", OP_MESSAGE, 2, 0, "respondsToSelector:"},
    {"msg_lookup_super*", OP_LOOKUP, 0, CALL_IS_SUPER, NULL},
    {"slot_lookup_super*", OP_LOOKUP, 0, CALL_IS_SUPER, NULL},
    {"msg_lookup*", OP_LOOKUP, 0, 0, NULL},
    {"slot_lookup*", OP_LOOKUP, 0, 0, NULL},
    {"exception_throw", OP_CALL, 0, CALL_MAY_THROW, NULL},
    {"exception_rethrow", OP_CALL, 0, CALL_MAY_THROW, NULL},
    {"copyStruct", OP_CALL, 0, CALL_COPIES_BYTES, NULL},
    {"getPropertyStruct", OP_CALL, 0, CALL_COPIES_BYTES, NULL},
    {"setPropertyStruct", OP_CALL, 0, CALL_COPIES_BYTES, NULL},
    {"copyCppObjectAtomic", OP_CALL, 0, CALL_APPLIES_HELPER, NULL},
    {"getCppObjectAtomic", OP_CALL, 0, CALL_APPLIES_HELPER, NULL},
    {"setCppObjectAtomic", OP_CALL, 0, CALL_APPLIES_HELPER, NULL},
    {"setProperty*", OP_CALL, 0, CALL_MAY_FREE, NULL},
    {"setAssociatedObject", OP_CALL, 0, CALL_MAY_FREE, NULL},
    {"removeAssociatedObjects", OP_CALL, 0, CALL_MAY_FREE, NULL},
    {"end_catch", OP_CALL, 0, CALL_MAY_FREE, NULL},
    {"enumerationMutation", OP_CALL, 0, CALL_MAY_FREE, NULL},
    {"getClass", OP_CALL, 0, CALL_RETURNS_CLASS, NULL},
    {"getMetaClass", OP_CALL, 0, CALL_RETURNS_CLASS, NULL},
    {"getRequiredClass", OP_CALL, 0, CALL_RETURNS_CLASS, NULL},
    {"getFutureClass", OP_CALL, 0, CALL_RETURNS_CLASS, NULL},
    {"lookUpClass", OP_CALL, 0, CALL_RETURNS_CLASS, NULL},
    {"loadClassref", OP_CALL, 0, CALL_RETURNS_CLASS, NULL},
    {"get_class", OP_CALL, 0, CALL_RETURNS_CLASS, NULL},
    {"get_meta_class", OP_CALL, 0, CALL_RETURNS_CLASS, NULL},
    {"lookup_class", OP_CALL, 0, CALL_RETURNS_CLASS, NULL},
    {"allocateClassPair", OP_CALL, 0, CALL_RETURNS_CLASS, NULL},
    {"duplicateClass", OP_CALL, 0, CALL_RETURNS_CLASS, NULL},
    {"retainedObject", OP_CALL, 0, CALL_RETURNS_ARGUMENT, NULL},
    {"unretainedObject", OP_CALL, 0, CALL_RETURNS_ARGUMENT, NULL},
    {"unretainedPointer", OP_CALL, 0, CALL_RETURNS_ARGUMENT, NULL},
    {"sync.*", OP_CALL, 0, CALL_USES_OBJECTS, NULL},
};

/* The names follow `llvm.`. */
static const RuntimeCall intrinsics[] = {
    {"lifetime.*", OP_CALL, 0, CALL_MARKS_LIFETIME, NULL},
    {"memcpy*", OP_CALL, 0, CALL_COPIES_BYTES, NULL},
    {"memmove*", OP_CALL, 0, CALL_COPIES_BYTES, NULL},
    {"memset*", OP_CALL, 0, CALL_FILLS_BYTES, NULL},
    {"assume", OP_CALL, 0, CALL_ASSUMES, NULL},
    {"va_*", OP_CALL, 0, CALL_WRITES_MEMORY, NULL},
    {"expect*", OP_CALL, 0, CALL_RETURNS_ARGUMENT, NULL},
    {"ptrauth.sign", OP_CALL, 0, CALL_RETURNS_ARGUMENT, NULL},
    {"ptrauth.auth", OP_CALL, 0, CALL_RETURNS_ARGUMENT, NULL},
    {"ptrauth.resign", OP_CALL, 0, CALL_RETURNS_ARGUMENT, NULL},
    {"ptrauth.strip", OP_CALL, 0, CALL_RETURNS_ARGUMENT, NULL},
};

/* The names follow `__`. An atomic access has become a call, which is played no more than an
 * unknown intrinsic is. */
static const RuntimeCall instrumentation[] = {
    {"tsan_atomic*", OP_CALL, 0, CALL_IS_INTRINSIC | CALL_WRITES_MEMORY, NULL},
    {"tsan_memcpy", OP_CALL, 0, CALL_COPIES_BYTES, NULL},
    {"tsan_memmove", OP_CALL, 0, CALL_COPIES_BYTES, NULL},
    {"tsan_memset", OP_CALL, 0, CALL_FILLS_BYTES, NULL},
    {"tsan_*", OP_CALL, 0, CALL_ONLY_OBSERVES, NULL},
    {"ubsan_*", OP_CALL, 0, CALL_ONLY_OBSERVES, NULL},
    {"sanitizer_cov_*", OP_CALL, 0, CALL_ONLY_OBSERVES, NULL},
    {"cyg_profile_func_*", OP_CALL, 0, CALL_ONLY_OBSERVES, NULL},
    {"llvm_profile_instrument_*", OP_CALL, 0, CALL_ONLY_OBSERVES, NULL},
};

static const RuntimeCall cxx_runtime_calls[] = {
    {"__cxa_end_catch", OP_CALL, 0, CALL_IS_CXX_RUNTIME | CALL_ENDS_CATCH, NULL},
    {"__cxa_*", OP_CALL, 0, CALL_IS_CXX_RUNTIME, NULL},
    {"__dynamic_cast", OP_CALL, 0, CALL_IS_CXX_RUNTIME, NULL},
    {"_Znw*", OP_CALL, 0, CALL_IS_CXX_RUNTIME, NULL},
    {"_Zna*", OP_CALL, 0, CALL_IS_CXX_RUNTIME, NULL},
    {"_Zdl*", OP_CALL, 0, CALL_IS_CXX_RUNTIME, NULL},
    {"_Zda*", OP_CALL, 0, CALL_IS_CXX_RUNTIME, NULL},
};

static RuntimeCall find_row(const RuntimeCall *rows, size_t count, const char *name,
                            unsigned traits) {
    RuntimeCall found = {.kind = OP_CALL};
    for (size_t i = 0; i < count && !found.name; i++) {
        size_t same = 0;
        while (name[same] && name[same] == rows[i].name[same])
            same++;
        if (name[same] == rows[i].name[same] || rows[i].name[same] == '*')
            found = rows[i];
    }
    found.traits |= traits;
    return found;
}

RuntimeCall runtime_call_find(const char *symbol) {
    if (string_starts_with(symbol, "llvm.objc."))
        return find_row(runtime_calls, COUNT(runtime_calls), symbol + strlen("llvm.objc."),
                        CALL_IS_INTRINSIC);
    if (string_starts_with(symbol, "llvm."))
        return find_row(intrinsics, COUNT(intrinsics), symbol + strlen("llvm."), CALL_IS_INTRINSIC);
    if (string_starts_with(symbol, "objc_"))
        return find_row(runtime_calls, COUNT(runtime_calls), symbol + strlen("objc_"),
                        CALL_IS_RUNTIME);
    if (string_starts_with(symbol, "__cxa_") || string_starts_with(symbol, "__dynamic_cast") ||
        string_starts_with(symbol, "_Z"))
        return find_row(cxx_runtime_calls, COUNT(cxx_runtime_calls), symbol, 0);
    if (string_starts_with(symbol, "__"))
        return find_row(instrumentation, COUNT(instrumentation), symbol + strlen("__"), 0);
    bool is_unprefixed =
        string_starts_with(symbol, "_Block_") || string_starts_with(symbol, "clang.");
    return find_row(runtime_calls, is_unprefixed ? COUNT(runtime_calls) : 0, symbol, 0);
}

const char *operation_name(OperationKind kind) {
    for (size_t i = 0; i < COUNT(runtime_calls); i++)
        if (runtime_calls[i].kind == kind && kind >= OP_RETAIN)
            return runtime_calls[i].name;
    return "call";
}

bool operation_is_arc(OperationKind kind) {
    return kind >= OP_RETAIN && kind <= OP_BLOCK_DISPOSE;
}

bool operation_counts(OperationKind kind) {
    return kind >= OP_RETAIN && kind <= OP_RETAIN_AUTORELEASE_RESULT &&
           kind != OP_UNSAFE_CLAIM_RESULT;
}

int operation_count_change(OperationKind kind) {
    return (kind >= OP_RETAIN && kind <= OP_RETAIN_RESULT) -
           (kind >= OP_RELEASE && kind <= OP_AUTORELEASE_RESULT);
}

bool operation_returns_argument(OperationKind kind) {
    return kind >= OP_RETAIN && kind <= OP_RETAIN_AUTORELEASE_RESULT && kind != OP_RETAIN_BLOCK &&
           kind != OP_RELEASE;
}
