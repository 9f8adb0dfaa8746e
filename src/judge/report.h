/* Verdicts as JSON, which is what workers pass on, and the text and SARIF that are made from it. */
#ifndef JUDGE_REPORT_H
#define JUDGE_REPORT_H

#include "compile/job.h"
#include "support/json.h"
#include "support/terminal.h"
#include "verify/verify.h"

/* {"file", "configuration", "functions": [{"name", "verdict", "reason", "faults": [...]}]}, which
 * the caller owns. */
json_t *report_file(Arena *arena, const CompileJob *job, const Verification *verification);

/* Functions that a baseline has marked "known" count apart. */
typedef struct {
    size_t functions, sound, faulty, undecided, known;
    const char *sound_name; /* another witness's word for it, or NULL */
} VerdictTally;

void tally_add(VerdictTally *tally, const json_t *file);
Status tally_status(const VerdictTally *tally);

typedef struct {
    bool colour;
    bool lists_sound;
} VerdictStyle;

void report_verdicts(const json_t *file, VerdictStyle style, Text *out);
void report_tally(const VerdictTally *tally, Text *out);

/* Appends the errors and refusals, which say why something has no verdict, each as {"kind",
 * "message", "file", "location"}. One that has no place of its own gets `file`, which may be NULL.
 */
void report_problems(const Diagnostics *diags, const char *file, json_t *problems);

/* Each takes an array of files and one of problems, and returns an object that the caller owns. */
json_t *report_as_json(json_t *files, json_t *problems, const VerdictTally *tally, Status status);
/* `sources` has those that cannot be read again, such as stdin. */
json_t *report_as_sarif(Diagnostics *sources, const json_t *files, const json_t *problems,
                        Status status);

/* The parts that another witness's report has too. `subject` is a function or a fault. */
json_t *report_location(Arena *arena, const CompileJob *job, SourceLoc loc);
json_t *report_story_line(Arena *arena, const CompileJob *job, const StoryLine *line);
void report_heading(Text *out, bool colour, const json_t *file, const json_t *subject,
                    const char *verdict, Style style);
void report_story(Text *out, bool colour, const json_t *story);

/* For reading reports: "" stands for what is missing. */
const char *report_string(const json_t *object, const char *key);
/* The function's name, with the file's configuration if it has several. */
const char *report_title(Arena *arena, const json_t *file, const json_t *function);
/* Says who introduced the fault; NULL if nobody asked. */
const char *report_origin(Arena *arena, const json_t *fault);
bool report_is_known(const json_t *fault_or_function);

#endif
