/* The model does not know that a C++ constructor leaves members owned, and that a destructor must
 * end them. This tells the functions whose verdict could depend on that. */
#ifndef VERIFY_OWNING_CLASSES_H
#define VERIFY_OWNING_CLASSES_H

#include "support/map.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Whether it is, or calls, a constructor or destructor that has ARC operations in it or in what it
 * calls. `function` may be NULL. `known` starts empty, and serves any number of questions. */
bool handles_owning_class(Arena *arena, Map *known, LLVMValueRef function);

/* Whether it names any constructor or destructor. It may be NULL. */
bool module_has_classes(LLVMModuleRef module);

#endif
