/* Drops or doubles one retain, release, destroyWeak or destructor call in clang's IR for the
 * corpus, and expects a fault. A seeded sample of the files is used; MUTATE_ALL=1 takes all, and
 * lists what survives. */
#include "harness.h"

#include "compile/compile.h"
#include "compile/plan.h"
#include "compile/side.h"
#include "options/edition.h"
#include "tree/unit.h"
#include "verify/program/program.h"
#include "verify/verify.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

enum { SEED = 5 };

typedef enum { MUTATION_DROP, MUTATION_DOUBLE } Mutation;

typedef struct {
    size_t mutants, reported;
    bool lists_survivors;
} Score;

/* Whether any use of an address, or of one derived from it, could put an object there. */
static bool may_be_set(LLVMValueRef address, unsigned depth) {
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        Operation operation = operation_of(user);
        bool sets = !LLVMIsALoadInst(user) && !LLVMIsAICmpInst(user);
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user))
            sets = depth && may_be_set(user, depth - 1);
        else if (LLVMIsAStoreInst(user) || operation.kind == OP_STORE_STRONG)
            sets = !LLVMIsNull(LLVMGetOperand(user, operation.kind == OP_STORE_STRONG));
        else if (operation.callee)
            sets = operation.kind != OP_DESTROY_WEAK &&
                   !string_starts_with(operation.callee, "llvm.memset") &&
                   !string_starts_with(operation.callee, "llvm.lifetime");
        if (sets)
            return true;
    }
    return false;
}

static bool is_always_nil(LLVMValueRef address) {
    enum { MAX_DEPTH = 6 };
    for (unsigned depth = 0;
         depth < MAX_DEPTH && (LLVMIsAGetElementPtrInst(address) || LLVMIsAPHINode(address));
         depth++)
        address = LLVMGetOperand(address, 0);
    return LLVMIsAAllocaInst(address) && !may_be_set(address, MAX_DEPTH);
}

/* Of an object with room for a pointer. A function destroys its own result on a path that is dead
 * unless it unwinds. */
static bool destroys_owner(LLVMValueRef call) {
    const char *callee = operation_of(call).callee ? operation_of(call).callee : "";
    LLVMAttributeRef size = find_attribute(call, 1, "dereferenceable");
    return (string_ends_with(callee, "D1Ev") || string_ends_with(callee, "D2Ev")) && size &&
           LLVMGetEnumAttributeValue(size) >= 8 &&
           !string_starts_with(value_name(LLVMBasicBlockAsValue(LLVMGetInstructionParent(call))),
                               "nrvo.unused");
}

/* Leaves out what plainly changes nothing: counting a constant or a variable that is always nil,
 * and clearing a variable twice. */
static bool can_mutate(LLVMValueRef call, Mutation mutation) {
    if (!LLVMIsACallInst(call))
        return false;
    LLVMValueRef operand = LLVMGetOperand(call, 0);
    switch (operation_of(call).kind) {
    case OP_RETAIN:
    case OP_RETAIN_RESULT:
    case OP_RELEASE:
        return !LLVMIsAConstant(operand) &&
               !(LLVMIsALoadInst(operand) && is_always_nil(LLVMGetOperand(operand, 0)));
    case OP_STORE_STRONG:
        return mutation == MUTATION_DROP && LLVMIsNull(LLVMGetOperand(call, 1)) &&
               !is_always_nil(operand);
    case OP_DESTROY_WEAK: return !is_always_nil(operand);
    case OP_CALL: return destroys_owner(call);
    default: return false;
    }
}

static LLVMValueRef find_site(LLVMValueRef function, Mutation mutation, size_t position) {
    for (LLVMValueRef call = first_instruction(function); call; call = next_instruction(call))
        if (can_mutate(call, mutation) && !position--)
            return call;
    return NULL;
}

static void mutate(LLVMValueRef call, Mutation mutation) {
    if (mutation == MUTATION_DOUBLE) {
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module_of(call)));
        LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(call));
        LLVMInsertIntoBuilder(builder, LLVMInstructionClone(call));
        LLVMDisposeBuilder(builder);
        return;
    }
    if (LLVMGetFirstUse(call))
        LLVMReplaceAllUsesWith(call, LLVMGetOperand(call, 0));
    LLVMInstructionEraseFromParent(call);
}

static Status status_of(VerifyRequest request) {
    Arena *arena = arena_create();
    Status status = verify_module(arena, &request).status;
    arena_destroy(arena);
    return status;
}

/* Most mutants are reported in their own function, which is quicker to judge alone. */
static bool is_reported_in(VerifyRequest request, const char *name) {
    Arena *arena = arena_create();
    Map others = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(request.module); function;
         function = LLVMGetNextFunction(function))
        if (!string_equal(value_name(function), name))
            map_put(arena, &others, value_name(function), function);
    request.unchanged = &others;
    bool is_reported = status_of(request) == STATUS_FINDING;
    arena_destroy(arena);
    return is_reported;
}

static void score_function(VerifyRequest request, LLVMValueRef function, Score *score) {
    for (Mutation mutation = MUTATION_DROP; mutation <= MUTATION_DOUBLE; mutation++)
        for (size_t i = 0; find_site(function, mutation, i); i++) {
            VerifyRequest mutant = request;
            mutant.module = LLVMCloneModule(request.module);
            mutate(
                find_site(LLVMGetNamedFunction(mutant.module, value_name(function)), mutation, i),
                mutation);
            bool is_reported =
                is_reported_in(mutant, value_name(function)) || status_of(mutant) == STATUS_FINDING;
            LLVMDisposeModule(mutant.module);
            score->mutants++;
            score->reported += is_reported;
            if (is_reported || !score->lists_survivors)
                continue;
            char *text = LLVMPrintValueToString(find_site(function, mutation, i));
            printf("%s: %s: %s%s\n", request.unit->file, value_name(function),
                   mutation == MUTATION_DROP ? "drop" : "double", text);
            LLVMDisposeMessage(text);
        }
}

static void score_file(const char *path, Score *score) {
    Arena *arena = arena_create();
    Diagnostics diags = diag_new(arena);
    PlanRequest wanted = {0};
    vec_push(arena, &wanted.files, path);
    Plan plan = plan_create(arena, &wanted, &diags);
    CompileOptions options;
    Text ir = text_new(arena);
    IrModule module = {0};
    Side clang = side_of_compiler(arena, LLVM_BINDIR "/clang");
    if (plan.jobs.count &&
        plan_options(arena, &plan, plan.jobs.items, OUTPUT_IR, &diags, &options) && options.arc &&
        side_output(arena, &clang, &(SideRequest){&plan, .job = plan.jobs.items}, OUTPUT_IR, &diags,
                    &ir) &&
        module_parse(path, ir.data, ir.length, &diags, &module)) {
        options.outlines_code = true;
        VerifyRequest request = {.module = module.ref,
                                 .unit = compile_tree(arena, &options, &diags),
                                 .options = &options};
        ck_assert_ptr_nonnull(request.unit);
        /* A file that clang gets wrong would report every mutant. */
        LLVMValueRef function =
            status_of(request) == STATUS_FINDING ? NULL : LLVMGetFirstFunction(module.ref);
        for (; function; function = LLVMGetNextFunction(function))
            score_function(request, function, score);
    }
    module_dispose(&module);
    arena_destroy(arena);
}

/* Half of the files, chosen by name so that a new one leaves the rest of the sample alone. */
static bool is_sampled(const char *path) {
    unsigned seed = SEED;
    for (; *path; path++)
        seed = seed * 31 + (unsigned char)*path;
    return rand_r(&seed) % 2;
}

/* More of the cleanups of C++ are dead, or end objects that own nothing. */
static const struct {
    const char *pattern;
    size_t required_percent;
} languages[] = {{"corpus/*/*.m", 95}, {"corpus/*/*.mm", 90}};

START_TEST(mutants_are_reported) {
    glob_t files;
    ck_assert_int_eq(glob(languages[_i].pattern, 0, NULL, &files), 0);
    Score score = {.lists_survivors = getenv("MUTATE_ALL") != NULL};
    for (size_t i = 0; i < files.gl_pathc; i++)
        if (score.lists_survivors || is_sampled(files.gl_pathv[i]))
            score_file(files.gl_pathv[i], &score);
    globfree(&files);
    if (score.lists_survivors)
        printf("%zu of %zu mutants reported\n", score.reported, score.mutants);
    ck_assert_uint_ge(score.mutants, 50);
    ck_assert_msg(score.reported * 100 >= score.mutants * languages[_i].required_percent,
                  "only %zu of %zu mutants are reported", score.reported, score.mutants);
}
END_TEST

TEST_SUITE(mutation) {
    tcase_set_timeout(tests, 600);
    tcase_add_loop_test(tests, mutants_are_reported, 0, COUNT(languages));
}
