#include <shop/cart.h>

namespace model = shop::model;
using model::Cart;

int main() {
    ring log{};
    auto* cart = new Cart(&log);
    try {
        cart->add(250);
        if (auto [cents] = cart->total(); cents > 0) return cart->first().price() == cart->total();
    } catch (const std::exception& error) {
        puts(R"(no "cart")");
    }
    delete cart;
}
