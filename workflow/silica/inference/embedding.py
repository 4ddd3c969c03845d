"""Sentence embeddings from an encoder's GGUF."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from silica.core.errors import SilicaError
from silica.inference.llama import BATCH, Context, Model, api

POOLED = (api.LLAMA_POOLING_TYPE_MEAN, api.LLAMA_POOLING_TYPE_CLS)


class Embedder:
    """Embeds one text per decode, so that a vector never depends on the texts beside it."""

    def __init__(self, gguf: Path, threads: int = 1) -> None:
        self._model = model = Model(gguf)
        # An encoder sets a mark before and after each text.
        self._marks = model.tokenise("", add_special=True)
        if model.setting("attention.causal") != "false" or len(self._marks) != 2:
            raise SilicaError(
                f"{gguf} is not a sentence encoder; choose one such as "
                "sentence-transformers/all-MiniLM-L6-v2"
            )
        pooling = int(model.setting("pooling_type") or -1)
        self._room = min(api.llama_model_n_ctx_train(model.handle), BATCH) - len(self._marks)
        self._context = Context(
            model,
            threads,
            n_ctx=BATCH,
            embeddings=True,
            op_offload=False,
            pooling_type=pooling if pooling in POOLED else api.LLAMA_POOLING_TYPE_MEAN,
        )
        self._width: int = api.llama_model_n_embd(model.handle)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """Embed each text as a unit vector, one in each row."""
        vectors = np.array([self._embed(text) for text in texts]).reshape(-1, self._width)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _embed(self, text: str) -> np.ndarray:
        """Embed one text. A long one is averaged over its windows, so none of it is dropped."""
        tokens = self._model.tokenise(text, special=False)
        starts = range(0, max(len(tokens), 1), self._room)
        windows = [[self._marks[0], *tokens[at : at + self._room], self._marks[1]] for at in starts]
        return np.sum([len(window) * self._pooled(window) for window in windows], axis=0)

    def _pooled(self, tokens: list[int]) -> np.ndarray:
        count = len(tokens)
        self._context.decode(tokens, range(count), [range(1)] * count, [True] * count)
        pooled = api.llama_get_embeddings_seq(self._context.handle, 0)
        return np.ctypeslib.as_array(pooled, (self._width,)).astype(np.float64)
