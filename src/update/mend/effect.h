/* What a line of output, or a pattern for one, has to do with ownership. It goes by the text, so
 * any release's IR will do, and so will assembly. */
#ifndef UPDATE_MEND_EFFECT_H
#define UPDATE_MEND_EFFECT_H

#include "match/span.h"

/* From EFFECT_POINTER on, each bears on ownership more than the one before. */
typedef enum {
    EFFECT_UNKNOWN,
    EFFECT_FUNCTION, /* the head of a definition */
    EFFECT_TYPE,     /* the definition of a named type */
    EFFECT_DATA,     /* a global, a declaration, attributes or metadata */
    EFFECT_HINT,     /* a marker for the optimiser or the runtime */
    EFFECT_HARMLESS, /* an instruction that handles no object */
    EFFECT_POINTER,  /* it loads, computes or compares a pointer */
    EFFECT_CONTROL,  /* a terminator, a label or a landing pad */
    EFFECT_STORE,    /* of a pointer */
    EFFECT_CALL,
    EFFECT_ARC,
} Effect;

typedef struct {
    Effect effect;
    /* The first word, after any `%x =` and `tail`; "" if that is no keyword. For the definition
     * of a global or of metadata, its sigil. */
    const char *opcode;
    const char *symbol; /* the first global, without its sigil; or "" */
} Meaning;

Meaning meaning_of(Arena *arena, const char *text);

/* Whether the name, which has no sigil, is one of ARC's entry points or intrinsics. */
bool symbol_is_arc(const char *name);

/* Whether ownership depends on this attribute, flag or metadata being there. */
bool word_bears_on_ownership(const char *word);

/* Whether it is a part of what an instruction does, as a comparison's predicate is. */
bool word_chooses_operation(const char *word);

/* Whether one is the other with the size of its operands spelled out, as jmpq is jmp. */
bool mnemonics_differ_in_suffix(Span a, Span b);

#endif
