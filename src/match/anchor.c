#include "match/anchor.h"

#include <sys/param.h>

/* The sizes are those under which FileCheck is seen to stop rationing at one length. */
enum { LARGEST_SMALL_PATTERN = 62, PAIR_SIZE = 2, OPTION_SIZE = 4 };

void census_add(Census *sum, const Census *part) {
    sum->size = MIN(sum->size + part->size, LARGEST_SMALL_PATTERN + 1);
    sum->line_starts += part->line_starts;
    sum->line_ends += part->line_ends;
    sum->is_rationed |= part->is_rationed;
}

static size_t repeated_size(const Syntax *repeat, size_t once) {
    if (repeat->most == UNBOUNDED)
        return repeat->least ? repeat->least * once + PAIR_SIZE : once + OPTION_SIZE;
    return repeat->most * once + (repeat->most - repeat->least) * OPTION_SIZE;
}

Census census_of(const Syntax *syntax) {
    Census census = {0};
    for (const Syntax *child = syntax->child; child; child = child->next) {
        Census part = census_of(child);
        part.size += syntax->kind == SYNTAX_CHOICE ? PAIR_SIZE : 0;
        census_add(&census, &part);
    }
    switch (syntax->kind) {
    case SYNTAX_SET: census.size = 1; break;
    case SYNTAX_ANCHOR:
        return (Census){.size = 1,
                        .line_starts = syntax->anchor == ANCHOR_LINE_START,
                        .line_ends = syntax->anchor == ANCHOR_LINE_END,
                        .is_rationed = syntax->anchor > ANCHOR_LINE_END};
    case SYNTAX_BACKREFERENCE:
    case SYNTAX_GROUP: census.size += PAIR_SIZE; break;
    case SYNTAX_REPEAT:
        census.size = repeated_size(syntax, census.size);
        census.is_rationed |= syntax->least > 1 && (census.line_starts || census.line_ends);
        break;
    case SYNTAX_SEQUENCE:
    case SYNTAX_CHOICE: break;
    }
    return census;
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

static unsigned line_ration(const Census *census, Span text, const char *at) {
    return (anchor_holds(text, ANCHOR_LINE_START, at) ? census->line_starts : 0) +
           (anchor_holds(text, ANCHOR_LINE_END, at) ? census->line_ends : 0);
}

bool anchor_pass(const Census *census, Span text, Anchor anchor, const char *at, Trail *trail) {
    if (!anchor_holds(text, anchor, at))
        return false;
    if (!census->is_rationed)
        return true;
    if (trail->at != at)
        *trail = (Trail){.at = at};
    bool is_small = census->size <= LARGEST_SMALL_PATTERN, follows_word = trail->word_anchors;
    if (anchor > ANCHOR_LINE_END) {
        trail->word_anchors = 1;
        return !is_small || !follows_word;
    }
    return !follows_word && (!is_small || ++trail->line_anchors <= line_ration(census, text, at));
}
