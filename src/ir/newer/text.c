/* Respells LLVM 23's text, token by token. All but these tokens are copied:
 *
 *     float 3.000000e-01, f0x3EAAAAAB, +inf    float 0x3FD3333340000000, ...
 *     dead_on_return(8), nooutline             "dead_on_return"="8", "nooutline"
 *     target_mem: none                         target_mem0: none, target_mem1: none
 *     module asm(...), then lines of strings   module asm before each string
 *     prefalign(16), retainedNodes: !4         dropped
 *
 * A number's type is not always just before it, as in `fadd float %x, 0.3`, but it is always the
 * last floating-point type that was named.
 *
 * LLVM reads nearly all older text by itself. It does not read `inrange` before an index, which
 * clang wrote into pointers to vtables until release 18, so that is dropped here too. */
#include "ir/newer/forms.h"
#include "ir/spelling.h"

#include <ctype.h>
#include <llvm-c/Core.h>
#include <string.h>

typedef struct {
    const char *name;
    LLVMTypeRef (*get)(LLVMContextRef context);
    unsigned bits;
} FloatType;

static const FloatType float_types[] = {
    {"half", LLVMHalfTypeInContext, 16},           {"bfloat", LLVMBFloatTypeInContext, 16},
    {"float", LLVMFloatTypeInContext, 32},         {"double", LLVMDoubleTypeInContext, 64},
    {"x86_fp80", LLVMX86FP80TypeInContext, 80},    {"fp128", LLVMFP128TypeInContext, 128},
    {"ppc_fp128", LLVMPPCFP128TypeInContext, 128},
};

static const char *const new_attributes[] = {"denormal_fpenv", "flatten", "noipa", "nooutline"};

typedef struct {
    const char *at;
    Text *out;
    LLVMContextRef context;
    const FloatType *float_type;
    bool is_newer;
    bool is_in_group; /* between the braces of `attributes #0 = { ... }` */
    bool is_in_assembly;
} Respelling;

typedef struct {
    const char *start;
    size_t length;
} Word;

static bool word_is(Word word, const char *text) {
    return strlen(text) == word.length && !memcmp(word.start, text, word.length);
}

static void copy_up_to(Respelling *r, const char *end) {
    text_append_bytes(r->out, r->at, (size_t)(end - r->at));
    r->at = end;
}

/* What follows the parentheses that open here, if any do. They close on the same line. */
static const char *skip_parentheses(const char *at) {
    if (*at != '(')
        return at;
    for (at++; *at && *at != ')' && *at != '\n';)
        at = *at == '"' ? spelling_skip_quoted(at) : at + 1;
    return at + (*at == ')');
}

/* --- Numbers --- */

static const char *skip_digits(const char *at) {
    return at + strspn(at, "0123456789");
}

static const char *skip_hex_digits(const char *at) {
    return at + strspn(at, "0123456789abcdefABCDEF");
}

static const char *skip_exponent(const char *at, char letter) {
    if (tolower((unsigned char)*at) != letter)
        return at;
    const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');
    return isdigit((unsigned char)*digits) ? skip_digits(digits) : at;
}

/* The end of a number with a point, an infinity or a NaN; or NULL if none starts here. */
static const char *skip_real(const char *start) {
    const char *at = start + (*start == '+' || *start == '-');
    if (string_starts_with(at, "0x")) {
        const char *point = skip_hex_digits(at + 2);
        if (point == at + 2 || *point != '.')
            return NULL;
        const char *exponent = skip_hex_digits(point + 1), *end = skip_exponent(exponent, 'p');
        return end == exponent ? NULL : end;
    }
    if (isdigit((unsigned char)*at))
        return *skip_digits(at) == '.' ? skip_exponent(skip_digits(skip_digits(at) + 1), 'e')
                                       : NULL;
    if (at == start)
        return NULL;
    if (string_starts_with(at, "inf") || string_starts_with(at, "qnan"))
        return at + strspn(at, "infqa");
    at += *at == 's';
    if (!string_starts_with(at, "nan(0x"))
        return NULL;
    const char *end = skip_hex_digits(at + strlen("nan(0x"));
    return *end == ')' ? end + 1 : NULL;
}

static LLVMValueRef read_number(Respelling *r, const char **end) {
    LLVMTypeRef type = r->float_type->get(r->context);
    if (string_starts_with(r->at, "f0x")) {
        const char *digits = r->at + strlen("f0x");
        *end = skip_hex_digits(digits);
        if ((size_t)(*end - digits) * 4 != r->float_type->bits)
            return NULL;
        LLVMTypeRef bits = LLVMIntTypeInContext(r->context, r->float_type->bits);
        return LLVMConstBitCast(
            LLVMConstIntOfStringAndSize(bits, digits, (unsigned)(*end - digits), 16), type);
    }
    *end = skip_real(r->at);
    if (!*end)
        return NULL;
    const char *start = r->at + (*r->at == '+');
    if (string_starts_with(r->at + 1, "qnan"))
        return LLVMConstRealOfString(type, *r->at == '-' ? "-nan" : "nan");
    return LLVMConstRealOfStringAndSize(type, start, (unsigned)(*end - start));
}

static bool respell_number(Respelling *r) {
    const char *end = NULL;
    LLVMValueRef number = r->float_type ? read_number(r, &end) : NULL;
    if (!number || *end == ':' || spelling_skip_name(end) != end)
        return false;
    char *typed = LLVMPrintValueToString(number);
    text_append(r->out, strchr(typed, ' ') + 1);
    LLVMDisposeMessage(typed);
    r->at = end;
    return true;
}

/* --- Words --- */

static bool is_new_attribute(const Respelling *r, Word word) {
    char next = word.start[word.length];
    if (word_is(word, "dead_on_return"))
        return next == '(';
    if (!r->is_in_group || next == ':')
        return false;
    for (size_t i = 0; i < COUNT(new_attributes); i++)
        if (word_is(word, new_attributes[i]))
            return true;
    return r->is_newer && word.start[-1] == ' ' && word.start[-2] != ':' && word.start[-2] != ',' &&
           !LLVMGetEnumAttributeKindForName(word.start, word.length);
}

static void quote_attribute(Respelling *r, Word word) {
    const char *open = word.start + word.length;
    r->at = skip_parentheses(open);
    text_printf(r->out, "\"%.*s\"", (int)word.length, word.start);
    if (r->at - open > 2)
        text_printf(r->out, "=\"%.*s\"", (int)(r->at - open - 2), open + 1);
}

static void respell_word(Respelling *r, Word word) {
    static const char assembly[] = "module asm", retained[] = "retainedNodes: !";
    const char *end = word.start + word.length;
    for (size_t i = 0; i < COUNT(float_types); i++)
        if (word_is(word, float_types[i].name))
            r->float_type = &float_types[i];
    r->is_in_assembly = string_starts_with(word.start, assembly);
    r->is_in_group |= string_starts_with(word.start, "attributes #");
    if (r->is_in_assembly) {
        r->at = skip_parentheses(word.start + strlen(assembly));
    } else if (is_new_attribute(r, word)) {
        quote_attribute(r, word);
    } else if (word_is(word, "target_mem") && string_starts_with(end, ": ")) {
        const char *access = end + strlen(": ");
        r->at = spelling_skip_name(access);
        int length = (int)(r->at - access);
        text_printf(r->out, "target_mem0: %.*s, target_mem1: %.*s", length, access, length, access);
    } else if ((word_is(word, "prefalign") && *end == '(') ||
               (word_is(word, "inrange") && *end == ' ')) {
        r->at = skip_parentheses(end);
    } else if (r->is_newer && string_starts_with(word.start, retained)) {
        /* The list may now hold static variables, for which our LLVM drops all source lines. */
        text_append(r->out, "retainedNodes: null");
        r->at = skip_digits(word.start + strlen(retained));
    } else {
        copy_up_to(r, end);
    }
}

static void respell_token(Respelling *r) {
    const char *at = r->at;
    if (*at == '"') {
        text_append(r->out, r->is_in_assembly ? "module asm " : "");
        copy_up_to(r, spelling_skip_quoted(at));
    } else if (*at == ';') {
        copy_up_to(r, strchrnul(at, '\n'));
    } else if (string_starts_with(at, "/*") && strstr(at, "*/")) {
        copy_up_to(r, strstr(at, "*/"));
    } else if (strchr("%@!#$^", *at)) {
        r->is_in_assembly = false;
        copy_up_to(r, spelling_skip_name(at + 1));
    } else if (strchr("+-0123456789f", *at) && respell_number(r)) {
        return;
    } else if (spelling_skip_name(at) != at) {
        respell_word(r, (Word){at, (size_t)(spelling_skip_name(at) - at)});
    } else {
        r->is_in_group &= *at != '}';
        copy_up_to(r, at + 1);
    }
}

void downgrade_text(const char *text, size_t length, bool is_newer, Text *out) {
    const char *terminated = arena_strndup(out->arena, text, length);
    Respelling r = {terminated, out, LLVMContextCreate(), .is_newer = is_newer};
    text_reserve(out, length);
    while (*r.at)
        respell_token(&r);
    copy_up_to(&r, terminated + length);
    LLVMContextDispose(r.context);
}
