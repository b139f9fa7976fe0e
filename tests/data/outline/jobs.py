"""def in_docstring(): ..."""
import enum

LIMIT: int = 10
low, high = 1, 2
first = second = None
TEMPLATE = f"{LIMIT!r:>{high}} {{ class Fake:" r'\'' """
def in_string():
"""
total = 1 + \
    2

try:
    FAST = True
except ImportError:
    def fallback(): pass

type Pair[T] = tuple[T, T]


class State(enum.Enum):
    OPEN = 1; CLOSED = 2


@register(
    name="queue",
)
class Queue(Base, metaclass=Meta):
    size: int
    key = lambda self, default=0: default

    class Full(Exception): ...

    async def push(
        self, job, /, *, delay=(0, 1),
    ) -> "Queue":
        def local():
            pass
# A comment at the margin does not end the method.
        count = 1
        self.last = job

    @property
    def größe(self): return 0
