/* Floating-point constants. Up to release 22 LLVM's own spelling serves. Release 23 names
 * infinities and NaNs, writes six decimal digits if they read back as the same number of that type,
 * and writes the bits otherwise.
 *
 * Its six digits are not always the nearest. It takes the exact value as an integer times a power
 * of ten, cuts off the digits that a 20-bit integer would not need, and only then rounds, half up.
 * So the float nearest to 1e38, which is 9.99999968e37, gives 9.99999e37 and is written as bits. */
#include "ir/writer/parts.h"

#include <math.h>
#include <stdlib.h>

__extension__ typedef unsigned __int128 Bits;

enum { SHOWN_DIGITS = 6, KEPT_BITS = 20 };
enum { BITS_PER = 196, DIGITS_PER = 59 }; /* just over log2(10) */

typedef struct {
    unsigned exponent_bits, fraction_bits;
    bool stores_leading_bit;
} Format;

static Format format_of(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind: return (Format){5, 10, false};
    case LLVMBFloatTypeKind: return (Format){8, 7, false};
    case LLVMFloatTypeKind: return (Format){8, 23, false};
    case LLVMDoubleTypeKind: return (Format){11, 52, false};
    case LLVMX86_FP80TypeKind: return (Format){15, 63, true};
    default: return (Format){15, 112, false};
    }
}

static Bits bits_of(Writer *w, IrValue number) {
    const IrType *integer = ir_integer(w->ir, (unsigned)number.type->count);
    char *typed = LLVMPrintValueToString(LLVMConstBitCast(number.ref, integer->llvm));
    const char *digits = strchr(typed, ' ') + 1;
    Bits bits = 0;
    for (const char *at = digits + (*digits == '-'); *at; at++)
        bits = (bits * 10) + (unsigned)(*at - '0');
    bits = *digits == '-' ? -bits : bits;
    LLVMDisposeMessage(typed);
    return bits;
}

static Bits low_bits(Bits bits, unsigned count) {
    return bits & (((Bits)1 << count) - 1);
}

static void write_hexadecimal(Writer *w, Bits bits, unsigned least_digits) {
    if (bits > 0xF || least_digits > 1)
        write_hexadecimal(w, bits >> 4, least_digits ? least_digits - 1 : 0);
    put_bytes(w, &"0123456789ABCDEF"[bits & 0xF], 1);
}

static void write_non_finite(Writer *w, Format format, Bits fraction) {
    Bits payload = low_bits(fraction, format.fraction_bits - 1);
    if (!payload) {
        put(w, fraction ? "qnan" : "inf");
        return;
    }
    put(w, payload == fraction ? "snan(0x" : "nan(0x");
    write_hexadecimal(w, payload, 1);
    put(w, ")");
}

typedef VEC(uint8_t) Digits; /* the least significant first */

static void multiply(Arena *arena, Digits *digits, uint64_t factor) {
    uint64_t carry = 0;
    for (size_t i = 0; i < digits->count || carry; i++, carry /= 10) {
        if (i == digits->count)
            vec_push(arena, digits, 0);
        carry += digits->items[i] * factor;
        digits->items[i] = carry % 10;
    }
}

static Digits times_power(Arena *arena, Bits number, uint64_t base, unsigned power) {
    Digits digits = {0};
    for (; number; number /= 10)
        vec_push(arena, &digits, (uint8_t)(number % 10));
    while (power) {
        uint64_t factor = 1;
        for (; power && factor < UINT64_MAX / 100; power--)
            factor *= base;
        multiply(arena, &digits, factor);
    }
    return digits;
}

/* Of the significand times two to the exponent. */
static const char *six_digits(Arena *arena, Bits significand, int exponent) {
    if (!significand)
        return "0.000000e+00";
    for (; !(significand & 1); significand >>= 1)
        exponent++;
    Digits digits = times_power(arena, significand, exponent < 0 ? 5 : 2, (unsigned)abs(exponent));
    int bits = exponent;
    for (Bits rest = significand; rest; rest >>= 1)
        bits++;
    if (exponent < 0)
        bits = (int)(log2l((long double)significand) - (exponent * log2l(5))) + 1;
    size_t cut = bits > KEPT_BITS ? (size_t)(bits - KEPT_BITS) * DIGITS_PER / BITS_PER : 0;
    unsigned leading = 0; /* one more digit than is shown */
    for (size_t i = 1; i <= SHOWN_DIGITS + 1; i++)
        leading = (leading * 10) + (i + cut <= digits.count ? digits.items[digits.count - i] : 0);
    int power = (int)digits.count - 1 + (exponent < 0 ? exponent : 0);
    const char *shown = arena_printf(arena, "%u", (leading + 5) / 10);
    return arena_printf(arena, "%c.%.5s0e%+03d", *shown, shown + 1,
                        power + (strlen(shown) > SHOWN_DIGITS));
}

static void write_literal(Writer *w, IrValue number) {
    Format format = format_of(number.type->llvm);
    unsigned width = (unsigned)number.type->count, all_ones = (1U << format.exponent_bits) - 1;
    Bits bits = bits_of(w, number), fraction = low_bits(bits, format.fraction_bits);
    unsigned exponent =
        (unsigned)(bits >> (format.fraction_bits + format.stores_leading_bit)) & all_ones;
    bool is_negative = (bits >> (width - 1)) & 1;
    if (exponent == all_ones) {
        put(w, is_negative ? "-" : "+");
        write_non_finite(w, format, fraction);
        return;
    }
    const char *digits =
        six_digits(w->arena, fraction | (Bits)(exponent != 0) << format.fraction_bits,
                   (int)(exponent ? exponent : 1) - (int)((all_ones / 2) + format.fraction_bits));
    digits = is_negative ? arena_printf(w->arena, "-%s", digits) : digits;
    if (LLVMConstRealOfString(number.type->llvm, digits) == number.ref) {
        put(w, digits);
        return;
    }
    put(w, "f0x");
    write_hexadecimal(w, width < 128 ? low_bits(bits, width) : bits, width / 4);
}

void write_real(Writer *w, IrValue number) {
    if (write_again(w, number.ref))
        return;
    size_t start = w->out->length;
    if (w->dialect->writes_float_literals) {
        write_literal(w, number);
    } else {
        char *typed = LLVMPrintValueToString(number.ref);
        put(w, strrchr(typed, ' ') + 1);
        LLVMDisposeMessage(typed);
    }
    remember_spelling(w, number.ref, start);
}
