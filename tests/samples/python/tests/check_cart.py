from shop import Amount
from shop.cart import by_card
from shop.money import bonus, zero
from shop.pay import Voucher


def check_put():
    cart = by_card()
    cart.put(Amount(5))
    cart.total.show()
    cart.extra.show()


def check_voucher():
    Voucher().charge(zero()).show()
    bonus().add(zero()).show()
