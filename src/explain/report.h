/* An explanation in each of its forms. What comes from the user's files stays text in each. */
#ifndef EXPLAIN_REPORT_H
#define EXPLAIN_REPORT_H

#include "explain/excerpt.h"

/* The source, with each operation under its line. */
void explanation_text(const Explanation *explanation, const Excerpts *excerpts, bool colour,
                      Text *out);

/* The module's IR, with each operation's reason as a comment on its line. */
void explanation_ir(const Explanation *explanation, Text *out);

void explanation_json(const Explanation *explanation, Text *out);

/* One page that needs nothing else. */
void explanation_html(const Explanation *explanation, const Excerpts *excerpts, Text *out);

#endif
