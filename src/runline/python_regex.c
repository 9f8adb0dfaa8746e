/* The two dialects differ most between brackets, where POSIX has no escapes. So each class is read
 * into a set of characters, and written out again member by member. Lazy repetition becomes greedy,
 * which changes what is captured but not what matches. */
#include "runline/python_regex.h"

#include <ctype.h>
#include <string.h>

enum { ASCII_COUNT = 128 };

typedef struct {
    bool has[ASCII_COUNT];
} CharacterSet;

static const char needs_python[] =
    "a regular expression that needs a lit configuration, for Python";

/* For the letter of \d, \s, \w or a complement of one. */
static bool add_named_class(CharacterSet *set, char letter) {
    int name = tolower((unsigned char)letter);
    if (name != 'd' && name != 's' && name != 'w')
        return false;
    for (int c = 1; c < ASCII_COUNT; c++) {
        bool is_member = name == 'd'   ? isdigit(c)
                         : name == 's' ? isspace(c)
                                       : isalnum(c) || c == '_';
        set->has[c] |= is_member == (name == letter);
    }
    return true;
}

/* `]` can only come first and `-` last. NUL's neighbour keeps `^` from the front. */
static void append_set(Text *out, const CharacterSet *set, bool negated) {
    text_append(out, set->has[']'] != negated ? "[]\001" : "[\001");
    for (int c = 2; c < ASCII_COUNT; c++)
        if (set->has[c] != negated && c != ']' && c != '-')
            text_append_char(out, (char)c);
    text_append(out, set->has['-'] != negated ? "-]" : "]");
}

/* Returns -1 for what is not a plain or escaped ASCII character. */
static int read_member(const char **cursor) {
    bool escaped = **cursor == '\\';
    int c = (unsigned char)(*cursor)[escaped];
    if (!c || c >= ASCII_COUNT || (escaped && isalnum(c)))
        return -1;
    *cursor += 1 + escaped;
    return c;
}

/* Starts after the `[`. Returns what follows the class, or NULL. */
static const char *append_class(Text *out, const char *at) {
    CharacterSet set = {0};
    bool negated = *at == '^';
    at += negated;
    do {
        if (*at == '\\' && add_named_class(&set, at[1])) {
            at += 2;
            continue;
        }
        int first = read_member(&at), last = first;
        if (first >= 0 && *at == '-' && at[1] != ']') {
            at++;
            last = read_member(&at);
        }
        if (first < 0 || last < first)
            return NULL;
        for (int c = first; c <= last; c++)
            set.has[c] = true;
    } while (*at != ']');
    append_set(out, &set, negated);
    return at + 1;
}

/* Starts after the backslash. Returns what follows the escape, or NULL. */
static const char *append_escape(Text *out, const char *at) {
    CharacterSet set = {0};
    if (add_named_class(&set, *at))
        append_set(out, &set, false);
    else if (*at == 'A' || *at == 'Z')
        text_append(out, *at == 'A' ? "^" : "$");
    else if (*at && strchr("bB^$.*+?()[{|\\", *at))
        text_printf(out, "\\%c", *at);
    else if (*at && !isalnum((unsigned char)*at))
        text_append_char(out, *at);
    else
        return NULL;
    return at + 1;
}

const char *python_regex_append(Text *out, const char *pattern) {
    if (!*pattern)
        return "an empty regular expression";
    text_append_char(out, '(');
    for (const char *at = pattern; *at;) {
        if (*at == '[') {
            at = append_class(out, at + 1);
        } else if (*at == '\\') {
            at = append_escape(out, at + 1);
        } else if (string_starts_with(at, "(?")) {
            text_append_char(out, '(');
            at = at[2] == ':' ? at + 3 : NULL;
        } else {
            text_append_char(out, *at);
            at += strchr("*+?}", *at) && at[1] == '?' ? 2 : 1;
        }
        if (!at)
            return needs_python;
    }
    text_append_char(out, ')');
    return NULL;
}
