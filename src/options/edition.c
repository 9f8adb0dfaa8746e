#include "options/edition.h"

#include "support/text.h"

#include <llvm/Config/llvm-config.h>

#define QUOTE(text) #text
#define NAME_OF(release) QUOTE(release)

static const Edition editions[] = {
#define RELEASE 22
#include "options/release.def"
#define RELEASE 23
#include "options/release.def"
#define RELEASE 21
#include "options/release.def"
#define RELEASE 20
#include "options/release.def"
#define RELEASE 19
#include "options/release.def"
#define RELEASE 3.7
#include "options/release.def"
    {
        .name = "spec",
        .takes_newer_flags = true,
#define CHANGE(name, first, last, summary)
#define FAULT(name, first, last, summary) .fixes.name = true,
#include "options/changes.def"
    },
};

static const Edition singly_corrected[] = {
#define CHANGE(name, first, last, summary)
#define FAULT(fix, first, last, summary)                                                           \
    {.name = #fix, .takes_newer_flags = true, .fixes.fix = true},
#include "options/changes.def"

};

const Edition *edition_default(void) {
    return &editions[0];
}

const Edition *edition_find(const char *name) {
    for (size_t i = 0; i < COUNT(editions); i++)
        if (string_equal(editions[i].name, name))
            return &editions[i];
    return NULL;
}

const Edition *edition_of_release(unsigned release) {
    for (size_t i = 0; i < COUNT(editions); i++) {
        unsigned own;
        if (string_to_unsigned(editions[i].name, &own) && own == release)
            return &editions[i];
    }
    return NULL;
}

const Edition *edition_without_correction(void) {
    static const Edition uncorrected = {.name = "22", .takes_newer_flags = true};
    return &uncorrected;
}

const Edition *edition_with_correction(size_t index) {
    return index < COUNT(singly_corrected) ? &singly_corrected[index] : NULL;
}
