import pytest

from vault_graph.search.embedder import Embedder
from vault_graph.search.models import DEFAULT_MODEL, download_model, local_model


@pytest.fixture(scope="session")
def model_files():
    """The real default model. The first run downloads it."""
    return local_model(DEFAULT_MODEL) or download_model(DEFAULT_MODEL)


@pytest.fixture(scope="session")
def embedder(model_files):
    return Embedder(model_files)


@pytest.fixture
def embedded_texts(monkeypatch, model_files):
    """Every text that the real model is given from now on."""
    texts, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda self, text: texts.append(text) or embed(self, text))
    return texts


@pytest.fixture
def no_model(tmp_path):
    return str(tmp_path / "no such model")
