#include "explain/page.h"
#include "explain/report.h"
#include "explain/wording.h"
#include "support/path.h"

static const char *escaped(Arena *arena, const char *text) {
    Text safe = text_new(arena);
    for (const char *at = wording_printable(arena, text); *at; at++) {
        if (*at == '<' || *at == '>' || *at == '&' || *at == '"')
            text_printf(&safe, "&#%d;", *at);
        else
            text_append_char(&safe, *at);
    }
    return safe.data;
}

static void open_operation(char side, const ExplainedOperation *operation, Text *out) {
    text_printf(out,
                "<div class=\"op\" id=\"%c%zu\" tabindex=\"0\" data-op=\"%zu\" data-balance=\"",
                side, operation->id, operation->id);
    const OperationVec *lists[] = {&operation->balanced_by, &operation->balances};
    for (size_t i = 0; i < COUNT(lists); i++)
        for (size_t j = 0; j < lists[i]->count; j++)
            text_printf(out, "%zu ", lists[i]->items[j]->id);
    text_append(out, "\">");
}

static void write_operation(const ExplainedOperation *operation, Text *out) {
    Arena *arena = out->arena;
    const SectionName *section = wording_section(operation->reason.section);
    open_operation('s', operation, out);
    text_printf(out, "<code>%s</code> %s ", operation_name(operation->kind),
                escaped(arena, wording_reason(arena, operation)));
    text_printf(out, "<a href=\"" SPECIFICATION_URL "#%s\" title=\"%s\">&sect;%s</a>",
                section->anchor, section->title, section->number);
    text_printf(out, "<small>%s</small></div>\n",
                escaped(arena, wording_balance(arena, operation)));
}

static void write_block(const ExplainedBlock *block, Text *out) {
    Arena *arena = out->arena;
    text_printf(out, "<div class=\"block\"><b>block</b> captures %s",
                escaped(arena, wording_captures(arena, block)));
    if (block->note)
        text_printf(out, "<div class=\"note\">Note: %s</div>", escaped(arena, block->note));
    text_append(out, "</div>\n");
}

static void write_line(const ExcerptLine *line, bool follows_gap, Text *out) {
    text_printf(out, "<div class=\"line%s\"><div class=\"code\" data-number=\"%u\">",
                follows_gap ? " gap" : "", line->number);
    text_printf(out, "<code>%s</code></div>", escaped(out->arena, line->text));
    for (size_t i = 0; i < line->blocks.count; i++)
        write_block(line->blocks.items[i], out);
    for (size_t i = 0; i < line->operations.count; i++) {
        if (excerpt_enters_helper(line, i))
            text_printf(out, "<div class=\"helper\">in <code>%s</code></div>",
                        escaped(out->arena, line->operations.items[i]->function->name));
        write_operation(line->operations.items[i], out);
    }
    text_append(out, "</div>\n");
}

static void write_excerpt(const Excerpt *excerpt, Text *out) {
    bool has_begun = false;
    for (size_t i = 0; i < excerpt->lines.count; i++) {
        const ExcerptLine *line = &excerpt->lines.items[i];
        if (!line->is_shown)
            continue;
        if (!has_begun)
            text_printf(out, "<h2>%s</h2>\n", escaped(out->arena, excerpt->file));
        write_line(line, has_begun && !line[-1].is_shown, out);
        has_begun = true;
    }
}

static void write_functions(const Explanation *explanation, Text *out) {
    const OperationVec *operations = &explanation->operations;
    size_t next = 0;
    for (size_t i = 0; i < explanation->functions.count; i++) {
        const ExplainedFunction *function = explanation->functions.items[i];
        for (size_t line = function->ir_start; line < function->ir_end; line++) {
            if (next < operations->count && operations->items[next]->ir_line == line)
                open_operation('i', operations->items[next++], out);
            else
                text_append(out, line == function->ir_start ? "<div class=\"define\">" : "<div>");
            text_printf(out, "%s</div>\n", escaped(out->arena, explanation->ir.items[line]));
        }
    }
}

void explanation_html(const Explanation *explanation, const Excerpts *excerpts, Text *out) {
    const char *title =
        escaped(out->arena,
                explanation->narrowed_to ? explanation->narrowed_to : path_name(explanation->file));
    text_printf(out,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>%s - arcrepro explain</title>\n<style>\n%s</style>\n</head>\n<body>\n",
                title, page_style);
    text_printf(out,
                "<header><h1>%s</h1><p>%s</p>\n"
                "<p><span class=\"key\">chosen</span> <span class=\"key\">balancing</span></p>\n"
                "<p><kbd>j</kbd> <kbd>k</kbd> next, previous &middot; <kbd>b</kbd> balance "
                "&middot; <kbd>&larr;</kbd> <kbd>&rarr;</kbd> other side</p></header>\n",
                title, wording_summary(explanation));
    text_append(out, "<main>\n<section id=\"source\" aria-label=\"Source\">\n");
    for (size_t i = 0; i < excerpts->count; i++)
        write_excerpt(excerpts->items[i], out);
    text_append(out, "</section>\n<section id=\"ir\" aria-label=\"IR\">\n"
                     "<h2>IR, before LLVM's passes</h2>\n");
    write_functions(explanation, out);
    text_printf(out, "</section>\n</main>\n<script>\n%s</script>\n</body>\n</html>\n", page_script);
}
