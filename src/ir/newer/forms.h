/* The two halves of ir/newer.h. */
#ifndef IR_NEWER_FORMS_H
#define IR_NEWER_FORMS_H

#include "ir/newer.h"

/* With `is_newer`, the text is known to be a newer release's, so an unknown word among a function's
 * attributes is a new attribute and no slip of the pen. */
void downgrade_text(const char *text, size_t length, bool is_newer, Text *out);

bool is_bitcode(const char *bytes, size_t length);
unsigned bitcode_release(const char *bytes, size_t length);
bool downgrade_bitcode(const char *bytes, size_t length, Text *out);

#endif
