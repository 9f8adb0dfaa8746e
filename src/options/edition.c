#include "options/edition.h"

#include "support/text.h"

static const Edition editions[] = {
    {.name = "22"},
    {.name = "3.7", .typed_pointers = true},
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
