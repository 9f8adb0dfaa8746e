/* Intrinsics whose names or arguments were different. */
#include "ir/typed/writer.h"

#include <string.h>

/* These took an i8* without saying so in their names. */
static const char *const not_overloaded[] = {
    "llvm.stacksave", "llvm.stackrestore", "llvm.eh.typeid.for", "llvm.va_start",
    "llvm.va_end",    "llvm.va_copy",      "llvm.frameaddress",  "llvm.prefetch",
};

const char *dialect_name(Writer *w, LLVMValueRef symbol) {
    const char *name = value_name(symbol);
    if (!LLVMIsAFunction(symbol) || !LLVMGetIntrinsicID(symbol))
        return name;
    for (size_t i = 0; i < COUNT(not_overloaded); i++)
        if (string_starts_with(name, not_overloaded[i]))
            return not_overloaded[i];
    Text spelled = text_new(w->ir->arena);
    for (const char *pointer; (pointer = strstr(name, ".p0")); name = pointer + strlen(".p0")) {
        text_append_bytes(&spelled, name, (size_t)(pointer - name));
        text_append(&spelled, ".p0i8");
    }
    text_append(&spelled, name);
    return spelled.data;
}

bool takes_alignment_argument(LLVMValueRef function) {
    return LLVMIsAFunction(function) && string_starts_with(value_name(function), "llvm.mem");
}

uint64_t alignment_argument(LLVMValueRef call) {
    unsigned kind = LLVMGetEnumAttributeKindForName("align", strlen("align"));
    uint64_t least = 0;
    for (LLVMAttributeIndex parameter = 1; parameter <= 2; parameter++) {
        LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(call, parameter, kind);
        if (attribute && (!least || LLVMGetEnumAttributeValue(attribute) < least))
            least = LLVMGetEnumAttributeValue(attribute);
    }
    return least ? least : 1;
}
