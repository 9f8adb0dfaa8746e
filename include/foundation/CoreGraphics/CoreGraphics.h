/* Points, sizes and rectangles, which are Foundation's under other names. */
#pragma once

#import <Foundation/NSGeometry.h>

typedef NSPoint CGPoint;
typedef NSSize CGSize;
typedef NSRect CGRect;

#define CGPointMake NSMakePoint
#define CGSizeMake NSMakeSize
#define CGRectMake NSMakeRect
#define CGPointZero NSZeroPoint
#define CGSizeZero NSZeroSize
#define CGRectZero NSZeroRect
#define CGPointEqualToPoint NSEqualPoints
#define CGSizeEqualToSize NSEqualSizes
#define CGRectEqualToRect NSEqualRects
#define CGRectGetWidth NSWidth
#define CGRectGetHeight NSHeight
