#include "frontend/attributes.h"

#include "frontend/tokens.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_PRIORITY = 65535 };

static const struct {
    const char *name;
    Attribute attribute;
} flag_names[] = {
    {"_Noreturn", ATTR_NORETURN},
    {"alloc_size", ATTR_ALLOC_SIZE},
    {"always_inline", ATTR_ALWAYS_INLINE},
    {"arc_cf_code_audited", ATTR_CF_AUDITED_TRANSFER},
    {"blocks", ATTR_BLOCKS},
    {"cf_audited_transfer", ATTR_CF_AUDITED_TRANSFER},
    {"cf_consumed", ATTR_CF_CONSUMED},
    {"cf_returns_not_retained", ATTR_CF_RETURNS_NOT_RETAINED},
    {"cf_returns_retained", ATTR_CF_RETURNS_RETAINED},
    {"cold", ATTR_COLD},
    {"common", ATTR_COMMON},
    {"constructor", ATTR_CONSTRUCTOR},
    {"destructor", ATTR_DESTRUCTOR},
    {"disable_tail_calls", ATTR_DISABLE_TAIL_CALLS},
    {"flatten", ATTR_FLATTEN},
    {"gnu_inline", ATTR_GNU_INLINE},
    {"hot", ATTR_HOT},
    {"leaf", ATTR_LEAF},
    {"malloc", ATTR_MALLOC},
    {"may_alias", ATTR_MAY_ALIAS},
    {"minsize", ATTR_MINSIZE},
    {"no_stack_protector", ATTR_NO_STACK_PROTECTOR},
    {"nocommon", ATTR_NOCOMMON},
    {"noescape", ATTR_NOESCAPE},
    {"noinline", ATTR_NOINLINE},
    {"nonnull", ATTR_NONNULL},
    {"noreturn", ATTR_NORETURN},
    {"not_tail_called", ATTR_NOT_TAIL_CALLED},
    {"nothrow", ATTR_NOTHROW},
    {"objc_class_stub", ATTR_OBJC_CLASS_STUB},
    {"objc_direct", ATTR_OBJC_DIRECT},
    {"objc_direct_members", ATTR_OBJC_DIRECT_MEMBERS},
    {"objc_externally_retained", ATTR_EXTERNALLY_RETAINED},
    {"objc_method_family", ATTR_METHOD_FAMILY},
    {"objc_non_runtime_protocol", ATTR_OBJC_NON_RUNTIME_PROTOCOL},
    {"objc_nonlazy_class", ATTR_OBJC_NONLAZY_CLASS},
    {"optnone", ATTR_OPTNONE},
    {"overloadable", ATTR_OVERLOADABLE},
    {"retain", ATTR_RETAIN},
    {"returns_nonnull", ATTR_RETURNS_NONNULL},
    {"returns_twice", ATTR_RETURNS_TWICE},
    {"transparent_union", ATTR_TRANSPARENT_UNION},
    {"used", ATTR_USED},
    {"weak", ATTR_WEAK},
    {"weak_import", ATTR_WEAK_IMPORT},
};

static const struct {
    enum CXCursorKind kind;
    Attribute attribute;
} flag_kinds[] = {
    {CXCursor_NSConsumed, ATTR_NS_CONSUMED},
    {CXCursor_NSConsumesSelf, ATTR_NS_CONSUMES_SELF},
    {CXCursor_NSReturnsRetained, ATTR_NS_RETURNS_RETAINED},
    {CXCursor_NSReturnsNotRetained, ATTR_NS_RETURNS_NOT_RETAINED},
    {CXCursor_NSReturnsAutoreleased, ATTR_NS_RETURNS_AUTORELEASED},
    {CXCursor_ObjCPreciseLifetime, ATTR_PRECISE_LIFETIME},
    {CXCursor_ObjCReturnsInnerPointer, ATTR_RETURNS_INNER_POINTER},
    {CXCursor_ObjCException, ATTR_OBJC_EXCEPTION},
    {CXCursor_ObjCRuntimeVisible, ATTR_OBJC_RUNTIME_VISIBLE},
    {CXCursor_ObjCNSObject, ATTR_NSOBJECT},
    {CXCursor_ConstAttr, ATTR_CONST},
    {CXCursor_PureAttr, ATTR_PURE},
    {CXCursor_PackedAttr, ATTR_PACKED},
    {CXCursor_DLLImport, ATTR_DLLIMPORT},
    {CXCursor_DLLExport, ATTR_DLLEXPORT},
};

/* Attributes that leave the IR alone, or whose effect is already in a type. A final `*` stands for
 * any ending. Whatever is in none of this file's tables is refused. */
static const char *const inert_names[] = {
    "acquire*",
    "analyzer_noreturn",
    "argument_with_type_tag",
    "artificial",
    "assert_*",
    "called_once",
    "capability",
    "cf_unknown_transfer",
    "consumable",
    "counted_by",
    "deprecated",
    "diagnose_*",
    "enable_if",
    "enforce_tcb*",
    "enum_extensibility",
    "exclusive_*",
    "external_source_symbol",
    "flag_enum",
    "format*",
    "guarded_*",
    "ib*",
    "lifetimebound",
    "lock*",
    "maybe_unused",
    "mode",
    "no_instrument_function",
    "no_sanitize*",
    "no_thread_safety_analysis",
    "nodebug",
    "nodiscard",
    "nonstring",
    "ns_error_domain",
    "objc_arc_weak_reference_unavailable",
    "objc_boxable",
    "objc_bridge*",
    "objc_designated_initializer",
    "objc_independent_class",
    "objc_ownership",
    "objc_protocol_requires_explicit_implementation",
    "objc_requires_*",
    "objc_root_class",
    "objc_subclassing_restricted",
    "os_*",
    "ownership_*",
    "pointer_with_type_tag",
    "pt_guarded_*",
    "release_*",
    "requires_*",
    "sentinel",
    "shared_*",
    "swift_async*",
    "swift_attr",
    "swift_bridge*",
    "swift_error",
    "swift_name",
    "swift_newtype",
    "swift_objc_members",
    "swift_private",
    "swift_wrapper",
    "try_acquire_*",
    "type_tag_for_datatype",
    "unavailable",
    "uninitialized",
    "unlock_function",
    "unsafe_buffer_usage",
    "unused",
    "warn_unused*",
};

static bool is_inert(const char *name) {
    for (size_t i = 0; i < COUNT(inert_names); i++) {
        size_t length = strcspn(inert_names[i], "*");
        if (strncmp(name, inert_names[i], length) == 0 && (inert_names[i][length] || !name[length]))
            return true;
    }
    return false;
}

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
    bool reads_arguments;
} Reading;

/* The argument text of each use of the attribute that the declaration itself has; "" for a use
 * without arguments. Attributes inside brackets belong to parameters or members. */
static StringVec find_arguments(const Reading *reading, const char *name) {
    Arena *arena = reading->im->scratch;
    const char *text = cursor_print(arena, reading->declaration);
    TokenVec tokens = tokens_from_text(arena, text);
    StringVec found = {0};
    int depth = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        depth += token_nesting(tokens.items[i]);
        bool is_bracketed =
            depth == 2 && i >= 3 &&
            (token_is(&tokens, i - 3, "__attribute__") || token_is(&tokens, i - 1, ":"));
        bool is_keyword = depth == 0 && token_is(&tokens, i + 1, "(") && strstr(name, "lignas");
        if (!token_is(&tokens, i, name) || !(is_bracketed || is_keyword))
            continue;
        size_t end = i + 1;
        for (int inner = token_is(&tokens, end, "("); inner > 0 && end + 1 < tokens.count;)
            inner += token_nesting(tokens.items[++end]);
        unsigned start = end > i + 1 ? tokens.items[i + 1].offset + 1 : 0;
        vec_push(arena, &found,
                 start ? arena_strndup(arena, text + start, tokens.items[end].offset - start) : "");
    }
    return found;
}

static void mark_unsupported(const Reading *reading, const char *name) {
    reading->attributes->unsupported = arena_strdup(reading->im->arena, name);
}

/* Clang prints neither an inherited attribute nor any of a protocol's, so those are read where they
 * are spelled. */
static const char *spelled_argument(const Reading *reading, CXCursor attribute, bool is_string) {
    Importer *im = reading->im;
    TokenVec tokens = tokens_through(im->scratch, attribute, ")");
    if (tokens.count != 4)
        return NULL;
    const char *word = tokens.items[2].text;
    bool is_final = is_string
                        ? *word == '"'
                        : cursor_is_spelled_in_place(attribute) && !importer_is_macro(im, word);
    return is_final ? word : NULL;
}

static void read_word(const Reading *reading, CXCursor attribute, const char *name,
                      const char **word) {
    StringVec arguments = find_arguments(reading, name);
    bool is_string =
        word != &reading->attributes->cleanup && word != &reading->attributes->method_family;
    const char *text =
        arguments.count ? arguments.items[0] : spelled_argument(reading, attribute, is_string);
    if (text)
        *word = arena_strndup(reading->im->arena, text + (*text == '"'),
                              strlen(text) - 2 * (*text == '"'));
    else if (!*word && !cursor_is_method(reading->declaration))
        mark_unsupported(reading, name);
}

static void read_alignment(const Reading *reading, const char *name) {
    StringVec arguments = find_arguments(reading, name);
    for (size_t i = 0; i < arguments.count; i++) {
        unsigned align = alignment_from_text(reading->im, arguments.items[i]);
        if (!align)
            mark_unsupported(reading, name);
        if (align > reading->attributes->aligned)
            reading->attributes->aligned = align;
    }
}

/* Reads the next of "1, 2", or 0 at the end. */
static unsigned next_number(const char **text) {
    char *end;
    unsigned long number = strtoul(*text + strspn(*text, ", "), &end, 10);
    *text = end;
    return number;
}

static void read_nonnull(const Reading *reading) {
    const VarVec *params = reading->params;
    StringVec arguments = find_arguments(reading, "nonnull");
    for (size_t i = 0; i < arguments.count; i++) {
        const char *text = arguments.items[i];
        for (size_t j = 0; !*text && j < params->count; j++)
            if (type_is_pointer(params->items[j]->type))
                attribute_add(&params->items[j]->attributes, ATTR_NONNULL);
        for (unsigned position; (position = next_number(&text));)
            if (position <= params->count)
                attribute_add(&params->items[position - 1]->attributes, ATTR_NONNULL);
    }
}

static void read_numbers(const Reading *reading, const char *name, unsigned *numbers,
                         size_t count) {
    StringVec arguments = find_arguments(reading, name);
    if (!arguments.count)
        return;
    const char *text = arguments.items[0];
    for (size_t i = 0; i < count && *text; i++)
        numbers[i] = next_number(&text);
    if (*text)
        mark_unsupported(reading, name);
}

static void read_flag_arguments(const Reading *reading, CXCursor attribute, const char *name,
                                Attribute flag) {
    Attributes *attributes = reading->attributes;
    if (flag == ATTR_NONNULL && reading->params) {
        read_nonnull(reading);
    } else if (flag == ATTR_METHOD_FAMILY) {
        read_word(reading, attribute, name, &attributes->method_family);
    } else if (flag == ATTR_ALLOC_SIZE) {
        read_numbers(reading, name, attributes->alloc_size, COUNT(attributes->alloc_size));
    } else if (flag == ATTR_CONSTRUCTOR || flag == ATTR_DESTRUCTOR) {
        if (!attributes->priority)
            attributes->priority = DEFAULT_PRIORITY;
        read_numbers(reading, name, &attributes->priority, 1);
    }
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

static const char **word_attribute(Attributes *attributes, const char *name) {
    return string_equal(name, "section")             ? &attributes->section
           : string_equal(name, "alias")             ? &attributes->alias
           : string_equal(name, "cleanup")           ? &attributes->cleanup
           : string_equal(name, "objc_runtime_name") ? &attributes->runtime_name
                                                     : NULL;
}

/* An attribute that clang adds by itself has no location, or that of a declaration's name or a
 * method's start. */
static bool is_implicit(const Reading *reading, CXCursor attribute, const char *name) {
    Arena *arena = reading->im->scratch;
    return !*name || *name == '-' || *name == '+' ||
           string_equal(token_at(arena, attribute), token_at(arena, reading->declaration));
}

static bool lies_at_name(CXCursor attribute, CXCursor declaration) {
    CXSourceLocation location = clang_getCursorLocation(attribute);
    return clang_equalLocations(location, clang_getCursorLocation(declaration)) ||
           clang_equalLocations(location,
                                clang_getCursorLocation(clang_getCanonicalCursor(declaration)));
}

static void read_unexposed(const Reading *reading, CXCursor attribute) {
    const char *name = attribute_name(reading->im->scratch, attribute);
    if (is_inert(name) || lies_at_name(attribute, reading->declaration))
        return;

    for (size_t i = 0; i < COUNT(flag_names); i++) {
        if (string_equal(name, flag_names[i].name)) {
            if (flag_names[i].attribute == ATTR_NOESCAPE &&
                reading->im->options->edition->blocks_always_escape)
                return;
            attribute_add(reading->attributes, flag_names[i].attribute);
            if (reading->reads_arguments)
                read_flag_arguments(reading, attribute, name, flag_names[i].attribute);
            return;
        }
    }
    const char **word = word_attribute(reading->attributes, name);
    if (word)
        read_word(reading, attribute, name, word);
    else if (string_equal(name, "alloc_align"))
        read_numbers(reading, name, &reading->attributes->alloc_align, 1);
    else if (string_equal(name, "availability"))
        read_availability(reading);
    else if (!is_implicit(reading, attribute, name))
        mark_unsupported(reading, name);
}

static DeclaredVisibility visibility_named(const char *name) {
    return string_equal(name, "default")  ? DECLARED_VISIBILITY_DEFAULT
           : string_equal(name, "hidden") ? DECLARED_VISIBILITY_HIDDEN
                                          : DECLARED_VISIBILITY_PROTECTED;
}

/* Attributes come first among a declaration's children. */
static enum CXChildVisitResult read_attribute(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    const Reading *reading = data;
    Importer *im = reading->im;
    if (!clang_isAttribute(child.kind))
        return CXChildVisit_Break;
    switch (child.kind) {
    case CXCursor_UnexposedAttr: read_unexposed(reading, child); break;
    case CXCursor_AsmLabelAttr:
        reading->attributes->asm_label = cursor_name(im->arena, child);
        break;
    case CXCursor_VisibilityAttr:
        reading->attributes->visibility = visibility_named(cursor_name(im->scratch, child));
        break;
    case CXCursor_AlignedAttr:
        if (reading->reads_arguments)
            read_alignment(reading, attribute_name(im->scratch, child));
        break;
    case CXCursor_AnnotateAttr:
    case CXCursor_NoDuplicateAttr:
    case CXCursor_ConvergentAttr:
        mark_unsupported(reading, attribute_name(im->scratch, child));
        break;
    default:
        for (size_t i = 0; i < COUNT(flag_kinds); i++)
            if (flag_kinds[i].kind == child.kind)
                attribute_add(reading->attributes, flag_kinds[i].attribute);
    }
    return CXChildVisit_Continue;
}

void import_attributes(Importer *im, CXCursor declaration, Attributes *attributes,
                       const VarVec *params) {
    Reading reading = {im, declaration, attributes, params, .reads_arguments = true};
    if (clang_Cursor_hasAttrs(declaration))
        clang_visitChildren(declaration, read_attribute, &reading);
}

Attributes import_flag_attributes(Importer *im, CXCursor declaration) {
    Attributes attributes = {0};
    if (clang_Cursor_hasAttrs(declaration))
        clang_visitChildren(declaration, read_attribute,
                            &(Reading){im, declaration, &attributes, NULL, false});
    return attributes;
}

/* The attribute that says so is the only one on a function that has no location. */
bool function_is_builtin(Importer *im, CXCursor function) {
    if (!clang_Cursor_hasAttrs(function))
        return false;
    CursorVec children = cursor_children(im->scratch, function);
    for (size_t i = 0; i < children.count; i++)
        if (children.items[i].kind == CXCursor_UnexposedAttr &&
            !*token_at(im->scratch, children.items[i]))
            return true;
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
    for (size_t i = 0; i < COUNT(platforms); i++)
        if (strcasecmp(platform, platforms[i].name) == 0)
            return platforms[i].os == target->os;
    return false;
}
