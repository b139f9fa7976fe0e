"""Works out how much of an order is paid back."""

WINDOW_DAYS = 30
RESTOCKING_PERCENT = 15


def refund(paid_cents, days_since_delivery, is_opened):
    if paid_cents < 0:
        raise ValueError(
            f"a price cannot be negative: {paid_cents}"
        )
    if days_since_delivery > WINDOW_DAYS:
        return 0

    if is_opened:
        fee = paid_cents * RESTOCKING_PERCENT // 100
        return paid_cents - fee

    # Sealed goods go back on the shelf as they are.
    return paid_cents
