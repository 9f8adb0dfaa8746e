/* GNUstep's Foundation, and what code written for Apple's expects besides. */
#pragma once

#include <Availability.h>
#include <pthread.h>
#include <unistd.h>

#include_next <Foundation/Foundation.h>

#import <CoreGraphics/CoreGraphics.h>

#import <Foundation/Annotations.h>

#import <Foundation/Additions.h>
