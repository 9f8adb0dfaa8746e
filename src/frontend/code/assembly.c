/* GNU C's asm statement. */
#include "frontend/code/code.h"

#include <string.h>

/* Notes where each line after the first begins in the string token. `starts_line` carries over from
 * one token to the next. Fails on an escape that is longer than two characters. */
static bool note_lines(Importer *im, Assembly *assembly, SpelledToken string, bool *starts_line) {
    for (unsigned i = 1; string.text[i] != '"'; i++) {
        if (*starts_line)
            vec_push(im->arena, &assembly->line_offsets, string.offset + i);
        bool is_escape = string.text[i] == '\\';
        i += is_escape;
        if (is_escape && !strchr("ntr\\\"'", string.text[i]))
            return false;
        *starts_line = is_escape && string.text[i] == 'n';
    }
    return true;
}

static bool is_written_in_main_file(Importer *im, CXCursor cursor) {
    CXFile file;
    unsigned expansion, spelling;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, &expansion);
    clang_getSpellingLocation(clang_getCursorLocation(cursor), NULL, NULL, NULL, &spelling);
    return clang_File_isEqual(file, im->main_file) && expansion == spelling;
}

/* The IR gives the place of each line by the number that clang has for it. Only in the main file,
 * outside macros, does that number follow from the text. */
static bool locate_lines(Importer *im, CXCursor cursor, Assembly *assembly) {
    TokenVec tokens = tokens_through(im->scratch, cursor, ")");
    size_t first = 0;
    while (first < tokens.count && !token_is(&tokens, first, "("))
        first++;
    first++;
    if (!is_written_in_main_file(im, cursor) || first >= tokens.count ||
        *tokens.items[first].text != '"')
        return false;
    vec_push(im->arena, &assembly->line_offsets, tokens.items[first].offset);
    bool starts_line = false;
    size_t next = first;
    for (; *tokens.items[next].text == '"'; next++)
        if (!note_lines(im, assembly, tokens.items[next], &starts_line))
            return false;
    return strchr(":)", *tokens.items[next].text);
}

typedef unsigned OperandQuery(CXCursor, unsigned, CXString *, CXCursor *);

static AsmOperandVec import_operands(Importer *im, CXCursor cursor, OperandQuery *query) {
    AsmOperandVec operands = {0};
    CXString constraint;
    CXCursor value;
    for (unsigned i = 0; query(cursor, i, &constraint, &value); i++)
        vec_push(
            im->arena, &operands,
            (AsmOperand){string_take(im->arena, constraint), import_expr(im, value, USE_OPERAND)});
    return operands;
}

const char *import_assembly(Importer *im, CXCursor cursor, Assembly *assembly) {
    if (cursor.kind == CXCursor_MSAsmStmt)
        return "Microsoft's inline assembly";
    if (clang_Cursor_isGCCAssemblyHasGoto(cursor))
        return "asm goto";
    if (!locate_lines(im, cursor, assembly))
        return "inline assembly that is not written out in the main file";
    assembly->text = string_take(im->arena, clang_Cursor_getGCCAssemblyTemplate(cursor));
    assembly->is_volatile = clang_Cursor_isGCCAssemblyVolatile(cursor);
    assembly->outputs = import_operands(im, cursor, clang_Cursor_getGCCAssemblyOutput);
    assembly->inputs = import_operands(im, cursor, clang_Cursor_getGCCAssemblyInput);
    for (unsigned i = 0; i < clang_Cursor_getGCCAssemblyNumClobbers(cursor); i++)
        vec_push(im->arena, &assembly->clobbers,
                 string_take(im->arena, clang_Cursor_getGCCAssemblyClobber(cursor, i)));
    return NULL;
}
