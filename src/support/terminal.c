#include "support/terminal.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 80 };

bool terminal_is_interactive(int descriptor) {
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && string_equal(kind, "dumb"));
}

bool terminal_has_colour(int descriptor) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && terminal_is_interactive(descriptor);
}

unsigned terminal_width(int descriptor) {
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

bool terminal_is_closed(int descriptor) {
    struct pollfd stream = {.fd = descriptor};
    return poll(&stream, 1, 0) > 0 && stream.revents & POLLERR;
}

void text_append_styled(Text *text, bool colour, Style style, const char *string) {
    static const char *const codes[] = {
        [STYLE_BOLD] = "1",     [STYLE_DIM] = "2",       [STYLE_RED] = "1;31",
        [STYLE_GREEN] = "1;32", [STYLE_YELLOW] = "1;33", [STYLE_CYAN] = "36",
    };
    if (colour)
        text_printf(text, "\033[%sm%s\033[0m", codes[style], string);
    else
        text_append(text, string);
}
