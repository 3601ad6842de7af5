"""The embedding model: an ONNX file and its tokenizer, from a folder or from Hugging Face.

This is the only module that touches the `semantic` extra, and it does so only in a child process.
"""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from hushfind.errors import InputError, UnavailableError

EXTRA = ("onnxruntime", "tokenizers", "huggingface_hub")
# The libraries read these as they are imported.
SILENCERS = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "HF_HUB_DISABLE_PROGRESS_BARS")
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
MAX_TOKENS = 256
TEXTS_AT_ONCE = 64

Vectors = NDArray[np.float32]  # One a row.


class Model:
    """Turns a text into the mean of its tokens' vectors, at length 1."""

    def __init__(self, name: str) -> None:
        require_extra()
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        network, tokenizer = find(name, NETWORKS), find(name, [TOKENIZER])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The other cores are for the crawl and for searches.
        try:
            self.digest = xxh3_64_intdigest(network.read_bytes() + tokenizer.read_bytes())
            self._tokenizer = Tokenizer.from_file(tokenizer).compile()
            self._truncation = Truncation(MAX_TOKENS)
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            self.width = self._run([self._tokens("trial")]).shape[1]
        except Exception as error:  # The runtime's errors share no narrower base.
            raise InputError(
                f"{name} does not work as an embedding model: {_first_line(error)}. "
                "Name another in HUSHFIND_MODEL."
            ) from None

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return a vector for the first tokens of each text, one text at a time.

        A quantised model scales a batch as a whole, so other texts would change a text's vector.
        """
        vectors = [self._run([self._tokens(text)])[0] for text in texts]
        return np.array(vectors, np.float32).reshape(-1, self.width)

    def embed_words(self, words: Sequence[str]) -> Vectors:
        """As `embed`, but in batches of equal length, which is quicker for short texts."""
        tokens, by_length = list(map(self._tokens, words)), defaultdict(list)
        for place, ids in enumerate(tokens):
            by_length[len(ids)].append(place)
        vectors = np.empty((len(words), self.width), np.float32)
        for places in by_length.values():
            for start in range(0, len(places), TEXTS_AT_ONCE):
                batch = places[start : start + TEXTS_AT_ONCE]
                vectors[batch] = self._run([tokens[place] for place in batch])
        return vectors

    def _tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids

    def _run(self, tokens: list[list[int]]) -> Vectors:
        ids = np.array(tokens, np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        inputs = {each.name: known[each.name] for each in self._session.get_inputs()}
        output = self._session.run(None, inputs)[0]
        return unit(output.mean(axis=1) if output.ndim == 3 else output)


def unit(vectors: Vectors) -> Vectors:
    """Return the vectors at length 1. One of length 0 stays as it is."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-6), np.float32)


def require_extra() -> None:
    """Check that the libraries are there, and keep them from reporting on their use."""
    if not all(map(find_spec, EXTRA)):
        raise InputError(
            "HUSHFIND_MODEL needs the semantic extra. "
            "In the checkout, run: pip install '.[semantic]'"
        )
    os.environ.update(dict.fromkeys(SILENCERS, "1"))


def find(name: str, choices: Sequence[str]) -> Path:
    """Return the first of these files that the model has."""
    if (folder := Path(name).expanduser()).is_dir():
        found = next((folder / each for each in choices if (folder / each).is_file()), None)
    else:
        found = _download(name, choices)
    if not found:
        raise InputError(
            f"The model {name} has no {' or '.join(choices)}. "
            "Name one in ONNX form in HUSHFIND_MODEL, such as Xenova/all-MiniLM-L6-v2."
        )
    return found


def _download(name: str, choices: Sequence[str]) -> Path | None:
    """What was downloaded before is used without asking whether it has changed."""
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    try:
        for choice in choices:
            if isinstance(cached := try_to_load_from_cache(name, choice), str):
                return Path(cached)
        for choice in choices:
            with suppress(errors.RemoteEntryNotFoundError):
                return Path(hf_hub_download(name, choice))
    except (errors.HFValidationError, errors.RepositoryNotFoundError):
        raise InputError(
            f"{name} is neither a folder nor a model that Hugging Face offers you. "
            "Correct HUSHFIND_MODEL."
        ) from None
    except Exception as error:  # Those of its HTTP client come through too.
        raise UnavailableError(
            f"Cannot download {name} from Hugging Face: {_first_line(error.__cause__ or error)}. "
            "Check the network, or name a folder that holds the model in HUSHFIND_MODEL."
        ) from None
    return None


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__
