/* The two things that every JSON report needs beyond jansson itself. */
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include "support/text.h"

#include <jansson.h>

/* A string for any bytes: those that are not UTF-8 become U+FFFD. NULL becomes null. */
json_t *json_text(Arena *arena, const char *text);

/* Appends the value, indented and with a final newline, and frees it. */
void json_append(Text *out, json_t *value);

#endif
