/* The mangled names of types (Itanium ABI, section 5.1), for type information and alias analysis.
 * libclang mangles only functions and variables. The symbol of a
 * method holds its class's name, which serves for what is local or nameless. Other names are
 * written here, with each component that recurs replaced by its number.
 *
 * This file also finds what is still to be numbered in a name: see Unnumbered. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"

#include <stdlib.h>
#include <string.h>

/* A declaration, or else a type. */
typedef struct {
    CXCursor declaration;
    CXType type;
} Component;

typedef struct {
    Importer *im;
    Text text;
    VEC(Component) seen;
    bool has_failed;
} Mangler;

static void mangle_type(Mangler *m, CXType type);

static bool is_std(Importer *im, CXCursor scope) {
    return scope.kind == CXCursor_Namespace && cxx_is_at_file_scope(scope) &&
           string_equal(cursor_name(im->scratch, scope), "std");
}

static bool is_unscoped(Importer *im, CXCursor declaration) {
    return cxx_is_at_file_scope(declaration) || is_std(im, cxx_enclosing_scope(declaration));
}

static Component of_declaration(CXCursor declaration) {
    return (Component){.declaration = clang_getCanonicalCursor(declaration)};
}

static bool substitute(Mangler *m, Component component) {
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (size_t i = 0; i < m->seen.count; i++) {
        Component each = m->seen.items[i];
        if (component.type.kind
                ? !clang_equalTypes(each.type, component.type)
                : each.type.kind || !clang_equalCursors(each.declaration, component.declaration))
            continue;
        m->has_failed |= i > strlen(digits);
        text_printf(&m->text, "S%.*s_", i > 0, &digits[(i ? i - 1 : 0) % strlen(digits)]);
        return true;
    }
    return false;
}

static void remember(Mangler *m, Component component) {
    vec_push(m->im->scratch, &m->seen, component);
}

static void write_name(Mangler *m, const char *name) {
    text_printf(&m->text, "%zu%s", strlen(name), name);
}

/* The short form that the ABI has for some of namespace std, or NULL. */
static const char *abbreviation(Importer *im, CXCursor declaration) {
    static const char *const names[][2] = {{"allocator", "Sa"},
                                           {"basic_string", "Sb"},
                                           {"std::basic_string<char>", "Ss"},
                                           {"std::basic_istream<char>", "Si"},
                                           {"std::basic_ostream<char>", "So"},
                                           {"std::basic_iostream<char>", "Sd"}};
    if (!is_std(im, cxx_enclosing_scope(declaration)))
        return NULL;
    const char *name =
        declaration.kind == CXCursor_ClassTemplate
            ? cursor_name(im->scratch, declaration)
            : string_take(im->scratch, clang_getTypeSpelling(cursor_canonical_type(declaration)));
    for (size_t i = 0; i < COUNT(names); i++)
        if (string_equal(names[i][0], name))
            return names[i][1];
    return NULL;
}

static CXCursor primary_template(CXCursor record) {
    CXCursor pattern = clang_getSpecializedCursorTemplate(record);
    while (pattern.kind == CXCursor_ClassTemplatePartialSpecialization)
        pattern = clang_getSpecializedCursorTemplate(pattern);
    return pattern;
}

static void mangle_number_argument(Mangler *m, CXCursor record, CXCursor parameter,
                                   unsigned index) {
    static const char dependent[] = "type-parameter-0-";
    CXType type = clang_getUnqualifiedType(cursor_canonical_type(parameter));
    const char *spelling = string_take(m->im->scratch, clang_getTypeSpelling(type));
    if (string_starts_with(spelling, dependent))
        type = clang_Cursor_getTemplateArgumentType(
            record, strtoul(spelling + strlen(dependent), NULL, 10));
    text_append_char(&m->text, 'L');
    mangle_type(m, type);
    unsigned long long value = clang_Cursor_getTemplateArgumentUnsignedValue(record, index);
    long long signed_value = clang_Cursor_getTemplateArgumentValue(record, index);
    if (!m->has_failed && type_is_signed(import_type(m->im, type)) && signed_value < 0)
        text_printf(&m->text, "n%lluE", -(unsigned long long)signed_value);
    else
        text_printf(&m->text, "%lluE", value);
}

static void mangle_arguments(Mangler *m, CXCursor record) {
    CXType type = cursor_canonical_type(record);
    CursorVec parameters = cursor_children(m->im->scratch, primary_template(record));
    while (parameters.count && clang_isAttribute(parameters.items[0].kind))
        parameters.items++, parameters.count--;
    text_append_char(&m->text, 'I');
    int count = clang_Cursor_getNumTemplateArguments(record);
    m->has_failed |= count < 0 || (size_t)count > parameters.count;
    for (int i = 0; i < count && !m->has_failed; i++) {
        switch (clang_Cursor_getTemplateArgumentKind(record, i)) {
        case CXTemplateArgumentKind_Type:
            mangle_type(m, clang_Cursor_getTemplateArgumentType(record, i));
            break;
        case CXTemplateArgumentKind_Integral:
            mangle_number_argument(m, record, parameters.items[i], i);
            break;
        case CXTemplateArgumentKind_Pack:
            text_append_char(&m->text, 'J');
            for (int j = i; j < clang_Type_getNumTemplateArguments(type); j++)
                mangle_type(m, clang_Type_getTemplateArgumentAsType(type, j));
            text_append_char(&m->text, 'E');
            break;
        default: m->has_failed = true;
        }
    }
    text_append_char(&m->text, 'E');
}

static bool is_specialization(CXCursor declaration) {
    return cursor_is_record(declaration) &&
           clang_Type_getNumTemplateArguments(cursor_canonical_type(declaration)) >= 0;
}

static void mangle_prefix(Mangler *m, CXCursor declaration);

/* A class numbers its nameless types in order. Any other is left to be numbered: see Unnumbered. */
static void mangle_nameless(Mangler *m, CXCursor declaration, CXCursor scope) {
    if (!cursor_is_record(scope)) {
        m->has_failed |= !cursor_is_record(declaration) ||
                         (scope.kind != CXCursor_Namespace && !cxx_is_at_file_scope(declaration));
        text_append(&m->text, "3$_0");
        return;
    }
    CursorVec members = cxx_written_members(m->im, scope);
    unsigned earlier = 0;
    for (size_t i = 0; i < members.count; i++) {
        CXCursor each = members.items[i];
        earlier += (cursor_is_record(each) || each.kind == CXCursor_EnumDecl) &&
                   clang_Cursor_isAnonymous(each) && cursor_comes_before(each, declaration);
    }
    text_append(&m->text, earlier ? arena_printf(m->im->scratch, "Ut%u_", earlier - 1) : "Ut_");
}

/* What follows the scope may also be the name of a template. */
static void mangle_in_scope(Mangler *m, CXCursor declaration, CXCursor scope) {
    Importer *im = m->im;
    if (is_std(im, scope))
        text_append(&m->text, "St");
    else if (!cxx_is_at_file_scope(declaration))
        mangle_prefix(m, scope);
    bool is_namespace = declaration.kind == CXCursor_Namespace;
    bool is_nameless = clang_Cursor_isAnonymous(declaration);
    if (is_nameless && !is_namespace && !cxx_is_closure(declaration) && !m->has_failed) {
        mangle_nameless(m, declaration, scope);
        return;
    }
    m->has_failed |= !is_namespace &&
                     (is_nameless || cursor_is_function(declaration) ||
                      cursor_is_method(declaration) || declaration.kind == CXCursor_UnexposedDecl ||
                      (clang_Cursor_hasAttrs(declaration) &&
                       strstr(cursor_print(im->scratch, declaration), "abi_tag")));
    write_name(m, is_nameless ? "_GLOBAL__N_1" : cursor_name(im->scratch, declaration));
}

static bool mangle_shortly(Mangler *m, CXCursor declaration) {
    const char *letters = abbreviation(m->im, declaration);
    if (letters)
        text_append(&m->text, letters);
    return letters || substitute(m, of_declaration(declaration));
}

static void mangle_prefix(Mangler *m, CXCursor declaration) {
    if (m->has_failed || mangle_shortly(m, declaration))
        return;
    bool has_arguments = is_specialization(declaration);
    CXCursor named = has_arguments ? primary_template(declaration) : declaration;
    if (!has_arguments || !mangle_shortly(m, named)) {
        mangle_in_scope(m, named, cxx_enclosing_scope(declaration));
        remember(m, of_declaration(named));
    }
    if (has_arguments) {
        mangle_arguments(m, declaration);
        remember(m, of_declaration(declaration));
    }
}

static void mangle_tag(Mangler *m, CXCursor declaration) {
    if (mangle_shortly(m, declaration))
        return;
    bool is_nested = !is_unscoped(m->im, declaration);
    text_append(&m->text, is_nested ? "N" : "");
    mangle_prefix(m, declaration);
    text_append(&m->text, is_nested ? "E" : "");
}

static const char *builtin_code(enum CXTypeKind kind) {
    static const char *const codes[CXType_LastBuiltin] = {
        [CXType_Void] = "v",       [CXType_Bool] = "b",     [CXType_Char_U] = "c",
        [CXType_Char_S] = "c",     [CXType_UChar] = "h",    [CXType_SChar] = "a",
        [CXType_Char16] = "Ds",    [CXType_Char32] = "Di",  [CXType_WChar] = "w",
        [CXType_UShort] = "t",     [CXType_Short] = "s",    [CXType_UInt] = "j",
        [CXType_Int] = "i",        [CXType_ULong] = "m",    [CXType_Long] = "l",
        [CXType_ULongLong] = "y",  [CXType_LongLong] = "x", [CXType_UInt128] = "o",
        [CXType_Int128] = "n",     [CXType_Float] = "f",    [CXType_Double] = "d",
        [CXType_LongDouble] = "e", [CXType_NullPtr] = "Dn"};
    return kind < COUNT(codes) ? codes[kind] : NULL;
}

static void mangle_function(Mangler *m, CXType type) {
    const char *spelling = string_take(m->im->scratch, clang_getTypeSpelling(type));
    m->has_failed |= !string_ends_with(spelling, ")") || strstr(spelling, "__attribute__");
    text_append_char(&m->text, 'F');
    mangle_type(m, clang_getResultType(type));
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        mangle_type(m, clang_getArgType(type, i));
    text_append(&m->text, clang_isFunctionTypeVariadic(type) ? "zE"
                          : clang_getNumArgTypes(type)       ? "E"
                                                             : "vE");
}

static void mangle_structure(Mangler *m, CXType type) {
    static const char *const openings[] = {[CXType_Pointer] = "P",
                                           [CXType_ObjCObjectPointer] = "P",
                                           [CXType_LValueReference] = "R",
                                           [CXType_RValueReference] = "O",
                                           [CXType_BlockPointer] = "U13block_pointer"};
    if (type.kind < COUNT(openings) && openings[type.kind]) {
        text_append(&m->text, openings[type.kind]);
        mangle_type(m, clang_getPointeeType(type));
    } else if (type.kind == CXType_ConstantArray) {
        text_printf(&m->text, "A%lld_", clang_getArraySize(type));
        mangle_type(m, clang_getArrayElementType(type));
    } else if (type.kind == CXType_IncompleteArray) {
        text_append(&m->text, "A_");
        mangle_type(m, clang_getArrayElementType(type));
    } else if (type.kind == CXType_FunctionProto) {
        mangle_function(m, type);
    } else if (type.kind == CXType_ObjCInterface) {
        write_name(m, cursor_name(m->im->scratch, clang_getTypeDeclaration(type)));
    } else if (type.kind == CXType_ObjCObject && !clang_Type_getNumObjCProtocolRefs(type) &&
               clang_Type_getObjCObjectBaseType(type).kind != CXType_ObjCInterface) {
        bool is_class = clang_Type_getObjCObjectBaseType(type).kind == CXType_ObjCClass;
        write_name(m, is_class ? "objc_class" : "objc_object");
    } else {
        m->has_failed = true;
    }
}

/* __unsafe_unretained is left out, so that code with and without ARC links. */
static void mangle_qualifiers(Mangler *m, CXType type) {
    static const char *const ownerships[] = {"", "", "U8__strong", "U6__weak",
                                             "U15__autoreleasing"};
    Qualifiers qualifiers = import_type(m->im, type)->qualifiers;
    m->has_failed |= qualifiers.ownership == OWNERSHIP_UNRETAINED ||
                     clang_getArrayElementType(type).kind != CXType_Invalid;
    text_printf(&m->text, "%s%s%s%s", ownerships[qualifiers.ownership],
                qualifiers.is_restrict ? "r" : "", qualifiers.is_volatile ? "V" : "",
                qualifiers.is_const ? "K" : "");
}

static void mangle_type(Mangler *m, CXType type) {
    m->has_failed |= type.kind == CXType_Invalid;
    if (m->has_failed)
        return;
    type = clang_getCanonicalType(type);
    CXType bare = clang_getUnqualifiedType(type);
    bool is_bare = clang_equalTypes(type, bare);
    if (is_bare && builtin_code(type.kind)) {
        text_append(&m->text, builtin_code(type.kind));
    } else if (is_bare && (type.kind == CXType_Record || type.kind == CXType_Enum)) {
        mangle_tag(m, clang_getTypeDeclaration(type));
    } else if (!substitute(m, (Component){.type = type})) {
        if (is_bare) {
            mangle_structure(m, type);
        } else {
            mangle_qualifiers(m, type);
            mangle_type(m, bare);
        }
        remember(m, (Component){.type = type});
    }
}

const char *cxx_mangle_type(Importer *im, CXType type) {
    Mangler mangler = {im, .text = text_new(im->scratch)};
    mangle_type(&mangler, type);
    return mangler.has_failed ? NULL : arena_strdup(im->arena, mangler.text.data);
}

/* --- Names that are cut out of a member's symbol --- */

/* `end` is where the member's own name begins. A local class's is _ZZ <function> EN[K] <class>. */
static const char *cut_out_class(Importer *im, CXCursor record, const char *symbol,
                                 const char *end) {
    const char *start = symbol + strlen("_ZN");
    if (string_starts_with(symbol, "_ZN"))
        return arena_printf(im->arena, is_unscoped(im, record) ? "%.*s" : "N%.*sE",
                            (int)(end - start - (*start == 'K')), start + (*start == 'K'));
    if (cursor_is_record(cxx_enclosing_scope(record)))
        return NULL;
    const char *name = cursor_name(im->scratch, record);
    const char *own = arena_printf(im->scratch, "%zu%s", strlen(name), name);
    for (const char *each = end; each-- > symbol;) {
        if (!string_starts_with(each, "EN"))
            continue;
        start = each + strlen("EN") + (each[2] == 'K');
        if (cxx_is_closure(record)
                ? string_starts_with(start, "Ul") || string_starts_with(start, "3$_")
                : string_starts_with(start, own))
            return arena_printf(im->arena, "%.*sE%.*s", (int)(each - symbol - 2), symbol + 2,
                                (int)(end - start), start);
    }
    return NULL;
}

static const char *last_occurrence(const char *text, const char *word) {
    const char *last = NULL;
    for (; (text = strstr(text, word)); text++)
        last = text;
    return last;
}

static const char *name_from_member(Importer *im, CXCursor record) {
    CursorVec methods = cxx_methods_and_instances(im, record);
    for (size_t i = 0; i < methods.count; i++) {
        CXCursor method = methods.items[i];
        const char *symbol = mangled_name(im, method), *name = cursor_name(im->scratch, method);
        const char *end = NULL;
        bool is_template =
            clang_getSpecializedCursorTemplate(method).kind == CXCursor_FunctionTemplate;
        if (method.kind == CXCursor_Destructor || method.kind == CXCursor_Constructor)
            end = !is_template &&
                          (string_ends_with(symbol, "D1Ev") || string_ends_with(symbol, "C1Ev"))
                      ? symbol + strlen(symbol) - strlen("D1Ev")
                      : NULL;
        else if (string_equal(name, "operator()"))
            end = last_occurrence(symbol, is_template ? "clI" : "clE");
        else if (!is_template && string_starts_with(symbol, "_ZN") &&
                 !strchr("ROV", symbol[3 + (symbol[3] == 'K')]))
            end = last_occurrence(symbol, arena_printf(im->scratch, "%zu%sE", strlen(name), name));
        if (end)
            return cut_out_class(im, record, symbol, end);
    }
    return NULL;
}

void cxx_mangle_class(Importer *im, ClassInfo *info, CXCursor record) {
    const char *name = cxx_mangle_type(im, cursor_canonical_type(record));
    if (!name)
        name = name_from_member(im, record);
    if (name && cxx_find_unnumbered(im, record, name, &info->unnumbered))
        info->mangled_name = name;
}

/* --- What is numbered late --- */

typedef struct {
    Importer *im;
    CursorVec types, blocks; /* in the order in which they are first mangled */
    bool is_in_result;
} Search;

static void search_declaration(Search *search, CXCursor declaration);

static void search_type(Search *search, CXType type) {
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Record || type.kind == CXType_Enum) {
        search_declaration(search, clang_getTypeDeclaration(type));
    } else if (type.kind == CXType_FunctionProto) {
        search_type(search, clang_getResultType(type));
        for (int i = 0; i < clang_getNumArgTypes(type); i++)
            search_type(search, clang_getArgType(type, i));
    } else if (clang_getPointeeType(type).kind != CXType_Invalid) {
        search_type(search, clang_getPointeeType(type));
    } else if (clang_getArrayElementType(type).kind != CXType_Invalid) {
        search_type(search, clang_getArrayElementType(type));
    }
}

/* In a class, an inline function or an instance, the parser has numbered it, as other units must
 * agree. */
static bool is_numbered_already(CXCursor declaration) {
    CXCursor scope = cxx_enclosing_scope(declaration);
    if (cursor_is_record(scope))
        return true;
    for (; clang_isDeclaration(scope.kind); scope = clang_getCursorSemanticParent(scope))
        if (cursor_is_function(scope) &&
            (clang_Cursor_isFunctionInlined(scope) || cursor_is_instance(scope)))
            return true;
    return false;
}

static void add_once(Search *search, CursorVec *list, CXCursor declaration) {
    for (size_t i = 0; i < list->count; i++)
        if (clang_equalCursors(list->items[i], declaration))
            return;
    vec_push(search->im->scratch, list, declaration);
}

static void search_declaration(Search *search, CXCursor declaration) {
    if (!clang_isDeclaration(declaration.kind) || declaration.kind == CXCursor_Namespace)
        return;
    search_declaration(search, cxx_enclosing_scope(declaration));
    CXType type = cursor_canonical_type(declaration);
    if (declaration.kind == CXCursor_UnexposedDecl)
        add_once(search, &search->blocks, declaration);
    if (cursor_is_record(declaration)) {
        if (clang_Cursor_isAnonymous(declaration) && !is_numbered_already(declaration))
            add_once(search, &search->types, declaration);
        for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++)
            search_type(search, clang_Type_getTemplateArgumentAsType(type, i));
    } else if (cursor_is_function(declaration)) {
        for (int i = 0; i < clang_Cursor_getNumTemplateArguments(declaration); i++)
            if (clang_Cursor_getTemplateArgumentKind(declaration, i) == CXTemplateArgumentKind_Type)
                search_type(search, clang_Cursor_getTemplateArgumentType(declaration, i));
        for (int i = 0; i < clang_getNumArgTypes(type); i++)
            search_type(search, clang_getArgType(type, i));
        /* A method's template arguments do not show. */
        if (declaration.kind == CXCursor_CXXMethod && !search->types.count &&
            cursor_is_instance(declaration) && !search->is_in_result) {
            search->is_in_result = true;
            search_type(search, clang_getResultType(type));
        }
    }
}

bool cxx_find_unnumbered(Importer *im, CXCursor declaration, const char *name, Unnumbered *found) {
    size_t types = 0, blocks = 0;
    for (const char *each = name; *each; each++) {
        types += unnumbered_type_length(each) > 0;
        blocks += unnumbered_block_length(each) > 0;
    }
    if (!types && !blocks)
        return true;
    Search search = {.im = im};
    search_declaration(&search, declaration);
    if (!search.blocks.count)
        blocks = 0;
    if ((search.types.count != types && search.types.count != 1) ||
        (search.blocks.count != blocks && search.blocks.count != 1))
        return false;
    for (size_t i = 0; i < types; i++)
        vec_push(im->arena, &found->types,
                 import_record(im, search.types.items[i % search.types.count]));
    for (size_t i = 0; i < blocks; i++)
        vec_push(im->arena, &found->blocks,
                 block_declared_by(im, search.blocks.items[i % search.blocks.count]));
    return true;
}
