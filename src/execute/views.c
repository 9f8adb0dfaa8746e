/* Two views with one label are laid over each other at their pointers, since an optimiser may pass
 * a part of a larger object, or a constant, in place of a copy. Where they overlap, each bit that
 * both define must agree. No type is needed: a snapshot has what a pointer means in place of its
 * address, and a float's first byte is marked. */
#include "execute/views.h"

/* The sides mostly have their views in one order, so the search goes on from the last match. */
static const View *find_view(const VisibleEvent *event, Key label, size_t *next) {
    for (size_t i = 0; i < event->views.count; i++) {
        size_t place = (*next + i) % event->views.count;
        if (event->views.items[place].label == label) {
            *next = place + 1;
            return &event->views.items[place];
        }
    }
    return NULL;
}

static Byte *byte_at(const View *view, int64_t offset) {
    return view->snapshot->bytes + (view->start + offset);
}

static int64_t end_of(const View *view) {
    return (int64_t)(view->snapshot->size - view->start);
}

static const Link *link_over(const View *view, int64_t offset) {
    for (size_t i = 0; i < view->snapshot->links.count; i++)
        if (view->start + offset - view->snapshot->links.items[i].offset <
            view->snapshot->pointer_size)
            return &view->snapshot->links.items[i];
    return NULL;
}

/* The size of the float that begins there in either view, or 0. */
static int64_t float_size(const View *own, const View *other, int64_t offset) {
    const Byte *a = byte_at(own, offset), *b = byte_at(other, offset);
    int64_t size = a->origin == DOUBLE || b->origin == DOUBLE   ? (int64_t)sizeof(double)
                   : a->origin == SINGLE || b->origin == SINGLE ? (int64_t)sizeof(float)
                                                                : 0;
    return offset + size <= end_of(own) && offset + size <= end_of(other) &&
                   bytes_are_defined(a, size) && bytes_are_defined(b, size)
               ? size
               : 0;
}

static bool is_arbitrary(const View *view, const Byte *byte) {
    return byte->origin == ARBITRARY || byte->origin == UNCHOSEN ||
           (byte->origin == CLEARED && view->may_be_ended);
}

static Contrast contrast_bytes(const View *own, const View *other, int64_t from) {
    Contrast found = {CONTRAST_NONE};
    if (own->start == other->start && own->snapshot->digest == other->snapshot->digest)
        return found;
    static const Byte untouched = {.undefined = UINT8_MAX};
    int64_t end = !other->region ? end_of(own) : (int64_t)(other->region->size - other->start);
    for (int64_t at = from; at < end_of(own) && at < end; at++) {
        const Byte *a = byte_at(own, at), *b = at < end_of(other) ? byte_at(other, at) : &untouched;
        if (a->value == b->value && a->undefined == b->undefined && !a->origin && !b->origin)
            continue;
        int64_t size = at < end_of(other) ? float_size(own, other, at) : 0;
        if (is_arbitrary(own, a) || is_arbitrary(other, b))
            continue;
        if (size ? !floats_agree(a, b, size)
                 : (a->value ^ b->value) & ~(a->undefined | b->undefined))
            return (Contrast){CONTRAST_BYTES, own, other, at};
        if (!found.kind && ~a->undefined & b->undefined)
            found = (Contrast){CONTRAST_UNDEFINED, own, other, at};
        at += size ? size - 1 : 0;
    }
    return found;
}

static int64_t overlap_start(const View *own, const View *other) {
    return -(int64_t)(own->start < other->start ? own->start : other->start);
}

static bool is_on_heap(const View *view) {
    return view->region && view->region->kind == REGION_HEAP;
}

/* A name that begins with a dot is the compiler's. */
static const char *variable_name(const View *view) {
    const Symbol *symbol = view->region ? view->region->symbol : NULL;
    return symbol && !symbol->is_constant && *symbol->name != '.' ? symbol->name : NULL;
}

static bool are_locals(const View *a, const View *b) {
    return a->region && b->region && a->region->kind == REGION_STACK &&
           b->region->kind == REGION_STACK;
}

static bool are_apart(const View *own, const View *other) {
    if (is_on_heap(own) && is_on_heap(other))
        return own->is_freed != other->is_freed || own->start != other->start ||
               own->region->size != other->region->size;
    if (are_locals(own, other))
        return own->region->size == other->region->size && own->start != other->start;
    return variable_name(own) && variable_name(other) &&
           (own->start != other->start || !string_equal(variable_name(own), variable_name(other)));
}

static bool shares_alone(const View *view, const View *twin, const VisibleEvent *twins) {
    const View *first =
        view->is_repeated ? find_view(twins, view->first_label, &(size_t){0}) : NULL;
    return first && first->region != twin->region;
}

/* If a callee fills a local that is then only copied, an optimiser may have it fill the copy. */
static bool may_be_merged(const View *plain, const View *optimized) {
    return plain->may_be_ended && plain->region->was_blank && !plain->is_optimized &&
           optimized->is_optimized;
}

static Contrast contrast_pair(const VisibleEvent *own, const View *a, const VisibleEvent *other,
                              const View *b) {
    Contrast found = are_apart(a, b) ? (Contrast){CONTRAST_PLACE, a, b, 0}
                                     : contrast_bytes(a, b, overlap_start(a, b));
    bool is_shared = !found.kind && (shares_alone(a, b, other) || shares_alone(b, a, own));
    if (is_shared && is_on_heap(a) && is_on_heap(b))
        return (Contrast){CONTRAST_SHARING, a, b, 0};
    if ((is_shared && are_locals(a, b) && a->may_be_ended) ||
        (found.kind && (may_be_merged(a, b) || may_be_merged(b, a))))
        found.kind = CONTRAST_MERGED;
    return found;
}

Contrast views_contrast(const VisibleEvent *own, const VisibleEvent *other) {
    Contrast found = {CONTRAST_NONE};
    for (size_t i = 0, next = 0; found.kind < CONTRAST_BYTES && i < own->views.count; i++) {
        const View *a = &own->views.items[i], *b = find_view(other, a->label, &next);
        if (!b)
            continue;
        Contrast contrast = contrast_pair(own, a, other, b);
        found = contrast.kind > found.kind ? contrast : found;
    }
    return found;
}

/* Four aligned bytes stand for a scalar of unknown size. */
static const char *bytes_text(Arena *arena, Contrast contrast) {
    enum { SHOWN = 4 };
    const View *view = contrast.own;
    int64_t at = contrast.offset, size = float_size(view, contrast.other, at);
    const Link *link = link_over(view, at);
    const char *value = link   ? link->text
                        : size ? float_text(arena, byte_at(view, at), size)
                               : NULL;
    if (link) {
        at = (int64_t)(link->offset - view->start);
    } else if (!size) {
        int64_t word = at - (int64_t)((view->start + at) % SHOWN);
        bool is_whole =
            word + SHOWN <= end_of(view) && bytes_are_defined(byte_at(view, word), SHOWN);
        at = is_whole ? word : at;
        size = is_whole ? SHOWN : 1;
        value = arena_printf(
            arena, "%lld", (long long)sign_extended(bytes_read(byte_at(view, at), size), size * 8));
    }
    return arena_printf(arena, "%s has %s at offset %lld", view->name, value, (long long)at);
}

const char *contrast_text(Arena *arena, Contrast contrast) {
    const View *view = contrast.own;
    if (contrast.kind <= CONTRAST_BYTES)
        return bytes_text(arena, contrast);
    if (view->is_freed)
        return arena_printf(arena, "%s has been freed", view->name);
    if (contrast.kind == CONTRAST_SHARING)
        return arena_printf(arena, "%s is %s", view->name,
                            view->is_repeated ? "an allocation that has been seen before"
                                              : "an allocation of its own");
    return arena_printf(arena, "%s is at offset %llu of %s", view->name,
                        (unsigned long long)view->start,
                        !variable_name(view) ? arena_printf(arena, "%llu bytes",
                                                            (unsigned long long)view->region->size)
                                             : variable_name(view));
}

void views_forget(VisibleEvent *own, const VisibleEvent *other) {
    enum { WORD = 8 };
    for (size_t i = 0, next = 0; i < own->views.count; i++) {
        const View *a = &own->views.items[i], *b = find_view(other, a->label, &next);
        for (Contrast contrast = b ? contrast_bytes(a, b, overlap_start(a, b)) : (Contrast){0};
             contrast.kind == CONTRAST_BYTES; contrast = contrast_bytes(a, b, contrast.offset)) {
            uint64_t start = (a->start + contrast.offset) / WORD * WORD,
                     rest = a->snapshot->size - start;
            bytes_fill(a->snapshot->bytes + start, rest < WORD ? rest : WORD,
                       (Byte){.origin = ARBITRARY});
        }
    }
}
