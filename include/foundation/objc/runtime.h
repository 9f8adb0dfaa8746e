/* Reflection: classes and their members at run time. */
#pragma once

#include <objc/objc.h>
#include <stdint.h>

__BEGIN_DECLS

typedef struct objc_method *Method;
typedef struct objc_ivar *Ivar;
typedef struct objc_property *objc_property_t;

typedef struct {
    const char *name, *value;
} objc_property_attribute_t;

struct objc_method_description {
    SEL name;
    char *types;
};

/* Objects. */
Class object_getClass(id);
Class object_setClass(id, Class);
const char *object_getClassName(id);
BOOL object_isClass(id);
id object_getIvar(id, Ivar);
void object_setIvar(id, Ivar, id);
void object_setIvarWithStrongDefault(id, Ivar, id);
#ifdef __OBJC__
__attribute__((ns_returns_retained))
#endif
id class_createInstance(Class, size_t extra_bytes);
#if !__has_feature(objc_arc)
id objc_loadWeak(id *);
id objc_storeWeak(id *, id);
id object_copy(id, size_t extra_bytes);
id object_dispose(id);
void *object_getIndexedIvars(id);
Ivar object_getInstanceVariable(id, const char *name, void **value);
Ivar object_setInstanceVariable(id, const char *name, void *value);
id objc_constructInstance(Class, void *bytes);
void *objc_destructInstance(id);
#endif

typedef enum : uintptr_t {
    OBJC_ASSOCIATION_ASSIGN = 0,
    OBJC_ASSOCIATION_RETAIN_NONATOMIC = 1,
    OBJC_ASSOCIATION_COPY_NONATOMIC = 3,
    OBJC_ASSOCIATION_RETAIN = 0x301,
    OBJC_ASSOCIATION_COPY = 0x303,
} objc_AssociationPolicy;

id objc_getAssociatedObject(id, const void *key);
void objc_setAssociatedObject(id, const void *key, id value, objc_AssociationPolicy);
void objc_removeAssociatedObjects(id);

/* Finding and making classes. */
Class objc_getClass(const char *);
Class objc_getMetaClass(const char *);
Class objc_lookUpClass(const char *);
Class objc_getRequiredClass(const char *);
const char **objc_copyImageNames(unsigned *count);
const char **objc_copyClassNamesForImage(const char *image, unsigned *count);
int objc_getClassList(__unsafe_unretained Class *, int capacity);
__unsafe_unretained Class *objc_copyClassList(unsigned *count);
Class objc_allocateClassPair(Class superclass, const char *name, size_t extra_bytes);
void objc_registerClassPair(Class);
void objc_disposeClassPair(Class);

/* A class's members. */
const char *class_getName(Class);
Class class_getSuperclass(Class);
size_t class_getInstanceSize(Class);
int class_getVersion(Class);
void class_setVersion(Class, int);
const char *class_getImageName(Class);
const uint8_t *class_getIvarLayout(Class);
const uint8_t *class_getWeakIvarLayout(Class);
void class_setIvarLayout(Class, const uint8_t *);
void class_setWeakIvarLayout(Class, const uint8_t *);
BOOL class_isMetaClass(Class);
BOOL class_respondsToSelector(Class, SEL);
BOOL class_conformsToProtocol(Class, Protocol *);
Method class_getInstanceMethod(Class, SEL);
Method class_getClassMethod(Class, SEL);
IMP class_getMethodImplementation(Class, SEL);
IMP class_getMethodImplementation_stret(Class, SEL);
Ivar class_getInstanceVariable(Class, const char *);
Ivar class_getClassVariable(Class, const char *);
objc_property_t class_getProperty(Class, const char *);
Method *class_copyMethodList(Class, unsigned *count);
Ivar *class_copyIvarList(Class, unsigned *count);
objc_property_t *class_copyPropertyList(Class, unsigned *count);
Protocol * __unsafe_unretained * class_copyProtocolList(Class, unsigned *count);
BOOL class_addMethod(Class, SEL, IMP, const char *types);
IMP class_replaceMethod(Class, SEL, IMP, const char *types);
BOOL class_addIvar(Class, const char *name, size_t size, uint8_t align_log2, const char *type);
BOOL class_addProperty(Class, const char *, const objc_property_attribute_t *, unsigned count);
void class_replaceProperty(Class, const char *, const objc_property_attribute_t *, unsigned count);
BOOL class_addProtocol(Class, Protocol *);

/* Methods. */
SEL method_getName(Method);
const char *method_getTypeEncoding(Method);
unsigned method_getNumberOfArguments(Method);
char *method_copyReturnType(Method);
char *method_copyArgumentType(Method, unsigned index);
void method_getReturnType(Method, char *buffer, size_t capacity);
void method_getArgumentType(Method, unsigned index, char *buffer, size_t capacity);
struct objc_method_description *method_getDescription(Method);
IMP method_getImplementation(Method);
IMP method_setImplementation(Method, IMP);
void method_exchangeImplementations(Method, Method);
IMP imp_implementationWithBlock(id block);
id imp_getBlock(IMP);
BOOL imp_removeBlock(IMP);

/* Instance variables and properties. */
const char *ivar_getName(Ivar);
const char *ivar_getTypeEncoding(Ivar);
ptrdiff_t ivar_getOffset(Ivar);
const char *property_getName(objc_property_t);
const char *property_getAttributes(objc_property_t);
char *property_copyAttributeValue(objc_property_t, const char *attribute);
objc_property_attribute_t *property_copyAttributeList(objc_property_t, unsigned *count);

/* Protocols. */
Protocol *objc_getProtocol(const char *);
Protocol * __unsafe_unretained * objc_copyProtocolList(unsigned *count);
Protocol *objc_allocateProtocol(const char *);
void objc_registerProtocol(Protocol *);
void protocol_addProtocol(Protocol *, Protocol *);
void protocol_addMethodDescription(Protocol *, SEL, const char *types, BOOL required,
                                   BOOL instance);
const char *protocol_getName(Protocol *);
BOOL protocol_isEqual(Protocol *, Protocol *);
BOOL protocol_conformsToProtocol(Protocol *, Protocol *);
objc_property_t protocol_getProperty(Protocol *, const char *, BOOL required, BOOL instance);
objc_property_t *protocol_copyPropertyList(Protocol *, unsigned *count);
Protocol * __unsafe_unretained * protocol_copyProtocolList(Protocol *, unsigned *count);
struct objc_method_description protocol_getMethodDescription(Protocol *, SEL, BOOL required,
                                                             BOOL instance);
struct objc_method_description *protocol_copyMethodDescriptionList(Protocol *, BOOL required,
                                                                   BOOL instance, unsigned *count);

/* The letters of @encode. GNUstep's headers add a few more. */
#define _C_VOID 'v'
#define _C_BOOL 'B'
#define _C_CHR 'c'
#define _C_UCHR 'C'
#define _C_SHT 's'
#define _C_USHT 'S'
#define _C_INT 'i'
#define _C_UINT 'I'
#define _C_LNG 'l'
#define _C_ULNG 'L'
#define _C_LNG_LNG 'q'
#define _C_ULNG_LNG 'Q'
#define _C_FLT 'f'
#define _C_DBL 'd'
#define _C_BFLD 'b'
#define _C_ID '@'
#define _C_CLASS '#'
#define _C_SEL ':'
#define _C_PTR '^'
#define _C_CHARPTR '*'
#define _C_UNDEF '?'
#define _C_ARY_B '['
#define _C_ARY_E ']'
#define _C_STRUCT_B '{'
#define _C_STRUCT_E '}'
#define _C_UNION_B '('
#define _C_UNION_E ')'

__END_DECLS
