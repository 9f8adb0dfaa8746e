/* LLVM's passes over a module. Failures are reported to the module's sink. */
#ifndef IR_OPTIMIZE_H
#define IR_OPTIMIZE_H

#include "ir/machine.h"
#include "ir/module.h"

/* The passes that clang 22 prints under these options, in the syntax of `opt -passes=`. */
const char *optimize_pipeline_for(Arena *arena, const CompileOptions *options);

/* Runs them, with the settings that their text leaves out. */
bool optimize_as_clang(Arena *arena, const IrModule *module, const CompileOptions *options,
                       LLVMTargetMachineRef machine);

/* Runs any pipeline. The machine may be NULL, as for a module that names no target. */
bool optimize_module(const IrModule *module, const char *pipeline, LLVMTargetMachineRef machine);

#endif
