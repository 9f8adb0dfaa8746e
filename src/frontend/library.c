/* The attributes that clang gives to functions that it knows. They are all anonymous to libclang:
 * one without a location marks the function as known, and the others lie at its name. All but
 * `nothrow` follow from the name, so `nothrow` is there when one is left over. */
#include "frontend/attributes.h"
#include "frontend/tokens.h"

#include <string.h>

static const struct {
    const char *name;
    unsigned size[2];
    bool takes_alignment;
} allocators[] = {
    {"malloc", {1, 0}, false},  {"calloc", {1, 2}, false},       {"realloc", {2, 0}, false},
    {"memalign", {2, 0}, true}, {"aligned_alloc", {2, 0}, true},
};

static const char *const returning_twice[] = {
    "setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "savectx", "vfork", "getcontext",
};

static bool takes_format(const char *name) {
    return strstr(name, "printf") || strstr(name, "scanf") || string_starts_with(name, "NSLog") ||
           string_starts_with(name, "os_log_format");
}

/* Adds the attributes that the name implies, and returns how many clang adds for them. */
static int add_by_name(const char *name, Attributes *attributes) {
    for (size_t i = 0; i < COUNT(returning_twice); i++) {
        if (string_equal(name, returning_twice[i])) {
            attribute_add(attributes, ATTR_RETURNS_TWICE);
            return 1;
        }
    }
    for (size_t i = 0; i < COUNT(allocators); i++) {
        if (string_equal(name, allocators[i].name)) {
            attribute_add(attributes, ATTR_ALLOC_SIZE);
            memcpy(attributes->alloc_size, allocators[i].size, sizeof attributes->alloc_size);
            if (allocators[i].takes_alignment)
                attributes->alloc_align = 1;
            return 1 + allocators[i].takes_alignment;
        }
    }
    return takes_format(name);
}

bool import_builtin_attributes(Importer *im, CXCursor function, Attributes *attributes) {
    if (!clang_Cursor_hasAttrs(function))
        return false;
    const char *name = cursor_name(im->scratch, function);
    CXSourceLocation at_name = clang_getCursorLocation(function);
    CursorVec children = cursor_children(im->scratch, function);
    bool is_known = false;
    int implied = 0;
    for (size_t i = 0; i < children.count; i++) {
        if (children.items[i].kind != CXCursor_UnexposedAttr)
            continue;
        CXSourceLocation location = clang_getCursorLocation(children.items[i]);
        const char *token = token_at(im->scratch, children.items[i]);
        is_known |= !*token;
        implied += (*token && clang_equalLocations(location, at_name)) ||
                   string_equal(token, "format") || string_equal(token, "__format__");
    }
    if (!is_known)
        return false;
    const char *prefix = "__builtin_";
    bool is_prefixed = string_starts_with(name, prefix);
    if (implied > add_by_name(is_prefixed ? name + strlen(prefix) : name, attributes))
        attribute_add(attributes, ATTR_NOTHROW);
    return true;
}
