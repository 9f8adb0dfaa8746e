/* What C++ adds to a function's declaration: its object, its exception specification, and the
 * linkage of members and instantiations. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Only its name shows that a lambda belongs to the initialiser of a variable or member that units
 * share: it has the form VARIABLE M Ul, and none of the marks of what is internal. */
static bool is_in_shared_initializer(CXCursor function) {
    CXString spelling = clang_Cursor_getMangling(function);
    const char *name = clang_getCString(spelling);
    bool is_shared = strstr(name, "MUl") && !strstr(name, "$_") && !strstr(name, "_GLOBAL__N_");
    for (name += strspn(name, "_ZNK"); isdigit(*name);) {
        char *identifier;
        size_t length = strtoul(name, &identifier, 10);
        name = identifier + length;
    }
    is_shared &= *name != 'L';
    clang_disposeString(spelling);
    return is_shared;
}

static bool is_shared_type(CXType type) {
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Invalid)
        return true;
    if (type.kind == CXType_Record || type.kind == CXType_Enum)
        return function_linkage(clang_getTypeDeclaration(type)) == LINKAGE_EXTERNAL;
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        if (!is_shared_type(clang_getArgType(type, i)))
            return false;
    return is_shared_type(clang_getPointeeType(type)) &&
           is_shared_type(clang_getArrayElementType(type)) &&
           is_shared_type(clang_getResultType(type));
}

/* Those that an instance is made from. A function's packs show only in its parameters. */
static bool has_shared_types(CXCursor declaration) {
    CXType type = cursor_canonical_type(declaration);
    bool is_shared = true;
    if (cursor_is_record(declaration))
        for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++)
            is_shared &= is_shared_type(clang_Type_getTemplateArgumentAsType(type, i));
    if (clang_getSpecializedCursorTemplate(declaration).kind != CXCursor_FunctionTemplate)
        return is_shared;
    for (int i = 0; i < clang_Cursor_getNumTemplateArguments(declaration); i++)
        is_shared &= is_shared_type(clang_Cursor_getTemplateArgumentType(declaration, i));
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        is_shared &= is_shared_type(clang_getArgType(type, i));
    return is_shared;
}

/* An instance for a local type has no linkage, and yet is shared if that type is. */
static bool is_shared_instance(CXCursor declaration) {
    CXCursor pattern = clang_getSpecializedCursorTemplate(declaration),
             scope = cxx_enclosing_scope(declaration);
    bool is_shared = cursor_is_record(scope)
                         ? function_linkage(scope) == LINKAGE_EXTERNAL
                         : !clang_Cursor_isNull(pattern) &&
                               clang_getCursorLinkage(pattern) == CXLinkage_External;
    return is_shared && has_shared_types(declaration);
}

/* A member of a local class is shared between units only if the function right around it is.
 * A block in between does not matter, except to a lambda. */
Linkage function_linkage(CXCursor function) {
    if (clang_getCursorLinkage(function) != CXLinkage_NoLinkage)
        return cursor_is_internal(function) ? LINKAGE_INTERNAL : LINKAGE_EXTERNAL;
    CXCursor outer = clang_getCursorSemanticParent(function);
    bool is_in_lambda = cxx_is_closure(function);
    while (clang_isDeclaration(outer.kind) && !cursor_is_function(outer) &&
           !(is_in_lambda && outer.kind == CXCursor_UnexposedDecl)) {
        is_in_lambda |= cxx_is_closure(outer);
        outer = clang_getCursorSemanticParent(outer);
    }
    if (!cursor_is_function(outer))
        return is_in_shared_initializer(function) || is_shared_instance(function)
                   ? LINKAGE_EXTERNAL
                   : LINKAGE_INTERNAL;
    bool is_shared = (clang_Cursor_isFunctionInlined(outer) || cursor_is_instance(outer)) &&
                     has_shared_types(function);
    return is_shared ? function_linkage(outer) : LINKAGE_INTERNAL;
}

/* Arm's 32-bit ABI, and Apple's for arm64, have constructors and destructors return the object. */
static bool structors_return_this(const Target *target) {
    return target_is_arm32(target) || (target->arch == ARCH_ARM64 && target_is_darwin(target));
}

FunctionType cxx_with_object(Importer *im, FunctionType type, const Type *object) {
    ParamType *params = ARENA_ARRAY(im->scratch, ParamType, type.param_count + 1);
    params[0].type = type_reference_to(im->types, object, REFERENCE_LVALUE);
    for (size_t i = 0; i < type.param_count; i++)
        params[i + 1] = type.params[i];
    type.params = params;
    type.param_count++;
    return type;
}

static void add_object_parameter(Importer *im, FunctionDecl *function) {
    MemberInfo *member = &function->member;
    FunctionType type = cxx_with_object(im, function->type->function, member->parent->type);
    const Type *object = type.params[0].type;
    if (member->kind != MEMBER_METHOD && structors_return_this(&im->options->target))
        type.result = type_pointer_to(im->types, member->parent->type);
    function->type = type_function(im->types, type);

    VarVec written = function->params;
    function->params = (VarVec){0};
    vec_push(im->arena, &function->params,
             variable_new(im, "this", object, STORAGE_PARAMETER, function->loc));
    function->params.items[0]->owner.function = function;
    function->params.items[0]->is_this = true;
    for (size_t i = 0; i < written.count; i++)
        vec_push(im->arena, &function->params, written.items[i]);
    if (function->attributes.alloc_align || function->attributes.alloc_size[0])
        function->unsupported = "a member function with `alloc_size` or `alloc_align`";
}

static void describe_member(Importer *im, FunctionDecl *function, CXCursor declaration) {
    MemberInfo *member = &function->member;
    member->is_in_class = true;
    member->parent = import_record(im, clang_getCursorSemanticParent(declaration));
    if (clang_CXXMethod_isStatic(declaration))
        return;
    member->kind = declaration.kind == CXCursor_Constructor  ? MEMBER_CONSTRUCTOR
                   : declaration.kind == CXCursor_Destructor ? MEMBER_DESTRUCTOR
                                                             : MEMBER_METHOD;
    if (member->kind != MEMBER_METHOD) {
        CXStringSet *symbols = clang_Cursor_getCXXManglings(declaration);
        const char *base = clang_getCString(symbols->Strings[0]);
        member->base_symbol = arena_strdup(im->arena, base + string_starts_with(base, "__Z"));
        clang_disposeStringSet(symbols);
    }
    if (im->options->cxx_year >= 2023 && declaration_prints_word(im->scratch, declaration, "this"))
        function->unsupported = "an explicit object parameter";
    add_object_parameter(im, function);
    if (clang_CXXMethod_isVirtual(declaration))
        cxx_describe_virtual(im, function, declaration);
}

/* The keyword may stand on any declaration of the function or of its pattern. */
static bool is_declared_inline(Importer *im, CXCursor function) {
    if (clang_Cursor_isNull(function))
        return false;
    CXCursor definition = clang_getCursorDefinition(function);
    return declaration_prints_word(im->scratch, clang_getCanonicalCursor(function), "inline") ||
           (!clang_Cursor_isNull(definition) &&
            declaration_prints_word(im->scratch, definition, "inline")) ||
           (cursor_is_instance(function) &&
            is_declared_inline(im, clang_getSpecializedCursorTemplate(function)));
}

static void describe_instance(Importer *im, FunctionDecl *function, CXCursor definition) {
    Instantiation instantiation = cxx_instantiation_of(im, definition);
    bool is_explicit = instantiation == INSTANTIATION_EXPLICIT;
    function->is_instance = true;
    if (clang_getSpecializedCursorTemplate(definition).kind == CXCursor_FunctionTemplate)
        function->is_defined_in_class =
            false; /* even a lambda's is listed where it is instantiated */
    function->inline_kind = is_explicit || function->linkage == LINKAGE_INTERNAL
                                ? INLINE_EMITTED
                                : INLINE_DEFINITION_ONLY;
    function->is_extern_instance = instantiation == INSTANTIATION_EXTERN;
}

/* Whether a defaulted member is constexpr does not show. Before C++20, a constructor must give each
 * field a value for that. */
static bool may_be_implicitly_constexpr(Importer *im, CXCursor function) {
    if (cxx_is_user_provided(function) || !cxx_is_written(function))
        return false;
    CXCursor record = clang_getCursorSemanticParent(function);
    return im->options->cxx_year >= 2020 || !clang_CXXConstructor_isDefaultConstructor(function) ||
           record.kind == CXCursor_UnionDecl || !cxx_has_scalar_without_default(im, record);
}

void cxx_describe_function(Importer *im, FunctionDecl *function, CXCursor declaration,
                           CXCursor definition) {
    bool has_body = !clang_Cursor_isNull(definition);
    if (declaration.kind != CXCursor_FunctionDecl)
        describe_member(im, function, declaration);
    cxx_read_exception_specification(im, function, declaration);
    if (!cxx_find_unnumbered(im, declaration, function->symbol, &function->unnumbered))
        function->unsupported = "a name whose lambdas or nameless types cannot be told apart";
    if (declaration.kind == CXCursor_FunctionDecl && cxx_is_allocation_function(im, declaration))
        cxx_describe_allocation_function(im, function);
    cxx_describe_invoker(im, function);
    function->is_inline = clang_Cursor_isFunctionInlined(declaration);
    function->is_constexpr = declaration_prints_word(im->scratch, declaration, "constexpr");
    if (declaration_prints_word(im->scratch, declaration, "consteval"))
        function->unsupported = "a consteval function";
    if (function->linkage != LINKAGE_INTERNAL)
        cxx_inherit_visibility(im, declaration, &function->attributes);
    if (!has_body)
        return;
    if (function->member.base_symbol || function->member.is_virtual)
        cxx_need_vtables(im, function->member.parent);
    function->is_constexpr |= may_be_implicitly_constexpr(im, declaration);
    function->is_constexpr |= function->member.parent && function->member.parent->cxx->is_closure &&
                              im->options->cxx_year >= 2017;
    function->is_defaulted = clang_CXXMethod_isDefaulted(definition);
    function->lacks_inline_hint = !is_declared_inline(im, definition);
    function->is_defined_in_class = cursor_is_record(clang_getCursorLexicalParent(definition));
    if (cursor_is_instance(definition))
        describe_instance(im, function, definition);
    vec_push(im->scratch, &im->cxx_functions, function);
}

void cxx_list_remaining(Importer *im) {
    for (size_t i = 0; i < im->cxx_functions.count; i++) {
        FunctionDecl *function = im->cxx_functions.items[i];
        if (!map_get_pointer(&im->listed, function))
            vec_push(im->arena, &im->unit->definitions,
                     (TopLevel){.kind = TOP_FUNCTION, .loc = function->loc, .function = function});
    }
    for (size_t i = 0; i < im->cxx_variables.count; i++) {
        VarDecl *variable = im->cxx_variables.items[i];
        if (variable->storage == STORAGE_GLOBAL && variable->definition &&
            !map_get_pointer(&im->listed, variable))
            vec_push(im->arena, &im->unit->definitions,
                     (TopLevel){.kind = TOP_VARIABLE, .loc = variable->loc, .variable = variable});
    }
}
