/* The words that every format shares. */
#ifndef EXPLAIN_WORDING_H
#define EXPLAIN_WORDING_H

#include "explain/explanation.h"

#define SPECIFICATION_URL "https://clang.llvm.org/docs/AutomaticReferenceCounting.html"

typedef struct {
    const char *number, *title, *anchor;
} SectionName;

const SectionName *wording_section(SpecSection section);

/* What goes before a reason's purpose. */
const char *wording_verb(OperationKind kind);

/* The sentence, with the variable that it concerns and whether it follows a throw. */
const char *wording_reason(Arena *arena, const ExplainedOperation *operation);

/* "balanced by ...; balances ...; REMARK", or "". */
const char *wording_balance(Arena *arena, const ExplainedOperation *operation);

/* "self (strong, offset 32), n (constant)", or "nothing". */
const char *wording_captures(Arena *arena, const ExplainedBlock *block);

/* "12 ARC operations in 3 functions" */
const char *wording_summary(const Explanation *explanation);

/* The text with each control character but tab, and each byte that is not UTF-8, as U+FFFD. */
const char *wording_printable(Arena *arena, const char *text);

#endif
