/* The sections of an image, and the function that hands them to the runtime as it is loaded. */
#include "lower/runtime/gnustep/gnustep.h"
#include "lower/symbol.h"

#include <string.h>

/* A placeholder keeps an empty section in existence. In its layout, p is a pointer, i an i32. */
static const struct {
    const char *elf, *coff, *placeholder, *layout;
} sections[SECTION_COUNT] = {
    [SECTION_SELECTORS] = {"__objc_selectors", "SEL", "selector", "pp"},
    [SECTION_CLASSES] = {"__objc_classes", "CLS", "cls_init_ref", "p"},
    [SECTION_CLASS_REFERENCES] = {"__objc_class_refs", "CLR", "class_ref", "pp"},
    [SECTION_CATEGORIES] = {"__objc_cats", "CAT", "category", "ppppppp"},
    [SECTION_PROTOCOLS] = {"__objc_protocols", "PCL", "protocol", "ppppppppppp"},
    [SECTION_PROTOCOL_REFERENCES] = {"__objc_protocol_refs", "PCR", "protocol_ref", "p"},
    [SECTION_CLASS_ALIASES] = {"__objc_class_aliases", "CAL", "class_alias", "pp"},
    [SECTION_STRINGS] = {"__objc_constant_string", "STR", "constant_string", "piiiip"},
};

/* Windows' linker sorts the parts of a section by what follows the last '$'. */
static const char *coff_section(const ModuleLowering *ml, Section section, const char *part) {
    return arena_printf(ml->arena, ".objcrt$%s%s", sections[section].coff, part);
}

const char *gnustep_section(const ModuleLowering *ml, Section section) {
    return gnustep_is_coff(ml) ? coff_section(ml, section, "$m") : sections[section].elf;
}

/* ELF's linker defines these symbols. */
static IrValue elf_bound(ModuleLowering *ml, const char *prefix, Section section) {
    const char *name = arena_printf(ml->arena, "%s%s", prefix, sections[section].elf);
    IrValue bound = ir_add_global(ml->ir, name, ml->ir->ptr);
    LLVMSetVisibility(bound.ref, LLVMHiddenVisibility);
    return bound;
}

static IrValue coff_bound(ModuleLowering *ml, const char *prefix, Section section, const char *part,
                          const IrType *sentinel) {
    const char *name = arena_printf(ml->arena, "%s%s", prefix, coff_section(ml, section, ""));
    return gnustep_add_shared(ml, name, ir_const_null(sentinel), coff_section(ml, section, part));
}

/* A version, then where each section starts and stops. */
static IrValue add_image_description(ModuleLowering *ml) {
    IrType *sentinel = ir_named_struct(ml->ir, ".objc_section_sentinel");
    ir_set_body(ml->ir, sentinel, NULL, 0, true);
    IrValue fields[1 + 2 * SECTION_COUNT] = {ir_const_int(ml->ir->i64, 0)};
    IrValue *field = fields + 1;
    bool is_coff = gnustep_is_coff(ml);
    for (Section section = 0; section < SECTION_COUNT; section++) {
        *field++ = is_coff ? coff_bound(ml, "__start_", section, "$a", sentinel)
                           : elf_bound(ml, "__start_", section);
        *field++ = is_coff ? coff_bound(ml, "__stop", section, "$z", sentinel)
                           : elf_bound(ml, "__stop_", section);
    }
    return gnustep_add_shared(ml, ".objc_init",
                              ir_const_literal_struct(ml->ir, fields, COUNT(fields), false), NULL);
}

static IrCallee add_procedure(Ir *ir, const char *name, LLVMLinkage linkage) {
    IrCallee function =
        ir_add_function(ir, name, ir_function_type(ir, ir->void_type, NULL, 0, false));
    LLVMSetLinkage(function.pointer.ref, linkage);
    return function;
}

/* The loader calls the functions that the section points to. */
static IrValue run_at_load(ModuleLowering *ml, const char *name, IrCallee function,
                           const char *section) {
    IrValue pointer = gnu_define(ml, name, function.pointer);
    LLVMSetSection(pointer.ref, section);
    symbol_mark_used(ml, pointer.ref);
    return pointer;
}

static void add_load_function(ModuleLowering *ml) {
    IrValue image = add_image_description(ml);
    IrCallee function = add_procedure(ml->ir, ".objcv2_load_function", LLVMLinkOnceODRLinkage);
    LLVMSetVisibility(function.pointer.ref, LLVMHiddenVisibility);
    ir_set_own_comdat(ml->ir, function.pointer.ref);
    IrBuilder *b = ir_builder_open(ml->ir, function);
    ir_call(b, objc_entry(ml, ENTRY_LOAD_IMAGE), &image, 1, "");
    ir_ret(b, NO_VALUE);
    ir_builder_close(b);
    symbol_mark_compiler_used(ml, function.pointer.ref);

    IrValue constructor =
        run_at_load(ml, ".objc_ctor", function, gnustep_is_coff(ml) ? ".CRT$XCLz" : ".init_array");
    LLVMSetLinkage(constructor.ref, LLVMLinkOnceAnyLinkage);
    LLVMSetVisibility(constructor.ref, LLVMHiddenVisibility);
    ir_set_own_comdat(ml->ir, constructor.ref);
}

static void store_late_addresses(ModuleLowering *ml) {
    Ir *ir = ml->ir;
    IrCallee function = add_procedure(ir, ".objc_early_init", LLVMInternalLinkage);
    IrBuilder *b = ir_builder_open(ir, function);
    for (size_t i = 0; i < gnustep(ml)->late_addresses.count; i++) {
        const LateAddress *late = &gnustep(ml)->late_addresses.items[i];
        /* Not through the builder, as no release folds this address. */
        LLVMValueRef indices[] = {ir_const_int(ir->i32, 0).ref,
                                  ir_const_int(ir->i32, late->field).ref};
        LLVMValueRef field = LLVMConstGEPWithNoWrapFlags(
            LLVMGlobalGetValueType(late->variable.ref), late->variable.ref, indices, COUNT(indices),
            LLVMGEPFlagInBounds | LLVMGEPFlagNUW);
        ir_store(b, ir_find_symbol(ir, late->class_symbol),
                 (Address){{field, ir->ptr}, ir->ptr, ml->options->target.pointer_size});
    }
    ir_ret(b, NO_VALUE);
    ir_builder_close(b);
    IrValue pointer = run_at_load(ml, ".objc_early_init_ptr", function, ".CRT$XCLb");
    LLVMSetLinkage(pointer.ref, LLVMInternalLinkage);
    LLVMSetGlobalConstant(pointer.ref, true);
}

static void add_class_alias(ModuleLowering *ml, const char *name, const ClassDecl *interface) {
    IrValue spelling = gnu_c_string(ml, name);
    IrValue reference = gnustep_class_reference(ml, interface);
    IrValue alias =
        gnustep_add_shared(ml, arena_printf(ml->arena, ".objc_class_alias%s", name),
                           ir_const_literal_struct(ml->ir, IR_VALUES(spelling, reference), false),
                           gnustep_section(ml, SECTION_CLASS_ALIASES));
    symbol_mark_used(ml, alias.ref);
    gnustep(ml)->is_filled[SECTION_CLASS_ALIASES] = true;
}

static void add_placeholder(ModuleLowering *ml, Section section) {
    const char *layout = sections[section].layout;
    size_t count = strlen(layout);
    const IrType **fields = ARENA_ARRAY(ml->arena, const IrType *, count);
    for (size_t i = 0; i < count; i++)
        fields[i] = layout[i] == 'p' ? ml->ir->ptr : ml->ir->i32;
    IrValue placeholder = gnustep_add_shared(
        ml, arena_printf(ml->arena, ".objc_null_%s", sections[section].placeholder),
        ir_const_null(ir_struct(ml->ir, fields, count, false)), sections[section].elf);
    symbol_mark_used(ml, placeholder.ref);
}

void gnustep_finish_module(ModuleLowering *ml) {
    static const Section placeholder_order[SECTION_COUNT] = {
        SECTION_SELECTORS,        SECTION_CATEGORIES, SECTION_CLASSES,
        SECTION_CLASS_REFERENCES, SECTION_PROTOCOLS,  SECTION_PROTOCOL_REFERENCES,
        SECTION_CLASS_ALIASES,    SECTION_STRINGS};
    Gnustep *state = gnustep(ml);
    add_load_function(ml);
    for (size_t i = 0; i < state->categories.count; i++)
        symbol_mark_used(ml, state->categories.items[i].ref);
    for (size_t i = 0; i < ml->unit->definitions.count; i++) {
        const TopLevel *definition = &ml->unit->definitions.items[i];
        if (definition->kind == TOP_CLASS_ALIAS)
            add_class_alias(ml, definition->alias.name, definition->alias.interface);
    }
    for (size_t i = 0; i < SECTION_COUNT && !gnustep_is_coff(ml); i++)
        if (!state->is_filled[placeholder_order[i]])
            add_placeholder(ml, placeholder_order[i]);
    if (state->late_addresses.count)
        store_late_addresses(ml);
}
