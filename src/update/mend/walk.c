/* A section that passes means what it matches, so its places are the matcher's. This follows the
 * matcher through it: a cursor moves forward, and a run of -DAGs takes matches that do not overlap.
 */
#include "update/mend/align.h"

#include "match/matcher.h"
#include "update/mend/probe.h"

static const char *end_of_overlap(const Expectation *first, const Expectation *own, Span range) {
    for (const Expectation *other = first; other < own; other++)
        if (other->place.range.start < range.end && range.start < other->place.range.end)
            return other->place.range.end;
    return NULL;
}

/* `group` is the first -DAG of the expectation's run, or else the expectation itself. */
static bool place_exactly(MendRun *run, Bindings *bindings, const Expectation *group,
                          Expectation *own, Span text) {
    Probe probe = {&own->original, own->kind, own->written->line, bindings, true};
    ProbeMatch match = probe_search(run, probe, text);
    for (const char *end; match.range.start && !run->settings.allow_dag_overlap &&
                          (end = end_of_overlap(group, own, match.range));)
        match = probe_search(run, probe, (Span){end, text.end});
    if (!match.range.start || (directive_is_adjacent(own->kind) &&
                               matcher_count_line_breaks((Span){text.start, match.range.start}) !=
                                   (own->kind != DIRECTIVE_SAME)))
        return false;
    own->place = (Place){PLACE_EXACT, output_line_at(&run->output, match.range.start), match.range};
    for (size_t i = 0; i < own->original.count; i++)
        if (match.captures[i].start)
            bindings_guess(run->arena, bindings,
                           (ValueBinding){own->original.items[i].value, .text = match.captures[i]});
    return true;
}

bool align_exactly(MendRun *run, Section section) {
    Bindings bindings = run->bindings;
    const Expectation *group = section.start;
    const char *reached = section.text.start;
    for (Expectation *own = section.start; own < section.end; own++) {
        if (own->kind != DIRECTIVE_DAG || group->kind != DIRECTIVE_DAG) {
            group = own;
            section.text.start = reached;
        }
        if (own->kind == DIRECTIVE_NOT)
            continue;
        if (!place_exactly(run, &bindings, group, own, section.text))
            return false;
        if (own->place.range.end > reached)
            reached = own->place.range.end;
    }
    return true;
}
