/* The variables that -D defines. */
#ifndef MATCH_DEFINES_H
#define MATCH_DEFINES_H

#include "match/variable.h"

/* Whether each has the shape NAME=VALUE. If not, says so. */
bool defines_check_shape(const StringVec *definitions, Text *err);

/* Sets the variables in order. Returns false after reporting each definition that is wrong. */
bool defines_apply(const StringVec *definitions, Variables *variables, Printer err);

#endif
