/* switch, its labels, and the choice of a case at compile time.
 *
 * The instruction is emitted first, and each label adds its case as the body is lowered. A wide
 * range becomes a test that is chained before the default. A switch on a constant instead walks its
 * body once, seeking the chosen label and then collecting statements up to a break, and only those
 * are lowered. The walk gives up where that would be wrong: at a skipped label or declaration, or
 * at a break that is nested in another statement. */
#include "lower/data.h"
#include "lower/expr.h"
#include "lower/stmt/flow.h"

/* A case range with more values than this is tested by a subtraction, outside the switch. */
enum { WIDEST_LISTED_RANGE = 64 };

static IrValue switched_value(Lowering *lw) {
    return ir_recall(lw->ir, LLVMGetOperand(lw->flow->current_switch->instruction, 0));
}

static void add_case(Lowering *lw, const Stmt *label, uint64_t value, IrBlock block) {
    vec_push(lw->arena, &lw->flow->current_switch->likelihoods,
             attributes_of_stmt(lw, label)->likelihood);
    LLVMAddCase(lw->flow->current_switch->instruction,
                ir_const_int(switched_value(lw).type, (int64_t)value).ref, block);
}

static void add_range(Lowering *lw, const Stmt *label, IrBlock block) {
    uint64_t low = label->switch_case.low, span = label->switch_case.high - low;
    if (span < WIDEST_LISTED_RANGE) {
        for (uint64_t i = 0; i <= span; i++)
            add_case(lw, label, low + i, block);
        return;
    }
    IrBuilder *b = lw->b;
    Switch *current = lw->flow->current_switch;
    IrPosition position = ir_suspend(b);
    IrBlock test = ir_new_block(b, "sw.caserange");
    ir_enter_block(b, test);
    IrValue value = switched_value(lw);
    value = ir_binary(b, LLVMSub, IR_NO_FLAGS, value, ir_const_int(value.type, (int64_t)low), "");
    value = ir_icmp(b, LLVMIntULE, value, ir_const_int(value.type, (int64_t)span), "inbounds");
    ir_cond_br(b, expect_condition(lw, value, attributes_of_stmt(lw, label)->likelihood), block,
               current->unmatched);
    current->unmatched = test;
    ir_restore_position(b, position);
}

static void lower_range(Lowering *lw, const Stmt *stmt) {
    uint64_t low = stmt->switch_case.low, high = stmt->switch_case.high;
    IrBlock block = ir_new_block(lw->b, "sw.bb");
    ir_enter_block(lw->b, block);
    lower_stmt(lw, stmt->switch_case.body);
    bool is_empty = lw->flow->current_switch->is_signed ? (int64_t)high < (int64_t)low : high < low;
    if (!is_empty)
        add_range(lw, stmt, block);
}

static bool is_single_case(const Stmt *stmt) {
    return stmt->kind == STMT_CASE && !stmt->switch_case.is_range;
}

static void lower_single_cases(Lowering *lw, const Stmt *stmt) {
    JumpTarget exit = lw->flow->exits.on_break;
    if (is_optimizing(lw->module) && stmt->switch_case.body->kind == STMT_BREAK &&
        jump_needs_no_cleanups(lw, exit)) {
        add_case(lw, stmt, stmt->switch_case.low, exit.block);
        ir_jump(lw->b, exit.block);
        return;
    }
    IrBlock block = ir_new_block(lw->b, "sw.bb");
    ir_enter_block(lw->b, block);
    for (; is_single_case(stmt); stmt = stmt->switch_case.body)
        add_case(lw, stmt, stmt->switch_case.low, block);
    lower_stmt(lw, stmt);
}

void lower_case(Lowering *lw, const Stmt *stmt) {
    const Switch *current = lw->flow->current_switch;
    if (current && stmt->kind == STMT_CASE) {
        if (stmt->switch_case.is_range)
            lower_range(lw, stmt);
        else
            lower_single_cases(lw, stmt);
        return;
    }
    if (current) {
        current->likelihoods.items[0] = attributes_of_stmt(lw, stmt)->likelihood;
        ir_enter_block(lw->b, LLVMGetSwitchDefaultDest(current->instruction));
    }
    lower_stmt(lw, stmt->switch_case.body);
}

/* --- A constant switch becomes the statements from its case to the next break --- */

typedef enum { SEEKING, RUNNING, FINISHED, GAVE_UP } Progress;

typedef struct {
    Arena *arena;
    const Edition *edition;
    const Stmt *wanted;
    VEC(const Stmt *) live;
} Selection;

static bool declares(const Stmt *stmt) {
    while (stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE || stmt->kind == STMT_DEFAULT)
        stmt = stmt->kind == STMT_LABEL ? stmt->labeled.body : stmt->switch_case.body;
    return stmt->kind == STMT_DECL;
}

static Progress select_from(Selection *selection, const Stmt *stmt, Progress progress);

static Progress select_from_compound(Selection *selection, const Stmt *compound, Progress before) {
    size_t live_before = selection->live.count;
    Progress progress = before;
    bool skips_declaration = false, runs_declaration = false;
    for (size_t i = 0; i < compound->compound.body.count; i++) {
        const Stmt *stmt = compound->compound.body.items[i];
        skips_declaration |= progress == SEEKING && declares(stmt);
        runs_declaration |= progress == RUNNING && declares(stmt);
        progress = select_from(selection, stmt, progress);
    }
    if (skips_declaration && progress != SEEKING)
        return GAVE_UP;
    if (progress != RUNNING || !runs_declaration)
        return progress;
    /* Control leaves this scope by its end, so its variables need the scope kept whole. */
    if (before != RUNNING || stmt_contains_break(selection->edition, compound))
        return GAVE_UP;
    selection->live.count = live_before;
    vec_push(selection->arena, &selection->live, compound);
    return RUNNING;
}

static Progress select_from(Selection *selection, const Stmt *stmt, Progress progress) {
    bool is_active = progress == SEEKING || progress == RUNNING;
    if (is_active && (stmt->kind == STMT_CASE || stmt->kind == STMT_DEFAULT))
        return select_from(selection, stmt->switch_case.body,
                           stmt == selection->wanted ? RUNNING : progress);
    if (is_active && stmt->kind == STMT_COMPOUND)
        return select_from_compound(selection, stmt, progress);
    if (progress != RUNNING)
        return stmt_contains_goto_label(stmt) ? GAVE_UP : progress;
    if (stmt->kind == STMT_BREAK)
        return FINISHED;
    vec_push(selection->arena, &selection->live, stmt);
    return stmt_contains_break(selection->edition, stmt) ? GAVE_UP : RUNNING;
}

static bool select_statements(Lowering *lw, const Stmt *stmt, Selection *selection) {
    const Expr *condition = stmt->selection.condition;
    __int128 value = 0;
    if (!constant_integer_value(lw, condition, &value) || expr_contains_label(condition))
        return false;
    if (!stmt_select_case(stmt, (uint64_t)value, &selection->wanted))
        return false;
    if (!selection->wanted)
        return !stmt_contains_goto_label(stmt);
    Progress progress = select_from(selection, stmt->selection.body, SEEKING);
    return progress == RUNNING || progress == FINISHED;
}

/* The cases without an attribute together weigh about as much as one likely case. */
static void weigh_cases(Lowering *lw, const Switch *current) {
    size_t count = current->likelihoods.count, likely = 0, unknown = 0;
    const Likelihood *likelihoods = current->likelihoods.items;
    for (size_t i = 0; i < count; i++) {
        likely += likelihoods[i] == LIKELY;
        unknown += likelihoods[i] == LIKELIHOOD_UNKNOWN;
    }
    if (unknown == count || count == 1)
        return;
    uint32_t heavy = INT32_MAX / (likely + 2), middling = heavy / (unknown + 1);
    uint32_t *weights = ARENA_ARRAY(lw->arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        weights[i] = 1 + (likelihoods[i] == LIKELY     ? heavy
                          : likelihoods[i] == UNLIKELY ? 0
                                                       : middling);
    ir_set_branch_weights(lw->ir, current->instruction, weights, count);
}

static void lower_header(Lowering *lw, const Stmt *stmt) {
    if (stmt->selection.init)
        lower_stmt(lw, stmt->selection.init);
    if (stmt->selection.variable)
        lower_stmt(lw, stmt->selection.variable);
}

static void lower_dispatch(Lowering *lw, const Stmt *stmt) {
    IrBuilder *b = lw->b;
    JumpTarget exit = jump_target(lw, "sw.epilog");
    CleanupScope scope = scope_enter(lw);
    lower_header(lw, stmt);
    IrValue value = lower_scalar(lw, stmt->selection.condition);
    IrBlock fallback = ir_new_block(b, "sw.default");
    Switch current = {ir_switch(b, value, fallback), fallback,
                      .is_signed = type_is_signed(stmt->selection.condition->type)};
    vec_push(lw->arena, &current.likelihoods, LIKELIHOOD_UNKNOWN);
    ir_suspend(b);

    Exits outer = lw->flow->exits;
    lw->flow->exits.on_break = exit;
    lw->flow->current_switch = &current;
    lower_stmt(lw, stmt->selection.body);
    lw->flow->current_switch = NULL;
    lw->flow->exits = outer;

    LLVMSetSuccessor(current.instruction, 0, current.unmatched);
    if (stmt->selection.condition->kind == EXPR_CALL &&
        !stmt->selection.condition->is_parenthesized)
        mark_if_unpredictable(lw, current.instruction, stmt->selection.condition);
    if (is_optimizing(lw->module))
        weigh_cases(lw, &current);
    if (!ir_block_is_placed(fallback) && scope_has_cleanups(lw, &scope))
        ir_enter_block(b, fallback);
    else if (!ir_block_is_placed(fallback))
        LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(fallback), LLVMBasicBlockAsValue(exit.block));
    scope_exit(lw, &scope);
    if (lw->edition->places_switch_exit_last)
        ir_jump(b, exit.block);
    ir_enter_block_if_reached(b, exit.block);
}

void lower_switch(Lowering *lw, const Stmt *stmt) {
    Switch *outer = lw->flow->current_switch;
    Selection selection = {.arena = lw->arena, .edition = lw->edition};
    if (select_statements(lw, stmt, &selection)) {
        CleanupScope scope = scope_enter(lw);
        lower_header(lw, stmt);
        lw->flow->current_switch = NULL;
        for (size_t i = 0; i < selection.live.count; i++)
            lower_stmt(lw, selection.live.items[i]);
        scope_exit(lw, &scope);
    } else {
        lower_dispatch(lw, stmt);
    }
    lw->flow->current_switch = outer;
}
