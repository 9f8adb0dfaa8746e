/* The regex is read as a function from the set of places where it may start to the set of those
 * where it may end. A repetition applies its body until that gives nothing new. */
#include "update/mend/reach.h"

#include "match/anchor.h"

static void add(Offsets *offsets, size_t offset) {
    offsets->bits[offset / 64] |= UINT64_C(1) << (offset % 64);
}

/* Returns whether `sum` has grown. */
static bool unite(Offsets *sum, const Offsets *more) {
    uint64_t gained = 0;
    for (size_t i = 0; i < COUNT(sum->bits); i++) {
        gained |= more->bits[i] & ~sum->bits[i];
        sum->bits[i] |= more->bits[i];
    }
    return gained != 0;
}

static Offsets step(const Syntax *syntax, Span line, const Offsets *starts);

static Offsets repeat(const Syntax *syntax, Span line, Offsets ends) {
    const Syntax *body = syntax->child;
    for (unsigned i = 0; i < syntax->least; i++)
        ends = step(body, line, &ends);
    if (body->kind == SYNTAX_SET && syntax->most == UNBOUNDED) {
        for (size_t i = 0; i < span_length(line); i++)
            if (offsets_have(&ends, i) && byte_set_has(&body->set, line.start[i]))
                add(&ends, i + 1);
        return ends;
    }
    Offsets latest = ends;
    for (unsigned i = syntax->least; i < syntax->most; i++) {
        latest = step(body, line, &latest);
        if (!unite(&ends, &latest))
            break;
    }
    return ends;
}

static Offsets step(const Syntax *syntax, Span line, const Offsets *starts) {
    Offsets ends = {0};
    switch (syntax->kind) {
    case SYNTAX_SET:
        for (size_t i = 0; i < span_length(line); i++)
            if (offsets_have(starts, i) && byte_set_has(&syntax->set, line.start[i]))
                add(&ends, i + 1);
        break;
    case SYNTAX_ANCHOR:
        for (size_t i = 0; i <= span_length(line); i++)
            if (offsets_have(starts, i) && anchor_holds(line, syntax->anchor, line.start + i))
                add(&ends, i);
        break;
    case SYNTAX_GROUP:
    case SYNTAX_SEQUENCE:
        ends = *starts;
        for (const Syntax *part = syntax->child; part; part = part->next)
            ends = step(part, line, &ends);
        break;
    case SYNTAX_CHOICE:
        for (const Syntax *choice = syntax->child; choice; choice = choice->next) {
            Offsets more = step(choice, line, starts);
            unite(&ends, &more);
        }
        break;
    case SYNTAX_REPEAT: return repeat(syntax, line, *starts);
    case SYNTAX_BACKREFERENCE: break;
    }
    return ends;
}

Offsets reach_from(const Syntax *syntax, Span line, size_t start) {
    Offsets starts = {0};
    add(&starts, start);
    return syntax ? step(syntax, line, &starts) : starts;
}
