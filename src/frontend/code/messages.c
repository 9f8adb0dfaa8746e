/* Message sends, and the other expressions that begin with `@`. */
#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/decl/objc.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/attributes.h"
#include "frontend/libclang/indexer.h"
#include "frontend/libclang/reparse.h"

#include <string.h>
#include <strings.h>

/* libclang calls `[[C alloc] ...]` static, like a message to super. */
static bool starts_with_receiver(Importer *im, CXCursor cursor, const CursorVec *operands,
                                 const Message *message) {
    size_t named = selector_argument_count(message->selector);
    if (operands->count == named || !message->method || !message->method->is_variadic)
        return operands->count > named;
    if (clang_Cursor_isDynamicCall(cursor))
        return true;
    TokenVec tokens = tokens_leading(im->scratch, im->source,
                                     clang_getRangeStart(clang_getCursorExtent(cursor)), 2);
    return !enclosing_method(im) ||
           (!token_is(&tokens, 1, "super") &&
            clang_equalTypes(cursor_canonical_type(operands->items[0]),
                             clang_getCanonicalType(clang_Cursor_getReceiverType(cursor))));
}

static bool names_class(Importer *im, CXCursor cursor, const CursorVec *operands,
                        const Message *message) {
    bool is_variadic = message->method && message->method->is_variadic;
    return cursor_children(im->scratch, cursor).count > operands->count || !enclosing_method(im) ||
           (!is_variadic && operands->count > selector_argument_count(message->selector));
}

/* Leaves only the arguments in `operands`. */
/* Takes it off the operands. A null cursor if it is no expression. */
static CXCursor find_receiver(Importer *im, CXCursor cursor, CursorVec *operands,
                              Message *message) {
    const Type *type = import_type(im, clang_Cursor_getReceiverType(cursor));
    size_t skipped = 0;
    CXCursor receiver = clang_getNullCursor();
    if (type->kind == TYPE_OBJECT) {
        bool is_named = names_class(im, cursor, operands, message);
        message->receiver_kind = is_named ? RECEIVER_CLASS : RECEIVER_SUPER_CLASS;
        message->receiver_class = type->object.interface;
        if (!message->method || !message->method->is_variadic)
            skipped = operands->count - selector_argument_count(message->selector); /* typeof */
    } else if (starts_with_receiver(im, cursor, operands, message)) {
        receiver = operands->items[skipped++];
    } else {
        message->receiver_kind = RECEIVER_SUPER_INSTANCE;
        message->receiver_class = type->object.interface;
    }
    if (skipped) {
        operands->items += skipped;
        operands->count -= skipped;
    }
    return receiver;
}

static Expr *import_argument(Importer *im, CXCursor cursor, const VarDecl *parameter) {
    if (!parameter)
        return import_extra_argument(im, cursor);
    bool is_produced = attribute_has(&parameter->attributes, ATTR_NS_CONSUMED) &&
                       type_is_retainable(parameter->type);
    bool is_out = parameter->objc_qualifiers & OBJC_QUALIFIER_OUT;
    Expr *argument =
        cxx_import_for(im, cursor, parameter->type,
                       (is_produced ? USE_PRODUCED : 0) | (is_out ? USE_OUT_ARGUMENT : 0));
    if (attribute_has(&parameter->attributes, ATTR_NOESCAPE))
        note_noescape_argument(argument);
    return argument;
}

static bool is_to_super(const Message *message) {
    return message->receiver_kind == RECEIVER_SUPER_INSTANCE ||
           message->receiver_kind == RECEIVER_SUPER_CLASS;
}

static bool is_delegate_init(const Importer *im, const Message *message) {
    const MethodDecl *caller = im->body->owner.method;
    if (!im->options->arc || !message->method || message->family != FAMILY_INIT || !caller ||
        caller->family != FAMILY_INIT)
        return false;
    const Expr *receiver = message->receiver;
    if (!receiver || !expr_is_cast(receiver, CAST_LOAD))
        return message->receiver_kind == RECEIVER_SUPER_INSTANCE;
    receiver = receiver->cast.operand;
    return receiver->kind == EXPR_VARIABLE && receiver->variable.decl == caller->self;
}

/* Without a method the cursor has no name, but it knows where each piece of the selector is. */
static const char *undeclared_selector(Importer *im, CXCursor cursor) {
    Text selector = text_new(im->arena);
    for (unsigned piece = 0;; piece++) {
        CXSourceRange range = clang_Cursor_getSpellingNameRange(cursor, piece, 0);
        if (clang_Range_isNull(range))
            return selector.length ? selector.data : NULL;
        TokenVec tokens = tokens_leading(im->scratch, im->source, clang_getRangeStart(range), 2);
        if (!tokens.count)
            return NULL;
        bool is_nameless = token_is(&tokens, 0, ":");
        text_append(&selector, tokens.items[0].text);
        if (!is_nameless && token_is(&tokens, 1, ":"))
            text_append_char(&selector, ':');
        else if (!is_nameless && !token_is(&tokens, 1, "]"))
            return NULL;
    }
}

Expr *import_message(Importer *im, CXCursor cursor) {
    Expr *expr = node_new(im, EXPR_MESSAGE, cursor);
    Message *message = &expr->message;
    CXCursor declaration = clang_getCursorReferenced(cursor);
    if (cursor_is_method(declaration)) {
        message->method = import_method(im, declaration);
        message->selector = message->method->selector;
        message->family = message->method->family;
    } else {
        message->selector = undeclared_selector(im, cursor);
        if (!message->selector)
            return node_unsupported(im, cursor, "a message without a declaration inside a macro");
        message->family = selector_family(message->selector);
    }

    CursorVec operands = cursor_operands(im->scratch, cursor);
    CXCursor receiver = find_receiver(im, cursor, &operands, message);
    bool is_receiver_last = im->body->is_instance; /* the order in which blocks capture */
    if (!clang_Cursor_isNull(receiver) && !is_receiver_last)
        message->receiver = import_expr(im, receiver, USE_OPERAND);
    for (size_t i = 0; i < operands.count; i++) {
        const VarVec *params = message->method ? &message->method->params : NULL;
        const VarDecl *parameter = params && i < params->count ? params->items[i] : NULL;
        vec_push(im->arena, &message->args, import_argument(im, operands.items[i], parameter));
    }
    if (!clang_Cursor_isNull(receiver) && is_receiver_last)
        message->receiver = import_expr(im, receiver, USE_OPERAND);
    if (is_to_super(message)) {
        Expr *self = reference_variable(im, enclosing_method(im)->self, expr->loc);
        if (code_owner_outside_blocks(im->body->owner).function)
            message->receiver = load_if_lvalue(im, cxx_referent(im, self));
    }
    message->is_delegate_init = is_delegate_init(im, message);
    if (message->method && message->method->result->reference)
        expr->type = message->method->result;
    return cxx_referent(im, expr);
}

/* Older editions box a string literal at run time, like any other C string. */
static Expr *box_at_run_time(Importer *im, Expr *boxed, CXCursor cursor) {
    ClassDecl *interface = boxed->type->object.interface;
    boxed->literal.method = find_declared_method(im, interface, "stringWithUTF8String:", false);
    if (!boxed->literal.method)
        return node_unsupported(im, cursor, "a boxed string without +stringWithUTF8String:");
    if (!im->options->arc)
        return boxed;
    im->body->needs_cleanups = true;
    return expr_cast(im->arena, CAST_ARC_RECLAIM, boxed->type, boxed);
}

/* The method's name tells the three kinds apart. Only a boxed string literal has no method. */
Expr *import_object_literal(Importer *im, CXCursor cursor) {
    CXCursor declaration = indexer_literal_method(im, cursor);
    MethodDecl *method = clang_Cursor_isNull(declaration) ? NULL : import_method(im, declaration);
    const char *selector = method ? method->selector : "";
    ExprKind kind = string_starts_with(selector, "arrayWith")        ? EXPR_ARRAY_LITERAL
                    : string_starts_with(selector, "dictionaryWith") ? EXPR_DICTIONARY_LITERAL
                                                                     : EXPR_BOXED;
    Expr *expr = node_new(im, kind, cursor);
    expr->literal.method = method;
    CursorVec operands = cursor_operands(im->scratch, cursor);
    for (size_t i = 0; i < operands.count; i++)
        vec_push(im->arena, &expr->literal.elements,
                 import_expr(im, operands.items[i], USE_OPERAND));
    if (!method && (operands.count != 1 ||
                    expr_skip_casts(expr->literal.elements.items[0])->kind != EXPR_STRING))
        return node_unsupported(im, cursor, "an object literal in this place");
    if (method)
        make_literal_constant(im, expr);
    return !method && im->options->edition->boxes_strings_at_run_time
               ? box_at_run_time(im, expr, cursor)
               : expr;
}

Expr *import_selector(Importer *im, CXCursor cursor) {
    TokenVec tokens;
    if (!reparse_arguments(im, cursor, &tokens))
        return node_unsupported(im, cursor, "a @selector that macros piece together");
    Text name = text_new(im->arena);
    for (size_t i = 0; i < tokens.count; i++)
        if (!token_nesting(tokens.items[i]))
            text_append(&name, tokens.items[i].text);
    Expr *expr = node_new(im, EXPR_SELECTOR, cursor);
    expr->selector = name.data;
    return expr;
}

Expr *import_availability(Importer *im, CXCursor cursor) {
    TokenVec tokens;
    if (!reparse_arguments(im, cursor, &tokens))
        return node_unsupported(im, cursor, "an @available that macros piece together");
    Expr *expr = node_new(im, EXPR_AVAILABLE, cursor);
    const Target *target = &im->options->target;
    bool is_named = false;
    for (size_t i = 0; i + 1 < tokens.count && !is_named; i++) {
        is_named = platform_is_target(tokens.items[i].text, target);
        /* Mac Catalyst has iOS's versions, unless it is given its own. */
        if (!is_named && !(target->environment == ENVIRONMENT_CATALYST &&
                           strcasecmp(tokens.items[i].text, "ios") == 0))
            continue;
        char *version = arena_strdup(im->scratch, tokens.items[i + 1].text);
        for (char *separator; (separator = strchr(version, '_'));)
            *separator = '.';
        if (!version_parse(version, &expr->available))
            return node_unsupported(im, cursor, "this version in @available");
    }
    return expr;
}
