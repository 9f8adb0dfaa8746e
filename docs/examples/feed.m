// A method whose block makes a retain cycle, for `arcrepro explain`.
void show(id);

__attribute__((objc_root_class))
@interface Feed
- (void)watch:(id)view;
- (id)title;
@end

@implementation Feed {
    id _title;
    void (^_onChange)(void);
}

- (id)title {
    return _title;
}
- (void)watch:(id)view {
    __weak id weakView = view;
    _onChange = ^{
        show(_title);
        show(weakView);
    };
}
@end
