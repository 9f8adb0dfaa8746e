#include "execute/adversary/adversary.h"

enum { FUEL = 100000 };

/* A function of its own, so that nothing but the machine lives across the long jump. */
static void run_to_end(Machine *m, Symbol *entry) {
    if (!setjmp(m->exit))
        adversary_enter(m, entry);
}

Outcome machine_run(Arena *arena, Program *program, Symbol *entry, const Script *script,
                    RunMode mode) {
    enum { SPARE_PAGES = 64 };
    Machine *m = ARENA_BOX(arena, Machine, arena, program, program->pointer_size, script, mode,
                           .fuel = FUEL, .entry = entry, .epoch = 1);
    m->pages.count = program->pages.count;
    m->pages.capacity = m->pages.count + SPARE_PAGES;
    m->pages.items = ARENA_ARRAY(arena, Region *, m->pages.capacity);
    run_to_end(m, entry);
    m->outcome.fuel_used = FUEL - m->fuel;
    return m->outcome;
}

void machine_end(Machine *m, Ending ending, const char *message) {
    m->outcome.ending = ending;
    m->outcome.message = message;
    m->outcome.step = m->frame ? m->frame->step : NULL;
    m->outcome.code = m->frame ? m->frame->code : NULL;
    longjmp(m->exit, 1);
}

void machine_fault(Machine *m, RunFaultKind kind, const Region *victim, const char *message) {
    m->outcome.fault = kind;
    m->outcome.victim = victim ? victim->address : 0;
    machine_end(m, END_FAULT, message);
}

void machine_spend(Machine *m, uint64_t fuel) {
    if (fuel > m->fuel) {
        m->fuel = 0;
        machine_end(m, END_OUT_OF_FUEL, NULL);
    }
    m->fuel -= fuel;
}

void machine_note(Machine *m, const Region *region, const char *text, int change) {
    if (region->address == m->mode.watched)
        vec_push(m->arena, &m->outcome.notes,
                 (Note){text, m->frame ? m->frame->step : NULL, m->frame ? m->frame->code : NULL,
                        .has_count = region->is_counted, .count = region->count, .change = change});
}

const char *machine_text(Machine *m, const char *format, ...) {
    if (!m->mode.is_recorded)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(m->arena, format, arguments);
    va_end(arguments);
    return text;
}

bool machine_knows_ownership(const Machine *m) {
    return m->program->declarations->unit && m->program->options->arc;
}

bool machine_is_manual(const Machine *m) {
    return m->program->declarations->unit && !m->program->options->arc;
}

const Builtin *builtin_among(const Builtin *rows, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        size_t same = 0;
        while (name[same] && name[same] == rows[i].name[same])
            same++;
        if (name[same] == rows[i].name[same] || rows[i].name[same] == '*')
            return &rows[i];
    }
    return NULL;
}
