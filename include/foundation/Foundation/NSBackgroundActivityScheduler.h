/* GNUstep's header puts __block on an ivar, which is an error from clang 23 on. */
#pragma once

#import <GNUstepBase/GSBlocks.h>

#pragma push_macro("BLOCK_SCOPE")
#undef BLOCK_SCOPE
#define BLOCK_SCOPE
#include_next <Foundation/NSBackgroundActivityScheduler.h>
#pragma pop_macro("BLOCK_SCOPE")
