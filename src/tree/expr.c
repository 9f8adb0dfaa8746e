#include "tree/expr.h"

Expr *expr_new(Arena *arena, ExprKind kind, const Type *type, SourceLoc loc) {
    Expr *expr = ARENA_NEW(arena, Expr);
    expr->kind = kind;
    expr->type = type;
    expr->loc = loc;
    return expr;
}

Expr *expr_integer(Arena *arena, const Type *type, uint64_t value, SourceLoc loc) {
    Expr *expr = expr_new(arena, EXPR_INTEGER, type, loc);
    expr->integer = value;
    return expr;
}

Expr *expr_variable(Arena *arena, VarDecl *variable, SourceLoc loc) {
    Expr *expr = expr_new(arena, EXPR_VARIABLE, variable->type, loc);
    expr->is_lvalue = true;
    expr->variable.decl = variable;
    return expr;
}

Expr *expr_cast(Arena *arena, CastKind kind, const Type *type, Expr *operand) {
    Expr *expr = expr_new(arena, EXPR_CAST, type, operand->loc);
    expr->cast.kind = kind;
    expr->cast.operand = operand;
    return expr;
}

bool expr_is_constant_literal(const Expr *expr) {
    return (expr->kind == EXPR_BOXED || expr->kind == EXPR_ARRAY_LITERAL ||
            expr->kind == EXPR_DICTIONARY_LITERAL) &&
           !expr->literal.method;
}

bool expr_binds_temporary(const Expr *init) {
    init = init->kind == EXPR_CLEANUPS ? init->cleanups.operand : init;
    const Expr *object = init->kind == EXPR_UNARY ? init->unary.operand : NULL;
    while (object && object->kind == EXPR_MEMBER && !object->member.is_arrow)
        object = object->member.base;
    return object && object->kind == EXPR_TEMPORARY;
}

bool expr_is_cast(const Expr *expr, CastKind kind) {
    return expr->kind == EXPR_CAST && expr->cast.kind == kind;
}

const Expr *expr_skip_casts(const Expr *expr) {
    while (expr->kind == EXPR_CAST)
        expr = expr->cast.operand;
    return expr;
}

const Expr *expr_skip_implicit_casts(const Expr *expr) {
    while (expr->kind == EXPR_CAST && !expr->cast.is_explicit)
        expr = expr->cast.operand;
    return expr;
}

FunctionDecl *expr_direct_callee(const Expr *call) {
    const Expr *callee = expr_skip_implicit_casts(call->call.callee);
    while (callee->kind == EXPR_UNARY &&
           (callee->unary.op == UNARY_DEREF || callee->unary.op == UNARY_ADDRESS))
        callee = expr_skip_implicit_casts(callee->unary.operand);
    return callee->kind == EXPR_FUNCTION ? callee->function : NULL;
}

const char *expr_kind_name(ExprKind kind) {
    static const char *const names[] = {
        [EXPR_INTEGER] = "integer",
        [EXPR_FLOAT] = "float",
        [EXPR_IMAGINARY] = "imaginary",
        [EXPR_STRING] = "string",
        [EXPR_PREDEFINED] = "predefined",
        [EXPR_VARIABLE] = "variable",
        [EXPR_FUNCTION] = "function",
        [EXPR_UNARY] = "unary",
        [EXPR_BINARY] = "binary",
        [EXPR_ASSIGN] = "assign",
        [EXPR_COMPOUND_ASSIGN] = "compound-assign",
        [EXPR_CONDITIONAL] = "conditional",
        [EXPR_CAST] = "cast",
        [EXPR_CALL] = "call",
        [EXPR_MEMBER] = "member",
        [EXPR_SUBSCRIPT] = "subscript",
        [EXPR_SWIZZLE] = "swizzle",
        [EXPR_INIT_LIST] = "init-list",
        [EXPR_ZERO] = "zero",
        [EXPR_COMPOUND_LITERAL] = "compound-literal",
        [EXPR_STATEMENT] = "statement",
        [EXPR_SIZEOF_VLA] = "sizeof-vla",
        [EXPR_VA_ARG] = "va-arg",
        [EXPR_ATOMIC] = "atomic",
        [EXPR_VECTOR_BUILTIN] = "vector-builtin",
        [EXPR_LABEL_ADDRESS] = "label-address",
        [EXPR_BLOCK] = "block",
        [EXPR_CLEANUPS] = "cleanups",
        [EXPR_TEMPORARY] = "temporary",
        [EXPR_OPAQUE] = "opaque",
        [EXPR_PSEUDO_OBJECT] = "pseudo-object",
        [EXPR_MESSAGE] = "message",
        [EXPR_IVAR] = "ivar",
        [EXPR_ISA] = "isa",
        [EXPR_WRITEBACK] = "writeback",
        [EXPR_OBJC_STRING] = "objc-string",
        [EXPR_BOXED] = "boxed",
        [EXPR_ARRAY_LITERAL] = "array-literal",
        [EXPR_DICTIONARY_LITERAL] = "dictionary-literal",
        [EXPR_SELECTOR] = "selector",
        [EXPR_PROTOCOL] = "protocol",
        [EXPR_ENCODE] = "encode",
        [EXPR_AVAILABLE] = "available",
        [EXPR_THIS] = "this",
        [EXPR_CONSTRUCT] = "construct",
        [EXPR_THROW] = "throw",
        [EXPR_DESTROY] = "destroy",
        [EXPR_NEW] = "new",
        [EXPR_DELETE] = "delete",
        [EXPR_COPY_FIELDS] = "copy-fields",
        [EXPR_ARRAY_COPY] = "array-copy",
        [EXPR_MEMBER_POINTER] = "member-pointer",
        [EXPR_MEMBER_AT] = "member-at",
        [EXPR_DYNAMIC_CAST] = "dynamic-cast",
        [EXPR_TYPE_INFO] = "type-info",
        [EXPR_ORDERING] = "ordering",
        [EXPR_LIST_OF_ARRAY] = "list-of-array",
        [EXPR_UNSUPPORTED] = "unsupported",
    };
    return names[kind];
}

const char *cast_kind_name(CastKind kind) {
    static const char *const names[] = {
        [CAST_LOAD] = "load",
        [CAST_LVALUE_BITCAST] = "lvalue-bitcast",
        [CAST_CONVERTED] = "converted",
        [CAST_TO_BASE] = "to-base",
        [CAST_TO_DERIVED] = "to-derived",
        [CAST_COPY_BLOCK] = "copy-block",
        [CAST_NO_OP] = "no-op",
        [CAST_BITCAST] = "bitcast",
        [CAST_ARRAY_DECAY] = "array-decay",
        [CAST_FUNCTION_DECAY] = "function-decay",
        [CAST_TO_VOID] = "to-void",
        [CAST_TO_UNION] = "to-union",
        [CAST_NULL_TO_POINTER] = "null-to-pointer",
        [CAST_INTEGER_TO_POINTER] = "integer-to-pointer",
        [CAST_POINTER_TO_INTEGER] = "pointer-to-integer",
        [CAST_POINTER_TO_BOOL] = "pointer-to-bool",
        [CAST_INTEGER] = "integer",
        [CAST_INTEGER_TO_BOOL] = "integer-to-bool",
        [CAST_INTEGER_TO_FLOAT] = "integer-to-float",
        [CAST_BOOL_TO_SIGNED] = "bool-to-signed",
        [CAST_FLOAT] = "float",
        [CAST_FLOAT_TO_INTEGER] = "float-to-integer",
        [CAST_FLOAT_TO_BOOL] = "float-to-bool",
        [CAST_REAL_TO_COMPLEX] = "real-to-complex",
        [CAST_COMPLEX_TO_REAL] = "complex-to-real",
        [CAST_COMPLEX_TO_BOOL] = "complex-to-bool",
        [CAST_COMPLEX] = "complex",
        [CAST_VECTOR_SPLAT] = "vector-splat",
        [CAST_TO_ATOMIC] = "to-atomic",
        [CAST_FROM_ATOMIC] = "from-atomic",
        [CAST_POINTER_TO_OBJECT] = "pointer-to-object",
        [CAST_BLOCK_TO_OBJECT] = "block-to-object",
        [CAST_POINTER_TO_BLOCK] = "pointer-to-block",
        [CAST_ARC_PRODUCE] = "arc-produce",
        [CAST_ARC_CONSUME] = "arc-consume",
        [CAST_ARC_RECLAIM] = "arc-reclaim",
        [CAST_ARC_EXTEND_BLOCK] = "arc-extend-block",
    };
    return names[kind];
}
