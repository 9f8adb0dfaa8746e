#include "update/mend/lexeme.h"

#include "support/words.h"

static bool is_in_word(char byte) {
    return byte_is_word(byte) || byte == '.' || byte == '$' || byte == '-' || (byte & 0x80);
}

static LexemeKind kind_of_word(Span word) {
    if (span_starts_with(word, "!\""))
        return LEXEME_CONSTANT;
    switch (*word.start) {
    case '%': return LEXEME_LOCAL;
    case '@': return LEXEME_GLOBAL;
    case '#':
    case '!': return LEXEME_REFERENCE;
    default: break;
    }
    Span digits = word;
    if (span_take(&digits, "i") && span_take_count(&digits, &(size_t){0}) && span_is_empty(digits))
        return LEXEME_TYPE;
    char spelled[sizeof "zeroinitializer"] = "";
    if (span_length(word) < sizeof spelled)
        memcpy(spelled, word.start, span_length(word));
    if (words_find_choice("ptr|void|half|float|double|label|x", spelled, NULL))
        return LEXEME_TYPE;
    bool is_name = byte_is_letter(*word.start) || strchr("_.", *word.start);
    return is_name && word.end[-1] != '"' &&
                   !words_find_choice("null|undef|poison|true|false|zeroinitializer", spelled, NULL)
               ? LEXEME_KEYWORD
               : LEXEME_CONSTANT;
}

static const char *end_of_word(Span text, bool *in_quotes) {
    const char *at = text.start;
    if (!*in_quotes) {
        at += *at && strchr("%@#!", *at);
        while (at < text.end && is_in_word(*at))
            at++;
        if (at == text.end || *at != '"')
            return at;
        at++;
    }
    const char *closing = span_find_byte((Span){at, text.end}, '"');
    *in_quotes = !closing;
    return closing ? closing + 1 : text.end;
}

Lexeme lexeme_take(Span *text, bool *in_quotes) {
    bool continues_quotation = *in_quotes;
    Lexeme lexeme = {LEXEME_SPACE, .text = {text->start, span_trim_left(*text).start}};
    if (continues_quotation || span_is_empty(lexeme.text)) {
        lexeme.text.end = end_of_word(*text, in_quotes);
        lexeme.kind = continues_quotation          ? LEXEME_CONSTANT
                      : span_is_empty(lexeme.text) ? LEXEME_MARK
                                                   : kind_of_word(lexeme.text);
        lexeme.text.end += lexeme.kind == LEXEME_MARK;
    }
    text->start = lexeme.text.end;
    return lexeme;
}

int lexeme_nesting(Span text) {
    if (span_length(text) != 1 || !*text.start)
        return 0;
    return (strchr("([{<", *text.start) != NULL) - (strchr(")]}>", *text.start) != NULL);
}
