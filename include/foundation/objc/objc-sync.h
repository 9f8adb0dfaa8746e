/* The locks behind @synchronized. */
#pragma once

#include <objc/objc.h>

__BEGIN_DECLS

int objc_sync_enter(id);
int objc_sync_exit(id);

__END_DECLS
