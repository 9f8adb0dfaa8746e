/* The typed tree: everything that the lowering needs to know about a source file, with nothing
 * left implicit. The front end builds it; its readers do not change it. */
#ifndef TREE_TREE_H
#define TREE_TREE_H

#include "tree/attribute.h"
#include "tree/decl.h"
#include "tree/expr.h"
#include "tree/objc.h"
#include "tree/stmt.h"
#include "tree/type.h"
#include "tree/unit.h"
#include "tree/walk.h"

#endif
