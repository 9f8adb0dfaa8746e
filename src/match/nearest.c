/* Approximate matching by dynamic programming (Sellers's variant of edit distance). The pattern
 * becomes a row of cells, each of which takes one byte or, for a repetition, any number of a
 * set's. The table gives the fewest edits for each prefix of the cells to match a text that ends
 * at each byte of the line. Its first row is zero, so a match may start anywhere, and the least
 * entry of its last row is the distance. Tracing back from there finds the first and the last
 * edit, and what lies between them is the part to mark. */
#include "match/nearest.h"

#include <sys/param.h>

enum { MOST_CELLS = 500, LONGEST_LINE = 1000 };

/* One byte of the pattern, or any number of bytes of a set. */
typedef struct {
    char byte;
    const ByteSet *set; /* NULL for `byte` */
    bool repeats;
    const Piece *block; /* the regex or block that the cell is part of; NULL for known text */
} Cell;

struct Template {
    Arena *arena;
    bool ignore_case;
    VEC(Cell) cells;
    /* edits[i][j]: for the first i cells to match a text that ends after j bytes of the line. */
    uint16_t (*edits)[LONGEST_LINE + 1];
};

/* Which cells stand against which bytes. */
typedef struct {
    size_t first_cell, end_cell, first_byte, end_byte;
} Region;

static const ByteSet every_byte = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};

static void add_cell(Template *template, Cell cell) {
    if (template->cells.count < MOST_CELLS)
        vec_push(template->arena, &template->cells, cell);
}

static void add_text(Template *template, Span text) {
    for (const char *at = text.start; at < text.end; at++)
        add_cell(template, (Cell){.byte = *at});
}

static void add_regex(Template *template, const Piece *piece) {
    const RegexStepVec *steps = &piece->regex->steps;
    for (const RegexStep *step = steps->items; step < steps->items + steps->count; step++) {
        for (unsigned i = 0; i < step->least; i++)
            add_cell(template, (Cell){.set = step->set, .block = piece});
        if (step->kind == STEP_RUN && step->most > step->least)
            add_cell(template, (Cell){.set = step->set, .repeats = true, .block = piece});
        else if (step->kind == STEP_AUTOMATON || step->kind == STEP_BACKREFERENCE)
            add_cell(template, (Cell){.set = &every_byte, .repeats = true, .block = piece});
    }
}

Template *template_new(Arena *arena, const Event *event, bool ignore_case) {
    Template *template = ARENA_BOX(arena, Template, .arena = arena, .ignore_case = ignore_case);
    const Pattern *pattern = &event->directive->pattern;
    size_t next = 0;
    for (const Piece *piece = pattern->pieces; piece < pattern->pieces + pattern->count; piece++) {
        if (piece->kind == PIECE_TEXT)
            add_text(template, piece->text);
        else if (next < event->substitutions.count &&
                 event->substitutions.items[next].piece == piece)
            add_text(template, event->substitutions.items[next++].text);
        else if (!piece->regex)
            add_cell(template, (Cell){.set = &every_byte, .repeats = true, .block = piece});
        else if (piece->text.start)
            add_regex(template, piece);
    }
    template->edits = arena_alloc(arena, (template->cells.count + 1) * sizeof *template->edits);
    return template;
}

size_t template_weight(const Template *template) {
    size_t weight = 0;
    for (size_t i = 0; i < template->cells.count; i++)
        weight += !template->cells.items[i].repeats;
    return weight;
}

static bool accepts(const Template *template, const Cell *cell, char byte) {
    if (cell->set)
        return byte_set_has(cell->set, byte);
    return template->ignore_case ? byte_to_lower(byte) == byte_to_lower(cell->byte)
                                 : byte == cell->byte;
}

/* Fills in the table, and returns where the best match ends. */
static size_t align(Template *template, Span line) {
    size_t length = MIN(span_length(line), LONGEST_LINE), best = 0;
    for (size_t i = 0; i < template->cells.count; i++) {
        const Cell *cell = &template->cells.items[i];
        const uint16_t *above = template->edits[i];
        uint16_t *row = template->edits[i + 1];
        row[0] = above[0] + !cell->repeats;
        for (size_t j = 0; j < length; j++) {
            int miss = !accepts(template, cell, line.start[j]);
            row[j + 1] = cell->repeats ? MIN(above[j + 1], row[j] + miss)
                                       : MIN(above[j] + miss, MIN(above[j + 1], row[j]) + 1);
        }
    }
    for (size_t j = 0; j <= length; j++)
        if (template->edits[template->cells.count][j] <=
            template->edits[template->cells.count][best])
            best = j;
    return best;
}

size_t template_distance(Template *template, Span line) {
    size_t end = align(template, line);
    return template->edits[template->cells.count][end];
}

/* Walks the alignment backwards to find what lies between its first edit and its last. */
static Region trace(const Template *template, Span line, size_t j) {
    Region region = {0};
    bool is_last_edit = true;
    for (size_t i = template->cells.count; template->edits[i][j];) {
        const Cell *cell = &template->cells.items[i - 1];
        int here = template->edits[i][j];
        if (is_last_edit)
            region = (Region){.end_cell = i, .end_byte = j};
        int miss = j && !accepts(template, cell, line.start[j - 1]);
        if (!cell->repeats && j && template->edits[i - 1][j - 1] + miss == here) {
            i--;
            j--;
        } else if (template->edits[i - 1][j] + !cell->repeats == here) {
            i--;
        } else {
            j--;
        }
        is_last_edit &= template->edits[i][j] == here;
        region.first_cell = i;
        region.first_byte = j;
    }
    return region;
}

static bool is_in_name(char byte) {
    return byte_is_word(byte) || byte == '%' || byte == '@' || byte == '.';
}

/* Half of a name is hard to read, so both sides grow to whole words. */
static Region widen(const Template *template, Span line, Region region) {
    const Cell *cells = template->cells.items;
    while (region.first_cell && region.first_byte && !cells[region.first_cell - 1].block &&
           is_in_name(line.start[region.first_byte - 1])) {
        region.first_cell--;
        region.first_byte--;
    }
    while (region.end_cell < template->cells.count && !cells[region.end_cell].block &&
           is_in_name(cells[region.end_cell].byte))
        region.end_cell++;
    while (region.end_byte < span_length(line) && is_in_name(line.start[region.end_byte]))
        region.end_byte++;
    return region;
}

static const char *spell(const Template *template, Region region) {
    Text text = text_new(template->arena);
    const Piece *previous = NULL;
    for (size_t i = region.first_cell; i < region.end_cell; i++) {
        const Piece *block = template->cells.items[i].block;
        if (!block)
            text_append_char(&text, template->cells.items[i].byte);
        else if (block != previous && block->kind == PIECE_REGEX)
            text_printf(&text, "{{%.*s}}", SPAN_ARGUMENTS(block->text));
        else if (block != previous)
            text_printf(&text, "[[%s%.*s]]", block->kind == PIECE_NUMERIC ? "#" : "",
                        SPAN_ARGUMENTS(block->text));
        previous = block;
    }
    return text.data;
}

Deviation template_compare(Template *template, Span line) {
    size_t end = align(template, line), edits = template->edits[template->cells.count][end];
    if (!edits)
        return (Deviation){0};
    Region region = widen(template, line, trace(template, line, end));
    return (Deviation){edits,
                       {line.start + region.first_byte, line.start + region.end_byte},
                       spell(template, region)};
}
