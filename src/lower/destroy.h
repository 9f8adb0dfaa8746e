/* Ending the life of objects, and of arrays of them. */
#ifndef LOWER_DESTROY_H
#define LOWER_DESTROY_H

#include "lower/cleanup.h"

Destroyer destroy_strong_precisely, destroy_strong_imprecisely, destroy_struct;
/* Leaves nil behind, even when optimising. */
Destroyer clear_strong;

/* How objects of the type, or its elements, are destroyed; NULL if they need not be. */
Destroyer *destroyer_of(const Type *type);
/* The paths on which they are. */
CleanupPaths destroy_paths(const Lowering *lw, const Type *type);

/* The type of memory that holds a result or a statement expression's value: under ARC, such an
 * object is retained. */
const Type *produced_type(const Lowering *lw, const Type *type);

/* A cleanup that applies the destroyer to the object, or to each element from the last. */
Cleanup destroy_cleanup(CleanupPaths paths, Address object, const Type *type, Destroyer *destroyer,
                        Reason reason);
/* The same with the type's own destroyer and paths. The type must have one. */
Cleanup destroy_cleanup_for(const Lowering *lw, Address object, const Type *type, Reason reason);
/* For strong storage whose scope a jump may enter: it is nil from the start of the function, and
 * again after the cleanup. */
Cleanup destroy_bypassable_cleanup(Lowering *lw, Address object, const Type *type, Reason reason);
/* Destroys the elements from `begin` up to the one whose address is in `end_slot`. */
Cleanup destroy_partial_array_cleanup(Address begin, Address end_slot, const Type *element,
                                      Reason reason);

/* Pushes that as a partial cleanup, in force from `start`. If it is never needed, the slot goes. */
void destroy_track_progress(Lowering *lw, Cleanup cleanup, Address end_slot, LLVMValueRef start);

/* Destroys those from `begin` up to `end`, which are no arrays themselves. */
Cleanup destroy_range_cleanup(CleanupPaths paths, Address begin, IrValue end, const Type *element,
                              Reason reason);
/* The number of innermost elements. Moves the address and type to the first. */
IrValue array_flatten(Lowering *lw, Address *address, const Type **type);

#endif
