/* C writes a type around the place of its name, so each has a part before and a part after. */
#include "tree/objc.h"

#include <inttypes.h>

static void print_before(const Type *type, Text *out);

static void print_word(Text *out, const char *word) {
    char last = out->length ? out->data[out->length - 1] : ' ';
    if (last != ' ' && last != '*' && last != '^' && last != '(' && last != '\'')
        text_append_char(out, ' ');
    text_append(out, word);
}

static void print_qualifiers(Qualifiers qualifiers, Text *out) {
    static const char *const ownerships[] = {
        [OWNERSHIP_UNRETAINED] = "__unsafe_unretained",
        [OWNERSHIP_STRONG] = "__strong",
        [OWNERSHIP_WEAK] = "__weak",
        [OWNERSHIP_AUTORELEASING] = "__autoreleasing",
    };
    if (qualifiers.is_const)
        print_word(out, "const");
    if (qualifiers.is_volatile)
        print_word(out, "volatile");
    if (qualifiers.is_restrict)
        print_word(out, "restrict");
    if (qualifiers.ownership)
        print_word(out, ownerships[qualifiers.ownership]);
}

static void print_object(const ObjectType *object, Text *out) {
    if (object->base == OBJECT_INTERFACE)
        print_word(out, object->interface->name);
    else
        print_word(out, object->base == OBJECT_ID ? "id" : "Class");
    for (size_t i = 0; i < object->protocol_count; i++)
        text_printf(out, "%c%s", i ? ',' : '<', object->protocols[i]->name);
    if (object->protocol_count)
        text_append_char(out, '>');
}

static void print_tag(const char *keyword, const char *name, const char *typedef_name, Text *out) {
    if (name || !typedef_name)
        print_word(out, keyword);
    if (!name)
        name = typedef_name;
    print_word(out, name ? name : "(unnamed)");
}

static void print_specifier(const Type *type, Text *out) {
    static const char *const builtins[] = {
        [TYPE_VOID] = "void",
        [TYPE_BOOL] = "_Bool",
        [TYPE_CHAR] = "char",
        [TYPE_SCHAR] = "signed char",
        [TYPE_UCHAR] = "unsigned char",
        [TYPE_SHORT] = "short",
        [TYPE_USHORT] = "unsigned short",
        [TYPE_INT] = "int",
        [TYPE_UINT] = "unsigned int",
        [TYPE_LONG] = "long",
        [TYPE_ULONG] = "unsigned long",
        [TYPE_LONG_LONG] = "long long",
        [TYPE_ULONG_LONG] = "unsigned long long",
        [TYPE_INT128] = "__int128",
        [TYPE_UINT128] = "unsigned __int128",
        [TYPE_HALF] = "__fp16",
        [TYPE_FLOAT16] = "_Float16",
        [TYPE_FLOAT] = "float",
        [TYPE_DOUBLE] = "double",
        [TYPE_LONG_DOUBLE] = "long double",
        [TYPE_SELECTOR] = "SEL",
    };
    switch (type->kind) {
    case TYPE_OBJECT:
    case TYPE_OBJECT_POINTER: print_object(&type->object, out); break;
    case TYPE_POINTER: print_word(out, "SEL"); break;
    case TYPE_MEMBER_POINTER:
        type_print(type->pointee, out);
        text_printf(out, " %s::*", type->record->cxx->full_name);
        break;
    case TYPE_UNSUPPORTED: print_word(out, type->unsupported); break;
    case TYPE_ENUM:
        print_tag("enum", type->enumeration->name, type->enumeration->typedef_name, out);
        break;
    case TYPE_RECORD:
        print_tag(type->record->is_union ? "union" : "struct", type->record->name,
                  type->record->typedef_name, out);
        break;
    case TYPE_COMPLEX:
        print_word(out, "_Complex");
        type_print(type->element, out);
        break;
    case TYPE_ATOMIC:
        print_word(out, "_Atomic(");
        type_print(type->element, out);
        text_append_char(out, ')');
        break;
    case TYPE_VECTOR:
        type_print(type->element, out);
        text_printf(out, " __attribute__((%s(%" PRIu64 ")))",
                    type->is_ext_vector ? "ext_vector_type" : "vector_size",
                    type->is_ext_vector ? type->count : type->size);
        break;
    default: print_word(out, builtins[type->kind]);
    }
}

static bool is_written_with_star(const Type *type) {
    if (type->kind == TYPE_OBJECT_POINTER)
        return type->object.base == OBJECT_INTERFACE;
    return type_is_pointer(type) && !type_is_sel(type);
}

static bool needs_parentheses(const Type *pointer) {
    return type_is_array(pointer->pointee) || pointer->pointee->kind == TYPE_FUNCTION;
}

static void print_before(const Type *type, Text *out) {
    if (type_is_array(type)) {
        print_before(type->element, out);
    } else if (type->kind == TYPE_FUNCTION) {
        print_before(type->function.result, out);
    } else if (is_written_with_star(type)) {
        print_before(type->pointee, out);
        if (needs_parentheses(type))
            print_word(out, "(");
        print_word(out, type->kind == TYPE_BLOCK_POINTER ? "^" : "*");
        print_qualifiers(type->qualifiers, out);
    } else {
        print_qualifiers(type->qualifiers, out);
        print_specifier(type, out);
    }
}

static void print_parameters(const FunctionType *function, Text *out) {
    if (out->data[out->length - 1] == ')')
        text_append_char(out, '(');
    else
        print_word(out, "(");
    for (size_t i = 0; i < function->param_count; i++) {
        if (i)
            text_append(out, ", ");
        if (function->params[i].is_consumed)
            print_word(out, "ns_consumed");
        if (function->params[i].is_noescape)
            print_word(out, "noescape");
        type_print(function->params[i].type, out);
    }
    if (function->is_variadic)
        text_append(out, function->param_count ? ", ..." : "...");
    else if (function->has_prototype && !function->param_count)
        text_append(out, "void");
    text_append_char(out, ')');
    if (function->returns_retained)
        print_word(out, "ns_returns_retained");
    if (function->is_noreturn)
        print_word(out, "noreturn");
}

static void print_after(const Type *type, Text *out) {
    if (type_is_array(type)) {
        if (type->kind == TYPE_ARRAY)
            text_printf(out, "[%" PRIu64 "]", type->count);
        else
            text_append(out, type->kind == TYPE_VARIABLE_ARRAY ? "[*]" : "[]");
        print_after(type->element, out);
    } else if (type->kind == TYPE_FUNCTION) {
        print_parameters(&type->function, out);
        print_after(type->function.result, out);
    } else if (is_written_with_star(type)) {
        if (needs_parentheses(type))
            text_append_char(out, ')');
        print_after(type->pointee, out);
    }
}

void type_print(const Type *type, Text *out) {
    print_before(type, out);
    print_after(type, out);
}
