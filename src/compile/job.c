#include "compile/job.h"

#include "support/file.h"

const char *job_locate(Arena *arena, const CompileJob *job, const char *path) {
    return file_path_from_here(arena, job->directory, path);
}

const char *job_title(Arena *arena, const CompileJob *job) {
    const char *path = job_locate(arena, job, job->path);
    return job->configuration ? arena_printf(arena, "%s (%s)", path, job->configuration) : path;
}
