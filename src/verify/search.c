/* A function is explored several times, each time under assumptions that may be wrong:
 *
 * - which undeclared memory is __strong. A guess that leads to a fault is reversed;
 * - that joined states lose nothing. A fault that they show must be found again on a single path;
 * - that objects which it only holds can be summarised. After a finding or a doubt, none is;
 * - the length of its variable-length arrays, of which a few are tried;
 * - that calls and blocks which cannot be told apart are in the source's order. After a fault, it
 * is judged again without presuming so.
 *
 * A fault is reported only if it survives all of these. Each exploration is compared with one of
 * the reference, if there is a reference. */
#include "verify/search.h"

#include "verify/reference/reference.h"

enum { MAX_ROUNDS = 64, MAX_BUDGETS = 2 };

static const char unknown_memory[] = "it cannot be told which of its memory is __strong";

/* Reverses the latest guess that could have caused the finding. One that has been tried both ways
 * is back as it first was, and stays so. */
static bool reverse_a_guess(const Finding *finding, unsigned round) {
    for (const Event *event = finding->history; event; event = event->previous)
        if (event->guess && event->guess->round == round)
            return true;
    for (const Event *event = finding->history; event; event = event->previous) {
        Guess *guess = event->guess;
        if (guess && guess->reversals < 2 && event->if_reversed * finding->surplus < 0) {
            *guess = (Guess){!guess->is_strong, guess->reversals + 1, round};
            return true;
        }
    }
    return false;
}

static Explored explore_with_best_guesses(Arena *arena, const Exploration *exploration,
                                          unsigned *round) {
    size_t work = 0;
    bool is_summarized = false;
    for (unsigned last = *round + MAX_ROUNDS; ++*round < last;) {
        Explored explored = explore(arena, exploration);
        work += explored.work;
        bool is_revised = false;
        for (size_t i = 0; i < explored.findings.count; i++)
            is_revised |= reverse_a_guess(&explored.findings.items[i], *round);
        is_summarized = explored.is_summarized |= is_summarized;
        if (!is_revised)
            return explored;
        if (work > MAX_BUDGETS * explored.budget)
            break;
    }
    return (Explored){.doubt = unknown_memory, .is_summarized = is_summarized};
}

static Exploration exploration_of(Binder *binder, Program *program, const Assumptions *assumed) {
    Exploration exploration = {.program = program,
                               .length = assumed->length,
                               .convention = binder_choose(binder, binder->convention),
                               .facts = binder->facts,
                               .oracle = binder_oracle(binder),
                               .guesses = ARENA_NEW(binder->arena, Map),
                               .counts_freely = assumed->counts_freely,
                               .ignores_stores = assumed->compares_storage,
                               .summarizes = assumed->summarizes};
    exploration.facts.releases_on_unwind |= assumed->releases_on_unwind;
    return exploration;
}

static ExploredFunction explore_reference(Binder *binder, const Assumptions *assumed) {
    Arena *scratch = arena_create();
    Program *program = program_decode(scratch, assumed->reference);
    Binder own = binder_for_function(binder->arena, assumed->reference_binder, program);
    Exploration exploration = exploration_of(&own, program, assumed);
    exploration.is_reference = true;
    /* An empty array ends its paths there, and the subject may no longer show that it is one. */
    exploration.length += !exploration.length;
    ExploredFunction reference = {
        assumed->reference, explore_with_best_guesses(binder->arena, &exploration, &(unsigned){0})};
    find_faults_of_form(binder->arena, program, &reference.explored.findings);
    arena_destroy(scratch);
    return reference;
}

static Explored explore_and_compare(Arena *arena, const Exploration *exploration, unsigned *round,
                                    ReferenceKind kind, const ExploredFunction *reference) {
    ExploredFunction subject = {exploration->program->function,
                                explore_with_best_guesses(arena, exploration, round)};
    find_faults_of_form(arena, exploration->program, &subject.explored.findings);
    subject.explored.is_summarized |= reference->explored.is_summarized;
    if (subject.explored.lives && reference->explored.lives)
        judge_by_reference(arena, kind, exploration, &subject, reference);
    else if (subject.explored.lives && !reference->function)
        judge_without_reference(arena, &subject.explored);
    else
        subject.explored =
            (Explored){.doubt = unknown_memory, .is_summarized = subject.explored.is_summarized};
    return subject.explored;
}

/* A fault that shows only after states were joined must be found again on a real path. */
static Explored explore_with_length(Binder *binder, Program *program, const Assumptions *assumed) {
    ExploredFunction reference =
        assumed->reference ? explore_reference(binder, assumed) : (ExploredFunction){0};
    ReferenceKind kind = binder->module->request->reference_kind;
    Exploration exploration = exploration_of(binder, program, assumed);
    unsigned round = 0;
    Explored explored = explore_and_compare(binder->arena, &exploration, &round, kind, &reference);
    if (!explored.findings.count || explored.is_summarized)
        return explored;
    exploration.summarizes = false;
    static const unsigned widths[] = {64, 1024};
    for (size_t i = 0;
         i < COUNT(widths) && !has_exact(&explored.findings) && (!i || explored.is_incomplete);
         i++) {
        exploration.exact_states = widths[i];
        explored = explore_and_compare(binder->arena, &exploration, &round, kind, &reference);
    }
    if (explored.findings.count && !explored.doubt)
        explored.doubt = "it may have a fault, on a path that could not be followed exactly";
    return explored;
}

static bool counts_objects(Arena *arena, const Segment *segment) {
    for (size_t i = 0; i < segment->steps.count; i++) {
        const Operation *operation = &segment->steps.items[i].operation;
        if (operation_is_arc(operation->kind) ||
            (operation->callee && struct_helper_parse(arena, operation->callee)))
            return true;
    }
    return false;
}

/* Code treats the elements of a variable-length array alike, so a few lengths stand for all, as
 * long as they lead everywhere. */
Explored search_function(Binder *binder, Program *program, Assumptions assumed) {
    static const int64_t lengths[] = {3, 1, 0};
    assumed.length = lengths[0];
    assumed.summarizes = !assumed.counts_freely && !program->has_lengths;
    Explored explored = explore_with_length(binder, program, &assumed);
    if (explored.is_summarized && (explored.findings.count || explored.doubt)) {
        assumed.summarizes = false;
        explored = explore_with_length(binder, program, &assumed);
    }
    if (!program->has_lengths)
        return explored;
    for (size_t i = 1; i < COUNT(lengths) && !explored.findings.count && !explored.doubt; i++) {
        assumed.length = lengths[i];
        explored = explore_with_length(binder, program, &assumed);
    }
    for (size_t i = 0; i < program->segments.count && !explored.doubt; i++)
        if (!program->segments.items[i].is_reached &&
            counts_objects(binder->arena, &program->segments.items[i]))
            explored.doubt = "some of it is not reached with short variable-length arrays";
    return explored;
}
