/* One sequence of directives for all of a test's runs. Each run reads in it exactly its own checks,
 * in its own order; those that runs agree on stand once, under a prefix that they share. */
#ifndef UPDATE_SHARE_H
#define UPDATE_SHARE_H

#include "update/checks.h"

typedef struct {
    const CheckGroup *group;
    StringVec prefixes; /* it is written once for each */
    unsigned line;      /* where its function is defined, or 0 */
} SharedGroup;

typedef struct {
    VEC(SharedGroup) groups;
    StringVec unused_prefixes; /* that FileCheck would complain of */
    /* A run that differs from the others and has no prefix to itself, or NULL. If there is one,
     * the groups are incomplete. */
    const CheckedRun *needs_prefix;
} Sharing;

Sharing share_checks(Arena *arena, const CheckedRuns *runs, UpdateLevel level,
                     const UpdateScope *scope);

#endif
