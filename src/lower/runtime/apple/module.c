#include "lower/runtime/apple/apple.h"

#include "lower/objc/direct.h"
#include "lower/ptrauth.h"
#include "lower/runtime_call.h"
#include "lower/symbol.h"

Apple *apple(ModuleLowering *ml) {
    ObjcModule *objc = objc_module(ml);
    if (!objc->abi_state) {
        Apple *state = ARENA_NEW(ml->arena, Apple);
        apple_types_create(ml, &state->types);
        objc->abi_state = state;
    }
    return objc->abi_state;
}

static const struct {
    const char *symbol, *section;
} labels[LABEL_COUNT] = {
    [LABEL_CLASSES] = {"OBJC_LABEL_CLASS_$", "__objc_classlist"},
    [LABEL_NONLAZY_CLASSES] = {"OBJC_LABEL_NONLAZY_CLASS_$", "__objc_nlclslist"},
    [LABEL_CATEGORIES] = {"OBJC_LABEL_CATEGORY_$", "__objc_catlist"},
    [LABEL_STUB_CATEGORIES] = {"OBJC_LABEL_STUB_CATEGORY_$", "__objc_catlist2"},
    [LABEL_NONLAZY_CATEGORIES] = {"OBJC_LABEL_NONLAZY_CATEGORY_$", "__objc_nlcatlist"},
};

static void add_label(ModuleLowering *ml, Label label) {
    IrValueVec *members = &apple(ml)->labels[label];
    if (members->count == 0)
        return;
    for (size_t i = 0; i < members->count; i++)
        members->items[i] = ir_const_cast(members->items[i], ml->ir->ptr);
    IrValue array = ir_const_array(ml->ir, ml->ir->ptr, members->items, members->count);
    const char *section = apple_section(ml, labels[label].section, "regular,no_dead_strip");
    IrValue variable = variable_add(ml, labels[label].symbol, array, LLVMPrivateLinkage, section);
    symbol_mark_compiler_used(ml, variable.ref);
}

static void add_number_flag(Ir *ir, const char *key, const IrType *type, int64_t value) {
    ir_add_module_flag(ir, IR_FLAG_ERROR, key, ir_metadata_int(type, value));
}

/* The back end makes the image info section from these flags. */
static void add_image_info(ModuleLowering *ml) {
    enum {
        ABI_VERSION = 2,
        SIGNS_CLASS_DATA = 1 << 4,
        IS_SIMULATED = 1 << 5,
        HAS_CLASS_PROPERTIES = 1 << 6
    };
    Ir *ir = ml->ir;
    const char *section = apple_section(ml, "__objc_imageinfo", "regular,no_dead_strip");
    add_number_flag(ir, "Objective-C Version", ir->i32, ABI_VERSION);
    add_number_flag(ir, "Objective-C Image Info Version", ir->i32, 0);
    ir_add_module_flag(ir, IR_FLAG_ERROR, "Objective-C Image Info Section",
                       ir_metadata_string(ir, section));
    bool is_old = ml->edition->overrides_collection_flag;
    ir_add_module_flag(ir, is_old ? IR_FLAG_OVERRIDE : IR_FLAG_ERROR,
                       "Objective-C Garbage Collection",
                       ir_metadata_int(is_old ? ir->i32 : ir->i8, 0));
    if (ml->options->target.environment == ENVIRONMENT_SIMULATOR)
        add_number_flag(ir, "Objective-C Is Simulated", ir->i32, IS_SIMULATED);
    add_number_flag(ir, "Objective-C Class Properties", ir->i32, HAS_CLASS_PROPERTIES);
    bool is_signed = ptrauth_signs(ml, POINTER_TO_CLASS_DATA);
    if (!ml->edition->omits_class_signing_flag)
        add_number_flag(ir, "Objective-C Enforce ClassRO Pointer Signing",
                        is_signed ? ir->i32 : ir->i8, is_signed ? SIGNS_CLASS_DATA : 0);
}

static const char *personality(const CompileOptions *options) {
    (void)options;
    return "__objc_personality_v0";
}

static CatchProtocol catch_protocol(const CompileOptions *options) {
    (void)options;
    return (CatchProtocol){ENTRY_BEGIN_CATCH, ENTRY_END_CATCH, ENTRY_RETHROW, false};
}

static bool catches_objects(LLVMValueRef function) {
    for (IrBlock block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef pad = LLVMIsALandingPadInst(LLVMGetFirstInstruction(block));
        for (unsigned i = 0; pad && i < LLVMGetNumClauses(pad); i++)
            if (string_starts_with(value_name(LLVMGetClause(pad, i)), "OBJC_EHTYPE"))
                return true;
    }
    return false;
}

/* A module of Objective-C++ that catches no object by its type makes do with C++'s routine. */
static void simplify_personality(ModuleLowering *ml) {
    Ir *ir = ml->ir;
    LLVMValueRef routine = LLVMGetNamedFunction(ir->module, personality(ml->options));
    if (!routine)
        return;
    for (LLVMUseRef use = LLVMGetFirstUse(routine); use; use = LLVMGetNextUse(use))
        if (!LLVMIsAFunction(LLVMGetUser(use)) || catches_objects(LLVMGetUser(use)))
            return;
    const char *name = ml->options->exception_model == EXCEPTIONS_SJLJ ? "__gxx_personality_sj0"
                                                                       : "__gxx_personality_v0";
    const IrType *type = ir_function_type(ir, ir->i32, NULL, 0, true);
    LLVMReplaceAllUsesWith(routine, runtime_function(ml, name, type).pointer.ref);
    LLVMDeleteFunction(routine);
}

static void finish_module(ModuleLowering *ml) {
    if (is_lowering_cxx(ml))
        simplify_personality(ml);
    for (Label label = 0; label < LABEL_COUNT; label++)
        add_label(ml, label);
    add_image_info(ml);
}

const RuntimeAbi *apple_runtime_abi(void) {
    static const RuntimeAbi abi = {
        .send = apple_send,
        .selector = apple_selector,
        .class_object = apple_class_object,
        .protocol_object = apple_protocol_object,
        .ivar_offset = apple_ivar_offset,
        .enter_direct_class_method = direct_initialize_by_message,
        .string_object = apple_string_object,
        .layout_string = apple_layout_string,
        .exception_type = apple_exception_type,
        .method_symbol = apple_method_symbol,
        .personality = personality,
        .catch_protocol = catch_protocol,
        .get_struct = ENTRY_COPY_STRUCT,
        .set_struct = ENTRY_COPY_STRUCT,
        .get_with_helper = ENTRY_COPY_WITH_HELPER,
        .set_with_helper = ENTRY_COPY_WITH_HELPER,
        .define_class = apple_define_class,
        .define_category = apple_define_category,
        .finish_module = finish_module,
    };
    return &abi;
}
