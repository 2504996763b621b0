import pytest
from hypothesis import strategies as st


@pytest.fixture(scope="session")
def test_sets():
    """A strategy for hypotheses and their references, of so few words that n-grams repeat."""
    sentence = st.lists(
        st.sampled_from(["a", "a", "b", "B", "ñu", "3.5,", "\0", "😀"]), max_size=12
    )

    def texts(length):
        text = st.lists(sentence.map(" ".join), min_size=length, max_size=length)
        return st.tuples(text, st.lists(text, min_size=1, max_size=3))

    return st.integers(1, 4).flatmap(texts)


@pytest.fixture(scope="session")
def wmt(shared):
    return shared / "wmt" / "wmt22-de-en"
