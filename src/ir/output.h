/* A module as bytes: IR text, bitcode, assembly or an object file. */
#ifndef IR_OUTPUT_H
#define IR_OUTPUT_H

#include "ir/machine.h"
#include "ir/module.h"

/* Appends the module to `out`. Only assembly and object files need a machine; generating them
 * changes the module. A failure is reported to the module's sink. */
bool output_module(const IrModule *module, OutputKind kind, LLVMTargetMachineRef machine,
                   Text *out);

/* ".ll", ".bc", ".s" or ".o". */
const char *output_extension(OutputKind kind);

#endif
