#include "judge/compare.h"

#include <llvm-c/Core.h>
#include <stdint.h>

static size_t count_functions(LLVMModuleRef module) {
    size_t count = 0;
    for (LLVMValueRef function = module ? LLVMGetFirstFunction(module) : NULL; function;
         function = LLVMGetNextFunction(function))
        count += !LLVMIsDeclaration(function);
    return count;
}

bool judge_compare(Arena *arena, const Side sides[SIDE_COUNT], const SideRequest *request,
                   CompareLevel level, Diagnostics *diags, Comparison *comparison,
                   size_t *uncompared) {
    SideModule made[SIDE_COUNT] = {0};
    for (size_t i = 0; i < SIDE_COUNT && diags->status != STATUS_ERROR; i++) {
        size_t reported = diags->list.count;
        if (side_module(arena, &sides[i], request, diags, &made[i]))
            diags->list.count = reported; /* LLVM's warnings about the IR are not our subject */
    }
    LLVMModuleRef from = made[0].module.ref, to = made[1].module.ref;
    if (from && to)
        *comparison = compare_modules(arena, from, to, level);
    else
        *uncompared = count_functions(from) + count_functions(to);
    for (size_t i = 0; i < SIDE_COUNT; i++)
        module_dispose(&made[i].module);
    return from && to;
}

void judge_keep_closest_job(const Side sides[SIDE_COUNT], CompareLevel level, Plan *plan) {
    size_t best = 0, least = SIZE_MAX;
    for (size_t i = 0; plan->jobs.count > 1 && i < plan->jobs.count && least; i++) {
        Diagnostics unwanted = diag_new(arena_create());
        Comparison found;
        if (judge_compare(unwanted.arena, sides, &(SideRequest){plan, .job = &plan->jobs.items[i]},
                          level, &unwanted, &found, &(size_t){0}) &&
            found.differences.count < least) {
            best = i;
            least = found.differences.count;
        }
        arena_destroy(unwanted.arena);
    }
    plan->jobs.items[0] = plan->jobs.items[best];
    plan->jobs.count = 1;
}
