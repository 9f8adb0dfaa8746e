/* IR from a release after the LLVM that we link, put into terms that our LLVM reads. LLVM itself
 * upgrades older IR, but never newer.
 *
 * Numbers keep their values. An attribute that our LLVM lacks becomes a string attribute, such as
 * "dead_on_return"="8", so that a comparison still sees it and no pass relies on it. Only what no
 * judge looks at is dropped. Whatever else is unknown stays, for LLVM's reader to report. */
#ifndef IR_NEWER_H
#define IR_NEWER_H

#include "support/text.h"

enum { OLDEST_READABLE_RELEASE = 13, NEWEST_READABLE_RELEASE = 23 };

/* The release of LLVM that wrote the bitcode, or of the clang that the text names. 0 if it is not
 * said, or if it is Apple's, whose numbers are its own. */
unsigned ir_producer_release(const char *bytes, size_t length);

/* The same for any text that holds "clang version N", as the answer to --version does. */
unsigned clang_release_in(const char *text, size_t length);

/* Appends the converted text or bitcode. Text keeps its line numbers. Returns false if the bitcode
 * is damaged. */
bool ir_downgrade(const char *bytes, size_t length, Text *out);

#endif
