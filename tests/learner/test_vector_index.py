import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from showtell.learner.vector_index import VectorIndex


@given(st.integers(0, 1000), st.sampled_from([2, 70, 257, 600]))
def test_an_index_of_bytes_computes_as_its_vectors_would(seed, count):
    rng, index = np.random.default_rng(seed), VectorIndex(48)
    vectors = rng.normal(size=(count, 48)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors[0] = 0
    for lesson, vector in enumerate(vectors):
        index.add(lesson, lesson % 7, vector)
    dropped, kept = np.split(rng.permutation(count), [count // 3])
    for lesson in dropped:
        index.drop(lesson)
    rows, weights = index.rows(kept.tolist()), rng.dirichlet(np.ones(len(kept)))
    assert np.allclose(index.vectors(rows), vectors[kept], atol=0.004)
    assert np.allclose(index.products(vectors[-1])[rows], vectors[kept] @ vectors[-1], atol=0.01)
    assert np.allclose(index.total(weights), weights[rows] @ vectors[kept], atol=0.004)
