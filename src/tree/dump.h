/* The tree as text: a node on each line, indented by depth. Expressions show their kind, what
 * distinguishes them within it, their type in quotes, and `lvalue` if they are one. */
#ifndef TREE_DUMP_H
#define TREE_DUMP_H

#include "tree/forward.h"

void tree_dump(const TranslationUnit *unit, Text *out);

#endif
