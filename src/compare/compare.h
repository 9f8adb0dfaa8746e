/* Compares two modules, function by function. Neither need pass LLVM's verifier. */
#ifndef COMPARE_COMPARE_H
#define COMPARE_COMPARE_H

#include "support/json.h"
#include "support/vec.h"

#include <llvm-c/Types.h>

typedef enum {
    LEVEL_EXACT, /* everything but numbering, order, local names and CPU attributes */
    LEVEL_ARC,   /* what can affect ownership, or what is called */
    LEVEL_RUN,   /* what the code does when it is run, which judge/ asks execute/ about */
} CompareLevel;

enum { SIDE_COUNT = 2 };

/* The first difference in one function, or in another item of the module. */
typedef struct {
    const char *names[SIDE_COUNT]; /* NULL on a side that lacks it */
    const char *role;              /* "block 2 of main", for a generated function; or NULL */
    bool is_function;
    StringVec excerpts[SIDE_COUNT];
    size_t context; /* how many lines of the excerpts come before the difference */
} Difference;

typedef struct {
    const char *name;
    const char *reason; /* NULL if a refusal, which is reported already, keeps it from one side */
} Uncompared;

typedef struct {
    size_t same_functions, different_functions;
    VEC(Difference) differences;
    VEC(Uncompared) uncompared;
} Comparison;

/* If a module is partial, a function whose difference may come from that is left uncompared. */
Comparison compare_modules(Arena *arena, LLVMModuleRef from, LLVMModuleRef to, CompareLevel level);

typedef struct {
    const char *file;
    const char *sides[SIDE_COUNT];
    unsigned width; /* of the terminal */
    bool colour;
} CompareStyle;

/* Appends each difference, side by side. */
void comparison_print(const Comparison *comparison, const CompareStyle *style, Text *out);
/* An array with an object for each difference. */
json_t *comparison_json(Arena *arena, const Comparison *comparison, const char *file);

#endif
