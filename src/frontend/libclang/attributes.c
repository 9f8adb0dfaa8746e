/* An attribute is a child cursor of its declaration, and nearly always of the kind "unexposed". Its
 * name is the token at its location, which attribute_table.c gives a meaning. Its arguments are cut
 * out of the declaration as clang prints it, where macros are already expanded. Attributes that
 * clang adds by itself have no token of their own, and are known by where they lie. */
#include "frontend/libclang/attributes.h"

#include "frontend/libclang/attribute_table.h"
#include "frontend/libclang/scope.h"
#include "frontend/libclang/spelling.h"

#include <string.h>

enum { DEFAULT_PRIORITY = 65535 };

static const char *without_underscores(Arena *arena, const char *name) {
    size_t length = strlen(name);
    bool is_wrapped = length > 4 && string_starts_with(name, "__") && string_ends_with(name, "__");
    return is_wrapped ? arena_strndup(arena, name + 2, length - 4) : name;
}

static const char *attribute_name(Arena *arena, CXCursor attribute) {
    const char *name = without_underscores(arena, token_at(arena, attribute));
    if (!string_equal(name, "clang") && !string_equal(name, "gnu"))
        return name;
    CXSourceRange extent = clang_getCursorExtent(attribute);
    TokenVec tokens = tokens_between(arena, clang_Cursor_getTranslationUnit(attribute),
                                     clang_getRangeStart(extent), clang_getRangeEnd(extent));
    return token_is(&tokens, 1, "::") && tokens.count > 2
               ? without_underscores(arena, tokens.items[2].text)
               : name;
}

typedef struct {
    Importer *im;
    CXCursor declaration;
    Attributes *attributes;
    const VarVec *params;
    AlignmentEvaluator *evaluate; /* NULL if no arguments are read */
    CXCursor attribute;           /* the one being read */
} Reading;

static void mark_unsupported(const Reading *reading) {
    reading->attributes->unsupported = attribute_name(reading->im->arena, reading->attribute);
}

static StringVec printed_arguments(const Reading *reading) {
    Arena *arena = reading->im->scratch;
    return spelling_attribute_arguments(arena, cursor_print(arena, reading->declaration),
                                        attribute_name(arena, reading->attribute));
}

/* NULL if a macro may supply them. */
static const char *spelled_arguments(const Reading *reading) {
    Importer *im = reading->im;
    TokenVec tokens =
        tokens_leading(im->scratch, im->source, clang_getCursorLocation(reading->attribute), 2);
    if (!token_is(&tokens, 1, "("))
        return "";
    tokens = tokens_through(im->scratch, reading->attribute, ")");
    TokenVec inner = {.items = tokens.items + 1, .count = tokens.count - 1};
    bool is_final = tokens.count && !scope_may_expand(im, reading->attribute, &inner);
    return is_final ? spelling_parenthesized(im->scratch, &tokens, 1) : NULL;
}

/* Empty for an inherited attribute, whose own declaration supplies its arguments. */
static StringVec find_arguments(const Reading *reading) {
    enum CXCursorKind kind = reading->declaration.kind;
    bool is_block = kind == CXCursor_UnexposedDecl;
    if (!is_block && kind != CXCursor_ObjCProtocolDecl && kind != CXCursor_ObjCInterfaceDecl &&
        kind != CXCursor_ObjCPropertyDecl)
        return printed_arguments(reading);
    /* Clang prints the attributes of no block, protocol or property. */
    StringVec found =
        kind == CXCursor_ObjCInterfaceDecl ? printed_arguments(reading) : (StringVec){0};
    const char *text = found.count ? NULL : spelled_arguments(reading);
    if (text)
        vec_push(reading->im->scratch, &found, text);
    if (!found.count)
        mark_unsupported(reading);
    return found;
}

static void read_word(const Reading *reading, const char **word) {
    StringVec arguments = find_arguments(reading);
    if (!arguments.count)
        return;
    *word = spelling_word(reading->im->arena, arguments.items[0]);
    if (!*word)
        mark_unsupported(reading);
}

static void read_alignment(const Reading *reading) {
    StringVec arguments = find_arguments(reading);
    for (size_t i = 0; i < arguments.count; i++) {
        unsigned align = reading->evaluate(reading->im, arguments.items[i]);
        if (!align)
            mark_unsupported(reading);
        if (align > reading->attributes->aligned)
            reading->attributes->aligned = align;
    }
}

static void read_nonnull(const Reading *reading) {
    const VarVec *params = reading->params;
    CXCursor function = reading->declaration;
    bool counts_this = function.kind == CXCursor_Constructor ||
                       (function.kind == CXCursor_CXXMethod && !clang_CXXMethod_isStatic(function));
    unsigned first = 1 + counts_this;
    StringVec arguments = find_arguments(reading);
    for (size_t i = 0; i < arguments.count; i++) {
        const char *text = arguments.items[i];
        for (size_t j = 0; !*text && j < params->count; j++)
            if (type_is_pointer(params->items[j]->type))
                attribute_add(&params->items[j]->attributes, ATTR_NONNULL);
        for (unsigned position; (position = spelling_next_number(&text));)
            if (position - first < params->count)
                attribute_add(&params->items[position - first]->attributes, ATTR_NONNULL);
    }
}

static void read_numbers(const Reading *reading, unsigned *numbers, size_t count) {
    StringVec arguments = find_arguments(reading);
    if (!arguments.count)
        return;
    const char *text = arguments.items[0];
    for (size_t i = 0; i < count && *text; i++)
        numbers[i] = spelling_next_number(&text);
    if (*text)
        mark_unsupported(reading);
}

static bool is_introduced_later(Importer *im, const CXPlatformAvailability *availability) {
    const Target *target = &im->options->target;
    const char *platform = clang_getCString(availability->Platform);
    CXVersion introduced = availability->Introduced;
    if (!platform_is_target(platform, target) || introduced.Major < 0)
        return false;
    Version version = {introduced.Major, introduced.Minor < 0 ? 0 : introduced.Minor,
                       introduced.Subminor < 0 ? 0 : introduced.Subminor};
    return !version_at_least(target->os_version, version);
}

static void read_availability(const Reading *reading) {
    CXPlatformAvailability platforms[16];
    int count = clang_getCursorPlatformAvailability(reading->declaration, NULL, NULL, NULL, NULL,
                                                    platforms, COUNT(platforms));
    for (int i = 0; i < count && i < (int)COUNT(platforms); i++) {
        if (is_introduced_later(reading->im, &platforms[i]))
            attribute_add(reading->attributes, ATTR_WEAK_IMPORT);
        clang_disposeCXPlatformAvailability(&platforms[i]);
    }
}

static DeclaredVisibility visibility_named(const char *name) {
    return string_equal(name, "default")  ? DECLARED_VISIBILITY_DEFAULT
           : string_equal(name, "hidden") ? DECLARED_VISIBILITY_HIDDEN
                                          : DECLARED_VISIBILITY_PROTECTED;
}

static void read_argument(const Reading *reading, AttributeArgument argument) {
    Attributes *attributes = reading->attributes;
    Importer *im = reading->im;
    switch (argument) {
    case ARGUMENT_NONE: break;
    case ARGUMENT_ALIAS: read_word(reading, &attributes->alias); break;
    case ARGUMENT_ALIGNMENT: read_alignment(reading); break;
    case ARGUMENT_ALLOC_ALIGN: read_numbers(reading, &attributes->alloc_align, 1); break;
    case ARGUMENT_ALLOC_SIZE: read_numbers(reading, attributes->alloc_size, 2); break;
    case ARGUMENT_ASM_LABEL:
        attributes->asm_label = cursor_name(im->arena, reading->attribute);
        break;
    case ARGUMENT_AVAILABILITY: read_availability(reading); break;
    case ARGUMENT_CLEANUP: read_word(reading, &attributes->cleanup); break;
    case ARGUMENT_METHOD_FAMILY: read_word(reading, &attributes->method_family); break;
    case ARGUMENT_RUNTIME_NAME: read_word(reading, &attributes->runtime_name); break;
    case ARGUMENT_SECTION: read_word(reading, &attributes->section); break;
    case ARGUMENT_NONNULL:
        if (reading->params)
            read_nonnull(reading);
        break;
    case ARGUMENT_PRIORITY:
        if (!attributes->priority)
            attributes->priority = DEFAULT_PRIORITY;
        read_numbers(reading, &attributes->priority, 1);
        break;
    case ARGUMENT_VISIBILITY:
        attributes->visibility = visibility_named(cursor_name(im->scratch, reading->attribute));
        break;
    }
}

static bool lies_at_name(CXCursor attribute, CXCursor declaration) {
    CXSourceLocation location = clang_getCursorLocation(attribute);
    return clang_equalLocations(location, clang_getCursorLocation(declaration)) ||
           clang_equalLocations(location,
                                clang_getCursorLocation(clang_getCanonicalCursor(declaration)));
}

/* The attribute of `#pragma unused(x)` lies at the name in the pragma, after the variable's first
 * declaration. One that is written on a variable of its own name is printed with it. */
static bool is_from_unused_pragma(const Reading *reading) {
    Arena *arena = reading->im->scratch;
    CXCursor attribute = reading->attribute, declaration = reading->declaration;
    if (declaration.kind != CXCursor_VarDecl && declaration.kind != CXCursor_ParmDecl)
        return false;
    const char *name = token_at(arena, attribute);
    return string_equal(name, cursor_name(arena, declaration)) && !string_equal(name, "weak") &&
           cursor_comes_before(clang_getCanonicalCursor(declaration), attribute) &&
           !printed_arguments(reading).count;
}

/* An attribute that clang adds by itself has no location, or lies at the declaration's name or at a
 * method's start. That of an earlier `#pragma weak` lies at the name in the pragma. */
static bool find_meaning(const Reading *reading, AttributeMeaning *meaning) {
    Importer *im = reading->im;
    CXCursor attribute = reading->attribute, declaration = reading->declaration;
    if (attribute_meaning_by_kind(attribute.kind, meaning) ||
        lies_at_name(attribute, declaration) || is_from_unused_pragma(reading))
        return true;
    if (declaration.kind == CXCursor_ParmDecl &&
        lies_at_name(attribute, clang_getCursorSemanticParent(declaration)))
        return true; /* the `lifetimebound` that clang infers for the library's views */
    const char *name = attribute_name(im->scratch, attribute);
    if (attribute_meaning_by_name(name, meaning) || !*name || *name == '-' || *name == '+')
        return true;
    if (!string_equal(token_at(im->scratch, attribute), token_at(im->scratch, declaration)))
        return false;
    bool has_symbol =
        declaration.kind == CXCursor_FunctionDecl || declaration.kind == CXCursor_VarDecl;
    return !has_symbol || function_is_builtin(im, declaration) ||
           attribute_meaning_by_name("weak", meaning);
}

static unsigned linkage_facts(const Attributes *attributes) {
    return attributes->visibility << 3 | (attributes->section != NULL) << 2 |
           attribute_has(attributes, ATTR_WEAK) << 1 | attribute_has(attributes, ATTR_WEAK_IMPORT);
}

static bool is_given_after(const Importer *im, const void *fact, CXSourceLocation place) {
    const CXSourceLocation *given = map_get_pointer(&im->given_at, fact);
    return given && clang_isBeforeInTranslationUnit(place, *given);
}

bool linkage_is_given_after(const Importer *im, const Attributes *attributes,
                            CXSourceLocation place) {
    return is_given_after(im, &attributes->visibility, place);
}

bool alignment_is_given_after(const Importer *im, const Attributes *attributes,
                              CXSourceLocation place) {
    return is_given_after(im, &attributes->aligned, place);
}

static void note_given(const Reading *reading, const void *fact) {
    Importer *im = reading->im;
    CXSourceLocation location = clang_getCursorLocation(reading->attribute);
    if (reading->evaluate && import_location(im, location).file)
        map_put_pointer(im->scratch, &im->given_at, fact,
                        arena_copy(im->scratch, &location, sizeof location));
}

/* Attributes come first among a declaration's children. */
static enum CXChildVisitResult read_attribute(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    Reading *reading = data;
    if (!clang_isAttribute(child.kind))
        return CXChildVisit_Break;
    reading->attribute = child;
    AttributeMeaning meaning;
    if (!find_meaning(reading, &meaning))
        mark_unsupported(reading);
    if (reading->im->options->edition->ignores_noescape)
        meaning.flags &= ~(UINT64_C(1) << ATTR_NOESCAPE);
    if (reading->im->options->edition->ignores_external_retention)
        meaning.flags &= ~(UINT64_C(1) << ATTR_EXTERNALLY_RETAINED);
    unsigned linkage_before = linkage_facts(reading->attributes);
    unsigned alignment_before = reading->attributes->aligned;
    reading->attributes->flags |= meaning.flags;
    if (reading->evaluate)
        read_argument(reading, meaning.argument);
    if (linkage_facts(reading->attributes) != linkage_before)
        note_given(reading, &reading->attributes->visibility);
    if (reading->attributes->aligned != alignment_before)
        note_given(reading, &reading->attributes->aligned);
    return CXChildVisit_Continue;
}

void attributes_read(Importer *im, CXCursor declaration, Attributes *attributes,
                     const VarVec *params, AlignmentEvaluator *evaluate) {
    Reading reading = {im, declaration, attributes, params, .evaluate = evaluate};
    if (clang_Cursor_hasAttrs(declaration))
        clang_visitChildren(declaration, read_attribute, &reading);
}

Attributes import_flag_attributes(Importer *im, CXCursor declaration) {
    Attributes attributes = {0};
    attributes_read(im, declaration, &attributes, NULL, NULL);
    return attributes;
}

/* Of the functions with C++ linkage, only a few templates of namespace std are built in. Others may
 * have a like attribute, such as the one that clang infers for a body that only throws. */
static bool may_be_builtin(Importer *im, CXCursor function) {
    static const char *const casts[] = {"move",         "move_if_noexcept", "forward",
                                        "forward_like", "as_const",         "addressof",
                                        "__addressof"};
    if (im->options->language != LANGUAGE_OBJCXX)
        return true;
    const char *name = cursor_name(im->scratch, function);
    const char *symbol = string_take(im->scratch, clang_Cursor_getMangling(function));
    for (size_t i = 0; i < COUNT(casts); i++)
        if (string_equal(name, casts[i]) && strstr(symbol, "St"))
            return true;
    return !strstr(symbol, "_Z");
}

/* The attribute that says so is the only one on a function that has no location. */
bool function_is_builtin(Importer *im, CXCursor function) {
    if (!clang_Cursor_hasAttrs(function))
        return false;
    CursorVec children = cursor_children(im->scratch, function);
    for (size_t i = 0; i < children.count; i++)
        if (children.items[i].kind == CXCursor_UnexposedAttr &&
            !*token_at(im->scratch, children.items[i]))
            return may_be_builtin(im, function);
    return false;
}

bool platform_is_target(const char *platform, const Target *target) {
    static const struct {
        const char *name;
        Os os;
    } platforms[] = {
        {"macos", OS_MACOS},     {"macosx", OS_MACOS}, {"ios", OS_IOS},       {"tvos", OS_TVOS},
        {"watchos", OS_WATCHOS}, {"xros", OS_XROS},    {"visionos", OS_XROS},
    };
    if (target->environment == ENVIRONMENT_CATALYST)
        return strcasecmp(platform, "maccatalyst") == 0;
    for (size_t i = 0; i < COUNT(platforms); i++)
        if (strcasecmp(platform, platforms[i].name) == 0)
            return platforms[i].os == target->os;
    return false;
}
