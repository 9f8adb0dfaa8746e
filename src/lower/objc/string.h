/* What all kinds of constant string objects have in common. */
#ifndef LOWER_OBJC_STRING_H
#define LOWER_OBJC_STRING_H

#include "lower/lowering.h"

/* An array with a terminator. The string ends at the first malformed sequence. */
IrValue utf16_characters(ModuleLowering *ml, const StringValue *string);

typedef IrValue StringMaker(ModuleLowering *ml, const StringValue *string);
/* The object that the cache has for these characters, made on first use. */
IrValue string_value_cached(ModuleLowering *ml, Map *cache, const StringValue *string,
                            StringMaker *make);

#endif
