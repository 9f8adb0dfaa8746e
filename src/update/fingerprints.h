/* The mark's record of the lines that update wrote. Each has a short hash of its kind, its pattern
 * and its function's label; not of its prefix, its spacing or its place, which tools and people
 * change without meaning anything by it. A line that was added or edited has no hash on record. */
#ifndef UPDATE_FINGERPRINTS_H
#define UPDATE_FINGERPRINTS_H

#include "update/test_file.h"

void fingerprints_append(const CheckLine *line, Text *record);

bool fingerprints_are_well_formed(const char *record);

/* Sets `is_generated` for the lines on record, each as often as it is there. */
void fingerprints_recognize(const char *record, TestFile *file);

#endif
