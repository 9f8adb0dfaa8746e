#include "ir/machine.h"

#include "ir/module.h"

#include <llvm-c/Target.h>
#include <pthread.h>

static const char *back_end_features(Arena *arena, const StringVec *features) {
    StringVec known = {0};
    for (size_t i = 0; i < features->count; i++)
        if (!string_equal(features->items[i], "+soft-float-abi")) /* meant for clang alone */
            vec_push(arena, &known, features->items[i]);
    return strings_join(arena, &known, ",");
}

MachineSpec machine_spec_for(Arena *arena, const CompileOptions *options) {
    static const LLVMCodeGenOptLevel levels[] = {LLVMCodeGenLevelNone, LLVMCodeGenLevelLess,
                                                 LLVMCodeGenLevelDefault,
                                                 LLVMCodeGenLevelAggressive};
    static const LLVMRelocMode relocations[] = {
        [RELOCATION_PIC] = LLVMRelocPIC,
        [RELOCATION_STATIC] = LLVMRelocStatic,
        [RELOCATION_DYNAMIC_NO_PIC] = LLVMRelocDynamicNoPic,
    };
    return (MachineSpec){
        .triple = options->target.triple,
        .cpu = options->cpu,
        .abi = options->abi,
        .features = back_end_features(arena, &options->features),
        .level = levels[options->opt_level],
        .relocation = relocations[options->relocation_model],
        .verbose_assembly = options->verbose_assembly,
    };
}

const char *machine_normalize_triple(Arena *arena, const char *triple) {
    if (!triple)
        triple = llvm_take_message(arena, LLVMGetDefaultTargetTriple());
    return llvm_take_message(arena, LLVMNormalizeTargetTriple(triple));
}

static void register_back_ends(void) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    LLVMInitializeAllAsmParsers(); /* ARC's return-value marker is inline assembly */
}

static LLVMTargetRef find_back_end(const char *triple, char **message) {
    static pthread_once_t registered = PTHREAD_ONCE_INIT;
    pthread_once(&registered, register_back_ends);
    LLVMTargetRef target = NULL;
    return LLVMGetTargetFromTriple(triple, &target, message) ? NULL : target;
}

bool machine_is_known(const char *triple) {
    return find_back_end(triple, NULL) != NULL;
}

LLVMTargetMachineRef machine_create(const MachineSpec *spec, Diagnostics *diags) {
    char *message = NULL;
    LLVMTargetRef target = find_back_end(spec->triple, &message);
    if (!target) {
        diag_report(diags, DIAG_ERROR, NO_LOC, "%s", llvm_take_message(diags->arena, message));
        return NULL;
    }
    LLVMTargetMachineOptionsRef options = LLVMCreateTargetMachineOptions();
    LLVMTargetMachineOptionsSetCPU(options, spec->cpu ? spec->cpu : "");
    LLVMTargetMachineOptionsSetABI(options, spec->abi ? spec->abi : "");
    LLVMTargetMachineOptionsSetFeatures(options, spec->features ? spec->features : "");
    LLVMTargetMachineOptionsSetCodeGenOptLevel(options, spec->level);
    LLVMTargetMachineOptionsSetRelocMode(options, spec->relocation);
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachineWithOptions(target, spec->triple, options);
    LLVMDisposeTargetMachineOptions(options);
    if (machine)
        LLVMSetTargetMachineAsmVerbosity(machine, spec->verbose_assembly);
    else
        diag_report(diags, DIAG_ERROR, NO_LOC, "LLVM has no code generator for '%s'", spec->triple);
    return machine;
}
