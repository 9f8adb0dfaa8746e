#include <objc/message.h>
