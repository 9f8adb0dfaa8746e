#include "judge/compare.h"

#include "ir/instruction.h"
#include "judge/reference.h"
#include "judge/verify.h"

#include <llvm-c/Core.h>
#include <stdint.h>
#include <string.h>

static size_t count_functions(LLVMModuleRef module) {
    size_t count = 0;
    for (LLVMValueRef function = module ? LLVMGetFirstFunction(module) : NULL; function;
         function = LLVMGetNextFunction(function))
        count += !LLVMIsDeclaration(function);
    return count;
}

static Comparison compare_behaviour(Arena *arena, const SideModule made[SIDE_COUNT],
                                    RunSettings settings) {
    ParsedSource source = made[!made[0].source.unit].source;
    IrModule reference = {0};
    reference_lower(arena, source, &reference);
    BehaviourVec behaviours =
        execute_both(arena, made[0].module.ref,
                     &(ExecuteRequest){made[1].module.ref, source.unit, source.options,
                                       reference.ref, .settings = settings});
    module_dispose(&reference);
    Comparison comparison = {0};
    for (size_t i = 0; i < behaviours.count; i++) {
        const Behaviour *found = &behaviours.items[i];
        if (found->reason)
            vec_push(arena, &comparison.uncompared, (Uncompared){found->name, found->reason});
        else if (!found->differs)
            comparison.same_functions++;
        else
            vec_push(arena, &comparison.differences,
                     (Difference){{found->is_missing[0] ? NULL : found->name,
                                   found->is_missing[1] ? NULL : found->name},
                                  .is_function = true,
                                  .excerpts = {found->excerpts[0], found->excerpts[1]},
                                  .context = found->context});
    }
    comparison.different_functions = comparison.differences.count;
    return comparison;
}

static LLVMValueRef definition_named(const SideModule *made, const char *name) {
    LLVMValueRef function = LLVMGetNamedFunction(made->module.ref, name);
    return function && !LLVMIsDeclaration(function) ? function : NULL;
}

/* Clang numbers private lambdas, and learns that a callee cannot throw, in the order in which it
 * emits them. A function that is left out takes part in that order. */
static bool depends_on_order(const SideModule made[SIDE_COUNT], LLVMValueRef function,
                             bool has_exceptions) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef each = LLVMGetFirstInstruction(block); each;
             each = LLVMGetNextInstruction(each)) {
            bool is_call = LLVMIsACallInst(each) || LLVMIsAInvokeInst(each);
            const char *callee = is_call ? value_name(LLVMGetCalledValue(each)) : "";
            if (strstr(callee, "$_") || (has_exceptions && (definition_named(&made[0], callee) ||
                                                            definition_named(&made[1], callee))))
                return true;
        }
    return strstr(value_name(function), "$_");
}

/* Only a function that both sides define, and that no omission can have changed, still differs. */
static void excuse_omissions(Arena *arena, const SideModule made[SIDE_COUNT],
                             Comparison *comparison) {
    size_t partial = !made[0].omissions.count, kept = 0;
    const CompileOptions *options = made[partial].source.options;
    bool is_optimized = options->opt_level && !options->disable_llvm_passes;
    for (size_t i = 0; i < comparison->differences.count; i++) {
        Difference difference = comparison->differences.items[i];
        const char *name = difference.names[partial];
        if (!difference.is_function)
            continue;
        if (!name || !difference.names[!partial]) {
            vec_push(arena, &comparison->uncompared,
                     (Uncompared){.name = name ? name : difference.names[!partial]});
            continue;
        }
        LLVMValueRef function = definition_named(&made[partial], name);
        if (!function)
            function = definition_named(&made[partial], arena_printf(arena, "\1%s", name));
        if (!function)
            vec_push(arena, &comparison->uncompared, (Uncompared){.name = name});
        else if (is_optimized || depends_on_order(made, function, options->exceptions))
            vec_push(arena, &comparison->uncompared,
                     (Uncompared){name, "it differs, but perhaps only for what is left out"});
        else
            comparison->differences.items[kept++] = difference;
    }
    comparison->differences.count = comparison->different_functions = kept;
}

bool judge_compare(Arena *arena, const Side sides[SIDE_COUNT], const SideRequest *request,
                   CompareMethod method, Diagnostics *diags, Comparison *comparison,
                   size_t *uncompared) {
    SideModule made[SIDE_COUNT] = {0};
    for (size_t i = 0; i < SIDE_COUNT && diags->status != STATUS_ERROR; i++) {
        size_t reported = diags->list.count;
        SideRequest asked = *request;
        asked.with_source =
            method.level == LEVEL_RUN && !made[0].source.unit && !job_is_ir(asked.job);
        if (side_module(arena, &sides[i], &asked, diags, &made[i]) && !made[i].omissions.count)
            diags->list.count = reported; /* LLVM's warnings about the IR are not our subject */
    }
    LLVMModuleRef from = made[0].module.ref, to = made[1].module.ref;
    if (from && to && method.level == LEVEL_RUN)
        *comparison = compare_behaviour(arena, made, method.settings);
    else if (from && to)
        *comparison = compare_modules(arena, from, to, method.level);
    else
        *uncompared = count_functions(from) + count_functions(to);
    if (from && to && (made[0].omissions.count || made[1].omissions.count))
        excuse_omissions(arena, made, comparison);
    for (size_t i = 0; i < SIDE_COUNT; i++)
        module_dispose(&made[i].module);
    return from && to;
}

void judge_keep_closest_job(const Side sides[SIDE_COUNT], CompareMethod method, Plan *plan) {
    size_t best = 0, least = SIZE_MAX;
    for (size_t i = 0; plan->jobs.count > 1 && i < plan->jobs.count && least; i++) {
        Diagnostics unwanted = diag_new(arena_create());
        Comparison found;
        if (judge_compare(
                unwanted.arena, sides,
                &(SideRequest){plan, .job = &plan->jobs.items[i], .allows_omissions = true}, method,
                &unwanted, &found, &(size_t){0}) &&
            found.differences.count < least) {
            best = i;
            least = found.differences.count;
        }
        arena_destroy(unwanted.arena);
    }
    plan->jobs.items[0] = plan->jobs.items[best];
    plan->jobs.count = 1;
}
