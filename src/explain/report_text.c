#include "explain/report.h"
#include "explain/wording.h"
#include "support/terminal.h"

typedef struct {
    Arena *arena;
    bool colour;
    Text *out;
} Printer;

static void print(const Printer *printer, Style style, const char *text) {
    text_append_styled(printer->out, printer->colour, style,
                       wording_printable(printer->arena, text));
}

static void begin_remark(const Printer *printer, int depth) {
    print(printer, STYLE_DIM, "      :");
    text_printf(printer->out, "%*s", 3 + 2 * depth, "");
}

static void print_block(const Printer *printer, const ExplainedBlock *block) {
    begin_remark(printer, 1);
    print(printer, STYLE_GREEN, "block");
    text_printf(printer->out, " captures %s\n",
                wording_printable(printer->arena, wording_captures(printer->arena, block)));
    if (!block->note)
        return;
    begin_remark(printer, 2);
    print(printer, STYLE_YELLOW, arena_printf(printer->arena, "note: %s", block->note));
    text_append_char(printer->out, '\n');
}

static void print_operation(const Printer *printer, const ExplainedOperation *operation,
                            int depth) {
    Arena *arena = printer->arena;
    begin_remark(printer, depth);
    print(printer, STYLE_CYAN, operation_name(operation->kind));
    text_printf(printer->out, "  %s  ", wording_printable(arena, wording_reason(arena, operation)));
    print(printer, STYLE_DIM,
          arena_printf(arena, "[ARC %s]", wording_section(operation->reason.section)->number));
    text_append_char(printer->out, '\n');
    const char *balance = wording_balance(arena, operation);
    if (!*balance)
        return;
    begin_remark(printer, depth + 1);
    print(printer, STYLE_DIM, balance);
    text_append_char(printer->out, '\n');
}

static void print_line(const Printer *printer, const ExcerptLine *line) {
    print(printer, STYLE_DIM,
          arena_printf(printer->arena, "%5u |%s", line->number, *line->text ? " " : ""));
    print(printer, STYLE_BOLD, line->text);
    text_append_char(printer->out, '\n');
    for (size_t i = 0; i < line->blocks.count; i++)
        print_block(printer, line->blocks.items[i]);
    for (size_t i = 0; i < line->operations.count; i++) {
        const ExplainedFunction *function = line->operations.items[i]->function;
        if (excerpt_enters_helper(line, i)) {
            begin_remark(printer, 1);
            print(printer, STYLE_GREEN, arena_printf(printer->arena, "in %s", function->name));
            text_append_char(printer->out, '\n');
        }
        print_operation(printer, line->operations.items[i], function->record->body ? 1 : 2);
    }
}

static void print_excerpt(const Printer *printer, const Excerpt *excerpt) {
    const ExcerptLine *previous = NULL;
    for (size_t i = 0; i < excerpt->lines.count; i++) {
        const ExcerptLine *line = &excerpt->lines.items[i];
        if (!line->is_shown)
            continue;
        if (!previous)
            print(printer, STYLE_BOLD, excerpt->file);
        if (!previous || previous + 1 != line)
            text_append_char(printer->out, '\n');
        print_line(printer, line);
        previous = line;
    }
    if (previous)
        text_append_char(printer->out, '\n');
}

void explanation_text(const Explanation *explanation, const Excerpts *excerpts, bool colour,
                      Text *out) {
    Printer printer = {explanation->arena, colour, out};
    for (size_t i = 0; i < excerpts->count; i++)
        print_excerpt(&printer, excerpts->items[i]);
    text_printf(out, "%s\n", wording_summary(explanation));
}

void explanation_ir(const Explanation *explanation, Text *out) {
    Arena *arena = explanation->arena;
    const char **comments = ARENA_ARRAY(arena, const char *, explanation->ir.count);
    for (size_t i = 0; i < explanation->operations.count; i++) {
        const ExplainedOperation *operation = explanation->operations.items[i];
        comments[operation->ir_line] = arena_printf(
            arena, "%u:%u %s [ARC %s]", operation->loc.line, operation->loc.column,
            wording_reason(arena, operation), wording_section(operation->reason.section)->number);
    }
    for (size_t i = 0; i < explanation->ir.count; i++) {
        text_append(out, explanation->ir.items[i]);
        if (comments[i])
            text_printf(out, " ; %s", wording_printable(arena, comments[i]));
        text_append_char(out, '\n');
    }
}
