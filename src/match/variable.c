#include "match/variable.h"

bool variable_take_name(Span *text, Span *name, Problem *problem) {
    Span rest = *text;
    const char *if_empty = span_take(&rest, "$")   ? "empty global variable name"
                           : span_take(&rest, "@") ? "empty pseudo variable name"
                                                   : "empty variable name";
    if (span_is_empty(rest)) {
        *problem = (Problem){rest.start, if_empty};
        return false;
    }
    if (!byte_is_word(*rest.start) || byte_is_digit(*rest.start)) {
        *problem = (Problem){text->start, "invalid variable name"};
        return false;
    }
    while (rest.start < rest.end && byte_is_word(*rest.start))
        rest.start++;
    *name = (Span){text->start, rest.start};
    *text = rest;
    return true;
}

const Variable *variable_find(const Variables *variables, Span name) {
    return map_get_bytes(&variables->by_name, name.start, span_length(name));
}

Variable *variable_named(Variables *variables, Span name) {
    Variable *variable = map_get_bytes(&variables->by_name, name.start, span_length(name));
    if (!variable) {
        variable = ARENA_BOX(variables->arena, Variable, .name = name);
        map_put_bytes(variables->arena, &variables->by_name, name.start, span_length(name),
                      variable);
    }
    return variable;
}

Variable *variable_declare_string(Variables *variables, Span name, Problem *problem) {
    Variable *variable = variable_named(variables, name);
    if (variable->is_numeric) {
        *problem = (Problem){name.start, arena_printf(variables->arena,
                                                      "numeric variable with name '%.*s' already "
                                                      "exists",
                                                      SPAN_ARGUMENTS(name))};
        return NULL;
    }
    variable->is_string = true;
    return variable;
}

static void note_set(Variables *variables, Variable *variable) {
    if (variable->is_listed || *variable->name.start == '$')
        return;
    variable->is_listed = true;
    vec_push(variables->arena, &variables->locals_set, variable);
}

void variable_set_string(Variables *variables, Variable *variable, Span value) {
    variable->string = value;
    note_set(variables, variable);
}

void variable_set_number(Variables *variables, Variable *variable, Number value) {
    variable->number = value;
    note_set(variables, variable);
}

Problem variable_undefined(Arena *arena, Span name) {
    return (Problem){name.start,
                     arena_printf(arena, "undefined variable: %.*s", SPAN_ARGUMENTS(name))};
}

void variables_clear_locals(Variables *variables) {
    for (size_t i = 0; i < variables->locals_set.count; i++) {
        Variable *variable = variables->locals_set.items[i];
        variable->string = (Span){0};
        variable->number = (Number){0};
        variable->is_listed = false;
    }
    variables->locals_set.count = 0;
}
