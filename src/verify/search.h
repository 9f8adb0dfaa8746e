/* The search for one function's faults. */
#ifndef VERIFY_SEARCH_H
#define VERIFY_SEARCH_H

#include "verify/bind/bind.h"

typedef struct {
    LLVMValueRef reference; /* the function's counterpart, or NULL */
    ModuleBinder *reference_binder;
    bool counts_freely;
    bool releases_on_unwind; /* even if no flag says so */
    /* With free counts: only those are compared, and no store changes them. */
    bool compares_storage;
    /* The search chooses these. */
    int64_t length;
    bool summarizes;
} Assumptions;

Explored search_function(Binder *binder, Program *program, Assumptions assumed);

#endif
