#include "tree/os_log.h"

#include "tree/tree.h"

#include <stdlib.h>
#include <string.h>

/* A descriptor's high half. */
typedef enum {
    ITEM_SCALAR,
    ITEM_COUNT,
    ITEM_STRING,
    ITEM_POINTER,
    ITEM_OBJECT,
    ITEM_WIDE_STRING,
    ITEM_ERRNO,
    ITEM_MASK,
} ItemKind;

/* A descriptor's low half. */
typedef enum { PRIVACY_NONE, PRIVACY_PRIVATE, PRIVACY_PUBLIC, PRIVACY_SENSITIVE = 5 } Privacy;

enum { SUMMARY_HAS_PRIVATE = 1, SUMMARY_HAS_NON_SCALAR = 2, HEADER_SIZE = 2, INT_SIZE = 4 };

static const char digits[] = "0123456789";

typedef struct {
    const char *at;
    ExprVec arguments;
    size_t next_argument;
    OsLogLayout *layout;
} FormatReader;

static bool add_item(FormatReader *reader, ItemKind kind, Privacy privacy, OsLogItem item) {
    OsLogLayout *layout = reader->layout;
    if (layout->count == OS_LOG_MOST_ITEMS)
        return false;
    item.descriptor = (uint8_t)(kind << 4 | privacy);
    layout->items[layout->count++] = item;
    layout->size += HEADER_SIZE + item.size;
    layout->summary |= (privacy & PRIVACY_PRIVATE ? SUMMARY_HAS_PRIVATE : 0) |
                       (kind == ITEM_SCALAR ? 0 : SUMMARY_HAS_NON_SCALAR);
    return true;
}

static bool add_argument(FormatReader *reader, ItemKind kind, Privacy privacy) {
    if (reader->next_argument == reader->arguments.count)
        return false;
    const Expr *value = reader->arguments.items[reader->next_argument++];
    return add_item(reader, kind, privacy, (OsLogItem){value, .size = (uint8_t)value->type->size});
}

static bool accept(FormatReader *reader, char character) {
    bool is_next = *reader->at == character;
    reader->at += is_next;
    return is_next;
}

static bool word_is(const char *word, size_t length, const char *wanted) {
    return length == strlen(wanted) && strncmp(word, wanted, length) == 0;
}

/* Reads `public, mask.hash}` and the like. The strictest privacy wins. */
static bool read_annotations(FormatReader *reader, Privacy *privacy) {
    static const char mask_prefix[] = "mask.";
    OsLogItem mask = {.size = sizeof mask.constant};
    do {
        const char *word = reader->at + strspn(reader->at, " ");
        size_t length = strcspn(word, " ,}");
        if (word_is(word, length, "sensitive"))
            *privacy = PRIVACY_SENSITIVE;
        else if (word_is(word, length, "private") && *privacy != PRIVACY_SENSITIVE)
            *privacy = PRIVACY_PRIVATE;
        else if (word_is(word, length, "public") && *privacy == PRIVACY_NONE)
            *privacy = PRIVACY_PUBLIC;
        else if (string_starts_with(word, mask_prefix) && length - strlen(mask_prefix) <= mask.size)
            memcpy(&mask.constant, word + strlen(mask_prefix), length - strlen(mask_prefix));
        reader->at = word + strcspn(word, ",}");
    } while (accept(reader, ','));
    return accept(reader, '}') &&
           (!mask.constant || add_item(reader, ITEM_MASK, PRIVACY_NONE, mask));
}

static ItemKind kind_of_conversion(char conversion) {
    switch (conversion) {
    case 's': return ITEM_STRING;
    case 'S': return ITEM_WIDE_STRING;
    case 'P': return ITEM_POINTER;
    case '@': return ITEM_OBJECT;
    case 'm': return ITEM_ERRNO;
    default: return ITEM_SCALAR;
    }
}

/* From just after the percent sign. A string's or a buffer's precision is its length. */
static bool read_specifier(FormatReader *reader) {
    Privacy privacy = PRIVACY_NONE;
    if (accept(reader, '{') && !read_annotations(reader, &privacy))
        return false;
    reader->at += strspn(reader->at, "-+ #'0");
    if (accept(reader, '*') && !add_argument(reader, ITEM_SCALAR, PRIVACY_NONE))
        return false;
    reader->at += strspn(reader->at, digits);
    bool has_precision = accept(reader, '.'), is_starred = has_precision && accept(reader, '*');
    OsLogItem precision = {.constant = strtoull(reader->at, NULL, 10), .size = INT_SIZE};
    reader->at += strspn(reader->at, digits);
    reader->at += strspn(reader->at, "hlqjztL");

    char conversion = *reader->at;
    if (!conversion || !strchr("diouxXDOUfFeEgGaAcCsSpP@m%", conversion))
        return false;
    reader->at++;
    if (conversion == '%')
        return true;
    ItemKind kind = kind_of_conversion(conversion);
    bool is_counted = kind == ITEM_STRING || kind == ITEM_WIDE_STRING || kind == ITEM_POINTER;
    if (is_starred && !add_argument(reader, is_counted ? ITEM_COUNT : ITEM_SCALAR, PRIVACY_NONE))
        return false;
    if (is_counted && has_precision && !is_starred &&
        !add_item(reader, ITEM_COUNT, privacy, precision))
        return false;
    return kind == ITEM_ERRNO ? add_item(reader, kind, privacy, (OsLogItem){0})
                              : add_argument(reader, kind, privacy);
}

bool os_log_layout(const Expr *call, size_t format, OsLogLayout *layout) {
    const Expr *literal = expr_skip_casts(call->call.args.items[format]);
    if (literal->kind != EXPR_STRING && literal->kind != EXPR_OBJC_STRING)
        return false;
    *layout = (OsLogLayout){.size = HEADER_SIZE};
    FormatReader reader = {literal->string.length ? literal->string.bytes : "", call->call.args,
                           format + 1, layout};
    for (const char *percent = strchr(reader.at, '%'); percent; percent = strchr(reader.at, '%')) {
        reader.at = percent + 1;
        if (!read_specifier(&reader))
            return false;
    }
    return true;
}
