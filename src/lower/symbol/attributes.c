/* The attributes of functions that come from the compile flags and from inlining requests. */
#include "lower/abi/attributes.h"
#include "lower/symbol/table.h"
#include "support/text.h"

static void set(ModuleLowering *ml, LLVMValueRef function, const char *key, const char *value) {
    if (value && value[0])
        ir_add_string_attribute(ml->ir, function, key, value);
}

/* The architecture's baseline and what the flags add. LLVM derives the rest from the processor. */
static const char *target_features(ModuleLowering *ml) {
    static const char *const baselines[] = {
        [ARCH_X86_64] = "+cx8,+mmx,+sse,+sse2,+x87",
        [ARCH_I386] = "+cx8,+x87",
        [ARCH_ARM64] = "",
        [ARCH_ARMV7] = "+armv7-a",
        [ARCH_ARMV7K] = "+armv7k",
    };
    Text list = text_new(ml->arena);
    const Target *target = &ml->options->target;
    text_append(&list, baselines[target->arch]);
    if (target_is_arm32(target))
        text_append(&list,
                    string_starts_with(target->triple, "thumb") ? ",+thumb-mode" : ",-thumb-mode");
    for (size_t i = 0; i < ml->options->features.count; i++)
        text_printf(&list, "%s%s", list.length ? "," : "", ml->options->features.items[i]);
    return list.data;
}

void symbol_forbid_tail_calls(ModuleLowering *ml, LLVMValueRef function) {
    set(ml, function, "disable-tail-calls", "true");
}

static void describe_code(ModuleLowering *ml, LLVMValueRef function) {
    static const char *const frame_pointers[] = {
        [FRAME_POINTER_NON_LEAF] = "non-leaf",
        [FRAME_POINTER_ALL] = "all",
        [FRAME_POINTER_RESERVED] = "reserved",
        [FRAME_POINTER_NON_LEAF_NO_RESERVE] = "non-leaf-no-reserve",
    };
    set(ml, function, "frame-pointer", frame_pointers[ml->options->frame_pointer]);
    set(ml, function, "no-trapping-math", "true");
    set(ml, function, "tune-cpu", ml->options->tune_cpu);
}

static void describe_code_with_defaults(ModuleLowering *ml, LLVMValueRef function) {
    static const char *const switched_off[] = {
        "correctly-rounded-divide-sqrt-fp-math",
        "disable-tail-calls",
        "less-precise-fpmad",
        "no-infs-fp-math",
        "no-nans-fp-math",
        "no-signed-zeros-fp-math",
        "no-trapping-math",
        "unsafe-fp-math",
        "use-soft-float",
    };
    for (size_t i = 0; i < COUNT(switched_off); i++)
        set(ml, function, switched_off[i], "false");
    FramePointer kept = ml->options->frame_pointer;
    set(ml, function, "no-frame-pointer-elim", kept == FRAME_POINTER_ALL ? "true" : "false");
    if (kept != FRAME_POINTER_NONE)
        ir_add_string_attribute(ml->ir, function, "no-frame-pointer-elim-non-leaf", "");
}

static void describe_authentication(ModuleLowering *ml, LLVMValueRef function) {
    const PointerAuth *flags = &ml->options->ptrauth;
    const struct {
        bool is_set;
        const char *name;
    } attributes[] = {{flags->calls, "ptrauth-calls"},
                      {flags->returns, "ptrauth-returns"},
                      {flags->auth_traps, "ptrauth-auth-traps"},
                      {flags->indirect_gotos, "ptrauth-indirect-gotos"}};
    for (size_t i = 0; i < COUNT(attributes); i++)
        if (attributes[i].is_set)
            ir_add_string_attribute(ml->ir, function, attributes[i].name, "");
}

void symbol_describe(ModuleLowering *ml, LLVMValueRef function, const Signature *signature,
                     const Attributes *declared) {
    const CompileOptions *options = ml->options;
    attributes_apply(ml, function, signature, declared);
    if (ml->edition->spells_out_default_attributes)
        describe_code_with_defaults(ml, function);
    else
        describe_code(ml, function);
    if (!ml->edition->marks_only_signing_definitions)
        describe_authentication(ml, function);
    set(ml, function, "stack-protector-buffer-size",
        arena_printf(ml->arena, "%u", options->stack_protector_buffer_size));
    set(ml, function, "target-cpu", options->cpu);
    set(ml, function, "target-features", target_features(ml));
    if (!options->tail_calls || (declared && attribute_has(declared, ATTR_DISABLE_TAIL_CALLS)))
        symbol_forbid_tail_calls(ml, function);
}

static bool is_unoptimized(const CompileOptions *options, const Attributes *declared) {
    return attribute_has(declared, ATTR_OPTNONE) ||
           (options->optnone && !attribute_has(declared, ATTR_MINSIZE) &&
            !attribute_has(declared, ATTR_ALWAYS_INLINE));
}

static const char *inlining_attribute(const CompileOptions *options, const Attributes *declared,
                                      bool is_inline) {
    if (is_unoptimized(options, declared) || attribute_has(declared, ATTR_NOINLINE))
        return "noinline";
    if (attribute_has(declared, ATTR_NODUPLICATE))
        return NULL;
    if (attribute_has(declared, ATTR_ALWAYS_INLINE))
        return "alwaysinline";
    if (!options->inline_functions)
        return "noinline";
    return is_inline ? "inlinehint" : NULL;
}

static void describe_optimization(ModuleLowering *ml, LLVMValueRef function,
                                  const Attributes *declared, bool is_inline) {
    const char *inlining = inlining_attribute(ml->options, declared, is_inline);
    if (inlining)
        ir_add_function_attribute(ml->ir, function, inlining);
    if (attribute_has(declared, ATTR_COLD))
        ir_add_function_attribute(ml->ir, function, "cold");
    if (attribute_has(declared, ATTR_HOT))
        ir_add_function_attribute(ml->ir, function, "hot");
    if (is_unoptimized(ml->options, declared)) {
        ir_add_function_attribute(ml->ir, function, "optnone");
        return;
    }
    if (attribute_has(declared, ATTR_COLD))
        ir_add_function_attribute(ml->ir, function, "optsize");
    if (attribute_has(declared, ATTR_MINSIZE))
        ir_add_function_attribute(ml->ir, function, "minsize");
}

void symbol_describe_definition(ModuleLowering *ml, LLVMValueRef function,
                                const Attributes *declared, bool is_inline) {
    static const char *const protectors[] = {
        [STACK_PROTECTOR_ON] = "ssp",
        [STACK_PROTECTOR_STRONG] = "sspstrong",
        [STACK_PROTECTOR_ALL] = "sspreq",
    };
    const CompileOptions *options = ml->options;
    Ir *ir = ml->ir;
    if (ml->edition->marks_only_signing_definitions)
        describe_authentication(ml, function);
    if (options->unwind_tables)
        ir_add_attribute(function, IR_FUNCTION_ATTRIBUTES,
                         ir_attribute(ir, "uwtable", options->unwind_tables));
    if (!options->exceptions)
        ir_add_function_attribute(ir, function, "nounwind");
    if (options->stack_protector && !(declared && attribute_has(declared, ATTR_NO_STACK_PROTECTOR)))
        ir_add_function_attribute(ir, function, protectors[options->stack_protector]);
    if (ml->edition->spells_out_default_attributes)
        set(ml, function, "no-jump-tables", "false");
    else if (target_is_x86(&options->target))
        vec_push(ml->arena, &symbols_of(ml)->x86_definitions, (IrValue){function, ir->ptr});

    if (!declared) {
        if (!options->inline_functions)
            ir_add_function_attribute(ir, function, "noinline");
        return;
    }
    describe_optimization(ml, function, declared, is_inline);
    if (declared->aligned)
        LLVMSetAlignment(function, declared->aligned);
    if (declared->section)
        LLVMSetSection(function, declared->section);
}
