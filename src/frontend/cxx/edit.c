/* Three things have no cursors: the explicit instantiation of a function or a variable
 * (templates.c), a lambda that is converted to a block where it stands, and the first statement in
 * the header of a `switch` or a range-based `for`. A file that has any is parsed again with text
 * added, and that parse is the one imported. No line moves. The lambda becomes the right side of a
 * comma, so that it is converted by a call, which shows it:
 *
 *     later([x] { use(x); });    becomes    later(((void)"arcrepro: in place", [x] { use(x); }));
 *     switch (id x; n)           becomes    if (id x; !"arcrepro: in place"); else switch ( n)
 */
#include "frontend/cxx/classes.h"

#include <stdlib.h>
#include <string.h>

#define IN_PLACE_MARK "\"arcrepro: in place\""

static int compare_edits(const void *a, const void *b) {
    const Edit *left = a, *right = b;
    if (left->file != right->file)
        return (uintptr_t)left->file < (uintptr_t)right->file ? -1 : 1;
    return left->offset != right->offset
               ? (left->offset > right->offset) - (left->offset < right->offset)
               : strcmp(left->text, right->text);
}

static UnsavedFiles edited_files(Importer *im, Edits edits) {
    qsort(edits.items, edits.count, sizeof *edits.items, compare_edits);
    UnsavedFiles files = {0};
    for (size_t i = 0; i < edits.count;) {
        CXFile file = edits.items[i].file;
        size_t size = 0, copied = 0;
        const char *text = clang_getFileContents(im->source, file, &size);
        Text copy = text_new(im->scratch);
        for (size_t first = i; i < edits.count && edits.items[i].file == file; i++) {
            if (i > first && !compare_edits(&edits.items[i - 1], &edits.items[i]))
                continue; /* a macro or a template is met once for each use */
            text_append_bytes(&copy, text + copied, edits.items[i].offset - copied);
            text_append(&copy, edits.items[i].text);
            copied = edits.items[i].offset + edits.items[i].removed;
        }
        text_append_bytes(&copy, text + copied, size - copied);
        const char *name = clang_File_isEqual(file, im->main_file)
                               ? parse_input_name(im->options)
                               : string_take(im->scratch, clang_getFileName(file));
        vec_push(im->scratch, &files, (struct CXUnsavedFile){name, copy.data, copy.length});
    }
    for (size_t i = 0; i < im->edited.count; i++)
        if (!parse_has_file(&files, im->edited.items[i].Filename))
            vec_push(im->scratch, &files, im->edited.items[i]);
    return files;
}

CXTranslationUnit cxx_parse_edited(Importer *im, Edits edits) {
    return parse_source(im->scratch, im->index, im->options,
                        (ParseOverrides){.files = edited_files(im, edits)});
}

typedef struct {
    Importer *im;
    Edits edits;
    bool has_assembly; /* which records offsets into the file, and those would move */
} Search;

static void enclose_lambda(Search *search, CXCursor block) {
    Importer *im = search->im;
    TokenVec tokens = tokens_through(im->scratch, block, "}");
    CXFile file;
    clang_getSpellingLocation(clang_getCursorLocation(block), &file, NULL, NULL, NULL);
    if (!file || !token_is(&tokens, 0, "["))
        return;
    vec_push(im->scratch, &search->edits,
             (Edit){file, tokens.items[0].offset, .text = "((void)" IN_PLACE_MARK ", "});
    vec_push(im->scratch, &search->edits, (Edit){file, vec_last(&tokens).offset + 1, .text = ")"});
}

static void move_first_statement(Search *search, CXCursor statement) {
    Importer *im = search->im;
    TokenVec tokens = tokens_through(im->scratch, statement, ")");
    size_t end = cxx_first_semicolon(&tokens);
    CXFile file;
    clang_getSpellingLocation(clang_getCursorLocation(statement), &file, NULL, NULL, NULL);
    if (!file || !end)
        return;
    const char *keyword = tokens.items[0].text;
    vec_push(im->scratch, &search->edits,
             (Edit){file, tokens.items[0].offset, "if", strlen(keyword)});
    vec_push(im->scratch, &search->edits,
             (Edit){file, tokens.items[end].offset + 1,
                    .text = arena_printf(im->scratch, " !" IN_PLACE_MARK "); else %s (", keyword)});
}

static enum CXChildVisitResult search_code(CXCursor cursor, CXCursor parent, CXClientData data) {
    Search *search = data;
    if (parent.kind == CXCursor_TranslationUnit &&
        (!clang_isDeclaration(cursor.kind) ||
         clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))))
        return CXChildVisit_Continue;
    search->has_assembly |= cursor.kind == CXCursor_GCCAsmStmt;
    if (cursor.kind == CXCursor_BlockExpr &&
        string_equal(token_at(search->im->scratch, cursor), "[") &&
        clang_getCursorSemanticParent(cursor).kind != CXCursor_ConversionFunction)
        enclose_lambda(search, cursor);
    if (cursor.kind == CXCursor_SwitchStmt || cursor.kind == CXCursor_CXXForRangeStmt)
        move_first_statement(search, cursor);
    return CXChildVisit_Recurse;
}

static bool has_errors(CXTranslationUnit unit) {
    bool found = false;
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        found |= clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
        clang_disposeDiagnostic(diagnostic);
    }
    return found;
}

/* A lambda that was hidden may hide another, so this goes on until none is left. */
void cxx_reveal(Importer *im) {
    for (bool is_first = true; is_cxx(im); is_first = false) {
        Search search = {.im = im};
        clang_visitChildren(clang_getTranslationUnitCursor(im->source), search_code, &search);
        if (is_first) {
            cxx_probe_instantiations(im, &search.edits);
            cxx_probe_exception_specifications(im, &search.edits);
        }
        if (!search.edits.count || search.has_assembly)
            return;
        UnsavedFiles files = edited_files(im, search.edits);
        CXTranslationUnit unit =
            parse_source(im->scratch, im->index, im->options, (ParseOverrides){.files = files});
        bool is_usable = unit && !has_errors(unit);
        clang_disposeTranslationUnit(is_usable ? im->source : unit);
        if (!is_usable)
            return;
        im->source = unit;
        im->edited = files;
        im->main_file = clang_getFile(unit, parse_input_name(im->options));
    }
}

bool cxx_marks_moved_header(Importer *im, CXCursor condition) {
    while (condition.kind == CXCursor_UnexposedExpr || condition.kind == CXCursor_UnaryOperator) {
        CursorVec inner = cursor_operands(im->scratch, condition);
        condition = inner.count == 1 ? inner.items[0] : clang_getNullCursor();
    }
    return condition.kind == CXCursor_StringLiteral &&
           string_equal(cursor_name(im->scratch, condition), IN_PLACE_MARK);
}

CXCursor cxx_lambda_in_place(Importer *im, CXCursor object) {
    while (object.kind == CXCursor_UnexposedExpr || object.kind == CXCursor_ParenExpr) {
        CursorVec inner = cursor_operands(im->scratch, object);
        object = inner.count == 1 ? inner.items[0] : clang_getNullCursor();
    }
    CursorVec sides = object.kind == CXCursor_BinaryOperator ? cursor_operands(im->scratch, object)
                                                             : (CursorVec){0};
    CXCursor mark = sides.count && sides.items[0].kind == CXCursor_CStyleCastExpr
                        ? cursor_child_of_kind(sides.items[0], CXCursor_StringLiteral)
                        : clang_getNullCursor();
    return !clang_Cursor_isNull(mark) && string_equal(cursor_name(im->scratch, mark), IN_PLACE_MARK)
               ? sides.items[1]
               : clang_getNullCursor();
}

bool cxx_is_block(Importer *im, CXCursor cursor) {
    return cursor.kind == CXCursor_BlockExpr ||
           (cursor.kind == CXCursor_BinaryOperator &&
            !clang_Cursor_isNull(cxx_lambda_in_place(im, cursor)));
}
