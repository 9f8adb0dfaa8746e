/* Tokenising every file would be slow, so each is searched as bytes for the few words that can
 * begin such a pragma. Only at a match that would be refused are its tokens read, to see that the
 * word is in no comment and that conditional compilation keeps it. */
#include "frontend/libclang/pragmas.h"

#include "frontend/libclang/tokens.h"
#include "support/c_token.h"

#include <string.h>

/* A pragma is refused if it has the word, and the mark if one is given. */
static const struct {
    const char *word, *mark, *description;
} invisible_pragmas[] = {
    {"FP_CONTRACT", NULL, "#pragma STDC FP_CONTRACT"},
    {"FENV_ACCESS", "ON", "#pragma STDC FENV_ACCESS"},
    {"FENV_ROUND", NULL, "#pragma STDC FENV_ROUND"},
    {"CX_LIMITED_RANGE", NULL, "#pragma STDC CX_LIMITED_RANGE"},
    {"float_control", NULL, "#pragma float_control"},
    {"fp", "clang", "#pragma clang fp"},
    {"ms_struct", "on", "#pragma ms_struct"},
    {"weak", "=", "#pragma weak with an alias"},
    {"comment", "(", "#pragma comment"},
    {"detect_mismatch", "(", "#pragma detect_mismatch"},
};

static bool has_token(const TokenVec *tokens, const char *text) {
    for (size_t i = 0; i < tokens->count; i++)
        if (token_is(tokens, i, text))
            return true;
    return false;
}

/* `text` is what follows `#pragma`, or the string of a _Pragma. */
static const char *describe_pragma(Importer *im, const char *text) {
    TokenVec tokens = tokens_from_text(im->scratch, text);
    if (token_is(&tokens, 0, "mark") || token_is(&tokens, 0, "region"))
        return NULL;
    /* Only the linkers of other systems are told of a library in this way. */
    if (target_is_darwin(&im->options->target) && token_is(&tokens, 0, "comment") &&
        !has_token(&tokens, "linker"))
        return NULL;
    for (size_t i = 0; i < COUNT(invisible_pragmas); i++)
        if (has_token(&tokens, invisible_pragmas[i].word) &&
            (!invisible_pragmas[i].mark || has_token(&tokens, invisible_pragmas[i].mark)))
            return invisible_pragmas[i].description;
    return NULL;
}

/* Whether the word at that offset is a token that conditional compilation keeps. */
static bool is_active(Importer *im, CXFile file, size_t offset) {
    TokenVec tokens =
        tokens_active(im->scratch, im->source, clang_getLocationForOffset(im->source, file, 0),
                      clang_getLocationForOffset(im->source, file, offset + 1));
    return tokens.count && vec_last(&tokens).offset == offset;
}

/* A word to search for, and where the text that `describe` judges lies after it. */
typedef struct {
    const char *keyword, *skipped, *ends;
    const char *(*describe)(Importer *im, const char *text);
} Search;

/* libclang spells the collector's qualifiers as it does ARC's. */
static const char *describe_collector(Importer *im, const char *text) {
    bool is_ambiguous = im->options->arc || im->options->weak;
    return is_ambiguous && *text == '(' ? "the attribute 'objc_gc' beside ARC or -fobjc-weak"
                                        : NULL;
}

/* A macro may quote its argument to make a pragma of it. */
static const char *describe_quoted_clang(Importer *im, const char *text) {
    return string_starts_with(text, "fp ") ? describe_pragma(im, "clang fp") : NULL;
}

static const Search searches[] = {
    {"STDC ", " ", "\n)", describe_pragma},    {"clang ", " ", "\n)", describe_quoted_clang},
    {"pragma", " \t", "\n/", describe_pragma}, {"_Pragma", " \t(\"", "\n\"", describe_pragma},
    {"objc_gc", " ", ")", describe_collector},
};

/* The text up to one of the ending characters, past continued lines and without comments. */
static const char *text_until(Arena *arena, const char *next, const char *ends) {
    Text text = text_new(arena);
    while (*next) {
        size_t comment = string_starts_with(next, "/*") ? c_comment_length(next) : 0;
        if (comment) {
            text_append_char(&text, ' ');
            next += comment;
        } else if (string_starts_with(next, "\\\n") || string_starts_with(next, "\\\r\n")) {
            next = strchr(next, '\n') + 1;
        } else if (strchr(ends, *next)) {
            break;
        } else {
            text_append_char(&text, *next++);
        }
    }
    return text.data;
}

static void search_file(Importer *im, CXFile file, const Search *search) {
    size_t size, length = strlen(search->keyword);
    const char *contents = clang_getFileContents(im->source, file, &size);
    for (const char *found = contents;
         (found = memmem(found, contents + size - found, search->keyword, length)); found++) {
        const char *text = found + length + strspn(found + length, search->skipped);
        const char *what = search->describe(im, text_until(im->scratch, text, search->ends));
        if (!what || !is_active(im, file, found - contents))
            continue;
        SourceLoc loc =
            import_location(im, clang_getLocationForOffset(im->source, file, found - contents));
        vec_push(
            im->arena, &im->unit->definitions,
            (TopLevel){
                .kind = TOP_UNSUPPORTED, .loc = loc, .unsupported = what, .affects_others = true});
    }
}

static void visit_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack, (void)depth;
    Importer *im = data;
    if (clang_Location_isInSystemHeader(clang_getLocationForOffset(im->source, file, 0)) ||
        !clang_getFileContents(im->source, file, NULL))
        return;
    for (size_t i = 0; i < COUNT(searches); i++)
        search_file(im, file, &searches[i]);
}

void refuse_invisible_pragmas(Importer *im) {
    clang_getInclusions(im->source, visit_file, im);
}
