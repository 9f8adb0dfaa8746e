/* From release 23 a literal of constants is itself a constant. In the tree it has no method, as a
 * boxed string literal has none. */
#include "frontend/code/code.h"
#include "tree/evaluate.h"

/* An object in parentheses or under a cast does not count. */
static const Expr *as_written(const Expr *element) {
    while (element->kind == EXPR_CAST && !element->cast.is_explicit && !element->is_parenthesized)
        element = element->cast.operand;
    return element->is_parenthesized ? NULL : element;
}

static bool is_constant_element(const Expr *element, bool is_key) {
    element = as_written(element);
    return element &&
           (element->kind == EXPR_OBJC_STRING || (!is_key && expr_is_constant_literal(element)));
}

static bool is_constant_number(const ConstantLiterals *allowed, const Expr *boxed) {
    const Expr *operand = boxed->literal.elements.items[0];
    Constant value;
    return (boxed->literal.is_boolean ? allowed->any : allowed->any && allowed->numbers) &&
           (type_is_integer(operand->type) || type_is_floating(operand->type)) &&
           expr_evaluate(operand, (Folding){.mode = FOLD_DEFINED}, &value) &&
           value.kind <= CONSTANT_FLOAT;
}

static bool is_constant_collection(const ConstantLiterals *allowed, const Expr *collection) {
    const ExprVec *elements = &collection->literal.elements;
    bool has_keys = collection->kind == EXPR_DICTIONARY_LITERAL;
    for (size_t i = 0; i < elements->count; i++)
        if (!is_constant_element(elements->items[i], has_keys && i % 2 == 0))
            return false;
    return (has_keys ? allowed->dictionaries : allowed->arrays) ||
           (allowed->any && !elements->count);
}

void make_literal_constant(Importer *im, Expr *literal) {
    const ConstantLiterals *allowed = &im->options->constant_literals;
    literal->literal.is_boolean =
        string_equal(literal->literal.method->selector, "numberWithBool:");
    if (literal->kind == EXPR_BOXED ? is_constant_number(allowed, literal)
                                    : is_constant_collection(allowed, literal))
        literal->literal.method = NULL;
}
