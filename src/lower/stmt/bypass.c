/* Finds the declarations that a goto or a switch jumps past. Each declaration opens a region
 * that lasts to the end of its scope; a jump bypasses every region that it enters. */
#include "lower/stmt/flow.h"
#include "tree/walk.h"

typedef struct Region {
    const struct Region *parent;
    const VarDecl *variable;
    size_t depth;
} Region;

typedef struct {
    const void *target; /* a LabelDecl or a case */
    const Region *from;
} Jump;

typedef struct {
    Lowering *lw;
    Walker walker;
    const Region *region;
    Map targets; /* -> Region */
    VEC(Jump) jumps;
} Survey;

/* Clang does not look into the operands of dot syntax and subscripts. */
static bool survey_expr(const Expr *expr, void *context) {
    return expr->kind != EXPR_PSEUDO_OBJECT &&
           walk_expr_children(expr, &((Survey *)context)->walker);
}

static void open_regions(Survey *survey, const Stmt *declaration) {
    for (size_t i = 0; i < declaration->decls.count; i++) {
        const VarDecl *variable = declaration->decls.items[i].variable;
        if (variable && var_has_local_storage(variable))
            survey->region = ARENA_BOX(survey->lw->arena, Region, survey->region, variable,
                                       survey->region->depth + 1);
    }
}

static bool survey_stmt(const Stmt *stmt, void *context);

/* Its jumps start after what its header declares. */
static bool survey_switch(const Stmt *stmt, Survey *survey) {
    const Region *outside = survey->region;
    const Stmt *init = stmt->selection.init, *variable = stmt->selection.variable;
    bool stopped =
        (init && survey_stmt(init, survey)) || (variable && survey_stmt(variable, survey));
    for (size_t i = 0; i < stmt->selection.cases.count; i++)
        vec_push(survey->lw->arena, &survey->jumps,
                 (Jump){stmt->selection.cases.items[i], survey->region});
    stopped = stopped || survey_expr(stmt->selection.condition, survey) ||
              survey_stmt(stmt->selection.body, survey);
    survey->region = outside;
    return stopped;
}

static bool survey_stmt(const Stmt *stmt, void *context) {
    Survey *survey = context;
    Arena *arena = survey->lw->arena;
    const Region *outside = survey->region;
    bool is_scope = false;
    switch (stmt->kind) {
    case STMT_DECL: open_regions(survey, stmt); break;
    case STMT_LABEL: map_put_pointer(arena, &survey->targets, stmt->labeled.label, outside); break;
    case STMT_CASE:
    case STMT_DEFAULT: map_put_pointer(arena, &survey->targets, stmt, outside); break;
    case STMT_GOTO: vec_push(arena, &survey->jumps, (Jump){stmt->target, outside}); break;
    case STMT_INDIRECT_GOTO: survey->lw->flow->bypasses_all = true; return true;
    case STMT_SWITCH: return survey_switch(stmt, survey);
    default: is_scope = true; break;
    }
    bool stopped = walk_stmt_children(stmt, &survey->walker);
    if (is_scope)
        survey->region = outside;
    return stopped;
}

void find_bypassed_declarations(Lowering *lw, const Stmt *body) {
    Survey survey = {.lw = lw, .region = &(Region){0}};
    survey.walker = (Walker){survey_expr, survey_stmt, &survey};
    if (survey_stmt(body, &survey))
        return;
    for (size_t i = 0; i < survey.jumps.count; i++) {
        const Region *from = survey.jumps.items[i].from;
        const Region *to = map_get_pointer(&survey.targets, survey.jumps.items[i].target);
        while (to && to != from) {
            if (from->depth > to->depth) {
                from = from->parent;
            } else {
                map_put_pointer(lw->arena, &lw->flow->bypassed, to->variable, to);
                to = to->parent;
            }
        }
    }
}

bool is_declaration_bypassed(const Lowering *lw, const VarDecl *variable) {
    const ControlFlow *flow = lw->flow;
    /* In C a variable lives from the start of its block, so an earlier label is inside its life. */
    bool follows_label = flow->scope ? flow->scope->labels.count : flow->labels.count;
    return flow->bypasses_all || (follows_label && !is_lowering_cxx(lw->module)) ||
           map_get_pointer(&flow->bypassed, variable);
}
