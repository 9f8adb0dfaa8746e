#include "support/json.h"

#include <stdlib.h>
#include <string.h>

/* The length of the character that the text begins with; 0 if there is none. */
static size_t character_length(const char *text) {
    enum { LONGEST = 4 };
    for (size_t length = 1; length <= LONGEST && text[length - 1]; length++) {
        json_t *valid = json_stringn(text, length);
        json_decref(valid);
        if (valid)
            return length;
    }
    return 0;
}

json_t *json_text(Arena *arena, const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    if (string)
        return string;
    Text mended = text_new(arena);
    while (*text) {
        size_t length = character_length(text);
        if (length)
            text_append_bytes(&mended, text, length);
        else
            text_append(&mended, "\xef\xbf\xbd");
        text += length ? length : 1;
    }
    return json_string(mended.data);
}

void json_append(Text *out, json_t *value) {
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(4) | JSON_ENCODE_ANY);
    text_printf(out, "%s\n", text);
    free(text);
    json_decref(value);
}
