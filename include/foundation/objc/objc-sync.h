/* The locks behind @synchronized. */
#pragma once

#include <objc/objc.h>

int objc_sync_enter(id);
int objc_sync_exit(id);
