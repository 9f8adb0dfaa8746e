#include "judge/inquiry.h"

#include "judge/blame.h"
#include "judge/validate.h"

static const char *find_misuse(const Inquiry *inquiry, const Side *side, bool has_source) {
    if (inquiry->pipeline && has_source)
        return "--passes needs a file of IR; for the passes that a compiler runs, use --blame";
    if (inquiry->before && side->kind != SIDE_IR)
        return "--before needs the IR that came after: name that file, or give it with --ir";
    if (inquiry->blames && !inquiry->pipeline && side->kind == SIDE_IR)
        return "a file of IR does not say who made it: --blame needs a source, or --passes";
    return NULL;
}

bool judge_inquiry(Arena *arena, const Inquiry *inquiry, Plan *plan, const CompileJob *job,
                   Diagnostics *diags, Verification *verification) {
    Side side = inquiry->side;
    SideRequest request = {plan, .job = job};
    if (!judge_choose_side(arena, &side, &request, diags))
        return false;
    const char *misuse = find_misuse(inquiry, &side, request.with_source);
    if (misuse) {
        diag_report(diags, DIAG_ERROR, (SourceLoc){.file = job->path}, "%s", misuse);
        return false;
    }
    if (inquiry->before)
        return judge_against(arena, inquiry->before, &side, request, diags, verification);
    if (inquiry->pipeline) {
        Passes passes = {inquiry->pipeline, inquiry->opt, .shows_functions = inquiry->blames};
        PassesOutcome outcome;
        bool is_judged = judge_passes(arena, &passes, &side, diags, &outcome);
        *verification = outcome.verification;
        return is_judged;
    }
    request.allows_omissions = true;
    if (!judge_side(arena, &side, request, diags, verification))
        return false;
    if (inquiry->blames)
        judge_blame(arena, &side, request, verification);
    return true;
}
