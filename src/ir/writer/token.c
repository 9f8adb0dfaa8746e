/* Numbers, strings, names and keywords. */
#include "ir/writer/parts.h"

#include <ctype.h>

void put_number(Writer *w, const char *before, uint64_t number) {
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + (number % 10));
    while (number /= 10);
    put(w, before);
    put_bytes(w, first, (size_t)(digits + sizeof digits - first));
}

void write_escaped(Writer *w, const char *bytes, size_t length) {
    static const char hex[] = "0123456789ABCDEF";
    put(w, "\"");
    size_t copied = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte >= ' ' && byte <= '~' && byte != '\\' && byte != '"')
            continue;
        put_bytes(w, bytes + copied, i - copied);
        copied = i + 1;
        if (byte == '\\' && !w->dialect->escapes_backslash_in_hex)
            put(w, "\\\\");
        else
            put_bytes(w, (char[]){'\\', hex[byte / 16], hex[byte % 16]}, 3);
    }
    put_bytes(w, bytes + copied, length - copied);
    put(w, "\"");
}

static bool needs_no_quotes(char letter) {
    return (unsigned)((letter | ' ') - 'a') <= 'z' - 'a' || (letter >= '0' && letter <= '9') ||
           letter == '.' || letter == '_' || letter == '-';
}

void write_name(Writer *w, const char *sigil, const char *name) {
    size_t plain = 0;
    while (needs_no_quotes(name[plain]))
        plain++;
    put(w, sigil);
    if (name[plain] || isdigit((unsigned char)*name))
        write_escaped(w, name, strlen(name));
    else
        put_bytes(w, name, plain);
}

size_t number_of(Writer *w, Numbering *numbering, const void *key) {
    const size_t *number = map_get_pointer(&numbering->numbers, key);
    if (number)
        return *number;
    map_put_pointer(w->arena, &numbering->numbers, key,
                    ARENA_BOX(w->arena, size_t, numbering->count));
    return numbering->count++;
}

void cannot_express(Writer *w, const char *what) {
    if (!w->inexpressible.what)
        w->inexpressible = (Inexpressible){what, w->function};
}

void remember_spelling(Writer *w, const void *key, size_t start) {
    size_t length = w->out->length - start;
    map_put_pointer(w->arena, &w->spellings, key,
                    ARENA_BOX(w->arena, Text, .length = length,
                              .data = arena_strndup(w->arena, w->out->data + start, length)));
}

bool write_again(Writer *w, const void *key) {
    const Text *spelling = map_get_pointer(&w->spellings, key);
    if (spelling)
        put_bytes(w, spelling->data, spelling->length);
    return spelling;
}

const char *opcode_name(LLVMOpcode opcode) {
    static const char *const names[] = {
        [LLVMAdd] = "add",
        [LLVMFAdd] = "fadd",
        [LLVMSub] = "sub",
        [LLVMFSub] = "fsub",
        [LLVMMul] = "mul",
        [LLVMFMul] = "fmul",
        [LLVMUDiv] = "udiv",
        [LLVMSDiv] = "sdiv",
        [LLVMFDiv] = "fdiv",
        [LLVMURem] = "urem",
        [LLVMSRem] = "srem",
        [LLVMFRem] = "frem",
        [LLVMShl] = "shl",
        [LLVMLShr] = "lshr",
        [LLVMAShr] = "ashr",
        [LLVMAnd] = "and",
        [LLVMOr] = "or",
        [LLVMXor] = "xor",
        [LLVMTrunc] = "trunc",
        [LLVMZExt] = "zext",
        [LLVMSExt] = "sext",
        [LLVMFPToUI] = "fptoui",
        [LLVMFPToSI] = "fptosi",
        [LLVMUIToFP] = "uitofp",
        [LLVMSIToFP] = "sitofp",
        [LLVMFPTrunc] = "fptrunc",
        [LLVMFPExt] = "fpext",
        [LLVMPtrToInt] = "ptrtoint",
        [LLVMIntToPtr] = "inttoptr",
        [LLVMBitCast] = "bitcast",
        [LLVMFreeze] = "freeze",
        [LLVMFNeg] = "fneg",
        [LLVMVAArg] = "va_arg",
        [LLVMSelect] = "select",
        [LLVMExtractElement] = "extractelement",
        [LLVMInsertElement] = "insertelement",
        [LLVMShuffleVector] = "shufflevector",
        [LLVMExtractValue] = "extractvalue",
        [LLVMInsertValue] = "insertvalue",
        [LLVMResume] = "resume",
        [LLVMUnreachable] = "unreachable",
    };
    return (size_t)opcode < COUNT(names) ? names[opcode] : NULL;
}
