/* Types, and the list of named structs at the top of a module. */
#include "ir/writer/parts.h"

const IrType *plain_type(Writer *w, LLVMTypeRef type) {
    if (type == w->ir->ptr->llvm)
        return w->ir->ptr;
    const IrType *known = map_get_pointer(&w->types, type);
    if (!known) {
        known = ir_type_from_llvm(w->ir, type);
        map_put_pointer(w->arena, &w->types, type, known);
    }
    return known;
}

const IrType *type_of(Writer *w, LLVMValueRef value) {
    return w->dialect->typed_pointers ? ir_recall(w->ir, value).type
                                      : plain_type(w, LLVMTypeOf(value));
}

const IrType *symbol_contents(Writer *w, LLVMValueRef symbol) {
    const IrType *noted = w->dialect->typed_pointers ? ir_symbol_contents(w->ir, symbol) : NULL;
    LLVMTypeRef actual = LLVMGlobalGetValueType(symbol);
    return noted && noted->llvm == actual ? noted : plain_type(w, actual);
}

static bool is_first_sight(Writer *w, const IrType *type) {
    size_t known = w->seen_types.count;
    return number_of(w, &w->seen_types, type) == known;
}

/* Lists the named structs that the type reaches, in LLVM's order: depth first, but a type that
 * waits for its turn is not taken sooner for being met again. */
static void discover(Writer *w, const IrType *root) {
    IrTypeVec waiting = {0};
    if (is_first_sight(w, root))
        vec_push(w->arena, &waiting, root);
    while (waiting.count) {
        const IrType *type = waiting.items[--waiting.count];
        if (type->is_named)
            vec_push(w->arena, &w->structs, type);
        if (type->is_named && !LLVMGetStructName(type->llvm))
            number_of(w, &w->nameless_types, type);
        for (size_t i = type->members ? type->count : 0; i--;)
            if (is_first_sight(w, type->members[i]))
                vec_push(w->arena, &waiting, type->members[i]);
        if (type->element && is_first_sight(w, type->element))
            vec_push(w->arena, &waiting, type->element);
    }
}

static void write_members(Writer *w, const IrType *type) {
    for (size_t i = 0; i < type->count; i++) {
        put_separator(w, i);
        write_type(w, type->members[i]);
    }
}

static void write_struct_body(Writer *w, const IrType *type) {
    if (!type->has_body) {
        put(w, "opaque");
        return;
    }
    put_if(w, type->is_packed, "<");
    put(w, type->count ? "{ " : "{");
    write_members(w, type);
    put(w, type->count ? " }" : "}");
    put_if(w, type->is_packed, ">");
}

static void write_struct(Writer *w, const IrType *type) {
    if (!type->is_named)
        write_struct_body(w, type);
    else if (LLVMGetStructName(type->llvm))
        write_name(w, "%", LLVMGetStructName(type->llvm));
    else
        put_number(w, "%", number_of(w, &w->nameless_types, type));
}

static void spell_type(Writer *w, const IrType *type) {
    switch (type->kind) {
    case IR_VOID: put(w, "void"); break;
    case IR_TOKEN: put(w, "token"); break;
    case IR_INTEGER: put_number(w, "i", type->count); break;
    case IR_FLOAT: {
        char *name = LLVMPrintTypeToString(type->llvm);
        put(w, name);
        LLVMDisposeMessage(name);
        break;
    }
    case IR_POINTER:
        write_type(w, type->element);
        put(w, "*");
        break;
    case IR_ARRAY:
    case IR_VECTOR:
        put_number(w, type->kind == IR_ARRAY ? "[" : "<", type->count);
        put(w, " x ");
        write_type(w, type->element);
        put(w, type->kind == IR_ARRAY ? "]" : ">");
        break;
    case IR_STRUCT: write_struct(w, type); break;
    case IR_FUNCTION:
        write_type(w, type->element);
        put(w, " (");
        write_members(w, type);
        put_if(w, type->is_variadic, type->count ? ", ..." : "...");
        put(w, ")");
        break;
    }
}

void write_type(Writer *w, const IrType *type) {
    if (type->kind == IR_POINTER && !w->dialect->typed_pointers) {
        put(w, "ptr");
    } else if (!write_again(w, type)) {
        size_t start = w->out->length;
        discover(w, type);
        spell_type(w, type);
        remember_spelling(w, type, start);
    }
}

void write_struct_definitions(Writer *w) {
    put_if(w, w->structs.count, "\n");
    for (int named = 0; named < 2; named++) {
        for (size_t i = 0; i < w->structs.count; i++) {
            const IrType *type = w->structs.items[i];
            if ((LLVMGetStructName(type->llvm) != NULL) != named)
                continue;
            write_type(w, type);
            put(w, " = type ");
            write_struct_body(w, type);
            put(w, "\n");
        }
    }
}
