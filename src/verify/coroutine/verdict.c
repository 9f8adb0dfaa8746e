#include "verify/coroutine/coroutine.h"

static bool handles_objects(Binder *binder, LLVMValueRef function) {
    for (LLVMValueRef at = function ? first_instruction(function) : NULL; at;
         at = next_instruction(at)) {
        Operation operation = operation_of(at);
        const Convention *convention =
            operation.kind == OP_CALL && !operation.traits && function == binder->function
                ? bind_call(binder, at, NULL)
                : NULL;
        bool passes = convention && !slots_are_empty(&convention->result.slots);
        for (unsigned i = 0; convention && i < convention->argument_count; i++)
            passes |= !slots_are_empty(&convention->arguments[i].slots);
        if (passes || operation_is_arc(operation.kind) || operation.kind == OP_MESSAGE)
            return true;
    }
    return false;
}

bool coroutines_keep_from_judging(const Coroutines *coroutines, Binder *binder,
                                  LLVMValueRef reference, Explored *explored) {
    if (!coroutines->module || map_get_pointer(&coroutines->joined, binder->function))
        return false;
    if (!function_has_coroutine_frame(binder->arena, binder->function) &&
        !(reference && function_has_coroutine_frame(binder->arena, reference)))
        return false;
    if (handles_objects(binder, binder->function) || handles_objects(binder, reference))
        explored->doubt = "it has a part of an optimised coroutine, whose frame is not followed";
    return true;
}

void coroutines_judge_parts(Arena *arena, const Coroutines *coroutines,
                            Verification *verification) {
    LLVMModuleRef module = coroutines->module;
    Map soundness = {0};
    for (size_t i = 0; i < verification->functions.count; i++)
        map_put(arena, &soundness, verification->functions.items[i].name,
                &verification->functions.items[i].soundness);
    for (size_t i = 0; i < verification->functions.count; i++) {
        FunctionVerdict *verdict = &verification->functions.items[i];
        LLVMValueRef part = LLVMGetNamedFunction(module, verdict->name);
        LLVMValueRef whole = part ? coroutine_of_part(arena, part) : NULL;
        if (!whole || !map_get_pointer(&coroutines->joined, whole))
            continue;
        const char *name = plain_symbol(value_name(whole));
        bool is_sound = *(Soundness *)map_get(&soundness, name) == FUNCTION_SOUND;
        verdict->soundness = is_sound ? FUNCTION_SOUND : FUNCTION_UNDECIDED;
        verdict->reason = is_sound ? NULL : arena_printf(arena, "it is a part of %s", name);
    }
}
