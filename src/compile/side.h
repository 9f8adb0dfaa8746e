/* A side is whoever supplies the IR of a source: an edition of our lowering, a real compiler, or a
 * file that already holds it. Every command gets its IR here. One job may be put to several sides,
 * and to one side in several ways. Each function reports its failures, and then returns false. */
#ifndef COMPILE_SIDE_H
#define COMPILE_SIDE_H

#include "compile/compile.h"
#include "compile/external.h"
#include "compile/plan.h"

typedef enum { SIDE_EDITION, SIDE_COMPILER, SIDE_IR } SideKind;

typedef struct {
    SideKind kind;
    const char *name;       /* the edition's, the compiler's command, or the file's path */
    const Edition *edition; /* as which we read the source: the default, unless it is the side */
    Compiler *compiler;
    const char *ir; /* text or bitcode */
    size_t ir_length;
    bool is_given; /* nobody vouches that this IR was compiled from the source */
} Side;

Side side_of_edition(const Edition *edition);
/* The compiler is not looked for until it is needed. */
Side side_of_compiler(Arena *arena, const char *command);
/* The edition of that name, or else a compiler. */
Side side_named(Arena *arena, const char *name);
Side side_of_ir(const char *name, const char *bytes, size_t length);
/* Reads the file now, as it may be a pipe. */
bool side_of_file(Arena *arena, const char *path, Diagnostics *diags, Side *side);

/* The edition of the release that made the side's IR, or NULL after saying why there is none. */
const Edition *side_matching_edition(const Side *side, Diagnostics *diags);

/* The side's compiler, if that is of a release with an edition and another driver than ours. Builds
 * of one release have their own defaults, so the edition is best given what that very driver
 * passes. */
Compiler *side_with_own_driver(Arena *arena, const Side *side);

/* A source as our front end has read it. Either may be NULL. */
typedef struct {
    const TranslationUnit *unit;
    const CompileOptions *options;
} ParsedSource;

/* Zero is a sound value for every field but the first two. */
typedef struct {
    Plan *plan; /* needed only where we read the source */
    const CompileJob *job;
    /* The job's source, if it is already parsed. An edition lowers it with those options, so they
     * must be that edition's. */
    ParsedSource source;
    bool before_passes;    /* the front end's own output, which an IR file cannot give */
    bool with_lines;       /* a compiler adds line tables; an edition keeps its records */
    bool allows_invalid;   /* LLVM's verifier does not check a compiler, nor any passes */
    bool allows_omissions; /* an edition's module may lack what is refused, which is reported */
    bool with_source;      /* side_module also parses the source, whoever makes the IR */
    ProcessResult *ending; /* side_output leaves here how a compiler ended, and all that it said */
} SideRequest;

/* The options with which our pipeline would compile the job, as the side's edition. */
bool side_options(Arena *arena, const Side *side, const SideRequest *request, OutputKind kind,
                  Diagnostics *diags, CompileOptions *options);

/* Appends the side's output. That of an IR file is its bytes, whatever the kind. */
bool side_output(Arena *arena, const Side *side, const SideRequest *request, OutputKind kind,
                 Diagnostics *diags, Text *out);

typedef struct {
    IrModule module;  /* which need not be valid; the caller disposes of it */
    const char *name; /* for messages: "a.m, as clang-19 compiles it" */
    ParsedSource source;
    /* Under `with_lines`, the reason and place of each ARC operation of an edition. NULL for other
     * sides, and where passes or the typed-pointer writer have replaced the instructions. */
    const LoweredUnit *records;
    OmissionVec omissions;
} SideModule;

/* Warnings about a source that compiles are dropped. A compiler's module comes without the source,
 * and with a warning, if we cannot parse that. After a failure there is nothing to dispose of. */
bool side_module(Arena *arena, const Side *side, const SideRequest *request, Diagnostics *diags,
                 SideModule *result);

#endif
