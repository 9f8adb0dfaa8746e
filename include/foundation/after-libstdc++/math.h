/* Where libstdc++ is searched after libc, its #include_next arrives here and starts again. */
#include <math.h>
