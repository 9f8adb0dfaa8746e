/* Intrinsics whose names or arguments are different. */
#include "ir/writer/parts.h"

/* These took an i8* without saying so in their names. */
static const char *name_without_overload(const Edition *dialect, const char *name) {
    const struct {
        const char *name;
        bool applies;
    } plain[] = {
        {"llvm.stacksave", dialect->names_stacksave_plainly},
        {"llvm.stackrestore", dialect->names_stacksave_plainly},
        {"llvm.eh.typeid.for", dialect->names_va_start_plainly},
        {"llvm.va_start", dialect->names_va_start_plainly},
        {"llvm.va_end", dialect->names_va_start_plainly},
        {"llvm.va_copy", dialect->names_va_start_plainly},
        {"llvm.frameaddress", dialect->names_frameaddress_plainly},
        {"llvm.prefetch", dialect->names_frameaddress_plainly},
    };
    for (size_t i = 0; i < COUNT(plain); i++)
        if (plain[i].applies && string_starts_with(name, plain[i].name))
            return plain[i].name;
    return NULL;
}

const char *dialect_name(Writer *w, LLVMValueRef symbol) {
    const char *name = value_name(symbol);
    if (!LLVMIsAFunction(symbol) || !LLVMGetIntrinsicID(symbol))
        return name;
    if (w->dialect->overloads_returnaddress && string_equal(name, "llvm.returnaddress"))
        return "llvm.returnaddress.p0";
    const char *plain = name_without_overload(w->dialect, name);
    if (plain || !w->dialect->typed_pointers)
        return plain ? plain : name;
    Text spelled = text_new(w->arena);
    for (const char *pointer; (pointer = strstr(name, ".p0")); name = pointer + strlen(".p0")) {
        text_append_bytes(&spelled, name, (size_t)(pointer - name));
        text_append(&spelled, ".p0i8");
    }
    text_append(&spelled, name);
    return spelled.data;
}

ArgumentChange argument_change(const Writer *w, LLVMValueRef callee) {
    if (!LLVMIsAFunction(callee) || !LLVMGetIntrinsicID(callee))
        return SAME_ARGUMENTS;
    const char *name = value_name(callee) + strlen("llvm.");
    if (w->dialect->block_moves_take_alignment && string_starts_with(name, "mem"))
        return ADDS_ALIGNMENT;
    if (w->dialect->lifetime_markers_take_size && string_starts_with(name, "lifetime."))
        return ADDS_SIZE;
    if (w->dialect->names_float_classes && string_starts_with(name, "is.fpclass."))
        return NAMES_CLASSES;
    return SAME_ARGUMENTS;
}

static uint64_t least_alignment(LLVMValueRef call) {
    unsigned kind = LLVMGetEnumAttributeKindForName("align", strlen("align"));
    uint64_t least = 0;
    for (LLVMAttributeIndex parameter = 1; parameter <= 2; parameter++) {
        LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(call, parameter, kind);
        if (attribute && (!least || LLVMGetEnumAttributeValue(attribute) < least))
            least = LLVMGetEnumAttributeValue(attribute);
    }
    return least ? least : 1;
}

static void write_float_classes(Writer *w, uint64_t mask) {
    static const struct {
        uint64_t bits;
        const char *name;
    } classes[] = {
        {0x3FF, "all"},  {0x3, "nan"},    {0x1, "snan"},   {0x2, "qnan"},
        {0x204, "inf"},  {0x4, "ninf"},   {0x200, "pinf"}, {0x60, "zero"},
        {0x20, "nzero"}, {0x40, "pzero"}, {0x90, "sub"},   {0x10, "nsub"},
        {0x80, "psub"},  {0x108, "norm"}, {0x8, "nnorm"},  {0x100, "pnorm"},
    };
    put(w, mask ? "/* (" : "/* (none");
    for (size_t i = 0; i < COUNT(classes); i++) {
        if ((mask & classes[i].bits) != classes[i].bits)
            continue;
        mask &= ~classes[i].bits;
        put(w, classes[i].name);
        put_if(w, mask, " ");
    }
    put(w, ") */ ");
}

void write_before_argument(Writer *w, ArgumentChange change, LLVMValueRef holder, unsigned index) {
    if (change == SAME_ARGUMENTS ||
        index != (change == ADDS_ALIGNMENT ? 3 : change == NAMES_CLASSES))
        return;
    if (LLVMIsAFunction(holder)) {
        put(w, change == ADDS_ALIGNMENT ? "i32, " : change == ADDS_SIZE ? "i64 immarg, " : "");
    } else if (change == NAMES_CLASSES) {
        write_float_classes(w, LLVMConstIntGetZExtValue(LLVMGetOperand(holder, index)));
    } else if (change == ADDS_ALIGNMENT) {
        put_number(w, "i32 ", least_alignment(holder));
        put(w, ", ");
    } else {
        LLVMTypeRef allocated = LLVMGetAllocatedType(LLVMGetOperand(holder, 0));
        put_number(w, "i64 ", LLVMABISizeOfType(w->ir->layout, allocated));
        put(w, ", ");
    }
}
