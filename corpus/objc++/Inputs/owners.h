// A root class, a class that owns an object, and the little of the library that the language needs.
__attribute__((objc_root_class))
@interface NSObject
+ (id)alloc;
- (id)init;
+ (id)new;
- (id)copy;
@end
id make();
void use(id);
int ask();
void work();
struct Own {
    id p;
    Own();
    Own(const Own &);
    ~Own();
    Own &operator=(const Own &);
    int n;
};
struct Pod {
    int a, b;
};
namespace std {
class type_info {
  public:
    virtual ~type_info();
    const char *name() const;
    bool operator==(const type_info &) const;
};
template <class T> struct initializer_list {
    const T *b;
    unsigned long n;
    const T *begin() const { return b; }
    const T *end() const { return b + n; }
};
} // namespace std
void *operator new(__SIZE_TYPE__, void *) noexcept;
