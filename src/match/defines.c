#include "match/defines.h"

#include "match/numeric.h"

bool defines_check_shape(const StringVec *definitions, Text *err) {
    size_t length = err->length;
    for (size_t i = 0; i < definitions->count; i++) {
        const char *definition = definitions->items[i], *equals = strchr(definition, '=');
        if (!equals || equals == definition)
            text_printf(err, "Missing %s in command-line definition '-D%s'\n",
                        equals ? "variable name" : "equal sign", definition);
    }
    return err->length == length;
}

/* Problems without a place are printed bare. */
static void define_number(Variables *variables, Span text, ProblemVec *problems) {
    Arena *arena = variables->arena;
    Problem problem = {text.end, "missing operand in expression"};
    const NumericBlock *block = numeric_parse(variables, text, NUMERIC_FULL, 0, &problem);
    if (!block || !block->expression || !block->defined) {
        vec_push(arena, problems, problem);
        return;
    }
    size_t known = problems->count;
    Number value = numeric_evaluate(arena, block, problems);
    if (value.decimal)
        variable_set_number(variables, block->defined, value);
    else if (problems->count == known)
        vec_push(arena, problems, (Problem){.message = "overflow error"});
    for (size_t i = known; i < problems->count; i++)
        problems->items[i].at = NULL;
}

static bool define_string(Variables *variables, Span text, Problem *problem) {
    Span left = {text.start, span_find_byte(text, '=')}, rest = left, name;
    if (!variable_take_name(&rest, &name, problem))
        return false;
    if (*name.start == '@' || !span_is_empty(rest)) {
        *problem =
            (Problem){left.start, arena_printf(variables->arena,
                                               "invalid name in string variable definition '%.*s'",
                                               SPAN_ARGUMENTS(left))};
        return false;
    }
    if (!variable_declare_string(variables, name, problem))
        return false;
    /* Of two definitions of a string, the first holds. */
    Variable *variable = variable_named(variables, name);
    if (!variable->string.start)
        variable_set_string(variables, variable, (Span){left.end + 1, text.end});
    return true;
}

/* Adds a line to the listing that messages point into. Returns the length of the part to parse,
 * and its offset in `start`. */
static size_t list_definition(Text *listing, size_t index, const char *definition, size_t *start) {
    text_printf(listing, "Global define #%zu: ", index + 1);
    *start = listing->length;
    text_append(listing, definition);
    if (*definition != '#') {
        text_append_char(listing, '\n');
        return strlen(definition);
    }
    text_append(listing, " (parsed as: [[#");
    *start = listing->length;
    text_printf(listing, "%s]])\n", definition + 1);
    *strchr(listing->data + *start, '=') = ':';
    return strlen(definition + 1);
}

bool defines_apply(const StringVec *definitions, Variables *variables, Printer err) {
    Arena *arena = variables->arena;
    Text listing = text_new(arena);
    size_t *starts = ARENA_ARRAY(arena, size_t, definitions->count);
    size_t *lengths = ARENA_ARRAY(arena, size_t, definitions->count);
    for (size_t i = 0; i < definitions->count; i++)
        lengths[i] = list_definition(&listing, i, definitions->items[i], &starts[i]);
    ProblemVec problems = {0};
    for (size_t i = 0; i < definitions->count; i++) {
        Span text = {listing.data + starts[i], listing.data + starts[i] + lengths[i]};
        Problem problem;
        if (*definitions->items[i] == '#')
            define_number(variables, text, &problems);
        else if (!define_string(variables, text, &problem))
            vec_push(arena, &problems, problem);
    }
    Source *source = source_new(arena, "Global defines", span_of_text(&listing));
    for (size_t i = 0; i < problems.count; i++) {
        Problem problem = problems.items[i];
        if (problem.at)
            source_message(source, err, SEVERITY_ERROR, span_at(problem.at), problem.message);
        text_printf(err.text, "%s\n", problem.at ? "" : problem.message);
    }
    return !problems.count;
}
