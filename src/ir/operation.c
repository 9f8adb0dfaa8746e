#include "ir/operation.h"

#include "ir/contents.h"
#include "support/text.h"

#include <string.h>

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
    OperationKind kind = runtime_call_find(value_name(strip_pointer_casts(operand))).kind;
    return kind == OP_CALL ? OP_NONE : kind;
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

/* The runtime function behind an indirect send: the look-up that found the method, or the
 * messenger in a fixed-up record. */
static const char *find_dispatcher(LLVMTargetDataRef layout, LLVMValueRef callee) {
    if (LLVMIsALoadInst(callee)) {
        Displaced source = pointer_displacement(layout, LLVMGetOperand(callee, 0));
        LLVMValueRef held = constant_at(layout, source);
        const char *name = held ? value_name(strip_pointer_casts(held)) : "";
        if (runtime_call_find(name).traits & CALL_SENDS && string_ends_with(name, "_fixup"))
            return name;
        callee = source.base;
    }
    if (!ir_is_call(callee))
        return NULL;
    const char *name = value_name(strip_pointer_casts(LLVMGetCalledValue(callee)));
    return runtime_call_find(name).kind == OP_LOOKUP ? name : NULL;
}

/* A stub is objc_msgSend$SELECTOR, or objc_msgSendClass$SELECTOR$_OBJC_CLASS_$_CLASS. */
static void describe_stub(LLVMModuleRef module, const char *selector, Operation *operation) {
    static const char separator[] = "$_OBJC_CLASS_$_";
    const char *end = strstr(selector, separator);
    operation->selector = selector;
    if (!end)
        return;
    operation->stub_class = end + strlen(separator);
    /* The context keeps the copy. */
    LLVMValueRef copy = LLVMConstStringInContext2(LLVMGetModuleContext(module), selector,
                                                  (size_t)(end - selector), false);
    operation->selector = end == selector ? NULL : LLVMGetAsString(copy, &(size_t){0});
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
    unsigned traits = runtime_call_find(dispatcher).traits;
    operation->is_super = traits & CALL_IS_SUPER;
    operation->has_super_record = operation->is_super && traits & CALL_SENDS;
    if (stub)
        describe_stub(module, stub + 1, operation);
    else
        operation->selector = selector_of(module, LLVMGetOperand(call, receiver + 1));
}

Operation operation_of(LLVMValueRef instruction) {
    if (!ir_is_call(instruction))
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
        RuntimeCall row = runtime_call_find(operation.callee);
        operation.traits = row.traits;
        if (LLVMGetNumArgOperands(instruction) >= row.argument_count) {
            operation.kind = row.kind;
            operation.selector = row.selector;
        }
        operation.is_precise =
            operation.kind == OP_STORE_STRONG ||
            (operation.kind == OP_RELEASE && !has_metadata(instruction, "clang.imprecise_release"));
        if (row.traits & CALL_SENDS)
            dispatcher = operation.callee;
    } else {
        dispatcher = find_dispatcher(LLVMGetModuleDataLayout(module), callee);
    }
    if (dispatcher)
        describe_message(module, instruction, dispatcher, &operation);
    return operation;
}

bool call_may_free(LLVMValueRef call, const Operation *operation) {
    /* Two bits for each kind of memory: the arguments', the callee's own, errno, and all other. */
    enum { WRITES_OTHER_MEMORY = 0x2aaaaa80 };
    if (operation->kind != OP_CALL && operation->kind != OP_MESSAGE)
        return false;
    if (operation->kind == OP_CALL && operation->traits &&
        !(operation->traits & (CALL_MAY_FREE | CALL_SENDS)))
        return false;
    LLVMAttributeRef memory = find_attribute(call, LLVMAttributeFunctionIndex, "memory");
    return !LLVMIsAInlineAsm(LLVMGetCalledValue(call)) &&
           (!memory || LLVMGetEnumAttributeValue(memory) & WRITES_OTHER_MEMORY);
}

const char *module_obstacle(LLVMModuleRef module) {
    static const char *const starters[] = {"__asan_init", "__hwasan_init", "__msan_init",
                                           "__tysan_init", "__dfsan_union_load"};
    for (size_t i = 0; i < COUNT(starters); i++)
        if (LLVMGetNamedFunction(module, starters[i]))
            return "a sanitizer has given it shadow memory, which cannot be followed";
    return NULL;
}

static bool packs_words(LLVMTargetDataRef layout, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode != LLVMTrunc && opcode != LLVMZExt)
        return false;
    LLVMValueRef source = LLVMGetOperand(instruction, 0);
    LLVMValueRef wide = opcode == LLVMZExt ? instruction : source;
    bool is_pointer = LLVMIsAPtrToIntInst(source);
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use))
        is_pointer |= LLVMIsAIntToPtrInst(LLVMGetUser(use)) != NULL;
    return is_pointer && LLVMStoreSizeOfType(layout, LLVMTypeOf(wide)) > LLVMPointerSize(layout);
}

const char *function_obstacle(LLVMValueRef function) {
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    if (LLVMByteOrder(layout) == LLVMBigEndian)
        for (LLVMValueRef step = first_instruction(function); step; step = next_instruction(step))
            if (packs_words(layout, step))
                return "it packs a pointer into a wider big-endian integer";
    LLVMValueRef enter = LLVMGetNamedFunction(module, "objc_exception_try_enter");
    for (LLVMUseRef use = enter ? LLVMGetFirstUse(enter) : NULL; use; use = LLVMGetNextUse(use))
        if (ir_is_call(LLVMGetUser(use)) &&
            LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(use))) == function)
            return "it catches exceptions with setjmp, as the fragile runtime does";
    return module_obstacle(module);
}

size_t method_name_length(const char *symbol, bool *is_thunk) {
    const char *end = strrchr(symbol, ']');
    *is_thunk = end && string_equal(end, "]D_thunk");
    return end && (!end[1] || string_equal(end, "]D") || *is_thunk) ? (size_t)(end - symbol) + 1
                                                                    : 0;
}
