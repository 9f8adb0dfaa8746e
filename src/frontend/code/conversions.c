/* Implicit nodes. To libclang each is an anonymous wrapper with one child and a type. So the chain
 * of wrappers above a real node is collected, each is given a role, and they are applied from the
 * inside:
 *
 *     the innermost, over an lvalue whose value is wanted     a load or a decay
 *     one that changes the type                               a conversion, known by the two types
 *     the outermost of a full expression, if it keeps it      the end of the expression's cleanups
 *     the next that keeps it, if the value is passed at +1    ARC's produce
 *     any other that keeps it                                 decided by what it wraps
 *
 * That last is a struct's temporary, or ARC's consume, reclaim or extension of a block.
 * The caller says, as a Use, what is done with the expression. */
#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/cxx/cxx.h"
#include "frontend/decl/types.h"
#include "tree/walk.h"

static bool method_returns_retained(const MethodDecl *method) {
    return method && attribute_has(&method->attributes, ATTR_NS_RETURNS_RETAINED);
}

typedef enum { RESULT_NONE, RESULT_BORROWED, RESULT_OWNED } ResultKind;

/* How ARC takes over the value of a call, a message or their kin. */
static ResultKind result_kind(const Expr *expr) {
    if (!type_is_retainable(expr->type) || expr->is_parenthesized)
        return RESULT_NONE;
    switch (expr->kind) {
    case EXPR_CALL:
        return type_callee(expr->call.callee->type)->returns_retained ? RESULT_OWNED
                                                                      : RESULT_BORROWED;
    case EXPR_MESSAGE:
        if (expr->message.is_delegate_init)
            return RESULT_NONE;
        return method_returns_retained(expr->message.method) ? RESULT_OWNED : RESULT_BORROWED;
    case EXPR_BOXED:
    case EXPR_ARRAY_LITERAL:
    case EXPR_DICTIONARY_LITERAL:
        return method_returns_retained(expr->literal.method) ? RESULT_OWNED : RESULT_BORROWED;
    case EXPR_INIT_LIST: return RESULT_BORROWED; /* as an argument, clang takes it for a call */
    case EXPR_STATEMENT: return RESULT_OWNED;
    case EXPR_CAST:
        if (expr->cast.kind == CAST_CONVERTED) /* even if the function returns it retained */
            return expr->cast.operand->kind == EXPR_BLOCK ? RESULT_NONE : RESULT_BORROWED;
        return expr->cast.is_bridged ? RESULT_OWNED : RESULT_NONE;
    default: return RESULT_NONE;
    }
}

typedef enum { ROLE_CONVERSION, ROLE_SAME_TYPE, ROLE_LOAD, ROLE_PRODUCE, ROLE_CLEANUPS } Role;

typedef struct {
    CXCursor cursor;
    Role role;
} Wrapper;

/* The wrappers around one node, outermost first. */
typedef VEC(Wrapper) Chain;

static bool is_wrapper(Importer *im, CXCursor cursor, CXCursor *child) {
    if (cursor.kind != CXCursor_UnexposedExpr)
        return false;
    CursorVec children = cursor_children(im->scratch, cursor);
    if (children.count != 1 || !clang_isExpression(children.items[0].kind))
        return false;
    *child = children.items[0];
    if (!clang_equalLocations(clang_getRangeStart(clang_getCursorExtent(cursor)),
                              clang_getRangeStart(clang_getCursorExtent(*child))))
        return false;
    bool is_predefined = child->kind == CXCursor_StringLiteral &&
                         cursor_canonical_type(cursor).kind == CXType_ConstantArray;
    return !is_predefined && !is_swizzle(im, cursor, *child);
}

static Expr *find_binding(const Importer *im, CXCursor cursor) {
    for (size_t i = im->body->bindings.count; i-- > 0;)
        if (cursor_same_node(im->body->bindings.items[i].cursor, cursor))
            return im->body->bindings.items[i].value;
    return NULL;
}

static bool needs_load(const Expr *node, unsigned use) {
    return !(use & USE_LVALUE) &&
           (node->is_lvalue || type_is_array(node->type) || node->type->kind == TYPE_FUNCTION);
}

/* Returns how many wrappers keep the type without being the load. */
static size_t find_same_types(Importer *im, Chain *chain, const Expr *node, CXCursor cursor,
                              unsigned use) {
    size_t count = 0;
    CXType inner = node_clang_type(im, node, cursor);
    for (size_t i = chain->count; i-- > 0;) {
        CXType outer = cursor_canonical_type(chain->items[i].cursor);
        if (i + 1 == chain->count && needs_load(node, use) && node->kind != EXPR_INIT_LIST) {
            chain->items[i].role = ROLE_LOAD;
        } else if (clang_equalTypes(clang_getUnqualifiedType(inner),
                                    clang_getUnqualifiedType(outer))) {
            chain->items[i].role = ROLE_SAME_TYPE;
            count++;
        }
        inner = outer;
    }
    return count;
}

static bool is_produced(const Importer *im, const Chain *chain, const Expr *node, unsigned use,
                        size_t same_count) {
    if (!im->options->arc || !chain->count)
        return false;
    bool is_owned = result_kind(node) == RESULT_OWNED;
    if (use & USE_BRIDGED)
        return type_is_retainable(node->type) && same_count > is_owned;
    /* A statement expression passes on a value that it owns already. */
    if (use & USE_STATEMENT_RESULT)
        return type_is_retainable(node->type) && !is_owned;
    return use & USE_PRODUCED;
}

/* The end of the full expression is outermost, and a produce comes next. */
static void assign_roles(Importer *im, Chain *chain, const Expr *node, CXCursor cursor,
                         unsigned use) {
    size_t same_count = find_same_types(im, chain, node, cursor, use);
    bool wants_produce = is_produced(im, chain, node, use, same_count);
    bool may_be_swizzle = node->type->is_ext_vector && !cursor_is_spelled_in_place(cursor);
    if ((use & USE_FULL) && !may_be_swizzle && chain->items[0].role == ROLE_SAME_TYPE &&
        same_count > wants_produce)
        chain->items[0].role = ROLE_CLEANUPS;
    for (size_t i = 0; wants_produce && i < chain->count; i++) {
        if (chain->items[i].role == ROLE_SAME_TYPE) {
            chain->items[i].role = ROLE_PRODUCE;
            break;
        }
    }
}

static bool makes_object_in_memory(const Expr *expr, void *unused) {
    return expr->kind == EXPR_TEMPORARY || expr->kind == EXPR_COMPOUND_LITERAL ||
           walk_expr_children(expr, &(Walker){makes_object_in_memory, NULL, unused});
}

static bool leaves_work_for_arc(const Expr *expr, void *unused) {
    bool reads_weak = expr_is_cast(expr, CAST_LOAD) &&
                      expr->cast.operand->type->qualifiers.ownership == OWNERSHIP_WEAK;
    return reads_weak || expr_is_cast(expr, CAST_ARC_CONSUME) ||
           expr_is_cast(expr, CAST_ARC_RECLAIM) || expr_is_cast(expr, CAST_ARC_EXTEND_BLOCK) ||
           (expr->kind == EXPR_BLOCK && expr->block->captures.count) ||
           expr->kind == EXPR_WRITEBACK ||
           walk_expr_children(expr, &(Walker){leaves_work_for_arc, NULL, unused});
}

static bool makes_owning_struct(const Expr *expr, void *unused) {
    bool is_new = expr->kind == EXPR_CALL || expr->kind == EXPR_MESSAGE ||
                  expr->kind == EXPR_COMPOUND_LITERAL || expr_is_cast(expr, CAST_LOAD);
    return (is_new && type_is_owning_struct(type_base_element(expr->type))) ||
           walk_expr_children(expr, &(Walker){makes_owning_struct, NULL, unused});
}

/* In older editions a temporary or a compound literal has no end for a full expression to mark. */
static bool has_only_later_cleanups(const Importer *im, const Expr *full) {
    const Edition *edition = im->options->edition;
    if (!edition->materializes_no_temporaries || is_cxx(im) || im->body->needs_cleanups)
        return false;
    bool has_literals = im->body->cleanup_objects.count && !edition->abandons_compound_literals;
    return makes_object_in_memory(full, NULL) && !leaves_work_for_arc(full, NULL) &&
           !has_literals && !makes_owning_struct(full, NULL);
}

static bool has_constant_literal(const Expr *expr, void *unused) {
    return expr_is_constant_literal(expr) ||
           walk_expr_children(expr, &(Walker){has_constant_literal, NULL, unused});
}

/* The parser ends a full expression for a literal's sake, but a constant one needs no end. */
static bool has_only_constant_literals(const Importer *im, const Expr *full) {
    const ConstantLiterals *allowed = &im->options->constant_literals;
    return (allowed->any || allowed->arrays || allowed->dictionaries) && im->options->arc &&
           !im->body->needs_cleanups && has_constant_literal(full, NULL) &&
           !makes_object_in_memory(full, NULL) && !leaves_work_for_arc(full, NULL) &&
           !makes_owning_struct(full, NULL);
}

Expr *wrap_in_cleanups(Importer *im, Expr *operand) {
    if (has_only_later_cleanups(im, operand) || has_only_constant_literals(im, operand)) {
        im->body->cleanup_objects = (ExprVec){0};
        return operand;
    }
    Expr *expr = expr_new(im->arena, EXPR_CLEANUPS, operand->type, operand->loc);
    expr->is_lvalue = operand->is_lvalue;
    expr->cleanups.operand = operand;
    expr->cleanups.objects = im->body->cleanup_objects;
    im->body->cleanup_objects = (ExprVec){0};
    return expr;
}

static Expr *decay_or_load(Importer *im, Expr *operand) {
    const Type *type = operand->type;
    if (type->kind != TYPE_FUNCTION && !type_is_array(type))
        return load_if_lvalue(im, operand);
    CastKind kind = type_is_array(type) ? CAST_ARRAY_DECAY : CAST_FUNCTION_DECAY;
    return expr_cast(im->arena, kind, type_decayed(im->types, type), operand);
}

Expr *convert_implicitly(Importer *im, Expr *value, CXCursor cursor, const Type *type) {
    value = decay_or_load(im, value);
    if (value->kind == EXPR_UNSUPPORTED || type_same(value->type, type))
        return value;
    if (im->options->arc && value->type->kind == TYPE_BLOCK_POINTER &&
        type->kind == TYPE_OBJECT_POINTER)
        value = expr_cast(im->arena, CAST_ARC_EXTEND_BLOCK, value->type, value);
    if (type->kind == TYPE_ATOMIC || type->kind == TYPE_COMPLEX || type->kind == TYPE_VECTOR)
        return refuse_conversion(im, value, type, "this conversion in a C++ initialiser list");
    Expr *base = cxx_convert_pointer(im, value, type, true);
    return base ? base
                : convert_value(im, value, cursor, type_without_qualifiers(im->types, type), false);
}

/* A pointer to a strong or weak variable, passed as a pointer to an autoreleasing one. */
static bool is_writeback(const Type *from, const Type *to) {
    if (from->kind != TYPE_POINTER || to->kind != TYPE_POINTER)
        return false;
    Ownership source = from->pointee->qualifiers.ownership;
    Qualifiers target = to->pointee->qualifiers;
    return (source == OWNERSHIP_STRONG || source == OWNERSHIP_WEAK) &&
           target.ownership == OWNERSHIP_AUTORELEASING && !target.is_const && !target.is_volatile;
}

/* A comparison converts a pointer in the same way whether or not it is null. In C it does so as
 * if the two types were unrelated. */
static CastKind compared_pointer_kind(const Importer *im, const Type *from, const Type *to) {
    CastKind kind = pointer_cast_kind(from, to);
    return kind == CAST_NO_OP && !is_cxx(im) ? CAST_BITCAST : kind;
}

static Expr *apply_conversion(Importer *im, Expr *operand, CXCursor operand_cursor,
                              CXCursor wrapper, unsigned use) {
    const Type *type = import_value_type(im, wrapper);
    if (operand->type->is_ext_vector && type->size != operand->type->size && !type_is_void(type))
        return refuse_conversion(im, operand, type, "a vector swizzle inside a macro");
    if (cxx_may_adjust_pointer(im, operand->type, type))
        return refuse_conversion(im, operand, type, "a conversion between pointers to C++ classes");
    Expr *base = cxx_convert_pointer(im, operand, type, !(use & USE_OBJECT));
    if (base)
        return base;
    if ((use & USE_COMPARED) && type_is_pointer(operand->type) && type_is_pointer(type) &&
        !operand->type->is_nullptr)
        return expr_cast(im->arena, compared_pointer_kind(im, operand->type, type), type, operand);
    if (!is_writeback(operand->type, type))
        return convert_value(im, operand, operand_cursor, type, false);
    Expr *expr = expr_new(im->arena, EXPR_WRITEBACK, type, operand->loc);
    expr->writeback.operand = operand;
    expr->writeback.should_copy = !(use & USE_OUT_ARGUMENT);
    return expr;
}

/* A Core Foundation result at +1 is consumed just before it becomes an object. */
static bool is_unbridged_result(const Importer *im, const Expr *operand, const Wrapper *next) {
    return im->options->arc && operand->type->kind == TYPE_POINTER &&
           !type_is_retainable(operand->type) && !expr_is_cast(operand, CAST_NULL_TO_POINTER) &&
           (!next || cursor_canonical_type(next->cursor).kind != CXType_Pointer);
}

/* The wrappers that only C++ has make a temporary for a reference, load through one, or turn a
 * returned variable into an xvalue. Only the last is known to do nothing, unless an object can be
 * moved out of the variable. NULL if it may be one that C has too. */
static Expr *apply_cxx_same_type(Importer *im, Expr *operand) {
    const Type *type = operand->type;
    if (expr_is_cast(operand, CAST_LOAD) && operand->cast.operand->kind == EXPR_VARIABLE &&
        type->kind != TYPE_RECORD && type->kind != TYPE_VECTOR && !type_is_retainable(type))
        return operand;
    bool is_loaded_cast = operand->kind == EXPR_CAST && operand->cast.is_explicit &&
                          !operand->cast.is_bridged && type->kind != TYPE_BLOCK_POINTER;
    return is_loaded_cast ? refuse_conversion(im, operand, type, "a cast to a C++ reference")
                          : NULL;
}

/* An instance takes a string literal for the result of a call. */
static bool is_rebuilt_string(const Importer *im, const Expr *expr) {
    return im->body->is_instance && expr->kind == EXPR_OBJC_STRING && !expr->is_parenthesized;
}

static bool ends_in_consume(const Expr *expr) {
    while (expr->kind == EXPR_CAST && expr->cast.kind != CAST_ARC_CONSUME)
        expr = expr->cast.operand;
    return expr->kind == EXPR_CAST;
}

/* NULL if the wrapper is an ordinary conversion after all. */
static Expr *apply_same_type(Importer *im, Expr *operand, const Wrapper *next) {
    const Type *type = operand->type;
    if (type->kind == TYPE_RECORD) {
        Expr *temporary = expr_new(im->arena, EXPR_TEMPORARY, type, operand->loc);
        temporary->is_lvalue = true;
        temporary->is_xvalue = is_cxx(im);
        temporary->operand = operand;
        return temporary;
    }
    Expr *cxx = is_cxx(im) ? apply_cxx_same_type(im, operand) : NULL;
    if (cxx)
        return cxx;
    if (type->kind == TYPE_VECTOR)
        return refuse_conversion(im, operand, type, "a vector swizzle inside a macro");
    if (!im->options->arc)
        return NULL;
    if (expr_is_constant_literal(operand) && !operand->is_parenthesized) /* clang 22 reclaims it */
        return operand;
    if (operand->kind == EXPR_INIT_LIST && operand->init_list.items.count &&
        ends_in_consume(operand->init_list.items.items[0]))
        return refuse_conversion(im, operand, type,
                                 "a retained argument in braces, which clang claims again");
    if (im->options->edition->instances_keep_strings && is_rebuilt_string(im, operand))
        return operand;
    ResultKind result = result_kind(operand);
    if (result == RESULT_BORROWED || is_rebuilt_string(im, operand))
        return expr_cast(im->arena, CAST_ARC_RECLAIM, type, operand);
    if (result == RESULT_OWNED || is_unbridged_result(im, operand, next))
        return expr_cast(im->arena, CAST_ARC_CONSUME, type, operand);
    if (type->kind == TYPE_BLOCK_POINTER)
        return expr_cast(im->arena, CAST_ARC_EXTEND_BLOCK, type, operand);
    return NULL;
}

static Expr *apply_chain(Importer *im, const Chain *chain, Expr *expr, CXCursor cursor,
                         unsigned use) {
    for (size_t i = chain->count; i-- > 0;) {
        const Wrapper *wrapper = &chain->items[i];
        Expr *wrapped = NULL;
        switch (wrapper->role) {
        case ROLE_LOAD:
            wrapped = expr = decay_or_load(im, expr);
            /* Clang converts a nullptr_t without reading it. */
            if (expr->type->is_nullptr &&
                cursor_canonical_type(wrapper->cursor).kind != CXType_NullPtr)
                wrapped = NULL;
            break;
        case ROLE_CLEANUPS: wrapped = wrap_in_cleanups(im, expr); break;
        case ROLE_PRODUCE:
            wrapped = expr_cast(im->arena, CAST_ARC_PRODUCE, expr->type, expr);
            break;
        case ROLE_SAME_TYPE: wrapped = apply_same_type(im, expr, i ? wrapper - 1 : NULL); break;
        case ROLE_CONVERSION: break;
        }
        expr = wrapped ? wrapped : apply_conversion(im, expr, cursor, wrapper->cursor, use);
        cursor = wrapper->cursor;
    }
    return expr;
}

/* A `throw`, and from C++23 a `return`, takes a variable for an xvalue. A load would have dropped
 * the variable's ownership. */
static bool is_moved_from(const Chain *chain, const Expr *node, CXCursor cursor, unsigned use) {
    const Expr *reference = node->kind == EXPR_UNARY && expr_is_cast(node->unary.operand, CAST_LOAD)
                                ? node->unary.operand->cast.operand
                                : node;
    bool is_named = node->kind == EXPR_VARIABLE || (reference->kind == EXPR_VARIABLE &&
                                                    reference->type->reference == REFERENCE_RVALUE);
    return chain->count > 1 && !(use & USE_LVALUE) && is_named &&
           node->type->qualifiers.ownership &&
           clang_equalTypes(cursor_canonical_type(vec_last(chain).cursor),
                            cursor_canonical_type(cursor));
}

/* --- C++ --- */

/* The implicit call of a conversion function has a wrapper of its own. */
static bool is_user_conversion(Importer *im, CXCursor call) {
    if (call.kind != CXCursor_CallExpr ||
        clang_getCursorReferenced(call).kind != CXCursor_ConversionFunction)
        return false;
    return !string_equal(token_at(im->scratch, cursor_operands(im->scratch, call).items[0]),
                         "operator");
}

/* A lambda that becomes a block where it stands was made a call only for our sake (cxx/edit.c), so
 * of the wrappers that keep its type only a produce is real. */
static Expr *apply_user_conversion(Importer *im, Chain *chain, Expr *result, unsigned use) {
    CXType type = cursor_canonical_type(chain->items[--chain->count].cursor);
    size_t kept = im->options->arc && (use & USE_PRODUCED);
    while (result->kind == EXPR_BLOCK && chain->count > kept &&
           clang_equalTypes(cursor_canonical_type(vec_last(chain).cursor), type))
        chain->count--;
    if (im->options->edition->fixes.consumes_converted_results && im->options->arc &&
        result_kind(result) == RESULT_OWNED) {
        im->body->needs_cleanups = true;
        return expr_cast(im->arena, CAST_ARC_CONSUME, result->type, result);
    }
    return !result->is_lvalue && type_is_retainable(result->type)
               ? expr_cast(im->arena, CAST_CONVERTED, result->type, result)
               : result;
}

/* A load drops all qualifiers, so a wrapper of an lvalue that has some only adds them. */
static void drop_qualifying_wrappers(Importer *im, Chain *chain, const Expr *node, unsigned use) {
    while (node->is_lvalue && node->type->kind != TYPE_RECORD && chain->count) {
        CXType type = cursor_canonical_type(vec_last(chain).cursor);
        bool is_array = clang_getArrayElementType(type).kind != CXType_Invalid;
        if (type_is_array(node->type) ? !is_array
                                      : is_array || !(clang_isConstQualifiedType(type) ||
                                                      clang_isVolatileQualifiedType(type)))
            return;
        chain->count--;
        im->body->needs_cleanups |= (use & USE_FULL) && !chain->count;
    }
}

/* As in a choice whose other arm is const. */
static bool adds_const_to_struct(CXCursor wrapper, const Expr *node, CXCursor cursor) {
    return !node->is_lvalue && node->type->kind == TYPE_RECORD &&
           clang_isConstQualifiedType(cursor_canonical_type(wrapper)) &&
           !clang_isConstQualifiedType(cursor_canonical_type(cursor));
}

/* Of an object's wrappers only those to a base matter. The others mark temporaries, which the
 * lowering destroys wherever nothing else does. */
static Expr *apply_class_chain(Importer *im, const Chain *chain, Expr *expr, unsigned use) {
    complete_type(im, expr->type);
    bool is_destroyed = !expr->is_lvalue && type_is_nontrivial(expr->type);
    if (expr->kind == EXPR_INIT_LIST && expr->type->kind == TYPE_RECORD &&
        !expr->init_list.is_literal)
        expr->init_list.is_wrapped |= is_destroyed && chain->count;
    for (size_t i = chain->count; i-- > 0;) {
        const Type *type = import_type(im, clang_getCursorType(chain->items[i].cursor));
        if (!type_same(type, expr->type))
            expr = cxx_base_object(im, expr, type);
    }
    complete_type(im, expr->type);
    im->body->needs_cleanups |= chain->count && ((use & USE_FULL) || is_destroyed);
    /* C++98 gives an object no place for the sake of its field, which is a value too. */
    return use & (im->options->cxx_year < 2011 ? USE_BOUND : USE_BOUND | USE_OBJECT)
               ? cxx_materialize(im, expr)
               : expr;
}

/* A reference to a value has these wrappers outermost: the end of the full expression, the
 * temporary, and one that adds the temporary's qualifiers if the conversions have not. */
static Expr *apply_bound_chain(Importer *im, Chain chain, Expr *node, CXCursor cursor,
                               unsigned use) {
    size_t outer = use & USE_FULL ? 2 : 1;
    if (node->is_lvalue || node->type->kind == TYPE_FUNCTION) {
        if (chain.count <= outer) {
            im->body->needs_cleanups |= chain.count > 0;
            return node;
        }
    } else if (chain.count < outer) {
        return refuse_conversion(im, node, node->type, "a C++ reference to this kind of value");
    }
    const Type *type = import_type(im, clang_getCursorType(chain.items[outer - 1].cursor));
    chain = (Chain){.items = chain.items + outer, .count = chain.count - outer};
    if (chain.count)
        assign_roles(im, &chain, node, cursor, USE_OPERAND);
    if (chain.count && chain.items[0].role == ROLE_SAME_TYPE &&
        !clang_equalTypes(cursor_canonical_type(chain.items[0].cursor),
                          chain.count > 1 ? cursor_canonical_type(chain.items[1].cursor)
                                          : node_clang_type(im, node, cursor)))
        chain = (Chain){.items = chain.items + 1, .count = chain.count - 1};
    Expr *temporary = cxx_materialize(im, apply_chain(im, &chain, node, cursor, USE_OPERAND));
    temporary->type = type;
    return temporary;
}

/* The wrapper that makes a std::initializer_list, if there is one, and those inside it. */
static Expr *apply_list_wrapper(Importer *im, Chain *chain, Expr *array) {
    for (size_t i = chain->count; i-- > 0;) {
        Expr *list = cxx_list_of_array(im, array, import_value_type(im, chain->items[i].cursor));
        if (list) {
            chain->count = i;
            return list;
        }
    }
    return array;
}

/* A value in braces is handed over from inside them, where libclang shows no wrapper. */
static bool produce_in_braces(Importer *im, Expr *list) {
    if (list->kind != EXPR_INIT_LIST || !type_is_retainable(list->type))
        return false;
    Expr **item = list->init_list.items.items;
    if (list->init_list.items.count)
        *item = expr_cast(im->arena, CAST_ARC_PRODUCE, list->type, *item);
    return true;
}

/* An operand with no wrapper was not rebuilt for the instance, and so has no temporary. */
static bool is_kept_though_discarded(const Importer *im, const Chain *chain, const Expr *node,
                                     unsigned use) {
    return im->body->keeps_discarded_values && (use & (USE_DISCARDED | USE_IGNORED)) &&
           chain->count && !type_is_void(node->type) && node->type->kind != TYPE_FUNCTION &&
           (!node->is_lvalue || cxx_loads_when_discarded(node));
}

static Expr *import_wrapped(Importer *im, CXCursor cursor, unsigned use) {
    Chain chain = {0};
    Expr *node;
    for (CXCursor child; !(node = find_binding(im, cursor)) && is_wrapper(im, cursor, &child);) {
        vec_push(im->scratch, &chain, (Wrapper){cursor, ROLE_CONVERSION});
        cursor = child;
    }
    if (!node)
        node = import_node(im, cursor);
    if ((use & USE_DISCARDED) && is_cxx(im) && node->is_lvalue && !cxx_loads_when_discarded(node))
        use |= USE_LVALUE;
    if (im->options->arc && (use & USE_PRODUCED) && produce_in_braces(im, node))
        use &= ~USE_PRODUCED;
    if (is_kept_though_discarded(im, &chain, node, use))
        use |= USE_BOUND;
    if (node->kind == EXPR_UNSUPPORTED) {
        if (chain.count)
            node->type = import_value_type(im, chain.items[0].cursor);
        return node;
    }
    if (chain.count && (node->is_lvalue || !type_is_aggregate(node->type)) &&
        is_user_conversion(im, cursor)) {
        cursor = vec_last(&chain).cursor;
        node = apply_user_conversion(im, &chain, node, use);
    }
    if (is_cxx(im) && node->kind == EXPR_INIT_LIST && type_is_array(node->type))
        node = apply_list_wrapper(im, &chain, node);
    const Type *element = type_base_element(node->type);
    if ((type_is_cxx_class(element) && (element == node->type || !node->is_lvalue)) ||
        (node->type->kind == TYPE_RECORD && is_cxx(im) && (use & (USE_BOUND | USE_OBJECT))))
        return apply_class_chain(im, &chain, node, use);
    if (is_cxx(im) &&
        !(chain.count && is_moved_from(&chain, node, cursor, use) && !(use & USE_BOUND)))
        drop_qualifying_wrappers(im, &chain, node, use);
    if (is_cxx(im) && chain.count && adds_const_to_struct(vec_last(&chain).cursor, node, cursor))
        chain.count--;
    if (use & USE_BOUND)
        return apply_bound_chain(im, chain, node, cursor, use);
    if (!chain.count)
        return node;
    if (is_cxx(im) && is_moved_from(&chain, node, cursor, use)) {
        node->is_xvalue = true;
        chain.count--;
    }
    bool has_own_wrapper = im->options->arc && (result_kind(node) || is_rebuilt_string(im, node));
    if ((use & USE_PERHAPS_FULL) &&
        find_same_types(im, &chain, node, cursor, use) > has_own_wrapper)
        use |= USE_FULL;
    assign_roles(im, &chain, node, cursor, use);
    return apply_chain(im, &chain, node, cursor, use);
}

Expr *import_without_conversions(Importer *im, CXCursor cursor) {
    for (CXCursor child; !find_binding(im, cursor) && is_wrapper(im, cursor, &child);)
        cursor = child;
    return import_wrapped(im, cursor, USE_OPERAND);
}

Expr *import_expr(Importer *im, CXCursor cursor, unsigned use) {
    size_t unevaluated = im->unevaluated_count;
    bool outer_needs = im->body->needs_cleanups;
    if (use & USE_FULL)
        im->body->needs_cleanups = false;
    Expr *expr = import_wrapped(im, cursor, use);
    if (im->unevaluated_count != unevaluated)
        cxx_evaluate(im, expr, cursor);
    if (!(use & USE_FULL))
        return expr;
    if (im->body->needs_cleanups && expr->kind != EXPR_CLEANUPS)
        expr = wrap_in_cleanups(im, expr);
    im->body->needs_cleanups = outer_needs;
    return expr;
}
