from ..money import Money, Points


class Gateway:
    def charge(self, amount):
        raise NotImplementedError


class Card(Gateway):
    def charge(self, amount):
        return Money(1).add(amount)


class Voucher(Card):
    def charge(self, amount):
        super().charge(amount)
        return Points()


def retry():
    from shop.cart import by_card

    return by_card().checkout()
