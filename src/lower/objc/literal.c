/* Object literals, and the other expressions that begin with '@'. */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/data.h"
#include "lower/expr.h"
#include "lower/objc.h"
#include "lower/objc/availability.h"
#include "lower/objc/send.h"
#include "lower/symbol.h"
#include "lower/types.h"
#include "tree/encoding.h"

/* A literal is the result of a factory method, sent to a class. */
typedef struct {
    const MethodDecl *method;
    CallArgs args;
} Factory;

static void add_factory_argument(Lowering *lw, Factory *factory, IrValue value) {
    const Type *type = factory->method->params.items[factory->args.list.count]->type;
    call_add_argument(lw, &factory->args, rvalue_scalar(value), type);
}

static IrValue send_to_factory(Lowering *lw, const Factory *factory, const ClassDecl *interface,
                               IrValue class_object) {
    Send send = {.receiver = class_object,
                 .named_class = interface,
                 .is_to_class = true,
                 .selector = factory->method->selector,
                 .method = factory->method,
                 .args = &factory->args,
                 .result_type = factory->method->result};
    return send_dispatch(lw, &send).scalar;
}

/* A struct is passed by address, with its encoding. */
static void add_boxed_struct(Lowering *lw, Factory *factory, const Expr *value) {
    Address copy = temporary(lw, value->type, "tmp");
    lower_into(lw, value, copy);
    add_factory_argument(lw, factory, ir_bitcast(lw->b, copy.pointer, lw->ir->ptr, ""));
    const char *encoding = encoding_of_type(encoding_site(lw->module), value->type->unqualified);
    IrValue string = data_c_string(lw->module, encoding).pointer;
    add_factory_argument(lw, factory, ir_const_cast(string, lw->ir->ptr));
}

static IrValue lower_boxed(Lowering *lw, const Expr *expr) {
    Factory factory = {.method = expr->literal.method};
    const ClassDecl *interface = factory.method->interface;
    IrValue class_object = objc_abi(lw->module)->class_object(lw, interface);
    const Expr *value = expr->literal.elements.items[0];
    if (value->type->kind == TYPE_RECORD)
        add_boxed_struct(lw, &factory, value);
    else
        add_factory_argument(lw, &factory, lower_scalar(lw, value));
    return send_to_factory(lw, &factory, interface, class_object);
}

/* --- Arrays and dictionaries --- */

static IrValue load_empty_collection(Lowering *lw, const char *name) {
    const Type *id = type_id(lw->module->unit->types);
    IrValue variable = objc_external_variable(lw->module, name, lw->ir->ptr);
    symbol_settle_locality(lw->module, variable.ref);
    IrValue object = load_scalar(lw, lvalue_at(lw, address_of_pointee(lw, variable, id), id));
    ir_set_metadata(lw->ir, object.ref, "invariant.load", NULL);
    return object;
}

/* The buffers hold their objects without owning them. */
static Address object_buffer(Lowering *lw, size_t count, const char *name) {
    TypeTable *types = lw->module->unit->types;
    return temporary(lw, type_array_of(types, type_id(types), count), name);
}

static IrValue fill_buffer(Lowering *lw, Address buffer, size_t index, const Expr *element) {
    LValue slot =
        lvalue_at(lw, ir_element(lw->b, buffer, index, ""), type_id(lw->module->unit->types));
    IrValue object = lower_scalar(lw, element);
    store_scalar(lw, object, slot);
    return object;
}

static IrValue lower_collection(Lowering *lw, const Expr *expr) {
    bool has_keys = expr->kind == EXPR_DICTIONARY_LITERAL;
    const ExprVec *elements = &expr->literal.elements;
    size_t count = has_keys ? elements->count / 2 : elements->count;
    if (count == 0 && objc_runtime_has(lw->options->runtime, RUNTIME_HAS_EMPTY_COLLECTIONS))
        return load_empty_collection(lw, has_keys ? "__NSDictionary0__" : "__NSArray0__");

    Address objects = object_buffer(lw, count, "objects");
    Address keys = has_keys ? object_buffer(lw, count, "keys") : NO_ADDRESS;
    IrValue *values = ARENA_ARRAY(lw->arena, IrValue, elements->count);
    for (size_t i = 0; i < elements->count; i++) {
        Address buffer = has_keys && i % 2 == 0 ? keys : objects;
        values[i] = fill_buffer(lw, buffer, has_keys ? i / 2 : i, elements->items[i]);
    }

    Factory factory = {.method = expr->literal.method};
    add_factory_argument(lw, &factory, objects.pointer);
    if (has_keys)
        add_factory_argument(lw, &factory, keys.pointer);
    const Type *count_type = vec_last(&factory.method->params)->type;
    add_factory_argument(lw, &factory,
                         ir_const_int(lower_type(lw->module, count_type), (int64_t)count));
    const ClassDecl *interface = expr->type->object.interface;
    IrValue class_object = objc_abi(lw->module)->class_object(lw, interface);
    IrValue collection = send_to_factory(lw, &factory, interface, class_object);

    if (lw->options->arc && is_optimizing(lw->module))
        arc_use(lw, values, elements->count,
                BECAUSE(SPEC_PRECISE_LIFETIME, "the elements, until the collection has them"));
    return collection;
}

static IrValue lower_object(Lowering *lw, const Expr *expr) {
    if (expr_is_constant_literal(expr))
        return objc_constant_object(lw->module, expr);
    switch (expr->kind) {
    case EXPR_OBJC_STRING: return objc_constant_string(lw->module, expr);
    case EXPR_BOXED: return lower_boxed(lw, expr);
    case EXPR_PROTOCOL:
        return objc_abi(lw->module)->protocol_object(lw, expr->protocol, expr->type);
    default: return lower_collection(lw, expr);
    }
}

IrValue lower_objc_scalar(Lowering *lw, const Expr *expr) {
    if (expr->kind == EXPR_AVAILABLE)
        return lower_availability_check(lw, expr->available);
    if (expr->kind == EXPR_SELECTOR)
        return objc_abi(lw->module)->selector(lw, expr->selector, NULL);
    IrValue object = lower_object(lw, expr);
    return ir_bitcast(lw->b, object, lower_type(lw->module, expr->type), "");
}
