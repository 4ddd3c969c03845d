"""Fetch weights from huggingface.co. A repository's own code is never fetched."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import errors
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    wait_exponential,
)

from silica.core.errors import SilicaError
from silica.core.processes import note
from silica.core.reading import suggestion
from silica.inference.roster import Weights

PATIENCE = 8  # seconds, for a question that downloads nothing
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 60.0  # seconds; it doubles with each attempt
# A check must answer in seconds, and a machine with no network should hear so in half a minute.
# Once the hub has answered, a fault is worth some minutes' wait.
CHECK_ATTEMPTS, LISTING_ATTEMPTS, FILE_ATTEMPTS = 3, 6, 10
_DESCRIPTIONS = ("*.json", "*.txt", "*.jinja", "*.model", "*.tiktoken")
Needed = Callable[[Iterable[str], str], list[str]]  # picks from a source's files


def convertible(names: Iterable[str], source: str) -> list[str]:
    """The files that the converter needs: one copy of the weights, and plain data."""
    top = sorted(name for name in names if "/" not in name or name == "1_Pooling/config.json")
    for pattern in ("model*.safetensors", "pytorch_model*.bin"):
        tensors = [name for name in top if fnmatchcase(name, pattern)]
        if tensors and "config.json" in top:
            return tensors + [n for n in top if any(fnmatchcase(n, p) for p in _DESCRIPTIONS)]
    if tags := [found[1] for name in top if (found := re.search(r"(\w+)\.gguf$", name))]:
        raise SilicaError(
            f"{source} holds GGUFs. For a ready GGUF, name it: with `file` beside `repository`, or "
            f"by its tag, as in {source}:{tags[0]}"
        )
    raise SilicaError(
        f"{source} lacks config.json or model.safetensors. For a ready GGUF, name it: with `file` "
        "beside `repository`, or as the `path`."
    )


def shards(name: str) -> list[str]:
    """All parts of a split GGUF, given any one of them."""
    split = re.fullmatch(r"(.*)-\d{5}-of-(\d{5})\.gguf", name)
    if not split:
        return [name]
    return [f"{split[1]}-{part:05d}-of-{split[2]}.gguf" for part in range(1, int(split[2]) + 1)]


def check_access(weights: Weights) -> None:
    assert weights.repository
    if hub.is_offline_mode() or _is_tag(weights):
        name = _chosen(weights, listing(weights, weights.revision, CHECK_ATTEMPTS)[1])[0]
    else:
        name = weights.file or "config.json"
    if not hub.is_offline_mode():
        with _explained(weights):
            url = hub.hf_hub_url(weights.repository, name, revision=weights.revision)
            _retrying(CHECK_ATTEMPTS)(hub.get_hf_file_metadata, url, timeout=PATIENCE)


def listing(weights: Weights, revision: str, attempts: int) -> tuple[str, list[str]]:
    """The commit that `revision` resolves to, and its files. Offline, those in the hub's cache."""
    assert weights.repository
    with _explained(weights):
        if hub.is_offline_mode():
            found = Path(
                hub.snapshot_download(weights.repository, revision=revision, local_files_only=True)
            )
            return found.name, [path.relative_to(found).as_posix() for path in found.rglob("*")]
        patience = PATIENCE if attempts == CHECK_ATTEMPTS else 4 * PATIENCE
        info = _retrying(attempts)(
            hub.model_info, weights.repository, revision=revision, timeout=patience
        )
    return str(info.sha), [sibling.rfilename for sibling in info.siblings or ()]


def download(
    weights: Weights, revision: str, folder: Path, needed: Needed = convertible
) -> tuple[str, list[Path]]:
    """Return the commit that `revision` resolves to, and the files.

    Finished files are kept. Within a file, the hub's client resumes after a dropped connection.
    """
    # What a killed download left: the client never goes on from it, nor removes it.
    for partial in folder.glob(".cache/huggingface/download/**/*.incomplete"):
        partial.unlink()
    commit, offered = listing(weights, revision, LISTING_ATTEMPTS)
    names = _chosen(weights, offered, needed)
    return commit, [_fetch(weights, name, commit, folder, FILE_ATTEMPTS) for name in names]


def small_file(weights: Weights, name: str, folder: Path) -> Path:
    """Fetch one small file of settings, to check a model before its weights are fetched."""
    commit = listing(weights, weights.revision, CHECK_ATTEMPTS)[0]
    return _fetch(weights, name, commit, folder, CHECK_ATTEMPTS)


def _fetch(weights: Weights, name: str, commit: str, folder: Path, attempts: int) -> Path:
    """Download one file, or link to it if the user's hub cache already holds it."""
    assert weights.repository
    path = folder / name
    if path.is_symlink():
        path.unlink()
    cached = hub.try_to_load_from_cache(weights.repository, name, revision=commit)
    if isinstance(cached, str) and not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(Path(cached).resolve())
        return path
    with _explained(weights):
        _retrying(attempts)(
            hub.hf_hub_download, weights.repository, name, revision=commit, local_dir=folder
        )
    return path


def _is_tag(weights: Weights) -> bool:
    return bool(weights.file and not weights.file.endswith(".gguf"))


def _chosen(weights: Weights, offered: list[str], needed: Needed = convertible) -> list[str]:
    if not weights.file:
        return needed(offered, str(weights.repository))
    ready = [name for name in offered if name.endswith(".gguf")]
    fitting = [name for name in ready if name == weights.file]
    if _is_tag(weights):
        tagged = rf"(^|[-./]){weights.file}(-\d{{5}}-of-\d{{5}})?\.gguf$"
        models = (name for name in ready if "mmproj" not in name.lower())  # that is a vision part
        fitting = sorted({shards(name)[0] for name in models if re.search(tagged, name, re.I)})
    if len(fitting) > 1:
        raise SilicaError(
            f"{weights.repository} has several files for {weights.file}; give one of "
            f"{', '.join(fitting[:8])} as its `file`"
        )
    if not fitting:
        hint = suggestion(weights.file, ready) if ready else "it has no GGUF, so drop `file`"
        raise SilicaError(f"{weights.repository} has no file {weights.file}; {hint}")
    return shards(fitting[0])


def _retrying(attempts: int) -> Retrying:
    """Our retry policy. The hub's client repeats no query, and gives up a file at a 5xx."""

    def announce(state: RetryCallState) -> None:
        note(f"the hub failed attempt {state.attempt_number} of {attempts}; trying again")

    return Retrying(
        retry=retry_if_exception(_may_pass),
        stop=stop_after_attempt(attempts),
        wait=wait_exponential(multiplier=FIRST_PAUSE, max=LONGEST_PAUSE),
        before_sleep=announce,
        reraise=True,
    )


def _may_pass(error: BaseException) -> bool:
    """Whether the fault lies with the network or the hub, not with the request or this machine."""
    if isinstance(error, errors.LocalEntryNotFoundError):
        return error.__cause__ is not None and _may_pass(error.__cause__)
    if isinstance(error, errors.HfHubHTTPError):
        return error.response.status_code in (408, 429) or error.response.status_code >= 500
    if isinstance(error, errors.OfflineModeIsEnabled | errors.FileMetadataError | ValueError):
        return False
    if isinstance(error, OSError) and error.errno:
        return isinstance(error, ConnectionError | TimeoutError)
    return isinstance(error, Exception)  # the client's network errors have no common base


@contextmanager
def _explained(weights: Weights) -> Iterator[None]:
    page = f"https://huggingface.co/{weights.repository}"
    try:
        yield
    except SilicaError:
        raise
    except errors.GatedRepoError:
        raise SilicaError(
            f"{weights.repository} is gated. Accept its licence at {page}, then run "
            "`hf auth login` or set HF_TOKEN."
        ) from None
    except errors.RevisionNotFoundError:
        raise SilicaError(
            f"{page} has no revision '{weights.revision}'; correct `revision`"
        ) from None
    except errors.HfHubHTTPError as error:
        if _may_pass(error):
            raise SilicaError(
                f"{page} keeps answering {error.response.status_code}. Run the same command "
                "again later; finished files are kept."
            ) from None
        raise SilicaError(
            f"{page} answered {error.response.status_code}. Check `repository`; "
            "for a private or gated one, run `hf auth login` or set HF_TOKEN."
        ) from None
    except Exception as error:  # the client's network errors have no common base
        if isinstance(error, OSError) and error.errno == 28:
            raise
        # Only the kind is shown, since the message of a failed request can hold the token.
        raise SilicaError(
            f"cannot reach {page} ({type(error).__name__}). Check the connection "
            "and run the same command again, or give the model a local `path`."
        ) from None
