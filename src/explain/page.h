/* The fixed parts of the HTML page. They rely on this markup:
 *
 *     #source .line    a line of code, then an .op (id sN) for each operation N that it causes
 *     #ir .op          the line of IR (id iN) that holds operation N
 *     .op              data-op is N; data-balance lists the operations that it pairs with
 */
#ifndef EXPLAIN_PAGE_H
#define EXPLAIN_PAGE_H

extern const char page_style[], page_script[];

#endif
