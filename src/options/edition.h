/* Editions: whose output we reproduce. There is one lowering, and an edition is a release of clang.
 * Each row of changes.def gives it a flag, which is set if the row spans that release. The flags
 * of clang 22 are all false. */
#ifndef OPTIONS_EDITION_H
#define OPTIONS_EDITION_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Edition {
    const char *name;
    unsigned major;         /* of its release; 0 if it stands for none */
    bool takes_newer_flags; /* it stands for no release, so it need not refuse them */
    bool has_another_llvm;  /* than ours, so our own writer prints it and our passes are not its */
#define CHANGE(name, first, last, summary) bool name;
#define FAULT(name, first, last, summary)
#include "options/changes.def"
    struct {
#define CHANGE(name, first, last, summary)
#define FAULT(name, first, last, summary) bool name;
#include "options/changes.def"
    } fixes;
} Edition;

const Edition *edition_default(void);
/* NULL when there is no such edition. */
const Edition *edition_find(const char *name);
/* That of a release of clang, or NULL. */
const Edition *edition_of_release(unsigned release);
/* Edition 22, but for taking newer flags as the corrected ones do. */
const Edition *edition_without_correction(void);
/* Edition 22 with one correction, after which it is named. NULL past the last. */
const Edition *edition_with_correction(size_t index);

#endif
