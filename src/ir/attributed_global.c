/* LLVM-C cannot set an attribute on a global variable, so such globals are parsed in a
 * module of their own and linked in. Linking scans the whole destination. The first few are
 * linked one by one, and later ones in growing batches. A global from a batch is out of place, so
 * a marker holds its place until the module is complete.
 *
 * LLVM-C cannot move a global either. But the linker moves to the end each global that the linked
 * module declares, so linking the declarations of all of them puts them in any order. */
#include "ir/global.h"
#include "ir/module.h"
#include "support/text.h"

#include <llvm-c/Linker.h>

enum { LINKED_SINGLY = 32 };

typedef struct IrStock {
    const IrType *type;
    const char *attribute;
    VEC(LLVMValueRef) globals;
    size_t taken;
} IrStock;

static IrStock *stock_of(Ir *ir, const IrType *type, const char *attribute) {
    for (size_t i = 0; i < ir->stocks.count; i++)
        if (ir->stocks.items[i]->type == type &&
            string_equal(ir->stocks.items[i]->attribute, attribute))
            return ir->stocks.items[i];
    vec_push(ir->arena, &ir->stocks,
             ARENA_BOX(ir->arena, IrStock, .type = type, .attribute = attribute));
    return vec_last(&ir->stocks);
}

static const char *spare_name(Ir *ir, const IrStock *stock, size_t index) {
    return arena_printf(ir->arena, "spare.%p.%zu", (const void *)stock, index);
}

static const char *spell_module(Ir *ir, const IrStock *stock, size_t count) {
    const IrType *type = stock->type;
    const IrType *shape =
        type->is_named ? ir_struct(ir, type->members, type->count, type->is_packed) : type;
    char *spelling = LLVMPrintTypeToString(shape->llvm);
    const char *used = arena_strdup(ir->arena, spelling);
    Text text = text_new(ir->arena);
    text_printf(&text, "target datalayout = \"%s\"\nattributes #0 = { \"%s\" }\n",
                LLVMGetDataLayoutStr(ir->module), stock->attribute);
    if (type->is_named) {
        used = arena_printf(ir->arena, "%%%s.type", spare_name(ir, stock, stock->globals.count));
        text_printf(&text, "%s = type %s\n", used, spelling);
    }
    LLVMDisposeMessage(spelling);
    for (size_t i = 0; i < count; i++)
        text_printf(&text, "@%s = global %s zeroinitializer #0\n",
                    spare_name(ir, stock, stock->globals.count + i), used);
    return text.data;
}

static void restock(Ir *ir, IrStock *stock) {
    size_t first = stock->globals.count, count = first < LINKED_SINGLY ? 1 : first;
    /* Of the structs with the right fields, the linker adopts the first that it meets. */
    LLVMSetInitializer(ir->first_global, LLVMConstNull(stock->type->llvm));
    LLVMLinkModules2(ir->module,
                     module_parse_fragment(ir->context, spell_module(ir, stock, count)));
    LLVMSetInitializer(ir->first_global, NULL);
    for (size_t i = first; i < first + count; i++)
        vec_push(ir->arena, &stock->globals,
                 LLVMGetNamedGlobal(ir->module, spare_name(ir, stock, i)));
}

IrValue ir_add_global_with_attribute(Ir *ir, const char *name, const IrType *type,
                                     const char *attribute) {
    IrStock *stock = stock_of(ir, type, attribute);
    if (stock->taken == stock->globals.count)
        restock(ir, stock);
    IrValue global = {stock->globals.items[stock->taken++], ir_pointer_to(ir, type)};
    if (stock->taken > LINKED_SINGLY) {
        LLVMValueRef marker = LLVMAddGlobal(ir->module, ir->i8->llvm, "");
        map_put_pointer(ir->arena, &ir->places, marker, global.ref);
        map_put_pointer(ir->arena, &ir->places, global.ref, global.ref);
    }
    ir_set_name(global.ref, name);
    map_put_pointer(ir->arena, &ir->dso_locals, global.ref, NULL);
    map_put_pointer(ir->arena, &ir->global_attributes, global.ref, attribute);
    ir_note(ir, global, type, NULL, 0);
    return global;
}

typedef struct {
    LLVMValueRef global;
    LLVMLinkage linkage;
    bool is_nameless;
} Exposed;

/* Lets the linker find the global, and declares it so that none of its properties change. */
static Exposed expose(Ir *ir, LLVMModuleRef declarations, LLVMValueRef global) {
    Exposed exposed = {global, LLVMGetLinkage(global), !*value_name(global)};
    if (exposed.is_nameless)
        ir_set_name(global, arena_printf(ir->arena, "nameless.%p", (void *)global));
    LLVMSetLinkage(global, LLVMExternalLinkage);
    LLVMValueRef declaration = LLVMAddGlobal(declarations, ir->i8->llvm, "");
    size_t length;
    const char *name = LLVMGetValueName2(global, &length);
    LLVMSetValueName2(declaration, name, length);
    LLVMSetGlobalConstant(declaration, true);
    LLVMSetUnnamedAddress(declaration, LLVMGlobalUnnamedAddr);
    return exposed;
}

static void move_to_markers(Ir *ir) {
    LLVMModuleRef declarations = LLVMModuleCreateWithNameInContext("", ir->context);
    LLVMSetDataLayout(declarations, LLVMGetDataLayoutStr(ir->module));
    VEC(Exposed) all = {0};
    for (LLVMValueRef next = LLVMGetFirstGlobal(ir->module); next;) {
        LLVMValueRef global = next, marked = map_get_pointer(&ir->places, global);
        next = LLVMGetNextGlobal(global);
        if (marked == global)
            continue;
        if (marked)
            LLVMDeleteGlobal(global);
        vec_push(ir->arena, &all, expose(ir, declarations, marked ? marked : global));
    }
    LLVMLinkModules2(ir->module, declarations);
    for (size_t i = 0; i < all.count; i++) {
        LLVMSetLinkage(all.items[i].global, all.items[i].linkage);
        if (all.items[i].is_nameless)
            ir_set_name(all.items[i].global, "");
    }
}

void ir_settle_globals(Ir *ir) {
    LLVMDeleteGlobal(ir->first_global);
    for (size_t i = 0; i < ir->stocks.count; i++)
        for (IrStock *stock = ir->stocks.items[i]; stock->globals.count > stock->taken;)
            LLVMDeleteGlobal(stock->globals.items[--stock->globals.count]);
    if (ir->places.count)
        move_to_markers(ir);
}
