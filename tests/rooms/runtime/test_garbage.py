import gc
import weakref

from rooms.runtime.garbage import Heap, collect_only_young

AT_START = 50_000


def test_a_crowd_that_arrives_and_plays_is_never_paused():
    heap = Heap(AT_START, 0)
    for sockets in [*range(0, 10_000, 500), *[10_000] * 100]:
        assert not heap.needs_collecting(AT_START + 300 * sockets, sockets)


def test_growth_that_no_newcomer_explains_is_collected():
    heap = Heap(2_000_000, 5000)
    assert not heap.needs_collecting(3_000_000, 5000)
    assert heap.needs_collecting(3_100_000, 5000)


def test_growth_counts_from_the_lowest_point():
    heap = Heap(2_000_000, 5000)
    assert not heap.needs_collecting(1_200_000, 2000)
    assert heap.needs_collecting(1_900_000, 2000)


def test_what_a_crowd_left_behind_is_collected_once_it_has_gone():
    heap = Heap(AT_START, 0)
    assert [heap.needs_collecting(AT_START, sockets) for sockets in (0, 100, 25, 24)] == [
        False,
        False,
        False,
        True,
    ]


def test_a_small_site_collects_early_since_a_few_blocks_can_hold_large_uploads():
    assert Heap(AT_START, 0).needs_collecting(2 * AT_START, 0)


def test_automatic_collections_free_young_garbage_and_leave_old_objects_alone():
    class Cycle:
        def __init__(self):
            self.itself = self

    thresholds = gc.get_threshold()
    collect_only_young()
    try:
        survivor = Cycle()
        gc.collect()
        old, young = weakref.ref(survivor), weakref.ref(Cycle())
        del survivor
        kept = [[] for _ in range(1_000_000)]
        assert (len(kept), young(), old() is not None) == (1_000_000, None, True)
    finally:
        gc.set_threshold(*thresholds)
