/* libarcrepro: lower Objective-C to LLVM IR; verify, validate and run IR; report a compiler's
 * fault; and match text against CHECK lines.
 *
 * Nothing here prints, exits or keeps state between calls. Two calls fork, as they say, and only
 * those have a time limit. To parse very deeply nested sources, set LIBCLANG_NOTHREADS=1 in the
 * environment: libclang otherwise uses a small stack of its own. */
#ifndef ARCREPRO_ARCREPRO_H
#define ARCREPRO_ARCREPRO_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values are the program's exit statuses. */
typedef enum {
    ARCREPRO_OK = 0,
    ARCREPRO_FINDING = 1,   /* the text does not match, or the IR has a fault */
    ARCREPRO_ERROR = 2,     /* bad flags or input */
    ARCREPRO_UNDECIDED = 3, /* an unsupported construct or flag, or an analysis that gave up */
} ArcreproStatus;

/* Both strings end in a NUL, and last until arcrepro_result_free. */
typedef struct {
    ArcreproStatus status;
    const char *output; /* bitcode and object files hold NULs: go by the length */
    size_t output_length;
    const char *diagnostics;
} ArcreproResult;

/* Zero is a sound value for every field but `path`. */
typedef struct {
    const char *path;
    const char *source; /* the file's contents; NULL reads the file */
    /* cc1's flags, ending in NULL. The output is IR text unless they ask for another kind; -o is
     * not followed. NULL stands for x86_64 macOS with ARC and blocks. */
    const char *const *flags;
    const char *edition; /* "19" to "23", "3.7" or "spec"; NULL is "22" */
} ArcreproLowering;

const char *arcrepro_version(void);

ArcreproResult *arcrepro_lower(const ArcreproLowering *lowering);

/* Judges the ownership in a module, given as text or bitcode, whichever compiler made it. `source`
 * is what it was made from, whose declarations settle more, or is NULL. The output is the report
 * of `arcrepro verify --format json`. */
ArcreproResult *arcrepro_verify(const char *ir, size_t length, const ArcreproLowering *source);

/* Judges only whether a module keeps what the one that it was made from promised, as `verify
 * --before` does. `source` and the output are as for arcrepro_verify. */
ArcreproResult *arcrepro_validate(const char *before, size_t before_length, const char *after,
                                  size_t after_length, const ArcreproLowering *source);

/* Runs a pipeline of LLVM's passes on a module and validates each step, as `verify --passes` does.
 * `opt` is the command that runs them, or NULL for LLVM 22 in a forked process. */
ArcreproResult *arcrepro_validate_passes(const char *ir, size_t length, const char *pipeline,
                                         const char *opt);

/* Zero is a sound value for every field. */
typedef struct {
    const char *function; /* the only one to run; NULL runs them all */
    unsigned seed;        /* of the adversary's choices */
    unsigned runs;        /* of each function; 0 goes on for as long as they cover more */
} ArcreproRunning;

/* Executes a module's functions on the checking runtime. `source` is as for arcrepro_verify, and
 * `settings` may be NULL. The output is the report of `arcrepro run --format json`. */
ArcreproResult *arcrepro_run(const char *ir, size_t length, const ArcreproLowering *source,
                             const ArcreproRunning *settings);

/* Writes up a compiler's fault on a source in `folder`, as `arcrepro report` does, and gives that
 * command's summary. `compiler` is a command such as "clang-22". `releases` are the others to try,
 * ending in NULL; NULL is each clang-N on the PATH. It forks workers and starts the compilers. */
ArcreproResult *arcrepro_report(const ArcreproLowering *source, const char *compiler,
                                const char *const *releases, const char *folder);

/* Matches `input` against the CHECK lines of a file. `flags` are FileCheck's, ending in NULL, or
 * are NULL. */
ArcreproResult *arcrepro_match(const char *check_path, const char *input, const char *const *flags);

void arcrepro_result_free(ArcreproResult *result);

#ifdef __cplusplus
}
#endif

#endif
