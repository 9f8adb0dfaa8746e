/* The llvm.loop metadata of a loop. LLVM distributes a loop, then vectorises it, then unrolls it;
 * what is asked of a later step is listed as the follow-up of the one before. */
#include "lower/data.h"
#include "lower/stmt/flow.h"

typedef struct {
    Ir *ir;
    IrMetadataVec list;
} Properties;

static void add(Properties *properties, const char *name, LLVMMetadataRef value) {
    Ir *ir = properties->ir;
    LLVMMetadataRef operands[] = {ir_metadata_string(ir, name), value};
    vec_push(ir->arena, &properties->list, ir_metadata_node(ir, operands, value ? 2 : 1));
}

static void add_truth(Properties *properties, const char *name, bool value) {
    add(properties, name, ir_metadata_int(properties->ir->i1, value));
}

static void add_count(Properties *properties, const char *name, unsigned count) {
    if (count)
        add(properties, name, ir_metadata_int(properties->ir->i32, count));
}

/* A follow-up is its name, and then the properties that the loop has had so far. */
static Properties follow_up_of(const Properties *properties, const char *name) {
    Ir *ir = properties->ir;
    Properties next = {.ir = ir};
    vec_push(ir->arena, &next.list, ir_metadata_string(ir, name));
    for (size_t i = 0; i < properties->list.count; i++)
        if (!LLVMIsAMDString(LLVMMetadataAsValue(ir->context, properties->list.items[i])))
            vec_push(ir->arena, &next.list, properties->list.items[i]);
    return next;
}

static void add_follow_up(Properties *properties, const Properties *next) {
    Ir *ir = properties->ir;
    IrMetadataVec list = next->list;
    if (ir->edition->follow_ups_are_loops) {
        list.items[1] = ir_metadata_unique_node(ir, list.items + 1, list.count - 1);
        list.count = 2;
    }
    vec_push(ir->arena, &properties->list, ir_metadata_node(ir, list.items, list.count));
}

static bool is_unrolled(const LoopHints *hints) {
    return hints->unroll_count || hints->unroll == HINT_ENABLE;
}

/* Each step returns whether it, or one after it, is asked to change the loop. */
static bool add_unrolling(Properties *properties, const LoopHints *hints) {
    add_count(properties, "llvm.loop.unroll.count", hints->unroll_count);
    if (hints->unroll == HINT_ENABLE)
        add(properties, "llvm.loop.unroll.enable", NULL);
    return is_unrolled(hints);
}

static bool add_vectorization(Properties *properties, const LoopHints *hints) {
    bool is_asked = hints->vectorize == HINT_ENABLE || hints->interleave == HINT_ENABLE;
    unsigned width = hints->vectorize == HINT_DISABLE ? 1 : hints->vector_width;
    unsigned copies = hints->interleave == HINT_DISABLE ? 1 : hints->interleave_count;
    if (!is_asked && !width && !copies)
        return add_unrolling(properties, hints);

    Properties next = follow_up_of(properties, "llvm.loop.vectorize.followup_all");
    add(&next, "llvm.loop.isvectorized", NULL);
    add_count(properties, "llvm.loop.vectorize.width", width);
    if (hints->vector_width)
        add_truth(properties, "llvm.loop.vectorize.scalable.enable", false);
    add_count(properties, "llvm.loop.interleave.count", copies);
    if (!is_asked && width <= 1) { /* the step may not run, so the rest cannot wait for it */
        if (is_unrolled(hints))
            add(properties, "llvm.loop.isvectorized", NULL);
        add_unrolling(properties, hints);
        return true;
    }
    add_truth(properties, "llvm.loop.vectorize.enable", true);
    if (add_unrolling(&next, hints))
        add_follow_up(properties, &next);
    return true;
}

static void add_distribution(Properties *properties, const LoopHints *hints) {
    Properties next = follow_up_of(properties, "llvm.loop.distribute.followup_all");
    if (hints->distribute)
        add_truth(properties, "llvm.loop.distribute.enable", hints->distribute == HINT_ENABLE);
    if (hints->distribute != HINT_ENABLE)
        add_vectorization(properties, hints);
    else if (add_vectorization(&next, hints))
        add_follow_up(properties, &next);
}

static bool does_nothing(const Stmt *loop) {
    const Stmt *body = loop->loop.body;
    return !loop->loop.step &&
           (body->kind == STMT_NULL || (body->kind == STMT_COMPOUND && !body->compound.body.count));
}

/* An empty endless loop is meant to spin, so it also frees its function from making progress. */
static bool must_progress(Lowering *lw, const Stmt *loop) {
    const Expr *condition = loop->loop.condition;
    __int128 value = 1;
    bool is_constant = !condition || constant_integer_value(lw, condition, &value);
    if (loop->kind == STMT_FOR && loop->loop.is_over_range)
        return false;
    if (lw->options->finite_loops != FINITE_LOOPS_ALL)
        return lw->options->finite_loops == FINITE_LOOPS_VARIABLE && !is_constant;
    bool spins = is_constant && value && does_nothing(loop);
    lw->may_spin |= spins;
    return !spins;
}

LLVMMetadataRef loop_id(Lowering *lw, const Stmt *loop) {
    const LoopHints *hints = &attributes_of_stmt(lw, loop)->loop;
    Properties properties = {.ir = lw->ir};
    if (must_progress(lw, loop))
        add(&properties, "llvm.loop.mustprogress", NULL);

    bool is_rolled_by_default = is_optimizing(lw->module) && !lw->options->unroll_loops &&
                                !hints->unroll && !hints->unroll_count;
    if (hints->unroll == HINT_DISABLE || is_rolled_by_default)
        add(&properties, "llvm.loop.unroll.disable", NULL);
    if (hints->unroll == HINT_FULL) /* no loop is left for the other steps */
        add(&properties, "llvm.loop.unroll.full", NULL);
    else
        add_distribution(&properties, hints);
    IrMetadataVec list = properties.list;
    return list.count ? ir_metadata_unique_node(lw->ir, list.items, list.count) : NULL;
}
