const util = @import("util.zig");
const Size = enum { small, large };
pub const Cart = struct {
    first: Item,
    const Self = @This();
    pub fn add(self: *Cart, item: ?Item) !Cart {
        var copy: Item = Item{ .name = 1 };
        for (self.items) |each| try each.show();
        copy = util.log(.small, !a.b());
    }
};
test "adds" { add(); }
