/* FileCheck's command line as plain data. */
#ifndef MATCH_SETTINGS_H
#define MATCH_SETTINGS_H

#include "match/filecheck.h"

/* In both, of two values that are given, the one listed later here wins. */
typedef enum { DUMP_UNSET, DUMP_NEVER, DUMP_FAIL, DUMP_ALWAYS, DUMP_HELP } DumpMode;
typedef enum {
    FILTER_UNSET,
    FILTER_ERROR,
    FILTER_ANNOTATION,
    FILTER_ANNOTATION_FULL,
    FILTER_ALL,
} DumpFilter;

typedef struct {
    const char *check_file, *input_file; /* "-" is stdin; there may be no check file */
    StringVec check_prefixes, comment_prefixes, implicit_nots, definitions;
    bool has_default_check_prefix, has_default_comment_prefixes;
    bool allow_dag_overlap, allow_empty, allow_unused_prefixes, enable_var_scope, ignore_case;
    bool match_full_lines, strict_whitespace;
    bool verbose, very_verbose, colour, readable, strict, no_warnings, help, version;
    DumpMode dump;
    DumpFilter dump_filter;
    size_t dump_context;
    bool unused_flag; /* for options that are accepted and change nothing */
    const char *unused_text;
} Settings;

/* Reads FILECHECK_OPTS and then the arguments, and fills in the defaults. Returns false after
 * writing complaints to `err`; the options that were understood are set even so. */
bool settings_parse(Settings *settings, const FilecheckRequest *request, Text *err);

/* The words of a command line that are neither its program nor its files. */
StringVec settings_options(Arena *arena, const Settings *settings, const StringVec *words);

/* The settings of such options, which have been parsed before. */
Settings settings_of_options(Arena *arena, const StringVec *given);

/* Whether each prefix is well formed and given once. */
bool settings_check_prefixes(const Settings *settings, Text *err);

void settings_print_help(const char *program, Text *out);

#endif
