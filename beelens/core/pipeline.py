"""Keeping several frames in hand, so that every core has work."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


async def in_order(
    work: Callable[[T], Awaitable[R]], items: AsyncIterator[T], concurrency: int
) -> AsyncGenerator[R]:
    """`work` on each item, for at most `concurrency` at a time. Results come in the items' order.

    Work that has begun runs to its end, also after an error or an early stop, so that it can close
    its item. To stop early, wrap this in `contextlib.aclosing`.
    """
    begun: deque[asyncio.Future[R]] = deque()
    try:
        async for item in items:
            begun.append(asyncio.ensure_future(work(item)))
            while begun and (len(begun) >= concurrency or begun[0].done()):
                yield await begun.popleft()
        while begun:
            yield await begun.popleft()
    finally:
        await asyncio.gather(*begun, return_exceptions=True)
        if isinstance(items, AsyncGenerator):
            await items.aclose()
