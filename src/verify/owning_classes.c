#include "verify/owning_classes.h"

#include "ir/operation.h"

static bool reaches_arc(Arena *arena, Map *known, LLVMValueRef function) {
    bool *answer = map_get_pointer(known, function);
    if (answer)
        return *answer;
    answer = ARENA_NEW(arena, bool);
    map_put_pointer(arena, known, function, answer);
    for (LLVMValueRef at = first_instruction(function); at && !*answer; at = next_instruction(at)) {
        LLVMValueRef callee = ir_is_call(at) ? called_function(at) : NULL;
        *answer = operation_is_arc(operation_of(at).kind) ||
                  (callee && reaches_arc(arena, known, callee));
    }
    return *answer;
}

static bool manages_members(Arena *arena, Map *known, LLVMValueRef function) {
    return function && is_constructor_or_destructor(function) &&
           reaches_arc(arena, known, function);
}

bool handles_owning_class(Arena *arena, Map *known, LLVMValueRef function) {
    for (LLVMValueRef at = function ? first_instruction(function) : NULL; at;
         at = next_instruction(at))
        if (ir_is_call(at) && manages_members(arena, known, called_function(at)))
            return true;
    return manages_members(arena, known, function);
}

bool module_has_classes(LLVMModuleRef module) {
    for (LLVMValueRef function = module ? LLVMGetFirstFunction(module) : NULL; function;
         function = LLVMGetNextFunction(function))
        if (is_constructor_or_destructor(function))
            return true;
    return false;
}
