/* One walk over a definition's cursors. It needs no understanding of most of them, so nothing is
 * refused. Where it cannot be sure that a compiler emits some code, as in an arm of a constant
 * condition or after a jump, what the code ends is allowed but not certain. */
#include "frontend/outline/outline.h"

#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/objc.h"
#include "frontend/decl/types.h"

#include <string.h>

typedef struct {
    Outliner *outliner;
    Importer *im;
    Outline *outline;
    CursorMap *borrowed; /* the declarations whose default values have been walked */
    bool may_be_dead;
} Walk;

static void walk_cursor(Walk walk, CXCursor cursor);

static bool never_returns(const Walk *walk, CXCursor statement) {
    switch (statement.kind) {
    case CXCursor_ReturnStmt:
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
    case CXCursor_BreakStmt:
    case CXCursor_ContinueStmt:
    case CXCursor_CXXThrowExpr:
    case CXCursor_ObjCAtThrowStmt: return true;
    case CXCursor_CallExpr: {
        CXCursor callee = clang_getCursorReferenced(statement);
        return cursor_is_function(callee) && clang_Cursor_hasAttrs(callee) &&
               strstr(cursor_print(walk->im->scratch, callee), "noreturn");
    }
    default: return false;
    }
}

/* Whether some of its children may not be emitted, if `child` is one of them. */
static bool may_skip_code(CXCursor parent, CXCursor child) {
    switch (parent.kind) {
    case CXCursor_IfStmt:
    case CXCursor_SwitchStmt:
    case CXCursor_WhileStmt:
    case CXCursor_ForStmt:
    case CXCursor_ConditionalOperator:
    case CXCursor_BinaryOperator:
        return clang_isExpression(child.kind) && cursor_integer_value(child, &(uint64_t){0});
    default: return false;
    }
}

static void walk_children(Walk walk, CXCursor parent) {
    CursorVec children = cursor_children(walk.im->scratch, parent);
    for (size_t i = 0; i < children.count; i++) {
        walk_cursor(walk, children.items[i]);
        walk.may_be_dead |= i + 1 < children.count && (never_returns(&walk, children.items[i]) ||
                                                       may_skip_code(parent, children.items[i]));
    }
}

/* A default argument or member initialiser is evaluated by the code that uses it. */
static void walk_default_values(Walk walk, CXCursor declaration) {
    if (cursor_map_get(walk.borrowed, declaration))
        return;
    cursor_map_put(walk.im->scratch, walk.borrowed, declaration, walk.outline);
    walk.may_be_dead = true;
    CursorVec holders = {0};
    for (int i = 0; i < clang_Cursor_getNumArguments(declaration); i++)
        vec_push(walk.im->scratch, &holders, clang_Cursor_getArgument(declaration, i));
    if (cursor_is_record(declaration))
        holders = cxx_fields(walk.im, declaration);
    for (size_t i = 0; i < holders.count; i++)
        walk_children(walk, holders.items[i]);
}

static CXCursor first_operand(const Walk *walk, CXCursor expr) {
    CursorVec operands = cursor_operands(walk->im->scratch, expr);
    return operands.count ? operands.items[0] : clang_getNullCursor();
}

/* Whether the expression may name a part of a local, or of the object that is being made or ended.
 */
static bool may_be_own_storage(const Walk *walk, CXCursor expr) {
    CXCursor named = clang_getCursorReferenced(expr);
    enum CXTypeKind kind = cursor_canonical_type(named).kind;
    bool leads_away =
        kind == CXType_Pointer || kind == CXType_LValueReference || kind == CXType_RValueReference;
    if (expr.kind == CXCursor_DeclRefExpr || (expr.kind == CXCursor_MemberRefExpr && leads_away))
        return !leads_away;
    CXCursor operand = first_operand(walk, expr);
    if (clang_Cursor_isNull(operand))
        return walk->outline->kind != MEMBER_METHOD;
    CursorVec operands = cursor_operands(walk->im->scratch, expr);
    bool may_be = false;
    for (size_t i = expr.kind == CXCursor_CallExpr && operands.count > 1; i < operands.count; i++)
        may_be |= may_be_own_storage(walk, operands.items[i]);
    return may_be;
}

static bool has_virtual_destructor(const Walk *walk, CXType type) {
    CursorVec methods = type.kind == CXType_Record
                            ? cxx_methods(walk->im, clang_getTypeDeclaration(type))
                            : (CursorVec){0};
    for (size_t i = 0; i < methods.count; i++)
        if (methods.items[i].kind == CXCursor_Destructor)
            return clang_CXXMethod_isVirtual(methods.items[i]);
    return false;
}

static void add_call(const Walk *walk, CXCursor call, const MethodDecl *method,
                     const Type *callee) {
    vec_push(walk->im->arena, &walk->outline->calls,
             (OutlinedCall){import_loc(walk->im, call), method, callee});
}

/* On Arm a destructor returns its object. */
static void add_virtual_destruction(const Walk *walk, CXCursor operand) {
    TypeTable *types = walk->im->types;
    ParamType object = {.type = type_void_pointer(types)};
    const Type *results[] = {type_builtin(types, TYPE_VOID), object.type};
    for (size_t i = 0; i < COUNT(results); i++)
        add_call(
            walk, operand, NULL,
            type_function(types, (FunctionType){results[i], &object, 1, .has_prototype = true}));
}

static void note_end(const Walk *walk, CXCursor operand, CXType type, bool is_certain) {
    type = clang_getCanonicalType(type);
    outline_object(walk->outliner, walk->outline, type);
    if (!outline_needs_destruction(walk->outliner, type))
        return;
    bool is_virtual = has_virtual_destructor(walk, type);
    if (is_virtual)
        add_virtual_destruction(walk, operand);
    ManualLifetimes *lifetimes = &walk->outline->lifetimes;
    lifetimes->ends++;
    lifetimes->ends_owners |= outline_has_owning_member(walk->outliner, type);
    lifetimes->certain_ends += is_certain && !is_virtual && !walk->may_be_dead &&
                               type_is_nontrivial(outline_type(walk->outliner, type)) &&
                               !may_be_own_storage(walk, operand);
}

/* `callee` is the member access in `object.~T()` or `pointer->~T()`. */
static void note_destructor_call(const Walk *walk, CXCursor call, CXCursor callee) {
    CXCursor object = first_operand(walk, callee);
    CXCursor destructor = clang_getCursorReferenced(callee);
    if (destructor.kind == CXCursor_Destructor) {
        note_end(walk, callee, clang_getCursorType(clang_getCursorSemanticParent(destructor)),
                 true);
        return;
    }
    CXType type = cursor_canonical_type(object);
    TokenVec tokens = tokens_of(walk->im->scratch, call);
    bool has_arrow = false;
    for (size_t i = 0; i < tokens.count; i++)
        has_arrow |= token_is(&tokens, i, "->") && token_is(&tokens, i + 1, "~");
    bool is_pointer = type.kind == CXType_Pointer;
    note_end(walk, object, is_pointer ? clang_getPointeeType(type) : type,
             has_arrow || !is_pointer);
}

static void note_indirect_call(const Walk *walk, CXCursor call, CXCursor callee) {
    while (callee.kind == CXCursor_ParenExpr)
        callee = first_operand(walk, callee);
    CXType type = cursor_canonical_type(callee);
    CursorVec operands = cursor_operands(walk->im->scratch, callee);
    if (callee.kind == CXCursor_BinaryOperator && operands.count == 2 &&
        cursor_canonical_type(operands.items[1]).kind == CXType_MemberPointer)
        type = cursor_canonical_type(operands.items[1]);
    bool is_member = type.kind == CXType_MemberPointer;
    bool is_pointer = is_member || type.kind == CXType_Pointer || type.kind == CXType_BlockPointer;
    const Type *function =
        outline_function_type(walk->outliner, is_pointer ? clang_getPointeeType(type) : type,
                              is_member ? type_void_pointer(walk->im->types) : NULL);
    if (function->kind == TYPE_FUNCTION)
        add_call(walk, call, NULL,
                 type.kind == CXType_BlockPointer ? type_block_pointer_to(walk->im->types, function)
                                                  : function);
}

static void note_call(const Walk *walk, CXCursor call) {
    CXCursor callee = first_operand(walk, call), function = clang_getCursorReferenced(call);
    Outline *called = outline_function(walk->outliner, function);
    if (callee.kind == CXCursor_MemberRefExpr &&
        (function.kind == CXCursor_Destructor ||
         clang_Cursor_isNull(clang_getCursorReferenced(callee))))
        note_destructor_call(walk, call, callee);
    else if (called && clang_CXXMethod_isVirtual(function))
        add_call(walk, call, NULL, called->type);
    else if (!called && !clang_Cursor_isNull(callee))
        note_indirect_call(walk, call, callee);
    if (!called)
        return;
    if (called->is_always_inlined && !walk->may_be_dead && function.kind != CXCursor_Destructor)
        vec_push(walk->im->arena, &walk->outline->inlined, called);
    walk_default_values(*walk, function);
    static const char *const copies[] = {"memcpy", "memmove", "memset", "bzero", "bcopy"};
    for (size_t i = 0; !called->is_defined && called->symbols.count && i < COUNT(copies); i++)
        walk->outline->has_raw_copies |= strstr(called->symbols.items[0], copies[i]) != NULL;
}

static void note_variable(const Walk *walk, CXCursor cursor) {
    Importer *im = walk->im;
    CXType written = clang_getCursorType(cursor);
    outline_object(walk->outliner, walk->outline, written);
    if (clang_Cursor_hasVarDeclGlobalStorage(cursor) == 1) {
        outline_static(walk->outliner, cursor);
        walk->outline->lifetimes.begins |=
            outline_needs_destruction(walk->outliner, written) ||
            cursor_canonical_type(cursor).kind == CXType_LValueReference ||
            cursor_canonical_type(cursor).kind == CXType_RValueReference;
        return;
    }
    bool is_parameter = cursor.kind == CXCursor_ParmDecl;
    const Type *type = outline_type(walk->outliner, written);
    VarDecl *variable =
        variable_new(im, cursor_name(im->arena, cursor), type,
                     is_parameter ? STORAGE_PARAMETER : STORAGE_LOCAL, import_loc(im, cursor));
    /* Those of for-in loops are constant, and so are those that are externally retained. */
    variable->is_pseudo_strong = type_is_retainable(type) && type->qualifiers.is_const;
    variable->attributes = import_flag_attributes(im, cursor);
    vec_push(im->arena, &walk->outline->variables, variable);
    if (is_parameter)
        vec_push(im->arena, &walk->outline->params, variable);
}

/* Dot syntax may call either or both. */
static void add_accessor_calls(const Walk *walk, CXCursor expr, CXCursor declaration) {
    const PropertyDecl *property = import_property(walk->im, declaration);
    CursorVec members =
        cursor_children(walk->im->scratch, clang_getCursorSemanticParent(declaration));
    for (size_t i = 0; i < members.count; i++) {
        if (!cursor_is_method(members.items[i]))
            continue;
        const char *selector = cursor_name(walk->im->scratch, members.items[i]);
        if (string_equal(selector, property->getter_name) ||
            string_equal(selector, property->setter_name))
            add_call(walk, expr, import_method(walk->im, members.items[i]), NULL);
    }
}

static void note_reference(const Walk *walk, CXCursor expr) {
    CXCursor named = clang_getCursorReferenced(expr);
    Outline *function = outline_function(walk->outliner, named);
    if (function)
        vec_push(walk->im->arena, &walk->outline->callees, function);
    else if (named.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(named) == 1)
        outline_static(walk->outliner, named);
    else if (cursor_is_method(named) && expr.kind != CXCursor_DeclRefExpr)
        add_call(walk, expr, import_method(walk->im, named), NULL);
    else if (named.kind == CXCursor_ObjCPropertyDecl)
        add_accessor_calls(walk, expr, named);
}

static void note_block(const Walk *walk, CXCursor literal) {
    Importer *im = walk->im;
    CXType type = clang_getPointeeType(cursor_canonical_type(literal));
    Outline *block =
        ARENA_BOX(im->arena, Outline, import_loc(im, literal),
                  .type = outline_function_type(walk->outliner, type, NULL), .is_defined = true);
    vec_push(im->arena, &walk->outline->blocks, block);
    outline_code(walk->outliner, block, literal);
}

static void note_new(const Walk *walk, CXCursor expr) {
    CXType type = clang_getPointeeType(cursor_canonical_type(expr));
    outline_object(walk->outliner, walk->outline, type);
    if (!outline_needs_destruction(walk->outliner, type))
        return;
    TokenVec tokens = tokens_of(walk->im->scratch, expr);
    size_t keyword = token_is(&tokens, 0, "::");
    walk->outline->lifetimes.begins = true;
    walk->outline->lifetimes.places |=
        !token_is(&tokens, keyword, "new") || token_is(&tokens, keyword + 1, "(");
}

static bool is_retainable(CXType type) {
    return type.kind == CXType_ObjCObjectPointer || type.kind == CXType_BlockPointer;
}

static void note_type(const Walk *walk, CXCursor cursor) {
    CXType type = cursor_canonical_type(cursor);
    if (clang_isExpression(cursor.kind))
        outline_object(walk->outliner, walk->outline, type);
    walk->outline->has_objects |= is_retainable(type);
    bool may_be_unretained = is_retainable(type) || type.kind == CXType_Record ||
                             clang_getArrayElementType(type).kind != CXType_Invalid;
    walk->outline->has_unretained |= may_be_unretained && !walk->outline->has_unretained &&
                                     type_holds_unretained(outline_type(walk->outliner, type));
}

static void note_cast(const Walk *walk, CXCursor cast) {
    CursorVec operands = cursor_operands(walk->im->scratch, cast);
    if (operands.count != 1)
        return;
    CXType to = cursor_canonical_type(cast), from = cursor_canonical_type(operands.items[0]);
    CXType other = is_retainable(to) ? from : to;
    bool is_to_number = is_retainable(from) && to.kind >= CXType_UInt && to.kind <= CXType_Int128;
    if (is_retainable(to) == is_retainable(from) || (other.kind != CXType_Pointer && !is_to_number))
        return;
    walk->outline->has_bridged_casts = true;
    if (cast.kind == CXCursor_ObjCBridgedCastExpr) {
        TokenVec tokens = tokens_of(walk->im->scratch, cast);
        walk->outline->has_counting_casts |= !token_is(&tokens, 1, "__bridge");
    } else {
        /* Without a keyword, only a function's result can come retained. */
        walk->outline->has_counting_casts |= is_retainable(to);
    }
}

/* Its body is its call operator's, which is found through its class. */
static void walk_captures(Walk walk, CXCursor lambda) {
    CursorVec children = cursor_children(walk.im->scratch, lambda);
    for (size_t i = 0; i < children.count; i++) {
        CXCursor child = children.items[i], variable = clang_getCursorReferenced(child);
        if (clang_isExpression(child.kind))
            walk_cursor(walk, child);
        else if (child.kind == CXCursor_VariableRef && !cursor_comes_before(variable, lambda))
            walk_children(walk, variable);
    }
}

static void walk_cursor(Walk walk, CXCursor cursor) {
    bool is_variable = cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl;
    if (cursor_is_record(cursor))
        outline_object(walk.outliner, walk.outline, clang_getCursorType(cursor));
    if (!is_variable && !clang_isExpression(cursor.kind) && !clang_isStatement(cursor.kind) &&
        cursor.kind != CXCursor_UnexposedDecl)
        return;
    if (!clang_isStatement(cursor.kind))
        note_type(&walk, cursor);
    switch (cursor.kind) {
    case CXCursor_ParmDecl: note_variable(&walk, cursor); return;
    case CXCursor_VarDecl:
    case CXCursor_UnexposedDecl: note_variable(&walk, cursor); break;
    case CXCursor_BlockExpr: note_block(&walk, cursor); return;
    case CXCursor_LambdaExpr: walk_captures(walk, cursor); return;
    case CXCursor_RequiresExpr:
    case CXCursor_ConceptSpecializationExpr: return;
    case CXCursor_UnaryExpr:
    case CXCursor_CXXTypeidExpr:
    case CXCursor_CXXCatchStmt:
    case CXCursor_ObjCAtCatchStmt: walk.may_be_dead = true; break;
    default: break;
    }
    walk_children(walk, cursor);
    switch (cursor.kind) {
    case CXCursor_CallExpr: note_call(&walk, cursor); __attribute__((fallthrough));
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_ObjCMessageExpr: note_reference(&walk, cursor); break;
    case CXCursor_CXXNewExpr: note_new(&walk, cursor); break;
    case CXCursor_CXXDeleteExpr: {
        CXCursor pointer = first_operand(&walk, cursor);
        note_end(&walk, pointer, clang_getPointeeType(cursor_canonical_type(pointer)), true);
        break;
    }
    case CXCursor_CXXThrowExpr:
        walk.outline->lifetimes.begins |=
            cursor_canonical_type(first_operand(&walk, cursor)).kind == CXType_Record;
        break;
    case CXCursor_InitListExpr:
        walk_default_values(walk, clang_getTypeDeclaration(cursor_canonical_type(cursor)));
        break;
    case CXCursor_ObjCBridgedCastExpr:
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_UnexposedExpr: note_cast(&walk, cursor); break;
    default: break;
    }
}

void outline_code(Outliner *outliner, Outline *outline, CXCursor definition) {
    Walk walk = {outliner, outliner->im, outline,
                 .borrowed = ARENA_NEW(outliner->im->scratch, CursorMap)};
    if (outline->kind == MEMBER_CONSTRUCTOR || outline->kind == MEMBER_DESTRUCTOR ||
        clang_CXXMethod_isDefaulted(definition) || clang_CXXMethod_isVirtual(definition)) {
        CXCursor parent = clang_getCursorSemanticParent(definition);
        outline_object(outliner, outline, clang_getCursorType(parent));
        if (outline->kind == MEMBER_CONSTRUCTOR)
            walk_default_values(walk, parent);
    }
    if (cursor_is_function(definition) || cursor_is_method(definition))
        outline_object(outliner, outline, clang_getCursorResultType(definition));
    (definition.kind == CXCursor_VarDecl ? walk_cursor : walk_children)(walk, definition);
}
