#include "judge/origin.h"

#include "ir/module.h"

#include <llvm-c/Core.h>
#include <string.h>

const FaultOrigin origin_front_end = {.name = "front end"};

/* The passes that rewrite code in clang's pipelines. LLVM-C cannot be asked for these names. */
static const struct {
    const char *name, *class_name;
} passes[] = {
    {"adce", "ADCEPass"},
    {"aggressive-instcombine", "AggressiveInstCombinePass"},
    {"alignment-from-assumptions", "AlignmentFromAssumptionsPass"},
    {"always-inline", "AlwaysInlinerPass"},
    {"argpromotion", "ArgumentPromotionPass"},
    {"bdce", "BDCEPass"},
    {"called-value-propagation", "CalledValuePropagationPass"},
    {"callsite-splitting", "CallSiteSplittingPass"},
    {"chr", "ControlHeightReductionPass"},
    {"constmerge", "ConstantMergePass"},
    {"constraint-elimination", "ConstraintEliminationPass"},
    {"coro-cleanup", "CoroCleanupPass"},
    {"coro-early", "CoroEarlyPass"},
    {"coro-elide", "CoroElidePass"},
    {"coro-split", "CoroSplitPass"},
    {"correlated-propagation", "CorrelatedValuePropagationPass"},
    {"dce", "DCEPass"},
    {"deadargelim", "DeadArgumentEliminationPass"},
    {"div-rem-pairs", "DivRemPairsPass"},
    {"dse", "DSEPass"},
    {"early-cse", "EarlyCSEPass"},
    {"elim-avail-extern", "EliminateAvailableExternallyPass"},
    {"function-attrs", "PostOrderFunctionAttrsPass"},
    {"globaldce", "GlobalDCEPass"},
    {"globalopt", "GlobalOptPass"},
    {"gvn", "GVNPass"},
    {"hotcoldsplit", "HotColdSplittingPass"},
    {"indvars", "IndVarSimplifyPass"},
    {"infer-alignment", "InferAlignmentPass"},
    {"inferattrs", "InferFunctionAttrsPass"},
    {"inline", "InlinerPass"},
    {"instcombine", "InstCombinePass"},
    {"instsimplify", "InstSimplifyPass"},
    {"ipsccp", "IPSCCPPass"},
    {"jump-threading", "JumpThreadingPass"},
    {"lcssa", "LCSSAPass"},
    {"licm", "LICMPass"},
    {"loop-deletion", "LoopDeletionPass"},
    {"loop-distribute", "LoopDistributePass"},
    {"loop-idiom", "LoopIdiomRecognizePass"},
    {"loop-instsimplify", "LoopInstSimplifyPass"},
    {"loop-load-elim", "LoopLoadEliminationPass"},
    {"loop-rotate", "LoopRotatePass"},
    {"loop-simplify", "LoopSimplifyPass"},
    {"loop-simplifycfg", "LoopSimplifyCFGPass"},
    {"loop-sink", "LoopSinkPass"},
    {"loop-unroll", "LoopUnrollPass"},
    {"loop-unroll-full", "LoopFullUnrollPass"},
    {"loop-vectorize", "LoopVectorizePass"},
    {"lower-constant-intrinsics", "LowerConstantIntrinsicsPass"},
    {"lower-expect", "LowerExpectIntrinsicPass"},
    {"mem2reg", "PromotePass"},
    {"memcpyopt", "MemCpyOptPass"},
    {"mergefunc", "MergeFunctionsPass"},
    {"mldst-motion", "MergedLoadStoreMotionPass"},
    {"move-auto-init", "MoveAutoInitPass"},
    {"objc-arc", "ObjCARCOptPass"},
    {"objc-arc-apelim", "ObjCARCAPElimPass"},
    {"objc-arc-contract", "ObjCARCContractPass"},
    {"objc-arc-expand", "ObjCARCExpandPass"},
    {"reassociate", "ReassociatePass"},
    {"rpo-function-attrs", "ReversePostOrderFunctionAttrsPass"},
    {"sccp", "SCCPPass"},
    {"simple-loop-unswitch", "SimpleLoopUnswitchPass"},
    {"simplifycfg", "SimplifyCFGPass"},
    {"slp-vectorizer", "SLPVectorizerPass"},
    {"speculative-execution", "SpeculativeExecutionPass"},
    {"sroa", "SROAPass"},
    {"tailcallelim", "TailCallElimPass"},
    {"vector-combine", "VectorCombinePass"},
};

/* Some classes lack their `Pass` in LLVM 13. */
FaultOrigin origin_of_class(const char *class_name) {
    for (size_t i = 0; i < COUNT(passes); i++)
        if (string_starts_with(passes[i].class_name, class_name) &&
            string_ends_with("Pass", passes[i].class_name + strlen(class_name)))
            return (FaultOrigin){passes[i].name, .class_name = class_name};
    return (FaultOrigin){class_name, .class_name = class_name};
}

FaultOrigin origin_of_pass(Arena *arena, const char *pass) {
    FaultOrigin origin = {.name = arena_strndup(arena, pass, strcspn(pass, "<"))};
    for (size_t i = 0; i < COUNT(passes); i++)
        if (string_equal(passes[i].name, origin.name))
            origin.class_name = passes[i].class_name;
    return origin;
}

LLVMValueRef definition_named(Arena *arena, LLVMModuleRef module, const char *name) {
    LLVMValueRef function = LLVMGetNamedFunction(module, arena_printf(arena, "\1%s", name));
    function = function ? function : LLVMGetNamedFunction(module, name);
    return function && !LLVMIsDeclaration(function) ? function : NULL;
}

static const char *function_text(Arena *arena, LLVMModuleRef module, const char *name) {
    LLVMValueRef function = definition_named(arena, module, name);
    return function ? llvm_take_message(arena, LLVMPrintValueToString(function)) : NULL;
}

const FaultOrigin *origin_showing(Arena *arena, FaultOrigin origin, const char *name,
                                  LLVMModuleRef before, LLVMModuleRef after) {
    origin.before = function_text(arena, before, name);
    origin.after = function_text(arena, after, name);
    return arena_copy(arena, &origin, sizeof origin);
}
