#include "compile/source.h"

#include "support/file.h"
#include "support/path.h"

bool compile_read_source(const char *directory, const char *path, Diagnostics *diags,
                         Text *source) {
    bool is_read = file_read(path_join(source->arena, directory, path), source);
    if (is_read && !text_is_utf16(source))
        return true;
    diag_report(diags, DIAG_ERROR, NO_LOC, "cannot read %s: %s", path,
                is_read ? "it is in UTF-16; save it as UTF-8" : file_read_error());
    return false;
}
