#include "shop/cart.h"

namespace shop::model {
namespace {
struct Gift : Item {
    explicit Gift(long cents) : Item(), cost{cents} {}
    Money price() const override { return cost; }
    Money cost;
};
}  // namespace

int Cart::count_ = 0;

Cart::Cart(ring* log) : log_(log) { ++count_; }

void Cart::add(long cents) { add(std::make_unique<Gift>(cents)); }

void Cart::add(Owner item) {
    ring_push(log_, static_cast<int>(item->price().cents));
    items_.push_back(std::move(item));
}

Money Cart::total() const {
    Money sum;
    auto price_of = [this](const Item& item) -> Money { return item.price(); };
    for (const auto& item : items_) sum = sum + price_of(*item);
    return sum;
}
}  // namespace shop::model
