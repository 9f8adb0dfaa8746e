/* Constant objects. Clang runs the constexpr constructors of a static variable, and emits the
 * result as data. We have no interpreter, but most such constructors only pass their arguments on
 * to members. So a construction is rewritten as the list of its members' values, and a call of a
 * function that is one `return` as that value, with the arguments in place of the parameters. What
 * comes out is only of use if it then folds. */
#include "tree/evaluate.h"
#include "tree/tree.h"

enum { MAX_DEPTH = 24 };

/* One call that is being written out. */
typedef struct {
    Arena *arena;
    const FunctionDecl *function;
    ExprVec args; /* for its last parameters */
    unsigned depth;
} Frame;

static Expr *unfold(const Frame *frame, const Expr *expr);

static bool unfold_all(const Frame *frame, const ExprVec *exprs, ExprVec *out) {
    *out = (ExprVec){0};
    for (size_t i = 0; i < exprs->count; i++) {
        vec_push(frame->arena, out, unfold(frame, exprs->items[i]));
        if (!vec_last(out))
            return false;
    }
    return true;
}

static bool enter(const Frame *caller, const FunctionDecl *function, const ExprVec *args,
                  Frame *frame) {
    *frame = (Frame){caller->arena, function, .depth = caller->depth + 1};
    return function && function->is_constexpr && function->body && frame->depth < MAX_DEPTH &&
           args->count <= function->params.count && unfold_all(caller, args, &frame->args);
}

static Expr *argument_for(const Frame *frame, const VarDecl *variable) {
    for (size_t i = 0; i < frame->args.count; i++)
        if (frame->function->params.items[frame->function->params.count - frame->args.count + i] ==
            variable)
            return frame->args.items[i];
    return NULL;
}

/* The value of what a reference or a parameter names, if that is only a temporary. */
static Expr *unfold_load(const Frame *frame, const Expr *load) {
    const Expr *place = load->cast.operand;
    if (place->kind == EXPR_VARIABLE && argument_for(frame, place->variable.decl))
        return argument_for(frame, place->variable.decl);
    Expr *object = unfold(frame, place);
    while (object && expr_is_cast(object, CAST_NO_OP))
        object = object->cast.operand;
    if (!object || object->kind == EXPR_TEMPORARY)
        return object ? object->operand : NULL;
    return expr_cast(frame->arena, CAST_LOAD, load->type, object);
}

static Expr *unfold_elements(const Frame *frame, const Expr *construction) {
    Expr *element = arena_copy(frame->arena, construction, sizeof *construction);
    element->type = construction->type->element;
    Expr *value = unfold(frame, element);
    Expr *list = expr_new(frame->arena, EXPR_INIT_LIST, construction->type, construction->loc);
    for (uint64_t i = 0; value && i < construction->type->count; i++)
        vec_push(frame->arena, &list->init_list.items, value);
    return value ? list : NULL;
}

static Expr *unfold_construction(const Frame *caller, const Expr *construction) {
    const Type *type = construction->type;
    const FunctionDecl *constructor = construction->construct.constructor;
    if (!constructor)
        return construction->construct.zeroes ||
                       (type->kind == TYPE_RECORD && type->record->cxx->is_empty)
                   ? expr_new(caller->arena, EXPR_ZERO, type, construction->loc)
                   : NULL;
    if (type->kind == TYPE_ARRAY)
        return unfold_elements(caller, construction);
    Frame frame;
    if (type->kind != TYPE_RECORD || type->record->is_union ||
        !enter(caller, constructor, &construction->construct.args, &frame) ||
        constructor->body->compound.body.count || frame.args.count + 1 != constructor->params.count)
        return NULL;
    const MemberInit *next = constructor->member.initializers.items;
    const MemberInit *end = next + constructor->member.initializers.count;
    if (next < end && !next->field)
        return unfold(&frame, next->value);
    Expr *list = expr_new(frame.arena, EXPR_INIT_LIST, type, construction->loc);
    for (size_t i = 0; i < type->record->fields.count; i++) {
        const FieldDecl *field = type->record->fields.items[i];
        bool is_empty = field->type->kind == TYPE_RECORD && field->type->record->cxx->is_empty;
        Expr *item = next < end && next->field == field ? unfold(&frame, next++->value)
                     : is_empty || construction->construct.zeroes
                         ? expr_new(frame.arena, EXPR_ZERO, field->type, list->loc)
                         : NULL;
        if (!item || (field->is_bit_field && !*field->name))
            return NULL;
        vec_push(frame.arena, &list->init_list.items, item);
    }
    return list;
}

static Expr *unfold_call(const Frame *caller, const Expr *call) {
    Frame frame;
    const FunctionDecl *callee = expr_direct_callee(call);
    if (!enter(caller, callee, &call->call.args, &frame) || call->call.is_virtual)
        return NULL;
    const StmtVec *body = &callee->body->compound.body;
    return body->count == 1 && body->items[0]->kind == STMT_RETURN && body->items[0]->ret.value
               ? unfold(&frame, body->items[0]->ret.value)
               : NULL;
}

/* The first element of a std::initializer_list, and their number. */
static Expr *unfold_list_of_array(const Frame *frame, const Expr *expr) {
    const FieldVec *fields = &expr->type->record->fields;
    Expr *array = unfold(frame, expr->operand);
    if (!array || fields->count != 2 || !type_is_integer(fields->items[1]->type))
        return NULL;
    Expr *list = expr_new(frame->arena, EXPR_INIT_LIST, expr->type, expr->loc);
    vec_push(frame->arena, &list->init_list.items,
             expr_cast(frame->arena, CAST_ARRAY_DECAY, fields->items[0]->type, array));
    vec_push(frame->arena, &list->init_list.items,
             expr_integer(frame->arena, fields->items[1]->type, array->type->count, expr->loc));
    return list;
}

/* `*&x` is x. */
static Expr *simplify(Expr *expr) {
    if (expr->kind == EXPR_UNARY && expr->unary.op == UNARY_DEREF &&
        expr->unary.operand->kind == EXPR_UNARY && expr->unary.operand->unary.op == UNARY_ADDRESS)
        return expr->unary.operand->unary.operand;
    return expr;
}

static Expr *unfold(const Frame *frame, const Expr *expr) {
    if (expr->value)
        return expr->value;
    Expr *copy = arena_copy(frame->arena, expr, sizeof *expr);
    copy->is_variable = false;
    Expr **parts[3] = {0};
    switch (expr->kind) {
    case EXPR_CONSTRUCT: return unfold_construction(frame, expr);
    case EXPR_CALL: return unfold_call(frame, expr);
    case EXPR_LIST_OF_ARRAY: return unfold_list_of_array(frame, expr);
    case EXPR_CLEANUPS: return unfold(frame, expr->cleanups.operand);
    case EXPR_VARIABLE:
        if (!argument_for(frame, expr->variable.decl))
            return copy;
        *copy = (Expr){EXPR_TEMPORARY, expr->type, expr->loc, .is_lvalue = true,
                       .operand = argument_for(frame, expr->variable.decl)};
        return copy;
    case EXPR_INIT_LIST:
        if (expr->init_list.filler)
            parts[0] = &copy->init_list.filler;
        if (!unfold_all(frame, &expr->init_list.items, &copy->init_list.items))
            return NULL;
        break;
    case EXPR_CAST:
        if (expr->cast.kind == CAST_LOAD)
            return unfold_load(frame, expr);
        parts[0] = &copy->cast.operand;
        break;
    case EXPR_TEMPORARY: parts[0] = &copy->operand; break;
    case EXPR_UNARY: parts[0] = &copy->unary.operand; break;
    case EXPR_MEMBER: parts[0] = &copy->member.base; break;
    case EXPR_BINARY: parts[0] = &copy->binary.left, parts[1] = &copy->binary.right; break;
    case EXPR_CONDITIONAL:
        parts[0] = &copy->conditional.condition;
        parts[1] = &copy->conditional.then;
        parts[2] = &copy->conditional.otherwise;
        break;
    default: break;
    }
    for (size_t i = 0; i < COUNT(parts) && parts[i]; i++) {
        *parts[i] = unfold(frame, *parts[i]);
        if (!*parts[i])
            return NULL;
    }
    return simplify(copy);
}

Expr *expr_unfold(Arena *arena, const Expr *expr) {
    return unfold(&(Frame){.arena = arena}, expr);
}
