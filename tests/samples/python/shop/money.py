ROUNDING = 2


class Money:
    """An amount in cents."""

    def __init__(self, cents):
        self.cents = cents

    def add(self, other):
        return Money(self.cents + other.cents)

    def show(self):
        return round(self.cents / 100, ROUNDING)


class Points:
    def add(self, other):
        return Points()

    def show(self):
        return "points"


def zero():
    amount = Money(0)
    return amount


def bonus():
    amount = Points()
    return amount


def _forgotten():
    return None
