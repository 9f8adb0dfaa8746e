#include "compile/job.h"

#include "support/file.h"

CompileJob job_copy(Arena *arena, const CompileJob *job) {
    CompileJob copy = *job;
    copy.flags = (StringVec){0};
    strings_append(arena, &copy.flags, job->flags.items, job->flags.count);
    return copy;
}

void job_add_cc1_word(Arena *arena, CompileJob *job, const char *word) {
    if (job->dialect == FLAGS_OF_DRIVER)
        vec_push(arena, &job->flags, "-Xclang");
    vec_push(arena, &job->flags, word);
}

const char *job_locate(Arena *arena, const CompileJob *job, const char *path) {
    return file_path_from_here(arena, job->directory, path);
}

const char *job_title(Arena *arena, const CompileJob *job) {
    const char *path = job_locate(arena, job, job->path);
    return job->configuration ? arena_printf(arena, "%s (%s)", path, job->configuration) : path;
}
