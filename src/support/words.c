#include "support/words.h"

#include <string.h>

static const char blanks[] = " \t\r\n";

/* Returns what follows the word, or NULL if a quotation is left open. */
static const char *read_word(const char *next, Text *word) {
    char quote = '\0';
    for (; *next && (quote || !strchr(blanks, *next)); next++) {
        bool escapes =
            *next == '\\' && next[1] && quote != '\'' && (!quote || strchr("\"\\$`\n", next[1]));
        if (escapes) {
            if (*++next != '\n')
                text_append_char(word, *next);
        } else if (*next == quote) {
            quote = '\0';
        } else if (!quote && (*next == '\'' || *next == '"')) {
            quote = *next;
        } else {
            text_append_char(word, *next);
        }
    }
    return quote ? NULL : next;
}

bool words_split(Arena *arena, const char *line, StringVec *words) {
    while (*(line += strspn(line, blanks))) {
        if (string_starts_with(line, "\\\n")) {
            line += 2;
            continue;
        }
        Text word = text_new(arena);
        line = read_word(line, &word);
        if (!line)
            return false;
        vec_push(arena, words, word.data);
    }
    return true;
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
