#include "flow/operation.h"

#include "flow/constant.h"
#include "support/text.h"

#include <llvm-c/Core.h>
#include <string.h>

typedef struct {
    const char *name; /* after `objc_` or `llvm.objc.` */
    OperationKind kind;
    unsigned argument_count;
    const char *selector;
} Entry;

/* A kind goes by the name of its first row. */
static const Entry entries[] = {
    {"retain", OP_RETAIN, 1, NULL},
    {"release", OP_RELEASE, 1, NULL},
    {"storeStrong", OP_STORE_STRONG, 2, NULL},
    {"retainAutoreleasedReturnValue", OP_RETAIN_RESULT, 1, NULL},
    {"claimAutoreleasedReturnValue", OP_RETAIN_RESULT, 1, NULL},
    {"unsafeClaimAutoreleasedReturnValue", OP_UNSAFE_CLAIM_RESULT, 1, NULL},
    {"retainBlock", OP_RETAIN_BLOCK, 1, NULL},
    {"autorelease", OP_AUTORELEASE, 1, NULL},
    {"autoreleaseReturnValue", OP_AUTORELEASE_RESULT, 1, NULL},
    {"retainAutorelease", OP_RETAIN_AUTORELEASE, 1, NULL},
    {"retain.autorelease", OP_RETAIN_AUTORELEASE, 1, NULL},
    {"retain_autorelease", OP_RETAIN_AUTORELEASE, 1, NULL},
    {"retainAutoreleaseReturnValue", OP_RETAIN_AUTORELEASE_RESULT, 1, NULL},
    {"initWeak", OP_INIT_WEAK, 2, NULL},
    {"storeWeak", OP_STORE_WEAK, 2, NULL},
    {"loadWeak", OP_LOAD_WEAK, 1, NULL},
    {"loadWeakRetained", OP_LOAD_WEAK_RETAINED, 1, NULL},
    {"copyWeak", OP_COPY_WEAK, 2, NULL},
    {"moveWeak", OP_MOVE_WEAK, 2, NULL},
    {"destroyWeak", OP_DESTROY_WEAK, 1, NULL},
    {"autoreleasePoolPush", OP_POOL_PUSH, 0, NULL},
    {"autoreleasePoolPop", OP_POOL_POP, 1, NULL},
    {"_Block_object_assign", OP_BLOCK_ASSIGN, 3, NULL},
    {"_Block_object_dispose", OP_BLOCK_DISPOSE, 2, NULL},
    {"clang.arc.use", OP_KEEP_ALIVE, 0, NULL},
    {"clang.arc.noop.use", OP_MARKER, 0, NULL},
    {"alloc", OP_MESSAGE, 1, "alloc"},
    {"allocWithZone", OP_MESSAGE, 1, "allocWithZone:"},
    {"alloc_init", OP_MESSAGE, 1, "alloc init"},
    {"opt_new", OP_MESSAGE, 1, "new"},
    {"opt_class", OP_MESSAGE, 1, "class"},
    {"opt_self", OP_MESSAGE, 1, "self"},
    {"opt_isKindOfClass", OP_MESSAGE, 2, "isKindOfClass:"},
    {"opt_respondsToSelector", OP_MESSAGE, 2, "respondsToSelector:"},
};

static const char *after_prefix(const char *string, const char *prefix) {
    return string_starts_with(string, prefix) ? string + strlen(prefix) : NULL;
}

static const Entry *find_entry(const char *symbol) {
    const char *name = after_prefix(symbol, "llvm.objc.");
    if (!name)
        name = after_prefix(symbol, "objc_");
    if (!name && (string_starts_with(symbol, "_Block_") || string_starts_with(symbol, "clang.")))
        name = symbol;
    for (size_t i = 0; name && i < COUNT(entries); i++)
        if (string_equal(entries[i].name, name))
            return &entries[i];
    return NULL;
}

const char *operation_name(OperationKind kind) {
    for (size_t i = 0; i < COUNT(entries); i++)
        if (entries[i].kind == kind && kind != OP_MESSAGE)
            return entries[i].name;
    return "call";
}

bool operation_is_arc(OperationKind kind) {
    return kind >= OP_RETAIN && kind <= OP_BLOCK_DISPOSE;
}

bool operation_returns_argument(OperationKind kind) {
    return kind >= OP_RETAIN && kind <= OP_RETAIN_AUTORELEASE_RESULT && kind != OP_RETAIN_BLOCK &&
           kind != OP_RELEASE;
}

bool call_find_bundle(LLVMValueRef call, const char *tag, LLVMValueRef *operand) {
    bool found = false;
    for (unsigned i = 0; !found && i < LLVMGetNumOperandBundles(call); i++) {
        LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call, i);
        size_t length = 0;
        const char *name = LLVMGetOperandBundleTag(bundle, &length);
        found = length == strlen(tag) && !memcmp(name, tag, length);
        if (found)
            *operand = LLVMGetNumOperandBundleArgs(bundle)
                           ? LLVMGetOperandBundleArgAtIndex(bundle, 0)
                           : NULL;
        LLVMDisposeOperandBundle(bundle);
    }
    return found;
}

/* Up to LLVM 13 the bundle holds a number, 0 to retain and 1 to claim; then the function. */
static OperationKind attached_kind(LLVMValueRef call) {
    LLVMValueRef operand = NULL;
    if (!call_find_bundle(call, "clang.arc.attachedcall", &operand) || !operand)
        return OP_NONE;
    if (LLVMIsAConstantInt(operand))
        return LLVMIsNull(operand) ? OP_RETAIN_RESULT : OP_UNSAFE_CLAIM_RESULT;
    const Entry *entry = find_entry(value_name(strip_pointer_casts(operand)));
    return entry ? entry->kind : OP_NONE;
}

/* Every runtime keeps a selector's name behind a pointer: in a reference that the code loads, in a
 * record that it passes, or second in the record of a fixed-up dispatch. */
const char *selector_of(LLVMModuleRef module, LLVMValueRef value) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    value = strip_pointer_casts(value);
    if (LLVMIsALoadInst(value))
        value = LLVMGetOperand(value, 0);
    Displaced record = pointer_displacement(layout, value);
    LLVMValueRef name = constant_at(layout, record);
    if (name && LLVMIsAFunction(strip_pointer_casts(name))) {
        record.offset += LLVMPointerSize(layout);
        name = constant_at(layout, record);
    }
    return name ? constant_string(layout, name) : NULL;
}

static bool is_lookup(const char *symbol) {
    return string_starts_with(symbol, "objc_msg_lookup") ||
           string_starts_with(symbol, "objc_slot_lookup");
}

/* The runtime function behind an indirect send: the look-up that found the method, or the
 * messenger in a fixed-up record. */
static const char *find_dispatcher(LLVMTargetDataRef layout, LLVMValueRef callee) {
    if (LLVMIsALoadInst(callee)) {
        Displaced source = pointer_displacement(layout, LLVMGetOperand(callee, 0));
        LLVMValueRef held = constant_at(layout, source);
        const char *name = held ? value_name(strip_pointer_casts(held)) : "";
        if (string_starts_with(name, "objc_msgSend") && string_ends_with(name, "_fixup"))
            return name;
        callee = source.base;
    }
    if (!LLVMIsACallInst(callee) && !LLVMIsAInvokeInst(callee))
        return NULL;
    const char *name = value_name(strip_pointer_casts(LLVMGetCalledValue(callee)));
    return is_lookup(name) ? name : NULL;
}

static void describe_message(LLVMModuleRef module, LLVMValueRef call, const char *dispatcher,
                             Operation *operation) {
    unsigned count = LLVMGetNumArgOperands(call);
    unsigned receiver = count && first_declared_argument(call);
    if (receiver + 1 >= count)
        return;
    const char *stub = strchr(dispatcher, '$');
    operation->kind = OP_MESSAGE;
    operation->receiver = receiver;
    operation->has_super_record = string_starts_with(dispatcher, "objc_msgSendSuper");
    operation->is_super =
        operation->has_super_record || (is_lookup(dispatcher) && strstr(dispatcher, "_super"));
    operation->selector = stub ? stub + 1 : selector_of(module, LLVMGetOperand(call, receiver + 1));
}

Operation operation_of(LLVMValueRef instruction) {
    if (!LLVMIsACallInst(instruction) && !LLVMIsAInvokeInst(instruction))
        return (Operation){0};
    Operation operation = {.kind = OP_CALL, .attached = attached_kind(instruction)};
    LLVMValueRef callee = strip_pointer_casts(LLVMGetCalledValue(instruction));
    LLVMModuleRef module = module_of(instruction);
    const char *dispatcher = NULL;
    if (LLVMIsAInlineAsm(callee)) {
        if (strstr(LLVMGetInlineAsmAsmString(callee, &(size_t){0}), "marker for objc_"))
            operation.kind = OP_MARKER;
    } else if (LLVMIsAFunction(callee)) {
        operation.callee = value_name(callee);
        const Entry *entry = find_entry(operation.callee);
        if (entry && LLVMGetNumArgOperands(instruction) >= entry->argument_count) {
            operation.kind = entry->kind;
            operation.selector = entry->selector;
        } else if (is_lookup(operation.callee)) {
            operation.kind = OP_LOOKUP;
        } else if (string_starts_with(operation.callee, "objc_msgSend")) {
            dispatcher = operation.callee;
        }
    } else {
        dispatcher = find_dispatcher(LLVMGetModuleDataLayout(module), callee);
    }
    if (dispatcher)
        describe_message(module, instruction, dispatcher, &operation);
    return operation;
}
