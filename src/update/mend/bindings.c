#include "update/mend/bindings.h"

static const ValueBinding *find(const Bindings *bindings, const Value *value) {
    for (const ValueBinding *guess = bindings->guessed; guess; guess = guess->earlier)
        if (guess->value == value)
            return guess;
    return map_get_pointer(bindings->settled, value);
}

void bindings_guess(Arena *arena, Bindings *bindings, ValueBinding binding) {
    binding.earlier = bindings->guessed;
    bindings->guessed = arena_copy(arena, &binding, sizeof binding);
}

void bindings_settle(Arena *arena, Bindings *bindings, ValueBinding binding) {
    map_put_pointer(arena, bindings->settled, binding.value,
                    arena_copy(arena, &binding, sizeof binding));
}

Value *bindings_root(const Bindings *bindings, Value *value) {
    for (const ValueBinding *binding; (binding = find(bindings, value)) && binding->same_as;)
        value = binding->same_as;
    return value;
}

Span bindings_text(const Bindings *bindings, Value *value) {
    const ValueBinding *binding = find(bindings, value);
    if (binding && binding->same_as)
        return bindings_text(bindings, binding->same_as);
    return binding ? binding->text : (Span){0};
}

static Span bare_name(Span name) {
    span_take(&name, "%");
    return name;
}

/* The constant 0 is not the value %0. */
static bool is_name(Span text) {
    return span_starts_with(text, "%") || text.start[-1] == '%' || *text.end == ':';
}

bool names_equal(Span a, Span b) {
    return span_equal(a, b) || (span_equal(bare_name(a), bare_name(b)) && is_name(a) && is_name(b));
}
