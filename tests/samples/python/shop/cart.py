from shop import money
from shop.pay import Card, Gateway


class Cart:
    def __init__(self, gateway: Gateway):
        self.gateway = gateway
        self.total = money.zero()
        self.extra = money.bonus()

    def put(self, price):
        self.total = self.total.add(price)
        return self.total.show()

    def reward(self):
        return self.extra.show()

    def checkout(self):
        return self.gateway.charge(self.total)


def by_card():
    cart = Cart(Card())
    return cart


def label(amount):
    return amount.show()


def receipts(carts):
    label(money.zero())
    return list(map(label, carts))
