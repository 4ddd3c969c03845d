"""Talk and diffusion behind real servers. Ollama is tested where it is on the PATH."""

import os
import shutil
import subprocess
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from silica.core.errors import SilicaError
from silica.inference.endpoint import Endpoint
from silica.inference.requests import Completion, Conversation
from silica.provenance.verify import verify
from silica.record.served import origin_of
from support.commands import SMALL
from support.scripted import write_study
from support.servers import free_port, llama_server, played, python_server, running

pytestmark = pytest.mark.slow
CONTEXT = 2048
CHATML = (
    "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
    "<|im_start|>assistant\n"
)


@contextmanager
def ollama(path):
    if not shutil.which("ollama"):
        pytest.skip("Ollama is not installed")
    settings = {"HOST": f"127.0.0.1:{(port := free_port())}", "CONTEXT_LENGTH": str(CONTEXT)}
    settings |= {"NO_CLOUD": "1", "MODELS": str(Path("ollama").resolve())}
    env = os.environ | {f"OLLAMA_{key}": value for key, value in settings.items()}
    env["HOME"] = str(Path.cwd())
    Path("Modelfile").write_text(f'FROM {path}\nPARAMETER num_thread 1\nTEMPLATE """{CHATML}"""\n')
    with running(["ollama", "serve"], port, env) as url:
        subprocess.run(["ollama", "create", path.stem], env=env, check=True, capture_output=True)
        yield url


SERVERS = {
    "llama-server": lambda path: llama_server(path, CONTEXT),
    "llama-cpp-python": lambda path: python_server(path, f"--n_ctx={CONTEXT}"),
    "Ollama": ollama,
}


@pytest.mark.parametrize("kind", SERVERS)
def test_talk_and_diffusion_need_no_settings(workdir, gguf, kind):
    path = gguf(SMALL, "Q8_0")
    society = {"arms": {"attention": ["SH-BC-wheel-positive"]}, "runs": 1, "rounds": 1}
    with SERVERS[kind](path) as url:
        entry = {"endpoint": url, "served_as": path.stem, "concurrency": 1, "timeout": 600}
        study = write_study(
            models=[entry | {"name": "Served", "answer": "structured"}],
            cells=["dilemma.talk"],
            runs={"by_cell": {"dilemma.talk": 1}},
            games={"dilemma": {"rounds": 1}},
            inference={"reply_tokens": 32},
            diffusion=society | {"joins": 0, "message_tokens": 16},
        )
        talk, diffusion = (played(task).filter(agent="model") for task in study.tasks.values())
        too_long = Completion(Conversation("", "word " * 2 * CONTEXT), "", 1, 1, 0)
        model = study.models["Served"].model_copy(update={"retries": 0})
        with pytest.raises(SilicaError, match=r"read only|context"):
            list(Endpoint(model).write([too_long]))
    assert (talk.height, talk["invalid"].sum(), diffusion.height) == (4, 0, 5)
    assert not diffusion["invalid"].all()
    assert origin_of(study, model).fitted.ignores_top_k == (kind == "Ollama")
    assert list(verify(study, Counter())) == []
