/* The record that describes a unit to the runtime, and the constructor that hands it over. */
#include "lower/runtime/objfw/objfw.h"
#include "lower/runtime_call.h"
#include "lower/symbol.h"

#define XXH_INLINE_ALL
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* --- The protocols ---
 *
 * Only classes and categories can be registered, so a made-up category adopts every protocol. clang
 * lists them as they lie in its hash table: 16 slots, doubled when over three quarters are full,
 * and probed in steps of 1, 2, 3 and so on. */

typedef struct {
    const char **names;
    size_t size;
} NameTable;

static void table_insert(NameTable table, const char *name) {
    size_t slot = XXH3_64bits(name, strlen(name)) % table.size;
    for (size_t step = 1; table.names[slot]; step++)
        slot = (slot + step) % table.size;
    table.names[slot] = name;
}

static NameTable table_of(Arena *arena, const StringVec *names) {
    enum { FIRST_SIZE = 16 };
    NameTable table = {ARENA_ARRAY(arena, const char *, FIRST_SIZE), FIRST_SIZE};
    for (size_t i = 0; i < names->count; i++) {
        table_insert(table, names->items[i]);
        if (4 * (i + 1) <= 3 * table.size)
            continue;
        NameTable old = table;
        table = (NameTable){ARENA_ARRAY(arena, const char *, 2 * old.size), 2 * old.size};
        for (size_t slot = 0; slot < old.size; slot++)
            if (old.names[slot])
                table_insert(table, old.names[slot]);
    }
    return table;
}

static IrValue add_protocol_holder(ModuleLowering *ml) {
    NameTable table = table_of(ml->arena, &objfw(ml)->protocol_names);
    IrValueVec objects = {0};
    for (size_t slot = 0; slot < table.size; slot++)
        if (table.names[slot])
            vec_push(ml->arena, &objects, value_recall(&objfw(ml)->protocols, table.names[slot]));
    IrValue null = ir_const_null(ml->ir->ptr);
    IrValue category = gnu_c_string(ml, "AnotherHack");
    IrValue holder = gnu_c_string(ml, "__ObjC_Protocol_Holder_Ugly_Hack");
    return gnu_add_record(
        ml, "", IR_VALUES(category, holder, null, null, objfw_list_of_protocols(ml, &objects)));
}

/* --- The selectors --- */

static unsigned keyword_count(const char *selector) {
    unsigned count = 0;
    for (; *selector; selector++)
        count += *selector == ':';
    return count;
}

/* Those without keywords, those with one, and the rest; each group keyword by keyword. */
static int compare_selectors(const void *left, const void *right) {
    const SelectorUse *a = left, *b = right;
    unsigned a_count = keyword_count(a->name), b_count = keyword_count(b->name);
    if (a_count != b_count && (a_count < 2 || b_count < 2))
        return a_count < b_count ? -1 : 1;
    for (const char *x = a->name, *y = b->name; *x || *y; x++, y++)
        if (*x != *y)
            return !*x || (*x == ':' && *y) || (*y != ':' && (unsigned char)*x < (unsigned char)*y)
                       ? -1
                       : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static IrValue add_selector_table(ModuleLowering *ml) {
    Ir *ir = ml->ir;
    SelectorUse *uses = objfw(ml)->selectors.items;
    size_t count = objfw(ml)->selectors.count;
    if (count)
        qsort(uses, count, sizeof *uses, compare_selectors);
    const IrType *entry = ir_struct(ir, IR_TYPES(ir->ptr, ir->ptr), false);
    IrValue *entries = ARENA_ARRAY(ml->arena, IrValue, count + 1);
    for (size_t i = 0; i < count; i++) {
        IrValue types = *uses[i].types ? objfw_named_string(ml, uses[i].types, ".objc_sel_types")
                                       : ir_const_null(ir->ptr);
        IrValue name = gnu_shared_string(
            ml, arena_printf(ml->arena, ".objc_sel_name%s", uses[i].name), uses[i].name);
        entries[i] = gnu_record(ml, IR_VALUES(name, types));
    }
    entries[count] = ir_const_null(entry);
    IrValue contents = ir_const_array(ir, entry, entries, count + 1);
    IrValue table = variable_add(ml, ".objc_selector_list", contents, LLVMInternalLinkage, NULL);
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef indices[] = {gnu_long(ml, 0).ref, ir_const_int(ir->i32, (int64_t)i).ref};
        LLVMValueRef address = LLVMConstGEP2(contents.type->llvm, table.ref, indices, 2);
        objfw_replace_placeholder(uses[i].placeholder, (IrValue){address, ir->ptr});
    }
    return table;
}

/* --- The unit --- */

static IrValue terminated_array(ModuleLowering *ml, IrValueVec *pointers) {
    vec_push(ml->arena, pointers, ir_const_null(ml->ir->ptr));
    return ir_const_array(ml->ir, ml->ir->ptr, pointers->items, pointers->count);
}

/* The objects whose class the runtime is to fill in. */
static IrValue add_static_instances(ModuleLowering *ml) {
    IrValueVec *strings = &objfw(ml)->string_objects, lists = {0};
    if (!strings->count)
        return ir_const_null(ml->ir->ptr);
    const char *class_name = ml->options->constant_string_class;
    IrValue name = objfw_named_string(ml, class_name ? class_name : "NXConstantString",
                                      ".objc_static_class_name");
    vec_push(ml->arena, &lists,
             gnu_add_record(ml, ".objc_statics", IR_VALUES(name, terminated_array(ml, strings))));
    return variable_add(ml, ".objc_statics_ptr", terminated_array(ml, &lists), LLVMInternalLinkage,
                        NULL);
}

static IrValue add_symbol_table(ModuleLowering *ml) {
    const ObjFw *state = objfw(ml);
    IrValueVec definitions = {0};
    for (size_t i = 0; i < state->classes.count; i++)
        vec_push(ml->arena, &definitions, state->classes.items[i]);
    for (size_t i = 0; i < state->categories.count; i++)
        vec_push(ml->arena, &definitions, state->categories.items[i]);
    vec_push(ml->arena, &definitions, add_protocol_holder(ml));
    vec_push(ml->arena, &definitions, add_static_instances(ml));
    return gnu_add_record(ml, "",
                          IR_VALUES(gnu_long(ml, (int64_t)state->selectors.count),
                                    add_selector_table(ml),
                                    ir_const_int(ml->ir->i16, (int64_t)state->classes.count),
                                    ir_const_int(ml->ir->i16, (int64_t)state->categories.count + 1),
                                    terminated_array(ml, &definitions)));
}

/* clang puts the source's folder in front of a path that already has it. */
static const char *source_name(const ModuleLowering *ml) {
    const char *path = string_equal(ml->options->input, "-") ? "<stdin>" : ml->options->input;
    const char *slash = strrchr(path, '/');
    return slash ? arena_printf(ml->arena, "%.*s/%s", (int)(slash - path), path, path)
                 : arena_printf(ml->arena, "./%s", path);
}

/* ARC has a version of its own, with one more field. */
static IrValue add_unit(ModuleLowering *ml) {
    enum { VERSION = 9, ARC_VERSION = 10, SIZE = 1, USES_ARC = 1 };
    bool arc = ml->options->arc;
    IrValue symbols = add_symbol_table(ml);
    IrValue fields[] = {gnu_long(ml, arc ? ARC_VERSION : VERSION), gnu_long(ml, 0),
                        objfw_named_string(ml, source_name(ml), ".objc_source_file_name"), symbols,
                        ir_const_int(ml->ir->i32, USES_ARC)};
    size_t count = COUNT(fields) - !arc;
    fields[SIZE] = gnu_long(ml, (int64_t)ir_size_of(ml->ir, gnu_record(ml, fields, count).type));
    return gnu_add_record(ml, "", fields, count);
}

/* Only an alias of a class that the unit mentions is registered, and only if the runtime can. */
static void register_aliases(ModuleLowering *ml, IrBuilder *b) {
    Ir *ir = ml->ir;
    IrCallee add_alias = {0};
    IrBlock done = NULL;
    for (size_t i = 0; i < ml->unit->definitions.count; i++) {
        const TopLevel *definition = &ml->unit->definitions.items[i];
        if (definition->kind != TOP_CLASS_ALIAS)
            continue;
        if (!done) {
            add_alias = ir_add_function(
                ir, "class_registerAlias_np",
                ir_function_type(ir, ir->void_type, IR_TYPES(ir->ptr, ir->ptr), false));
            LLVMSetLinkage(add_alias.pointer.ref, LLVMExternalWeakLinkage);
            IrBlock available = ir_new_block(b, "alias");
            done = ir_new_block(b, "no_alias");
            ir_cond_br(b, ir_test_not_null(b, add_alias.pointer, ""), available, done);
            ir_enter_block(b, available);
        }
        IrValue object = ir_find_symbol(
            ir, arena_printf(ml->arena, "_OBJC_CLASS_%s", definition->alias.interface->name));
        if (object.ref)
            ir_call(b, add_alias, IR_VALUES(object, gnu_c_string(ml, definition->alias.name)), "");
    }
    if (done)
        ir_enter_block(b, done);
}

void objfw_finish_module(ModuleLowering *ml) {
    Ir *ir = ml->ir;
    const ObjFw *state = objfw(ml);
    if (!state->classes.count && !state->categories.count && !state->string_objects.count &&
        !state->protocol_names.count && !state->selectors.count)
        return;
    IrValue unit = add_unit(ml);
    IrCallee load = ir_add_function(ir, ".objc_load_function",
                                    ir_function_type(ir, ir->void_type, NULL, 0, false));
    LLVMSetLinkage(load.pointer.ref, LLVMInternalLinkage);
    IrBuilder *b = ir_builder_open(ir, load);
    const IrType *type = ir_function_type(ir, ir->void_type, IR_TYPES(ir->ptr), true);
    ir_call(b, runtime_function(ml, "__objc_exec_class", type), &unit, 1, "");
    register_aliases(ml, b);
    ir_ret(b, NO_VALUE);
    ir_builder_close(b);
    symbol_run_before_main(ml, load.pointer, NO_VALUE);
}
