#include "support/json.h"

#include "support/utf8.h"

#include <stdlib.h>

json_t *json_text(Arena *arena, const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    return string ? string : json_string(utf8_sanitize(arena, text, NULL));
}

void json_append(Text *out, json_t *value) {
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(4) | JSON_ENCODE_ANY);
    text_printf(out, "%s\n", text);
    free(text);
    json_decref(value);
}
