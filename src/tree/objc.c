#include "tree/objc.h"

#include <string.h>

typedef struct {
    const char *word;
    MethodFamily family;
} FamilyWord;

static const FamilyWord whole_selectors[] = {
    {"autorelease", FAMILY_AUTORELEASE},
    {"dealloc", FAMILY_DEALLOC},
    {"finalize", FAMILY_FINALIZE},
    {"release", FAMILY_RELEASE},
    {"retain", FAMILY_RETAIN},
    {"retainCount", FAMILY_RETAIN_COUNT},
    {"self", FAMILY_SELF},
    {"initialize", FAMILY_INITIALIZE},
};

static const FamilyWord first_words[] = {
    {"alloc", FAMILY_ALLOC}, {"copy", FAMILY_COPY},
    {"init", FAMILY_INIT},   {"mutableCopy", FAMILY_MUTABLE_COPY},
    {"new", FAMILY_NEW},
};

MethodFamily selector_family(const char *selector) {
    for (size_t i = 0; i < COUNT(whole_selectors); i++)
        if (string_equal(selector, whole_selectors[i].word))
            return whole_selectors[i].family;
    if (string_starts_with(selector, "performSelector:") ||
        string_starts_with(selector, "performSelectorInBackground:") ||
        string_starts_with(selector, "performSelectorOnMainThread:"))
        return FAMILY_PERFORM_SELECTOR;

    selector += strspn(selector, "_");
    for (size_t i = 0; i < COUNT(first_words); i++) {
        if (!string_starts_with(selector, first_words[i].word))
            continue;
        char next = selector[strlen(first_words[i].word)];
        if (next < 'a' || next > 'z')
            return first_words[i].family;
    }
    return FAMILY_NONE;
}

size_t selector_argument_count(const char *selector) {
    size_t count = 0;
    for (; *selector; selector++)
        count += *selector == ':';
    return count;
}

const char *method_full_name(Arena *arena, const MethodDecl *method) {
    const char *category = method->category_name;
    return arena_printf(
        arena, "%c[%s%s %s]", method->is_instance ? '-' : '+', method->interface->name,
        category && *category ? arena_printf(arena, "(%s)", category) : "", method->selector);
}

bool class_inherits_from(const ClassDecl *interface, const ClassDecl *ancestor) {
    while (interface && interface != ancestor)
        interface = interface->superclass;
    return interface != NULL;
}
