/* Type-based alias information. Without strict aliasing all of this yields and emits nothing. */
#ifndef LOWER_TBAA_H
#define LOWER_TBAA_H

#include "lower/lowering.h"

TbaaAccess tbaa_of_type(ModuleLowering *ml, const Type *type);
TbaaAccess tbaa_of_field(ModuleLowering *ml, LValue record, const FieldDecl *field);
TbaaAccess tbaa_of_vtable_pointer(ModuleLowering *ml);
/* Of a part that has no path of its own: an array's element, or what a cast points to. */
TbaaAccess tbaa_of_part(ModuleLowering *ml, TbaaAccess whole, const Type *part);

void tbaa_tag(ModuleLowering *ml, LLVMValueRef load_or_store, TbaaAccess access);
void tbaa_tag_copy(ModuleLowering *ml, LLVMValueRef memcpy_call, const Type *type);
/* Tells the optimiser how errno is accessed. */
void tbaa_finish_module(ModuleLowering *ml);

#endif
