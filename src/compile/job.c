#include "compile/job.h"

#include "support/file.h"
#include "support/path.h"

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

bool job_has_input(Arena *arena, const CompileJob *job, const char *word) {
    return word[0] != '-' && string_equal(path_name(word), path_name(job->path)) &&
           string_equal(file_real_path(arena, path_join(arena, job->directory, word)),
                        file_real_path(arena, path_join(arena, job->directory, job->path)));
}

const char *job_title(Arena *arena, const CompileJob *job) {
    const char *path = job_locate(arena, job, job->path);
    return job->configuration ? arena_printf(arena, "%s (%s)", path, job->configuration) : path;
}

bool compile_read_source(const char *directory, const char *path, Diagnostics *diags,
                         Text *source) {
    bool is_read = file_read(path_join(source->arena, directory, path), source);
    if (is_read && !text_is_utf16(source))
        return true;
    diag_report(diags, DIAG_ERROR, NO_LOC, "cannot read %s: %s", path,
                is_read ? "it is in UTF-16; save it as UTF-8" : file_read_error());
    return false;
}
