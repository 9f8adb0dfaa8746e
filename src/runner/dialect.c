#include "runner/dialect.h"

#include "match/directive.h"

#include <ctype.h>
#include <string.h>

/* Calls that clang 22 makes through @llvm.objc. intrinsics. */
static const char *const arc_entry_points[] = {
    "@objc_retain",   "@objc_release",  "@objc_autorelease", "@objc_storeStrong",
    "@objc_initWeak", "@objc_loadWeak", "@objc_storeWeak",   "@objc_destroyWeak",
    "@objc_copyWeak", "@objc_moveWeak", "@objc_unsafeClaim", "@clang.arc.use",
};

typedef struct {
    bool typed_pointers;
    bool old_hint; /* counts only in the absence of anything modern */
    bool modern;
} Evidence;

static bool has_opaque_pointer(const char *pattern) {
    for (const char *at = pattern; (at = strstr(at, "ptr")); at++)
        if ((at == pattern || strchr(" \t([{<,:|}", at[-1])) && !byte_is_in_prefix(at[3]) &&
            at[3] != '.')
            return true;
    return false;
}

/* Steps over a regular expression, a variable or a string, where a star is not a type's. */
static const char *skip_opaque_part(const char *at) {
    static const struct {
        const char *opening, *closing;
    } parts[] = {{"{{", "}}"}, {"[[", "]]"}, {"\"", "\""}};
    for (size_t i = 0; i < COUNT(parts); i++)
        if (string_starts_with(at, parts[i].opening)) {
            const char *closing = strstr(at + strlen(parts[i].opening), parts[i].closing);
            return closing ? closing + strlen(parts[i].closing) : strchr(at, '\0');
        }
    return at + 1;
}

/* A star that ends a type: i8*, %struct.S*, [[T]]*, void ()*. In assembly (`callq *%rax`), C
 * (`int *p`) and comments, it has a space before it or a name after it. */
static bool has_typed_pointer(const char *pattern) {
    for (const char *at = pattern; *at; at = skip_opaque_part(at)) {
        if (*at != '*' || at == pattern)
            continue;
        char after = at[strspn(at, "*")];
        if ((isalnum((unsigned char)at[-1]) || strchr("_]})>\"", at[-1])) &&
            (!after || strchr(" \t,)]>{", after)))
            return true;
    }
    return false;
}

static void weigh(const char *pattern, bool negative, Evidence *evidence) {
    bool typed = has_typed_pointer(pattern);
    /* A -NOT line can outlive its dialect, since it goes on passing. */
    evidence->typed_pointers |= typed && !negative;
    evidence->old_hint |= typed;
    for (size_t i = 0; i < COUNT(arc_entry_points); i++)
        evidence->old_hint |= strstr(pattern, arc_entry_points[i]) != NULL;
    evidence->modern |= has_opaque_pointer(pattern) || strstr(pattern, "llvm.objc.");
}

const Edition *dialect_edition(Arena *arena, const Text *source, const StringVec *prefixes) {
    Evidence evidence = {0};
    StringVec comments = {0};
    strings_append(arena, &comments, (const char *[]){"COM", "RUN"}, 2);
    for (Span rest = span_of_text(source); !span_is_empty(rest);) {
        Span line = span_take_line(&rest);
        FoundDirective found = directive_find(line, prefixes, &comments);
        if (found.start)
            weigh(arena_strndup(arena, found.rest, (size_t)(line.end - found.rest)),
                  found.kind == DIRECTIVE_NOT, &evidence);
    }
    bool old = evidence.typed_pointers || (evidence.old_hint && !evidence.modern);
    return old ? edition_find("3.7") : edition_default();
}
