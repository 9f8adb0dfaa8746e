#include "update/mend/effect.h"

#include "ir/runtime_table.h"
#include "support/words.h"
#include "update/mend/lexeme.h"

static const struct {
    const char *opcodes;
    Effect with_pointer, without;
} opcode_effects[] = {
    {"define", EFFECT_FUNCTION, EFFECT_FUNCTION},
    {"type", EFFECT_TYPE, EFFECT_TYPE},
    {"declare|attributes", EFFECT_DATA, EFFECT_DATA},
    {"call|invoke|callq|calll|bl|blr|blx|blraa|blraaz", EFFECT_CALL, EFFECT_CALL},
    {"store|atomicrmw|cmpxchg", EFFECT_STORE, EFFECT_HARMLESS},
    {"getelementptr|inttoptr|ptrtoint", EFFECT_POINTER, EFFECT_POINTER},
    {"load|phi|select|icmp|extractvalue|insertvalue|bitcast|addrspacecast|freeze", EFFECT_POINTER,
     EFFECT_HARMLESS},
    {"ret|br|switch|indirectbr|unreachable|resume|landingpad|cleanup|catch|to|cleanuppad|"
     "cleanupret|catchpad|catchret|catchswitch|retq|retl|jmp|jmpq|je|jne|b|cbz|cbnz|tbz|tbnz",
     EFFECT_CONTROL, EFFECT_CONTROL},
    {"alloca|add|sub|mul|udiv|sdiv|urem|srem|shl|lshr|ashr|and|or|xor|fneg|fadd|fsub|fmul|fdiv|"
     "frem|fcmp|trunc|zext|sext|fptrunc|fpext|fptoui|fptosi|uitofp|sitofp|extractelement|"
     "insertelement|shufflevector",
     EFFECT_HARMLESS, EFFECT_HARMLESS},
};

bool symbol_is_arc(const char *name) {
    name += string_starts_with(name, "_objc_") || string_starts_with(name, "__Block_");
    OperationKind kind = runtime_call_find(name).kind;
    return operation_is_arc(kind) || kind == OP_KEEP_ALIVE;
}

bool word_bears_on_ownership(const char *word) {
    return strstr(word, "clang.") || strstr(word, "imprecise") || strstr(word, "objc_arc") ||
           words_find_choice("tail|notail|musttail|extern_weak|nonlazybind|returned", word, NULL);
}

bool word_chooses_operation(const char *word) {
    return words_find_choice("invoke|eq|ne|ugt|uge|ult|ule|sgt|sge|slt|sle|oeq|one|ogt|oge|olt|ole|"
                             "ord|ueq|une|uno|atomic|volatile",
                             word, NULL);
}

bool mnemonics_differ_in_suffix(Span a, Span b) {
    enum { SHORTEST_STEM = 3 }; /* b and bl are two instructions */
    if (span_length(a) > span_length(b))
        return mnemonics_differ_in_suffix(b, a);
    const char *rest = span_after_copy(b, a);
    return span_length(a) >= SHORTEST_STEM && rest && rest + 1 == b.end && strchr("bwlq", *rest);
}

static Effect effect_of_call(const char *callee, const char *text) {
    RuntimeCall call = runtime_call_find(callee);
    if (call.kind == OP_MARKER || (call.traits & CALL_MARKS_LIFETIME) ||
        strstr(text, "marker for objc_"))
        return EFFECT_HINT;
    unsigned reaches_objects =
        CALL_COPIES_BYTES | CALL_FILLS_BYTES | CALL_USES_OBJECTS | CALL_WRITES_MEMORY;
    return (call.traits & CALL_IS_INTRINSIC) && !(call.traits & reaches_objects) ? EFFECT_HARMLESS
                                                                                 : EFFECT_CALL;
}

typedef struct {
    Meaning meaning;
    const char *operands; /* the text after the opcode */
    bool names_arc, names_runtime;
} Reading;

static Reading read_words(Arena *arena, const char *text) {
    const char *equals = strstr(text, "= "), *space = strchr(text, ' ');
    Span rest = span_of(equals && (equals == text || equals == space + 1) ? equals + 2 : text);
    Reading reading = {.meaning.symbol = "", .operands = ""};
    for (bool in_quotes = false; !span_is_empty(rest) && *rest.start != ';';) {
        Lexeme lexeme = lexeme_take(&rest, &in_quotes);
        if (lexeme.kind == LEXEME_SPACE)
            continue;
        const char *word = arena_strndup(arena, lexeme.text.start, span_length(lexeme.text));
        if (!reading.meaning.opcode && !words_find_choice("tail|notail|musttail", word, NULL)) {
            reading.meaning.opcode = lexeme.kind == LEXEME_KEYWORD ? word : "";
            reading.operands = rest.start + strspn(rest.start, " ");
        }
        word += lexeme.kind == LEXEME_GLOBAL;
        if (lexeme.kind == LEXEME_GLOBAL && !*reading.meaning.symbol)
            reading.meaning.symbol = word;
        reading.names_arc |= symbol_is_arc(word);
        reading.names_runtime |= string_starts_with(word + (*word == '_'), "objc_");
    }
    if (!reading.meaning.opcode)
        reading.meaning.opcode = "";
    return reading;
}

/* The type that comes first says what a load or a store moves. A pattern may leave it open. */
static bool may_handle_pointer(const char *operands) {
    Span rest = span_of(operands);
    while (!span_is_empty(rest)) {
        Lexeme lexeme = lexeme_take(&rest, &(bool){false});
        if (lexeme.kind == LEXEME_TYPE)
            return span_equal(lexeme.text, span_of("ptr")) || span_starts_with(rest, "*") ||
                   span_starts_with(rest, " (");
        if (lexeme.kind != LEXEME_SPACE && lexeme.kind != LEXEME_KEYWORD)
            break;
    }
    return true;
}

static bool defines_global(const char *text) {
    return (*text == '@' || *text == '!') && strstr(text, " = ");
}

static Effect effect_of(const Reading *reading, const char *text) {
    const Meaning *meaning = &reading->meaning;
    if (defines_global(text))
        return EFFECT_DATA;
    Effect effect =
        *reading->operands == ':' || string_equal(text, "}") ? EFFECT_CONTROL : EFFECT_UNKNOWN;
    for (size_t i = 0; i < COUNT(opcode_effects); i++)
        if (words_find_choice(opcode_effects[i].opcodes, meaning->opcode, NULL))
            effect = may_handle_pointer(reading->operands) ? opcode_effects[i].with_pointer
                                                           : opcode_effects[i].without;
    if (effect == EFFECT_FUNCTION || effect == EFFECT_DATA)
        return effect;
    if (reading->names_arc)
        return EFFECT_ARC;
    bool may_be_call = effect == EFFECT_UNKNOWN || effect == EFFECT_CONTROL;
    if (effect == EFFECT_CALL || (may_be_call && reading->names_runtime) ||
        (effect == EFFECT_UNKNOWN && *meaning->symbol && strchr(text, '(')))
        return effect_of_call(meaning->symbol, text);
    return effect;
}

Meaning meaning_of(Arena *arena, const char *text) {
    text += strspn(text, " \t");
    Reading reading = read_words(arena, text);
    reading.meaning.effect = effect_of(&reading, text);
    if (defines_global(text)) {
        Span name = lexeme_take(&(Span){text, strchr(text, '\0')}, &(bool){false}).text;
        reading.meaning.opcode = *text == '@' ? "@" : "!";
        reading.meaning.symbol =
            *text == '@' ? arena_strndup(arena, name.start + 1, span_length(name) - 1) : "";
    }
    return reading.meaning;
}
