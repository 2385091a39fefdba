#import "Cart.h"
typedef struct { int a; } Pair;
#define MAX(a) a
@protocol Priced <NSObject>
- (int)price;
@end
@interface Cart : Base <Priced>
@property (nonatomic) Item *first;
@end
@implementation Cart
+ (Item *)add:(Item *)item times:(int)n {
    Item *copy = [[Item alloc] initWith:1 and:2];
    [self log]; [super log]; helper(self.first);
}
@end
static int *helper(int a) { return 1; }
