#ifndef HELD
#define HELD __strong
#endif
extern id shared;
void change(void), use(id);
void test(void) { HELD id x = shared; change(); use(x); }
