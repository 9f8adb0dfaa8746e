__attribute__((objc_root_class)) @interface Box { @public id item; } @end
void change(void), use(id);
void test(Box *box) { change(); id x = box->item; change(); use(x); }
