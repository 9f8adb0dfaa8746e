// What the tests of C++ share: functions, and classes with each kind of member.
id get();
void use(id);
void ri(const int &);
void rs(__strong id &&);
void rc(const __strong id &);
void rw(const __weak id &);
int &lv();
__strong id &&xv();
bool cond();
struct B {
    int i;
    B();
    B(int, int = 3);
    B(const B &);
    ~B();
    int m() const { return i; }
    operator id() const;
    B operator+(const B &);
    B &operator+=(int);
    static int s();
};
struct D : B {
    id o;
    __weak id w;
    int k;
    D(id x) : B(1), o(x) {}
};
struct S {
    id a;
    int n, m;
    id arr[2];
};
struct E {};
struct W {
    __weak id w;
};
struct O {
    id o;
};
namespace n {
struct P {
    int x;
};
}
void tk(B), ts(S), te(E), tw(W), to(O);
B mk();
O mo();
void rb(const B &);
namespace std {
template <class T> struct rr {
    typedef T t;
};
template <class T> struct rr<T &> {
    typedef T t;
};
template <class T> typename rr<T>::t &&move(T &&t) { return static_cast<typename rr<T>::t &&>(t); }
template <class T> T &&forward(typename rr<T>::t &t) { return static_cast<T &&>(t); }
}
void later(void (^)());
