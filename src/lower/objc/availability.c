#include "lower/objc/availability.h"

#include "lower/runtime_call.h"
#include "lower/symbol.h"

#include <string.h>

enum { FIRST_YEAR_VERSION = 26 };

typedef struct {
    unsigned id;         /* as Mach-O's build version has it */
    unsigned renumbered; /* the major version that became 26 */

    Version needs_no_framework; /* before it, the check reads a property list */
} Platform;

static const Platform platforms[] = {
    [OS_MACOS] = {1, 16, {10, 15, 0}}, [OS_IOS] = {2, 19, {13, 0, 0}},
    [OS_TVOS] = {3, 19, {13, 0, 0}},   [OS_WATCHOS] = {4, 12, {6, 0, 0}},
    [OS_XROS] = {11, 3, {0, 0, 0}},
};

static const Platform *target_platform(const Target *target) {
    return target->os < COUNT(platforms) ? &platforms[target->os] : NULL;
}

/* Some releases have two numbers. A bare Darwin triple knows only the one that is written. */
static Version canonical_version(const Target *target, Version version) {
    const Platform *platform = target_platform(target);
    if (!platform || strstr(target->triple, "-darwin"))
        return version;
    if (target->os == OS_MACOS && version.major == 10 && version.minor == 16 && !version.patch)
        return (Version){11, 0, 0};
    if (version.major >= platform->renumbered && version.major < FIRST_YEAR_VERSION)
        version.major += FIRST_YEAR_VERSION - platform->renumbered;
    return version;
}

IrValue lower_availability_check(Lowering *lw, Version wanted) {
    objc_refuse_if_lacking(lw->module, lw->edition->lacks_available, "@available");
    const Target *target = &lw->options->target;
    const Platform *platform = target_platform(target);
    wanted = canonical_version(target, wanted);
    if (!platform || version_at_least(target->os_version, wanted))
        return ir_const_int(lw->ir->i1, true);

    objc_module(lw->module)->checks_availability = true;
    const IrType *i32 = lw->ir->i32;
    IrValue answer = runtime_call_nounwind(
        lw, objc_entry(lw->module, ENTRY_PLATFORM_VERSION_AT_LEAST),
        IR_VALUES(ir_const_int(i32, platform->id), ir_const_int(i32, wanted.major),
                  ir_const_int(i32, wanted.minor), ir_const_int(i32, wanted.patch)),
        "");
    return ir_test_not_null(lw->b, answer, "");
}

static void add_framework_option(Ir *ir, const char *framework) {
    LLVMMetadataRef words[] = {ir_metadata_string(ir, "-framework"),
                               ir_metadata_string(ir, framework)};
    ir_add_named_metadata(ir, "llvm.linker.options", ir_metadata_node(ir, words, COUNT(words)));
}

/* The linker keeps a framework only if something refers to it. This function never runs. */
static void refer_to_core_foundation(ModuleLowering *ml) {
    Ir *ir = ml->ir;
    IrCallee bundle_version = objc_entry(ml, ENTRY_BUNDLE_VERSION);
    LLVMValueRef function =
        ir_add_function(ir, "__clang_at_available_requires_core_foundation_framework",
                        ir_function_type(ir, ir->void_type, NULL, 0, false))
            .pointer.ref;
    LLVMSetLinkage(function, LLVMLinkOnceAnyLinkage);
    LLVMSetVisibility(function, LLVMHiddenVisibility);

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir->context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(ir->context, function, ""));
    LLVMValueRef null = ir_const_null(ir->ptr).ref;
    LLVMValueRef call = LLVMBuildCall2(builder, bundle_version.type->llvm,
                                       bundle_version.pointer.ref, &null, 1, "");
    ir_add_function_attribute(ir, call, "nounwind");
    LLVMBuildUnreachable(builder);
    LLVMDisposeBuilder(builder);
    symbol_mark_compiler_used(ml, function);
}

void availability_finish_module(ModuleLowering *ml) {
    const Target *target = &ml->options->target;
    if (!objc_module(ml)->checks_availability ||
        version_at_least(target->os_version, target_platform(target)->needs_no_framework))
        return;
    add_framework_option(ml->ir, "CoreFoundation");
    refer_to_core_foundation(ml);
}
