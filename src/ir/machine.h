/* LLVM's description of a machine, which its passes and its code generator consult. */
#ifndef IR_MACHINE_H
#define IR_MACHINE_H

#include "options/options.h"
#include "support/diag.h"

#include <llvm-c/TargetMachine.h>

/* Zero is a sound value for every field but `triple`. */
typedef struct {
    const char *triple;
    const char *cpu, *abi;
    const char *features; /* "+a,-b" */
    LLVMCodeGenOptLevel level;
    LLVMRelocMode relocation;
    bool verbose_assembly; /* with comments, as llc writes it */
} MachineSpec;

MachineSpec machine_spec_for(Arena *arena, const CompileOptions *options);

/* In the form that a module states it. NULL stands for the host's triple. */
const char *machine_normalize_triple(Arena *arena, const char *triple);

/* Whether the text opens with an architecture that LLVM has a back end for. */
bool machine_is_known(const char *triple);

/* Reports a triple that LLVM has no back end for, and returns NULL. The caller disposes of the
 * result with LLVMDisposeTargetMachine. */
LLVMTargetMachineRef machine_create(const MachineSpec *spec, Diagnostics *diags);

#endif
