#include "frontend/decl/types.h"

#include "frontend/code/code.h"

#include "frontend/cxx/cxx.h"
#include "frontend/decl/objc.h"
#include "frontend/libclang/attributes.h"
#include "frontend/libclang/spelling.h"

#include <string.h>

static const struct {
    enum CXTypeKind clang;
    TypeKind ours;
} builtin_kinds[] = {
    {CXType_Int, TYPE_INT},
    {CXType_Void, TYPE_VOID},
    {CXType_ULong, TYPE_ULONG},
    {CXType_Long, TYPE_LONG},
    {CXType_Bool, TYPE_BOOL},
    {CXType_Char_S, TYPE_CHAR},
    {CXType_Char_U, TYPE_CHAR},
    {CXType_SChar, TYPE_SCHAR},
    {CXType_UChar, TYPE_UCHAR},
    {CXType_Short, TYPE_SHORT},
    {CXType_UShort, TYPE_USHORT},
    {CXType_UInt, TYPE_UINT},
    {CXType_LongLong, TYPE_LONG_LONG},
    {CXType_ULongLong, TYPE_ULONG_LONG},
    {CXType_Int128, TYPE_INT128},
    {CXType_UInt128, TYPE_UINT128},
    {CXType_Half, TYPE_HALF},
    {CXType_Float16, TYPE_FLOAT16},
    {CXType_Float, TYPE_FLOAT},
    {CXType_Double, TYPE_DOUBLE},
    {CXType_LongDouble, TYPE_LONG_DOUBLE},
    {CXType_ObjCSel, TYPE_SELECTOR},
};

static const char *spell(Importer *im, CXType type) {
    return string_take(im->scratch, clang_getTypeSpelling(type));
}

static Ownership import_ownership(Importer *im, CXType canonical, CXType unqualified) {
    if (!im->options->arc && !im->options->weak)
        return OWNERSHIP_NONE;
    const char *with = spell(im, canonical);
    if (!strstr(with, "__"))
        return OWNERSHIP_NONE;
    return spelling_ownership(with, spell(im, unqualified));
}

/* What a chain of typedefs adds to the type at its end. */
typedef struct {
    Sugar sugar;
    CXType structure;        /* that type as written, with its own inner sugar */
    bool promises_alignment; /* by align_value, which makes each load an assumption */
} Desugared;

static Desugared desugar(Importer *im, CXType type);

static Desugared desugar_typedef(Importer *im, CXCursor declaration) {
    Desugared *known = cursor_map_get(&im->decls, declaration);
    if (known)
        return *known;
    Desugared result = desugar(im, clang_getTypedefDeclUnderlyingType(declaration));
    Attributes attributes = import_flag_attributes(im, declaration);
    result.sugar.may_alias |= attribute_has(&attributes, ATTR_MAY_ALIAS);
    result.promises_alignment |=
        attributes.unsupported && string_equal(attributes.unsupported, "align_value");
    result.sugar.is_nsobject |= attribute_has(&attributes, ATTR_NSOBJECT);
    cursor_map_put(im->scratch, &im->decls, declaration,
                   arena_copy(im->scratch, &result, sizeof result));
    return result;
}

/* Without ARC, __unsafe_unretained is the one attribute of an object type that does not print.
 * Behind typeof or __auto_type, it is the one that no query accounts for. */
static bool is_inert_unretained(Importer *im, CXType type, CXType modified) {
    CXType canonical = clang_getCanonicalType(type);
    if (im->options->arc ||
        (canonical.kind != CXType_ObjCObjectPointer && canonical.kind != CXType_BlockPointer))
        return false;
    const char *meaning = spell(im, canonical),
               *written = spell(im, clang_getUnqualifiedType(type));
    if (strstr(meaning, "__weak"))
        return false;
    if (type.kind == CXType_Attributed)
        return string_equal(written, spell(im, clang_getUnqualifiedType(modified)));
    return (type.kind == CXType_Auto || string_starts_with(written, "typeof")) &&
           clang_Type_getNullability(type) == CXTypeNullability_Invalid &&
           !strstr(meaning, "__kindof") && !strstr(meaning, "__attribute__");
}

static Desugared desugar(Importer *im, CXType type) {
    if (type.kind == CXType_Typedef)
        return desugar_typedef(im, clang_getTypeDeclaration(type));
    if (type.kind == CXType_Elaborated)
        return desugar(im, clang_Type_getNamedType(type));
    /* This also sees an attribute that came from a macro, or that lies behind typeof. */
    CXType modified = clang_Type_getModifiedType(type);
    if (modified.kind == CXType_Invalid)
        return (Desugared){.structure = type};
    Desugared result = desugar(im, modified);
    result.sugar.is_inert_unretained |= is_inert_unretained(im, type, modified);
    return result;
}

static const Type *import_object(Importer *im, CXType written, CXType canonical) {
    ObjectType object = {.base = OBJECT_ID};
    CXType base = canonical;
    while (base.kind == CXType_ObjCObject)
        base = clang_getCanonicalType(clang_Type_getObjCObjectBaseType(base));
    if (base.kind == CXType_ObjCClass) {
        object.base = OBJECT_CLASS;
    } else if (base.kind == CXType_ObjCInterface) {
        object.base = OBJECT_INTERFACE;
        object.interface = import_class(im, clang_getTypeDeclaration(base));
    }

    /* Encodings list protocols as they were written, and the canonical type sorts them. */
    CXType listing = clang_Type_getNumObjCProtocolRefs(written) ? written : canonical;
    object.protocol_count = clang_Type_getNumObjCProtocolRefs(listing);
    ProtocolDecl **protocols = ARENA_ARRAY(im->scratch, ProtocolDecl *, object.protocol_count);
    for (size_t i = 0; i < object.protocol_count; i++)
        protocols[i] = import_protocol(im, clang_Type_getObjCProtocolDecl(listing, i));
    object.protocols = protocols;
    return type_object(im->types, object);
}

/* The node stays unsupported unless import_variable_bounds later finds the expression. */
static Expr *variable_bound(Importer *im, CXType array) {
    for (size_t i = im->variable_bounds.count; i-- > 0;)
        if (clang_equalTypes(im->variable_bounds.items[i].type, array))
            return im->variable_bounds.items[i].bound;
    Expr *bound = expr_new(im->arena, EXPR_UNSUPPORTED, type_size_t(im->types),
                           im->body ? im->body->statement : NO_LOC);
    bound->unsupported = "a variable-length array type written in this way";
    vec_push(im->scratch, &im->variable_bounds, (VariableBound){array, bound});
    return bound;
}

static const Type *import_inner(Importer *im, CXType (*inner)(CXType), CXType written,
                                CXType canonical) {
    return import_written_type(im, inner(written), clang_getCanonicalType(inner(canonical)));
}

static const Type *import_derived(Importer *im, CXType written, CXType canonical) {
    TypeTable *types = im->types;
    switch (canonical.kind) {
    case CXType_Pointer:
    case CXType_ObjCObjectPointer:
        if (clang_getAddressSpace(clang_getPointeeType(canonical)))
            return type_unsupported(types, spell(im, canonical));
        return type_pointer_to(types, import_inner(im, clang_getPointeeType, written, canonical));
    case CXType_BlockPointer:
        return type_block_pointer_to(types,
                                     import_inner(im, clang_getPointeeType, written, canonical));
    case CXType_Atomic:
        return type_atomic_of(types, import_inner(im, clang_Type_getValueType, written, canonical));
    default: break;
    }
    const Type *element = import_inner(im, clang_getElementType, written, canonical);
    if (element->kind == TYPE_MEMBER_POINTER && !type_is_method_pointer(element))
        return type_unsupported(types, spell(im, canonical)); /* as it is not zeroed with zeros */
    switch (canonical.kind) {
    case CXType_ConstantArray: return type_array_of(types, element, clang_getArraySize(canonical));
    case CXType_IncompleteArray: return type_incomplete_array_of(types, element);
    case CXType_VariableArray:
        return type_variable_array_of(types, element, variable_bound(im, canonical));
    case CXType_Complex: return type_complex_of(types, element);
    default:
        if (type_is_bool(element))
            return type_unsupported(types, spell(im, canonical));
        return type_vector_of(types, element->unqualified, clang_getNumElements(canonical),
                              canonical.kind == CXType_ExtVector);
    }
}

/* Our types have no place for an alignment that an attribute gives to the enum itself. */
static const Type *import_enum_type(Importer *im, CXType canonical) {
    const Type *type = type_enum(im->types, import_enum(im, clang_getTypeDeclaration(canonical)));
    long long align = clang_Type_getAlignOf(canonical);
    return align > 0 && align != type->align ? type_unsupported(im->types, spell(im, canonical))
                                             : type;
}

/* A type of its own that behaves as an integer type does, and so is much like an enum. */
static const Type *import_character_type(Importer *im, CXType canonical) {
    const char *name = spell(im, canonical);
    EnumDecl *enumeration = map_get(&im->character_types, name);
    if (!enumeration) {
        const Target *target = &im->options->target;
        bool is_signed = canonical.kind == CXType_WChar && target->wchar_size == 4 &&
                         (target_is_x86(target) || target_is_darwin(target));
        TypeKind kind = clang_Type_getSizeOf(canonical) == 2 ? TYPE_USHORT
                        : is_signed                          ? TYPE_INT
                                                             : TYPE_UINT;
        enumeration =
            ARENA_BOX(im->arena, EnumDecl, .name = arena_strdup(im->arena, name),
                      .integer_type = type_builtin(im->types, kind),
                      .promoted_type = type_builtin(im->types, kind == TYPE_UINT ? kind : TYPE_INT),
                      .is_fixed = true, .is_complete = true, .is_character = true);
        map_put(im->scratch, &im->character_types, name, enumeration);
    }
    return type_enum(im->types, enumeration);
}

static const Type *import_member_pointer(Importer *im, CXType canonical) {
    const Type *owner = import_type(im, clang_Type_getClassType(canonical));
    const Type *member = import_type(im, clang_getPointeeType(canonical));
    if (owner->kind != TYPE_RECORD || member->kind == TYPE_UNSUPPORTED)
        return type_unsupported(im->types, spell(im, canonical));
    if (member->kind == TYPE_FUNCTION)
        member = type_function(im->types, cxx_with_object(im, member->function, owner));
    return type_member_pointer_to(im->types, member, owner->record);
}

static const Type *import_structure(Importer *im, CXType written, CXType canonical) {
    switch (canonical.kind) {
    case CXType_Pointer:
    case CXType_ObjCObjectPointer:
    case CXType_BlockPointer:
    case CXType_Atomic:
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
    case CXType_Complex:
    case CXType_Vector:
    case CXType_ExtVector: return import_derived(im, written, canonical);
    case CXType_ObjCObject:
    case CXType_ObjCInterface: return import_object(im, written, canonical);
    case CXType_FunctionProto:
    case CXType_FunctionNoProto: return import_function_type(im, written, canonical);
    case CXType_Record: return import_record(im, clang_getTypeDeclaration(canonical))->type;
    case CXType_LValueReference:
    case CXType_RValueReference:
        return type_reference_to(
            im->types, import_inner(im, clang_getPointeeType, written, canonical),
            canonical.kind == CXType_LValueReference ? REFERENCE_LVALUE : REFERENCE_RVALUE);
    case CXType_MemberPointer: return import_member_pointer(im, canonical);
    case CXType_NullPtr:
        return is_cxx(im) ? type_nullptr(im->types)
                          : type_unsupported(im->types, spell(im, canonical));
    case CXType_WChar:
    case CXType_Char16:
    case CXType_Char32: return import_character_type(im, canonical);
    case CXType_Enum: return import_enum_type(im, canonical);
    default:
        for (size_t i = 0; i < COUNT(builtin_kinds); i++)
            if (builtin_kinds[i].clang == canonical.kind)
                return type_builtin(im->types, builtin_kinds[i].ours);
        return type_unsupported(im->types, spell(im, canonical));
    }
}

/* The sugar that depends only on the outermost typedef, or that libclang can measure. */
static Sugar add_outer_sugar(Importer *im, Sugar sugar, CXType written, const Type *type) {
    if (type->size) {
        long long align = clang_Type_getAlignOf(written);
        if (align > 0 && align != type->align)
            sugar.align = align;
    }
    bool is_character = type->kind >= TYPE_CHAR && type->kind <= TYPE_UCHAR;
    bool is_short_long = (type->kind == TYPE_LONG || type->kind == TYPE_ULONG) && type->size == 4;
    bool encodes_const =
        type->qualifiers.is_const || (type->kind == TYPE_POINTER && !type_is_sel(type));
    if (!is_character && !is_short_long && !encodes_const)
        return sugar;
    const char *name = string_take(im->scratch, clang_getTypedefName(written));
    sugar.is_objc_bool = is_character && string_equal(name, "BOOL");
    sugar.is_long_typedef = is_short_long && *name;
    sugar.is_typedef = encodes_const && *name;
    return sugar;
}

/* The __ptrauth qualifier, here or in what a qualified pointer leads to. */
static bool is_authenticated(Importer *im, CXType canonical) {
    const PointerAuth *flags = &im->options->ptrauth;
    return (flags->has_qualifier || flags->objc_interface_sel) &&
           strstr(spell(im, canonical), "__ptrauth");
}

static const Type *add_qualifiers(Importer *im, const Type *type, CXType canonical,
                                  CXType unqualified) {
    if (clang_getAddressSpace(canonical) || is_authenticated(im, canonical))
        return type_unsupported(im->types, spell(im, canonical));
    Qualifiers qualifiers = {
        .is_const = clang_isConstQualifiedType(canonical),
        .is_volatile = clang_isVolatileQualifiedType(canonical),
        .is_restrict = clang_isRestrictQualifiedType(canonical),
    };
    if (type_is_pointer(type_base_element(type)))
        qualifiers.ownership = import_ownership(im, canonical, unqualified);
    return type_qualified(im->types, type, qualifiers);
}

const Type *import_written_type(Importer *im, CXType written, CXType canonical) {
    bool has_sugar = written.kind != canonical.kind && written.kind != CXType_Invalid;
    Desugared desugared = desugar(im, written);
    if (desugared.promises_alignment)
        return type_unsupported(im->types, spell(im, written));
    CXType unqualified = clang_getUnqualifiedType(canonical);
    if (desugared.structure.kind != canonical.kind)
        desugared.structure = unqualified;

    const Type *type = import_structure(im, desugared.structure, unqualified);
    if (!clang_equalTypes(canonical, unqualified))
        type = add_qualifiers(im, type, canonical, unqualified);
    Sugar sugar = has_sugar ? add_outer_sugar(im, desugared.sugar, written, type) : (Sugar){0};
    sugar.is_nsobject =
        type->kind == TYPE_POINTER && (sugar.is_nsobject || type->qualifiers.ownership);
    return type_with_sugar(im->types, type, sugar);
}

const Type *import_type(Importer *im, CXType type) {
    if (type.kind == CXType_Invalid)
        return type_unsupported(im->types, "an unknown type");
    return import_written_type(im, type, clang_getCanonicalType(type));
}

const Type *import_signed_selector(Importer *im, CXType type) {
    CXType canonical = clang_getCanonicalType(type);
    if (!im->options->ptrauth.objc_interface_sel ||
        !string_ends_with(spell(im, canonical), "__ptrauth(3,1,22466)"))
        return NULL;
    const Type *bare = import_type(im, clang_getUnqualifiedType(canonical));
    Qualifiers qualifiers = {.is_const = clang_isConstQualifiedType(canonical),
                             .is_volatile = clang_isVolatileQualifiedType(canonical)};
    return type_is_sel(bare) ? type_qualified(im->types, bare, qualifiers) : NULL;
}

const Type *import_value_type(Importer *im, CXCursor expr) {
    const Type *selector = import_signed_selector(im, clang_getCursorType(expr));
    return selector ? selector
                    : type_decayed(im->types, import_type(im, clang_getCursorType(expr)));
}

static bool has_unknown_bound(const Type *type) {
    for (; type; type = type->kind == TYPE_FUNCTION ? type->function.result : type->element)
        if (type->kind == TYPE_VARIABLE_ARRAY && type->bound->kind == EXPR_UNSUPPORTED)
            return true;
    return false;
}

/* Children list the bounds from the innermost array outwards, without their conversions. */
/* A bound is no full expression to clang, which leaves a load from null where its literals end. */
static Expr *import_bound(Importer *im, CXCursor operand) {
    size_t literal_count = im->body->cleanup_objects.count;
    Expr *bound = load_if_lvalue(im, import_expr(im, operand, USE_OPERAND));
    return im->body->cleanup_objects.count > literal_count
               ? node_unsupported(im, operand,
                                  "a capturing block or an owning literal in an array's bound")
               : bound;
}

void import_variable_bounds(Importer *im, const Type *type, CursorVec operands) {
    while (operands.count && has_unknown_bound(type)) {
        if (type->kind == TYPE_ARRAY || type->kind == TYPE_VARIABLE_ARRAY) {
            CXCursor operand = operands.items[--operands.count];
            if (type->kind == TYPE_VARIABLE_ARRAY)
                *type->bound = *import_bound(im, operand);
        }
        type = type->kind == TYPE_FUNCTION ? type->function.result : type->element;
    }
}
