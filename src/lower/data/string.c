/* String literals of every width, __func__ and @encode. Equal strings share one global. */
#include "lower/block.h"
#include "lower/data/internal.h"
#include "lower/types.h"

#include <string.h>
#include <sys/param.h>

static StringValue narrow_string(const char *text) {
    return (StringValue){.bytes = text, .length = strlen(text), .unit_size = 1};
}

/* Cut short, or padded with zeros, to `count` units. */
static const char *resized(ModuleLowering *ml, StringValue string, uint64_t count) {
    char *bytes = arena_alloc(ml->arena, count * string.unit_size);
    size_t kept = string.length < count ? string.length : count;
    if (kept)
        memcpy(bytes, string.bytes, kept * string.unit_size);
    return bytes;
}

static IrValue array_of_units(ModuleLowering *ml, StringValue string, uint64_t count) {
    const char *bytes = resized(ml, string, count);
    const IrType *unit = ir_integer(ml->ir, string.unit_size * 8);
    return (IrValue){LLVMConstDataArray(unit->llvm, bytes, count * string.unit_size),
                     ir_array(ml->ir, unit, count)};
}

IrValue constant_characters(ModuleLowering *ml, const Expr *literal, const Type *array) {
    return array_of_units(ml, literal->string,
                          array->kind == TYPE_ARRAY ? array->count : literal->type->count);
}

static Address array_global(ModuleLowering *ml, StringValue string, uint64_t count,
                            const char *name) {
    IrValue value = array_of_units(ml, string, count);
    Map *strings = &data_cache(ml)->strings;
    LLVMValueRef known = map_get_pointer(strings, value.ref);
    if (known)
        return (Address){{known, ir_pointer_to(ml->ir, value.type)}, value.type, string.unit_size};

    Address address = data_add_constant(ml, name, value, string.unit_size);
    if (ml->options->writable_strings)
        LLVMSetGlobalConstant(address.pointer.ref, false);
    else
        map_put_pointer(ml->arena, strings, value.ref, address.pointer.ref);
    return address;
}

static Address string_global(ModuleLowering *ml, StringValue string, const char *name) {
    return array_global(ml, string, string.length + 1, name);
}

static Address literal_global(ModuleLowering *ml, StringValue string, uint64_t count,
                              const char *name) {
    if (!target_is_msvc(&ml->options->target))
        return array_global(ml, string, count, name);

    uint64_t size = count * string.unit_size;
    bool is_shared = !ml->options->writable_strings;
    if (is_shared)
        name = microsoft_string_name(ml->arena, resized(ml, string, count), size, string.is_wide);
    Address address = array_global(ml, string, count, name);
    if (ml->edition->aligns_variables_as_msvc) {
        address.alignment = MAX(address.alignment, target_msvc_global_align(size));
        LLVMSetAlignment(address.pointer.ref, address.alignment);
    }
    if (is_shared && string_equal(value_name(address.pointer.ref), name)) {
        LLVMSetLinkage(address.pointer.ref, LLVMLinkOnceODRLinkage);
        ir_set_own_comdat(ml->ir, address.pointer.ref);
        ir_set_dso_local(ml->ir, address.pointer.ref);
    }
    return address;
}

Address data_c_string(ModuleLowering *ml, const char *string) {
    return string_global(ml, narrow_string(string), ".str");
}

Address data_named_string(ModuleLowering *ml, const char *bytes, size_t length, const char *name) {
    return string_global(ml, (StringValue){bytes, length, .unit_size = 1}, name);
}

/* The parser does not know a block's symbol, so its __func__ is completed here. */
static Address predefined_name(const Lowering *lw, StringValue string) {
    const char *symbol = value_name(lw->b->function.pointer.ref);
    symbol += *symbol == '\01';
    const char *name = arena_printf(lw->arena, "%s.%s", string.identifier, symbol);
    if (lw->block)
        string = narrow_string(string.length ? arena_printf(lw->arena, "%.*s%s", (int)string.length,
                                                            string.bytes,
                                                            block_ordinal(lw->module, lw->block))
                                             : symbol);
    return lw->block ? string_global(lw->module, string, name)
                     : literal_global(lw->module, string, string.length + 1, name);
}

Address data_string_literal(ModuleLowering *ml, const Lowering *lw, const Expr *literal) {
    if (literal->kind == EXPR_ENCODE)
        return string_global(ml, literal->string, ".str");
    if (literal->kind == EXPR_PREDEFINED && lw)
        return predefined_name(lw, literal->string);
    return literal_global(ml, literal->string, literal->type->count, ".str");
}
