/* An anchor that found no place in order, but fits the head of a function that no other anchor has,
 * is out of order. Its section goes behind that of the function before it in the output. The
 * comments among its directives go along, and code never moves. */
#include "update/mend/reorder.h"

static size_t find_head(MendRun *run, const Expectation *anchor) {
    bool *is_claimed = ARENA_ARRAY(run->arena, bool, run->output.lines.count);
    for (size_t i = 0; i < run->expectations.count; i++)
        is_claimed[run->expectations.items[i].place.line] = true;
    size_t best = 0;
    unsigned least = 1 + (fit_weight(&anchor->phrase) / 3);
    for (size_t i = 1; i < run->output.lines.count; i++) {
        const OutputLine *line = mend_run_line(run, i);
        if (is_claimed[i] || (run->output.is_ir && line->meaning.effect != EFFECT_FUNCTION) ||
            !strstr(line->text,
                    run->output.is_ir ? anchor->meaning.symbol : anchor->meaning.opcode))
            continue;
        const Fit *fit = fit_phrase(&run->fitter, &anchor->phrase, line, NULL, &run->bindings);
        if (fit && fit->cost + byte_is_word(*fit->range.end) < least) {
            least = fit->cost + byte_is_word(*fit->range.end);
            best = i;
        }
    }
    return best;
}

/* The last directive of a section, but for those about what follows all functions. */
static const Expectation *last_of_section(const MendRun *run, const Expectation *first) {
    const Expectation *last = first, *end = run->expectations.items + run->expectations.count;
    while (last + 1 < end && !last[1].is_anchor)
        last++;
    while (last > first && last + 1 == end && last->meaning.effect == EFFECT_DATA)
        end = last--;
    return last;
}

static size_t index_of(const WrittenTest *test, const Expectation *expectation) {
    size_t index = 0;
    while (test->lines.items[index].check != expectation->written)
        index++;
    return index;
}

/* The index of the line before which a section for that head belongs. */
static size_t destination_of(const MendRun *run, const WrittenTest *test, size_t head) {
    const Expectation *before = NULL, *first = NULL;
    for (size_t i = 0; i < run->expectations.count; i++) {
        const Expectation *own = &run->expectations.items[i];
        if (own->is_anchor && !first)
            first = own;
        if (own->is_anchor && own->place.kind && own->place.line < head)
            before = own;
    }
    return before ? index_of(test, last_of_section(run, before)) + 1 : index_of(test, first);
}

static bool is_comment_or_blank(const WrittenLine *line) {
    Span text = span_trim(line->text);
    return span_is_empty(text) || span_starts_with(text, "//") || span_starts_with(text, ";");
}

static bool moves_along(const MendRun *run, const WrittenLine *line, bool has_code) {
    if (!line->check || !strings_contain(&run->settings.check_prefixes, line->check->prefix))
        return !has_code && !line->check && !span_find(line->text, "RUN:");
    return is_comment_or_blank(line);
}

static void move_lines(const MendRun *run, WrittenTest *test, size_t first, size_t last,
                       size_t destination) {
    WrittenTest old = *test;
    const WrittenLine *lines = old.lines.items;
    bool has_code = false;
    for (size_t i = first; i <= last; i++)
        has_code |= !is_comment_or_blank(&lines[i]);
    test->lines.items = NULL;
    test->lines.count = test->lines.capacity = 0;
    for (size_t i = 0; i <= old.lines.count; i++) {
        for (size_t j = first; i == destination && j <= last; j++)
            if (moves_along(run, &lines[j], has_code))
                vec_push(run->arena, &test->lines, lines[j]);
        if (i < old.lines.count &&
            (i < first || i > last || !moves_along(run, &lines[i], has_code)))
            vec_push(run->arena, &test->lines, lines[i]);
    }
    for (size_t i = 0; i + 1 < test->lines.count; i++)
        if (span_is_empty(test->lines.items[i].ending))
            test->lines.items[i].ending = span_of(test->ending);
}

const WrittenCheck *reorder_one_function(MendRun *run, WrittenTest *test) {
    for (size_t i = 0; i < run->expectations.count; i++) {
        const Expectation *anchor = &run->expectations.items[i];
        size_t head = anchor->is_anchor && !anchor->place.kind ? find_head(run, anchor) : 0;
        if (!head)
            continue;
        size_t first = index_of(test, anchor), destination = destination_of(run, test, head);
        if (destination == first)
            continue;
        move_lines(run, test, first, index_of(test, last_of_section(run, anchor)), destination);
        return anchor->written;
    }
    return NULL;
}
