void use(id); int again(void (^)(void));
void test(id x) { for (; again(^{ use(x); });) {} }
