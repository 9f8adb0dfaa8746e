/* Sending messages by hand. Callers cast these functions to the method's type. */
#pragma once

#include <objc/runtime.h>

__BEGIN_DECLS

struct objc_super {
    __unsafe_unretained id receiver;
    __unsafe_unretained Class super_class;
};

id objc_msgSend(id, SEL, ...);
id objc_msgSendSuper(struct objc_super *, SEL, ...);
void objc_msgSend_stret(id, SEL, ...);
void objc_msgSendSuper_stret(struct objc_super *, SEL, ...);
double objc_msgSend_fpret(id, SEL, ...);
id method_invoke(id, Method, ...);
id _objc_msgForward(id, SEL, ...);
void _objc_msgForward_stret(id, SEL, ...);

__END_DECLS
