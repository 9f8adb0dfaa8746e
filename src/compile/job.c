#include "compile/job.h"

#include "support/file.h"
#include "support/path.h"

const char *job_locate(Arena *arena, const CompileJob *job, const char *path) {
    if (!job->directory || !path || path[0] == '/')
        return path;
    /* The file itself may be a link, and keeps its name. */
    const char *whole = path_join(arena, job->directory, path);
    const char *folder = file_real_path(arena, path_directory(arena, whole));
    return path_relative(arena, file_real_path(arena, "."),
                         path_join(arena, folder, path_name(whole)));
}

const char *job_title(Arena *arena, const CompileJob *job) {
    const char *path = job_locate(arena, job, job->path);
    return job->configuration ? arena_printf(arena, "%s (%s)", path, job->configuration) : path;
}
