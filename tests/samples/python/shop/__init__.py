from shop.cart import Cart
from shop.money import Money as Amount

__all__ = ["Amount", "Cart"]
