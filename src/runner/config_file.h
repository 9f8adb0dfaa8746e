/* Which paths a lit configuration has a say over. A file whose first line is
 * `# arcrepro-defaults: N`, where N is what `cksum` gives for its other lines, declares that it
 * only tells lit what `check` assumes anyway. It need not be read until it is edited. */
#ifndef RUNNER_CONFIG_FILE_H
#define RUNNER_CONFIG_FILE_H

#include "support/text.h"

/* A configuration in this very folder that has to be read, or NULL. With `all`, a declaration does
 * not count. */
const char *config_file_in(Arena *arena, const char *folder, bool all);

/* The same for the path, which need not exist, and for the folders above it up to its suite's root.
 */
const char *config_file_over(Arena *arena, const char *path, bool all);

#endif
