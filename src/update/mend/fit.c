/* This is the edit distance of two sequences, by the usual table, with three differences.
 *
 * The columns are the line's bytes, because a term may match part of a word, and a regex any
 * stretch of text. Edits still take whole lexemes. As in FileCheck, the text before and after the
 * match is free. And there are two orders of cost: adding a blank or a decoration, such as
 * `noundef`, only breaks ties, while any other edit counts against the line being the right one.
 * Adding is cheaper than replacing, and that than deleting, so the author's words are the last to
 * go. */
#include "update/mend/fit.h"

#include "update/mend/reach.h"

#include <sys/param.h>

enum {
    REAL = 64, /* one unit of real cost, in units of the kind that breaks ties */
    MOST_STRING_CHANGES = 24,
    MOST_CELLS = 1 << 22,
    UNREACHED = INT_MAX,
};

typedef struct FitCell {
    int cost;
    unsigned from; /* the column before the edit */
    EditKind edit;
    bool is_start;
} FitCell;

typedef struct {
    const Phrase *phrase;
    const Bindings *bindings;
    Span line;
    size_t length; /* of the line */
    const Lexeme *const *lexeme_at;
    FitCell *cells;
} Table;

static FitCell *cell_at(const Table *table, size_t row, size_t column) {
    return &table->cells[(row * (table->length + 1)) + column];
}

static bool is_boundary(const Table *table, size_t column) {
    return column == table->length ||
           table->lexeme_at[column]->text.start == table->line.start + column;
}

static size_t end_of_lexeme(const Table *table, size_t column) {
    return (size_t)(table->lexeme_at[column]->text.end - table->line.start);
}

static void relax(const Table *table, size_t row, size_t from, size_t to, EditKind edit, int cost) {
    FitCell *target = cell_at(table, row + (edit != EDIT_INSERT), to);
    cost += cell_at(table, row, from)->cost;
    if (cost < target->cost)
        *target = (FitCell){cost, (unsigned)from, .edit = edit};
}

static int cost_to_insert(const Lexeme *lexeme) {
    if (lexeme->kind == LEXEME_SPACE || lexeme->is_decoration)
        return 1;
    if (lexeme->kind == LEXEME_LOCAL && byte_is_digit(lexeme->text.start[1]))
        return 3 * REAL; /* parameters without names used to have no numbers either */
    return lexeme->kind == LEXEME_MARK ? REAL : lexeme->kind == LEXEME_TYPE ? 2 * REAL : 5 * REAL;
}

static bool is_string(const Term *term) {
    return term->lexeme == LEXEME_CONSTANT && strchr(term->text, '"') && strlen(term->text) > 3;
}

static int cost_to_delete(const Term *term) {
    static const int costs[] = {
        [LEXEME_MARK] = 2,  [LEXEME_KEYWORD] = 7, [LEXEME_TYPE] = 4,      [LEXEME_CONSTANT] = 7,
        [LEXEME_LOCAL] = 8, [LEXEME_GLOBAL] = 24, [LEXEME_REFERENCE] = 7,
    };
    if (term->kind != TERM_TEXT)
        return term_uses_optional_value(term) ? 2 : 10 * REAL;
    if (term_nesting(term) < 0)
        return 4 * REAL;
    if (is_string(term))
        return 16 * REAL;
    if (term->lexeme >= LEXEME_LOCAL && !term->text[1])
        return REAL; /* a sigil */
    return term_is_space(term) ? 2 : costs[term->lexeme] * REAL;
}

/* A compiler changes a few letters of a name that it makes up, or all that follows a long stem. */
static bool are_alike(Span a, Span b) {
    enum { MOST_CHANGES = 8, SHORTEST_STEM = 16 };
    size_t limit = MIN(1 + (span_length(a) / 5), (size_t)MOST_CHANGES), stem = 0;
    if (span_distance(a, b, limit) < limit)
        return true;
    span_take(&a, "@\"");
    span_take(&a, "@");
    span_take(&b, "@\"");
    span_take(&b, "@");
    while (stem < MIN(span_length(a), span_length(b)) && a.start[stem] == b.start[stem])
        stem++;
    return stem >= SHORTEST_STEM && span_starts_with(a, "__");
}

static int cost_to_replace(const Term *term, const Lexeme *lexeme) {
    if (term->kind != TERM_TEXT)
        return (lexeme->is_decoration ? 9 : 6) * REAL;
    if (term->lexeme != lexeme->kind)
        return cost_to_delete(term) + REAL;
    if (is_string(term)) {
        size_t most = MIN(strlen(term->text), (size_t)MOST_STRING_CHANGES);
        size_t distance = MIN(span_distance(span_of(term->text), lexeme->text, most), most);
        return (int)(2 + (14 * distance / most)) * REAL;
    }
    switch (term->lexeme) {
    case LEXEME_GLOBAL: return (are_alike(span_of(term->text), lexeme->text) ? 6 : 20) * REAL;
    case LEXEME_LOCAL: return (byte_is_digit(term->text[1]) ? 1 : 3) * REAL;
    case LEXEME_KEYWORD:
        return (mnemonics_differ_in_suffix(span_of(term->text), lexeme->text) ? 1 : 6) * REAL;
    default: return (lexeme->is_decoration ? 1 : 3) * REAL;
    }
}

/* Where the brackets that open here close, or 0. */
static size_t end_of_group(const Table *table, size_t column) {
    for (int depth = 0; column < table->length;) {
        depth += lexeme_nesting(table->lexeme_at[column]->text);
        if (depth <= 0)
            return depth || !lexeme_nesting(table->lexeme_at[column]->text) ? 0 : column + 1;
        column = end_of_lexeme(table, column);
    }
    return 0;
}

/* A decoration's parentheses come in together, so that the pattern's own stay with theirs. */
static void insert(const Table *table, size_t row, size_t column) {
    const Lexeme *lexeme = table->lexeme_at[column];
    bool is_bracket = lexeme->is_decoration && lexeme_nesting(lexeme->text);
    relax(table, row, column, end_of_lexeme(table, column), EDIT_INSERT,
          is_bracket ? REAL : cost_to_insert(lexeme));
    if (is_bracket && end_of_group(table, column))
        relax(table, row, column, end_of_group(table, column), EDIT_INSERT, 1);
}

/* A variable is meant for one word or one group in brackets, unless it takes the rest of a line. */
static int cost_to_capture(const Table *table, size_t row, size_t from, size_t to) {
    if (to == from)
        return 2;
    LexemeKind first = table->lexeme_at[from]->kind;
    if (row + 1 == table->phrase->count && first != LEXEME_LOCAL && first != LEXEME_GLOBAL)
        return to != table->length;
    int cost = 0, depth = lexeme_nesting(table->lexeme_at[from]->text);
    for (size_t at = end_of_lexeme(table, from); at < to && depth >= 0;
         at = end_of_lexeme(table, at)) {
        cost += cost < REAL / 2 ? 2 : 0;
        depth += lexeme_nesting(table->lexeme_at[at]->text);
    }
    if (depth < 0 || (first == LEXEME_LOCAL && table->lexeme_at[from]->is_decoration))
        return REAL - 1;
    return cost && end_of_group(table, from) == to ? 0 : cost;
}

static void match_regex(const Table *table, size_t row, size_t column) {
    const Term *term = &table->phrase->items[row];
    Offsets ends = reach_from(term->regex ? term->regex->root : NULL, table->line, column);
    bool may_end_in_word = row + 1 == table->phrase->count || term_is_in_word(term + 1);
    for (size_t end = column; end <= table->length; end++)
        if (offsets_have(&ends, end) && (may_end_in_word || is_boundary(table, end)))
            relax(table, row, column, end, EDIT_KEEP,
                  term->kind == TERM_DEFINITION ? cost_to_capture(table, row, column, end) : 0);
}

static bool match_text(const Table *table, size_t row, size_t column, Span text) {
    const char *end = span_after_copy((Span){table->line.start + column, table->line.end}, text);
    if (end)
        relax(table, row, column, (size_t)(end - table->line.start), EDIT_KEEP, 0);
    return end != NULL;
}

/* A use takes its value's text, or else the word or the group that stands in its place. */
static void match_use(const Table *table, size_t row, size_t column) {
    const Term *term = &table->phrase->items[row];
    if (term->kind == TERM_USE)
        match_text(table, row, column, bindings_text(table->bindings, term->value));
    if (column == table->length)
        return;
    const Lexeme *lexeme = table->lexeme_at[column];
    size_t end =
        lexeme->kind > LEXEME_MARK ? end_of_lexeme(table, column) : end_of_group(table, column);
    if (!end)
        return;
    const Regex *shape = term->value->regex;
    Offsets ends = reach_from(shape ? shape->root : NULL, table->line, column);
    bool is_like =
        (!shape || offsets_have(&ends, end)) &&
        (!lexeme->is_decoration || lexeme->kind != LEXEME_KEYWORD) &&
        (term->kind == TERM_USE || !is_boundary(table, column) || lexeme->kind == LEXEME_CONSTANT);
    relax(table, row, column, end, EDIT_KEEP, is_like ? 2 : 5 * REAL);
}

static void fill_cell(const Table *table, size_t row, size_t column) {
    const Term *term = &table->phrase->items[row];
    const Lexeme *lexeme = column < table->length ? table->lexeme_at[column] : NULL;
    bool is_use = term->kind == TERM_USE || (term->kind == TERM_NUMBER && !term->regex);
    if (term_is_space(term) && lexeme && lexeme->kind == LEXEME_SPACE)
        relax(table, row, column, end_of_lexeme(table, column), EDIT_KEEP, 0);
    else if (term->kind == TERM_TEXT)
        match_text(table, row, column, span_of(term->text));
    else if (is_use)
        match_use(table, row, column);
    else
        match_regex(table, row, column);
    bool is_whole = is_boundary(table, column);
    if (lexeme && lexeme->kind > LEXEME_MARK && term_is_in_word(term) && !is_use &&
        (is_whole || (row && term->kind != TERM_TEXT)))
        relax(table, row, column, end_of_lexeme(table, column), EDIT_REPLACE,
              cost_to_replace(term, lexeme));
    if (is_whole)
        relax(table, row, column, column, EDIT_DELETE, cost_to_delete(term));
}

static void fill(const Table *table, bool whole_lines) {
    size_t rows = table->phrase->count;
    for (size_t row = 0; row <= rows; row++) {
        for (size_t column = 0; column <= table->length; column++) {
            if (cell_at(table, row, column)->cost == UNREACHED)
                continue;
            if (column < table->length && is_boundary(table, column) &&
                (whole_lines || (row && row < rows)))
                insert(table, row, column);
            if (row < rows)
                fill_cell(table, row, column);
        }
    }
}

static void trace_back(Fitter *fitter, const Table *table, size_t column) {
    Fit *fit = &fitter->fit;
    size_t row = table->phrase->count;
    *fit = (Fit){fit->edits, .cost = (unsigned)cell_at(table, row, column)->cost / REAL};
    fit->edits.count = 0;
    fit->range.end = table->line.start + column;
    for (const FitCell *cell; !(cell = cell_at(table, row, column))->is_start;
         column = cell->from) {
        row -= cell->edit != EDIT_INSERT;
        Edit edit = {cell->edit,
                     cell->edit == EDIT_INSERT ? NULL : &table->phrase->items[row],
                     cell->from < table->length ? table->lexeme_at[cell->from] : NULL,
                     {table->line.start + cell->from, table->line.start + column}};
        fit->changes_symbol |= edit.term && edit.kind != EDIT_KEEP &&
                               edit.term->kind == TERM_TEXT && edit.term->lexeme == LEXEME_GLOBAL &&
                               edit.term->text[1] &&
                               !are_alike(span_of(edit.term->text), edit.text);
        fit->keeps_something |= edit.kind == EDIT_KEEP && !term_is_space(edit.term);
        vec_push(fitter->arena, &fit->edits, edit);
    }
    fit->range.start = table->line.start + column;
    for (size_t i = 0, j = fit->edits.count; i + 1 < j--; i++) {
        Edit first = fit->edits.items[i];
        fit->edits.items[i] = fit->edits.items[j];
        fit->edits.items[j] = first;
    }
}

static Table prepare(Fitter *fitter, const Phrase *phrase, const OutputLine *line, size_t length) {
    size_t count = (phrase->count + 1) * (length + 1);
    fitter->work += count;
    fitter->lexeme_at.count = 0;
    for (size_t i = 0; fitter->lexeme_at.count < length; i++)
        for (size_t j = span_length(line->lexemes.items[i].text); j; j--)
            vec_push(fitter->arena, &fitter->lexeme_at, &line->lexemes.items[i]);
    if (count > fitter->cells.capacity) {
        fitter->cells.capacity = 2 * count;
        fitter->cells.items = ARENA_ARRAY(fitter->arena, FitCell, 2 * count);
    }
    for (size_t i = 0; i < count; i++)
        fitter->cells.items[i].cost = UNREACHED;
    return (Table){phrase,
                   NULL,
                   {line->span.start, line->span.start + length},
                   length,
                   fitter->lexeme_at.items,
                   fitter->cells.items};
}

size_t fit_reach(const Phrase *phrase, const OutputLine *line) {
    const char *limit =
        line->span.start +
        MIN(span_length(line->span), MIN(REACH_LONGEST_LINE, MOST_CELLS / (phrase->count + 1)));
    for (size_t i = line->lexemes.count; i-- > 0;)
        if (line->lexemes.items[i].text.end <= limit)
            return (size_t)(line->lexemes.items[i].text.end - line->span.start);
    return 0;
}

const Fit *fit_phrase(Fitter *fitter, const Phrase *phrase, const OutputLine *line,
                      const char *from, const Bindings *bindings) {
    size_t length = fit_reach(phrase, line);
    Table table = prepare(fitter, phrase, line, length);
    table.bindings = bindings;
    size_t first = from > line->span.start ? (size_t)(from - line->span.start) : 0;
    if (first > length)
        return NULL;
    for (size_t column = first; column <= (fitter->whole_lines ? first : length); column++)
        if (is_boundary(&table, column) || (phrase->count && phrase->items[0].kind == TERM_TEXT))
            *cell_at(&table, 0, column) =
                (FitCell){is_boundary(&table, column) ? 0 : 2 * REAL, .is_start = true};
    fill(&table, fitter->whole_lines);
    size_t best = length;
    for (size_t column = length; !fitter->whole_lines && column-- > first;) {
        FitCell *cell = cell_at(&table, phrase->count, column);
        if (cell->cost != UNREACHED && !is_boundary(&table, column))
            cell->cost += 3;
        if (cell->cost < cell_at(&table, phrase->count, best)->cost)
            best = column;
    }
    if (cell_at(&table, phrase->count, best)->cost == UNREACHED)
        return NULL;
    trace_back(fitter, &table, best);
    return &fitter->fit;
}

unsigned fit_weight(const Phrase *phrase) {
    unsigned weight = 0;
    for (size_t i = 0; i < phrase->count; i++)
        weight += (unsigned)cost_to_delete(&phrase->items[i]) / REAL;
    return weight;
}

unsigned fit_count_other_values(const Fit *fit, const Bindings *bindings) {
    unsigned count = 0;
    for (const Edit *edit = fit->edits.items; edit < fit->edits.items + fit->edits.count; edit++) {
        if (!edit->term || !edit->term->value || edit->term->kind == TERM_DEFINITION)
            continue;
        Span known = bindings_text(bindings, edit->term->value);
        count += known.start && !names_equal(known, edit->text);
    }
    return count;
}
