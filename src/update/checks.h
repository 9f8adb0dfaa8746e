/* The directives that describe one run's IR, before they have a prefix or a place. */
#ifndef UPDATE_CHECKS_H
#define UPDATE_CHECKS_H

#include "match/directive.h"
#include "update/runs.h"
#include "update/scope.h"
#include "update/update.h"

typedef struct {
    DirectiveKind kind;
    const char *pattern;
} Check;

/* The checks of one function, or of one line of data. */
typedef struct {
    const char *symbol; /* NULL for data */
    VEC(Check) checks;
} CheckGroup;

typedef VEC(CheckGroup) CheckGroups;

/* The groups come in the order of the IR. `prefixes` are all that the file uses. Only a partial
 * scope leaves groups out. */
CheckGroups checks_for_run(Arena *arena, const CheckedRun *run, UpdateLevel level,
                           const UpdateScope *scope, const StringVec *prefixes);

bool check_groups_equal(const CheckGroup *a, const CheckGroup *b);

#endif
