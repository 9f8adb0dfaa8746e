/* Queues, groups, semaphores and timers. Under Objective-C they are objects, which ARC manages. */
#pragma once

#include <Availability.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/cdefs.h>
#include <time.h>

#ifdef __OBJC__
#import <Foundation/NSObject.h>
#endif

__BEGIN_DECLS

#ifdef __OBJC__
#define OS_OBJECT_USE_OBJC 1
#define OS_OBJECT_HAVE_OBJC_SUPPORT 1
#define ARCREPRO_DISPATCH_TYPE(name, base)                                                         \
    @protocol OS_                                                                                  \
    ##name<base> @end                                                                              \
    typedef NSObject<OS_##name> *name##_t
#define ARCREPRO_CREATES __attribute__((ns_returns_retained))
#else
#define ARCREPRO_DISPATCH_TYPE(name, base) typedef struct dispatch_object *name##_t
#define ARCREPRO_CREATES
#endif
#define DISPATCH_NOESCAPE __attribute__((noescape))

ARCREPRO_DISPATCH_TYPE(dispatch_object, NSObject);
ARCREPRO_DISPATCH_TYPE(dispatch_queue, OS_dispatch_object);
ARCREPRO_DISPATCH_TYPE(dispatch_queue_attr, OS_dispatch_object);
ARCREPRO_DISPATCH_TYPE(dispatch_group, OS_dispatch_object);
ARCREPRO_DISPATCH_TYPE(dispatch_semaphore, OS_dispatch_object);
ARCREPRO_DISPATCH_TYPE(dispatch_source, OS_dispatch_object);
ARCREPRO_DISPATCH_TYPE(dispatch_data, OS_dispatch_object);

typedef void (*dispatch_function_t)(void *);

void dispatch_activate(dispatch_object_t);
void dispatch_resume(dispatch_object_t);
void dispatch_suspend(dispatch_object_t);
void *dispatch_get_context(dispatch_object_t);
void dispatch_set_context(dispatch_object_t, void *);
void dispatch_set_finalizer_f(dispatch_object_t, dispatch_function_t);
void dispatch_set_target_queue(dispatch_object_t, dispatch_queue_t);
#if !__has_feature(objc_arc)
void dispatch_retain(dispatch_object_t);
void dispatch_release(dispatch_object_t);
#endif

/* Time. */
typedef uint64_t dispatch_time_t;
#define DISPATCH_TIME_NOW 0ull
#define DISPATCH_TIME_FOREVER (~0ull)
#define NSEC_PER_USEC 1000ull
#define NSEC_PER_MSEC 1000000ull
#define NSEC_PER_SEC 1000000000ull
#define USEC_PER_SEC 1000000ull
#define MSEC_PER_SEC 1000ull
dispatch_time_t dispatch_time(dispatch_time_t from, int64_t nanoseconds);
dispatch_time_t dispatch_walltime(const struct timespec *from, int64_t nanoseconds);

/* Queues. */
typedef enum : unsigned {
    QOS_CLASS_UNSPECIFIED = 0,
    QOS_CLASS_BACKGROUND = 9,
    QOS_CLASS_UTILITY = 17,
    QOS_CLASS_DEFAULT = 21,
    QOS_CLASS_USER_INITIATED = 25,
    QOS_CLASS_USER_INTERACTIVE = 33,
} qos_class_t, dispatch_qos_class_t;
typedef long dispatch_queue_priority_t;
#define DISPATCH_QUEUE_PRIORITY_BACKGROUND INT16_MIN
#define DISPATCH_QUEUE_PRIORITY_LOW (-2)
#define DISPATCH_QUEUE_PRIORITY_DEFAULT 0
#define DISPATCH_QUEUE_PRIORITY_HIGH 2
#define DISPATCH_CURRENT_QUEUE_LABEL NULL
#define DISPATCH_APPLY_AUTO NULL
#define DISPATCH_TARGET_QUEUE_DEFAULT NULL
#define DISPATCH_QUEUE_SERIAL NULL
#define DISPATCH_QUEUE_CONCURRENT dispatch_concurrent_attribute
extern const dispatch_queue_attr_t dispatch_concurrent_attribute;

qos_class_t qos_class_self(void);
dispatch_queue_t dispatch_get_main_queue(void);
dispatch_queue_t dispatch_get_current_queue(void);
dispatch_queue_t dispatch_get_global_queue(intptr_t priority, uintptr_t flags);
dispatch_queue_t dispatch_queue_create(const char *label, dispatch_queue_attr_t) ARCREPRO_CREATES;
dispatch_queue_t dispatch_queue_create_with_target(const char *label, dispatch_queue_attr_t,
                                                   dispatch_queue_t) ARCREPRO_CREATES;
dispatch_queue_attr_t dispatch_queue_attr_make_with_qos_class(dispatch_queue_attr_t, qos_class_t,
                                                              int relative_priority);
const char *dispatch_queue_get_label(dispatch_queue_t);
void dispatch_queue_set_specific(dispatch_queue_t, const void *key, void *, dispatch_function_t);
void *dispatch_queue_get_specific(dispatch_queue_t, const void *key);
void *dispatch_get_specific(const void *key);
void dispatch_assert_queue(dispatch_queue_t);
void dispatch_assert_queue_not(dispatch_queue_t);
void dispatch_after_f(dispatch_time_t, dispatch_queue_t, void *, dispatch_function_t);
void dispatch_barrier_async_f(dispatch_queue_t, void *, dispatch_function_t);
void dispatch_async_f(dispatch_queue_t, void *, dispatch_function_t);
void dispatch_sync_f(dispatch_queue_t, void *, dispatch_function_t);
void dispatch_main(void) __attribute__((noreturn));

/* Groups and semaphores. */
dispatch_group_t dispatch_group_create(void) ARCREPRO_CREATES;
void dispatch_group_enter(dispatch_group_t);
void dispatch_group_leave(dispatch_group_t);
intptr_t dispatch_group_wait(dispatch_group_t, dispatch_time_t);
dispatch_semaphore_t dispatch_semaphore_create(intptr_t) ARCREPRO_CREATES;
intptr_t dispatch_semaphore_signal(dispatch_semaphore_t);
intptr_t dispatch_semaphore_wait(dispatch_semaphore_t, dispatch_time_t);

/* Event sources. */
typedef const struct dispatch_source_type *dispatch_source_type_t;
extern const dispatch_source_type_t DISPATCH_SOURCE_TYPE_TIMER, DISPATCH_SOURCE_TYPE_READ,
    DISPATCH_SOURCE_TYPE_WRITE, DISPATCH_SOURCE_TYPE_SIGNAL, DISPATCH_SOURCE_TYPE_VNODE,
    DISPATCH_SOURCE_TYPE_DATA_ADD, DISPATCH_SOURCE_TYPE_DATA_OR;
enum {
    DISPATCH_VNODE_DELETE = 1 << 0,
    DISPATCH_VNODE_WRITE = 1 << 1,
    DISPATCH_VNODE_RENAME = 1 << 5,
    DISPATCH_VNODE_REVOKE = 1 << 6,
};
dispatch_source_t dispatch_source_create(dispatch_source_type_t, uintptr_t handle, uintptr_t mask,
                                         dispatch_queue_t) ARCREPRO_CREATES;
void dispatch_source_set_timer(dispatch_source_t, dispatch_time_t, uint64_t every, uint64_t leeway);
void dispatch_source_merge_data(dispatch_source_t, uintptr_t);
uintptr_t dispatch_source_get_handle(dispatch_source_t);
uintptr_t dispatch_source_get_mask(dispatch_source_t);
uintptr_t dispatch_source_get_data(dispatch_source_t);
void dispatch_source_cancel(dispatch_source_t);
intptr_t dispatch_source_testcancel(dispatch_source_t);

/* Immutable bytes. */
size_t dispatch_data_get_size(dispatch_data_t);
dispatch_data_t dispatch_data_create_concat(dispatch_data_t, dispatch_data_t) ARCREPRO_CREATES;
dispatch_data_t dispatch_data_create_subrange(dispatch_data_t, size_t offset,
                                              size_t length) ARCREPRO_CREATES;
dispatch_data_t dispatch_data_create_map(dispatch_data_t, const void **bytes,
                                         size_t *size) ARCREPRO_CREATES;

typedef intptr_t dispatch_once_t;
void dispatch_once_f(dispatch_once_t *, void *, dispatch_function_t);

#ifdef __BLOCKS__
typedef void (^dispatch_block_t)(void);

void dispatch_once(dispatch_once_t *, DISPATCH_NOESCAPE dispatch_block_t);
void dispatch_sync(dispatch_queue_t, DISPATCH_NOESCAPE dispatch_block_t);
void dispatch_barrier_sync(dispatch_queue_t, DISPATCH_NOESCAPE dispatch_block_t);
void dispatch_apply(size_t count, dispatch_queue_t, DISPATCH_NOESCAPE void (^)(size_t));
void dispatch_async(dispatch_queue_t, dispatch_block_t);
void dispatch_barrier_async(dispatch_queue_t, dispatch_block_t);
void dispatch_after(dispatch_time_t, dispatch_queue_t, dispatch_block_t);
void dispatch_group_async(dispatch_group_t, dispatch_queue_t, dispatch_block_t);
void dispatch_group_notify(dispatch_group_t, dispatch_queue_t, dispatch_block_t);
void dispatch_source_set_event_handler(dispatch_source_t, dispatch_block_t);
void dispatch_source_set_cancel_handler(dispatch_source_t, dispatch_block_t);

#define DISPATCH_DATA_DESTRUCTOR_DEFAULT NULL
dispatch_data_t dispatch_data_create(const void *, size_t, dispatch_queue_t,
                                     dispatch_block_t destructor) ARCREPRO_CREATES;

typedef unsigned long dispatch_block_flags_t;
enum : dispatch_block_flags_t {
    DISPATCH_BLOCK_BARRIER = 1 << 0,
    DISPATCH_BLOCK_DETACHED = 1 << 1,
    DISPATCH_BLOCK_ASSIGN_CURRENT = 1 << 2,
    DISPATCH_BLOCK_NO_QOS_CLASS = 1 << 3,
    DISPATCH_BLOCK_INHERIT_QOS_CLASS = 1 << 4,
    DISPATCH_BLOCK_ENFORCE_QOS_CLASS = 1 << 5,
};
dispatch_block_t dispatch_block_create_with_qos_class(dispatch_block_flags_t, qos_class_t,
                                                      int relative_priority,
                                                      dispatch_block_t) ARCREPRO_CREATES;
dispatch_block_t dispatch_block_create(dispatch_block_flags_t, dispatch_block_t) ARCREPRO_CREATES;
void dispatch_block_cancel(dispatch_block_t);
intptr_t dispatch_block_testcancel(dispatch_block_t);
intptr_t dispatch_block_wait(dispatch_block_t, dispatch_time_t);
void dispatch_block_notify(dispatch_block_t, dispatch_queue_t, dispatch_block_t);
#endif

#undef ARCREPRO_DISPATCH_TYPE
#undef ARCREPRO_CREATES

__END_DECLS
