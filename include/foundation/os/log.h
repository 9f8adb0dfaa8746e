/* Unified logging. The compiler packs a message's arguments into a buffer. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/cdefs.h>

#ifdef __OBJC__
#import <Foundation/NSObject.h>
#endif

__BEGIN_DECLS

#ifdef __OBJC__
@protocol OS_os_log <NSObject>
@end
typedef NSObject<OS_os_log> *os_log_t;
os_log_t os_log_create(const char *subsystem, const char *category) NS_RETURNS_RETAINED;
#else
typedef struct os_log *os_log_t;
os_log_t os_log_create(const char *subsystem, const char *category);
#endif

typedef enum : uint8_t {
    OS_LOG_TYPE_DEFAULT = 0,
    OS_LOG_TYPE_INFO = 1,
    OS_LOG_TYPE_DEBUG = 2,
    OS_LOG_TYPE_ERROR = 16,
    OS_LOG_TYPE_FAULT = 17,
} os_log_type_t;

extern const os_log_t OS_LOG_DEFAULT, OS_LOG_DISABLED;

bool os_log_type_enabled(os_log_t, os_log_type_t);
void os_log_write_packed(os_log_t, os_log_type_t, const char *format, const void *, uint32_t size);

#define os_log_with_type(log, type, format, ...)                                                   \
    __extension__({                                                                                \
        uint8_t os_log_packed[__builtin_os_log_format_buffer_size(format, ##__VA_ARGS__)];         \
        os_log_write_packed(log, type, format,                                                     \
                            __builtin_os_log_format(os_log_packed, format, ##__VA_ARGS__),         \
                            sizeof os_log_packed);                                                 \
    })
#define os_log(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEFAULT, __VA_ARGS__)
#define os_log_info(log, ...) os_log_with_type(log, OS_LOG_TYPE_INFO, __VA_ARGS__)
#define os_log_debug(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEBUG, __VA_ARGS__)
#define os_log_error(log, ...) os_log_with_type(log, OS_LOG_TYPE_ERROR, __VA_ARGS__)
#define os_log_fault(log, ...) os_log_with_type(log, OS_LOG_TYPE_FAULT, __VA_ARGS__)

__END_DECLS
