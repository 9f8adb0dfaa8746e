/* Differences as two columns of text, and as JSON. */
#include "compare/compare.h"
#include "support/terminal.h"

#include <string.h>

enum { NARROWEST_COLUMN = 38, GUTTER_WIDTH = 5, HANGING_INDENT = 6 };

static const char *excerpt_line(const Difference *difference, size_t side, size_t index) {
    const StringVec *excerpt = &difference->excerpts[side];
    return index < excerpt->count ? excerpt->items[index] : "";
}

/* How much of the text fits in a column, broken at a space if there is one late enough. */
static size_t fitting_length(const char *text, size_t room) {
    size_t length = strnlen(text, room + 1);
    if (length <= room)
        return length;
    for (length = room; length > room / 2; length--)
        if (text[length] == ' ')
            return length;
    return room;
}

/* The differing row wraps, so that it is seen whole; rows of context are cut short. */
static void print_row(const CompareStyle *style, const char *from, const char *to, bool differs,
                      Text *out) {
    size_t width = style->width > GUTTER_WIDTH + 2 * NARROWEST_COLUMN
                       ? (style->width - GUTTER_WIDTH) / 2
                       : NARROWEST_COLUMN;
    const char *rest[SIDE_COUNT] = {from, to};
    for (size_t indent = 0; !indent || (differs && (*rest[0] || *rest[1]));
         indent = HANGING_INDENT) {
        text_append(out, differs && !indent ? "> " : "  ");
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            size_t room = width - indent;
            bool is_cut = !differs && strlen(rest[side]) > room;
            size_t length = is_cut ? room - strlen("...") : fitting_length(rest[side], room);
            const char *cell = arena_printf(out->arena, "%*s%.*s%s", length ? (int)indent : 0, "",
                                            (int)length, rest[side], is_cut ? "..." : "");
            text_append_styled(out, style->colour && differs, side ? STYLE_GREEN : STYLE_RED, cell);
            if (!side)
                text_printf(out, "%*s |%s", (int)(width - strlen(cell)), "", *rest[1] ? " " : "");
            rest[side] += length + (rest[side][length] == ' ');
        }
        text_append_char(out, '\n');
    }
}

static void print_difference(const Difference *difference, const CompareStyle *style, Text *out) {
    size_t present = !difference->names[0];
    const char *name = difference->names[present];
    if (difference->role)
        name = arena_printf(out->arena, "%s (%s)", difference->role, name);
    text_printf(out, "%s: ", style->file);
    text_append_styled(out, style->colour, STYLE_BOLD, name);
    if (!difference->names[!present]) {
        text_printf(out, ": only in %s\n\n", style->sides[present]);
        return;
    }
    text_append_char(out, '\n');
    print_row(style, style->sides[0], style->sides[1], false, out);
    for (size_t i = 0; i < difference->excerpts[0].count || i < difference->excerpts[1].count; i++)
        print_row(style, excerpt_line(difference, 0, i), excerpt_line(difference, 1, i),
                  i == difference->context, out);
    text_append_char(out, '\n');
}

void comparison_print(const Comparison *comparison, const CompareStyle *style, Text *out) {
    for (size_t i = 0; i < comparison->differences.count; i++)
        print_difference(&comparison->differences.items[i], style, out);
}

static json_t *side_json(Arena *arena, const Difference *difference, size_t side) {
    if (!difference->names[side])
        return json_null();
    json_t *excerpt = json_array();
    for (size_t i = 0; i < difference->excerpts[side].count; i++)
        json_array_append_new(excerpt, json_text(arena, difference->excerpts[side].items[i]));
    return json_pack("{s:o, s:o, s:o}", "name", json_text(arena, difference->names[side]), "line",
                     json_text(arena, excerpt_line(difference, side, difference->context)),
                     "excerpt", excerpt);
}

json_t *comparison_json(Arena *arena, const Comparison *comparison, const char *file) {
    json_t *array = json_array();
    for (size_t i = 0; i < comparison->differences.count; i++) {
        const Difference *difference = &comparison->differences.items[i];
        json_array_append_new(
            array,
            json_pack("{s:o, s:o, s:b, s:o, s:o, s:o}", "file", json_text(arena, file), "name",
                      json_text(arena, difference->names[!difference->names[0]]), "is_function",
                      difference->is_function, "role", json_text(arena, difference->role), "from",
                      side_json(arena, difference, 0), "to", side_json(arena, difference, 1)));
    }
    return array;
}
