/* Mutates clang's IR for generated programs in ways that keep every count, as an optimiser's
 * mistakes do. Many such mutants are harmless, so execution says which are real: the verifier must
 * call none of those sound. MUTATE_ALL=1 takes many more programs, and prints the score. */
#include "harness.h"

#include "execute/execute.h"
#include "fuzz/generate.h"
#include "ir/contents.h"
#include "ir/operation.h"
#include "judge/reference.h"
#include "verify/verify.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEEDS = 10, ALL_SEEDS = 150, RUNS = 60, MAX_INSTRUCTIONS = 400 };

typedef enum { PAIR_DROPPED, RETAIN_SUNK, RELEASE_HOISTED, TWO_SWAPPED, MUTATION_COUNT } Mutation;

static const char *const mutation_names[] = {"pair dropped", "retain sunk", "release hoisted",
                                             "two swapped"};

typedef struct {
    size_t mutants, real[MUTATION_COUNT], faulty, sound;
} Score;

static bool is_retain(LLVMValueRef at) {
    OperationKind kind = operation_of(at).kind;
    return LLVMIsACallInst(at) && (kind == OP_RETAIN || kind == OP_RETAIN_RESULT);
}

/* Without an optimiser, a variable is released by storing nil to it. */
static bool clears_variable(LLVMValueRef at) {
    return operation_of(at).kind == OP_STORE_STRONG && LLVMIsAAllocaInst(LLVMGetOperand(at, 0)) &&
           LLVMIsNull(LLVMGetOperand(at, 1));
}

static bool is_release(LLVMValueRef at) {
    return LLVMIsACallInst(at) && (operation_of(at).kind == OP_RELEASE || clears_variable(at));
}

static bool runs_other_code(LLVMValueRef at) {
    Operation operation = operation_of(at);
    return LLVMIsACallInst(at) && !operation_is_arc(operation.kind) &&
           call_may_free(at, &operation);
}

static bool releases(LLVMValueRef release, LLVMValueRef retain) {
    LLVMValueRef operand = LLVMGetOperand(release, 0);
    if (!clears_variable(release))
        return operand == retain || operand == LLVMGetOperand(retain, 0);
    LocalUses uses = local_uses(operand);
    return uses.store_count == 1 && uses.stored == retain;
}

static void bypass(LLVMValueRef retain) {
    if (LLVMGetFirstUse(retain))
        LLVMReplaceAllUsesWith(retain, LLVMGetOperand(retain, 0));
}

static void move_before(LLVMValueRef instruction, LLVMValueRef place) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module_of(place)));
    LLVMInstructionRemoveFromParent(instruction);
    LLVMPositionBuilderBefore(builder, place);
    LLVMInsertIntoBuilder(builder, instruction);
    LLVMDisposeBuilder(builder);
}

static bool drop_pair(LLVMValueRef retain, LLVMValueRef function) {
    bool has_release = false;
    for (LLVMValueRef at = first_instruction(function), next = NULL; at; at = next) {
        next = next_instruction(at);
        if (is_release(at) && releases(at, retain)) {
            LLVMInstructionEraseFromParent(at);
            has_release = true;
        }
    }
    bypass(retain);
    LLVMInstructionEraseFromParent(retain);
    return has_release;
}

/* A result's retain must stay beside its call, so only a plain one moves. */
static bool sink_past(LLVMValueRef retain, bool (*is_obstacle)(LLVMValueRef)) {
    LLVMValueRef obstacle = LLVMGetNextInstruction(retain);
    while (obstacle && !is_obstacle(obstacle))
        obstacle = LLVMGetNextInstruction(obstacle);
    if (!obstacle || operation_of(retain).kind != OP_RETAIN)
        return false;
    bypass(retain);
    move_before(retain, LLVMGetNextInstruction(obstacle));
    return true;
}

static bool hoist(LLVMValueRef release) {
    LLVMValueRef call = LLVMGetPreviousInstruction(release), operand = LLVMGetOperand(release, 0);
    while (call && call != operand && !runs_other_code(call))
        call = LLVMGetPreviousInstruction(call);
    if (!call || call == operand)
        return false;
    move_before(release, call);
    return true;
}

static bool mutate(LLVMValueRef function, LLVMValueRef site, Mutation mutation) {
    switch (mutation) {
    case PAIR_DROPPED: return drop_pair(site, function);
    case RETAIN_SUNK: return sink_past(site, runs_other_code);
    case RELEASE_HOISTED: return hoist(site);
    default: return sink_past(site, is_release);
    }
}

static LLVMValueRef find_site(LLVMValueRef function, Mutation mutation, size_t position) {
    for (LLVMValueRef at = first_instruction(function); at; at = next_instruction(at))
        if ((mutation == RELEASE_HOISTED ? is_release(at) : is_retain(at)) && !position--)
            return at;
    return NULL;
}

static Status run_status(const VerifyRequest *request, const char *function) {
    Arena *arena = arena_create();
    Status status = execute_module(arena, &(ExecuteRequest){request->module, request->unit,
                                                            request->options, request->reference,
                                                            .settings = {function, .runs = RUNS}})
                        .status;
    arena_destroy(arena);
    return status;
}

static Status verify_status(const VerifyRequest *request) {
    Arena *arena = arena_create();
    Status status = verify_module(arena, request).status;
    arena_destroy(arena);
    return status;
}

static void score_function(const VerifyRequest *request, LLVMValueRef original, const char *label,
                           Score *score) {
    const char *name = value_name(original);
    for (Mutation mutation = 0; mutation < MUTATION_COUNT; mutation++)
        for (size_t i = 0; find_site(original, mutation, i); i++) {
            VerifyRequest mutant = *request;
            mutant.module = LLVMCloneModule(request->module);
            LLVMValueRef function = LLVMGetNamedFunction(mutant.module, name);
            bool is_mutated = mutate(function, find_site(function, mutation, i), mutation);
            score->mutants += is_mutated;
            if (is_mutated && run_status(&mutant, name + (*name == '\01')) == STATUS_FINDING) {
                Status status = verify_status(&mutant);
                score->real[mutation]++;
                score->faulty += status == STATUS_FINDING;
                score->sound += status == STATUS_OK;
                if (status == STATUS_OK)
                    printf("%s: %s: %s at site %zu is called sound\n", label, name,
                           mutation_names[mutation], i);
            }
            LLVMDisposeModule(mutant.module);
        }
}

static bool is_small(LLVMValueRef function) {
    size_t size = 0;
    for (LLVMValueRef at = first_instruction(function); at; at = next_instruction(at))
        size++;
    return size <= MAX_INSTRUCTIONS;
}

static void score_program(unsigned seed, const char *level, Score *score) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    Plan plan = {.arena = arena};
    const char *flags[] = {"-triple",
                           "x86_64-apple-macosx14",
                           "-fobjc-runtime=macosx-14",
                           "-fobjc-arc",
                           "-fblocks",
                           "-w",
                           "-x",
                           "objective-c",
                           level};
    CompileJob job = {"-", .dialect = FLAGS_OF_CC1,
                      .text =
                          generate_program(arena, seed, (ProgramSetting){.is_optimized = true})};
    job.length = strlen(job.text);
    strings_append(arena, &job.flags, flags, COUNT(flags));
    Side clang = side_of_compiler(arena, LLVM_BINDIR "/clang");
    SideModule made;
    IrModule reference = {0};
    if (side_module(arena, &clang, &(SideRequest){&plan, &job, .with_source = true}, &diags,
                    &made)) {
        ck_assert(reference_lower(arena, made.source, &reference));
        VerifyRequest request = {made.module.ref, made.source.unit, made.source.options,
                                 .reference = reference.ref};
        /* A program that clang gets wrong would have every mutant reported. */
        bool is_right =
            verify_status(&request) == STATUS_OK && run_status(&request, NULL) == STATUS_OK;
        for (LLVMValueRef function = LLVMGetFirstFunction(request.module); is_right && function;
             function = LLVMGetNextFunction(function))
            if (is_small(function))
                score_function(&request, function, arena_printf(arena, "%u%s", seed, level), score);
        module_dispose(&reference);
        module_dispose(&made.module);
    }
    arena_destroy(arena);
}

START_TEST(no_real_mutant_is_sound) {
    static const char *const levels[] = {"-O0", "-O2"};
    bool takes_all = getenv("MUTATE_ALL") != NULL;
    Score score = {0};
    for (unsigned seed = 1; seed <= (takes_all ? ALL_SEEDS : SEEDS); seed++)
        score_program(seed, levels[_i], &score);
    size_t real = 0;
    for (Mutation mutation = 0; mutation < MUTATION_COUNT; mutation++) {
        real += score.real[mutation];
        if (takes_all)
            printf("%s, %s: %zu real\n", levels[_i], mutation_names[mutation],
                   score.real[mutation]);
    }
    if (takes_all)
        printf("%s: of %zu mutants %zu are real; %zu of those are faulty and %zu sound\n",
               levels[_i], score.mutants, real, score.faulty, score.sound);
    (void)fflush(stdout);
    ck_assert_uint_ge(real, 5);
    ck_assert_uint_eq(score.sound, 0);
}
END_TEST

TEST_SUITE(balanced_mutation) {
    tcase_set_timeout(tests, 600);
    tcase_add_loop_test(tests, no_real_mutant_is_sound, 0, 2);
}
