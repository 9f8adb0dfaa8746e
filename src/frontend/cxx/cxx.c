/* The types and declarations of Objective-C++. */
#include "frontend/cxx/cxx.h"
#include "frontend/cxx/classes.h"
#include "frontend/libclang/attributes.h"
#include "frontend/libclang/scope.h"
#include "frontend/libclang/tokens.h"

#include <string.h>

const char *mangled_name(Importer *im, CXCursor declaration) {
    const char *name = string_take(im->arena, clang_Cursor_getMangling(declaration));
    /* libclang adds the underscore that the assembler's names have on Darwin. */
    return name + (target_is_darwin(&im->options->target) && *name == '_');
}

/* An anonymous struct or union counts as a name. */
static enum CXVisitorResult note_named_field(CXCursor field, CXClientData has_name) {
    CXString name = clang_getCursorSpelling(field);
    *(bool *)has_name = !clang_Cursor_isBitField(field) || *clang_getCString(name);
    clang_disposeString(name);
    return *(bool *)has_name ? CXVisit_Break : CXVisit_Continue;
}

/* `extern "C"` and Objective-C's containers open no scope. */
static bool is_file_scope(CXCursor context) {
    if (context.kind == CXCursor_LinkageSpec)
        return is_file_scope(clang_getCursorSemanticParent(context));
    return context.kind == CXCursor_TranslationUnit || cursor_is_implementation(context) ||
           context.kind == CXCursor_ObjCInterfaceDecl ||
           context.kind == CXCursor_ObjCCategoryDecl || context.kind == CXCursor_ObjCProtocolDecl;
}

bool cxx_is_at_file_scope(CXCursor declaration) {
    return is_file_scope(clang_getCursorSemanticParent(declaration));
}

bool cxx_has_compound_name(CXCursor record) {
    if (clang_Type_getNumTemplateArguments(cursor_canonical_type(record)) >= 0)
        return true;
    CXCursor parent = clang_getCursorSemanticParent(record);
    while (parent.kind == CXCursor_LinkageSpec)
        parent = clang_getCursorSemanticParent(parent);
    return parent.kind == CXCursor_Namespace ||
           (cursor_is_record(parent) && !clang_Cursor_isAnonymous(record));
}

static bool is_plain_field(CXCursor field) {
    bool is_too_wide =
        clang_Cursor_isBitField(field) &&
        clang_getFieldDeclBitWidth(field) > 8 * clang_Type_getSizeOf(clang_getCursorType(field));
    return !is_too_wide && !clang_CXXField_isMutable(field) &&
           clang_getCXXAccessSpecifier(field) == CX_CXXPublic;
}

/* The members that are known to leave a struct's layout, copying and passing as they are in C. */
static bool is_plain_member(CXCursor member) {
    switch (member.kind) {
    case CXCursor_FieldDecl: return is_plain_field(member);
    case CXCursor_CXXMethod:
        return !clang_CXXMethod_isVirtual(member) &&
               !clang_CXXMethod_isCopyAssignmentOperator(member) &&
               !clang_CXXMethod_isMoveAssignmentOperator(member);
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_ClassDecl:
    case CXCursor_EnumDecl:
    case CXCursor_TypedefDecl:
    case CXCursor_TypeAliasDecl:
    case CXCursor_VarDecl:
    case CXCursor_ConversionFunction:
    case CXCursor_FriendDecl:
    case CXCursor_StaticAssert:
    case CXCursor_CXXAccessSpecifier: return true;
    default: return clang_isAttribute(member.kind);
    }
}

static enum CXChildVisitResult stop_at_odd_member(CXCursor member, CXCursor parent,
                                                  CXClientData unused) {
    (void)parent, (void)unused;
    return is_plain_member(member) ? CXChildVisit_Continue : CXChildVisit_Break;
}

bool cxx_is_class(const Importer *im, CXType record) {
    if (!is_cxx(im) || clang_Type_getSizeOf(record) < 0)
        return false;
    bool has_named_field = false;
    clang_Type_visitFields(record, note_named_field, &has_named_field);
    CXCursor declaration = clang_getTypeDeclaration(record);
    return !has_named_field || !clang_isPODType(record) || declaration.kind == CXCursor_ClassDecl ||
           cxx_has_compound_name(declaration) ||
           clang_visitChildren(declaration, stop_at_odd_member, NULL);
}

/* It is located at the variable, where `T()` would be at the type. */
bool cxx_is_default_construction(const Importer *im, CXCursor variable) {
    CXCursor init = clang_Cursor_getVarDeclInitializer(variable);
    if (!is_cxx(im) || init.kind != CXCursor_CallExpr ||
        clang_getCursorReferenced(init).kind != CXCursor_Constructor)
        return false;
    CXType type = cursor_canonical_type(init);
    while (clang_getArrayElementType(type).kind != CXType_Invalid)
        type = clang_getArrayElementType(type);
    return !cursor_children(im->scratch, init).count && !cxx_is_class(im, type) &&
           clang_equalLocations(clang_getCursorLocation(init), clang_getCursorLocation(variable));
}

/* Whether implicit conversions make the operand from an object of another type. */
static bool is_sliced(const Importer *im, CXCursor operand, CXType type) {
    CursorVec inner = operand.kind == CXCursor_UnexposedExpr ? cursor_operands(im->scratch, operand)
                                                             : (CursorVec){0};
    CXType own = clang_getUnqualifiedType(cursor_canonical_type(operand));
    return (own.kind == CXType_Record && !clang_equalTypes(own, type)) ||
           (inner.count == 1 && is_sliced(im, inner.items[0], type));
}

bool cxx_is_plain_copy(const Importer *im, CXCursor call) {
    CXType type = clang_getUnqualifiedType(cursor_canonical_type(call));
    if (!is_cxx(im) || type.kind != CXType_Record || cxx_is_class(im, type))
        return false;
    CXCursor member = clang_getCursorReferenced(call);
    CursorVec operands = cursor_operands(im->scratch, call);
    if (operands.count && is_sliced(im, vec_last(&operands), type))
        return false;
    if (operands.count == 3)
        return clang_CXXMethod_isDefaulted(member) &&
               (clang_CXXMethod_isCopyAssignmentOperator(member) ||
                clang_CXXMethod_isMoveAssignmentOperator(member));
    /* A construction that is elided refers to nothing. */
    return operands.count == 1 &&
           (clang_CXXMethod_isDefaulted(member) || member.kind != CXCursor_Constructor) &&
           clang_equalTypes(type,
                            clang_getUnqualifiedType(cursor_canonical_type(operands.items[0])));
}

/* --- Declarations --- */

static bool is_declared_with(Importer *im, CXCursor declaration, const char *keyword) {
    return is_cxx(im) && declaration_prints_word(im->scratch, declaration, keyword);
}

static bool is_constexpr(Importer *im, CXCursor declaration) {
    return is_declared_with(im, declaration, "constexpr") ||
           is_declared_with(im, declaration, "consteval");
}

static bool expands_to_inline(Importer *im, const TokenVec *tokens, CXSourceLocation place,
                              Map *expanded) {
    for (size_t i = 0; i < tokens->count; i++) {
        const char *word = tokens->items[i].text;
        if (string_equal(word, "inline"))
            return true;
        if (map_get(expanded, word))
            continue;
        map_put(im->scratch, expanded, word, word);
        TokenVec body = scope_macro_at(im, word, place).tokens;
        if (expands_to_inline(im, &body, place, expanded))
            return true;
    }
    return false;
}

/* Clang does not print the keyword of a variable. */
static bool is_inline_variable(Importer *im, CXCursor variable) {
    CXCursor definition = clang_getCursorDefinition(variable);
    if (clang_Cursor_isNull(definition) || clang_getCursorLinkage(variable) != CXLinkage_External)
        return false;
    if (cursor_is_record(clang_getCursorLexicalParent(definition)))
        return true;
    CXFile file;
    unsigned start;
    clang_getExpansionLocation(clang_getRangeStart(clang_getCursorExtent(definition)), &file, NULL,
                               NULL, &start);
    CXSourceLocation name = clang_getLocationForOffset(im->source, file, cursor_offset(definition));
    TokenVec tokens = tokens_between(im->scratch, im->source,
                                     clang_getLocationForOffset(im->source, file, start), name);
    return expands_to_inline(im, &tokens, name, &(Map){0});
}

/* What is left of its type without pointers and arrays. */
static CXType innermost_type(CXCursor declaration) {
    CXType type = cursor_canonical_type(declaration);
    for (;;) {
        CXType inner = clang_getArrayElementType(type);
        if (inner.kind == CXType_Invalid)
            inner = clang_getPointeeType(type);
        if (inner.kind == CXType_Invalid)
            return type;
        type = inner;
    }
}

static bool has_visibility_attribute(CXCursor declaration) {
    return clang_isDeclaration(declaration.kind) &&
           !clang_Cursor_isNull(cursor_child_of_kind(declaration, CXCursor_VisibilityAttr));
}

DeclaredVisibility cxx_visibility(CXCursor declaration) {
    enum CXVisibilityKind visibility = clang_getCursorVisibility(declaration);
    return visibility == CXVisibility_Hidden      ? DECLARED_VISIBILITY_HIDDEN
           : visibility == CXVisibility_Protected ? DECLARED_VISIBILITY_PROTECTED
                                                  : DECLARED_VISIBILITY_DEFAULT;
}

/* A declaration has a visibility only if some attribute gives it, and no flag alone. */
static bool is_visibility_stated(const Importer *im, CXCursor symbol) {
    if (im->options->visibility == VISIBILITY_DEFAULT && !im->options->inlines_hidden)
        return true;
    for (CXCursor scope = symbol; clang_isDeclaration(scope.kind);
         scope = clang_getCursorSemanticParent(scope))
        if (has_visibility_attribute(scope))
            return true;
    return symbol.kind == CXCursor_VarDecl &&
           has_visibility_attribute(clang_getTypeDeclaration(innermost_type(symbol)));
}

void cxx_inherit_visibility(const Importer *im, CXCursor symbol, Attributes *attributes) {
    if (!attributes->visibility && (!clang_Cursor_isNull(clang_getCursorDefinition(symbol)) ||
                                    is_visibility_stated(im, symbol)))
        attributes->visibility = cxx_visibility(symbol);
}

static bool is_member_of_template(CXCursor declaration) {
    for (CXCursor parent = clang_getCursorSemanticParent(declaration);
         clang_isDeclaration(parent.kind); parent = clang_getCursorSemanticParent(parent))
        if (parent.kind == CXCursor_ClassTemplate ||
            parent.kind == CXCursor_ClassTemplatePartialSpecialization)
            return true;
    return false;
}

bool cxx_is_allocation_function(Importer *im, CXCursor function) {
    const char *name = cursor_name(im->scratch, function);
    return string_starts_with(name, "operator new") || string_starts_with(name, "operator delete");
}

static const char *function_name(CXCursor function) {
    if (is_member_of_template(function))
        return "a C++ template";
    CXCursor definition = clang_getCursorDefinition(function);
    bool has_body = !clang_Cursor_isNull(definition);
    return has_body &&
                   !clang_Cursor_isNull(cursor_child_of_kind(definition, CXCursor_UnexposedStmt))
               ? "a C++ coroutine"
               : NULL;
}

static const char *variable_name(CXCursor variable) {
    if (!clang_Cursor_hasVarDeclGlobalStorage(variable))
        return NULL;
    if (clang_Cursor_isAnonymousRecordDecl(
            clang_getTypeDeclaration(cursor_canonical_type(variable))))
        return "a static anonymous union";
    if (clang_getCursorLinkage(variable) == CXLinkage_NoLinkage)
        return NULL;
    if (is_member_of_template(variable))
        return "a C++ template";
    CXCursor first = clang_getCanonicalCursor(variable);
    if (!clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(first)) &&
        !clang_isCursorDefinition(first) && !clang_isCursorDefinition(variable))
        return "a static member that is initialised in its C++ class";
    return clang_getCursorTLSKind(variable) == CXTLS_Dynamic && !cursor_is_internal(variable)
               ? "a C++ thread_local variable that other units can name"
               : NULL;
}

/* libclang has no cursor kind for the instance of a variable template. */
static bool is_variable_instance(Importer *im, CXCursor variable) {
    return cursor_is_instance(variable) || variable.kind == CXCursor_UnexposedDecl ||
           cxx_instantiation_of_class(im, clang_getCursorSemanticParent(variable)) ==
               INSTANTIATION_EXTERN;
}

void cxx_describe_global(Importer *im, VarDecl *variable, CXCursor declaration) {
    vec_push(im->scratch, &im->cxx_variables, variable);
    variable->is_instance = is_variable_instance(im, declaration);
    if (variable->linkage == LINKAGE_INTERNAL)
        return;
    cxx_inherit_visibility(im, declaration, &variable->attributes);
    Instantiation instantiation =
        variable->is_instance ? cxx_instantiation_of(im, declaration) : INSTANTIATION_NONE;
    if (instantiation == INSTANTIATION_EXPLICIT)
        variable->home = HOME_INSTANTIATED;
    else if (instantiation == INSTANTIATION_EXTERN)
        variable->home = HOME_ELSEWHERE;
    else if (instantiation || is_inline_variable(im, declaration))
        variable->home = HOME_EACH_USER;
}

const char *cxx_declaration_name(Importer *im, CXCursor declaration) {
    if (!is_cxx(im))
        return NULL;
    switch (declaration.kind) {
    case CXCursor_FunctionDecl:
    case CXCursor_CXXMethod:
    case CXCursor_Constructor:
    case CXCursor_Destructor:
    case CXCursor_ConversionFunction: return function_name(declaration);
    case CXCursor_VarDecl: return variable_name(declaration);
    case CXCursor_ClassDecl:
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
        return clang_Cursor_isAnonymousRecordDecl(declaration) ? "a static anonymous union"
               : cxx_instantiates_variables(im, declaration)
                   ? "an instantiation of a C++ class with static variables"
                   : NULL;
    case CXCursor_FunctionTemplate:
    case CXCursor_ClassTemplate:
    case CXCursor_ClassTemplatePartialSpecialization: return "a C++ template";
    default: return NULL;
    }
}

bool cxx_may_initialize_at_run_time(Importer *im, CXCursor variable) {
    CXCursor init = clang_Cursor_getVarDeclInitializer(variable);
    uint64_t value;
    return is_cxx(im) && !clang_Cursor_isNull(init) && !cxx_is_default_construction(im, variable) &&
           !cursor_integer_value(init, &value) && !is_constexpr(im, variable);
}

static bool is_kept_by_attribute(Importer *im, CXCursor declaration) {
    Attributes attributes = import_flag_attributes(im, declaration);
    return attribute_has(&attributes, ATTR_USED) || attribute_has(&attributes, ATTR_CONSTRUCTOR) ||
           attribute_has(&attributes, ATTR_DESTRUCTOR);
}

bool cxx_is_always_emitted(Importer *im, CXCursor declaration) {
    if (cursor_is_record(declaration) && cxx_instantiates_variables(im, declaration))
        return true;
    if (cursor_is_record(declaration)) {
        CursorVec members = cursor_children(im->scratch, declaration);
        for (size_t i = 0; i < members.count; i++)
            if (cxx_is_always_emitted(im, members.items[i]))
                return true;
        return false;
    }
    bool is_variable = declaration.kind == CXCursor_VarDecl;
    bool is_function = declaration.kind != CXCursor_FunctionTemplate &&
                       clang_isDeclaration(declaration.kind) &&
                       clang_Cursor_getNumArguments(declaration) >= 0;
    if (!(is_variable || is_function) || !clang_isCursorDefinition(declaration) ||
        is_member_of_template(declaration) || cursor_is_instance(declaration))
        return false;
    bool is_inline = is_variable ? cursor_is_record(clang_getCursorLexicalParent(declaration)) ||
                                       is_inline_variable(im, declaration)
                                 : clang_Cursor_isFunctionInlined(declaration);
    return (clang_getCursorLinkage(declaration) == CXLinkage_External && !is_inline) ||
           is_kept_by_attribute(im, declaration) ||
           (is_variable && cxx_may_initialize_at_run_time(im, declaration));
}
