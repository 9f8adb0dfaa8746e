/* LLVM-C cannot add ARC's passes to `default<O2>`, so the whole pipeline is spelled out. It is
 * what `clang -cc1 -mllvm -print-pipeline-passes` prints, and a test holds it to that.
 *
 * That text leaves out one thing: under -fno-unroll-loops, the default at -O1, the unrollers touch
 * only the loops that a pragma names. No parameter says so. In a module without such a loop they
 * are therefore turned off, and in one with it their threshold is too low for any other loop. */
#include "ir/optimize.h"
#include "options/edition.h"
#include "support/words.h"

#include <llvm-c/Core.h>
#include <llvm-c/Error.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <pthread.h>
#include <string.h>

/* What a step of the pipeline can depend on. */
enum {
    O1 = 1 << 0,
    ABOVE_O1 = 1 << 1, /* -O2, -O3, -Os and -Oz */
    O3 = 1 << 2,
    SIZE = 1 << 3, /* -Os and -Oz */
    OZ = 1 << 4,
    ARC = 1 << 5,
    UNROLL = 1 << 6,
    VECTORIZE = 1 << 7,
    SLP = 1 << 8,
    ARM64 = 1 << 9,
    UNROLLS_NOTHING = 1 << 10,
    UNROLLS_ON_REQUEST = 1 << 11,
};

/* A step that ends in `(` opens a nested pipeline, and `)` closes it. */
typedef struct {
    const char *text;
    unsigned when, unless;
} PipelineEntry;

#define INSTCOMBINE "instcombine<max-iterations=1;no-verify-fixpoint>"
#define SIMPLIFYCFG(switches, loops, code_motion, unpredictables)                                  \
    "simplifycfg<bonus-inst-threshold=1;" switches ";" loops ";" code_motion                       \
    ";speculate-blocks;simplify-cond-branch;" unpredictables ">"
#define KEEP_SWITCHES                                                                              \
    "no-forward-switch-cond;no-switch-range-to-icmp;no-switch-to-arithmetic;no-switch-to-lookup"
#define COMPARE_SWITCHES                                                                           \
    "no-forward-switch-cond;switch-range-to-icmp;no-switch-to-arithmetic;no-switch-to-lookup"
#define COMPUTE_SWITCHES                                                                           \
    "no-forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;no-switch-to-lookup"
#define LOOK_UP_SWITCHES                                                                           \
    "forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;switch-to-lookup"
#define MOVE_NOTHING                                                                               \
    "no-hoist-common-insts;no-hoist-loads-stores-with-cond-faulting;no-sink-common-insts"
#define MOVE_COMMON "hoist-common-insts;no-hoist-loads-stores-with-cond-faulting;sink-common-insts"
#define MOVE_FAULTING                                                                              \
    "no-hoist-common-insts;hoist-loads-stores-with-cond-faulting;no-sink-common-insts"
#define CAUTIOUS "no-speculate-unpredictables"
#define TIDY_CFG SIMPLIFYCFG(COMPARE_SWITCHES, "keep-loops", MOVE_NOTHING, CAUTIOUS)

/* Spelled out, its always-inliner would add lifetime markers, which no parameter turns off. */
static const char unoptimized_pipeline[] = "default<O0>";

// clang-format off
#define ALWAYS(passes) {(passes), 0, 0}
#define WHEN(condition, passes) {(passes), (condition), 0}
#define UNLESS(condition, passes) {(passes), 0, (condition)}
#define ROTATE_LOOPS \
    UNLESS(OZ, "loop-rotate<header-duplication;no-prepare-for-lto>"), \
    WHEN(OZ, "loop-rotate<no-header-duplication;no-prepare-for-lto>")

static const PipelineEntry steps[] = {
    /* Early simplification. */
    ALWAYS("memprof-remove-attributes,annotation2metadata,forceattrs,declare-to-assign"),
    WHEN(ARC, "function(objc-arc-expand)"),
    ALWAYS("inferattrs,coro-early"),
    ALWAYS("function<eager-inv>("),
        ALWAYS("ee-instrument<>,lower-expect"),
        ALWAYS(SIMPLIFYCFG(KEEP_SWITCHES, "keep-loops", MOVE_NOTHING, CAUTIOUS)),
        ALWAYS("sroa<modify-cfg>,early-cse<>"),
        WHEN(O3, "callsite-splitting"),
    ALWAYS(")"),
    ALWAYS("openmp-opt,ipsccp,called-value-propagation,globalopt"),
    ALWAYS("function<eager-inv>(mem2reg," INSTCOMBINE "," TIDY_CFG ")"),
    ALWAYS("always-inline,require<globals-aa>,function(invalidate<aa>),require<profile-summary>"),

    /* Inlining, with each function simplified before its callers. */
    ALWAYS("cgscc(devirt<4>("),
        ALWAYS("inline,function-attrs<skip-non-recursive-function-attrs>"),
        WHEN(O3, "argpromotion"),
        UNLESS(O1 | SIZE, "openmp-opt-cgscc"),
        ALWAYS("function<eager-inv;no-rerun>("),
            ALWAYS("sroa<modify-cfg>,early-cse<memssa>"),
            WHEN(ABOVE_O1, "speculative-execution<only-if-divergent-target>"),
            WHEN(ABOVE_O1, "jump-threading,correlated-propagation"),
            ALWAYS(TIDY_CFG "," INSTCOMBINE),
            WHEN(ABOVE_O1, "aggressive-instcombine"),
            UNLESS(SIZE, "libcalls-shrinkwrap"),
            WHEN(ABOVE_O1, "tailcallelim"),
            ALWAYS(TIDY_CFG ",reassociate"),
            WHEN(ABOVE_O1, "constraint-elimination"),
            ALWAYS("loop-mssa("),
                ALWAYS("loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>"),
                ROTATE_LOOPS,
                ALWAYS("licm<allowspeculation>"),
                UNLESS(O3, "simple-loop-unswitch<no-nontrivial;trivial>"),
                WHEN(O3, "simple-loop-unswitch<nontrivial;trivial>"),
            ALWAYS(")"),
            ALWAYS(TIDY_CFG "," INSTCOMBINE),
            ALWAYS("loop("),
                ALWAYS("loop-idiom,indvars"),
                WHEN(ABOVE_O1, "extra-simple-loop-unswitch-passes"),
                WHEN(ARM64, "loop-idiom-vectorize"),
                ALWAYS("loop-deletion"),
                UNLESS(UNROLLS_NOTHING, "loop-unroll-full"),
            ALWAYS(")"),
            ALWAYS("sroa<modify-cfg>"),
            WHEN(O1, "memcpyopt"),
            WHEN(ABOVE_O1, "vector-combine,mldst-motion<no-split-footer-bb>,gvn<>"),
            ALWAYS("sccp,bdce," INSTCOMBINE),
            WHEN(ABOVE_O1, "jump-threading,correlated-propagation,adce,memcpyopt,dse"),
            WHEN(ABOVE_O1, "move-auto-init,loop-mssa(licm<allowspeculation>)"),
            ALWAYS("coro-elide"),
            WHEN(ARC, "objc-arc"),
            WHEN(O1, "adce," TIDY_CFG),
            WHEN(ABOVE_O1, SIMPLIFYCFG(COMPUTE_SWITCHES, "keep-loops", MOVE_COMMON, CAUTIOUS)),
            ALWAYS(INSTCOMBINE),
        ALWAYS(")"),
        ALWAYS("function-attrs,function(require<should-not-run-function-passes>)"),
        ALWAYS("coro-split,coro-annotation-elide"),
    ALWAYS("))"),
    ALWAYS("deadargelim,coro-cleanup,globalopt,globaldce,elim-avail-extern"),

    /* Optimisation for the machine. */
    ALWAYS("rpo-function-attrs,recompute-globalsaa"),
    ALWAYS("function<eager-inv>("),
        ALWAYS("drop-unnecessary-assumes,float2int,lower-constant-intrinsics"),
        WHEN(O3, "chr"),
        ALWAYS("loop("), ROTATE_LOOPS, ALWAYS("loop-deletion"), ALWAYS(")"),
        ALWAYS("loop-distribute,inject-tli-mappings"),
        {"loop-vectorize<interleave-forced-only;vectorize-forced-only;>", 0, UNROLL | VECTORIZE},
        {"loop-vectorize<no-interleave-forced-only;vectorize-forced-only;>", UNROLL, VECTORIZE},
        {"loop-vectorize<interleave-forced-only;no-vectorize-forced-only;>", VECTORIZE, UNROLL},
        WHEN(UNROLL | VECTORIZE,
             "loop-vectorize<no-interleave-forced-only;no-vectorize-forced-only;>"),
        ALWAYS("drop-unnecessary-assumes,infer-alignment,loop-load-elim," INSTCOMBINE),
        ALWAYS(SIMPLIFYCFG(LOOK_UP_SWITCHES, "no-keep-loops", MOVE_COMMON, CAUTIOUS)),
        WHEN(SLP, "slp-vectorizer"),
        ALWAYS("vector-combine," INSTCOMBINE),
        {"loop-unroll<O1>", O1, UNROLLS_NOTHING | UNROLLS_ON_REQUEST},
        {"loop-unroll<O2>", 0, O1 | O3 | UNROLLS_NOTHING | UNROLLS_ON_REQUEST},
        {"loop-unroll<O3>", O3, UNROLLS_NOTHING | UNROLLS_ON_REQUEST},
        WHEN(UNROLLS_NOTHING,
             "loop-unroll<no-partial;no-runtime;no-peeling;no-upperbound;full-unroll-max=0>"),
        WHEN(UNROLLS_ON_REQUEST, "loop-unroll<no-partial;no-runtime>"),
        ALWAYS("transform-warning,sroa<preserve-cfg>,infer-alignment," INSTCOMBINE),
        ALWAYS("loop-mssa(licm<allowspeculation>),alignment-from-assumptions,loop-sink"),
        ALWAYS("instsimplify,div-rem-pairs,tailcallelim"),
        ALWAYS(SIMPLIFYCFG(COMPUTE_SWITCHES, "keep-loops", MOVE_FAULTING,
                           "speculate-unpredictables")),
    ALWAYS(")"),
    ALWAYS("alloc-token,globaldce,constmerge,cg-profile,rel-lookup-table-converter"),
    ALWAYS("function(annotation-remarks)"),
};
// clang-format on

static bool runs_arc_passes(const CompileOptions *options) {
    bool has_funclets = target_is_msvc(&options->target) && options->exceptions;
    return options->arc && options->arc_passes &&
           !options->edition->fixes.leaves_out_arc_optimizer &&
           !(has_funclets && options->edition->fixes.spares_funclets_the_arc_passes);
}

static unsigned conditions_of(const CompileOptions *options) {
    return (options->opt_level == 1 ? O1 : ABOVE_O1) | (options->opt_level == 3 ? O3 : 0) |
           (options->size_level ? SIZE : 0) | (options->size_level == 2 ? OZ : 0) |
           (runs_arc_passes(options) ? ARC : 0) | (options->unroll_loops ? UNROLL : 0) |
           (options->vectorize_loops ? VECTORIZE : 0) | (options->vectorize_slp ? SLP : 0) |
           (options->target.arch == ARCH_ARM64 ? ARM64 : 0);
}

static const char *pipeline_for(Arena *arena, const CompileOptions *options, unsigned unrolling) {
    if (options->opt_level == 0)
        return unoptimized_pipeline;
    unsigned conditions = conditions_of(options) | unrolling;
    Text pipeline = text_new(arena);
    for (const PipelineEntry *step = steps; step < steps + COUNT(steps); step++) {
        if ((conditions & step->when) != step->when || (conditions & step->unless))
            continue;
        if (pipeline.length && pipeline.data[pipeline.length - 1] != '(' && step->text[0] != ')')
            text_append_char(&pipeline, ',');
        text_append(&pipeline, step->text);
    }
    return pipeline.data;
}

const char *optimize_pipeline_for(Arena *arena, const CompileOptions *options) {
    return pipeline_for(arena, options, 0);
}

bool optimize_module(const IrModule *module, const char *pipeline, LLVMTargetMachineRef machine) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module->ref, pipeline, machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (error) {
        char *message = LLVMGetErrorMessage(error);
        diag_report(module->diags, DIAG_ERROR, NO_LOC, "%s", message);
        LLVMDisposeErrorMessage(message);
    }
    return module->diags->status != STATUS_ERROR;
}

/* A pipeline's text cannot give the inliner and the full unroller -O3's thresholds. Only LLVM's
 * options can, and those belong to the process, so they are set for one run, under a lock. */
static const char *const aggressive_thresholds[] = {
    "", "-inlinedefault-threshold=250", "-unroll-threshold-default=300",
    "-locally-hot-callsite-threshold=525", "-hot-callsite-rel-freq=60"};
/* The threshold for hot calls cannot be unset again, but no call is ever this hot. */
static const char *const usual_thresholds[] = {"", "-inlinedefault-threshold=225",
                                               "-unroll-threshold-default=150",
                                               "-hot-callsite-rel-freq=18446744073709551615"};

static const char *const least_unrolling[] = {"", "-unroll-threshold-default=1"};

/* The first operand of a loop's node is the node itself. */
static bool asks_for_unrolling(Arena *arena, LLVMValueRef node) {
    unsigned length;
    const char *name = LLVMGetMDString(node, &length);
    if (name)
        return words_find_choice(
            "llvm.loop.unroll.count|llvm.loop.unroll.enable|llvm.loop.unroll.full",
            arena_strndup(arena, name, length), NULL);
    if (!LLVMIsAMDNode(node) || LLVMIsAValueAsMetadata(node))
        return false;
    unsigned count = LLVMGetMDNodeNumOperands(node);
    LLVMValueRef *operands = ARENA_ARRAY(arena, LLVMValueRef, count);
    LLVMGetMDNodeOperands(node, operands);
    for (unsigned i = 0; i < count; i++)
        if (operands[i] && operands[i] != node && asks_for_unrolling(arena, operands[i]))
            return true;
    return false;
}

static unsigned unrolling_of(Arena *arena, const IrModule *module, const CompileOptions *options) {
    if (options->unroll_loops || !options->opt_level)
        return 0;
    unsigned kind = LLVMGetMDKindIDInContext(module->context, "llvm.loop", strlen("llvm.loop"));
    for (LLVMValueRef function = LLVMGetFirstFunction(module->ref); function;
         function = LLVMGetNextFunction(function)) {
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block)) {
            LLVMValueRef loop = LLVMGetMetadata(LLVMGetBasicBlockTerminator(block), kind);
            if (loop && asks_for_unrolling(arena, loop))
                return UNROLLS_ON_REQUEST;
        }
    }
    return UNROLLS_NOTHING;
}

bool optimize_as_clang(Arena *arena, const IrModule *module, const CompileOptions *options,
                       LLVMTargetMachineRef machine) {
    static pthread_rwlock_t thresholds = PTHREAD_RWLOCK_INITIALIZER;
    unsigned unrolling = unrolling_of(arena, module, options);
    bool is_aggressive = options->opt_level == 3;
    bool is_unusual = is_aggressive || unrolling == UNROLLS_ON_REQUEST;
    (is_unusual ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&thresholds);
    if (is_aggressive)
        LLVMParseCommandLineOptions(COUNT(aggressive_thresholds), aggressive_thresholds, "");
    if (unrolling == UNROLLS_ON_REQUEST)
        LLVMParseCommandLineOptions(COUNT(least_unrolling), least_unrolling, "");
    bool succeeded = optimize_module(module, pipeline_for(arena, options, unrolling), machine);
    if (is_unusual)
        LLVMParseCommandLineOptions(COUNT(usual_thresholds), usual_thresholds, "");
    pthread_rwlock_unlock(&thresholds);
    return succeeded;
}
