/* Commonly used parts of Foundation that GNUstep Base 1.28 lacks. */
#pragma once

#import <Foundation/Foundation.h>

#if GNUSTEP_BASE_MAJOR_VERSION == 1 && GNUSTEP_BASE_MINOR_VERSION <= 28

typedef NSString *NSErrorUserInfoKey;
typedef NSString *NSFileAttributeKey;
typedef NSString *NSKeyValueChangeKey;
typedef NSString *NSURLResourceKey;

FOUNDATION_EXPORT NSErrorUserInfoKey const NSDebugDescriptionErrorKey;
FOUNDATION_EXPORT double NSFoundationVersionNumber;

typedef struct {
    NSInteger majorVersion, minorVersion, patchVersion;
} NSOperatingSystemVersion;

enum { NSJSONWritingSortedKeys = 1 << 1, NSJSONReadingFragmentsAllowed = 1 << 2 };

typedef NS_OPTIONS(NSUInteger, NSDataReadingOptions) {
    NSDataReadingMappedIfSafe = 1 << 0,
    NSDataReadingUncached = 1 << 1,
};

typedef NS_OPTIONS(NSUInteger, NSStringEnumerationOptions) {
    NSStringEnumerationByLines = 0,
    NSStringEnumerationByParagraphs = 1,
    NSStringEnumerationByComposedCharacterSequences = 2,
    NSStringEnumerationByWords = 3,
    NSStringEnumerationReverse = 1 << 8,
};

@interface NSObject (ARCReproAdditions)
- (void)removeObserver:(NSObject *)observer forKeyPath:(NSString *)path context:(void *)context;
@end

@interface NSArray (ARCReproAdditions)
- (BOOL)writeToURL:(NSURL *)url error:(NSError **)error;
@end

@interface NSData (ARCReproAdditions)
+ (instancetype)dataWithContentsOfURL:(NSURL *)url
                              options:(NSDataReadingOptions)options
                                error:(NSError **)error;
- (instancetype)initWithContentsOfURL:(NSURL *)url
                              options:(NSDataReadingOptions)options
                                error:(NSError **)error;
+ (instancetype)dataWithContentsOfFile:(NSString *)path
                               options:(NSDataReadingOptions)options
                                 error:(NSError **)error;
@end

@interface NSDate (ARCReproAdditions)
@property(class, readonly, copy) NSDate *now;
@end

@interface NSDictionary (ARCReproAdditions)
- (void)getObjects:(id __unsafe_unretained[])objects
           andKeys:(id __unsafe_unretained[])keys
             count:(NSUInteger)count;
- (BOOL)writeToURL:(NSURL *)url error:(NSError **)error;
+ (id)sharedKeySetForKeys:(NSArray *)keys;
@end

@interface NSMutableDictionary <KeyType, ObjectType>(ARCReproAdditions)
+ (NSMutableDictionary<KeyType, ObjectType> *)dictionaryWithSharedKeySet:(id)keySet;
@end

@interface NSFileHandle (ARCReproAdditions)
- (BOOL)getOffset:(unsigned long long *)offset error:(NSError **)error;
- (BOOL)seekToEndReturningOffset:(unsigned long long *)offset error:(NSError **)error;
- (BOOL)writeData:(NSData *)data error:(NSError **)error;
- (BOOL)synchronizeAndReturnError:(NSError **)error;
- (BOOL)closeAndReturnError:(NSError **)error;
@end

@interface NSFileManager (ARCReproAdditions)
@property(readonly, copy) NSURL *temporaryDirectory;
- (NSArray<NSURL *> *)URLsForDirectory:(NSSearchPathDirectory)directory
                             inDomains:(NSSearchPathDomainMask)domains;
@end

@interface NSKeyedUnarchiver (ARCReproAdditions)
+ (id)unarchivedObjectOfClass:(Class)expected fromData:(NSData *)data error:(NSError **)error;
+ (id)unarchivedObjectOfClasses:(NSSet<Class> *)expected
                       fromData:(NSData *)data
                          error:(NSError **)error;
@end

@interface NSOperationQueue (ARCReproAdditions)
@property NSQualityOfService qualityOfService;
@property(assign) dispatch_queue_t underlyingQueue;
@end

@interface NSProcessInfo (ARCReproAdditions)
@property(readonly) NSOperatingSystemVersion operatingSystemVersion;
- (BOOL)isOperatingSystemAtLeastVersion:(NSOperatingSystemVersion)version;
@end

@interface NSRunLoop (ARCReproAdditions)
- (CFRunLoopRef)getCFRunLoop CF_RETURNS_NOT_RETAINED;
@end

@interface NSThread (ARCReproAdditions)
@property NSQualityOfService qualityOfService;
@end

@interface NSTimer (ARCReproAdditions)
@property NSTimeInterval tolerance;
@end

@interface NSURL (ARCReproAdditions)
@property(readonly) const char *fileSystemRepresentation NS_RETURNS_INNER_POINTER;
- (NSDictionary<NSURLResourceKey, id> *)resourceValuesForKeys:(NSArray<NSURLResourceKey> *)keys
                                                        error:(NSError **)error;
- (BOOL)setResourceValue:(id)value forKey:(NSURLResourceKey)key error:(NSError **)error;
@end

@interface NSValue (ARCReproAdditions)
- (void)getValue:(void *)value size:(NSUInteger)size;
@end

@interface NSString (ARCReproAdditions)
@property(readonly, copy) NSString *localizedLowercaseString, *localizedUppercaseString;
- (NSString *)lowercaseStringWithLocale:(NSLocale *)locale;
- (NSString *)uppercaseStringWithLocale:(NSLocale *)locale;
- (NSString *)stringByFoldingWithOptions:(NSStringCompareOptions)options locale:(NSLocale *)locale;
- (BOOL)localizedCaseInsensitiveContainsString:(NSString *)part;
- (BOOL)localizedStandardContainsString:(NSString *)part;
- (NSComparisonResult)localizedStandardCompare:(NSString *)other;
- (BOOL)getBytes:(void *)buffer
         maxLength:(NSUInteger)capacity
        usedLength:(NSUInteger *)length
          encoding:(NSStringEncoding)encoding
           options:(NSUInteger)options
             range:(NSRange)range
    remainingRange:(NSRange *)remainder;
@end

#ifdef __BLOCKS__
@interface NSData (ARCReproBlockAdditions)
- (void)enumerateByteRangesUsingBlock:(void(NS_NOESCAPE ^)(const void *, NSRange, BOOL *))block;
@end

@interface NSOperationQueue (ARCReproBlockAdditions)
- (void)addBarrierBlock:(void (^)(void))block;
@end

@interface NSRunLoop (ARCReproBlockAdditions)
- (void)performBlock:(void (^)(void))block;
@end

@interface NSThread (ARCReproBlockAdditions)
+ (void)detachNewThreadWithBlock:(void (^)(void))block;
- (instancetype)initWithBlock:(void (^)(void))block;
@end

@interface NSString (ARCReproBlockAdditions)
- (void)enumerateLinesUsingBlock:(void (^)(NSString *, BOOL *))block;
- (void)enumerateSubstringsInRange:(NSRange)range
                           options:(NSStringEnumerationOptions)options
                        usingBlock:(void (^)(NSString *, NSRange, NSRange, BOOL *))block;
@end

@interface NSURLConnection (ARCReproBlockAdditions)
+ (void)sendAsynchronousRequest:(NSURLRequest *)request
                          queue:(NSOperationQueue *)queue
              completionHandler:(void (^)(NSURLResponse *, NSData *, NSError *))handler;
@end
#endif

#endif
