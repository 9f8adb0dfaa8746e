/* The command line of `arcrepro check`. */
#ifndef CLI_CHECK_OPTIONS_H
#define CLI_CHECK_OPTIONS_H

#include "cli/sources.h"
#include "runner/lit_library.h"

typedef struct {
    StringVec paths;
    const char *filter; /* or NULL, as is the next */
    const char *junit;
    SideOptions side;
    unsigned shard, shard_count; /* from 1 */
    unsigned worker_count;
    double timeout;
    bool has_timeout; /* it was given, and so overrules a configuration's */
    bool rerun_failed, verbose, json, without_config;
    LitOptions lit;
    TestSuite suite;          /* as far as options fill it in */
    StringVec repeat_command; /* with each option that bears on a verdict */
    StringVec mend_command;   /* see Report */
} CheckOptions;

/* Returns false, with the status to exit with, if there is nothing more to do. */
bool check_options_parse(Arena *arena, int argc, char **argv, CheckOptions *options,
                         Status *status);

#endif
