/* Instantiations. The scan of file scope meets each function that clang instantiates, at the point
 * where the code generator does. Whether it was instantiated explicitly shows only for the members
 * of a class, by that class's first tokens. For a function or a variable, the file is parsed again
 * with a probe after each explicit instantiation, which names the same thing in a way that shows:
 *
 *     template void f<int>(int);  struct __arcrepro_instance_7 { friend void f<int>(int); };
 *     template int S<int>::n;     struct __arcrepro_instance_9 { enum { size = sizeof(S<int>::n) };
 * };
 *
 * The `extern template`s of functions, which are in headers, get a parse of their own, and only
 * once an inline function has the name of one. */
#include "frontend/cxx/classes.h"
#include "frontend/libclang/scope.h"

#include <ctype.h>
#include <string.h>

static const char probe_name[] = "__arcrepro_instance_";

struct Instances {
    CursorMap members;  /* a class -> the CursorVec of its instantiated functions */
    Map functions;      /* a name -> the CursorVec of those that are no members, or no instances */
    CursorMap explicit; /* what probes name */
    bool has_probes;
    Edits extern_probes;
    Map extern_names, extern_symbols;
    bool knows_extern_names, knows_extern_symbols;
};

static struct Instances *instances_of(Importer *im) {
    if (!im->instances)
        im->instances = ARENA_NEW(im->scratch, struct Instances);
    return im->instances;
}

static void file_by_name(Importer *im, CXCursor function) {
    const char *name = cursor_name(im->scratch, function);
    CursorVec *namesakes = map_get(&im->instances->functions, name);
    if (!namesakes) {
        namesakes = ARENA_NEW(im->scratch, CursorVec);
        map_put(im->scratch, &im->instances->functions, name, namesakes);
    }
    vec_push(im->scratch, namesakes, function);
}

void cxx_index_functions(Importer *im, const Scan *scan) {
    struct Instances *instances = instances_of(im);
    for (size_t i = 0; i < im->functions.count; i++)
        file_by_name(im, im->functions.items[i]);
    for (size_t i = 0; i < scan->instances.count; i++) {
        CXCursor function = scan->instances.items[i].function;
        if (function.kind == CXCursor_FunctionDecl) {
            file_by_name(im, function);
        } else if (clang_getSpecializedCursorTemplate(function).kind == CXCursor_FunctionTemplate) {
            CXCursor record = clang_getCanonicalCursor(clang_getCursorSemanticParent(function));
            CursorVec *members = cursor_map_get(&instances->members, record);
            if (!members) {
                members = ARENA_NEW(im->scratch, CursorVec);
                cursor_map_put(im->scratch, &instances->members, record, members);
            }
            vec_push(im->scratch, members, function);
        }
    }
}

CursorVec cxx_functions_named(Importer *im, const char *name) {
    const CursorVec *found = map_get(&instances_of(im)->functions, name);
    return found ? *found : (CursorVec){0};
}

CursorVec cxx_methods_and_instances(Importer *im, CXCursor record) {
    CursorVec all = cxx_methods(im, record);
    const CursorVec *more =
        cursor_map_get(&instances_of(im)->members, clang_getCanonicalCursor(record));
    for (size_t i = 0; more && i < more->count; i++)
        vec_push(im->scratch, &all, more->items[i]);
    return all;
}

Instantiation cxx_instantiation_of_class(Importer *im, CXCursor record) {
    if (!cursor_is_record(record) ||
        clang_Cursor_isNull(clang_getSpecializedCursorTemplate(record)))
        return INSTANTIATION_NONE;
    TokenVec tokens = tokens_leading(im->scratch, im->source,
                                     clang_getRangeStart(clang_getCursorExtent(record)), 3);
    if (token_is(&tokens, 0, "extern"))
        return INSTANTIATION_EXTERN;
    if (token_is(&tokens, 0, "template") && !token_is(&tokens, 1, "<"))
        return INSTANTIATION_EXPLICIT;
    if (token_is(&tokens, 0, "template") && token_is(&tokens, 2, ">"))
        return INSTANTIATION_NONE;
    bool is_member = clang_Type_getNumTemplateArguments(cursor_canonical_type(record)) < 0;
    Instantiation outer = cxx_instantiation_of_class(im, clang_getCursorSemanticParent(record));
    return is_member && outer ? outer : INSTANTIATION_IMPLICIT;
}

/* --- Probes --- */

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* Where the last component of the name begins that ends there, with its template arguments. */
static const char *component_start(const char *start, const char *end) {
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    const char *symbol = end;
    while (symbol > start && (ispunct((unsigned char)symbol[-1]) || symbol[-1] == ' ') &&
           symbol[-1] != '_')
        symbol--;
    if (symbol - start >= 8 && string_starts_with(symbol - 8, "operator"))
        return symbol - 8;
    for (int depth = 0; end > start && (depth || end[-1] == '>' || end[-1] == ' '); end--)
        depth += (end[-1] == '>') - (end[-1] == '<');
    while (end > start && is_word_character(end[-1]))
        end--;
    return end;
}

/* The parenthesis that opens the parameters, or NULL. One may stand in a template's arguments. */
static const char *find_parameters(const char *text) {
    const char *first = strchr(text, '('), *name = strstr(text, "operator");
    if (!first || (name && name < first))
        return first;
    for (int depth = 0; *text; text++) {
        if (*text == '(' && depth <= 0)
            return text;
        depth += (*text == '<') - (*text == '>');
    }
    return NULL;
}

static bool is_qualified(const char *start, const char *component) {
    return component - start >= 2 && string_starts_with(component - 2, "::");
}

/* The text is an instantiation's, without its keywords and its semicolon. A friend that is an
 * instance must have template arguments or a scope. */
static const char *probe_for(Importer *im, const char *text, size_t number) {
    const char *open = find_parameters(text), *end = open ? open : text + strlen(text);
    const char *name = component_start(text, end);
    if (!open) {
        while (is_qualified(text, name))
            name = component_start(text, name - 2);
        return arena_printf(im->scratch, " struct %s%zu { enum { size = sizeof(%s) }; };",
                            probe_name, number, name);
    }
    bool is_operator = string_starts_with(name, "operator") && !is_word_character(name[8]);
    bool is_plain = !is_qualified(text, name) && (is_operator || !memchr(name, '<', open - name));
    return arena_printf(im->scratch, " struct %s%zu { friend %.*s%s%s; };", probe_name, number,
                        (int)(open - text), text, is_plain ? " <>" : "", open);
}

static enum CXChildVisitResult find_probed(CXCursor cursor, CXCursor parent, CXClientData found) {
    (void)parent;
    if (cursor.kind != CXCursor_DeclRefExpr && !cursor_is_function(cursor))
        return CXChildVisit_Recurse;
    *(CXCursor *)found = clang_getCursorReferenced(cursor);
    return CXChildVisit_Break;
}

CXCursor cxx_probed_instance(Importer *im, CXCursor declaration) {
    CXCursor found = clang_getNullCursor();
    if (is_cxx(im) && cursor_is_record(declaration) &&
        string_starts_with(cursor_name(im->scratch, declaration), probe_name))
        clang_visitChildren(declaration, find_probed, &found);
    return found;
}

/* --- extern template --- */

/* Without its template arguments or spaces, as libclang spells it. */
static const char *declared_name(Importer *im, const char *text) {
    const char *open = strchr(text, '('), *name = component_start(text, open);
    bool is_operator = string_starts_with(name, "operator");
    Text spelled = text_new(im->scratch);
    for (; name < open && (is_operator || *name != '<'); name++)
        if (!isspace((unsigned char)*name))
            text_append_char(&spelled, *name);
    return spelled.data;
}

static void note_extern_templates(CXFile file, CXSourceLocation *stack, unsigned depth,
                                  CXClientData data) {
    (void)stack, (void)depth;
    static const char opening[] = "extern template";
    Importer *im = data;
    struct Instances *instances = im->instances;
    size_t size = 0;
    const char *start = clang_getFileContents(im->source, file, &size), *end = start + size;
    for (const char *at = start; at && (at = memmem(at, end - at, opening, strlen(opening)));
         at++) {
        const char *stop = memchr(at, ';', end - at), *before = at;
        while (before > start && isblank((unsigned char)before[-1]))
            before--;
        if (!stop || !memchr(at, '(', stop - at) ||
            (before > start && !strchr("\n;{}", before[-1])))
            continue;
        const char *text =
            arena_strndup(im->scratch, at + strlen(opening), stop - at - strlen(opening));
        map_put(im->scratch, &instances->extern_names, declared_name(im, text), instances);
        vec_push(im->scratch, &instances->extern_probes,
                 (Edit){file, stop + 1 - start,
                        .text = probe_for(im, text, instances->extern_probes.count)});
    }
}

static enum CXChildVisitResult note_extern_symbol(CXCursor cursor, CXCursor parent,
                                                  CXClientData data) {
    (void)parent;
    Importer *im = data;
    CXCursor function = cxx_probed_instance(im, cursor);
    if (cursor_is_function(function))
        map_put(im->scratch, &im->instances->extern_symbols, mangled_name(im, function), im);
    return cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec
               ? CXChildVisit_Recurse
               : CXChildVisit_Continue;
}

static bool is_extern_function(Importer *im, CXCursor function) {
    struct Instances *instances = instances_of(im);
    if (!instances->knows_extern_names)
        clang_getInclusions(im->source, note_extern_templates, im);
    instances->knows_extern_names = true;
    if (!map_get(&instances->extern_names, cursor_name(im->scratch, function)))
        return false;
    if (!instances->knows_extern_symbols) {
        CXTranslationUnit unit = cxx_parse_edited(im, instances->extern_probes);
        clang_visitChildren(clang_getTranslationUnitCursor(unit), note_extern_symbol, im);
        clang_disposeTranslationUnit(unit);
    }
    instances->knows_extern_symbols = true;
    return map_get(&instances->extern_symbols, mangled_name(im, function));
}

/* What nobody wrote is emitted by each user, whatever is said of its class. */
static Instantiation with_its_class(Importer *im, CXCursor member) {
    if (clang_getSpecializedCursorTemplate(member).kind == CXCursor_FunctionTemplate ||
        member.kind == CXCursor_UnexposedDecl || !cxx_is_user_provided(member))
        return INSTANTIATION_NONE;
    return cxx_instantiation_of_class(im, clang_getCursorSemanticParent(member));
}

bool cxx_is_instantiated_explicitly(Importer *im, CXCursor declaration) {
    return cursor_map_get(&instances_of(im)->explicit, clang_getCanonicalCursor(declaration)) ||
           with_its_class(im, declaration) == INSTANTIATION_EXPLICIT;
}

Instantiation cxx_instantiation_of(Importer *im, CXCursor declaration) {
    if (cxx_is_instantiated_explicitly(im, declaration))
        return INSTANTIATION_EXPLICIT;
    bool is_extern =
        with_its_class(im, declaration) == INSTANTIATION_EXTERN ||
        (clang_Cursor_isFunctionInlined(declaration) && is_extern_function(im, declaration));
    return is_extern ? INSTANTIATION_EXTERN : INSTANTIATION_IMPLICIT;
}

/* --- The explicit instantiations of the main file --- */

/* Empty if the file cannot have any. */
static TokenVec main_tokens(Importer *im, const char **text) {
    size_t size = 0;
    *text = is_cxx(im) ? clang_getFileContents(im->source, im->main_file, &size) : NULL;
    if (!*text || !memmem(*text, size, "template", strlen("template")))
        return (TokenVec){0};
    return tokens_active(im->scratch, im->source,
                         clang_getLocationForOffset(im->source, im->main_file, 0),
                         clang_getLocationForOffset(im->source, im->main_file, size));
}

/* The index of the semicolon, if that of a function or a variable begins at that token; else 0. */
static size_t end_of_instantiation(const TokenVec *tokens, size_t i) {
    static const char *const before[] = {"extern", ".", "->", "::"};
    if (!token_is(tokens, i, "template") || token_is(tokens, i + 1, "<"))
        return 0;
    for (size_t j = 0; j < COUNT(before); j++)
        if (token_is(tokens, i - 1, before[j]))
            return 0;
    size_t end = i;
    while (end < tokens->count && !token_is(tokens, end, ";"))
        end++;
    bool is_class = (token_is(tokens, i + 1, "struct") || token_is(tokens, i + 1, "class") ||
                     token_is(tokens, i + 1, "union")) &&
                    !token_is(tokens, end - 1, ")");
    return is_class || end == tokens->count ? 0 : end;
}

void cxx_probe_instantiations(Importer *im, Edits *edits) {
    const char *text;
    TokenVec tokens = main_tokens(im, &text);
    for (size_t i = 0; i < tokens.count; i++) {
        size_t end = end_of_instantiation(&tokens, i);
        if (!end)
            continue;
        unsigned first = tokens.items[i + 1].offset, last = tokens.items[end].offset;
        char *declaration = arena_strndup(im->scratch, text + first, last - first);
        for (char *each = declaration; (each = strchr(each, '\n'));)
            *each = ' '; /* so that no line moves */
        vec_push(im->scratch, edits,
                 (Edit){im->main_file, last + 1, .text = probe_for(im, declaration, i)});
    }
}

SourceLoc cxx_note_probes(Importer *im, const CursorVec *declarations) {
    struct Instances *instances = instances_of(im);
    for (size_t i = 0; i < declarations->count; i++) {
        CXCursor probed = cxx_probed_instance(im, declarations->items[i]);
        if (!clang_Cursor_isNull(probed))
            cursor_map_put(im->scratch, &instances->explicit, clang_getCanonicalCursor(probed), im);
        instances->has_probes |= !clang_Cursor_isNull(probed);
    }
    const char *text;
    TokenVec tokens = instances->has_probes ? (TokenVec){0} : main_tokens(im, &text);
    for (size_t i = 0; i < tokens.count; i++)
        if (end_of_instantiation(&tokens, i))
            return import_location(
                im, clang_getLocationForOffset(im->source, im->main_file, tokens.items[i].offset));
    return NO_LOC;
}

bool cxx_instantiates_variables(Importer *im, CXCursor record) {
    CursorVec members = cxx_instantiation_of_class(im, record) == INSTANTIATION_EXPLICIT
                            ? cxx_written_members(im, record)
                            : (CursorVec){0};
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i].kind == CXCursor_VarDecl)
            return true;
    return false;
}

/* With its scopes; NULL if the parameter's enum has none of that value. */
static const char *enumerator_name(Importer *im, CXCursor parameter, long long value) {
    CXCursor enumeration = clang_getTypeDeclaration(cursor_canonical_type(parameter));
    CursorVec all = cursor_children(im->scratch, enumeration);
    const char *type =
        string_take(im->scratch, clang_getTypeSpelling(clang_getCursorType(enumeration)));
    int scope = (int)(strlen(type) - strlen(cursor_name(im->scratch, enumeration)));
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i].kind != CXCursor_EnumConstantDecl ||
            clang_getEnumConstantDeclValue(all.items[i]) != value)
            continue;
        const char *name = cursor_name(im->scratch, all.items[i]);
        return clang_EnumDecl_isScoped(enumeration)
                   ? arena_printf(im->scratch, "%s::%s", type, name)
                   : arena_printf(im->scratch, "%.*s%s", scope, type, name);
    }
    return NULL;
}

const char *cxx_integer_argument(Importer *im, CXCursor record, unsigned index) {
    CXCursor pattern = clang_getSpecializedCursorTemplate(record);
    if (pattern.kind == CXCursor_ClassTemplatePartialSpecialization)
        pattern = clang_getSpecializedCursorTemplate(pattern);
    CursorVec parameters = cursor_children(im->scratch, pattern);
    if (clang_Cursor_getTemplateArgumentKind(record, index) != CXTemplateArgumentKind_Integral ||
        index >= parameters.count ||
        parameters.items[index].kind != CXCursor_NonTypeTemplateParameter)
        return NULL;
    long long value = clang_Cursor_getTemplateArgumentValue(record, index);
    unsigned long long bits = clang_Cursor_getTemplateArgumentUnsignedValue(record, index);
    switch (cursor_canonical_type(parameters.items[index]).kind) {
    case CXType_Bool: return bits ? "true" : "false";
    case CXType_Int: return arena_printf(im->scratch, "%lld", value);
    case CXType_UInt: return arena_printf(im->scratch, "%lluU", bits);
    case CXType_Long: return arena_printf(im->scratch, "%lldL", value);
    case CXType_ULong: return arena_printf(im->scratch, "%lluUL", bits);
    case CXType_Enum: return enumerator_name(im, parameters.items[index], value);
    default: return NULL;
    }
}
