/* The folder that a report is written to. Each file ends with a checksum of the rest, so one that
 * we wrote and nobody has changed can be told from a user's. Only those are replaced or removed.
 * Each function reports its failures, and then returns false. */
#ifndef REPORT_FOLDER_H
#define REPORT_FOLDER_H

#include "support/diag.h"

typedef enum { PART_REDUCED, PART_TEST, PART_SCRIPT, PART_ISSUE, PART_COUNT } ReportPart;

const char *report_part_name(ReportPart part);

/* Whether a report on that input would lose nothing. It changes nothing. */
bool folder_can_take_report(const char *folder, const char *input, Diagnostics *diags);

/* A part that is NULL is left out, and an earlier report's is removed. */
bool folder_write_report(const char *folder, const char *const texts[PART_COUNT],
                         Diagnostics *diags);

#endif
