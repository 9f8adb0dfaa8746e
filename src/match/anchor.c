#include "match/anchor.h"

#include <sys/param.h>

/* The sizes are those under which FileCheck is seen to drop the budget at one length. */
enum { LARGEST_SMALL_PATTERN = 62, PAIR_SIZE = 2, OPTION_SIZE = 4 };

void anchor_budget_add(AnchorBudget *sum, const AnchorBudget *part) {
    sum->size = MIN(sum->size + part->size, LARGEST_SMALL_PATTERN + 1);
    sum->line_starts += part->line_starts;
    sum->line_ends += part->line_ends;
    sum->applies |= part->applies;
}

static size_t repeated_size(const Syntax *repeat, size_t once) {
    if (repeat->most == UNBOUNDED)
        return repeat->least ? repeat->least * once + PAIR_SIZE : once + OPTION_SIZE;
    return repeat->most * once + (repeat->most - repeat->least) * OPTION_SIZE;
}

AnchorBudget anchor_budget_of(const Syntax *syntax) {
    AnchorBudget budget = {0};
    for (const Syntax *child = syntax->child; child; child = child->next) {
        AnchorBudget part = anchor_budget_of(child);
        part.size += syntax->kind == SYNTAX_CHOICE ? PAIR_SIZE : 0;
        anchor_budget_add(&budget, &part);
    }
    switch (syntax->kind) {
    case SYNTAX_SET: budget.size = 1; break;
    case SYNTAX_ANCHOR:
        return (AnchorBudget){.size = 1,
                              .line_starts = syntax->anchor == ANCHOR_LINE_START,
                              .line_ends = syntax->anchor == ANCHOR_LINE_END,
                              .applies = syntax->anchor > ANCHOR_LINE_END};
    case SYNTAX_BACKREFERENCE:
    case SYNTAX_GROUP: budget.size += PAIR_SIZE; break;
    case SYNTAX_REPEAT:
        budget.size = repeated_size(syntax, budget.size);
        budget.applies |= syntax->least > 1 && (budget.line_starts || budget.line_ends);
        break;
    case SYNTAX_SEQUENCE:
    case SYNTAX_CHOICE: break;
    }
    return budget;
}

bool anchor_holds(Span text, Anchor anchor, const char *at) {
    char before = (char)(at > text.start ? at[-1] : '\n');
    char after = (char)(at < text.end ? *at : '\n');
    switch (anchor) {
    case ANCHOR_LINE_START: return before == '\n';
    case ANCHOR_LINE_END: return after == '\n';
    case ANCHOR_WORD_START: return !byte_is_word(before) && byte_is_word(after);
    case ANCHOR_WORD_END: return byte_is_word(before) && !byte_is_word(after);
    }
    return false;
}

static unsigned line_anchors_allowed(const AnchorBudget *budget, Span text, const char *at) {
    return (anchor_holds(text, ANCHOR_LINE_START, at) ? budget->line_starts : 0) +
           (anchor_holds(text, ANCHOR_LINE_END, at) ? budget->line_ends : 0);
}

bool anchor_pass(const AnchorBudget *budget, Span text, Anchor anchor, const char *at,
                 PassedAnchors *passed) {
    if (!anchor_holds(text, anchor, at))
        return false;
    if (!budget->applies)
        return true;
    if (passed->at != at)
        *passed = (PassedAnchors){.at = at};
    bool is_small = budget->size <= LARGEST_SMALL_PATTERN, follows_word = passed->word_anchors;
    if (anchor > ANCHOR_LINE_END) {
        passed->word_anchors = 1;
        return !is_small || !follows_word;
    }
    return !follows_word &&
           (!is_small || ++passed->line_anchors <= line_anchors_allowed(budget, text, at));
}
