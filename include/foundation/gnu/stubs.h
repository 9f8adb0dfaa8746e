/* glibc's list of the functions that it lacks is installed for the host's machine only. */
#ifdef __linux__
#include_next <gnu/stubs.h>
#endif
