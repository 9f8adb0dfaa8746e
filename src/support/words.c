#include "support/words.h"

#include <string.h>

static bool sees_escape(const WordReader *reader) {
    const char *escaped = reader->quote == '"' ? reader->quoting->escaped_in_double_quotes
                                               : reader->quoting->escaped_in_single_quotes;
    return reader->at[0] == '\\' && reader->at[1] &&
           (!reader->quote || !escaped || strchr(escaped, reader->at[1]));
}

const char *words_read_byte(WordReader *reader) {
    while (*reader->at && (reader->quote || !strchr(reader->quoting->separators, *reader->at))) {
        bool is_escaped = sees_escape(reader);
        const char *byte = reader->at + is_escaped;
        reader->at = byte + 1;
        reader->is_quoted = is_escaped || reader->quote;
        if (!is_escaped && (reader->quote ? *byte == reader->quote : *byte == '"' || *byte == '\''))
            reader->quote = (char)(reader->quote ? '\0' : *byte);
        else if (!is_escaped || *byte != '\n' || !reader->quoting->joins_lines)
            return byte;
    }
    return NULL;
}

bool words_split_as(Arena *arena, const Quoting *quoting, const char *line, StringVec *words) {
    WordReader reader = {.quoting = quoting, .at = line};
    while (*(reader.at += strspn(reader.at, quoting->separators))) {
        if (quoting->joins_lines && string_starts_with(reader.at, "\\\n")) {
            reader.at += 2;
            continue;
        }
        Text word = text_new(arena);
        for (const char *byte; (byte = words_read_byte(&reader));)
            text_append_char(&word, *byte);
        vec_push(arena, words, word.data);
    }
    return !reader.quote;
}

bool words_split(Arena *arena, const char *line, StringVec *words) {
    static const Quoting posix = {" \t\r\n", "", "\"\\$`\n", .joins_lines = true};
    return words_split_as(arena, &posix, line, words);
}

static void append_quoted(Text *line, const char *word) {
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789%+,-./:=@_";
    if (*word && !word[strspn(word, plain)]) {
        text_append(line, word);
        return;
    }
    text_append_char(line, '\'');
    for (; *word; word++) {
        if (*word == '\'')
            text_append(line, "'\\'");
        text_append_char(line, *word);
    }
    text_append_char(line, '\'');
}

const char *words_join(Arena *arena, const StringVec *words) {
    Text line = text_new(arena);
    for (size_t i = 0; i < words->count; i++) {
        if (i)
            text_append_char(&line, ' ');
        append_quoted(&line, words->items[i]);
    }
    return line.data;
}

size_t words_match_flag(const char *pattern, const char *const *words, size_t count,
                        const char **value) {
    const char *word = words[0];
    for (; *word && *word == *pattern && *pattern != '*' && *pattern != ' '; word++)
        pattern++;
    *value = NULL;
    if (*pattern == '*') {
        *value = word;
        return *word ? 1 : 0;
    }
    if (*word)
        return 0;
    if (*pattern != ' ')
        return *pattern ? 0 : 1;
    *value = count > 1 ? words[1] : NULL;
    return pattern[1] == '*' || (*value && string_equal(*value, pattern + 1)) ? 2 : 0;
}

size_t words_match_any(const char *const *patterns, size_t pattern_count, const char *const *words,
                       size_t count, const char **value) {
    size_t taken = 0;
    for (size_t i = 0; i < pattern_count && !taken; i++)
        taken = words_match_flag(patterns[i], words, count, value);
    return taken < count ? taken : count;
}

const char *words_last_value(const StringVec *words, const char *pattern) {
    for (size_t i = words->count; i-- > 0;) {
        const char *value;
        if (words_match_flag(pattern, words->items + i, words->count - i, &value) && value)
            return value;
    }
    return NULL;
}

bool words_find_choice(const char *choices, const char *word, unsigned *position) {
    for (unsigned index = 0;; index++) {
        size_t length = strcspn(choices, "|");
        if (strlen(word) == length && memcmp(word, choices, length) == 0) {
            if (position)
                *position = index;
            return true;
        }
        if (!choices[length])
            return false;
        choices += length + 1;
    }
}
