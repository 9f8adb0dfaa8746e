#include "lower/abi/attributes.h"

#include "lower/abi/shape.h"
#include "lower/cxx.h"
#include "lower/types.h"
#include "support/text.h"

#include <inttypes.h>

static void add(ModuleLowering *ml, LLVMValueRef holder, LLVMAttributeIndex index, const char *name,
                uint64_t value) {
    ir_add_attribute(holder, index, ir_attribute(ml->ir, name, value));
}

/* --- Results and parameters --- */

/* Whether every bit that travels is part of a value, and none is padding. */
static bool has_no_undefined_bits(ModuleLowering *ml, const SignatureEntry *entry) {
    Passing passing = entry->passing;
    if ((entry->type->is_nullptr || entry->type->kind == TYPE_MEMBER_POINTER) &&
        passing.kind == PASS_DIRECT)
        return false;
    if (passing.kind != PASS_DIRECT)
        return passing.kind != PASS_BY_FIELDS;
    LLVMTargetDataRef layout = ml->ir->layout;
    return entry->type->kind != TYPE_RECORD && entry->type->kind != TYPE_ATOMIC &&
           LLVMSizeOfTypeInBits(layout, passing.type->llvm) <=
               LLVMSizeOfTypeInBits(layout, lower_memory_type(ml, entry->type)->llvm);
}

static void add_extension(ModuleLowering *ml, LLVMValueRef holder, LLVMAttributeIndex index,
                          const Type *type) {
    if (type->kind == TYPE_RECORD) /* a transparent union */
        type = type->record->fields.items[0]->type;
    add(ml, holder, index, type_is_signed(type) ? "signext" : "zeroext", 0);
}

static void add_memory_type(ModuleLowering *ml, LLVMValueRef holder, const SignatureEntry *entry,
                            const char *name) {
    LLVMAttributeIndex index = entry->ir_index + 1;
    ir_add_attribute(holder, index,
                     ir_type_attribute(ml->ir, name, lower_memory_type(ml, entry->type)));
    if (entry->passing.kind == PASS_ON_STACK || !ml->edition->omits_sret_alignment)
        add(ml, holder, index, "align", entry->passing.alignment);
}

static void add_reference(ModuleLowering *ml, LLVMValueRef holder, LLVMAttributeIndex index,
                          const Type *type) {
    if (!type->reference)
        return;
    add(ml, holder, index, "nonnull", 0);
    if (type->pointee->kind == TYPE_FUNCTION)
        return;
    add(ml, holder, index, "align", pointee_alignment(ml, type->pointee));
    if (cxx_least_size(type->pointee))
        add(ml, holder, index, "dereferenceable", cxx_least_size(type->pointee));
}

static void apply_to_result(ModuleLowering *ml, LLVMValueRef holder, const SignatureEntry *result) {
    add_reference(ml, holder, IR_RESULT_ATTRIBUTES, result->type);
    if (result->passing.kind == PASS_EXTENDED)
        add_extension(ml, holder, IR_RESULT_ATTRIBUTES, result->type);
    if (passing_is_in_memory(result->passing)) {
        add_memory_type(ml, holder, result, "sret");
        add(ml, holder, result->ir_index + 1, "writable", 0);
        add(ml, holder, result->ir_index + 1, "dead_on_unwind", 0);
    }
}

static void apply_to_parameter(ModuleLowering *ml, LLVMValueRef holder, const SignatureEntry *entry,
                               LLVMAttributeIndex index) {
    if (ml->options->noundef_analysis && has_no_undefined_bits(ml, entry))
        add(ml, holder, index, "noundef", 0);
    add_reference(ml, holder, index, entry->type);
    if (entry->is_noescape)
        add(ml, holder, index, "captures",
            ml->edition->noescape_captures_address ? IR_CAPTURES_ADDRESS : IR_CAPTURES_NOTHING);
    bool is_copy = entry->passing.kind == PASS_ON_STACK || entry->passing.kind == PASS_BY_ADDRESS;
    if (ml->options->noalias_by_value && is_copy && entry->type->kind == TYPE_RECORD &&
        !shape_is_pinned(entry->type))
        add(ml, holder, index, "noalias", 0);
    switch (entry->passing.kind) {
    case PASS_EXTENDED: add_extension(ml, holder, index, entry->type); break;
    case PASS_ON_STACK: add_memory_type(ml, holder, entry, "byval"); break;
    case PASS_BY_ADDRESS:
        if (ml->edition->aligns_arguments_in_memory)
            add(ml, holder, index, "align", entry->passing.alignment);
        if (!ml->edition->lacks_dead_on_return &&
            (!type_is_nontrivial(entry->type) || type_is_consumed_record(entry->type)))
            add(ml, holder, index, "dead_on_return", 0);
        break;
    case PASS_DIRECT:
        if (entry->passing.alignment)
            add(ml, holder, index, "alignstack", entry->passing.alignment);
        break;
    default: break;
    }
}

/* Our LLVM has no dead_on_return with a size, so it is held as a string. */
static void add_dead_object(ModuleLowering *ml, LLVMValueRef holder, const ClassInfo *info) {
    const char *size = arena_printf(ml->arena, "%" PRIu64, info->data_size);
    if (!info->is_empty && info->data_size)
        ir_add_attribute(holder, 1, ir_string_attribute(ml->ir, "dead_on_return", size));
}

void attributes_apply_cxx(ModuleLowering *ml, LLVMValueRef holder, const Signature *signature,
                          const FunctionDecl *function) {
    if (function && function->is_replaceable && LLVMIsAFunction(holder))
        ir_add_function_attribute(ml->ir, holder, "nobuiltin");
    else if (function && function->is_replaceable && !type_is_void(signature->result.type))
        add(ml, holder, IR_RESULT_ATTRIBUTES, "noalias", 0);
    if (function && function->member.base_symbol && LLVMIsAFunction(holder) &&
        !type_is_void(signature->result.type))
        add(ml, holder, 1, "returned", 0);
    if (function && function->member.kind == MEMBER_DESTRUCTOR &&
        !function->member.is_deleting_variant && ml->edition->destructors_kill_objects)
        add_dead_object(ml, holder, function->params.items[0]->type->pointee->record->cxx);
    const SignatureEntry *result = &signature->result;
    bool is_extern_c =
        function && string_equal(function->symbol, function->name) && !function_is_main(function);
    if (ml->options->language == LANGUAGE_OBJCXX && ml->options->noundef_analysis && !is_extern_c &&
        result->passing.type && has_no_undefined_bits(ml, result))
        add(ml, holder, IR_RESULT_ATTRIBUTES, "noundef", 0);
}

/* --- What the source declares --- */

static const struct {
    Attribute source;
    LLVMAttributeIndex index;
    const char *name;
} declared_attributes[] = {
    {ATTR_NORETURN, IR_FUNCTION_ATTRIBUTES, "noreturn"},
    {ATTR_RETURNS_TWICE, IR_FUNCTION_ATTRIBUTES, "returns_twice"},
    {ATTR_COLD, IR_FUNCTION_ATTRIBUTES, "cold"},
    {ATTR_HOT, IR_FUNCTION_ATTRIBUTES, "hot"},
    {ATTR_LEAF, IR_FUNCTION_ATTRIBUTES, "nocallback"},
    {ATTR_NODUPLICATE, IR_FUNCTION_ATTRIBUTES, "noduplicate"},
    {ATTR_CONVERGENT, IR_FUNCTION_ATTRIBUTES, "convergent"},
    {ATTR_SPECULATIVE_LOAD_HARDENING, IR_FUNCTION_ATTRIBUTES, "speculative_load_hardening"},
    {ATTR_CONST, IR_FUNCTION_ATTRIBUTES, "willreturn"},
    {ATTR_PURE, IR_FUNCTION_ATTRIBUTES, "willreturn"},
    {ATTR_MALLOC, IR_RESULT_ATTRIBUTES, "noalias"},
    {ATTR_RETURNS_NONNULL, IR_RESULT_ATTRIBUTES, "nonnull"},
};

bool attributes_forbid_unwinding(const Attributes *declared) {
    return attribute_has(declared, ATTR_NOTHROW) || attribute_has(declared, ATTR_CONST) ||
           attribute_has(declared, ATTR_PURE);
}

static bool passes_memory(const Signature *signature) {
    for (size_t i = 0; i < signature->count; i++)
        if (passing_is_in_memory(signature->parameters[i].passing))
            return true;
    return signature_returns_in_memory(signature);
}

static uint64_t allocsize_value(const Attributes *declared) {
    uint32_t size = declared->alloc_size[0] - 1, count = declared->alloc_size[1] - 1;
    return (uint64_t)size << 32 | count; /* a missing count is all ones */
}

static void apply_declared(ModuleLowering *ml, LLVMValueRef holder, const Signature *signature,
                           const Attributes *declared) {
    for (size_t i = 0; i < COUNT(declared_attributes); i++)
        if (attribute_has(declared, declared_attributes[i].source))
            add(ml, holder, declared_attributes[i].index, declared_attributes[i].name, 0);
    if (attributes_forbid_unwinding(declared))
        ir_add_function_attribute(ml->ir, holder, "nounwind");
    bool is_const = attribute_has(declared, ATTR_CONST);
    bool is_exempt = passes_memory(signature) && ml->edition->drops_purity_with_memory_arguments;
    if ((is_const || attribute_has(declared, ATTR_PURE)) && !is_exempt)
        add(ml, holder, IR_FUNCTION_ATTRIBUTES, "memory",
            (is_const ? IR_MEMORY_NONE : IR_MEMORY_READ_ALL) |
                (passes_memory(signature) ? IR_MEMORY_ARGUMENTS : IR_MEMORY_NONE));
    if (attribute_has(declared, ATTR_ALLOC_SIZE))
        add(ml, holder, IR_FUNCTION_ATTRIBUTES, "allocsize", allocsize_value(declared));
}

Attributes attributes_of_function(ModuleLowering *ml, const FunctionDecl *function) {
    Attributes attributes = function->attributes;
    if (function->unsupported)
        refuse(ml, ml->loc, "%s, in '%s'", function->unsupported, function->name);
    if (attributes.unsupported)
        refuse(ml, ml->loc, "the attribute '%s' of '%s'", attributes.unsupported, function->name);
    for (size_t i = 0; i < function->params.count; i++) {
        const char *unsupported = function->params.items[i]->attributes.unsupported;
        if (unsupported)
            refuse(ml, ml->loc, "the attribute '%s' of a parameter of '%s'", unsupported,
                   function->name);
    }
    if (function->builtin)
        library_add_attributes(ml, function->builtin, &attributes);
    return attributes;
}

/* --- What the flags ask for --- */

static void apply_options(ModuleLowering *ml, LLVMValueRef holder, const Attributes *declared) {
    const CompileOptions *options = ml->options;
    if (options->size_level && !(declared && attribute_has(declared, ATTR_OPTNONE))) {
        ir_add_function_attribute(ml->ir, holder, "optsize");
        if (options->size_level > 1)
            ir_add_function_attribute(ml->ir, holder, "minsize");
    }
    if (!options->red_zone)
        ir_add_function_attribute(ml->ir, holder, "noredzone");
    if (!options->builtins && !LLVMIsAFunction(holder))
        ir_add_function_attribute(ml->ir, holder, "nobuiltin");
    if (ml->edition->omits_no_builtin_attributes)
        return;
    if (!options->builtins) {
        ir_add_string_attribute(ml->ir, holder, "no-builtins", "");
        return;
    }
    for (size_t i = 0; i < options->no_builtins.count; i++)
        ir_add_string_attribute(
            ml->ir, holder, arena_printf(ml->arena, "no-builtin-%s", options->no_builtins.items[i]),
            "");
}

void attributes_forbid_builtin(ModuleLowering *ml, LLVMValueRef call, const FunctionDecl *callee) {
    for (size_t i = 0; i < ml->options->no_builtins.count; i++)
        if (string_equal(ml->options->no_builtins.items[i], callee->name))
            ir_add_function_attribute(ml->ir, call, "nobuiltin");
}

void attributes_apply(ModuleLowering *ml, LLVMValueRef holder, const Signature *signature,
                      const Attributes *declared) {
    apply_to_result(ml, holder, &signature->result);
    for (size_t i = 0; i < signature->count; i++) {
        const SignatureEntry *entry = &signature->parameters[i];
        for (unsigned part = 0; part < entry->ir_count; part++)
            apply_to_parameter(ml, holder, entry, entry->ir_index + part + 1);
    }
    if (signature->is_noreturn)
        ir_add_function_attribute(ml->ir, holder, "noreturn");
    if (declared)
        apply_declared(ml, holder, signature, declared);
    apply_options(ml, holder, declared);
}
