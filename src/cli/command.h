/* The program's commands and the option parser that they share. Options take `--x v` and
 * `--x=v` (`-j 2` and `-j2`), before or after the operands; `--` ends them. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "support/diag.h"

typedef struct {
    const char *name;
    const char *summary;  /* one line, for the list of commands */
    const char *usage;    /* what follows the name */
    const char *examples; /* whole lines */
    /* Gets the words from the command's name on, and returns the exit status. */
    int (*run)(Arena *arena, int argc, char **argv);
    unsigned time_limit; /* in seconds, if its steps are small; 0 is DEFAULT_TIME_LIMIT */
} Command;

/* For a step of a command that tries many small programs. */
enum { TRIAL_TIME_LIMIT = 120 };

extern const Command cc1_command, check_command, diff_command, explain_command, flags_command,
    fuzz_command, lower_command, reduce_command, report_command, run_command, update_command,
    verify_command;

/* Exactly one of the four destinations is set. It is left alone if the option is not given. */
typedef struct {
    const char *name;   /* "--output", or NULL */
    const char *letter; /* "-o", or NULL */
    const char *value;  /* what help calls the value; in lower case, "a|b" limits it to those */
    const char *help;
    bool *flag;
    const char **text;
    unsigned *number;
    StringVec *list; /* for an option that may be repeated */
} Option;

typedef struct {
    StringVec operands;
    bool has_trailing;  /* there was a `--` */
    StringVec trailing; /* the words after it */
    Status status;      /* to exit with, when command_parse returns false */
} Arguments;

/* Returns false if the command is over: --help was answered, or bad usage reported. It adds
 * --timeout to the options unless they have their own, and puts it into effect. */
bool command_parse(Arena *arena, const Command *command, const Option *options, size_t option_count,
                   int argc, char **argv, Arguments *arguments);

Status command_help(Arena *arena, const Command *command, const Option *options,
                    size_t option_count);

/* Reports bad usage with a pointer to --help, and returns STATUS_ERROR. */
Status command_usage_error(const Command *command, const char *format, ...) PRINTF_LIKE(2, 3);

/* Prints the diagnostics to stderr, and returns their status. */
Status command_report(Diagnostics *diags);

/* Replaces a file ("-" is stdout) with a result, or says why not and returns STATUS_ERROR. */
Status command_write(const char *path, const Text *result);

/* Writes one more part of a result to stdout, unless `so_far` says that an earlier part failed. */
Status command_print(Status *so_far, const Text *part);

#endif
