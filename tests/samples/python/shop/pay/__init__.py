from .gateways import Card, Gateway, Voucher

__all__ = ["Card", "Gateway", "Voucher"]
