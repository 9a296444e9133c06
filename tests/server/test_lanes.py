import asyncio
import threading

from smolmix.server.lanes import Lanes


def test_waiting_requests_of_one_kind_share_a_call():
    calls = []

    def work(texts, suffix):
        calls.append(texts)
        return [text + suffix for text in texts]

    async def requests():
        lanes = Lanes(1, 100)
        return await asyncio.gather(*(lanes.run(work, [text], suffix=suffix) for text, suffix in ("a!", "b?", "c!")))

    assert asyncio.run(requests()) == [["a!"], ["b?"], ["c!"]]
    assert calls == [["a", "c"], ["b"]]


def test_a_huge_request_doesnt_hold_up_a_small_one():
    small_is_done = threading.Event()

    async def requests():
        lanes = Lanes(1, 100_000)
        huge = lanes.run(lambda _: [small_is_done.wait(10)], ["x" * 50_000])
        return await asyncio.gather(huge, lanes.run(lambda _: [small_is_done.set()], ["x"]))

    assert asyncio.run(requests()) == [[True], [None]]
