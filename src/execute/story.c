/* A story is the history of the object that suffered, merged with the adversary's choices. It comes
 * from a second run, which knows from the first what to watch. A long one keeps all of the object's
 * first and last events, and the choices nearest to its end. */
#include "execute/story.h"

#include "ir/module.h"

#include <string.h>

enum { FIRST_EVENTS = 6, LAST_EVENTS = 12, LAST_CHOICES = 12 };

static SourceLoc debug_location(Arena *arena, LLVMValueRef value) {
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(value, &length);
    if (!length || !LLVMGetDebugLocLine(value))
        return NO_LOC;
    return (SourceLoc){arena_strndup(arena, file, length), LLVMGetDebugLocLine(value),
                       LLVMIsAInstruction(value) ? LLVMGetDebugLocColumn(value) : 1};
}

static SourceLoc copy_location(Arena *arena, SourceLoc loc) {
    loc.file = loc.file ? arena_strdup(arena, loc.file) : NULL;
    return loc;
}

SourceLoc story_locate(Arena *arena, Program *program, Symbol *function) {
    const Prototype *prototype =
        signature_of_code(program, symbol_code(program, function))->prototype;
    if (!prototype && function->body)
        prototype = function->body->prototype;
    return prototype ? copy_location(arena, prototype->loc)
                     : debug_location(arena, function->value);
}

static StoryLine line_at(Arena *arena, const ExecuteRequest *request, const Step *step,
                         const char *text) {
    StoryLine line = {.text = arena_strdup(arena, text)};
    if (!step || !step->instruction)
        return line;
    line.loc = debug_location(arena, step->instruction);
    if (!line.loc.file && request->locate)
        line.loc = copy_location(arena, request->locate(request->context, step->instruction));
    char *printed = (char *)llvm_take_message(arena, LLVMPrintValueToString(step->instruction));
    printed += strspn(printed, " ");
    static const char *const tails[] = {"\n", ", !", ", align ", " #"};
    for (size_t i = 0; i < COUNT(tails); i++) {
        char *tail = strstr(printed, tails[i]);
        if (tail)
            *tail = '\0';
    }
    line.instruction = printed;
    return line;
}

/* A sweep is worth telling only if it touches the object. */
static bool is_told(const Outcome *outcome, size_t position) {
    const Note *note = &outcome->notes.items[position];
    return note->text &&
           (!note->is_move || note->move.kind != RUN_MOVE_SWEEP ||
            (position + 1 < outcome->notes.count && !note[1].is_move && note[1].change < 0));
}

static void add_notes(Arena *arena, const ExecuteRequest *request, const Outcome *outcome,
                      RunFault *fault) {
    size_t totals[2] = {0}, passed[2] = {0};
    bool is_in_gap = false;
    for (size_t i = 0; i < outcome->notes.count; i++)
        totals[outcome->notes.items[i].is_move] += is_told(outcome, i);
    for (size_t i = 0; i < outcome->notes.count; i++) {
        const Note *note = &outcome->notes.items[i];
        if (!is_told(outcome, i))
            continue;
        size_t before = passed[note->is_move]++, after = totals[note->is_move] - before;
        bool is_shown = note->is_move ? after <= LAST_CHOICES || note->move.kind == RUN_MOVE_THROW
                                      : before < FIRST_EVENTS || after <= LAST_EVENTS;
        if (!is_shown && !is_in_gap)
            vec_push(arena, &fault->story, line_at(arena, request, NULL, "..."));
        is_in_gap = !is_shown;
        if (!is_shown)
            continue;
        StoryLine line = line_at(arena, request, note->step, note->text);
        line.has_count = note->has_count;
        line.count = note->count;
        vec_push(arena, &fault->story, line);
    }
}

static void add_moves(Arena *arena, const Outcome *outcome, RunFault *fault) {
    for (size_t i = 0; i < outcome->notes.count; i++) {
        RunMove move = outcome->notes.items[i].move;
        move.name = move.name ? arena_strdup(arena, move.name) : NULL;
        if (move.value.class_name)
            move.value.class_name = arena_strdup(arena, move.value.class_name);
        if (outcome->notes.items[i].is_move)
            vec_push(arena, &fault->moves, move);
    }
}

/* The first retain of the program's that nothing has given up, if retains and releases nest. */
static const Note *unmatched_retain(const Outcome *outcome) {
    const Note *found = NULL;
    int releases = 0;
    for (size_t i = outcome->notes.count; i--;) {
        const Note *note = &outcome->notes.items[i];
        if (note->change < 0 && note->step)
            releases++;
        else if (note->change > 0 && releases)
            releases--;
        else if (note->change > 0)
            found = note;
    }
    return found;
}

/* Nothing of the program's own names. */
static const char *site_name(const Step *step) {
    if (!step)
        return "the caller";
    if (!step->call)
        return step->opcode == LLVMLoad ? "load" : step->opcode == LLVMStore ? "store" : "exit";
    return operation_name(step->call->operation.kind);
}

RunFault *story_tell(Arena *arena, const ExecuteRequest *request, Program *program, Symbol *entry,
                     const Script *script, Trial trial, const Symbol **culprit) {
    Arena *scratch = arena_create();
    Outcome outcome = machine_run(scratch, program, entry, script,
                                  (RunMode){.is_recorded = true, .watched = trial.victim});
    RunFault *fault =
        ARENA_BOX(arena, RunFault, trial.kind, .message = arena_strdup(arena, trial.message),
                  .entry = arena_strdup(arena, entry->name));
    add_notes(arena, request, &outcome, fault);
    add_moves(arena, &outcome, fault);
    const Note *retain = trial.kind == RUN_LEAK ? unmatched_retain(&outcome) : NULL;
    const Step *site = retain ? retain->step : outcome.step;
    const Code *code = retain ? retain->code : outcome.code;
    *culprit = code ? code->symbol : NULL;
    vec_push(arena, &fault->story,
             line_at(arena, request, outcome.step,
                     trial.kind == RUN_LEAK            ? "no release follows"
                     : trial.kind == RUN_EARLY_RELEASE ? "its variable was still in scope"
                     : code && code->symbol != entry
                         ? arena_printf(scratch, "the run stops in %s", code->symbol->name)
                         : "the run stops"));
    fault->cause =
        arena_printf(arena, "%s: %s %s%s", run_fault_name(trial.kind), retain ? "from" : "at",
                     site_name(site), outcome.has_thrown ? " after an exception" : "");
    fault->loc = line_at(arena, request, site, "").loc;
    if (!fault->loc.file)
        fault->loc = story_locate(arena, program, entry);
    arena_destroy(scratch);
    return fault;
}
