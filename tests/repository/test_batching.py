import random
from itertools import chain, pairwise

from repository.batching import batched_by_size


def test_batches_keep_every_item_in_order_and_are_as_full_as_the_bounds_allow():
    generator = random.Random(1)
    for _ in range(200):
        sizes = [generator.randrange(15) for _ in range(generator.randrange(30))]
        batches = list(batched_by_size(sizes, float, 10, 4))
        assert list(chain.from_iterable(batches)) == sizes
        assert all(0 < len(batch) <= 4 and (sum(batch) <= 10 or len(batch) == 1) for batch in batches)
        assert all(len(batch) == 4 or sum(batch) + following[0] > 10 for batch, following in pairwise(batches))
