/* Numbers and strings. libclang's evaluation stops a string at its first NUL, so the bytes are
 * decoded from the literal's spelling. */
#include "frontend/code/code.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

Expr *import_integer(Importer *im, CXCursor cursor) {
    Expr *expr = node_new(im, EXPR_INTEGER, cursor);
    expr->is_folded =
        cursor.kind != CXCursor_IntegerLiteral && cursor.kind != CXCursor_CharacterLiteral;
    if (!type_is_integer(expr->type) || expr->type->size > sizeof expr->integer ||
        !cursor_integer_value(cursor, &expr->integer))
        return node_unsupported(im, cursor, "a constant of this type");
    return expr;
}

Expr *import_floating(Importer *im, CXCursor literal) {
    Expr *expr = node_new(im, EXPR_FLOAT, literal);
    CXEvalResult result = clang_Cursor_Evaluate(literal);
    if (!result)
        return node_unsupported(im, literal, "a constant of this type");
    expr->floating.value = clang_EvalResult_getAsDouble(result);
    clang_EvalResult_dispose(result);
    if (expr->type->kind == TYPE_LONG_DOUBLE) {
        Text digits = text_new(im->arena);
        for (const char *next = token_at(im->scratch, literal); *next; next++)
            if (!strchr("lLiIjJ'", *next))
                text_append_char(&digits, *next);
        expr->floating.text = digits.data;
    }
    return expr;
}

static uint32_t read_digits(const char **text, size_t limit, int base) {
    char digits[9] = {0};
    for (size_t i = 0; i < limit && isxdigit((unsigned char)**text); i++)
        digits[i] = *(*text)++;
    return strtoul(digits, NULL, base);
}

/* Reads what follows a backslash. */
static uint32_t read_escape(const char **text) {
    static const char letters[] = "abfnrtv", values[] = "\a\b\f\n\r\t\v";
    if (isdigit((unsigned char)**text))
        return read_digits(text, 3, 8);
    char letter = *(*text)++;
    if (letter == 'x' || letter == 'u' || letter == 'U')
        return read_digits(text, letter == 'u' ? 4 : 8, 16);
    const char *known = strchr(letters, letter);
    return (unsigned char)(known ? values[known - letters] : letter);
}

static void append_unit(Text *bytes, uint32_t unit, unsigned unit_size) {
    uint16_t half = unit;
    if (unit_size == 1)
        text_append_char(bytes, (char)unit);
    else
        text_append_bytes(bytes, unit_size == 2 ? (char *)&half : (char *)&unit, unit_size);
}

/* Evaluating a literal stops at its first NUL, but its spelling is complete. */
static StringValue decode_string(Arena *arena, const char *spelling, unsigned unit_size) {
    Text bytes = text_new(arena);
    for (const char *next = spelling + strcspn(spelling, "\""); *next;) {
        uint32_t unit = (unsigned char)*next++;
        if (unit == '"')
            continue;
        if (unit == '\\')
            unit = read_escape(&next);
        if (unit_size == 2 && unit > 0xFFFF) {
            append_unit(&bytes, 0xD800 + ((unit - 0x10000) >> 10), unit_size);
            unit = 0xDC00 + (unit & 0x3FF);
        }
        append_unit(&bytes, unit, unit_size);
    }
    return (StringValue){.bytes = bytes.data,
                         .length = bytes.length / unit_size,
                         .unit_size = unit_size,
                         .is_wide = *spelling == 'L'};
}

Expr *import_string(Importer *im, CXCursor literal) {
    const Type *type = import_type(im, clang_getCursorType(literal));
    if (type->element->kind == TYPE_UNSUPPORTED)
        return node_unsupported(im, literal, "a string of C++'s wide characters");
    Expr *expr = expr_new(im->arena, EXPR_STRING, type, import_loc(im, literal));
    expr->is_lvalue = true;
    expr->string = decode_string(im->arena, cursor_name(im->scratch, literal), type->element->size);
    return expr;
}
